package explicit

import (
	"math"
	"slices"
	"testing"
)

func TestParentLogRoundTrip(t *testing.T) {
	// The differences are on both sides of each limit of the two-byte form, and the last exceeds 32 bits.
	expected := []int{1 << 20}
	for _, step := range []int{0, math.MaxInt16, math.MaxInt16 + 1, math.MinInt16 + 1, math.MinInt16, math.MinInt16 - 1, 1 << 33} {
		expected = append(expected, expected[len(expected)-1]+step)
	}
	log := newParentLog(nil)
	defer log.release()
	log.startLevel()
	for _, parent := range expected {
		if err := log.appendParents(&Transitions{FirstSource: parent - 3, Sources: []uint32{3}}); err != nil {
			t.Fatal(err)
		}
	}
	var actual []int
	for index := range expected {
		parent, err := log.findParent(0, index)
		if err != nil {
			t.Fatal(err)
		}
		actual = append(actual, parent)
	}
	if !slices.Equal(actual, expected) {
		t.Errorf("actual %v, expected %v", actual, expected)
	}
}
