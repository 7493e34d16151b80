package ic3_test

import (
	"testing"

	"bmc/circuit/circuittest"
	"bmc/engine"
	"bmc/engine/enginetest"
	"bmc/engine/ic3"
	"bmc/solver"
)

func TestRandomSystems(t *testing.T) {
	enginetest.CheckRandomSystems(t, ic3.Run, solver.Backend{}, 600)
}

func TestRandomSystemsOnZ3(t *testing.T) {
	enginetest.CheckRandomSystems(t, ic3.Run, enginetest.RequireZ3(t), 12)
}

func TestDeep(t *testing.T) { enginetest.CheckDeepSystems(t, ic3.Run, solver.Backend{}) }

func TestIntegers(t *testing.T) { enginetest.CheckIntegerSystems(t, ic3.Run) }

func TestLongCounterexampleIsReported(t *testing.T) {
	system, task := circuittest.Counter(6, 50, 45), enginetest.NewTask(engine.Unbounded)
	reportCount := 0
	task.ReportLongFailure = func(failure *engine.CircuitFailure) {
		reportCount++
		if err := circuittest.Replay(system, failure.Check, failure.Trace); err != nil {
			t.Error(err)
		}
		if safeDepth := task.Depths.SafeDepth(); safeDepth >= len(failure.Trace.States)-2 {
			t.Errorf("the failure was reported only when depth %d was safe", safeDepth)
		}
	}
	actual, err := ic3.Run(t.Context(), engine.NewCircuitProblem(system), task)
	if err != nil || actual.Failure == nil || reportCount != 1 {
		t.Errorf("expected one report and a failure, actual %d and %+v, %v", reportCount, actual, err)
	}
}
