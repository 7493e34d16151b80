package transition

import (
	"errors"
	"math/big"
	"slices"

	"bmc/circuit"
)

// Inputs gives the value of an input variable of the machine in one step. Step zero is Init.
type Inputs func(step int, input Lit) *big.Int

// Trace executes the original system for depth steps with the given inputs of the machine. A step that selects no
// choice repeats its state, with -1 as its update. If a fault is selected, the trace ends with it.
func (m *Machine) Trace(depth int, inputs Inputs) (circuit.Trace, error) {
	var trace circuit.Trace
	sys := m.System
	state := sys.NewState()
	step, updates := &m.Init, sys.Init
	for i := 0; i <= depth; i++ {
		chosen := slices.IndexFunc(step.Choices, func(c Choice) bool { return inputs(i, c.Selector).Sign() != 0 })
		move := circuit.Move{Update: -1}
		switch {
		case chosen < 0 && i == 0:
			return trace, errors.New("the solver's model has no initial state")
		case chosen >= 0 && step.Choices[chosen].Update < 0:
			return m.appendFault(trace, step.Choices[chosen].Fault, inputs)
		case chosen >= 0:
			move.Update = step.Choices[chosen].Update
			update := &updates[move.Update]
			move.Inputs = m.readInputs(i, inputs, update)
			values := sys.Circuit.Evaluate(sys.AssignState(state), move.Inputs)
			if !values.Lit(update.Guard) {
				return trace, errors.New("the solver's model takes a step that is not enabled")
			}
			state = update.Apply(state, values)
		}
		trace.States, trace.Moves = append(trace.States, state), append(trace.Moves, move)
		step, updates = &m.Next, sys.Updates
	}
	return trace, nil
}

// appendFault ends trace with the first update that raises fault.
func (m *Machine) appendFault(trace circuit.Trace, fault circuit.Fault, inputs Inputs) (circuit.Trace, error) {
	sys, step := m.System, len(trace.States)
	updates, assignments := sys.Init, []circuit.Assignment{}
	if step > 0 {
		updates, assignments = sys.Updates, append(assignments, sys.AssignState(trace.States[step-1]))
	}
	for i := range updates {
		assignments = append(assignments, m.readInputs(step, inputs, &updates[i]))
	}
	values := sys.Circuit.Evaluate(assignments...)
	for i := range updates {
		if values.Lit(updates[i].Faults[fault]) {
			trace.Moves = append(trace.Moves, circuit.Move{Update: i, Inputs: m.readInputs(step, inputs, &updates[i])})
			return trace, nil
		}
	}
	return trace, errors.New("the solver's model raises no fault")
}

// readInputs reads the inputs of update. Inputs outside the cone of influence are zero.
func (m *Machine) readInputs(step int, inputs Inputs, update *circuit.Update) circuit.Assignment {
	assignment := circuit.Assignment{}
	read := func(input Lit) {
		if l, ok := m.images.Image(input); ok {
			assignment[input.Node()] = inputs(step, l)
		}
	}
	for _, input := range update.Inputs {
		read(input)
	}
	for _, input := range update.IntInputs {
		read(Lit(input))
	}
	return assignment
}
