//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

// readPeakBytes returns the largest resident size of the process, or of any one child that it waited for.
func readPeakBytes(state *os.ProcessState) int64 {
	unit := int64(1024)
	if runtime.GOOS == "darwin" {
		unit = 1
	}
	return unit * int64(state.SysUsage().(*syscall.Rusage).Maxrss)
}
