package bitparallel

import (
	"errors"
	"math"
	"math/bits"
	"slices"

	"bmc/circuit"
)

var errNotEnumerable = errors.New("bfs needs a system without integers and inputs")

// noUpdate is the update index of an output that is computed for every batch.
const noUpdate = -1

// output requests the value of a /\ b in an output register of a program, for one update or for noUpdate.
type output struct {
	gate
	register int
	update   int32
}

// program is an aig compiled to instructions. Its registers are the aig's node 0 and inputs, the outputs, and
// temporaries.
//
// The updates are the leaves of a complete binary tree. Each tree node has a block with the gates that only the updates
// below it need, and the block runs only if one of those updates is enabled. The blocks are stored in preorder, after
// the common block 0, so one linear register allocation is valid whichever blocks are skipped.
type program struct {
	code          []instruction
	blockStarts   []int32 // the index in code of each block, followed by len(code)
	height        int     // of the tree
	firstOutput   int
	registerCount int
	// readsTile says, for each 64 inputs, whether an instruction reads one of them.
	readsTile []bool
}

// updateRange is the range of updates that need a node. It is empty if last < first.
type updateRange struct{ first, last int32 }

func (u *updateRange) extend(more updateRange) {
	u.first, u.last = min(u.first, more.first), max(u.last, more.last)
}

// getBlockIndex returns the block of the update's ancestor at the given height.
func (p *program) getBlockIndex(update, height int) int {
	first := update >> height << height
	return 1 + 2*first - bits.OnesCount(uint(first)) + p.height - height
}

func (p *program) getBlockForRange(u updateRange) int {
	if u.first == noUpdate {
		return 0
	}
	return p.getBlockIndex(int(u.first), bits.Len32(uint32(u.first^u.last)))
}

func (p *program) runBlock(registers []vector, block int) {
	if from, to := p.blockStarts[block], p.blockStarts[block+1]; from < to {
		execute(registers, p.code[from:to])
	}
}

// runUpdateBlocks runs the blocks that update needs and that were not already run for previousUpdate, which is negative
// for the first update of a batch.
func (p *program) runUpdateBlocks(registers []vector, update, previousUpdate int) {
	height := p.height
	if previousUpdate >= 0 {
		height = bits.Len(uint(update^previousUpdate)) - 1
	}
	for ; height >= 0; height-- {
		p.runBlock(registers, p.getBlockIndex(update, height))
	}
}

// compileProgram compiles the cones of the outputs. Each output's update must be less than updates.
func compileProgram(n *aig, outputs []output, updates int) (*program, error) {
	p := &program{height: bits.Len(uint(max(updates, 1) - 1)), firstOutput: 1 + n.inputs}
	p.registerCount = p.firstOutput
	slices.SortStableFunc(outputs, func(x, y output) int { return x.maxNode() - y.maxNode() })
	nodes := p.firstOutput
	for _, o := range outputs {
		if o.maxNode() == unsupportedLit.Node() {
			return nil, errNotEnumerable
		}
		p.registerCount = max(p.registerCount, p.firstOutput+o.register+1)
		nodes = max(nodes, o.maxNode()+1)
	}
	p.allocateRegisters(n.gates[:nodes], outputs, p.scheduleGates(n.gates[:nodes], outputs))
	return p, nil
}

// maxNode returns the larger of the two nodes that g reads.
func (g gate) maxNode() int { return max(g.a, g.b).Node() }

// scheduleGates returns the execution order of the needed gates and the outputs, and sets p.blockStarts. Output i has
// the number len(gates)+i.
func (p *program) scheduleGates(gates []gate, outputs []output) []int32 {
	consumers := make([]updateRange, len(gates))
	for node := range consumers {
		consumers[node] = updateRange{math.MaxInt32, noUpdate - 1}
	}
	next := make([]int32, 2<<p.height+1) // first the size of the previous block, then the index of the block's next step
	addConsumer := func(g gate, u updateRange) {
		consumers[g.a.Node()].extend(u)
		consumers[g.b.Node()].extend(u)
		next[p.getBlockForRange(u)+1]++
	}
	for _, o := range outputs {
		addConsumer(o.gate, updateRange{o.update, o.update})
	}
	for node := len(gates) - 1; node >= p.firstOutput; node-- {
		if u := consumers[node]; u.first <= u.last {
			addConsumer(gates[node], u)
		}
	}
	for block := 1; block < len(next); block++ {
		next[block] += next[block-1]
	}
	p.blockStarts = slices.Clone(next)
	steps := make([]int32, next[len(next)-1])
	appendStep := func(step int, u updateRange) {
		block := p.getBlockForRange(u)
		steps[next[block]] = int32(step)
		next[block]++
	}
	i := 0
	for node, u := range consumers {
		if node >= p.firstOutput && u.first <= u.last {
			appendStep(node, u)
		}
		for ; i < len(outputs) && outputs[i].maxNode() == node; i++ {
			appendStep(len(gates)+i, updateRange{outputs[i].update, outputs[i].update})
		}
	}
	return steps
}

// allocateRegisters generates the code in reverse order: a node acquires a register at its last use and releases it at
// its definition.
func (p *program) allocateRegisters(gates []gate, outputs []output, steps []int32) {
	nodeRegisters := make([]int32, len(gates))
	p.readsTile = make([]bool, p.firstOutput/64+1)
	var free []int32
	operand := func(l circuit.Lit) (register int32, negate int16) {
		node := l.Node()
		switch {
		case node < p.firstOutput:
			nodeRegisters[node] = int32(node)
			p.readsTile[(node-1)/64] = p.readsTile[(node-1)/64] || node > 0
		case nodeRegisters[node] != 0:
		case len(free) > 0:
			nodeRegisters[node], free = free[len(free)-1], free[:len(free)-1]
		default:
			nodeRegisters[node] = int32(p.registerCount)
			p.registerCount++
		}
		return nodeRegisters[node], -int16(l & 1)
	}
	p.code = make([]instruction, len(steps))
	for i, step := range slices.Backward(steps) {
		var g gate
		in := &p.code[i]
		if o := int(step) - len(gates); o >= 0 {
			g, in.destination = outputs[o].gate, int32(p.firstOutput+outputs[o].register)
		} else {
			g, in.destination = gates[step], nodeRegisters[step]
			free = append(free, in.destination)
		}
		in.a, in.negateA = operand(g.a)
		in.b, in.negateB = operand(g.b)
	}
}
