package encode

import (
	"bmc/circuit"
	"bmc/encode/symbolic"
	"bmc/tla/ir"
)

// FailureKind classifies the failure of one of the system's checks.
type FailureKind uint8

// The failure kinds, in order of precedence, except that CheckError and Violation alternate for each of Model.Checks.
const (
	DomainOverflow FailureKind = iota
	StepAssertion
	StepError
	ConstraintError
	CheckError
	Violation
	Deadlock
)

// CheckOrigin is the FailureKind of a circuit check, with the index into Model.Checks for CheckError and Violation.
type CheckOrigin struct {
	FailureKind FailureKind
	Check       int
}

// condition holds the truth value of a Boolean formula and the faults of its evaluation.
type condition struct {
	holds  symbolic.Lit
	faults symbolic.Failures
}

// evalConjunction evaluates the formulas in order, under the path condition guard.
func (b *builder) evalConjunction(guard symbolic.Lit, now *frame, formulas ...ir.Formula) condition {
	c := condition{holds: guard}
	c.faults = b.Capture(func() {
		b.runInContext(evalContext{now: now, next: b.next}, func() {
			for _, formula := range formulas {
				c.holds = b.And(c.holds, b.evalConditionIf(c.holds, formula.Expr, nil))
			}
		})
	})
	return c
}

// buildChecks adds the constraints, the observed conditions and every check. Overflow checks come first.
func (b *builder) buildChecks() {
	model, sys := b.encoder.model, b.encoding.System
	var overflowChecks, otherChecks []circuit.Check
	var origins []CheckOrigin
	addOverflowCheck := func(when circuit.CheckPoint, bad symbolic.Lit) {
		if bad != symbolic.False {
			overflowChecks = append(overflowChecks, circuit.Check{CheckPoint: when, Bad: bad, IsOverflowCheck: true})
		}
	}
	addCheck := func(check circuit.Check, origin CheckOrigin) {
		if check.CheckPoint == circuit.OnFault || check.Bad != symbolic.False {
			otherChecks, origins = append(otherChecks, check), append(origins, origin)
		}
	}
	addFaults := func(when circuit.CheckPoint, c condition, origin CheckOrigin) {
		addOverflowCheck(when, c.faults.Overflow)
		addCheck(circuit.Check{CheckPoint: when, Bad: c.faults.Any}, origin)
	}

	overflowChecks = append(overflowChecks, circuit.Check{CheckPoint: circuit.OnFault, Fault: circuit.Overflow})
	// Until an initial state is known, any initial state counts as an overflow, so that an unsatisfiable Init cannot
	// pass.
	addOverflowCheck(circuit.OnInitial, circuit.Const(!b.encoder.sampler.HasInitial()))
	addCheck(circuit.Check{CheckPoint: circuit.OnFault, Fault: circuit.Assertion}, CheckOrigin{FailureKind: StepAssertion})
	addCheck(circuit.Check{CheckPoint: circuit.OnFault, Fault: circuit.Error}, CheckOrigin{FailureKind: StepError})

	constraint := b.evalConjunction(symbolic.True, b.now, model.Constraints...)
	addFaults(circuit.OnState, constraint, CheckOrigin{FailureKind: ConstraintError})
	sys.Expandable, sys.Allowed = constraint.holds, symbolic.True
	if len(model.ActionConstraints) > 0 {
		allowed := b.evalConjunction(b.evalConjunction(symbolic.True, b.next, model.Constraints...).holds, b.now, model.ActionConstraints...)
		addFaults(circuit.OnStep, allowed, CheckOrigin{FailureKind: ConstraintError})
		sys.Allowed = allowed.holds
	}
	timings := map[ir.CheckKind]circuit.CheckPoint{ir.EveryState: circuit.OnState, ir.InitialState: circuit.OnInitial, ir.EveryStep: circuit.OnStep}
	for i, check := range model.Checks {
		c := b.evalConjunction(symbolic.True, b.now, check.Formula)
		addFaults(timings[check.Kind], c, CheckOrigin{CheckError, i})
		addCheck(circuit.Check{CheckPoint: timings[check.Kind], Bad: c.holds.Not()}, CheckOrigin{Violation, i})
	}
	if model.Deadlock {
		addOverflowCheck(circuit.OnExpand, b.deadlockOverflow)
		addCheck(circuit.Check{CheckPoint: circuit.OnExpand, Bad: b.deadlocked}, CheckOrigin{FailureKind: Deadlock})
	}
	for _, x := range b.encoder.options.Observe {
		c, when := b.evalConjunction(symbolic.True, b.now, ir.Formula{Expr: x}), circuit.OnState
		if x.Level >= ir.ActionLevel {
			when = circuit.OnStep
		}
		if c.faults.Any != symbolic.False {
			b.currentExpr = x
			b.OnOverflow("this expression fails to evaluate")
			b.encoding.observedChecks = append(b.encoding.observedChecks, len(overflowChecks))
		}
		addOverflowCheck(when, c.faults.Any)
		sys.Observed = append(sys.Observed, c.holds)
	}
	sys.Checks = append(overflowChecks, otherChecks...)
	b.encoding.CheckOrigins = append(make([]CheckOrigin, len(overflowChecks)), origins...)
}
