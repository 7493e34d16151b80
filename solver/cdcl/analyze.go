package cdcl

type mark uint8

const (
	unmarked mark = iota
	inClause
	redundant
	necessary
)

// maxMinimizeDepth bounds the search for a proof that a literal is redundant.
const maxMinimizeDepth = 200

// analysis is the working memory of conflict analysis.
type analysis struct {
	marks       []mark // by variable
	marked      []int32
	learned     []Lit
	pair        [2]Lit
	single      [1]Lit
	levelStamps []int64
	stamp       int64
}

func (a *analysis) set(v int, m mark) {
	a.marks[v] = m
	a.marked = append(a.marked, int32(v))
}

func (a *analysis) clear() {
	for _, v := range a.marked {
		a.marks[v] = unmarked
	}
	a.marked = a.marked[:0]
}

// antecedents are the false literals that forced an assignment. The next call may overwrite them.
func (s *Solver) antecedents(cause reason) []Lit {
	if cause&binary != 0 {
		s.analysis.single[0] = Lit(cause &^ binary)
		return s.analysis.single[:]
	}
	return s.literals(cause)[1:]
}

// learn derives the first-UIP clause of conflict, backjumps and asserts it. It returns the clause's glue (LBD).
func (s *Solver) learn(conflict []Lit) int {
	learned := s.minimize(s.resolve(conflict))
	glue := s.computeGlue(learned)
	flags := flagLearned | flagUsed | min(Lit(glue), glueMask)
	level := 0
	for i, l := range learned {
		if l == temporary.Not() {
			flags |= flagTemporary
		}
		if litLevel := int(s.vars[l.Node()].level); i > 0 && litLevel > level {
			level, learned[1], learned[i] = litLevel, l, learned[1]
		}
	}
	s.analysis.clear()
	s.backtrack(level)
	cause := decided
	if len(learned) > 1 {
		cause = s.attach(learned, flags)
	}
	s.assign(learned[0], cause)
	s.order.decay()
	return glue
}

// resolve returns the first-UIP clause, with the asserted literal first.
func (s *Solver) resolve(lits []Lit) []Lit {
	a := &s.analysis
	a.learned = append(a.learned[:0], 0)
	unresolvedCount, index := 0, len(s.trail)
	for {
		for _, l := range lits {
			v := l.Node()
			if a.marks[v] != unmarked || s.vars[v].level == 0 {
				continue
			}
			a.set(v, inClause)
			s.order.bump(int32(v))
			if int(s.vars[v].level) == len(s.levels) {
				unresolvedCount++
			} else {
				a.learned = append(a.learned, l)
			}
		}
		index--
		for a.marks[s.trail[index].Node()] == unmarked {
			index--
		}
		unresolvedCount--
		if unresolvedCount == 0 {
			a.learned[0] = s.trail[index].Not()
			return a.learned
		}
		cause := s.vars[s.trail[index].Node()].reason
		if cause&binary == 0 {
			s.markUsed(cause)
		}
		lits = s.antecedents(cause)
	}
}

// markUsed records that a clause took part in a conflict, and updates its glue if that has decreased.
func (s *Solver) markUsed(ref reason) {
	flags := s.flags(ref)
	if glue := *flags & glueMask; glue > keptGlue {
		*flags = *flags&^glueMask | flagUsed | min(glue, Lit(s.computeGlue(s.literals(ref))))
	}
}

// computeGlue counts the decision levels of lits, and stamps them.
func (s *Solver) computeGlue(lits []Lit) int {
	a := &s.analysis
	for len(a.levelStamps) <= len(s.levels) {
		a.levelStamps = append(a.levelStamps, 0)
	}
	a.stamp++
	glue := 0
	for _, l := range lits {
		if level := s.vars[l.Node()].level; a.levelStamps[level] != a.stamp {
			a.levelStamps[level] = a.stamp
			glue++
		}
	}
	return glue
}

// minimize drops the literals that the others imply.
func (s *Solver) minimize(learned []Lit) []Lit {
	s.computeGlue(learned)
	kept := learned[:1]
	for _, l := range learned[1:] {
		if !s.followsFromClause(s.vars[l.Node()].reason, 0) {
			kept = append(kept, l)
		}
	}
	return kept
}

func (s *Solver) followsFromClause(cause reason, depth int) bool {
	if cause == decided || depth > maxMinimizeDepth {
		return false
	}
	a := &s.analysis
	for _, l := range s.antecedents(cause) {
		v := l.Node()
		switch info := s.vars[v]; {
		case a.marks[v] == inClause || a.marks[v] == redundant || info.level == 0:
		case a.marks[v] == necessary || a.levelStamps[info.level] != a.stamp:
			return false
		case s.followsFromClause(info.reason, depth+1):
			a.set(v, redundant)
		default:
			a.set(v, necessary)
			return false
		}
	}
	return true
}

// analyzeFinal collects in core the assumptions that imply the negation of the assumption failed.
func (s *Solver) analyzeFinal(failed Lit) {
	a := &s.analysis
	if failed != temporary {
		s.core = append(s.core, failed)
	}
	a.set(failed.Node(), inClause)
	for i := 0; i < len(a.marked); i++ {
		v := int(a.marked[i])
		switch info := s.vars[v]; {
		case info.level == 0:
		case info.reason != decided:
			for _, l := range s.antecedents(info.reason) {
				if a.marks[l.Node()] == unmarked {
					a.set(l.Node(), inClause)
				}
			}
		case v == temporary.Node():
		case s.values[positive(v)] == isTrue:
			s.core = append(s.core, positive(v))
		default:
			s.core = append(s.core, positive(v).Not())
		}
	}
	a.clear()
}
