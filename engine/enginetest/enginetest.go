// Package enginetest holds the tests that every solver-based engine must pass.
package enginetest

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"testing"

	"bmc/circuit"
	"bmc/circuit/circuittest"
	"bmc/engine"
	"bmc/internal/testenv"
	"bmc/solver"
)

// Outcome is the result of a search of a circuit.System.
type Outcome = engine.Outcome[engine.CircuitFailure]

// runSearch calls search on system, and runs its auxiliary jobs without a scheduler.
func runSearch(ctx context.Context, search engine.CircuitSearch, system *circuit.System, task engine.Task, backend solver.Backend) (Outcome, error) {
	var auxiliaryJobs sync.WaitGroup
	defer auxiliaryJobs.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	task.Solver = backend
	task.StartAuxiliary = func(work func(context.Context, engine.Task)) {
		auxiliaryJobs.Go(func() { work(ctx, task) })
	}
	return search(ctx, engine.NewCircuitProblem(system), task)
}

// RequireZ3 returns the Z3 backend, or skips the test if Z3 is not installed.
func RequireZ3(t *testing.T) solver.Backend {
	testenv.RequireProgram(t, "z3")
	backend, err := solver.Find("z3")
	if err != nil {
		t.Fatal(err)
	}
	return backend
}

// NewTask returns a task with one worker and its own DepthTracker.
func NewTask(bound int) engine.Task {
	return engine.Task{Bound: bound, Workers: 1, Depths: &engine.DepthTracker{}}
}

// CheckRandomSystems compares an engine with brute-force search on systemCount random systems: without a bound, with
// the failure's depth as the bound, and with one less.
func CheckRandomSystems(t *testing.T, search engine.CircuitSearch, backend solver.Backend, systemCount int) {
	for seed := range uint64(systemCount) {
		system := circuittest.Random(seed)
		expected := circuittest.Solve(system)
		for _, bound := range []int{engine.Unbounded, expected.Depth, max(expected.Depth-1, 0)} {
			task := NewTask(bound)
			if seed%2 == 0 && (expected.Check < 0 || !system.Checks[expected.Check].DetectsOverflow()) {
				task.Depths.MarkDepthSafe(expected.Depth - 1)
			} else if seed%2 == 0 && bound >= expected.Depth && expected.Depth > 0 && len(expected.Levels[expected.Depth]) == 0 {
				task.Depths.MarkDepthSafe(expected.Depth) // as an engine without domain overflows would
			}
			task.ReportLongFailure = func(failure *engine.CircuitFailure) {
				if err := circuittest.Replay(system, failure.Check, failure.Trace); err != nil || len(failure.Trace.Moves)-1 > bound {
					t.Errorf("seed %d, bound %d: the long failure %+v is invalid: %v", seed, bound, failure, err)
				}
			}
			actual, err := runSearch(t.Context(), search, system, task, backend)
			if err := compareWithReference(system, task, expected, actual, err); err != nil {
				t.Fatalf("seed %d, bound %d: %v: expected check %d at depth %d, actual %+v", seed, bound, err, expected.Check, expected.Depth, actual)
			}
		}
	}
}

func compareWithReference(system *circuit.System, task engine.Task, expected circuittest.Answer, actual Outcome, err error) error {
	fails := expected.Check >= 0 && expected.Depth <= task.Bound
	switch hasNoInitialState := len(expected.Levels[0]) == 0 && !fails; {
	case hasNoInitialState && errors.Is(err, engine.ErrNoInitialState):
		return nil
	case err != nil:
		return err
	case hasNoInitialState:
		return errors.New("the engine passed a system with no initial state")
	case actual.Proved && expected.Check >= 0:
		return errors.New("the engine proved a system that has a failure")
	case fails != (actual.Failure != nil):
		return errors.New("the verdict differs from the reference")
	case !fails && !actual.Proved && task.Depths.SafeDepth() < task.Bound:
		return errors.New("the engine did not mark task.Bound as safe")
	case !fails:
		return nil
	case len(actual.Failure.Trace.Moves) != expected.Depth+1 || actual.Failure.Check != expected.Check && task.Depths.SafeDepth() < expected.Depth:
		return errors.New("the failure's depth or check differs from the reference")
	}
	return circuittest.Replay(system, actual.Failure.Check, actual.Failure.Trace)
}

// CheckDeepSystems checks a long counterexample, a proof, and the cancellation of a search that cannot finish.
func CheckDeepSystems(t *testing.T, search engine.CircuitSearch, backend solver.Backend) {
	system := circuittest.Counter(6, 50, 45)
	actual, err := runSearch(t.Context(), search, system, NewTask(45), backend)
	if err != nil || actual.Failure == nil || len(actual.Failure.Trace.States) != 46 {
		t.Errorf("expected a failure in 45 steps, actual %+v, %v", actual, err)
	}
	if actual, err := runSearch(t.Context(), search, circuittest.Counter(6, 50, 53), NewTask(engine.Unbounded), backend); err != nil || !actual.Proved {
		t.Errorf("expected a proof that the counter never reaches 53, actual %+v, %v", actual, err)
	}

	ctx, cancel := context.WithCancelCause(t.Context())
	task, errCanceled := NewTask(engine.Unbounded), errors.New("canceled by the test")
	go func() {
		for task.Depths.SafeDepth() < 3 && ctx.Err() == nil {
			runtime.Gosched()
		}
		cancel(errCanceled)
	}()
	if actual, err := runSearch(ctx, search, circuittest.Counter(40, 1<<39, 1<<38), task, backend); !errors.Is(err, errCanceled) || actual.Proved {
		t.Errorf("expected the cancellation cause, actual %+v, %v", actual, err)
	}
}

// CheckIntegerSystems checks, on Z3, an integer balance to which each step adds from 1 to 1,000,000.
func CheckIntegerSystems(t *testing.T, search engine.CircuitSearch) {
	newAccountSystem := func(bad func(c *circuit.Circuit, balance circuit.Term) circuit.Lit) *circuit.System {
		c := circuit.New()
		balance, amount := c.IntVar(), c.IntVar()
		return &circuit.System{
			Circuit: c, Ints: []circuit.StateInt{{Now: balance, Next: c.IntVar()}}, Expandable: circuit.True, Allowed: circuit.True,
			Init: []circuit.Update{{Guard: circuit.True, IntWrites: []circuit.IntWrite{{Value: c.IntConst(-5)}}}},
			Updates: []circuit.Update{{
				IntInputs: []circuit.Term{amount},
				Guard:     c.And(c.Le(c.IntConst(1), amount), c.Le(amount, c.IntConst(1e6))),
				IntWrites: []circuit.IntWrite{{Value: c.Arith(circuit.OpAdd, balance, amount)}},
			}},
			Checks: []circuit.Check{{CheckPoint: circuit.OnState, Bad: bad(c, balance)}},
		}
	}
	reachable := newAccountSystem(func(c *circuit.Circuit, n circuit.Term) circuit.Lit { return c.Eq(n, c.IntConst(2_500_001)) })
	if _, err := runSearch(t.Context(), search, reachable, NewTask(5), solver.Backend{}); !errors.Is(err, solver.ErrNeedsZ3) {
		t.Errorf("expected ErrNeedsZ3 from the embedded solver, actual %v", err)
	}
	actual, err := runSearch(t.Context(), search, reachable, NewTask(5), RequireZ3(t))
	if err != nil || actual.Failure == nil || len(actual.Failure.Trace.States) != 4 || circuittest.Replay(reachable, 0, actual.Failure.Trace) != nil {
		t.Errorf("expected a failure in 3 steps, actual %+v, %v", actual, err)
	}
	unreachable := newAccountSystem(func(c *circuit.Circuit, n circuit.Term) circuit.Lit { return c.Le(n, c.IntConst(-6)) })
	if actual, err := runSearch(t.Context(), search, unreachable, NewTask(engine.Unbounded), RequireZ3(t)); err != nil || !actual.Proved {
		t.Errorf("expected a proof that the balance stays above -6, actual %+v, %v", actual, err)
	}
}
