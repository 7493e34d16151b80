package bmc

import (
	"slices"

	"bmc/engine"
	"bmc/tla/ir"
)

// PropertyStatus is the verdict on one invariant or property.
type PropertyStatus string

// The statuses.
const (
	PropertyProved    PropertyStatus = "proved"    // at every depth
	PropertyHolds     PropertyStatus = "holds"     // within the bound
	PropertyViolated  PropertyStatus = "violated"  // by the trace
	PropertyError     PropertyStatus = "error"     // it cannot be evaluated at the end of the trace
	PropertyUndecided PropertyStatus = "undecided" // beyond Depth, because the check ended
	PropertySkipped   PropertyStatus = "skipped"   // SafetyOnly omitted its liveness part
)

// PropertyResult is the verdict on an invariant or a property of the config.
type PropertyResult struct {
	Name   string
	Status PropertyStatus
	// Depth is the depth up to which the property is known to hold. It is -1 if there is none, or the property is proved
	// or skipped.
	Depth int
}

// ListProperties returns a verdict for each invariant and property, in the order of the config.
func (r *Result) ListProperties() (properties []PropertyResult) {
	if r.Model == nil {
		return nil
	}
	var formulas []ir.Formula
	for _, check := range r.Model.Checks {
		formulas = append(formulas, check.Formula)
	}
	formulas = append(formulas, r.Model.Liveness...)
	for _, name := range r.Skipped {
		formulas = append(formulas, ir.Formula{Name: name})
	}
	for _, name := range ListFormulaNames(formulas) {
		status, depth := r.getPropertyStatus(name)
		properties = append(properties, PropertyResult{name, status, depth})
	}
	return properties
}

func (r *Result) getPropertyStatus(name string) (status PropertyStatus, depth int) {
	hasLiveness := slices.ContainsFunc(r.Model.Liveness, func(f ir.Formula) bool { return f.Name == name })
	k, isBounded := r.Bound.Steps()
	switch {
	case name == r.Property && r.Verdict == Violation:
		return PropertyViolated, r.Depth
	case name == r.Property && r.Verdict == Error:
		return PropertyError, r.Depth
	case slices.Contains(r.Skipped, name):
		return PropertySkipped, -1
	case r.Proved:
		return PropertyProved, -1
	case r.Verdict == OK:
		return PropertyHolds, r.Depth
	case r.Verdict != Unknown || hasLiveness || r.safety == nil || r.Depth < 0:
		return PropertyUndecided, r.Depth
	// The search for safety failures may have completed a greater depth than the one for lassos.
	case r.safety.IsProved && r.Seed == nil:
		return PropertyProved, -1
	case isBounded && r.safety.SafeDepth >= k:
		return PropertyHolds, k
	case r.safety.SafeDepth < engine.Unbounded:
		return PropertyUndecided, max(r.Depth, r.safety.SafeDepth)
	}
	return PropertyUndecided, r.Depth
}
