// Package monitor reduces the search for a fair lasso to a reachability problem, which the solver engines can solve.
//
// This is the liveness-to-safety reduction of Biere, Artho and Schuppan (FMICS 2002). A monitor is composed with the
// system. It nondeterministically chooses the obligations along the stem and the state at which the loop starts, keeps a
// shadow copy of that state, and records the acceptance sets visited since. It adds no steps, so a shortest failure is a
// shortest lasso.
package monitor

import (
	"errors"
	"slices"

	"bmc/circuit"
	"bmc/engine"
	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/temporal"
	"bmc/tla/value"
)

// ErrInfinite reports that the absence of lassos is no proof, because the state space may be infinite.
var ErrInfinite = errors.New("no lasso violates the liveness properties, but with unbounded integers a behavior need not loop")

// ListObserved returns the encode.Options.Observe of a system to which a monitor for spec can be attached.
func ListObserved(spec *temporal.Spec) []*ir.Expr {
	// The encoding is canonical (one bit pattern for each value) only if at least one expression is observed.
	observed := []*ir.Expr{ir.Constant(source.Span{}, value.True)}
	for _, atom := range spec.Atoms {
		observed = append(observed, atom.Expr)
	}
	return observed
}

// Monitor is a system composed with its monitor. Its checks are the overflow checks of the original system, followed by
// one for each property. Each update assigns the nondeterministic bits from inputs, and Allowed restricts their values.
type Monitor struct {
	*circuit.System
	spec     *temporal.Spec
	original *circuit.System
	// overflowChecks has the index in original.Checks of each retained check.
	overflowChecks []int

	// The nondeterministic bits. selected says which properties the behavior violates, and inLoop that the loop has
	// started.
	selected, pending, visited []circuit.StateBit
	inLoop                     circuit.StateBit
	inLoopIndex                int
	// common has the inputs and writes that are added to every update, and commonInit those that are added to Init.
	common, commonInit circuit.Update
}

// Attach composes original with a monitor for spec. It adds nodes to original.Circuit.
func Attach(spec *temporal.Spec, original *circuit.System) *Monitor {
	sys := *original
	sys.Bits, sys.Ints, sys.Groups, sys.Checks = slices.Clip(sys.Bits), slices.Clip(sys.Ints), slices.Clip(sys.Groups), nil
	m := &Monitor{System: &sys, spec: spec, original: original}
	for i, check := range original.Checks {
		if check.DetectsOverflow() {
			m.overflowChecks, sys.Checks = append(m.overflowChecks, i), append(sys.Checks, check)
		}
	}
	for range spec.Properties {
		m.selected = append(m.selected, m.newNondeterministicBit(&m.commonInit))
	}
	for range spec.Obligations {
		m.pending = append(m.pending, m.newNondeterministicBit(&m.commonInit, &m.common))
	}
	for range spec.AcceptanceSets {
		m.visited = append(m.visited, m.newNondeterministicBit(&m.common))
	}
	m.inLoopIndex = len(sys.Bits)
	m.inLoop = m.newNondeterministicBit(&m.common)
	m.addConstraints()
	m.addChecks(m.addShadowState())
	sys.Init, sys.Updates = extendUpdates(original.Init, m.commonInit), extendUpdates(original.Updates, m.common)
	return m
}

func (m *Monitor) newBit() circuit.StateBit {
	m.Bits = append(m.Bits, circuit.StateBit{Now: m.Circuit.Var(), Next: m.Circuit.Var()})
	return m.Bits[len(m.Bits)-1]
}

// writeLastBit makes u assign value to the most recently added bit.
func (m *Monitor) writeLastBit(u *circuit.Update, value circuit.Lit) {
	u.Writes = append(u.Writes, circuit.Write{Bit: len(m.Bits) - 1, Value: value})
}

func (m *Monitor) newNondeterministicBit(updates ...*circuit.Update) circuit.StateBit {
	bit := m.newBit()
	for _, u := range updates {
		u.Inputs = append(u.Inputs, m.Circuit.Var())
		m.writeLastBit(u, u.Inputs[len(u.Inputs)-1])
	}
	return bit
}

func extendUpdates(updates []circuit.Update, common circuit.Update) []circuit.Update {
	updates = slices.Clone(updates)
	for i := range updates {
		u := &updates[i]
		u.Inputs, u.Writes = slices.Concat(u.Inputs, common.Inputs), slices.Concat(u.Writes, common.Writes)
		u.IntWrites = slices.Concat(u.IntWrites, common.IntWrites)
	}
	return updates
}

// encodeCondition returns the literal of c. leaf gives the literals of AtomTrue, SetVisited and ObligationPending
// leaves.
func (m *Monitor) encodeCondition(c *temporal.Condition, leaf func(kind temporal.Kind, index int) circuit.Lit) circuit.Lit {
	var args []circuit.Lit
	for _, arg := range c.Args {
		args = append(args, m.encodeCondition(arg, leaf))
	}
	switch c.Kind {
	case temporal.All:
		return m.Circuit.All(args...)
	case temporal.Any:
		return m.Circuit.Any(args...)
	case temporal.AtomFalse, temporal.SetUnvisited:
		return leaf(c.Kind^1, c.Index).Not()
	}
	return leaf(c.Kind, c.Index)
}

// encodeStepLeaf encodes an atom on the current step, or an obligation after that step.
func (m *Monitor) encodeStepLeaf(kind temporal.Kind, index int) circuit.Lit {
	if kind == temporal.ObligationPending {
		return m.pending[index].Next
	}
	return m.original.Observed[1+index]
}

// encodeStutterLeaf encodes a leaf for stuttering in the current state.
func (m *Monitor) encodeStutterLeaf(kind temporal.Kind, index int) circuit.Lit {
	switch {
	case kind == temporal.ObligationPending:
		return m.pending[index].Now
	case kind == temporal.SetVisited:
		return m.encodeCondition(m.spec.AcceptanceSets[index], m.encodeStutterLeaf)
	case m.spec.Atoms[index].IsAction:
		return circuit.False
	}
	return m.encodeStepLeaf(kind, index)
}

// addConstraints restricts the nondeterministic bits. Assigning FALSE to all of them satisfies the constraints, so no
// behavior or overflow of the original system is lost.
func (m *Monitor) addConstraints() {
	c, inLoop := m.Circuit, m.inLoop.Next
	started := m.newBit()
	m.writeLastBit(&m.common, circuit.True)
	for i, property := range m.spec.Properties {
		m.Expandable = c.And(m.Expandable, c.Any(started.Now, m.selected[i].Now.Not(), m.encodeCondition(property.Start, m.encodeStutterLeaf)))
	}
	m.Allowed = c.And(m.Allowed, c.Implies(m.inLoop.Now, inLoop))
	for i, obligation := range m.spec.Obligations {
		m.Allowed = c.And(m.Allowed, c.Implies(m.pending[i].Now, c.Ite(inLoop, m.pending[i].Next, m.encodeCondition(obligation.Step, m.encodeStepLeaf))))
	}
	for i, set := range m.spec.AcceptanceSets {
		m.Allowed = c.And(m.Allowed, c.Iff(m.visited[i].Next, c.And(inLoop, c.Or(m.visited[i].Now, m.encodeCondition(set, m.encodeStepLeaf)))))
	}
}

// addShadowState adds a copy of the previous state, which stops changing when the loop starts. It returns the literal
// that the state equals the copy.
func (m *Monitor) addShadowState() (equalsShadow circuit.Lit) {
	c, equalsShadow := m.Circuit, circuit.True
	for _, bit := range m.original.Bits {
		shadow := m.newBit()
		m.writeLastBit(&m.common, c.Ite(m.inLoop.Now, shadow.Now, bit.Now))
		equalsShadow = c.And(equalsShadow, c.Iff(shadow.Now, bit.Now))
	}
	for _, n := range m.original.Ints {
		shadow := circuit.StateInt{Now: c.IntVar(), Next: c.IntVar()}
		m.common.IntWrites = append(m.common.IntWrites, circuit.IntWrite{Int: len(m.Ints), Value: c.IteInt(m.inLoop.Now, shadow.Now, n.Now)})
		m.Ints, equalsShadow = append(m.Ints, shadow), c.And(equalsShadow, c.Eq(shadow.Now, n.Now))
	}
	return equalsShadow
}

func (m *Monitor) addChecks(equalsShadow circuit.Lit) {
	c := m.Circuit
	encodeLoopLeaf := func(kind temporal.Kind, set int) circuit.Lit {
		return c.Ite(m.inLoop.Now, m.visited[set].Now, m.encodeStutterLeaf(kind, set))
	}
	closed := c.Implies(m.inLoop.Now, equalsShadow)
	for i, obligation := range m.spec.Obligations {
		closed = c.And(closed, c.Implies(m.pending[i].Now, m.encodeCondition(obligation.Loop, encodeLoopLeaf)))
	}
	for _, selected := range m.selected {
		m.Checks = append(m.Checks, circuit.Check{CheckPoint: circuit.OnExpand, Bad: c.And(selected.Now, closed)})
	}
}

// projectTrace removes the bits and integers of the monitor from trace.
func (m *Monitor) projectTrace(trace circuit.Trace) circuit.Trace {
	trace.States = slices.Clone(trace.States)
	for i, state := range trace.States {
		trace.States[i] = circuit.State{Bits: state.Bits[:len(m.original.Bits)], Ints: state.Ints[:len(m.original.Ints)]}
	}
	return trace
}

// ProjectOverflow returns failure as a failure of the original system if it is a domain overflow, and nil if it is a
// lasso.
func (m *Monitor) ProjectOverflow(failure *engine.CircuitFailure) *engine.CircuitFailure {
	if failure.Check >= len(m.overflowChecks) {
		return nil
	}
	return &engine.CircuitFailure{Check: m.overflowChecks[failure.Check], Trace: m.projectTrace(failure.Trace)}
}

// ProjectLasso returns the lasso that failure describes, without its states, and its trace in the original system.
func (m *Monitor) ProjectLasso(failure *engine.CircuitFailure) (engine.Failure, circuit.Trace) {
	lasso := engine.Failure{Cause: engine.Lasso, Check: failure.Check - len(m.overflowChecks)}
	for i, state := range failure.Trace.States {
		if !state.Bits[m.inLoopIndex] {
			lasso.Loop = i
		}
	}
	return lasso, m.projectTrace(failure.Trace)
}
