package replay

import (
	"context"
	"errors"
	"time"

	"bmc/engine"
	"bmc/tla/eval"
	"bmc/tla/ir"
)

// Confirmed is a failure that the evaluator has reproduced.
type Confirmed struct {
	// Failure has the cause that the evaluator observed. An engine may not distinguish a failed Assert from another
	// error, and returns a bad prefix as a lasso.
	Failure *engine.Failure
	Trace   []Step
	// EvalError is the evaluation error or failed Assert, if that is the failure.
	EvalError error
	// UntakenActions is set for a lasso.
	UntakenActions []UntakenAction
}

// lateReplayTimeout limits the replay of a failure whose search was canceled before it had ruled out shorter ones.
const lateReplayTimeout = 500 * time.Millisecond

// NewContext returns the context in which to replay the failure of a search that ran under ctx.
func NewContext(ctx context.Context) (context.Context, context.CancelFunc) {
	if ctx.Err() == nil {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(context.WithoutCancel(ctx), lateReplayTimeout, context.Cause(ctx))
}

// Confirm replays a failure from Init to its cause. The error is a *Mismatch if the failure is spurious. A Lasso that
// contains a bad prefix is confirmed as that BadPrefix, or is an *UnfairPrefixError.
func Confirm(ctx context.Context, model *ir.Model, failure *engine.Failure) (*Confirmed, error) {
	if failure.Cause.IsTemporal() {
		model = removeLevelConstraints(model)
	}
	r := newReplayer(ctx, model, failure.States, failure.Choices)
	trace, err := r.confirmSteps()
	switch {
	case err != nil:
		return nil, err
	case len(trace) == 0 && !failure.Cause.IsStepError():
		return nil, mismatchf(0, "the behavior has no states")
	case failure.Cause.IsTemporal():
		return r.confirmTemporal(ctx, failure, trace)
	}
	evalError, err := r.confirmSafetyCause(failure)
	if err != nil {
		return nil, err
	}
	confirmed := &Confirmed{Failure: new(*failure), Trace: trace}
	if evalError != nil {
		confirmed.EvalError = evalError
		if failure.Cause.IsStepError() {
			confirmed.Failure.Cause = engine.ClassifyStepError(evalError)
		}
	}
	return confirmed, nil
}

// confirmSafetyCause confirms the cause of a failure that is not temporal. It reads only the last two of r.states.
func (r *replayer) confirmSafetyCause(failure *engine.Failure) (*eval.Error, error) {
	last := len(r.states) - 1
	switch {
	case failure.Cause.IsStepError():
		return r.findStepError(failure.Cause)
	case failure.Cause == engine.ConstraintError:
		_, err := r.findViolatedConstraint(last)
		return requireEvalError(err, last)
	case failure.Cause == engine.CheckError:
		_, err := r.satisfies(r.model.Checks[failure.Check], last)
		return requireEvalError(err, last)
	case failure.Cause == engine.Violation:
		check := r.model.Checks[failure.Check]
		holds, err := r.satisfies(check, last)
		return nil, requireClaim(!holds, err, last, check.Name+" holds")
	case failure.Cause == engine.Deadlock:
		return nil, r.confirmDeadlock(last)
	}
	return nil, mismatchf(last, "the failure is of an unknown kind")
}

// hasSafetyFailure is confirmSafetyCause for a failure that may not occur.
func (r *replayer) hasSafetyFailure(failure *engine.Failure) (bool, error) {
	_, err := r.confirmSafetyCause(failure)
	if _, passes := errors.AsType[*Mismatch](err); passes {
		return false, nil
	}
	return err == nil, err
}

func (r *replayer) satisfies(check ir.Check, step int) (bool, error) {
	switch {
	case check.Kind == ir.EveryStep:
		return r.holdsOnStep(check.Expr, step)
	case check.Kind == ir.InitialState && step > 0:
		return true, nil
	}
	return r.holdsInState(check.Expr, step)
}

func (r *replayer) confirmDeadlock(step int) error {
	if err := r.confirmExpandable(step); err != nil {
		return err
	}
	for i := range r.model.Actions {
		action, disabled := &r.model.Actions[i], true
		err := r.eval.AtDepth(step).ActionSuccessors(*action, r.states[step], r.chooser(step+1), func(eval.State) bool {
			disabled = false
			return false
		})
		if err := requireClaim(disabled, err, step, action.Name+" is enabled"); err != nil {
			return err
		}
	}
	return nil
}

// findStepError returns the evaluation error of Init, or of an action in the last state. It prefers an error with the
// expected cause.
func (r *replayer) findStepError(expected engine.Cause) (*eval.Error, error) {
	last, all := len(r.states)-1, func(eval.State) bool { return true }
	if last < 0 {
		return requireEvalError(r.eval.Initial(r.model.Init.Expr, r.chooser(0), all), 0)
	}
	if err := r.confirmExpandable(last); err != nil {
		return nil, err
	}
	var other error
	for _, action := range r.model.Actions {
		err := r.eval.AtDepth(last).ActionSuccessors(action, r.states[last], r.chooser(last+1), all)
		if evalError, ok := errors.AsType[*eval.Error](err); ok && engine.ClassifyStepError(evalError) == expected {
			return evalError, nil
		}
		if err != nil && !eval.IsError(other) {
			other = err
		}
	}
	return requireEvalError(other, last)
}

func requireEvalError(err error, step int) (*eval.Error, error) {
	if evalError, ok := errors.AsType[*eval.Error](err); ok {
		return evalError, nil
	}
	return nil, requireClaim(false, err, step, "evaluation raises no error")
}
