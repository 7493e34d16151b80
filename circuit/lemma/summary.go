package lemma

import (
	"slices"

	"bmc/circuit/transition"
)

// summarize returns a small set of clauses that is equivalent to the unreached pairs.
func (n *miner) summarize() transition.Lemmas {
	var lemmas transition.Lemmas
	free := n.newSet()
	for l := range n.stateLiterals.All() {
		switch {
		case !n.next.row(l.Not()).Has(l.Not()):
			lemmas.Units = append(lemmas.Units, l)
		case n.next.row(l).Has(l):
			free.Add(l)
		}
	}
	lemmas.Equal = n.mergeEquivalent(free)
	lemmas.Pairs, lemmas.AtMostOne = n.reduceTransitively(free, n.newCliqueCover(lemmas.Equal))
	return lemmas
}

// mergeEquivalent finds latches that are equal or opposite, and leaves only the first of each class in free.
func (n *miner) mergeEquivalent(free set) (equal [][2]Lit) {
	for l := range free.All() {
		if l.Negated() {
			continue
		}
		for i, word := range free {
			n.newPartners[i] = word &^ n.next.row(l)[i] &^ negateWord(n.next.row(l.Not())[i])
		}
		for opposite := range n.newPartners.All() {
			if equivalent := opposite.Not(); equivalent.Node() > l.Node() && slices.Equal(n.next.row(l), n.next.row(equivalent)) &&
				slices.Equal(n.next.row(l.Not()), n.next.row(opposite)) {
				equal = append(equal, [2]Lit{l, equivalent})
				free.Remove(equivalent)
				free.Remove(opposite)
			}
		}
	}
	return equal
}

// reduceTransitively lists the implications among the free literals that follow neither from other implications nor
// from a clique, and the cliques that it has added to cover.
func (n *miner) reduceTransitively(free set, cover cliqueCover) (pairs [][2]Lit, cliques [][]Lit) {
	// The matrix of the previous depth is no longer needed, so its memory is reused.
	implied, sizes := n.reached, make([]int, len(n.groupOf))
	for l := range free.All() {
		row := implied.row(l)
		for i, word := range free {
			row[i] = negateWord(word &^ n.next.row(l)[i])
		}
		row.Remove(l)
		sizes[l] = row.Count()
	}
	direct := n.newPartners
	for l := range free.All() {
		copy(direct, implied.row(l))
		cover.removeImplied(l, direct)
		for via := range direct.All() {
			// Sizes decrease strictly along every chain, so two implications cannot each be dropped because of the
			// other.
			if 0 < sizes[via] && sizes[via] < sizes[l] {
				direct.Subtract(implied.row(via))
			}
		}
		if clique := findClique(l, direct, implied); len(clique) >= minCliqueSize {
			cliques = append(cliques, clique)
			cover.add(clique, n.newSet())
			cover.removeImplied(l, direct)
		}
		for other := range direct.All() {
			pairs = append(pairs, [2]Lit{min(l.Not(), other), max(l.Not(), other)})
		}
	}
	slices.SortFunc(pairs, func(a, b [2]Lit) int { return slices.Compare(a[:], b[:]) })
	return slices.Compact(pairs), cliques
}
