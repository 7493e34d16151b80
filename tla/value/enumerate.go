package value

import (
	"errors"
	"slices"
)

// The maximum sizes of a lazy set that is converted to a KindSet, of a set that is constructed element by element, and
// of a lazy set that is enumerated.
const (
	MaxMaterializedSize = 1 << 20
	MaxConstructedSize  = 1 << 22
	MaxEnumeratedSize   = 1 << 26
)

// MaxLeftOperandSize is the size up to which the left operand of a lazy intersection is enumerated, as in TLC, even if
// the right one is smaller. The choice decides which values are compared.
const MaxLeftOperandSize = 1 << 10

// The errors for a lazy set that cannot be enumerated.
var (
	ErrInfinite = errors.New("the set is infinite")
	ErrTooLarge = errors.New("the set is too large")
)

// Force returns the canonical form of v: a KindSet for a lazy set. A canonical value is returned unchanged.
func (s *Enumerator) Force(v Value) (Value, error) {
	if !v.IsNonCanonical() {
		return v, nil
	}
	if cached, ok := s.forced.Load(v); ok {
		return cached.(Value), nil
	}
	forced, err := s.force(v)
	if err == nil {
		s.forced.Store(v, forced)
	}
	return forced, err
}

func (s *Enumerator) force(v Value) (Value, error) {
	if v.Kind() == KindFunc {
		values, err := s.forceAll(s.items(v))
		if err != nil {
			return None, err
		}
		return s.Func(s.Domain(v), values), nil
	}
	shape, parts := s.Shape(v)
	if size := s.estimateCardinality(v); size > MaxMaterializedSize && size != infinite && s.IsSizeExact(v) {
		return None, ErrTooLarge
	}
	if shape == Union {
		return s.UnionAll(parts)
	}
	if shape == Enumerated {
		parts, err := s.forceAll(parts)
		if err != nil {
			return None, err
		}
		return s.Collect(parts)
	}
	var elems []Value
	err := s.Each(v, func(elem Value) bool {
		elems = append(elems, elem)
		return len(elems) <= MaxMaterializedSize
	})
	if err != nil {
		return None, err
	}
	if len(elems) > MaxMaterializedSize {
		return None, ErrTooLarge
	}
	return s.SortedSet(elems), nil
}

func (s *Enumerator) forceAll(values []Value) ([]Value, error) {
	forced := make([]Value, len(values))
	for i, v := range values {
		var err error
		forced[i], err = s.Force(v)
		if err != nil {
			return nil, err
		}
	}
	return forced, nil
}

func (s *Enumerator) eachLazy(set Value, yield func(Value) bool) error {
	shape, parts := s.Shape(set)
	switch size := s.estimateCardinality(set); {
	case size == infinite:
		return ErrInfinite
	case size > MaxEnumeratedSize && s.IsSizeExact(set):
		return ErrTooLarge
	case size == 0:
		return nil
	}
	switch shape {
	case Range:
		for n := parts[0]; yield(n) && n != parts[1]; {
			n = s.AddOffset(n, 1)
		}
		return nil
	case Sequences:
		yield(s.Tuple(nil))
		return nil
	case Intersection, Difference, Filtered:
		return s.eachFiltered(shape, parts[0], parts[1], yield)
	case Union, Enumerated:
		forced, err := s.Force(set)
		if err != nil {
			return err
		}
		return s.Each(forced, yield)
	}
	return s.eachStructured(shape, parts, yield)
}

func (s *Enumerator) eachFiltered(shape Shape, base, second Value, yield func(Value) bool) error {
	if shape == Intersection && s.estimateCardinality(base) > max(MaxLeftOperandSize, s.estimateCardinality(second)) {
		base, second = second, base
	}
	var testErr error
	err := s.Each(base, func(v Value) bool {
		var accepted bool
		accepted, testErr = s.acceptsElement(shape, second, v)
		return testErr == nil && (!accepted || yield(v))
	})
	return errors.Join(err, testErr)
}

// eachStructured enumerates a set of shape Subsets, Functions or Records.
func (s *Enumerator) eachStructured(shape Shape, parts []Value, yield func(Value) bool) error {
	if shape == Functions && parts[0] == s.empty {
		yield(s.Tuple(nil))
		return nil
	}
	parts, err := s.forceAll(parts)
	if err != nil {
		return err
	}
	first := s.items(parts[0])
	if shape == Subsets {
		if cardinality(2).power(cardinality(len(first))) > MaxEnumeratedSize {
			return ErrTooLarge
		}
		for size := 0; size <= len(first) && s.eachSubset(make([]Value, 0, size), first, yield); {
			size++
		}
		return nil
	}
	ranges := parts[1:]
	if shape == Functions {
		ranges = slices.Repeat(ranges, len(first))
	}
	if s.estimateCardinality(s.Lazy(Records, append(parts[:1:1], ranges...)...)) > MaxEnumeratedSize {
		return ErrTooLarge
	}
	s.eachFunction(parts[0], make([]Value, 0, len(ranges)), ranges, yield)
	return nil
}

// eachSubset yields every subset of size cap(chosen) that extends chosen with elements of rest.
func (s *Store) eachSubset(chosen, rest []Value, yield func(Value) bool) bool {
	missing := cap(chosen) - len(chosen)
	if missing == 0 {
		return yield(s.SortedSet(chosen))
	}
	for i := 0; i+missing <= len(rest); i++ {
		if !s.eachSubset(append(chosen, rest[i]), rest[i+1:], yield) {
			return false
		}
	}
	return true
}

func (s *Store) eachFunction(domain Value, chosen, ranges []Value, yield func(Value) bool) bool {
	if len(ranges) == 0 {
		return yield(s.Func(domain, chosen))
	}
	for _, v := range s.items(ranges[0]) {
		if !s.eachFunction(domain, append(chosen, v), ranges[1:], yield) {
			return false
		}
	}
	return true
}
