package value

import "slices"

// ScanLimit is the set size up to which a linear scan of handles is faster than a binary search that compares
// structure.
const ScanLimit = 48

// Empty is the empty set.
func (s *Store) Empty() Value { return s.empty }

// Set is the set of elems, which may be in any order and repeat. It may reorder them. The result is lazy if an element
// is non-canonical.
func (s *Store) Set(elems []Value) Value {
	if len(elems) > 1 {
		slices.SortFunc(elems, s.Compare)
		elems = slices.Compact(elems)
	}
	if slices.ContainsFunc(elems, Value.IsNonCanonical) {
		return s.Lazy(Enumerated, elems...)
	}
	return s.SortedSet(elems)
}

// SortedSet is Set for canonical elements in strictly ascending order.
func (s *Store) SortedSet(elems []Value) Value { return s.intern(KindSet, None, elems) }

// Elems lists a KindSet in ascending order. The slice is read-only.
func (s *Store) Elems(set Value) []Value { return s.items(set) }

// Contains reports whether v is an element of a KindSet.
func (s *Store) Contains(set, v Value) bool { return s.Index(set, v) >= 0 }

// Index returns the index of v in Elems(set), or -1.
func (s *Store) Index(set, v Value) int {
	node := s.node(set)
	elems := node[nodeWords : nodeWords+int(uint32(node[0]))]
	switch {
	case node[0]&denseFlag != 0:
		if i := uint64(v.Int() - elems[0].Int()); v.IsSmallInt() && i < uint64(len(elems)) {
			return int(i)
		}
	case len(elems) <= ScanLimit:
		return slices.Index(elems, v)
	default:
		if i, found := slices.BinarySearchFunc(elems, v, s.Compare); found {
			return i
		}
	}
	return -1
}

// MaxEagerIntervalSize is the size up to which an interval is a KindSet.
const MaxEagerIntervalSize = 1024

// Interval is low..high. A long one is lazy.
func (s *Store) Interval(low, high int64) Value {
	if high-low >= MaxEagerIntervalSize {
		return s.Lazy(Range, Int(low), Int(high))
	}
	return s.getCachedInterval(low, high)
}

// Indices is the KindSet 1..n.
func (s *Store) Indices(n int) Value { return s.getCachedInterval(1, int64(n)) }

func (s *Store) getCachedInterval(low, high int64) Value {
	size := max(high-low+1, 0)
	if uint64(low) >= uint64(len(s.intervals)) || size >= int64(len(s.intervals[0])) {
		return s.buildInterval(low, high)
	}
	cached := &s.intervals[low][size]
	if cached.Load() == 0 {
		cached.Store(uint64(s.buildInterval(low, high)))
	}
	return Value(cached.Load())
}

func (s *Store) buildInterval(low, high int64) Value {
	elems := slices.Grow(make([]Value, 0, 32), int(max(high-low+1, 0)))
	for n := low; n <= high; n++ {
		elems = append(elems, Int(n))
	}
	return s.SortedSet(elems)
}

// Union is the union of two KindSets.
func (s *Store) Union(a, b Value) Value {
	if len(s.items(a)) < len(s.items(b)) {
		a, b = b, a
	}
	return s.With(a, s.items(b)...)
}

// With adds canonical elements, given in strictly ascending order, to a KindSet.
func (s *Store) With(set Value, more ...Value) Value {
	var buffer [64]Value
	x := s.items(set)
	merged, size := buffer[:0], len(x)
	for _, v := range more {
		before, found := s.findInsertionIndex(x, v, len(more))
		merged = append(append(merged, x[:before]...), v)
		if found {
			before++
		}
		x = x[before:]
	}
	if len(merged)+len(x) == size {
		return set
	}
	return s.SortedSet(append(merged, x...))
}

// Without removes the canonical value v from a KindSet.
func (s *Store) Without(set, v Value) Value {
	i := s.Index(set, v)
	if i < 0 {
		return set
	}
	var buffer [64]Value
	elems := s.items(set)
	return s.SortedSet(append(append(buffer[:0], elems[:i]...), elems[i+1:]...))
}

// findInsertionIndex returns the index at which v belongs in sorted, and whether it is already there. count is the
// number of values being merged into sorted, and selects binary or linear search.
func (s *Store) findInsertionIndex(sorted []Value, v Value, count int) (int, bool) {
	if len(sorted) > 4*count {
		return slices.BinarySearchFunc(sorted, v, s.Compare)
	}
	for i, elem := range sorted {
		if elem == v || s.Compare(elem, v) > 0 {
			return i, elem == v
		}
	}
	return len(sorted), false
}
