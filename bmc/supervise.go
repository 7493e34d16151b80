package bmc

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync/atomic"
	"time"

	"bmc/engine"
	"bmc/internal/procmem"
)

// The causes of an Unknown verdict that come from the options.
var (
	ErrTimeout = errors.New("out of time")
	ErrMemory  = engine.ErrMemory
)

const (
	// pollInterval is the time between progress reports, and the longest between memory measurements.
	pollInterval = 100 * time.Millisecond
	// shutdownTimeout is how long a canceled check may take to return before its result is built without it.
	shutdownTimeout = 600 * time.Millisecond
)

// WithTimeout applies o.Timeout to ctx, for work that spans several checks.
func (o Options) WithTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if o.Timeout <= 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, o.Timeout, fmt.Errorf("%w after %s", ErrTimeout, o.Timeout))
}

// withLimits applies the timeout and the memory budget to ctx.
func (o Options) withLimits(ctx context.Context) (context.Context, *engine.MemoryBudget, context.CancelFunc) {
	ctx, release := o.WithTimeout(ctx)
	ctx, cancel := context.WithCancelCause(ctx)
	memory := engine.NewMemoryBudget(int64(min(o.Memory, math.MaxInt64)))
	go monitorMemory(ctx, o.Memory, memory, cancel)
	return ctx, memory, release
}

// runSupervised calls run within the time and memory limits of opts, and reports its progress. run may pass
// setFallback the fields, such as Model, that the result should have if run does not return in time after a limit.
func runSupervised(ctx context.Context, opts Options, run func(ctx context.Context, task engine.Task, setFallback func(Result)) Result) Result {
	if err := opts.Validate(); err != nil {
		return NewErrorResult(err, opts.Bound)
	}
	ctx, memory, release := opts.withLimits(ctx)
	defer release()

	s := supervisor{opts: opts, started: time.Now(), done: make(chan Result, 1)}
	k, _ := opts.Bound.Steps()
	task := engine.Task{Bound: k, Workers: opts.Workers, Depths: &s.depths, Progress: &s.progress, Memory: memory, Output: opts.Output, TrustConfig: opts.TrustConfig, CountsStates: opts.CountStates}
	task.Disk = opts.newDirectory()
	defer task.Disk.Close()
	go func() {
		result, err := engine.RecoverPanic(func() (Result, error) { return run(ctx, task, s.setFallback), nil })
		if err != nil {
			result = NewErrorResult(err, opts.Bound)
		}
		s.done <- result
	}()
	result := s.waitForResult(ctx)
	result.Elapsed = time.Since(s.started)
	return result
}

type supervisor struct {
	opts     Options
	depths   engine.DepthTracker
	progress engine.ProgressTracker
	started  time.Time
	done     chan Result
	fallback atomic.Pointer[Result]
}

func (s *supervisor) setFallback(r Result) { s.fallback.Store(&r) }

func (s *supervisor) waitForResult(ctx context.Context) Result {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for {
		select {
		case result := <-s.done:
			return result
		case <-ctx.Done():
			return s.waitForShutdown(context.Cause(ctx))
		case <-ticker.C:
			if s.opts.Progress != nil {
				s.opts.Progress(s.measureProgress())
			}
		}
	}
}

func (s *supervisor) measureProgress() Progress {
	search := s.progress.Latest()
	progress := Progress{Depth: s.completedDepth(), Elapsed: time.Since(s.started), States: search.States, Memory: procmem.MeasureResidentBytes()}
	if len(search.Levels) > 0 {
		progress.Frontier = search.Levels[len(search.Levels)-1]
	}
	return progress
}

// waitForShutdown returns the check's verdict if it arrives within shutdownTimeout, and otherwise Unknown with cause.
func (s *supervisor) waitForShutdown(cause error) Result {
	result := Result{Bound: s.opts.Bound}
	select {
	case result = <-s.done:
		// In addition to cause, the error may say why other engines stopped earlier.
		if result.Verdict != Unknown || errors.Is(result.Err, cause) {
			return result
		}
	case <-time.After(shutdownTimeout):
		if fallback := s.fallback.Load(); fallback != nil {
			result = *fallback
		}
		result.Depth = s.completedDepth()
	}
	result.Verdict, result.Exit, result.Err = Unknown, ExitUnknown, cause
	return result
}

func (s *supervisor) completedDepth() int {
	k, _ := s.opts.Bound.Steps()
	return min(s.depths.SafeDepth(), k)
}
