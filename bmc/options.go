package bmc

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"time"

	"bmc/engine"
	"bmc/engine/registry"
	"bmc/tla/coverpoint"
	"bmc/tla/modules"
	"bmc/tla/pluscal"
)

// DefaultSteps is the default bound. MaxSteps and MaxWorkers are the largest bound and worker count that a check
// accepts.
const (
	DefaultSteps = 10
	MaxSteps     = 100_000
	MaxWorkers   = 4096
)

// Bound limits the depth of a check. The zero Bound is DefaultSteps rather than 0 steps, so that omitting it still
// gives a meaningful check.
type Bound struct {
	offsetFromDefault int
	unbounded         bool
}

// Steps returns the bound that covers every behavior of at most k steps.
func Steps(k int) Bound { return Bound{offsetFromDefault: k - DefaultSteps} }

// Unbounded asks for a proof for every depth, or a shortest counterexample.
func Unbounded() Bound { return Bound{unbounded: true} }

// Steps returns the number of steps, and whether the bound is finite.
func (b Bound) Steps() (k int, bounded bool) {
	if b.unbounded {
		return engine.Unbounded, false
	}
	return b.offsetFromDefault + DefaultSteps, true
}

// Options says what to check, and how. Only Spec is required.
type Options struct {
	// Spec is the path of a .tla file, or the name of a built-in model.
	Spec string
	// Config is the path of a TLC configuration. The default is the spec's path with .cfg.
	Config string
	// Set overrides constants, each as NAME=EXPR.
	Set []string
	// Invariants, if any, are names or state predicates that are checked instead of the config's invariants and properties.
	Invariants []string
	// Lib lists further directories to search for modules.
	Lib []string
	// TLCSearchOrder searches for modules and for Config as TLC does: first in the working directory if Spec is a
	// relative path, and first in the spec's directory if it is absolute.
	TLCSearchOrder bool
	// PlusCal is one of PlusCalModes, and defaults to "auto". It chooses between an algorithm and its translation.
	PlusCal string
	// FS, if set, is the file system from which Spec and Config are read instead of the disk.
	FS fs.FS

	Bound Bound
	// Deepen, if above zero, continues a pass beyond Bound for at most this long. Result.Bound is then the depth reached.
	Deepen time.Duration
	// Vacuity warns of the actions and antecedents that a pass did not exercise. Check always sets it.
	Vacuity bool
	// Strict lets that analysis take as long as it needs, and gives a pass with any warning the exit code ExitMismatch.
	Strict     bool
	NoDeadlock bool
	// SafetyOnly omits the liveness part of each property, and lists it in Result.Skipped.
	SafetyOnly bool
	// TrustConfig applies the config's SYMMETRY and VIEW without verifying them, as TLC does, so a wrong one can hide a
	// failure. Result.Trusted lists those that were applied.
	TrustConfig bool
	// CountStates disables the verified reductions and the omission of a large last level, so that an engine which
	// enumerates states counts all of them.
	CountStates bool

	SessionOptions

	// Engine is one of Engines, and Solver one of Solvers. Both default to "auto".
	Engine, Solver string
	// Workers defaults to the number of cores.
	Workers int
	// Timeout, if above zero, ends the check with the depth that it has completed.
	Timeout time.Duration
	// Memory is the number of bytes, in the whole process and its solvers, beyond which the search moves to the
	// disk or, if it cannot, the check ends likewise. It defaults to DefaultMemory.
	Memory uint64
	Disk   DiskOptions

	// Stats asks for Result.Stats, and ShowInvariant for Result.Invariant, which may take a second search.
	Stats, ShowInvariant bool
	// Explain controls the analysis of a counterexample.
	Explain ExplainOptions
	// KeepEncoding asks for Result.Encoding.
	KeepEncoding bool

	// Output receives what the spec prints with Print and PrintT.
	Output io.Writer
	// OnLoad, if set, is called before the search with the paths of the input files, also if loading failed. If it
	// returns an error, the check ends with that as a usage error.
	OnLoad func(inputs []string) error
	// OnInputs, if set, is called before OnLoad with everything that loading read or looked for, and its error.
	OnInputs func(inputs modules.Inputs, err error)
	// OnNotice, if set, receives messages such as that the search has moved to the disk. Any goroutine may call it.
	OnNotice func(message string)
	// Progress is called several times a second, on the caller's goroutine, until the check returns.
	Progress func(Progress)

	// recorder and skipsLint are for the searches that follow a check.
	recorder  *coverpoint.Recorder
	skipsLint bool
	// simulationDeadline is zero unless a simulation has a timeout.
	simulationDeadline time.Time
}

// Progress is the status of a running check.
type Progress struct {
	Depth   int // the largest completed depth, or -1
	Elapsed time.Duration
	// States is the number of distinct states that the furthest running search has found, and Frontier the number in its
	// last complete level. Both are zero while no engine enumerates states, and fall when a search restarts.
	States, Frontier int64
	// Memory is the resident size of the process and its solvers, in bytes.
	Memory uint64
}

// Engines lists the values of Options.Engine.
func Engines() []string {
	return registry.Engines.ListNames()
}

// PlusCalModes lists the values of Options.PlusCal.
func PlusCalModes() []string {
	return []string{string(pluscal.Auto), string(pluscal.Algorithm), string(pluscal.Translation)}
}

// Solvers lists the values of Options.Solver.
func Solvers() []string { return []string{"auto", "z3", "embedded"} }

// UsageError reports options or arguments that are invalid for every spec.
type UsageError struct{ error }

func (e *UsageError) Unwrap() error { return e.error }

// NewUsageError returns a UsageError with a formatted message.
func NewUsageError(format string, args ...any) error { return &UsageError{fmt.Errorf(format, args...)} }

// Validate reports the first option that is out of range.
func (o Options) Validate() error {
	switch k, bounded := o.Bound.Steps(); {
	case k < 0:
		return NewUsageError("the depth cannot be negative: %d", k)
	case bounded && k > MaxSteps:
		return NewUsageError("the depth %d is above the limit of %d; `bmc prove` has no bound", k, MaxSteps)
	case o.Workers < 0 || o.Workers > MaxWorkers:
		return NewUsageError("the number of workers must be from 1 to %d: %d", MaxWorkers, o.Workers)
	case o.Simulation != nil && (!bounded || o.Simulation.Runs < 0):
		return NewUsageError("a simulation needs a depth, and a number of runs that is not negative")
	case slices.Contains(o.AllowWrite, ""):
		return NewUsageError("--allow-write needs a directory")
	case o.Timeout < 0:
		return NewUsageError("the timeout cannot be negative: %s", o.Timeout)
	case o.Engine != "" && !slices.Contains(Engines(), o.Engine):
		return NewUsageError("unknown engine %q: choose from %s", o.Engine, strings.Join(Engines(), ", "))
	case o.PlusCal != "" && !slices.Contains(PlusCalModes(), o.PlusCal):
		return NewUsageError("unknown PlusCal mode %q: choose from %s", o.PlusCal, strings.Join(PlusCalModes(), ", "))
	case o.Solver != "" && !slices.Contains(Solvers(), o.Solver):
		return NewUsageError("unknown solver %q: choose from %s", o.Solver, strings.Join(Solvers(), ", "))
	}
	return o.validateDisk()
}

// WorkerCount returns the number of workers that a check with these options uses.
func (o Options) WorkerCount() int { return cmp.Or(o.Workers, runtime.GOMAXPROCS(0)) }

func (o Options) withDefaults() Options {
	o.Engine, o.Solver, o.Workers = cmp.Or(o.Engine, engine.Auto), cmp.Or(o.Solver, "auto"), o.WorkerCount()
	if o.Memory == 0 {
		o.Memory = DefaultMemory()
	}
	o.Memory = min(o.Memory, getAddressSpaceBudget()) // beyond it, the process could end without a verdict
	return o
}
