package temporal

import (
	"slices"

	"bmc/tla/ir"
	"bmc/tla/value"
)

// translateSpecFairness translates Model.Fairness. It rejects a Next whose successors depend on the search depth.
func (r *formulaBuilder) translateSpecFairness() {
	for i, action := range r.Model.Actions {
		r.actions[computeExprKey(action.Expr)] = i
		rejectSearchLevel(action.Expr)
	}
	var conjuncts []*formula
	r.IsMachineClosed = true
	for _, f := range r.Model.Fairness {
		expanded := r.expander.Expand(f.Expr)
		conjuncts = append(conjuncts, r.translateExpr(expanded))
		r.IsMachineClosed = r.IsMachineClosed && r.isMachineClosed(expanded)
	}
	r.fairness = r.makeJunction(opAnd, conjuncts...)
}

// IsFairnessPrefixIndependent reports whether the fairness of a behavior depends on no finite prefix of it.
func (s *Spec) IsFairnessPrefixIndependent() bool { return s.fairness.isPrefixIndependent() }

// isMachineClosed reports whether x, a result of Expander.Expand, follows from weak and strong fairness of actions
// that imply Next. Every finite behavior has a continuation that satisfies all such conditions (Abadi and Lamport,
// 1994).
func (r *formulaBuilder) isMachineClosed(x *ir.Expr) bool {
	switch x.Op {
	case ir.Literal:
		return x.Value == value.True
	case ir.And:
		return !slices.ContainsFunc(x.Args, func(arg *ir.Expr) bool { return !r.isMachineClosed(arg) })
	case ir.Or:
		return slices.ContainsFunc(x.Args, r.isMachineClosed)
	case ir.WeakFair, ir.StrongFair:
		// The ENABLED of an instance may hold where the model has no step.
		return len(x.Defs) == 0 && r.impliesNext(x.Args[1])
	}
	return false
}

// impliesNext reports whether each disjunct of action is one of the model's actions, or has a conjunct that implies
// Next.
func (r *formulaBuilder) impliesNext(action *ir.Expr) bool {
	for _, disjunct := range r.expander.SplitAction(action) {
		if _, isInNext := r.actions[computeExprKey(disjunct.Expr)]; isInNext {
			continue
		}
		if !slices.ContainsFunc(r.expander.ListConjuncts(disjunct.Expr), r.impliesNext) {
			return false
		}
	}
	return true
}

// translateFairness translates a WF or SF.
func (r *formulaBuilder) translateFairness(x *ir.Expr) *formula {
	enabled := r.internAtom(x.Args[3], -1)
	taken := r.internAtom(x.Args[2], enabled.atom)
	if len(x.Defs) == 0 {
		filter := r.matchActions(x.Args[0], x.Args[1])
		r.Atoms[enabled.atom].Filter, r.Atoms[taken.atom].Filter = filter, filter
	}
	if x.Op == ir.WeakFair {
		return r.makeAlways(r.makeEventually(r.makeJunction(opOr, enabled.negation, taken)))
	}
	return r.makeJunction(opOr, r.makeEventually(r.makeAlways(enabled.negation)), r.makeAlways(r.makeEventually(taken)))
}

// matchActions returns the filter for <<action>>_subscript if action is a disjunction of the model's actions and
// subscript is a tuple of variables. Otherwise it returns nil.
func (r *formulaBuilder) matchActions(subscript, action *ir.Expr) *ActionFilter {
	vars, ok := r.expander.ListVariables(subscript)
	if !ok {
		return nil
	}
	filter := &ActionFilter{Vars: vars}
	for _, disjunct := range r.expander.SplitAction(action) {
		i, ok := r.actions[computeExprKey(disjunct.Expr)]
		if !ok {
			return nil
		}
		filter.Actions = append(filter.Actions, i)
	}
	return filter
}
