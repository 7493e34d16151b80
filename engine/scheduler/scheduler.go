// Package scheduler runs the engines of one check, and divides the workers among them.
//
// A check has one goal, the safety checks, or two if the model has liveness properties. Each engine gets a slot for each
// goal that it supports. A slot runs one job at a time: a search, or the encoder that prepares its circuit. Every job
// is a goroutine with a WorkerLimiter, and there is no other concurrency between searches.
//
// One goroutine owns all of this state. After each event and each tick, it cancels the jobs that no goal needs, starts
// those that are missing, and sets the limiters to the worker counts that the policy computes.
package scheduler

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"bmc/engine"
	"bmc/engine/refinement"
	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/symmetry"
	"bmc/tla/temporal"
	"bmc/tla/value"
)

// Answer is the outcome of a check, and its origin.
type Answer struct {
	engine.Outcome[engine.Failure]
	// Engine is the name of the engine that found the failure, or else of the one that passed the safety checks.
	Engine string
	// Statistics is empty if that engine uses no encoding.
	refinement.Statistics
	// Trusted lists the config's entries that were applied without verification, such as "VIEW Parity".
	Trusted []string
	// UnverifiedSymmetry has, for each set of the config's SYMMETRY that could not be verified, the reason.
	UnverifiedSymmetry []*source.Error
	// Safety and Liveness say how far each class of failures was ruled out, also if the check ends with an error.
	Safety, Liveness GoalStatus
}

// GoalStatus is the extent to which one class of failures is known to be absent.
type GoalStatus struct {
	SafeDepth int
	IsProved  bool
}

// Scheduler is the state of one check.
type Scheduler struct {
	ctx context.Context
	// model has a fork of resultStore, which is the store of the caller's model.
	model       *ir.Model
	resultStore *value.Store
	spec        *temporal.Spec // nil without liveness properties
	task        engine.Task
	// verifiedGroup is the group with which task.Reduction started, unless that is trusted.
	verifiedGroup *symmetry.Group

	goals     []*goal // safety, and then liveness
	slots     []*slot
	pipelines []*pipeline
	// best has the failure of highest precedence so far, or is nil.
	best *Answer
	// conclusiveError ends the check.
	conclusiveError error

	// events holds the functions that jobs send to be called on the scheduler's goroutine.
	events     chan func()
	isFinished chan struct{}
	jobs       sync.WaitGroup
	lastUpdate time.Time
}

// runEngines is Run without the abstraction of history variables.
//
// The engines work in a fork of model.Store, which receives only the values of the failure. So the memory of a search is
// free once it ends, however long the model or the result is kept.
func runEngines(ctx context.Context, engines engine.Registry, model *ir.Model, task engine.Task) (Answer, error) {
	ctx, cancel := context.WithCancel(ctx)
	task.Workers, task.InPortfolio = max(task.Workers, 1), len(engines) > 1
	searchModel := *model
	searchModel.Store = model.Store.Fork()
	task.Memory.TrackStore(searchModel.Store)
	s := &Scheduler{ctx: ctx, model: &searchModel, resultStore: model.Store, task: task, events: make(chan func()), isFinished: make(chan struct{})}
	defer func() { // jobs remain only after a panic
		cancel()
		close(s.isFinished)
		s.jobs.Wait()
	}()
	engines, err := s.planReduction(engines)
	if err != nil {
		return Answer{}, err
	}
	if err := s.addGoals(engines); err != nil {
		return Answer{}, err
	}
	s.runEventLoop()
	answer, err := s.mergeAnswers()
	s.describeReduction(&answer)
	if failure := answer.Failure; failure != nil {
		importer := model.Store.NewImporter(searchModel.Store)
		for i, state := range failure.States {
			failure.States[i] = importer.ImportAll(state)
		}
	}
	return answer, err
}

func (s *Scheduler) addGoals(engines engine.Registry) error {
	if len(s.model.Liveness) == 0 {
		s.addGoal(safetyGoal, s.task.Depths, engines)
		return nil
	}
	spec, err := temporal.Translate(s.ctx, s.model)
	if err != nil {
		return err
	}
	s.spec = spec
	lassoEngines := engines.Filter(engine.FindsLassos)
	if len(lassoEngines) == 0 {
		first := s.model.Liveness[0]
		return source.Errorf(first.Expr.Span, "the %s engine cannot check the liveness part of %s", engines[0].Name, first.Name).
			WithHint("choose another engine, or --safety-only")
	}
	if len(lassoEngines) > 1 {
		// A monitor doubles the state bits, and its inductive invariants are too large to find except on small models.
		lassoEngines = slices.DeleteFunc(lassoEngines, func(e engine.Engine) bool { return e.Has(engine.FindsInvariants) })
	}
	var safetyDepths, livenessDepths engine.DepthTracker
	publishDepth := func(int) {
		if depth := min(safetyDepths.SafeDepth(), livenessDepths.SafeDepth()); depth < engine.Unbounded {
			s.task.Depths.MarkDepthSafe(depth)
		}
	}
	safetyDepths.OnDepthSafe, livenessDepths.OnDepthSafe = publishDepth, publishDepth
	s.addGoal(safetyGoal, &safetyDepths, engines)
	s.addGoal(livenessGoal, &livenessDepths, lassoEngines)
	return nil
}

func (s *Scheduler) runEventLoop() {
	ticker := time.NewTicker(tickInterval)
	defer ticker.Stop()
	s.lastUpdate = time.Now()
	for {
		s.measureSlots()
		s.freeMemory()
		s.reconcileJobs()
		if !slices.ContainsFunc(s.slots, (*slot).isBusy) {
			return
		}
		s.assignWorkers()
		s.publishProgress()
		select {
		case handleEvent := <-s.events:
			s.measureSlots()
			handleEvent()
		case <-ticker.C:
		}
	}
}

// sendEvent has the scheduler's goroutine call handleEvent.
func (s *Scheduler) sendEvent(handleEvent func()) {
	select {
	case s.events <- handleEvent:
	case <-s.isFinished:
	}
}

// reconcileJobs cancels the jobs whose results no longer matter, and starts the jobs that the goals need.
func (s *Scheduler) reconcileJobs() {
	s.updateGoals()
	for _, sl := range s.slots {
		if sl.isBusy() && !sl.job.isEncoder && (!s.isNeeded(sl) || s.exceedsBound(sl)) {
			sl.cancelJob()
		}
	}
	s.admitSlots()
	for _, sl := range s.slots {
		if sl.pipeline == nil && s.canStart(sl) {
			s.startModelSearch(sl)
		}
	}
	for _, p := range s.pipelines {
		s.advancePipeline(p)
	}
}

// exceedsBound reports whether the job of sl may search beyond the bound of its goal. If the bound comes from a failure
// of that goal, an exhaustive search stops there by itself, and a restart would only lose its work.
func (s *Scheduler) exceedsBound(sl *slot) bool {
	g := sl.goal
	hasOwnFailure := s.best != nil && s.best.Failure.Cause.IsTemporal() == (g.kind == livenessGoal)
	return sl.job.bound != g.bound && (!hasOwnFailure || g.bound != s.computeRequiredDepth(g))
}

// admitSlots admits the remaining engines of each goal once the evaluator alone is unlikely to finish soon.
func (s *Scheduler) admitSlots() {
	statuses := s.listStatuses()
	for _, g := range s.goals {
		g.admitsAllEngines = g.admitsAllEngines || shouldAdmitAllEngines(statuses, g.kind)
	}
}

func (s *Scheduler) listStatuses() []status {
	statuses := make([]status, len(s.slots))
	for i, sl := range s.slots {
		statuses[i] = sl.status
		statuses[i].role = sl.getEffectiveRole()
		statuses[i].isActive = sl.isBusy() || sl.status.role == evaluatorRole && s.isNeeded(sl)
	}
	return statuses
}

// measureSlots reads each slot's progress, and charges it the time since the last call.
func (s *Scheduler) measureSlots() {
	now := time.Now()
	elapsed := now.Sub(s.lastUpdate)
	s.lastUpdate = now
	statuses := s.listStatuses()
	for i, sl := range s.slots {
		statuses[i].progress, statuses[i].bound = sl.progress.Latest(), sl.goal.bound
		statuses[i].memoryFraction, statuses[i].aheadDepth = sl.memory.ReservedFraction(), -1
		if sl.depths.IsAhead() {
			statuses[i].aheadDepth = sl.depths.SafeDepth()
		}
	}
	for i, updated := range updateEstimates(chargeTime(statuses, elapsed.Seconds(), s.task.Workers)) {
		updated.role = s.slots[i].status.role
		s.slots[i].status = updated
	}
	for _, p := range s.pipelines {
		if slices.ContainsFunc(p.slots, func(sl *slot) bool { return sl.isBusy() && sl.status.workers > 0 }) {
			p.roundTime += elapsed
		}
	}
}

// publishProgress reports the progress of the running search that has the most states.
func (s *Scheduler) publishProgress() {
	var furthest engine.Progress
	for _, sl := range s.slots {
		if sl.isBusy() && sl.status.progress.States > furthest.States {
			furthest = sl.status.progress
		}
	}
	s.task.Progress.Report(furthest)
}

// assignWorkers applies the policy to the limiters.
func (s *Scheduler) assignWorkers() {
	statuses := s.listStatuses()
	for i, sl := range s.slots {
		statuses[i].isActive = sl.isBusy() && !sl.job.limiter.IsIdle()
	}
	weights := computeWeights(statuses)
	for i, workers := range allocateWorkers(statuses, s.task.Workers) {
		sl := s.slots[i]
		sl.status.weight, sl.status.workers = weights[i], workers
		if sl.isBusy() {
			sl.job.limiter.SetWorkers(workers)
		}
	}
}

// freeMemory stops one engine if memory is short, so that the others can continue.
func (s *Scheduler) freeMemory() {
	isFreeing := slices.ContainsFunc(s.slots, func(sl *slot) bool { return sl.isBusy() && sl.job.isCanceled })
	if isFreeing || !s.task.Memory.TakeShortage() {
		return
	}
	index := selectEviction(s.listStatuses())
	if index < 0 {
		return
	}
	if sl := s.slots[index]; sl.pipeline != nil {
		s.failPipeline(sl.pipeline, s.task.Memory.NewError())
	} else {
		s.failSlot(sl, s.task.Memory.NewError())
	}
}

// checkAgreement returns an error if one engine found a failure at a depth that another marked safe. A trusted
// reduction may cause that.
func (s *Scheduler) checkAgreement(g *goal) error {
	if a := g.answer; s.task.InPortfolio && !s.task.Reduction.HasTrustedEntries() && a != nil && a.Failure != nil && a.Failure.Depth() <= g.depths.SafeDepth() {
		return fmt.Errorf("%w: the %s engine fails at depth %d, which another engine marked safe", engine.ErrInternal, a.Engine, a.Failure.Depth())
	}
	return nil
}
