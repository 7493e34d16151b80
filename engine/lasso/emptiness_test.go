package lasso_test

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"bmc/bmc"
	"bmc/bmc/bmctest"
	"bmc/engine"
	"bmc/engine/registry"
	"bmc/engine/scheduler"
)

// With larger counters than enumeration allows, many stems and loop edges are found after their targets were expanded.
func TestBFSAgreesOnLargerRandomSpecs(t *testing.T) {
	for seed := range uint64(*specCount) {
		body, config := generator{rand.New(rand.NewPCG(seed, 3))}.generateSpec()
		body = strings.NewReplacer("% 3", "% 7", "x + y < 4", "x + y < 9").Replace(body)
		model := bmctest.Load(t, body, config).Model
		for _, bound := range []bmc.Bound{bmc.Steps(int(seed % 12)), bmc.Unbounded()} {
			expected := bmc.CheckModel(t.Context(), model, bmc.Options{Engine: "interpret", Solver: "embedded", Bound: bound})
			actual := bmc.CheckModel(t.Context(), model, bmc.Options{Engine: "bfs", Solver: "embedded", Bound: bound})
			if formatOutcome(actual) != formatOutcome(expected) || actual.Exit != expected.Exit {
				t.Fatalf("seed %d: bfs gives %s, and interpret %s\n%s\n%s", seed, formatResult(actual), formatResult(expected), body, config)
			}
		}
	}
}

// Each case reaches a part of the emptiness check that the generated specs are too small for.
func TestEmptinessCheckLimits(t *testing.T) {
	const counter = `VARIABLE x  Next == x' = (x + 1) % 70  Spec == x = 0 /\ [][Next]_x /\ WF_x(Next)  `
	const grid = `VARIABLES x, y  vars == <<x, y>>  `
	for _, c := range []struct{ name, body, expected string }{
		{"too many tableau states, satisfied", counter + `P == \A n \in 0..68 : x = n ~> x = n + 1`, "ok"},
		{"too many tableau states, violated", counter + `P == \A n \in 0..69 : x = n ~> x = n + 1`, "13 P 70 loop 0"},
		{"more than 64 atoms", counter + `P == \E n \in 0..69 : <>[](x # n)`, "13 P 70 loop 0"},
		{"a saturated in-degree", grid + `Next == IF x = 0 /\ y = 0 THEN x' = 1 /\ y' = 0 ELSE x' = 0 /\ y' = 0
			Spec == x \in 0..99 /\ y \in 0..99 /\ [][Next]_vars /\ WF_vars(Next)  P == <>(x < 0)`, "13 P 2 loop 0"},
		{"a long chain of initial states", grid + `Next == x < 49 /\ y' = (y + 1) % 50 /\ x' = IF y = 49 THEN x + 1 ELSE x
			Spec == x \in 0..49 /\ y \in 0..49 /\ [][Next]_vars /\ WF_vars(Next)  P == <>(x = 49) /\ (x + y = 0 ~> x = 49)`, "ok"},
		{"a loop after a long chain", grid + `Next == y' = (y + 1) % 50 /\ x' = IF y = 49 /\ x < 49 THEN x + 1 ELSE x
			Spec == x \in 0..49 /\ y \in 0..49 /\ [][Next]_vars /\ WF_vars(Next)  P == <>(x < 0)`, "13 P 50 loop 0"},
		{"a stem that reaches expanded states", `VARIABLE x
			Next == (x = 0 /\ x' \in {1, 4}) \/ (x \in {1, 2, 4, 5} /\ x' = x + 1) \/ (x = 3 /\ x' = 2) \/ (x = 6 /\ x' = 1)
			Spec == x = 0 /\ [][Next]_x /\ WF_x(Next)  P == x = 6 ~> x = 0`, "13 P 7 loop 5"},
		{"one step of two fair actions", `VARIABLE x  A == x' = 1 - x  B == x' = IF x = 0 THEN 1 ELSE 2 * x - 2
			Spec == x = 0 /\ [][A \/ B]_x /\ WF_x(A) /\ WF_x(B)  P == WF_x(A) /\ WF_x(B) /\ <>[](x = 0)`, "13 P 2 loop 0"},
		{"an error in Init", `VARIABLE x  Spec == x = <<>>[1] /\ [][x' = x]_x  P == <>(x = 1)`, "75  -1"},
	} {
		for _, name := range []string{"interpret", "bfs"} {
			opts := bmctest.NewOptions(c.body, "SPECIFICATION Spec PROPERTY P CHECK_DEADLOCK FALSE")
			opts.Engine, opts.Bound = name, bmc.Unbounded()
			if actual := formatResult(bmc.Check(t.Context(), opts)); actual != c.expected {
				t.Errorf("%s: %s gives %q, not %q", c.name, name, actual, c.expected)
			}
		}
	}
}

// Each model has 4,096 states and about a million transitions.
func TestBFSStoresOnlyLoopEdges(t *testing.T) {
	const memoryLimit = 16 << 20
	const grid = `VARIABLES x, y, z  vars == <<x, y, z>>
Spec(Next) == x \in 0..15 /\ y \in 0..15 /\ z \in 0..15 /\ [][Next]_vars /\ WF_vars(Next)
Move == y' \in 0..15 /\ z' \in 0..15
Ascending == Spec(x < 15 /\ x' = x + 1 /\ Move)
Cyclic == Spec(IF x = 15 THEN x' = 15 /\ y' = 0 /\ z' = 0 ELSE x' \in {x, 15} /\ Move)
Ends == <>(x = 15)
Resets == x = 15 ~> y = 0
Settles == <>[](x = 15)`
	search := func(config string) (scheduler.Answer, error) {
		task := engine.Task{Bound: engine.Unbounded, Workers: 2, Depths: &engine.DepthTracker{}, Memory: engine.NewMemoryBudget(memoryLimit)}
		return scheduler.Run(t.Context(), registry.Engines.Select("bfs"), bmctest.Load(t, grid, "CHECK_DEADLOCK FALSE "+config).Model, task)
	}
	for _, config := range []string{"SPECIFICATION Ascending PROPERTY Ends", "SPECIFICATION Cyclic PROPERTY Resets"} {
		if answer, err := search(config); err != nil || !answer.Proved {
			t.Errorf("%s: proved %t, error %v", config, answer.Proved, err)
		}
	}
	// Here every transition is a loop edge.
	if _, err := search("SPECIFICATION Cyclic PROPERTY Settles"); !errors.Is(err, engine.ErrMemory) {
		t.Errorf("the transitions fit in %d bytes: error %v", memoryLimit, err)
	}
}
