package replay

import (
	"slices"

	"bmc/tla/coverpoint"
	"bmc/tla/eval"
	"bmc/tla/ir"
)

// UntakenAction is an action that could change some state of a lasso's loop, and that the loop never takes.
type UntakenAction struct {
	Label string
	// AlwaysEnabled says that the action is enabled in every state of the loop, so that weak fairness would exclude the
	// loop.
	AlwaysEnabled bool
	Name          string
	Expr          *ir.Expr
}

// ListLabeledActions returns the actions of model with one entry for each label, and with AlwaysEnabled unset. A
// disjunct of Next that has no name of its own is replaced by the named actions within it.
func ListLabeledActions(model *ir.Model) (actions []UntakenAction) {
	indices, inner := map[string]int{}, coverpoint.ListInnerActions(model)
	for i, outer := range model.Actions {
		parts := inner[i]
		if len(parts) == 0 || !coverpoint.IsNextRelation(model, NewCall(model.Store, outer).Def) {
			parts = []ir.Action{outer}
		}
		for _, part := range parts {
			call := NewCall(model.Store, part)
			label := call.FormatLabel()
			if index, isKnown := indices[label]; isKnown {
				actions[index].Expr = ir.Node(ir.Or, part.Span, actions[index].Expr, part.Expr)
				continue
			}
			indices[label] = len(actions)
			actions = append(actions, UntakenAction{Label: label, Name: call.Name, Expr: part.Expr})
		}
	}
	return actions
}

// findUntakenActions produces only a hint, so it treats an action that cannot be evaluated as disabled.
func (r *replayer) findUntakenActions(loop int) (untaken []UntakenAction) {
	end := CountLassoPositions(r.states, loop)
	for _, action := range ListLabeledActions(r.model) {
		enabled, taken := 0, false
		for step := loop; step < end && !taken; step++ {
			if r.canChangeState(action.Expr, step) {
				enabled++
				taken = r.isActionTaken(action.Expr, step)
			}
		}
		if enabled > 0 && !taken {
			action.AlwaysEnabled = enabled == end-loop
			untaken = append(untaken, action)
		}
	}
	return untaken
}

func (r *replayer) canChangeState(action *ir.Expr, step int) (changes bool) {
	_ = r.eval.AtDepth(step).Successors(action, r.states[step], r.chooser(step+1), func(next eval.State) bool {
		changes = !slices.Equal(next, r.states[step])
		return !changes
	})
	return changes
}

func (r *replayer) isActionTaken(action *ir.Expr, step int) bool {
	if step+1 == len(r.states) {
		return false
	}
	taken, _ := r.eval.AtDepth(step).IsStep(action, r.states[step], r.states[step+1], r.chooser(step+1))
	return taken
}
