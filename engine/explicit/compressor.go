package explicit

import (
	"context"
	"errors"
	"slices"
	"sync"

	"bmc/engine"
)

const (
	// maxRetiredIndexCount bounds the range of indices that identifies the handles of replaced trees.
	maxRetiredIndexCount = 1 << 28
	// minPlannedBytes is the size of the dictionaries, for each state, below which a tree is kept without planning.
	minPlannedBytes = 4
	// maxCostRatio is the estimated size of a new tree, relative to the current one, that justifies a replacement.
	maxCostRatio = 0.7

	// reservedState is the one state of one word that has no handle. It is arbitrary, except that an engine that does not
	// use the top bit never produces it.
	reservedState = 0xc2b2ae3d27d4eb4f
	// The multipliers of mixRoot, and their inverses modulo 2^64.
	firstMultiplier, firstInverse   = 0x9e3779b97f4a7c15, 0xf1de83e19937733d
	secondMultiplier, secondInverse = 0xd6e8feb86659fd93, 0xcfee444d8b59a89b
)

var errReservedState = errors.New("the visited set cannot store a state whose packed form is 0xc2b2ae3d27d4eb4f; use --engine unroll")

// mixRoot is a bijection that distributes the roots uniformly, and maps only zero to zero.
func mixRoot(x uint64) uint64 {
	x *= firstMultiplier
	x = (x ^ x>>32) * secondMultiplier
	return x ^ x>>32
}

// unmixHandle is the inverse of mixRoot.
func unmixHandle(x uint64) uint64 {
	x = (x ^ x>>32) * secondInverse
	return (x ^ x>>32) * firstInverse
}

// compressor converts between states and handles. A handle is the mixed root of a state, and is never zero.
//
// A state of one word is its own root. For wider states the first tree has one dictionary of whole states, and planTree
// replaces it once there are states to sample. A replaced tree keeps its keys, so that old handles can be decoded.
type compressor struct {
	ctx   context.Context
	task  engine.Task
	width int

	mu sync.RWMutex
	// trees ends with the current one. It is only appended to.
	trees []*tree
}

// tree is one compression tree. The top field of a root is an index into a dictionary.
type tree struct {
	root *treeNode
	// offset is added to each root. Its top field exceeds that of every root of an earlier tree.
	offset uint64
}

func newCompressor(ctx context.Context, task engine.Task, width int) *compressor {
	c := &compressor{ctx: ctx, task: task, width: width}
	whole := newFlatNode(listAllFields(width))
	whole.isWholeState = true
	if width == 1 {
		c.trees = []*tree{{whole, 1<<64 - reservedState}}
		return c
	}
	root := &treeNode{children: []*treeNode{newFlatNode([]int{0}), whole}}
	root.createDictionaries(ctx, task)
	c.trees = []*tree{{root, 0}}
	return c
}

func (c *compressor) listTrees() []*tree {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.trees
}

func (c *compressor) getCurrentTree() *tree {
	trees := c.listTrees()
	return trees[len(trees)-1]
}

func (c *compressor) release() {
	for _, t := range c.trees {
		for _, node := range t.root.listInnerNodes() {
			node.dictionary.Release()
		}
	}
}

// shouldPlanTree reports whether the dictionaries are large for the given number of states.
func (c *compressor) shouldPlanTree(stateCount int64) bool {
	bytes := int64(0)
	for _, node := range c.getCurrentTree().root.listInnerNodes() {
		bytes += node.dictionary.Len() * int64(wordBytes*node.getKeyWidth()+dictionarySlotBytes)
	}
	return bytes > minPlannedBytes*stateCount
}

// planTree replaces the current tree if another is much better for sample, which is drawn from stateCount states. No
// encoding may run concurrently.
func (c *compressor) planTree(sample []StateID, stateCount int64) (isReplaced bool) {
	states := make([]uint64, len(sample)*c.width)
	decodeHandles(c, states, sample)
	planner, current := newTreePlanner(states, c.width, stateCount), c.getCurrentTree()
	root := planner.planRoot()
	indexCount := current.offset>>fieldBits + uint64(current.root.children[1].dictionary.allocatedRecords.Load())
	if indexCount > maxRetiredIndexCount || planner.estimateTreeBytes(root) > maxCostRatio*planner.estimateTreeBytes(current.root) {
		return false
	}
	for _, node := range current.root.listInnerNodes() {
		node.dictionary.releaseTable()
	}
	root.createDictionaries(c.ctx, c.task)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.trees = append(c.trees, &tree{root, indexCount << fieldBits})
	return true
}

// identityOffsets lists the offsets of consecutive keys of one word.
var identityOffsets = func() (offsets [decodeGroupSize]uint64) {
	for i := range offsets {
		offsets[i] = uint64(i)
	}
	return offsets
}()

// decodeHandles writes the states of the handles. It is safe for concurrent use.
func decodeHandles[Handle ~uint64](c *compressor, states []uint64, handles []Handle) {
	trees := c.listTrees()
	if c.width == 1 {
		for i, handle := range handles {
			states[i] = unmixHandle(uint64(handle)) + reservedState
		}
		return
	}
	clear(states[:len(handles)*c.width])
	var roots [decodeGroupSize]uint64
	for len(handles) > 0 {
		// The group consists of the next handles of one tree.
		index, end := len(trees)-1, ^uint64(0)
		for ; unmixHandle(uint64(handles[0])) < trees[index].offset; index-- {
			end = trees[index].offset
		}
		offset, count := trees[index].offset, 0
		for ; count < min(len(handles), len(roots)); count++ {
			roots[count] = unmixHandle(uint64(handles[count])) - offset
			if roots[count] >= end-offset {
				break
			}
		}
		trees[index].root.decodeKeys(states, c.width, roots[:], identityOffsets[:count])
		states, handles = states[count*c.width:], handles[count:]
	}
}

// stateEncoder computes handles with the current tree of a compressor, for one goroutine.
type stateEncoder struct {
	compressor *compressor
	root       *nodeEncoder
}

// appendHandles appends the handle of each of the states.
func (e *stateEncoder) appendHandles(handles, states []uint64) ([]uint64, error) {
	c := e.compressor
	current := c.getCurrentTree()
	if e.root == nil || e.root.node != current.root {
		c.mu.Lock() // because this adds an inserter to each dictionary
		e.root = newNodeEncoder(current.root)
		c.mu.Unlock()
	}
	roots, err := e.root.computeKeys(states, c.width)
	if c.width == 1 && slices.Contains(roots, reservedState) {
		return nil, errReservedState
	}
	first := len(handles)
	handles = resize(handles, first+len(roots))
	for i, root := range roots {
		handles[first+i] = mixRoot(root + current.offset)
	}
	return handles, err
}
