package symbolic

import "bmc/tla/value"

// Exists tests the elements of t in TLC's order until one passes.
func (a *Algebra) Exists(t *Table, test func(*Value) Lit) Lit {
	if t.ConstantCount < len(t.Entries) {
		return a.Any(a.testInAnyOrder(t, test)...)
	}
	found, isPermuted := False, a.HasPermutedKeys(t)
	for _, entry := range a.Ordered(t) {
		a.RunGuarded(getLoopGuard(found.Not(), isPermuted), entry.Present, func() { found = a.Or(found, a.And(entry.Present, test(entry.Key))) })
	}
	return found
}

// testInAnyOrder returns for each entry the condition that it is present and passes test, for entries whose order is
// unknown.
func (a *Algebra) testInAnyOrder(t *Table, test func(*Value) Lit) []Lit {
	passes := make([]Lit, len(t.Entries))
	// Each test is isolated from the failures of the others, since even a certain failure may be ordered after it.
	entryFailures := make([]Failures, len(t.Entries))
	for i, entry := range t.Entries {
		entryFailures[i] = a.Capture(func() {
			a.RunGuarded(entry.Present, True, func() { passes[i] = a.And(entry.Present, test(entry.Key)) })
		})
		passes[i] = a.And(passes[i], entryFailures[i].Any.Not())
	}
	failures := a.Capture(func() {
		for _, f := range entryFailures {
			a.Raise(f)
		}
	})
	if failures.Any != False {
		a.RaiseUnlessShortCircuited(failures, a.Any(passes...))
	}
	return passes
}

// Choose is the least element of t that passes the test. Without one it is an error.
func (a *Algebra) Choose(t *Table, test func(*Value) Lit) *Value {
	if !a.CanExpandKeys(t) {
		return a.chooseSymbolic(t, test)
	}
	var alts []Alt
	found := False
	for _, entry := range a.Ordered(a.ExpandKeys(t)) {
		a.RunGuarded(found.Not(), entry.Present, func() {
			passes := a.And(entry.Present, test(entry.Key))
			alts = append(alts, Alt{entry.Key.Constant, a.And(found.Not(), passes)})
			found = a.Or(found, passes)
		})
	}
	a.Fail(found.Not())
	return a.OneOf(alts)
}

// chooseSymbolic is Choose for symbolic keys. It can order integers; among other values the witness must be unique.
func (a *Algebra) chooseSymbolic(t *Table, test func(*Value) Lit) *Value {
	best, found := a.Undefined(), False
	for i, passes := range a.testInAnyOrder(t, test) {
		if passes == False {
			continue
		}
		key, better := t.Entries[i].Key, found.Not()
		if t.Kinds() == KindsOf(value.KindInt) {
			better = a.Or(better, a.AtMost(key, best))
		} else {
			a.RaiseOverflow(a.All(found, passes, a.Equal(key, best).Not()), "CHOOSE has several witnesses whose order the encoding does not know")
		}
		best, found = a.If(a.And(passes, better), key, best), a.Or(found, passes)
	}
	a.Fail(found.Not())
	return best
}

// Sorted lists the distinct elements of t in TLC's order.
func (a *Algebra) Sorted(t *Table) []Item {
	var items []Item
	if a.CanExpandKeys(t) || t.Kinds() != KindsOf(value.KindInt) {
		for _, entry := range a.Ordered(a.ExpandKeys(t)) {
			items = append(items, Item{entry.Present, entry.Key})
		}
		return items
	}
	// Terms are sorted by insertion sort, with the absent ones last.
	for _, entry := range a.Distinct(t).Entries {
		pending := Item{entry.Present, entry.Key}
		for i, item := range items {
			swap := a.And(pending.Present, a.Or(item.Present.Not(), a.AtMost(pending.Val, item.Val)))
			items[i] = Item{a.Or(item.Present, pending.Present), a.If(swap, pending.Val, item.Val)}
			pending = Item{a.And(item.Present, pending.Present), a.If(swap, item.Val, pending.Val)}
		}
		items = append(items, pending)
	}
	return items
}
