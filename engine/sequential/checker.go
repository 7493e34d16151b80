package sequential

import (
	"context"
	"errors"
	"io"
	"slices"

	"bmc/engine"
	"bmc/engine/replay"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// CheckFailure is the error with which a Checker reports a failure of the state or the step that it has just evaluated.
type CheckFailure struct {
	Cause engine.Cause
	Check int
	// EvalError is nil for a violation and a deadlock.
	EvalError error
}

func (f *CheckFailure) Error() string { return "a check of the model fails" }

// Checker evaluates the parts of a model in one session, each time that it is asked to. A method's error is a
// *CheckFailure, or else ends the search. Each depth parameter is the number of steps to the state that it precedes or
// follows.
type Checker struct {
	Model   *ir.Model
	Session *eval.Session
	// WitnessCounts counts, for each of Model.Possible, the states or steps that satisfied it.
	WitnessCounts []int64

	// generator enumerates states, and its callbacks use tester.
	generator, tester                      *eval.Evaluator
	choose                                 eval.Chooser
	stateConstraints, actionConstraints    *eval.Conditions
	initialChecks, stateChecks, stepChecks *eval.CheckList
}

// NewChecker returns a Checker for one goroutine. If repeatsBranches is set, it generates a successor once for each true
// branch of a guard, as TLC does.
func NewChecker(ctx context.Context, model *ir.Model, session *eval.Session, output io.Writer, repeatsBranches bool) *Checker {
	environment := eval.Environment{Output: output, Session: session}
	tester := eval.New(ctx, model, environment)
	c := &Checker{
		Model: model, Session: session, WitnessCounts: make([]int64, len(model.Possible)),
		generator: eval.New(ctx, model, environment), tester: tester,
		stateConstraints: tester.Conditions(model.Constraints), actionConstraints: tester.Conditions(model.ActionConstraints),
		initialChecks: tester.SelectChecks(ir.EveryState, ir.InitialState),
		stateChecks:   tester.SelectChecks(ir.EveryState), stepChecks: tester.SelectChecks(ir.EveryStep),
	}
	if repeatsBranches { // an evaluator that has a Chooser does not merge branches
		c.choose = func(*ir.Expr, value.Value) ([]value.Value, bool) { return nil, false }
	}
	return c
}

// VisitInitialStates calls visit for each initial state, until it returns an error. The state is reused.
func (c *Checker) VisitInitialStates(visit func(eval.State) error) error {
	err := c.visitStates(visit, func(yield func(eval.State) bool) error {
		return c.generator.Initial(c.Model.Init.Expr, c.choose, yield)
	})
	c.Session.Statistics.Initial = c.Session.Statistics.Generated
	if err == nil && c.Session.Statistics.Generated == 0 {
		return engine.ErrNoInitialState
	}
	return err
}

// VisitSuccessors is VisitInitialStates for the successors of now by one of Model.Actions.
func (c *Checker) VisitSuccessors(action int, now eval.State, depth int, visit func(eval.State) error) error {
	return c.visitStates(visit, func(yield func(eval.State) bool) error {
		return c.generator.AtDepth(depth).ActionSuccessors(c.Model.Actions[action], now, c.choose, yield)
	})
}

func (c *Checker) visitStates(visit func(eval.State) error, enumerate func(yield func(eval.State) bool) error) (visitErr error) {
	err := enumerate(func(state eval.State) bool {
		c.Session.Statistics.Generated++
		visitErr = visit(state)
		return visitErr == nil
	})
	if err == nil {
		return visitErr
	}
	if evalErr, ok := errors.AsType[*eval.Error](err); ok {
		return &CheckFailure{Cause: engine.ClassifyStepError(evalErr), EvalError: evalErr}
	}
	return err
}

// IsWithinConstraints tests the step from now, which is nil for an initial state, to next. It also counts the witnesses
// of Model.Possible, which TLC treats as further constraints.
func (c *Checker) IsWithinConstraints(now, next eval.State, depth int) (bool, error) {
	failedIndex, err := c.stateConstraints.FindFirstFailure(next, nil, depth)
	if failedIndex < 0 {
		err = c.countWitnesses(false, next, nil, depth)
	}
	if failedIndex < 0 && err == nil && now != nil {
		failedIndex, err = c.actionConstraints.FindFirstFailure(now, next, depth-1)
		if failedIndex < 0 {
			err = c.countWitnesses(true, now, next, depth-1)
		}
	}
	if eval.IsError(err) {
		return false, &CheckFailure{Cause: engine.ConstraintError, EvalError: err}
	}
	return failedIndex < 0 && err == nil, err
}

func (c *Checker) countWitnesses(areActions bool, now, next eval.State, depth int) error {
	for i, predicate := range c.Model.Possible {
		if areActions != (predicate.Expr.Level == ir.ActionLevel) {
			continue
		}
		holds, err := c.tester.AtDepth(depth).Holds(predicate.Expr, now, next)
		if err != nil {
			return err
		}
		if holds {
			c.WitnessCounts[i]++
		}
	}
	return nil
}

// CheckState checks the invariants and, at depth 0, the initial properties.
func (c *Checker) CheckState(state eval.State, depth int) error {
	if depth == 0 {
		return newCheckFailure(c.initialChecks.FindFailedCheck(state, nil, depth))
	}
	return newCheckFailure(c.stateChecks.FindFailedCheck(state, nil, depth))
}

// CheckStep checks the action properties on the step to next.
func (c *Checker) CheckStep(now, next eval.State, depth int) error {
	return newCheckFailure(c.stepChecks.FindFailedCheck(now, next, depth-1))
}

func newCheckFailure(check int, err error) error {
	switch {
	case check < 0:
		return nil
	case err == nil:
		return &CheckFailure{Cause: engine.Violation, Check: check}
	case eval.IsError(err):
		return &CheckFailure{Cause: engine.CheckError, Check: check, EvalError: err}
	}
	return err
}

// BuildCounterexample returns the counterexample that consists of behavior and of the cause in failure, whose States it
// ignores. It copies the states.
func (c *Checker) BuildCounterexample(failure engine.Failure, evalError error, behavior []eval.BehaviorStep) *replay.Confirmed {
	behavior, failure.States = slices.Clone(behavior), make([]eval.State, len(behavior))
	for i := range behavior {
		behavior[i].State = slices.Clone(behavior[i].State)
		failure.States[i] = behavior[i].State
	}
	// The ALIAS may read Trace.
	getBehavior := c.Session.GetBehavior
	defer func() { c.Session.GetBehavior = getBehavior }()
	c.Session.GetBehavior = func(depth int) []eval.BehaviorStep { return behavior[:min(depth+1, len(behavior))] }
	return &replay.Confirmed{Failure: &failure, Trace: replay.BuildTrace(c.Model, c.tester, behavior), EvalError: evalError}
}
