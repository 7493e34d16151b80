package graph

import (
	"encoding/binary"
	"fmt"
	"slices"
	"sync"

	"bmc/engine"
	"bmc/internal/bitset"
)

// indexSet is a set of atoms or of acceptance sets.
type indexSet = bitset.Set[int]

// appendKey appends a map key for the intersection of set and mask. A nil mask contains everything.
func appendKey(key []byte, set, mask indexSet) []byte {
	for i, word := range set {
		if mask != nil {
			word &= mask[i]
		}
		key = binary.LittleEndian.AppendUint64(key, word)
	}
	return key
}

// Label identifies the description of a step: it is the index of a labelInfo.
type Label = int32

// EmptyLabel is the label of a step on which no atom holds.
const EmptyLabel Label = 0

// unlabeled is the stuttering label of a state in which an atom has an evaluation error.
const unlabeled Label = -1

// noProperty is the failedProperty of a step on which every atom has a value.
const noProperty = -1

// labelInfo describes a step.
type labelInfo struct {
	atoms   indexSet // those that are true
	process int      // see assignProcesses
	// failedProperty is the property of the first atom that has an evaluation error, or noProperty.
	failedProperty int
}

// appendKey appends a map key that identifies the step's description.
func (l labelInfo) appendKey(key []byte) []byte {
	key = binary.AppendVarint(append(key, byte(l.process)), int64(l.failedProperty))
	return appendKey(key, l.atoms, nil)
}

// labelTable interns the descriptions of steps. intern and getInfo are safe for concurrent use, and infos may be read
// between levels.
type labelTable struct {
	mu     sync.Mutex
	labels map[string]Label
	infos  []labelInfo
	unions map[[2]Label]Label
}

func newLabelTable(atomCount int) *labelTable {
	empty := labelInfo{atoms: bitset.New[int](atomCount), failedProperty: noProperty}
	return &labelTable{labels: map[string]Label{string(empty.appendKey(nil)): EmptyLabel}, infos: []labelInfo{empty}, unions: map[[2]Label]Label{}}
}

func (t *labelTable) getInfo(l Label) labelInfo {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.infos[l]
}

// unite returns the label of a step that has both a and b. It must not run concurrently with other methods.
func (t *labelTable) unite(a, b Label) (Label, error) {
	if united, isKnown := t.unions[[2]Label{a, b}]; isKnown {
		return united, nil
	}
	info := t.infos[a]
	info.atoms, info.process = slices.Clone(info.atoms), min(info.process, t.infos[b].process)
	info.atoms.Union(t.infos[b].atoms)
	united, err := t.intern(info.appendKey(nil), info)
	t.unions[[2]Label{a, b}] = united
	return united, err
}

// intern returns the label of info, whose key is given.
func (t *labelTable) intern(key []byte, info labelInfo) (Label, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	l, isKnown := t.labels[string(key)]
	if !isKnown {
		if len(t.infos) == 1<<labelBits {
			return 0, fmt.Errorf("%w: the steps have more than %d distinct valuations of the temporal formulas' atoms", engine.ErrMemory, len(t.infos))
		}
		l, info.atoms = Label(len(t.infos)), slices.Clone(info.atoms)
		t.labels[string(key)], t.infos = l, append(t.infos, info)
	}
	return l, nil
}
