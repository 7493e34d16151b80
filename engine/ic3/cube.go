package ic3

import (
	"slices"

	"bmc/circuit"
)

// cube is a conjunction of latch literals, in ascending order.
type cube []circuit.Lit

// signature is a 64-bit Bloom filter of the literals, which rejects most subset tests in one instruction.
func (c cube) signature() uint64 {
	var bits uint64
	for _, l := range c {
		bits |= 1 << (uint64(l) * 0x9e3779b97f4a7c15 >> 58)
	}
	return bits
}

// isSubsetOf reports whether every literal of c is in other.
func (c cube) isSubsetOf(other cube) bool {
	for _, l := range other {
		if len(c) > 0 && c[0] == l {
			c = c[1:]
		}
	}
	return len(c) == 0
}

func (c cube) has(l circuit.Lit) bool {
	_, found := slices.BinarySearch(c, l)
	return found
}

// filter returns a new cube of the literals for which keep is true.
func (c cube) filter(keep func(circuit.Lit) bool) cube {
	kept := make(cube, 0, len(c))
	for _, l := range c {
		if keep(l) {
			kept = append(kept, l)
		}
	}
	return kept
}

// appendNegation appends the clause that excludes c.
func (c cube) appendNegation(clause []circuit.Lit) []circuit.Lit {
	for _, l := range c {
		clause = append(clause, l.Not())
	}
	return clause
}
