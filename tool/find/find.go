// Package find searches for a shortest behavior that reaches a goal state or takes a goal step.
package find

import (
	"context"
	"errors"
	"strings"

	"bmc/bmc"
	"bmc/bmc/vary"
	"bmc/engine/explain"
	"bmc/tla/ir"
)

var errNotExhaustive = errors.New("the goal was not found, but the spec makes random choices or ended the search")

// Result is the result of checking that the goal is unreachable, with the goal as its Property. Exit is zero if the
// goal is reached, and ExitMismatch if it is not.
type Result struct {
	bmc.Result
	// Found is true if Trace ends in the goal. Why then explains why the goal is true.
	Found bool
}

// IsError reports whether the search ended with an error in the spec or in the goal.
func (r *Result) IsError() bool { return !r.Found && r.Verdict != bmc.OK && r.Verdict != bmc.Unknown }

// FindShortest searches for a state that satisfies goal, or for a step if goal is an action. It ignores the model's
// invariants, properties and deadlocks.
func FindShortest(ctx context.Context, model *ir.Model, goal *ir.Expr, opts bmc.Options) Result {
	if goal.Level > ir.ActionLevel {
		return Result{Result: bmc.NewErrorResult(bmc.NewUsageError("expected a state predicate or an action, got %s", goal.Level), opts.Bound)}
	}
	name := strings.Join(strings.Fields(goal.Span.Text()), " ")
	never := vary.Never(model, name, goal)
	never.Assumptions, never.Symmetry, never.View = model.Assumptions, nil, nil
	if goal.Level == ir.ActionLevel {
		never.Checks[0].Kind = ir.EveryStep
	}
	ctx, cancel := opts.WithTimeout(ctx) // covers the explanation too
	defer cancel()
	opts.Explain.IsEnabled = true
	r := Result{Result: bmc.CheckModel(ctx, never, opts)}
	r.Property = name
	switch r.Verdict {
	case bmc.OK:
		r.Exit = bmc.ExitMismatch
	case bmc.Sampled:
		r.Verdict, r.Exit, r.Err, r.Depth = bmc.Unknown, bmc.ExitUnknown, errNotExhaustive, -1
	case bmc.Violation:
		goalCheck := ir.Check{Name: name, Expr: goal, Kind: never.Checks[0].Kind}
		r.Found, r.Exit, r.Why = true, bmc.ExitOK, explain.Check(ctx, model, goalCheck, true, r.Failure.States)
		r.Causes = nil // they are worded for a failure
	}
	return r
}
