package lemma

import (
	"context"
	"sync"

	"bmc/circuit/transition"
	"bmc/internal/throttle"
)

// maxEagerDepth is the depth up to which Invariants stores the lemmas of each depth that it passes. They are stronger
// than the invariants, so an unrolling that comes later needs them, but a summary of every depth would take too long.
const maxEagerDepth = 64

// Database mines the lemmas of one machine on demand, once for all the engines that search it. It is safe for
// concurrent use.
type Database struct {
	Machine *transition.Machine

	mu    sync.Mutex
	miner *miner // created by the first request
	// summaries are in ascending order of depth. Each also holds at every smaller depth.
	summaries []summary
	isStale   bool // the miner has found pairs since the last summary
}

type summary struct {
	depth  int
	lemmas transition.Lemmas
}

// NewDatabase returns a database that has mined nothing yet.
func NewDatabase(m *transition.Machine) *Database { return &Database{Machine: m} }

// AtDepth returns lemmas that hold in every state within depth steps, and whether they hold at every depth. It returns
// no lemmas if the miner exceeded its work limit or ctx was canceled.
func (d *Database) AtDepth(ctx context.Context, limiter *throttle.WorkerLimiter, depth int) (lemmas transition.Lemmas, isInvariant bool) {
	for d.advance(ctx, limiter, func(n *miner) bool { return n.depth < depth }) {
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.miner.stopped {
		d.summarize()
	}
	for i, s := range d.summaries {
		isInvariant = d.miner.atFixpoint && i == len(d.summaries)-1
		if s.depth >= depth || isInvariant {
			return s.lemmas, isInvariant
		}
	}
	return transition.Lemmas{}, false
}

// Invariants returns lemmas that hold at every depth, and are inductive together with the machine's groups. It returns
// none if the miner reaches no fixpoint within invariantWork.
func (d *Database) Invariants(ctx context.Context, limiter *throttle.WorkerLimiter) transition.Lemmas {
	for d.advance(ctx, limiter, func(n *miner) bool { return n.work < invariantWork }) {
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.miner.atFixpoint {
		return transition.Lemmas{}
	}
	d.summarize()
	return d.summaries[len(d.summaries)-1].lemmas
}

// advance mines one more depth if there is one and isNeeded is true, and reports whether it did. The lock is held for
// one depth only, so that a request for a small depth does not wait for the fixpoint, and never during a pause.
func (d *Database) advance(ctx context.Context, limiter *throttle.WorkerLimiter, isNeeded func(*miner) bool) bool {
	_ = limiter.WaitUntilRunnable(ctx) // the miner detects a cancellation
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.miner == nil {
		d.miner = newMiner(d.Machine)
	}
	n := d.miner
	if n.atFixpoint || n.stopped || !isNeeded(n) {
		return false
	}
	n.advance(ctx)
	d.isStale = d.isStale || n.changed
	if n.depth <= maxEagerDepth && !n.stopped {
		d.summarize()
	}
	return true
}

// summarize stores the lemmas of the miner's current depth, unless they are stored already.
func (d *Database) summarize() {
	var lemmas transition.Lemmas
	if count := len(d.summaries); count > 0 {
		last := d.summaries[count-1]
		if last.depth == d.miner.depth {
			return
		}
		lemmas = last.lemmas
		if last.depth > maxEagerDepth {
			d.summaries = d.summaries[:count-1]
		}
	}
	if d.isStale {
		lemmas, d.isStale = d.miner.summarize(), false
	}
	lemmas.Disabled = d.miner.disabled
	d.summaries = append(d.summaries, summary{d.miner.depth, lemmas})
}
