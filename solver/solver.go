// Package solver decides formulas over a circuit, with Z3 or with the embedded SAT solver.
package solver

import (
	"errors"

	"bmc/circuit"
)

// ErrNeedsZ3 is returned when a formula with integers is given to the embedded solver.
var ErrNeedsZ3 = errors.New("wide or unbounded integers need Z3: install it (for example `apt install z3` or `brew install z3`) and use --solver z3")

// Solver is an incremental solver over the literals of one circuit, which may grow between calls.
type Solver interface {
	// Add asserts a clause.
	Add(clause ...circuit.Lit)
	// Freeze is a hint that gates built later will read lits.
	Freeze(lits ...circuit.Lit)
	// Solve reports whether the clauses and the assumptions are satisfiable. An unknown result is an error: the
	// context's cause, or the failure of Z3.
	Solve(assumptions ...circuit.Lit) (bool, error)
	// Model returns the values of the circuit's variables after a satisfiable query.
	Model() (circuit.Assignment, error)
	// Core returns, after an unsatisfiable query, a subset of its assumptions that is unsatisfiable.
	Core() ([]circuit.Lit, error)
	// Close releases the solver. No process outlives it.
	Close()
}
