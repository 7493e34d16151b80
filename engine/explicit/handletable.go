package explicit

import (
	"math/bits"

	"bmc/engine"
	"bmc/engine/explicit/storage"
)

const (
	lineSlotCount = 8
	// maxLineLoad is the largest mean number of occupied slots in a line, in halves of a slot.
	maxLineLoad = 13
	// A table doubles up to the first number of lines, grows by a half up to the second, and by a quarter from there.
	// Smaller steps waste less memory, and move each handle more often.
	maxDoubledLineCount, maxFastGrowthLineCount = 1 << 14, 1 << 20
	// A line is prefetched prefetchDistance handles before it is probed, in groups of probeGroupSize.
	probeGroupSize, prefetchDistance = 16, 32
)

// handleTable is a set of uniformly distributed, nonzero words, for one goroutine. It probes linearly by cache lines,
// each of which fills from its first slot, so a lookup usually has one cache miss.
type handleTable struct {
	slots       storage.Region[uint64]
	reservation storage.Reservation
	count       int
	// minLineCount is the first size. It differs between the tables of a set, so that they grow at different times.
	minLineCount int
	offsets      []uint64 // a buffer for insert
}

func newHandleTable(budget *engine.MemoryBudget, minLineCount int) *handleTable {
	t := &handleTable{reservation: storage.Reservation{Budget: budget}, minLineCount: minLineCount}
	t.slots.IsRandomAccess = true
	return t
}

func (t *handleTable) release() {
	t.slots.Release()
	t.reservation.Release()
}

// getHomeLine returns the line at which the probing for handle starts. It increases with both arguments.
func getHomeLine(handle uint64, lineCount int) uint64 {
	line, _ := bits.Mul64(handle, uint64(lineCount))
	return line
}

// insert adds the handles in order, and replaces with zero each one that was already present.
func (t *handleTable) insert(handles []uint64) error {
	if err := t.reserve(t.count + len(handles)); err != nil {
		return err
	}
	slots := t.slots.Items
	t.offsets = resize(t.offsets, len(handles))
	offsets := t.offsets
	for i, handle := range handles {
		offsets[i] = getHomeLine(handle, len(slots)/lineSlotCount) * lineSlotCount
	}
	prefetchedCount := 0
	for first := 0; first < len(handles); first += probeGroupSize {
		end, prefetchEnd := min(first+probeGroupSize, len(handles)), min(first+probeGroupSize+prefetchDistance, len(handles))
		prefetchWords(slots, offsets[prefetchedCount:prefetchEnd])
		prefetchedCount = prefetchEnd
		t.count += probeLines(slots, handles[first:end], offsets[first:end])
	}
	return nil
}

// probeLines is insert for handles whose home lines start at the given offsets. It returns the number of new handles.
// Whether a handle is new is unpredictable, so no branch depends on it.
func probeLines(slots, handles, offsets []uint64) (newCount int) {
	for i, h := range handles {
		for offset := offsets[i]; ; {
			line := (*[lineSlotCount]uint64)(slots[offset:])
			isNew := isNonzero(min(min(min(line[0]^h, line[1]^h), min(line[2]^h, line[3]^h)), min(min(line[4]^h, line[5]^h), min(line[6]^h, line[7]^h))))
			if line[lineSlotCount-1]&-isNew == 0 {
				free := 4 * isNonzero(line[3])
				free += 2 * isNonzero(line[(free+1)%lineSlotCount])
				free += isNonzero(line[free%lineSlotCount])
				h &= -isNew
				line[free%lineSlotCount] |= h
				handles[i] = h
				newCount += int(isNew)
				break
			}
			offset += lineSlotCount
			if offset == uint64(len(slots)) {
				offset = 0
			}
		}
	}
	return newCount
}

// reserve makes the capacity at least count.
func (t *handleTable) reserve(count int) error {
	oldLineCount := len(t.slots.Items) / lineSlotCount
	lineCount := max(oldLineCount, t.minLineCount)
	for 2*count > maxLineLoad*lineCount {
		switch {
		case lineCount < maxDoubledLineCount:
			lineCount *= 2
		case lineCount < maxFastGrowthLineCount:
			lineCount += lineCount / 2
		default:
			lineCount += lineCount / 4
		}
	}
	if lineCount == oldLineCount {
		return nil
	}
	if err := t.reservation.Add(int64(wordBytes * lineSlotCount * (lineCount - oldLineCount))); err != nil {
		return err
	}
	if err := t.slots.Grow(lineSlotCount * lineCount); err != nil {
		return err
	}
	rehashLines(t.slots.Items, oldLineCount)
	return nil
}

// rehashLines spreads the handles of the first oldLineCount lines over all slots, in place. It visits the lines from
// the last to the first, and nearly every handle moves to a line that has been visited. The others move at the end.
func rehashLines(slots []uint64, oldLineCount int) {
	lineCount := len(slots) / lineSlotCount
	// A new page that is read before it is written faults twice.
	for index := oldLineCount * lineSlotCount; index < len(slots); index += pageSlotCount {
		slots[index] = 0
	}
	loads := make([]uint8, lineCount)
	var deferred []uint64
	var occupied [256]uint64
	for end := oldLineCount * lineSlotCount; end > 0; end -= len(occupied) {
		start, count := max(end-len(occupied), 0), uint64(0)
		for _, handle := range slots[start:end] {
			occupied[uint8(count)] = handle
			count += isNonzero(handle)
		}
		clear(slots[start:end])
		for _, handle := range occupied[:count] {
			line := int(getHomeLine(handle, lineCount))
			for line < len(loads) && loads[line] == lineSlotCount {
				line++
			}
			if line*lineSlotCount < start || line >= len(loads) {
				deferred = append(deferred, handle)
				continue
			}
			slots[line*lineSlotCount+int(loads[line])] = handle
			loads[line]++
		}
	}
	for i, handle := range deferred {
		probeLines(slots, deferred[i:i+1], []uint64{getHomeLine(handle, lineCount) * lineSlotCount})
	}
}
