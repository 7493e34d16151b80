package lemma

import "slices"

// minCliqueSize is the number of mutually exclusive literals from which they are one lemma instead of one for each pair.
const minCliqueSize = 16

// cliqueCover holds, by literal, the negated members of each set of mutually exclusive literals that contains it.
type cliqueCover [][]set

// newCliqueCover returns the machine's groups, with each latch replaced by the first of those that equal it.
func (n *miner) newCliqueCover(equal [][2]Lit) cliqueCover {
	representatives := map[Lit]Lit{}
	for _, pair := range equal {
		representatives[pair[1]], representatives[pair[1].Not()] = pair[0], pair[0].Not()
	}
	cover := make(cliqueCover, len(n.groupOf))
	for _, group := range n.machine.Groups {
		members := slices.Clone(group.Members)
		for i, l := range members {
			if representative, ok := representatives[l]; ok {
				members[i] = representative
			}
		}
		cover.add(members, n.newSet())
	}
	return cover
}

// add records a clique in the empty set negated.
func (c cliqueCover) add(members []Lit, negated set) {
	for _, l := range members {
		negated.Add(l.Not())
		c[l] = append(c[l], negated)
	}
}

// removeImplied removes from lits the literals that l implies because of a clique.
func (c cliqueCover) removeImplied(l Lit, lits set) {
	for _, negated := range c[l] {
		lits.Subtract(negated)
	}
}

// findClique greedily extends l to mutually exclusive literals, whose negations are among consequents. Row x of implied
// holds the literals that x implies.
func findClique(l Lit, consequents set, implied matrix) []Lit {
	if consequents.Count() < minCliqueSize-1 {
		return nil
	}
	clique, candidates := []Lit{l}, slices.Clone(consequents)
	for negated := range consequents.All() {
		if candidates.Has(negated) {
			clique = append(clique, negated.Not())
			candidates.Intersect(implied.row(negated.Not()))
		}
	}
	return clique
}
