// Package packing converts between the evaluator's states and the words that an explicit search stores.
package packing

import (
	"fmt"
	"sync"
	"sync/atomic"

	"bmc/engine"
	"bmc/tla/eval"
	"bmc/tla/value"
)

const (
	// bias is added to a handle so that small negative integers fit in a field too.
	bias      = 1 << 26
	fieldMask = 1<<32 - 1
	// kindCount is the number of value kinds. A field that is a multiple of it would have the kind value.KindNone.
	kindCount = 8
)

// Packer stores each variable in a field of half a word. Nearly every value handle fits in one. Any other is interned,
// and the field holds its index times kindCount. Equal states have equal words. It is safe for concurrent use.
type Packer struct {
	variableCount int

	mu          sync.RWMutex
	indices     map[value.Value]uint64
	largeValues []value.Value
	isExhausted atomic.Bool
}

// NewPacker returns a packer for states of variableCount variables.
func NewPacker(variableCount int) *Packer {
	return &Packer{variableCount: variableCount, indices: map[value.Value]uint64{}}
}

// Width returns the number of words in a packed state.
func (p *Packer) Width() int { return max(1, (p.variableCount+1)/2) }

// Err returns an error if some value could not be packed. The words that were packed since then are not valid.
func (p *Packer) Err() error {
	if p.isExhausted.Load() {
		return fmt.Errorf("%w: the variables have more than %d distinct large values", engine.ErrMemory, fieldMask/kindCount)
	}
	return nil
}

// Pack writes state into words.
func (p *Packer) Pack(words []uint64, state eval.State) {
	clear(words)
	for i, v := range state {
		p.setVariable(words, i, v)
	}
}

// PackSuccessor writes into target the result of applying the transition to the packed state source.
func (p *Packer) PackSuccessor(target, source []uint64, transition eval.Transition) {
	copy(target, source)
	for writes := transition.Writes; len(writes) >= 2; writes = writes[2:] {
		p.setVariable(target, int(writes[0]), writes[1])
	}
}

// Unpack reads words into state.
func (p *Packer) Unpack(state eval.State, words []uint64) {
	for i := range state {
		field := getField(words, i)
		state[i] = value.Value(field - bias)
		if field%kindCount == 0 {
			p.mu.RLock()
			state[i] = p.largeValues[field/kindCount]
			p.mu.RUnlock()
		}
	}
}

// UnpackTrace returns the states of a sequence of packed states.
func (p *Packer) UnpackTrace(trace [][]uint64) (states []eval.State) {
	for _, words := range trace {
		state := make(eval.State, p.variableCount)
		p.Unpack(state, words)
		states = append(states, state)
	}
	return states
}

// DiffersIn reports whether the variable has different values in the packed states a and b.
func DiffersIn(a, b []uint64, variable int) bool {
	return getField(a, variable) != getField(b, variable)
}

func getField(words []uint64, variable int) uint64 {
	return words[uint(variable)/2] >> (uint(variable) % 2 * 32) & fieldMask
}

func (p *Packer) setVariable(words []uint64, variable int, v value.Value) {
	field := uint64(v + bias)
	if field > fieldMask {
		field = p.internValue(v)
	}
	word, shift := &words[uint(variable)/2], uint(variable)%2*32
	*word = *word&^(fieldMask<<shift) | field<<shift
}

// internValue returns the field for a handle that does not fit in one.
func (p *Packer) internValue(v value.Value) uint64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	index, isKnown := p.indices[v]
	if !isKnown {
		index = uint64(len(p.largeValues))
		if index*kindCount > fieldMask {
			p.isExhausted.Store(true)
			return 0
		}
		p.indices[v], p.largeValues = index, append(p.largeValues, v)
	}
	return index * kindCount
}
