package symbolic

import (
	"cmp"
	"slices"

	"bmc/tla/value"
)

// Case is a value under a guard.
type Case struct {
	Guard Lit
	Value *Value
}

// If is IF cond THEN x ELSE y.
func (a *Algebra) If(cond Lit, x, y *Value) *Value {
	switch {
	case cond == True || x == y:
		return x
	case cond == False:
		return y
	}
	return a.Merge([]Case{{cond, x}, {cond.Not(), y}})
}

// Merge joins cases of which exactly one holds wherever the result is used. It takes ownership of the slice.
func (a *Algebra) Merge(cases []Case) *Value {
	cases = a.mergeEqualCases(cases)
	if len(cases) == 1 {
		return cases[0].Value
	}
	var structured Kinds
	for _, c := range cases {
		structured |= (&Value{Num: c.Value.Num, Set: c.Value.Set, Func: c.Value.Func}).Kinds()
	}
	var p Parts
	for _, c := range cases {
		for _, alt := range c.Value.Alts {
			if structured&KindsOf(alt.Value.Kind()) == 0 {
				p.Alts = append(p.Alts, Alt{alt.Value, a.And(c.Guard, alt.Guard)})
			}
		}
	}
	if structured&KindsOf(value.KindInt) != 0 {
		p.IsNum = a.mergeKind(cases, value.KindInt, func(c Case) {
			if p.Num == 0 {
				p.Num = a.toTerm(c.Value)
			}
			p.Num = a.IteInt(c.Guard, a.toTerm(c.Value), p.Num)
		})
	}
	if structured&KindsOf(value.KindSet) != 0 {
		p.Set, p.IsSet = a.mergePart(cases, value.KindSet)
	}
	if structured&KindsOf(value.KindFunc) != 0 {
		p.Func, p.IsFunc = a.mergePart(cases, value.KindFunc)
	}
	return a.Make(p)
}

func (a *Algebra) mergeEqualCases(cases []Case) []Case {
	a.ChargeWork(len(cases))
	cases = slices.DeleteFunc(cases, func(c Case) bool { return c.Guard == False || c.Value.IsUndefined() })
	slices.SortFunc(cases, func(x, y Case) int { return cmp.Or(cmp.Compare(x.Value.ID, y.Value.ID), cmp.Compare(x.Guard, y.Guard)) })
	if len(cases) > 0 && cases[0].Value == cases[len(cases)-1].Value {
		return cases[:1]
	}
	kept := cases[:0]
	for _, c := range cases {
		if last := len(kept) - 1; last >= 0 && kept[last].Value == c.Value {
			kept[last].Guard = a.Or(kept[last].Guard, c.Guard)
		} else {
			kept = append(kept, c)
		}
	}
	return kept
}

// mergeKind visits the cases that may have the kind, and returns the condition that the result has it.
func (a *Algebra) mergeKind(cases []Case, kind value.Kind, visit func(Case)) Lit {
	is, always := False, true
	for _, c := range cases {
		always = always && c.Value.Kinds() == KindsOf(kind)
	}
	for _, c := range cases {
		if has := a.IsKind(c.Value, kind); has != False {
			visit(c)
			if !always {
				is = a.Or(is, a.And(c.Guard, has))
			}
		}
	}
	if always {
		return True
	}
	return is
}

func (a *Algebra) mergePart(cases []Case, kind value.Kind) (*Table, Lit) {
	var tables []tableCase
	is := a.mergeKind(cases, kind, func(c Case) { tables = append(tables, tableCase{c.Guard, a.getTable(c.Value, kind)}) })
	return a.mergeTables(tables), is
}

type tableCase struct {
	guard Lit
	table *Table
}

// mergeTables merges key by key. Symbolic keys are merged only if they are the same *Value.
func (a *Algebra) mergeTables(cases []tableCase) *Table {
	if len(cases) == 1 {
		return cases[0].table
	}
	type point struct {
		Entry
		from int
	}
	var points []point
	result := &Table{Sequence: true}
	for i, c := range cases {
		a.ChargeWork(len(c.table.Entries))
		result.Sequence = result.Sequence && c.table.Sequence
		for _, entry := range c.table.Entries {
			points = append(points, point{entry, i})
		}
	}
	slices.SortFunc(points, func(x, y point) int {
		if x.Key == y.Key {
			return x.from - y.from
		}
		// Subtracting one wraps the zero Constant of a symbolic key around, so that symbolic keys sort last.
		return cmp.Or(cmp.Compare(x.Key.Constant-1, y.Key.Constant-1), cmp.Compare(x.Key.ID, y.Key.ID))
	})
	for len(points) > 0 {
		n, uniform := 1, true
		for ; n < len(points) && points[n].Key == points[0].Key; n++ {
			uniform = uniform && points[n].Present == points[0].Present && points[n].from != points[n-1].from
		}
		entry := points[0].Entry
		if !uniform || n != len(cases) {
			entry.Present = False
			for _, p := range points[:n] {
				entry.Present = a.Or(entry.Present, a.And(cases[p.from].guard, p.Present))
			}
		}
		if entry.Val != nil && n > 1 {
			values := make([]Case, n)
			for i, p := range points[:n] {
				values[i] = Case{cases[p.from].guard, p.Val}
				if p.Key.Constant == value.None {
					values[i].Guard = a.And(values[i].Guard, p.Present)
				}
			}
			entry.Val = a.Merge(values)
		}
		points = points[n:]
		result.Entries = append(result.Entries, entry)
		if entry.Key.Constant != value.None {
			result.ConstantCount++
		}
	}
	return result
}
