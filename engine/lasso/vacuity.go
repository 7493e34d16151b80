package lasso

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"bmc/engine"
	"bmc/engine/scheduler"
	"bmc/tla/ir"
	"bmc/tla/temporal"
	"bmc/tla/value"
)

const (
	// graphSearch selects the engines that search the state graph for lassos.
	graphSearch = engine.FindsLassos | engine.EnumeratesStates
	// boundedVacuityTimeout limits the search for a fair behavior after a solver's pass that is not a proof.
	boundedVacuityTimeout = time.Second
)

// ErrNoFairBehavior reports that the liveness properties hold only because no behavior is fair.
var ErrNoFairBehavior = errors.New("no fair behavior exists")

// rejectVacuousPass returns answer, a pass of model, unless it depends on the absence of fair behaviors. The graph
// search decides that as part of a proof. After a solver's pass it takes a second search.
func (c checker) rejectVacuousPass(ctx context.Context, model *ir.Model, answer scheduler.Answer) (scheduler.Answer, error) {
	hasGraphSearch := len(c.engines.Filter(graphSearch)) > 0
	if answer.FairBehavior == engine.FairBehaviorPresent || answer.FairBehavior == engine.FairBehaviorUnknown && !answer.Proved && hasGraphSearch {
		return answer, nil
	}
	spec, err := temporal.Translate(ctx, model)
	if err != nil || spec.FairStart == nil {
		return answer, err
	}
	isVacuous := answer.FairBehavior == engine.FairBehaviorAbsent
	switch {
	case isVacuous:
	case answer.Proved:
		lasso, isProved, err := findFairLasso(ctx, model, c.task)
		if err != nil {
			return answer, fmt.Errorf("nothing fails, but cannot tell whether any behavior is fair: %w", err)
		}
		// Without a fair lasso, the pass is still valid up to the bound.
		isVacuous, answer.Proved = isProved, lasso != nil
	default:
		// A bounded pass claims nothing about longer lassos, so it stands if this search does not finish.
		limited, cancel := context.WithTimeout(ctx, boundedVacuityTimeout)
		defer cancel()
		_, isVacuous, _ = findFairLasso(limited, model, c.task)
	}
	if isVacuous {
		return answer, newVacuityError(spec)
	}
	return answer, nil
}

// findFairLasso is findLasso for any fair lasso.
func findFairLasso(ctx context.Context, model *ir.Model, task engine.Task) (*engine.Failure, bool, error) {
	property := ir.Formula{Name: model.Liveness[0].Name, Expr: ir.Constant(model.Liveness[0].Expr.Span, value.False)}
	return findLasso(ctx, model, property, ir.LivenessQuery{Kind: ir.FairLasso}, task)
}

func newVacuityError(spec *temporal.Spec) error {
	model := spec.Model
	err := fmt.Errorf("%s holds vacuously: %w", model.Liveness[0].Name, ErrNoFairBehavior)
	switch {
	case spec.IsMachineClosed:
		return fmt.Errorf("%w within %s; relax it, or put the limit in the actions", err, describeConstraints(model))
	case model.HasConstraints():
		return fmt.Errorf("%w within %s; the fairness conditions of %s may be unsatisfiable even without it",
			err, describeConstraints(model), model.Fairness[0].Name)
	}
	return fmt.Errorf("%w, because the fairness conditions of %s are unsatisfiable", err, model.Fairness[0].Name)
}

func describeConstraints(model *ir.Model) string {
	var names []string
	for _, constraint := range model.Constraints {
		names = append(names, "CONSTRAINT "+constraint.Name)
	}
	for _, constraint := range model.ActionConstraints {
		names = append(names, "ACTION_CONSTRAINT "+constraint.Name)
	}
	return strings.Join(names, " and ")
}
