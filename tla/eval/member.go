package eval

import (
	"errors"
	"slices"

	"bmc/tla/ir"
	"bmc/tla/value"
)

// membershipTest evaluates a set and reports whether v is in it.
type membershipTest func(v value.Value) bool

func (sc scope) compileMembership(x *ir.Expr) *code {
	c, elem, expected := sc.newCode(x), sc.compile(x.Args[0]), x.Op == ir.In
	test := sc.compileMembershipTest(x, x.Args[1])
	return c.setRun(func() value.Value { return value.Bool(test(c.requireSortableElement(elem.get())) == expected) })
}

// compileMembershipTest compiles the set of the membership test x. Where possible, the set is not constructed.
func (sc scope) compileMembershipTest(x, set *ir.Expr) membershipTest {
	if !sc.getDependencies(set).isConstant() {
		switch inner, shape := sc.resolve(set); shape.Op {
		case ir.Union:
			if shape == set {
				return sc.compileUnionTest(x, set)
			}
		case ir.Range:
			return inner.compileRangeTest(sc.newLocation(x), shape)
		case ir.SetFilter:
			return inner.compileFilterTest(shape, sc.compileSetTest(x, sc.compileLazily(set)))
		}
	}
	return sc.compileSetTest(x, sc.compile(set))
}

func (sc scope) compileSetTest(x *ir.Expr, c *code) membershipTest {
	search, store := sc.compileSearch(x), sc.store
	set := c.constantValue
	if set.Kind() != value.KindSet || len(store.Elems(set)) > value.ScanLimit/4 || !store.AreAlwaysComparable(store.Kinds(set)) {
		return func(v value.Value) bool { return search(v, c.getSet()) }
	}
	elems, kinds := store.Elems(set), store.Kinds(set)
	return func(v value.Value) bool {
		return slices.Contains(elems, v) || !store.AreAlwaysComparable(kinds|1<<v.Kind()) && search(v, set)
	}
}

// compileSearch compiles isMember at x. The search for a set or a function in a large set is memoized.
func (sc scope) compileSearch(x *ir.Expr) func(v, set value.Value) bool {
	p, store := sc.newLocation(x), sc.store
	search := sc.memoizeOperator(operatorMemoKey{op: ir.In, order: GetSearchOrder(x)}, p,
		func(p *location, v, set value.Value) value.Value { return value.Bool(p.isMember(v, set)) })
	return func(v, set value.Value) bool {
		if v.Kind() >= value.KindSet && (set.Kind() == value.KindLazy || len(store.Elems(set)) > value.ScanLimit) {
			return search(v, set) == value.True
		}
		return p.isMember(v, set)
	}
}

// GetSearchOrder returns the order in which the operator x compares values with the elements of its right operand. TLC
// has sorted the sets of the current state, and has not sorted a set that is written in place.
func GetSearchOrder(x *ir.Expr) value.SearchOrder {
	if !slices.Contains([]ir.Op{ir.In, ir.NotIn, ir.Subseteq, ir.Intersect, ir.Difference}, x.Op) {
		return value.EitherOrder
	}
	set := x.Args[1]
	if set.Op == ir.SetOf {
		return value.ElementFirst
	}
	for set.Op == ir.Apply || set.Op == ir.Domain {
		set = set.Args[0]
	}
	if set.Op == ir.VarRef {
		return value.ValueFirst
	}
	return value.EitherOrder
}

func (p *location) isMember(v, set value.Value) bool {
	in, err := p.lister.Member(v, set)
	if err != nil && p.store.IsExplicit(set) {
		in, err = p.lister.InOrder(GetSearchOrder(p.expr)).Member(v, set)
	}
	if err != nil && v.IsNonCanonical() {
		set = v
	}
	p.check(err, set)
	return in
}

// tryMembership is isMember as a shortcut for an operation that makes other comparisons. ok is false if the test fails
// on incomparable values.
func (p *location) tryMembership(v, set value.Value) (in, ok bool) {
	in, err := p.lister.Member(v, set)
	if _, isIncomparable := errors.AsType[*value.IncomparableError](err); isIncomparable {
		return false, false
	}
	p.check(err, set)
	return in, true
}

// compileUnionTest constructs the union only if TLC compares the elements of its operands, and that can fail.
func (sc scope) compileUnionTest(x, set *ir.Expr) membershipTest {
	store, search, comparesElements := sc.store, sc.compileSearch(x), !IsLazy(set)
	left, right, union := sc.compile(set.Args[0]), sc.compile(set.Args[1]), sc.newLocation(set)
	unite := sc.memoizeOperator(operatorMemoKey{op: ir.Union}, union, (*location).union)
	return func(v value.Value) bool {
		a, b := left.getSet(), right.getSet()
		switch {
		case !store.IsExplicit(b):
		case !store.IsExplicit(a):
			a, b = b, a // TLC searches an explicit operand first
		case comparesElements && !store.AreAlwaysComparable(store.Kinds(a)|store.Kinds(b)):
			return search(v, union.checkUnion(unite(a, b), a, b))
		}
		return search(v, a) || search(v, b)
	}
}

func (sc scope) compileRangeTest(p *location, set *ir.Expr) membershipTest {
	bounds := sc.compileOperands(set.Args)
	return func(v value.Value) bool {
		low, high := bounds[0].asInt(bounds[0].get()), bounds[1].asInt(bounds[1].get())
		if v.Kind() != value.KindInt && p.store.CompareInts(low, high) <= 0 {
			return p.isMember(v, p.store.Lazy(value.Range, low, high))
		}
		return p.store.IsInRange(v, low, high)
	}
}

// compileFilterTest evaluates the predicate only on the tested value if the filter is lazy, and otherwise uses
// fallback.
func (sc scope) compileFilterTest(set *ir.Expr, fallback membershipTest) membershipTest {
	inner, binders := sc.bind(set)
	b, body := binders[0], inner.compileLazily(set.Args[0])
	return func(v value.Value) bool {
		base := b.getSet()
		if b.isFilteredEagerly(base) {
			return fallback(v)
		}
		if !b.isMember(v, base) {
			return false
		}
		b.bind(v)
		return body.getBool()
	}
}
