package circuit

// And returns the conjunction of a and b, simplified by two-level rewriting.
func (c *Circuit) And(a, b Lit) Lit {
	if a > b {
		a, b = b, a
	}
	switch {
	case a == False || a == b.Not():
		return False
	case a == True || a == b:
		return b
	}
	if group := c.truthTables[a.Node()].group; group > 0 && group == c.truthTables[b.Node()].group {
		return c.andWithinGroup(group, a, b)
	}
	if simplified, ok := c.absorb(a, b); ok {
		return simplified
	}
	if simplified, ok := c.absorb(b, a); ok {
		return simplified
	}
	return c.intern(Node{Op: OpAnd, A: a, B: b})
}

// absorb simplifies gate /\ other when other implies, contradicts or is implied by an operand of gate.
func (c *Circuit) absorb(gate, other Lit) (Lit, bool) {
	n := c.nodes[gate.Node()]
	if n.Op != OpAnd {
		return False, false
	}
	contradicts := c.entails(other, n.A.Not()) || c.entails(other, n.B.Not())
	switch {
	case contradicts && gate.Negated():
		return other, true
	case contradicts:
		return False, true
	case !gate.Negated():
		return gate, c.entailsDirectly(n.A, other) || c.entailsDirectly(n.B, other)
	case c.entails(other, n.A):
		return c.And(other, n.B.Not()), true
	case c.entails(other, n.B):
		return c.And(other, n.A.Not()), true
	}
	return False, false
}

// entails is a constant-time, incomplete test that a implies b.
func (c *Circuit) entails(a, b Lit) bool {
	if c.entailsDirectly(a, b) {
		return true
	}
	n := &c.nodes[a.Node()]
	return n.Op == OpAnd && !a.Negated() && (c.entailsDirectly(n.A, b) || c.entailsDirectly(n.B, b))
}

// Or is the disjunction of a and b.
func (c *Circuit) Or(a, b Lit) Lit { return c.And(a.Not(), b.Not()).Not() }

// Implies is a => b.
func (c *Circuit) Implies(a, b Lit) Lit { return c.Or(a.Not(), b) }

// Iff is true when a and b agree.
func (c *Circuit) Iff(a, b Lit) Lit { return c.Ite(a, b, b.Not()) }

// Ite is IF cond THEN a ELSE b.
func (c *Circuit) Ite(cond, a, b Lit) Lit {
	if a == b {
		return a
	}
	return c.Or(c.And(cond, a), c.And(cond.Not(), b))
}

// All is the conjunction of lits.
func (c *Circuit) All(lits ...Lit) Lit {
	conjunction := True
	for _, l := range lits {
		conjunction = c.And(conjunction, l)
	}
	return conjunction
}

// Any is the disjunction of lits.
func (c *Circuit) Any(lits ...Lit) Lit {
	disjunction := False
	for _, l := range lits {
		disjunction = c.Or(disjunction, l)
	}
	return disjunction
}

// Select returns n selector literals, of which exactly one is true under every assignment, and the fresh variables that
// they are built from.
func (c *Circuit) Select(n int) (selectors, vars []Lit) {
	selectors = append(make([]Lit, 0, n), True)
	for len(selectors) < n {
		v := c.Var()
		vars = append(vars, v)
		for i := range min(len(selectors), n-len(selectors)) {
			selectors = append(selectors, c.And(selectors[i], v))
			selectors[i] = c.And(selectors[i], v.Not())
		}
	}
	return selectors[:n], vars
}
