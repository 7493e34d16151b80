package ic3_test

import (
	"testing"

	"bmc/circuit"
	"bmc/engine"
	"bmc/engine/enginetest"
	"bmc/engine/ic3"
)

// TestParity flips two adjacent bits at a time. Even parity is inductive, but its CNF has 2^23 clauses.
func TestParity(t *testing.T) {
	const bits = 24
	c := circuit.New()
	sys, odd := &circuit.System{Circuit: c, Expandable: circuit.True, Allowed: circuit.True}, circuit.False
	for i := range bits {
		sys.Bits = append(sys.Bits, circuit.StateBit{Now: c.Var(), Next: c.Var()})
		odd = c.Iff(odd, sys.Bits[i].Now.Not())
	}
	sys.Init, sys.Checks = []circuit.Update{{Guard: circuit.True}}, []circuit.Check{{CheckPoint: circuit.OnState, Bad: odd}}
	for i := range bits - 1 {
		flips := []circuit.Write{{Bit: i, Value: sys.Bits[i].Now.Not()}, {Bit: i + 1, Value: sys.Bits[i+1].Now.Not()}}
		sys.Updates = append(sys.Updates, circuit.Update{Guard: circuit.True, Writes: flips})
	}
	actual, err := ic3.Run(t.Context(), engine.NewCircuitProblem(sys), enginetest.NewTask(engine.Unbounded))
	if err != nil || !actual.Proved || actual.Invariant != nil {
		t.Errorf("actual %+v, %v", actual, err)
	}
}
