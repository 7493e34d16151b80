// Package procmem measures the memory of this process.
package procmem

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/metrics"
	"strings"
)

// MeasureResidentBytes returns the memory that this process holds. On Linux that includes its mappings outside the Go
// heap, and all its descendants, such as a solver that a launcher script started.
func MeasureResidentBytes() uint64 {
	if resident := measureProcessTree("self"); resident > 0 {
		return resident
	}
	mapped, released := readRuntimeBytes()
	return mapped - released
}

// MeasureFileBytes returns the part of this process's own resident memory that is mapped from files.
func MeasureFileBytes() uint64 { return readStatm("self").shared }

// readRuntimeBytes returns the memory that the Go runtime has mapped, and the part of it that it has released.
func readRuntimeBytes() (mapped, released uint64) {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64(), samples[1].Value.Uint64()
}

func measureProcessTree(pid string) uint64 {
	total := readStatm(pid).resident
	childLists, _ := filepath.Glob("/proc/" + pid + "/task/*/children") // the pattern is valid
	for _, path := range childLists {
		children, _ := os.ReadFile(path) // the thread may have exited
		for child := range strings.FieldsSeq(string(children)) {
			total += measureProcessTree(child)
		}
	}
	return total
}

// statm holds fields of /proc/PID/statm, in bytes. See proc_pid_statm(5).
type statm struct{ size, resident, shared, data uint64 }

// readStatm returns zeros if the process has exited or there is no /proc.
func readStatm(pid string) statm {
	text, _ := os.ReadFile("/proc/" + pid + "/statm")
	var size, resident, shared, data, unused uint64
	_, _ = fmt.Sscan(string(text), &size, &resident, &shared, &unused, &unused, &data)
	pageSize := uint64(os.Getpagesize())
	return statm{size * pageSize, resident * pageSize, shared * pageSize, data * pageSize}
}
