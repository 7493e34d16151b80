package bitparallel

import (
	"slices"

	"bmc/circuit"
	"bmc/engine/explicit"
	"bmc/tla/coverpoint"
)

// worker checks and expands batches. The rank of a failure is the index of its check.
type worker struct {
	plan             *plan
	stateMachine     machine
	nonInitialChecks []int // the subset of plan.stateChecks that applies at depths above 0
	expander         *expander
	steps            *stepQueue
	laneBuffer       [laneCount]uint32
	overflows        *overflowSampler
	coverage         *coverpoint.Recorder
	ignoresSleepSets bool
}

// firstUpdates holds update 0, whose sleep set is empty, for each lane.
var firstUpdates [laneCount]uint32

func newWorker(p *plan, overflows *overflowSampler) *worker {
	w := &worker{plan: p, stateMachine: newMachine(p.stateProgram, p.width), expander: newExpander(p), overflows: overflows}
	w.nonInitialChecks = slices.DeleteFunc(slices.Clone(p.stateChecks), func(i int) bool { return p.sys.Checks[i].CheckPoint == circuit.OnInitial })
	if p.stepProgram != nil {
		w.steps = newStepQueue(p, p.stepProgram)
	}
	return w
}

// checkBatch implements explicit.Worker.Check.
func (w *worker) checkBatch(b *explicit.Batch) error {
	w.stateMachine.loadStates(0, b.Words(), b.Len())
	w.stateMachine.runCommonBlock(b.Len())
	checks := w.nonInitialChecks
	if b.Depth == 0 {
		checks = w.plan.stateChecks
	}
	if check, lane, ok := w.stateMachine.findFirstFailure(checks); ok {
		b.Fail(lane, explicit.Reason{Rank: check})
	}
	outside := w.laneBuffer[:w.stateMachine.getOutput(0).countLanes()]
	w.stateMachine.getOutput(0).listLanes(outside)
	for _, lane := range outside {
		b.Drop(int(lane))
	}
	return nil
}

// checkTargets implements explicit.Worker.CheckTargets.
func (w *worker) checkTargets(states []uint64) (index int, reason explicit.Reason, err error) {
	index = -1
	for first, count := 0, len(states)/w.plan.width; first < count; first += laneCount {
		laneTotal := min(laneCount, count-first)
		w.stateMachine.loadStates(0, states[first*w.plan.width:], laneTotal)
		w.stateMachine.runCommonBlock(laneTotal)
		if check, lane, ok := w.stateMachine.findFirstFailure(w.nonInitialChecks); ok && (index < 0 || check < reason.Rank) {
			index, reason = first+lane, explicit.Reason{Rank: check}
		}
	}
	return index, reason, nil
}

// failStep reports a failing step. A domain overflow aborts the search, because it must restart with a wider layout.
func (p *plan) failStep(b *explicit.Batch, parent int, next []uint64, check int) {
	if p.sys.Checks[check].DetectsOverflow() {
		b.Abort(parent, next, explicit.Reason{Rank: check})
	} else {
		b.FailStep(parent, next, explicit.Reason{Rank: check})
	}
}

// reportFaults reports the first fault of the states that the expander has loaded.
func (w *worker) reportFaults(b *explicit.Batch) {
	if check, lane, ok := w.expander.findFirstFailure(w.plan.faultChecks); ok {
		w.plan.failStep(b, lane, nil, check)
		if w.plan.sys.Checks[check].DetectsOverflow() {
			w.overflows.addSamples(b, w.expander.getOutput(1+check))
		}
	}
}

// expandBatch implements explicit.Worker.Expand.
func (w *worker) expandBatch(b *explicit.Batch) error {
	e := w.expander
	var incomingUpdates []uint32
	if w.ignoresSleepSets {
		incomingUpdates = firstUpdates[:b.Len()]
	} else if w.plan.awakeUpdates != nil {
		incomingUpdates = b.Labels()
	}
	e.loadBatch(b.Words(), incomingUpdates)
	w.reportFaults(b)
	for u, n := range e.enabledUpdates {
		if b.IsStopped() {
			return nil
		}
		w.coverage.RecordAction(w.plan.sys.Updates[u].Action, b.Depth+1)
		if n == 0 {
			continue
		}
		if w.steps == nil {
			successors, parents := b.ReserveLabeled(n, uint32(u))
			e.applyUpdate(u, successors, parents)
			continue
		}
		successors, parents := w.steps.reserve(n)
		e.applyUpdate(u, successors, parents)
		if len(w.steps.parents) >= laneCount {
			w.steps.flush(b)
		}
	}
	if w.steps != nil && len(w.steps.parents) > 0 {
		w.steps.flush(b)
	}
	return nil
}
