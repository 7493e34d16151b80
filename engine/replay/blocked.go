package replay

import (
	"errors"
	"fmt"
	"slices"

	"bmc/tla/eval"
	"bmc/tla/ir"
)

// Blocked is a saved step that a model does not allow.
type Blocked struct {
	Mismatch
	// Action is the name of the step in the file. Disabled has the model's actions of that name, if none is enabled.
	Action   string
	Disabled []ir.Action
	// Otherwise Nearest, if not nil, is the action with a successor that differs from the saved state in the fewest
	// variables, and Expected is that successor with the saved values.
	Nearest  *ir.Action
	Expected eval.State
}

// describeBlockedStep says why the saved step cannot follow m.states.
func (m *matcher) describeBlockedStep(step int) (*Blocked, error) {
	b := &Blocked{Step: step, Action: m.saved.Steps[step].Action}
	if step > 0 {
		err := m.confirmExpandable(step - 1)
		if mismatch, ok := errors.AsType[*Mismatch](err); ok {
			b.Reason = mismatch.Reason
			return b, nil
		}
		if err != nil {
			return nil, err
		}
	}
	store, savedState, actions := m.model.Store, m.savedStates[step], m.listNamedActions(step)
	mismatches, evalError := m.findNearestSuccessor(b, actions)
	switch {
	case len(actions) == 0:
		b.Reason = "Next has no such action, and no other makes this step"
	case evalError != nil:
		b.Reason, b.Nearest = evalError.Error(), nil
	case b.Nearest == nil && step == 0:
		b.Reason = "no state satisfies " + m.model.Init.Name
	case b.Nearest == nil:
		b.Reason, b.Disabled = "it is not enabled", actions
	case m.showsAlias || len(mismatches) == 0:
		b.Reason, b.Nearest = "no step gives the values of the ALIAS that the trace has", nil
	default:
		var differences []string
		for _, i := range mismatches {
			b.Expected[i] = m.saved.overlayValue(store, m.model.Vars[i].Name, savedState[i], b.Expected[i], &differences)
		}
		b.Reason = fmt.Sprintf("at its nearest, %s gives %s", b.Nearest.Label(store), differences[0])
		if len(differences) > 1 {
			b.Reason += fmt.Sprintf(" (one of %d differences)", len(differences))
		}
	}
	return b, nil
}

// findNearestSuccessor sets b.Nearest to one of actions, and b.Expected to its successor. It returns the variables in
// which that differs from the saved state, and the first evaluation error of an action.
func (m *matcher) findNearestSuccessor(b *Blocked, actions []ir.Action) (fewestMismatches []int, evalError error) {
	savedState := m.savedStates[b.Step]
	for i, action := range actions {
		successorCount := 0
		err := m.enumerateSuccessors(action, b.Step, func(state eval.State) bool {
			if mismatches := m.listMismatches(savedState, state); b.Nearest == nil || len(mismatches) < len(fewestMismatches) {
				b.Nearest, b.Expected, fewestMismatches = &actions[i], slices.Clone(state), mismatches
			}
			successorCount++
			return successorCount < maxEnumeratedSize
		})
		if evalError == nil && eval.IsError(err) {
			evalError = err
		}
	}
	return fewestMismatches, evalError
}
