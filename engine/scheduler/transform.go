package scheduler

import (
	"context"
	"errors"
	"time"

	"bmc/engine"
	"bmc/engine/replay"
	"bmc/internal/wordhash"
	"bmc/tla/eval"
	"bmc/tla/history"
	"bmc/tla/ir"
	"bmc/tla/scalarset"
)

var errTrialEnded = errors.New("the check is large enough for a transformation of the model")

// Run checks model with the given engines, of which there must be at least one. With an error, the Answer has the
// Levels that were completed, and any failure that was found but that another might precede.
//
// If the check is not small, several engines search a transformation of the model that has fewer states: without the
// content of its history variables, and with model values in place of symmetric integers. The depths that are safe there
// are safe in the model. They search the model itself again only after a failure that cannot be restored.
func Run(ctx context.Context, engines engine.Registry, model *ir.Model, task engine.Task) (Answer, error) {
	isTrusting := task.TrustConfig && (model.Symmetry != nil || model.View != nil)
	if len(engines) == 1 || isTrusting || task.CountsStates || task.RequiresInvariant {
		return runEngines(ctx, engines, model, task)
	}
	answer, t, err := runTrial(ctx, engines, model, task)
	if t == nil {
		return answer, err
	}
	transformedTask := task
	transformedTask.Coverage = nil
	answer, err = runEngines(ctx, engines, t.model, transformedTask)
	failure := answer.Failure
	answer.Levels, answer.Invariant, answer.Failure = nil, nil, nil
	_, isUnsupported := errors.AsType[*eval.UnsupportedError](err)
	switch {
	case isUnsupported && ctx.Err() == nil: // the error may be about a rewritten expression
	case err != nil || failure == nil:
		return answer, err
	default:
		answer.Failure, err = t.restoreFailure(ctx, failure)
		if answer.Failure != nil || err != nil {
			return answer, err
		}
	}
	return runEngines(ctx, engines, model, task)
}

// runTrial searches model itself, which is the only search that counts its states and records its coverage. If that takes
// more than trialTimeout and model has a transformation, it ends the search and returns that in place of an answer.
func runTrial(ctx context.Context, engines engine.Registry, model *ir.Model, task engine.Task) (Answer, *transformation, error) {
	trialCtx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var t *transformation
	var transformErr error
	isTransformed := make(chan struct{})
	transform := func() {
		defer close(isTransformed)
		t, transformErr = engine.RecoverPanic(func() (*transformation, error) { return newTransformation(trialCtx, model), nil })
		if t != nil || transformErr != nil {
			cancel(errTrialEnded)
		}
	}
	cancelTransform := func() bool { return false }
	if task.SkipsTrial {
		transform()
	} else {
		cancelTransform = time.AfterFunc(trialTimeout, transform).Stop
	}
	answer, err := runEngines(trialCtx, engines, model, task)
	// A failure that the end of the trial releases may not be the first.
	isInterrupted := (err != nil || answer.Failure != nil) && trialCtx.Err() != nil && ctx.Err() == nil
	cancel(nil)
	isTransformCanceled := cancelTransform()
	if !isTransformCanceled {
		<-isTransformed
	}
	if isInterrupted {
		return Answer{}, t, transformErr
	}
	return answer, nil, err
}

// transformation is the result of applying abstraction and then renaming, either of which may be nil, to original.
type transformation struct {
	original, model *ir.Model
	abstraction     *history.Abstraction
	renaming        *scalarset.Renaming
}

// newTransformation returns nil if neither step applies.
func newTransformation(ctx context.Context, model *ir.Model) *transformation {
	t := &transformation{original: model, model: model, abstraction: history.Abstract(model)}
	if t.abstraction != nil {
		t.model = t.abstraction.Model
	}
	t.renaming = scalarset.Rename(ctx, t.model)
	if t.renaming != nil {
		t.model = t.renaming.Model
	}
	if t.model == model {
		return nil
	}
	return t
}

// restoreFailure returns a failure of t.model as one of t.original, or nil.
func (t *transformation) restoreFailure(ctx context.Context, failure *engine.Failure) (*engine.Failure, error) {
	ctx, cancelReplay := replay.NewContext(ctx)
	defer cancelReplay()
	if t.abstraction != nil && failure.Cause != engine.Violation && failure.Cause != engine.Deadlock {
		return nil, nil // the abstraction may raise an error of its own, or of another precedence
	}
	if t.renaming == nil {
		return t.restoreHistory(ctx, failure)
	}
	for i, state := range failure.States {
		failure.States[i] = t.renaming.RestoreState(state)
	}
	if failure.Choices == nil {
		return t.restoreHistory(ctx, failure)
	}
	// A solver's choices refer to the renamed expressions. Without them, a replay may have to enumerate a huge set.
	failure.Choices = nil
	replayCtx, cancel := context.WithTimeout(ctx, unguidedReplayTimeout)
	defer cancel()
	restored, err := t.restoreHistory(replayCtx, failure)
	if restored != nil {
		_, err = replay.Confirm(replayCtx, t.original, restored)
	}
	if err != nil {
		return nil, context.Cause(ctx)
	}
	return restored, nil
}

func (t *transformation) restoreHistory(ctx context.Context, failure *engine.Failure) (*engine.Failure, error) {
	if t.abstraction == nil {
		return failure, nil
	}
	return replay.Concretize(ctx, t.original, failure, func(state eval.State, _ int) (hash uint64) {
		for i, v := range state {
			if !t.abstraction.IsHistory[i] {
				hash = wordhash.Mix(hash, v)
			}
		}
		return hash
	})
}
