package mutate

import (
	"context"
	"slices"

	"bmc/tla/ir"
	"bmc/tla/model"
	"bmc/tla/source"
	"bmc/tla/value"
)

// Kind is the kind of expression that a Mutation changes.
type Kind string

// The kinds.
const (
	Guard     Kind = "guard"     // a conjunct of an action that reads no primed variable
	Condition Kind = "condition" // of an IF
	Filter    Kind = "filter"    // the predicate of {x \in S : P}
	Boundary  Kind = "boundary"  // a comparison, which becomes strict or stops being so
	Fairness  Kind = "fairness"  // a WF or an SF
)

// ListKinds returns every Kind.
func ListKinds() []Kind { return []Kind{Guard, Condition, Filter, Boundary, Fairness} }

// Mutation is one change to a spec. It applies to an expression in the source, even if several actions or arguments
// reach it.
type Mutation struct {
	Kind Kind
	// Action is the name of the definition that contains the expression.
	Action string
	Span   source.Span
	// Replacement is TRUE, FALSE, or the new operator of a Boundary.
	Replacement string

	op ir.Op
}

// boundaries gives the operator that differs from each comparison only if the operands are equal.
var boundaries = map[ir.Op]struct {
	op   ir.Op
	text string
}{
	ir.Less: {ir.LessEqual, "<="}, ir.LessEqual: {ir.Less, "<"}, ir.Greater: {ir.GreaterEqual, ">="}, ir.GreaterEqual: {ir.Greater, ">"},
}

// ListMutations lists the guards in the order of Next, then the other mutations of Next, and then those of the fairness
// conditions, which matter only to a liveness property.
func ListMutations(m *ir.Model) []Mutation {
	f, root := mutationFinder{seen: map[Mutation]bool{}, visitedDefs: map[*ir.Def]bool{}}, ir.NewCursor(nil)
	for _, action := range m.Actions {
		if action.Innermost != nil {
			action = *action.Innermost
		}
		f.visitAction(root.At(action.Expr), action.Name)
	}
	if m.Next != nil {
		f.visitExpr(m.Next, "Next")
	}
	if len(m.Liveness) == 0 {
		return f.mutations
	}
	for _, fairness := range m.Fairness {
		ir.Walk(fairness.Expr, func(x *ir.Expr) bool {
			isFairness := x.Op == ir.WeakFair || x.Op == ir.StrongFair
			if isFairness {
				f.add(Fairness, fairness.Name, x, "TRUE")
			}
			return !isFairness
		})
	}
	return f.mutations
}

// Apply returns the model with the mutation made in Next and in the fairness conditions. Properties, ENABLED and, for a
// guard, negations that mention the action still refer to the original.
func (mutation Mutation) Apply(ctx context.Context, original *ir.Model) *ir.Model {
	isTarget := func(x *ir.Expr) bool { return x.Span == mutation.Span && x.Op == mutation.op }
	isUnaffected := func(x *ir.Expr) bool { return x.Op == ir.Enabled || x.Op == ir.Not && mutation.Kind == Guard }
	r := ir.NewRewriter(func(x *ir.Expr) bool { return isTarget(x) || isUnaffected(x) }, func(x *ir.Expr) *ir.Expr {
		switch {
		case !isTarget(x):
			return x
		case mutation.Kind == Boundary:
			return ir.Node(boundaries[x.Op].op, x.Span, x.Args...)
		}
		return ir.Constant(x.Span, value.Bool(mutation.Replacement == "TRUE"))
	})
	m := *original
	// Next is split again, because the mutation may change the set over which it was split.
	m.Next = r.Rewrite(m.Next)
	m.Actions = model.NewExpander(ctx, &m).SplitAction(m.Next)
	m.Fairness = slices.Clone(m.Fairness)
	for i := range m.Fairness {
		m.Fairness[i].Expr = r.Rewrite(m.Fairness[i].Expr)
	}
	return &m
}
