package ir

import "bmc/tla/value"

// The evaluator and the encoder give values to variables by equations. This file reduces other conditions on unassigned
// variables to equations, once for both.

// ToEquation returns an Equal or a NotEqual that is equivalent to x or, if isNegated, to ~x. It returns nil unless x is
// an Equal, a NotEqual, an Unchanged or a primed Boolean.
func ToEquation(x *Expr, isNegated bool) *Expr {
	op := Equal
	if isNegated != (x.Op == NotEqual) {
		op = NotEqual
	}
	switch x.Op {
	case Prime:
		return Node(Equal, x.Span, x, Constant(x.Span, value.Bool(!isNegated)))
	case Unchanged:
		return Node(op, x.Span, Node(Prime, x.Span, x.Args[0]), x.Args[0])
	case Equal, NotEqual:
		return Node(op, x.Span, x.Args...)
	}
	return nil
}

// SplitChange returns ~UNCHANGED tuple as a disjunction over the components of tuple.
func SplitChange(tuple *Expr) *Expr {
	changes := make([]*Expr, len(tuple.Args))
	for i, component := range tuple.Args {
		changes[i] = Node(Not, component.Span, Node(Unchanged, component.Span, component))
	}
	return Node(Or, tuple.Span, changes...)
}

// SplitTupleEquation returns `tuple = right` as a conjunction over the components of tuple or, if op is NotEqual,
// `tuple # right` as a disjunction. If isPrimed, the left side is tuple'.
func SplitTupleEquation(op Op, tuple *Expr, isPrimed bool, right *Local) *Expr {
	junction := Or
	if op != NotEqual {
		op, junction = Equal, And
	}
	span := tuple.Span
	integer := func(n int) *Expr { return Constant(span, value.Int(int64(n))) }
	ref := New(Expr{Op: LocalRef, Span: span, Local: right})
	parts := []*Expr{Node(op, span, Node(Domain, span, ref), Node(Range, span, integer(1), integer(len(tuple.Args))))}
	for i, component := range tuple.Args {
		if isPrimed {
			component = Node(Prime, component.Span, component)
		}
		parts = append(parts, Node(op, component.Span, component, Node(Apply, span, ref, integer(i+1))))
	}
	return Node(junction, span, parts...)
}
