package scheduler

import (
	"math"
	"slices"

	"bmc/engine"
)

// estimate is what the policy derives from the progress of an enumerating engine. Times are in core-seconds.
type estimate struct {
	// furthest is the progress with the most states, over all of the engine's restarts.
	furthest engine.Progress
	// states is the count at the last update. It falls when the engine restarts.
	states int64
	// restartTime is the engine's cpuTime at its last restart, and rate its states per core-second since then.
	restartTime, rate float64
	remainingTime     float64
}

// updateEstimates returns the statuses with estimates that include their current progress.
func updateEstimates(statuses []status) []status {
	updated := slices.Clone(statuses)
	furthest := map[goalKind]engine.Progress{}
	for i, s := range statuses {
		if !s.enumerates() {
			continue
		}
		updated[i].estimate = updateRate(s)
		if progress := updated[i].furthest; progress.States >= furthest[s.goal].States {
			furthest[s.goal] = progress
		}
	}
	for i, s := range updated {
		if s.enumerates() {
			remainingStates := estimateStateCount(furthest[s.goal], s.bound) - float64(s.states)
			updated[i].remainingTime = remainingStates/(s.rate+1) + restartPenalty*s.restartTime
		}
	}
	return updated
}

func updateRate(s status) estimate {
	e := s.estimate
	if s.progress.States >= e.furthest.States {
		e.furthest = s.progress
	}
	isEncoding := s.progress.States == 0 && s.role == circuitEnumeratorRole
	if s.progress.States < e.states || isEncoding {
		e.restartTime = s.cpuTime
	}
	timeSinceRestart := s.cpuTime - e.restartTime
	rate := float64(s.progress.States) / (timeSinceRestart + minTime)
	if timeSinceRestart < rateRetention*e.restartTime {
		rate = max(rate, e.rate)
	}
	e.states, e.rate = s.progress.States, rate
	return e
}

// findEnumeratedDepth returns the largest depth whose states an engine of the goal has counted, or 0.
func findEnumeratedDepth(statuses []status, goal goalKind) int {
	depth := 0
	for _, s := range statuses {
		if s.goal == goal {
			depth = max(depth, len(s.furthest.Levels)-1)
		}
	}
	return depth
}

// estimateStateCount extrapolates the level sizes up to bound. It assumes that their growth factor keeps falling as it
// did over the last four levels.
func estimateStateCount(p engine.Progress, bound int) float64 {
	if len(p.Levels) == 0 {
		return initialStateFactor * float64(p.States+1)
	}
	total := 0.0
	for _, size := range p.Levels {
		total += float64(size)
	}
	getSize := func(levelsBack int) float64 { return float64(max(1, p.Levels[max(0, len(p.Levels)-1-levelsBack)])) }
	growth := math.Sqrt(getSize(0) / getSize(2))
	if p.Fraction > minExpandedFraction {
		growth = min(maxGrowthChange*growth, (float64(p.States)-total)/p.Fraction/getSize(0))
	}
	earlierGrowth := math.Sqrt(getSize(2) / getSize(4))
	decay := min(maxGrowthDecay, max(minGrowthDecay, math.Sqrt(growth/earlierGrowth)))
	for depth, size := len(p.Levels), getSize(0); depth <= bound && math.Round(size) > 0 && total < maxStates; depth++ {
		size *= growth
		total += size
		growth *= decay
	}
	return max(total, minStateFactor*float64(p.States))
}
