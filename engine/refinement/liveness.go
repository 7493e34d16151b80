package refinement

import (
	"slices"

	"bmc/circuit"
	"bmc/encode"
	"bmc/engine"
	"bmc/engine/lasso/monitor"
	"bmc/tla/ir"
	"bmc/tla/temporal"
	"bmc/tla/value"
)

// listObserved returns the encode.Options.Observe of an encoding in which to search for the lassos of spec.
func listObserved(spec *temporal.Spec, enumerates bool) []*ir.Expr {
	if !enumerates {
		return monitor.ListObserved(spec)
	}
	observed := make([]*ir.Expr, len(spec.Atoms))
	for i, atom := range spec.Atoms {
		observed[i] = atom.Expr
		if atom.IsDerived {
			observed[i] = ir.Constant(atom.Expr.Span, value.False)
		}
	}
	return observed
}

// newLivenessProblem returns the search for the lassos of spec in an encoding that observes listObserved.
func newLivenessProblem(round *Round, encoding *encode.Encoding, spec *temporal.Spec, enumerates bool) *Problem {
	if !enumerates {
		m := monitor.Attach(spec, encoding.System)
		return &Problem{CircuitProblem: engine.NewCircuitProblem(m.System), round: round, monitor: m}
	}
	// The overflow checks come first, so they keep their indices.
	system := *encoding.System
	if encoding.Action == nil { // otherwise an error may be spurious, and must not merely end a behavior
		system.Checks = slices.DeleteFunc(slices.Clone(system.Checks), func(c circuit.Check) bool { return !c.DetectsOverflow() })
	}
	problem := engine.NewCircuitProblem(&system)
	problem.InitialStates, problem.Liveness, problem.Action = encoding.InitialStates(), spec, encoding.Action
	return &Problem{CircuitProblem: problem, round: round}
}
