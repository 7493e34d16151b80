package symbolic

import (
	"slices"

	"bmc/tla/value"
)

// This file is value.Store.Classify for symbolic values. It creates gates only where incomparable values can be
// compared.

const structuredKinds = Kinds(1)<<value.KindSet | 1<<value.KindFunc

func (a *Algebra) areAlwaysComparable(kinds Kinds) bool {
	return a.Store.AreAlwaysComparable(value.Kinds(kinds))
}

// comparer raises the errors of comparing values. Some comparisons fail for only one order of the operands.
type comparer struct {
	*Algebra
	// isSymmetric selects the errors of both orders, as set operations do.
	isSymmetric bool
}

func (a *Algebra) forEquality() comparer { return comparer{a, false} }
func (a *Algebra) forSets() comparer     { return comparer{a, true} }

// requireComparable raises an error if v is incomparable with a present key of t.
func (a *Algebra) requireComparable(v *Value, t *Table, order value.SearchOrder) {
	if len(t.Entries) == 0 || a.areAlwaysComparable(v.Kinds()|t.Kinds()) {
		return
	}
	c, others := comparer{a, order == value.EitherOrder}, t.Entries
	if t.ConstantCount > 0 && isCheaperToEnumerate(v, t) {
		if v.alternatives == nil {
			v.alternatives = a.newTableFromAlts(a.Alternatives(v))
		}
		a.Fail(a.isCutCrossed(c.findCuts(orderOperands(v.alternatives, t, order))))
		others = t.SymbolicEntries()
	}
	a.Raise(c.getKeyComparisonFailures(orderOperands([]Entry{{Key: v, Present: True}}, others, order)))
}

func orderOperands[T any](searched, elements T, order value.SearchOrder) (left, right T) {
	if order == value.ElementFirst {
		return elements, searched
	}
	return searched, elements
}

// getComparisonFailures returns the failures of comparing x with y.
func (c comparer) getComparisonFailures(x, y *Value) Failures {
	if x == y || c.areAlwaysComparable(x.Kinds()|y.Kinds()) {
		return Failures{}
	}
	return c.Capture(func() {
		c.compareKinds(x, y)
		c.compareParts(x, y)
	})
}

// compareKinds raises an error if x and y are incomparable whatever their contents.
func (a *Algebra) compareKinds(x, y *Value) {
	if kinds := x.Kinds() | y.Kinds(); kinds&(kinds-1) == 0 && kinds != KindsOf(value.KindModel) {
		return
	}
	for _, left := range a.getKindClasses(x) {
		for _, right := range a.getKindClasses(y) {
			if a.Store.AreIncomparable(left.Value, right.Value) {
				a.Fail(a.And(left.Guard, right.Guard))
			}
		}
	}
}

// compareParts raises an error if x and y are two sets or two functions whose first difference is one of kind.
func (c comparer) compareParts(x, y *Value) {
	shared := x.Kinds() & y.Kinds() & structuredKinds
	switch {
	case shared == 0:
		return
	case x.Constant != value.None && y.Constant != value.None:
		if c.areIncomparable(x.Constant, y.Constant) {
			c.recordIncomparableValues(x.Constant, y.Constant)
			c.Fail(True)
		}
		return
	}
	if len(x.Alts) > 0 && len(y.Alts) > 0 {
		c.Fail(c.isCutCrossed(c.findCuts(c.getCompoundAlts(x), c.getCompoundAlts(y))))
	}
	if shared&KindsOf(value.KindSet) != 0 && (x.Set != nil || y.Set != nil) {
		c.raiseIfBoth(x, y, value.KindSet, c.compareKeys)
	}
	if shared&KindsOf(value.KindFunc) != 0 && (x.Func != nil || y.Func != nil) {
		c.raiseIfBoth(x, y, value.KindFunc, c.compareFunctions)
	}
}

func (c comparer) areIncomparable(x, y value.Value) bool {
	comparison := c.Store.Classify(x, y)
	return comparison.IsIncomparable || c.isSymmetric && comparison.IsIrregular && c.Store.Classify(y, x).IsIncomparable
}

func (a *Algebra) raiseIfBoth(x, y *Value, kind value.Kind, compare func(s, t *Table)) {
	if failures := a.Capture(func() { compare(a.getTable(x, kind), a.getTable(y, kind)) }); failures.Any != False {
		a.Raise(failures, a.bothHaveKind(x, y, kind))
	}
}

func (a *Algebra) getCompoundAlts(v *Value) *Table {
	if v.compoundAlts == nil {
		v.compoundAlts = a.newTableFromAlts(slices.DeleteFunc(slices.Clone(v.Alts), func(alt Alt) bool {
			return KindsOf(alt.Value.Kind())&structuredKinds == 0
		}))
	}
	return v.compoundAlts
}

// getKeyComparisonFailures returns the failures of comparing each present key of left with each of right.
func (c comparer) getKeyComparisonFailures(left, right []Entry) Failures {
	return c.Capture(func() {
		for _, x := range left {
			for _, y := range right {
				c.Raise(c.getComparisonFailures(x.Key, y.Key), x.Present, y.Present)
			}
		}
	})
}

const unknownOrder = "whether this compares incomparable values depends on an order of values that the encoding does not know"

// compareKeys is compareParts for the sets of keys of two tables.
func (c comparer) compareKeys(s, t *Table) {
	if len(s.Entries) == 0 || len(t.Entries) == 0 || c.areAlwaysComparable(s.Kinds()|t.Kinds()) {
		return
	}
	rows, cuts := c.findCuts(s, t)
	symbolicKeys := c.Or(c.getKeyComparisonFailures(s.SymbolicEntries(), t.Entries).Any, c.getKeyComparisonFailures(s.Entries[:s.ConstantCount], t.SymbolicEntries()).Any)
	if len(cuts) == 0 && symbolicKeys == False {
		return
	}
	c.recordIncomparableKeys(s, t)
	// Counting is expensive and has a limit, so it is done only if nothing else rules out the error.
	sameSize := func() Lit { return c.Equal(c.Cardinality(s), c.Cardinality(t)) }
	if s.ConstantCount < len(s.Entries) || t.ConstantCount < len(t.Entries) {
		if c.CanExpandKeys(s) && c.CanExpandKeys(t) {
			c.compareKeys(c.ExpandKeys(s), c.ExpandKeys(t))
			return
		}
		c.RunGuarded(c.Or(symbolicKeys, c.isCutCrossed(rows, cuts)), c.haveEqualKeys(s, t).Not(), func() { c.RaiseOverflow(sameSize(), unknownOrder) })
		return
	}
	// equalPrefix[i] is the condition that the sets have the same keys before row i.
	equalPrefix, reachesCut := []Lit{True}, False
	for i, r := range rows {
		equalPrefix = append(equalPrefix, c.And(equalPrefix[i], c.Iff(r.present[0], r.present[1])))
	}
	for _, cut := range cuts {
		// The first key that only one side has lies before the cut, and the other side's next key after it.
		differsBeforeCut := False
		for i := cut.before.low; i < cut.after.low; i++ {
			if i < cut.before.high {
				differsBeforeCut = c.Or(differsBeforeCut, c.And(equalPrefix[i], rows[i].present[cut.side]))
			}
			differsBeforeCut = c.And(differsBeforeCut, rows[i].present[1-cut.side].Not())
		}
		c.ChargeWork(cut.after.high - cut.before.low)
		reachesCut = c.Or(reachesCut, c.And(differsBeforeCut, c.isAnyPresent(rows, cut.after, 1-cut.side)))
	}
	c.RunGuarded(reachesCut, True, func() { c.Fail(sameSize()) })
}

func (a *Algebra) haveEqualKeys(s, t *Table) Lit {
	return a.Equal(a.Set(a.Domain(s)), a.Set(a.Domain(t)))
}

// compareFunctions is compareParts for two functions: their domains first, and then their values in order.
func (c comparer) compareFunctions(s, t *Table) {
	c.compareDomainKinds(s, t)
	c.compareKeys(s, t)
	possible := c.Capture(func() {
		for i, x := range s.Entries {
			others := t.Entries
			if i < s.ConstantCount {
				others = t.SymbolicEntries()
				if j := t.Find(x.Key.Constant); j >= 0 {
					c.Raise(c.getComparisonFailures(x.Val, t.Entries[j].Val), x.Present, t.Entries[j].Present)
				}
			}
			for _, y := range others {
				if failures := c.getComparisonFailures(x.Val, y.Val); failures.Any != False {
					c.Raise(failures, x.Present, y.Present, c.Equal(x.Key, y.Key))
				}
			}
		}
	}).Any
	if possible == False {
		return
	}
	c.recordIncomparableKeys(s, t)
	undecided := c.haveEqualKeys(s, t)
	if !c.CanExpandKeys(s) || !c.CanExpandKeys(t) {
		c.RaiseOverflow(c.And(possible, undecided), unknownOrder)
		return
	}
	for _, r := range c.align(c.ExpandKeys(s), c.ExpandKeys(t)) {
		if r.val[0] != nil && r.val[1] != nil {
			c.Raise(c.getComparisonFailures(r.val[0], r.val[1]), undecided, r.present[0])
			undecided = c.And(undecided, c.Implies(r.present[0], c.Equal(r.val[0], r.val[1])))
		}
	}
}

// compareDomainKinds raises an error if TLC rejects two functions without comparing their keys: a record with a
// nonempty function that has no string key, or a sequence with a function on as many model values.
func (c comparer) compareDomainKinds(s, t *Table) {
	stringKinds, modelKinds := KindsOf(value.KindString), KindsOf(value.KindModel)
	for i, pair := range [2][2]*Table{{s, t}, {t, s}} {
		left, right := pair[0], pair[1]
		if (i == 0 || c.isSymmetric) && left.Kinds()&stringKinds != 0 && right.Kinds()&^stringKinds != 0 {
			c.Fail(c.And(c.hasOnlyKeysOf(left, stringKinds), c.hasOnlyKeysOf(right, ^stringKinds)))
		}
		if left.Kinds()&KindsOf(value.KindInt) != 0 && right.Kinds()&modelKinds != 0 {
			c.RunGuarded(c.hasOnlyKeysOf(left, KindsOf(value.KindInt)), c.hasOnlyKeysOf(right, modelKinds), func() {
				items, isSequence := c.SequencePart(left)
				c.Fail(c.And(isSequence, c.Equal(c.Length(items), c.Cardinality(right))))
			})
		}
	}
}
