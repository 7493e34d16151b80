package replay

import (
	"context"
	"fmt"

	"bmc/engine"
	"bmc/tla/ir"
)

// Validation is the result of comparing a saved trace with a model.
type Validation struct {
	// Trace is a behavior that matches the saved trace, up to the first impossible step.
	Trace []Step
	// Blocked is the first impossible step, if there is one.
	Blocked *Blocked
	// Confirmed is the first failure of any behavior that matches the whole trace, if there is one.
	Confirmed *Confirmed
	// ShowsAlias says that the saved states are records of the model's ALIAS, not values of its variables.
	ShowsAlias bool
}

// ContinuationCheck reports whether a failure with the cause BadPrefix has a fair continuation.
type ContinuationCheck func(prefix *engine.Failure) (bool, error)

// MatchTrace finds a behavior of model that matches saved, or the first step that is impossible. It checks no property.
// An error means that it cannot decide.
func MatchTrace(ctx context.Context, model *ir.Model, saved *Saved) (*Validation, error) {
	return newMatcher(ctx, model, saved).matchTrace()
}

// ValidateTrace is MatchTrace followed by the model's checks on every matching behavior. There are several if saved
// omits variables or does not preserve the kinds of values. If it finds no failure and may have missed a behavior, it
// returns the validation with an error.
func ValidateTrace(ctx context.Context, model *ir.Model, saved *Saved, canContinue ContinuationCheck) (*Validation, error) {
	m := newMatcher(ctx, model, saved)
	validation, err := m.matchTrace()
	if err != nil || validation.Blocked != nil {
		return validation, err
	}
	failure, err := m.findSafetyFailure()
	if err != nil {
		return validation, err
	}
	if len(model.Liveness) > 0 {
		temporalFailure, err := m.findTemporalFailure(ctx, canContinue)
		if err != nil {
			return validation, err
		}
		failure = selectFirstFailure(model, failure, temporalFailure)
	}
	if failure == nil {
		return validation, m.incompleteness
	}
	failure.Choices = m.choices
	validation.Confirmed, err = Confirm(ctx, m.model, failure)
	return validation, err
}

// selectFirstFailure returns the failure that takes precedence. Either may be nil.
func selectFirstFailure(model *ir.Model, a, b *engine.Failure) *engine.Failure {
	if a == nil || b != nil && engine.CompareFailures(model, b, a) < 0 {
		return b
	}
	return a
}

// findSafetyFailure returns the first safety failure of a matching behavior, or nil. Each one depends on a single step,
// so it tests the edges between the layers and not the paths.
func (m *matcher) findSafetyFailure() (*engine.Failure, error) {
	for step, layer := range m.layers {
		m.states = m.states[:step+1]
		for _, failure := range m.listSafetyFailures(step == len(m.layers)-1) {
			for _, node := range layer {
				for _, parent := range node.parents {
					switch fails, err := m.failsOnEdge(&failure, parent, node); {
					case err != nil:
						return nil, fmt.Errorf("step %d: %w", step, err)
					case fails:
						failure.States = append(parent.listStates(), node.state)
						return &failure, nil
					}
				}
			}
		}
	}
	return nil, nil
}

// failsOnEdge reports whether failure occurs if the last two of m.states are those of parent and node.
func (m *matcher) failsOnEdge(failure *engine.Failure, parent, node *candidate) (bool, error) {
	last := len(m.states) - 1
	m.states[last] = node.state
	if last > 0 {
		m.states[last-1] = parent.state
	}
	m.sampledSet = nil
	fails, err := m.hasSafetyFailure(failure)
	if fails && failure.Cause == engine.Deadlock {
		err = m.getSamplingError()
	}
	return fails && err == nil, err
}

// listSafetyFailures lists the failures that a step may have, by precedence. Deadlock and errors of Next count only in
// the last state, since the trace leaves the other states by a valid step.
func (m *matcher) listSafetyFailures(isLast bool) []engine.Failure {
	failures := []engine.Failure{{Cause: engine.ConstraintError}}
	for i := range m.model.Checks {
		failures = append(failures, engine.Failure{Cause: engine.CheckError, Check: i}, engine.Failure{Cause: engine.Violation, Check: i})
	}
	if isLast && m.model.Deadlock {
		failures = append(failures, engine.Failure{Cause: engine.Deadlock})
	}
	if isLast {
		failures = append(failures, engine.Failure{Cause: engine.StepAssertion})
	}
	return failures
}
