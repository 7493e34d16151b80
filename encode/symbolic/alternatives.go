package symbolic

import (
	"slices"

	"bmc/tla/value"
)

// Count is an upper bound on the number of values that v may have, up to MaxSizeEstimate.
func (v *Value) Count() int {
	if v.Num != 0 {
		return MaxSizeEstimate
	}
	count := len(v.Alts)
	for _, t := range []*Table{v.Set, v.Func} {
		if t != nil {
			count = min(MaxSizeEstimate, count+t.count())
		}
	}
	return count
}

func (t *Table) count() int {
	count, shorter := 1, 0
	for _, entry := range t.Entries {
		options := entry.Key.Count()
		if entry.Val != nil {
			options = MultiplySizes(options, entry.Val.Count())
		}
		switch {
		case entry.Present == True:
		case t.Sequence:
			shorter += count
		default:
			options++
		}
		count = MultiplySizes(count, options)
		if count == MaxSizeEstimate {
			break
		}
	}
	return min(MaxSizeEstimate, count+shorter)
}

// Alternatives lists the concrete values that v may have. The result is read-only, and may repeat a value.
func (a *Algebra) Alternatives(v *Value) []Alt {
	if v.HasOnlyAlts() {
		return v.Alts
	}
	a.ChargeWork(v.Count())
	alts := slices.Clone(v.Alts)
	if v.Set != nil {
		t := a.ExpandKeys(v.Set)
		alts = append(alts, a.Combinations(t, v.IsSet, false, func(entry Entry) []Alt {
			return []Alt{{value.None, entry.Present.Not()}, {entry.Key.Constant, entry.Present}}
		})...)
	}
	if v.Func != nil {
		alts = append(alts, a.Functions(a.ExpandKeys(v.Func), v.IsFunc, func(entry Entry) []Alt { return a.Alternatives(entry.Val) })...)
	}
	return alts
}

// Functions lists the functions on the present keys of t, which are constants, with values from the options.
func (a *Algebra) Functions(t *Table, guard Lit, options func(Entry) []Alt) []Alt {
	return a.Combinations(t, guard, true, func(entry Entry) []Alt {
		choices := []Alt{{value.None, entry.Present.Not()}}
		for _, option := range options(entry) {
			choices = append(choices, Alt{option.Value, a.And(entry.Present, option.Guard)})
		}
		return choices
	})
}

// Combinations lists the sets or functions that result from selecting one option for each constant key of t. The option
// value.None omits the key.
func (a *Algebra) Combinations(t *Table, guard Lit, functions bool, options func(Entry) []Alt) []Alt {
	choices := make([][]Alt, len(t.Entries))
	for i, entry := range t.Entries {
		choices[i] = options(entry)
	}
	var result []Alt
	var keys, values []value.Value
	var extend func(i int, guard Lit)
	extend = func(i int, guard Lit) {
		a.ChargeWork(1)
		switch {
		case guard == False:
			return
		case i == len(choices) && functions:
			result = append(result, Alt{a.Store.FuncOf(slices.Clone(keys), slices.Clone(values)), guard})
			return
		case i == len(choices):
			result = append(result, Alt{a.Store.Set(slices.Clone(keys)), guard})
			return
		}
		n := len(keys)
		for _, choice := range choices[i] {
			keys, values = keys[:n], values[:n]
			next := i + 1
			if choice.Value != value.None {
				keys, values = append(keys, t.Entries[i].Key.Constant), append(values, choice.Value)
			} else if functions && t.Sequence {
				next = len(choices)
			}
			extend(next, a.And(guard, choice.Guard))
		}
	}
	extend(0, guard)
	return result
}

// EachCase visits every combination of the operands' alternatives, with its guard. It reuses the slice.
func (a *Algebra) EachCase(operands []*Value, visit func(concrete []value.Value, guard Lit)) {
	alts := make([][]Alt, len(operands))
	total := 1
	for i, operand := range operands {
		alts[i] = a.Alternatives(operand)
		total = MultiplySizes(total, len(alts[i]))
	}
	a.ChargeWork(total)
	concrete := make([]value.Value, len(operands))
	var extend func(i int, guard Lit)
	extend = func(i int, guard Lit) {
		switch {
		case guard == False:
		case i == len(concrete):
			visit(concrete, guard)
		default:
			for _, alt := range alts[i] {
				concrete[i] = alt.Value
				extend(i+1, a.And(guard, alt.Guard))
			}
		}
	}
	extend(0, True)
}
