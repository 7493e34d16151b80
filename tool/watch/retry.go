package watch

import (
	"context"

	"bmc/bmc"
	"bmc/engine/replay"
	"bmc/tla/ir"
)

// retryCounterexample takes the actions of an old counterexample in the new model, and returns the failure that they
// still lead to. It matches actions, not states, so that it is unaffected by edits to the values of the variables.
func retryCounterexample(ctx context.Context, model *ir.Model, old *bmc.Result, opts bmc.Options) (result bmc.Result, fails bool) {
	saved := &replay.Saved{RequiresActions: true}
	for _, step := range old.Trace {
		label := step.Label
		if step.Action != nil { // the matcher compares the arguments only of the actions that TLC splits off
			label = step.Action.Label(old.Model.Store)
		}
		saved.Steps = append(saved.Steps, replay.SavedStep{Action: label})
	}
	saved.Loop, saved.Loops = old.Loop()
	opts.Output, opts.Progress = nil, nil
	result = bmc.Replay(ctx, model, saved, opts)
	result.Bound = opts.Bound
	return result, result.Failure != nil && result.Failure.Depth() <= old.Failure.Depth()
}
