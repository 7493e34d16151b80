package replay

import (
	"context"
	"slices"

	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/temporal"
)

// CountLassoPositions returns the number of states of a lasso, without the last one if that repeats the state at loop.
func CountLassoPositions(states []eval.State, loop int) int { return max(loop+1, len(states)-1) }

// EvaluateOnLasso returns a function that gives the truth value of a closed temporal formula at a position of a lasso.
func EvaluateOnLasso(ctx context.Context, model *ir.Model, formula *ir.Expr, states []eval.State, loop int) (func(position int) bool, error) {
	single := *model
	single.Actions, single.Fairness, single.Liveness = nil, nil, []ir.Formula{{Expr: formula}}
	t, err := newTemporalEvaluator(ctx, &single)
	if err != nil {
		return nil, err
	}
	steps, err := t.evaluateSteps(states)
	if err != nil {
		return nil, err
	}
	steps = steps[:CountLassoPositions(states, loop)]
	return func(position int) bool {
		suffix := temporal.Lasso{Steps: slices.Concat(steps[position:], steps[loop:]), Loop: len(steps) - position}
		_, holds := t.spec.EvaluateLasso(0, suffix)
		return holds
	}, nil
}
