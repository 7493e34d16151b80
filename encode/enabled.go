package encode

import (
	"slices"

	"bmc/encode/symbolic"
	"bmc/tla/ir"
)

// exclusion is a linked list of conditions x' # e on variables that were unassigned when the condition was evaluated.
type exclusion struct {
	variable int
	excluded *symbolic.Value
	previous *exclusion
}

// evalEnabled returns the condition that x, an Enabled, is TRUE. It expands every choice.
func (t *translator) evalEnabled(x *ir.Expr, s *scope) symbolic.Lit {
	enabledContext, enabled := t.evalContext, symbolic.False
	enabledContext.initial, enabledContext.choices = false, nil
	failures := t.Capture(func() {
		t.runInContext(enabledContext, func() {
			for _, b := range t.translateAction(x.Args[0], s, t.getEnabledFrame(x)) {
				enabled = t.Or(enabled, t.applyExclusions(b.guard, b.frame.exclusions, b.frame))
			}
		})
	})
	t.RaiseUnlessShortCircuited(failures, enabled)
	return enabled
}

// getEnabledFrame returns the frame with no assignments for the next state of the Enabled x.
func (t *translator) getEnabledFrame(x *ir.Expr) *frame {
	mappedVars := x.ListMappedVariables()
	for _, f := range t.enabledFrames {
		if slices.Equal(f.mappedVars, mappedVars) {
			return f
		}
	}
	f := t.newEmptyFrame(frameKind{mappedVars: mappedVars, isExistential: true})
	t.enabledFrames = append(t.enabledFrames, f)
	return f
}

// exclude extends f with the condition that the unassigned variable differs from v. A later conjunct may still assign
// the variable, so the comparison is deferred to the end of the action.
func (t *translator) exclude(f *frame, variable int, v *symbolic.Value) *frame {
	key := frameKey{f.id, v.ID, ^variable}
	if t.frames[key] == nil {
		extended := *f
		extended.id, extended.exclusions = t.NewID(), &exclusion{variable, v, f.exclusions}
		t.frames[key] = &extended
	}
	return t.frames[key]
}

// applyExclusions conjoins guard with the condition that no variable of f has an excluded value. One that is still
// unassigned can take any value, so finitely many exclusions leave it some.
func (t *translator) applyExclusions(guard symbolic.Lit, e *exclusion, f *frame) symbolic.Lit {
	if e == nil {
		return guard
	}
	guard = t.applyExclusions(guard, e.previous, f)
	if v := f.get(e.variable); v != nil {
		t.RunGuarded(guard, symbolic.True, func() { guard = t.And(guard, t.Compare(v, e.excluded).Not()) })
	}
	return guard
}
