package explicit

import (
	"cmp"
	"fmt"

	"bmc/engine"
	"bmc/engine/explicit/partition"
	"bmc/engine/explicit/storage"
	"bmc/internal/bitset"
)

// diskWorker runs jobs on one goroutine. It is the Inserter of its batch.
type diskWorker struct {
	search *diskSearch
	format partition.Format
	memory storage.Reservation

	files           partition.Files
	successorReader partition.SuccessorReader
	successorWriter *partition.SuccessorWriter // nil before the first expansion
	table           *partition.Table

	run    *stepRun
	result *jobResult

	batch Batch
	// locations holds the location of each state of the batch.
	locations                []partition.Location
	newRecords               []partition.Record
	encodedKey, encodedState []uint64
}

func (s *diskSearch) newDiskWorker() *diskWorker {
	format := s.getFormat()
	w := &diskWorker{
		search: s, format: format, memory: storage.Reservation{Budget: s.task.Memory},
		files:           partition.Files{Format: format, Workspace: s.workspace},
		successorReader: partition.SuccessorReader{Workspace: s.workspace},
		table:           partition.NewTable(format, s.bufferBytes/4*3, s.task.Memory),
		newRecords:      make([]partition.Record, min(max(s.space.MinBatchSize, batchesPerLevel), maxBatchSize)),
	}
	w.batch = Batch{inserter: w, width: s.space.Width}
	return w
}

func (s *diskSearch) releaseWorkers() {
	for _, w := range s.workers {
		w.table.Release()
		w.memory.Release()
	}
}

func (w *diskWorker) runJob(run *stepRun, job int) (*jobResult, error) {
	defer w.files.Close()
	defer w.successorReader.Close()
	// A batch needs no more of its pass than these fields, and the flags.
	w.batch.pass = &pass{
		Search:       &Search{ctx: run.ctx, space: w.search.space, task: w.search.task},
		minFlushSize: w.search.space.MinFlushSize, dropped: bitset.New[int](len(w.newRecords)),
	}
	w.run, w.result = run, &jobResult{}
	first, end := run.getPartitions(job)
	switch run.Kind {
	case expandStep:
		return w.result, w.expandPartitions(first, end, run.getSuccessorsName(job))
	case mergeStep:
		return w.result, w.mergePartitions(first, end)
	default:
		return w.result, w.verifyPartitions(first, end)
	}
}

func (w *diskWorker) verifyPartitions(first, end int) error {
	for index := first; index < end; index++ {
		err := w.files.ReadRecords(index, partition.Position{}, w.run.Manifest.Ends[index], func(int64, []partition.Record) error {
			return w.run.waitUntilRunnable()
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// expandPartitions writes the successors of the frontier in a range of partitions to the named file.
func (w *diskWorker) expandPartitions(first, end int, name string) (err error) {
	if w.successorWriter == nil {
		w.successorWriter, err = partition.NewSuccessorWriter(w.format, w.search.bufferBytes/4, &w.memory)
	}
	defer w.successorWriter.Close()
	if err := cmp.Or(err, w.successorWriter.Open(w.search.workspace, name)); err != nil {
		return err
	}
	m := w.run.Manifest
	if m.Depth < 0 && first == 0 {
		if err := w.startBatch(m.Depth); err != nil {
			return err
		}
		w.locations = append(w.locations, partition.Location{})
		err = w.processBatch(w.batch.worker.Initialize)
	}
	for index := first; index < end && err == nil; index++ {
		err = w.files.ReadRecords(index, m.Starts[index], m.Ends[index], func(firstOrdinal int64, records []partition.Record) error {
			if err := w.loadBatch(m.Depth, partition.Location{Partition: index, Ordinal: firstOrdinal}, records); err != nil || w.batch.Len() == 0 {
				return err
			}
			return w.processBatch(w.batch.worker.Expand)
		})
	}
	if err == nil {
		w.result.Successors, err = w.successorWriter.Finish()
	}
	return err
}

// Insert implements Inserter.
func (w *diskWorker) Insert(t *Transitions) (err error) {
	width, keyWidth := w.batch.width, len(t.Keys)/len(t.Sources)
	codec, hasKeys := w.batch.worker.Codec, w.format.StateWidth != 0
	for i, source := range t.Sources {
		key, state, label := t.Keys[i*keyWidth:][:keyWidth], []uint64(nil), uint32(0)
		if hasKeys {
			state = t.States[i*width:][:width]
		}
		if i < len(t.Labels) {
			label = t.Labels[i]
		}
		if label > partition.MaxLabel {
			return fmt.Errorf("%w: label %d is too large for a search on disk", engine.ErrInternal, label)
		}
		if codec != nil {
			key, state, err = w.encodeRecord(codec, key, state)
		}
		if err == nil {
			err = w.successorWriter.Add(partition.NewLink(w.locations[source], label), key, state)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// FinishBatch implements Inserter.
func (*diskWorker) FinishBatch(Sequence) error { return nil }

// encodeRecord encodes a key and a state. If state is nil, the key is a state.
func (w *diskWorker) encodeRecord(codec StateCodec, key, state []uint64) (encodedKey, encodedState []uint64, err error) {
	if state == nil {
		w.encodedKey, err = codec.EncodeState(w.encodedKey, key)
		return w.encodedKey, nil, err
	}
	w.encodedKey, err = codec.EncodeKey(w.encodedKey, key)
	if err == nil {
		w.encodedState, err = codec.EncodeState(w.encodedState, state)
	}
	return w.encodedKey, w.encodedState, err
}

// mergePartitions adds the new states among the successors to a range of partitions.
func (w *diskWorker) mergePartitions(first, end int) error {
	lists, err := w.successorReader.ListSuccessors(w.run.SuccessorFiles, first, end)
	if err != nil {
		return err
	}
	for i, successors := range lists {
		position, err := w.mergePartition(first+i, successors)
		if err != nil {
			return err
		}
		w.result.Ends = append(w.result.Ends, position)
	}
	return nil
}

// mergePartition returns the new end of a partition. It reads the partition's keys once for each table of successors.
func (w *diskWorker) mergePartition(index int, successors partition.Successors) (partition.Position, error) {
	end := w.run.Manifest.Ends[index]
	if successors.RecordCount == 0 {
		return end, nil
	}
	if err := w.table.Reset(successors.RecordCount); err != nil {
		return end, err
	}
	err := w.successorReader.ReadRecords(successors, func(records []uint64) (err error) {
		for {
			records, err = w.table.Insert(records)
			if err != nil || len(records) == 0 {
				return cmp.Or(err, w.run.waitUntilRunnable())
			}
			end, err = w.appendNewStates(index, end)
			if err := cmp.Or(err, w.table.Reset(successors.RecordCount)); err != nil {
				return err
			}
		}
	})
	if err != nil {
		return end, err
	}
	return w.appendNewStates(index, end)
}

// appendNewStates checks and appends the records of the table whose keys are not in the partition before end.
func (w *diskWorker) appendNewStates(index int, end partition.Position) (partition.Position, error) {
	err := w.files.ReadKeys(index, end, func(keys []uint64) error {
		w.table.RemoveKeys(keys)
		return w.run.ctx.Err()
	})
	if err := cmp.Or(w.run.waitUntilRunnable(), err, w.files.StartAppending(index, end)); err != nil {
		return end, err
	}
	location := partition.Location{Partition: index, Ordinal: end.StateCount}
	err = w.table.ListRecords(w.newRecords, func(records []partition.Record) error {
		if err := w.checkRecords(location, records); err != nil {
			return err
		}
		location.Ordinal += int64(len(records))
		return w.files.Append(records)
	})
	if err != nil {
		return end, err
	}
	return w.files.FinishAppending()
}

// checkRecords checks the new records that will be stored from the location first, and marks those that are dropped.
func (w *diskWorker) checkRecords(first partition.Location, records []partition.Record) error {
	if err := w.loadBatch(w.run.Manifest.Depth+1, first, records); err != nil {
		return err
	}
	if check := w.batch.worker.Check; check != nil {
		if err := w.processBatch(check); err != nil {
			return err
		}
	}
	for i := range records {
		if w.batch.pass.dropped.Has(i) {
			records[i].Link |= partition.Dropped
		} else {
			w.result.KeptCount++
		}
	}
	return nil
}
