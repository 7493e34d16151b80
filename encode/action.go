package encode

import (
	"bmc/encode/symbolic"
	"bmc/tla/eval"
	"bmc/tla/ir"
)

// translateAction translates x as part of Init or an action, extending the assignments in f in TLC's evaluation order.
// The guards of the returned branches are relative to the path condition at x.
func (t *translator) translateAction(x *ir.Expr, s *scope, f *frame) (branches []branch) {
	current := t.evalContext
	current.next = f
	if t.initial {
		current.now, current.next = f, t.emptyFrame
	}
	t.runInContext(current, func() {
		switch {
		case f.unassignedCount == 0 && !f.isExistential || eval.IsPrecomputed(x):
			branches = singleBranch(t.evalCondition(x, s), f)
		case t.mayAssign(x, s):
			branches = t.dispatchAction(x, s, f)
		default:
			branches = singleBranch(memoize(t, t.guards, x, s, func() symbolic.Lit { return t.disjoinGuards(t.dispatchAction(x, s, f)) }), f)
		}
	})
	return branches
}

func (t *translator) mayAssign(x *ir.Expr, s *scope) bool {
	return s.level(x) >= ir.ActionLevel || t.initial && s.level(x) >= ir.StateLevel
}

func (t *translator) dispatchAction(x *ir.Expr, s *scope, f *frame) (branches []branch) {
	t.ChargeWork(1)
	x, s = t.unfold(x, s)
	switch x.Op {
	case ir.Call, ir.CallLocal:
		def, inner := t.enterCall(x, s)
		t.runRecursiveBody(def, func() { branches = t.translateAction(def.Body, inner, f) })
		return branches
	case ir.And:
		branches = singleBranch(symbolic.True, f)
		for _, arg := range x.Args {
			branches = t.extendBranches(f, branches, func(g *frame) []branch { return t.translateAction(arg, s, g) })
		}
		return branches
	case ir.Or:
		for _, arg := range x.Args {
			branches = append(branches, t.translateAction(arg, s, f)...)
		}
		return t.joinBranches(branches)
	case ir.If, ir.Case:
		var arms [][]branch
		var guards []symbolic.Lit
		t.visitArms(x, s, func(guard symbolic.Lit, arm *ir.Expr) {
			arms, guards = append(arms, t.translateAction(arm, s, f)), append(guards, guard)
		})
		return t.combineExclusiveArms(f, guards, arms)
	case ir.Implies:
		return t.translateImplication(t.evalCondition(x.Args[0], s), f, func() []branch { return t.translateAction(x.Args[1], s, f) })
	case ir.Forall:
		return t.translateForall(x, s, f)
	case ir.Exists:
		spaces := make([]symbolic.SetExpr, len(x.Bounds))
		for i, bound := range x.Bounds {
			spaces[i] = t.evalSpace(bound.Set, s)
			if i > 0 && symbolic.IsEager(spaces[i]) {
				t.RequireSortableSet(spaces[i]) // even if an earlier set is empty
			}
		}
		return t.translateExists(x, spaces, t.mayAssign(x, s), s, f)
	case ir.Apply:
		if def, function, inner := t.resolveConstructor(x.Args[0], s); function != nil && t.mayAssign(x, s) {
			t.bindKey(function, t.eval(x.Args[1], s), inner, func(keyScope *scope) {
				t.runRecursiveBody(def, func() { branches = t.translateAction(function.Args[0], keyScope, f) })
			})
			return branches
		}
	case ir.Unchanged:
		return t.translateUnchanged(x.Args[0], s, f)
	case ir.Compose:
		return t.translateComposition(x, s, f)
	}
	return t.translateCondition(x, s, f)
}

// translateImplication returns the branches of body when cond holds, and f unchanged otherwise.
func (t *translator) translateImplication(cond symbolic.Lit, f *frame, body func() []branch) []branch {
	var taken []branch
	t.RunGuarded(cond, symbolic.True, func() { taken = body() })
	return t.combineExclusiveArms(f, []symbolic.Lit{cond, cond.Not()}, [][]branch{taken, singleBranch(symbolic.True, f)})
}

// translateExists translates the choice over the last len(spaces) bounds of x.
func (t *translator) translateExists(x *ir.Expr, spaces []symbolic.SetExpr, assigns bool, s *scope, f *frame) []branch {
	if len(spaces) == 0 {
		return t.translateAction(x.Args[0], s, f)
	}
	bound := x.Bounds[len(x.Bounds)-len(spaces)]
	return t.translateChoice(bound.Set, spaces[0], choiceKind{assigns: assigns, sorts: true}, func(v *symbolic.Value) []branch {
		return t.translateExists(x, spaces[1:], assigns, t.bind(bound, v, s), f)
	})
}

// translateUnchanged translates UNCHANGED x, which assigns the variables of x that f leaves unassigned.
func (t *translator) translateUnchanged(x *ir.Expr, s *scope, f *frame) (branches []branch) {
	x, s = t.unfold(x, s)
	switch variable := t.findVariable(x, f); {
	case variable >= 0 && f.get(variable) == nil && !t.initial:
		return singleBranch(symbolic.True, t.assign(f, variable, t.eval(x, s)))
	case x.Op == ir.Tuple:
		branches = singleBranch(symbolic.True, f)
		for _, part := range x.Args {
			branches = t.extendBranches(f, branches, func(g *frame) []branch { return t.translateUnchanged(part, s, g) })
		}
		return branches
	}
	current := t.evalContext
	current.next = f
	t.runInContext(current, func() { branches = singleBranch(t.evalUnchanged(symbolic.True, x, s), f) })
	return branches
}

// translateComposition translates A \cdot B, where B extends the assignments in f.
func (t *translator) translateComposition(x *ir.Expr, s *scope, f *frame) []branch {
	expanded := t.evalContext
	expanded.choices = nil
	empty := t.emptyFrame
	if f.mappedVars != nil {
		empty = t.newEmptyFrame(frameKind{mappedVars: f.mappedVars})
	}
	var branches []branch
	t.runInContext(expanded, func() {
		branches = t.extendBranches(nil, t.translateAction(x.Args[0], s, empty), func(intermediate *frame) (rest []branch) {
			second := expanded
			second.now = intermediate
			t.runInContext(second, func() { rest = t.translateAction(x.Args[1], s, f) })
			return rest
		})
	})
	return branches
}
