package solver

import (
	"context"
	"maps"
	"slices"

	"bmc/circuit"
	"bmc/circuit/smtlib"
	"bmc/solver/z3"
)

type external struct {
	*smtlib.Script
	ctx         context.Context
	backend     Backend
	process     *z3.Process
	assumptions []circuit.Lit
	names       []string // of the assumptions
}

func newExternal(ctx context.Context, backend Backend, c *circuit.Circuit, integers bool) *external {
	return &external{Script: smtlib.New(c, integers, smtlib.FiniteDomain), ctx: ctx, backend: backend}
}

func (e *external) Solve(assumptions ...circuit.Lit) (sat bool, err error) {
	e.assumptions = slices.DeleteFunc(slices.Clone(assumptions), func(l circuit.Lit) bool { return l == circuit.True })
	if slices.Contains(assumptions, circuit.False) {
		return false, nil
	}
	if e.process == nil {
		e.process, err = e.backend.startZ3(e.ctx)
		if err != nil {
			return false, err
		}
	}
	e.names = e.Check(e.assumptions...)
	return e.process.Check(e.TakeCommands())
}

func (e *external) Model() (circuit.Assignment, error) {
	inputs := e.Inputs()
	names := slices.Sorted(maps.Keys(inputs))
	values, err := e.process.Values(names)
	model := circuit.Assignment{}
	for i, value := range values {
		if value.Sign() != 0 {
			model[inputs[names[i]]] = value
		}
	}
	return model, err
}

func (e *external) Core() ([]circuit.Lit, error) {
	if slices.Contains(e.assumptions, circuit.False) {
		return []circuit.Lit{circuit.False}, nil
	}
	names, err := e.process.Core()
	var core []circuit.Lit
	for i, name := range e.names {
		if slices.Contains(names, name) {
			core = append(core, e.assumptions[i])
		}
	}
	return core, err
}

func (e *external) Close() {
	if e.process != nil {
		e.process.Close()
	}
}
