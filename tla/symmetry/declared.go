package symmetry

import (
	"context"
	"slices"

	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/value"
)

// maxExpandedSetSize is the size of the largest set S for which Permutations(S) in a SYMMETRY is evaluated.
const maxExpandedSetSize = 5

// EvaluateDeclared returns the group that the model's SYMMETRY generates, without verifying it. The error has a position
// unless ctx is canceled.
func EvaluateDeclared(ctx context.Context, model *ir.Model) (*Group, error) {
	functions, err := evaluatePermutations(ctx, model)
	if err != nil {
		return nil, err
	}
	store := model.Store
	g := newGroup(store, findOrbits(store, functions, func(int) bool { return true }))
	transposed := newGroup(store, findOrbits(store, functions, func(movedCount int) bool { return movedCount == 2 }))
	if slices.EqualFunc(g.Classes(), transposed.Classes(), slices.Equal) {
		return g, nil // transpositions that connect a class generate all of its permutations
	}
	generators := make([]permutation, len(functions))
	for i, f := range functions {
		generators[i] = identity
		for j, atom := range g.atoms {
			if image, isDefined := store.Apply(f, atom); isDefined {
				generators[i][j] = uint8(slices.Index(g.atoms, image))
			}
		}
	}
	if len(g.atoms) < maxAtoms {
		g.elements = generateElements(generators)
	}
	if g.elements == nil {
		return nil, source.Errorf(model.Symmetry.Span, "SYMMETRY generates more than %d permutations, but not all those of its sets", maxListedElements)
	}
	return g, nil
}

// evaluatePermutations returns permutations of model values that generate the model's SYMMETRY.
func evaluatePermutations(ctx context.Context, model *ir.Model) ([]value.Value, error) {
	isPermutations := func(x *ir.Expr) bool { return x.Op == ir.Native && x.Name == "Permutations" }
	x := ir.NewRewriter(isPermutations, replaceWithTranspositions).Rewrite(model.Symmetry)
	store := model.Store
	set, err := eval.New(ctx, model, eval.Environment{}).Eval(x, nil, nil, nil)
	if err != nil {
		return nil, err
	}
	set, err = store.Force(set)
	if err != nil || set.Kind() != value.KindSet || slices.ContainsFunc(store.Elems(set), func(f value.Value) bool { return !isPermutation(store, f) }) {
		return nil, source.Errorf(x.Span, "SYMMETRY must be a set of permutations of model values")
	}
	return store.Elems(set), nil
}

func isPermutation(store *value.Store, f value.Value) bool {
	if f.Kind() != value.KindFunc {
		return false
	}
	domain, images := store.Unpack(f)
	return store.Kinds(domain)&^(1<<value.KindModel) == 0 && store.Set(slices.Clone(images)) == domain
}

// replaceWithTranspositions returns an expression that generates the same group as x, which is Permutations(S), and has
// only the transpositions if S is large.
func replaceWithTranspositions(x *ir.Expr) *ir.Expr {
	span, set := x.Span, x.Args[0]
	newBound := func() (ir.Bound, *ir.Expr) {
		local := &ir.Local{}
		return ir.Bound{Local: local, Set: set}, ir.New(ir.Expr{Op: ir.LocalRef, Span: span, Local: local})
	}
	firstBound, first := newBound()
	secondBound, second := newBound()
	keyBound, key := newBound()
	image := ir.Node(ir.Case, span, ir.Node(ir.Equal, span, key, first), second, ir.Node(ir.Equal, span, key, second), first, key)
	function := ir.New(ir.Expr{Op: ir.Function, Span: span, Bounds: []ir.Bound{keyBound}, Args: []*ir.Expr{image}})
	transpositions := ir.New(ir.Expr{Op: ir.SetMap, Span: span, Bounds: []ir.Bound{firstBound, secondBound}, Args: []*ir.Expr{function}})
	isLarge := ir.Node(ir.Greater, span, ir.Node(ir.Cardinality, span, set), ir.Constant(span, value.Int(maxExpandedSetSize)))
	return ir.Node(ir.If, span, isLarge, transpositions, x)
}

// findOrbits returns the orbits of the atoms under those functions whose number of moved atoms satisfies isSelected. The
// orbits and their atoms are sorted.
func findOrbits(store *value.Store, functions []value.Value, isSelected func(movedCount int) bool) (orbits [][]value.Value) {
	for _, f := range functions {
		domain, images := store.Unpack(f)
		var pairs [][]value.Value
		for i, atom := range store.Elems(domain) {
			if atom != images[i] {
				pairs = append(pairs, []value.Value{atom, images[i]})
			}
		}
		if !isSelected(len(pairs)) {
			continue
		}
		for _, pair := range pairs {
			merged := pair
			orbits = slices.DeleteFunc(orbits, func(orbit []value.Value) bool {
				overlaps := slices.Contains(orbit, pair[0]) || slices.Contains(orbit, pair[1])
				if overlaps {
					merged = slices.Concat(merged, orbit)
				}
				return overlaps
			})
			orbits = append(orbits, slices.Compact(slices.Sorted(slices.Values(merged))))
		}
	}
	slices.SortFunc(orbits, slices.Compare)
	return orbits
}
