package scheduler

import (
	"slices"

	"bmc/engine"
)

// The policy is a set of pure functions of the slots' statuses: they read no clock and modify no argument.

// status is what the policy knows of one slot. Times are in core-seconds.
type status struct {
	goal     goalKind
	role     role
	isActive bool
	// workers is the number that the slot has now, and maxWorkers the number that it can use.
	workers, maxWorkers int
	bound               int
	progress            engine.Progress
	// aheadDepth is the goal's safe depth if this slot was the first to reach it, and otherwise -1.
	aheadDepth     int
	memoryFraction float64

	// weight determines the slot's part of the workers, relative to the other slots of its goal.
	weight  float64
	cpuTime float64
	// credit is the time that the slot was due by its weight and has not had.
	credit float64
	estimate
}

func (s status) enumerates() bool { return s.role == evaluatorRole || s.role == circuitEnumeratorRole }

func (s status) usesSolver() bool {
	return s.role == primarySolverRole || s.role == secondarySolverRole
}

// chargeTime returns the statuses after elapsed seconds with their current workers. The goals that have an active slot
// are due equal parts of workerCount, which each divides by weight.
func chargeTime(statuses []status, elapsed float64, workerCount int) []status {
	totalWeights := map[goalKind]float64{}
	for _, s := range statuses {
		if s.isActive {
			totalWeights[s.goal] += s.weight
		}
	}
	charged := slices.Clone(statuses)
	for i, s := range statuses {
		used := elapsed * float64(s.workers)
		charged[i].cpuTime += used
		if s.isActive {
			due := elapsed * float64(workerCount) / float64(len(totalWeights)) * s.weight / totalWeights[s.goal]
			charged[i].credit = min(max(s.credit+due-used, -maxCredit), maxCredit)
		}
	}
	return charged
}

// findLeader returns the index of the goal's active enumerating slot with the least remaining time, or -1. The evaluator
// wins a tie.
func findLeader(statuses []status, goal goalKind) int {
	leader := -1
	for i, s := range statuses {
		if s.goal != goal || !s.isActive || !s.enumerates() {
			continue
		}
		if leader < 0 || s.remainingTime < statuses[leader].remainingTime || s.remainingTime == statuses[leader].remainingTime && s.role == evaluatorRole {
			leader = i
		}
	}
	return leader
}

// estimateTimeSaved returns the time that the goal would save if an engine other than its leader answered now.
func estimateTimeSaved(statuses []status, goal goalKind) float64 {
	spent := 0.0
	for _, s := range statuses {
		if s.goal == goal {
			spent += s.cpuTime
		}
	}
	leader := findLeader(statuses, goal)
	if leader < 0 {
		return maxSavingFactor * spent
	}
	return min(max(statuses[leader].remainingTime, minSavingFactor*spent), maxSavingFactor*spent)
}

// shouldAdmitAllEngines reports whether the goal has no evaluator left, or the other engines are worth their setupCost.
func shouldAdmitAllEngines(statuses []status, goal goalKind) bool {
	return findLeader(statuses, goal) < 0 || shares[circuitEnumeratorRole].timeFraction*estimateTimeSaved(statuses, goal) >= setupCost
}

// computeWeights returns the new weight of each slot. It falls with the square of the time that a slot has used beyond
// its share.
func computeWeights(statuses []status) []float64 {
	weights := make([]float64, len(statuses))
	for i, s := range statuses {
		if i == findLeader(statuses, s.goal) {
			weights[i] = 1
			continue
		}
		share := shares[s.role]
		dueRatio := share.timeFraction * estimateTimeSaved(statuses, s.goal) / (s.cpuTime + minTime)
		maxWeight := max(share.maxWeight, initialBoost/(s.cpuTime+setupCost))
		weights[i] = min(max(dueRatio*dueRatio, minWeight), maxWeight)
		// Without a bound, a greater depth of the search for lassos brings no proof closer.
		isDepthUseful := s.goal == safetyGoal || s.bound != engine.Unbounded
		if isDepthUseful && s.usesSolver() && s.aheadDepth >= findEnumeratedDepth(statuses, s.goal)+aheadDepthMargin {
			weights[i] = max(weights[i], aheadWeight)
		}
	}
	return weights
}

// allocateWorkers returns the number of workers of each slot for the next tick. It gives the workers one at a time to
// the active slot that has the most credit left.
func allocateWorkers(statuses []status, workerCount int) []int {
	workers := make([]int, len(statuses))
	getRemainingCredit := func(i int) float64 { return statuses[i].credit - float64(workers[i])*tickInterval.Seconds() }
	for range workerCount {
		next := -1
		for i, s := range statuses {
			if s.isActive && workers[i] < s.maxWorkers && (next < 0 || getRemainingCredit(i) > getRemainingCredit(next)) {
				next = i
			}
		}
		if next < 0 {
			break
		}
		workers[next]++
	}
	return workers
}

// selectEviction returns the index of the slot to stop when memory is short, or -1 if every goal has only one kind of
// engine left. An enumerating engine that is not the leader goes first.
func selectEviction(statuses []status) int {
	for i, s := range statuses {
		if s.isActive && s.enumerates() && i != findLeader(statuses, s.goal) {
			return i
		}
	}
	for i, s := range statuses {
		leader := findLeader(statuses, s.goal)
		switch {
		case !s.isActive || !s.usesSolver() || leader < 0:
		case statuses[leader].memoryFraction > minEvictedFraction:
			return leader
		default:
			return i
		}
	}
	return -1
}
