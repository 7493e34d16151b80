package simulation

import (
	"context"
	"slices"

	"bmc/engine/replay"
	"bmc/engine/sequential"
	"bmc/tla/eval"
	"bmc/tla/ir"
)

// maxShorteningStates limits the states that are generated to shorten a counterexample.
const maxShorteningStates = 300_000

// newReplayWalker returns a walker in the model's own store, which prints nothing and changes no register.
func (s *simulator) newReplayWalker(ctx context.Context) *walker {
	return newWalker(sequential.NewChecker(ctx, s.model, eval.NewSession(s.model), nil, false))
}

// buildCounterexample shortens s.failure, unless that would repeat effects, and returns its trace.
func (s *simulator) buildCounterexample(ctx context.Context) *replay.Confirmed {
	failure := s.failure
	s.OriginalSteps = len(failure.actions)
	if s.effects&ir.Stateful == 0 && !failure.Cause.IsTemporal() && len(failure.actions) > 0 {
		failure = s.newReplayWalker(ctx).shorten(failure)
	}
	checker := sequential.NewChecker(ctx, s.model, s.session, s.task.Output, false)
	return checker.BuildCounterexample(failure.Failure, failure.evalError, failure.steps)
}

// shorten is delta debugging (Zeller and Hildebrandt, 2002): it omits ever smaller ranges of steps, and keeps each behavior
// that still fails in the same way. It also omits the cycles, whose steps can only be omitted together.
func (w *walker) shorten(failure *failedBehavior) *failedBehavior {
	omitSteps := func(first, count int) bool {
		if w.Session.Statistics.Generated > maxShorteningStates {
			return false
		}
		// An error ends only the attempt, since failure is already confirmed.
		other, _ := w.followPlan(failure, first, count)
		isShorter := other != nil && other.Cause == failure.Cause && other.Check == failure.Check && len(other.steps) < len(failure.steps)
		if isShorter {
			failure = other
		}
		return isShorter
	}
	for previousLength := 0; len(failure.actions) != previousLength; {
		previousLength = len(failure.actions)
		for first := 0; first < len(failure.actions); first++ {
			if count := measureCycle(failure.steps[first:]); count > 0 {
				omitSteps(first, count)
			}
		}
		for count := previousLength; count > 0; count = max(count/2, min(count-1, 3)) {
			for first := 0; first < len(failure.actions) && w.Session.Statistics.Generated <= maxShorteningStates; {
				isShorter := omitSteps(first, count)
				if !isShorter {
					first += max(count/2, 1)
				}
			}
		}
	}
	return failure
}

// measureCycle returns the number of steps to the last occurrence of the first state.
func measureCycle(steps []eval.BehaviorStep) (stepCount int) {
	for stepCount = len(steps) - 1; !slices.Equal(steps[stepCount].State, steps[0].State); {
		stepCount--
	}
	return stepCount
}

// followPlan takes the actions of plan, except omittedCount of them from the index firstOmitted and those that are
// disabled. It then tries every action in the last state. It returns the first failure, or nil.
func (w *walker) followPlan(plan *failedBehavior, firstOmitted, omittedCount int) (*failedBehavior, error) {
	w.startBehavior(plan.steps[0].State)
	for i, action := range plan.actions {
		if i >= firstOmitted && i < firstOmitted+omittedCount {
			continue
		}
		now, bestScore := w.steps[len(w.steps)-1].State, -1
		_, _, err := w.tryAction(action, func(next eval.State) bool {
			score := scoreSimilarity(now, next, plan.steps[i].State, plan.steps[i+1].State)
			isBetter := score > bestScore
			bestScore = max(bestScore, score)
			return isBetter
		})
		if err != nil {
			return w.extractFailure(err)
		}
	}
	isAnyEnabled := false
	for action := range w.Model.Actions {
		isEnabled, _, err := w.tryAction(action, func(eval.State) bool { return false })
		if err != nil {
			return w.extractFailure(err)
		}
		isAnyEnabled = isAnyEnabled || isEnabled
	}
	return w.extractFailure(w.checkDeadlock(isAnyEnabled))
}

// scoreSimilarity rates how much the step from now to next resembles a planned one. The planned step itself rates highest.
func scoreSimilarity(now, next, plannedNow, plannedNext eval.State) (score int) {
	for i, v := range next {
		if v == plannedNext[i] {
			score += 2
		}
		if (v == now[i]) == (plannedNext[i] == plannedNow[i]) {
			score++
		}
	}
	return score
}
