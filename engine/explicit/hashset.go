package explicit

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"bmc/engine/explicit/storage"
	"bmc/internal/bitset"
)

const (
	// blockSize is the number of consecutive records that an inserter allocates at a time.
	blockSize = 256
	wordBytes = 8
	// maxYieldSize is the most transitions that FinishLevel yields at a time.
	maxYieldSize = 1024
)

// hashSet is the VisitedSet with dense handles, and the dictionary of a compactSet. It is a hash table of handles, and an array of records that the handles index.
// A record holds a key and, if that differs from the state, then the state. A hash match is always confirmed against
// the record, so two keys are never merged.
//
// Inserters run concurrently, so a state may be inserted first by a transition that is not the first in search order.
// Each inserter therefore logs a claim for each state that it inserts, and for each duplicate that a later sequence
// number may have inserted. FinishLevel reads the claims in search order, and the first claim to a state wins. No
// record needs a word for its position in that order.
type hashSet struct {
	SetConfig
	ctx                           context.Context
	maxRecordCount                int // zero for no limit
	keyWidth, recordWidth         int
	reservation, tableReservation storage.Reservation

	// mu is held for reading while the fields of this group are in use, and for writing while they grow.
	mu      sync.RWMutex
	table   hashTable
	records storage.Region[uint64]
	// lastWriters holds, for each block of records, the largest Sequence that has inserted into it.
	lastWriters storage.Region[uint64]
	growErr     error // leaves the table unusable

	allocatedRecords, stateCount atomic.Int64

	inserters []*hashInserter
	// yielded is the bit set of the states that FinishLevel has yielded.
	yielded *storage.Array[uint64]
	runs    []claimRun
	winners Transitions
}

// NewHashSet returns a VisitedSet that holds every state uncompressed in memory. Its handles are dense: they are less
// than Len plus 256 for each inserter and 256 more.
func NewHashSet(ctx context.Context, config SetConfig) VisitedSet { return newHashSet(ctx, config) }

func newHashSet(ctx context.Context, config SetConfig) *hashSet {
	s := &hashSet{
		SetConfig: config, ctx: ctx, keyWidth: cmp.Or(config.KeyWidth, config.Width), recordWidth: config.KeyWidth + config.Width,
		reservation: storage.Reservation{Budget: config.Task.Memory}, yielded: storage.NewArray[uint64](config.Task.Memory),
	}
	s.tableReservation.Budget = config.Task.Memory
	s.table.slots.IsRandomAccess, s.records.IsRandomAccess = true, true
	s.table.slots.PagingDirectory, s.records.PagingDirectory = config.Task.Memory.GetPagingDirectory(), config.Task.Memory.GetPagingDirectory()
	s.allocatedRecords.Store(blockSize) // block 0 contains NoState, and is never written
	return s
}

// NewInserter implements VisitedSet.
func (s *hashSet) NewInserter() Inserter { return s.newInserter() }

func (s *hashSet) newInserter() *hashInserter {
	in := &hashInserter{
		set: s, claims: storage.NewArray[claim](s.Task.Memory), claimLabels: storage.NewArray[uint32](s.Task.Memory),
		contestedStates: storage.NewArray[uint64](s.Task.Memory),
	}
	s.inserters = append(s.inserters, in)
	return in
}

// Len implements VisitedSet.
func (s *hashSet) Len() int64 { return s.stateCount.Load() }

// Release implements VisitedSet.
func (s *hashSet) Release() {
	s.releaseTable()
	s.records.Release()
	s.reservation.Release()
}

// releaseTable frees everything that LoadStates does not need.
func (s *hashSet) releaseTable() {
	for _, in := range s.inserters {
		in.claims.Release()
		in.claimLabels.Release()
		in.contestedStates.Release()
	}
	s.table.slots.Release()
	s.lastWriters.Release()
	s.yielded.Release()
	s.tableReservation.Release()
}

// LoadStates implements VisitedSet.
func (s *hashSet) LoadStates(words []uint64, ids []StateID) error {
	s.mu.RLock()
	defer s.mu.RUnlock()
	width, recordWidth, states := s.Width, s.recordWidth, s.records.Items[min(s.KeyWidth, len(s.records.Items)):]
	for i, id := range ids {
		copyWords(words[i*width:], states[int(id)*recordWidth:][:width])
	}
	return nil
}

// FinishLevel implements VisitedSet.
func (s *hashSet) FinishLevel(yield func(*Transitions) error) error {
	if err := s.yielded.Resize(int(s.allocatedRecords.Load() / 64)); err != nil {
		return err
	}
	s.runs = s.runs[:0]
	for _, in := range s.inserters {
		s.runs = append(s.runs, in.runs...)
	}
	slices.SortFunc(s.runs, func(a, b claimRun) int { return cmp.Compare(a.sequence, b.sequence) })
	for _, run := range s.runs {
		for from := run.from; from < run.to; from += maxYieldSize {
			s.selectWinners(run, from, min(from+maxYieldSize, run.to))
			if err := cmp.Or(yield(&s.winners), context.Cause(s.ctx)); err != nil {
				return err
			}
		}
	}
	for _, in := range s.inserters {
		in.resetClaims()
	}
	return nil
}

// selectWinners sets s.winners to the claims of the run, between the indices from and to, whose states are not yet
// yielded.
func (s *hashSet) selectWinners(run claimRun, from, to int) {
	in, yielded := run.inserter, bitset.Set[StateID](s.yielded.Items)
	claims, labels := in.claims.Items[from:to], in.claimLabels.Items
	if s.HasLabels {
		labels = labels[from:to]
	}
	// The labels of the winners are compacted in place, because they are not read again.
	sources, targets, count := resize(s.winners.Sources, len(claims)), resize(s.winners.Targets, len(claims)), 0
	for i, c := range claims {
		id := c.getID()
		if c.isContested() && s.KeyWidth > 0 {
			state := in.takeContestedState()
			if !yielded.Has(id) {
				copy(s.records.Items[int(id)*s.recordWidth+s.KeyWidth:], state)
			}
		}
		if yielded.Has(id) {
			continue
		}
		yielded.Add(id)
		sources[count], targets[count] = c.getSource(), id
		if i < len(labels) {
			labels[count] = labels[i]
		}
		count++
	}
	s.winners = Transitions{
		Sequence: run.sequence, FirstSource: run.firstSource, Sources: sources[:count], Labels: labels[:min(count, len(labels))], Targets: targets[:count],
	}
}

// allocateBlock returns the first of blockSize unused records. The caller must not hold mu.
func (s *hashSet) allocateBlock() (StateID, error) {
	if err := s.reservation.Add(int64(wordBytes * (blockSize*s.recordWidth + 1))); err != nil {
		return NoState, err
	}
	if s.maxRecordCount > 0 && s.allocatedRecords.Load() >= int64(s.maxRecordCount) {
		return NoState, errRecordLimit
	}
	end := int(s.allocatedRecords.Add(blockSize))
	s.mu.RLock()
	capacity := getCapacity(len(s.table.slots.Items))
	s.records.PrefaultAfter((end-blockSize)*s.recordWidth, end*s.recordWidth)
	s.mu.RUnlock()
	if end > capacity {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.growErr == nil {
			s.growErr = s.grow(end)
		}
		return StateID(end - blockSize), s.growErr
	}
	return StateID(end - blockSize), nil
}

// grow makes the capacity at least recordCount. The caller must hold mu for writing.
func (s *hashSet) grow(recordCount int) error {
	oldSlotCount := len(s.table.slots.Items)
	maxQuadrupledSlotCount := maxQuadrupledDictionarySize
	if s.maxRecordCount > 0 {
		maxQuadrupledSlotCount = maxQuadrupledSetSize
	}
	slotCount := chooseSlotCount(oldSlotCount, recordCount, maxQuadrupledSlotCount)
	if slotCount == oldSlotCount {
		return nil
	}
	if err := s.tableReservation.Add(int64(wordBytes * (slotCount - oldSlotCount))); err != nil {
		return err
	}
	// The slots publish the records. The race detector does not see atomic operations on mapped memory, so the records
	// must be large enough to be mapped whenever the slots are.
	if err := s.records.Grow(max(getCapacity(slotCount)*s.recordWidth, slotCount)); err != nil {
		return err
	}
	if err := s.lastWriters.Grow(getCapacity(slotCount) / blockSize); err != nil {
		return err
	}
	// NoState then appears to be inserted after every transition, so no key is taken for a duplicate of it.
	s.lastWriters.Items[NoState] = 1 << 63
	return s.table.grow(s.ctx, slotCount, s.Task.AllowedWorkers())
}

// copyWords is an inlined copy. A call of memmove costs more than the few words of a typical state.
func copyWords(to, from []uint64) {
	to = to[:len(from)]
	for i, word := range from { //nolint:staticcheck // copy would be a call
		to[i] = word
	}
}
