package report

import (
	"fmt"
	"slices"
	"strings"

	"bmc/bmc"
	"bmc/tla/ir"
)

// Claims states the scope of a verdict. A counterexample needs none, because its trace is the evidence.
type Claims struct {
	// Notes are sentences that qualify the verdict.
	Notes []string `json:"notes,omitempty"`
	// Checked names what does not fail up to the completed depth.
	Checked []string `json:"checked,omitempty"`
	// NotChecked describes the failures that the result does not exclude.
	NotChecked []string `json:"notChecked,omitempty"`
	// Trusted lists the config's entries that were applied without verification.
	Trusted []string `json:"trusted,omitempty"`
	// Properties has a verdict for each invariant and property.
	Properties []PropertyJSON `json:"properties,omitempty"`
}

func newClaims(r *bmc.Result) Claims {
	claims := Claims{Trusted: r.Trusted, Properties: newPropertiesJSON(r)}
	if r.Verdict != bmc.OK {
		claims.Notes = describeProperties(r)
	}
	if r.Verdict == bmc.Unknown {
		completed := DescribeCompletedDepth(r.Depth)
		if claims.Notes != nil {
			completed = fmt.Sprintf("Nothing fails within %s.", FormatCount(r.Depth, "step"))
		}
		claims.Notes = slices.Concat([]string{completed}, claims.Notes, describeLimit(r))
	}
	if r.Failure != nil && r.Failure.LoopsUnderView {
		claims.Notes = append(claims.Notes, "The loop returns to a state with the same VIEW, not to the same state.")
	}
	claims.Notes = append(claims.Notes, listSamplingNotes(r)...)
	hasScope := r.Verdict == bmc.OK || r.Verdict == bmc.Sampled || r.Verdict == bmc.Unknown && r.Depth >= 0
	if !hasScope || r.Model == nil {
		return claims
	}
	if !r.Proved && r.Verdict != bmc.Sampled {
		claims.NotChecked = listDepthGaps(r)
	}
	claims.NotChecked = append(claims.NotChecked, listSamplingGaps(r)...)
	claims.NotChecked = append(claims.NotChecked, ListConstraintGaps(r.Model)...)
	claims.addChecks(r.Model, r.Skipped)
	for _, name := range bmc.ListFormulaNames(slices.Concat(r.Model.Postconditions, r.Model.Possible)) {
		if r.Verdict != bmc.Unknown && !slices.Contains(r.UncheckedConditions, name) {
			claims.Checked = append(claims.Checked, name)
		}
	}
	claims.NotChecked = append(claims.NotChecked, listVacuityGaps(r.Unobserved)...)
	return claims
}

// listDepthGaps describes what a result that is not a proof leaves unchecked beyond its depth.
func listDepthGaps(r *bmc.Result) []string {
	steps := FormatCount(r.Depth, "step")
	gaps := []string{"behaviours of more than " + steps}
	if r.Verdict == bmc.OK {
		gaps[0] += " (`bmc prove` has no bound)"
	}
	if names := bmc.ListFormulaNames(r.Model.Liveness); len(names) > 0 {
		gaps = append(gaps, fmt.Sprintf("whether %s holds: only that no fair lasso of at most %s violates it", strings.Join(names, " or "), steps))
	}
	return gaps
}

// ListConstraintGaps describes what the constraints of model exclude from a search, for Claims.NotChecked.
func ListConstraintGaps(model *ir.Model) []string {
	names := bmc.ListFormulaNames(slices.Concat(model.Constraints, model.ActionConstraints))
	if len(names) == 0 {
		return nil
	}
	return []string{"what follows a step outside " + strings.Join(names, ", ")}
}

// addChecks adds the checks that model has to Checked, and those that it lacks to NotChecked. skipped names the
// properties whose liveness part was omitted.
func (c *Claims) addChecks(model *ir.Model, skipped []string) {
	var formulas []ir.Formula
	for _, check := range model.Checks {
		formulas = append(formulas, check.Formula)
	}
	c.Checked = bmc.ListFormulaNames(append(formulas, model.Liveness...))
	if len(skipped) > 0 {
		c.NotChecked = append(c.NotChecked, "the liveness part of "+strings.Join(skipped, ", "))
	}
	if len(c.Checked) == 0 {
		c.NotChecked = append(c.NotChecked, "any invariant: the config names none")
	}
	if model.Deadlock {
		c.Checked = append(c.Checked, "deadlock")
	} else {
		c.NotChecked = append(c.NotChecked, "deadlock")
	}
	c.Checked = append(c.Checked, "evaluation errors")
}

// DescribeCompletedDepth says what an inconclusive check that completed depth has established.
func DescribeCompletedDepth(depth int) string {
	if depth < 0 {
		return "No depth was completed."
	}
	return fmt.Sprintf("Nothing fails within %s. Nothing is known beyond that.", FormatCount(depth, "step"))
}

func (p *Printer) printClaims(claims Claims) {
	for _, note := range claims.Notes {
		p.Linef("  %s", EscapeControlCharacters(note))
	}
	if len(claims.Checked) > 0 {
		p.Linef("  checked:      %s", EscapeControlCharacters(strings.Join(claims.Checked, ", ")))
	}
	if len(claims.NotChecked) > 0 {
		p.Linef("  not checked:  %s", EscapeControlCharacters(strings.Join(claims.NotChecked, "\n                ")))
	}
	if len(claims.Trusted) > 0 {
		p.Linef("  trusted:      %s", EscapeControlCharacters(strings.Join(claims.Trusted, ", ")))
	}
}
