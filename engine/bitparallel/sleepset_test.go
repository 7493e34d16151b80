package bitparallel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"bmc/circuit"
	"bmc/engine"
)

// Updates that read and write one or two bits are often independent, and cover every kind of dependence.
func TestSleepSetsPreserveStates(t *testing.T) {
	for seed := range uint64(1500) {
		r := rand.New(rand.NewPCG(seed, 1))
		sys, _ := newCounterSystem(7)
		literal := func() circuit.Lit {
			return []circuit.Lit{circuit.True, sys.Bits[r.IntN(len(sys.Bits))].Now ^ circuit.Lit(r.IntN(2))}[r.IntN(2)]
		}
		// In some systems the set of updates needs several words.
		sys.Updates = make([]circuit.Update, 8<<r.IntN(5))
		for range 8 {
			u := circuit.Update{Guard: literal()}
			for _, bit := range r.Perm(len(sys.Bits))[:1+r.IntN(2)] {
				u.Writes = append(u.Writes, circuit.Write{Bit: bit, Value: literal() ^ circuit.Const(r.IntN(4) == 0)})
			}
			sys.Updates[r.IntN(len(sys.Updates))] = u
		}
		sys.Expandable = sys.Circuit.Or(literal(), literal())
		expected, _, _ := runReferenceSearch(sys, []circuit.State{{Bits: make([]bool, len(sys.Bits))}}, engine.Unbounded)
		if actual, err := runFromZero(t, sys); err != nil || !slices.Equal(actual.Levels, expected) {
			t.Fatalf("seed %d: actual %v, %v; expected %v", seed, actual.Levels, err, expected)
		}
	}
}
