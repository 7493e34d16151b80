package ic3

import (
	"cmp"
	"fmt"
	"slices"

	"bmc/circuit"
	"bmc/circuit/transition"
	"bmc/engine"
	"bmc/engine/unroll"
	"bmc/solver"
)

// clausesPerQuery trades the overhead of a query against the difficulty of refuting a large disjunction.
const clausesPerQuery = 8

// certify verifies with fresh solvers the invariant formed by the frames above level, and the checks that the filter
// found inductive.
func (p *prover) certify(level int, backend solver.Backend) (unroll.Outcome, error) {
	clauses := p.minedLemmas.Clauses()
	for _, f := range p.frames[level+1:] {
		for _, b := range f.lemmas {
			clauses = append(clauses, b.cube.appendNegation(nil))
		}
	}
	clauses, err := p.minimizeInvariant(clauses)
	if err != nil {
		return unroll.Outcome{}, err
	}
	proof := unroll.Outcome{Proved: true, Invariant: translateToSystemBits(p.machine, clauses)}
	// The disabled choices follow from the other lemmas.
	minedLemmas := p.minedLemmas
	minedLemmas.Disabled = nil
	var cliques [][]circuit.Lit
	for check := range p.machine.Checks {
		if !p.checkFilter.IsInductive(check) {
			continue
		}
		if preserved, err := unroll.IsPreserved(p.ctx, p.machine, minedLemmas, check, backend); !preserved {
			return unroll.Outcome{}, cmp.Or(err, newInvalidProofError("allows a failure"))
		}
		if proof.Invariant != nil {
			withoutCliques := minedLemmas
			withoutCliques.AtMostOne, cliques = nil, minedLemmas.AtMostOne
			proof.Invariant, clauses = nil, append(clauses, withoutCliques.Clauses()...)
		}
	}
	if err := p.verifyInvariant(clauses, cliques, backend); err != nil {
		return unroll.Outcome{}, err
	}
	return proof, nil
}

// verifyInvariant checks that the clauses, and at most one literal of each clique, are an inductive invariant that
// excludes the failures of the remaining checks.
func (p *prover) verifyInvariant(clauses, cliques [][]circuit.Lit, backend solver.Backend) error {
	slices.SortFunc(clauses, slices.Compare) // clauses over the same latches have similar refutations
	clauses = slices.CompactFunc(clauses, slices.Equal)
	c := circuit.New()
	s, err := backend.Open(p.ctx, c, false)
	if err != nil {
		return err
	}
	defer s.Close()
	// The two unrollings share no variable, and the second has a model if the first has.
	initial, step := p.machine.Unroll(c, s), p.machine.UnrollFromAnyState(c, s, transition.Lemmas{AtMostOne: cliques})
	s.Add(initial.Frames[0].Taken)
	if err := requireUnsat(s, "does not hold initially", c.Any(encodeViolations(c, initial, 0, clauses, cliques)...)); err != nil {
		return err
	}
	for _, clause := range clauses {
		s.Add(step.AtAll(0, clause)...)
	}
	step.Step(transition.Lemmas{})
	goals := encodeViolations(c, step, 1, clauses, cliques)
	for _, check := range p.checkFilter.RemainingChecks() {
		goals = append(goals, step.Bad(0, check))
	}
	for batch := range slices.Chunk(goals, clausesPerQuery) {
		if err := requireUnsat(s, "is not inductive, or allows a failure", c.Any(batch...)); err != nil {
			return err
		}
	}
	return nil
}

func encodeViolations(c *circuit.Circuit, u *transition.Unroller, depth int, clauses, cliques [][]circuit.Lit) []circuit.Lit {
	lits := make([]circuit.Lit, len(clauses))
	for i, clause := range clauses {
		lits[i] = c.Any(u.AtAll(depth, clause)...).Not()
	}
	for _, clique := range cliques {
		hasOne, hasTwo := circuit.False, circuit.False
		for _, l := range u.AtAll(depth, clique) {
			hasOne, hasTwo = c.Or(hasOne, l), c.Or(hasTwo, c.And(hasOne, l))
		}
		lits = append(lits, hasTwo)
	}
	return lits
}

func requireUnsat(s solver.Solver, defect string, l circuit.Lit) error {
	sat, err := s.Solve(l)
	if sat {
		return newInvalidProofError(defect)
	}
	return err
}

func newInvalidProofError(defect string) error {
	return fmt.Errorf("%w: the invariant that IC3 found %s", engine.ErrInternal, defect)
}

// translateToSystemBits rewrites clauses over the system's bits, for the states where no monitor is set, and adds a
// unit clause for each constant bit.
func translateToSystemBits(m *transition.Machine, clauses [][]circuit.Lit) [][]circuit.Lit {
	invariant := [][]circuit.Lit{}
	for i, bit := range m.System.Bits {
		if l, ok := m.Bit(i); ok && l.Node() == 0 {
			invariant = append(invariant, []circuit.Lit{bit.Now ^ l.Not()})
		}
	}
	for _, clause := range clauses {
		var lits []circuit.Lit
		for _, l := range clause {
			if origin := m.Latches[transition.Index(l)]; origin != transition.Monitor {
				lits = append(lits, m.System.Bits[origin].Now^l&1)
			} else if l.Negated() {
				lits = append(lits, circuit.True)
			}
		}
		if !slices.Contains(lits, circuit.True) {
			invariant = append(invariant, lits)
		}
	}
	return invariant
}
