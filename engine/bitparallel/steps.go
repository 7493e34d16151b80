package bitparallel

import "bmc/engine/explicit"

// stepQueue buffers steps until there are enough to fill the lanes of the step program.
type stepQueue struct {
	machine
	plan             *plan
	sources, targets []uint64
	parents          []uint32
	allowed          [laneCount]uint32
}

func newStepQueue(p *plan, stepProgram *program) *stepQueue {
	return &stepQueue{
		machine: newMachine(stepProgram, p.width), plan: p,
		sources: make([]uint64, laneCount*p.width), targets: make([]uint64, 2*laneCount*p.width), parents: make([]uint32, 0, 2*laneCount),
	}
}

// reserve appends n <= laneCount steps to a queue that holds fewer than laneCount.
func (q *stepQueue) reserve(n int) (targets []uint64, parents []uint32) {
	first := len(q.parents)
	q.parents = q.parents[:first+n]
	return q.targets[first*q.width:][:n*q.width], q.parents[first:]
}

// flush checks up to laneCount steps, and emits the targets of those that are allowed.
func (q *stepQueue) flush(b *explicit.Batch) {
	allowed := q.checkSteps(b)
	targets, parents := b.Reserve(len(allowed))
	q.popSteps(allowed, targets, parents)
}

// checkSteps runs the program on the first laneCount steps or fewer, and returns the lanes of those that are allowed.
func (q *stepQueue) checkSteps(b *explicit.Batch) []uint32 {
	n, width := min(len(q.parents), laneCount), q.width
	for i, parent := range q.parents[:n] {
		copy(q.sources[i*width:], b.State(int(parent)))
	}
	q.loadStates(0, q.sources, n)
	q.loadStates(1, q.targets, n)
	q.runCommonBlock(n)
	if check, lane, ok := q.findFirstFailure(q.plan.stepChecks); ok {
		q.plan.failStep(b, int(q.parents[lane]), q.targets[lane*width:][:width], check)
	}
	allowed := q.allowed[:q.getOutput(0).countLanes()]
	q.getOutput(0).listLanes(allowed)
	return allowed
}

// popSteps copies the allowed steps to targets and parents, and removes all steps that checkSteps has checked.
func (q *stepQueue) popSteps(allowed []uint32, targets []uint64, parents []uint32) {
	n, width := min(len(q.parents), laneCount), q.width
	for i, lane := range allowed {
		copy(targets[i*width:][:width], q.targets[int(lane)*width:])
		parents[i] = q.parents[lane]
	}
	copy(q.targets, q.targets[n*width:len(q.parents)*width])
	q.parents = q.parents[:copy(q.parents, q.parents[n:])]
}
