// Package registry lists the search engines. It is the only package that names them: to add an engine, write its
// package and add one entry here.
package registry

import (
	"bmc/engine"
	"bmc/engine/bitparallel"
	"bmc/engine/ic3"
	"bmc/engine/interpreter"
	"bmc/engine/lasso/graph"
	"bmc/engine/unroll"
)

const (
	solverBased   = engine.Exhaustive | engine.UsesSolver
	explicitState = engine.Exhaustive | engine.EnumeratesStates
)

// Engines holds every engine, the simplest of each kind first. It is read-only.
var Engines = engine.Registry{
	{Name: "unroll", Capabilities: solverBased | engine.FindsLassos, SearchCircuit: unroll.Run},
	{Name: "ic3", Capabilities: solverBased | engine.FindsLassos | engine.FindsInvariants, SearchCircuit: ic3.Run},
	{Name: "bfs", Capabilities: explicitState | engine.FindsLassos, SearchCircuit: bitparallel.Run, SearchCircuitLassos: bitparallel.SearchLassos},
	{Name: "interpret", Capabilities: explicitState | engine.FindsLassos | engine.FollowsTLCOrder, SearchModel: interpreter.Run, SearchLassos: graph.Run},
}

// FindName returns the name of the first engine that has the required capabilities. There must be one.
func FindName(required engine.Capabilities) string { return Engines.Filter(required)[0].Name }
