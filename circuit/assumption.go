package circuit

import "slices"

// Limits that keep an Assumption cheap: the number of its conjuncts, and the depth to which Decide looks into a gate.
const maxAssumedLits, maxDecisionDepth = 32, 3

// Assumption decides literals for the case that a condition, such as the guard of an update, is true. It is incomplete.
type Assumption struct {
	circuit   *Circuit
	conjuncts []Lit
}

// Assume returns the Assumption that condition is true.
func (c *Circuit) Assume(condition Lit) Assumption {
	conjuncts := []Lit{condition}
	for i := 0; i < len(conjuncts) && len(conjuncts) < maxAssumedLits; i++ {
		l := conjuncts[i]
		if n := c.nodes[l.Node()]; n.Op == OpAnd && !l.Negated() {
			conjuncts = append(conjuncts, n.A, n.B)
		}
	}
	return Assumption{c, conjuncts}
}

// Decide returns True or False if the assumption determines l, and otherwise l.
func (a Assumption) Decide(l Lit) Lit { return a.decide(l, maxDecisionDepth) }

func (a Assumption) decide(l Lit, depth int) Lit {
	if l.Node() == 0 {
		return l
	}
	for sign := range Lit(2) {
		if slices.ContainsFunc(a.conjuncts, func(conjunct Lit) bool { return a.circuit.entailsDirectly(conjunct, l^sign) }) {
			return True ^ sign
		}
	}
	n := a.circuit.nodes[l.Node()]
	if n.Op != OpAnd || depth == 0 {
		return l
	}
	switch left, right := a.decide(n.A, depth-1), a.decide(n.B, depth-1); {
	case left == False || right == False:
		return False ^ l&1
	case left == True && right == True:
		return True ^ l&1
	}
	return l
}
