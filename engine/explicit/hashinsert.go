package explicit

import (
	"cmp"
	"slices"
	"sync/atomic"

	"bmc/engine/explicit/storage"
	"bmc/internal/wordhash"
)

const (
	cacheLineWords = 8
	// prefetchGroupSize is about the number of cache misses that a core can have pending. One group is then computed
	// while the previous one loads.
	prefetchGroupSize = 16
)

// claim is a transition that may be the first to its target: the target's handle in the high 48 bits, the contested
// flag, and the source.
type claim uint64

// contestedFlag marks a claim to a state that a different transition inserted.
const contestedFlag claim = maxBatchSize

func newClaim(id StateID, source uint32) claim { return claim(id)<<16 | claim(source) }

func (c claim) getID() StateID    { return StateID(c >> 16) }
func (c claim) getSource() uint32 { return uint32(c % maxBatchSize) }
func (c claim) isContested() bool { return c&contestedFlag != 0 }

// claimRun is the range of an inserter's claims that have one sequence number.
type claimRun struct {
	inserter    *hashInserter
	sequence    Sequence
	firstSource int
	from, to    int
}

// hashInserter is the Inserter of a hashSet.
//
// Most successors are duplicates, and detecting one takes two cache misses: the slot and the record. So Insert first
// removes duplicates in short loops without data-dependent branches, in which the misses overlap.
type hashInserter struct {
	set *hashSet
	// The records from nextID up to endID are allocated to this inserter, and unused.
	nextID, endID StateID

	// The claims of the current level. claimLabels is parallel to claims, if there are labels. contestedStates holds
	// the state of each contested claim, if states differ from keys.
	claims          *storage.Array[claim]
	claimLabels     *storage.Array[uint32]
	contestedStates *storage.Array[uint64]
	contestedOffset int // the number of words of contestedStates that FinishLevel has read
	runs            []claimRun

	// The buffers of one call of Insert.
	hashes      []uint64
	targets     []StateID
	candidates  []uint32 // the indices of the transitions that may need a claim
	probeStarts []uint64 // for each candidate, the index of the first slot to probe

	// The buffers of intern.
	interned    Transitions
	zeroSources []uint32
}

// Insert implements Inserter.
func (in *hashInserter) Insert(t *Transitions) error {
	s, count := in.set, len(t.Sources)
	contestedWordCount := 0
	if s.KeyWidth > 0 {
		contestedWordCount = len(t.States)
	}
	if err := cmp.Or(in.claims.Grow(count), in.claimLabels.Grow(len(t.Labels)), in.contestedStates.Grow(contestedWordCount)); err != nil {
		return err
	}
	in.hashes, in.targets, in.candidates = resize(in.hashes, count), resize(in.targets, count), resize(in.candidates, count)
	firstClaim := len(in.claims.Items)
	for isFirst := true; len(in.candidates) > 0; isFirst = false {
		if err := in.insertIntoBlock(t, isFirst); err != nil {
			return err
		}
	}
	if last := len(in.runs) - 1; last >= 0 && in.runs[last].sequence == t.Sequence {
		in.runs[last].to = len(in.claims.Items)
	} else if len(in.claims.Items) > firstClaim {
		in.runs = append(in.runs, claimRun{in, t.Sequence, t.FirstSource, firstClaim, len(in.claims.Items)})
	}
	t.Targets = in.targets
	if s.Sink == nil {
		return nil
	}
	return s.Sink.AddTransitions(t)
}

// FinishBatch implements Inserter.
func (*hashInserter) FinishBatch(Sequence) error { return nil }

// intern returns the handle of each key, for a set that is used only as a dictionary. The result is valid until the next
// call.
func (in *hashInserter) intern(keys []uint64) ([]StateID, error) {
	in.zeroSources = resize(in.zeroSources, len(keys)/in.set.keyWidth)
	in.interned = Transitions{Sources: in.zeroSources, Keys: keys}
	err := in.Insert(&in.interned)
	in.resetClaims()
	return in.targets, err
}

// insertIntoBlock inserts in.candidates until a block of records is full, and leaves the others in in.candidates.
func (in *hashInserter) insertIntoBlock(t *Transitions, isFirstBlock bool) error {
	s := in.set
	if in.nextID == in.endID {
		firstID, err := s.allocateBlock()
		if err != nil {
			return err
		}
		in.nextID, in.endID = firstID, firstID+blockSize
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.growErr != nil {
		return s.growErr
	}
	if isFirstBlock {
		s.computeHashes(in.hashes, t.Keys)
		s.findTagMatches(in.targets, in.hashes)
		in.candidates = s.removeDuplicates(in.candidates, in.targets, t)
	}
	// This store precedes the publication of the records, so a reader of a record never sees a smaller sequence number.
	if lastWriter := &s.lastWriters.Items[in.nextID/blockSize]; atomic.LoadUint64(lastWriter) != uint64(t.Sequence) {
		atomic.StoreUint64(lastWriter, uint64(t.Sequence))
	}
	firstID := in.nextID
	doneCount := in.probeCandidates(t)
	in.candidates = in.candidates[:copy(in.candidates, in.candidates[doneCount:])]
	s.stateCount.Add(int64(in.nextID - firstID))
	return nil
}

// computeHashes hashes the keys, and prefetches their buckets.
func (s *hashSet) computeHashes(hashes, keys []uint64) {
	slots, format, keyWidth := s.table.slots.Items, s.table.slotFormat, s.keyWidth
	var indices [prefetchGroupSize]uint64
	for first := 0; first < len(hashes); first += prefetchGroupSize {
		group := hashes[first:min(first+prefetchGroupSize, len(hashes))]
		for i := range group {
			hash := wordhash.Sum(keys[(first+i)*keyWidth:][:keyWidth])
			group[i], indices[i] = hash, format.getBucketIndex(hash)
		}
		prefetchWords(slots, indices[:len(group)])
	}
}

// findTagMatches sets each of the matches to a state in the hash's bucket that has the same tag, or to NoState. It
// prefetches the first and the last word of the keys of those states.
func (s *hashSet) findTagMatches(matches []StateID, hashes []uint64) {
	slots, format, idMask := s.table.slots.Items, s.table.slotFormat, s.table.getIDMask()
	recordWidth, lastWord := uint64(s.recordWidth), uint64(s.keyWidth-1)
	var indices [2 * prefetchGroupSize]uint64
	for first := 0; first < len(hashes); first += prefetchGroupSize {
		group := hashes[first:min(first+prefetchGroupSize, len(hashes))]
		for i, hash := range group {
			b, tag := (*bucket)(slots[format.getBucketIndex(hash):]), format.getTag(hash)
			nearest := min(atomic.LoadUint64(&b[0])^tag, atomic.LoadUint64(&b[1])^tag, atomic.LoadUint64(&b[2])^tag, atomic.LoadUint64(&b[3])^tag)
			id := nearest & (isNonzero(nearest&^idMask) - 1)
			matches[first+i], indices[2*i], indices[2*i+1] = StateID(id), id*recordWidth, id*recordWidth+lastWord
		}
		prefetchWords(s.records.Items, indices[:2*len(group)])
	}
}

// removeDuplicates fills candidates with the index of each transition, except those whose key equals that of its tag
// match if no later sequence number can have inserted the match.
func (s *hashSet) removeDuplicates(candidates []uint32, matches []StateID, t *Transitions) []uint32 {
	records, lastWriters, recordWidth, keyWidth := s.records.Items, s.lastWriters.Items, s.recordWidth, s.keyWidth
	keys, sequence, count := t.Keys, uint64(t.Sequence), 0
	for i, id := range matches {
		difference := (sequence - atomic.LoadUint64(&lastWriters[id/blockSize])) >> 63
		key := keys[i*keyWidth:][:keyWidth]
		for j, word := range records[int(id)*recordWidth:][:keyWidth] {
			difference |= word ^ key[j]
		}
		candidates[count] = uint32(i)
		count += int(isNonzero(difference))
	}
	return candidates[:count]
}

// probeCandidates finds or inserts the candidates in order, and returns how many it did before the block was full.
func (in *hashInserter) probeCandidates(t *Transitions) (doneCount int) {
	s := in.set
	slots, format, idMask := s.table.slots.Items, s.table.slotFormat, s.table.getIDMask()
	records, recordWidth, keyWidth, indexMask := s.records.Items, s.recordWidth, s.keyWidth, uint64(len(slots)-1)
	// A compare-and-swap waits for the preceding writes, so the cache lines of the records are loaded in advance.
	prefetchEnd := min(int(in.nextID)+len(in.candidates), int(in.endID)) * recordWidth
	for offset := int(in.nextID) * recordWidth; offset < prefetchEnd; offset += cacheLineWords {
		records[offset] = 0
	}
	in.probeStarts = resize(in.probeStarts, len(in.candidates))
	s.table.skipCollisions(in.probeStarts, in.candidates, in.hashes)
	for done, i := range in.candidates {
		key, tag := t.Keys[int(i)*keyWidth:][:keyWidth], format.getTag(in.hashes[i])
		for index := in.probeStarts[done]; ; index++ {
			slot := atomic.LoadUint64(&slots[index&indexMask])
			if slot == 0 {
				if in.nextID == in.endID {
					return done
				}
				// The record must be complete before the slot publishes it.
				record := records[int(in.nextID)*recordWidth:][:recordWidth]
				copyWords(record, key)
				if recordWidth > keyWidth {
					copy(record[keyWidth:], t.States[int(i)*s.Width:])
				}
				if atomic.CompareAndSwapUint64(&slots[index&indexMask], 0, tag|uint64(in.nextID)) {
					in.targets[i] = in.nextID
					in.addClaim(newClaim(in.nextID, t.Sources[i]), t.Labels, i)
					in.nextID++
					break
				}
				slot = atomic.LoadUint64(&slots[index&indexMask])
			}
			if id := slot ^ tag; id <= idMask && slices.Equal(records[int(id)*recordWidth:][:keyWidth], key) {
				in.targets[i] = StateID(id)
				if atomic.LoadUint64(&s.lastWriters.Items[id/blockSize]) > uint64(t.Sequence) {
					in.addContestedClaim(t, i)
				}
				break
			}
		}
	}
	return len(in.candidates)
}

// addClaim logs the claim of transition i. Insert has reserved the capacity.
func (in *hashInserter) addClaim(c claim, labels []uint32, i uint32) {
	in.claims.Items = append(in.claims.Items, c)
	if len(labels) > 0 {
		in.claimLabels.Items = append(in.claimLabels.Items, labels[i])
	}
}

func (in *hashInserter) addContestedClaim(t *Transitions, i uint32) {
	in.addClaim(newClaim(in.targets[i], t.Sources[i])|contestedFlag, t.Labels, i)
	if s := in.set; s.KeyWidth > 0 {
		in.contestedStates.Items = append(in.contestedStates.Items, t.States[int(i)*s.Width:][:s.Width]...)
	}
}

// takeContestedState returns the state of the next contested claim.
func (in *hashInserter) takeContestedState() []uint64 {
	state := in.contestedStates.Items[in.contestedOffset:][:in.set.Width]
	in.contestedOffset += len(state)
	return state
}

func (in *hashInserter) resetClaims() {
	in.claims.Reset()
	in.claimLabels.Reset()
	in.contestedStates.Reset()
	in.contestedOffset, in.runs = 0, in.runs[:0]
}
