package encode

import (
	"iter"
	"slices"
	"strings"

	"bmc/circuit"
	"bmc/circuit/permutation"
	"bmc/encode/layout"
	"bmc/encode/symbolic"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/value"
)

// Encoding is a model as a transition system, with the data to decode its states into TLA+ values.
type Encoding struct {
	System *circuit.System
	// CheckOrigins has the origin of each of System.Checks.
	CheckOrigins []CheckOrigin
	// Action is nil unless the encoder has a symmetry group.
	Action *permutation.Action

	model       *ir.Model
	layout      *layout.Layout
	initial     []value.Value
	initChoices *choices
	actions     []encodedAction // by index in the model
	gates       []int
	// observedChecks has the indices of the checks that fail where an observed expression fails to evaluate.
	observedChecks []int
	work           int
	overflowCause  *source.Error
	// isStale is set if the shapes widened during the build. deadlockMayBeSpurious is set if the deadlock check tries
	// witnesses only.
	isStale, deadlockMayBeSpurious bool
}

// encodedAction describes the updates of an action. They also stand for the count-1 actions that follow it.
type encodedAction struct {
	choices *choices
	count   int
}

// Decode returns the TLA+ state that a circuit state represents.
func (e *Encoding) Decode(state circuit.State) eval.State { return e.layout.Decode(state) }

// InitialStates lists the initial states of an encoding made with Options.Enumerate. It reuses the State.
func (e *Encoding) InitialStates() iter.Seq[circuit.State] {
	return func(yield func(circuit.State) bool) {
		packer, width := e.layout.NewPacker(), len(e.model.Vars)
		for state := range slices.Chunk(e.initial, max(width, 1)) {
			if !yield(packer.Pack(state[:width])) {
				return
			}
		}
	}
}

// BitFormulas returns, for each state bit, a TLA+ predicate that holds when it is set, or "" if there is none.
func (e *Encoding) BitFormulas() []string {
	names := make([]string, len(e.model.Vars))
	for i, v := range e.model.Vars {
		names[i] = v.Name
	}
	return e.layout.Formulas(names)
}

// VariableBits is the number of state bits of each variable.
func (e *Encoding) VariableBits() []int { return e.layout.Bits }

// ActionGates is the number of gates that each action added to those before it.
func (e *Encoding) ActionGates() []int { return e.gates }

// decodeChoices returns, for each set with an unexpanded choice in the i-th transition of trace, the chosen elements.
func (e *Encoding) decodeChoices(trace circuit.Trace, i int) map[*ir.Expr][]value.Value {
	move, c, now := trace.Moves[i], e.initChoices, circuit.Assignment{}
	if i > 0 {
		c, now = e.actions[e.System.Updates[move.Update].Action].choices, e.System.AssignState(trace.States[i-1])
	}
	if c.countUnexpanded() == 0 {
		return nil
	}
	valuation := e.System.Circuit.Evaluate(now, move.Inputs)
	chosen := map[*ir.Expr][]value.Value{}
	for set, candidates := range c.unexpanded {
		candidates = slices.Clone(candidates)
		for _, table := range c.expanded[set] {
			for _, entry := range table.Entries {
				candidates = append(candidates, entry.Key)
			}
		}
		var concrete []value.Value
		for _, v := range candidates {
			if element := symbolic.Concretize(e.model.Store, v, valuation); element != value.None {
				concrete = append(concrete, element)
			}
		}
		chosen[set] = e.model.Store.Elems(e.model.Store.Set(concrete))
	}
	return chosen
}

// maxReplayedSetSize is the size above which replay skips a set that the trace made no choice from.
const maxReplayedSetSize = 1 << 16

// Choosers restricts the evaluator's choices to those of each transition of the trace. One additional Chooser applies
// to the successors of the last state. The choosers are for an evaluator on store, which is the model's store or the one
// that it was forked from. They keep no reference to e.
func (e *Encoding) Choosers(trace circuit.Trace, store *value.Store) []eval.Chooser {
	if e.initChoices == nil {
		return nil
	}
	choosers, importer := make([]eval.Chooser, len(trace.States)+1), store.NewImporter(e.model.Store)
	for i := range choosers {
		var chosen map[*ir.Expr][]value.Value
		if i < len(trace.Moves) {
			chosen = e.decodeChoices(trace, i)
		}
		for set, elements := range chosen {
			chosen[set] = importer.ImportAll(elements)
		}
		choosers[i] = func(set *ir.Expr, elements value.Value) ([]value.Value, bool) {
			if tried, ok := chosen[set]; ok {
				return tried, true
			}
			size, finite := store.Size(elements)
			return nil, !finite || size > maxReplayedSetSize
		}
	}
	return choosers
}

// WithoutObservedChecks returns System with the checks disabled that only a search that reads System.Observed needs.
func (e *Encoding) WithoutObservedChecks() *circuit.System {
	system := *e.System
	system.Checks = slices.Clone(system.Checks)
	for _, i := range e.observedChecks {
		system.Checks[i].Bad = circuit.False
	}
	return &system
}

// IsObservedCheck reports whether the check with the given index fails where an observed expression fails to evaluate.
func (e *Encoding) IsObservedCheck(index int) bool { return slices.Contains(e.observedChecks, index) }

// DeadlockMayBeSpurious reports whether the deadlock check tries some choices only, so that BuildSuccessorQuery must
// confirm its failure.
func (e *Encoding) DeadlockMayBeSpurious() bool { return e.deadlockMayBeSpurious }

// BuildSuccessorQuery returns a system that starts in state and fails at depth 1 exactly if the state has a successor
// or a fault. It returns nil when the encoding's own deadlock check is exact. It adds nodes to the circuit, so no
// engine may be running.
func (e *Encoding) BuildSuccessorQuery(state circuit.State) *circuit.System {
	if !e.deadlockMayBeSpurious {
		return nil
	}
	start := circuit.Update{Guard: circuit.True}
	for i, set := range state.Bits {
		start.Writes = append(start.Writes, circuit.Write{Bit: i, Value: circuit.Const(set)})
	}
	for i, n := range state.Ints {
		start.IntWrites = append(start.IntWrites, circuit.IntWrite{Int: i, Value: e.System.Circuit.BigIntConst(n)})
	}
	sys := *e.System
	sys.Init = []circuit.Update{start}
	sys.Checks = []circuit.Check{{CheckPoint: circuit.OnFault, Fault: circuit.Overflow}, {CheckPoint: circuit.OnFault, Fault: circuit.Error}, {CheckPoint: circuit.OnStep, Bad: circuit.True}}
	return &sys
}

func collapseWhitespace(text string) string { return strings.Join(strings.Fields(text), " ") }
