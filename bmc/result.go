package bmc

import (
	"context"
	"errors"
	"slices"
	"time"

	"bmc/encode"
	"bmc/engine"
	"bmc/engine/diagram"
	"bmc/engine/disk"
	"bmc/engine/explain"
	"bmc/engine/replay"
	"bmc/engine/scheduler"
	"bmc/engine/sequential"
	"bmc/tla"
	"bmc/tla/coverpoint"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/source"
)

// Verdict is the kind of a result.
type Verdict string

// The verdicts.
const (
	OK        Verdict = "ok"        // nothing fails within the bound
	Sampled   Verdict = "sampled"   // nothing fails in a simulation, under random choices, or before the spec's exit
	Violation Verdict = "violation" // of an invariant or a property
	Deadlock  Verdict = "deadlock"
	Assertion Verdict = "assertion" // an Assert failed in Init or Next
	Error     Verdict = "error"     // bad input, or an evaluation error
	Unknown   Verdict = "unknown"   // out of time or memory, interrupted, or unsupported by the engine
)

// ExitCode is the status with which the command ends.
type ExitCode int

// The exit codes. Those from 10 up, except ExitInternal, are TLC's.
const (
	ExitOK             ExitCode = 0
	ExitMismatch       ExitCode = 1 // the result of a suite or a comparison differs from the expected one
	ExitUsage          ExitCode = 2
	ExitUnknown        ExitCode = 3
	ExitAssumption     ExitCode = 10
	ExitDeadlock       ExitCode = 11
	ExitInvariant      ExitCode = 12
	ExitProperty       ExitCode = 13
	ExitAssertion      ExitCode = 14
	ExitInternal       ExitCode = 70
	ExitEvaluation     ExitCode = 75
	ExitInvariantError ExitCode = 76
	ExitSpec           ExitCode = 150
	ExitConfig         ExitCode = 151
)

// Result is the answer to a check.
type Result struct {
	Verdict Verdict
	Exit    ExitCode
	Bound   Bound
	// Depth is the largest depth, at most the bound, up to which everything was checked and nothing failed, or -1.
	Depth int
	// Proved says that nothing fails at any depth.
	Proved bool
	// Err is the cause of an Error, Assertion or Unknown verdict.
	Err error

	// Property is the config's name for what was violated, or could not be evaluated.
	Property string
	// MayNotBeShortest is true if Trace comes from a simulation, or if a limit ended the search for a shorter one.
	MayNotBeShortest bool
	// Trace is a shortest behavior that shows the failure, as replayed by the evaluator.
	Trace []replay.Step
	// Failure is that behavior as the engine returned it. It is nil if no behavior failed.
	Failure *engine.Failure
	// Why gives the parts of the spec that decide the verdict at the end of the Trace. It may be nil.
	Why *explain.Explanation
	// Neglected lists the actions that the loop of a temporal counterexample could take, and never does.
	Neglected []replay.UntakenAction
	// Diagram, Causes and FairnessAdvice are the result of Options.Explain. Each may be nil.
	Diagram        *diagram.Diagram
	Causes         *explain.Causes
	FairnessAdvice *FairnessAdvice

	// Levels counts the new distinct states at each step, if the engine counts them.
	Levels []int64
	// Stats, and for a proof Invariant, are set if the options request them.
	Stats     *Stats
	Invariant *Invariant
	// Encoding is, if the options ask for it, the last circuit that was searched. An engine may have none.
	Encoding *encode.Encoding
	// Skipped names the properties whose liveness part was omitted.
	Skipped []string
	// Trusted lists the config's entries on which the result depends without verification, such as "VIEW Parity".
	Trusted []string
	// Warnings identify parts of the spec that are legal but probably unintended.
	Warnings []*source.Error
	// Unobserved lists the actions and antecedents that a pass was not seen to exercise, and that may be reachable.
	Unobserved []*coverpoint.Point
	// Diagnosis is set if the search was stopped by a limit.
	Diagnosis *Diagnosis

	SessionResult

	// Model is the model that was checked. Its Store holds the values of the Trace. It is nil if the input was
	// rejected.
	Model          *ir.Model
	Engine, Solver string
	Elapsed        time.Duration

	recorder *coverpoint.Recorder // nil once the check has returned
	// safety and encodingStats describe a search that ended with an error.
	safety        *scheduler.GoalStatus
	encodingStats *Stats
}

// Steps is the length of the counterexample, or -1 if there is none.
func (r *Result) Steps() int { return len(r.Trace) - 1 }

// Loop is the step at which the loop of a temporal counterexample starts.
func (r *Result) Loop() (step int, ok bool) {
	if r.Failure == nil || r.Failure.Cause != engine.Lasso {
		return 0, false
	}
	return r.Failure.Loop, true
}

// assumptionError is an ASSUME that is false or cannot be evaluated.
type assumptionError struct{ error }

func (e assumptionError) Unwrap() error { return e.error }

// NewErrorResult returns the result of a check that ended with err before any search.
func NewErrorResult(err error, bound Bound) Result {
	r := Result{Bound: bound, Depth: -1}
	r.recordError(err)
	return r
}

func (r *Result) recordError(err error) {
	r.Err, r.Proved = err, false
	r.Verdict, r.Exit = Error, selectExitCode(err)
	if r.Exit == ExitUnknown {
		r.Verdict = Unknown
	}
}

func selectExitCode(err error) ExitCode {
	switch {
	case errors.Is(err, engine.ErrInternal):
		return ExitInternal
	case hasErrorType[*UsageError](err), errors.Is(err, disk.ErrUnusable):
		return ExitUsage
	case errors.Is(err, ErrTimeout), errors.Is(err, ErrMemory), hasErrorType[*eval.UnsupportedError](err):
		return ExitUnknown
	case errors.Is(err, engine.ErrNoInitialState):
		return ExitEvaluation
	case hasErrorType[*tla.SpecError](err):
		return ExitSpec
	case hasErrorType[*tla.ConfigError](err):
		return ExitConfig
	case hasErrorType[assumptionError](err), hasErrorType[*sequential.ConditionError](err):
		return ExitAssumption
	}
	return ExitUnknown
}

func hasErrorType[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// recordFailure records a failure that the evaluator has confirmed.
func (r *Result) recordFailure(ctx context.Context, confirmed *replay.Confirmed, opts Options) {
	failure := confirmed.Failure
	r.Failure, r.Trace, r.Err, r.Depth = failure, confirmed.Trace, confirmed.EvalError, failure.Depth()-1
	explain.AnnotateSteps(ctx, r.Model, r.Trace)
	r.Why = explain.Failure(ctx, r.Model, confirmed, opts.Explain.Options)
	r.Neglected = confirmed.UntakenActions
	switch failure.Cause {
	case engine.StepAssertion:
		r.Verdict, r.Exit = Assertion, ExitAssertion
	case engine.StepError, engine.ConstraintError:
		r.Verdict, r.Exit = Error, ExitEvaluation
	case engine.CheckError:
		check := r.Model.Checks[failure.Check]
		r.Verdict, r.Exit, r.Property = Error, ExitEvaluation, check.Name
		if check.Kind == ir.EveryState {
			r.Exit = ExitInvariantError
		}
	case engine.Violation:
		check := r.Model.Checks[failure.Check]
		r.Verdict, r.Exit, r.Property = Violation, ExitProperty, check.Name
		if check.Kind == ir.EveryState {
			r.Exit = ExitInvariant
		}
	case engine.Deadlock:
		r.Verdict, r.Exit = Deadlock, ExitDeadlock
	case engine.Lasso, engine.BadPrefix:
		r.Verdict, r.Exit, r.Property = Violation, ExitProperty, r.Model.Liveness[failure.Check].Name
	case engine.LivenessError:
		r.Verdict, r.Exit, r.Property = Error, ExitEvaluation, r.Model.Liveness[failure.Check].Name
	}
}

// States returns the number of distinct states within the given number of steps, as far as Levels counts them.
func (r *Result) States(steps int) (states int64) {
	for _, n := range r.Levels[:min(len(r.Levels)-1, steps)+1] {
		states += n
	}
	return states
}

// Diameter is the number of Levels that have states: TLC's "depth of the complete state graph search".
func (r *Result) Diameter() int {
	if i := slices.Index(r.Levels, 0); i >= 0 {
		return i
	}
	return len(r.Levels)
}
