package ic3

import (
	"bmc/circuit"
	"bmc/circuit/cnf"
	"bmc/circuit/transition"
	"bmc/internal/throttle"
	"bmc/solver/cdcl"
)

// relation is a machine's step as clauses. A latch has the same literal in them as in the machine.
type relation struct {
	encoder       *cnf.Encoder
	withoutLemmas *cdcl.Solver
	template      *cdcl.Solver // with the mined lemmas
	latches       []circuit.Lit
	next          []circuit.Lit   // by latch literal: its value after the step
	bad           []circuit.Lit   // by check
	selectors     []circuit.Lit   // by choice
	dependencies  [][]circuit.Lit // by variable: the literals that a query which reads it must also assign

	initial               *cdcl.Solver // the step from the initial states
	neverAtInit           []bool       // by latch literal
	hasSingleInitialState bool
}

func newRelation(m *transition.Machine, minedLemmas transition.Lemmas, limiter *throttle.WorkerLimiter) *relation {
	sat := cdcl.New()
	e := cnf.New(m.Circuit, sat)
	r := &relation{encoder: e, template: sat, next: make([]circuit.Lit, 2)}
	for i := range m.Latches {
		r.latches = append(r.latches, e.EncodeEquivalence(transition.Latch(i)))
	}
	for _, choice := range m.Next.Choices {
		r.selectors = append(r.selectors, e.EncodeEquivalence(choice.Selector))
	}
	sat.AtMostOne(r.selectors)
	for _, group := range m.Groups {
		sat.AtMostOne(group.Members)
		if group.Exact {
			sat.Add(group.Members...)
		}
	}
	e.Freeze(m.Next.Values...)
	for _, value := range m.Next.Values {
		next := e.EncodeEquivalence(value)
		r.next = append(r.next, next, next.Not())
	}
	for _, check := range m.Checks {
		r.bad = append(r.bad, e.EncodeImplication(check.Bad))
	}
	r.encodeGuards(m)
	r.withoutLemmas = sat.Clone() // only for the final proof, which is not paused
	sat.Limiter = limiter
	r.addLemmas(minedLemmas)
	r.encodeInit(m)
	return r
}

func (r *relation) addLemmas(minedLemmas transition.Lemmas) {
	for _, clause := range minedLemmas.Clauses() {
		r.template.Add(clause...)
	}
	for i, disabled := range minedLemmas.Disabled {
		if disabled {
			r.template.Add(r.selectors[i].Not())
		}
	}
}

// encodeGuards adds the clauses by which each selector implies its guard, and records the dependencies of every
// variable.
func (r *relation) encodeGuards(m *transition.Machine) {
	guards := make([][]circuit.Lit, len(r.selectors))
	for i, choice := range m.Next.Choices {
		for _, need := range choice.GuardConjuncts {
			l := r.encoder.EncodeImplication(need)
			guards[i] = append(guards[i], l)
			r.template.Add(r.selectors[i].Not(), l)
		}
	}
	r.dependencies = make([][]circuit.Lit, r.encoder.VariableCount())
	for v := range r.dependencies {
		r.dependencies[v] = r.encoder.Operands(v)
	}
	for i, selector := range r.selectors {
		r.dependencies[selector.Node()] = guards[i]
	}
}

// encodeInit constrains the latches of a copy of the step by Init.
func (r *relation) encodeInit(m *transition.Machine) {
	r.initial = r.template.Clone()
	c, sink := circuit.New(), offsetSink{r.initial, circuit.Lit(r.encoder.VariableCount()) << 1}
	e := cnf.New(c, sink)
	first := m.Unroll(c, e).Frames[0]
	e.Add(first.Taken)
	r.neverAtInit, r.hasSingleInitialState = make([]bool, len(r.next)), true
	for i, l := range first.State {
		latch, value := transition.Latch(i), sink.shift(e.EncodeEquivalence(l))
		r.initial.Add(latch, value.Not())
		r.initial.Add(latch.Not(), value)
		if l.Node() == 0 {
			r.neverAtInit[latch^l] = true
		} else {
			r.hasSingleInitialState = false
		}
	}
}

// offsetSink forwards clauses with their variables renumbered above those that the solver already has.
type offsetSink struct {
	sat    *cdcl.Solver
	offset circuit.Lit
}

func (s offsetSink) shift(l circuit.Lit) circuit.Lit {
	if l.Node() == 0 {
		return l
	}
	return l + s.offset
}

func (s offsetSink) Add(clause ...circuit.Lit) {
	moved := make([]circuit.Lit, len(clause))
	for i, l := range clause {
		moved[i] = s.shift(l)
	}
	s.sat.Add(moved...)
}
