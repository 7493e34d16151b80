package main

import (
	"context"
	"runtime/debug"
	"time"

	"bmc/bmc"
)

// outputGracePeriod is the time that each output gets even after the timeout or an interrupt. An ordinary trace takes
// milliseconds, so only a huge one is ever truncated.
const outputGracePeriod = 500 * time.Millisecond

// outputLimit applies --timeout, --memory and interrupts to the writing of a result.
type outputLimit struct {
	// interrupt is canceled by a signal.
	interrupt context.Context
	// run is also canceled by the timeout.
	run     context.Context
	release context.CancelFunc
	// memory is the argument of --memory, or zero.
	memory uint64
}

func newOutputLimit(interrupt context.Context) outputLimit {
	return outputLimit{interrupt: interrupt, run: interrupt, release: func() {}}
}

// start applies the limits of opts, with the timeout counted from now. A command whose timeout applies to each of many checks calls it again before
// it writes.
func (l *outputLimit) start(opts bmc.Options) {
	l.release()
	l.run, l.release = opts.WithTimeout(l.interrupt)
	l.memory = opts.Memory
}

// newContext returns the context for one output. It ends with the run, but not before outputGracePeriod has passed.
// Outputs are streamed, so the memory limit only has to make the garbage collector run in time.
func (l *outputLimit) newContext() (context.Context, context.CancelFunc) {
	run, previousMemoryLimit := l.run, debug.SetMemoryLimit(-1)
	if l.memory > 0 {
		debug.SetMemoryLimit(int64(min(l.memory, uint64(previousMemoryLimit))))
	}
	ctx, cancel := context.WithCancelCause(context.Background())
	timer := time.AfterFunc(outputGracePeriod, func() {
		select {
		case <-run.Done():
			cancel(context.Cause(run))
		case <-ctx.Done():
		}
	})
	return ctx, func() {
		timer.Stop()
		cancel(nil)
		debug.SetMemoryLimit(previousMemoryLimit)
	}
}
