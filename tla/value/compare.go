package value

import "cmp"

// Compare is the total order in which TLC's CHOOSE tries values. Values of different kinds are ordered by Kind.
func (s *Store) Compare(a, b Value) int {
	a, b = s.findFirstDifference(a, b)
	switch {
	case a == b:
		return 0
	case a.Kind() != b.Kind():
		return cmp.Compare(a.Kind(), b.Kind())
	case a.Kind() == KindModel || a.Kind() == KindString:
		return s.compareNames(a, b)
	case a.Kind() == KindSet || a.Kind() == KindFunc:
		return cmp.Compare(uint32(s.node(a)[0]), uint32(s.node(b)[0]))
	case a.Kind() == KindInt && (a|b)&flagBit != 0:
		return s.CompareInts(a, b)
	}
	return cmp.Compare(int64(a), int64(b))
}

// findFirstDifference returns the subvalues of a and b that decide their order.
func (s *Store) findFirstDifference(a, b Value) (Value, Value) {
	for a != b && a.Kind() == b.Kind() && (a.Kind() == KindSet || a.Kind() == KindFunc) {
		x, y := s.node(a), s.node(b)
		if uint32(x[0]) != uint32(y[0]) {
			break
		}
		a, b = findDifferentWords(x, y)
	}
	return a, b
}

// findDifferentWords returns the first difference of two unequal nodes of one size: their domains, or two items.
func findDifferentWords(x, y []Value) (Value, Value) {
	i := 1
	for x[i] == y[i] {
		i++
	}
	return x[i], y[i]
}

// CompareColex orders sets by size, and then by their elements from the greatest downwards.
func (s *Store) CompareColex(a, b Value) int {
	x, y := s.items(a), s.items(b)
	if len(x) != len(y) {
		return cmp.Compare(len(x), len(y))
	}
	for i := len(x) - 1; i >= 0; i-- {
		if x[i] != y[i] {
			return s.Compare(x[i], y[i])
		}
	}
	return 0
}
