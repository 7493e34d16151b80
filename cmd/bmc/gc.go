package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// initialHeapGoal is the heap size of the first collection. Most checks finish before that.
	initialHeapGoal = 48 << 20
	// runtimeHeapGoal is the runtime's smallest heap goal at a GC percentage of 100.
	runtimeHeapGoal = 4 << 20
	// minHeadroom is the least that the heap may grow between two collections, and minGCPercent the same in percent.
	minHeadroom, minGCPercent = 24 << 20, 12
)

// tuneGarbageCollector makes the heap's growth between collections proportional to the cost of a collection, unless
// GOGC is set. That cost depends only on the objects with pointers. Values, circuits and clauses have none and are most
// of a large heap, so the default, which lets the whole heap double, would waste memory.
func tuneGarbageCollector() {
	if os.Getenv("GOGC") == "" {
		setGCPercentForOneCycle(100 * initialHeapGoal / runtimeHeapGoal)
	}
}

func setGCPercentForOneCycle(percent int) {
	debug.SetGCPercent(percent)
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/total:bytes"}}
		metrics.Read(samples)
		setGCPercentForOneCycle(chooseGCPercent(samples[0].Value.Uint64(), samples[1].Value.Uint64()))
	}, struct{}{})
}

func chooseGCPercent(liveBytes, scannedBytes uint64) int {
	headroom := max(min(2*scannedBytes, liveBytes), minHeadroom)
	return max(int(100*headroom/max(liveBytes, runtimeHeapGoal)), minGCPercent)
}
