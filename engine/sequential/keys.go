package sequential

import (
	"context"

	"bmc/tla"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/symmetry"
	"bmc/tla/value"
)

// keyEvaluator computes the value by which the visited set identifies a state.
type keyEvaluator struct {
	*Checker
	view           *ir.Expr                // may be nil
	canonicalizer  *symmetry.Canonicalizer // may be nil
	representative eval.State
}

// newKeyEvaluator applies the config's VIEW and SYMMETRY if they are trusted, and lists them. A search for lassos uses no
// symmetry.
func newKeyEvaluator(ctx context.Context, checker *Checker, trustsConfig bool) (k *keyEvaluator, trusted []string, err error) {
	k, model := &keyEvaluator{Checker: checker}, checker.Model
	if trustsConfig && model.Symmetry != nil && len(model.Liveness) == 0 {
		group, err := symmetry.EvaluateDeclared(ctx, model)
		if err != nil {
			return nil, nil, &tla.ConfigError{Err: err}
		}
		if group != nil {
			k.canonicalizer, trusted = group.NewCanonicalizer(), append(trusted, "SYMMETRY "+model.Symmetry.GetConfigName())
		}
	}
	if trustsConfig && model.View != nil {
		k.view, trusted = model.View, append(trusted, "VIEW "+model.View.GetConfigName())
	}
	return k, trusted, nil
}

func (k *keyEvaluator) computeKey(state eval.State, depth int) (value.Value, error) {
	if k.canonicalizer != nil {
		k.representative = append(k.representative[:0], state...)
		state = k.representative
		k.canonicalizer.CanonicalizeAsTLC(state)
	}
	if k.view == nil {
		return k.Model.Store.Tuple(state), nil
	}
	view, err := k.tester.AtDepth(depth).Eval(k.view, nil, state, nil)
	if err != nil {
		return value.None, err
	}
	return k.Model.Store.Force(view)
}
