package scheduler_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"bmc/engine"
	"bmc/engine/scheduler"
	"bmc/engine/unroll"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/temporal"
)

// These tests run fake engines on synctest's virtual clock.

type (
	outcome    = engine.Outcome[engine.Failure]
	searchFunc = func(context.Context, engine.Task) (outcome, error)
)

const (
	evaluator = engine.Exhaustive | engine.EnumeratesStates | engine.FindsLassos
	prover    = engine.Exhaustive | engine.UsesSolver | engine.FindsInvariants
	simulator = engine.Capabilities(0)

	counterSpec = "VARIABLE x\nInit == x = 0\nNext == x' = x + 1\nInv == x < 99\nLive == <>(x < 0)"
	safetyOnly  = "INVARIANT Inv"
	withLasso   = "INVARIANT Inv PROPERTY Live"
)

var errUnsupported = errors.New("unsupported by the fake engine")

func newEngine(name string, capabilities engine.Capabilities, search searchFunc) engine.Engine {
	searchModel := func(ctx context.Context, _ *ir.Model, task engine.Task) (outcome, error) { return search(ctx, task) }
	return engine.Engine{Name: name, Capabilities: capabilities, SearchModel: searchModel}
}

func addLassoSearch(e engine.Engine, search searchFunc) engine.Engine {
	e.SearchLassos = func(ctx context.Context, _ *temporal.Spec, task engine.Task) (outcome, error) {
		return search(ctx, task)
	}
	return e
}

// work uses the task's workers until it has had duration of them, or is canceled. It returns how much it had.
func work(ctx context.Context, task engine.Task, duration time.Duration) (used time.Duration, err error) {
	for used < duration {
		if err := task.WaitUntilRunnable(ctx); err != nil {
			return used, err
		}
		used += time.Duration(task.AllowedWorkers()) * time.Millisecond
		time.Sleep(time.Millisecond)
	}
	return used, nil
}

func finishAfter(duration time.Duration, result outcome, resultErr error) searchFunc {
	return func(ctx context.Context, task engine.Task) (outcome, error) {
		if _, err := work(ctx, task, duration); err != nil {
			return outcome{}, err
		}
		return result, resultErr
	}
}

// deepen marks one depth safe every 10 ms, up to the bound or the depth of failure, which may be nil.
func deepen(failure *engine.Failure) searchFunc {
	return func(ctx context.Context, task engine.Task) (outcome, error) {
		for depth := 0; depth <= task.Bound; depth++ {
			if _, err := work(ctx, task, 10*time.Millisecond); err != nil {
				return outcome{}, err
			}
			if failure != nil && depth == failure.Depth() {
				return outcome{Failure: new(*failure)}, nil
			}
			task.Depths.MarkDepthSafe(depth)
		}
		return outcome{}, nil
	}
}

var runForever = finishAfter(time.Hour, outcome{}, nil)

func newFailure(cause engine.Cause, depth int) *engine.Failure {
	return &engine.Failure{Cause: cause, States: make([]eval.State, depth+1)}
}

func newTask(workers int) engine.Task {
	return engine.Task{Bound: engine.Unbounded, Workers: workers, Depths: &engine.DepthTracker{}}
}

func runFakes(t *testing.T, config string, task engine.Task, engines ...engine.Engine) (answer scheduler.Answer, err error) {
	t.Helper()
	model := loadModel(t, counterSpec, config)
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
		defer cancel()
		answer, err = scheduler.Run(ctx, engines, model, task)
	})
	return answer, err
}

func TestSmallCheckStartsOnlyEvaluator(t *testing.T) {
	answer, err := runFakes(t, safetyOnly, newTask(2),
		newEngine("prover", prover, func(context.Context, engine.Task) (outcome, error) { panic("started") }),
		newEngine("evaluator", evaluator, finishAfter(4*time.Millisecond, outcome{Proved: true}, nil)))
	if err != nil || !answer.Proved || answer.Engine != "evaluator" {
		t.Errorf("expected the evaluator's proof, actual %+v, %v", answer, err)
	}
}

func TestFirstConclusiveResultEndsCheck(t *testing.T) {
	for name, c := range map[string]struct {
		search   searchFunc
		expected error
	}{
		"proof":            {finishAfter(time.Second, outcome{Proved: true}, nil), nil},
		"no initial state": {finishAfter(0, outcome{}, engine.ErrNoInitialState), engine.ErrNoInitialState},
		"panic":            {func(context.Context, engine.Task) (outcome, error) { panic("bug") }, engine.ErrInternal},
	} {
		_, err := runFakes(t, safetyOnly, newTask(1), newEngine("evaluator", evaluator, runForever), newEngine("prover", prover, c.search))
		if !errors.Is(err, c.expected) || errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: expected %v, actual %v", name, c.expected, err)
		}
	}
}

func TestEngineErrors(t *testing.T) {
	failing := newEngine("evaluator", evaluator, finishAfter(0, outcome{Levels: []int64{1, 2}}, errUnsupported))
	answer, err := runFakes(t, safetyOnly, newTask(2), failing, newEngine("prover", prover, finishAfter(time.Second, outcome{Proved: true}, nil)))
	if err != nil || answer.Engine != "prover" {
		t.Errorf("expected the prover to continue, actual %+v, %v", answer, err)
	}
	answer, err = runFakes(t, safetyOnly, newTask(2), failing, newEngine("prover", prover, finishAfter(0, outcome{}, engine.ErrMemory)))
	if !errors.Is(err, errUnsupported) || !errors.Is(err, engine.ErrMemory) || answer.Proved || !slices.Equal(answer.Levels, []int64{1, 2}) {
		t.Errorf("expected both errors and the completed levels, actual %+v, %v", answer, err)
	}
}

func TestDisagreementIsInternalError(t *testing.T) {
	lateFailure := finishAfter(200*time.Millisecond, outcome{Failure: newFailure(engine.Violation, 1)}, nil)
	_, err := runFakes(t, safetyOnly, newTask(2), newEngine("evaluator", evaluator, deepen(nil)), newEngine("prover", prover, lateFailure))
	if !errors.Is(err, engine.ErrInternal) {
		t.Errorf("expected ErrInternal, actual %v", err)
	}
}

// TestWorkerCount includes both goals and an auxiliary job.
func TestWorkerCount(t *testing.T) {
	for _, workers := range []int{1, 3} {
		var mu sync.Mutex
		var total time.Duration
		var jobCount int
		measure := func(ctx context.Context, task engine.Task) (outcome, error) {
			used, err := work(ctx, task, time.Hour)
			mu.Lock()
			defer mu.Unlock()
			total += used
			jobCount++
			return outcome{}, err
		}
		withAuxiliary := func(ctx context.Context, task engine.Task) (outcome, error) {
			task.StartAuxiliary(func(ctx context.Context, task engine.Task) { _, _ = measure(ctx, task) })
			return measure(ctx, task)
		}
		_, err := runFakes(t, withLasso, newTask(workers),
			addLassoSearch(newEngine("evaluator", evaluator, measure), measure), newEngine("prover", prover, withAuxiliary))
		// A job can start one more millisecond at the instant of each tick.
		load := total.Seconds() / 20 / float64(workers)
		if !errors.Is(err, context.DeadlineExceeded) || jobCount != 4 || load < 0.8 || load > 1.2 {
			t.Errorf("%d workers: %d jobs used %.2f of their time: %v", workers, jobCount, load, err)
		}
	}
}

func TestFailurePrecedenceAcrossGoals(t *testing.T) {
	for _, c := range []struct{ safety, liveness, expected *engine.Failure }{
		{newFailure(engine.Violation, 9), nil, newFailure(engine.Violation, 9)},
		{nil, newFailure(engine.Lasso, 9), newFailure(engine.Lasso, 9)},
		{newFailure(engine.Violation, 5), newFailure(engine.Lasso, 4), newFailure(engine.Lasso, 4)},
		{newFailure(engine.Violation, 5), newFailure(engine.Lasso, 5), newFailure(engine.Violation, 5)},
		{newFailure(engine.Deadlock, 5), newFailure(engine.Lasso, 5), newFailure(engine.Lasso, 5)},
	} {
		// Each search that has a failure in turn returns it at once, so that both orders of arrival are tested.
		for first, failure := range []*engine.Failure{c.safety, c.liveness} {
			searches := []searchFunc{deepen(c.safety), deepen(c.liveness)}
			if failure != nil {
				searches[first] = finishAfter(0, outcome{Failure: failure}, nil)
			}
			answer, err := runFakes(t, withLasso, newTask(2), addLassoSearch(newEngine("evaluator", evaluator, searches[0]), searches[1]))
			if actual := answer.Failure; err != nil || actual.Cause != c.expected.Cause || actual.Depth() != c.expected.Depth() || !actual.IsShortest {
				t.Errorf("expected %+v, actual %+v, %v", c.expected, actual, err)
			}
		}
	}
}

func TestIncompleteGoalPreventsVerdict(t *testing.T) {
	stopAtDepth3 := func(_ context.Context, task engine.Task) (outcome, error) {
		task.Depths.MarkDepthSafe(3)
		return outcome{}, errUnsupported
	}
	for _, c := range []struct {
		safety   searchFunc
		expected error
	}{
		{deepen(newFailure(engine.Violation, 3)), nil},
		{deepen(newFailure(engine.Violation, 7)), errUnsupported},
		{finishAfter(0, outcome{Proved: true}, nil), errUnsupported},
	} {
		answer, err := runFakes(t, withLasso, newTask(2), addLassoSearch(newEngine("evaluator", evaluator, c.safety), stopAtDepth3))
		if !errors.Is(err, c.expected) || answer.Proved {
			t.Errorf("expected %v, actual %+v, %v", c.expected, answer, err)
		}
	}
}

func TestNonExhaustiveEngine(t *testing.T) {
	findDeepFailure := newEngine("simulator", simulator, func(_ context.Context, task engine.Task) (outcome, error) {
		task.Depths.MarkDepthSafe(49) // must have no effect
		return outcome{Failure: newFailure(engine.Violation, 50)}, nil
	})
	task := newTask(2)
	answer, err := runFakes(t, safetyOnly, task, findDeepFailure)
	if err != nil || answer.Failure.IsShortest || task.Depths.SafeDepth() != -1 {
		t.Errorf("alone: expected a failure that is not shortest and no safe depth, actual %+v, %v", answer.Failure, err)
	}
	answer, err = runFakes(t, safetyOnly, newTask(2), findDeepFailure, newEngine("evaluator", evaluator, deepen(newFailure(engine.Violation, 20))))
	if err != nil || answer.Failure.Depth() != 20 || !answer.Failure.IsShortest {
		t.Errorf("in a portfolio: expected the shortest failure, actual %+v, %v", answer.Failure, err)
	}
	answer, err = runFakes(t, safetyOnly, newTask(2), newEngine("simulator", simulator, finishAfter(0, outcome{Proved: true}, nil)))
	if err == nil || !strings.Contains(err.Error(), "does not search every behavior") || answer.Proved {
		t.Errorf("expected no pass, actual %+v, %v", answer, err)
	}
}

func TestMemoryShortageStopsSlowerEngine(t *testing.T) {
	reserveAndRun := func(states int64, search searchFunc) searchFunc {
		return func(ctx context.Context, task engine.Task) (outcome, error) {
			task.Progress.Report(engine.Progress{States: states})
			if err := task.Memory.Reserve(60 << 20); err != nil {
				return outcome{}, err
			}
			return search(ctx, task)
		}
	}
	var slowErr error
	slow := reserveAndRun(1, func(ctx context.Context, task engine.Task) (outcome, error) {
		_, slowErr = work(ctx, task, time.Second)
		return outcome{Proved: true}, slowErr
	})
	fast := reserveAndRun(1e6, finishAfter(10*time.Second, outcome{Proved: true}, nil))
	task := newTask(2)
	task.Memory = engine.NewMemoryBudget(100 << 20)
	answer, err := runFakes(t, safetyOnly, task, newEngine("slow", evaluator, slow), newEngine("fast", evaluator, fast))
	if err != nil || answer.Engine != "fast" || slowErr == nil || task.Memory.TakeShortage() {
		t.Errorf("expected the fast engine to finish alone, actual %+v, %v", answer, err)
	}
}

func TestLongCircuitFailureOutlastsTimeout(t *testing.T) {
	startCount := 0
	search := func(ctx context.Context, problem *engine.CircuitProblem, task engine.Task) (unroll.Outcome, error) {
		startCount++
		private := task
		private.Depths = &engine.DepthTracker{}
		found, err := unroll.Run(ctx, problem, private)
		if err != nil || found.Failure == nil {
			return found, err
		}
		task.ReportLongFailure(found.Failure)
		_, err = work(ctx, task, time.Hour)
		return unroll.Outcome{}, err
	}
	model, task := loadModel(t, "VARIABLE x\nInit == x = 0\nNext == x' = (x + 1) % 8\nInv == x < 5", safetyOnly), newTask(1)
	task.Bound = 9
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		answer, err := scheduler.Run(ctx, engine.Registry{{Name: "prover", Capabilities: prover, SearchCircuit: search}}, model, task)
		if err != nil || answer.Failure == nil || answer.Failure.Depth() != 5 || answer.Failure.IsShortest || startCount != 1 {
			t.Errorf("expected a failure at depth 5 that is not known to be shortest from 1 search, actual %+v, %v from %d", answer.Failure, err, startCount)
		}
	})
}
