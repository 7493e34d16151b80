package packing

import (
	"slices"
	"testing"

	"bmc/tla/eval"
	"bmc/tla/value"
)

// The integers include those on both sides of each end of a field's range.
var testValues = []value.Value{
	value.False, value.True, value.Int(0), value.Int(-1), value.Int(-1 << 22), value.Int(-1<<22 - 1),
	value.Int(1<<28 - 1<<22 - 1), value.Int(1<<28 - 1<<22), value.Int(1 << 50), value.Int(-1 << 50),
}

func TestSuccessorRoundTrip(t *testing.T) {
	p := NewPacker(3)
	source, target, expected := make([]uint64, p.Width()), make([]uint64, p.Width()), make([]uint64, p.Width())
	for _, old := range testValues {
		for _, written := range testValues {
			for variable := range 3 {
				state := eval.State{old, old, old}
				p.Pack(source, state)
				p.PackSuccessor(target, source, eval.Transition{Writes: []value.Value{value.Value(variable), written}})
				state[variable] = written
				p.Pack(expected, state)
				if actual := p.UnpackTrace([][]uint64{target})[0]; !slices.Equal(actual, state) || !slices.Equal(target, expected) {
					t.Fatalf("actual %x packed as %x, expected %x packed as %x", actual, target, state, expected)
				}
				for i := range state {
					if DiffersIn(source, target, i) != (state[i] != old) {
						t.Fatalf("DiffersIn is wrong for variable %d of %x and %x", i, source, target)
					}
				}
			}
		}
	}
}

func BenchmarkPackAndUnpack(b *testing.B) {
	state := slices.Repeat(eval.State(testValues[:4]), 3)
	p := NewPacker(len(state))
	words := make([]uint64, p.Width())
	for b.Loop() {
		p.Pack(words, state)
		p.Unpack(state, words)
	}
}
