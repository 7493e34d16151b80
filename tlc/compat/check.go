package compat

import (
	"context"
	"time"

	"bmc/bmc"
	"bmc/bmc/vary"
	"bmc/engine"
	"bmc/engine/registry"
	"bmc/engine/replay"
	"bmc/tla/ir"
	"bmc/tla/source"
)

// countTimeout limits the time spent on counting states after a proof that did not enumerate them.
// trustedCountTimeout replaces it under a trusted SYMMETRY, whose count often needs the evaluator.
const countTimeout, trustedCountTimeout = 300 * time.Millisecond, 5 * time.Second

// Check is bmc.Check with the behavior that scripts expect of TLC. It returns the trace that TLC finds with one worker,
// since scripts match its last action. It counts the states where that is cheap.
func Check(ctx context.Context, opts bmc.Options) bmc.Result {
	started := time.Now()
	ctx, cancel := opts.WithTimeout(ctx)
	defer cancel()
	result := runFirstSearch(ctx, opts)
	if isSequential := result.Statistics != nil; isSequential || result.Model == nil {
		result.Elapsed = time.Since(started)
		return result
	}
	// The further searches only make the result more like TLC's. A search on disk does not follow TLC's order, and the
	// effects of assumptions and postconditions must not be repeated.
	opts.Disk = bmc.DiskOptions{NoSpill: true}
	result.Model.Assumptions, result.Model.Postconditions = nil, nil
	if result.Failure != nil && result.Failure.Cause.IsTemporalViolation() {
		result = preferSafety(ctx, result, opts)
	}
	opts.Engine, opts.Output = registry.FindName(engine.FollowsTLCOrder), nil
	switch {
	case result.Failure != nil && !result.Failure.Cause.IsTemporalViolation():
		result = searchInTLCOrder(ctx, result, opts)
	case result.Proved && result.Levels == nil:
		opts.Timeout = countTimeout
		if len(result.Trusted) > 0 {
			opts.Timeout = trustedCountTimeout
		}
		if counted := bmc.CheckModel(ctx, vary.RemoveChecks(result.Model), opts); counted.Proved {
			result.Levels = counted.Levels
		}
	}
	result.Elapsed = time.Since(started)
	return result
}

// searchInTLCOrder repeats the search to the depth of first.Failure, with the engine that uses TLC's state order.
func searchInTLCOrder(ctx context.Context, first bmc.Result, opts bmc.Options) bmc.Result {
	opts.Bound = bmc.Steps(first.Failure.Depth())
	opts.SafetyOnly = opts.SafetyOnly || first.Failure.Cause != engine.LivenessError
	var result bmc.Result
	if first.Exit == bmc.ExitInvariant {
		result = findFirstViolatingState(ctx, first.Model, opts)
	}
	if result.Failure == nil {
		result = bmc.CheckModel(ctx, first.Model, opts)
	}
	if result.Failure == nil {
		first.Warnings = append(first.Warnings,
			source.Errorf(source.Span{}, "the trace is a shortest one, but may not be the one that TLC finds: %v", result.Err))
		result = first
	}
	result.Bound = first.Bound
	return result
}

// safetySearchTimeout is how long TLC searches before its first liveness check.
const safetySearchTimeout = 3 * time.Second

// preferSafety returns a safety failure, of any length, that TLC would find before the lasso. If there is none it
// returns lasso.
func preferSafety(ctx context.Context, lasso bmc.Result, opts bmc.Options) bmc.Result {
	opts.SafetyOnly, opts.Timeout, opts.Output = true, safetySearchTimeout, nil
	if safety := bmc.CheckModel(ctx, lasso.Model, opts); safety.Failure != nil {
		return safety
	}
	return lasso
}

// findFirstViolatingState stops, as TLC does, at the first state that violates any invariant, whereas bmc prefers the
// state that violates the first invariant. The result has no Failure if the search finds another kind of failure.
func findFirstViolatingState(ctx context.Context, model *ir.Model, opts bmc.Options) bmc.Result {
	var invariants []*ir.Expr
	for _, check := range model.Checks {
		if check.Kind == ir.EveryState {
			invariants = append(invariants, check.Expr)
		}
	}
	merged := vary.RemoveChecks(model)
	merged.Checks = []ir.Check{vary.NewInvariant("", vary.ApplyOperator(ir.And, invariants...))}
	result := bmc.CheckModel(ctx, merged, opts)
	for i := 0; result.Verdict == bmc.Violation && i < len(model.Checks); i++ {
		result.Model, result.Property, result.Failure.Check = model, model.Checks[i].Name, i
		if _, err := replay.Confirm(ctx, model, result.Failure); err == nil && model.Checks[i].Kind == ir.EveryState {
			return result
		}
	}
	return bmc.Result{}
}
