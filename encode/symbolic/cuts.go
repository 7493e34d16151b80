package symbolic

import "bmc/tla/value"

// This file finds the incomparable pairs among the constant keys of two tables.

// row is a constant key of either of two tables, with its presence and value in each.
type row struct {
	key     value.Value
	present [2]Lit
	val     [2]*Value
}

// align lists the constant keys of two tables in TLC's order.
func (a *Algebra) align(s, t *Table) []row {
	sides := [2][]Entry{a.Ordered(s)[:s.ConstantCount], a.Ordered(t)[:t.ConstantCount]}
	rows := make([]row, 0, max(s.ConstantCount, t.ConstantCount))
	for len(sides[0])+len(sides[1]) > 0 {
		next := row{}
		for _, side := range sides {
			if len(side) > 0 && (next.key == value.None || a.Store.Compare(side[0].Key.Constant, next.key) < 0) {
				next.key = side[0].Key.Constant
			}
		}
		for i, side := range sides {
			if len(side) > 0 && side[0].Key.Constant == next.key {
				next.present[i], next.val[i], sides[i] = side[0].Present, side[0].Val, side[1:]
			}
		}
		rows = append(rows, next)
	}
	return rows
}

// rowRange is the rows from low to high-1.
type rowRange struct{ low, high int }

// cut states that each key of the rows before, in table side, is incomparable with each key of the later rows after, in
// the other table. Every incomparable pair lies across some cut.
type cut struct {
	before, after rowRange
	side          int
}

// findCuts aligns two tables and finds the cuts. It may return no rows if there are no cuts.
func (c comparer) findCuts(s, t *Table) (rows []row, cuts []cut) {
	if c.areKeysComparable(s, t) {
		return nil, nil
	}
	rows = c.align(s, t)
	for at := 1; at < len(rows); at++ {
		comparison := c.Store.Classify(rows[at-1].key, rows[at].key)
		if comparison.IsIrregular {
			cuts = c.findCutsPairwise(rows)
			break
		}
		if !comparison.IsIncomparable {
			continue
		}
		before, after := rowRange{at - 1, at}, rowRange{at, at + 1}
		for before.low > 0 && c.areIncomparable(rows[before.low-1].key, rows[at].key) {
			before.low--
		}
		for after.high < len(rows) && c.areIncomparable(rows[at-1].key, rows[after.high].key) {
			after.high++
		}
		c.ChargeWork(after.high - before.low)
		cuts = append(cuts, cut{before, after, 0}, cut{before, after, 1})
	}
	if len(cuts) > 0 {
		c.recordIncomparableKeys(s, t)
	}
	return rows, cuts
}

// findCutsPairwise compares every pair of rows, for keys that their order does not group by comparability.
func (c comparer) findCutsPairwise(rows []row) (cuts []cut) {
	for side := range 2 {
		for i := range rows {
			if rows[i].present[side] == False {
				continue
			}
			c.ChargeWork(1 + (len(rows)-i)/4)
			before := rowRange{i, i + 1}
			for j := i + 1; j < len(rows); j++ {
				operands := [2]value.Value{rows[i].key, rows[j].key}
				last := len(cuts) - 1
				switch {
				case !c.areIncomparable(operands[side], operands[1-side]):
				case last >= 0 && cuts[last].before == before && cuts[last].side == side && cuts[last].after.high == j:
					cuts[last].after.high++
				default:
					cuts = append(cuts, cut{before, rowRange{j, j + 1}, side})
				}
			}
		}
	}
	return cuts
}

func (a *Algebra) isAnyPresent(rows []row, r rowRange, side int) Lit {
	some := False
	for _, row := range rows[r.low:r.high] {
		some = a.Or(some, row.present[side])
	}
	return some
}

// isCutCrossed is the condition that a key present in one table is incomparable with one present in the other.
func (a *Algebra) isCutCrossed(rows []row, cuts []cut) Lit {
	some := False
	for _, c := range cuts {
		some = a.Or(some, a.And(a.isAnyPresent(rows, c.before, c.side), a.isAnyPresent(rows, c.after, 1-c.side)))
	}
	return some
}
