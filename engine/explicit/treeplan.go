package explicit

import (
	"cmp"
	"math/bits"
	"slices"

	"bmc/internal/wordhash"
)

const (
	// lookupBytes is the memory for each state that a dictionary must save to be worth the time of its lookups.
	lookupBytes = 1.0
	// maxTreeHeight bounds the time of the planning, and the number of dictionaries.
	maxTreeHeight = 4
)

// treePlanner chooses a compression tree from a random sample of states. Which fields share a part decides the
// compression: a part whose fields are independent of each other has nearly as many values as there are states. Its
// choice affects only time and memory.
type treePlanner struct {
	sample     []uint64
	width      int
	stateCount float64 // of the population from which the sample was drawn
	counters   []valueCounter
}

// valueCounter is a slot of the hash table that counts the values of a part.
type valueCounter struct{ tag, count uint32 }

// fieldSet is a candidate part.
type fieldSet struct {
	fields []int
	// hashes holds, for each state of the sample, the XOR of the hashes of those fields.
	hashes []uint64
}

func newTreePlanner(sample []uint64, width int, stateCount int64) *treePlanner {
	counterCount := 2 << bits.Len(uint(len(sample)/width))
	return &treePlanner{sample, width, float64(stateCount), make([]valueCounter, counterCount)}
}

func (p *treePlanner) newFieldSet(fields ...int) *fieldSet {
	set := &fieldSet{hashes: make([]uint64, len(p.sample)/p.width)}
	for _, field := range fields {
		p.toggleField(field, set)
	}
	return set
}

// toggleField adds field to each of the sets that lacks it, and removes it from the others.
func (p *treePlanner) toggleField(field int, sets ...*fieldSet) {
	for _, set := range sets {
		if index := slices.Index(set.fields, field); index >= 0 {
			set.fields = slices.Delete(set.fields, index, index+1)
		} else {
			set.fields = append(set.fields, field)
		}
		for i := range set.hashes {
			value := uint32(p.sample[i*p.width+field/2] >> (field % 2 * fieldBits))
			set.hashes[i] ^= wordhash.Mix(0, wordhash.Mix(uint64(field)<<fieldBits, uint64(value)))
		}
	}
}

// estimateValueCount estimates the distinct values of a part in the population, from the numbers of values that the
// sample has once and twice (Chao and Lin, 2012).
func (p *treePlanner) estimateValueCount(set *fieldSet) float64 {
	clear(p.counters)
	var atLeast [4]int // the number of values that occur more than i times; the last element is unused
	mask := uint64(len(p.counters) - 1)
	for _, hash := range set.hashes {
		index, tag := hash&mask, uint32(hash>>fieldBits)
		for p.counters[index].tag != tag && p.counters[index].count != 0 {
			index = (index + 1) & mask
		}
		count := p.counters[index].count
		atLeast[min(count, 3)]++
		p.counters[index] = valueCounter{tag, count + 1}
	}
	once, twice := float64(atLeast[0]-atLeast[1]), float64(atLeast[1]-atLeast[2])
	sampleSize := float64(len(set.hashes))
	if once == 0 || sampleSize >= p.stateCount {
		return float64(atLeast[0])
	}
	return float64(atLeast[0]) + once*once/(2*twice+once*sampleSize/(p.stateCount-sampleSize))
}

// estimateKeyCount returns the size of the dictionary of a part. A single field needs none.
func (p *treePlanner) estimateKeyCount(set *fieldSet) float64 {
	if len(set.fields) == 1 {
		return 0
	}
	return p.estimateValueCount(set)
}

// estimateNodeBytes returns the cost of the dictionary of an inner node.
func (p *treePlanner) estimateNodeBytes(node *treeNode) float64 {
	keyBytes := float64(wordBytes*node.getKeyWidth() + dictionarySlotBytes)
	return keyBytes*p.estimateValueCount(p.newFieldSet(node.listFields()...)) + lookupBytes*p.stateCount
}

// estimateTreeBytes returns the cost of the dictionaries below node.
func (p *treePlanner) estimateTreeBytes(node *treeNode) (bytes float64) {
	for _, inner := range node.listInnerNodes() {
		bytes += p.estimateNodeBytes(inner)
	}
	return bytes
}

// planRoot returns a tree for states of at least two words. The last child of its root is an inner node.
func (p *treePlanner) planRoot() *treeNode {
	root := p.planPair(listAllFields(p.width), maxTreeHeight)
	if root.children[1].children == nil {
		slices.Reverse(root.children)
	}
	return root
}

// planPair returns a node with two children.
func (p *treePlanner) planPair(fields []int, height int) *treeNode {
	left, right := p.splitFields(fields)
	return &treeNode{children: []*treeNode{p.planNode(left, height-1), p.planNode(right, height-1)}}
}

// planNode returns a flat node or a pair, whichever is estimated to be smaller.
func (p *treePlanner) planNode(fields []int, height int) *treeNode {
	flat := newFlatNode(fields)
	if len(fields) <= 2 || height <= 1 {
		return flat
	}
	flatBytes := p.estimateNodeBytes(flat)
	if flatBytes < 3*lookupBytes*p.stateCount {
		return flat
	}
	pair := p.planPair(fields, height)
	if p.estimateNodeBytes(pair)+p.estimateTreeBytes(pair) < flatBytes {
		return pair
	}
	return flat
}

// splitFields divides at least two fields into two parts with few values. It starts from the best cut of the fields in
// their own order or in the order of their numbers of values, and then moves single fields while that helps.
func (p *treePlanner) splitFields(fields []int) (leftFields, rightFields []int) {
	valueCounts := map[int]float64{}
	for _, field := range fields {
		valueCounts[field] = p.estimateValueCount(p.newFieldSet(field))
	}
	byValueCount := slices.SortedFunc(slices.Values(fields), func(a, b int) int { return cmp.Compare(valueCounts[b], valueCounts[a]) })
	bestCost := 3 * p.stateCount
	for _, order := range [][]int{slices.Sorted(slices.Values(fields)), byValueCount} {
		left, right := p.newFieldSet(), p.newFieldSet(order...)
		for i, field := range order[:len(order)-1] {
			p.toggleField(field, left, right)
			if i > 0 && valueCounts[field] == 1 {
				continue
			}
			if cost := p.estimateKeyCount(left) + p.estimateKeyCount(right); cost < bestCost {
				bestCost, leftFields, rightFields = cost, order[:i+1], order[i+1:]
			}
		}
	}
	left, right := p.newFieldSet(leftFields...), p.newFieldSet(rightFields...)
	for _, field := range slices.Repeat(byValueCount, 2) {
		if valueCounts[field] == 1 {
			continue
		}
		p.toggleField(field, left, right)
		if cost := p.estimateKeyCount(left) + p.estimateKeyCount(right); cost < bestCost && len(left.fields) > 0 && len(right.fields) > 0 {
			bestCost = cost
		} else {
			p.toggleField(field, left, right)
		}
	}
	return left.fields, right.fields
}
