package value

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// valueGenerator generates small values of every kind, with a bias toward values that agree up to a late difference.
type valueGenerator struct {
	*Store
	random  *rand.Rand
	scalars []Value
}

func newValueGenerator(names ...string) valueGenerator {
	s := NewStore()
	g := valueGenerator{s, rand.New(rand.NewPCG(5, 6)), []Value{Int(1), Int(2), s.String("a")}}
	for _, name := range names {
		g.scalars = append(g.scalars, s.Model(name))
	}
	return g
}

func (g valueGenerator) generateList(count, depth int) []Value {
	values, form := make([]Value, count), g.random.IntN(4)
	for i := range values {
		values[i] = g.generate(form, depth)
	}
	return values
}

func (g valueGenerator) generate(form, depth int) Value {
	if depth == 0 || form == 0 {
		return pickRandom(g.scalars, g.random)
	}
	items := g.generateList(1+g.random.IntN(2), depth-1)
	switch form {
	case 1:
		return g.Set(items)
	case 2:
		return g.Tuple(items)
	}
	domain := g.Set(g.generateList(len(items), 0))
	return g.Func(domain, items[:len(g.Elems(domain))])
}

// TestSearchAgainstAllPairs checks that comparing neighbors finds an incomparable pair whenever there is one.
func TestSearchAgainstAllPairs(t *testing.T) {
	for _, g := range []valueGenerator{newValueGenerator("m"), newValueGenerator("p_1", "m", "q_1", "p_2")} {
		for range 10_000 {
			values := g.generateList(2+g.random.IntN(4), 1+g.random.IntN(2))
			v, set := values[0], g.Set(values[1:])
			elems := g.Elems(set)
			isMixed := slices.ContainsFunc(elems, func(elem Value) bool { return g.checkPairs(elem, elems) != nil })
			if g.HasIncomparableElements(set) != isMixed {
				t.Fatalf("HasIncomparableElements(%s) is not %v", g.Format(set), isMixed)
			}
			in, err := g.Member(v, set)
			if expected := g.checkPairs(v, elems); (err == nil) != (expected == nil) || err == nil && in != slices.Contains(elems, v) {
				t.Fatalf("Member(%s, %s) returned %v, %v; expected the error %v", g.Format(v), g.Format(set), in, err, expected)
			}
		}
	}
}

// swapAtoms returns v with the atoms a and b exchanged.
func (g valueGenerator) swapAtoms(v, a, b Value) Value {
	switch {
	case v == a:
		return b
	case v == b:
		return a
	case v.Kind() < KindSet:
		return v
	}
	swapAll := func(values []Value) (swapped []Value) {
		for _, item := range values {
			swapped = append(swapped, g.swapAtoms(item, a, b))
		}
		return swapped
	}
	if v.Kind() == KindSet {
		return g.Set(swapAll(g.Elems(v)))
	}
	return g.FuncOf(swapAll(g.Elems(g.Domain(v))), swapAll(g.Values(v)))
}

// TestPermutedComparisons checks that an Enumerator under symmetry reports each error that only a permutation causes.
func TestPermutedComparisons(t *testing.T) {
	g := newValueGenerator("a1", "a2")
	swap := func(v Value) Value { return g.swapAtoms(v, g.Model("a1"), g.Model("a2")) }
	s := g.NewEnumerator(func() error { return nil })
	s.SetSymmetry(func(v Value) bool {
		text := g.Format(v)
		return strings.Contains(text, "a1") || strings.Contains(text, "a2")
	})
	hiddenCount := 0
	atoms := g.Set([]Value{g.Model("a1"), g.Model("a2")})
	for round := range 6000 {
		pair := make([]Value, 2)
		for i := range pair {
			items := g.generateList(2, round%2)
			pair[i] = g.Func(atoms, items)
			if round%3 == 0 {
				pair[i] = g.Set([]Value{g.Tuple([]Value{g.Model("a1"), items[0]}), g.Tuple([]Value{g.Model("a2"), items[1]})})
			}
		}
		a, b := pair[0], pair[1]
		if g.ContainsMixedSet(g.Tuple(pair)) || g.checkPair(a, b) != nil || g.checkPair(swap(a), swap(b)) == nil {
			continue
		}
		hiddenCount++
		_, memberErr := s.Member(a, g.Set([]Value{b}))
		if s.CheckPermutedEquality(a, b) == nil || memberErr == nil || s.CheckSortable(g.Set(pair)) == nil {
			t.Fatalf("%s and %s are incomparable after a permutation, but were accepted", g.Format(a), g.Format(b))
		}
	}
	if hiddenCount < 20 {
		t.Errorf("only %d pairs depend on the permutation", hiddenCount)
	}
}
