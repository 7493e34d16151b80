package eval

import (
	"slices"

	"bmc/tla/ir"
	"bmc/tla/value"
)

// The order in which the elements of a set are visited decides the result of CHOOSE and of folds, and whether a
// quantifier reaches an element for which its body fails. This file holds the cases in which TLC's order is not
// simply ascending.

// IsKSubset reports whether x is a call of the library's kSubset, whose elements TLC visits in colexicographic order.
func IsKSubset(x *ir.Expr) bool {
	return x.Op == ir.Call && x.Def.Name == "kSubset" && x.Def.Span.File != nil && x.Def.Span.File.Builtin
}

// isKSubset reports whether x expands to a call of kSubset. x may be nil.
func (sc scope) isKSubset(x *ir.Expr) bool {
	for x != nil && !IsKSubset(x) {
		inner, ok := sc.expand(x)
		if !ok || (x.Op == ir.Call || x.Op == ir.CallLocal) && sc.resolveCallee(x).def.Recursive {
			return false
		}
		sc, x = inner.scope, inner.expr
	}
	return x != nil
}

// listInOrder returns the elements of a finite set, in ascending order or, for a kSubset, in colexicographic order.
func (p *location) listInOrder(set value.Value, isKSubset bool) []value.Value {
	if shape, _ := p.store.Shape(set); set.Kind() == value.KindLazy && shape != value.Enumerated {
		set = p.canonicalize(set)
	}
	elems := p.store.Elems(set)
	if isKSubset {
		p.countItems(len(elems))
		return slices.SortedFunc(slices.Values(elems), p.store.CompareColex)
	}
	return elems
}

// compileActionLoop is compileLoop for a \A in Init or an action. TLC evaluates the body for the first combination of
// elements and pushes the others on a stack, so it visits those from the last one backwards.
func (all binders) compileActionLoop(body func() bool) func() bool {
	return func() bool {
		all.evaluate()
		var buffer [4][]value.Value
		lists, count := buffer[:0], 1
		for _, b := range all {
			lists = append(lists, b.listInOrder(*b.elements, b.isKSubset))
			count = min(count*len(lists[len(lists)-1]), value.MaxEnumeratedSize+1)
		}
		if count > value.MaxEnumeratedSize {
			all[0].failUnsupported("this has more than %d combinations of elements", value.MaxEnumeratedSize)
		}
		if count > 0 {
			all.checkPatterns(lists)
		}
		for i := range count {
			all.bindCombination(lists, (count-i)%count)
			if !body() {
				return false
			}
		}
		return true
	}
}

// checkPatterns fails if any element does not match the tuple pattern of its bound.
func (all binders) checkPatterns(lists [][]value.Value) {
	for i, b := range all {
		if b.parts != nil {
			for _, v := range lists[i] {
				b.bindParts(v)
			}
		}
	}
}

// bindCombination binds the combination with the given index, counting with the first bound changing fastest.
func (all binders) bindCombination(lists [][]value.Value, index int) {
	all[0].tick()
	last := len(all) - 1
	for i, b := range all[:last] {
		b.bind(lists[i][index%len(lists[i])])
		index /= len(lists[i])
	}
	all[last].bind(lists[last][index])
}
