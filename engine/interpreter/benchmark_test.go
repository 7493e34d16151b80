package interpreter

import (
	"testing"

	"bmc/engine"
)

func BenchmarkExpand(b *testing.B) {
	model := loadModel(b, `VARIABLES count, last
Init == count = [p \in 1..6 |-> 0] /\ last = 1
Next == \E p \in 1..6 : count' = [count EXCEPT ![p] = (@ + 1) % 4] /\ last' = p`, "")
	for b.Loop() {
		if outcome, err := Run(b.Context(), model, engine.Task{Bound: engine.Unbounded, Depths: &engine.DepthTracker{}}); err != nil || !outcome.Proved {
			b.Fatalf("%s, %v; expected a proof", formatVerdict(outcome), err)
		}
	}
}
