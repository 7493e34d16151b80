package symbolic

import (
	"slices"

	"bmc/tla/value"
)

// Lookup is t's value at key, and the condition that it has one.
func (a *Algebra) Lookup(t *Table, key *Value) (*Value, Lit) {
	if key.Constant != value.None && t.ConstantCount == len(t.Entries) {
		if i := t.Find(key.Constant); i >= 0 {
			return t.Entries[i].Val, t.Entries[i].Present
		}
		return a.Undefined(), False
	}
	matches, complete := a.Matches(t, key)
	cases := make([]Case, len(matches))
	for i, m := range matches {
		cases[i] = Case{m.Guard, t.Entries[m.Index].Val}
		if t.ConstantCount < len(t.Entries) {
			cases[i].Guard = a.And(m.Guard, t.Entries[m.Index].Present)
		}
	}
	return a.Merge(cases), a.isAnyMatchPresent(t, matches, complete)
}

// Apply is f[key].
func (a *Algebra) Apply(f, key *Value) *Value {
	result, found := a.Lookup(a.AsFunc(f), key)
	a.Fail(found.Not())
	return result
}

// Domain is the set of t's keys.
func (a *Algebra) Domain(t *Table) *Table {
	domain := a.Rewrite(t, func(entry Entry) (Lit, *Value) { return entry.Present, nil })
	domain.distinct = true
	return domain
}

// Except is f with the value at the end of path replaced. Outside the domain it changes nothing.
func (a *Algebra) Except(f *Value, path []*Value, replace func(old *Value) *Value) *Value {
	if len(path) == 0 {
		return replace(f)
	}
	t := a.AsFunc(f)
	a.checkKey(t, path[0])
	matches, _ := a.Matches(t, path[0])
	a.ChargeWork(len(t.Entries) / 4)
	changed := &Table{Entries: slices.Clone(t.Entries), ConstantCount: t.ConstantCount, Sequence: t.Sequence}
	for _, m := range matches {
		entry := &changed.Entries[m.Index]
		a.RunGuarded(m.Guard, entry.Present, func() {
			entry.Val = a.If(m.Guard, a.Except(entry.Val, path[1:], replace), entry.Val)
		})
	}
	return a.Func(changed)
}

// checkKey is value.Enumerator.CheckMissingKey for the function t.
func (a *Algebra) checkKey(t *Table, key *Value) {
	a.requireComparable(key, t, value.ElementFirst)
	if t.Kinds()&(KindsOf(value.KindInt)|KindsOf(value.KindString)) == 0 {
		return
	}
	a.RunGuarded(a.IsKind(key, value.KindModel), True, func() {
		a.Fail(a.hasOnlyKeysOf(t, KindsOf(value.KindString)))
		a.RunGuarded(a.hasOnlyKeysOf(t, KindsOf(value.KindInt)), True, func() { a.Fail(a.hasConsecutiveKeys(t)) })
	})
}

// hasConsecutiveKeys is the condition that the present keys of t, which are integers, form an interval.
func (a *Algebra) hasConsecutiveKeys(t *Table) Lit {
	consecutive, seen, previous := True, False, Entry{Present: False}
	for _, entry := range a.Ordered(a.ExpandKeys(t)) {
		if !entry.Key.Constant.IsSmallInt() {
			consecutive = a.And(consecutive, entry.Present.Not())
			continue
		}
		continuesRun := False
		if previous.Key != nil && previous.Key.Constant.Int()+1 == entry.Key.Constant.Int() {
			continuesRun = previous.Present
		}
		consecutive = a.And(consecutive, a.Implies(a.And(seen, entry.Present), continuesRun))
		seen, previous = a.Or(seen, entry.Present), entry
	}
	return consecutive
}

// Union joins two sets, or two functions with the first taking precedence.
func (a *Algebra) Union(s, t *Table) *Table {
	switch {
	case len(s.Entries) == 0:
		return t
	case len(t.Entries) == 0:
		return s
	}
	var added []Entry
	for _, entry := range t.Entries {
		if entry.Val != nil {
			entry.Present = a.And(entry.Present, a.Contains(s, entry.Key).Not())
		}
		added = append(added, entry)
	}
	// Merging the two sorted runs lets NewTable skip its sort.
	entries := make([]Entry, 0, s.ConstantCount+t.ConstantCount)
	left, right := s.Entries[:s.ConstantCount], added[:t.ConstantCount]
	for len(left) > 0 && len(right) > 0 {
		if byKey(left[0], right[0]) <= 0 {
			entries, left = append(entries, left[0]), left[1:]
		} else {
			entries, right = append(entries, right[0]), right[1:]
		}
	}
	return a.NewTable(slices.Concat(entries, left, right, s.SymbolicEntries(), added[t.ConstantCount:]))
}

// Filter is the elements of t that pass the test, which is evaluated for present elements only.
func (a *Algebra) Filter(t *Table, test func(*Value) Lit) *Table {
	return a.Rewrite(t, func(entry Entry) (Lit, *Value) {
		kept := False
		a.RunGuarded(entry.Present, True, func() { kept = a.And(entry.Present, test(entry.Key)) })
		return kept, nil
	})
}
