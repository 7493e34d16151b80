package bitparallel

import (
	"context"
	"math/bits"
	"slices"
	"unsafe"

	"bmc/circuit"
)

// plan is a system compiled for batches. It is read-only and shared by the workers.
//
// The inputs of its programs are a packed state, the packed target of a step, the lanes in which each update is awake,
// and the active lanes. Output 0 of stateProgram holds the lanes whose state is not expandable, and output 0 of
// stepProgram those whose step is allowed. Output 1+i holds the lanes in which check i fails. In successorProgram the
// guards follow, and then the tiles.
type plan struct {
	packing
	sys                                         *circuit.System
	stateProgram, stepProgram, successorProgram *program // stepProgram is nil if no step is checked or constrained
	// atomPrograms are the further programs of a lassoPlan.
	atomPrograms []*program
	// The indices of the checks that each program evaluates.
	stateChecks, stepChecks, faultChecks []int

	updates   []update
	tileCount int // the maximum over the update groups
	// Bit u%64 of awakeUpdates[u/64][v] is set if update u must be tried after update v. It is nil if sleep sets are
	// disabled.
	awakeUpdates [][]uint64
}

// update describes how to build the successors by one of the system's updates.
type update struct {
	patches []patch
	// updateGroup is the index of the first of the consecutive updates that share tiles.
	updateGroup int
}

// patch rewrites one word of a state. The bits of variableMask come from a tile, where they are rotated so that they do
// not overlap those of the other patches of the update group.
type patch struct {
	keepMask, setMask, variableMask uint64
	word, tile, rotation            int
}

// maxGroupTiles is the number of tiles that several updates may share. More would not fit in the L1 cache.
const maxGroupTiles = 2

// maxPatchedWidth is the largest state width for which patching every word is cheaper than copying the state.
const maxPatchedWidth = 3

// maxComparedWrites is the number of written bits up to which detecting a stuttering step costs less than emitting it.
const maxComparedWrites = 96

// planner holds the data that is needed only while a plan is built.
type planner struct {
	*plan
	// omitsStuttering removes the steps that change nothing, unless steps are checked.
	omitsStuttering bool
	aig             *aig
	current, next   []circuit.Lit
	literals        literalMap
	activeLanes     circuit.Lit
	allowsSleepSets bool
	// stepOutputs are those of stepProgram, also if that is nil.
	stepOutputs []output
}

func newPlan(ctx context.Context, sys *circuit.System, allowsSleepSets bool) (*plan, error) {
	p := newPlanner(sys, allowsSleepSets)
	p.omitsStuttering = true
	return p.plan, p.compilePrograms(ctx)
}

func newPlanner(sys *circuit.System, allowsSleepSets bool) *planner {
	p := &planner{plan: &plan{packing: newPacking(sys), sys: sys}, allowsSleepSets: allowsSleepSets}
	stateBits := 64 * p.width
	inputs := 2*stateBits + 64*countSleepSetWords(sys) + 1
	p.aig, p.activeLanes = newAIG(inputs, sys.Circuit.Len()+4*len(sys.Bits)), inputLit(inputs-1)
	p.current, p.next = p.decode(p.aig, 0), p.decode(p.aig, stateBits)
	p.literals = p.aig.importSystem(sys, p.current, p.next)
	return p
}

func (p *planner) compilePrograms(ctx context.Context) error {
	if len(p.sys.Ints) > 0 {
		return errNotEnumerable
	}
	for _, stage := range []func() error{p.planStates, p.planSteps, p.planSuccessors} {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err := stage(); err != nil {
			return err
		}
	}
	return nil
}

func (p *planner) newMaskedOutput(register int, l circuit.Lit) output {
	return output{gate{l, p.activeLanes}, register, noUpdate}
}

// addCheckOutputs appends an output for each check for which bad is not constant false, and returns the indices of
// those checks.
func (p *planner) addCheckOutputs(outputs *[]output, bad func(circuit.Check) circuit.Lit) (live []int) {
	for i, check := range p.sys.Checks {
		if l := bad(check); l != circuit.False {
			*outputs, live = append(*outputs, p.newMaskedOutput(1+i, l)), append(live, i)
		}
	}
	return live
}

func (p *planner) planStates() (err error) {
	expandable := p.literals.translate(p.sys.Expandable)
	outputs := []output{p.newMaskedOutput(0, expandable.Not())}
	p.stateChecks = p.addCheckOutputs(&outputs, func(check circuit.Check) circuit.Lit {
		switch check.CheckPoint {
		case circuit.OnState, circuit.OnInitial:
			return p.literals.translate(check.Bad)
		case circuit.OnExpand:
			return p.aig.and(expandable, p.literals.translate(check.Bad))
		}
		return circuit.False
	})
	p.stateProgram, err = compileProgram(p.aig, outputs, 0)
	return err
}

func (p *planner) planSteps() (err error) {
	allowed := p.literals.translate(p.sys.Allowed)
	// The target of a step that is not allowed is never stored, so it is checked with the step.
	var target literalMap
	if allowed != circuit.True {
		target = p.aig.importSystem(p.sys, p.next, p.next)
	}
	outputs := []output{p.newMaskedOutput(0, allowed)}
	p.stepChecks = p.addCheckOutputs(&outputs, func(check circuit.Check) circuit.Lit {
		switch {
		case check.CheckPoint == circuit.OnStep:
			return p.literals.translate(check.Bad)
		case check.CheckPoint == circuit.OnState && target != nil:
			return p.aig.and(allowed.Not(), target.translate(check.Bad))
		}
		return circuit.False
	})
	p.stepOutputs = outputs
	if allowed != circuit.True || len(p.stepChecks) > 0 {
		p.stepProgram, err = compileProgram(p.aig, outputs, 0)
	}
	return err
}

func (p *plan) guardOutput(update int) int { return 1 + len(p.sys.Checks) + update }

func (p *plan) tileOutput(tile int) int { return p.guardOutput(len(p.sys.Updates)) + 64*tile }

func (p *planner) planSuccessors() (err error) {
	var outputs []output
	p.faultChecks = p.addCheckOutputs(&outputs, p.buildFaultCondition)
	p.updates = make([]update, len(p.sys.Updates))
	var usedRows []uint64 // a mask for each tile of the current update group
	var writes []circuit.Write
	var packedUpdates []packedUpdate
	updateGroup, usesSleepSets := 0, p.allowsSleepSets && p.stepProgram == nil && countSleepSetWords(p.sys) > 0
	for u, source := range p.sys.Updates {
		writes = writes[:0]
		for _, w := range source.Writes {
			writes = append(writes, circuit.Write{Bit: w.Bit, Value: p.literals.translate(w.Value)})
		}
		packed := p.encode(p.aig, p.current, writes)
		patches := p.buildPatches(packed)
		limit := max(len(usedRows), maxGroupTiles)
		usedRows = allocateRows(patches, usedRows)
		if len(usedRows) > limit {
			updateGroup, usedRows = u, allocateRows(patches, usedRows[:0])
		}
		p.updates[u], p.tileCount = update{patches, updateGroup}, max(p.tileCount, len(usedRows))
		guard := p.newMaskedOutput(p.guardOutput(u), p.literals.translate(source.Guard))
		if usesSleepSets {
			guard.b, packedUpdates = inputLit(2*64*p.width+u), append(packedUpdates, packedUpdate{guard.a, packed})
		}
		outputs = append(outputs, guard)
		if p.omitsStuttering && p.stepProgram == nil && len(packed) <= maxComparedWrites {
			// The update's own block narrows its guard, so the comparison runs only if the update is enabled.
			outputs = append(outputs, output{gate{p.aig.and(guard.a, guard.b), p.buildChangeCondition(packed)}, guard.register, int32(u)})
		}
		for _, w := range packed {
			for patches[0].word != w.Bit/64 {
				patches = patches[1:]
			}
			if w.Value.Node() != 0 {
				row := p.tileOutput(patches[0].tile) + (w.Bit+patches[0].rotation)%64
				outputs = append(outputs, output{gate{w.Value, w.Value}, row, int32(u)})
			}
		}
	}
	// A tile is transposed in place, so this output keeps temporaries out of its unused rows.
	outputs = append(outputs, p.newMaskedOutput(p.tileOutput(p.tileCount), circuit.False))
	p.successorProgram, err = compileProgram(p.aig, outputs, len(p.updates))
	if err == nil && usesSleepSets {
		p.awakeUpdates = computeAwakeUpdates(p.aig, packedUpdates, p.literals.translate(p.sys.Expandable))
	}
	return err
}

// buildChangeCondition returns the condition that the writes of packed bits change the state.
func (p *planner) buildChangeCondition(writes []circuit.Write) circuit.Lit {
	changes := circuit.False
	for _, w := range writes {
		old := inputLit(w.Bit)
		changes = p.aig.or(changes, p.aig.or(p.aig.and(w.Value, old.Not()), p.aig.and(w.Value.Not(), old)))
	}
	return changes
}

// buildFaultCondition returns the condition that some update raises the check's fault. It is false for any other kind
// of check.
func (p *planner) buildFaultCondition(check circuit.Check) circuit.Lit {
	anyRaised := circuit.False
	if check.CheckPoint == circuit.OnFault {
		for i := range p.sys.Updates {
			anyRaised = p.aig.or(anyRaised, p.literals.translate(p.sys.Updates[i].Faults[check.Fault]))
		}
	}
	return anyRaised
}

// buildPatches groups ascending writes of packed bits by word.
func (p *planner) buildPatches(writes []circuit.Write) []patch {
	var patches []patch
	for word := range p.width {
		wordPatch := patch{word: word, keepMask: ^uint64(0)}
		for ; len(writes) > 0 && writes[0].Bit/64 == word; writes = writes[1:] {
			bit := uint64(1) << (writes[0].Bit % 64)
			wordPatch.keepMask &^= bit
			if value := writes[0].Value; value == circuit.True {
				wordPatch.setMask |= bit
			} else if value != circuit.False {
				wordPatch.variableMask |= bit
			}
		}
		if ^wordPatch.keepMask != 0 || p.width <= maxPatchedWidth {
			patches = append(patches, wordPatch)
		}
	}
	return patches
}

// allocateRows assigns each patch unused rows of the last tiles or of a new tile, and returns the updated usedRows.
func allocateRows(patches []patch, usedRows []uint64) []uint64 {
	for i := range patches {
		p := &patches[i]
		if p.variableMask == 0 {
			continue
		}
		for position := 64 * max(0, len(usedRows)-maxGroupTiles); ; position++ {
			p.tile, p.rotation = position/64, position%64
			if p.tile == len(usedRows) {
				usedRows = append(usedRows, 0)
			}
			if rows := bits.RotateLeft64(p.variableMask, p.rotation); usedRows[p.tile]&rows == 0 {
				usedRows[p.tile] |= rows
				break
			}
		}
	}
	return usedRows
}

func (p *plan) programs() []*program {
	programs := append([]*program{p.stateProgram, p.stepProgram, p.successorProgram}, p.atomPrograms...)
	return slices.DeleteFunc(programs, func(p *program) bool { return p == nil })
}

func (p *plan) codeBytes() (bytes int64) {
	for _, program := range p.programs() {
		bytes += int64(len(program.code)) * int64(unsafe.Sizeof(instruction{}))
	}
	return bytes
}

// registerBytes returns the size of one worker's registers.
func (p *plan) registerBytes() (bytes int64) {
	for _, program := range p.programs() {
		bytes += int64(program.registerCount) * laneCount / 8
	}
	return bytes
}
