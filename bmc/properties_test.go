package bmc

import (
	"fmt"
	"testing"

	"bmc/engine/scheduler"
	"bmc/tla/tlatest"
)

func TestPropertiesAtLimit(t *testing.T) {
	model := tlatest.Load(t, "VARIABLE x\nInit == x = 0\nNext == x' = x\nZero == x = 0\nEnds == <>(x = 1)",
		"INIT Init NEXT Next INVARIANT Zero PROPERTY Ends").Model
	for expected, safety := range map[string]scheduler.GoalStatus{
		"[{Zero proved -1} {Ends undecided 18}]":    {SafeDepth: 30, IsProved: true},
		"[{Zero holds 30} {Ends undecided 18}]":     {SafeDepth: 30},
		"[{Zero undecided 25} {Ends undecided 18}]": {SafeDepth: 25},
	} {
		r := Result{Verdict: Unknown, Bound: Steps(30), Depth: 18, Model: model, safety: &safety}
		if actual := fmt.Sprint(r.ListProperties()); actual != expected {
			t.Errorf("actual %s, expected %s", actual, expected)
		}
	}
}
