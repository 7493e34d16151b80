//go:build !linux

package procmem

// MeasureAvailableAddressSpace reports no limit, because the size of the address space is read only on Linux.
func MeasureAvailableAddressSpace() (available uint64, isLimited bool) { return 0, false }
