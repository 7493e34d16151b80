package bitparallel

import "testing"

func BenchmarkExpandBatch(b *testing.B) {
	sys, initial := randomSystem(1, 40, 60)
	p, err := newPlan(b.Context(), sys, true)
	if err != nil {
		b.Fatal(err)
	}
	states, incomingUpdates := make([]uint64, laneCount*p.width), make([]uint32, laneCount)
	for lane := range laneCount {
		p.pack(states[lane*p.width:][:p.width], initial[lane%len(initial)])
	}
	e, successors, parents := newExpander(p), make([]uint64, len(states)), make([]uint32, laneCount)
	for b.Loop() {
		e.loadBatch(states, incomingUpdates)
		for update, count := range e.enabledUpdates {
			e.applyUpdate(update, successors[:count*p.width], parents[:count])
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*laneCount), "ns/state")
}

func BenchmarkPack(b *testing.B) {
	sys, initial := randomSystem(1, 40, 1)
	p := newPacking(sys)
	words := make([]uint64, p.width)
	for b.Loop() {
		p.pack(words, initial[0])
	}
}
