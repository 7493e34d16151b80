package bmc

import (
	"context"
	"math"
	"runtime/debug"
	"sync"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"bmc/engine"
	"bmc/internal/procmem"
)

const (
	// usableFraction is the part of a limit that the default budget allows. The rest is needed to stop the check.
	usableFraction = 0.75
	// usableAddressFraction is lower, because address space also counts garbage and reserved capacity, and because
	// the Go runtime terminates the process when it runs out.
	usableAddressFraction = 0.5
	// shortageFraction is the part of the budget above which the scheduler stops an engine, so that others can finish.
	shortageFraction = 0.75
	// exhaustedFraction is the part of the budget above which a garbage collection has freed too little to continue.
	exhaustedFraction = 0.9
	// collectionFraction is the part of the budget above which garbage is collected. The rest is for what the check
	// allocates before it has stopped.
	collectionFraction = 0.95
	// A search that is canceled for lack of memory may grow to overrunFactor times the budget, plus overrunBytes,
	// before the check ends without it.
	overrunFactor, overrunBytes = 1.15, 128 << 20
	// maxAllocationRate, in bytes per second, is how fast a check is assumed to approach the budget.
	maxAllocationRate = 2 << 30
	minPollInterval   = 5 * time.Millisecond
)

// DefaultMemory returns the default of Options.Memory: three quarters of the memory of the machine or of the process's
// control group, and at most half of the address space that `ulimit -v` and `ulimit -d` leave.
func DefaultMemory() uint64 {
	budget := getAddressSpaceBudget()
	for _, provider := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if limit, err := provider(); err == nil {
			budget = min(budget, scaleBytes(limit, usableFraction))
		}
	}
	return budget
}

// getAddressSpaceBudget is computed once, because the Go runtime reuses address space but never returns it.
var getAddressSpaceBudget = sync.OnceValue(func() uint64 {
	available, isLimited := procmem.MeasureAvailableAddressSpace()
	if !isLimited {
		return math.MaxInt64
	}
	return max(1, scaleBytes(available, usableAddressFraction))
})

func scaleBytes(bytes uint64, fraction float64) uint64 { return uint64(float64(bytes) * fraction) }

// monitorMemory measures the process until ctx is canceled, because solvers and circuits reserve nothing from memory. It
// reports a shortage when the process nears limit, and calls the budget's exhaustion handler or else cancel when it
// exceeds limit.
func monitorMemory(ctx context.Context, limit uint64, memory *engine.MemoryBudget, cancel context.CancelCauseFunc) {
	// The first collection comes early, since the memory may be the garbage of an earlier check.
	collectAbove := scaleBytes(limit, shortageFraction)
	for used := uint64(0); ; {
		secondsToLimit := float64(limit-min(used, limit)) / maxAllocationRate
		select {
		case <-ctx.Done():
			return
		case <-time.After(max(minPollInterval, time.Duration(min(secondsToLimit, pollInterval.Seconds())*float64(time.Second)))):
		}
		// The handler is read first, so that a measurement of one search never cancels the next.
		handler := memory.GetExhaustionHandler()
		used = measureMemory(memory)
		if used > collectAbove {
			debug.FreeOSMemory()
			used, collectAbove = measureMemory(memory), scaleBytes(limit, collectionFraction)
			if handler == nil || used > scaleBytes(limit, overrunFactor)+overrunBytes {
				handler = cancel
			}
			if used > scaleBytes(limit, exhaustedFraction) {
				handler(memory.NewError())
			}
		}
		memory.ReportShortage(used > scaleBytes(limit, shortageFraction))
	}
}

// measureMemory returns the memory of the process, without the pages of paging files.
func measureMemory(memory *engine.MemoryBudget) uint64 {
	used := procmem.MeasureResidentBytes()
	if memory.HasPagedAccount() {
		used -= min(used, procmem.MeasureFileBytes())
	}
	return used
}
