// Package symmetry finds the interchangeable atoms (model values and strings) of a spec, and maps states that differ
// only by a permutation of them to one representative.
//
// Two atoms are interchangeable if their transposition leaves every formula unchanged, up to the order of the actions
// and of the operands of commutative operators. A few operators, such as CHOOSE, can still depend on the order of atoms;
// the evaluator detects that at run time and returns an eval.OrderError. The group that a config declares is used only
// if the user trusts it.
package symmetry

import (
	"slices"

	"bmc/tla/value"
)

// maxAtoms is the maximum number of atoms in a Group: one for each bit of an atom mask.
const maxAtoms = 64

// maxListedElements is the order of the largest group whose elements are listed.
const maxListedElements = 1 << 16

// permutation holds, for each atom of a Group, the index of that atom's image.
type permutation [maxAtoms]uint8

var identity = func() (p permutation) {
	for i := range p {
		p[i] = uint8(i)
	}
	return p
}()

func newTransposition(i, j int) permutation {
	p := identity
	p[i], p[j] = p[j], p[i]
	return p
}

// Group is a group of permutations of some disjoint classes of atoms. It is immutable.
type Group struct {
	store   *value.Store
	classes [][]value.Value
	atoms   []value.Value // the concatenation of the classes
	// elements is nil if the group has every permutation within the classes. Otherwise it lists the group.
	elements []permutation
}

// newGroup truncates the classes to maxAtoms atoms in total, and prefers the largest classes. It returns nil if no class
// has two atoms.
func newGroup(store *value.Store, classes [][]value.Value) *Group {
	g := &Group{store: store}
	slices.SortStableFunc(classes, func(a, b []value.Value) int { return len(b) - len(a) })
	for _, class := range classes {
		class = class[:min(len(class), maxAtoms-len(g.atoms))]
		if len(class) > 1 {
			g.classes, g.atoms = append(g.classes, class), append(g.atoms, class...)
		}
	}
	if len(g.classes) == 0 {
		return nil
	}
	return g
}

// WithStore returns the same group for the values of store, which is a fork of the group's own.
func (g *Group) WithStore(store *value.Store) *Group {
	if g == nil {
		return nil
	}
	copied := *g
	copied.store = store
	return &copied
}

// Classes returns the sets of interchangeable atoms. It is empty for the trivial group, which is nil.
func (g *Group) Classes() [][]value.Value {
	if g == nil {
		return nil
	}
	return g.classes
}

// IsProduct reports whether g has every permutation within its classes.
func (g *Group) IsProduct() bool { return g.elements == nil }

// AreInterchangeable reports whether the atoms a and b belong to one class.
func (g *Group) AreInterchangeable(a, b value.Value) bool {
	return slices.ContainsFunc(g.Classes(), func(class []value.Value) bool {
		return slices.Contains(class, a) && slices.Contains(class, b)
	})
}

// Stabilizer returns a proper subgroup that fixes v: the group without the classes that occur in v or, if none occurs,
// the trivial group.
func (g *Group) Stabilizer(v value.Value) *Group {
	atomMask := g.NewCanonicalizer().GetAtomMask(v)
	var kept [][]value.Value
	for _, class := range g.classes {
		if atomMask&(1<<len(class)-1) == 0 {
			kept = append(kept, class)
		}
		atomMask >>= len(class)
	}
	if len(kept) == len(g.classes) {
		return nil
	}
	return newGroup(g.store, kept)
}

// listElements returns every permutation of g, or nil if there are more than maxListedElements.
func (g *Group) listElements() []permutation {
	if !g.IsProduct() {
		return g.elements
	}
	var generators []permutation
	for i := 1; i < len(g.atoms); i++ {
		if g.AreInterchangeable(g.atoms[i-1], g.atoms[i]) {
			generators = append(generators, newTransposition(i-1, i))
		}
	}
	return generateElements(generators)
}

// generateElements returns the closure of generators under composition, or nil if it has more than maxListedElements.
func generateElements(generators []permutation) []permutation {
	elements, isKnown := []permutation{identity}, map[permutation]bool{identity: true}
	for i := 0; i < len(elements); i++ {
		for _, generator := range generators {
			product := elements[i]
			for atom, image := range product {
				product[atom] = generator[image]
			}
			if !isKnown[product] {
				isKnown[product], elements = true, append(elements, product)
			}
		}
		if len(elements) > maxListedElements {
			return nil
		}
	}
	return elements
}

// Transpose returns the canonical value v with the atoms a and b exchanged.
func Transpose(store *value.Store, a, b, v value.Value) value.Value {
	switch {
	case v == a:
		return b
	case v == b:
		return a
	case v.IsNonCanonical():
		return value.False // the elements of a lazy set are unknown, so the result must differ from v
	case v.Kind() >= value.KindSet:
		return mapChildren(store, v, func(child value.Value) value.Value { return Transpose(store, a, b, child) })
	}
	return v
}

// mapChildren returns the set or function v with permute applied to its elements, or to its keys and values.
func mapChildren(store *value.Store, v value.Value, permute func(value.Value) value.Value) value.Value {
	var buffer [32]value.Value
	domain, items := store.Unpack(v)
	permuted := append(buffer[:0], items...)
	if v.Kind() == value.KindSet {
		for i, item := range items {
			permuted[i] = permute(item)
		}
		return store.Set(permuted)
	}
	keys := permute(domain)
	for i, key := range store.Elems(domain) {
		at := i
		if moved := permute(key); moved != key || keys != domain {
			at = store.Index(keys, moved)
		}
		permuted[at] = permute(items[i])
	}
	return store.Func(keys, permuted)
}
