package model

import (
	"context"

	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/value"
)

// Expander expands definitions and quantifiers to expose the temporal structure of a model's formulas.
type Expander struct {
	builder
	// recursionDepth is the number of calls of recursive operators that enclose the formula being expanded.
	recursionDepth int
}

// maxRecursionDepth limits Expander.recursionDepth.
const maxRecursionDepth = 1000

// NewExpander returns an Expander for the formulas of m.
func NewExpander(ctx context.Context, m *ir.Model) *Expander {
	return &Expander{builder: *newBuilder(ctx, m)}
}

// Expand rewrites a closed formula with And, Or, Not, Always, Eventually, WeakFair and StrongFair, over closed operands
// that are not temporal. It throws a *source.Error if the formula has no such form.
func (e *Expander) Expand(x *ir.Expr) *ir.Expr { return e.expand(e.root.At(x)) }

func (e *Expander) expand(x ir.Cursor) *ir.Expr {
	e.conjunctCount++
	if e.conjunctCount > maxParts {
		source.Errorf(x.Span, "the temporal formulas have more than %d parts", maxParts).Throw()
	}
	if closed := x.Close(); closed.Level < ir.TemporalLevel {
		return e.foldPredicate(closed)
	}
	x = x.Unfold()
	node := func(op ir.Op, args ...*ir.Expr) *ir.Expr { return ir.Node(op, x.Span, args...) }
	switch x.Op {
	case ir.And, ir.Or:
		return e.expandJunction(x, x.Op, len(x.Args), func(i int) *ir.Expr { return e.expand(x.Arg(i)) })
	case ir.Forall, ir.Exists:
		return e.expandQuantifier(x)
	case ir.Not:
		return node(ir.Not, e.expand(x.Arg(0)))
	case ir.Implies:
		return e.expandConditional(x, []*ir.Expr{x.Args[0], x.Args[1], ir.Constant(x.Span, value.True)})
	case ir.Equiv:
		return e.expandConditional(x, []*ir.Expr{x.Args[0], x.Args[1], node(ir.Not, x.Args[1])})
	case ir.If, ir.Case:
		return e.expandConditional(x, x.Args)
	case ir.Always, ir.Eventually:
		return node(x.Op, e.expandModalOperand(x))
	case ir.LeadsTo:
		return node(ir.Always, node(ir.Or, node(ir.Not, e.expand(x.Arg(0))), node(ir.Eventually, e.expand(x.Arg(1)))))
	case ir.WeakFair, ir.StrongFair:
		return e.expandFairness(x)
	case ir.Unsupported:
		source.Errorf(x.Span, "%s is not supported", x.Name).Throw()
	case ir.Call, ir.CallLocal:
		return e.expandRecursiveCall(x)
	}
	if closed := x.Close(); closed.Level < ir.TemporalLevel {
		return e.foldPredicate(closed)
	}
	source.Errorf(x.Span, "a temporal formula is used as a value").Throw()
	return nil
}

// expandRecursiveCall expands one call of a recursive operator. The recursion ends only at a constant condition.
func (e *Expander) expandRecursiveCall(call ir.Cursor) *ir.Expr {
	def := call.Callee()
	if e.recursionDepth == maxRecursionDepth {
		source.Errorf(call.Span, "the recursion of the temporal operator %s must end at a constant condition within %d calls",
			def.Name, maxRecursionDepth).Throw()
	}
	body, _ := call.Step()
	for i, param := range def.Params {
		// A literal keeps each call from evaluating the arguments of all enclosing calls again.
		if v, ok := e.evalConstant(call.Arg(i).Close()); ok && v.Kind() != value.KindLazy {
			body = body.Bind(param, call.At(ir.Constant(call.Args[i].Span, v)))
		}
	}
	e.recursionDepth++
	defer func() { e.recursionDepth-- }()
	return e.expand(body)
}

// expandFairness closes a WF or SF, and adds two operands: <<A>>_v and ENABLED <<A>>_v.
func (e *Expander) expandFairness(x ir.Cursor) *ir.Expr {
	subscript, action := x.Arg(0).Close(), x.Arg(1).Close()
	step := ir.Node(ir.And, x.Span, action, ir.Node(ir.Not, x.Span, ir.Node(ir.Unchanged, x.Span, subscript)))
	enabled := ir.New(ir.Expr{Op: ir.Enabled, Span: x.Span, Defs: x.Defs, Args: []*ir.Expr{step}})
	return ir.New(ir.Expr{Op: x.Op, Span: x.Span, Defs: x.Defs, Args: []*ir.Expr{subscript, action, step, x.At(enabled).Close()}})
}

// foldPredicate returns the state predicate x, or a Literal if x is constant.
func (e *Expander) foldPredicate(x *ir.Expr) *ir.Expr {
	if x.Level == ir.ActionLevel {
		source.Errorf(x.Span, "an action may occur in a temporal formula only as [][A]_v or <><<A>>_v").Throw()
	}
	if v, ok := e.evalConstant(x); ok && v.Kind() == value.KindBool {
		return ir.Constant(x.Span, v)
	}
	return x
}

// expandModalOperand expands the operand of [] or <>, which may be a stuttering-invariant action: [A]_v or <<A>>_v.
func (e *Expander) expandModalOperand(x ir.Cursor) *ir.Expr {
	inner := x.Arg(0).Unfold()
	if inner.Name == ir.Subscripted && (inner.Op == ir.Or) == (x.Op == ir.Always) {
		return inner.Close()
	}
	return e.expand(x.Arg(0))
}

// expandJunction joins n operands with op. It short-circuits on a constant operand, which may guard the later ones.
func (e *Expander) expandJunction(x ir.Cursor, op ir.Op, n int, part func(int) *ir.Expr) *ir.Expr {
	parts := make([]*ir.Expr, n)
	for i := range parts {
		parts[i] = part(i)
		if parts[i].Op == ir.Literal && parts[i].Value == value.Bool(op == ir.Or) {
			return parts[i]
		}
	}
	return ir.Node(op, x.Span, parts...)
}

func (e *Expander) expandQuantifier(x ir.Cursor) *ir.Expr {
	bodies, ok := e.instantiateQuantifier(x, maxCopies)
	if !ok {
		source.Errorf(x.Span, "a quantifier around a temporal formula needs a constant set of at most %d elements", maxCopies).Throw()
	}
	op := ir.And
	if x.Op == ir.Exists {
		op = ir.Or
	}
	return e.expandJunction(x, op, len(bodies), func(i int) *ir.Expr { return e.expand(bodies[i]) })
}

// expandConditional expands arms, which are laid out as the operands of a CASE.
func (e *Expander) expandConditional(x ir.Cursor, arms []*ir.Expr) *ir.Expr {
	if len(arms) == 0 {
		source.Errorf(x.Span, "a CASE between temporal formulas needs an OTHER arm").Throw()
	}
	first := e.expand(x.At(arms[0]))
	switch {
	case len(arms) == 1:
		return first
	case first.Op == ir.Literal && first.Value == value.True:
		return e.expand(x.At(arms[1]))
	case first.Op == ir.Literal && first.Value == value.False:
		return e.expandConditional(x, arms[2:])
	}
	return ir.Node(ir.And, x.Span,
		ir.Node(ir.Or, x.Span, ir.Node(ir.Not, x.Span, first), e.expand(x.At(arms[1]))),
		ir.Node(ir.Or, x.Span, first, e.expandConditional(x, arms[2:])))
}

// SplitAction splits a closed action as Next is split.
func (e *Expander) SplitAction(action *ir.Expr) []ir.Action {
	b := e.builder
	b.model = &ir.Model{Name: b.model.Name, Store: b.model.Store}
	b.splitNext(b.root.At(action), nil)
	return b.model.Actions
}

// ListConjuncts returns the closed operands of a closed conjunction, or nil for any other expression.
func (e *Expander) ListConjuncts(conjunction *ir.Expr) (conjuncts []*ir.Expr) {
	if x := e.root.At(conjunction).Unfold(); x.Op == ir.And {
		for i := range x.Args {
			conjuncts = append(conjuncts, x.Arg(i).Close())
		}
	}
	return conjuncts
}

// ListVariables returns the indices of the variables in a closed subscript that consists only of variables and tuples.
func (e *Expander) ListVariables(subscript *ir.Expr) (indices []int, ok bool) {
	x := e.root.At(subscript).Unfold()
	if x.Op != ir.Tuple {
		if x.Op != ir.VarRef {
			return nil, false
		}
		return []int{x.Var.Index}, true
	}
	for _, item := range x.Args {
		inner, ok := e.ListVariables(x.At(item).Close())
		if !ok {
			return nil, false
		}
		indices = append(indices, inner...)
	}
	return indices, true
}
