package symbolic

import (
	"cmp"
	"slices"

	"bmc/circuit"
	"bmc/tla/value"
)

// Value is a union of parts. Wherever the value is used (it is evaluated without a failure, or its entry is present),
// exactly one part's guard holds; elsewhere the guards are arbitrary. A Value is immutable.
//
// Alts has no integer if Num is set, no set if Set is, and no function if Func is.
type Value struct {
	ID uint32
	// Constant is the value when it is a constant, and value.None otherwise.
	Constant value.Value
	Parts

	// listedTerm, if not zero, equals the value, whose parts are integer Alts.
	listedTerm circuit.Term

	asSet, asFunc *Table
	kinds         Kinds
	classes       []Alt
	alternatives  *Table // an entry for each possible value
	// compoundAlts has an entry for each set and function among Alts.
	compoundAlts          *Table
	comparableGroup       *comparableGroup // of a constant that has been a key
	normalizationFailures *Failures
}

// Parts are the cases of a Value.
type Parts struct {
	Alts                 []Alt // ascending by handle
	Num                  circuit.Term
	Set, Func            *Table
	IsNum, IsSet, IsFunc Lit
}

// Alt is a concrete value under a guard.
type Alt struct {
	Value value.Value
	Guard Lit
}

// Undefined is the result of an evaluation that always fails.
func (a *Algebra) Undefined() *Value { return &Value{ID: a.NewID()} }

// Const is the concrete value v, which is not lazy.
func (a *Algebra) Const(v value.Value) *Value {
	c := a.constants[v]
	if c == nil {
		a.ChargeWork(2)
		c = &Value{ID: a.NewID(), Constant: v, Alts: []Alt{{v, True}}}
		a.constants[v] = c
	}
	return c
}

// Int is the constant n.
func (a *Algebra) Int(n int) *Value { return a.Const(value.Int(int64(n))) }

// Bool is TRUE exactly when l holds.
func (a *Algebra) Bool(l Lit) *Value {
	if l == True || l == False {
		return a.Const(value.Bool(l == True))
	}
	return a.OneOf([]Alt{{value.False, l.Not()}, {value.True, l}})
}

// Number is the integer t.
func (a *Algebra) Number(t circuit.Term) *Value { return a.Make(Parts{Num: t, IsNum: True}) }

// OneOf is the union of alts, which may repeat values and come in any order. It takes ownership of the slice.
func (a *Algebra) OneOf(alts []Alt) *Value { return a.Make(Parts{Alts: alts}) }

// Make builds a Value from parts whose Alts may repeat values and come in any order. It takes ownership of the slice.
func (a *Algebra) Make(p Parts) *Value {
	p.Alts = a.normalizeAlts(p.Alts)
	if p.IsNum == False {
		p.Num = 0
	}
	if p.IsSet == False {
		p.Set = nil
	}
	if p.IsFunc == False {
		p.Func = nil
	}
	var buffer [3]*Lit
	others := buffer[:0]
	for _, guard := range []*Lit{&p.IsNum, &p.IsSet, &p.IsFunc} {
		if *guard != False {
			others = append(others, guard)
		}
	}
	// Since some guard holds, the last one needs no gates of its own.
	switch {
	case len(others) == 0 && len(p.Alts) == 1:
		return a.Const(p.Alts[0].Value)
	case len(others) == 0 && len(p.Alts) == 2:
		simpler := 0
		if p.Alts[1].Guard < p.Alts[0].Guard {
			simpler = 1
		}
		if p.Alts[simpler].Guard == True {
			return a.Const(p.Alts[simpler].Value)
		}
		p.Alts[1-simpler].Guard = p.Alts[simpler].Guard.Not()
	case len(others) == 1 && len(p.Alts) == 0:
		*others[0] = True
	case len(others) == 1 && len(p.Alts) == 1:
		*others[0] = p.Alts[0].Guard.Not()
	}
	return &Value{ID: a.NewID(), Parts: p}
}

// normalizeAlts sorts alts, merges equal values and removes those whose guard is False.
func (a *Algebra) normalizeAlts(alts []Alt) []Alt {
	a.ChargeWork(len(alts))
	slices.SortFunc(alts, func(x, y Alt) int { return cmp.Or(cmp.Compare(x.Value, y.Value), cmp.Compare(x.Guard, y.Guard)) })
	kept := alts[:0]
	for _, alt := range alts {
		switch last := len(kept) - 1; {
		case alt.Guard == False:
		case last >= 0 && kept[last].Value == alt.Value:
			kept[last].Guard = a.Or(kept[last].Guard, alt.Guard)
		default:
			kept = append(kept, alt)
		}
	}
	return kept
}

// HasOnlyAlts reports whether v is a union of concrete values.
func (v *Value) HasOnlyAlts() bool { return v.Num == 0 && v.Set == nil && v.Func == nil }

// IsUndefined reports whether v has no parts.
func (v *Value) IsUndefined() bool { return len(v.Alts) == 0 && v.HasOnlyAlts() }

// GuardOf is the guard of the concrete value among v's Alts.
func (v *Value) GuardOf(concrete value.Value) Lit {
	if i, ok := slices.BinarySearchFunc(v.Alts, concrete, func(x Alt, y value.Value) int { return cmp.Compare(x.Value, y) }); ok {
		return v.Alts[i].Guard
	}
	return False
}

// Truth is the condition that v is TRUE. Anything but a Boolean is an error.
func (a *Algebra) Truth(v *Value) Lit {
	a.RequireKind(v, value.KindBool)
	return v.GuardOf(value.True)
}

// Concretize returns the value of v under a valuation, or value.None if no guard of v holds.
func Concretize(store *value.Store, v *Value, at circuit.Valuation) value.Value {
	for _, alt := range v.Alts {
		if at.Lit(alt.Guard) {
			return alt.Value
		}
	}
	table := v.Func
	switch {
	case at.Lit(v.IsNum):
		return store.FromBigInt(at.Term(v.Num))
	case at.Lit(v.IsSet):
		table = v.Set
	case !at.Lit(v.IsFunc):
		return value.None
	}
	var keys, values []value.Value
	for _, entry := range table.Entries {
		if !at.Lit(entry.Present) {
			continue
		}
		key := Concretize(store, entry.Key, at)
		if table == v.Func && !slices.Contains(keys, key) {
			values = append(values, Concretize(store, entry.Val, at))
		} else if table == v.Func {
			continue
		}
		keys = append(keys, key)
	}
	switch {
	case slices.Contains(keys, value.None) || slices.Contains(values, value.None):
		return value.None
	case table == v.Func:
		return store.FuncOf(keys, values)
	}
	return store.Set(keys)
}

// HasTerm reports whether an integer term occurs anywhere in v.
func (v *Value) HasTerm() bool {
	for _, t := range []*Table{v.Set, v.Func} {
		if t != nil && slices.ContainsFunc(t.Entries, func(e Entry) bool { return e.Key.HasTerm() || e.Val != nil && e.Val.HasTerm() }) {
			return true
		}
	}
	return v.Num != 0
}
