// Package bmc checks TLA+ specs from Go. Check gives the same result as the bmc command, and may be called from several
// goroutines at once.
package bmc

import (
	"context"
	"fmt"
	"slices"
	"time"

	"bmc/engine"
	"bmc/engine/replay"
	"bmc/engine/scheduler"
	"bmc/solver"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/lint"
	"bmc/tla/source"
)

// Check loads a spec with its config and checks it. Every outcome, bad input included, is a Result.
func Check(ctx context.Context, opts Options) Result {
	opts.Vacuity, opts.Explain.IsEnabled = true, true
	if opts.Disk.CheckpointDirectory != "" {
		// A resumed search has not seen the earlier levels, and a further search would have no checkpoint.
		opts.Vacuity, opts.Deepen = false, 0
	}
	return runStages(ctx, opts, func(ctx context.Context, opts Options) Result {
		return runSupervised(ctx, opts, func(ctx context.Context, task engine.Task, setFallback func(Result)) Result {
			return loadAndCheck(ctx, opts, task, setFallback)
		})
	})
}

// CheckModel checks a model that was loaded with Load, or a variation of one. It does not change the model, and
// ignores the options that say what to load.
func CheckModel(ctx context.Context, model *ir.Model, opts Options) Result {
	return runStages(ctx, opts, func(ctx context.Context, opts Options) Result { return superviseCheck(ctx, model, opts) })
}

// runStages runs check, and then the further searches that opts asks for after a pass, all within the timeout.
func runStages(ctx context.Context, opts Options, check func(context.Context, Options) Result) Result {
	started := time.Now()
	opts = opts.withDefaults().withSimulationDeadline()
	ctx, cancel := opts.WithTimeout(ctx)
	defer cancel()
	r := check(ctx, opts)
	if opts.Deepen > 0 && r.canDeepen() {
		r.deepen(ctx, opts)
	}
	if r.Verdict == OK && r.recorder != nil && opts.Vacuity {
		r.reportVacuity(ctx, opts)
	}
	if r.Verdict == OK && opts.Strict && len(r.Warnings) > 0 {
		r.Exit = ExitMismatch
	}
	if r.Verdict == Unknown {
		r.diagnose(ctx)
	}
	r.Elapsed = time.Since(started)
	r.analyzeTrace(ctx, opts)
	r.recorder, r.Elapsed = nil, time.Since(started) // the recorder refers to the values of the search
	return r
}

func superviseCheck(ctx context.Context, model *ir.Model, opts Options) Result {
	return runSupervised(ctx, opts, func(ctx context.Context, task engine.Task, setFallback func(Result)) Result {
		return runCheck(ctx, model, opts, task, setFallback)
	})
}

func loadAndCheck(ctx context.Context, opts Options, task engine.Task, setFallback func(Result)) Result {
	spec, err := loadSpec(ctx, opts)
	if err == nil {
		err = opts.openCheckpoint(ctx, task.Disk, spec)
	}
	if err != nil {
		return NewErrorResult(err, opts.Bound)
	}
	return runCheck(ctx, spec.Model, opts, task, setFallback)
}

func runCheck(ctx context.Context, model *ir.Model, opts Options, task engine.Task, setFallback func(Result)) Result {
	r := Result{Bound: opts.Bound, Depth: -1, recorder: opts.recorder}
	r.Model, r.Skipped = opts.RemoveDisabledChecks(model)
	if !opts.skipsLint {
		k, _ := opts.Bound.Steps()
		r.Warnings = append(lint.Warnings(forkModel(model)), lint.FindMissingFields(ctx, forkModel(r.Model), k)...)
	}
	if r.recorder == nil && opts.Vacuity {
		r.recorder = newVacuityRecorder(r.Model)
	}
	if !opts.TrustConfig { // a search that may be unsound shows nothing to be unreachable
		task.Coverage = r.recorder
	}
	setFallback(r)
	if err := r.runSession(ctx, opts, task); err != nil {
		r.recordError(err)
	}
	return r
}

// RemoveDisabledChecks returns a copy of model without the checks that NoDeadlock and SafetyOnly disable, and the names
// of the properties whose liveness part it removed.
func (o Options) RemoveDisabledChecks(model *ir.Model) (reduced *ir.Model, skipped []string) {
	m := *model
	m.Deadlock = m.Deadlock && !o.NoDeadlock
	if o.SafetyOnly {
		skipped, m.Liveness = ListFormulaNames(m.Liveness), nil
	}
	return &m, skipped
}

// ListFormulaNames returns the distinct names of formulas, in order.
func ListFormulaNames(formulas []ir.Formula) []string {
	var names []string
	for _, f := range formulas {
		if !slices.Contains(names, f.Name) {
			names = append(names, f.Name)
		}
	}
	return names
}

func (r *Result) runSearch(ctx context.Context, opts Options, task engine.Task) error {
	model := r.Model
	k, depths := task.Bound, task.Depths
	backend, err := solver.Find(opts.Solver)
	if err != nil {
		r.Engine = opts.Engine
		return err
	}
	task.Solver, task.ExportsEncoding = backend, opts.KeepEncoding
	timer := depthTimer{started: time.Now(), bound: k}
	if opts.Stats {
		depths.OnDepthSafe = timer.recordDepth
	}
	answer, err := runEngines(ctx, model, opts, task)
	r.Engine, r.Solver, r.Levels, r.Depth = answer.Engine, answer.Solver, answer.Levels, min(depths.SafeDepth(), k)
	r.Trusted = answer.Trusted
	for _, cause := range answer.UnverifiedSymmetry {
		r.Warnings = append(r.Warnings, cause.WithHint("the verdict does not depend on it; --trust-config applies it unverified"))
	}
	if opts.Stats {
		r.Stats = timer.buildStats(model, answer.Statistics)
	}
	if err != nil && answer.Safety != (scheduler.GoalStatus{}) {
		r.safety, r.encodingStats = new(answer.Safety), timer.buildStats(model, answer.Statistics)
	}
	task.Coverage = nil
	if opts.KeepEncoding {
		r.Encoding = answer.Encoding
	}
	if opts.ShowInvariant && err == nil && answer.Proved {
		r.Invariant = r.findInvariant(ctx, answer, task)
	}
	if reason := backend.FallbackReason(); reason != nil {
		r.Warnings = append(r.Warnings, source.Errorf(source.Span{}, "%v", reason))
	}
	switch {
	case err != nil:
		r.warnOfUnreportedFailure(answer.Failure)
		return err
	case answer.Failure == nil:
		return r.recordPass(answer.Proved)
	}
	ctx, cancel := replay.NewContext(ctx)
	defer cancel()
	confirmed, err := replay.Confirm(ctx, model, answer.Failure)
	if hasErrorType[*replay.Mismatch](err) {
		return fmt.Errorf("%w: the %s engine's counterexample does not replay: %w", engine.ErrInternal, r.Engine, err)
	}
	if err != nil {
		return err
	}
	safeDepth := r.Depth
	r.recordFailure(ctx, confirmed, opts)
	if !answer.Failure.IsShortest && safeDepth < r.Depth {
		r.Depth, r.MayNotBeShortest = safeDepth, true
		r.Warnings = append(r.Warnings, source.Errorf(source.Span{},
			"this counterexample may not be a shortest one: the search for a shorter one completed only depth %d", safeDepth))
	}
	return nil
}

// warnOfUnreportedFailure warns of a safety failure that is not reported because the liveness search did not reach its
// depth.
func (r *Result) warnOfUnreportedFailure(failure *engine.Failure) {
	if len(r.Model.Liveness) > 0 && failure != nil && !failure.Cause.IsTemporal() {
		r.Warnings = append(r.Warnings, source.Errorf(source.Span{},
			"a safety check fails at depth %d, but the liveness search completed only depth %d", failure.Depth(), r.Depth).
			WithHint("use --safety-only to print this counterexample"))
	}
}

func (r *Result) recordPass(proved bool) error {
	k, bounded := r.Bound.Steps()
	if !bounded && !proved {
		return fmt.Errorf("the %s engine found neither a proof nor a counterexample", r.Engine)
	}
	r.Verdict, r.Proved, r.Depth = OK, proved, k
	return nil
}

func checkAssumptions(ctx context.Context, model *ir.Model, opts Options, session *eval.Session) error {
	if len(model.Assumptions) == 0 {
		return nil
	}
	if ir.JoinFormulas(model.Assumptions).Effects&ir.UsesRegisters == 0 { // the values of registers must outlive this call
		model = forkModel(model)
	}
	e := eval.New(ctx, model, eval.Environment{Output: opts.Output, Session: session})
	for _, assumption := range model.Assumptions {
		holds, err := e.Holds(assumption.Expr, nil, nil)
		switch {
		case eval.IsError(err):
			return assumptionError{err}
		case err != nil:
			return err
		case !holds:
			return assumptionError{source.Errorf(assumption.Expr.Span, "this assumption is false")}
		}
	}
	return nil
}

// forkModel returns model with a fork of its store, for an evaluation whose values the result must not keep. The layout
// of a checkpoint's states also depends on the values in the store.
func forkModel(model *ir.Model) *ir.Model {
	forked := *model
	forked.Store = model.Store.Fork()
	return &forked
}
