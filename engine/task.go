package engine

import (
	"context"
	"io"
	"sync"

	"bmc/circuit"
	"bmc/engine/disk"
	"bmc/internal/throttle"
	"bmc/solver"
	"bmc/tla/coverpoint"
)

// Unbounded is the Bound of a search for a proof.
const Unbounded = coverpoint.AnyDepth

// DiskMode says where a search that enumerates states keeps them.
type DiskMode uint8

// The values of DiskMode.
const (
	InMemory DiskMode = iota
	// MaySpill is InMemory for a check that will be repeated OnDisk if it returns ErrMemory.
	MaySpill
	OnDisk
)

// Task holds the parameters and the resources of one search. Only Depths must not be nil.
type Task struct {
	Bound int
	// Workers is the largest number of workers that Limiter will allow.
	Workers int
	// Depths is shared by the searches for the same failures of the same model.
	Depths *DepthTracker
	// Limiter pauses the search, or reduces its workers, while other searches use the cores.
	Limiter *throttle.WorkerLimiter
	// Memory is the budget from which the search reserves its large allocations.
	Memory *MemoryBudget
	// Disk is the storage of the check, which DiskMode says how to use.
	Disk     *disk.Directory
	DiskMode DiskMode
	// Progress receives the progress of an engine that enumerates states.
	Progress *ProgressTracker
	// Coverage, if not nil, receives the parts of the spec that an engine which enumerates states exercises.
	Coverage *coverpoint.Recorder
	// StartAuxiliary runs work beside this search, as a job that the scheduler counts and that has a Task of its own. Its
	// context is canceled when this search returns.
	StartAuxiliary func(work func(context.Context, Task))

	// ReportLongFailure, if not nil, receives a failure within Bound that an engine with SearchCircuit has found before it
	// has ruled out shorter ones. The search continues.
	ReportLongFailure func(*CircuitFailure)
	// Solver is the backend that the user selected. It pauses with Limiter.
	Solver solver.Backend
	// Output receives what the spec prints.
	Output io.Writer
	// InPortfolio is true if other engines run too. The engine then uses its fastest configuration, such as the
	// embedded solver, instead of its reference one.
	InPortfolio bool
	// TrustConfig lets the scheduler derive Reduction from the model's SYMMETRY and VIEW, which is not sound.
	TrustConfig bool
	// CountsStates disables the verified reductions, under which an outcome has no Levels, and the omission of the last level.
	CountsStates bool
	// SkipsTrial makes the scheduler transform even a small model, for tests of the transformations.
	SkipsTrial bool
	// Reduction says which states an enumerating engine may merge. The scheduler sets it.
	Reduction *Reduction
	// RequiresInvariant disables the optimizations that leave a proof without an Outcome.Invariant.
	RequiresInvariant bool
	// ExportsEncoding keeps the checks of a symmetry group, which can fail where the model does not, out of a solver's circuit.
	ExportsEncoding bool
}

// WaitUntilRunnable blocks while the search is paused and ctx is not canceled. It returns context.Cause(ctx).
func (t Task) WaitUntilRunnable(ctx context.Context) error { return t.Limiter.WaitUntilRunnable(ctx) }

// GetCompleteDepth returns the depth that a search without a failure has covered.
func (t Task) GetCompleteDepth(isProved bool) int {
	if isProved {
		return Unbounded
	}
	return t.Bound
}

// AllowedWorkers returns the number of workers that the search may use now.
func (t Task) AllowedWorkers() int { return min(max(t.Workers, 1), t.Limiter.Workers()) }

// Progress is the status of a search that enumerates states.
type Progress struct {
	// States is the number of distinct states found, including those of the unfinished level.
	States int64
	// Levels are the sizes of the completed levels. They are read-only.
	Levels []int64
	// Fraction is the part of the last completed level that has been expanded.
	Fraction float64
}

// ProgressTracker holds the latest Progress of one search. It is safe for concurrent use.
type ProgressTracker struct {
	mu     sync.Mutex
	latest Progress
}

// Report replaces the latest progress. It does nothing if t is nil.
func (t *ProgressTracker) Report(progress Progress) {
	if t == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.latest = progress
}

// Latest returns the progress that was last reported.
func (t *ProgressTracker) Latest() Progress {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.latest
}

// Outcome is the result of a search. Failure is nil if nothing fails within the bound. A search that cannot continue or
// is canceled returns an error, and the Levels that it completed.
type Outcome[F Failure | CircuitFailure] struct {
	// Failure, from an Exhaustive engine, has the smallest depth and, at that depth, the highest precedence.
	Failure *F
	// Proved is true if nothing fails at any depth.
	Proved bool
	// FairBehavior may be set by a search that proves the liveness properties.
	FairBehavior FairBehavior
	// Invariant, from an engine that FindsInvariants, is inductive together with the system's Groups, and excludes
	// every failure. It is a conjunction of clauses over the Now literals of System.Bits.
	Invariant [][]circuit.Lit
	// Solver names the solver that the outcome depends on, if there is one.
	Solver string
	// Levels counts the new distinct states at each step, if the engine counts them.
	Levels []int64
}

// FairBehavior says whether a model has a fair behavior within its constraints.
type FairBehavior uint8

// The values of FairBehavior.
const (
	FairBehaviorUnknown FairBehavior = iota
	FairBehaviorPresent
	FairBehaviorAbsent
)

// CircuitFailure is a failure of a circuit.System.
type CircuitFailure struct {
	// Check is an index into System.Checks or, if IsLasso is set, into CircuitProblem.Liveness.Properties.
	Check int
	Trace circuit.Trace
	// Loop is Failure.Loop if IsLasso is set.
	IsLasso bool
	Loop    int
	// OverflowStates, for a domain overflow, may list other states at the depth of the last one of Trace from which a
	// step overflows.
	OverflowStates []circuit.State
}
