// Package unroll is bounded model checking: it searches for failures one depth at a time, with one incremental solver.
package unroll

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"bmc/circuit"
	"bmc/circuit/lemma"
	"bmc/circuit/transition"
	"bmc/engine"
	"bmc/solver"
)

const (
	// pairsPerGate limits the binary lemmas of a frame.
	pairsPerGate = 4
	// lemmaLookahead is the number of further depths whose lemmas replace those of a depth that has too many.
	lemmaLookahead = 4
)

var errProved = errors.New("proved by induction")

// Outcome is the answer of an engine that reads a circuit.
type Outcome = engine.Outcome[engine.CircuitFailure]

// Run searches problem up to task.Bound.
func Run(ctx context.Context, problem *engine.CircuitProblem, task engine.Task) (Outcome, error) {
	database := problem.GetLemmaDatabase()
	if task.InPortfolio && !database.Machine.HasIntegers() {
		task.Solver = task.Solver.ForFiniteFormulas()
	}
	outcome, err := searchAndProve(ctx, problem, task)
	outcome.Solver = task.Solver.Name()
	return outcome, err
}

func searchAndProve(ctx context.Context, problem *engine.CircuitProblem, task engine.Task) (Outcome, error) {
	database := problem.GetLemmaDatabase()
	m, backend := database.Machine, task.Solver
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	b, err := newSearch(ctx, m, task, backend)
	if err != nil {
		return Outcome{}, err
	}
	defer b.solver.Close()
	if failure, err := b.checkInitialStates(); failure != nil || err != nil {
		return Outcome{Failure: failure}, err
	}
	if len(b.checkFilter.RemainingChecks()) == 0 {
		return Outcome{Proved: true}, nil
	}
	if task.StartAuxiliary != nil && task.Bound > 0 && b.usesInduction() {
		b.startInduction(database, func() { stop(errProved) })
	}
	// k-induction needs every path as its base case, also those that only an overflow tells from their images.
	var symmetry transition.Symmetry
	if !b.usesInduction() {
		symmetry = m.NewSymmetry(problem.Action)
	}
	outcome, err := b.searchDepths(ctx, database, b.path.NewSymmetryBreaker(symmetry))
	if errors.Is(err, errProved) {
		return Outcome{Proved: true}, nil
	}
	return outcome, err
}

// ReconstructCounterexample returns the first failure on the paths whose states satisfy steps, one entry for each step.
// Some such path must fail a check, and none within safeDepth steps.
func ReconstructCounterexample(ctx context.Context, m *transition.Machine, steps []transition.Lemmas, safeDepth int, backend solver.Backend) (*engine.CircuitFailure, error) {
	b, err := newSearch(ctx, m, engine.Task{Depths: &engine.DepthTracker{}}, backend)
	if err != nil {
		return nil, err
	}
	defer b.solver.Close()
	b.solver.Add(b.path.Frames[0].Taken)
	for i, lemmas := range steps {
		b.solver.Add(b.path.Step(lemmas).Taken)
		if i < safeDepth {
			continue
		}
		if failure, err := b.checkDepth(i + 1); failure != nil || err != nil {
			return failure, err
		}
	}
	return nil, fmt.Errorf("%w: no path of %d steps matches the counterexample of IC3", engine.ErrInternal, len(steps))
}

type search struct {
	machine     *transition.Machine
	task        engine.Task
	circuit     *circuit.Circuit
	solver      solver.Solver
	path        *transition.Unroller
	checkFilter *InductiveCheckFilter
	// hasSkippedLemmas is set once getLemmas has returned the invariants in place of too many lemmas.
	hasSkippedLemmas bool
	// progress holds the largest depth that this search has shown to be safe, until it is received.
	progress chan int
}

func newSearch(ctx context.Context, m *transition.Machine, task engine.Task, backend solver.Backend) (*search, error) {
	c := circuit.New()
	s, err := backend.Open(ctx, c, m.HasIntegers())
	if err != nil {
		return nil, err
	}
	return &search{
		machine: m, task: task, circuit: c, solver: s, path: m.Unroll(c, s),
		checkFilter: NewInductiveCheckFilter(m, task, backend), progress: make(chan int, 1),
	}, nil
}

// searchDepths checks the depths from one on.
func (b *search) searchDepths(ctx context.Context, database *lemma.Database, symmetryBreaker *transition.SymmetryBreaker) (Outcome, error) {
	hasTestedLemmas := false
	var spent time.Duration // since the filter was last charged
	for depth := 1; depth <= b.task.Bound; depth++ {
		started := time.Now()
		lemmas, isInvariant := b.getLemmas(ctx, database, depth)
		if err := b.task.WaitUntilRunnable(ctx); err != nil {
			return Outcome{}, err
		}
		if b.hasSkippedLemmas && !hasTestedLemmas {
			hasTestedLemmas = true
			if err := b.checkFilter.removeImpliedChecks(ctx, lemmas); err != nil {
				return Outcome{}, err
			}
		}
		var invariants transition.Lemmas
		if isInvariant {
			invariants, spent = lemmas, spent+time.Since(started)
		}
		if err := b.checkFilter.DivideCost(ctx, spent, invariants); err != nil {
			return Outcome{}, err
		}
		if len(b.checkFilter.RemainingChecks()) == 0 {
			return Outcome{Proved: true}, nil
		}
		// Every earlier depth is safe, so a failure at this depth has no stuttering step.
		frame := b.path.Step(lemmas)
		if frame.Taken == circuit.False {
			return Outcome{Proved: true}, nil
		}
		b.solver.Add(frame.Taken)
		symmetryBreaker.Extend()
		started = time.Now()
		if failure, err := b.checkDepth(depth); failure != nil || err != nil {
			return Outcome{Failure: failure}, err
		}
		b.markDepthSafe(depth)
		spent = time.Since(started)
	}
	return Outcome{}, nil
}

// getLemmas returns lemmas for depth, and whether they hold at every depth. With many processes, the lemmas that say how
// few of them can have moved are too many to use, and those of a later depth are far fewer.
func (b *search) getLemmas(ctx context.Context, database *lemma.Database, depth int) (lemmas transition.Lemmas, isInvariant bool) {
	maxPairs := pairsPerGate * b.machine.Circuit.Len()
	lemmas, isInvariant = database.AtDepth(ctx, b.task.Limiter, depth)
	if len(lemmas.Pairs) > maxPairs {
		if later, isLaterInvariant := database.AtDepth(ctx, b.task.Limiter, depth+lemmaLookahead); isLaterInvariant && len(later.Pairs) <= maxPairs {
			b.hasSkippedLemmas = true
			return later, true
		}
	}
	return limitPairs(b.machine, lemmas), isInvariant
}

// limitPairs drops the binary lemmas that would be larger than the transition relation that they help to solve.
func limitPairs(m *transition.Machine, lemmas transition.Lemmas) transition.Lemmas {
	lemmas.Pairs = lemmas.Pairs[:min(len(lemmas.Pairs), pairsPerGate*m.Circuit.Len())]
	return lemmas
}

func (b *search) markDepthSafe(depth int) {
	b.task.Depths.MarkDepthSafe(depth)
	select {
	case <-b.progress:
	default:
	}
	b.progress <- depth
}

// checkInitialStates checks depth zero, where Init may raise a fault without generating a state.
func (b *search) checkInitialStates() (*engine.CircuitFailure, error) {
	if failure, err := b.checkDepth(0); failure != nil || err != nil {
		return failure, err
	}
	b.solver.Add(b.path.Frames[0].Taken)
	if !slices.ContainsFunc(b.machine.Init.Choices, func(c transition.Choice) bool { return len(c.GuardConjuncts) == 0 }) {
		if sat, err := b.solver.Solve(); err != nil {
			return nil, err
		} else if !sat {
			return nil, engine.ErrNoInitialState
		}
	}
	b.markDepthSafe(0)
	return nil, nil
}

// checkDepth returns the failure of highest precedence at depth. It asserts the negation of each check that cannot
// fail.
func (b *search) checkDepth(depth int) (*engine.CircuitFailure, error) {
	isSafe := depth <= b.task.Depths.SafeDepth()
	bads := make([]circuit.Lit, len(b.machine.Checks))
	for i, check := range b.machine.System.Checks {
		if (!isSafe || check.DetectsOverflow()) && !b.checkFilter.IsInductive(i) {
			bads[i] = b.path.Bad(depth, i)
		}
	}
	var failure *engine.CircuitFailure
	for {
		sat, err := b.solver.Solve(b.circuit.Any(bads...))
		if err != nil {
			return nil, err
		}
		if !sat {
			break
		}
		failure, err = b.decodeFailure(depth, bads)
		if err != nil {
			return nil, err
		}
		bads = bads[:failure.Check]
	}
	for _, bad := range bads {
		b.solver.Add(bad.Not())
	}
	return failure, nil
}

// decodeFailure returns the first of bads that holds in the solver's model, with its trace.
func (b *search) decodeFailure(depth int, bads []circuit.Lit) (*engine.CircuitFailure, error) {
	model, err := b.solver.Model()
	if err != nil {
		return nil, err
	}
	check := slices.IndexFunc(bads, b.circuit.Evaluate(model).Lit)
	if check < 0 {
		return nil, fmt.Errorf("%w: the solver's model fails no check", engine.ErrInternal)
	}
	trace, err := b.path.Counterexample(model, depth, check)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", engine.ErrInternal, err)
	}
	return &engine.CircuitFailure{Check: check, Trace: trace}, nil
}
