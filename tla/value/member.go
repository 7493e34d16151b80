package value

import (
	"errors"
	"slices"
)

// Member reports whether v is in a set, lazy or not. It makes TLC's comparisons in TLC's order, and fails with an
// *IncomparableError where TLC stops.
func (s *Enumerator) Member(v, set Value) (bool, error) {
	if set.Kind() == KindSet {
		return s.isExplicitMember(v, set)
	}
	shape, parts := s.Shape(set)
	switch shape {
	case Naturals, Integers, Range:
		if v.Kind() != KindInt {
			return false, s.RejectElement(v, set)
		}
		if shape == Range {
			return s.IsInRange(v, parts[0], parts[1]), nil
		}
		return shape == Integers || s.CompareInts(v, Int(0)) >= 0, nil
	case Strings:
		if v.Kind() != KindString {
			return false, s.RejectElement(v, set)
		}
		return true, nil
	case Subsets:
		if !v.IsSet() {
			// Here TLC rejects even an untyped model value.
			return false, &IncomparableError{store: s.Store, a: v, b: set}
		}
		return s.Subset(v, parts[0])
	case Functions, Records, Sequences:
		if v.Kind() != KindFunc {
			return false, s.RejectElement(v, set)
		}
		return s.isFunctionMember(v, set)
	case Union:
		return s.isUnionMember(v, parts)
	case Enumerated:
		return s.containsEqual(v, parts)
	}
	if in, err := s.Member(v, parts[0]); !in || err != nil {
		return false, err
	}
	return s.acceptsElement(shape, parts[1], v)
}

// isExplicitMember is Member for a KindSet. It fails if any element is incomparable with v.
func (s *Enumerator) isExplicitMember(v, set Value) (bool, error) {
	header, elems := s.node(set)[0], s.items(set)
	if v.IsNonCanonical() {
		return s.containsEqual(v, elems)
	}
	kinds := getElementKinds(header)
	if v.IsUntypedModel() || s.AreAlwaysComparable(kinds|1<<v.Kind()) {
		return s.Contains(set, v), nil
	}
	if v.Kind() != KindModel && kinds&(1<<v.Kind()) == 0 && kinds&^(1<<KindModel) != 0 {
		return false, s.RejectElement(v, set)
	}
	if s.permutations != nil {
		if err := s.permutations.checkElements(v, elems); err != nil {
			return false, err
		}
	}
	if header&mixedFlag == 0 {
		if len(elems) <= ScanLimit && slices.Contains(elems, v) {
			return true, nil
		}
		if _, found, err := s.Search(elems, v); err == nil {
			return found, nil
		}
	}
	for _, elem := range elems {
		if err := s.checkElement(v, elem); err != nil {
			return false, err
		}
	}
	return s.Contains(set, v), nil
}

// IsExplicit reports whether TLC holds a set as a list of elements or an interval, and not by its structure.
func (s *Store) IsExplicit(set Value) bool {
	if set.Kind() == KindSet {
		return true
	}
	shape, _ := s.Shape(set)
	return shape == Range || shape == Enumerated
}

// isUnionMember is Member for the union of sets. Like TLC, it searches the explicit sets first, which allows
// None \in SUBSET S \cup {None}.
func (s *Enumerator) isUnionMember(v Value, sets []Value) (bool, error) {
	for _, explicit := range [...]bool{true, false} {
		for _, set := range sets {
			if s.IsExplicit(set) != explicit {
				continue
			}
			if in, err := s.Member(v, set); in || err != nil {
				return in, err
			}
		}
	}
	return false, nil
}

// acceptsElement reports whether an Intersection, Difference or Filtered set contains v, an element of its first
// operand.
func (s *Enumerator) acceptsElement(shape Shape, second, v Value) (bool, error) {
	if shape == Filtered {
		return s.getPredicate(second)(v)
	}
	in, err := s.Member(v, second)
	return in == (shape == Intersection), err
}

// containsEqual compares v with elems in order, until one is equal. Under symmetry it compares v with all of them.
func (s *Enumerator) containsEqual(v Value, elems []Value) (bool, error) {
	found := false
	for _, elem := range elems {
		equal, err := s.compareElement(v, elem)
		if err != nil || equal && s.permutations == nil {
			return equal, err
		}
		found = found || equal
	}
	return found, nil
}

func (s *Enumerator) compareElement(v, elem Value) (equal bool, err error) {
	switch {
	case v == elem:
		return true, nil
	case s.AreIncomparable(v, elem):
		return false, &IncomparableError{s.Store, v, elem, v, elem}
	case s.DifferInKindOrSize(v, elem):
		return false, nil
	}
	pair, err := s.forceAll([]Value{v, elem})
	if err != nil {
		return false, err
	}
	if err := s.checkElement(pair[0], pair[1]); err != nil {
		return false, err
	}
	return pair[0] == pair[1], s.CheckPermutedEquality(pair[0], pair[1])
}

// isFunctionMember is Member for a function f and a set of shape Functions, Records or Sequences.
func (s *Enumerator) isFunctionMember(f, set Value) (bool, error) {
	shape, parts := s.Shape(set)
	domain, values := s.Unpack(f)
	switch {
	case shape == Sequences && !s.IsSeq(f):
		return false, s.RejectElement(f, set)
	case shape == Sequences:
		return s.containsAll(values, parts[0])
	case shape == Functions:
		if equal, err := s.compareElement(parts[0], domain); !equal || err != nil {
			return false, err
		}
		return s.containsAll(values, parts[1])
	case domain != parts[0]:
		return false, s.checkOtherDomain(f, set)
	}
	for i, v := range values {
		if in, err := s.Member(v, parts[1+i]); !in || err != nil {
			return false, err
		}
	}
	return true, nil
}

// checkOtherDomain returns the error, if any, of testing f against a record set or product with another domain. TLC
// requires keys of the right kind, and tests the fields of a record of the right size until a name differs.
func (s *Enumerator) checkOtherDomain(f, set Value) error {
	_, parts := s.Shape(set)
	domain, values := s.Unpack(f)
	keyKinds := s.Kinds(parts[0])
	if s.Kinds(domain)&^keyKinds != 0 {
		return s.RejectElement(f, set)
	}
	keys, expectedKeys := s.items(domain), s.items(parts[0])
	if keyKinds != 1<<KindString || len(keys) != len(expectedKeys) {
		return nil
	}
	for i := 0; keys[i] == expectedKeys[i]; i++ {
		if in, err := s.Member(values[i], parts[1+i]); !in || err != nil {
			return err
		}
	}
	return nil
}

// containsAll tests elems in order, until one is not in set. Under symmetry it tests all of them.
func (s *Enumerator) containsAll(elems []Value, set Value) (bool, error) {
	all := true
	for _, v := range elems {
		in, err := s.Member(v, set)
		if err != nil || !in && s.permutations == nil {
			return false, err
		}
		all = all && in
	}
	return all, nil
}

// Subset reports whether every element of the set a is in the set b.
func (s *Enumerator) Subset(a, b Value) (bool, error) {
	if err := s.CheckSortable(a); err != nil || a == b {
		return err == nil, err
	}
	if a.Kind() == KindSet {
		return s.containsAll(s.items(a), b)
	}
	if shape, parts := s.Shape(a); shape == Range && s.isConvex(b) {
		return s.containsAll(parts, b)
	} else if shape == Naturals && b == s.Lazy(Integers) {
		return true, nil
	}
	all, isExhaustive := true, s.permutations != nil && s.permutations.isPermuted(a)
	var testErr error
	err := s.Each(a, func(v Value) bool {
		var in bool
		in, testErr = s.Member(v, b)
		all = all && in
		return (in || isExhaustive) && testErr == nil
	})
	return all, errors.Join(err, testErr)
}

// isConvex reports whether a set is known to contain every integer between any two of its elements.
func (s *Store) isConvex(set Value) bool {
	shape, _ := s.Shape(set)
	return set.Kind() == KindLazy && (shape == Naturals || shape == Integers || shape == Range)
}

// Equal reports whether two values are equal, canonical or not. Values of incomparable kinds are unequal.
func (s *Enumerator) Equal(a, b Value) (bool, error) {
	if a == b || !a.IsNonCanonical() && !b.IsNonCanonical() || s.DifferInKindOrSize(a, b) {
		return a == b, nil
	}
	a, err := s.Force(a)
	if err != nil {
		return false, err
	}
	b, err = s.Force(b)
	return a == b, err
}

// DifferInKindOrSize reports whether two values differ in kind, or are sets of different sizes. It enumerates neither.
func (s *Store) DifferInKindOrSize(a, b Value) bool {
	return a.comparisonKind() != b.comparisonKind() || a.IsSet() && s.IsSizeExact(a) && s.IsSizeExact(b) && s.estimateCardinality(a) != s.estimateCardinality(b)
}
