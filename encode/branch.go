package encode

import (
	"slices"

	"bmc/encode/symbolic"
	"bmc/tla/ir"
)

// branch is one path through an action: its path condition and its assignments.
type branch struct {
	guard symbolic.Lit
	frame *frame
}

func singleBranch(guard symbolic.Lit, f *frame) []branch {
	if guard == symbolic.False {
		return nil
	}
	return []branch{{guard, f}}
}

func (t *translator) disjoinGuards(branches []branch) symbolic.Lit {
	disjunction := symbolic.False
	for _, b := range branches {
		disjunction = t.Or(disjunction, b.guard)
	}
	return disjunction
}

// appendGuarded appends the branches to result, with guard conjoined to their guards.
func (t *translator) appendGuarded(result []branch, guard symbolic.Lit, branches []branch) []branch {
	for _, b := range branches {
		if both := t.And(guard, b.guard); both != symbolic.False {
			result = append(result, branch{both, b.frame})
		}
	}
	return result
}

// joinBranches replaces branches that have the same frame by one branch, guarded by their disjunction.
func (t *translator) joinBranches(branches []branch) []branch {
	if len(branches) < 2 {
		return branches
	}
	t.ChargeWork(len(branches))
	indexByFrame := map[*frame]int{}
	var joined []branch
	for _, b := range branches {
		if i, ok := indexByFrame[b.frame]; ok {
			joined[i].guard = t.Or(joined[i].guard, b.guard)
		} else {
			indexByFrame[b.frame], joined = len(joined), append(joined, b)
		}
	}
	return joined
}

// maxUnmergedBranches is the number of branches that are extended separately under choices.useInputVariables.
const maxUnmergedBranches = 3

// extendBranches extends each of the branches with next. All of them extend base.
func (t *translator) extendBranches(base *frame, branches []branch, next func(*frame) []branch) []branch {
	if c := t.choices; c != nil && c.useInputVariables && c.inputs != nil && len(branches) > maxUnmergedBranches && t.canMerge(base, branches) {
		branches = t.mergeBranches(base, t.NewSelectors(c.inputs, len(branches)), branches)
	}
	var result []branch
	for _, b := range branches {
		t.RunGuarded(b.guard, symbolic.True, func() { result = t.appendGuarded(result, b.guard, next(b.frame)) })
	}
	if len(branches) > 1 {
		return t.joinBranches(result)
	}
	return result
}

// combineExclusiveArms combines arms whose guards are mutually exclusive. It merges them into one branch where
// possible, so that the branch count does not grow exponentially over consecutive conditionals.
func (t *translator) combineExclusiveArms(base *frame, guards []symbolic.Lit, arms [][]branch) []branch {
	var firstBranches, restricted []branch
	var selectors []symbolic.Lit
	single := true
	for i, arm := range arms {
		restricted = t.appendGuarded(restricted, guards[i], arm)
		if guards[i] != symbolic.False && len(arm) > 0 {
			firstBranches, selectors, single = append(firstBranches, arm[0]), append(selectors, guards[i]), single && len(arm) == 1
		}
	}
	restricted = t.joinBranches(restricted)
	if single && len(restricted) > 1 && t.canMerge(base, firstBranches) {
		return t.mergeBranches(base, selectors, firstBranches)
	}
	return restricted
}

// canMerge reports whether the branches assign the same variables, and add no exclusion to base.
func (t *translator) canMerge(base *frame, branches []branch) bool {
	first := t.valuesOf(branches[0].frame)
	for _, b := range branches {
		if b.frame.exclusions != base.exclusions || !slices.EqualFunc(first, t.valuesOf(b.frame), func(x, y *symbolic.Value) bool { return (x == nil) == (y == nil) }) {
			return false
		}
	}
	return true
}

// mergeBranches returns one branch that equals the branch whose selector holds. All branches must assign the same
// variables.
func (t *translator) mergeBranches(base *frame, selectors []symbolic.Lit, branches []branch) []branch {
	guard := symbolic.False
	cases := make([][]symbolic.Case, t.variableCount+len(base.mappedVars))
	for i, b := range branches {
		guard = t.Or(guard, t.And(selectors[i], b.guard))
		for variable, v := range t.valuesOf(b.frame) {
			if v != nil {
				cases[variable] = append(cases[variable], symbolic.Case{Guard: selectors[i], Value: v})
			}
		}
	}
	f := base
	for variable := range cases {
		if cases[variable] != nil && base.get(variable) == nil {
			f = t.assign(f, variable, t.Merge(cases[variable]))
		}
	}
	return singleBranch(guard, f)
}

// translateCompleteAction returns the branches of x that assign every variable. Taking any other branch is an
// evaluation error.
func (t *translator) translateCompleteAction(x *ir.Expr, s *scope) (branches []branch) {
	faults := t.Capture(func() { branches = t.translateAction(x, s, t.emptyFrame) })
	incomplete := symbolic.False
	branches = slices.DeleteFunc(branches, func(b branch) bool {
		if b.frame.unassignedCount > 0 {
			incomplete = t.Or(incomplete, b.guard)
		}
		return b.frame.unassignedCount > 0
	})
	t.RaiseOverflow(t.And(incomplete, faults.Assertion), "cannot encode which error comes first: a failed Assert or an unassigned variable")
	t.Raise(faults)
	t.Fail(incomplete)
	for _, b := range branches {
		for variable, v := range t.valuesOf(b.frame) {
			if t.initial || v != t.now.get(variable) {
				t.Raise(t.GetNormalizationFailures(v), b.guard)
			}
		}
	}
	return branches
}
