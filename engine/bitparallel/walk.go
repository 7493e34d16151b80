package bitparallel

import (
	"math/rand/v2"
	"slices"

	"bmc/circuit"
	"bmc/engine"
)

// This file simulates a system with one random walk in each lane. The states never leave the transposed form: one program
// computes the guards, each lane selects an enabled update, and a second program applies all selections at once.

// WalkCount is the largest number of walks in a batch.
const WalkCount = laneCount

const (
	// maxInitialStates is the size of the sample of initial states from which the walks start.
	maxInitialStates = 1 << 14
	// maskCount is the number of random lane masks that a plan prepares. It is a power of two.
	maskCount = 1 << 9
	// maxOverflowStates limits the further states that are reported with an overflow.
	maxOverflowStates = 64
)

// WalkPlan is a system compiled for random walks. It is read-only.
//
// The inputs of its programs are the state bits, a selector for each update, and the active lanes. Output 1+i holds the
// lanes in which check i fails. In guardProgram the guards follow. In stepProgram the next state follows, and output 0
// holds the lanes whose step is within the constraints.
type WalkPlan struct {
	sys                       *circuit.System
	guardProgram, stepProgram *program
	guardChecks, stepChecks   []int
	initialStates             [][]bool
	// masks are random, with a quarter of their lanes set.
	masks [maskCount]vector
}

// NewWalkPlan compiles a problem that Run could search.
func NewWalkPlan(problem *engine.CircuitProblem, random *rand.Rand) (*WalkPlan, error) {
	p := &WalkPlan{sys: problem.System}
	stateCount := 0
	for state := range problem.InitialStates {
		stateCount++
		if stateCount <= maxInitialStates {
			p.initialStates = append(p.initialStates, slices.Clone(state.Bits))
		} else if index := random.IntN(stateCount); index < maxInitialStates {
			copy(p.initialStates[index], state.Bits)
		}
	}
	if stateCount == 0 {
		return nil, engine.ErrNoInitialState
	}
	for i := range p.masks {
		for w := range vectorWords {
			first, second := random.Uint64(), random.Uint64()
			p.masks[i][w] = first & second
		}
	}
	return p, p.compilePrograms()
}

// InstructionCount is the cost of one step of a batch.
func (p *WalkPlan) InstructionCount() int { return len(p.guardProgram.code) + len(p.stepProgram.code) }

func (p *WalkPlan) compilePrograms() (err error) {
	sys := p.sys
	inputs := len(sys.Bits) + len(sys.Updates) + 1
	builder := &planner{plan: &plan{sys: sys}, aig: newAIG(inputs, 3*sys.Circuit.Len()), activeLanes: inputLit(inputs - 1)}
	n, now := builder.aig, make([]circuit.Lit, len(sys.Bits))
	for i := range now {
		now[i] = inputLit(i)
	}
	builder.literals = n.importSystem(sys, now, now)
	source := builder.literals
	expandable := source.translate(sys.Expandable)
	builder.activeLanes = n.and(builder.activeLanes, expandable)
	var outputs []output
	p.guardChecks = builder.addCheckOutputs(&outputs, func(check circuit.Check) circuit.Lit {
		if check.CheckPoint == circuit.OnExpand {
			return source.translate(check.Bad)
		}
		return builder.buildFaultCondition(check)
	})
	for u, update := range sys.Updates {
		outputs = append(outputs, builder.newMaskedOutput(p.getVectorOutput(u), source.translate(update.Guard)))
	}
	p.guardProgram, err = compileProgram(n, append(outputs, builder.newMaskedOutput(0, circuit.True)), 0)
	if err != nil {
		return err
	}

	next := p.buildNextState(n, source, now)
	step, target := n.importSystem(sys, now, next), n.importSystem(sys, next, next)
	builder.activeLanes = inputLit(inputs - 1)
	outputs = []output{builder.newMaskedOutput(0, n.and(step.translate(sys.Allowed), target.translate(sys.Expandable)))}
	p.stepChecks = builder.addCheckOutputs(&outputs, func(check circuit.Check) circuit.Lit {
		switch check.CheckPoint {
		case circuit.OnStep:
			return step.translate(check.Bad)
		case circuit.OnState:
			return target.translate(check.Bad)
		}
		return circuit.False
	})
	for bit, l := range next {
		outputs = append(outputs, output{gate{l, l}, p.getVectorOutput(bit), noUpdate})
	}
	p.stepProgram, err = compileProgram(n, outputs, 0)
	return err
}

// getVectorOutput returns the output of a guard, or of a bit of the next state.
func (p *WalkPlan) getVectorOutput(index int) int { return 1 + len(p.sys.Checks) + index }

// buildNextState returns the state after the selected update, of which a lane has at most one.
func (p *WalkPlan) buildNextState(n *aig, source literalMap, now []circuit.Lit) []circuit.Lit {
	isWritten, next := make([]circuit.Lit, len(now)), make([]circuit.Lit, len(now))
	for u, update := range p.sys.Updates {
		selector := inputLit(len(now) + u)
		for _, write := range update.Writes {
			isWritten[write.Bit] = n.or(isWritten[write.Bit], selector)
			next[write.Bit] = n.or(next[write.Bit], n.and(selector, source.translate(write.Value)))
		}
	}
	for bit := range next {
		next[bit] = n.or(next[bit], n.and(now[bit], isWritten[bit].Not()))
	}
	return next
}
