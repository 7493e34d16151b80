package symbolic

import "bmc/tla/value"

// Item is a position of a sequence. It is present only if the one before it is.
type Item struct {
	Present Lit
	Val     *Value
}

// SequencePart lists the items that t has when it is a sequence, and the condition that it is one.
func (a *Algebra) SequencePart(t *Table) ([]Item, Lit) {
	isSequence := True
	if !t.Sequence {
		t = a.ExpandKeys(t)
	}
	items := make([]Item, 0, len(t.Entries))
	for previous := True; ; {
		key, i := value.Int(int64(len(items)+1)), len(items)
		if i >= t.ConstantCount || t.Entries[i].Key.Constant != key {
			i = t.Find(key)
		}
		if i < 0 {
			break
		}
		entry := t.Entries[i]
		if !t.Sequence {
			isSequence = a.And(isSequence, a.Implies(entry.Present, previous))
		}
		items, previous = append(items, Item{entry.Present, entry.Val}), entry.Present
	}
	for _, entry := range t.Entries {
		if key := entry.Key.Constant; !key.IsSmallInt() || key.Int() < 1 || key.Int() > int64(len(items)) {
			isSequence = a.And(isSequence, entry.Present.Not())
		}
	}
	return items, isSequence
}

// AsSequence lists the items of v, raising an error when it is not a sequence.
func (a *Algebra) AsSequence(v *Value) []Item {
	items, isSequence := a.SequencePart(a.AsFunc(v))
	a.Fail(isSequence.Not())
	return items
}

// SequenceTable is the table with the given items. Without values it is the set of their positions.
func (a *Algebra) SequenceTable(items []Item) *Table {
	entries := make([]Entry, 0, len(items))
	for i, item := range items {
		if item.Present == False {
			break
		}
		entries = append(entries, Entry{a.Int(i + 1), item.Present, item.Val})
	}
	t := a.NewTable(entries)
	t.Sequence = true
	return t
}

// Sequence is the sequence with the given items.
func (a *Algebra) Sequence(items []Item) *Value { return a.Func(a.SequenceTable(items)) }

// Length is the number of present items.
func (a *Algebra) Length(items []Item) *Value {
	certainCount := 0
	for certainCount < len(items) && items[certainCount].Present == True {
		certainCount++
	}
	atLeast := make([]Lit, len(items)-certainCount)
	for i, item := range items[certainCount:] {
		atLeast[i] = item.Present
	}
	return a.fromUnary(certainCount, atLeast)
}

// AppendIf adds v to the end when cond holds.
func (a *Algebra) AppendIf(items []Item, cond Lit, v *Value) []Item {
	if cond == False {
		return items
	}
	result := make([]Item, len(items)+1)
	previous := True
	for i, item := range items {
		result[i] = Item{a.Or(item.Present, a.And(cond, previous)), a.If(item.Present, item.Val, v)}
		if cond == True {
			result[i].Present = previous
		}
		previous = item.Present
	}
	result[len(items)] = Item{a.And(cond, previous), v}
	return result
}

// Concat is the items of first followed by those of second.
func (a *Algebra) Concat(first, second []Item) *Value {
	if len(second) == 0 {
		return a.Sequence(first)
	}
	var cases []Case
	for _, length := range a.Length(first).Alts {
		items := make([]Item, length.Value.Int())
		for i := range items {
			items[i] = Item{True, first[i].Val}
		}
		cases = append(cases, Case{length.Guard, a.Sequence(append(items, second...))})
	}
	return a.Merge(cases)
}

// SubSeq is the items from position from to position to.
func (a *Algebra) SubSeq(items []Item, from, to *Value) *Value {
	a.RequireKind(from, value.KindInt)
	a.RequireKind(to, value.KindInt)
	nonEmpty := a.AtMost(from, to)
	a.Fail(a.And(nonEmpty, a.And(a.AtMost(a.Int(1), from), a.AtMost(to, a.Length(items))).Not()))
	cases := []Case{{nonEmpty.Not(), a.Sequence(nil)}}
	for start := range items {
		guard := a.And(nonEmpty, a.Equal(from, a.Int(start+1)))
		if guard == False {
			continue
		}
		part := make([]Item, len(items)-start)
		for i := range part {
			part[i] = Item{a.AtMost(a.Int(start+i+1), to), items[start+i].Val}
		}
		cases = append(cases, Case{guard, a.Sequence(part)})
	}
	return a.Merge(cases)
}
