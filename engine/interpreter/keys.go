package interpreter

import (
	"context"

	"bmc/engine"
	"bmc/engine/explicit/packing"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/symmetry"
	"bmc/tla/value"
)

// GetKeyWidth returns the number of words in a key of a KeyEvaluator: a packed state, and a tag.
func GetKeyWidth(packer *packing.Packer) int { return packer.Width() + 1 }

// The tags of a key.
const (
	mergedTag   = iota // the state stands for all with its view or its orbit
	unmergedTag        // the state stands for itself
)

// KeyEvaluator computes the keys of states under a trusted VIEW and SYMMETRY, as TLC does. A search that uses them
// expands the first state of each key unchanged, so its traces are behaviors even if the reduction is unsound. It has
// its own evaluator, because it runs while the worker's is in use and must not repeat the output of Print.
type KeyEvaluator struct {
	packer        *packing.Packer
	view          *ir.Expr                // may be nil
	isInView      []bool                  // by variable, if the view is a tuple of variables
	canonicalizer *symmetry.Canonicalizer // may be nil
	evaluator     *eval.Evaluator
	constraints   *eval.Conditions
	state         eval.State
}

// NewKeyEvaluator returns a KeyEvaluator for one goroutine. Either view or group may be nil.
func NewKeyEvaluator(ctx context.Context, model *ir.Model, packer *packing.Packer, view *ir.Expr, group *symmetry.Group) *KeyEvaluator {
	k := &KeyEvaluator{packer: packer, view: view, evaluator: eval.New(ctx, model, eval.Environment{})}
	k.constraints, k.state = k.evaluator.Conditions(model.Constraints), make(eval.State, len(model.Vars))
	if view != nil {
		k.isInView = engine.ListViewVariables(model, view)
	}
	if group != nil {
		k.canonicalizer = group.NewCanonicalizer()
	}
	return k
}

// ComputeKeys implements explicit.Worker.ComputeKeys.
func (k *KeyEvaluator) ComputeKeys(keys, states []uint64, depth int) error {
	for width := k.packer.Width(); len(states) > 0; keys, states = keys[width+1:], states[width:] {
		k.packer.Unpack(k.state, states)
		isMerged, err := k.reduceState(depth)
		if err != nil && !eval.IsError(err) {
			return err
		}
		k.packer.Pack(keys[:width], k.state)
		keys[width] = mergedTag
		if !isMerged {
			keys[width] = unmergedTag
		}
	}
	return k.packer.Err()
}

// reduceState replaces k.state with one that is equal for all states that are merged with it, and reports whether it
// did. As in TLC, a state outside the constraints is not merged with another. Neither is one in which the view has an
// evaluation error.
func (k *KeyEvaluator) reduceState(depth int) (bool, error) {
	if failedIndex, err := k.constraints.FindFirstFailure(k.state, nil, depth); failedIndex >= 0 {
		return false, err
	}
	if k.view == nil {
		k.canonicalizer.CanonicalizeExactly(k.state)
		return true, nil
	}
	if k.canonicalizer != nil {
		k.canonicalizer.CanonicalizeAsTLC(k.state) // the view depends on the choice of the representative
	}
	view := value.False
	if k.isInView == nil {
		var err error
		view, err = k.evaluator.AtDepth(depth).Eval(k.view, nil, k.state, nil)
		if err != nil {
			return false, err
		}
	}
	for i := range k.state {
		if k.isInView == nil || !k.isInView[i] {
			k.state[i], view = view, value.False
		}
	}
	return true, nil
}
