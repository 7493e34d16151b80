package eval

import (
	"math/rand/v2"
	"slices"

	"bmc/tla/ir"
	"bmc/tla/value"
)

// compileSeeded compiles a random constant. It has a generator of its own, so every evaluator computes the same value.
func (sc scope) compileSeeded(x *ir.Expr) *code {
	e, body := sc.Evaluator, sc.compileLazily(x.Args[0])
	return sc.newCode(x).setRun(func() value.Value {
		outerRandom, outerReads := e.seededRandom, e.reads
		defer func() { e.seededRandom = outerRandom }()
		e.seededRandom = e.model.Host.NewRandom(x.Name)
		v := body.getItem()
		e.reads = outerReads
		return v
	})
}

func (p *location) drawRandom(args []value.Value) value.Value {
	random := p.seededRandom
	if random == nil {
		p.requireSession()
		random = p.Session.Random
	}
	set := p.asSet(args[len(args)-1])
	if _, isFinite := p.store.Size(set); !isFinite {
		p.failExpected("a finite set", set)
	}
	switch p.expr.Name {
	case "RandomElement":
		return p.drawElement(random, set)
	case "RandomSubset":
		return p.drawSubset(random, p.getCount(args[0]), set)
	}
	return p.drawSubsets(random, p.getCount(args[0]), p.getCount(args[1]), p.canonicalize(set))
}

// getCount returns v, which must be the size of a set that can be built.
func (p *location) getCount(v value.Value) int {
	if !v.IsSmallInt() || v.Int() < 0 {
		p.failExpected("a natural number", v)
	}
	if v.Int() > value.MaxConstructedSize {
		p.failUnsupported("cannot draw more than %d random values at once", value.MaxConstructedSize)
	}
	return int(v.Int())
}

// drawElement returns a uniformly distributed element of a finite set. It enumerates no range, power set or set of
// functions.
func (p *location) drawElement(random *rand.Rand, set value.Value) value.Value {
	p.tick()
	shape, parts := p.store.Shape(set)
	size, _ := p.store.Size(set)
	if size == 0 {
		p.fail("cannot choose a random element of the empty set")
	}
	switch {
	case set.Kind() == value.KindSet:
		return parts[random.IntN(len(parts))]
	case shape == value.Range && size <= value.MaxSmallInt:
		return p.store.AddOffset(parts[0], random.Int64N(size))
	case shape == value.Subsets:
		return p.filterRandomly(p.canonicalize(parts[0]), func() bool { return random.IntN(2) == 0 })
	case shape == value.Functions:
		domain := p.canonicalize(parts[0])
		return p.drawFunction(random, domain, slices.Repeat(parts[1:], len(p.store.Elems(domain))))
	case shape == value.Records:
		return p.drawFunction(random, parts[0], parts[1:])
	}
	return p.drawElement(random, p.canonicalize(set))
}

func (p *location) drawFunction(random *rand.Rand, domain value.Value, ranges []value.Value) value.Value {
	values := make([]value.Value, len(ranges))
	for i, set := range ranges {
		values[i] = p.drawElement(random, set)
	}
	return p.store.Func(domain, values)
}

func (p *location) filterRandomly(set value.Value, isKept func() bool) value.Value {
	elems := slices.Clone(p.store.Elems(set))
	p.countItems(len(elems))
	return p.store.SortedSet(slices.DeleteFunc(elems, func(value.Value) bool { return !isKept() }))
}

// drawSubset returns count distinct elements of set, or all if it has fewer.
func (p *location) drawSubset(random *rand.Rand, count int, set value.Value) value.Value {
	if size, _ := p.store.Size(set); size <= 2*int64(count) || !p.store.IsSizeExact(set) {
		elems := slices.Clone(p.store.Elems(p.canonicalize(set)))
		random.Shuffle(len(elems), func(i, j int) { elems[i], elems[j] = elems[j], elems[i] })
		return p.store.Set(elems[:min(count, len(elems))])
	}
	elems, isDrawn := make([]value.Value, 0, count), make(map[value.Value]bool, count)
	for len(elems) < count {
		if v := p.drawElement(random, set); !isDrawn[v] {
			elems, isDrawn[v] = append(elems, v), true
		}
	}
	return p.store.Set(elems)
}

// drawSubsets returns the set of count independently drawn subsets of set, whose average size is meanSize.
func (p *location) drawSubsets(random *rand.Rand, count, meanSize int, set value.Value) value.Value {
	size := len(p.store.Elems(set))
	if meanSize > size || size < 31 && count > 1<<size {
		p.fail("cannot draw %d subsets of average size %d from a set of size %d", count, meanSize, size)
	}
	subsets := make([]value.Value, count)
	for i := range subsets {
		subsets[i] = p.filterRandomly(set, func() bool { return random.IntN(size) < meanSize })
	}
	return p.store.Set(subsets)
}
