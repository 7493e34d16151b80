package bmc

import (
	"math/rand/v2"
	"time"
)

// DefaultSimulationSteps is the length of a simulated behavior unless the user gives another, as in TLC.
const DefaultSimulationSteps = 100

// simulationGracePeriod is the time after its timeout that a simulation gets for its counterexample and postconditions.
const simulationGracePeriod = 5 * time.Second

// NewSeed returns a random value for Options.Seed that is short enough to type.
func NewSeed() int64 { return rand.Int64N(1e9) }

// withSimulationDeadline turns the timeout of a simulation into its regular end. Only the work after that can time out.
func (o Options) withSimulationDeadline() Options {
	if o.Simulation != nil && o.Timeout > 0 {
		o.simulationDeadline = time.Now().Add(o.Timeout)
		o.Timeout += simulationGracePeriod
	}
	return o
}
