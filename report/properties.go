package report

import (
	"slices"
	"strings"

	"bmc/bmc"
	"bmc/tla/coverpoint"
)

// PropertyJSON is the JSON form of a bmc.PropertyResult.
type PropertyJSON struct {
	Name   string             `json:"name"`
	Status bmc.PropertyStatus `json:"status"`
	Depth  *int               `json:"depth,omitempty"`
}

func newPropertiesJSON(r *bmc.Result) (docs []PropertyJSON) {
	for _, property := range r.ListProperties() {
		docs = append(docs, PropertyJSON{property.Name, property.Status, PointerIf(property.Depth, property.Depth >= 0)})
	}
	return docs
}

// describeProperties returns a sentence with the verdict on each property that did not fail, or nothing if the verdict
// of the check implies them all.
func describeProperties(r *bmc.Result) []string {
	var verdicts []string
	namesByVerdict := map[string][]string{}
	for _, property := range r.ListProperties() {
		var verdict string
		switch {
		case property.Status == bmc.PropertyProved:
			verdict = "proved"
		case property.Status == bmc.PropertyHolds:
			verdict = "true within " + FormatCount(property.Depth, "step")
		case property.Status == bmc.PropertyUndecided && property.Depth >= 0:
			verdict = "undecided beyond " + FormatCount(property.Depth, "step")
		default:
			continue
		}
		if namesByVerdict[verdict] == nil {
			verdicts = append(verdicts, verdict)
		}
		namesByVerdict[verdict] = append(namesByVerdict[verdict], property.Name)
	}
	if len(verdicts) == 0 || len(verdicts) == 1 && r.Failure == nil {
		return nil
	}
	for i, verdict := range verdicts {
		verdicts[i] = strings.Join(namesByVerdict[verdict], ", ") + ": " + verdict + "."
	}
	return []string{strings.Join(verdicts, " ")}
}

// listVacuityGaps describes the points that a pass neither reached nor ruled out, for Claims.NotChecked.
func listVacuityGaps(points []*coverpoint.Point) []string {
	var names []string
	for _, point := range points {
		if !slices.Contains(names, point.Name) {
			names = append(names, point.Name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	return []string{"vacuity in " + joinLimited(names) + " (--strict decides it)"}
}
