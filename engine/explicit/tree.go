package explicit

// Tree compression (Laarman, van de Pol and Weber, 2011). A state is a list of 32-bit fields. The parts of a state take
// far fewer distinct values than the whole does, so each part is interned in a dictionary and replaced with its index.
// Parts nest, and the root of the tree is one word. Interning compares whole keys, so equal roots mean equal states.

import (
	"context"
	"fmt"
	"math"
	"slices"

	"bmc/engine"
)

const (
	fieldBits = 32
	// dictionarySlotBytes is the mean size of the hash table of a dictionary, for each key.
	dictionarySlotBytes = 20
	// decodeGroupSize is the number of states that are decoded together, with buffers on the stack.
	decodeGroupSize = 128
	// maxDictionarySize leaves part of the range of a field to the indices of earlier trees.
	maxDictionarySize = math.MaxUint32 - maxRetiredIndexCount
)

// treeNode is a field of the state if it has no children. Otherwise its key holds the value of each child in a field,
// and its own value is the index of that key in its dictionary. The root has no dictionary, and its key is one word.
type treeNode struct {
	field      int
	children   []*treeNode
	dictionary *hashSet
	// isWholeState is true if the key equals the state.
	isWholeState bool
}

// newFlatNode returns the node of the given fields, without inner nodes.
func newFlatNode(fields []int) *treeNode {
	if len(fields) == 1 {
		return &treeNode{field: fields[0]}
	}
	node := &treeNode{}
	for _, field := range slices.Sorted(slices.Values(fields)) {
		node.children = append(node.children, &treeNode{field: field})
	}
	return node
}

// listAllFields returns the fields of a state of the given width.
func listAllFields(width int) []int {
	fields := make([]int, 2*width)
	for i := range fields {
		fields[i] = i
	}
	return fields
}

func (n *treeNode) getKeyWidth() int { return (len(n.children) + 1) / 2 }

// listInnerNodes returns the nodes below n that have children.
func (n *treeNode) listInnerNodes() (nodes []*treeNode) {
	for _, child := range n.children {
		if child.children != nil {
			nodes = append(append(nodes, child), child.listInnerNodes()...)
		}
	}
	return nodes
}

// listFields returns the fields at or below n.
func (n *treeNode) listFields() (fields []int) {
	if n.children == nil {
		return []int{n.field}
	}
	for _, child := range n.children {
		fields = append(fields, child.listFields()...)
	}
	return fields
}

// createDictionaries gives each inner node below n an empty dictionary.
func (n *treeNode) createDictionaries(ctx context.Context, task engine.Task) {
	for _, node := range n.listInnerNodes() {
		node.dictionary = newHashSet(ctx, SetConfig{Width: node.getKeyWidth(), Task: task})
	}
}

// nodeEncoder computes the keys and values of a treeNode, for one goroutine.
type nodeEncoder struct {
	node     *treeNode
	children []*nodeEncoder
	cache    *indexCache // nil without a dictionary
	keys     []uint64
}

func newNodeEncoder(node *treeNode) *nodeEncoder {
	e := &nodeEncoder{node: node}
	if node.dictionary != nil {
		e.cache = newIndexCache(node)
	}
	for _, child := range node.children {
		e.children = append(e.children, newNodeEncoder(child))
	}
	return e
}

// column is one field for each state: that at shift in every stride'th word.
type column struct {
	words  []uint64
	stride int
	shift  uint
}

func getFieldColumn(words []uint64, width, field int) column {
	return column{words[field/2:], width, uint(field % 2 * fieldBits)}
}

var zeroColumn = column{words: []uint64{0}}

// computeKeys returns the node's key for each of the states, of which there is at least one. The keys are valid until
// the next call.
func (e *nodeEncoder) computeKeys(states []uint64, width int) (_ []uint64, err error) {
	if e.node.isWholeState {
		return states, nil
	}
	keyWidth := e.node.getKeyWidth()
	e.keys = resize(e.keys, len(states)/width*keyWidth)
	for word := range keyWidth {
		halves := [2]column{zeroColumn, zeroColumn}
		for i, child := range e.children[2*word : min(2*word+2, len(e.children))] {
			if halves[i], err = child.computeValues(states, width); err != nil {
				return nil, err
			}
		}
		joinColumns(e.keys[word:], keyWidth, halves[0], halves[1])
	}
	return e.keys, nil
}

// computeValues returns the node's value for each of the states.
func (e *nodeEncoder) computeValues(states []uint64, width int) (column, error) {
	if e.cache == nil {
		return getFieldColumn(states, width, e.node.field), nil
	}
	keys, err := e.computeKeys(states, width)
	if err != nil {
		return column{}, err
	}
	indices, err := e.cache.intern(keys)
	if e.node.dictionary.allocatedRecords.Load() > maxDictionarySize {
		return column{}, fmt.Errorf("%w: a part of the state has more than %d distinct values", engine.ErrMemory, int64(maxDictionarySize))
	}
	return column{indices, 1, 0}, err
}

// joinColumns writes the two columns into the halves of every stride'th word of to.
func joinColumns(to []uint64, stride int, low, high column) {
	// A multiplication moves a field to the top half, and is cheaper than a variable shift.
	lowFactor, highFactor := uint64(1)<<(fieldBits-low.shift), uint64(1)<<(fieldBits-high.shift)
	for i, j, k := 0, 0, 0; uint(i) < uint(len(to)); i, j, k = i+stride, j+low.stride, k+high.stride {
		to[i] = low.words[j]*lowFactor>>fieldBits | high.words[k]*highFactor&^math.MaxUint32
	}
}

// setFields sets the fields of the column, which must be zero.
func (c column) setFields(values []uint64) {
	for i, value := range values {
		c.words[i*c.stride] |= value << (c.shift % 64)
	}
}

// decodeKeys sets the node's fields, which must be zero, in at most decodeGroupSize states. The key of state i starts at
// keys[offsets[i]].
func (n *treeNode) decodeKeys(states []uint64, width int, keys, offsets []uint64) {
	if n.isWholeState {
		for i, offset := range offsets {
			copyWords(states[i*width:], keys[offset:][:width])
		}
		return
	}
	var buffer [decodeGroupSize]uint64
	values := buffer[:len(offsets)]
	for i, child := range n.children {
		words, shift := keys[i/2:], uint(i%2*fieldBits)
		for j, offset := range offsets {
			values[j] = uint64(uint32(words[offset] >> (shift % 64)))
		}
		if child.dictionary == nil {
			getFieldColumn(states, width, child.field).setFields(values)
		} else {
			child.decodeIndices(states, width, values)
		}
	}
}

// decodeIndices is decodeKeys for indices into the node's dictionary. It overwrites them.
func (n *treeNode) decodeIndices(states []uint64, width int, indices []uint64) {
	for i := range indices {
		indices[i] *= uint64(n.dictionary.Width)
	}
	n.dictionary.mu.RLock()
	defer n.dictionary.mu.RUnlock()
	prefetchWords(n.dictionary.records.Items, indices)
	n.decodeKeys(states, width, n.dictionary.records.Items, indices)
}
