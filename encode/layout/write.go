package layout

import (
	"slices"

	"bmc/circuit"
	"bmc/encode/symbolic"
	"bmc/tla/value"
)

// Write adds the writes that store values to update, and returns the condition that they overflow the layout. An
// initial update starts from all-zero bits, and any other from Now. The result is valid only where guard holds.
func (l *Layout) Write(update *circuit.Update, guard symbolic.Lit, values []*symbolic.Value, initial bool) symbolic.Lit {
	w := writer{Layout: l, update: update, guard: l.algebra.Assume(guard), initial: initial}
	for i, v := range values {
		w.writeValue(l.vars[i], v, symbolic.True)
	}
	return w.overflow
}

type writer struct {
	*Layout
	update   *circuit.Update
	guard    circuit.Assumption
	initial  bool
	overflow symbolic.Lit
}

// addOverflow records an overflow under the conjunction of present and when, and reports whether that is not constant
// False.
func (w *writer) addOverflow(present, when symbolic.Lit) bool {
	both := w.guard.Decide(w.algebra.And(present, when))
	w.overflow = w.algebra.Or(w.overflow, both)
	return both != symbolic.False
}

func (w *writer) writeBit(i int, to symbolic.Lit) {
	if w.initial && to != symbolic.False || !w.initial && to != w.sys.Bits[i].Now {
		w.update.Writes = append(w.update.Writes, circuit.Write{Bit: i, Value: to})
	}
}

// writeField writes the option whose guard holds, or the first when the field is not present.
func (w *writer) writeField(f field, present symbolic.Lit, guard func(option int) symbolic.Lit) {
	w.algebra.ChargeWork(1 + f.options/4)
	if f.options == 2 {
		w.writeBit(f.first, w.algebra.And(present, guard(1)))
	} else if f.options > 2 {
		w.writeBit(f.first, w.algebra.Implies(present, guard(0)))
		for i := 1; i < f.options; i++ {
			w.writeBit(f.first+i, w.algebra.And(present, guard(i)))
		}
	}
}

// writeValue writes v, which may be nil when it is never present.
func (w *writer) writeValue(p *valueLayout, v *symbolic.Value, present symbolic.Lit) {
	if !w.initial && v == p.now && present == p.present {
		return
	}
	if v == nil || present == symbolic.False {
		v, present = &symbolic.Value{}, symbolic.False
	}
	num, set, fn, _ := p.optionIndices()
	w.checkKinds(p, v, present)
	w.writeField(p.choice, present, func(option int) symbolic.Lit {
		switch option {
		case num:
			return w.algebra.IsKind(v, value.KindInt)
		case set:
			return w.algebra.IsKind(v, value.KindSet)
		case fn:
			return w.algebra.IsKind(v, value.KindFunc)
		}
		return v.GuardOf(p.scalars[option])
	})
	if p.num >= 0 {
		term, isInt := w.algebra.Term(v)
		term = w.algebra.IteInt(w.algebra.And(present, isInt), term, w.algebra.IntConst(0))
		w.update.IntWrites = append(w.update.IntWrites, circuit.IntWrite{Int: p.num, Value: term})
	}
	if p.set != nil {
		w.writeTable(p.set, w.algebra.SetPart(v), w.algebra.And(present, w.algebra.IsKind(v, value.KindSet)))
	}
	if p.fn != nil {
		w.writeTable(p.fn, w.algebra.FuncPart(v), w.algebra.And(present, w.algebra.IsKind(v, value.KindFunc)))
	}
}

// checkKinds records an overflow for the parts of v for which p has no option.
func (w *writer) checkKinds(p *valueLayout, v *symbolic.Value, present symbolic.Lit) {
	for _, alt := range v.Alts {
		var fits bool
		level := Structure
		switch kind := alt.Value.Kind(); kind {
		case value.KindSet:
			fits = p.set != nil
		case value.KindFunc:
			fits = p.fn != nil
		case value.KindInt:
			fits = p.num >= 0 || p.hasScalar(alt.Value)
		case value.KindModel:
			fits, level = p.hasScalar(alt.Value), w.shapes.getKeyLevel()
		default:
			fits, level = p.hasScalar(alt.Value), Labels
		}
		switch {
		case fits || !w.addOverflow(present, alt.Guard):
		case alt.Value.Kind() == value.KindInt:
			w.recordMissingInt(p.shape, alt.Value, v.Constant != value.None)
		default:
			w.recordMissingValue(level, p.shape, w.algebra.Const(alt.Value))
		}
	}
	if p.num < 0 && w.addOverflow(present, v.IsNum) {
		w.recordMissingValue(Terms, p.shape, w.algebra.Number(v.Num))
	}
	if p.set == nil && w.addOverflow(present, v.IsSet) || p.fn == nil && w.addOverflow(present, v.IsFunc) {
		w.recordMissingValue(Structure, p.shape, v)
	}
}

func (p *valueLayout) hasScalar(scalar value.Value) bool {
	_, found := slices.BinarySearch(p.scalars, scalar)
	return found
}

func (w *writer) writeTable(t *tableLayout, table *symbolic.Table, present symbolic.Lit) {
	switch {
	case t.shape.slotKey != nil:
		w.writeSlots(t, table, present)
	case t.hasLength():
		items, isSequence := w.algebra.SequencePart(table)
		if notSequence := w.addOverflow(present, isSequence.Not()); !w.writeLength(t, items, present) || notSequence {
			w.recordMissingTable(t.shape, table)
		}
		w.writeItems(t.vals, items, present)
	default:
		w.writeEntries(t, table, present)
	}
}

// writeLength writes the number of items, and reports whether it never overflows.
func (w *writer) writeLength(t *tableLayout, items []symbolic.Item, present symbolic.Lit) bool {
	length, fits := w.algebra.Length(items), true
	w.writeField(t.length, present, func(option int) symbolic.Lit { return length.GuardOf(value.Int(int64(t.minLen + option))) })
	for _, alt := range length.Alts {
		if option := int(alt.Value.Int()) - t.minLen; option < 0 || option >= t.length.options {
			fits = !w.addOverflow(present, alt.Guard) && fits
		}
	}
	return fits
}

func (w *writer) writeItems(layouts []*valueLayout, items []symbolic.Item, present symbolic.Lit) {
	for i, p := range layouts {
		var item symbolic.Item
		if i < len(items) {
			item = items[i]
		}
		w.writeValue(p, item.Val, w.algebra.And(present, item.Present))
	}
}

func (w *writer) writeEntries(t *tableLayout, table *symbolic.Table, present symbolic.Lit) {
	table = w.expandSymbolicKeys(t, table, present)
	entries := table.Entries
	for i, key := range t.keys {
		var entry symbolic.Entry
		for ; len(entries) > 0 && entries[0].Key.Constant <= key; entries = entries[1:] {
			if entries[0].Key.Constant == key {
				entry = entries[0]
			} else {
				w.checkUnknownKey(t, entries[0], entries[0].Present, present)
			}
		}
		if t.presence[i].options == 2 {
			w.writeBit(t.presence[i].first, w.algebra.And(present, entry.Present))
		} else if w.addOverflow(present, entry.Present.Not()) {
			w.recordMissingTable(t.shape, table)
		}
		if t.vals != nil {
			w.writeValue(t.vals[i], entry.Val, w.algebra.And(present, entry.Present))
		}
	}
	w.algebra.ChargeWork(len(t.keys) / 4)
	for _, entry := range entries {
		w.checkUnknownKey(t, entry, entry.Present, present)
	}
}

func (w *writer) checkUnknownKey(t *tableLayout, entry symbolic.Entry, isUnknown, present symbolic.Lit) {
	if w.addOverflow(present, isUnknown) {
		w.recordMissingEntry(t.shape, entry)
	}
}

// expandSymbolicKeys replaces each entry with a symbolic key by one entry for each key of t that it may equal.
func (w *writer) expandSymbolicKeys(t *tableLayout, table *symbolic.Table, present symbolic.Lit) *symbolic.Table {
	if len(table.SymbolicEntries()) == 0 {
		return table
	}
	entries := slices.Clone(table.Entries[:table.ConstantCount])
	for _, entry := range table.SymbolicEntries() {
		known := symbolic.False
		for _, key := range t.keys {
			if same := w.algebra.Equal(entry.Key, w.algebra.Const(key)); same != symbolic.False {
				known = w.algebra.Or(known, same)
				entries = append(entries, symbolic.Entry{Key: w.algebra.Const(key), Present: w.algebra.And(entry.Present, same), Val: entry.Val})
			}
		}
		w.checkUnknownKey(t, entry, w.algebra.And(entry.Present, known.Not()), present)
	}
	return w.algebra.NewTable(entries)
}

// writeSlots packs the distinct entries into the first slots. Leading slots that keep their key need no gates.
func (w *writer) writeSlots(t *tableLayout, table *symbolic.Table, present symbolic.Lit) {
	var keys, vals []symbolic.Item
	var written []symbolic.Entry
	remaining := slices.Clone(table.Entries)
	for i, has := range (reader{w.Layout, false}).readPresence(t) {
		index := slices.IndexFunc(remaining, func(e symbolic.Entry) bool { return e.Key == t.slots[i].now && e.Present == has })
		if index < 0 {
			break
		}
		keys, vals = append(keys, symbolic.Item{Present: has, Val: remaining[index].Key}), append(vals, symbolic.Item{Present: has, Val: remaining[index].Val})
		written, remaining = append(written, remaining[index]), slices.Delete(remaining, index, index+1)
	}
	for _, entry := range remaining {
		added := entry.Present
		if !t.shape.isFunc {
			added = w.algebra.And(added, w.algebra.Contains(symbolic.DistinctTable(written), entry.Key).Not())
		} else {
			vals = w.algebra.AppendIf(vals, added, entry.Val)
			vals = vals[:min(len(vals), len(t.slots)+1)]
		}
		keys, written = w.algebra.AppendIf(keys, added, entry.Key), append(written, entry)
		keys = keys[:min(len(keys), len(t.slots)+1)]
	}
	w.writeLength(t, keys, present)
	w.writeItems(t.slots, keys, present)
	w.writeItems(t.vals, vals, present)
}
