package bitset

import (
	"slices"
	"testing"
)

func newSet(members ...int) Set[int] {
	s := New[int](128)
	for _, member := range members {
		s.Add(member)
	}
	return s
}

func TestOperations(t *testing.T) {
	for name, c := range map[string]struct {
		apply    func(Set[int])
		expected []int
	}{
		"Remove":        {func(s Set[int]) { s.Remove(64) }, []int{0, 63, 128}},
		"SetMembership": {func(s Set[int]) { s.SetMembership(0, false); s.SetMembership(1, true) }, []int{1, 63, 64, 128}},
		"Union":         {func(s Set[int]) { s.Union(newSet(63, 65)) }, []int{0, 63, 64, 65, 128}},
		"Intersect":     {func(s Set[int]) { s.Intersect(newSet(63, 65)) }, []int{63}},
		"Subtract":      {func(s Set[int]) { s.Subtract(newSet(63, 65)) }, []int{0, 64, 128}},
	} {
		s := newSet(0, 63, 64, 128)
		c.apply(s)
		if actual := slices.Collect(s.All()); !slices.Equal(actual, c.expected) || s.Count() != len(c.expected) {
			t.Errorf("%s: actual %v with count %d, expected %v", name, actual, s.Count(), c.expected)
		}
		for i := range 129 {
			if s.Has(i) != slices.Contains(c.expected, i) || s.Intersects(newSet(i)) != s.Has(i) {
				t.Errorf("%s: wrong membership of %d", name, i)
			}
		}
	}
}

func TestRemovalDuringIteration(t *testing.T) {
	s := newSet(1, 2, 3, 70)
	var actual []int
	for member := range s.All() {
		actual = append(actual, member)
		s.Remove(2)
	}
	if expected := []int{1, 3, 70}; !slices.Equal(actual, expected) {
		t.Errorf("actual %v, expected %v", actual, expected)
	}
}
