package cdcl

import (
	"cmp"
	"slices"
)

// A reason is the cause of an assignment: a decision, the other literal of a binary clause, or a clause's arena offset.
type reason uint32

const (
	decided reason = 0
	binary  reason = 1 << 31
)

// A watch is an entry in the watch list of a literal. The clause may become unit when that literal becomes false.
type watch struct {
	blocker Lit    // if this holds, the clause needs no visit
	ref     reason // binary, if the clause consists of the watched literal and the blocker
}

// In the arena a clause is its size, its flags and glue, and its literals.
const (
	headerSize = 2

	flagLearned        Lit = 1 << 31
	flagTemporary      Lit = 1 << 30
	flagDeleted        Lit = 1 << 29
	flagUsed           Lit = 1 << 28 // used in a conflict since the last reduction
	flagUsedPreviously Lit = 1 << 27 // used in a conflict before the last reduction
	glueMask           Lit = 1<<20 - 1

	keptGlue       = 2 // never deleted
	usefulGlue     = 6 // deleted only after two reductions without a use
	firstReduction = 2000
)

type clauses struct {
	arena          []Lit
	learnedClauses []reason
	temporaries    []reason
	garbage        int
	reductions     int64
	nextReduction  int64
}

func (c *clauses) literals(ref reason) []Lit {
	start := ref + headerSize
	return c.arena[start : start+reason(c.arena[ref])]
}

func (c *clauses) flags(ref reason) *Lit { return &c.arena[ref+1] }

// attach watches the first two literals, and returns the clause as a reason for its first literal.
func (s *Solver) attach(lits []Lit, flags Lit) reason {
	ref := binary
	if len(lits) > 2 || flags&flagTemporary != 0 {
		ref = reason(len(s.arena))
		s.arena = append(append(s.arena, Lit(len(lits)), flags), lits...)
		if flags&flagTemporary != 0 {
			s.temporaries = append(s.temporaries, ref)
		} else if flags&flagLearned != 0 {
			s.learnedClauses = append(s.learnedClauses, ref)
		}
	}
	s.watches[lits[0]] = append(s.watches[lits[0]], watch{lits[1], ref})
	s.watches[lits[1]] = append(s.watches[lits[1]], watch{lits[0], ref})
	if ref == binary {
		return binary | reason(lits[1])
	}
	return ref
}

func (s *Solver) detach(ref reason) {
	for _, l := range s.literals(ref)[:2] {
		list := s.watches[l]
		i := len(list) - 1
		for list[i].ref != ref {
			i--
		}
		list[i] = list[len(list)-1]
		s.watches[l] = list[:len(list)-1]
	}
	s.discard(ref)
}

func (c *clauses) discard(ref reason) {
	*c.flags(ref) |= flagDeleted
	c.garbage += headerSize + int(c.arena[ref])
}

// reduce deletes the half of the unused learned clauses with the highest glue. It runs at level zero.
func (s *Solver) reduce() {
	var unused []reason
	for _, ref := range slices.Concat(s.learnedClauses, s.temporaries) {
		flags := s.flags(ref)
		switch glue := *flags & glueMask; {
		case glue <= keptGlue:
		case *flags&flagUsed != 0:
			*flags = *flags&^flagUsed | flagUsedPreviously
		case *flags&flagUsedPreviously != 0 && glue <= usefulGlue:
			*flags &^= flagUsedPreviously
		default:
			unused = append(unused, ref)
		}
	}
	slices.SortFunc(unused, func(a, b reason) int {
		return cmp.Or(cmp.Compare(*s.flags(b)&glueMask, *s.flags(a)&glueMask), cmp.Compare(s.arena[b], s.arena[a]))
	})
	for _, ref := range unused[:len(unused)/2] {
		s.discard(ref)
	}
	s.reductions++
	s.nextReduction = s.conflicts + firstReduction + 100*s.reductions
	s.collectGarbage()
}

// collectGarbage rebuilds the arena and the watches without deleted and satisfied clauses. It runs at level zero, with
// every unit propagated.
func (s *Solver) collectGarbage() {
	isSatisfied := func(l Lit) bool { return s.values[l] == isTrue }
	for l, list := range s.watches {
		s.watches[l] = slices.DeleteFunc(list, func(w watch) bool {
			return w.ref != binary || isSatisfied(w.blocker) || isSatisfied(Lit(l))
		})
	}
	// Clauses only move down, so the arena is compacted in place.
	old := s.clauses
	s.arena, s.learnedClauses, s.temporaries, s.garbage = s.arena[:1], s.learnedClauses[:0], s.temporaries[:0], 0
	for ref := reason(1); int(ref) < len(old.arena); {
		lits, flags := old.literals(ref), *old.flags(ref)
		ref += headerSize + reason(len(lits))
		if flags&flagDeleted == 0 && !slices.ContainsFunc(lits, isSatisfied) {
			s.scratch = s.scratch[:0]
			for _, l := range lits {
				if s.values[l] != isFalse {
					s.scratch = append(s.scratch, l)
				}
			}
			s.attach(s.scratch, flags)
		}
	}
}
