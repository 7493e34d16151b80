package interpreter

import (
	"slices"

	"bmc/engine"
	"bmc/engine/explicit"
	"bmc/internal/wordhash"
)

// minOmittingSize is a level whose expansion takes some tenths of a second.
const minOmittingSize = 1 << 16

// recentStateBits is the logarithm of the number of states that a targetChecker remembers. Most duplicates are
// generated close together, from sources that have a common parent.
const recentStateBits = 15

// targetChecker checks the states at the bound when the search does not store them.
type targetChecker struct {
	searchConfig
	// worker is created on first use. It is not the one that expands, whose evaluator is in use during a check.
	worker *worker
	// recentStates is a direct-mapped cache of the states that were checked. Each entry is a state, and then 1.
	recentStates []uint64
}

// checkTargets implements explicit.Worker.CheckTargets.
func (c *targetChecker) checkTargets(states []uint64) (index int, best explicit.Reason, err error) {
	width := c.packer.Width()
	if c.worker == nil {
		c.worker, c.recentStates = c.newWorker(), make([]uint64, (width+1)<<recentStateBits)
	}
	index = -1
	for i := 0; i < len(states)/width && c.worker.fatalErr == nil; i++ {
		state := states[i*width:][:width]
		entry := c.recentStates[int(wordhash.Sum(state)>>(64-recentStateBits))*(width+1):][:width+1]
		if entry[width] == 1 && slices.Equal(entry[:width], state) {
			continue
		}
		copy(entry, state)
		entry[width] = 1
		if reason, hasFailed := c.findFailure(state); hasFailed && (index < 0 || reason.Rank < best.Rank) {
			index, best = i, reason
		}
	}
	return index, best, c.worker.fatalErr
}

func (c *targetChecker) findFailure(state []uint64) (reason explicit.Reason, hasFailed bool) {
	w, depth := c.worker, c.task.Bound
	isExpandable, reason, hasFailed := w.checkState(state, depth, w.stateChecks, false)
	if hasFailed || !isExpandable || !c.model.Deadlock || w.fatalErr != nil {
		return reason, hasFailed
	}
	hasFailed, w.fatalErr = w.generator.IsDeadlocked(w.current, depth)
	return w.newReason(engine.Deadlock, 0), hasFailed
}
