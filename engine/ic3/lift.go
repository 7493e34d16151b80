package ic3

import (
	"slices"

	"bmc/circuit"
	"bmc/circuit/transition"
	"bmc/solver/cdcl"
)

// lifter generalizes a solver's state to a cube, by keeping only the latches that justify some gates under the same
// inputs.
type lifter struct {
	machine  *transition.Machine
	relation *relation
	names    []circuit.Lit // by node: the solver's literal for a variable
	costs    []uint32      // by literal: an estimate of the number of latches needed to justify it
	nodes    []visit
	round    uint32

	sat              *cdcl.Solver
	cube             cube
	goals, postponed []circuit.Lit
}

type visit struct {
	evaluated, justified uint32 // in which round
	value                bool
}

func newLifter(m *transition.Machine, r *relation) *lifter {
	size := m.Circuit.Len()
	f := &lifter{machine: m, relation: r, names: make([]circuit.Lit, size), costs: make([]uint32, 2*size), nodes: make([]visit, size)}
	for v := range r.dependencies {
		f.names[r.encoder.Node(v)] = circuit.Lit(v) << 1
	}
	for node := 1; node < size; node++ {
		if n := m.Circuit.At(node); n.Op == circuit.OpAnd {
			f.costs[2*node] = min(f.costs[n.A]+f.costs[n.B], 1<<20)
			f.costs[2*node+1] = (f.costs[n.A.Not()] + f.costs[n.B.Not()] + 1) / 2
		} else if node <= m.BooleanCount {
			f.costs[2*node], f.costs[2*node+1] = 4, 3
		}
	}
	return f
}

// readModel selects the model that sat has just found, and returns the index of its choice, or -1.
func (f *lifter) readModel(sat *cdcl.Solver) int {
	f.round++
	f.sat = sat
	return slices.IndexFunc(f.relation.selectors, sat.Value)
}

// liftPredecessor returns states that all step into c by the choice that sat has found, and that choice.
func (f *lifter) liftPredecessor(sat *cdcl.Solver, c cube) (cube, int) {
	index := f.readModel(sat)
	choice := &f.machine.Next.Choices[index]
	goals := slices.Clone(choice.GuardConjuncts)
	for _, l := range c {
		at, written := slices.BinarySearchFunc(choice.Writes, transition.Index(l), func(w circuit.Write, latch int) int { return w.Bit - latch })
		if f.machine.Latches[transition.Index(l)] == transition.Monitor {
			l = f.machine.Next.After(l)
		} else if written {
			l = choice.Writes[at].Value ^ l&1
		}
		goals = append(goals, l)
	}
	return f.lift(sat, goals...), index
}

// lift returns a cube that contains the state of sat's model, and in which the goals, which hold in that state, all
// hold.
func (f *lifter) lift(sat *cdcl.Solver, goals ...circuit.Lit) cube {
	f.readModel(sat)
	f.cube, f.goals = nil, append(f.goals[:0], goals...)
	// Disjunctions are postponed, because the justification of the other goals may already satisfy them.
	for f.justify(); len(f.postponed) > 0; f.justify() {
		n := f.machine.Circuit.At(f.postponed[len(f.postponed)-1].Node())
		f.postponed = f.postponed[:len(f.postponed)-1]
		a, b := n.A.Not(), n.B.Not()
		if f.cost(b) < f.cost(a) {
			a = b
		}
		f.goals = append(f.goals, a)
	}
	slices.Sort(f.cube)
	return f.cube
}

func (f *lifter) cost(l circuit.Lit) uint32 {
	if f.nodes[l.Node()].justified == f.round {
		return 0
	}
	return f.costs[l]
}

func (f *lifter) justify() {
	for len(f.goals) > 0 {
		l := f.goals[len(f.goals)-1]
		f.goals = f.goals[:len(f.goals)-1]
		if f.nodes[l.Node()].justified == f.round || f.costs[l] == 0 {
			continue
		}
		f.nodes[l.Node()].justified = f.round
		switch n := f.machine.Circuit.At(l.Node()); {
		case n.Op != circuit.OpAnd:
			f.cube = append(f.cube, l)
		case !l.Negated():
			f.goals = append(f.goals, n.A, n.B)
		case f.value(n.A):
			f.goals = append(f.goals, n.B.Not())
		case f.value(n.B):
			f.goals = append(f.goals, n.A.Not())
		default:
			f.postponed = append(f.postponed, l)
		}
	}
}

func (f *lifter) value(l circuit.Lit) bool {
	v := &f.nodes[l.Node()]
	if v.evaluated != f.round {
		if n := f.machine.Circuit.At(l.Node()); n.Op == circuit.OpAnd {
			v.value = f.value(n.A) && f.value(n.B)
		} else {
			v.value = f.sat.Value(f.names[l.Node()])
		}
		v.evaluated = f.round
	}
	return v.value != l.Negated()
}
