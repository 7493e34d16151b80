package bitparallel

import "math/bits"

// expander computes the successors of a batch of states.
type expander struct {
	machine
	plan         *plan
	states       []uint64
	groupUpdates []int  // the enabled updates of the current update group
	isTransposed []bool // by tile, for the current update group
}

func newExpander(p *plan) *expander {
	return &expander{machine: newMachine(p.successorProgram, p.width), plan: p, isTransposed: make([]bool, p.tileCount)}
}

// loadBatch computes the guards and faults of the states. State i was reached by update incomingUpdates[i], which
// selects its sleep set. The sleep set of update 0 is empty. Without sleep sets, incomingUpdates may be nil.
func (e *expander) loadBatch(states []uint64, incomingUpdates []uint32) {
	e.states = states
	count := len(states) / e.width
	e.loadStates(0, states, count)
	for i, after := range e.plan.awakeUpdates {
		t := e.inputTile(2*e.width + i)
		words := t.words()
		for lane, update := range incomingUpdates {
			words[lane] = after[update]
		}
		clear(words[len(incomingUpdates):])
		transpose(t)
	}
	e.runCommonBlock(count)
}

func (e *expander) getGuard(update int) *vector { return e.getOutput(e.plan.guardOutput(update)) }

// enabledUpdates yields each update that is enabled in a loaded state, with the number of its successors, which is
// zero if they all stutter and are omitted. applyUpdate may be called for an update until the next one is yielded.
func (e *expander) enabledUpdates(yield func(update, count int) bool) {
	updates, previousUpdate := e.plan.updates, -1
	for u := 0; u < len(updates); {
		e.groupUpdates = e.groupUpdates[:0]
		for updateGroup := u; u < len(updates) && updates[u].updateGroup == updateGroup; u++ {
			if !e.getGuard(u).isEmpty() {
				e.runUpdateBlocks(e.registers, u, previousUpdate)
				e.groupUpdates, previousUpdate = append(e.groupUpdates, u), u
			}
		}
		clear(e.isTransposed)
		for _, member := range e.groupUpdates {
			if !yield(member, e.getGuard(member).countLanes()) {
				return
			}
		}
	}
}

// applyUpdate writes the successors by an enabled update, and the lane of each successor's parent.
func (e *expander) applyUpdate(update int, successors []uint64, parents []uint32) {
	width, source := e.width, e.states
	e.getGuard(update).listLanes(parents)
	if width > maxPatchedWidth {
		for i, parent := range parents {
			copy(successors[i*width:][:width], source[int(parent)*width:])
		}
	}
	patches := e.plan.updates[update].patches
	for i := range patches {
		// If no bit is variable, the values are masked out, so any tile is a valid argument.
		p, values := &patches[i], (*tile)(e.registers)
		if p.variableMask != 0 {
			values = e.getTransposedTile(p.tile)
		}
		p.apply(successors[p.word:], source[p.word:], width, parents, values.words())
	}
}

// apply computes one word of each successor. The words of consecutive states have a stride of width.
//
//go:noinline
func (p *patch) apply(to, from []uint64, width int, parents []uint32, values *[laneCount]uint64) {
	keep, set, vary, rotation, at := p.keepMask, p.setMask, p.variableMask, -p.rotation, 0
	for _, parent := range parents {
		to[at] = from[int(parent)*width]&keep | set | bits.RotateLeft64(values[parent%laneCount], rotation)&vary
		at += width
	}
}

// getTransposedTile returns tile i with one word for each lane.
func (e *expander) getTransposedTile(i int) *tile {
	t := (*tile)(e.registers[e.firstOutput+e.plan.tileOutput(i):])
	if !e.isTransposed[i] {
		e.isTransposed[i] = true
		transpose(t)
	}
	return t
}
