package scheduler

import (
	"context"
	"errors"
	"slices"

	"bmc/engine"
	"bmc/engine/replay"
	"bmc/internal/throttle"
)

var errObsolete = errors.New("the verdict no longer depends on this search")

// slot is one engine's part in one goal. It outlives its jobs, so an engine keeps its account across restarts.
type slot struct {
	goal   *goal
	engine engine.Engine
	// pipeline supplies the circuits of an engine that has SearchCircuit.
	pipeline *pipeline
	// parent is set in a slot that runs the auxiliary jobs of another.
	parent *slot

	depths   *engine.DepthTracker
	memory   *engine.MemoryBudget
	progress engine.ProgressTracker
	status   status

	job *job // nil if none is running
	// hasStopped is true once the engine has returned an error or has been evicted.
	hasStopped bool
	// isOutOfMemory is true if it has stopped for lack of memory.
	isOutOfMemory bool
}

// job is a running goroutine.
type job struct {
	limiter *throttle.WorkerLimiter
	cancel  context.CancelCauseFunc
	bound   int
	// isEncoder is true if the job works for its slot's whole pipeline.
	isEncoder bool
	// isCanceled is true if the scheduler has canceled the job, and will ignore its result.
	isCanceled bool
}

func (s *Scheduler) addSlot(g *goal, e engine.Engine) *slot {
	sl := &slot{
		goal: g, engine: e, depths: g.depths.NewView(e.Has(engine.Exhaustive)), memory: s.task.Memory.NewAccount(),
		status: status{goal: g.kind, role: classifyEngine(e), weight: 1},
	}
	if g.kind == livenessGoal && s.task.DiskMode == engine.OnDisk {
		sl.memory = s.task.Memory.NewPagedAccount(s.task.Disk)
	}
	s.slots, g.slots = append(s.slots, sl), append(g.slots, sl)
	return sl
}

func classifyEngine(e engine.Engine) role {
	switch {
	case !e.Has(engine.Exhaustive):
		return simulatorRole
	case e.Has(engine.EnumeratesStates) && e.SearchCircuit == nil:
		return evaluatorRole
	case e.Has(engine.EnumeratesStates):
		return circuitEnumeratorRole
	case e.Has(engine.FindsInvariants):
		return primarySolverRole
	}
	return secondarySolverRole
}

// getEffectiveRole returns the role by which the policy treats sl now. A secondary solver replaces a missing primary one,
// except in an unbounded search for lassos, where it can hardly ever give a proof.
func (sl *slot) getEffectiveRole() role {
	if sl.parent != nil {
		return sl.parent.getEffectiveRole()
	}
	if sl.status.role != secondarySolverRole || sl.goal.kind == livenessGoal && sl.goal.bound == engine.Unbounded {
		return sl.status.role
	}
	isPrimary := func(other *slot) bool {
		return other.status.role == primarySolverRole && other.parent == nil && !other.hasStopped
	}
	if slices.ContainsFunc(sl.goal.slots, isPrimary) {
		return secondarySolverRole
	}
	return primarySolverRole
}

func (sl *slot) isBusy() bool { return sl.job != nil }

func (sl *slot) cancelJob() {
	sl.job.isCanceled = true
	sl.job.cancel(errObsolete)
}

// isNeeded reports whether sl's goal has a use for its engine.
func (s *Scheduler) isNeeded(sl *slot) bool {
	if sl.parent != nil {
		return s.isNeeded(sl.parent)
	}
	return sl.goal.isOpen && s.isUsable(sl)
}

// isAdmitted reports whether sl's engine should be running now.
func (s *Scheduler) isAdmitted(sl *slot) bool {
	return sl.parent == nil && s.isNeeded(sl) && (sl.goal.admitsAllEngines || sl.status.role == evaluatorRole)
}

func (s *Scheduler) canStart(sl *slot) bool {
	return !sl.isBusy() && s.isAdmitted(sl) && s.ctx.Err() == nil
}

// runJob makes j the job of sl, and calls work on a new goroutine as soon as j's limiter allows. It then calls finish on
// the scheduler's goroutine, with work's error or panic, unless the scheduler has canceled j.
func (s *Scheduler) runJob(ctx context.Context, sl *slot, j *job, work func() error, finish func(error)) {
	sl.job, sl.status.maxWorkers = j, s.task.Workers
	if j.isEncoder || sl.engine.Has(engine.UsesSolver) {
		sl.status.maxWorkers = 1
	}
	s.jobs.Go(func() {
		err := j.limiter.WaitUntilRunnable(ctx)
		if err == nil {
			err = engine.RunAndRecover(work)
		}
		s.sendEvent(func() {
			sl.job, sl.status.workers = nil, 0
			sl.memory.Release(sl.memory.Reserved())
			if !j.isCanceled {
				finish(err)
			}
		})
	})
}

// startSearch runs search as the job of sl, within parentCtx. It passes the result to finish, unless the scheduler has
// canceled the job.
func startSearch[F engine.Failure | engine.CircuitFailure](parentCtx context.Context, s *Scheduler, sl *slot,
	search func(context.Context, engine.Task) (engine.Outcome[F], error), finish func(outcome engine.Outcome[F], bound int, err error),
) {
	ctx, cancel := context.WithCancelCause(parentCtx)
	j := &job{limiter: throttle.NewWorkerLimiter(0), cancel: cancel, bound: sl.goal.bound}
	task := s.task
	task.Bound, task.Depths, task.Memory, task.Progress = j.bound, sl.depths, sl.memory, &sl.progress
	task.Limiter, task.Solver.Limiter, task.Reduction = j.limiter, j.limiter, sl.goal.reduction
	auxiliaryCtx, owner := ctx, sl
	if sl.parent != nil { // the auxiliary jobs of an auxiliary job belong to the search that started the first
		auxiliaryCtx, owner = parentCtx, sl.parent
	}
	task.StartAuxiliary = func(work func(context.Context, engine.Task)) {
		s.sendEvent(func() { s.startAuxiliary(auxiliaryCtx, owner, work) })
	}
	var outcome engine.Outcome[F]
	work := func() (err error) {
		outcome, err = search(ctx, task)
		return err
	}
	s.runJob(ctx, sl, j, work, func(err error) {
		cancel(errObsolete) // for its auxiliary jobs
		finish(outcome, j.bound, err)
	})
}

func (s *Scheduler) startModelSearch(sl *slot) {
	search := func(ctx context.Context, task engine.Task) (engine.Outcome[engine.Failure], error) {
		if sl.goal.kind == livenessGoal {
			task.Output = nil // the search for safety failures evaluates the same actions
			outcome, err := sl.engine.SearchLassos(ctx, s.spec, task)
			if outcome.Failure != nil && err == nil && task.Reduction.GetView() != nil {
				outcome.Failure, err = replay.ConcretizeUnderView(ctx, s.model, outcome.Failure)
			}
			return outcome, err
		}
		return sl.engine.SearchModel(ctx, s.model, task)
	}
	startSearch(s.ctx, s, sl, search, func(outcome engine.Outcome[engine.Failure], bound int, err error) {
		s.recordAnswer(sl, Answer{Outcome: outcome, Engine: sl.engine.Name}, bound, err)
	})
}

// startAuxiliary implements Task.StartAuxiliary for the job of parent, whose context is ctx.
func (s *Scheduler) startAuxiliary(ctx context.Context, parent *slot, work func(context.Context, engine.Task)) {
	if ctx.Err() != nil {
		return
	}
	index := slices.IndexFunc(s.slots, func(sl *slot) bool { return sl.parent == parent && !sl.isBusy() })
	if index < 0 {
		index = len(s.slots)
		added := s.addSlot(parent.goal, parent.engine)
		added.parent, added.pipeline = parent, parent.pipeline
		if p := parent.pipeline; p != nil {
			p.slots = append(p.slots, added)
		}
	}
	search := func(ctx context.Context, task engine.Task) (engine.Outcome[engine.Failure], error) {
		work(ctx, task)
		return engine.Outcome[engine.Failure]{}, nil
	}
	startSearch(ctx, s, s.slots[index], search, func(_ engine.Outcome[engine.Failure], _ int, err error) {
		if engine.IsConclusive(err) { // a panic
			s.failSlot(parent, err)
		}
	})
}
