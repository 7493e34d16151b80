package scheduler

import (
	"context"
	"slices"

	"bmc/engine"
	"bmc/tla"
	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/symmetry"
	"bmc/tla/value"
)

// planReduction sets s.task.Reduction, and returns the engines that take part in the check.
func (s *Scheduler) planReduction(engines engine.Registry) (engine.Registry, error) {
	if s.task.TrustConfig && len(engines.Filter(engine.EnumeratesStates)) > 0 {
		trusted, err := evaluateTrustedReduction(s.ctx, s.model)
		if err != nil {
			return nil, err
		}
		if trusted != nil {
			return s.selectTrustingEngines(engines, trusted), nil
		}
	}
	// A single engine is the reference for the others, and counts every state.
	s.task.Reduction = nil
	if s.task.InPortfolio && !s.task.CountsStates {
		s.verifiedGroup = symmetry.Find(s.model)
		s.task.Reduction = engine.NewReduction(s.verifiedGroup)
	}
	return engines, nil
}

// planLivenessReduction returns the reduction of the search for lassos, or nil. Its group leaves each atom unchanged, so
// all states of an orbit satisfy the same temporal formulas.
func (s *Scheduler) planLivenessReduction() *engine.Reduction {
	if view := s.task.Reduction.GetView(); view != nil {
		return &engine.Reduction{IsTrusted: true, View: view}
	}
	if !s.task.InPortfolio {
		return nil
	}
	withAtoms := *s.model
	withAtoms.Checks = nil
	for _, atom := range s.spec.Atoms {
		withAtoms.Checks = append(withAtoms.Checks, ir.Check{Expr: atom.Expr})
	}
	return engine.NewReduction(symmetry.Find(&withAtoms))
}

// evaluateTrustedReduction returns the reduction by the model's SYMMETRY and VIEW, or nil if they merge no states.
func evaluateTrustedReduction(ctx context.Context, model *ir.Model) (*engine.Reduction, error) {
	var group *symmetry.Group
	if model.Symmetry != nil {
		declared, err := symmetry.EvaluateDeclared(ctx, model)
		switch {
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case err != nil:
			return nil, &tla.ConfigError{Err: err}
		}
		group = declared
	}
	reduction := engine.NewReduction(group)
	reduction.IsTrusted = true
	if model.View != nil {
		if variables := engine.ListViewVariables(model, model.View); variables == nil || slices.Contains(variables, false) {
			reduction.View = model.View
		}
	}
	if group == nil && reduction.View == nil {
		return nil, nil
	}
	return reduction, nil
}

// selectTrustingEngines omits the engines that would count other states than the trusted reduction does. Under a VIEW it
// omits the solvers too: a view often hides failures on purpose, and the verdict must not depend on timing.
func (s *Scheduler) selectTrustingEngines(engines engine.Registry, trusted *engine.Reduction) engine.Registry {
	group, view := trusted.GetGroup(), trusted.View
	fitsCircuit := (group == nil || group.IsProduct()) &&
		(view == nil || len(s.model.Liveness) == 0 && engine.ListViewVariables(s.model, view) != nil)
	selected := slices.DeleteFunc(slices.Clone(engines), func(e engine.Engine) bool {
		if !e.Has(engine.EnumeratesStates) {
			return view != nil
		}
		return e.SearchCircuit != nil && !fitsCircuit
	})
	if len(selected) == 0 {
		s.task.Reduction = nil
		return engines
	}
	s.task.Reduction = trusted
	return selected
}

// describeReduction sets the fields of answer that describe the use of the config's SYMMETRY and VIEW.
func (s *Scheduler) describeReduction(answer *Answer) {
	switch reduction := s.task.Reduction; {
	case reduction == nil:
	case reduction.IsTrusted:
		if reduction.GetGroup() != nil {
			answer.Trusted = append(answer.Trusted, "SYMMETRY "+s.model.Symmetry.GetConfigName())
		}
		if reduction.View != nil {
			answer.Trusted = append(answer.Trusted, "VIEW "+s.model.View.GetConfigName())
		}
	case s.model.Symmetry != nil:
		// An evaluation error ends the use of symmetry too, and is reported itself.
		if f := answer.Failure; f == nil || f.Cause == engine.Violation || f.Cause == engine.Deadlock || f.Cause.IsTemporalViolation() {
			answer.UnverifiedSymmetry = s.explainUnverifiedSymmetry()
		}
	}
}

// explainUnverifiedSymmetry returns, for each set of the model's SYMMETRY that the check has not used in full, the
// expression that prevents it.
func (s *Scheduler) explainUnverifiedSymmetry() (causes []*source.Error) {
	// The check may have been canceled, and a SYMMETRY that is slow to evaluate must not delay its result.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(s.ctx), symmetryEvaluationTimeout)
	defer cancel()
	declared, _ := symmetry.EvaluateDeclared(ctx, s.model) // an invalid SYMMETRY is an error only if it is trusted
	store := s.model.Store
	for _, class := range declared.Classes() {
		for _, atom := range class[1:] {
			if cause := s.findAsymmetryCause(class[0], atom); cause != nil {
				cause.Message = "SYMMETRY " + s.model.Symmetry.GetConfigName() + " cannot be verified for " +
					store.Format(store.Set(slices.Clone(class))) + ": " + cause.Message
				causes = append(causes, cause)
				break
			}
		}
	}
	return causes
}

// findAsymmetryCause returns the reason why the check has not interchanged the atoms a and b, or nil.
func (s *Scheduler) findAsymmetryCause(a, b value.Value) *source.Error {
	if !s.verifiedGroup.AreInterchangeable(a, b) {
		span, isFound := symmetry.FindAsymmetry(s.model, a, b)
		if !isFound {
			return nil
		}
		return source.Errorf(span, "this distinguishes %s from %s", s.model.Store.Format(a), s.model.Store.Format(b))
	}
	for _, restriction := range s.task.Reduction.ListRestrictions() {
		if !restriction.Subgroup.AreInterchangeable(a, b) {
			return locateInSpec(*restriction.Cause)
		}
	}
	return nil
}

// locateInSpec returns cause at its innermost position outside the built-in library.
func locateInSpec(cause source.Error) *source.Error {
	for len(cause.Chain) > 0 && (cause.Span.File == nil || cause.Span.File.Builtin) {
		cause.Span, cause.Chain = cause.Chain[0], cause.Chain[1:]
	}
	cause.Chain = nil
	return &cause
}
