package graph

import (
	"context"
	"errors"
	"slices"

	"bmc/engine"
	"bmc/engine/explicit"
	"bmc/engine/explicit/packing"
	"bmc/engine/interpreter"
	"bmc/tla/ir"
	"bmc/tla/temporal"
)

// minQuotientClassSize is the size of a class from which symmetry saves more than it costs to expand each state several
// times with the evaluator.
const minQuotientClassSize = 4

// ruleOutLassosUnderSymmetry is ruleOutLassos for the quotient by the group of task.Reduction, with the evaluator as the
// source. It restricts that group until the quotient has no lasso, or the group is too small.
func ruleOutLassosUnderSymmetry(ctx context.Context, spec *temporal.Spec, task engine.Task) (outcome Outcome, isDecided bool, err error) {
	// A state that is expanded again has no depth.
	if slices.ContainsFunc(spec.Model.ActionConstraints, func(f ir.Formula) bool { return f.Expr.Effects&ir.ReadsSearchLevel != 0 }) {
		return Outcome{}, false, nil
	}
	for group := task.Reduction.GetGroup(); group != nil && len(group.Classes()[0]) >= minQuotientClassSize; group = task.Reduction.GetGroup() {
		packer := packing.NewPacker(len(spec.Model.Vars))
		source := Source{Width: packer.Width(), MinBatchSize: minBatchSize, IsFast: true, IsQuotient: true}
		source.NewWorker = func(l *Labeler) (explicit.Worker, error) { return newWorker(l, packer, group), nil }
		outcome, err = Search(ctx, spec, source, task)
		if !errors.Is(err, ErrPossibleLasso) && !interpreter.MayDependOnOrder(err) {
			return outcome, err == nil, err
		}
		task.Reduction.Restrict(group, err)
	}
	return Outcome{}, false, nil
}
