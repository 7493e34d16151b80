package engine_test

import (
	"errors"
	"slices"
	"testing"

	"bmc/engine"
	"bmc/tla/eval"
	"bmc/tla/tlatest"
)

func TestDepthViews(t *testing.T) {
	var notified []int
	shared := &engine.DepthTracker{OnDepthSafe: func(depth int) { notified = append(notified, depth) }}
	first, second, sampling := shared.NewView(true), shared.NewView(true), shared.NewView(false)
	first.MarkDepthSafe(2)
	second.MarkDepthSafe(2)
	sampling.MarkDepthSafe(9)
	if sampling.SafeDepth() != 2 || !first.IsAhead() || second.IsAhead() {
		t.Errorf("expected depth 2 from the first view, actual %d", sampling.SafeDepth())
	}
	second.MarkDepthSafe(3)
	if first.IsAhead() || !second.IsAhead() || !slices.Equal(notified, []int{2, 3}) {
		t.Errorf("expected depth 3 from the second view, actual notifications %v", notified)
	}
}

func TestMemoryAccounts(t *testing.T) {
	budget := engine.NewMemoryBudget(100)
	first, second := budget.NewAccount(), budget.NewAccount()
	if err := errors.Join(first.Reserve(60), second.Reserve(60)); err != nil || !budget.TakeShortage() {
		t.Errorf("expected two reservations that fit separately to cause a shortage, actual %v", err)
	}
	if err := first.Reserve(41); !errors.Is(err, engine.ErrMemory) || first.Reserved() != 60 {
		t.Errorf("expected ErrMemory and 60 bytes, actual %v and %d", err, first.Reserved())
	}
	second.Release(60)
	budget.ReportShortage(true)
	if !budget.TakeShortage() || budget.TakeShortage() {
		t.Error("expected a reported shortage to be taken once")
	}
}

func TestFailurePrecedence(t *testing.T) {
	const spec = `VARIABLE x
Init == x = 0
Next == x' = x
Inv == x = 0
Live == <>(x = 1)
Stable == [][x' = x]_x`
	model := tlatest.Load(t, spec, "INIT Init NEXT Next INVARIANT Inv PROPERTIES Live Stable").Model
	newFailure := func(cause engine.Cause, check, stateCount int) *engine.Failure {
		return &engine.Failure{Cause: cause, Check: check, States: make([]eval.State, stateCount)}
	}
	ordered := []*engine.Failure{
		newFailure(engine.Deadlock, 0, 1),
		newFailure(engine.StepAssertion, 0, 1),
		newFailure(engine.StepError, 0, 1),
		newFailure(engine.ConstraintError, 0, 2),
		newFailure(engine.CheckError, 0, 2),
		newFailure(engine.Violation, 0, 2),
		newFailure(engine.LivenessError, 0, 2),
		newFailure(engine.Lasso, 0, 2),
		newFailure(engine.CheckError, 1, 2),
		newFailure(engine.Violation, 1, 2),
		newFailure(engine.Deadlock, 0, 2),
	}
	for i, later := range ordered[1:] {
		if engine.CompareFailures(model, ordered[i], later) >= 0 {
			t.Errorf("expected %+v to precede %+v", ordered[i], later)
		}
	}
}
