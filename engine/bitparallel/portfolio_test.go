package bitparallel

import (
	"slices"
	"testing"

	"bmc/circuit"
	"bmc/engine"
)

// searchSubsets searches, as in a portfolio, a system in which each step sets one of bitCount bits. Its invariant fails once
// the first badCount bits are set, and a step overflows once the first overflowCount are. Zero disables either.
func searchSubsets(t *testing.T, bitCount, bound, badCount, overflowCount int) (outcome engine.Outcome[engine.CircuitFailure], safeDepth int) {
	c := circuit.New()
	sys := &circuit.System{Circuit: c, Expandable: circuit.True, Allowed: circuit.True}
	prefixes := []circuit.Lit{circuit.True}
	for i := range bitCount {
		bit := circuit.StateBit{Now: c.Group(1, false)[0], Next: c.Group(1, false)[0]}
		sys.Bits, prefixes = append(sys.Bits, bit), append(prefixes, c.And(prefixes[i], bit.Now))
		sys.Updates = append(sys.Updates, circuit.Update{Guard: bit.Now.Not(), Writes: []circuit.Write{{Bit: i, Value: circuit.True}}})
	}
	prefixes[0] = circuit.False
	sys.Updates[0].Faults[circuit.Overflow] = prefixes[overflowCount]
	sys.Checks = []circuit.Check{{CheckPoint: circuit.OnFault, Fault: circuit.Overflow}, {CheckPoint: circuit.OnState, Bad: prefixes[badCount]}}
	problem := &engine.CircuitProblem{System: sys, InitialStates: slices.Values([]circuit.State{{Bits: make([]bool, bitCount)}}), ExpectsOverflow: true}
	task := engine.Task{Bound: bound, Workers: 2, Depths: &engine.DepthTracker{}, InPortfolio: true}
	outcome, err := Run(t.Context(), problem, task)
	if err != nil {
		t.Fatal(err)
	}
	if outcome.Failure != nil && !isValidCounterexample(sys, outcome.Failure) {
		t.Fatalf("%+v is not a counterexample", outcome.Failure)
	}
	return outcome, task.Depths.SafeDepth()
}

func TestOmittedLastLevel(t *testing.T) {
	if actual, safeDepth := searchSubsets(t, 24, 9, 10, 0); actual.Failure != nil || actual.Proved || len(actual.Levels) != 9 || safeDepth != 9 {
		t.Errorf("actual %+v with safe depth %d, expected a pass to depth 9 with 9 levels", actual, safeDepth)
	}
	if actual, safeDepth := searchSubsets(t, 24, 9, 9, 0); actual.Failure == nil || len(actual.Failure.Trace.States) != 10 || safeDepth != 8 {
		t.Errorf("actual %+v with safe depth %d, expected a failure at depth 9", actual, safeDepth)
	}
}

func TestBeamSearch(t *testing.T) {
	// Level 6 is the first that is large enough to start a beam search.
	if actual, safeDepth := searchSubsets(t, 20, engine.Unbounded, 0, 16); actual.Failure == nil || actual.Failure.Check != 0 || safeDepth != 6 {
		t.Errorf("actual %+v with safe depth %d, expected an overflow with safe depth 6", actual, safeDepth)
	}
	// The beam search reaches this violation later than the exact search does.
	if actual, _ := searchSubsets(t, 20, engine.Unbounded, 7, 0); actual.Failure == nil || len(actual.Failure.Trace.States) != 8 {
		t.Errorf("actual %+v, expected a failure at depth 7", actual)
	}
}
