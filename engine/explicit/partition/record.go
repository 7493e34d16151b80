// Package partition stores the states of a search in files, divided by the leading bits of their keys' hashes.
//
// Each partition has two files that only grow: its keys, and the rest of its records. A successor file holds the
// records that one job has generated, grouped by partition. Equal keys are in the same partition, so duplicates are
// removed one partition at a time: its successors go into a Table, and its keys are streamed past that.
package partition

import (
	"math/bits"

	"bmc/internal/wordhash"
)

const (
	// VariableWidth is the width of a key or a state whose number of words is in the low LengthBits of its first word.
	VariableWidth = -1
	// LengthBits is the size of that field.
	LengthBits = 24
	// MaxCount is the largest number of partitions.
	MaxCount = 1 << partitionBits
)

// Format describes the records of a search. A record is a Link, a key and a state.
type Format struct {
	// StateWidth is zero if each state is its own key, and is not stored again.
	KeyWidth, StateWidth int
	// Count is the number of partitions. It is a power of two.
	Count int
}

// getLength returns the number of words in the key or state of the given width at the start of words.
func getLength(width int, words []uint64) int {
	if width == VariableWidth {
		return int(words[0] % (1 << LengthBits))
	}
	return width
}

// getIndexBits returns the number of leading bits of a hash that select its partition.
func (f Format) getIndexBits() uint { return uint(bits.TrailingZeros(uint(f.Count))) }

// hashKey determines the partition of a key, so it is part of the format of a checkpoint.
func hashKey(key []uint64) (hash uint64) {
	for _, word := range key {
		hash = mixWord(hash, word)
	}
	return hash
}

// mixWord is one step of hashKey. The multiplication spreads the low bits, in which similar keys differ most.
func mixWord(hash, word uint64) uint64 { return wordhash.Mix(hash, word) * 0xd6e8feb86659fd93 }

// Record is a record whose slices point into a buffer.
type Record struct {
	Link Link
	// State is the same slice as Key if Format.StateWidth is zero.
	Key, State []uint64
}

// Location identifies a stored state by its partition, and by the number of states before it there.
type Location struct {
	Partition int
	Ordinal   int64
}

// Link holds the location of a state's parent, the label of the transition from there, and whether the state is
// dropped.
type Link uint64

const (
	ordinalBits, partitionBits, labelBits = 36, 12, 15

	// MaxLabel is the largest label in a Link, and MaxOrdinal the largest ordinal.
	MaxLabel, MaxOrdinal = 1<<labelBits - 1, 1<<ordinalBits - 1

	// Dropped is set in the link of a state that is neither counted nor expanded.
	Dropped Link = 1 << (ordinalBits + partitionBits + labelBits)
)

// NewLink returns the link from parent with the given label.
func NewLink(parent Location, label uint32) Link {
	return Link(parent.Ordinal) | Link(parent.Partition)<<ordinalBits | Link(label)<<(ordinalBits+partitionBits)
}

// Parent returns the location of the parent.
func (l Link) Parent() Location {
	return Location{Partition: int(l >> ordinalBits % MaxCount), Ordinal: int64(l & MaxOrdinal)}
}

// Label returns the label of the transition from the parent.
func (l Link) Label() uint32 { return uint32(l >> (ordinalBits + partitionBits) & MaxLabel) }

// appendWords is an inlined append. A call of memmove costs more than the few words of a typical state.
func appendWords(to, from []uint64) []uint64 {
	for _, word := range from { //nolint:staticcheck // append(to, from...) would be a call
		to = append(to, word)
	}
	return to
}
