package bmc

import (
	"context"
	"maps"
	"slices"

	"bmc/engine"
	"bmc/engine/explain"
	"bmc/engine/lasso"
	"bmc/engine/replay"
	"bmc/solver"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/source"
)

// Impossible is the verdict of Replay on a trace that the spec does not allow. Err then describes the first impossible
// step, and Trace has the steps before it.
const Impossible Verdict = "impossible"

// Replay validates a saved trace, whose values are in the model's store. If every step is possible, the verdict is that
// of the config's checks along the behaviors that match it. Other behaviors are not checked, so Depth is -1.
func Replay(ctx context.Context, model *ir.Model, saved *replay.Saved, opts Options) Result {
	opts.Bound = Steps(min(len(saved.Steps)-1, MaxSteps))
	opts.Explain.IsEnabled = true
	opts = opts.withDefaults()
	return runSupervised(ctx, opts, func(ctx context.Context, task engine.Task, _ func(Result)) Result {
		r := Result{Bound: opts.Bound}
		r.Model, r.Skipped = opts.RemoveDisabledChecks(model)
		if err := r.validateTrace(ctx, saved, opts, task); err != nil {
			r.recordError(err)
		}
		r.Depth = -1
		r.analyzeTrace(ctx, opts)
		return r
	})
}

func (r *Result) validateTrace(ctx context.Context, saved *replay.Saved, opts Options, task engine.Task) error {
	if err := opts.validateExplainOptions(r.Model); err != nil {
		return err
	}
	saved = saved.ResolveQualifiedNames(r.Model)
	if err := checkAssumptions(ctx, r.Model, opts, eval.NewSession(r.Model)); err != nil {
		return err
	}
	validation, err := replay.ValidateTrace(ctx, r.Model, saved, func(prefix *engine.Failure) (bool, error) {
		backend, err := solver.Find(opts.Solver)
		if err != nil {
			return false, err
		}
		task.Solver = backend
		return lasso.HasFairContinuation(ctx, r.Model, prefix, task)
	})
	if !saved.RequiresActions && (validation == nil || !validation.ShowsAlias) {
		if err := r.compareVariables(saved); err != nil {
			return err
		}
	}
	if err == nil {
		r.recordValidation(ctx, validation, opts)
	}
	return err
}

func (r *Result) recordValidation(ctx context.Context, validation *replay.Validation, opts Options) {
	switch {
	case validation.Confirmed != nil:
		r.recordFailure(ctx, validation.Confirmed, opts)
	case validation.Blocked != nil:
		r.Verdict, r.Exit, r.Err, r.Trace = Impossible, ExitMismatch, validation.Blocked, validation.Trace
		explain.AnnotateSteps(ctx, r.Model, r.Trace)
		r.Why = explain.Blocked(ctx, r.Model, validation.Blocked, explain.ListStates(r.Trace))
	default:
		r.Verdict, r.Trace = OK, validation.Trace
		explain.AnnotateSteps(ctx, r.Model, r.Trace)
	}
}

// compareVariables warns of each variable that only the trace or only the spec has, and rejects a trace that shares
// none with the spec.
func (r *Result) compareVariables(saved *replay.Saved) error {
	unused, shared := map[string]bool{}, false
	for _, step := range saved.Steps {
		for name := range step.State {
			unused[name] = true
		}
	}
	var warnings []*source.Error
	for _, v := range r.Model.Vars {
		shared = shared || unused[v.Name]
		delete(unused, v.Name)
		if slices.ContainsFunc(saved.Steps, func(step replay.SavedStep) bool { _, given := step.State[v.Name]; return !given }) {
			warnings = append(warnings, source.Errorf(v.Span, "the trace does not give %s: every behavior that matches the other variables is checked", v.Name))
		}
	}
	if !shared && len(r.Model.Vars) > 0 {
		return NewUsageError("the trace has none of the variables of %s", r.Model.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(unused)) {
		warnings = append(warnings, source.Errorf(source.Span{}, "the spec has no variable %s: its saved values are ignored", name))
	}
	r.Warnings = warnings
	return nil
}
