package bmc

import (
	"sync"
	"time"

	"bmc/engine/refinement"
	"bmc/tla/ir"
)

// Stats is the time and encoding size of a check.
type Stats struct {
	// Cleared gives the time from the start of the search to the completion of each depth.
	Cleared []DepthTime
	// The remaining fields describe the encoding of the engine that answered, and are empty if it used none.
	VariableBits []Count
	// ActionGates counts, for each action with all its arguments, the gates that it added to those before it.
	ActionGates []Count
	// Encodings is one more than the number of times that the variables' inferred domains had to be widened.
	Encodings    int
	EncodingTime time.Duration
}

// DepthTime is the time at which a depth was completed.
type DepthTime struct {
	Depth   int
	Elapsed time.Duration
}

// Count is a named quantity.
type Count struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// depthTimer records the time at which each depth is marked safe.
type depthTimer struct {
	started    time.Time
	bound      int
	mu         sync.Mutex
	depthTimes []DepthTime
}

func (s *depthTimer) recordDepth(depth int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	depth = min(depth, s.bound)
	if len(s.depthTimes) == 0 && depth >= 0 || len(s.depthTimes) > 0 && s.depthTimes[len(s.depthTimes)-1].Depth < depth {
		s.depthTimes = append(s.depthTimes, DepthTime{depth, time.Since(s.started)})
	}
}

func (s *depthTimer) buildStats(model *ir.Model, search refinement.Statistics) *Stats {
	s.mu.Lock()
	defer s.mu.Unlock()
	stats := &Stats{Cleared: s.depthTimes, Encodings: search.Rounds, EncodingTime: search.EncodingTime}
	if search.Encoding == nil {
		return stats
	}
	for i, bits := range search.Encoding.VariableBits() {
		stats.VariableBits = append(stats.VariableBits, Count{model.Vars[i].Name, bits})
	}
	indexByName := map[string]int{}
	for i, gates := range search.Encoding.ActionGates() {
		name := model.Actions[i].Name
		if _, ok := indexByName[name]; !ok {
			indexByName[name] = len(stats.ActionGates)
			stats.ActionGates = append(stats.ActionGates, Count{Name: name})
		}
		stats.ActionGates[indexByName[name]].Count += gates
	}
	return stats
}
