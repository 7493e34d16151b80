package bmc

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"bmc/engine"
	"bmc/engine/registry"
	"bmc/engine/sequential"
	"bmc/engine/simulation"
	"bmc/tla/eval"
	"bmc/tla/host"
	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/value"
)

// witnessRegister is the register in which TLC counts the witnesses of _POSSIBLE, and in which postconditions look.
const witnessRegister = "s:_possible"

// SessionOptions holds the options for the operators that have effects, and for TLC's kinds of run. Those up to
// Simulation take effect when the spec is loaded.
type SessionOptions struct {
	// Seed determines every random choice.
	Seed int64
	// AllowWrite lists the directories below which the spec may write files. AllowExec lets it run commands.
	AllowWrite []string
	AllowExec  bool
	// Properties holds the values of TLCGet("-Dname") by name.
	Properties map[string]string
	// IgnoreJavaOverrides uses the TLA+ definitions of a module that has a Java class.
	IgnoreJavaOverrides bool
	// ExtraInvariants and ExtraPostconditions are expressions that are checked in addition to the config's. They may
	// instantiate ExtraModules.
	ExtraInvariants, ExtraPostconditions, ExtraModules []string
	// Simulation, if not nil, replaces the search with random behaviors of at most Bound steps. It ends without a failure
	// at the Timeout, or when the context is canceled.
	Simulation *Simulation

	// MatchTLC selects the sequential engine also where the others would only differ from TLC or answer Unknown. In a
	// simulation, it omits the check of a property's initial predicate.
	MatchTLC bool
	// Continue asks for Result.FurtherFailures, and KeepGraph for Result.Graph. Both select the sequential engine.
	Continue, KeepGraph bool
}

// Simulation is the size of a simulation.
type Simulation struct {
	// Runs is the number of behaviors. Zero sets no limit.
	Runs int64
}

// SessionResult is the part of a Result that only some specs and SessionOptions have.
type SessionResult struct {
	// Seed is set if the result depends on random choices.
	Seed *int64
	// Simulation is set by a simulation, and Statistics by the sequential engine.
	Simulation *simulation.Statistics
	Statistics *eval.Statistics
	// IsStoppedBySpec says that the spec ended the search with TLCSet("exit", TRUE).
	IsStoppedBySpec bool
	// UncheckedConditions names the postconditions and _POSSIBLE predicates that needed a complete search.
	UncheckedConditions []string
	// FurtherFailures are those after the first, and IsSearchFinished says that no limit truncated their list.
	FurtherFailures  []Result
	IsSearchFinished bool
	Graph            *sequential.Graph

	// isComplete says that the search covered every state that its random choices allow.
	isComplete    bool
	witnessCounts []int64
}

// GetHostOptions returns the seed, the parameters and the permissions that o gives a spec.
func (o Options) GetHostOptions() host.Options {
	options := host.Options{Seed: o.Seed, Properties: o.Properties, WriteDirectories: o.AllowWrite, AllowExec: o.AllowExec, NoDeadlock: o.NoDeadlock}
	if k, _ := o.Bound.Steps(); o.Simulation != nil {
		options.Simulation = &host.Simulation{MaxSteps: int64(k), RunCount: o.Simulation.Runs}
	}
	return options
}

// runSession evaluates the assumptions, searches, and evaluates the postconditions, which all share their registers.
func (r *Result) runSession(ctx context.Context, opts Options, task engine.Task) error {
	model, session := r.Model, eval.NewSession(r.Model)
	if err := opts.validateExplainOptions(model); err != nil {
		return err
	}
	if opts.Simulation != nil || model.JoinAllFormulas().Effects&ir.Randomized != 0 {
		r.Seed = &model.Host.Seed
	}
	err := checkAssumptions(ctx, model, opts, session)
	requirement := sequential.FindRequirement(model)
	switch {
	case err != nil:
	case opts.Simulation != nil:
		err = r.runSimulation(ctx, opts, task, session)
	case requirement != nil && opts.Engine != engine.Auto && opts.Engine != registry.FindName(engine.FollowsTLCOrder):
		err = source.Errorf(requirement.Span, "this depends on the order of a search, which the %s engine does not follow", opts.Engine).
			WithHint("omit --engine")
	case requirement != nil || opts.MatchTLC && sequential.IsNeededToMatchTLC(model) || opts.Continue || opts.KeepGraph:
		err = r.runSequentialSearch(ctx, opts, task, session)
	default:
		err = r.runSearch(ctx, opts, task)
	}
	if errors.Is(err, engine.ErrNoInitialState) {
		r.Depth = -1
		return fmt.Errorf("%s: %w", model.Init.Expr.Span, engine.ErrNoInitialState)
	}
	if err != nil {
		return err
	}
	r.isComplete = r.Proved
	if r.Seed != nil && r.Proved {
		r.Proved, r.Invariant = false, nil
		if _, isBounded := r.Bound.Steps(); !isBounded {
			r.Verdict, r.Depth = Sampled, -1
		}
	}
	err = r.checkPostconditions(ctx, opts, session)
	if err != nil && r.Depth == engine.Unbounded {
		r.Depth = -1
	}
	return err
}

func (r *Result) runSequentialSearch(ctx context.Context, opts Options, task engine.Task, session *eval.Session) error {
	outcome, err := sequential.Run(ctx, r.Model, task, sequential.Options{Session: session, Continues: opts.Continue, KeepsEdges: opts.KeepGraph})
	r.Engine, r.Levels, r.Trusted, r.recorder = sequential.Name, outcome.Levels, outcome.Trusted, nil
	if opts.Engine != engine.Auto { // this search is a mode of the evaluator's engine, which the user named
		r.Engine = opts.Engine
	}
	r.Statistics, r.witnessCounts = new(session.Statistics), outcome.WitnessCounts
	safeDepth := min(task.Depths.SafeDepth(), task.Bound)
	r.Depth, r.IsStoppedBySpec = safeDepth, session.IsExitRequested && !outcome.IsComplete
	if opts.KeepGraph {
		r.Graph = &outcome.Graph
	}
	switch {
	case len(outcome.Counterexamples) > 0:
		for _, counterexample := range outcome.Counterexamples[1:] {
			further := Result{Bound: r.Bound, Model: r.Model, Engine: r.Engine}
			further.recordFailure(ctx, counterexample, opts)
			r.FurtherFailures = append(r.FurtherFailures, further)
		}
		r.recordFailure(ctx, outcome.Counterexamples[0], opts)
		r.Depth, r.IsSearchFinished = min(r.Depth, safeDepth), err == nil
		if err != nil {
			r.Warnings = append(r.Warnings, source.Errorf(source.Span{}, "the search for further failures did not complete: %v", err))
		}
		return nil
	case err != nil:
		return err
	case r.IsStoppedBySpec:
		r.Verdict, r.Depth = Sampled, -1
		return nil
	}
	return r.recordPass(outcome.IsComplete)
}

func (r *Result) runSimulation(ctx context.Context, opts Options, task engine.Task, session *eval.Session) error {
	searchCtx, cancel := ctx, func() {}
	if !opts.simulationDeadline.IsZero() {
		searchCtx, cancel = context.WithDeadlineCause(ctx, opts.simulationDeadline, ErrTimeout)
	}
	defer cancel()
	if opts.MatchTLC { // its simulator starts from states that need not satisfy the initial predicate of a property
		r.Model.Checks = slices.DeleteFunc(slices.Clone(r.Model.Checks), func(check ir.Check) bool { return check.Kind == ir.InitialState })
	}
	outcome, err := simulation.Run(ctx, searchCtx, r.Model, task, session, opts.Simulation.Runs)
	r.Engine, r.recorder = simulation.Name, nil
	r.Simulation, r.witnessCounts, r.IsStoppedBySpec = &outcome.Statistics, outcome.WitnessCounts, session.IsExitRequested
	if err != nil {
		return err
	}
	r.Verdict = Sampled
	if outcome.Counterexample != nil {
		r.recordFailure(ctx, outcome.Counterexample, opts)
		r.MayNotBeShortest = true
	}
	r.Depth = -1
	return nil
}

// checkPostconditions evaluates the postconditions once the search has ended by itself, and not at the bound. After a
// failure they run for their effects, as in TLC, and cannot change the verdict.
func (r *Result) checkPostconditions(ctx context.Context, opts Options, session *eval.Session) error {
	model := r.Model
	hasEnded := (r.isComplete || r.Verdict != OK) && ctx.Err() == nil
	if len(model.Possible)+len(model.Postconditions) == 0 {
		return nil
	}
	r.prepareSession(session)
	evaluator := eval.New(ctx, model, eval.Environment{Output: opts.Output, Session: session})
	for _, postcondition := range model.Postconditions {
		if !hasEnded {
			r.UncheckedConditions = append(r.UncheckedConditions, postcondition.Name)
			continue
		}
		switch err := sequential.CheckCondition(evaluator, "POSTCONDITION", postcondition); {
		case err == nil:
		case r.Failure == nil:
			return err
		default:
			r.Warnings = append(r.Warnings, source.Errorf(source.Span{}, "after the failure: %v", err))
		}
	}
	for i, predicate := range model.Possible {
		switch {
		case r.Failure != nil || r.witnessCounts[i] > 0:
		case hasEnded:
			err := source.Errorf(predicate.GetBodySpan(), "_POSSIBLE %s is true in no state or step that was generated", predicate.Name)
			return &sequential.ConditionError{Keyword: "_POSSIBLE", Formula: predicate, Err: err}
		default:
			r.UncheckedConditions = append(r.UncheckedConditions, predicate.Name)
		}
	}
	return nil
}

// prepareSession gives session the counterexample and the witness counts, for the postconditions.
func (r *Result) prepareSession(session *eval.Session) {
	for _, step := range r.Trace {
		session.CounterExample = append(session.CounterExample, eval.BehaviorStep{Action: step.Action, State: step.State})
	}
	if loop, isLasso := r.Loop(); isLasso {
		session.Loop = loop
	}
	store, counts := r.Model.Store, map[value.Value]value.Value{}
	for i, predicate := range r.Model.Possible {
		counts[store.String(predicate.Name)] = value.Int(r.witnessCounts[i])
	}
	if len(counts) > 0 {
		session.Registers[store.String(witnessRegister)] = store.FuncOfMap(counts)
	}
}

// canDeepen reports whether a second search could extend the pass r without repeating a write or a command.
func (r *Result) canDeepen() bool {
	return r.Verdict == OK && !r.isComplete && r.Model.JoinAllFormulas().Effects&ir.UsesHost == 0
}
