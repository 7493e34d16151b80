package unroll

import (
	"context"

	"bmc/circuit"
	"bmc/circuit/smtlib"
	"bmc/circuit/transition"
	"bmc/solver"
)

// proveWithSpacer reports whether Z3 found an inductive invariant that excludes every failure after depth zero. It
// succeeds where k-induction lacks an arithmetic invariant, such as a constant sum of balances.
func proveWithSpacer(ctx context.Context, m *transition.Machine, invariants auxiliaryInvariants, backend solver.Backend) bool {
	c := circuit.New()
	start, step := &conjunction{c, circuit.True}, &conjunction{c, circuit.True}
	first := m.Unroll(c, start).Frames[0]
	path := invariants.unroll(m, c, step)
	before, bad := path.Frames[0].State, c.And(step.all, path.AnyBad(0))
	after := path.Step(invariants.lemmas)
	// An error only means that there is no proof.
	proved, _ := backend.SolveHorn(ctx, c,
		smtlib.Rule{Body: c.And(start.all, first.Taken), To: first.State},
		smtlib.Rule{From: before, Body: c.And(step.all, after.Taken), To: after.State},
		smtlib.Rule{From: before, Body: bad})
	return proved
}

// conjunction is a sink that accumulates its clauses in one literal.
type conjunction struct {
	circuit *circuit.Circuit
	all     circuit.Lit
}

func (c *conjunction) Add(clause ...circuit.Lit) {
	c.all = c.circuit.And(c.all, c.circuit.Any(clause...))
}
func (*conjunction) Freeze(...circuit.Lit) {}
