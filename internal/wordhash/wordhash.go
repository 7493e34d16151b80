// Package wordhash is the non-cryptographic hash function for states and values, which are sequences of 64-bit words.
// It is deterministic, and small enough to be inlined.
package wordhash

import "math/bits"

// Mix combines word with the hash h.
func Mix[T ~uint64](h uint64, word T) uint64 {
	high, low := bits.Mul64(h^(uint64(word)^0x2d358dccaa6c78a5), 0x9e3779b97f4a7c15)
	return high ^ low
}

// Sum hashes a sequence of words. The high bits of the result are the best distributed.
func Sum[T ~uint64](words []T) uint64 {
	h := uint64(0)
	for _, word := range words {
		h = Mix(h, word)
	}
	return h * 0xd6e8feb86659fd93
}
