package interpreter

import (
	"errors"

	"bmc/engine"
	"bmc/engine/explicit/packing"
	"bmc/engine/replay"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/symmetry"
)

// searchWithSymmetry searches under the verified symmetry group, and restarts with a subgroup whenever an evaluation
// depends on the order of permuted atoms. The depths that an abandoned search marked safe remain safe, because no
// evaluation at those depths depended on that order.
func (c searchConfig) searchWithSymmetry() (engine.Outcome[engine.Failure], error) {
	reduction := c.task.Reduction
	for c.group = reduction.GetGroup(); c.group != nil; c.group = reduction.GetGroup() {
		outcome, err := c.search()
		outcome.Levels = nil
		switch {
		case MayDependOnOrder(err):
			reduction.Restrict(c.group, err)
		case outcome.Failure == nil:
			return outcome, err
		default:
			outcome.Failure, err = replay.ResolveSymmetricFailure(c.ctx, c.model, outcome.Failure, reduction, c.group)
			if outcome.Failure != nil || err != nil {
				return outcome, err
			}
		}
	}
	return c.search()
}

// MayDependOnOrder reports whether err is from the evaluator, which does more work under symmetry.
func MayDependOnOrder(err error) bool {
	_, isOrderError := errors.AsType[*eval.OrderError](err)
	_, isUnsupported := errors.AsType[*eval.UnsupportedError](err)
	return isOrderError || isUnsupported || eval.IsError(err)
}

// PrepareSymmetry returns the evaluator's environment and the explicit.Worker.Canonicalize for one goroutine of a search
// under group. Both are zero if group is nil.
func PrepareSymmetry(model *ir.Model, packer *packing.Packer, group *symmetry.Group) (eval.Environment, func(states []uint64) error) {
	if group == nil {
		return eval.Environment{}, nil
	}
	canonicalizer, state := group.NewCanonicalizer(), make(eval.State, len(model.Vars))
	return eval.Environment{IsPermuted: canonicalizer.ContainsPermutedAtom}, func(states []uint64) error {
		for width := packer.Width(); len(states) > 0; states = states[width:] {
			packer.Unpack(state, states)
			if canonicalizer.Canonicalize(state) {
				packer.Pack(states[:width], state)
			}
		}
		return packer.Err()
	}
}
