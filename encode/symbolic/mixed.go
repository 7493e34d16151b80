package symbolic

import (
	"slices"

	"bmc/tla/value"
)

// RequireSortable raises an error if two present keys of t are incomparable, and returns t.
func (a *Algebra) RequireSortable(t *Table) *Table {
	if a.areAlwaysComparable(t.Kinds()) {
		return t
	}
	if t.sortFailures == nil {
		t.sortFailures = new(a.Capture(func() {
			a.Fail(a.isCutCrossed(a.forSets().findCuts(t, t)))
			for i := t.ConstantCount; i < len(t.Entries); i++ {
				a.Raise(a.forSets().getKeyComparisonFailures(t.Entries[i:i+1], t.Entries[:i]))
			}
		}))
	}
	a.Raise(*t.sortFailures)
	return t
}

// RequireSortableSet is RequireSortable for a set expression. It skips a lazy set that is too large.
func (a *Algebra) RequireSortableSet(s SetExpr) SetExpr {
	if listed, ok := s.(ExplicitSet); ok {
		a.RequireSortable(listed.Table)
	} else if s.Size() <= value.MaxSortedSize {
		a.RequireSortable(a.NewTable(a.listRepresentatives(s, True)))
	} else if subsets, ok := s.(PowerSet); ok {
		// Size is only an upper bound, far above the actual size when few elements of the base are present.
		a.RequireSortableSet(subsets.Base)
	}
	return s
}

// listRepresentatives lists the elements of s under guard, with one integer representing each interval.
func (a *Algebra) listRepresentatives(s SetExpr, guard Lit) (entries []Entry) {
	switch s := s.(type) {
	case Interval:
		return []Entry{{Key: a.Int(0), Present: a.And(guard, s.isNonEmpty())}}
	case *UnionSet:
		for _, part := range s.parts {
			a.RunGuarded(part.guard, True, func() { entries = append(entries, a.listRepresentatives(part.SetExpr, a.And(guard, part.guard))...) })
		}
	default:
		for _, entry := range s.Elements().Entries {
			entries = append(entries, Entry{Key: entry.Key, Present: a.And(guard, entry.Present)})
		}
	}
	return entries
}

// requireSortableValue is RequireSortable for the case that v is a set.
func (a *Algebra) requireSortableValue(v *Value) {
	for _, alt := range v.Alts {
		if a.Store.HasIncomparableElements(alt.Value) {
			a.recordIncomparableValues(alt.Value)
			a.Fail(alt.Guard)
		}
	}
	if v.Set != nil {
		a.Raise(a.Capture(func() { a.RequireSortable(v.Set) }), v.IsSet)
	}
}

// GetNormalizationFailures returns the failures of storing v in a state, which sorts every set in it.
func (a *Algebra) GetNormalizationFailures(v *Value) Failures {
	if v.normalizationFailures == nil {
		v.normalizationFailures = new(a.Capture(func() {
			for _, alt := range v.Alts {
				if a.Store.ContainsMixedSet(alt.Value) {
					a.recordIncomparableValues(alt.Value)
					a.Fail(alt.Guard)
				}
			}
			a.Raise(a.getTableNormalizationFailures(v.Set), v.IsSet)
			a.Raise(a.getTableNormalizationFailures(v.Func), v.IsFunc)
		}))
	}
	return *v.normalizationFailures
}

// RequireSortableElement returns v, an element or a candidate element of a set. It raises an error if v contains a
// mixed set, which TLC sorts to compare v with another element.
func (a *Algebra) RequireSortableElement(v *Value) *Value {
	a.Raise(a.GetNormalizationFailures(v))
	return v
}

func (a *Algebra) getTableNormalizationFailures(t *Table) Failures {
	if t == nil {
		return Failures{}
	}
	return a.Capture(func() {
		for _, entry := range a.RequireSortable(t).Entries {
			a.Raise(a.GetNormalizationFailures(entry.Key), entry.Present)
			if entry.Val != nil {
				a.Raise(a.GetNormalizationFailures(entry.Val), entry.Present)
			}
		}
	})
}

// MayHaveIncomparableValues reports whether two of the possible values of v can be incomparable.
func (a *Algebra) MayHaveIncomparableValues(v *Value) bool {
	if a.areAlwaysComparable(v.Kinds()) {
		return false
	}
	for i, class := range a.getKindClasses(v) {
		if i > 0 && a.Store.AreIncomparable(v.classes[0].Value, class.Value) {
			return true
		}
	}
	return slices.ContainsFunc([]*Table{a.getCompoundAlts(v), v.Set, v.Func}, func(t *Table) bool {
		if t == nil {
			return false
		}
		return !a.areKeysComparable(t) || a.forSets().getKeyComparisonFailures(t.SymbolicEntries(), t.Entries).Any != False ||
			slices.ContainsFunc(t.SymbolicEntries(), func(entry Entry) bool { return a.MayHaveIncomparableValues(entry.Key) }) ||
			slices.ContainsFunc(t.Entries, func(entry Entry) bool { return entry.Val != nil && a.MayHaveIncomparableValues(entry.Val) })
	})
}
