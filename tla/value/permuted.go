package value

import (
	"slices"

	"bmc/internal/wordhash"
)

// A symmetry permutation reorders the elements of a set and the keys of a function, so it can change the first
// difference of two values. A search under symmetry sees one state of each orbit. To miss no error, it rejects values
// that are incomparable in any order, and is then repeated without symmetry.

// permutationChecker finds values that a permutation can make incomparable. It is not safe for concurrent use.
type permutationChecker struct {
	*Store
	isPermuted func(Value) bool
	// Caches of the results of isOrderSensitive, and of the values for which checkSortable is nil.
	sensitive, insensitive, sortable handleCache
}

// handleCache is a direct-mapped set of handles.
type handleCache [1 << 10]Value

func (c *handleCache) getSlot(v Value) *Value { return &c[wordhash.Mix(0, v)%uint64(len(c))] }

// isOrderSensitive reports whether a permutation can change where the comparison of v with another value ends. Scalars
// in a set are grouped by kind in every order.
func (c *permutationChecker) isOrderSensitive(v Value) bool {
	if v.Kind() < KindSet {
		return false
	}
	slot := c.insensitive.getSlot(v)
	if *slot == v {
		return false
	}
	if *c.sensitive.getSlot(v) == v {
		return true
	}
	domain, items := c.Unpack(v)
	switch {
	case v.Kind() == KindSet && len(items) > 1 && c.Kinds(v) >= 1<<KindSet,
		v.Kind() == KindFunc && (len(items) > 1 && c.isPermuted(domain) || c.isOrderSensitive(domain)),
		slices.ContainsFunc(items, c.isOrderSensitive):
		*c.sensitive.getSlot(v) = v
		return true
	}
	*slot = v
	return false
}

// checkAnyOrder fails if some permutation may make a and b incomparable.
func (c *permutationChecker) checkAnyOrder(a, b Value) error {
	switch {
	case a == b:
		return nil
	case a.Kind() < KindSet && b.Kind() < KindSet && !c.AreIncomparable(a, b):
		return nil
	case a.Kind() != b.Kind() || a.Kind() < KindSet:
		return c.checkPair(a, b)
	}
	leftDomain, left := c.Unpack(a)
	rightDomain, right := c.Unpack(b)
	switch {
	case len(left) != len(right):
		return c.checkPair(a, b)
	case leftDomain != rightDomain:
		if err := c.checkPair(a, b); err != nil {
			return err
		}
		return c.checkAnyOrder(leftDomain, rightDomain)
	case a.Kind() == KindSet:
		return c.checkSets(a, b)
	}
	for i := range left {
		if left[i] == right[i] {
			continue
		}
		if err := c.checkAnyOrder(left[i], right[i]); err != nil || !c.isPermuted(leftDomain) {
			return err
		}
	}
	return nil
}

func (c *permutationChecker) checkSets(a, b Value) error {
	if !c.isOrderSensitive(a) || !c.isOrderSensitive(b) {
		return c.checkPair(a, b)
	}
	for _, v := range c.items(a) {
		if _, _, err := c.Search(c.items(b), v); err != nil {
			return err
		}
		if err := c.checkElements(v, c.items(b)); err != nil {
			return err
		}
	}
	return nil
}

// checkElements fails if some permutation may make v incomparable with one of elems, although it is not in this order.
func (c *permutationChecker) checkElements(v Value, elems []Value) error {
	if !c.isOrderSensitive(v) {
		return nil
	}
	for _, elem := range elems {
		if err := c.checkAnyOrder(v, elem); err != nil {
			return err
		}
	}
	return nil
}

// checkSortable fails if some permutation may make a set within v mixed, although it is not in this order.
func (c *permutationChecker) checkSortable(v Value) error {
	if v.Kind() < KindSet || *c.sortable.getSlot(v) == v {
		return nil
	}
	domain, items := c.Unpack(v)
	for i, item := range items {
		if item.Kind() < KindSet {
			continue
		}
		if err := c.checkSortable(item); err != nil {
			return err
		}
		if v.Kind() != KindSet {
			continue
		}
		if err := c.checkElements(item, items[:i]); err != nil {
			return err
		}
	}
	if err := c.checkSortable(domain); err != nil {
		return err
	}
	*c.sortable.getSlot(v) = v
	return nil
}

// SetSymmetry makes s also reject values that are incomparable after a permutation. isPermuted reports whether a
// permutation may change a value. s is then not safe for concurrent use.
func (s *Enumerator) SetSymmetry(isPermuted func(Value) bool) {
	s.permutations = &permutationChecker{Store: s.Store, isPermuted: isPermuted}
}

// CheckPermutedEquality returns the error that a = b may have after a permutation, for canonical values.
func (s *Enumerator) CheckPermutedEquality(a, b Value) error {
	if s.permutations == nil {
		return nil
	}
	return s.permutations.checkAnyOrder(a, b)
}

// CheckPermutedSets returns the error that sorting the sets within the canonical value v may have after a permutation.
func (s *Enumerator) CheckPermutedSets(v Value) error {
	if s.permutations == nil {
		return nil
	}
	return s.permutations.checkSortable(v)
}
