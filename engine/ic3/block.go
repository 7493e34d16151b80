package ic3

import (
	"time"

	"bmc/circuit"
	"bmc/circuit/transition"
	"bmc/engine"
	"bmc/engine/unroll"
	"bmc/solver/cdcl"
)

// obligation is a proof obligation: a set of states that all lead to a failure.
type obligation struct {
	cube   cube
	choice int // the step into the successor
	next   *obligation
	steps  int // to the failure
}

// blockBadStates removes the states that fail check from the last frame. If one is reachable, it returns the first
// obligation of a path to it.
func (p *prover) blockBadStates(check int) (*obligation, error) {
	for bad := p.relation.bad[check]; !p.checkFilter.IsInductive(check); {
		started := time.Now()
		sat := p.restrictSolver(p.topLevel(), []circuit.Lit{bad})
		switch sat.Solve(p.ctx, bad) {
		case cdcl.Unsat:
			return nil, nil
		case cdcl.Unknown:
			return nil, errCanceled
		}
		if start, err := p.block(&obligation{cube: p.lifter.lift(sat, p.machine.Checks[check].Bad)}); start != nil || err != nil {
			return start, err
		}
		if err := p.checkFilter.RecordCost(p.ctx, check, time.Since(started), p.minedLemmas); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// block discharges root and the obligations derived from it, lowest level first.
func (p *prover) block(root *obligation) (*obligation, error) {
	queue := make([][]*obligation, p.topLevel()+2)
	queue[p.topLevel()] = append(queue[p.topLevel()], root)
	for level := p.topLevel(); level <= p.topLevel(); {
		if len(queue[level]) == 0 {
			level++
			continue
		}
		o := queue[level][len(queue[level])-1]
		blockedLevel := p.findBlockingLevel(o.cube, level)
		if blockedLevel == 0 {
			if core, holds := p.checkRelativeInduction(o.cube, level); holds {
				blockedLevel = p.learnLemma(core, level)
			}
		}
		if p.ctx.Err() != nil {
			return nil, errCanceled
		}
		if blockedLevel > 0 {
			queue[level] = queue[level][:len(queue[level])-1]
			// The cube must also be blocked at higher levels, unless a longer counterexample starts in it.
			if !p.hasCounterexample {
				queue[blockedLevel+1] = append(queue[blockedLevel+1], o)
			}
			continue
		}
		predecessor := &obligation{next: o, steps: o.steps + 1}
		predecessor.cube, predecessor.choice = p.lifter.liftPredecessor(p.lastSolver(level-1), o.cube)
		if level > 1 && !p.intersectsInit(predecessor.cube) {
			level--
			queue[level] = append(queue[level], predecessor)
			continue
		}
		if p.ctx.Err() != nil {
			return nil, errCanceled
		}
		if predecessor.steps == p.topLevel() {
			return predecessor, nil
		}
		p.hasCounterexample = true
		return nil, p.reportLongCounterexample(predecessor)
	}
	return nil, nil
}

// reportLongCounterexample reports the path from start, which has more steps than there are frames.
func (p *prover) reportLongCounterexample(start *obligation) error {
	if p.task.ReportLongFailure == nil || start.steps > p.task.Bound {
		return nil
	}
	failure, err := p.reconstructCounterexample(start)
	if err == nil {
		p.task.ReportLongFailure(failure)
	}
	return err
}

func (p *prover) reconstructCounterexample(start *obligation) (*engine.CircuitFailure, error) {
	return unroll.ReconstructCounterexample(p.ctx, p.machine, p.listStepConstraints(start), p.topLevel()-1, p.task.Solver.ForFiniteFormulas())
}

// listStepConstraints constrains each step of the path from start to its choice and its cube.
func (p *prover) listStepConstraints(start *obligation) []transition.Lemmas {
	var steps []transition.Lemmas
	for o := start; o.next != nil; o = o.next {
		step := transition.Lemmas{Disabled: make([]bool, len(p.machine.Next.Choices))}
		for i := range step.Disabled {
			step.Disabled[i] = i != o.choice
		}
		for _, l := range o.next.cube {
			step.Pairs = append(step.Pairs, [2]circuit.Lit{l, l})
		}
		steps = append(steps, step)
	}
	return steps
}
