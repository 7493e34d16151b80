package bitparallel

import (
	"math/rand/v2"
	"testing"
)

func randomTile(r *rand.Rand) (t tile) {
	for i := range t.words() {
		t.words()[i] = r.Uint64()
	}
	return t
}

func TestTranspose(t *testing.T) {
	before := randomTile(rand.New(rand.NewPCG(3, 4)))
	after := before
	transposePortable(&after)
	for row := range before {
		for lane, word := range after.words() {
			if word>>row&1 != before[row][lane%vectorWords]>>(lane/vectorWords)&1 {
				t.Fatalf("row %d of lane %d is wrong", row, lane)
			}
		}
	}
}
