package ic3

import (
	"cmp"
	"slices"

	"bmc/circuit"
	"bmc/solver/cdcl"
)

// minimizeInvariant keeps the clauses of an inductive invariant that the checks depend on, directly or transitively.
// That drops most mined lemmas, which makes the proof faster to verify and easier to read.
func (p *prover) minimizeInvariant(clauses [][]circuit.Lit) ([][]circuit.Lit, error) {
	slices.SortStableFunc(clauses, func(a, b []circuit.Lit) int { return cmp.Compare(len(a), len(b)) })
	r, sat := p.relation, p.relation.withoutLemmas
	var goals, kept [][]circuit.Lit
	for _, check := range p.checkFilter.RemainingChecks() {
		goals = append(goals, []circuit.Lit{r.bad[check]})
	}
	for ; len(goals) > 0; goals = goals[1:] {
		sat.Restrict(r.dependencies, goals[0], r.latches)
		for {
			answer := sat.Solve(p.ctx, goals[0]...)
			if answer == cdcl.Unsat {
				break
			}
			if answer == cdcl.Unknown {
				return nil, errCanceled
			}
			violated := slices.IndexFunc(clauses, func(clause []circuit.Lit) bool { return !slices.ContainsFunc(clause, sat.Value) })
			if violated < 0 {
				return nil, newInvalidProofError("is not inductive in its own frames")
			}
			var violation []circuit.Lit
			for _, l := range clauses[violated] {
				violation = append(violation, r.next[l.Not()])
			}
			sat.Add(clauses[violated]...)
			kept, goals = append(kept, clauses[violated]), append(goals, violation)
			clauses = slices.Delete(clauses, violated, violated+1)
		}
	}
	return kept, nil
}
