// Package transition converts the guarded updates of a circuit.System to one total transition relation over latches,
// and unrolls it.
package transition

import (
	"slices"

	"bmc/circuit"
)

// Lit is a circuit literal. For an integer latch it holds the bits of a Term.
type Lit = circuit.Lit

// Machine is a system reduced to its cone of influence, with every check converted to a condition on one state. It is
// immutable.
type Machine struct {
	System  *circuit.System
	Circuit *circuit.Circuit
	// Latches are the state, with the Booleans first. Latch i is node i+1 of the circuit: see Latch and Index.
	Latches      []Origin
	BooleanCount int
	// Groups hold in every state. Gate simplification relies on that, so a solver must assert them.
	Groups []Group
	// Init reads only inputs. When Next selects no choice, the system's state is unchanged.
	Init, Next Step
	// Checks match System.Checks.
	Checks []Check
	// Expandable is true in a state that may have successors.
	Expandable Lit

	images *circuit.Copier // from the system's circuit
}

// Origin is a latch's index in System.Bits, or in System.Ints, or else Monitor.
type Origin int

// Monitor is the origin of a latch that records a fault, a failed step check, or a step that was not allowed. It is
// false in every expandable state that precedes the first failure.
const Monitor Origin = -1

// Latch is the variable of latch i.
func Latch(i int) Lit { return Lit(i+1) << 1 }

// Index is the latch that l is a literal of. For any other literal it is out of range.
func Index(l Lit) int { return l.Node() - 1 }

// Group is a set of latches of which at most one is true, or exactly one if Exact.
type Group struct {
	Members []Lit
	Exact   bool
}

// Step generates a state. At most one of its choices is selected, and only if its guard holds.
type Step struct {
	Choices []Choice
	Values  []Lit // by latch
}

// Choice is an update, or the raising of a fault, which sets a monitor and changes nothing else.
type Choice struct {
	Update         int // index into System.Init or System.Updates, or -1 for a fault
	Fault          circuit.Fault
	Selector       Lit             // an input
	GuardConjuncts []Lit           // the conjuncts of its guard
	Writes         []circuit.Write // to Boolean latches, by index; only for Next
}

// Check is a failure as a condition on the state at its depth.
type Check struct {
	// InitFault, over Init's inputs, is a failure at depth zero whether or not Init generates a state.
	InitFault Lit
	// Initial applies at depth zero, and Bad at every depth.
	Initial, Bad Lit
}

// Bit returns System.Bits[i] as a literal of a latch or a constant, and false if it is outside the cone of influence.
func (m *Machine) Bit(i int) (Lit, bool) { return m.images.Image(m.System.Bits[i].Now) }

// HasIntegers reports whether the machine has integer terms.
func (m *Machine) HasIntegers() bool {
	for node := range m.Circuit.Len() {
		if m.Circuit.At(node).Op >= circuit.OpIntConst {
			return true
		}
	}
	return false
}

// maxGuardConjuncts prevents a large conjunction that many guards share from being expanded in each of them.
const maxGuardConjuncts = 24

// splitConjuncts splits guard at its topmost AND gates.
func splitConjuncts(c *circuit.Circuit, guard Lit) []Lit {
	var leaves []Lit
	for queue := []Lit{guard}; len(queue) > 0; queue = queue[1:] {
		l := queue[0]
		if n := c.At(l.Node()); n.Op == circuit.OpAnd && !l.Negated() && len(leaves)+len(queue) < maxGuardConjuncts {
			queue = append(queue, n.A, n.B)
		} else if l != circuit.True && !slices.Contains(leaves, l) {
			leaves = append(leaves, l)
		}
	}
	return leaves
}
