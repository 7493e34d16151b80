package eval

import (
	"slices"

	"bmc/tla/ir"
	"bmc/tla/value"
)

// binder binds a name, and the names of its tuple components, to each element of a set in turn.
type binder struct {
	*code    // of the set
	elements *value.Value
	cell     *value.Value
	parts    []*value.Value
	// isChoice means that an infinite set is an UnsupportedError instead of an Error.
	isChoice bool
	// requiresSortable means that a set with incomparable elements is an error.
	requiresSortable bool
	// isKSubset means that the elements are visited in colexicographic order.
	isKSubset bool
}

type binders []*binder

// bind returns the scope of the body of x, and a binder for each of its bounds.
func (sc scope) bind(x *ir.Expr) (scope, binders) {
	inner, all := sc, make(binders, len(x.Bounds))
	for i, bound := range x.Bounds {
		b := &binder{code: sc.compileBoundSet(x, bound), elements: sc.newCell(), cell: sc.newCell(), requiresSortable: x.Op != ir.Function}
		b.isKSubset = x.Op != ir.Function && x.Op != ir.SetFilter && sc.isKSubset(bound.Set)
		if bound.Local != nil {
			inner = inner.withCell(bound.Local, b.cell)
		}
		for j, part := range bound.Parts {
			b.parts = append(b.parts, sc.newCell())
			inner = inner.withCell(part, b.parts[j])
		}
		all[i] = b
	}
	return inner, all
}

func (sc scope) compileBoundSet(x *ir.Expr, bound ir.Bound) *code {
	switch {
	case bound.Set == nil:
	case x.Op == ir.SetFilter:
		return sc.asOperand().deferCompilation(bound.Set, scope.compileSortedSet)
	default:
		return sc.asOperand().compileLazily(bound.Set)
	}
	c := sc.newCode(x)
	return c.setRun(func() value.Value {
		d := c.newDetail("%v is not bounded by a set, so this cannot be evaluated", bound.Local.Name)
		if x.Op == ir.Choose {
			d.Hint = "give the definition a model value in the config, as in `CONSTANT None = None`"
		}
		panic(evalPanic{&Error{Detail: d}})
	})
}

func (b *binder) bind(v value.Value) {
	*b.cell = v
	if b.parts != nil {
		b.bindParts(v)
	}
}

func (b *binder) bindParts(v value.Value) {
	if !b.store.IsSeq(v) || len(b.store.Values(v)) != len(b.parts) {
		b.fail("expected a tuple of %d items in this set, but found %v", len(b.parts), v)
	}
	for i, item := range b.store.Values(v) {
		*b.parts[i] = item
	}
}

// evaluate evaluates the sets of all bounds.
func (all binders) evaluate() {
	for _, b := range all {
		*b.elements = b.getSet()
		if b.requiresSortable {
			b.requireSortable(*b.elements)
		}
		if b.requiresSortable && !b.isChoice && b.elements.Kind() == value.KindLazy {
			b.requireFinite(*b.elements) // even if another set is empty
		}
	}
}

// compileLoop returns a function that evaluates the sets and runs body for each combination of elements. As in TLC, the
// first bound changes fastest. The function stops and returns false as soon as body returns false.
func (all binders) compileLoop(body func() bool) func() bool {
	return all.nestLoops(all, body)
}

// nestLoops is compileLoop for a permutation of the binders, which lists them from the innermost loop outwards.
func (all binders) nestLoops(order binders, body func() bool) func() bool {
	outermost := order[len(order)-1]
	for _, b := range order[:len(order)-1] {
		inner := body
		body = func() bool { return b.forEach(*b.elements, inner) }
	}
	return func() bool {
		all.evaluate()
		return outermost.forEach(*outermost.elements, body)
	}
}

func (b *binder) forEach(set value.Value, body func() bool) bool {
	var elems []value.Value
	switch {
	case b.isKSubset:
		elems = b.listInOrder(set, true)
	case set.Kind() == value.KindLazy:
		return b.forEachLazy(set, body)
	default:
		elems = b.store.Elems(set)
	}
	for _, v := range elems {
		b.tick()
		b.bind(v)
		if !body() {
			return false
		}
	}
	return true
}

func (b *binder) forEachLazy(set value.Value, body func() bool) bool {
	if !b.isChoice {
		b.requireFinite(set)
	}
	return b.stream(set, func(v value.Value) bool {
		b.bind(v)
		return body()
	})
}

// requireFinite raises TLC's error for enumerating an infinite set.
func (p *location) requireFinite(set value.Value) {
	if _, finite := p.store.Size(set); !finite && p.store.IsSizeExact(set) {
		p.fail("cannot enumerate the infinite set %v", set)
	}
}

// stream yields the elements of any set, and reports whether it yielded all of them.
func (p *location) stream(set value.Value, yield func(value.Value) bool) bool {
	more := true
	visit := func(v value.Value) bool {
		p.tick()
		more = yield(v)
		return more
	}
	if set.Kind() == value.KindLazy {
		set = p.materializeUpTo(smallSetSize, set)
	}
	if shape, elems := p.store.Shape(set); set.Kind() == value.KindLazy && shape == value.Enumerated {
		for i := 0; i < len(elems) && visit(elems[i]); {
			i++
		}
		return more
	}
	p.check(p.lister.Each(set, visit), set)
	return more
}

// collect adds v to the elements of a set or function under construction, which start at base.
func (p *location) collect(base int, v value.Value) {
	if len(p.stack)-base >= value.MaxConstructedSize {
		p.failUnsupported("this has more than %d elements", value.MaxConstructedSize)
	}
	p.push(v)
}

// compileCollector returns a function that evaluates body for each combination of elements, in the order of the
// tuples that they form. Its result is valid until the next push.
func (sc scope) compileCollector(all binders, body *code) func() []value.Value {
	e, base := sc.Evaluator, sc.newCell()
	lastFastest := slices.Clone(all)
	slices.Reverse(lastFastest)
	loop := all.nestLoops(lastFastest, func() bool {
		body.collect(int(*base), body.getItem())
		return true
	})
	return func() []value.Value {
		*base = value.Value(len(e.stack))
		loop()
		return e.pop(int(*base))
	}
}
