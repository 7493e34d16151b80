package explicit

import (
	"context"
	"math/bits"
	"slices"
	"sync/atomic"

	"bmc/engine"
	"bmc/engine/explicit/storage"
)

const (
	minSlotCount = 1 << 10
	// A table quadruples up to one of these sizes, and doubles from there. A search has many dictionaries, so their
	// unused slots cost more than their rehashing.
	maxQuadrupledDictionarySize, maxQuadrupledSetSize = 1 << 18, 1 << 22
	// minParallelSlotCount is the smallest range of slots that justifies a goroutine.
	minParallelSlotCount = 1 << 15
	pageSlotCount        = 4096 / wordBytes
	// overlapBits is the number of hash bits that are both in a tag and in the index of its home slot.
	overlapBits = 16
	overlapMask = 1<<overlapBits - 1
)

// hashTable is an open-addressed table of state handles with linear probing. An empty slot is zero.
//
// In a table of 2^k slots, the top k bits of a hash are the index of its home slot. A slot holds a handle in its low k
// bits, which suffice because there are fewer records than slots. Its other bits are the tag: the top 48 bits of the
// hash, without the leading k-16 that the slot's own index implies. So the number of states has no 32-bit limit, and
// the table still grows in place, in one sequential pass that reads no record.
//
// A slot that is displaced by almost 2^16 from its home would move to a wrong index when the table grows. That does
// not happen at the maximum load of 5/8, and it would only store a state twice.
type hashTable struct {
	slots storage.Region[uint64]
	slotFormat
}

// slotFormat is the encoding of the slots of a table of one size.
type slotFormat struct{ indexShift, idBits uint }

func newSlotFormat(slotCount int) slotFormat {
	indexBits := uint(bits.TrailingZeros(uint(slotCount)))
	return slotFormat{indexShift: 64 - indexBits, idBits: max(indexBits, overlapBits)}
}

func (f slotFormat) getIDMask() uint64 { return 1<<(f.idBits&63) - 1 }

func (f slotFormat) getTag(hash uint64) uint64 { return hash >> overlapBits << (f.idBits & 63) }

// getBucketIndex returns the index of the slot at which the probing for hash starts.
func (f slotFormat) getBucketIndex(hash uint64) uint64 {
	return hash >> (f.indexShift & 63) &^ uint64(len(bucket{})-1)
}

// recoverHash returns the top 48 bits of a slot's hash, given an index at most overlapMask after its home.
func (f slotFormat) recoverHash(slot, index uint64) uint64 {
	home := index - (index-slot>>(64-overlapBits))&overlapMask
	return home<<((64-f.idBits)&63) | slot>>(f.idBits&63)<<overlapBits
}

// bucket is an aligned group of slots within one cache line.
type bucket [4]uint64

// skipCollisions sets probeStarts[n] to the index of the first slot for hashes[candidates[n]], after the leading slots
// of its bucket that hold other tags. Such slots never change, so this loop can run ahead of the insertions, and needs
// no branch.
func (t *hashTable) skipCollisions(probeStarts []uint64, candidates []uint32, hashes []uint64) {
	slots, format, idMask := t.slots.Items, t.slotFormat, t.getIDMask()
	for n, i := range candidates {
		index, tag := format.getBucketIndex(hashes[i]), format.getTag(hashes[i])
		b := (*bucket)(slots[index:])
		collides := func(slot uint64) uint64 { return isNonzero(min(slot, (slot^tag)&^idMask)) }
		first := collides(atomic.LoadUint64(&b[0]))
		second := first & collides(atomic.LoadUint64(&b[1]))
		third := second & collides(atomic.LoadUint64(&b[2]))
		probeStarts[n] = index + first + second + third + third&collides(atomic.LoadUint64(&b[3]))
	}
}

// isNonzero returns 1 or 0, without a branch.
func isNonzero(x uint64) uint64 { return (x | -x) >> 63 }

// getCapacity returns the maximum number of records for a table of slotCount slots.
func getCapacity(slotCount int) int { return slotCount / 8 * 5 }

// chooseSlotCount returns the size to which a table of slotCount slots must grow for recordCount records.
func chooseSlotCount(slotCount, recordCount, maxQuadrupledSlotCount int) int {
	slotCount = max(slotCount, minSlotCount)
	for getCapacity(slotCount) < recordCount {
		slotCount *= 2
		if slotCount < maxQuadrupledSlotCount {
			slotCount *= 2
		}
	}
	return slotCount
}

// tableEntry is the content of a slot, independent of the size of the table.
type tableEntry struct{ hash, id uint64 }

// grow rehashes the table into slotCount slots, in place.
//
// The size at least doubles, so the upper half of the old slots moves to new slots. That frees the destination of the
// next quarter, and so on. The chunks of such a range have disjoint destinations, so they move in parallel.
func (t *hashTable) grow(ctx context.Context, slotCount, workerCount int) error {
	oldFormat, oldCount := t.slotFormat, len(t.slots.Items)
	if err := t.slots.Grow(slotCount); err != nil {
		return err
	}
	t.slotFormat = newSlotFormat(slotCount)
	slots, end := t.slots.Items, oldCount
	var deferred []tableEntry
	for ; end > minSlotCount; end /= 2 {
		chunkCount := 1
		for 2*chunkCount <= min(workerCount, end/2/minParallelSlotCount) {
			chunkCount *= 2
		}
		chunkSize, unmoved := end/2/chunkCount, make([][]tableEntry, chunkCount)
		err := engine.RunParallel(chunkCount, workerCount, func(i int) error {
			unmoved[i] = t.moveChunk(ctx, oldFormat, end/2+i*chunkSize, chunkSize, slotCount/oldCount)
			return context.Cause(ctx)
		})
		if err != nil {
			return err
		}
		deferred = append(deferred, slices.Concat(unmoved...)...)
	}
	for _, slot := range slots[:end] {
		if slot != 0 {
			deferred = append(deferred, tableEntry{oldFormat.recoverHash(slot, uint64(end+len(bucket{}))), slot & oldFormat.getIDMask()})
		}
	}
	clear(slots[:end])
	for _, entry := range deferred {
		slot := t.getTag(entry.hash) | entry.id
		if !storeSlot(slots[t.getBucketIndex(entry.hash):], slot) {
			storeSlot(slots, slot)
		}
	}
	return nil
}

// moveChunk moves the size slots from index first into the range whose bounds are factor times as large. It returns
// the entries whose probe sequence has no empty slot in that range.
func (t *hashTable) moveChunk(ctx context.Context, oldFormat slotFormat, first, size, factor int) (unmoved []tableEntry) {
	slots, format, idMask := t.slots.Items, t.slotFormat, oldFormat.getIDMask()
	low, high := uint64(first*factor), uint64((first+size)*factor)
	// A new page that is read before it is written faults twice, and may not become a huge page.
	for index := low; index < high && ctx.Err() == nil; index += pageSlotCount {
		slots[index] = 0
	}
	var occupied [256]uint64
	for start := first; start < first+size && ctx.Err() == nil; start += len(occupied) {
		// Compacting the occupied slots first avoids an unpredictable branch.
		source, count := slots[start:][:len(occupied)], uint64(0)
		for _, slot := range source {
			occupied[uint8(count)] = slot
			count += isNonzero(slot)
		}
		clear(source)
		for _, slot := range occupied[:count] {
			hash := oldFormat.recoverHash(slot, uint64(start+len(occupied)))
			index := format.getBucketIndex(hash)
			if index < low || index >= high || !storeSlot(slots[index:high], format.getTag(hash)|slot&idMask) {
				unmoved = append(unmoved, tableEntry{hash, slot & idMask})
			}
		}
	}
	return unmoved
}

// storeSlot writes slot into the first empty one of slots, which start with a bucket. It returns false if none is empty.
func storeSlot(slots []uint64, slot uint64) bool {
	b := (*bucket)(slots)
	for index := int(isNonzero(b[0]) + isNonzero(b[1]) + isNonzero(b[2])); index < len(slots); index++ {
		if slots[index] == 0 {
			slots[index] = slot
			return true
		}
	}
	return false
}
