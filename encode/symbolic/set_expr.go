package symbolic

import (
	"bmc/circuit"
	"bmc/tla/value"
)

// SetExpr is a set that supports membership tests and selection by its structure, and is enumerated only on demand.
type SetExpr interface {
	// Contains is the TLA+ operator v \in s. Like value.Enumerator.Member, it raises an error where TLC compares
	// incomparable values.
	Contains(v *Value) Lit
	// Size is an upper bound on the number of entries of Elements, up to MaxSizeEstimate.
	Size() int
	Elements() *Table
	// Pick returns an element that new input variables select, and the condition that they select one.
	Pick(in *Inputs) (*Value, Lit)
}

// AllIn is the condition that every element of t is in s.
func (a *Algebra) AllIn(t *Table, s SetExpr) Lit {
	return a.Exists(a.RequireSortable(t), func(v *Value) Lit { return s.Contains(v).Not() }).Not()
}

// ExplicitSet is a set whose elements are in a Table.
type ExplicitSet struct {
	*Algebra
	Table *Table
	// search, if not nil, replaces Contains for a set that may be mixed and has a known order.
	search func(*Value, value.SearchOrder) Lit
	order  value.SearchOrder
}

// InOrder returns s with the given order for its searches, if it is an ExplicitSet.
func InOrder(s SetExpr, order value.SearchOrder) SetExpr {
	if set, ok := s.(ExplicitSet); ok {
		set.order = order
		return set
	}
	return s
}

// SetLiteral is the set t, written as a list of the elements that evalElements returns. If t is mixed, TLC searches
// them in that order.
func (a *Algebra) SetLiteral(t *Table, evalElements func() []*Value) SetExpr {
	set := ExplicitSet{Algebra: a, Table: t}
	if a.Capture(func() { a.RequireSortable(t) }).Any == False {
		return set
	}
	elements := evalElements()
	set.search = func(v *Value, order value.SearchOrder) Lit {
		in := False
		for _, element := range elements {
			a.Raise(comparer{a, order == value.EitherOrder}.getComparisonFailures(orderOperands(v, element, order)), getLoopGuard(in.Not(), a.ChecksSymmetry()))
			in = a.Or(in, a.Equal(v, element))
		}
		return in
	}
	return set
}

// Contains implements SetExpr.
func (s ExplicitSet) Contains(v *Value) Lit {
	if s.search != nil {
		return s.search(v, s.order)
	}
	s.requireComparable(v, s.Table, s.order)
	return s.Algebra.Contains(s.Table, v)
}

// Size implements SetExpr.
func (s ExplicitSet) Size() int { return len(s.Table.Entries) }

// Elements implements SetExpr.
func (s ExplicitSet) Elements() *Table { return s.Table }

// Pick implements SetExpr.
func (s ExplicitSet) Pick(in *Inputs) (*Value, Lit) {
	cases := make([]Case, s.Size())
	missing := circuit.Const(s.Size() == 0)
	for i, selected := range s.NewSelectors(in, s.Size()) {
		entry := s.Table.Entries[i]
		cases[i] = Case{selected, entry.Key}
		missing = s.Or(missing, s.And(selected, entry.Present.Not()))
	}
	return s.Merge(cases), missing.Not()
}

type guardedSet struct {
	guard Lit
	SetExpr
}

// UnionSet is a union of sets, each of which is included only when its guard holds.
type UnionSet struct {
	*Algebra
	parts []guardedSet
}

// Add includes part when guard holds.
func (s *UnionSet) Add(guard Lit, part SetExpr) { s.parts = append(s.parts, guardedSet{guard, part}) }

// Simplify returns the union as an ExplicitSet if no operand is lazy.
func (s *UnionSet) Simplify() SetExpr {
	for _, part := range s.parts {
		if !IsEager(part.SetExpr) {
			return s
		}
	}
	set := ExplicitSet{Algebra: s.Algebra, Table: s.Elements()}
	for _, part := range s.parts {
		if explicit, ok := part.SetExpr.(ExplicitSet); ok && explicit.search != nil {
			set.search = func(v *Value, _ value.SearchOrder) Lit { return s.Contains(v) }
		}
	}
	return set
}

// Contains implements SetExpr. Like TLC, it searches the explicit operands first.
func (s *UnionSet) Contains(v *Value) Lit {
	in := False
	for _, explicit := range [...]bool{true, false} {
		isMissing := in.Not()
		for _, part := range s.parts {
			if IsExplicit(part.SetExpr) == explicit {
				s.RunGuarded(s.And(isMissing, getLoopGuard(in.Not(), s.ChecksSymmetry())), part.guard, func() { in = s.Or(in, s.And(part.guard, part.Contains(v))) })
			}
		}
	}
	return in
}

// Size implements SetExpr.
func (s *UnionSet) Size() int {
	size := 0
	for _, part := range s.parts {
		size = min(MaxSizeEstimate, size+part.Size())
	}
	return size
}

// Elements implements SetExpr.
func (s *UnionSet) Elements() *Table {
	if len(s.parts) == 2 && s.parts[0].guard == True && s.parts[1].guard == True {
		return s.Union(s.parts[0].Elements(), s.parts[1].Elements())
	}
	var entries []Entry
	for _, part := range s.parts {
		s.RunGuarded(part.guard, True, func() {
			for _, entry := range part.Elements().Entries {
				entries = append(entries, Entry{Key: entry.Key, Present: s.And(part.guard, entry.Present)})
			}
		})
	}
	return s.NewTable(entries)
}

// Pick implements SetExpr.
func (s *UnionSet) Pick(in *Inputs) (*Value, Lit) {
	var cases []Case
	picked := False
	for i, selected := range s.NewSelectors(in, len(s.parts)) {
		s.RunGuarded(selected, s.parts[i].guard, func() {
			v, ok := s.parts[i].Pick(in)
			cases, picked = append(cases, Case{selected, v}), s.Or(picked, s.All(selected, s.parts[i].guard, ok))
		})
	}
	return s.Merge(cases), picked
}

// FilterSet is the elements of base that pass the test. It is lazy if base is.
func (a *Algebra) FilterSet(base SetExpr, test func(*Value) Lit) SetExpr {
	if IsEager(base) {
		return ExplicitSet{Algebra: a, Table: a.Filter(base.Elements(), test)}
	}
	return filteredSet{a: a, base: base, test: test}
}

// SubtractSet is base \ removed. It is lazy if base is.
func (a *Algebra) SubtractSet(base, removed SetExpr) SetExpr {
	test := func(v *Value) Lit { return removed.Contains(v).Not() }
	if IsEager(base) {
		return a.FilterSet(base, test)
	}
	return filteredSet{a, base, test, removed}
}

// IsEager reports whether operations on s enumerate its elements immediately.
func IsEager(s SetExpr) bool {
	switch s := s.(type) {
	case ExplicitSet:
		return true
	case Interval:
		return s.Size() <= MaxEagerRangeSize
	}
	return false
}

// IsExplicit reports whether TLC holds s as a list of elements or an interval, and not by its structure.
func IsExplicit(s SetExpr) bool {
	interval, isInterval := s.(Interval)
	return IsEager(s) || isInterval && interval.High != nil
}

type filteredSet struct {
	a    *Algebra
	base SetExpr
	test func(*Value) Lit
	// removed, if not nil, is the set of the values that fail the test.
	removed SetExpr
}

func (s filteredSet) passes(v *Value, inBase Lit) Lit {
	passes := False
	s.a.RunGuarded(inBase, True, func() { passes = s.a.And(inBase, s.test(v)) })
	return passes
}

func (s filteredSet) Contains(v *Value) Lit { return s.passes(v, s.base.Contains(v)) }
func (s filteredSet) Size() int             { return s.base.Size() }
func (s filteredSet) Elements() *Table      { return s.a.Filter(s.base.Elements(), s.test) }

func (s filteredSet) Pick(in *Inputs) (*Value, Lit) {
	v, ok := s.base.Pick(in)
	return v, s.passes(v, ok)
}
