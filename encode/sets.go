package encode

import (
	"bmc/encode/symbolic"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// evalElements enumerates the set x. A nil x is the range of an unbounded quantifier, which is an error.
func (t *translator) evalElements(x *ir.Expr, s *scope) *symbolic.Table {
	if x == nil {
		t.Fail(symbolic.True)
		return &symbolic.Table{}
	}
	return t.AsSet(t.eval(x, s))
}

func (t *translator) evalBoundSets(x *ir.Expr, s *scope) []*symbolic.Table {
	sets := make([]*symbolic.Table, len(x.Bounds))
	for i, bound := range x.Bounds {
		sets[i] = t.evalElements(bound.Set, s)
		if x.Op != ir.Function {
			sets[i] = t.applyVisitOrder(bound.Set, s, t.RequireSortable(sets[i]))
		}
	}
	return sets
}

// forEachBinding visits every combination of values of x's bound identifiers, under the condition that all are in their
// sets.
func (t *translator) forEachBinding(x *ir.Expr, sets []*symbolic.Table, s *scope, visit func(present symbolic.Lit, inner *scope)) {
	var extend func(i int, present symbolic.Lit, inner *scope)
	extend = func(i int, present symbolic.Lit, inner *scope) {
		if i == len(sets) {
			visit(present, inner)
			return
		}
		for _, entry := range t.Ordered(sets[i]) {
			t.RunGuarded(entry.Present, symbolic.True, func() { extend(i+1, t.And(present, entry.Present), t.bind(x.Bounds[i], entry.Key, inner)) })
		}
	}
	extend(0, symbolic.True, s)
}

func (t *translator) evalExplicitSet(x *ir.Expr, s *scope) *symbolic.Table {
	var entries []symbolic.Entry
	switch x.Op {
	case ir.Domain:
		return t.Domain(t.AsFunc(t.eval(x.Args[0], s)))
	case ir.SetOf:
		for _, v := range t.evalOperands(x, s) {
			entries = append(entries, symbolic.Entry{Key: t.RequireSortableElement(v), Present: symbolic.True})
		}
	case ir.SetMap:
		t.forEachBinding(x, t.evalBoundSets(x, s), s, func(present symbolic.Lit, inner *scope) {
			entries = append(entries, symbolic.Entry{Key: t.RequireSortableElement(t.eval(x.Args[0], inner)), Present: present})
		})
	default:
		return t.evalComparingBigUnion(x, s).Elements()
	}
	return t.NewTable(entries)
}

// evalBigUnion evaluates UNION x. If x is a set constructor, its members are evaluated separately, so that lazy members
// stay lazy.
func (t *translator) evalBigUnion(x *ir.Expr, s *scope) symbolic.SetExpr {
	union := &symbolic.UnionSet{Algebra: t.Algebra}
	x, s = t.unfold(x, s)
	switch x.Op {
	case ir.SetOf:
		for _, member := range x.Args {
			union.Add(symbolic.True, t.evalSpace(member, s))
		}
	case ir.SetMap:
		t.forEachBinding(x, t.evalBoundSets(x, s), s, func(present symbolic.Lit, inner *scope) { union.Add(present, t.evalSpace(x.Args[0], inner)) })
	default:
		for _, entry := range t.evalElements(x, s).Entries {
			t.RunGuarded(entry.Present, symbolic.True, func() { union.Add(entry.Present, t.newExplicitSpace(t.AsSet(entry.Key))) })
		}
	}
	return union.Simplify()
}

// evalComparingBigUnion evaluates the UNION x. TLC compares the elements unless a member is lazy.
func (t *translator) evalComparingBigUnion(x *ir.Expr, s *scope) symbolic.SetExpr {
	union := t.evalBigUnion(x.Args[0], s)
	if symbolic.IsEager(union) && !eval.IsLazy(x) {
		t.RequireSortableSet(union)
	}
	return union
}

func (t *translator) newExplicitSpace(table *symbolic.Table) symbolic.SetExpr {
	return symbolic.ExplicitSet{Algebra: t.Algebra, Table: table}
}

// evalSpace evaluates the set x, lazily where its syntax allows.
func (t *translator) evalSpace(x *ir.Expr, s *scope) symbolic.SetExpr {
	if x == nil {
		return t.newExplicitSpace(t.evalElements(x, s))
	}
	x, s = t.unfold(x, s)
	switch x.Op {
	case ir.Union, ir.Intersect, ir.Difference, ir.SetFilter, ir.BigUnion, ir.If, ir.Case:
		if v, ok := t.foldEagerConstant(x, s); ok {
			return t.newExplicitSpace(t.AsSet(v))
		}
		return memoize(t, t.spaces, x, s, func() symbolic.SetExpr { return t.evalCombinedSpace(x, s) })
	case ir.PowerSet, ir.Product, ir.FunctionSet, ir.RecordSet, ir.SeqSet, ir.Range, ir.NatSet, ir.IntSet, ir.StringSet:
		return memoize(t, t.spaces, x, s, func() symbolic.SetExpr { return t.evalStructuredSpace(x, s) })
	case ir.SetOf:
		return t.SetLiteral(t.evalElements(x, s), func() []*symbolic.Value { return t.evalOperands(x, s) })
	case ir.Domain:
		if domain, ok := t.evalSparseDomain(x.Args[0], s); ok {
			return domain
		}
	}
	return t.newExplicitSpace(t.evalElements(x, s))
}

// evalEnumeratedSpace is evalSpace for a set that TLC enumerates without converting it first.
func (t *translator) evalEnumeratedSpace(x *ir.Expr, s *scope) symbolic.SetExpr {
	if x != nil && eval.IsEnumerated(x) {
		return t.RequireSortableSet(t.evalSpace(x, s))
	}
	return t.evalSpace(x, s)
}

func (t *translator) evalCombinedSpace(x *ir.Expr, s *scope) symbolic.SetExpr {
	union := &symbolic.UnionSet{Algebra: t.Algebra}
	switch x.Op {
	case ir.BigUnion:
		return t.evalComparingBigUnion(x, s)
	case ir.If, ir.Case:
		t.visitArms(x, s, func(guard symbolic.Lit, arm *ir.Expr) { union.Add(guard, t.evalSpace(arm, s)) })
		return union.Simplify()
	case ir.SetFilter:
		now, next := t.now, t.next
		return t.FilterSet(t.evalFilterBase(x.Bounds[0].Set, s), func(v *symbolic.Value) (passes symbolic.Lit) {
			definingContext := t.evalContext
			definingContext.now, definingContext.next = now, next
			t.runInContext(definingContext, func() { passes = t.evalCondition(x.Args[0], t.bind(x.Bounds[0], v, s)) })
			return passes
		})
	}
	left, right := t.evalSpace(x.Args[0], s), t.evalSpace(x.Args[1], s)
	if symbolic.IsEager(left) {
		right = symbolic.InOrder(right, eval.GetSearchOrder(x))
	}
	switch {
	case x.Op == ir.Union:
		union.Add(symbolic.True, left)
		union.Add(symbolic.True, right)
		both := union.Simplify()
		if symbolic.IsExplicit(left) && symbolic.IsExplicit(right) && !eval.IsLazy(x) {
			t.RequireSortableSet(both)
		}
		return both
	case x.Op == ir.Difference:
		return t.SubtractSet(left, right)
	case !symbolic.IsEager(left) && (symbolic.IsEager(right) || left.Size() > value.MaxLeftOperandSize):
		return t.FilterSet(right, left.Contains)
	}
	return t.FilterSet(left, right.Contains)
}

// evalFilterBase evaluates the base set of a filter. A union of lazy sets stays lazy even if it is a small constant,
// because a membership test in TLC does not apply the predicate to the other elements.
func (t *translator) evalFilterBase(x *ir.Expr, s *scope) symbolic.SetExpr {
	if x != nil {
		if union, inner := t.unfold(x, s); union.Op == ir.BigUnion {
			return t.evalComparingBigUnion(union, inner)
		}
	}
	return t.evalEnumeratedSpace(x, s)
}

func (t *translator) evalStructuredSpace(x *ir.Expr, s *scope) symbolic.SetExpr {
	switch x.Op {
	case ir.NatSet:
		return symbolic.Interval{Algebra: t.Algebra, Low: t.Int(0)}
	case ir.IntSet:
		return symbolic.Interval{Algebra: t.Algebra}
	case ir.StringSet:
		return symbolic.InfiniteSet{Algebra: t.Algebra, Kind: value.KindString}
	case ir.SeqSet:
		return t.Sequences(t.evalSpace(x.Args[0], s))
	case ir.PowerSet:
		return symbolic.PowerSet{Algebra: t.Algebra, Base: t.evalSpace(x.Args[0], s)}
	case ir.Range:
		endpoints := t.evalOperands(x, s)
		t.RequireKind(endpoints[0], value.KindInt)
		t.RequireKind(endpoints[1], value.KindInt)
		return symbolic.Interval{Algebra: t.Algebra, Low: endpoints[0], High: endpoints[1]}
	case ir.FunctionSet:
		keys, values := t.evalElements(x.Args[0], s), t.evalSpace(x.Args[1], s)
		return symbolic.FuncSet{Algebra: t.Algebra, Keys: keys, Range: func(*symbolic.Value) symbolic.SetExpr { return values }}
	}
	ranges := map[*symbolic.Value]symbolic.SetExpr{}
	var keys []symbolic.Entry
	for i, key := range t.fixedKeys(x) {
		ranges[key] = t.evalSpace(x.Args[i], s)
		keys = append(keys, symbolic.Entry{Key: key, Present: symbolic.True})
	}
	table := t.NewTable(keys)
	table.Sequence = x.Op == ir.Product
	return symbolic.FuncSet{
		Algebra: t.Algebra, Keys: table, KeyKind: keys[0].Key.Constant.Kind(),
		Range: func(key *symbolic.Value) symbolic.SetExpr { return ranges[key] },
	}
}

// fixedKeys returns the field names or the indices that correspond to x's operands.
func (t *translator) fixedKeys(x *ir.Expr) []*symbolic.Value {
	keys := make([]*symbolic.Value, len(x.Args))
	for i := range keys {
		if x.Op == ir.Record || x.Op == ir.RecordSet {
			keys[i] = t.Const(t.Store.Elems(x.Value)[i])
		} else {
			keys[i] = t.Int(i + 1)
		}
	}
	return keys
}

func (t *translator) evalMembership(x *ir.Expr, s *scope) symbolic.Lit {
	v := t.RequireSortableElement(t.eval(x.Args[0], s))
	return symbolic.InOrder(t.evalSpace(x.Args[1], s), eval.GetSearchOrder(x)).Contains(v)
}

func (t *translator) evalSetPredicate(x *ir.Expr, s *scope) symbolic.Lit {
	switch x.Op {
	case ir.In:
		return t.evalMembership(x, s)
	case ir.NotIn:
		return t.evalMembership(x, s).Not()
	case ir.Subseteq:
		return t.AllIn(t.evalElements(x.Args[0], s), symbolic.InOrder(t.evalSpace(x.Args[1], s), eval.GetSearchOrder(x)))
	}
	return t.IsFinite(t.evalSpace(x.Args[0], s))
}

func (t *translator) evalSetAggregate(x *ir.Expr, s *scope) *symbolic.Value {
	switch x.Op {
	case ir.Cardinality:
		return t.Cardinality(t.RequireSortable(t.evalElements(x.Args[0], s)))
	case ir.Choose:
		elements := t.evalBoundSets(x, s)[0]
		if t.HasPermutedKeys(elements) {
			return t.evalUniqueChoice(x, s, elements, func(v *symbolic.Value) *symbolic.Value { return v })
		}
		return t.Choose(elements, func(v *symbolic.Value) symbolic.Lit { return t.evalCondition(x.Args[0], t.bind(x.Bounds[0], v, s)) })
	}
	op, base := t.resolveOperator(x.Args[0], s), t.eval(x.Args[1], s)
	elements := t.applyVisitOrder(x.Args[2], s, t.RequireSortable(t.evalElements(x.Args[2], s)))
	t.requireOrderIndependentFold(x, s, elements)
	return t.foldItems(t.Sorted(elements), base, func(accumulator, v *symbolic.Value) *symbolic.Value { return op(v, accumulator) })
}

func (t *translator) foldItems(items []symbolic.Item, accumulator *symbolic.Value, op func(accumulator, v *symbolic.Value) *symbolic.Value) *symbolic.Value {
	for _, item := range items {
		t.RunGuarded(item.Present, symbolic.True, func() { accumulator = t.If(item.Present, op(accumulator, item.Val), accumulator) })
	}
	return accumulator
}
