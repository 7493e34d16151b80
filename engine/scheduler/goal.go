package scheduler

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"bmc/engine"
	"bmc/tla/source"
)

// goalKind is a class of failures. It is also the goal's index in Scheduler.goals.
type goalKind int

const (
	safetyGoal goalKind = iota
	livenessGoal
)

// goal is the search of several engines for one class of failures. The first exhaustive engine to finish answers it.
type goal struct {
	kind   goalKind
	depths *engine.DepthTracker
	slots  []*slot
	// reduction is the Task.Reduction of its engines.
	reduction *engine.Reduction
	// bound is the depth up to which the goal's failures can affect the verdict. It only decreases.
	bound int
	// isOpen is true while the goal needs a search and has an engine left.
	isOpen bool
	// admitsAllEngines is false while only the evaluator runs.
	admitsAllEngines bool

	answer *Answer
	// partial and errs come from the engines that stopped without an answer.
	partial Answer
	errs    []error
}

func (s *Scheduler) addGoal(kind goalKind, depths *engine.DepthTracker, engines engine.Registry) {
	g := &goal{kind: kind, depths: depths, bound: s.task.Bound, isOpen: true, partial: Answer{Engine: engine.Auto}}
	g.reduction = s.task.Reduction
	if kind == livenessGoal {
		g.reduction = s.planLivenessReduction()
	}
	if !s.task.InPortfolio {
		g.partial.Engine = engines[0].Name
	}
	s.goals = append(s.goals, g)
	for _, e := range engines {
		sl := s.addSlot(g, e)
		if e.SearchCircuit != nil {
			s.addToPipeline(sl)
		}
	}
}

// computeRequiredDepth returns the depth up to which a failure of g would precede the best one found so far.
func (s *Scheduler) computeRequiredDepth(g *goal) int {
	if s.best == nil {
		return s.task.Bound
	}
	failure, firstCause := s.best.Failure, engine.StepAssertion
	if g.kind == livenessGoal {
		firstCause = engine.LivenessError
	}
	if engine.Rank(s.model, firstCause, 0) < engine.Rank(s.model, failure.Cause, failure.Check) {
		return failure.Depth()
	}
	return failure.Depth() - 1
}

// isDecided reports whether g can have no failure that changes the verdict.
func (s *Scheduler) isDecided(g *goal) bool {
	return g.answer != nil || s.best != nil && g.depths.SafeDepth() >= s.computeRequiredDepth(g)
}

// updateGoals lowers the bounds, and closes the goals that need no more search.
func (s *Scheduler) updateGoals() {
	// Beyond the safe depth of a goal that has no engine left, no failure is known to be the first.
	maxBound := s.task.Bound
	for _, g := range s.goals {
		hasEngine := slices.ContainsFunc(g.slots, s.isUsable)
		if !hasEngine && !s.isDecided(g) {
			maxBound = min(maxBound, g.depths.SafeDepth())
		}
		if s.needsMoreMemory(g) {
			s.conclusiveError = cmp.Or(s.conclusiveError, s.task.Memory.NewError())
		}
		g.isOpen = g.isOpen && hasEngine && !s.isDecided(g)
	}
	for _, g := range s.goals {
		g.isOpen = g.isOpen && s.conclusiveError == nil
		g.bound = min(g.bound, maxBound, s.computeRequiredDepth(g))
		if g.bound < s.task.Bound && g.depths.SafeDepth() >= g.bound {
			g.isOpen = false
		}
	}
}

// needsMoreMemory reports whether the check should end, so that its caller can repeat it with more memory for the states
// of g. The solvers alone might never finish.
func (s *Scheduler) needsMoreMemory(g *goal) bool {
	isEnumerating := func(sl *slot) bool { return sl.engine.Has(engine.EnumeratesStates) && s.isUsable(sl) }
	isOutOfMemory := func(sl *slot) bool { return sl.engine.Has(engine.EnumeratesStates) && sl.isOutOfMemory }
	canRepeat := s.task.DiskMode == engine.MaySpill || s.task.DiskMode == engine.OnDisk && g.kind == safetyGoal
	return canRepeat && g.isOpen && !s.isDecided(g) && slices.ContainsFunc(g.slots, isOutOfMemory) && !slices.ContainsFunc(g.slots, isEnumerating)
}

// isUsable reports whether sl's engine can still contribute. One that is not exhaustive cannot improve on a failure.
func (s *Scheduler) isUsable(sl *slot) bool {
	return !sl.hasStopped && sl.parent == nil && (s.best == nil || sl.engine.Has(engine.Exhaustive))
}

// recordAnswer handles the result of sl's search up to bound.
func (s *Scheduler) recordAnswer(sl *slot, answer Answer, bound int, err error) {
	g, isExhaustive := sl.goal, sl.engine.Has(engine.Exhaustive)
	if err == nil && answer.Failure == nil && !isExhaustive {
		err = fmt.Errorf("the %s engine found no counterexample, and does not search every behavior", sl.engine.Name)
	}
	if err != nil {
		s.recordPartialAnswer(g, answer)
		s.failSlot(sl, err)
		return
	}
	if answer.Failure != nil && (s.best == nil || engine.CompareFailures(s.model, answer.Failure, s.best.Failure) <= 0) {
		answer.Failure.IsShortest = isExhaustive
		s.best = &answer
	}
	if isExhaustive {
		g.answer = &answer
	}
	if answer.Failure == nil && len(s.goals) > 1 {
		g.depths.MarkDepthSafe(bound) // so that the other goal's progress is published
	}
}

// recordPartialAnswer keeps the most levels that were counted and, if there is only one engine, its last encoding.
func (s *Scheduler) recordPartialAnswer(g *goal, answer Answer) {
	if len(answer.Levels) > len(g.partial.Levels) {
		g.partial.Levels = answer.Levels
	}
	if !s.task.InPortfolio {
		g.partial.Solver, g.partial.Statistics = answer.Solver, answer.Statistics
	}
}

// failSlot stops sl's engine for the rest of the check, and adds err to the reasons of its goal: each distinct reason
// once, and those without a position in the spec first.
func (s *Scheduler) failSlot(sl *slot, err error) {
	g := sl.goal
	sl.hasStopped, sl.isOutOfMemory = true, errors.Is(err, engine.ErrMemory)
	_, hasPosition := errors.AsType[*source.Error](err)
	switch {
	case engine.IsConclusive(err):
		s.conclusiveError = cmp.Or(s.conclusiveError, err)
	case errors.Is(err, engine.ErrRedundant):
	case slices.ContainsFunc(g.errs, func(other error) bool { return other.Error() == err.Error() }):
	case !hasPosition:
		g.errs = slices.Insert(g.errs, 0, err)
	case sl.status.role != circuitEnumeratorRole || !s.task.InPortfolio: // the solvers' encoder gives the better reason
		g.errs = append(g.errs, err)
	}
}

func (g *goal) getStatus() GoalStatus {
	return GoalStatus{SafeDepth: g.depths.SafeDepth(), IsProved: g.answer != nil && g.answer.Proved}
}

// mergeAnswers returns the result of the check, once every job has ended.
func (s *Scheduler) mergeAnswers() (Answer, error) {
	safety := s.goals[safetyGoal]
	safetyAnswer := cmp.Or(safety.answer, &safety.partial)
	answer := *cmp.Or(s.best, safetyAnswer)
	answer.Levels, answer.Proved = safetyAnswer.Levels, true
	answer.Safety, answer.Liveness = safety.getStatus(), s.goals[len(s.goals)-1].getStatus()
	err, isShortest := s.conclusiveError, true
	var reasons error
	for _, g := range s.goals {
		err = cmp.Or(err, s.checkAgreement(g))
		answer.Proved = answer.Proved && g.answer != nil && g.answer.Proved
		if g.kind == livenessGoal && g.answer != nil {
			answer.FairBehavior = g.answer.FairBehavior
		}
		if s.best != nil {
			isShortest = isShortest && (g.answer != nil || g.depths.SafeDepth() >= s.best.Failure.Depth()-1)
		}
		// A goal that has an engine left was closed because of the other goal, or by a cancellation.
		if !s.isDecided(g) && (s.ctx.Err() != nil || !slices.ContainsFunc(g.slots, s.isUsable)) {
			reasons = cmp.Or(reasons, errors.Join(g.errs...))
		}
	}
	isDecided := !slices.ContainsFunc(s.goals, func(g *goal) bool { return !s.isDecided(g) })
	if s.best != nil {
		// The failure of an engine that is not exhaustive is reported even if a shorter one may exist.
		isDecided = isDecided || !s.best.Failure.IsShortest
		s.best.Failure.IsShortest = isShortest
	}
	if err == nil && !isDecided {
		err = cmp.Or(reasons, context.Cause(s.ctx), fmt.Errorf("%w: every engine stopped without a reason", engine.ErrInternal))
	}
	return answer, err
}
