// Package vary builds variations of a model, which reduce other questions about a spec to ordinary checks. No function
// modifies its model argument.
package vary

import (
	"slices"

	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/value"
)

// RemoveChecks returns a copy of model with the same behaviors and nothing to check.
func RemoveChecks(model *ir.Model) *ir.Model {
	m := *model
	m.Assumptions, m.Checks, m.Liveness, m.Fairness, m.Deadlock = nil, nil, nil, nil, false
	m.Postconditions, m.Possible, m.Periodic = nil, nil, ir.Formula{}
	if m.JoinSearchedFormulas().Effects&ir.UsesRegisters != 0 {
		m.Assumptions = model.Assumptions // they initialize the registers
	}
	return &m
}

// Never returns a copy of model with one check: that no state satisfies predicate. Its counterexample is a shortest
// path to such a state.
func Never(model *ir.Model, name string, predicate *ir.Expr) *ir.Model {
	m := RemoveChecks(model)
	m.Checks = []ir.Check{NewInvariant(name, ApplyOperator(ir.Not, predicate))}
	return m
}

// NewInvariant returns the check that every state satisfies predicate.
func NewInvariant(name string, predicate *ir.Expr) ir.Check {
	return ir.Check{Name: name, Expr: predicate, Kind: ir.EveryState}
}

// ApplyOperator returns the application of op to args, at the position of the last operand.
func ApplyOperator(op ir.Op, args ...*ir.Expr) *ir.Expr {
	return ir.Node(op, args[len(args)-1].Span, args...)
}

// NewLiteral returns a constant with no source position.
func NewLiteral(v value.Value) *ir.Expr { return ir.Constant(source.Span{}, v) }

// Monitor is a model with an additional history variable.
type Monitor struct {
	*ir.Model
	// Value reads the new variable.
	Value *ir.Expr
}

// AddMonitor adds a variable whose initial value is initial, and that each action sets to next(action, variable).
func AddMonitor(model *ir.Model, initial value.Value, next func(action ir.Action, current *ir.Expr) *ir.Expr) Monitor {
	variable := &ir.Variable{Name: "$monitor", Index: len(model.Vars)}
	m := *model
	m.Vars = append(slices.Clip(m.Vars), variable)
	m.Symmetry, m.View = nil, nil // the variable may distinguish states that they would merge
	current := variable.Ref()

	// The new variable is assigned first. If it were assigned last, the evaluator would branch on disjunctions that it
	// otherwise evaluates from left to right.
	m.Init.Expr = ApplyOperator(ir.And, ApplyOperator(ir.Equal, current, NewLiteral(initial)), m.Init.Expr)
	m.Actions = slices.Clone(m.Actions)
	for i, action := range m.Actions {
		m.Actions[i].Expr = ApplyOperator(ir.And, ApplyOperator(ir.Equal, ApplyOperator(ir.Prime, current), next(action, current)), action.Expr)
	}
	return Monitor{&m, current}
}

// MonitorLastAction returns a Monitor whose Value is TRUE if the last step was by an action that satisfies isSelected.
func MonitorLastAction(model *ir.Model, isSelected func(ir.Action) bool) Monitor {
	return AddMonitor(model, value.False, func(action ir.Action, _ *ir.Expr) *ir.Expr {
		return NewLiteral(value.Bool(isSelected(action)))
	})
}

// RestrictDeadlock adds a stuttering step to every state that does not satisfy condition, so that only states that do
// can deadlock.
func (m Monitor) RestrictDeadlock(condition *ir.Expr) {
	conjuncts := []*ir.Expr{ApplyOperator(ir.Not, condition)}
	for _, variable := range m.Vars {
		conjuncts = append(conjuncts, ApplyOperator(ir.Unchanged, variable.Ref()))
	}
	m.Actions = append(m.Actions, ir.Action{Name: "$stutter", Expr: ApplyOperator(ir.And, conjuncts...)})
}
