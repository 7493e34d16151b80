package unroll

import (
	"testing"

	"bmc/circuit"
	"bmc/circuit/circuittest"
	"bmc/circuit/lemma"
	"bmc/circuit/transition"
	"bmc/engine/enginetest"
)

func prove(t *testing.T, m *transition.Machine) bool {
	z3 := enginetest.RequireZ3(t)
	return proveWithSpacer(t.Context(), m, runHoudini(t.Context(), lemma.NewDatabase(m), z3), z3)
}

// TestSpacerProof sums an increasing counter. The lower bound of the sum is not k-inductive for any k.
func TestSpacerProof(t *testing.T) {
	for first, holds := range map[int64]bool{0: true, -3: false} {
		c := circuit.New()
		counter, sum := c.IntVar(), c.IntVar()
		sys := &circuit.System{
			Circuit: c, Expandable: circuit.True, Allowed: circuit.True,
			Ints: []circuit.StateInt{{Now: counter, Next: c.IntVar()}, {Now: sum, Next: c.IntVar()}},
			Init: []circuit.Update{{Guard: circuit.True, IntWrites: []circuit.IntWrite{{Value: c.IntConst(first)}}}},
			Updates: []circuit.Update{{Guard: circuit.True, IntWrites: []circuit.IntWrite{
				{Int: 0, Value: c.Arith(circuit.OpAdd, counter, c.IntConst(1))},
				{Int: 1, Value: c.Arith(circuit.OpAdd, sum, counter)},
			}}},
			Checks: []circuit.Check{{CheckPoint: circuit.OnState, Bad: c.Le(sum, c.IntConst(-6))}},
		}
		if proved := prove(t, transition.Flatten(sys)); proved != holds {
			t.Errorf("counting from %d: proved is %v", first, proved)
		}
	}
}

func TestSpacerAgreesWithBruteForce(t *testing.T) {
	for seed := range uint64(20) {
		sys := circuittest.Random(seed)
		expected, m := circuittest.Solve(sys), transition.Flatten(sys)
		if len(m.Latches) == 0 || expected.Check >= 0 && expected.Depth == 0 {
			continue
		}
		if proved := prove(t, m); proved != (expected.Check < 0) {
			t.Errorf("seed %d: proved is %v, and check %d fails", seed, proved, expected.Check)
		}
	}
}
