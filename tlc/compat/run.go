package compat

import (
	"context"

	"bmc/bmc"
	"bmc/engine"
	"bmc/report/tracefile"
	"bmc/tla/ir"
	"bmc/tla/temporal"
)

// Run performs the request with opts, which are r.Check with the caller's callbacks. The result has TLC's exit code.
func (r Request) Run(ctx context.Context, opts bmc.Options) (result bmc.Result) {
	switch {
	case opts.Simulation != nil:
		result = bmc.Check(ctx, opts)
	case r.LoadedTrace != "":
		result = replayTrace(ctx, r.LoadedTrace, opts)
	default:
		result = Check(ctx, opts)
	}
	switch {
	case result.Failure == nil:
	case result.Failure.Cause.IsTemporalViolation() && isReportedAsInvariant(ctx, result.Model, result.Failure.Check):
		result.Exit = bmc.ExitInvariant
	case opts.Continue && result.IsSearchFinished && result.Failure.Cause == engine.Violation:
		result.Exit = bmc.ExitOK
		if count := len(result.FurtherFailures); count > 0 && result.FurtherFailures[count-1].Failure.Cause != engine.Violation {
			result.Exit = result.FurtherFailures[count-1].Exit
		}
	}
	return result
}

// isReportedAsInvariant reports whether TLC finds the violation of a temporal property without a search for cycles.
func isReportedAsInvariant(ctx context.Context, model *ir.Model, property int) bool {
	spec, err := temporal.Translate(ctx, model)
	return err == nil && len(model.Fairness) == 0 && spec.Properties[property].IsSafety()
}

func replayTrace(ctx context.Context, path string, opts bmc.Options) bmc.Result {
	spec, err := bmc.Load(ctx, opts)
	if err != nil {
		return bmc.NewErrorResult(err, opts.Bound)
	}
	saved, err := tracefile.ReadFile(path, spec.Model.Store)
	if err != nil {
		return bmc.NewErrorResult(bmc.NewUsageError("%w", err), opts.Bound)
	}
	return bmc.Replay(ctx, spec.Model, saved, opts)
}
