// Package cdcl is a conflict-driven clause-learning SAT solver for many small incremental queries. A query may have a
// temporary clause, and may be restricted to the variables that it depends on.
package cdcl

import (
	"slices"

	"bmc/circuit"
	"bmc/internal/throttle"
)

// Lit is a variable or its negation. Variable zero is the constant: circuit.False and circuit.True.
type Lit = circuit.Lit

// temporary is the activation literal of a query's temporary clause, so it also marks every clause learned from that
// clause. A simplified formula never contains the constant's variable, which is therefore reused for this purpose.
const temporary = circuit.False

// Answer is the result of a query.
type Answer uint8

// The answers.
const (
	Unknown Answer = iota
	Sat
	Unsat
)

type truth uint8

const (
	unassigned truth = 0
	isTrue     truth = 1
	isFalse    truth = 2
	outside    truth = 4 // unassigned, and not in the query's domain
)

type variable struct {
	reason reason
	level  int32
}

// Solver holds a growing formula. Variables are created on first use. It is not safe for concurrent use.
type Solver struct {
	// Limiter, if not nil, pauses Solve. A clone inherits it.
	Limiter *throttle.WorkerLimiter

	values  []truth // by literal
	vars    []variable
	phases  []Lit // by variable: its saved phase
	watches [][]watch
	groupOf []int32 // by literal: 1 + index into groups, or zero
	groups  [][]Lit

	clauses
	order    order
	analysis analysis
	restarts restarts
	domain   domain

	trail      []Lit
	levels     []int // where each decision level starts in the trail
	propagated int
	refuted    bool

	assumed []Lit
	core    []Lit
	scratch []Lit

	conflicts int64
	work      int64 // propagation steps, which determine when the context is polled
}

// New returns a solver with no clauses.
func New() *Solver {
	s := &Solver{order: order{increment: 1}, arena: make([]Lit, 1), nextReduction: firstReduction}
	s.ensureVariable(temporary)
	return s
}

func (s *Solver) ensureVariable(l Lit) {
	for v := len(s.vars); v <= l.Node(); v++ {
		value := unassigned
		if s.domain.restricted {
			value = outside
		}
		s.values = append(s.values, value, value)
		s.vars = append(s.vars, variable{})
		s.phases = append(s.phases, positive(v).Not())
		s.watches = append(s.watches, nil, nil)
		s.groupOf = append(s.groupOf, 0, 0)
		s.analysis.marks = append(s.analysis.marks, unmarked)
		s.order.grow()
		if !s.domain.restricted && v > 0 {
			s.order.push(int32(v))
		}
	}
}

func positive(v int) Lit { return Lit(v) << 1 }

// Add adds a permanent clause.
func (s *Solver) Add(clause ...Lit) {
	if lits, needed := s.simplify(clause); needed {
		s.install(lits, 0)
	}
}

// AtMostOne allows at most one of lits to be true. They are of distinct variables, which are in no other such group.
// Call it before adding clauses over them.
func (s *Solver) AtMostOne(lits []Lit) {
	s.groups = append(s.groups, slices.Clone(lits))
	for _, l := range lits {
		s.ensureVariable(l)
		s.groupOf[l] = int32(len(s.groups))
	}
}

// simplify drops the false and repeated literals of clause, and reports whether it is not already true.
func (s *Solver) simplify(clause []Lit) ([]Lit, bool) {
	s.reset()
	s.scratch = append(s.scratch[:0], clause...)
	slices.Sort(s.scratch)
	lits, previous := s.scratch[:0], circuit.False
	for _, l := range s.scratch {
		if l == previous {
			continue
		}
		s.ensureVariable(l)
		if l == previous.Not() || s.values[l] == isTrue {
			return nil, false
		}
		previous = l
		if s.values[l] != isFalse {
			lits = append(lits, l)
		}
	}
	return lits, true
}

// install adds a simplified clause at level zero.
func (s *Solver) install(lits []Lit, flags Lit) {
	switch len(lits) {
	case 0:
		s.refuted = true
	case 1:
		s.assign(lits[0], decided)
		if s.propagate() != nil {
			s.refuted = true
		}
	default:
		s.attach(lits, flags)
	}
}

// Value is the value of l after Sat, until the next modification or query. A variable outside the query's domain is
// false.
func (s *Solver) Value(l Lit) bool {
	if l.Node() == 0 || l.Node() >= len(s.vars) || s.values[l]&(isTrue|isFalse) == 0 {
		return l.Negated()
	}
	return s.values[l] == isTrue
}

// Core returns, after Unsat, a subset of the assumptions that is unsatisfiable. The next query overwrites it.
func (s *Solver) Core() []Lit { return s.core }

func (s *Solver) assign(l Lit, cause reason) {
	s.values[l], s.values[l.Not()] = isTrue, isFalse
	s.vars[l.Node()] = variable{cause, int32(len(s.levels))}
	s.trail = append(s.trail, l)
}

func (s *Solver) backtrack(level int) {
	if len(s.levels) <= level {
		return
	}
	start := s.levels[level]
	threshold := s.order.threshold(s.domain.restricted)
	for _, l := range s.trail[start:] {
		v := l.Node()
		s.values[l], s.values[l.Not()] = unassigned, unassigned
		s.phases[v] = l
		if s.order.activity[v] >= threshold && v != 0 {
			s.order.push(int32(v))
		}
	}
	s.trail, s.levels, s.propagated, s.domain.next = s.trail[:start], s.levels[:level], start, 0
}

// reset removes the assignments and the temporary clauses of the last query.
func (s *Solver) reset() {
	s.backtrack(0)
	for _, ref := range s.temporaries {
		s.detach(ref)
	}
	s.temporaries = s.temporaries[:0]
	if s.values[temporary] == isFalse {
		// The negated activation literal implies nothing, so it can be unassigned.
		s.trail = slices.DeleteFunc(s.trail, func(l Lit) bool { return l == temporary.Not() })
		s.propagated = len(s.trail)
		s.values[temporary], s.values[temporary.Not()] = unassigned, unassigned
	}
}
