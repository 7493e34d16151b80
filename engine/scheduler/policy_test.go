package scheduler

import (
	"math"
	"slices"
	"testing"

	"bmc/engine"
)

// simulate applies the policy for the given seconds. Slot 0 enumerates a million states a core-second, of totalStates.
func simulate(statuses []status, seconds, totalStates float64) []status {
	const workerCount = 2
	statuses = slices.Clone(statuses)
	for range int(seconds / tickInterval.Seconds()) {
		statuses = chargeTime(statuses, tickInterval.Seconds(), workerCount)
		statuses[0].remainingTime = totalStates/1e6 - statuses[0].cpuTime
		weights := computeWeights(statuses)
		for i, workers := range allocateWorkers(statuses, workerCount) {
			statuses[i].weight, statuses[i].workers = weights[i], workers
		}
	}
	return statuses
}

func newStatus(r role, maxWorkers int) status {
	return status{role: r, isActive: true, maxWorkers: maxWorkers, weight: 1, aheadDepth: -1}
}

func TestSolverShare(t *testing.T) {
	for _, c := range []struct {
		name                     string
		totalStates              float64
		aheadDepth               int
		minFraction, maxFraction float64
	}{
		{"the leader needs 20 core-seconds", 20e6, -1, 0.1, 0.25},
		{"the state space is huge", 1e15, -1, 0.26, 0.32},
		{"the solver is ahead", 20e6, aheadDepthMargin, 0.48, 0.5},
	} {
		statuses := []status{newStatus(circuitEnumeratorRole, 2), newStatus(primarySolverRole, 1)}
		statuses[1].aheadDepth = c.aheadDepth
		statuses = simulate(statuses, 10, c.totalStates)
		total := statuses[0].cpuTime + statuses[1].cpuTime
		if fraction := statuses[1].cpuTime / total; fraction < c.minFraction || fraction > c.maxFraction || total < 19.9 {
			t.Errorf("%s: the solver had %.3f of %.2f core-seconds", c.name, fraction, total)
		}
	}
}

func TestGoalsShareEqually(t *testing.T) {
	statuses := []status{newStatus(evaluatorRole, 2), newStatus(primarySolverRole, 1), newStatus(evaluatorRole, 2)}
	statuses[2].goal = livenessGoal
	if actual := simulate(statuses, 10, 1e15)[2].cpuTime; math.Abs(actual-10) > 0.1 {
		t.Errorf("expected 10 core-seconds for liveness, actual %.2f", actual)
	}
}

func TestAllocationLimits(t *testing.T) {
	statuses := []status{newStatus(evaluatorRole, 8), newStatus(primarySolverRole, 1), newStatus(secondarySolverRole, 1)}
	statuses[0].isActive = false
	if actual := allocateWorkers(statuses, 8); !slices.Equal(actual, []int{0, 1, 1}) {
		t.Errorf("expected one worker for each solver, actual %v", actual)
	}
}

func TestEvictionOrder(t *testing.T) {
	statuses := []status{newStatus(primarySolverRole, 1), newStatus(circuitEnumeratorRole, 2), newStatus(evaluatorRole, 2)}
	statuses[2].remainingTime = 100
	if actual := selectEviction(statuses); actual != 2 {
		t.Errorf("expected the slower enumerating engine, actual %d", actual)
	}
	statuses[2].isActive = false
	for memoryFraction, expected := range map[float64]int{0.1: 0, 0.7: 1} {
		statuses[1].memoryFraction = memoryFraction
		if actual := selectEviction(statuses); actual != expected {
			t.Errorf("with %v of the memory in the leader: expected %d, actual %d", memoryFraction, expected, actual)
		}
	}
	if actual := selectEviction(statuses[1:]); actual != -1 {
		t.Errorf("expected the last engine to continue, actual %d", actual)
	}
}

func TestStateCountEstimate(t *testing.T) {
	doubling := engine.Progress{States: 63, Levels: []int64{1, 2, 4, 8, 16, 32}}
	if actual := estimateStateCount(doubling, 8); actual < 400 || actual > 511 {
		t.Errorf("expected nearly 511 states within 8 steps, actual %v", actual)
	}
	shrinking := engine.Progress{States: 310, Levels: []int64{160, 80, 40, 20, 10}}
	if actual := estimateStateCount(shrinking, engine.Unbounded); actual > 400 {
		t.Errorf("expected the search to end soon, actual %v states", actual)
	}
}
