package explicit

import (
	"encoding/binary"
	"math"
	"unsafe"

	"bmc/engine"
	"bmc/engine/explicit/storage"
	"bmc/internal/bitset"
)

// parentLog records, for each state in search order, its handle and the index of its parent in the previous level. It
// is written sequentially and read only for a trace, so nearly all of it is in files.
type parentLog struct {
	// parents holds the difference of each parent from that of the preceding entry. Nearly always that takes two bytes.
	// Any other entry is escapeCode, followed by the difference as a varint.
	parents *storage.Log
	// parentStarts and handleStarts hold the offset of each level.
	parentStarts, handleStarts []int64
	// dropped holds, by depth, the entries of parents whose states were removed from the frontier, and so have no index.
	dropped    map[int]bitset.Set[int]
	lastParent int
	buffer     []byte

	// handles holds each frontier as it is in memory.
	handles *storage.Log
}

const escapeCode = math.MinInt16

func newParentLog(budget *engine.MemoryBudget) *parentLog {
	return &parentLog{parents: storage.NewLog(budget), handles: storage.NewLog(budget), dropped: map[int]bitset.Set[int]{}}
}

func (l *parentLog) release() {
	l.parents.Release()
	l.handles.Release()
}

func (l *parentLog) startLevel() {
	l.parentStarts, l.lastParent = append(l.parentStarts, l.parents.Len()), 0
}

// appendParents adds the sources of the transitions to the last level.
func (l *parentLog) appendParents(t *Transitions) error {
	data, lastParent := l.buffer[:0], l.lastParent
	for _, source := range t.Sources {
		difference := t.FirstSource + int(source) - lastParent
		if difference > escapeCode && difference <= math.MaxInt16 {
			data = binary.LittleEndian.AppendUint16(data, uint16(difference))
		} else {
			data = binary.LittleEndian.AppendUint16(data, escapeCode&math.MaxUint16)
			data = binary.AppendVarint(data, int64(difference))
		}
		lastParent += difference
	}
	l.buffer, l.lastParent = data, lastParent
	return l.parents.Append(data)
}

// setHandles records the states of the last level, unless an earlier call has.
func (l *parentLog) setHandles(ids []StateID) error {
	if len(l.handleStarts) == len(l.parentStarts) {
		return nil
	}
	l.handleStarts = append(l.handleStarts, l.handles.Len())
	return l.handles.Append(viewBytes(ids))
}

func viewBytes(ids []StateID) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(ids))), wordBytes*len(ids))
}

// findParent returns the index of the parent of the state with the given index in the level at depth.
func (l *parentLog) findParent(depth, index int) (parent int, err error) {
	end := l.parents.Len()
	if depth+1 < len(l.parentStarts) {
		end = l.parentStarts[depth+1]
	}
	data, dropped := make([]byte, end-l.parentStarts[depth]), l.dropped[depth]
	if err := l.parents.ReadAt(data, l.parentStarts[depth]); err != nil {
		return 0, err
	}
	for position := 0; index >= 0; position++ {
		difference := int64(int16(binary.LittleEndian.Uint16(data)))
		data = data[2:]
		if difference == escapeCode {
			var size int
			difference, size = binary.Varint(data)
			data = data[size:]
		}
		parent += int(difference)
		if dropped == nil || !dropped.Has(position) {
			index--
		}
	}
	return parent, nil
}

// findPath returns the path from an initial state to the state with the given index in the level at depth.
func (l *parentLog) findPath(depth, index int) (path []StateID, err error) {
	path = make([]StateID, depth+1)
	for ; depth >= 0; depth-- {
		if err := l.handles.ReadAt(viewBytes(path[depth:depth+1]), l.handleStarts[depth]+int64(wordBytes*index)); err != nil {
			return nil, err
		}
		if index, err = l.findParent(depth, index); err != nil {
			return nil, err
		}
	}
	return path, nil
}
