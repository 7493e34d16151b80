package scheduler

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"bmc/engine"
	"bmc/engine/refinement"
	"bmc/internal/throttle"
)

// pipeline supplies circuits to the slots that can share an encoding. It cycles through three
// phases: one job encodes a round; the slots search that round until one finds a failure that may be spurious; and one
// job examines that failure and refines the encoder.
type pipeline struct {
	enumerates bool
	slots      []*slot

	// These are set when the first encoder job starts.
	ctx     context.Context
	cancel  context.CancelCauseFunc
	limiter *throttle.WorkerLimiter
	refiner *refinement.Refiner

	round *refinement.Round // the latest, or nil
	// roundTime is how long the round's encoder and searches have run, without their pauses.
	roundTime time.Duration
	// candidate, if not nil, ends the search phase.
	candidate *candidate
	// isStale is true if the encoder has been refined since it built round.
	isStale bool
}

// candidate is the outcome of a search whose failure may be an artifact of the encoding.
type candidate struct {
	slot    *slot
	outcome engine.Outcome[engine.CircuitFailure]
	bound   int
}

func (s *Scheduler) addToPipeline(sl *slot) {
	enumerates := sl.engine.Has(engine.EnumeratesStates)
	// The solvers of both goals share an encoding. An enumeration for safety has its own, because it can use reductions,
	// and must not depend on whether the temporal formulas can be encoded.
	index := slices.IndexFunc(s.pipelines, func(p *pipeline) bool {
		return p.enumerates == enumerates && (!enumerates || p.slots[0].goal == sl.goal)
	})
	if index < 0 {
		index = len(s.pipelines)
		s.pipelines = append(s.pipelines, &pipeline{enumerates: enumerates})
	}
	sl.pipeline = s.pipelines[index]
	sl.pipeline.slots = append(sl.pipeline.slots, sl)
}

func (p *pipeline) getProblem(g *goal) *refinement.Problem {
	if g.kind == livenessGoal {
		return p.round.Liveness
	}
	return p.round.Safety
}

// advancePipeline starts and cancels the jobs of p as its phase requires.
func (s *Scheduler) advancePipeline(p *pipeline) {
	isBusy := slices.ContainsFunc(p.slots, (*slot).isBusy)
	switch {
	case !slices.ContainsFunc(p.slots, s.isNeeded):
		p.close(isBusy)
	case slices.ContainsFunc(p.slots, func(sl *slot) bool { return sl.isBusy() && sl.job.isEncoder }):
	case p.round != nil && p.candidate == nil && !p.isStale:
		for _, sl := range p.slots {
			if s.canStart(sl) {
				s.startCircuitSearch(sl)
			}
		}
	case isBusy:
		p.cancelJobs()
	case !slices.ContainsFunc(p.slots, s.canStart):
	case p.candidate != nil:
		s.startRefining(p)
	default:
		s.startEncoding(p)
	}
}

func (p *pipeline) cancelJobs() {
	for _, sl := range p.slots {
		if sl.isBusy() {
			sl.cancelJob()
		}
	}
}

// close cancels the jobs of a pipeline that no goal needs, and drops its encoding once they have ended.
func (p *pipeline) close(isBusy bool) {
	if isBusy {
		p.cancelJobs()
		return
	}
	if p.cancel != nil {
		p.cancel(errObsolete)
	}
	p.refiner, p.round, p.candidate = nil, nil, nil
}

func (s *Scheduler) failPipeline(p *pipeline, err error) {
	s.failSlots(p, err, func(*slot) bool { return true })
}

func (s *Scheduler) failSlots(p *pipeline, err error, isAffected func(*slot) bool) {
	for _, sl := range p.slots {
		if s.isUsable(sl) && isAffected(sl) {
			s.recordAnswer(sl, p.newAnswer(sl, engine.Outcome[engine.Failure]{}), 0, err)
		}
	}
}

func (p *pipeline) newAnswer(sl *slot, outcome engine.Outcome[engine.Failure]) Answer {
	answer := Answer{Outcome: outcome, Engine: sl.engine.Name}
	if p.round != nil {
		answer.Statistics = p.round.Statistics
	}
	return answer
}

func (s *Scheduler) startCircuitSearch(sl *slot) {
	p := sl.pipeline
	problem := p.getProblem(sl.goal)
	search := func(ctx context.Context, task engine.Task) (engine.Outcome[engine.CircuitFailure], error) {
		if problem.Liveness != nil {
			return sl.engine.SearchCircuitLassos(ctx, problem.CircuitProblem, task)
		}
		task.ReportLongFailure = func(failure *engine.CircuitFailure) {
			s.sendEvent(func() { s.recordLongFailure(sl, problem, failure) })
		}
		return sl.engine.SearchCircuit(ctx, problem.CircuitProblem, task)
	}
	startSearch(s.ctx, s, sl, search, func(outcome engine.Outcome[engine.CircuitFailure], bound int, err error) {
		partial := p.newAnswer(sl, engine.Outcome[engine.Failure]{Solver: outcome.Solver, Levels: outcome.Levels})
		switch {
		case err != nil:
			s.recordAnswer(sl, partial, bound, err)
		case problem.MayBeSpurious(outcome.Failure):
			s.recordPartialAnswer(sl.goal, partial)
			p.candidate = &candidate{sl, outcome, bound}
		default:
			s.recordCircuitOutcome(sl, outcome, bound)
		}
	})
}

// recordLongFailure keeps a safety failure that may not be shortest. It bounds the other searches, and is the answer if they do
// not finish.
func (s *Scheduler) recordLongFailure(sl *slot, problem *refinement.Problem, failure *engine.CircuitFailure) {
	if sl.job.isCanceled || sl.goal.kind != safetyGoal || problem.MayBeSpurious(failure) {
		return
	}
	// Decode fails only for an outcome without a failure.
	decoded, _ := problem.Decode(engine.Outcome[engine.CircuitFailure]{Failure: failure}, sl.job.bound, s.resultStore)
	if s.best == nil || engine.CompareFailures(s.model, decoded.Failure, s.best.Failure) < 0 {
		s.best = new(sl.pipeline.newAnswer(sl, decoded))
	}
}

func (s *Scheduler) recordCircuitOutcome(sl *slot, outcome engine.Outcome[engine.CircuitFailure], bound int) {
	decoded, err := sl.pipeline.getProblem(sl.goal).Decode(outcome, bound, s.resultStore)
	s.recordAnswer(sl, sl.pipeline.newAnswer(sl, decoded), bound, err)
}

// createRefiner prepares an encoding for the goals that still need p. A closed goal never reopens.
func (s *Scheduler) createRefiner(p *pipeline) {
	isNeededFor := func(kind goalKind) bool {
		return slices.ContainsFunc(p.slots, func(sl *slot) bool { return sl.goal.kind == kind && s.isNeeded(sl) })
	}
	model, options := *s.model, refinement.Options{Enumerate: p.enumerates}
	if !isNeededFor(safetyGoal) {
		model.Checks, model.Deadlock = nil, false
	}
	if isNeededFor(livenessGoal) {
		options.Liveness = s.spec
	}
	p.ctx, p.cancel = context.WithCancelCause(s.ctx)
	p.limiter = throttle.NewWorkerLimiter(0)
	task := s.task
	task.Limiter, task.Solver.Limiter, task.Reduction = p.limiter, p.limiter, p.slots[0].goal.reduction
	p.refiner = refinement.NewRefiner(p.ctx, &model, task, options)
}

// startEncoderJob runs work, which uses p.refiner, in the slot of p that has the largest share. It passes the error to
// finish, unless the scheduler has canceled the job.
func (s *Scheduler) startEncoderJob(p *pipeline, work func() error, finish func(error)) {
	startable := slices.DeleteFunc(slices.Clone(p.slots), func(sl *slot) bool { return !s.canStart(sl) })
	if len(startable) == 0 {
		return // s.ctx was canceled after the caller had tested canStart
	}
	host := slices.MaxFunc(startable, func(a, b *slot) int {
		return cmp.Compare(shares[a.getEffectiveRole()].timeFraction, shares[b.getEffectiveRole()].timeFraction)
	})
	p.limiter.SetWorkers(0)
	s.runJob(p.ctx, host, &job{limiter: p.limiter, cancel: p.cancel, isEncoder: true}, work, finish)
}

func (s *Scheduler) startEncoding(p *pipeline) {
	if p.refiner == nil {
		s.createRefiner(p)
	}
	p.roundTime = 0
	var round *refinement.Round
	encode := func() (err error) {
		round, err = p.refiner.Encode()
		return err
	}
	s.startEncoderJob(p, encode, func(err error) {
		initError, isInitError := errors.AsType[*refinement.InitError](err)
		switch {
		case isInitError:
			// This is a safety failure, whichever goal p serves.
			safetySlots := s.goals[safetyGoal].slots
			sl := safetySlots[slices.IndexFunc(safetySlots, func(sl *slot) bool { return sl.engine.Name == p.slots[0].engine.Name })]
			s.recordAnswer(sl, p.newAnswer(sl, engine.Outcome[engine.Failure]{Failure: &initError.Failure}), sl.goal.bound, nil)
			s.failPipeline(p, engine.ErrRedundant)
		case err != nil:
			s.failPipeline(p, err)
		default:
			p.round, p.isStale = round, false
		}
	})
}

func (s *Scheduler) startRefining(p *pipeline) {
	c, roundTime := p.candidate, p.roundTime
	problem := p.getProblem(c.slot.goal)
	var isSpurious bool
	refine := func() (err error) {
		isSpurious, err = p.refiner.Refine(problem, c.outcome.Failure, roundTime)
		return err
	}
	s.startEncoderJob(p, refine, func(err error) {
		p.candidate = nil
		switch {
		case err != nil:
			// Every engine of that goal would reach the same failure. The other goal can still search this round.
			s.failSlots(p, err, func(sl *slot) bool { return sl.goal == c.slot.goal })
		case isSpurious:
			p.isStale = true
		default:
			s.recordCircuitOutcome(c.slot, c.outcome, c.bound)
		}
	})
}
