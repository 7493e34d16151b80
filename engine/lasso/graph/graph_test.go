package graph

import (
	"fmt"
	"reflect"
	"testing"

	"bmc/engine"
	"bmc/tla/temporal"
	"bmc/tla/tlatest"
)

func translateSpec(t *testing.T, body, config string) *temporal.Spec {
	t.Helper()
	spec, err := temporal.Translate(t.Context(), tlatest.Load(t, "EXTENDS Integers, TLC\n"+body, "SPECIFICATION Spec PROPERTY Prop "+config).Model)
	if err != nil {
		t.Fatal(err)
	}
	return spec
}

func runSearch(t *testing.T, spec *temporal.Spec, workerCount int) engine.Outcome[engine.Failure] {
	t.Helper()
	task := engine.Task{Bound: engine.Unbounded, Workers: workerCount, Depths: &engine.DepthTracker{}, Memory: engine.NewMemoryBudget(1 << 30)}
	outcome, err := Run(t.Context(), spec, task)
	if err != nil || task.Memory.Reserved() != 0 {
		t.Fatalf("error %v, and %d bytes still reserved", err, task.Memory.Reserved())
	}
	return outcome
}

// An atom is evaluated on a step before the search knows whether the step's target is within the constraints.
func TestAtomErrorsAndConstraints(t *testing.T) {
	const specFormat = `VARIABLE x
Next == x' = (x + 1) %% 4 \/ (x = 2 /\ x' = 0)
Spec == x = 0 /\ [][Next]_x /\ WF_x(Next)
Fail == <<>>[1]
Within == %s
Prop == %s`
	for _, c := range []struct {
		constraint, property string
		errorStateCount      int // zero for a proof
	}{
		{`TRUE`, `[]<>(x # 3 \/ Fail)`, 4},
		{`x < 3`, `[]<>(x # 3 \/ Fail)`, 0},
		{`TRUE`, `[]<><<x' # 3 \/ x # 2 \/ Fail>>_x`, 4},
		{`x < 3`, `[]<><<x' # 3 \/ x # 2 \/ Fail>>_x`, 0},
		// The target is within the constraint at the depth at which it is first reached.
		{`TLCGet("level") < 4`, `[]<><<x' # 0 \/ x # 2 \/ Fail>>_x`, 4},
	} {
		outcome := runSearch(t, translateSpec(t, fmt.Sprintf(specFormat, c.constraint, c.property), "CONSTRAINT Within"), 1)
		f := outcome.Failure
		if c.errorStateCount == 0 && !outcome.Proved || c.errorStateCount > 0 && (f == nil || f.Cause != engine.LivenessError || len(f.States) != c.errorStateCount) {
			t.Errorf("%+v: actual %+v with the failure %+v", c, outcome, f)
		}
	}
}

func TestLassoIsIndependentOfWorkerCount(t *testing.T) {
	spec := translateSpec(t, `VARIABLE count
Next == \E p \in 1..5 : count' = [count EXCEPT ![p] = IF @ = 5 THEN 4 ELSE @ + 1]
Spec == count = [p \in 1..5 |-> 0] /\ [][Next]_count /\ WF_count(Next)
Within == count[1] # count[2] + 3
Prop == []<>(\E p \in 1..5 : count[p] < 4)`, "CONSTRAINT Within")
	expected := runSearch(t, spec, 1).Failure
	if expected == nil || expected.Loop != 20 || len(expected.States) != 23 {
		t.Fatalf("actual %+v, expected a stem of 20 steps and a loop of 2", expected)
	}
	if actual := runSearch(t, spec, 4).Failure; !reflect.DeepEqual(actual, expected) {
		t.Errorf("actual %+v, expected %+v", actual, expected)
	}
}
