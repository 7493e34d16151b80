package replay

import (
	"context"
	"fmt"
	"slices"

	"bmc/engine"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/temporal"
)

// UnfairPrefixError reports a bad prefix that is not known to have a fair continuation, because the lasso that contains
// it is not fair and the fairness conditions are not known to be machine closed.
type UnfairPrefixError struct {
	// Prefix has the cause BadPrefix.
	Prefix *engine.Failure
}

func (e *UnfairPrefixError) Error() string {
	return fmt.Sprintf("a behavior violates a property at step %d, but may have no fair continuation", e.Prefix.Depth())
}

// removeLevelConstraints returns model without the constraints that read TLCGet("level"). They restrict the depth at
// which a search first reaches a state, and a lasso may reach that state at a greater depth.
func removeLevelConstraints(model *ir.Model) *ir.Model {
	m, readsLevel := *model, func(f ir.Formula) bool { return f.Expr.Effects&ir.ReadsSearchLevel != 0 }
	m.Constraints = slices.DeleteFunc(slices.Clone(m.Constraints), readsLevel)
	m.ActionConstraints = slices.DeleteFunc(slices.Clone(m.ActionConstraints), readsLevel)
	return &m
}

// temporalEvaluator evaluates the liveness properties and the fairness on a given behavior, without the tableau.
type temporalEvaluator struct {
	spec *temporal.Spec
	eval *eval.Evaluator
}

func newTemporalEvaluator(ctx context.Context, model *ir.Model) (*temporalEvaluator, error) {
	spec, err := temporal.Translate(ctx, model)
	if err != nil {
		return nil, err
	}
	return &temporalEvaluator{spec, eval.New(ctx, model, eval.Environment{})}, nil
}

// evaluateStep returns the truth values of the atoms on the step from now to next. After an error it returns those of
// the preceding atoms.
func (t *temporalEvaluator) evaluateStep(now, next eval.State) ([]bool, error) {
	truths := make([]bool, len(t.spec.Atoms))
	for i, atom := range t.spec.Atoms {
		if atom.IsAction && slices.Equal(now, next) || atom.ImpliedAtom >= 0 && !truths[atom.ImpliedAtom] {
			continue
		}
		holds, err := t.eval.Holds(atom.Expr, now, next)
		if err != nil {
			return truths[:i], err
		}
		truths[i] = holds
	}
	return truths, nil
}

// evaluateSteps returns the truth values of the atoms on each step of states, followed by those on a stuttering step.
func (t *temporalEvaluator) evaluateSteps(states []eval.State) ([][]bool, error) {
	steps := make([][]bool, len(states))
	for i, state := range states {
		truths, err := t.evaluateStep(state, states[min(i+1, len(states)-1)])
		if err != nil {
			return nil, err
		}
		steps[i] = truths
	}
	return steps, nil
}

// confirmViolation confirms a Lasso or a BadPrefix, for which evaluateSteps returned steps. If the behavior has a bad
// prefix, the result is the shortest one. A failure that is given as a BadPrefix is assumed to have a fair continuation.
func (t *temporalEvaluator) confirmViolation(failure engine.Failure, steps [][]bool) (*engine.Failure, error) {
	last, name := len(failure.States)-1, t.spec.Model.Liveness[failure.Check].Name
	prefixSteps, hasBadPrefix := t.spec.FindBadPrefix(failure.Check, steps)
	isFair, isSatisfied := true, !hasBadPrefix
	if failure.Cause == engine.Lasso {
		if !t.closesLoop(&failure) {
			return nil, mismatchf(last, "the behavior does not return to the state of step %d", failure.Loop)
		}
		if failure.Loop < last {
			steps = steps[:last]
		}
		isFair, isSatisfied = t.spec.EvaluateLasso(failure.Check, temporal.Lasso{Steps: steps, Loop: failure.Loop})
	}
	switch {
	case !isFair && !hasBadPrefix:
		return nil, mismatchf(last, "the behavior is not fair")
	case isSatisfied:
		return nil, mismatchf(last, "%s holds", name)
	case !hasBadPrefix:
		return &failure, nil
	}
	failure.Cause, failure.States, failure.Loop = engine.BadPrefix, failure.States[:prefixSteps+1], 0
	if !isFair && !t.spec.IsMachineClosed {
		return nil, &UnfairPrefixError{&failure}
	}
	return &failure, nil
}

// confirmTemporal is Confirm for the causes Lasso, BadPrefix and LivenessError.
func (r *replayer) confirmTemporal(ctx context.Context, failure *engine.Failure, trace []Step) (*Confirmed, error) {
	t, err := newTemporalEvaluator(ctx, r.model)
	if err != nil {
		return nil, err
	}
	last := len(r.states) - 1
	steps, err := t.evaluateSteps(r.states)
	if failure.Cause == engine.LivenessError {
		evalError, err := requireEvalError(err, last)
		if err != nil {
			return nil, err
		}
		return &Confirmed{Failure: new(*failure), Trace: trace, EvalError: evalError}, nil
	}
	if err := requireClaim(true, err, last, ""); err != nil {
		return nil, err
	}
	if err := r.confirmExpandable(last); err != nil {
		return nil, err
	}
	observed, err := t.confirmViolation(*failure, steps)
	switch {
	case err != nil:
		return nil, err
	case observed.Cause == engine.Lasso:
		return &Confirmed{Failure: observed, Trace: trace, UntakenActions: r.findUntakenActions(observed.Loop)}, nil
	}
	last = observed.Depth()
	trace[last].Alias = r.evaluateAlias(r.states[last], r.states[last], last)
	return &Confirmed{Failure: observed, Trace: trace[:last+1]}, nil
}
