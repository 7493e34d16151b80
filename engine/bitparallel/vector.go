package bitparallel

import (
	"math/bits"
	"unsafe"
)

const (
	vectorWords = 8
	// laneCount is the maximum number of states in a batch.
	laneCount = 64 * vectorWords
)

// vector has a bit for each lane: lane i is bit i/vectorWords of word i%vectorWords.
type vector [vectorWords]uint64

// tile is 64 vectors or, once transposed, a word for each lane with a bit from each of those vectors.
type tile [64]vector

func (t *tile) words() *[laneCount]uint64 { return (*[laneCount]uint64)(unsafe.Pointer(t)) }

// instruction writes a /\ b to the register destination. An operand is negated if its mask is -1, and unchanged if it
// is 0. The assembly depends on this memory layout.
type instruction struct {
	destination, a, b int32
	negateA, negateB  int16
}

func newLaneMask(n int) (v vector) {
	for w := range v {
		v[w] = 1<<((n+vectorWords-1-w)/vectorWords) - 1
	}
	return v
}

func (v *vector) isEmpty() bool { return v[0]|v[1]|v[2]|v[3]|v[4]|v[5]|v[6]|v[7] == 0 }

func (v *vector) countLanes() (n int) {
	for _, word := range v {
		n += bits.OnesCount64(word)
	}
	return n
}

// findFirstLane returns the lowest lane that is set.
func (v *vector) findFirstLane() int {
	lane := laneCount
	for w, word := range v {
		lane = min(lane, bits.TrailingZeros64(word)*vectorWords+w)
	}
	return lane
}

// listLanes writes the lanes that are set into set, ordered by word and then by bit.
func (v *vector) listLanes(set []uint32) {
	n := 0
	for w, word := range v {
		for ; word != 0; word &= word - 1 {
			set[n] = uint32(bits.TrailingZeros64(word)*vectorWords + w)
			n++
		}
	}
}

func executePortable(registers []vector, code []instruction) {
	for _, in := range code {
		to, a, b := &registers[in.destination], &registers[in.a], &registers[in.b]
		x, y := uint64(in.negateA), uint64(in.negateB)
		to[0], to[1], to[2], to[3] = (a[0]^x)&(b[0]^y), (a[1]^x)&(b[1]^y), (a[2]^x)&(b[2]^y), (a[3]^x)&(b[3]^y)
		to[4], to[5], to[6], to[7] = (a[4]^x)&(b[4]^y), (a[5]^x)&(b[5]^y), (a[6]^x)&(b[6]^y), (a[7]^x)&(b[7]^y)
	}
}

// transposePortable transposes the 64 by 64 bit matrix at each word index, by swapping blocks of halving size across
// the diagonal.
func transposePortable(t *tile) {
	for size, mask := 32, uint64(1<<32-1); size > 0; size, mask = size/2, mask^mask<<(size/2) {
		for row := 0; row < len(t); row = (row + size + 1) &^ size {
			upper, lower := &t[row], &t[row+size]
			for w := range upper {
				moved := (upper[w]>>(size&63) ^ lower[w]) & mask
				upper[w] ^= moved << (size & 63)
				lower[w] ^= moved
			}
		}
	}
}
