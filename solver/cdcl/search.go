package cdcl

import (
	"context"

	"bmc/circuit"
)

// pollInterval is the work between two checks for cancellation: about a millisecond.
const pollInterval = 1 << 17

// Solve decides the formula under assumptions. It returns Unknown only if ctx is canceled.
func (s *Solver) Solve(ctx context.Context, assumptions ...Lit) Answer {
	s.beginQuery()
	return s.search(ctx, assumptions)
}

// SolveWith is Solve with a clause that holds for this query only.
func (s *Solver) SolveWith(ctx context.Context, clause []Lit, assumptions ...Lit) Answer {
	s.beginQuery()
	if lits, needed := s.simplify(clause); needed {
		s.install(append(lits, temporary.Not()), flagTemporary)
		s.assumed = append(s.assumed, temporary)
	}
	return s.search(ctx, assumptions)
}

func (s *Solver) beginQuery() {
	s.reset()
	s.core, s.assumed = s.core[:0], s.assumed[:0]
	if !s.refuted && s.garbage > len(s.arena)/2+len(s.watches) {
		s.collectGarbage()
	}
}

func (s *Solver) search(ctx context.Context, assumptions []Lit) Answer {
	for _, l := range assumptions {
		if l == circuit.False {
			s.core = append(s.core, l)
			return Unsat
		}
		if l != circuit.True {
			s.ensureVariable(l)
			s.assumed = append(s.assumed, l)
		}
	}
	s.restarts.since = 0
	for poll := s.work; !s.refuted; {
		if s.work >= poll {
			poll = s.work + pollInterval
			if s.Limiter.WaitUntilRunnable(ctx) != nil {
				return Unknown
			}
		}
		switch conflict := s.propagate(); {
		case conflict != nil && len(s.levels) == 0:
			s.refuted = true
		case conflict != nil:
			s.conflicts++
			s.restarts.record(s.learn(conflict))
		case s.conflicts >= s.nextReduction:
			s.backtrack(0)
			s.reduce()
		case s.restarts.isDue():
			s.backtrack(len(s.assumed))
		default:
			if answer := s.decide(); answer != Unknown {
				return answer
			}
		}
	}
	return Unsat
}

// decide opens a decision level with the next assumption or the most active variable and returns Unknown, or returns
// the answer to the query.
func (s *Solver) decide() Answer {
	for len(s.levels) < len(s.assumed) {
		l := s.assumed[len(s.levels)]
		if s.values[l] == isFalse {
			s.analyzeFinal(l)
			return Unsat
		}
		s.levels = append(s.levels, len(s.trail))
		if s.values[l] != isTrue {
			s.assign(l, decided)
			return Unknown
		}
	}
	v := s.selectVariable()
	if v == 0 {
		return Sat
	}
	s.levels = append(s.levels, len(s.trail))
	s.assign(s.phases[v], decided)
	return Unknown
}

// restarts requests a restart when the average glue of recent clauses exceeds the long-term average.
type restarts struct {
	fast, slow float64
	count      float64
	since      int
}

const (
	minRestartInterval = 20
	restartMargin      = 1.1
)

func (r *restarts) record(glue int) {
	r.count++
	r.since++
	r.fast += (float64(glue) - r.fast) / min(r.count, 32)
	r.slow += (float64(glue) - r.slow) / min(r.count, 8192)
}

func (r *restarts) isDue() bool {
	if r.since < minRestartInterval || r.fast < restartMargin*r.slow {
		return false
	}
	r.since = 0
	return true
}
