package symbolic

import (
	"slices"

	"bmc/circuit"
)

// This file decides whether a set is empty or finite from its structure, so that an infinite set is not enumerated.

const infiniteEnumeration = "an infinite set cannot be enumerated here"

// IsFinite is the condition that s is finite. It raises an overflow where the structure of s does not decide that.
func (a *Algebra) IsFinite(s SetExpr) Lit {
	switch s := s.(type) {
	case Interval:
		return circuit.Const(s.High != nil)
	case PowerSet:
		return a.IsFinite(s.Base)
	case InfiniteSet:
		return s.isSingleton()
	case *UnionSet:
		return a.holdsForAll(s.parts, a.IsFinite)
	case FuncSet:
		isFinite := a.holdsForAll(s.listRanges(), a.IsFinite)
		a.RunGuarded(isFinite.Not(), True, func() { isFinite = a.Or(isFinite, a.isEmpty(s)) })
		return isFinite
	case filteredSet:
		isFinite, isDecided := a.IsFinite(s.base), False
		if s.removed != nil {
			a.RunGuarded(isFinite.Not(), True, func() { isDecided = a.IsFinite(s.removed) })
		}
		a.RaiseOverflow(a.Or(isFinite, isDecided).Not(), "cannot encode whether this set is finite")
		return isFinite
	}
	return True
}

func (a *Algebra) isEmpty(s SetExpr) Lit {
	switch s := s.(type) {
	case Interval:
		return s.isNonEmpty().Not()
	case PowerSet, InfiniteSet:
		return False
	case *UnionSet:
		return a.holdsForAll(s.parts, a.isEmpty)
	case FuncSet:
		return a.holdsForAll(s.listRanges(), func(s SetExpr) Lit { return a.isEmpty(s).Not() }).Not()
	case filteredSet:
		if s.removed != nil && a.IsFinite(s) == False {
			return False
		}
	}
	isEmpty := True
	for _, entry := range s.Elements().Entries {
		isEmpty = a.And(isEmpty, entry.Present.Not())
	}
	return isEmpty
}

// holdsForAll is the condition that each set whose guard holds passes the test.
func (a *Algebra) holdsForAll(sets []guardedSet, test func(SetExpr) Lit) Lit {
	holds := True
	for _, set := range sets {
		a.RunGuarded(holds, set.guard, func() { holds = a.And(holds, a.Implies(set.guard, test(set.SetExpr))) })
	}
	return holds
}

// listRanges returns the range of each key, guarded by the presence of the key.
func (s FuncSet) listRanges() []guardedSet {
	ranges := make([]guardedSet, len(s.Keys.Entries))
	for i, entry := range s.Keys.Entries {
		ranges[i] = guardedSet{entry.Present, s.Range(entry.Key)}
	}
	return ranges
}

func (s FuncSet) mayHaveInfiniteRange() bool {
	return slices.ContainsFunc(s.listRanges(), func(r guardedSet) bool { return r.Size() == MaxSizeEstimate })
}

// isSingleton is the condition that s is Seq({}), which contains only the empty sequence.
func (s InfiniteSet) isSingleton() Lit {
	if s.items == nil {
		return False
	}
	return s.isEmpty(s.items)
}
