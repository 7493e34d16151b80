package symbolic

import (
	"math/bits"

	"bmc/circuit"
	"bmc/tla/value"
)

// PowerSet is SUBSET Base.
type PowerSet struct {
	*Algebra
	Base SetExpr
}

// Contains implements SetExpr.
func (s PowerSet) Contains(v *Value) Lit {
	in := False
	isSet := s.IsKind(v, value.KindSet)
	s.Fail(isSet.Not()) // here TLC rejects even an untyped model value
	s.RunGuarded(isSet, True, func() { in = s.And(isSet, s.AllIn(s.SetPart(v), s.Base)) })
	return in
}

// Size implements SetExpr.
func (s PowerSet) Size() int { return 1 << min(s.Base.Size(), 40) }

// Elements implements SetExpr.
func (s PowerSet) Elements() *Table {
	base := s.Base.Elements()
	if maxPresent := 2 + 2*bits.Len(uint(s.WideningLevel)); base.countOptionalEntries() > max(maxPresent, maxDensePowerSetBase) {
		return s.enumerateSparse(s.Distinct(base), maxPresent)
	}
	if base.ConstantCount == len(base.Entries) {
		s.ChargeWork(1 << min(base.ConstantCount, 40))
		return s.newTableFromAlts(s.Combinations(base, True, false, func(entry Entry) []Alt {
			return []Alt{{value.None, True}, {entry.Key.Constant, entry.Present}}
		}))
	}
	s.ChargeWork(1 << min(len(base.Entries), 40))
	subsets := []Entry{{Key: s.Set(&Table{}), Present: True}}
	for _, entry := range base.Entries {
		single := s.NewTable([]Entry{{Key: entry.Key, Present: True}})
		for _, subset := range subsets {
			larger := s.Set(s.Union(s.SetPart(subset.Key), single))
			subsets = append(subsets, Entry{Key: larger, Present: s.And(subset.Present, entry.Present)})
		}
	}
	return s.NewTable(subsets)
}

// maxDensePowerSetBase is the number of optional base elements up to which each subset gets its own entry.
const maxDensePowerSetBase = 8

func (t *Table) countOptionalEntries() (n int) {
	for _, entry := range t.Entries {
		if entry.Present != True {
			n++
		}
	}
	return n
}

// enumerateSparse lists the subsets of a set with many optional elements, assuming that at most maxPresent of them are
// present. A subset is identified by the ranks of its elements among the present ones.
func (s PowerSet) enumerateSparse(base *Table, maxPresent int) *Table {
	maxPresent += len(base.Entries) - base.countOptionalEntries()
	s.ChargeWork(MultiplySizes(1<<min(maxPresent, 40), len(base.Entries)))
	// ranks[i][n] is the condition that n of the entries before the i-th are present.
	ranks := [][]Lit{{True}}
	for i, entry := range base.Entries {
		next := make([]Lit, min(i+2, maxPresent+1))
		for n, has := range ranks[i] {
			next[n] = s.Or(next[n], s.And(has, entry.Present.Not()))
			if n < maxPresent {
				next[n+1] = s.And(has, entry.Present)
			}
		}
		ranks = append(ranks, next)
	}
	sizes := ranks[len(base.Entries)]
	s.RaiseOverflow(s.Any(sizes...).Not(), "this set has more subsets than the encoding enumerates")
	var subsets []Entry
	for chosen := range uint(1) << maxPresent {
		i := -1
		subset := s.Rewrite(base, func(entry Entry) (Lit, *Value) {
			i++
			in := False
			for n, has := range ranks[i] {
				in = s.Or(in, s.And(has, circuit.Const(chosen>>n&1 == 1)))
			}
			return s.And(entry.Present, in), nil
		})
		subsets = append(subsets, Entry{Key: s.Set(subset), Present: s.Any(sizes[bits.Len(chosen):]...)})
	}
	return s.NewTable(subsets)
}

// Pick implements SetExpr.
func (s PowerSet) Pick(in *Inputs) (*Value, Lit) {
	return s.Set(s.Filter(s.Base.Elements(), func(*Value) Lit { return s.NewSelectors(in, 2)[1] })), True
}

func (a *Algebra) newTableFromAlts(alts []Alt) *Table {
	entries := make([]Entry, len(alts))
	for i, alt := range alts {
		entries[i] = Entry{Key: a.Const(alt.Value), Present: alt.Guard}
	}
	return a.NewTable(entries)
}

// FuncSet is the functions on Keys whose value at each key is in that key's Range: a function set, a record set or a
// product.
type FuncSet struct {
	*Algebra
	Keys  *Table
	Range func(key *Value) SetExpr
	// KeyKind is KindString for a record set, KindInt for a product, and KindNone for a function set.
	KeyKind value.Kind
}

// Contains implements SetExpr.
func (s FuncSet) Contains(v *Value) Lit {
	s.Fail(s.isRejected(v, value.KindFunc))
	in := s.IsKind(v, value.KindFunc)
	if in == False {
		return False
	}
	t := s.FuncPart(v)
	s.RunGuarded(in, True, func() { s.checkDomain(t) })
	in = s.And(in, s.Equal(s.Set(s.Domain(t)), s.Set(s.Keys)))
	hasDomain, isPermuted := in, s.HasPermutedKeys(s.Keys)
	for _, entry := range s.Ordered(s.Keys) {
		s.RunGuarded(s.And(hasDomain, getLoopGuard(in, isPermuted)), entry.Present, func() {
			if val, found := s.Lookup(t, entry.Key); found != False {
				in = s.And(in, s.Implies(entry.Present, s.Range(entry.Key).Contains(val)))
			}
		})
	}
	return in
}

// checkDomain raises the errors of testing the function t, for the case that its domain differs from Keys.
func (s FuncSet) checkDomain(t *Table) {
	if s.KeyKind == value.KindNone {
		s.forSets().compareKeys(s.Keys, t)
		return
	}
	s.Fail(s.hasKeyOf(t, ^KindsOf(s.KeyKind)))
	fieldCount := len(s.Keys.Entries)
	if s.KeyKind != value.KindString || len(t.SymbolicEntries()) > 0 ||
		len(t.Entries) < fieldCount || len(t.Entries)-t.countOptionalEntries() > fieldCount {
		return
	}
	rows := s.align(s.Keys, t)
	if len(rows) == fieldCount {
		return
	}
	// TLC tests the fields of a record of the right size until a name differs.
	failures := s.Capture(func() {
		matches := True
		for _, r := range rows {
			matches = s.And(matches, s.Iff(r.present[0], r.present[1]))
			s.RunGuarded(matches, r.present[0], func() { matches = s.And(matches, s.Range(s.Const(r.key)).Contains(r.val[1])) })
		}
	})
	if failures.Any != False {
		s.Raise(failures, s.Equal(s.Cardinality(t), s.Int(fieldCount)))
	}
}

// Size implements SetExpr.
func (s FuncSet) Size() int {
	size := 1
	for _, entry := range s.Keys.Entries {
		options := s.Range(entry.Key).Size()
		if entry.Present != True {
			options++
		}
		size = MultiplySizes(size, options)
	}
	return size
}

// Elements implements SetExpr.
func (s FuncSet) Elements() *Table {
	if !s.mayHaveInfiniteRange() {
		return s.enumerate()
	}
	// One empty range makes the set empty, even if another cannot be enumerated.
	elements := &Table{}
	s.RunGuarded(s.isEmpty(s).Not(), True, func() { elements = s.enumerate() })
	return elements
}

func (s FuncSet) enumerate() *Table {
	keys := s.ExpandKeys(s.Keys)
	options := make(map[*Value][]Alt, len(keys.Entries))
	size := 1
	for _, entry := range keys.Entries {
		s.RunGuarded(entry.Present, True, func() {
			for _, element := range s.ExpandKeys(s.Range(entry.Key).Elements()).Entries {
				options[entry.Key] = append(options[entry.Key], Alt{element.Key.Constant, element.Present})
			}
		})
		size = MultiplySizes(size, len(options[entry.Key]))
	}
	s.ChargeWork(size)
	return s.newTableFromAlts(s.Functions(keys, True, func(entry Entry) []Alt { return options[entry.Key] }))
}

// Pick implements SetExpr.
func (s FuncSet) Pick(in *Inputs) (*Value, Lit) {
	picked := True
	t := s.Rewrite(s.Distinct(s.Keys), func(entry Entry) (Lit, *Value) {
		v, ok := s.Undefined(), False
		s.RunGuarded(entry.Present, True, func() { v, ok = s.Range(entry.Key).Pick(in) })
		picked = s.And(picked, s.Implies(entry.Present, ok))
		return entry.Present, v
	})
	return s.Func(t), picked
}

// InfiniteSet is STRING or Seq(S). It can be enumerated only if it is Seq({}).
type InfiniteSet struct {
	*Algebra
	Kind value.Kind
	// items is S if the set is Seq(S), and nil if it has all values of its kind.
	items SetExpr
}

// Sequences is Seq(base).
func (a *Algebra) Sequences(base SetExpr) SetExpr { return InfiniteSet{a, value.KindFunc, base} }

func (s InfiniteSet) containsSequence(v *Value) Lit {
	items, in := s.SequencePart(s.FuncPart(v))
	s.Fail(in.Not())
	for _, item := range items {
		s.RunGuarded(in, item.Present, func() { in = s.And(in, s.Implies(item.Present, s.items.Contains(item.Val))) })
	}
	return in
}

// Contains implements SetExpr.
func (s InfiniteSet) Contains(v *Value) Lit {
	s.Fail(s.isRejected(v, s.Kind))
	in := s.IsKind(v, s.Kind)
	if s.items != nil {
		s.RunGuarded(in, True, func() { in = s.And(in, s.containsSequence(v)) })
	}
	return in
}

// Size implements SetExpr.
func (s InfiniteSet) Size() int { return MaxSizeEstimate }

// Elements implements SetExpr.
func (s InfiniteSet) Elements() *Table {
	s.RaiseOverflow(s.isSingleton().Not(), infiniteEnumeration)
	return s.NewTable([]Entry{{Key: s.Sequence(nil), Present: s.isSingleton()}})
}

// Pick implements SetExpr.
func (s InfiniteSet) Pick(in *Inputs) (*Value, Lit) {
	return ExplicitSet{Algebra: s.Algebra, Table: s.Elements()}.Pick(in)
}
