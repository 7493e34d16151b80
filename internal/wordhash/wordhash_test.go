package wordhash

import (
	"slices"
	"testing"
)

// Packed states differ in a few adjacent bits at an arbitrary offset, and a table indexes them by the high bits.
func TestHighBitsAreUniform(t *testing.T) {
	const bucketBits, expectedLoad = 8, 256
	for shift := range 57 {
		var loads [1 << bucketBits]int
		for i := range uint64(len(loads) * expectedLoad) {
			loads[Sum([]uint64{i % 256 << shift, i / 256 << shift})>>(64-bucketBits)]++
		}
		if low, high := slices.Min(loads[:]), slices.Max(loads[:]); low < expectedLoad/2 || high > expectedLoad*3/2 {
			t.Errorf("shift %d: loads from %d to %d, expected about %d", shift, low, high, expectedLoad)
		}
	}
}
