package crosscheck

import (
	"strings"
	"testing"

	"bmc/bmc"
	"bmc/engine"
	"bmc/engine/replay"
	"bmc/tla/eval"
)

func TestEngineDisagreements(t *testing.T) {
	newViolation := func(property string, steps int) bmc.Result {
		return bmc.Result{Verdict: bmc.Violation, Property: property, Depth: steps - 1, Trace: make([]replay.Step, steps+1),
			Failure: &engine.Failure{Cause: engine.Violation, States: make([]eval.State, steps+1)}}
	}
	for _, test := range []struct {
		a, b     bmc.Result
		expected string
	}{
		{newViolation("P", 3), newViolation("P", 3), ""},
		{newViolation("P", 3), bmc.Result{Verdict: bmc.Unknown, Depth: 2}, ""},
		{newViolation("P", 3), bmc.Result{Verdict: bmc.Unknown, Depth: 3}, "a finds the violation of P at step 3, which b misses"},
		{newViolation("P", 4), newViolation("P", 3), "b finds the violation of P at step 3, which a misses"},
		{newViolation("P", 3), newViolation("Q", 3), "a finds the violation of P at step 3, but b finds the violation of Q at step 3"},
		{bmc.Result{Levels: []int64{1, 2}}, bmc.Result{Levels: []int64{1, 2, 3}}, ""},
		{bmc.Result{Levels: []int64{1, 2}}, bmc.Result{Levels: []int64{1, 3}}, "at step 1, a counts 2 new states and b counts 3"},
	} {
		test.a.Engine, test.b.Engine = "a", "b"
		var report Report
		results := []bmc.Result{test.a, test.b}
		for i := range results {
			report.compareEngine(&results[i], results)
		}
		var actual []string
		for _, d := range report.Disagreements {
			actual = append(actual, d.Message)
		}
		if strings.Join(actual, "\n") != test.expected {
			t.Errorf("got %q, expected %q", actual, test.expected)
		}
	}
}
