package bitparallel

import (
	"slices"

	"bmc/engine/explicit"
	"bmc/engine/lasso/graph"
)

// lassoWorker is the worker of a graph.Source.
type lassoWorker struct {
	*worker
	labeler     *graph.Labeler
	stateAtoms  *atomProgram
	atomMachine machine
	// A queue is nil if the plan has no such program.
	stemQueue, loopQueue *labeledQueue
	// The successors by one update.
	targets []uint64
	parents [laneCount]uint32
}

// labeledQueue is a stepQueue that computes the action atoms.
type labeledQueue struct {
	*stepQueue
	atoms  *atomProgram
	labels []graph.Label // of the queued steps
}

func newLassoWorker(p *lassoPlan, labeler *graph.Labeler, overflows *overflowSampler) *lassoWorker {
	newQueue := func(atoms *atomProgram) *labeledQueue {
		if atoms == nil {
			return nil
		}
		return &labeledQueue{stepQueue: newStepQueue(p.plan, atoms.program), atoms: atoms}
	}
	return &lassoWorker{
		worker: newWorker(p.plan, overflows), labeler: labeler, stateAtoms: &p.stateAtoms, atomMachine: newMachine(p.stateAtoms.program, p.width),
		stemQueue: newQueue(p.stemSteps), loopQueue: newQueue(p.loopSteps), targets: make([]uint64, laneCount*p.width),
	}
}

// expandBatch implements explicit.Worker.Expand.
func (w *lassoWorker) expandBatch(b *explicit.Batch) error {
	stutterLabels := w.labelStates(b)
	if b.IsLastLevel {
		return w.labeler.Err()
	}
	queue, needsLoopAtoms := w.stemQueue, w.labeler.NeedsLoopAtoms()
	if needsLoopAtoms {
		queue = w.loopQueue
	}
	w.expander.loadBatch(b.Words(), nil)
	w.reportFaults(b)
	for u, count := range w.expander.enabledUpdates {
		if b.IsStopped() {
			break
		}
		targets, parents := w.listChangingSteps(b, u, count)
		getLabel := func(parent uint32) graph.Label {
			if needsLoopAtoms {
				return w.labeler.AddAction(stutterLabels[parent], w.plan.sys.Updates[u].Action)
			}
			return stutterLabels[parent]
		}
		if queue == nil {
			emittedTargets, sources, labels := b.ReserveWithLabels(len(parents))
			copy(emittedTargets, targets)
			for i, parent := range parents {
				sources[i], labels[i] = parent, uint32(getLabel(parent))
			}
			continue
		}
		queuedTargets, sources := queue.reserve(len(parents))
		copy(queuedTargets, targets)
		for i, parent := range parents {
			sources[i], queue.labels = parent, append(queue.labels, getLabel(parent))
		}
		if len(queue.labels) >= laneCount {
			queue.flush(b, w.labeler)
		}
	}
	if queue != nil && len(queue.labels) > 0 {
		queue.flush(b, w.labeler)
	}
	return w.labeler.Err()
}

// labelStates sets and returns the stuttering labels of the batch.
func (w *lassoWorker) labelStates(b *explicit.Batch) []graph.Label {
	labels := w.labeler.GetStutterLabels(b)
	for i := range labels {
		labels[i] = graph.EmptyLabel
	}
	w.atomMachine.loadStates(0, b.Words(), b.Len())
	w.atomMachine.runCommonBlock(b.Len())
	w.stateAtoms.addAtoms(&w.atomMachine, w.labeler, labels)
	return labels
}

// listChangingSteps returns the steps by an update that is enabled in count states, except those that change nothing.
func (w *lassoWorker) listChangingSteps(b *explicit.Batch, update, count int) (targets []uint64, parents []uint32) {
	width, states, keptCount := w.plan.width, b.Words(), 0
	targets, parents = w.targets[:count*width], w.parents[:count]
	w.expander.applyUpdate(update, targets, parents)
	for i, parent := range parents {
		target := targets[i*width:][:width]
		if slices.Equal(target, states[int(parent)*width:][:width]) {
			continue
		}
		if keptCount < i {
			copy(targets[keptCount*width:], target)
			parents[keptCount] = parent
		}
		keptCount++
	}
	return targets[:keptCount*width], parents[:keptCount]
}

// flush checks up to laneCount steps, and emits those that are allowed, with their labels.
func (q *labeledQueue) flush(b *explicit.Batch, labeler *graph.Labeler) {
	allowed, count := q.checkSteps(b), min(len(q.labels), laneCount)
	q.atoms.addAtoms(&q.machine, labeler, q.labels[:count])
	targets, parents, labels := b.ReserveWithLabels(len(allowed))
	for i, lane := range allowed {
		labels[i] = uint32(q.labels[lane])
	}
	q.popSteps(allowed, targets, parents)
	q.labels = slices.Delete(q.labels, 0, count)
}
