// Package throttle lets a scheduler pause a running computation, or change how many workers it uses.
package throttle

import (
	"context"
	"math"
	"runtime"
	"sync"
	"time"
)

// yieldInterval is how often a running worker yields, so that the scheduler's goroutine runs on time while every core
// is busy. The Go runtime's own preemption takes ten times as long.
const yieldInterval = time.Millisecond

// WorkerLimiter holds the number of workers that one computation may use now. Zero pauses it. It is safe for concurrent
// use. A nil WorkerLimiter imposes no limit.
type WorkerLimiter struct {
	mu        sync.Mutex
	workers   int
	isIdle    bool
	toggled   chan struct{} // closed when a pause starts or ends; nil until a caller needs it
	lastYield time.Time
}

// NewWorkerLimiter returns a WorkerLimiter that allows the given number of workers.
func NewWorkerLimiter(workers int) *WorkerLimiter { return &WorkerLimiter{workers: workers} }

// SetWorkers changes the number of workers that are allowed.
func (l *WorkerLimiter) SetWorkers(workers int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if (workers == 0) != (l.workers == 0) && l.toggled != nil {
		close(l.toggled)
		l.toggled = nil
	}
	l.workers = workers
}

// Workers returns the number of workers that are allowed.
func (l *WorkerLimiter) Workers() int {
	if l == nil {
		return math.MaxInt
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.workers
}

// WatchPause reports whether the computation is paused, and returns a channel that is closed when that changes.
func (l *WorkerLimiter) WatchPause() (isPaused bool, toggled <-chan struct{}) {
	if l == nil {
		return false, nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.toggled == nil {
		l.toggled = make(chan struct{})
	}
	return l.workers == 0, l.toggled
}

// WaitUntilRunnable blocks while the computation is paused and ctx is not canceled. It returns context.Cause(ctx).
func (l *WorkerLimiter) WaitUntilRunnable(ctx context.Context) error {
	switch isPaused, toggled := l.WatchPause(); {
	case isPaused:
		select {
		case <-toggled:
		case <-ctx.Done():
		}
	case l != nil && l.claimYield():
		runtime.Gosched()
	}
	return context.Cause(ctx)
}

// RunIdle calls wait, which blocks on another computation. Meanwhile IsIdle is true, so that the scheduler can give the
// workers to others.
func (l *WorkerLimiter) RunIdle(wait func()) {
	l.setIdle(true)
	defer l.setIdle(false)
	wait()
}

func (l *WorkerLimiter) setIdle(isIdle bool) {
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.isIdle = isIdle
}

// IsIdle reports whether the computation is inside RunIdle.
func (l *WorkerLimiter) IsIdle() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.isIdle
}

// claimYield returns true once in each yieldInterval.
func (l *WorkerLimiter) claimYield() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.lastYield) <= yieldInterval {
		return false
	}
	l.lastYield = time.Now()
	return true
}
