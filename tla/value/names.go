package value

import (
	"cmp"
	"math"
	"sync"
	"sync/atomic"
)

// nameTable numbers the texts of strings and model values in the order in which they are first interned.
type nameTable struct {
	mu          sync.RWMutex
	indexByText map[string]uint64
	texts       []string
	bytes       atomic.Int64
	sealedCount atomic.Uint64 // names from this index on sort alphabetically
	// modelTypes holds the first character of each typed model value, by the index of its name. It is replaced on each
	// change, so that comparisons take no lock.
	modelTypes atomic.Pointer[[]byte]
}

// nameOverhead is the approximate number of bytes that the map and the slice use for a name.
const nameOverhead = 64

func (n *nameTable) init() {
	n.indexByText = map[string]uint64{}
	n.sealedCount.Store(math.MaxUint64)
}

func (n *nameTable) intern(text string) uint64 {
	n.mu.Lock()
	defer n.mu.Unlock()
	number, ok := n.indexByText[text]
	if !ok {
		number = uint64(len(n.texts))
		n.indexByText[text] = number
		n.texts = append(n.texts, text)
		n.bytes.Add(int64(len(text)) + nameOverhead)
	}
	return number
}

func (n *nameTable) setModelType(index uint64, modelType byte) {
	n.mu.Lock()
	defer n.mu.Unlock()
	types := make([]byte, len(n.texts))
	if old := n.modelTypes.Load(); old != nil {
		copy(types, *old)
	}
	types[index] = modelType
	n.modelTypes.Store(&types)
}

func (n *nameTable) getModelType(typed Value) byte { return (*n.modelTypes.Load())[typed.payload()] }

func (n *nameTable) hasTypedModels() bool { return n.modelTypes.Load() != nil }

// Intern fixes the position of a name in TLC's order of strings, model values and fields: the first interned sorts
// first.
func (s *Store) Intern(name string) { s.names.intern(name) }

// Seal marks the end of loading. Names interned later sort after the others and alphabetically, so that their order
// does not depend on which worker interned them first. Only the first call has an effect.
func (s *Store) Seal() {
	s.names.mu.Lock()
	defer s.names.mu.Unlock()
	s.names.sealedCount.CompareAndSwap(math.MaxUint64, uint64(len(s.names.texts)))
}

// String is the string with this text.
func (s *Store) String(text string) Value {
	return Value(s.names.intern(text)<<tagBits) | Value(KindString)
}

// Model is the model value with this name. A name such as p_1 is typed by its first character.
func (s *Store) Model(name string) Value {
	v := Value(s.names.intern(name)<<tagBits) | Value(KindModel)
	if len(name) > 2 && name[1] == '_' {
		v |= flagBit
		s.names.setModelType(v.payload(), name[0])
	}
	return v
}

// Text is the text of a string or the name of a model value.
func (s *Store) Text(v Value) string {
	s.names.mu.RLock()
	defer s.names.mu.RUnlock()
	return s.names.texts[v.payload()]
}

func (s *Store) compareNames(a, b Value) int {
	if min(a, b).payload() >= s.names.sealedCount.Load() {
		return cmp.Compare(s.Text(a), s.Text(b))
	}
	return cmp.Compare(a, b)
}
