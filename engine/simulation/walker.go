package simulation

import (
	"errors"
	"math/rand/v2"
	"slices"

	"bmc/engine"
	"bmc/engine/replay"
	"bmc/engine/sequential"
	"bmc/tla/eval"
	"bmc/tla/value"
)

// failedBehavior is a behavior with the cause of its failure. Its Failure has no States.
type failedBehavior struct {
	engine.Failure
	evalError error
	steps     []eval.BehaviorStep
	// actions has the index in Model.Actions of each step after the first.
	actions []int
}

func newFailedBehavior(failure *sequential.CheckFailure, steps []eval.BehaviorStep, actions []int) *failedBehavior {
	return &failedBehavior{engine.Failure{Cause: failure.Cause, Check: failure.Check}, failure.EvalError, slices.Clone(steps), slices.Clone(actions)}
}

// importStates replaces the states of f with copies whose values are in the importer's target.
func (f *failedBehavior) importStates(importer *value.Importer) {
	for i, step := range f.steps {
		f.steps[i].State = importer.ImportAll(step.State)
	}
}

// walker builds one behavior at a time with the evaluator.
type walker struct {
	*sequential.Checker
	steps   []eval.BehaviorStep
	actions []int
	// buffers holds the storage of the state at each depth.
	buffers []eval.State
}

func newWalker(checker *sequential.Checker) *walker {
	w := &walker{Checker: checker}
	checker.Session.GetBehavior = func(depth int) []eval.BehaviorStep { return w.steps[:min(depth+1, len(w.steps))] }
	return w
}

func (w *walker) startBehavior(initial eval.State) {
	w.steps, w.actions = append(w.steps[:0], eval.BehaviorStep{State: initial}), w.actions[:0]
}

// tryAction checks every successor of the last state by an action. Of those within the constraints, it steps to the last
// for which isPreferred returns true, if there is one. After an error, the behavior ends with the state that failed.
func (w *walker) tryAction(action int, isPreferred func(eval.State) bool) (isEnabled, hasStepped bool, err error) {
	depth := len(w.steps)
	now, step := w.steps[depth-1].State, eval.BehaviorStep{Action: &w.Model.Actions[action]}
	for len(w.buffers) <= depth {
		w.buffers = append(w.buffers, make(eval.State, len(now)))
	}
	selected := w.buffers[depth]
	err = w.VisitSuccessors(action, now, depth-1, func(next eval.State) error {
		isEnabled, step.State = true, next
		w.steps = append(w.steps, step)
		isAllowed, err := w.checkStep(now, next, depth)
		if err != nil || isAllowed && isPreferred(next) {
			hasStepped = true
			copy(selected, next)
		}
		w.steps = w.steps[:depth]
		return err
	})
	if failure, ok := errors.AsType[*sequential.CheckFailure](err); hasStepped && (!ok || !failure.Cause.IsStepError()) {
		step.State = selected
		w.steps, w.actions = append(w.steps, step), append(w.actions, action)
	}
	return isEnabled, hasStepped, err
}

// checkStep evaluates the checks before the constraints, as TLC's simulator does.
func (w *walker) checkStep(now, next eval.State, depth int) (isAllowed bool, err error) {
	if err := w.CheckState(next, depth); err != nil {
		return false, err
	}
	if err := w.CheckStep(now, next, depth); err != nil {
		return false, err
	}
	return w.IsWithinConstraints(now, next, depth)
}

// takeRandomStep tries the actions in a random order, and steps to a random successor of the first that has one. It
// permutes actions.
func (w *walker) takeRandomStep(actions []int, random *rand.Rand) (hasStepped bool, err error) {
	successorCount, isAnyEnabled := 0, false
	isPreferred := func(eval.State) bool {
		successorCount++
		return successorCount == 1 || random.IntN(successorCount) == 0
	}
	for i := range actions {
		j := i + random.IntN(len(actions)-i)
		actions[i], actions[j] = actions[j], actions[i]
		isEnabled, hasStepped, err := w.tryAction(actions[i], isPreferred)
		if hasStepped || err != nil {
			return hasStepped, err
		}
		isAnyEnabled = isAnyEnabled || isEnabled
	}
	return false, w.checkDeadlock(isAnyEnabled)
}

func (w *walker) checkDeadlock(isAnyEnabled bool) error {
	if w.Model.Deadlock && !isAnyEnabled {
		return &sequential.CheckFailure{Cause: engine.Deadlock}
	}
	return nil
}

// extractFailure returns a copy of the behavior if err is a failure of it, and otherwise err.
func (w *walker) extractFailure(err error) (*failedBehavior, error) {
	cause, ok := errors.AsType[*sequential.CheckFailure](err)
	if !ok {
		return nil, err
	}
	failure := newFailedBehavior(cause, w.steps, w.actions)
	for i, step := range failure.steps {
		failure.steps[i].State = slices.Clone(step.State)
	}
	return failure, nil
}

// findTemporalFailure tests a few lassos within the behavior: its first and its last cycle, and stuttering at its end and
// at a random state. If one fails, it returns the shortest of all lassos that does.
func (w *walker) findTemporalFailure(tester *replay.LassoTester, random *rand.Rand) (*failedBehavior, error) {
	states := make([]eval.State, len(w.steps))
	// loops has the index of the first occurrence of each state.
	loops, indexByState := make([]int, len(states)), map[value.Value]int{}
	var cycleEnds []int
	for i, step := range w.steps {
		key := w.Model.Store.Tuple(step.State)
		if _, isRepeated := indexByState[key]; !isRepeated {
			indexByState[key] = i
		} else if !slices.Equal(step.State, states[i-1]) {
			cycleEnds = append(cycleEnds[:min(len(cycleEnds), 1)], i)
		}
		states[i], loops[i] = step.State, indexByState[key]
	}
	if failure, err := tester.LoadBehavior(states); failure != nil {
		return w.truncateToFailure(failure, err), nil
	} else if err != nil {
		return nil, err
	}
	failsByStuttering := func(last int) bool { return tester.FindViolation(last, last) != nil }
	failsOnCycle := func(last int) bool { return tester.FindViolation(loops[last], last) != nil }
	if !slices.ContainsFunc(cycleEnds, failsOnCycle) && !failsByStuttering(len(states)-1) && !failsByStuttering(random.IntN(len(states))) {
		return nil, nil
	}
	for last := 0; ; last++ {
		for _, loop := range slices.Compact([]int{last, loops[last]}) {
			if failure := tester.FindViolation(loop, last); failure != nil {
				return w.truncateToFailure(failure, nil), nil
			}
		}
	}
}

func (w *walker) truncateToFailure(failure *engine.Failure, evalError error) *failedBehavior {
	stateCount := len(failure.States)
	truncated := &failedBehavior{*failure, evalError, slices.Clone(w.steps[:stateCount]), slices.Clone(w.actions[:stateCount-1])}
	truncated.States = nil
	return truncated
}
