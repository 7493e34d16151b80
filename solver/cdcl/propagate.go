package cdcl

// propagate assigns what the trail implies, and returns a clause that became false, if any.
func (s *Solver) propagate() []Lit {
	// Above level zero, a clause with a literal outside the domain is treated as satisfied.
	satisfied := isTrue | outside
	if len(s.levels) == 0 {
		satisfied = isTrue
	}
	for s.propagated < len(s.trail) {
		l := s.trail[s.propagated]
		s.propagated++
		if group := s.groupOf[l]; group != 0 {
			if conflict := s.propagateGroup(s.groups[group-1], l, satisfied); conflict != nil {
				return conflict
			}
		}
		if conflict := s.propagateWatches(l.Not(), satisfied); conflict != nil {
			return conflict
		}
	}
	return nil
}

// propagateGroup assigns false to every member of group except chosen.
func (s *Solver) propagateGroup(group []Lit, chosen Lit, satisfied truth) []Lit {
	s.work += int64(len(group) >> 2)
	for _, other := range group {
		switch value := s.values[other.Not()]; {
		case value&satisfied != 0 || other == chosen:
		case value == isFalse:
			return s.makeBinaryConflict(chosen.Not(), other.Not())
		default:
			s.assign(other.Not(), binary|reason(chosen.Not()))
		}
	}
	return nil
}

func (s *Solver) makeBinaryConflict(a, b Lit) []Lit {
	s.analysis.pair = [2]Lit{a, b}
	return s.analysis.pair[:]
}

// propagateWatches visits the clauses that watch falsified. It is the solver's inner loop.
func (s *Solver) propagateWatches(falsified Lit, satisfied truth) (conflict []Lit) {
	list, values := s.watches[falsified], s.values
	s.work += int64(len(list)) + 1
	kept, next := 0, 0
watchers:
	for next < len(list) {
		w := list[next]
		list[kept] = w
		next++
		kept++
		value := values[w.blocker]
		if value&satisfied != 0 {
			continue
		}
		if w.ref == binary {
			if value == isFalse {
				conflict = s.makeBinaryConflict(w.blocker, falsified)
				break
			}
			s.assign(w.blocker, binary|reason(falsified))
			continue
		}
		lits := s.literals(w.ref)
		other := lits[0] ^ lits[1] ^ falsified
		list[kept-1].blocker = other
		value = values[other]
		if value&satisfied != 0 {
			continue
		}
		for i := 2; i < len(lits); i++ {
			l := lits[i]
			if values[l] == isFalse {
				continue
			}
			if values[l] == isTrue {
				list[kept-1].blocker = l
			} else {
				lits[0], lits[1], lits[i] = other, l, falsified
				s.watches[l] = append(s.watches[l], watch{other, w.ref})
				kept--
			}
			continue watchers
		}
		if value == isFalse {
			*s.flags(w.ref) |= flagUsed
			conflict = lits
			break
		}
		lits[0], lits[1] = other, falsified
		s.assign(other, w.ref)
	}
	if kept < next {
		s.watches[falsified] = list[:kept+copy(list[kept:], list[next:])]
	}
	return conflict
}
