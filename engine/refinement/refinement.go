// Package refinement connects the circuit engines to a model. It encodes the model, tells a real failure from an
// artifact of the encoding, and refines the encoding after an artifact. The scheduler repeats these steps. Depths marked
// safe before a domain overflow remain safe, because an overflow takes precedence over every other failure.
package refinement

import (
	"context"
	"errors"
	"time"

	"bmc/circuit"
	"bmc/encode"
	"bmc/engine"
	"bmc/engine/unroll"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/symmetry"
	"bmc/tla/temporal"
)

// maxLookaheadRounds is the number of rounds after the first overflow in which further ones are sought early. A model that
// needs more has many rare values, which only the larger samples of longer rounds find in bulk.
const maxLookaheadRounds = 3

// Options says which encoding a Refiner builds.
type Options struct {
	// Enumerate selects a circuit without inputs, for an engine that enumerates states. Otherwise it is for solvers.
	Enumerate bool
	// Liveness, if not nil, makes each Round include the search for its lassos.
	Liveness *temporal.Spec
}

// Statistics describes the work of a Refiner up to one Round.
type Statistics struct {
	Encoding     *encode.Encoding
	Rounds       int
	EncodingTime time.Duration
}

// Round is one encoding of the model. All engines that search it share its problems.
type Round struct {
	Statistics
	// Liveness is nil unless Options.Liveness is set.
	Safety, Liveness *Problem

	hasInitial bool
}

// InitError reports that the initial states of an Options.Enumerate encoding cannot be listed, because Init fails to
// evaluate. It is a failure of the model.
type InitError struct{ Failure engine.Failure }

func (*InitError) Error() string { return "the initial predicate fails to evaluate" }

// Refiner builds the successive encodings of one model. It is not safe for concurrent use.
type Refiner struct {
	ctx        context.Context
	model      *ir.Model
	task       engine.Task
	options    Options
	encoder    *encode.Encoder // created by the first call of Encode
	statistics Statistics
	// group is the symmetry group of the last encoding, or nil.
	group              *symmetry.Group
	isSymmetryDisabled bool
	// journal holds the widenings so far, if the search has a checkpoint.
	journal []widening
}

// NewRefiner returns a Refiner that works until ctx is canceled, and pauses with task.Limiter.
func NewRefiner(ctx context.Context, model *ir.Model, task engine.Task, options Options) *Refiner {
	// A search for lassos unites the labels of the steps to one orbit, which must not hide a lasso.
	isSymmetryDisabled := options.Liveness != nil && !options.Liveness.AreActionsPositive()
	return &Refiner{ctx: ctx, model: model, task: task, options: options, isSymmetryDisabled: isSymmetryDisabled}
}

// Encode builds the next round.
func (r *Refiner) Encode() (*Round, error) {
	start := time.Now()
	if r.encoder == nil {
		if !r.options.Enumerate {
			r.task.Reduction = selectSolverReduction(r.model, r.task, r.options)
		}
		if err := r.createEncoder(); err != nil {
			return nil, err
		}
	}
	encoding, err := r.encodeWithSymmetry()
	if err != nil {
		return nil, err
	}
	round := &Round{hasInitial: r.encoder.HasInitial()}
	round.Safety = &Problem{CircuitProblem: engine.NewCircuitProblem(encoding.WithoutObservedChecks()), round: round}
	round.Safety.Action = encoding.Action
	if r.options.Enumerate {
		round.Safety.InitialStates, round.Safety.ViewBits = encoding.InitialStates(), r.listViewBits(encoding)
		round.Safety.ExpectsOverflow = r.statistics.Rounds > 0 && r.statistics.Rounds <= maxLookaheadRounds
	}
	if spec := r.options.Liveness; spec != nil {
		round.Liveness = newLivenessProblem(round, encoding, spec, r.options.Enumerate)
	}
	r.statistics = Statistics{encoding, r.statistics.Rounds + 1, r.statistics.EncodingTime + time.Since(start)}
	round.Statistics = r.statistics
	return round, nil
}

func (r *Refiner) createEncoder() error {
	options := encode.Options{Enumerate: r.options.Enumerate, Limiter: r.task.Limiter}
	options.Integers = !options.Enumerate && r.task.Solver.SupportsIntegers()
	if spec := r.options.Liveness; spec != nil {
		options.Observe = listObserved(spec, options.Enumerate)
	}
	bound := r.task.Bound
	if r.hasJournal() {
		bound = engine.Unbounded // the search may be resumed with any other
	}
	encoder, err := encode.New(r.ctx, r.model, bound, options)
	if evalError, ok := errors.AsType[*eval.Error](err); ok {
		return &InitError{engine.Failure{Cause: engine.ClassifyStepError(evalError)}}
	}
	r.encoder = encoder
	if err == nil && r.hasJournal() {
		return r.replayJournal()
	}
	return err
}

// Refine examines a failure for which problem.MayBeSpurious is true. If it is an artifact of the encoding, Refine
// prepares a better one for Encode. roundTime is how long the round has run, which limits the time spent on sampling.
// No engine may be searching the round, because Refine adds nodes to its circuit.
func (r *Refiner) Refine(problem *Problem, failure *engine.CircuitFailure, roundTime time.Duration) (isSpurious bool, err error) {
	start := time.Now()
	defer func() { r.statistics.EncodingTime += time.Since(start) }()
	encoding, failure := problem.round.Encoding, problem.project(failure)
	switch {
	case problem.Action == nil:
	case failure == nil:
		r.task.Reduction.Restrict(r.group, nil) // only the unreduced search can find a real lasso
		return true, nil
	case encoding.IsObservedCheck(failure.Check):
		return true, r.restrictAfterAtomError(problem, failure)
	}
	if encoding.CheckOrigins[failure.Check].FailureKind == encode.DomainOverflow {
		return true, r.widen(encoding, widening{getSystemShape(encoding), failure, roundTime})
	}
	switch {
	case problem.Action != nil && r.options.Enumerate:
		return r.concretizeFailure(problem, failure)
	case encoding.CheckOrigins[failure.Check].FailureKind != encode.Deadlock: // perhaps an error of the symmetry checks
		r.isSymmetryDisabled = true
		return true, nil
	}
	query := encoding.BuildSuccessorQuery(failure.Trace.States[len(failure.Trace.States)-1])
	step, err := r.findSuccessor(query)
	switch {
	case step == nil:
		return false, err
	case query.Checks[step.Check].DetectsOverflow():
		return true, r.encoder.Widen(encoding, step.Trace, nil, roundTime)
	case query.Checks[step.Check].CheckPoint == circuit.OnFault && r.canDisableSymmetry():
		r.isSymmetryDisabled = true
		return true, nil
	}
	return true, r.encoder.AddWitnesses(encoding, step.Trace)
}

// findSuccessor returns the step that refutes a deadlock, or nil if the deadlock is real.
func (r *Refiner) findSuccessor(query *circuit.System) (*engine.CircuitFailure, error) {
	task := engine.Task{Bound: 1, Depths: &engine.DepthTracker{}, Limiter: r.task.Limiter, Solver: r.task.Solver}
	outcome, err := unroll.Run(r.ctx, engine.NewCircuitProblem(query), task)
	return outcome.Failure, err
}
