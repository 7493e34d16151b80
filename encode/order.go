package encode

import (
	"slices"

	"bmc/encode/symbolic"
	"bmc/tla/eval"
	"bmc/tla/ir"
)

// This file visits the elements of sets in the same orders as the evaluator's order.go.

// isKSubset reports whether x expands to a call of kSubset. x may be nil.
func (t *translator) isKSubset(x *ir.Expr, s *scope) bool {
	// Most calls are decided by the bodies of the definitions alone, without binding their arguments.
	root := x
	for root != nil && root.Op == ir.Call && !root.Def.Recursive && !eval.IsKSubset(root) {
		root = root.Def.Body
	}
	if root == nil || root.Op != ir.Let && root.Op != ir.LocalRef && root.Op != ir.CallLocal {
		return root != nil && eval.IsKSubset(root)
	}
	x, s = t.resolveName(x, s)
	if x.Op != ir.Call && x.Op != ir.CallLocal || eval.IsKSubset(x) {
		return eval.IsKSubset(x)
	}
	def, inner := t.enterCall(x, s)
	return !def.Recursive && t.isKSubset(def.Body, inner)
}

// applyVisitOrder returns elements, the value of the set x, with the order in which TLC visits them.
func (t *translator) applyVisitOrder(x *ir.Expr, s *scope, elements *symbolic.Table) *symbolic.Table {
	if t.isKSubset(x, s) {
		return t.Reorder(elements, t.Store.CompareColex)
	}
	return elements
}

// combination binds each bound identifier of a quantifier to an element, under the condition that all are present.
type combination struct {
	present symbolic.Lit
	scope   *scope
}

// listCombinations lists the combinations of elements for the bounds of x, with the first bound changing fastest.
func (t *translator) listCombinations(x *ir.Expr, sets []*symbolic.Table, s *scope) (all []combination) {
	keys := make([]*symbolic.Value, len(sets))
	var extend func(i int, present symbolic.Lit)
	extend = func(i int, present symbolic.Lit) {
		t.ChargeWork(1)
		if i >= 0 {
			for _, entry := range t.Ordered(sets[i]) {
				keys[i] = entry.Key
				extend(i-1, t.And(present, entry.Present))
			}
			return
		}
		t.RunGuarded(present, symbolic.True, func() {
			inner := s
			for j, bound := range x.Bounds {
				inner = t.bind(bound, keys[j], inner)
			}
			all = append(all, combination{present, inner})
		})
	}
	extend(len(sets)-1, symbolic.True)
	return all
}

// visitInActionOrder visits the first present combination, and then the others from the last one backwards. A
// combination that may or may not be the first is visited twice, under mutually exclusive guards.
func (t *translator) visitInActionOrder(all []combination, visit func(index int, guard symbolic.Lit)) {
	hasEarlier := make([]symbolic.Lit, len(all)+1)
	for i, c := range all {
		hasEarlier[i+1] = t.Or(hasEarlier[i], c.present)
		if isFirst := t.And(c.present, hasEarlier[i].Not()); isFirst != symbolic.False {
			visit(i, isFirst)
		}
	}
	for i, c := range slices.Backward(all) {
		if isLater := t.And(c.present, hasEarlier[i]); isLater != symbolic.False {
			visit(i, isLater)
		}
	}
}

// translateForall translates a \A in Init or an action.
func (t *translator) translateForall(x *ir.Expr, s *scope, f *frame) []branch {
	sets := t.evalBoundSets(x, s)
	if !t.mayAssign(x, s) || slices.ContainsFunc(sets, t.HasPermutedKeys) {
		return singleBranch(t.translateForallGuard(x, sets, s, f), f)
	}
	for i, set := range sets {
		sets[i] = t.ExpandKeys(set)
	}
	all, branches := t.listCombinations(x, sets, s), singleBranch(symbolic.True, f)
	t.visitInActionOrder(all, func(index int, guard symbolic.Lit) {
		branches = t.extendBranches(f, branches, func(g *frame) []branch {
			return t.translateImplication(guard, g, func() []branch { return t.translateAction(x.Args[0], all[index].scope, g) })
		})
	})
	return branches
}

// translateForallGuard translates a \A that assigns nothing. The order affects only its failures, so it is encoded
// only if the body can fail.
func (t *translator) translateForallGuard(x *ir.Expr, sets []*symbolic.Table, s *scope, f *frame) symbolic.Lit {
	all := t.listCombinations(x, sets, s)
	results := make([]condition, len(all))
	conjunction, canFail, isOrderKnown := symbolic.True, false, !hasSymbolicEntries(sets) && !slices.ContainsFunc(sets, t.HasPermutedKeys)
	for i, c := range all {
		r := &results[i]
		r.faults = t.Capture(func() {
			t.RunGuarded(c.present, symbolic.True, func() { r.holds = t.disjoinGuards(t.rejectAssignments(t.translateAction(x.Args[0], c.scope, f), f)) })
		})
		conjunction, canFail = t.And(conjunction, t.Implies(c.present, r.holds)), canFail || r.faults.Any != symbolic.False
		if i == 0 && c.present == symbolic.True && r.holds == symbolic.False && isOrderKnown {
			all = all[:1]
			break
		}
	}
	switch {
	case !canFail:
	case !isOrderKnown:
		t.raiseInUnknownOrder(all, results)
	default:
		undecided := symbolic.True
		t.visitInActionOrder(all, func(index int, guard symbolic.Lit) {
			t.Raise(results[index].faults, undecided, guard)
			undecided = t.And(undecided, t.Implies(guard, results[index].holds))
		})
	}
	return conjunction
}

func hasSymbolicEntries(sets []*symbolic.Table) bool {
	return slices.ContainsFunc(sets, func(set *symbolic.Table) bool { return len(set.SymbolicEntries()) > 0 })
}

// raiseInUnknownOrder raises the failures of a conjunction whose order of evaluation is unknown.
func (t *translator) raiseInUnknownOrder(all []combination, results []condition) {
	isFalsified := symbolic.False
	failures := t.Capture(func() {
		for i, r := range results {
			t.Raise(r.faults)
			isFalsified = t.Or(isFalsified, t.All(all[i].present, r.holds.Not(), r.faults.Any.Not()))
		}
	})
	t.RaiseUnlessShortCircuited(failures, isFalsified)
}
