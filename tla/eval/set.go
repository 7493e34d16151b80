package eval

import (
	"math"
	"math/big"
	"slices"

	"bmc/tla/ir"
	"bmc/tla/value"
)

// compileEnumeration compiles a set, tuple, record or singleton function whose items are written out.
func (sc scope) compileEnumeration(x *ir.Expr) *code {
	c, e, args, domain := sc.newCode(x), sc.Evaluator, sc.compileOperands(x.Args), x.Value
	switch x.Op {
	case ir.SetOf:
		return c.setRun(func() value.Value {
			set := e.store.Set(c.requireSortableElements(e.evalItems(args)))
			if e.store.HasIncomparableElements(set) {
				// TLC searches the elements in the order written, so "a" \in {"a", 1} is TRUE.
				return e.store.Lazy(value.Enumerated, e.evalItems(args)...)
			}
			return set
		})
	case ir.Singleton:
		return c.setRun(func() value.Value {
			domain := e.store.SortedSet([]value.Value{args[0].getCanonical()})
			return e.store.Func(domain, e.evalItems(args[1:]))
		})
	case ir.Tuple:
		domain = e.store.Indices(len(args))
	}
	return c.setRun(func() value.Value { return e.store.Func(domain, e.evalItems(args)) })
}

func (sc scope) compileSetMap(x *ir.Expr) *code {
	inner, binders := sc.bind(x)
	c, collectValues := sc.newCode(x), sc.compileCollector(binders, inner.compileLazily(x.Args[0]))
	return c.setRun(func() value.Value {
		set, err := c.lister.Collect(c.requireSortableElements(collectValues()))
		c.check(err, value.None)
		return set
	})
}

func (sc scope) compileLazySet(x *ir.Expr) *code {
	e, args := sc.Evaluator, sc.compileOperands(x.Args)
	var shape value.Shape
	var keys []value.Value
	switch x.Op {
	case ir.NatSet:
		shape = value.Naturals
	case ir.IntSet:
		shape = value.Integers
	case ir.StringSet:
		shape = value.Strings
	case ir.PowerSet:
		shape = value.Subsets
	case ir.FunctionSet:
		shape = value.Functions
	case ir.SeqSet:
		shape = value.Sequences
	case ir.RecordSet:
		shape, keys = value.Records, []value.Value{x.Value}
	default:
		shape, keys = value.Records, []value.Value{e.store.Indices(len(args))}
	}
	return sc.newCode(x).setRun(func() value.Value {
		base := len(e.stack)
		e.stack = append(e.stack, keys...)
		for _, arg := range args {
			e.push(arg.getSet())
		}
		return e.store.Lazy(shape, e.pop(base)...)
	})
}

func (sc scope) compileBinarySetOperator(x *ir.Expr) *code {
	if other := x.Args[1]; (x.Op == ir.Union || x.Op == ir.Difference) && other.Op == ir.SetOf && len(other.Args) == 1 {
		return sc.compileSingletonOperator(x, other.Args[0])
	}
	c, left, right := sc.newCode(x), sc.compile(x.Args[0]), sc.compile(x.Args[1])
	var operator func(*location, value.Value, value.Value) value.Value
	switch x.Op {
	case ir.Merge:
		merge := sc.memoizeOperator(operatorMemoKey{op: x.Op}, &c.location, (*location).merge)
		return c.setRun(func() value.Value { return merge(left.getFunction(), right.getFunction()) })
	case ir.Subseteq:
		operator = (*location).subseteq
	case ir.Union:
		operator = (*location).union
	default:
		operator = (*location).restrict
	}
	apply := sc.memoizeOperator(operatorMemoKey{op: x.Op, order: GetSearchOrder(x)}, &c.location, operator)
	if x.Op == ir.Union && !IsLazy(x) {
		return c.setRun(func() value.Value {
			a, b := left.getSet(), right.getSet()
			return c.checkUnion(apply(a, b), a, b)
		})
	}
	return c.setRun(func() value.Value { return apply(left.getSet(), right.getSet()) })
}

// compileSingletonOperator compiles S \cup {element} or S \ {element}, without constructing the singleton set if
// possible.
func (sc scope) compileSingletonOperator(x, element *ir.Expr) *code {
	c, left, right := sc.newCode(x), sc.compile(x.Args[0]), sc.compile(element)
	apply := sc.memoizeOperator(operatorMemoKey{op: x.Op, element: true}, &c.location, (*location).applySingletonOperator)
	if x.Op == ir.Union && !IsLazy(x) {
		return c.setRun(func() value.Value {
			set := left.getSet()
			return c.checkUnion(apply(set, c.requireSortableElement(right.getItem())), set, c.store.Empty())
		})
	}
	return c.setRun(func() value.Value { return apply(left.getSet(), c.requireSortableElement(right.getItem())) })
}

func (p *location) applySingletonOperator(set, v value.Value) value.Value {
	plain, adding := set.Kind() == value.KindSet && !v.IsNonCanonical(), p.expr.Op == ir.Union
	p.countItems(len(p.store.Elems(set)))
	switch {
	case plain && adding:
		return p.store.With(set, v)
	case plain:
		rest := p.store.Without(set, v)
		if rest != set && !p.mayHaveMixedSets() {
			return rest
		}
		if _, ok := p.tryMembership(v, set); ok {
			return rest
		}
	case adding:
		return p.union(set, p.store.Set([]value.Value{v}))
	}
	return p.restrict(set, p.store.Set([]value.Value{v}))
}

func (p *location) subseteq(a, b value.Value) value.Value {
	if a.Kind() == value.KindLazy && b.Kind() == value.KindLazy {
		// SUBSET and Seq preserve and reflect inclusion, so neither side needs to be enumerated.
		shape, inner := p.store.Shape(a)
		if other, outer := p.store.Shape(b); shape == other && (shape == value.Subsets || shape == value.Sequences) {
			return p.subseteq(inner[0], outer[0])
		}
	}
	p.countItems(len(p.store.Elems(a)))
	in, err := p.lister.Subset(a, b)
	if err != nil && p.store.IsExplicit(b) {
		in, err = p.lister.InOrder(GetSearchOrder(p.expr)).Subset(a, b)
	}
	p.check(err, a)
	return value.Bool(in)
}

func (p *location) union(a, b value.Value) value.Value {
	if a.Kind() == value.KindSet && b.Kind() == value.KindSet {
		p.countItems(len(p.store.Elems(a)) + len(p.store.Elems(b)))
		return p.store.Union(a, b)
	}
	return p.store.Lazy(value.Union, a, b)
}

// isFilteredEagerly reports whether a filter of set is materialized.
func (p *location) isFilteredEagerly(set value.Value) bool {
	shape, _ := p.store.Shape(set)
	if set.Kind() == value.KindSet {
		return true
	}
	size, _ := p.store.Size(set)
	return shape == value.Range && size <= value.MaxMaterializedSize
}

// restrict returns the intersection or the difference of a and b.
func (p *location) restrict(a, b value.Value) value.Value {
	shape := value.Difference
	if p.expr.Op == ir.Intersect {
		shape = value.Intersection
		if !p.isFilteredEagerly(p.sortMixedLiteral(a)) && p.isFilteredEagerly(p.sortMixedLiteral(b)) {
			a, b = b, a
		}
	}
	a = p.sortMixedLiteral(a)
	if !p.isFilteredEagerly(a) {
		return p.store.Lazy(shape, a, b)
	}
	base := len(p.stack)
	elems := p.store.Elems(p.canonicalize(a))
	p.countItems(len(elems))
	for _, v := range elems {
		if p.isMember(v, b) == (shape == value.Intersection) {
			p.push(v)
		}
	}
	return p.store.SortedSet(p.pop(base))
}

func (sc scope) compileBigUnion(x *ir.Expr) *code {
	c := sc.newCode(x)
	sets, comparesElements := sc.compileElementList(x.Args[0]), !IsLazy(x)
	return c.setRun(func() value.Value {
		parts, lazy := sets(), false
		for _, part := range parts {
			lazy = c.asSet(part).Kind() == value.KindLazy || lazy
			c.tick()
		}
		if lazy {
			return c.store.Lazy(value.Union, parts...)
		}
		set, err := c.lister.UnionAll(parts)
		c.check(err, value.None)
		c.countItems(len(c.store.Elems(set)))
		if comparesElements {
			c.requireSortableFor(unionReason, set)
		}
		return set
	})
}

// compileElementList compiles a function that returns the elements of the set x, possibly with duplicates. Where
// possible, the set is not constructed.
func (sc scope) compileElementList(x *ir.Expr) func() []value.Value {
	if x.Op == ir.SetMap {
		inner, binders := sc.bind(x)
		return sc.compileCollector(binders, inner.compileLazily(x.Args[0]))
	}
	if x.Op == ir.SetOf {
		args := sc.compileOperands(x.Args)
		return func() []value.Value { return sc.evalItems(args) }
	}
	c := sc.compile(x)
	return func() []value.Value {
		set := c.getSet()
		if shape, _ := c.store.Shape(set); shape != value.Enumerated {
			set = c.canonicalize(set)
		}
		return c.store.Elems(set)
	}
}

func (sc scope) compileCardinality(x *ir.Expr) *code {
	c, arg := sc.newCode(x), sc.compile(x.Args[0])
	return c.setRun(func() value.Value {
		set := arg.getSet()
		if x.Op == ir.IsFiniteSet {
			return value.Bool(c.isFinite(set))
		}
		arg.requireSortable(set)
		if set.Kind() == value.KindSet {
			return value.Int(int64(len(c.store.Elems(set))))
		}
		c.requireFinite(set)
		if !c.store.IsSizeExact(set) {
			set = c.canonicalize(set)
		}
		size, _ := c.store.Size(set)
		if size == math.MaxInt64 {
			c.failUnsupported("cannot count %v: it has at least 2^63 - 1 elements", set)
		}
		return c.internInt(big.NewInt(size))
	})
}

func (p *location) isFinite(set value.Value) bool {
	if _, finite := p.store.Size(set); finite || p.store.IsSizeExact(set) {
		return finite
	}
	switch shape, parts := p.store.Shape(set); {
	case shape == value.Union:
		return !slices.ContainsFunc(parts, func(part value.Value) bool { return !p.isFinite(part) })
	case shape == value.Difference && p.isFinite(parts[1]):
		return p.isFinite(parts[0])
	}
	p.failUnsupported("cannot tell whether %v is finite", set)
	return false
}
