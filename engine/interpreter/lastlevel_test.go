package interpreter

import (
	"testing"

	"bmc/engine"
	"bmc/tla/ir"
	"bmc/tla/symmetry"
)

// TestOmittedLastLevel compares the search of a portfolio, which does not store the level at its bound, with one that does.
func TestOmittedLastLevel(t *testing.T) {
	const spec = `CONSTANTS A, B
VARIABLES n, step, owner
Init == n \in 1..70000 /\ step = 0 /\ owner \in {A, B}
Next == step + n # 70001 /\ step' = 1 /\ owner' \in {A, B} /\ n' \in {n, 1} /\ (n = 1 => step = 0)
Holds == step < 2
Fails == step = 0 \/ n # 500
Errs == 1 \div (step * (n - 400) + 1 - step) < 9
Inside == step = 0
Shallow == TLCGet("level") = step + 1
`
	for _, test := range []struct {
		config    string
		isOmitted bool
	}{
		{"INVARIANT Holds CHECK_DEADLOCK FALSE", true},
		{"INVARIANT Holds", true},
		{"INVARIANT Holds CONSTRAINT Inside", true},
		{"INVARIANT Holds Fails", true},
		{"INVARIANT Errs Fails", true},
		{"INVARIANT Fails CONSTRAINT Errs", true},
		{"INVARIANT Shallow CHECK_DEADLOCK FALSE", false},
	} {
		model := loadModel(t, spec, "CONSTANTS A = A B = B "+test.config)
		expected := runSearch(t, model, 1, unreducedSearch)
		if f := expected.Failure; f != nil && f.Depth() != 1 {
			t.Fatalf("%s: the failure has depth %d, expected 1", test.config, f.Depth())
		}
		actual := runInPortfolio(t, model, nil)
		if formatVerdict(actual) != formatVerdict(engine.Outcome[engine.Failure]{Failure: expected.Failure}) || test.isOmitted == (len(actual.Levels) == 2) {
			t.Errorf("%s: actual %s with the levels %v, expected %s", test.config, formatVerdict(actual), actual.Levels, formatVerdict(expected))
		}
		if test.config == "INVARIANT Holds" {
			reduced := runInPortfolio(t, model, engine.NewReduction(symmetry.Find(model)))
			if formatVerdict(reduced) != formatVerdict(expected) {
				t.Errorf("under symmetry: actual %s, expected %s", formatVerdict(reduced), formatVerdict(expected))
			}
		}
	}
}

func runInPortfolio(t *testing.T, model *ir.Model, reduction *engine.Reduction) engine.Outcome[engine.Failure] {
	t.Helper()
	outcome, err := Run(t.Context(), model, engine.Task{Bound: 1, Workers: 2, Depths: &engine.DepthTracker{}, InPortfolio: true, Reduction: reduction})
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}
