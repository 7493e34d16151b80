package symbolic

import (
	"cmp"
	"slices"

	"bmc/tla/value"
)

// Table is the elements of a set, or the keys and values of a function. It is immutable.
type Table struct {
	// Entries holds the ConstantCount constant keys, ascending by handle, and then the symbolic keys, which have too
	// many possible values to enumerate. Two present entries of a set may have equal keys if one is symbolic; those of
	// a function may not.
	Entries       []Entry
	ConstantCount int
	// Sequence says that the keys are 1, 2, ..., and that each is present only if the one before it is.
	Sequence bool

	distinct        bool
	ordered         []Entry
	kinds           Kinds
	sortFailures    *Failures
	comparableGroup *comparableGroup // contains all the constant keys
}

// Entry is an element of a set, or, with Val, a point of a function.
type Entry struct {
	Key     *Value
	Present Lit
	Val     *Value
}

// SymbolicEntries returns the entries whose keys are not constants.
func (t *Table) SymbolicEntries() []Entry { return t.Entries[t.ConstantCount:] }

// Find is the index of the constant key, or -1.
func (t *Table) Find(key value.Value) int {
	low, high := 0, t.ConstantCount
	for low < high {
		mid := (low + high) / 2
		switch found := t.Entries[mid].Key.Constant; {
		case found == key:
			return mid
		case found < key:
			low = mid + 1
		default:
			high = mid
		}
	}
	return -1
}

// Kinds lists the kinds that the keys may have.
func (t *Table) Kinds() Kinds {
	if t.kinds == 0 {
		for _, entry := range t.Entries {
			t.kinds |= entry.Key.Kinds()
		}
	}
	return t.kinds
}

// expansionLimit is the number of possible values up to which a key is expanded to one constant entry for each.
const expansionLimit = 64

// NewTable builds a table from entries in any order. Equal keys of a function are never present together.
func (a *Algebra) NewTable(entries []Entry) *Table {
	return a.newTable(entries, expansionLimit*a.WideningLevel)
}

func (a *Algebra) newTable(entries []Entry, limit int) *Table {
	a.ChargeWork(len(entries))
	constantKeys := make([]Entry, 0, len(entries))
	var symbolicKeys []Entry
	for _, entry := range entries {
		switch {
		case entry.Present == False:
		case entry.Key.Constant != value.None:
			constantKeys = append(constantKeys, entry)
		case entry.Key.HasOnlyAlts() || entry.Key.Count() <= limit:
			for _, alt := range a.Alternatives(entry.Key) {
				if present := a.And(entry.Present, alt.Guard); present != False {
					constantKeys = append(constantKeys, Entry{a.Const(alt.Value), present, entry.Val})
				}
			}
		default:
			symbolicKeys = append(symbolicKeys, entry)
		}
	}
	constantKeys = a.mergeEqualKeys(constantKeys)
	return &Table{Entries: append(constantKeys, symbolicKeys...), ConstantCount: len(constantKeys)}
}

func byKey(x, y Entry) int { return cmp.Compare(x.Key.Constant, y.Key.Constant) }

func (a *Algebra) mergeEqualKeys(entries []Entry) []Entry {
	if !slices.IsSortedFunc(entries, byKey) {
		slices.SortFunc(entries, func(x, y Entry) int { return cmp.Or(byKey(x, y), cmp.Compare(x.Present, y.Present)) })
	}
	kept := entries[:0]
	for _, entry := range entries {
		if len(kept) == 0 || kept[len(kept)-1].Key != entry.Key {
			kept = append(kept, entry)
			continue
		}
		last := &kept[len(kept)-1]
		if entry.Val != nil {
			last.Val = a.If(entry.Present, entry.Val, last.Val)
		}
		last.Present = a.Or(last.Present, entry.Present)
	}
	return kept
}

// CanExpandKeys reports whether ExpandKeys can enumerate the keys of t at a moderate cost.
func (a *Algebra) CanExpandKeys(t *Table) bool {
	total := 0
	for _, entry := range t.SymbolicEntries() {
		total = min(MaxSizeEstimate, total+entry.Key.Count())
	}
	return total <= 64*expansionLimit*a.WideningLevel
}

// ExpandKeys returns an equivalent table with constant keys only.
func (a *Algebra) ExpandKeys(t *Table) *Table {
	if t.ConstantCount == len(t.Entries) {
		return t
	}
	return a.newTable(t.Entries, MaxSizeEstimate)
}

// Ordered lists the entries with the constant keys in TLC's order, and the symbolic ones last.
func (a *Algebra) Ordered(t *Table) []Entry {
	if t.ordered == nil {
		t.ordered = slices.Clone(t.Entries)
		slices.SortFunc(t.ordered[:t.ConstantCount], func(x, y Entry) int { return a.Store.Compare(x.Key.Constant, y.Key.Constant) })
	}
	return t.ordered
}

// Reorder returns t with constant keys only, which Ordered lists in the order of compare. The result is only for
// iteration, since comparisons of tables rely on the standard order.
func (a *Algebra) Reorder(t *Table, compare func(x, y value.Value) int) *Table {
	reordered := *a.ExpandKeys(t)
	reordered.ordered = slices.SortedFunc(slices.Values(reordered.Entries), func(x, y Entry) int { return compare(x.Key.Constant, y.Key.Constant) })
	return &reordered
}

// Distinct is the set t with no two present entries equal.
func (a *Algebra) Distinct(t *Table) *Table {
	if t.distinct || t.ConstantCount == len(t.Entries) {
		return t
	}
	unique := &Table{Entries: slices.Clone(t.Entries[:t.ConstantCount]), ConstantCount: t.ConstantCount, distinct: true}
	for i, entry := range t.SymbolicEntries() {
		earlier := &Table{Entries: t.Entries[:t.ConstantCount+i], ConstantCount: t.ConstantCount}
		entry.Present = a.And(entry.Present, a.Contains(earlier, entry.Key).Not())
		unique.Entries = append(unique.Entries, entry)
	}
	return unique
}

// Rewrite is t with the presence and value of each entry replaced.
func (a *Algebra) Rewrite(t *Table, change func(Entry) (Lit, *Value)) *Table {
	a.ChargeWork(len(t.Entries))
	result := &Table{Entries: make([]Entry, 0, len(t.Entries)), Sequence: t.Sequence, distinct: t.distinct}
	for i, entry := range t.Entries {
		present, val := change(entry)
		result.Sequence = result.Sequence && present == entry.Present
		if present == False {
			continue
		}
		result.Entries = append(result.Entries, Entry{entry.Key, present, val})
		if i < t.ConstantCount {
			result.ConstantCount++
		}
	}
	return result
}

// getConstantKeys returns the keys of t if every entry is constant and always present.
func getConstantKeys(t *Table) ([]value.Value, bool) {
	for _, entry := range t.Entries {
		if entry.Present != True || entry.Key.Constant == value.None || entry.Val != nil && entry.Val.Constant == value.None {
			return nil, false
		}
	}
	keys := make([]value.Value, len(t.Entries))
	for i, entry := range t.Entries {
		keys[i] = entry.Key.Constant
	}
	return keys, true
}

// Set is the set with the elements of t.
func (a *Algebra) Set(t *Table) *Value {
	if keys, ok := getConstantKeys(t); ok {
		return a.Const(a.Store.Set(keys))
	}
	return &Value{ID: a.NewID(), Set: t, IsSet: True}
}

// Func is the function with the points of t.
func (a *Algebra) Func(t *Table) *Value {
	keys, ok := getConstantKeys(t)
	if !ok {
		return &Value{ID: a.NewID(), Func: t, IsFunc: True}
	}
	values := make([]value.Value, len(keys))
	for i, entry := range t.Entries {
		values[i] = entry.Val.Constant
	}
	return a.Const(a.Store.FuncOf(keys, values))
}

// SetPart is the table that v has when it is a set.
func (a *Algebra) SetPart(v *Value) *Table {
	if v.Set != nil {
		return v.Set
	}
	if v.asSet == nil {
		v.asSet = a.buildTable(v, value.KindSet)
	}
	return v.asSet
}

// FuncPart is the table that v has when it is a function.
func (a *Algebra) FuncPart(v *Value) *Table {
	if v.Func != nil {
		return v.Func
	}
	if v.asFunc == nil {
		v.asFunc = a.buildTable(v, value.KindFunc)
	}
	return v.asFunc
}

// AsSet is SetPart, raising an error when v is not a set.
func (a *Algebra) AsSet(v *Value) *Table {
	a.RequireKind(v, value.KindSet)
	return a.SetPart(v)
}

// AsFunc is FuncPart, raising an error when v is not a function.
func (a *Algebra) AsFunc(v *Value) *Table {
	a.RequireKind(v, value.KindFunc)
	return a.FuncPart(v)
}

func (a *Algebra) buildTable(v *Value, kind value.Kind) *Table {
	if v.Constant.Kind() == kind {
		return a.newConstantTable(v.Constant)
	}
	var cases []tableCase
	for _, alt := range v.Alts {
		if alt.Value.Kind() == kind {
			cases = append(cases, tableCase{alt.Guard, a.getTable(a.Const(alt.Value), kind)})
		}
	}
	return a.mergeTables(cases)
}

func (a *Algebra) getTable(v *Value, kind value.Kind) *Table {
	if kind == value.KindSet {
		return a.SetPart(v)
	}
	return a.FuncPart(v)
}

func (a *Algebra) newConstantTable(v value.Value) *Table {
	domain := v
	var values []value.Value
	if v.Kind() == value.KindFunc {
		domain, values = a.Store.Domain(v), a.Store.Values(v)
	}
	keys := a.Store.Elems(domain)
	a.ChargeWork(len(keys))
	t := &Table{ConstantCount: len(keys), Sequence: true, ordered: make([]Entry, len(keys))}
	for i, key := range keys {
		t.ordered[i] = Entry{Key: a.Const(key), Present: True}
		if values != nil {
			t.ordered[i].Val = a.Const(values[i])
		}
		t.Sequence = t.Sequence && key == value.Int(int64(i+1))
	}
	t.Entries = slices.SortedFunc(slices.Values(t.ordered), byKey)
	return t
}

// DistinctTable is a table of symbolic entries that are known to differ.
func DistinctTable(entries []Entry) *Table { return &Table{Entries: entries, distinct: true} }
