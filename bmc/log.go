package bmc

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"bmc/engine"
	"bmc/engine/replay"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/source"
)

// LogReader supplies the lines of a log. tracefile.NewLogReader returns one.
type LogReader interface {
	replay.LogReader
	// ListWarnings describes what was ignored in the lines so far.
	ListWarnings() []*source.Error
}

// LogResult is the result of ValidateLog. For a long log, Trace has only the last steps before Line.
type LogResult struct {
	Result
	// Line is the number of the line that is impossible or at which a check fails, or zero.
	Line int
	// MatchedLineCount is the number of nonblank lines that matched.
	MatchedLineCount int
	// Possible has the labels of some steps that the spec allows instead of an impossible line.
	Possible []string
}

// ValidateLog checks that a log is a behavior of model, in bounded memory. If it is, the verdict is that of the config's
// safety properties along the behaviors that match it. Constraints, deadlock and liveness do not apply to a log.
func ValidateLog(ctx context.Context, model *ir.Model, reader LogReader, logOptions replay.LogOptions, opts Options) LogResult {
	opts.Bound, opts.SafetyOnly, opts.NoDeadlock, opts.Progress = Steps(0), true, true, nil
	opts = opts.withDefaults()
	var finished atomic.Pointer[replay.LogValidation] // a reader that blocks outlives the timeout
	result := LogResult{Result: runSupervised(ctx, opts, func(ctx context.Context, _ engine.Task, _ func(Result)) Result {
		r := Result{}
		r.Model, r.Skipped = opts.RemoveDisabledChecks(model)
		validation, err := r.validateLog(ctx, reader, logOptions, opts)
		if hasErrorType[*replay.StateLimitError](err) {
			err = fmt.Errorf("%w; log more of the state, or raise --max-states", err)
		}
		if err != nil {
			r.recordError(err)
		} else {
			finished.Store(validation)
		}
		r.Warnings = reader.ListWarnings()
		return r
	})}
	if validation := finished.Load(); validation != nil {
		result.Line, result.MatchedLineCount, result.Possible = validation.Line, validation.EntryCount, validation.Possible
	}
	result.Depth, result.Bound = -1, Steps(result.MatchedLineCount)
	return result
}

func (r *Result) validateLog(ctx context.Context, reader LogReader, logOptions replay.LogOptions, opts Options) (*replay.LogValidation, error) {
	if logOptions.HiddenSteps < 0 || logOptions.MaxStates < 0 {
		return nil, &UsageError{errors.New("--hidden-steps and --max-states cannot be negative")}
	}
	if err := checkAssumptions(ctx, r.Model, opts, eval.NewSession(r.Model)); err != nil {
		return nil, err
	}
	validation, err := replay.ValidateLog(ctx, r.Model, reader, logOptions)
	if err != nil {
		return nil, err
	}
	r.Model = validation.Model
	r.recordValidation(ctx, &validation.Validation, opts)
	if r.Verdict == Impossible && r.Why != nil {
		r.Why.Question = fmt.Sprintf("Why line %d is not possible", validation.Line)
	}
	return validation, nil
}
