package explicit

import (
	"cmp"
	"context"
	"fmt"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"bmc/engine"
)

const (
	minShardCount, maxShardCount = 8, 128
	freeChunksPerWorker          = 8
	// A tree is planned at minPlannedStateCount states, and whenever their number has grown by planningFactor. Beyond
	// maxPlannedStateCount, the memory for recompressing them would raise the peak more than a better tree lowers it.
	minPlannedStateCount, planningFactor, maxPlannedStateCount = 1 << 15, 6, 1 << 25
	// The sample is one in statesPerSample states, within the bounds on its states and on its words.
	statesPerSample, maxSampleSize, maxSampleWords = 32, 1 << 14, 1 << 17
)

// compactSet is the exact in-memory VisitedSet for large searches. It compresses each key to one word, which is all
// that it stores for a state besides the dictionaries that states share. A handle is the compressed state.
//
// The keys are divided among shards by their low bits. Each shard processes the transitions in search order, on
// whichever worker is free, so the first transition to a state is the one that finds it new, and a table needs no atomic
// operation and grows while the other shards continue.
type compactSet struct {
	SetConfig
	ctx context.Context
	// keys and states are the same compressor if KeyWidth is 0.
	keys, states *compressor
	shards       []shard
	queue        chunkQueue
	stateCount   atomic.Int64

	inserters []*compactInserter
	runs      []winnerRun
	sources   []uint32 // a buffer for FinishLevel

	// isPlanningDue makes the next insertion call planTrees first. The last level of a search thus never pays for it.
	isPlanningDue     atomic.Bool
	planningMu        sync.Mutex
	planningErr       error
	nextPlanningCount int64
	// stateSample is a sample of the last level, which has levelSize states, if there are keys and planning is due.
	stateSample []StateID
	levelSize   int64
}

// shard is a part of the keys. mu guards its other fields.
type shard struct {
	mu    sync.Mutex
	table *handleTable
	// lastChunk is the last one that the shard has processed.
	lastChunk *chunk
	_         [40]byte // padding against false sharing
}

// NewCompactSet returns a VisitedSet that holds a typical state in 11 to 15 bytes. It does not support a Sink.
func NewCompactSet(ctx context.Context, config SetConfig) VisitedSet {
	s := &compactSet{SetConfig: config, ctx: ctx, nextPlanningCount: minPlannedStateCount}
	s.states = newCompressor(ctx, config.Task, config.Width)
	s.keys = s.states
	if config.KeyWidth > 0 {
		s.keys = newCompressor(ctx, config.Task, config.KeyWidth)
	}
	s.queue.tail, s.queue.waiting, s.queue.maxFreeCount = &chunk{}, map[Sequence]*waitingBatch{}, freeChunksPerWorker*max(config.Task.Workers, 1)
	s.shards = make([]shard, min(max(1<<bits.Len(uint(2*max(config.Task.Workers, 1)-1)), minShardCount), maxShardCount))
	for i := range s.shards {
		s.shards[i].table, s.shards[i].lastChunk = s.newTable(i), s.queue.tail
	}
	return s
}

func (s *compactSet) newTable(shardIndex int) *handleTable {
	return newHandleTable(s.Task.Memory, 8+4*shardIndex/len(s.shards))
}

// NewInserter implements VisitedSet.
func (s *compactSet) NewInserter() Inserter {
	in := newCompactInserter(s)
	s.inserters = append(s.inserters, in)
	return in
}

// Len implements VisitedSet.
func (s *compactSet) Len() int64 { return s.stateCount.Load() }

// LoadStates implements VisitedSet.
func (s *compactSet) LoadStates(words []uint64, ids []StateID) error {
	decodeHandles(s.states, words, ids)
	return nil
}

// Release implements VisitedSet.
func (s *compactSet) Release() {
	for _, in := range s.inserters {
		in.winners.release()
	}
	for i := range s.shards {
		s.shards[i].table.release()
	}
	s.keys.release()
	s.states.release()
}

// FinishLevel implements VisitedSet.
func (s *compactSet) FinishLevel(yield func(*Transitions) error) error {
	s.runs, s.levelSize, s.stateSample = s.runs[:0], 0, s.stateSample[:0]
	if len(s.inserters) == 0 {
		return nil
	}
	if len(s.queue.waiting) > 0 {
		return fmt.Errorf("%w: a level ends before its batch %d has finished", engine.ErrInternal, s.queue.nextBatch)
	}
	if err := s.inserters[0].processChunks(); err != nil {
		return err
	}
	for _, in := range s.inserters {
		s.runs = append(s.runs, in.winners.runs...)
		s.levelSize += int64(len(in.winners.ids.Items))
	}
	slices.SortFunc(s.runs, func(a, b winnerRun) int { return cmp.Compare(a.position, b.position) })
	if count := s.Len(); count >= s.nextPlanningCount && count <= maxPlannedStateCount {
		s.nextPlanningCount = planningFactor * count
		s.isPlanningDue.Store(true)
	}
	for _, run := range s.runs {
		if err := cmp.Or(s.yieldRun(run, yield), context.Cause(s.ctx)); err != nil {
			return err
		}
	}
	for _, in := range s.inserters {
		in.winners.reset()
	}
	return nil
}

func (s *compactSet) yieldRun(run winnerRun, yield func(*Transitions) error) error {
	list := run.list
	s.sources = resize(s.sources, run.to-run.from)
	for i, source := range list.sources.Items[run.from:run.to] {
		s.sources[i] = uint32(source)
	}
	t := Transitions{Sequence: run.sequence, FirstSource: run.firstSource, Sources: s.sources, Targets: list.ids.Items[run.from:run.to]}
	if s.HasLabels {
		t.Labels = list.labels.Items[run.from:run.to]
	}
	if s.KeyWidth > 0 && s.isPlanningDue.Load() {
		stride := max(1, int(s.levelSize)/s.chooseSampleSize(s.Width))
		for i := (run.from + stride - 1) / stride * stride; i < run.to; i += stride {
			s.stateSample = append(s.stateSample, list.ids.Items[i])
		}
	}
	err := yield(&t)
	list.discardBefore(run.to)
	return err
}

func (s *compactSet) chooseSampleSize(width int) int {
	return max(1, min(int(s.Len()/statesPerSample), maxSampleSize, maxSampleWords/width))
}

// planTreesIfDue must precede each encoding. The first caller in a level does the work, and the others wait for it.
func (s *compactSet) planTreesIfDue() error {
	if s.isPlanningDue.Load() {
		s.planningMu.Lock()
		defer s.planningMu.Unlock()
		if s.isPlanningDue.Load() {
			s.planningErr = engine.RunAndRecover(s.planTrees)
			s.isPlanningDue.Store(false)
		}
	}
	return s.planningErr
}

func (s *compactSet) planTrees() error {
	if len(s.stateSample) > 0 && s.states.shouldPlanTree(s.Len()) {
		s.states.planTree(s.stateSample, s.levelSize)
	}
	if !s.keys.shouldPlanTree(s.Len()) {
		return nil
	}
	// The order of a table is pseudo-random, so any part of it is a random sample.
	var sample []StateID
	sampleSize := s.chooseSampleSize(s.keys.width)
	for _, handle := range s.shards[0].table.slots.Items {
		if len(sample) == sampleSize {
			break
		}
		if handle != 0 {
			sample = append(sample, StateID(handle))
		}
	}
	if len(sample) == 0 || !s.keys.planTree(sample, s.Len()) {
		return nil
	}
	oldTables := make([]*handleTable, len(s.shards))
	for i := range s.shards {
		oldTables[i], s.shards[i].table = s.shards[i].table, s.newTable(i)
	}
	return engine.RunParallel(len(oldTables), s.Task.AllowedWorkers(), func(i int) error { return s.recompressTable(oldTables[i]) })
}

// recompressTable moves the keys of a table of an earlier tree into the shards, and releases the table.
func (s *compactSet) recompressTable(table *handleTable) (err error) {
	defer table.release()
	encoder := stateEncoder{compressor: s.keys}
	var handles, keys []uint64
	var partition handlePartition
	for slots := range slices.Chunk(table.slots.Items, chunkSize) {
		handles = slices.DeleteFunc(append(handles[:0], slots...), func(handle uint64) bool { return handle == 0 })
		if len(handles) == 0 {
			continue
		}
		keys = resize(keys, len(handles)*s.keys.width)
		decodeHandles(s.keys, keys, handles)
		if handles, err = encoder.appendHandles(handles[:0], keys); err != nil {
			return err
		}
		partition.distribute(handles, len(s.shards))
		for i := range s.shards {
			if err := cmp.Or(s.shards[i].insertUnordered(partition.getShard(i)), context.Cause(s.ctx)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (sh *shard) insertUnordered(handles []uint64) error {
	sh.mu.Lock()
	defer sh.mu.Unlock()
	return sh.table.insert(handles)
}
