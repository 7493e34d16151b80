package bitparallel

import (
	"context"
	"math/rand/v2"
	"slices"

	"bmc/circuit"
	"bmc/engine"
)

// noLane is the recorded lane of a batch that records no trace.
const noLane = -1

// Walker runs batches of random walks on one goroutine.
type Walker struct {
	*WalkPlan
	guards, steps machine
	// state and selectors are inputs of steps.
	state, selectors []vector
	enabledUpdates   []int

	recordedLane int
	trace        circuit.Trace
}

// WalkBatch describes a batch. Its walks depend only on these fields and on the plan.
type WalkBatch struct {
	Source              rand.PCG
	WalkCount, MaxSteps int
}

// NewWalker returns a Walker with registers of its own.
func (p *WalkPlan) NewWalker() *Walker {
	w := &Walker{WalkPlan: p, guards: newMachine(p.guardProgram, 0), steps: newMachine(p.stepProgram, 0)}
	inputs := w.steps.registers[1:]
	w.state, w.selectors = inputs[:len(p.sys.Bits)], inputs[len(p.sys.Bits):][:len(p.sys.Updates)]
	return w
}

// Walk runs a batch, and adds the number of steps of each update to stepCounts. It returns the first failure, which may
// be an overflow, or nil. It does not check the initial states. A step that leaves the constraints is checked, and then
// undone.
func (w *Walker) Walk(ctx context.Context, batch WalkBatch, stepCounts []int64) (*engine.CircuitFailure, error) {
	w.recordedLane = noLane
	failed, check, err := w.runBatch(ctx, batch, stepCounts)
	if failed == nil {
		return nil, err
	}
	// The batch is repeated, now that it is known which lane to record.
	w.recordedLane, w.trace = failed.findFirstLane(), circuit.Trace{}
	failed, _, err = w.runBatch(ctx, batch, make([]int64, len(stepCounts)))
	if err != nil {
		return nil, err
	}
	failure := &engine.CircuitFailure{Check: check, Trace: w.trace}
	if check := w.sys.Checks[check]; check.CheckPoint == circuit.OnFault {
		failure.Trace.Moves = append(failure.Trace.Moves, findFaultingMove(w.sys, w.trace.States[len(w.trace.States)-1], check.Fault))
		lanes := make([]uint32, failed.countLanes())
		failed.listLanes(lanes)
		for _, lane := range lanes[:min(len(lanes), maxOverflowStates)] {
			failure.OverflowStates = append(failure.OverflowStates, extractState(w.state, int(lane)))
		}
	}
	return failure, nil
}

// runBatch returns the first check that fails and the lanes in which it does, or nil.
func (w *Walker) runBatch(ctx context.Context, batch WalkBatch, stepCounts []int64) (failed *vector, check int, err error) {
	random := rand.New(&batch.Source)
	w.loadInitialStates(random, batch.WalkCount)
	w.recordStep(w.state, 0)
	active := newLaneMask(batch.WalkCount)
	for range batch.MaxSteps {
		if ctx.Err() != nil {
			return nil, 0, context.Cause(ctx)
		}
		copy(w.guards.registers[1:], w.state)
		w.guards.runLanes(active)
		if check, _, hasFailed := w.guards.findFirstFailure(w.guardChecks); hasFailed {
			return w.guards.getOutput(1 + check), check, nil
		}
		active = w.selectUpdates(random)
		if active.isEmpty() {
			break
		}
		w.steps.runLanes(active)
		next := w.steps.registers[w.steps.firstOutput+w.getVectorOutput(0):][:len(w.state)]
		if check, _, hasFailed := w.steps.findFirstFailure(w.stepChecks); hasFailed {
			w.recordSelectedStep(next, &active)
			return w.steps.getOutput(1 + check), check, nil
		}
		w.commitSteps(next, active, stepCounts)
	}
	return nil, 0, nil
}

func (w *Walker) loadInitialStates(random *rand.Rand, walkCount int) {
	clear(w.state)
	if len(w.initialStates) == 1 {
		for bit, isSet := range w.initialStates[0] {
			if isSet {
				w.state[bit] = newLaneMask(walkCount)
			}
		}
		return
	}
	for lane := range walkCount {
		for bit, isSet := range w.initialStates[random.IntN(len(w.initialStates))] {
			if isSet {
				w.state[bit][lane%vectorWords] |= 1 << (lane / vectorWords)
			}
		}
	}
}

// selectUpdates sets the selectors, and returns the lanes that have an enabled update. The updates are offered in a random
// order, so each of those enabled in a lane is equally likely. In the first two passes a lane accepts an offer only if a
// random mask says so, which keeps lanes in one state from making one choice.
func (w *Walker) selectUpdates(random *rand.Rand) (moving vector) {
	for _, u := range w.enabledUpdates {
		w.selectors[u] = vector{}
	}
	w.enabledUpdates = w.enabledUpdates[:0]
	guards := w.guards.registers[w.guards.firstOutput+w.getVectorOutput(0):][:len(w.selectors)]
	for u := range guards {
		if !guards[u].isEmpty() {
			w.enabledUpdates = append(w.enabledUpdates, u)
		}
	}
	enabled, allLanes := w.enabledUpdates, newLaneMask(laneCount)
	random.Shuffle(len(enabled), func(i, j int) { enabled[i], enabled[j] = enabled[j], enabled[i] })
	for pass := range 3 {
		maskIndex, stride := random.Uint32(), random.Uint32()|1
		for _, u := range enabled {
			mask, guard, selector := &allLanes, &guards[u], &w.selectors[u]
			if pass < 2 {
				mask, maskIndex = &w.masks[maskIndex%maskCount], maskIndex+stride
			}
			for word := range vectorWords {
				accepting := guard[word] & mask[word] &^ moving[word]
				selector[word] |= accepting
				moving[word] |= accepting
			}
		}
	}
	return moving
}

// commitSteps moves to next in the lanes whose step is within the constraints.
func (w *Walker) commitSteps(next []vector, moving vector, stepCounts []int64) {
	allowed := w.steps.getOutput(0)
	w.recordSelectedStep(next, allowed)
	for _, u := range w.enabledUpdates {
		taken := w.selectors[u]
		for word := range taken {
			taken[word] &= allowed[word]
		}
		stepCounts[u] += int64(taken.countLanes())
	}
	if *allowed == moving {
		copy(w.state, next)
		return
	}
	for bit := range w.state {
		for word, mask := range allowed {
			w.state[bit][word] = w.state[bit][word]&^mask | next[bit][word]&mask
		}
	}
}

func (v *vector) hasLane(lane int) bool { return v[lane%vectorWords]>>(lane/vectorWords)&1 != 0 }

// recordSelectedStep records the step to next if the recorded lane is among lanes.
func (w *Walker) recordSelectedStep(next []vector, lanes *vector) {
	if w.recordedLane != noLane && lanes.hasLane(w.recordedLane) {
		w.recordStep(next, slices.IndexFunc(w.selectors, func(v vector) bool { return v.hasLane(w.recordedLane) }))
	}
}

func (w *Walker) recordStep(state []vector, update int) {
	if w.recordedLane != noLane {
		w.trace.States = append(w.trace.States, extractState(state, w.recordedLane))
		w.trace.Moves = append(w.trace.Moves, circuit.Move{Update: update})
	}
}

func extractState(state []vector, lane int) circuit.State {
	bits := make([]bool, len(state))
	for bit := range state {
		bits[bit] = state[bit].hasLane(lane)
	}
	return circuit.State{Bits: bits}
}
