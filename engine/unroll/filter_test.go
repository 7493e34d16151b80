package unroll_test

import (
	"testing"

	"bmc/circuit/circuittest"
	"bmc/circuit/lemma"
	"bmc/circuit/transition"
	"bmc/engine/enginetest"
	"bmc/engine/unroll"
	"bmc/solver"
)

func TestPreservedCheckNeverFailsFirst(t *testing.T) {
	count := 0
	for seed := range uint64(400) {
		sys := circuittest.Random(seed)
		expected, m := circuittest.Solve(sys), transition.Flatten(sys)
		lemmas := lemma.NewDatabase(m).Invariants(t.Context(), nil)
		for _, check := range unroll.NewInductiveCheckFilter(m, enginetest.NewTask(1), solver.Backend{}).RemainingChecks() {
			preserved, err := unroll.IsPreserved(t.Context(), m, lemmas, check, solver.Backend{})
			if err != nil || preserved && check == expected.Check && expected.Depth > 0 {
				t.Fatalf("seed %d, check %d: actual %v, %v", seed, check, preserved, err)
			}
			if preserved {
				count++
			}
		}
	}
	if count < 40 {
		t.Errorf("only %d checks were preserved", count)
	}
}
