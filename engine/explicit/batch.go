package explicit

import (
	"cmp"
	"slices"
	"sync/atomic"
)

const (
	// flushWordCount is the approximate size at which emitted states are inserted. It keeps the buffers in the L1 cache.
	flushWordCount = 1024
	// sequencesPerBatch is the number of sequence numbers of one batch. It starts a new one after each failing step.
	sequencesPerBatch = 1 << 16
)

// Batch is a range of the states of one level, and collects a worker's results for them.
type Batch struct {
	// Depth is the depth of the states, or -1 in Worker.Initialize.
	Depth int
	// FirstIndex is the index of state 0 in its level.
	FirstIndex int
	// IsLastLevel is true if the successors are beyond the bound, so that emitted states and FailStep are ignored.
	IsLastLevel bool

	worker   Worker
	inserter Inserter
	pass     *pass
	width    int
	ids      []StateID // a subslice of the frontier
	labels   []uint32
	words    []uint64
	pending  Transitions // emitted, and not yet inserted
	err      error

	stateFailure, stepFailure *pendingFailure
}

// pendingFailure is a failure whose trace is the path to a state, followed by next if that is not nil.
type pendingFailure struct {
	Reason
	depth, index int
	next         []uint64
	// position orders the failures of one depth and rank. For the failure of a state it is 2*index+1. For that of a step
	// it is a Sequence during the expansion, and then twice the number of new states that were generated before it.
	position uint64
}

// selectFailure returns the failure to report, and a if they are tied. Either may be nil.
func selectFailure(a, b *pendingFailure) *pendingFailure {
	if a == nil || b != nil && cmp.Or(cmp.Compare(b.Rank, a.Rank), cmp.Compare(b.position, a.position)) < 0 {
		return b
	}
	return a
}

// load makes b the pass's batch with the given number.
func (b *Batch) load(p *pass, number int) error {
	b.pass, b.Depth, b.IsLastLevel, b.FirstIndex = p, p.depth, p.depth >= p.task.Bound, number*p.batchSize
	b.pending.Sequence, b.pending.FirstSource = p.firstSequence+Sequence(number)*sequencesPerBatch, b.FirstIndex
	b.stateFailure, b.stepFailure = nil, nil
	b.ids = p.frontier.ids.Items[b.FirstIndex:min(b.FirstIndex+p.batchSize, p.frontier.len())]
	if p.space.HasLabels {
		b.labels = p.frontier.labels.Items[b.FirstIndex:][:len(b.ids)]
	}
	b.words = resize(b.words, len(b.ids)*b.width)
	return p.visited.LoadStates(b.words, b.ids)
}

// Len returns the number of states.
func (b *Batch) Len() int { return len(b.ids) }

// Words returns the concatenation of the states. It is valid until the worker returns.
func (b *Batch) Words() []uint64 { return b.words }

// State returns state i. It is valid until the worker returns.
func (b *Batch) State(i int) []uint64 { return b.words[i*b.width : (i+1)*b.width : (i+1)*b.width] }

// Labels returns the label of the transition that first generated each state. It requires Space.HasLabels.
func (b *Batch) Labels() []uint32 { return b.labels }

// LevelSize returns the number of states in the batch's level.
func (b *Batch) LevelSize() int { return b.pass.frontier.len() }

// IsStopped reports whether the search has ended, so that the worker should return.
func (b *Batch) IsStopped() bool {
	return b.err != nil || b.pass.isStopped.Load() || b.pass.isAborted.Load()
}

// Emit adds a transition from the batch's state source to a copy of target.
func (b *Batch) Emit(source int, target []uint64) {
	targets, sources := b.Reserve(1)
	copy(targets, target)
	sources[0] = uint32(source)
}

// Reserve is equivalent to count calls of Emit. The caller must fill both slices before it uses the batch again.
func (b *Batch) Reserve(count int) (targets []uint64, sources []uint32) {
	return b.ReserveLabeled(count, 0)
}

// ReserveLabeled is Reserve for transitions with a label.
func (b *Batch) ReserveLabeled(count int, label uint32) (targets []uint64, sources []uint32) {
	t := &b.pending
	if len(t.States)+len(t.Sources) >= flushWordCount && len(t.Sources) >= b.pass.minFlushSize {
		b.flush()
	}
	first := len(t.Sources)
	t.States, t.Sources = resize(t.States, (first+count)*b.width), resize(t.Sources, first+count)
	if b.pass.space.HasLabels {
		t.Labels = resize(t.Labels, first+count)
		labels := t.Labels[first:]
		for i := range labels {
			labels[i] = label
		}
	}
	return t.States[first*b.width:], t.Sources[first:]
}

// flush inserts the pending transitions. After an error, it only discards them.
func (b *Batch) flush() {
	t := &b.pending
	if len(t.Sources) > 0 && !b.IsLastLevel && b.err == nil {
		b.err = b.insertPending()
		if b.Depth < 0 && b.pass.visited != nil {
			b.pass.reportProgress(0)
		}
	}
	t.States, t.Sources, t.Labels = t.States[:0], t.Sources[:0], t.Labels[:0]
}

func (b *Batch) insertPending() error {
	t := &b.pending
	if err := b.pass.task.WaitUntilRunnable(b.pass.ctx); err != nil {
		return err
	}
	if b.pass.omitsTargets {
		return b.checkTargets()
	}
	if b.worker.Canonicalize != nil {
		if err := b.worker.Canonicalize(t.States); err != nil {
			return err
		}
	}
	if keyWidth := b.pass.space.KeyWidth; keyWidth == 0 {
		t.Keys = t.States
	} else {
		t.Keys = resize(t.Keys, len(t.Sources)*keyWidth)
		if err := b.worker.ComputeKeys(t.Keys, t.States, b.Depth+1); err != nil {
			return err
		}
	}
	return b.inserter.Insert(t)
}

// Drop removes state i from its level. It is neither counted nor expanded, even if it is generated again.
func (b *Batch) Drop(i int) {
	index := b.FirstIndex + i
	atomic.OrUint64(&b.pass.dropped[index/64], 1<<(index%64))
}

// Fail reports a failure of state i, at the batch's depth.
func (b *Batch) Fail(i int, reason Reason) {
	if b.stateFailure == nil || reason.Rank <= b.stateFailure.Rank {
		index := b.FirstIndex + i
		b.stateFailure = selectFailure(b.stateFailure, &pendingFailure{reason, b.Depth, index, nil, uint64(2*index + 1)})
	}
}

// FailStep reports a failure at the next depth: of the step from state source to target, of a target that is not
// emitted, or, if target is nil, of the computation of the successors of source.
func (b *Batch) FailStep(source int, target []uint64, reason Reason) {
	if b.IsLastLevel || b.stepFailure != nil && b.stepFailure.Rank <= reason.Rank {
		return
	}
	b.stepFailure = b.newStepFailure(source, target, reason)
	// The new sequence number separates the states that were generated before the failure from those after it.
	b.flush()
	if (b.pending.Sequence+1)%sequencesPerBatch != 0 {
		b.pending.Sequence++
	}
}

// Abort is like FailStep, but ends the search without looking for a failure of lower rank. Which of several such
// failures is reported depends on timing. The workers still receive the level's other batches, with IsStopped true.
func (b *Batch) Abort(source int, target []uint64, reason Reason) {
	p := b.pass
	p.isAborted.Store(true)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.abortFailure = selectFailure(p.abortFailure, b.newStepFailure(source, target, reason))
}

func (b *Batch) newStepFailure(source int, target []uint64, reason Reason) *pendingFailure {
	return &pendingFailure{reason, b.Depth, b.FirstIndex + source, slices.Clone(target), uint64(b.pending.Sequence)}
}

// resize returns s with the given length. It keeps the elements of s, and the added ones are unspecified.
func resize[T any](s []T, length int) []T {
	if length > cap(s) {
		s = slices.Grow(s, length-len(s))
	}
	return s[:length]
}
