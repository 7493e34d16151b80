package value

import (
	"math"
	"math/bits"
)

// Shape is the structure of a lazy set.
type Shape uint8

// The shapes, with their operands. An operand that is a set may be lazy itself.
const (
	Naturals Shape = iota
	Integers
	Strings
	Range        // low, high; not empty
	Subsets      // base
	Functions    // domain, range
	Records      // the KindSet of keys, then one set for each key; a product has the keys 1..n
	Sequences    // base
	Union        // any number of sets
	Intersection // two sets
	Difference   // two sets
	Filtered     // base, and the index of a Predicate
	Enumerated   // elements, some of them non-canonical; or those of a mixed set, in the order written
)

// Predicate decides which elements a filter accepts. It must be safe for concurrent use.
type Predicate func(Value) (bool, error)

// Lazy returns the lazy set with the given shape and operands.
func (s *Store) Lazy(shape Shape, parts ...Value) Value {
	return s.intern(KindLazy, Value(shape), parts)
}

// Shape returns the shape and the operands of a lazy set. The slice is read-only.
func (s *Store) Shape(set Value) (Shape, []Value) {
	link, parts := s.Unpack(set)
	return Shape(link), parts
}

// Filter returns the lazy set of the elements of base that satisfy predicate.
func (s *Store) Filter(base Value, predicate Predicate) Value {
	s.mu.Lock()
	number := len(s.filters)
	s.filters = append(s.filters, predicate)
	s.mu.Unlock()
	return s.Lazy(Filtered, base, Int(int64(number)))
}

func (s *Store) getPredicate(number Value) Predicate {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.filters[number.Int()]
}

// cardinality is a saturating element count, or infinite.
type cardinality uint64

const (
	maxCardinality cardinality = math.MaxInt64
	infinite       cardinality = math.MaxUint64
)

func (a cardinality) plus(b cardinality) cardinality {
	if max(a, b) == infinite {
		return infinite
	}
	return min(a+b, maxCardinality)
}

func (a cardinality) times(b cardinality) cardinality {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	switch {
	case a == 0 || b == 0:
		return 0
	case max(a, b) == infinite:
		return infinite
	case hi != 0:
		return maxCardinality
	}
	return min(cardinality(lo), maxCardinality)
}

func (a cardinality) power(n cardinality) cardinality {
	if n == infinite && a > 1 {
		return infinite
	}
	result := cardinality(1)
	for range min(n, 64) {
		result = result.times(a)
	}
	return result
}

// Size returns the saturating element count of set without enumerating it. Unless IsSizeExact(set), n is an upper
// bound, and the set may be finite although finite is false.
func (s *Store) Size(set Value) (n int64, finite bool) {
	size := s.estimateCardinality(set)
	return int64(min(size, maxCardinality)), size != infinite
}

func (s *Store) estimateCardinality(set Value) cardinality {
	shape, parts := s.Shape(set)
	if set.Kind() == KindSet {
		return cardinality(len(parts))
	}
	switch shape {
	case Range:
		return cardinality(s.CountRange(parts[0], parts[1]))
	case Subsets:
		return cardinality(2).power(s.estimateCardinality(parts[0]))
	case Functions:
		if size := s.estimateCardinality(parts[1]); size != 0 || s.IsSizeExact(parts[0]) {
			return size.power(s.estimateCardinality(parts[0]))
		}
		return 1 // the domain may be empty
	case Records:
		size := cardinality(1)
		for _, part := range parts[1:] {
			size = size.times(s.estimateCardinality(part))
		}
		return size
	case Sequences:
		if s.estimateCardinality(parts[0]) == 0 {
			return 1
		}
	case Union:
		size := cardinality(0)
		for _, part := range parts {
			size = size.plus(s.estimateCardinality(part))
		}
		return size
	case Intersection:
		return min(s.estimateCardinality(parts[0]), s.estimateCardinality(parts[1]))
	case Difference, Filtered:
		return s.estimateCardinality(parts[0])
	case Enumerated:
		return cardinality(len(parts))
	}
	return infinite
}

// IsSizeExact reports whether Size(set) is the exact size rather than an upper bound.
func (s *Store) IsSizeExact(set Value) bool {
	if set.Kind() != KindLazy {
		return true
	}
	shape, parts := s.Shape(set)
	for _, part := range parts {
		if !s.IsSizeExact(part) {
			return false
		}
	}
	return shape < Union
}
