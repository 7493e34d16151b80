// Package simulation checks random behaviors of a model. It can find a failure, and never shows that there is none.
//
// The behaviors are numbered and divided into batches. A batch depends only on the seed and on the number of its first
// behavior, and results are merged in that order, so the outcome does not depend on the number of workers. The evaluator
// runs the first batches. The rest run on a circuit, hundreds at a time, for as long as the model can be encoded.
package simulation

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"bmc/engine"
	"bmc/engine/replay"
	"bmc/engine/sequential"
	"bmc/tla/eval"
	"bmc/tla/ir"
)

// Name is the name of this engine in a result.
const Name = "simulation"

const (
	// evaluatorBatchSize is the number of behaviors in a batch of the evaluator.
	evaluatorBatchSize = 16
	// warmupRunCount behaviors precede the circuit, so that a frequent failure is found without encoding.
	warmupRunCount = 64
	// minCircuitRunCount is the number of remaining behaviors from which an encoding may save time.
	minCircuitRunCount = 2048
	// maxInitialStates is the size of the sample of initial states from which the evaluator starts.
	maxInitialStates = 1 << 18
	// A round is the batches between two merges. It doubles while it takes less than minRoundTime.
	minRoundTime = 100 * time.Millisecond
	maxRoundSize = 1 << 12
)

// Statistics counts the work of a simulation, up to its failure.
type Statistics struct {
	Runs, Steps int64
	// CircuitRuns is the part of Runs that the circuit made.
	CircuitRuns int64
	// ActionNames has the distinct names of the model's actions, and ActionSteps the number of steps of each.
	ActionNames []string
	ActionSteps []int64
	// OriginalSteps is the length of the counterexample before it was shortened.
	OriginalSteps int
}

// Outcome is the result of a simulation.
type Outcome struct {
	Statistics
	// Counterexample is nil if no behavior failed.
	Counterexample *replay.Confirmed
	WitnessCounts  []int64
}

// batchResult is the result of the behaviors of one batch.
type batchResult struct {
	runs          int64
	actionSteps   []int64 // by index of Statistics.ActionNames
	witnessCounts []int64
	// At most one of these is set, and it ends the round.
	failure  *failedBehavior
	overflow *engine.CircuitFailure
	err      error
}

func (r *batchResult) endsRound() bool { return r.failure != nil || r.overflow != nil || r.err != nil }

// batchRunner runs the behaviors with the numbers from first to first+count-1. It is used by one goroutine at a time.
type batchRunner func(first int64, count int) batchResult

// errExitRequested ends a simulation at the spec's request.
var errExitRequested = errors.New("the spec requests an exit")

type simulator struct {
	Outcome
	// ctx ends the simulation.
	ctx      context.Context
	model    *ir.Model
	task     engine.Task
	session  *eval.Session
	periodic *sequential.PeriodicTimer
	runLimit int64
	// effects are those of a behavior. nameIndices has the index in ActionNames of each action.
	effects       ir.Effects
	nameIndices   []int
	initialStates []eval.State
	failure       *failedBehavior
}

// Run checks behaviors of at most task.Bound steps until one fails, there have been runCount of them, or searchCtx ends.
// A runCount of zero sets no limit. ctx outlasts searchCtx, and limits the work on a counterexample.
func Run(ctx, searchCtx context.Context, model *ir.Model, task engine.Task, session *eval.Session, runCount int64) (Outcome, error) {
	s := &simulator{ctx: searchCtx, model: model, task: task, session: session, runLimit: cmp.Or(runCount, math.MaxInt64)}
	s.effects = ir.JoinFormulas([]ir.Formula{{Expr: model.JoinActionsAndChecks()}}, model.Possible).Effects
	if s.isStateful() || s.effects&ir.WritesOutput != 0 && task.Output != nil {
		s.task.Workers = 1
	}
	s.indexActionNames()
	checker := sequential.NewChecker(searchCtx, model, session, task.Output, false)
	s.periodic, s.WitnessCounts = checker.NewPeriodicTimer(), checker.WitnessCounts
	err := s.sampleInitialStates(checker)
	if err == nil && s.failure == nil {
		err = s.runBehaviors()
	}
	switch {
	case s.failure != nil:
		s.Counterexample, err = s.buildCounterexample(ctx), nil
	case errors.Is(err, errExitRequested):
		err = nil
	case s.Steps+s.Runs > 0 && searchCtx.Err() != nil && errors.Is(err, context.Cause(searchCtx)) && !errors.Is(err, engine.ErrMemory):
		err = nil
	}
	return s.Outcome, err
}

// isStateful reports whether a behavior can observe the earlier ones.
func (s *simulator) isStateful() bool { return s.effects&ir.Stateful&^ir.DrawsRandom != 0 }

func (s *simulator) indexActionNames() {
	for _, action := range s.model.Actions {
		if !slices.Contains(s.ActionNames, action.Name) {
			s.ActionNames = append(s.ActionNames, action.Name)
		}
		s.nameIndices = append(s.nameIndices, slices.Index(s.ActionNames, action.Name))
	}
	s.ActionSteps = make([]int64, len(s.ActionNames))
}

// sampleInitialStates checks every initial state, and keeps a uniform sample of those within the constraints.
func (s *simulator) sampleInitialStates(checker *sequential.Checker) error {
	var behavior []eval.BehaviorStep
	s.session.GetBehavior = func(int) []eval.BehaviorStep { return behavior }
	defer func() { s.session.GetBehavior = nil }()
	random, stateCount := s.model.Host.NewRandom("initial states"), 0
	err := checker.VisitInitialStates(func(state eval.State) error {
		behavior = []eval.BehaviorStep{{State: slices.Clone(state)}}
		isAllowed, err := checker.IsWithinConstraints(nil, state, 0)
		if err != nil {
			return err
		}
		if err := checker.CheckState(state, 0); err != nil {
			return err
		}
		if isAllowed {
			stateCount++
			if stateCount <= maxInitialStates {
				s.initialStates = append(s.initialStates, behavior[0].State)
			} else if index := random.IntN(stateCount); index < maxInitialStates {
				s.initialStates[index] = behavior[0].State
			}
		}
		behavior = nil
		return nil
	})
	if failure, ok := errors.AsType[*sequential.CheckFailure](err); ok {
		s.failure = newFailedBehavior(failure, behavior, nil)
		return nil
	}
	if err == nil && stateCount == 0 {
		return errors.New("no initial state satisfies the constraints, so there is no behavior to simulate")
	}
	return err
}

func (s *simulator) runBehaviors() error {
	runners := make([]batchRunner, max(s.task.Workers, 1))
	for i := range runners {
		runners[i] = (&evaluatorRunner{simulator: s}).runBatch
	}
	_, err := s.runBatches(runners, evaluatorBatchSize, min(warmupRunCount, s.runLimit))
	fitsCircuit := s.effects&^ir.Constants == 0 && len(s.model.Liveness)+len(s.model.Possible) == 0 && s.model.Init.Expr.Effects&ir.Stateful == 0
	if err == nil && s.failure == nil && fitsCircuit && s.runLimit-s.Runs >= minCircuitRunCount {
		err = s.runOnCircuit(runners)
	}
	if err == nil && s.failure == nil {
		_, err = s.runBatches(runners, evaluatorBatchSize, s.runLimit)
	}
	return err
}

// runBatches runs behaviors until s.Runs is runLimit, or until a batch has a failure, an overflow or an error.
func (s *simulator) runBatches(runners []batchRunner, batchSize int, runLimit int64) (overflow *engine.CircuitFailure, err error) {
	for roundSize := len(runners); s.Runs < runLimit; {
		startTime := time.Now()
		batchCount := min(int64(roundSize), (runLimit-s.Runs-1)/int64(batchSize)+1)
		results, err := s.runRound(runners, batchSize, runLimit, int(batchCount))
		if err != nil {
			return nil, err
		}
		for _, result := range results {
			if result.overflow != nil {
				return result.overflow, err // the batch is repeated with a wider encoding
			}
			s.mergeResult(result)
			err = cmp.Or(err, result.err)
			// After a cancellation, a later batch may still have found a failure.
			if s.failure != nil || err != nil && s.ctx.Err() == nil {
				break
			}
		}
		if s.failure != nil || err != nil {
			return nil, err
		}
		if err := s.periodic.CheckIfDue(); err != nil {
			return nil, err
		}
		if s.session.IsExitRequested {
			return nil, errExitRequested
		}
		if time.Since(startTime) < minRoundTime && roundSize < maxRoundSize {
			roundSize *= 2
		}
	}
	return nil, nil
}

// runRound runs the next batches in parallel. Those after one that ends the round may be left empty.
func (s *simulator) runRound(runners []batchRunner, batchSize int, runLimit int64, batchCount int) ([]batchResult, error) {
	results := make([]batchResult, batchCount)
	var startedCount atomic.Int64
	var hasEnded atomic.Bool
	err := engine.RunParallel(len(runners), len(runners), func(worker int) error {
		for !hasEnded.Load() {
			index := startedCount.Add(1) - 1
			if index >= int64(batchCount) {
				break
			}
			first := s.Runs + index*int64(batchSize)
			results[index] = runners[worker](first, int(min(int64(batchSize), runLimit-first)))
			if results[index].endsRound() {
				hasEnded.Store(true)
			}
		}
		return nil
	})
	return results, err
}

func (s *simulator) mergeResult(result batchResult) {
	s.Runs, s.failure = s.Runs+result.runs, result.failure
	for i, count := range result.actionSteps {
		s.ActionSteps[i] += count
		s.Steps += count
	}
	for i, count := range result.witnessCounts {
		s.WitnessCounts[i] += count
	}
	statistics := &s.session.Statistics
	statistics.Traces, statistics.Generated = s.Runs, max(statistics.Generated, statistics.Initial+s.Steps)
}
