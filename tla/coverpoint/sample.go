package coverpoint

import (
	"sync"
	"weak"

	"bmc/tla/eval"
	"bmc/tla/value"
)

// An Observer adds every samplingInterval-th state to the sample, until that has maxSampledStates.
const samplingInterval, maxSampledStates = 61, 1 << 13

// valueSample holds the values that each variable takes in some of the visited states.
type valueSample struct {
	mu sync.Mutex
	// owner is the store of the values. Handles from different stores cannot be compared.
	owner      weak.Pointer[value.Store]
	stateCount int
	values     []map[value.Value]struct{}
}

func (s *valueSample) add(store *value.Store, state eval.State) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if owner := weak.Make(store); s.owner != owner {
		s.owner, s.stateCount, s.values = owner, 0, nil
		for range state {
			s.values = append(s.values, map[value.Value]struct{}{})
		}
	}
	if s.stateCount == maxSampledStates {
		return
	}
	s.stateCount++
	for i, v := range state {
		s.values[i][v] = struct{}{}
	}
}

// CountSampledValues returns the number of states in a sample of the observed ones, and the number of distinct values
// of each variable in that sample.
func (r *Recorder) CountSampledValues() (stateCount int, valueCounts []int) {
	s := &r.sample
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, values := range s.values {
		valueCounts = append(valueCounts, len(values))
	}
	return s.stateCount, valueCounts
}
