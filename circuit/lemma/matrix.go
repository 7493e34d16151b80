package lemma

import (
	"bmc/circuit"
	"bmc/internal/bitset"
)

// Lit is a literal of the machine's circuit.
type Lit = circuit.Lit

// positiveBits is the mask of the positive literals in a word.
const positiveBits = 0x5555555555555555

// set is a set of the literals of the latches, and of the constants.
type set = bitset.Set[Lit]

// negateWord swaps each literal of a word with its negation.
func negateWord(word uint64) uint64 { return word&positiveBits<<1 | word>>1&positiveBits }

// matrix is a set for each literal.
type matrix struct {
	words int
	bits  []uint64
}

func newMatrix(lits int) matrix {
	words := (lits + 63) / 64
	return matrix{words, make([]uint64, lits*words)}
}

func (m matrix) row(l Lit) set { return m.bits[int(l)*m.words:][:m.words] }
