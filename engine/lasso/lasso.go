// Package lasso completes the scheduler's answer for a model that has liveness properties, with the two questions that
// need further searches: whether a bad prefix has a fair continuation, and whether any fair behavior exists. Its
// subpackages are the two algorithms that find a lasso.
package lasso

import (
	"context"
	"errors"
	"fmt"

	"bmc/engine"
	"bmc/engine/registry"
	"bmc/engine/replay"
	"bmc/engine/scheduler"
	"bmc/tla/ir"
)

// checker holds the arguments of Run.
type checker struct {
	engines engine.Registry
	model   *ir.Model
	task    engine.Task
}

// Run is scheduler.Run with two more guarantees. A bad prefix that it returns has a fair continuation, and it does not
// prove a property that holds only because no behavior is fair.
func Run(ctx context.Context, engines engine.Registry, model *ir.Model, task engine.Task) (scheduler.Answer, error) {
	answer, err := scheduler.Run(ctx, engines, model, task)
	if err != nil || len(model.Liveness) == 0 {
		return answer, err
	}
	task.Coverage, task.DiskMode = nil, engine.InMemory // the further searches are of other models
	c := checker{engines, model, task}
	if answer.Failure == nil {
		return c.rejectVacuousPass(ctx, model, answer)
	}
	if answer.Failure.Cause == engine.Lasso {
		// The caller confirms the failure too, and reports any other error.
		_, err := replay.Confirm(ctx, model, answer.Failure)
		if unfair, ok := errors.AsType[*replay.UnfairPrefixError](err); ok {
			return c.resolvePrefix(ctx, answer, unfair.Prefix)
		}
	}
	return answer, nil
}

// findLasso searches with every engine for a lasso that the query selects, among those that violate property. If there
// is none within task.Bound, it returns nil and whether there is none at all.
func findLasso(ctx context.Context, model *ir.Model, property ir.Formula, query ir.LivenessQuery, task engine.Task) (*engine.Failure, bool, error) {
	m := *model
	m.Checks, m.Deadlock, m.Liveness, m.LivenessQuery = nil, false, []ir.Formula{property}, query
	task.Depths, task.Output = &engine.DepthTracker{}, nil
	answer, err := scheduler.Run(ctx, registry.Engines, &m, task)
	switch {
	case err != nil:
		return nil, false, err
	case answer.Failure != nil && answer.Failure.Cause != engine.Lasso:
		return nil, false, fmt.Errorf("the search for a fair behavior stops at an evaluation error at depth %d", answer.Failure.Depth())
	}
	return answer.Failure, answer.Proved, nil
}
