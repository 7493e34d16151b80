package explicit

import (
	"cmp"

	"bmc/engine/explicit/partition"
)

// StateCodec converts between the words of one worker's states, which may refer to its memory, and encodings that mean
// the same in every process. An encoding has partition.VariableWidth. Equal states or keys must have equal encodings.
type StateCodec interface {
	// EncodeState and EncodeKey return an encoding, for which they may reuse buffer.
	EncodeState(buffer, state []uint64) ([]uint64, error)
	EncodeKey(buffer, key []uint64) ([]uint64, error)
	DecodeState(state, encoding []uint64) error
	// IsExhausted reports whether the worker has accumulated so much memory that a new one should replace it.
	IsExhausted() bool
}

// startBatch makes w.batch an empty batch at depth.
func (w *diskWorker) startBatch(depth int) (err error) {
	b := &w.batch
	if err := w.run.waitUntilRunnable(); err != nil {
		return err
	}
	if codec := b.worker.Codec; b.worker.Expand == nil || codec != nil && codec.IsExhausted() {
		w.search.newWorkerMu.Lock()
		defer w.search.newWorkerMu.Unlock()
		b.worker, err = w.search.space.NewWorker()
	}
	if w.run.isAborted.Load() {
		b.pass.isAborted.Store(true)
	}
	clear(b.pass.dropped)
	b.Depth, b.IsLastLevel = depth, depth >= w.search.task.Bound
	b.stateFailure, b.stepFailure, b.pass.abortFailure = nil, nil, nil
	b.ids, b.words, b.labels, w.locations = b.ids[:0], b.words[:0], b.labels[:0], w.locations[:0]
	return err
}

// loadBatch makes w.batch hold the records that are not dropped. The first record is at the location first.
func (w *diskWorker) loadBatch(depth int, first partition.Location, records []partition.Record) error {
	if err := w.startBatch(depth); err != nil {
		return err
	}
	b, count := &w.batch, 0
	ids, words, labels := resize(b.ids, len(records)), resize(b.words, len(records)*b.width), resize(b.labels, len(records))
	locations := resize(w.locations, len(records))
	for i := range records {
		record, state := &records[i], words[count*b.width:][:b.width]
		if record.Link&partition.Dropped != 0 {
			continue
		}
		if b.worker.Codec == nil {
			copyWords(state, record.State)
		} else if err := b.worker.Codec.DecodeState(state, record.State); err != nil {
			return err
		}
		labels[count] = record.Link.Label()
		locations[count] = partition.Location{Partition: first.Partition, Ordinal: first.Ordinal + int64(i)}
		count++
	}
	// The states have no handles, but b.ids holds their number.
	b.ids, b.words, b.labels, w.locations = ids[:count], words[:count*b.width], labels[:count], locations[:count]
	return nil
}

// processBatch applies one of the worker's functions to w.batch, and adds its failures to w.result.
func (w *diskWorker) processBatch(process func(*Batch) error) error {
	b := &w.batch
	err := process(b)
	b.flush()
	if err := cmp.Or(b.err, err); err != nil {
		return err
	}
	var failures [3]*diskFailure
	for i, pending := range [...]*pendingFailure{b.stateFailure, b.stepFailure, b.pass.abortFailure} {
		if pending == nil {
			continue
		}
		failures[i] = &diskFailure{pending.Reason, pending.depth, w.locations[pending.index], pending.next}
		if pending.next != nil && b.worker.Codec != nil {
			failures[i].Next, err = b.worker.Codec.EncodeState(nil, pending.next)
		}
		if err != nil {
			return err
		}
	}
	w.result.addFailures(failures[0], failures[1], failures[2])
	if b.pass.abortFailure != nil {
		w.run.isAborted.Store(true)
	}
	return nil
}
