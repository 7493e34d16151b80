// Package symbolic is the algebra of symbolic TLA+ values: unions of concrete values, integer terms, sets and functions
// under circuit guards. It depends on values and circuits, but not on syntax.
package symbolic

import (
	"bmc/circuit"
	"bmc/tla/value"
)

// Lit is a condition in the circuit.
type Lit = circuit.Lit

// The constant conditions.
const (
	False = circuit.False
	True  = circuit.True
)

// Algebra builds symbolic values in one circuit, and collects the conditions under which its operations fail.
type Algebra struct {
	*circuit.Circuit
	Store *value.Store
	// Integers allows integer terms, which only an SMT solver can take.
	Integers bool
	// PrefersTerms is set if all but the narrowest integers of the state are terms. A choice among more than
	// MaxListedInts integers is then a term too.
	PrefersTerms  bool
	MaxListedInts int
	// WideningLevel scales the heuristic limits above which an operation raises an overflow. It is at least 1.
	WideningLevel int
	// Budget is the amount of Work at which operations panic with Abort.
	Budget int
	// SymbolicBranchDepth is the number of enclosing conditions that are not constant.
	SymbolicBranchDepth int
	// OnOverflow is called with the reason for each overflow that an operation may raise.
	OnOverflow func(reason string)
	SymmetryChecks

	checkCanceled func() error
	failures      Failures
	stepCount     int
	nextPoll      int
	lastID        uint32
	constants     map[value.Value]*Value
	equalityCache map[[2]uint32]Lit
}

// Abort is the panic value that ends an encoding early. Cause is nil if the budget is exhausted.
type Abort struct{ Cause error }

// New returns an algebra over a new circuit. It calls checkCanceled periodically, and aborts at its first error.
func New(store *value.Store, checkCanceled func() error) *Algebra {
	return &Algebra{
		Circuit: circuit.New(), Store: store, WideningLevel: 1, checkCanceled: checkCanceled,
		constants: map[value.Value]*Value{}, equalityCache: map[[2]uint32]Lit{},
	}
}

// NewID returns a number that no Value of this algebra has.
func (a *Algebra) NewID() uint32 {
	a.lastID++
	return a.lastID
}

// Work returns the cost so far, in gates and steps of similar cost.
func (a *Algebra) Work() int { return a.stepCount + a.Len() }

// ChargeWork charges n upcoming steps to the budget.
func (a *Algebra) ChargeWork(n int) {
	if a.Work()+n > a.Budget {
		panic(Abort{})
	}
	a.stepCount += n
	if a.stepCount > a.nextPoll {
		a.nextPoll = a.stepCount + 2048
		if err := a.checkCanceled(); err != nil {
			panic(Abort{err})
		}
	}
}

// MaxSizeEstimate is the value at which size estimates saturate.
const MaxSizeEstimate = 1 << 40

// MultiplySizes multiplies size estimates with saturation.
func MultiplySizes(a, b int) int {
	if a != 0 && b > MaxSizeEstimate/a {
		return MaxSizeEstimate
	}
	return a * b
}
