package value

import "slices"

// A set is mixed if two of its elements are incomparable. TLC cannot sort such a set.

// MaxSortedSize is the size up to which a lazy set is enumerated to determine whether it is mixed.
const MaxSortedSize = 1 << 16

// CheckSorted fails if two values of an ascending list are incomparable. In the closest such pair, the values are
// adjacent, or the first one has an irregular comparison with its successor.
func (s *Store) CheckSorted(elems []Value) error {
	for i := 1; i < len(elems); i++ {
		if c := s.Classify(elems[i-1], elems[i]); !c.IsIncomparable && !c.IsIrregular {
			continue
		}
		if err := s.checkPairs(elems[i-1], elems[i:]); err != nil {
			return err
		}
	}
	return nil
}

// CheckSortable fails if a set, lazy or not, is mixed.
func (s *Enumerator) CheckSortable(set Value) error {
	set, isMixed := s.ForceIfMixed(set)
	switch {
	case isMixed:
		return s.CheckSorted(s.items(set))
	case set.Kind() != KindSet:
		return nil
	}
	return s.CheckPermutedSets(set)
}

// HasMixedSets reports whether the store contains a mixed KindSet. Most specs build none, so their values need no
// check.
func (s *Store) HasMixedSets() bool { return s.hasMixedSets.Load() }

// HasIncomparableElements reports whether v is a mixed KindSet.
func (s *Store) HasIncomparableElements(v Value) bool {
	return v.Kind() == KindSet && s.node(v)[0]&mixedFlag != 0
}

// ContainsMixedSet reports whether the canonical value v, or any subvalue of it, is a mixed set.
func (s *Store) ContainsMixedSet(v Value) bool {
	return v.Kind() >= KindSet && s.node(v)[0]&containsMixedFlag != 0
}

// FindMixedSet returns a mixed set within v, for which ContainsMixedSet must be true.
func (s *Store) FindMixedSet(v Value) Value {
	for !s.HasIncomparableElements(v) {
		domain, items := s.Unpack(v)
		if i := slices.IndexFunc(items, s.ContainsMixedSet); i >= 0 {
			v = items[i]
		} else {
			v = domain
		}
	}
	return v
}

// ForceIfMixed returns the canonical form of set and true if the set is mixed. A lazy set that is too large or cannot
// be enumerated counts as not mixed.
func (s *Enumerator) ForceIfMixed(set Value) (Value, bool) {
	if set.Kind() == KindLazy && s.mayBeMixed(set) && s.estimateCardinality(set) <= MaxSortedSize {
		set, _ = s.Force(set)
	}
	return set, s.HasIncomparableElements(set)
}

// mayBeMixed reports whether the structure of a lazy set allows it to be mixed.
func (s *Enumerator) mayBeMixed(set Value) bool {
	shape, parts := s.Shape(set)
	if shape == Union || shape == Enumerated {
		return !s.AreAlwaysComparable(s.Kinds(set))
	}
	return slices.ContainsFunc(parts, func(part Value) bool {
		_, isMixed := s.ForceIfMixed(part)
		return isMixed
	})
}
