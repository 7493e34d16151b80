package symmetry

import (
	"slices"

	"bmc/tla/eval"
)

// The functions of this file give every orbit exactly one representative, so that a search counts the states as TLC does.

// CanonicalizeAsTLC replaces state with the least state of its orbit, which is TLC's representative. It tries every
// permutation, and is CanonicalizeExactly for a group that is too large for that.
func (r *Canonicalizer) CanonicalizeAsTLC(state eval.State) {
	if r.listedElements == nil {
		r.listedElements = new(r.listElements())
	}
	if *r.listedElements == nil {
		r.CanonicalizeExactly(state)
		return
	}
	r.original = append(r.original[:0], state...)
	for i := range *r.listedElements {
		r.keepLesserImage(state, &(*r.listedElements)[i])
	}
}

// keepLesserImage replaces least with the image of r.original under p, if that is less.
func (r *Canonicalizer) keepLesserImage(least eval.State, p *permutation) {
	r.selectPermutation(p)
	order := 0
	for i, v := range r.original {
		image := r.permute(v)
		if order == 0 {
			order = r.store.Compare(image, least[i])
		}
		if order > 0 {
			return
		}
		least[i] = image
	}
}

// CanonicalizeExactly is Canonicalize followed by a search among the orders of the atoms that have equal signatures.
func (r *Canonicalizer) CanonicalizeExactly(state eval.State) {
	if !r.IsProduct() {
		r.CanonicalizeAsTLC(state)
		return
	}
	r.Canonicalize(state)
	r.updateSignatures(state)
	r.original = append(r.original[:0], state...)
	search := tieSearch{Canonicalizer: r, least: state}
	first, hasChoice := 0, false
	for _, class := range r.classes {
		for atom := first; atom < first+len(class); atom++ {
			search.runStarts[atom], search.previousEquivalents[atom] = atom, -1
			if atom > first && r.signatureSums[atom] == r.signatureSums[atom-1] {
				search.runStarts[atom] = search.runStarts[atom-1]
				search.previousEquivalents[atom] = r.findPreviousEquivalent(search.runStarts[atom], atom)
				hasChoice = hasChoice || search.previousEquivalents[atom] < 0
			}
		}
		first += len(class)
	}
	if hasChoice {
		search.permutation = identity
		search.assignPosition(0, 0)
	}
}

// findPreviousEquivalent returns the last atom from first to atom-1 whose transposition with atom fixes r.original, or -1.
func (r *Canonicalizer) findPreviousEquivalent(first, atom int) int {
	for other := atom - 1; other >= first; other-- {
		r.selectPermutation(new(newTransposition(other, atom)))
		if !slices.ContainsFunc(r.original, r.isMoved) {
			return other
		}
	}
	return -1
}

// tieSearch enumerates the permutations within each run of atoms that have equal signatures. Equivalent atoms, whose
// transposition fixes the state, keep their order, because their other orders give the same states.
type tieSearch struct {
	*Canonicalizer
	least                          eval.State
	permutation                    permutation
	runStarts, previousEquivalents [maxAtoms]int
}

// assignPosition maps to position each atom of its run that is not in assignedMask, and continues with the next position.
func (s *tieSearch) assignPosition(position int, assignedMask uint64) {
	if position == len(s.atoms) {
		s.keepLesserImage(s.least, &s.permutation)
		return
	}
	start := s.runStarts[position]
	for atom := start; atom < len(s.atoms) && s.runStarts[atom] == start; atom++ {
		previous := s.previousEquivalents[atom]
		if assignedMask>>atom&1 == 0 && (previous < 0 || assignedMask>>previous&1 == 1) {
			s.permutation[atom] = uint8(position)
			s.assignPosition(position+1, assignedMask|1<<atom)
		}
	}
}
