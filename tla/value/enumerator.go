package value

import (
	"slices"
)

// pollInterval is the number of elements processed between two checks for cancellation.
const pollInterval = 1 << 10

// Enumerator has the operations that may enumerate a large lazy set. They fail once poll returns an error.
type Enumerator struct {
	*Store
	poll func() error
	// order applies to the comparisons of a search in an explicit set.
	order SearchOrder
	// permutations is nil unless SetSymmetry was called.
	permutations *permutationChecker
}

// NewEnumerator returns an Enumerator that calls poll regularly, and stops at its first error.
// The store's own Force, Each, Member and Equal cannot be canceled.
func (s *Store) NewEnumerator(poll func() error) *Enumerator {
	return &Enumerator{Store: s, poll: poll}
}

// Force is Enumerator.Force without cancellation.
func (s *Store) Force(v Value) (Value, error) { return s.defaultEnumerator.Force(v) }

// Each is Enumerator.Each without cancellation.
func (s *Store) Each(set Value, yield func(Value) bool) error {
	return s.defaultEnumerator.Each(set, yield)
}

// Member is Enumerator.Member without cancellation.
func (s *Store) Member(v, set Value) (bool, error) { return s.defaultEnumerator.Member(v, set) }

// Equal is Enumerator.Equal without cancellation.
func (s *Store) Equal(a, b Value) (bool, error) { return s.defaultEnumerator.Equal(a, b) }

// Each yields the elements of a set in ascending order, until yield returns false. It does not materialize the set.
func (s *Enumerator) Each(set Value, yield func(Value) bool) error {
	if set.Kind() == KindSet {
		slices.Values(s.items(set))(yield)
		return nil
	}
	count := 0
	var cancelErr error
	err := s.eachLazy(set, func(v Value) bool {
		count++
		if count%pollInterval == 0 {
			cancelErr = s.poll()
		}
		return cancelErr == nil && yield(v)
	})
	if cancelErr != nil {
		return cancelErr
	}
	return err
}

// Collect is Store.Set with cancellation, for a large number of elements.
func (s *Enumerator) Collect(elems []Value) (Value, error) {
	if len(elems) > pollInterval {
		if err := s.sort(elems); err != nil {
			return None, err
		}
	}
	return s.Set(elems), nil
}

func (s *Enumerator) sort(elems []Value) (cancelErr error) {
	count := 0
	slices.SortFunc(elems, func(a, b Value) int {
		count++
		if count%pollInterval == 0 {
			cancelErr = s.poll()
		}
		if cancelErr != nil {
			return 0 // the sort ends quickly when all elements compare equal
		}
		return s.Compare(a, b)
	})
	return cancelErr
}

// UnionAll is the union of sets, lazy or not, as a KindSet.
func (s *Enumerator) UnionAll(sets []Value) (Value, error) {
	elems := make([]Value, 0, 64)
	for _, set := range sets {
		set, err := s.Force(set)
		if err != nil {
			return None, err
		}
		elems = append(elems, s.items(set)...)
		if len(elems) > 2*MaxConstructedSize {
			if err := s.sort(elems); err != nil {
				return None, err
			}
			elems = slices.Compact(elems)
			if len(elems) > MaxConstructedSize {
				return None, ErrTooLarge
			}
		}
	}
	return s.Collect(elems)
}
