package procmem

import (
	"math"

	"golang.org/x/sys/unix"
)

// MeasureAvailableAddressSpace returns how much memory the process can use under RLIMIT_AS and RLIMIT_DATA, if either
// is set. The first also counts what the Go runtime reserves for its own tables, which is more than a gigabyte.
func MeasureAvailableAddressSpace() (available uint64, isLimited bool) {
	available = math.MaxUint64
	for _, resource := range []int{unix.RLIMIT_AS, unix.RLIMIT_DATA} {
		var limit unix.Rlimit
		if err := unix.Getrlimit(resource, &limit); err != nil || limit.Cur == unix.RLIM_INFINITY {
			continue
		}
		usage := readStatm("self")
		used := usage.size
		if resource == unix.RLIMIT_DATA {
			used = usage.data
		}
		heapBytes, _ := readRuntimeBytes()
		overhead := used - min(used, heapBytes)
		available, isLimited = min(available, limit.Cur-min(limit.Cur, overhead)), true
	}
	return available, isLimited
}
