package report

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"bmc/bmc"
)

func TestProgressIsLoggedAtIntervals(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		status := NewStatusLine(&log)
		for second := int64(1); second <= 65; second++ {
			time.Sleep(time.Second)
			progress := bmc.Progress{Depth: int(second / 10), Elapsed: time.Duration(second) * time.Second, Memory: 300 << 20}
			if second > 40 {
				progress.States, progress.Frontier = 1_250_000*(second-40), 950
			}
			status.ShowProgress(progress)
		}
		expected := "progress: depth 3 complete, 300 MiB, " + FormatDuration(30*time.Second) + "\n" +
			"progress: depth 6 complete, 25M states, 1.2M/s, frontier 950, 300 MiB, " + FormatDuration(time.Minute) + "\n"
		if log.String() != expected {
			t.Errorf("actual %q, expected %q", log.String(), expected)
		}
	})
}

func TestProgressOverwritesItsLineOnTerminal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var terminal strings.Builder
		status := NewStatusLine(&terminal)
		status.isTerminal = true
		status.ShowCount(0, 2)
		time.Sleep(time.Second)
		status.ShowProgress(bmc.Progress{Depth: 4, Elapsed: time.Second, States: 12_300, Frontier: 2000, Memory: 20 << 20})
		status.Clear()
		expected := "depth 4 complete, 12.3k states, 12.3k/s, frontier 2k, 20 MiB, " + FormatDuration(time.Second) + "\r\x1b[K"
		if terminal.String() != expected {
			t.Errorf("actual %q, expected %q", terminal.String(), expected)
		}
	})
}
