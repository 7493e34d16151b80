package report

import (
	"fmt"
	"io"
	"math"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"bmc/bmc"
)

const (
	// progressDelay is the time before the first update is shown on a terminal.
	progressDelay = 300 * time.Millisecond
	// logInterval is the time between two updates in any other output.
	logInterval = 30 * time.Second
	// rateInterval is the time over which the rate of new states is averaged.
	rateInterval = 2 * time.Second
)

// StatusLine shows progress: on a terminal as a line that each update overwrites, and otherwise as a new line every
// logInterval. It is safe for concurrent use.
type StatusLine struct {
	mu         sync.Mutex
	out        io.Writer
	isTerminal bool
	started    time.Time
	isVisible  bool
	lastLogged time.Duration // since started
	// rateStart is the update from which the next rate is measured, and rate is in states per second.
	rateStart bmc.Progress
	rate      float64
}

// NewStatusLine returns a status line on w whose elapsed time starts now.
func NewStatusLine(w io.Writer) *StatusLine {
	return &StatusLine{out: w, isTerminal: IsTerminal(w), started: time.Now()}
}

// ShowProgress shows the progress of one check.
func (s *StatusLine) ShowProgress(progress bmc.Progress) {
	text := "starting"
	if progress.Depth >= 0 {
		text = fmt.Sprintf("depth %d complete", progress.Depth)
	}
	if rate := s.measureRate(progress); progress.States > 0 {
		text += fmt.Sprintf(", %s states, %s/s, frontier %s", abbreviateCount(float64(progress.States)), abbreviateCount(rate), abbreviateCount(float64(progress.Frontier)))
	}
	s.show(text + ", " + humanize.IBytes(progress.Memory))
}

// measureRate returns the recent number of new states per second.
func (s *StatusLine) measureRate(progress bmc.Progress) float64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	stateCount, elapsed := progress.States-s.rateStart.States, progress.Elapsed-s.rateStart.Elapsed
	switch {
	case stateCount < 0 || elapsed <= 0: // a search has restarted
		s.rateStart = progress
	case elapsed >= rateInterval:
		s.rateStart, s.rate = progress, float64(stateCount)/elapsed.Seconds()
	case s.rateStart.Elapsed == 0:
		s.rate = float64(stateCount) / elapsed.Seconds()
	}
	return s.rate
}

// abbreviateCount abbreviates count, as in 12.3M, so that the line fits in 80 columns.
func abbreviateCount(count float64) string {
	return strings.ReplaceAll(humanize.SIWithDigits(math.Round(count), 1, ""), " ", "")
}

// ShowCount shows the progress of a batch of checks.
func (s *StatusLine) ShowCount(done, total int) { s.show(fmt.Sprintf("%d of %d done", done, total)) }

// show ignores write errors, since a failed progress update is not an error of the check.
func (s *StatusLine) show(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch elapsed := time.Since(s.started); {
	case s.isTerminal && elapsed >= progressDelay:
		s.erase()
		_, _ = fmt.Fprintf(s.out, "%s, %s", text, FormatDuration(elapsed))
		s.isVisible = true
	case !s.isTerminal && elapsed >= s.lastLogged+logInterval:
		_, _ = fmt.Fprintf(s.out, "progress: %s, %s\n", text, FormatDuration(elapsed))
		s.lastLogged = elapsed
	}
}

// Write erases the status line and writes text in its position.
func (s *StatusLine) Write(text []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.erase()
	_, err := io.WriteString(s.out, EscapeControlCharacters(string(text)))
	return len(text), err
}

// Clear erases the status line and resets the elapsed time.
func (s *StatusLine) Clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.erase()
	s.started, s.lastLogged, s.rateStart = time.Now(), 0, bmc.Progress{}
}

func (s *StatusLine) erase() {
	if s.isVisible {
		_, _ = io.WriteString(s.out, "\r\x1b[K")
		s.isVisible = false
	}
}
