package cdcl

// domain is the set of variables that queries may assign.
type domain struct {
	restricted bool
	vars       []int32
	next       int // the variables before this one are assigned
}

// Restrict limits the following queries to the variables of roots and their transitive dependencies. Clauses with other
// variables are ignored, so Sat is correct only if every assignment of the domain that satisfies the clauses inside it
// extends to the other variables, as it does when those are defined as gates.
func (s *Solver) Restrict(dependencies [][]Lit, roots ...[]Lit) {
	s.reset()
	d := &s.domain
	if !d.restricted {
		d.restricted = true
		for v := 1; v < len(s.vars); v++ {
			d.vars = append(d.vars, int32(v))
		}
	}
	for _, v := range d.vars {
		if l := positive(int(v)); s.values[l] == unassigned {
			s.values[l], s.values[l.Not()] = outside, outside
		}
	}
	d.vars, d.next = d.vars[:0], 0
	visited := 0
	for _, lits := range roots {
		s.addToDomain(lits)
		for ; visited < len(d.vars); visited++ {
			s.addToDomain(dependencies[d.vars[visited]])
		}
	}
	s.work += int64(len(d.vars))
}

func (s *Solver) addToDomain(lits []Lit) {
	d := &s.domain
	for _, l := range lits {
		v := l.Node()
		if v >= len(s.vars) {
			s.ensureVariable(l)
		}
		// A variable that is assigned at level zero keeps its value regardless of its dependencies.
		if s.values[l] == outside {
			d.vars = append(d.vars, int32(v))
			s.values[l], s.values[l.Not()] = unassigned, unassigned
		}
	}
}

// selectVariable returns the next decision variable, or zero if all are assigned.
func (s *Solver) selectVariable() int {
	for len(s.order.heap) > 0 {
		if v := int(s.order.pop()); s.values[positive(v)] == unassigned {
			return v
		}
	}
	for d := &s.domain; d.next < len(d.vars); d.next++ {
		if v := int(d.vars[d.next]); s.values[positive(v)] == unassigned {
			return v
		}
	}
	return 0
}
