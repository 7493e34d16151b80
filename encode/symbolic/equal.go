package symbolic

import "bmc/tla/value"

// Equal is the condition that x and y are the same value. It raises nothing.
func (a *Algebra) Equal(x, y *Value) Lit {
	switch {
	case x == y:
		return True
	case x.HasOnlyAlts() && y.HasOnlyAlts():
		return a.equalAlts(x, y)
	}
	key := [2]uint32{min(x.ID, y.ID), max(x.ID, y.ID)}
	equal, known := a.equalityCache[key]
	if known {
		return equal
	}
	equal = a.equalAlts(x, y)
	if x.Num != 0 || y.Num != 0 {
		if both := a.bothHaveKind(x, y, value.KindInt); both != False {
			equal = a.Or(equal, a.And(both, a.Eq(a.toTerm(x), a.toTerm(y))))
		}
	}
	if x.Set != nil || y.Set != nil {
		equal = a.Or(equal, a.equalParts(x, y, value.KindSet))
	}
	if x.Func != nil || y.Func != nil {
		equal = a.Or(equal, a.equalParts(x, y, value.KindFunc))
	}
	if equal != False {
		a.equalityCache[key] = equal
	}
	return equal
}

func (a *Algebra) bothHaveKind(x, y *Value, kind value.Kind) Lit {
	return a.And(a.IsKind(x, kind), a.IsKind(y, kind))
}

func (a *Algebra) equalAlts(x, y *Value) Lit {
	if len(x.Alts) > len(y.Alts) {
		x, y = y, x
	}
	a.ChargeWork(len(x.Alts))
	equal := False
	for _, alt := range x.Alts {
		equal = a.Or(equal, a.And(alt.Guard, y.GuardOf(alt.Value)))
	}
	return equal
}

func (a *Algebra) equalParts(x, y *Value, kind value.Kind) Lit {
	both := a.bothHaveKind(x, y, kind)
	if both == False {
		return False
	}
	s, t := a.getTable(x, kind), a.getTable(y, kind)
	if s.ConstantCount < len(s.Entries) || t.ConstantCount < len(t.Entries) {
		return a.All(both, a.Subset(s, t), a.Subset(t, s))
	}
	// The conjunction is built only if no key rules out equality, to avoid dead gates.
	conditions := append(make([]Lit, 0, 32), both)
	left, right := s.Entries, t.Entries
	a.ChargeWork(1 + (len(left)+len(right))/4)
	for len(left)+len(right) > 0 {
		var same Lit
		switch {
		case len(right) == 0 || len(left) > 0 && left[0].Key.Constant < right[0].Key.Constant:
			same, left = left[0].Present.Not(), left[1:]
		case len(left) == 0 || left[0].Key != right[0].Key:
			same, right = right[0].Present.Not(), right[1:]
		default:
			same, left, right = a.equalEntries(left[0], right[0]), left[1:], right[1:]
		}
		if same == False {
			return False
		}
		conditions = append(conditions, same)
	}
	return a.All(conditions...)
}

func (a *Algebra) equalEntries(x, y Entry) Lit {
	if x.Val == nil {
		return a.Iff(x.Present, y.Present)
	}
	return a.Ite(x.Present, a.And(y.Present, a.Equal(x.Val, y.Val)), y.Present.Not())
}

// Subset is the condition that every present entry of s is in t, with an equal value if they are functions.
func (a *Algebra) Subset(s, t *Table) Lit {
	all := True
	for _, entry := range s.Entries {
		matches, _ := a.Matches(t, entry.Key)
		found := False
		for _, m := range matches {
			other := t.Entries[m.Index]
			same := a.And(m.Guard, other.Present)
			if entry.Val != nil {
				same = a.And(same, a.Equal(entry.Val, other.Val))
			}
			found = a.Or(found, same)
		}
		all = a.And(all, a.Implies(entry.Present, found))
		if all == False {
			break
		}
	}
	return all
}

// Match is the index of a table entry, and the condition that its key equals the search key.
type Match struct {
	Index int
	Guard Lit
}

// Matches lists the entries whose key may equal key, whether or not they are present. complete reports that key always
// equals one of them.
func (a *Algebra) Matches(t *Table, key *Value) (matches []Match, complete bool) {
	scanFrom := 0
	if isCheaperToEnumerate(key, t) {
		scanFrom, complete = t.ConstantCount, true
		alts := a.Alternatives(key)
		a.ChargeWork(len(alts))
		for _, alt := range alts {
			if i := t.Find(alt.Value); i >= 0 {
				matches = append(matches, Match{i, alt.Guard})
			} else {
				complete = false
			}
		}
	}
	for i := scanFrom; i < len(t.Entries); i++ {
		if same := a.Equal(key, t.Entries[i].Key); same != False {
			matches = append(matches, Match{i, same})
		}
	}
	return matches, complete && t.ConstantCount == len(t.Entries)
}

// isCheaperToEnumerate reports whether a search for each possible value of key is cheaper than a comparison with each
// constant key of t.
func isCheaperToEnumerate(key *Value, t *Table) bool {
	return key.HasOnlyAlts() || key.Count() <= t.ConstantCount/4
}

// Contains is the condition that key is present in t. It raises nothing.
func (a *Algebra) Contains(t *Table, key *Value) Lit {
	matches, complete := a.Matches(t, key)
	return a.isAnyMatchPresent(t, matches, complete)
}

func (a *Algebra) isAnyMatchPresent(t *Table, matches []Match, complete bool) Lit {
	// The negated form, "no match is absent", folds to a constant when every match is always present.
	some := False
	for _, m := range matches {
		present := t.Entries[m.Index].Present
		if complete {
			present = present.Not()
		}
		some = a.Or(some, a.And(m.Guard, present))
	}
	if complete {
		return some.Not()
	}
	return some
}
