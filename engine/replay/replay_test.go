package replay_test

import (
	"errors"
	"strings"
	"testing"

	"bmc/bmc/bmctest"
	"bmc/engine"
	"bmc/engine/replay"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/value"
)

const spec = `VARIABLE x
Init == x = 0
Add(n) == x < 4 /\ x' = x + n
Double == x \in {1, 2} /\ x' = 2 * x
Boom == x = 3 /\ Assert(FALSE, "boom") /\ x' = x
Next == Add(1) \/ Double \/ Add(10) \/ Boom
Small == x < 10
NotTwo == x # 2
SmallStep == [][x' < x + 5]_x
Early == TLCGet("level") < 3`

func newFailure(cause engine.Cause, check int, xs ...int64) *engine.Failure {
	f := &engine.Failure{Cause: cause, Check: check}
	for _, x := range xs {
		f.States = append(f.States, eval.State{value.Int(x)})
	}
	return f
}

func TestConfirm(t *testing.T) {
	model := bmctest.Load(t, spec, "INIT Init NEXT Next CONSTRAINT Small INVARIANTS NotTwo Early PROPERTY SmallStep").Model
	for name, test := range map[string]struct {
		failure  *engine.Failure
		expected string // the last label, or the mismatch
	}{
		"first matching action":    {newFailure(engine.Violation, 0, 0, 1, 2), "Add(1)"},
		"level":                    {newFailure(engine.Violation, 1, 0, 1, 2), "Add(1)"},
		"step property":            {newFailure(engine.Violation, 2, 0, 10), "Add(10)"},
		"deadlock":                 {newFailure(engine.Deadlock, 0, 0, 1, 2, 4), "Double"},
		"wrong start":              {newFailure(engine.Violation, 0, 2), "step 0: the state does not satisfy Init"},
		"wrong step":               {newFailure(engine.Violation, 0, 0, 2), "step 1: no action of Next makes this step"},
		"invariant holds":          {newFailure(engine.Violation, 0, 0, 1), "step 1: NotTwo holds"},
		"level too low":            {newFailure(engine.Violation, 1, 0, 1), "step 1: Early holds"},
		"step property holds":      {newFailure(engine.Violation, 2, 0, 1), "step 1: SmallStep holds"},
		"no deadlock":              {newFailure(engine.Deadlock, 0, 0), "step 0: Add is enabled"},
		"deadlock outside":         {newFailure(engine.Deadlock, 0, 0, 10), "step 1: the behavior continues outside the constraint Small"},
		"no error":                 {newFailure(engine.StepError, 0, 0), "step 0: evaluation raises no error"},
		"no error in Init":         {newFailure(engine.StepError, 0), "step 0: evaluation raises no error"},
		"no error in a check":      {newFailure(engine.CheckError, 0, 0), "step 0: evaluation raises no error"},
		"no error in a constraint": {newFailure(engine.ConstraintError, 0, 0, 10), "step 1: evaluation raises no error"},
		"no states to violate":     {newFailure(engine.Violation, 0), "step 0: the behavior has no states"},
	} {
		confirmed, err := replay.Confirm(t.Context(), model, test.failure)
		var actual string
		if mismatch, ok := errors.AsType[*replay.Mismatch](err); ok {
			actual = mismatch.Error()
		} else if err == nil {
			actual = confirmed.Trace[len(confirmed.Trace)-1].Label
		}
		if actual != test.expected {
			t.Errorf("%s: got %q (%v), expected %q", name, actual, err, test.expected)
		}
	}
}

func TestAssertionCauseFromEvaluator(t *testing.T) {
	model := bmctest.Load(t, spec, "INIT Init NEXT Next").Model
	confirmed, err := replay.Confirm(t.Context(), model, newFailure(engine.StepError, 0, 0, 1, 2, 3))
	if err != nil {
		t.Fatal(err)
	}
	if confirmed.Failure.Cause != engine.StepAssertion || !strings.Contains(confirmed.EvalError.Error(), "boom") {
		t.Errorf("got cause %d: %v", confirmed.Failure.Cause, confirmed.EvalError)
	}
}

func TestChoicesReplaceInfiniteSet(t *testing.T) {
	model := bmctest.Load(t, `VARIABLE x
Init == x = 0
Next == \E n \in Nat : x' = 2 * n
Small == x < 100`, "INIT Init NEXT Next INVARIANT Small").Model
	f := newFailure(engine.Violation, 0, 0, 100)
	f.Choices = []eval.Chooser{nil, func(*ir.Expr, value.Value) ([]value.Value, bool) { return []value.Value{value.Int(50)}, true }}
	if _, err := replay.Confirm(t.Context(), model, f); err != nil {
		t.Error(err)
	}
}
