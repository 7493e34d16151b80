package encode

import (
	"bmc/encode/symbolic"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// The maximum sizes of a lazy set whose choice is expanded to one branch per element, with and without assignments.
const (
	maxExpandedUpdates = 64
	maxExpandedGuards  = 1024
)

// choices configures how the choices of an action are translated, and records them. A nil *choices expands every
// choice.
type choices struct {
	// inputs allocates the input variables of unexpanded choices. When it is nil, such choices range over witnesses
	// only, which can prove that the action is enabled but not that it is disabled.
	inputs    *symbolic.Inputs
	witnesses map[*ir.Expr][]value.Value
	// prefersWitnesses uses the witnesses also for a range that prefers a term and could be expanded.
	prefersWitnesses bool
	// integerCandidates are additional witnesses for a choice from a large integer range.
	integerCandidates []*symbolic.Value
	// useInputVariables disables the expansion of choices that lead to an assignment.
	useInputVariables bool

	// unexpanded maps the set of each unexpanded choice to the symbolic values that represent the chosen element.
	unexpanded      map[*ir.Expr][]*symbolic.Value
	expanded        map[*ir.Expr][]*symbolic.Table
	unexpandedCount int
}

// countUnexpanded returns the number of unexpanded choices so far.
func (c *choices) countUnexpanded() int {
	if c == nil {
		return 0
	}
	return c.unexpandedCount
}

func (c *choices) shouldExpand(space symbolic.SetExpr, assigns bool) bool {
	interval, isInterval := space.(symbolic.Interval)
	switch {
	case c == nil:
		return true
	case assigns && (c.inputs != nil || c.prefersWitnesses) && isInterval && interval.PrefersTerm():
		return false
	case c.useInputVariables && assigns:
		return space.Size() <= 1
	case symbolic.IsEager(space):
		return true
	case assigns && c.inputs != nil:
		return space.Size() <= maxExpandedUpdates
	}
	return space.Size() <= maxExpandedGuards
}

// choiceKind records whether a choice leads to an assignment, and whether TLC sorts its set.
type choiceKind struct{ assigns, sorts bool }

// translateChoice calls next with each element of the set, or with one symbolic value that ranges over all elements.
func (t *translator) translateChoice(set *ir.Expr, space symbolic.SetExpr, kind choiceKind, next func(*symbolic.Value) []branch) []branch {
	c, outer := t.choices, t.currentExpr
	if set != nil && set.Span.File != nil {
		t.currentExpr = set
	}
	var entries []symbolic.Entry
	switch {
	case c.shouldExpand(space, kind.assigns):
		elements := space.Elements()
		if kind.sorts {
			t.RequireSortable(elements)
		}
		entries = t.Ordered(elements)
		if c != nil {
			c.expanded[set] = append(c.expanded[set], elements)
		}
	case c.inputs != nil:
		v, ok := space.Pick(c.inputs)
		if kind.sorts && t.MayHaveIncomparableValues(v) {
			t.RequireSortableSet(space)
		}
		entries = []symbolic.Entry{{Key: v, Present: ok}}
		c.unexpandedCount++
		c.unexpanded[set] = append(c.unexpanded[set], v)
	default:
		c.unexpandedCount++
		for _, v := range t.listWitnessCandidates(set, space) {
			// The action does not compare a candidate with the elements, so a failed test only rules the candidate out.
			var in symbolic.Lit
			failures := t.Capture(func() { in = space.Contains(v) })
			entries = append(entries, symbolic.Entry{Key: v, Present: t.And(in, failures.Any.Not())})
		}
	}
	var branches []branch
	for _, entry := range entries {
		t.RunGuarded(entry.Present, symbolic.True, func() { branches = t.appendGuarded(branches, entry.Present, next(entry.Key)) })
	}
	t.currentExpr = outer
	return t.joinBranches(branches)
}

// listWitnessCandidates returns the elements that are tried to prove that an action is enabled.
func (t *translator) listWitnessCandidates(set *ir.Expr, space symbolic.SetExpr) []*symbolic.Value {
	var candidates []*symbolic.Value
	for _, witness := range t.choices.witnesses[set] {
		candidates = append(candidates, t.Const(witness))
	}
	if interval, ok := space.(symbolic.Interval); ok {
		for _, endpoint := range []*symbolic.Value{interval.Low, interval.High} {
			if endpoint != nil {
				candidates = append(candidates, endpoint)
			}
		}
		if len(t.choices.witnesses[set]) > 0 {
			candidates = append(candidates, t.choices.integerCandidates...)
		}
	}
	return candidates
}
