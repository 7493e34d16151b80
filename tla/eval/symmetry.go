package eval

import (
	"math/bits"
	"slices"

	"bmc/tla/ir"
	"bmc/tla/value"
)

// When Environment.IsPermuted is set, an evaluation that succeeds would also succeed after any symmetry permutation, with
// the permuted result. Few TLA+ operators can distinguish symmetric values; this file holds their checks. Short-circuit
// evaluation can also distinguish them, by skipping an error, so quantifiers and ENABLED continue after their result is
// known.

// OrderError means that an evaluation might depend on the order or the text of the symmetric values within Value.
type OrderError struct {
	*Detail
	Value value.Value
}

// maxPermutedFoldSize is the size of the largest set for which a fold is evaluated in every order.
const maxPermutedFoldSize = 12

func (e *Evaluator) isPermuted(v value.Value) bool { return e.IsPermuted != nil && e.IsPermuted(v) }

// requireSymmetric returns v, and fails with an *OrderError if a permutation may change it.
func (p *location) requireSymmetric(v value.Value) value.Value {
	if p.isPermuted(v) {
		panic(evalPanic{&OrderError{p.newDetail("the result may depend on the order or the names of symmetric values"), v}})
	}
	return v
}

// getText and makeString convert between strings and their text, for operators that inspect characters.
func (p *location) getText(s value.Value) string { return p.store.Text(p.requireSymmetric(s)) }
func (p *location) makeString(text string) value.Value {
	return p.requireSymmetric(p.store.String(text))
}

// isOrderPermuted reports whether a permutation could change the iteration order of the bounds.
func (all binders) isOrderPermuted() bool {
	return all[0].IsPermuted != nil && slices.ContainsFunc(all, func(b *binder) bool { return b.IsPermuted(*b.elements) })
}

// compileUniquenessCheck compiles a check that runs after a CHOOSE. It fails if a permutation could select another
// witness, unless that witness has the same value in field, the only field that is used.
func (sc scope) compileUniquenessCheck(p *location, b *binder, body *code, field value.Value) func() {
	chosen := sc.newCell()
	checkOtherWitness := func() bool {
		if *b.cell != *chosen && body.getBool() && !b.agreeAtKey(*chosen, *b.cell, field) {
			p.requireSymmetric(*chosen)
			p.requireSymmetric(*b.cell)
		}
		return true
	}
	return func() {
		*chosen = *b.cell
		b.forEach(*b.elements, checkOtherWitness)
		*b.cell = *chosen
	}
}

// probeOnceAssigned wraps branching, the step of the \A x, which rejects a permuted set because its order decides which
// equation assigns a variable. Under ENABLED that step runs even when every variable has a value. x is then evaluated as a
// guard, on all of its branches.
func (sc scope) probeOnceAssigned(x *ir.Expr, then *step, branching func() bool) func() bool {
	if sc.IsPermuted == nil {
		return branching
	}
	sc.exhaustive = true
	target, probe := sc.target, newTestStep(sc.compileLazily(x), then)
	return func() bool {
		if target.unassignedCount == 0 {
			return probe()
		}
		return branching()
	}
}

// agreeAtKey reports whether f and g are functions with the same value at key.
func (e *Evaluator) agreeAtKey(f, g, key value.Value) bool {
	if f.Kind() != value.KindFunc || g.Kind() != value.KindFunc {
		return false
	}
	a, defined := e.store.Apply(f, key)
	b, _ := e.store.Apply(g, key)
	return defined && a == b
}

// requireOrderIndependent fails unless folding set onto start gives the same result in every order. It checks that each
// subset has a unique result.
func (p *location) requireOrderIndependent(set, start value.Value, combine func(element, accumulated value.Value) value.Value) {
	elems := p.store.Elems(set)
	if len(elems) > maxPermutedFoldSize {
		p.requireSymmetric(set)
	}
	results := slices.Grow(make([]value.Value, 0, 64), 1<<len(elems))[:1<<len(elems)]
	results[0] = start
	for subset := uint(1); subset < 1<<len(elems); subset++ {
		for rest := subset; rest != 0; rest &= rest - 1 {
			last := bits.TrailingZeros(rest)
			v := combine(elems[last], results[subset&^(1<<last)])
			if rest != subset && v != results[subset] {
				p.requireSymmetric(set)
			}
			results[subset] = v
		}
	}
}
