package replay

import (
	"context"
	"errors"
	"slices"

	"bmc/engine"
	"bmc/tla/eval"
	"bmc/tla/ir"
)

// ConcretizeUnderView is Concretize for a temporal failure in the graph whose nodes are the values of the model's VIEW.
// As in TLC, the loop of the result may return only to a state with the same view.
func ConcretizeUnderView(ctx context.Context, model *ir.Model, failure *engine.Failure) (*engine.Failure, error) {
	evaluator, underView := eval.New(ctx, model, eval.Environment{}), *failure
	underView.LoopsUnderView = failure.Cause == engine.Lasso
	concrete, err := Concretize(ctx, model, &underView, func(state eval.State, depth int) uint64 {
		view, _ := evaluator.AtDepth(depth).Eval(model.View, nil, state, nil) // all states without a view are candidates
		return uint64(view)
	})
	switch {
	case err != nil:
		return nil, err
	case concrete == nil:
		return nil, errors.New("a liveness property fails under the trusted VIEW, but no behavior has the views of the counterexample")
	}
	concrete.LoopsUnderView = concrete.LoopsUnderView && !slices.Equal(concrete.States[concrete.Loop], concrete.States[len(concrete.States)-1])
	return concrete, nil
}

// closesLoop reports whether the last state of a lasso repeats the state at its Loop.
func (t *temporalEvaluator) closesLoop(lasso *engine.Failure) bool {
	last := len(lasso.States) - 1
	switch {
	case lasso.Loop < 0 || lasso.Loop > last:
		return false
	case slices.Equal(lasso.States[lasso.Loop], lasso.States[last]):
		return true
	case !lasso.LoopsUnderView:
		return false
	}
	first, firstErr := t.eval.AtDepth(lasso.Loop).Eval(t.spec.Model.View, nil, lasso.States[lasso.Loop], nil)
	second, secondErr := t.eval.AtDepth(last).Eval(t.spec.Model.View, nil, lasso.States[last], nil)
	return firstErr == nil && secondErr == nil && first == second
}
