package layout

import (
	"bmc/tla/value"
)

// This file decides which integers are listed, with a state bit for each value, and which are terms. A list suits a SAT
// solver, but a sum of two lists has a gate for each pair of values, and a list that meets a term becomes one case for
// each value. So the state has either no terms, or terms for all but its narrowest integers.

// The number of integers in one shape above which it uses a term, before and after the state has any.
const (
	maxListedInts          = 64
	maxListedIntsWithTerms = 8
)

// minSpeculativeInts is the number of integers beyond the observed range that speculation may always add to a shape.
const minSpeculativeInts = 4

// MaxListedInts returns the number of integers above which a variable or a choice should be a term. Integers that can
// be the keys of a function in the state are listed, since that function is as large as the list.
func (s *Shapes) MaxListedInts() int {
	if s.prefersTerms {
		return max(maxListedIntsWithTerms, s.maxDomainSize+2)
	}
	return max(maxListedInts, s.maxDomainSize+2)
}

// MaxDomainSize returns the largest number of keys that a function had when it was first observed.
func (s *Shapes) MaxDomainSize() int { return s.maxDomainSize }

// PrefersTerms reports whether all but the narrowest integers are terms.
func (s *Shapes) PrefersTerms() bool { return s.prefersTerms }

// PreferTerms makes terms of all but the narrowest integers in later layouts. It reports whether that is a change.
func (s *Shapes) PreferTerms() bool {
	if s.prefersTerms {
		return false
	}
	s.prefersTerms = true
	s.version++
	return true
}

func (s *Shapes) useIntTerm(sh *shape) {
	if !sh.usesIntTerm {
		sh.usesIntTerm, sh.widenedAt, s.prefersTerms = true, s.incrementVersion(), true
	}
}

// observeInt records the new integer v of sh.
func (s *Shapes) observeInt(sh *shape, v value.Value) {
	if sh.intCount == 0 || s.store.CompareInts(v, sh.minInt) < 0 {
		sh.minInt = v
	}
	if sh.intCount == 0 || s.store.CompareInts(v, sh.maxInt) > 0 {
		sh.maxInt = v
	}
	sh.intCount++
	s.useIntTermIfWide(sh)
}

func (s *Shapes) useIntTermIfWide(sh *shape) {
	if s.policy.AllowTerms && sh.intCount > s.MaxListedInts() {
		s.useIntTerm(sh)
	}
}

// mayBeKey reports whether the integer v is small enough to be a key of a function in the state, or the zero that often
// stands for no key.
func (s *Shapes) mayBeKey(v value.Value) bool {
	return v.IsSmallInt() && 0 <= v.Int() && v.Int() <= int64(s.maxDomainSize)
}

// recordMissingInt records that a write may assign the integer v, which sh lacks. isConstant is true if it can assign no
// other value.
func (l *Layout) recordMissingInt(sh *shape, v value.Value, isConstant bool) {
	s := l.shapes
	key, m := l.newMissingValue(Scalars, sh, l.algebra.Const(v))
	switch {
	case s.mayBeKey(v):
		m.level = s.getKeyLevel()
	case s.prefersTerms && !isConstant:
		m.level, m.widen = Terms, func() { s.useIntTerm(sh) }
	case !isConstant && sh.intCount > 0 && (s.store.CompareInts(v, sh.minInt) < 0 || s.store.CompareInts(v, sh.maxInt) > 0):
		m.extrapolates = sh
	}
	l.recordMissing(key, m)
}

// findDivergentShapes returns the shapes to which the writes would add many integers beyond the observed range. Those
// come from sums of values that never occur together, and each widening would multiply their number.
func (l *Layout) findDivergentShapes() map[*shape]bool {
	counts, isDivergent := map[*shape]int{}, map[*shape]bool{}
	for _, m := range l.missingValues {
		if sh := m.extrapolates; sh != nil {
			counts[sh]++
			isDivergent[sh] = counts[sh] > max(minSpeculativeInts, sh.intCount/2)
		}
	}
	return isDivergent
}
