package eval

import (
	"errors"
	"slices"

	"bmc/tla/ir"
	"bmc/tla/value"
)

// This file raises TLC's errors for incomparable values in equalities, and in the operations that sort a set.
// value.Enumerator.Member raises those of membership tests.

// equal evaluates a = b.
func (p *location) equal(a, b value.Value) bool {
	isNonCanonical := a.IsNonCanonical() || b.IsNonCanonical()
	if isNonCanonical && a != b && !p.store.DifferInKindOrSize(a, b) {
		if areEqual, isDecided := p.compareInfiniteSets(a, b); isDecided {
			return areEqual
		}
		return p.equal(p.canonicalize(a), p.canonicalize(b))
	}
	if a.IsSet() && b.IsSet() {
		p.requireSortable(a)
		p.requireSortable(b)
		if isNonCanonical {
			return a == b
		}
	}
	if a != b {
		p.check(p.store.CheckEquality(a, b), a)
		p.check(p.lister.CheckPermutedEquality(a, b), a)
	}
	return a == b
}

// mayHaveMixedSets reports whether a KindSet can be mixed, as it is or after a permutation.
func (e *Evaluator) mayHaveMixedSets() bool { return e.store.HasMixedSets() || e.IsPermuted != nil }

// requireSortable fails if set has incomparable elements.
func (p *location) requireSortable(set value.Value) {
	p.requireSortableFor("this has to be sorted", set)
}

func (p *location) requireSortableFor(reason string, set value.Value) {
	if set.Kind() != value.KindLazy && !p.mayHaveMixedSets() {
		return
	}
	if err := p.lister.CheckSortable(set); err != nil {
		p.failUnsortable(reason, set, err)
	}
}

func (p *location) failUnsortable(reason string, set value.Value, err error) {
	incomparable, _ := errors.AsType[*value.IncomparableError](err)
	set, _ = p.lister.ForceIfMixed(set)
	d := p.newDetail("%v, but the set %v mixes %v", reason, set, incomparable.DescribePair())
	d.Hint = "a model value, as in `CONSTANT None = None`, can be compared with anything"
	panic(evalPanic{&Error{Detail: d}})
}

// requireSortableState fails if an assigned value contains a set with incomparable elements.
func (p *location) requireSortableState(prime string) {
	if !p.mayHaveMixedSets() {
		return
	}
	for i, v := range p.to.values {
		switch {
		case p.to.unchanged[i]:
		case p.store.ContainsMixedSet(v):
			p.requireSortableParts("the sets in "+p.vars[i].Name+prime+" have to be sorted", v)
		default:
			p.check(p.lister.CheckPermutedSets(v), v)
		}
	}
}

// requireSortableElement returns v, an element or a candidate element of a set. It fails if v contains a mixed set,
// which TLC sorts to compare v with another element.
func (p *location) requireSortableElement(v value.Value) value.Value {
	const reason = "this value has to be compared with others"
	if v.Kind() == value.KindLazy {
		p.requireSortableFor(reason, v)
	} else if v.Kind() >= value.KindSet && p.mayHaveMixedSets() {
		p.requireSortableParts(reason, v)
	}
	return v
}

func (p *location) requireSortableParts(reason string, v value.Value) {
	if v.IsNonCanonical() {
		return
	}
	if p.store.ContainsMixedSet(v) {
		p.requireSortableFor(reason, p.store.FindMixedSet(v))
	}
	p.check(p.lister.CheckPermutedSets(v), v)
}

// requireSortableElements is requireSortableElement for the elements of a new set.
func (p *location) requireSortableElements(elems []value.Value) []value.Value {
	if p.mayHaveMixedSets() {
		for _, v := range elems {
			p.requireSortableElement(v)
		}
	}
	return elems
}

// IsEnumerated reports whether the syntax of the set x shows that TLC stores its elements explicitly. TLC sorts such a
// set to filter it or to assign from it.
func IsEnumerated(x *ir.Expr) bool {
	x = resolveCalls(x)
	switch x.Op {
	case ir.SetOf, ir.SetMap, ir.Range, ir.Literal:
		return true
	case ir.Union:
		return IsEnumerated(x.Args[1]) && IsEnumerated(x.Args[0])
	case ir.If:
		return IsEnumerated(x.Args[1]) && IsEnumerated(x.Args[2])
	}
	return false
}

// IsLazy reports whether the syntax of the set x shows that TLC may hold it by its structure, even if the evaluator
// enumerates it. TLC does not compare the elements of such a set to compute a union.
func IsLazy(x *ir.Expr) bool {
	if x == nil {
		return false
	}
	x = resolveCalls(x)
	switch x.Op {
	case ir.PowerSet, ir.Product, ir.FunctionSet, ir.RecordSet, ir.SeqSet, ir.NatSet, ir.IntSet, ir.StringSet:
		return true
	case ir.SetFilter:
		return IsLazy(x.Bounds[0].Set)
	case ir.Difference, ir.Let:
		return IsLazy(x.Args[0])
	case ir.Intersect:
		return IsLazy(x.Args[0]) && IsLazy(x.Args[1])
	case ir.Union, ir.If, ir.Case:
		return slices.ContainsFunc(x.Args, IsLazy)
	case ir.BigUnion:
		sets := resolveCalls(x.Args[0])
		return IsLazy(sets) || (sets.Op == ir.SetOf || sets.Op == ir.SetMap) && slices.ContainsFunc(sets.Args, IsLazy)
	}
	return false
}

// resolveCalls returns the body that x expands to through non-recursive calls.
func resolveCalls(x *ir.Expr) *ir.Expr {
	for x.Op == ir.Call && !x.Def.Recursive {
		x = x.Def.Body
	}
	return x
}

// compileSortedSet compiles a set that TLC sorts before iterating over it, if IsEnumerated holds for it.
func (sc scope) compileSortedSet(x *ir.Expr) *code {
	c := sc.compile(x)
	if _, mixed := sc.lister.ForceIfMixed(c.constantValue); !IsEnumerated(x) || c.constantValue != value.None && !mixed {
		return c
	}
	return sc.newCode(x).setRun(func() value.Value {
		set := c.getSet()
		c.requireSortable(set)
		return set
	})
}

// checkUnion returns union, the union of a and b. It fails if TLC compares their elements and two are incomparable.
func (p *location) checkUnion(union, a, b value.Value) value.Value {
	if (union.Kind() == value.KindLazy || p.mayHaveMixedSets()) && p.store.IsExplicit(a) && p.store.IsExplicit(b) {
		p.requireSortableFor(unionReason, union)
	}
	return union
}

const unionReason = "this union compares the elements"

// sortMixedLiteral returns set as a KindSet if it is a mixed set in the order written, and otherwise unchanged.
func (p *location) sortMixedLiteral(set value.Value) value.Value {
	if shape, elems := p.store.Shape(set); shape == value.Enumerated && !slices.ContainsFunc(elems, value.Value.IsNonCanonical) {
		return p.canonicalize(set)
	}
	return set
}
