package ir

import (
	"slices"

	"bmc/tla/value"
)

// A function with an infinite or very large domain cannot be constructed, and neither can an EXCEPT of one. This file
// builds the expressions with which the evaluator and the encoder apply such an EXCEPT at one key.

// SplitApply splits x of the form f[k1]...[kn] into f and its keys.
func SplitApply(x *Expr) (f *Expr, keys []*Expr) {
	for f = x; f.Op == Apply; f = f.Args[0] {
		keys = append(keys, f.Args[1])
	}
	slices.Reverse(keys)
	return f, keys
}

// JoinApply returns f[k1]...[kn], with the position of at.
func JoinApply(at, f *Expr, keys []*Expr) *Expr {
	for _, key := range keys {
		f = Node(Apply, at.Span, f, key)
	}
	return f
}

// DomainOf returns the domain of a function constructor whose bounds all have a set.
func DomainOf(constructor *Expr) *Expr {
	sets := make([]*Expr, len(constructor.Bounds))
	for i, bound := range constructor.Bounds {
		sets[i] = bound.Set
	}
	if len(sets) == 1 {
		return sets[0]
	}
	return Node(Product, constructor.Span, sets...)
}

// ApplyExcept returns an expression that equals except[k1]...[kn]. It only applies the function that except updates,
// to at least lazyDepth keys at a time if there are that many, so that neither function is constructed.
func ApplyExcept(except *Expr, keys []*Expr, lazyDepth int) *Expr {
	last, span := len(except.Args)-1, except.Span
	function, path, newValue := except.Args[0], except.Args[1:last], except.Args[last]
	depth := min(lazyDepth, len(keys), len(path))
	one, two := Constant(span, value.Int(1)), Constant(span, value.Int(2))

	// updated is the value of except at path[:depth]. An EXCEPT of a 1-tuple binds @ and follows the rest of the path.
	updated := newValue
	if depth < len(path) || slices.Contains(newValue.Free, except.Local) {
		tuple := Node(Tuple, span, JoinApply(except, function, path[:depth]))
		args := slices.Concat([]*Expr{tuple, one}, except.Args[1+depth:])
		updated = Node(Apply, span, New(Expr{Op: Except, Span: span, Local: except.Local, Args: args}), one)
	}
	comparisons := make([]*Expr, depth)
	for i := range comparisons {
		comparisons[i] = Node(Equal, span, keys[i], path[i])
	}
	isMatch, original := Node(And, span, comparisons...), JoinApply(except, function, keys[:depth])

	// As in TLC, an error in the new value counts even at another key. Below the first level that would take the domain
	// of an inner function, so there the new value is evaluated only at its own key.
	isEvaluated := isMatch
	if depth == 1 {
		isEvaluated = Node(In, span, path[0], Node(Domain, span, function))
	}
	selected := Node(Apply, span, Node(Tuple, span, original, updated), Node(If, span, isMatch, two, one))
	return JoinApply(except, Node(If, span, isEvaluated, selected, original), keys[depth:])
}
