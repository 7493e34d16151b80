// Package ic3 proves systems safe at every depth by IC3 (Bradley, 2011), also known as property-directed reachability.
//
// Frame i is a set of clauses that hold in every state within i steps. A bad state in the last frame is traced backward
// until it reaches Init or can be blocked, and each blocked cube is generalized to a lemma. A frame without bad states
// shows that its depth is safe, and two equal frames are an inductive invariant.
package ic3

import (
	"context"
	"errors"
	"time"

	"bmc/circuit"
	"bmc/circuit/transition"
	"bmc/engine"
	"bmc/engine/unroll"
	"bmc/solver"
)

// Run searches problem until it has a proof or a shortest counterexample, or task.Bound is safe. The frames always use
// the embedded solver. task.Solver verifies the proof, and runs k-induction instead for a system with integers.
func Run(ctx context.Context, problem *engine.CircuitProblem, task engine.Task) (unroll.Outcome, error) {
	database, backend := problem.GetLemmaDatabase(), task.Solver
	m := database.Machine
	switch {
	case m.HasIntegers() && task.InPortfolio:
		return unroll.Outcome{}, engine.ErrRedundant
	case m.HasIntegers():
		return unroll.Run(ctx, problem, task)
	}
	initial := task
	initial.Bound, initial.Solver = 0, backend.ForFiniteFormulas()
	if outcome, err := unroll.Run(ctx, problem, initial); err != nil || outcome.Failure != nil || task.Bound == 0 {
		return outcome, err
	}
	started := time.Now()
	p := newProver(ctx, m, task, database.Invariants(ctx, task.Limiter))
	p.symmetry = m.NewSymmetry(problem.Action)
	if len(p.minedLemmas.AtMostOne) > 0 {
		// The frames would spell out a large mutual exclusion pair by pair.
		if err := p.checkFilter.DivideCost(ctx, time.Since(started), p.minedLemmas); err != nil {
			return unroll.Outcome{}, err
		}
	}
	outcome, err := p.run(backend)
	if errors.Is(err, errCanceled) {
		err = context.Cause(ctx)
	}
	outcome.Solver = backend.ForFiniteFormulas().Name()
	if outcome.Proved {
		outcome.Solver = backend.Name()
	}
	return outcome, err
}

var errCanceled = errors.New("canceled")

type prover struct {
	ctx         context.Context
	task        engine.Task
	machine     *transition.Machine
	minedLemmas transition.Lemmas

	symmetry    transition.Symmetry
	relation    *relation
	lifter      *lifter
	checkFilter *unroll.InductiveCheckFilter
	samples     *samples
	transitions transitionCache
	frames      []*frame
	queries     int64
	// hasCounterexample is set once some counterexample is known, after which only a shortest one is searched for.
	hasCounterexample bool
	activity          []float64 // by literal: how often it occurs in recent lemmas
	bump              float64
	scratch           struct{ clause, next []circuit.Lit }
}

func newProver(ctx context.Context, m *transition.Machine, task engine.Task, minedLemmas transition.Lemmas) *prover {
	r := newRelation(m, minedLemmas, task.Limiter)
	return &prover{
		ctx: ctx, task: task, machine: m, minedLemmas: minedLemmas, relation: r, lifter: newLifter(m, r),
		checkFilter: unroll.NewInductiveCheckFilter(m, task, solver.Backend{Limiter: task.Limiter}), samples: newSamples(ctx, m),
		activity: make([]float64, transition.Latch(m.BooleanCount)), bump: 1,
	}
}

func (p *prover) run(backend solver.Backend) (unroll.Outcome, error) {
	p.addFrame()
	p.addFrame()
	for depth := 1; ; depth++ {
		for _, check := range p.checkFilter.RemainingChecks() {
			start, err := p.blockBadStates(check)
			if err != nil {
				return unroll.Outcome{}, err
			}
			if start != nil {
				failure, err := p.reconstructCounterexample(start)
				return unroll.Outcome{Failure: failure}, err
			}
		}
		p.task.Depths.MarkDepthSafe(depth)
		p.addFrame()
		level, converged := p.propagate()
		if converged {
			backend.Limiter = nil // the proof is almost certainly valid, so its verification is not paused
			return p.certify(level, backend)
		}
		if depth >= p.task.Bound {
			return unroll.Outcome{}, nil
		}
	}
}

// topLevel is the level of the last frame.
func (p *prover) topLevel() int { return len(p.frames) - 1 }
