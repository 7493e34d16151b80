package main

import "testing"

func TestChooseGCPercent(t *testing.T) {
	for _, c := range []struct {
		name                string
		liveMiB, scannedMiB uint64
		expected            int
	}{
		{"a small heap grows by minHeadroom", 8, 4, 300},
		{"a heap of pointers doubles", 200, 150, 100},
		{"a heap with few pointers grows less", 400, 50, 25},
		{"a heap without pointers grows by minGCPercent", 1024, 1, minGCPercent},
	} {
		if actual := chooseGCPercent(c.liveMiB<<20, c.scannedMiB<<20); actual != c.expected {
			t.Errorf("%s: actual %d%%, expected %d%%", c.name, actual, c.expected)
		}
	}
}
