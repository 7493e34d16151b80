package solver

import (
	"context"
	"slices"

	"bmc/circuit"
	"bmc/circuit/cnf"
	"bmc/internal/throttle"
	"bmc/solver/cdcl"
)

type embedded struct {
	*cnf.Encoder
	ctx         context.Context
	circuit     *circuit.Circuit
	sat         *cdcl.Solver
	assumptions []circuit.Lit
}

func newEmbedded(ctx context.Context, c *circuit.Circuit, limiter *throttle.WorkerLimiter) *embedded {
	sat := cdcl.New()
	sat.Limiter = limiter
	return &embedded{Encoder: cnf.New(c, sat), ctx: ctx, circuit: c, sat: sat}
}

func (e *embedded) Solve(assumptions ...circuit.Lit) (bool, error) {
	e.assumptions = slices.Clone(assumptions)
	names := make([]circuit.Lit, len(assumptions))
	for i, l := range assumptions {
		names[i] = e.EncodeImplication(l)
	}
	answer := e.sat.Solve(e.ctx, names...)
	if answer == cdcl.Unknown {
		return false, context.Cause(e.ctx)
	}
	return answer == cdcl.Sat, nil
}

func (e *embedded) Model() (circuit.Assignment, error) {
	model := circuit.Assignment{}
	for v := 1; v < e.VariableCount(); v++ {
		if e.circuit.At(e.Node(v)).Op == circuit.OpVar && e.sat.Value(circuit.Lit(v)<<1) {
			model.SetBool(e.Node(v), true)
		}
	}
	return model, nil
}

func (e *embedded) Core() ([]circuit.Lit, error) {
	return slices.DeleteFunc(slices.Clone(e.assumptions), func(l circuit.Lit) bool {
		return !slices.Contains(e.sat.Core(), e.EncodeImplication(l))
	}), nil
}

func (e *embedded) Close() {}
