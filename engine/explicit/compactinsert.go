package explicit

import (
	"cmp"

	"bmc/engine/explicit/storage"
)

// minProcessedCount is the number of transitions that an inserter queues before it visits the shards.
const minProcessedCount = 1 << 10

// compactInserter is the Inserter of a compactSet.
type compactInserter struct {
	set                      *compactSet
	keyEncoder, stateEncoder stateEncoder
	// firstShard is the shard that the inserter visits first. It differs between inserters.
	firstShard int

	// open is the chunk that is being filled, or nil, and handles holds its keys.
	open    *chunkData
	handles []uint64
	// queuedCount is the number of transitions that were queued since the last processChunks.
	queuedCount int

	winners      winnerList
	stateHandles []uint64 // a buffer for appendWinners
}

// winnerList holds the first transitions to new states from the chunks that one inserter completed in this level.
type winnerList struct {
	ids     *storage.Array[StateID]
	sources *storage.Array[uint16]
	labels  *storage.Array[uint32]
	runs    []winnerRun // in search order
}

// winnerRun is the range of a winnerList that comes from one chunk.
type winnerRun struct {
	list        *winnerList
	position    int64
	sequence    Sequence
	firstSource int
	from, to    int
}

func newCompactInserter(s *compactSet) *compactInserter {
	budget := s.Task.Memory
	return &compactInserter{
		set: s, keyEncoder: stateEncoder{compressor: s.keys}, stateEncoder: stateEncoder{compressor: s.states}, firstShard: 2 * len(s.inserters),
		winners: winnerList{ids: storage.NewArray[StateID](budget), sources: storage.NewArray[uint16](budget), labels: storage.NewArray[uint32](budget)},
	}
}

// Insert implements Inserter.
func (in *compactInserter) Insert(t *Transitions) (err error) {
	s := in.set
	if err := s.planTreesIfDue(); err != nil {
		return err
	}
	if in.open != nil && (in.open.sequence != t.Sequence || len(in.handles) >= chunkSize) {
		if err := in.queueChunk(in.open.sequence, false); err != nil {
			return err
		}
	}
	handles, err := in.keyEncoder.appendHandles(in.handles, t.Keys)
	if err != nil {
		return err
	}
	if in.open == nil {
		in.open = s.queue.allocate(t)
	}
	in.handles, in.open.sources, in.open.labels = handles, append(in.open.sources, t.Sources...), append(in.open.labels, t.Labels...)
	if s.KeyWidth > 0 {
		in.open.states = append(in.open.states, t.States...)
	}
	return nil
}

// FinishBatch implements Inserter.
func (in *compactInserter) FinishBatch(sequence Sequence) error { return in.queueChunk(sequence, true) }

func (in *compactInserter) queueChunk(sequence Sequence, isLast bool) error {
	if in.open != nil {
		in.open.keys.distribute(in.handles, len(in.set.shards))
	}
	in.set.queue.add(sequence, in.open, isLast)
	in.queuedCount += len(in.handles)
	in.open, in.handles = nil, in.handles[:0]
	if in.queuedCount < minProcessedCount {
		return nil
	}
	return in.processChunks()
}

// processChunks inserts the linked chunks into each shard that no other inserter is using.
func (in *compactInserter) processChunks() error {
	in.queuedCount = 0
	for i := range in.set.shards {
		if err := in.processShard((in.firstShard + i) % len(in.set.shards)); err != nil {
			return err
		}
	}
	return nil
}

func (in *compactInserter) processShard(index int) error {
	s := in.set
	sh := &s.shards[index]
	if !sh.mu.TryLock() {
		return nil
	}
	defer sh.mu.Unlock()
	for c := sh.lastChunk.next.Load(); c != nil; c = c.next.Load() {
		if err := sh.table.insert(c.keys.getShard(index)); err != nil {
			return err
		}
		sh.lastChunk = c
		if int(c.processedShards.Add(1)) < len(s.shards) {
			continue
		}
		if err := in.appendWinners(c); err != nil {
			return err
		}
		s.queue.recycle(c.chunkData)
		c.chunkData = nil
	}
	return nil
}

// appendWinners records the transitions of a completed chunk whose keys were new.
func (in *compactInserter) appendWinners(c *chunk) error {
	list, first := &in.winners, len(in.winners.ids.Items)
	// The indices of the winners overwrite those of the partition.
	handles, winners, count := c.keys.handles, c.keys.indices, 0
	if err := list.ids.Grow(len(winners)); err != nil {
		return err
	}
	ids := list.ids.Items[first : first+len(winners)]
	for i, index := range winners {
		ids[count], winners[count] = StateID(handles[index]), uint32(i)
		count += int(isNonzero(handles[index]))
	}
	if count == 0 {
		return nil
	}
	winners = winners[:count]
	if err := cmp.Or(list.sources.Resize(first+count), in.encodeStates(ids, c.states, winners), list.appendLabels(c.labels, winners)); err != nil {
		return err
	}
	list.ids.Items = list.ids.Items[:first+count]
	sources := list.sources.Items[first:]
	for i, winner := range winners {
		sources[i] = uint16(c.sources[winner])
	}
	list.runs = append(list.runs, winnerRun{list, c.position, c.sequence, c.firstSource, first, first + count})
	in.set.stateCount.Add(int64(count))
	return nil
}

// encodeStates replaces the handles of keys in ids with those of the states at the indices in winners. It does nothing if
// states is empty.
func (in *compactInserter) encodeStates(ids []StateID, states []uint64, winners []uint32) (err error) {
	if len(states) == 0 {
		return nil
	}
	width := in.set.Width
	for i, winner := range winners {
		copy(states[i*width:], states[int(winner)*width:][:width])
	}
	in.stateHandles, err = in.stateEncoder.appendHandles(in.stateHandles[:0], states[:len(winners)*width])
	for i, handle := range in.stateHandles {
		ids[i] = StateID(handle)
	}
	return err
}

// appendLabels appends the labels at the indices in winners. It does nothing if labels is empty.
func (l *winnerList) appendLabels(labels, winners []uint32) error {
	if len(labels) == 0 {
		return nil
	}
	for i, winner := range winners {
		labels[i] = labels[winner]
	}
	return l.labels.Append(labels[:len(winners)]...)
}

// discardBefore frees the memory of the winners before index, so that a level is not held twice while it is copied.
func (l *winnerList) discardBefore(index int) {
	l.ids.DiscardBefore(index)
	l.sources.DiscardBefore(index)
	l.labels.DiscardBefore(index)
}

func (l *winnerList) reset() {
	l.ids.Reset()
	l.sources.Reset()
	l.labels.Reset()
	l.runs = l.runs[:0]
}

func (l *winnerList) release() {
	l.ids.Release()
	l.sources.Release()
	l.labels.Release()
}
