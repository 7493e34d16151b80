// Package engine defines what a search engine is: the Registry that lists the engines, the Task that each receives,
// and the Outcome that it returns. Package scheduler runs them.
//
// The depth of a failure is the smallest bound at which it is detected: its number of steps, plus one for an error
// that is raised while the successors of a state are computed.
package engine

import (
	"context"
	"iter"
	"slices"
	"sync"

	"bmc/circuit"
	"bmc/circuit/lemma"
	"bmc/circuit/permutation"
	"bmc/circuit/transition"
	"bmc/tla/ir"
	"bmc/tla/temporal"
)

// Auto is the engine name that selects every engine of a Registry.
const Auto = "auto"

// Capabilities is a set of properties of an engine. The scheduler and the tools select engines by these, not by name.
type Capabilities uint

// The capabilities.
const (
	// Exhaustive engines cover every behavior, one depth at a time. Only they can mark a depth safe or return a pass,
	// and their failures are shortest.
	Exhaustive Capabilities = 1 << iota
	// EnumeratesStates engines visit states one by one on several workers, and report their Progress.
	EnumeratesStates
	// FollowsTLCOrder engines visit states in TLC's order when they run alone.
	FollowsTLCOrder
	// UsesSolver engines query one solver, and so use one worker.
	UsesSolver
	// FindsInvariants engines prove by an inductive invariant, and return it in Outcome.Invariant.
	FindsInvariants
	// FindsLassos engines check liveness properties. One that UsesSolver runs SearchCircuit on the circuit of a monitor.
	FindsLassos
)

// Has reports whether c includes all of required.
func (c Capabilities) Has(required Capabilities) bool { return c&required == required }

// Engine describes one search method. It sets either SearchModel or SearchCircuit.
type Engine struct {
	// Name is the value of --engine that selects it.
	Name string
	Capabilities
	// SearchModel searches for safety failures with the evaluator.
	SearchModel func(context.Context, *ir.Model, Task) (Outcome[Failure], error)
	// SearchLassos searches for liveness failures with the evaluator. It goes with SearchModel and FindsLassos.
	SearchLassos func(context.Context, *temporal.Spec, Task) (Outcome[Failure], error)
	// SearchCircuit searches an encoding. The circuit has no inputs if the engine EnumeratesStates.
	SearchCircuit CircuitSearch
	// SearchCircuitLassos searches an encoding for lassos. It goes with SearchCircuit, EnumeratesStates and FindsLassos.
	SearchCircuitLassos CircuitSearch
}

// CircuitSearch searches a circuit for a failure. No goroutine or process that it starts may outlive it.
type CircuitSearch func(context.Context, *CircuitProblem, Task) (Outcome[CircuitFailure], error)

// CircuitProblem is a transition system, and what the engines that search it share. They must not modify System.
type CircuitProblem struct {
	System *circuit.System
	// InitialStates replaces System.Init for an engine that EnumeratesStates.
	InitialStates iter.Seq[circuit.State]
	// Action, if not nil, lets an engine that EnumeratesStates replace a state with another of its orbit. The states of a
	// failure then need not be a behavior.
	Action *permutation.Action
	// ViewBits, if not nil, lets such an engine merge the states that agree in those System.Bits for which it is true.
	ViewBits []bool
	// ExpectsOverflow is true if it is worth looking ahead for a domain overflow.
	ExpectsOverflow bool
	// Liveness is set for Engine.SearchCircuitLassos. System then has only overflow checks, and Observed holds the atoms,
	// with False for each that IsDerived.
	Liveness *temporal.Spec
	// GetLemmaDatabase returns the transition relation of System and its lemmas. The first call builds the relation.
	GetLemmaDatabase func() *lemma.Database
}

// NewCircuitProblem returns the problem of searching system.
func NewCircuitProblem(system *circuit.System) *CircuitProblem {
	buildDatabase := func() *lemma.Database { return lemma.NewDatabase(transition.Flatten(system)) }
	return &CircuitProblem{System: system, GetLemmaDatabase: sync.OnceValue(buildDatabase)}
}

// Registry lists engines in order of preference.
type Registry []Engine

// ListNames returns Auto, followed by the name of each engine.
func (r Registry) ListNames() []string {
	names := []string{Auto}
	for _, e := range r {
		names = append(names, e.Name)
	}
	return names
}

// Select returns the engine with the given name, or every engine for Auto. It is empty for an unknown name.
func (r Registry) Select(name string) Registry {
	return slices.DeleteFunc(slices.Clone(r), func(e Engine) bool { return name != Auto && e.Name != name })
}

// Filter returns the engines that have all the required capabilities.
func (r Registry) Filter(required Capabilities) Registry {
	return slices.DeleteFunc(slices.Clone(r), func(e Engine) bool { return !e.Has(required) })
}
