package bmc

import (
	"context"
	"errors"
	"slices"

	"bmc/engine"
	"bmc/engine/lasso"
	"bmc/tla/source"
)

// deepen continues the bounded pass r with no bound, for at most opts.Deepen. It is a second search, so that the engines
// of the first are scheduled for the requested depth, and an interruption of the second cannot invalidate r.
func (r *Result) deepen(ctx context.Context, opts Options) {
	if r.Elapsed > opts.Deepen {
		return // the second search would not reach the depth of the first
	}
	opts.Bound, opts.Timeout, opts.Output = Unbounded(), opts.Deepen, nil
	opts.recorder, opts.skipsLint = r.recorder, true
	deeper := superviseCheck(ctx, r.Model, opts)
	for _, warning := range deeper.Warnings {
		if !slices.ContainsFunc(r.Warnings, func(other *source.Error) bool { return other.Error() == warning.Error() }) {
			r.Warnings = append(r.Warnings, warning)
		}
	}
	deeper.Warnings, deeper.Skipped, deeper.Elapsed = r.Warnings, r.Skipped, r.Elapsed+deeper.Elapsed
	switch {
	case deeper.Failure != nil:
		deeper.Bound = Steps(max(r.Depth, deeper.Failure.Depth()))
	case deeper.isComplete && deeper.Exit == ExitOK:
		deeper.Verdict, deeper.Bound, deeper.Depth = OK, r.Bound, r.Depth
	case deeper.Verdict == Sampled, deeper.Exit == ExitAssumption, deeper.Exit == ExitInternal, errors.Is(deeper.Err, lasso.ErrNoFairBehavior):
		deeper.Bound, deeper.Depth = r.Bound, r.Depth
	default:
		r.extendPass(&deeper)
		return
	}
	*r = deeper
}

// extendPass raises the bound of r to the depth that the unfinished search deeper completed.
func (r *Result) extendPass(deeper *Result) {
	r.Elapsed = deeper.Elapsed
	if deeper.Depth > r.Depth && deeper.Depth < engine.Unbounded {
		r.Depth = min(deeper.Depth, MaxSteps)
		r.Bound = Steps(r.Depth)
	}
	if len(deeper.Levels) > len(r.Levels) {
		r.Levels = deeper.Levels[:min(len(deeper.Levels), r.Depth+1)]
	}
}
