package replay

import (
	"context"

	"bmc/engine"
	"bmc/tla/eval"
	"bmc/tla/ir"
)

// BuildTrace returns the trace of a behavior that evaluator itself has generated. It does not evaluate the actions again,
// which may have effects.
func BuildTrace(model *ir.Model, evaluator *eval.Evaluator, behavior []eval.BehaviorStep) []Step {
	r := &replayer{model: model, eval: evaluator}
	for _, step := range behavior {
		r.states = append(r.states, step.State)
	}
	trace := make([]Step, len(behavior))
	for i, step := range behavior {
		trace[i] = r.describeStep(step.Action, i)
	}
	return trace
}

// LassoTester tests the liveness properties of a model on lassos within given behaviors, for one goroutine.
type LassoTester struct {
	*temporalEvaluator
	states []eval.State
	steps  [][]bool
}

// NewLassoTester returns a tester for the states in model.Store.
func NewLassoTester(ctx context.Context, model *ir.Model) (*LassoTester, error) {
	evaluator, err := newTemporalEvaluator(ctx, model)
	return &LassoTester{temporalEvaluator: evaluator}, err
}

// LoadBehavior evaluates the atoms on states. If one has an evaluation error, it returns that and its failure.
func (t *LassoTester) LoadBehavior(states []eval.State) (*engine.Failure, error) {
	t.states, t.steps = states, t.steps[:0]
	for i, state := range states {
		next := min(i+1, len(states)-1)
		truths, err := t.evaluateStep(state, states[next])
		if eval.IsError(err) {
			atom := t.spec.Atoms[len(truths)]
			if !atom.IsAction {
				next = i
			}
			return &engine.Failure{Cause: engine.LivenessError, Check: atom.Property, States: states[:next+1]}, err
		}
		if err != nil {
			return nil, err
		}
		t.steps = append(t.steps, truths)
	}
	return nil, nil
}

// FindViolation tests the lasso that ends at the index last of the loaded behavior, and returns to the equal state at the
// index loop. It returns nil if that violates no property, or is not known to be fair.
func (t *LassoTester) FindViolation(loop, last int) *engine.Failure {
	stutter := make([]bool, len(t.spec.Atoms))
	for i, atom := range t.spec.Atoms {
		stutter[i] = t.steps[last][i] && !atom.IsAction
	}
	steps := append(t.steps[:last:last], stutter)
	for property := range t.spec.Properties {
		failure, err := t.confirmViolation(engine.Failure{Cause: engine.Lasso, Check: property, States: t.states[:last+1], Loop: loop}, steps)
		if err == nil {
			return failure
		}
	}
	return nil
}
