package bmc

import (
	"fmt"
	"testing"

	"bmc/bmc/vary"
	"bmc/tla/coverpoint"
	"bmc/tla/tlatest"
)

// The checks that replace the evaluator on a large model give the same depths with every engine.
func TestSearchWithChecks(t *testing.T) {
	model := tlatest.Load(t, `EXTENDS Integers
VARIABLE x
Init == x = 0
Up == x' = IF x < 3 THEN x + 1 ELSE IF x = 9 THEN 8 ELSE 0
Stay(n) == x = n /\ x' = n
Dead(n) == x = n + 4 /\ x' = 0
Next == Up \/ \E n \in 2..x : Stay(n) \/ Dead(n)
Inv == (x = 2 => TRUE) /\ (x = 5 => FALSE)
Falls == [][x' < x => x = 3]_x`, "INIT Init NEXT Next INVARIANT Inv PROPERTY Falls").Model
	points := coverpoint.List(model, coverpoint.Action, coverpoint.Change, coverpoint.Branch, coverpoint.Antecedent)
	for _, name := range []string{"interpret", "bfs", "unroll", "ic3"} {
		s := coverageSearch{model: vary.RemoveChecks(model), interruptions: map[*coverpoint.Point]*Result{}}
		s.opts, s.recorder = Options{Bound: Steps(6), Engine: name, Solver: "embedded"}, coverpoint.NewRecorder(s.model, points, false)
		s.searchWithCircuit(t.Context())
		for pending := s.listPending(); len(pending) > 0; pending = s.listPending() {
			s.searchWithChecks(t.Context(), pending)
		}
		var depths []int
		for _, point := range points {
			depths = append(depths, s.recorder.GetStatus(point).FirstDepth)
		}
		if expected := "[1 1 1 4 -1 4 3 -1 -1 -1 2 -1 4]"; fmt.Sprint(depths) != expected || len(s.interruptions) > 0 {
			t.Errorf("%s: depths %v with %d interruptions, expected %s", name, depths, len(s.interruptions), expected)
		}
	}
}
