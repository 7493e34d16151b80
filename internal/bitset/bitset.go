// Package bitset is a set of small non-negative integers with a fixed capacity.
package bitset

import (
	"iter"
	"math/bits"
)

// Member is the type of the members of a Set.
type Member interface{ ~int | ~uint32 | ~uint64 }

// Set holds member i in bit i%64 of word i/64. It is a plain slice, so many sets can share one allocation. The two
// operands of a binary operation must have the same length.
type Set[T Member] []uint64

// New returns an empty set for the members from 0 to maxMember.
func New[T Member](maxMember int) Set[T] { return make(Set[T], maxMember/64+1) }

// Has reports whether i is a member.
func (s Set[T]) Has(i T) bool { return s[i>>6]>>(i&63)&1 != 0 }

// Add makes i a member.
func (s Set[T]) Add(i T) { s[i>>6] |= 1 << (i & 63) }

// Remove makes i a non-member.
func (s Set[T]) Remove(i T) { s[i>>6] &^= 1 << (i & 63) }

// SetMembership adds i if isMember is true, and otherwise removes it.
func (s Set[T]) SetMembership(i T, isMember bool) {
	s.Remove(i)
	if isMember {
		s.Add(i)
	}
}

// Union adds the members of other.
func (s Set[T]) Union(other Set[T]) {
	for i, word := range other {
		s[i] |= word
	}
}

// Intersect removes the members that are not in other.
func (s Set[T]) Intersect(other Set[T]) {
	for i, word := range other {
		s[i] &= word
	}
}

// Subtract removes the members of other.
func (s Set[T]) Subtract(other Set[T]) {
	for i, word := range other {
		s[i] &^= word
	}
}

// Intersects reports whether the sets have a common member.
func (s Set[T]) Intersects(other Set[T]) bool {
	for i, word := range other {
		if s[i]&word != 0 {
			return true
		}
	}
	return false
}

// Count returns the number of members.
func (s Set[T]) Count() int {
	count := 0
	for _, word := range s {
		count += bits.OnesCount64(word)
	}
	return count
}

// All yields the members in ascending order. A member that is removed during the iteration is skipped.
func (s Set[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		for i := range s {
			for word := s[i]; word != 0; word &= (word - 1) & s[i] {
				if !yield(T(64*i + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}
