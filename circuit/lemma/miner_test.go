package lemma_test

import (
	"slices"
	"testing"

	"bmc/circuit"
	"bmc/circuit/circuittest"
	"bmc/circuit/lemma"
	"bmc/circuit/transition"
)

func TestLemmasHoldInReachableStates(t *testing.T) {
	pairs, atFixpoint := 0, 0
	for seed := range uint64(400) {
		sys := circuittest.Random(seed)
		sys.Checks = nil
		levels := circuittest.Solve(sys).Levels
		for _, bit := range sys.Bits { // keeps every bit in the machine
			sys.Checks = append(sys.Checks, circuit.Check{CheckPoint: circuit.OnState, Bad: bit.Now})
		}
		m := transition.Flatten(sys)
		database, isInvariant := lemma.NewDatabase(m), false
		if seed%2 == 0 { // another engine has already mined to the fixpoint
			database.Invariants(t.Context(), nil)
		}
		var states []circuit.State
		for depth := range len(levels) + 3 {
			if depth < len(levels) {
				states = append(states, levels[depth]...)
			}
			var lemmas transition.Lemmas
			lemmas, isInvariant = database.AtDepth(t.Context(), nil, depth)
			pairs += len(lemmas.Pairs)
			for _, clause := range lemmas.Clauses() {
				for _, state := range states {
					holds := func(l circuit.Lit) bool { return state.Bits[m.Latches[transition.Index(l)]] != l.Negated() }
					if !slices.ContainsFunc(clause, holds) {
						t.Fatalf("seed %d, depth %d: %v is false in %v", seed, depth, clause, state.Bits)
					}
				}
			}
		}
		if isInvariant {
			atFixpoint++
		}
	}
	if pairs < 400 || atFixpoint < 360 {
		t.Errorf("only %d pairs were found, and %d miners reached a fixpoint", pairs, atFixpoint)
	}
}

// TestSemaphoreLemmasAreLinear checks that the mutual exclusion of n processes is one lemma, not one for each pair.
func TestSemaphoreLemmasAreLinear(t *testing.T) {
	const processCount = 40
	c := circuit.New()
	sys := &circuit.System{Circuit: c, Expandable: circuit.True, Allowed: circuit.True, Init: []circuit.Update{{Guard: circuit.True}}}
	for range processCount + 1 { // bit 0 is the semaphore
		sys.Bits = append(sys.Bits, circuit.StateBit{Now: c.Var(), Next: c.Var()})
	}
	for i := 1; i <= processCount; i++ {
		sys.Updates = append(sys.Updates,
			circuit.Update{Guard: sys.Bits[0].Now.Not(), Writes: []circuit.Write{{Bit: 0, Value: circuit.True}, {Bit: i, Value: circuit.True}}},
			circuit.Update{Guard: sys.Bits[i].Now, Writes: []circuit.Write{{Bit: 0, Value: circuit.False}, {Bit: i, Value: circuit.False}}})
		sys.Checks = append(sys.Checks, circuit.Check{CheckPoint: circuit.OnState, Bad: sys.Bits[i].Now})
	}
	lemmas := lemma.NewDatabase(transition.Flatten(sys)).Invariants(t.Context(), nil)
	expected := []circuit.Lit{transition.Latch(0).Not()}
	for i := 1; i <= processCount; i++ {
		expected = append(expected, transition.Latch(i))
	}
	if len(lemmas.Pairs) > 0 || len(lemmas.AtMostOne) != 1 || !slices.Equal(lemmas.AtMostOne[0], expected) {
		t.Errorf("expected only the clique %v, actual %+v", expected, lemmas)
	}
}
