package circuit

import (
	"math/big"
	"slices"
)

// System is a transition system as guarded updates. Several engines read it at once, so none may add to its Circuit.
type System struct {
	Circuit *Circuit
	Bits    []StateBit
	Ints    []StateInt
	// Groups hold in every state, Now and Next. Gate simplification relies on that, so a solver must assert them.
	Groups []Group

	// Init generates the initial states. Its updates read only inputs, and the bits that they do not write are zero.
	Init []Update
	// Updates generate the successors. The bits that an update does not write keep their values.
	Updates []Update

	// A state that is not Expandable (over Now), or that was reached by a step that is not Allowed (over Now and
	// Next), is checked, but is not counted and has no successors.
	Expandable, Allowed Lit

	// Checks are in order of precedence: of the failures at the smallest depth, the first one listed is reported.
	Checks []Check
	// Observed holds further conditions over Now and Next that the caller requested.
	Observed []Lit
}

// StateBit is one bit of the state: a variable for its value, and one for its value after a step.
type StateBit struct{ Now, Next Lit }

// StateInt is one integer of the state.
type StateInt struct{ Now, Next Term }

// Group is a contiguous range of state bits of which at most one is set, or exactly one if Exact.
type Group struct {
	First, Len int
	Exact      bool
}

// Update is a guarded assignment that generates a state. Its literals read Now and its own unconstrained inputs.
type Update struct {
	// Action is the index of the caller's action that the update belongs to.
	Action    int
	Inputs    []Lit
	IntInputs []Term
	// Guard is true when the update is enabled. The generated state then satisfies the Groups.
	Guard     Lit
	Writes    []Write
	IntWrites []IntWrite
	// Faults are raised whether or not Guard holds. A fault is a failure at the depth of the state being generated.
	Faults [NumFaults]Lit
}

// Write sets Bits[Bit].
type Write struct {
	Bit   int
	Value Lit
}

// IntWrite sets Ints[Int].
type IntWrite struct {
	Int   int
	Value Term
}

// Fault is a way in which an update can fail.
type Fault uint8

// The faults.
const (
	Overflow Fault = iota // the encoding cannot represent the result, and must be widened
	Assertion
	Error
	NumFaults
)

// CheckPoint is the point of a search at which a Check is evaluated.
type CheckPoint uint8

// The check points.
const (
	OnFault   CheckPoint = iota // an update of Init or of an expanded state raises Check.Fault; Bad is unused
	OnState                     // Bad, over Now, in every state
	OnInitial                   // Bad, over Now, in every initial state
	OnStep                      // Bad, over Now and Next, on every step, at the depth of the step's target
	OnExpand                    // Bad, over Now, in every state that is to be expanded, at that state's own depth
)

// Check is a failure condition. Bad reads no inputs.
type Check struct {
	CheckPoint CheckPoint
	Fault      Fault
	Bad        Lit
	// IsOverflowCheck is set if Bad, like the Overflow fault, means that the encoding must be widened, not that the
	// spec fails.
	IsOverflowCheck bool
}

// DetectsOverflow reports whether the check is specific to this encoding. An engine that uses another encoding cannot
// show that it holds.
func (c Check) DetectsOverflow() bool {
	return c.IsOverflowCheck || c.CheckPoint == OnFault && c.Fault == Overflow
}

// State gives a value to each of a system's Bits and Ints.
type State struct {
	Bits []bool
	// Ints are shared, and must not be modified.
	Ints []*big.Int
}

// Move is an update, by its index in Init or Updates, with values for its inputs.
type Move struct {
	Update int
	Inputs Assignment
}

// Trace is a behavior. Moves[i] generates States[i]; one further move, if present, raises a fault. An engine that
// receives its initial states from the caller leaves Moves[0] zero.
type Trace struct {
	States []State
	Moves  []Move
}

// NewState returns the state in which every bit is false and every integer is zero.
func (s *System) NewState() State {
	return State{Bits: make([]bool, len(s.Bits)), Ints: slices.Repeat([]*big.Int{zero}, len(s.Ints))}
}

// AssignState assigns state to the system's Now variables.
func (s *System) AssignState(state State) Assignment {
	assignment := make(Assignment, len(s.Bits)+len(s.Ints))
	for i, bit := range s.Bits {
		assignment.SetBool(bit.Now.Node(), state.Bits[i])
	}
	for i, n := range s.Ints {
		assignment[n.Now.Node()] = state.Ints[i]
	}
	return assignment
}

// HasIntegers reports whether the circuit has integer terms: in the state, in an input, or for an operation whose range
// was too wide to enumerate.
func (s *System) HasIntegers() bool {
	return slices.ContainsFunc(s.Circuit.nodes, func(n Node) bool { return n.Op > OpAnd })
}
