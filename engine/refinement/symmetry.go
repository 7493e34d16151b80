package refinement

import (
	"slices"

	"bmc/circuit"
	"bmc/encode"
	"bmc/engine"
	"bmc/engine/replay"
	"bmc/tla/ir"
	"bmc/tla/symmetry"
)

// encodeWithSymmetry builds the next encoding under the task's current symmetry group. If that fails, and the group is
// not trusted, this and all later encodings are built without it.
func (r *Refiner) encodeWithSymmetry() (*encode.Encoding, error) {
	reduction, previousGroup := r.task.Reduction, r.group
	r.group = nil
	if !r.isSymmetryDisabled {
		r.group = reduction.GetGroup()
	}
	if r.group != previousGroup && r.encoder.IsInflatedBySymmetry() {
		if err := r.createEncoder(); err != nil {
			return nil, err
		}
	}
	r.encoder.SetSymmetry(r.group, reduction.HasTrustedEntries())
	encoding, err := r.encoder.Encode()
	if err != nil && r.canDisableSymmetry() {
		r.isSymmetryDisabled = true
		return r.encodeWithSymmetry()
	}
	return encoding, err
}

// selectSolverReduction returns the reduction for a solver's encoding. A solver keeps the states of a trace as they are
// and counts none, so it uses verified symmetry also where the task has none, but never a trusted entry.
func selectSolverReduction(model *ir.Model, task engine.Task, options Options) *engine.Reduction {
	switch {
	case options.Liveness != nil || task.RequiresInvariant || task.ExportsEncoding:
		return nil
	case task.Reduction != nil && !task.Reduction.IsTrusted:
		return task.Reduction
	}
	return engine.NewReduction(symmetry.Find(model))
}

// canDisableSymmetry reports whether the last encoding had the checks of a verified group, which may be the cause of an
// error.
func (r *Refiner) canDisableSymmetry() bool {
	return r.group != nil && !r.task.Reduction.IsTrusted && r.ctx.Err() == nil
}

// listViewBits returns CircuitProblem.ViewBits for encoding.
func (r *Refiner) listViewBits(encoding *encode.Encoding) (isInView []bool) {
	view := r.task.Reduction.GetView()
	if view == nil {
		return nil
	}
	for i, isComponent := range engine.ListViewVariables(r.model, view) {
		isInView = append(isInView, slices.Repeat([]bool{isComponent}, encoding.VariableBits()[i])...)
	}
	return isInView
}

// concretizeFailure sets problem.concreteFailure for the failure of a search under symmetry, unless it is spurious.
func (r *Refiner) concretizeFailure(problem *Problem, failure *engine.CircuitFailure) (isSpurious bool, err error) {
	reduced := problem.decodeFailure(failure, r.model.Store)
	problem.concreteFailure, err = replay.ResolveSymmetricFailure(r.ctx, r.model, reduced, r.task.Reduction, r.group)
	return problem.concreteFailure == nil, err
}

// restrictAfterAtomError restricts the group after an atom has failed to evaluate. Usually the atom is a fairness
// condition, and the step that it describes shows which subgroup remains.
func (r *Refiner) restrictAfterAtomError(problem *Problem, failure *engine.CircuitFailure) error {
	states := problem.decodeFailure(failure, r.model.Store).States
	if problem.System.Checks[failure.Check].CheckPoint == circuit.OnStep {
		states = states[:len(states)-1]
	}
	_, err := replay.ResolveSymmetricFailure(r.ctx, r.model, &engine.Failure{Cause: engine.StepError, States: states}, r.task.Reduction, r.group)
	return err
}
