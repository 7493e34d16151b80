package partition

import (
	"cmp"
	"math/bits"

	"bmc/engine"
	"bmc/engine/explicit/storage"
)

const (
	wordBytes    = 8
	minSlotCount = 1 << 6
	// filterBitsPerSlot keeps the filter's false positives below a tenth, at an eighth of the size of the slots.
	filterBitsPerSlot = 8
	// filterBatchSize keys of any length have offsets below 2^32.
	filterBatchSize = 256
	// maxRecordWords keeps an offset within half a slot.
	maxRecordWords = 1 << 31
)

// Table holds the first record of each distinct key among some successors of one partition. A hash match is always
// confirmed against the key.
type Table struct {
	format                 Format
	maxSlotCount, maxWords int

	records *storage.Array[uint64]
	// slots is open-addressed. A slot is zero, or holds the low half of a hash above the offset of a key in records.
	slots *storage.Array[uint64]
	// filter has a bit for each inserted hash. Most keys that RemoveKeys receives are not in the table, and the filter
	// rejects them with one access to a smaller array.
	filter *storage.Array[uint64]

	indexBits, slotShift, filterShift uint
	freeCount                         int
}

// NewTable returns a table that takes at most about maxBytes from budget.
func NewTable(format Format, maxBytes int64, budget *engine.MemoryBudget) *Table {
	maxSlotCount := max(minSlotCount, 1<<bits.Len64(uint64(maxBytes/3/wordBytes))/2)
	return &Table{
		format: format, indexBits: format.getIndexBits(), maxSlotCount: maxSlotCount,
		maxWords: int(min(maxBytes/wordBytes-int64(maxSlotCount+maxSlotCount/filterBitsPerSlot), maxRecordWords)),
		records:  storage.NewArray[uint64](budget), slots: storage.NewArray[uint64](budget), filter: storage.NewArray[uint64](budget),
	}
}

// Release frees the table's memory.
func (t *Table) Release() {
	t.records.Release()
	t.slots.Release()
	t.filter.Release()
}

// Reset empties the table, and sizes it for recordCount records if its memory allows.
func (t *Table) Reset(recordCount int64) error {
	slotCount := min(max(1<<bits.Len64(uint64(recordCount+recordCount/3)), minSlotCount), t.maxSlotCount)
	if err := cmp.Or(t.slots.Resize(slotCount), t.filter.Resize(slotCount*filterBitsPerSlot/64)); err != nil {
		return err
	}
	t.records.Reset()
	clear(t.slots.Items)
	clear(t.filter.Items)
	t.slotShift, t.freeCount = uint(64-bits.TrailingZeros(uint(slotCount))), slotCount/4*3
	t.filterShift = uint(64 - bits.TrailingZeros(uint(slotCount*filterBitsPerSlot)))
	return nil
}

// Insert adds the concatenated records whose keys are new, until the table is full. It returns those that it has not
// read. An empty table accepts at least one record.
func (t *Table) Insert(words []uint64) (unread []uint64, err error) {
	if err := t.records.Grow(len(words)); err != nil {
		return nil, err
	}
	for len(words) > 0 && t.freeCount > 0 && len(t.records.Items) <= max(t.maxWords, 0) {
		key := words[1:][:getLength(t.format.KeyWidth, words[1:])]
		length := 1 + len(key) + getLength(t.format.StateWidth, words[1+len(key):])
		hash := hashKey(key)
		if slot := t.findSlot(hash, key); *slot == 0 {
			*slot = hash<<32 | uint64(len(t.records.Items)+1)
			t.records.Items = appendWords(t.records.Items, words[:length])
			bit := hash << (t.indexBits & 63) >> (t.filterShift & 63)
			t.filter.Items[bit/64] |= 1 << (bit % 64)
			t.freeCount--
		}
		words = words[length:]
	}
	return words, nil
}

// findSlot returns the slot of key, or the empty one where it belongs.
func (t *Table) findSlot(hash uint64, key []uint64) *uint64 {
	slots := t.slots.Items
	for index := hash << (t.indexBits & 63) >> (t.slotShift & 63); ; index++ {
		slot := &slots[index&uint64(len(slots)-1)]
		if *slot == 0 || *slot>>32 == hash%(1<<32) && startsWith(t.records.Items[uint32(*slot):], key) {
			return slot
		}
	}
}

// startsWith reports whether the key at the start of words equals key. Keys of different lengths differ in word 0.
func startsWith(words, key []uint64) bool {
	for i, word := range key {
		if words[i] != word {
			return false
		}
	}
	return true
}

// RemoveKeys removes the records of the concatenated keys. Nothing may be inserted afterwards until Reset.
func (t *Table) RemoveKeys(keys []uint64) {
	var offsets [filterBatchSize]uint32
	for len(keys) > 0 {
		count, readCount := t.filterKeys(&offsets, keys)
		for _, offset := range offsets[:count] {
			key := keys[offset:][:getLength(t.format.KeyWidth, keys[offset:])]
			if slot := *t.findSlot(hashKey(key), key); slot != 0 {
				t.records.Items[uint32(slot)-1] |= uint64(Dropped)
			}
		}
		keys = keys[readCount:]
	}
}

// filterKeys reads up to filterBatchSize keys, and lists the offsets of those that pass the filter. Every earlier state
// goes through this loop at every level, so it has no branch that depends on a key, and unrolls the commonest widths.
func (t *Table) filterKeys(offsets *[filterBatchSize]uint32, keys []uint64) (count uint64, offset int) {
	width, filter := t.format.KeyWidth, t.filter.Items
	shift, mask := (t.filterShift-t.indexBits)&63, uint64(len(filter)*64-1)
	testHash := func(hash uint64, offset int) {
		bit := hash >> shift & mask
		offsets[count%filterBatchSize] = uint32(offset)
		count += filter[bit/64] >> (bit % 64) & 1
	}
	switch end := min(len(keys), filterBatchSize*width); width {
	case 1:
		for ; offset < end; offset++ {
			testHash(mixWord(0, keys[offset]), offset)
		}
	case 2:
		for ; offset < end; offset += 2 {
			testHash(mixWord(mixWord(0, keys[offset]), keys[offset+1]), offset)
		}
	default:
		for i := 0; i < filterBatchSize && offset < len(keys); i++ {
			key := keys[offset:][:getLength(width, keys[offset:])]
			testHash(hashKey(key), offset)
			offset += len(key)
		}
	}
	return count, offset
}

// ListRecords passes the remaining records to yield in the order of their insertion, as many at a time as buffer holds.
func (t *Table) ListRecords(buffer []Record, yield func([]Record) error) error {
	for words := t.records.Items; len(words) > 0; {
		count := 0
		for len(words) > 0 && count < len(buffer) {
			key := words[1:][:getLength(t.format.KeyWidth, words[1:])]
			state := words[1+len(key):][:getLength(t.format.StateWidth, words[1+len(key):])]
			buffer[count] = Record{Link(words[0]), key, state}
			if t.format.StateWidth == 0 {
				buffer[count].State = key
			}
			if Link(words[0])&Dropped == 0 {
				count++
			}
			words = words[1+len(key)+len(state):]
		}
		if count == 0 {
			return nil
		}
		if err := yield(buffer[:count]); err != nil {
			return err
		}
	}
	return nil
}
