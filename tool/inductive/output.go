package inductive

import (
	"slices"
	"strings"

	"bmc/bmc"
	"bmc/report"
)

// ResultJSON is the JSON form of a Result.
type ResultJSON struct {
	report.ResultJSON
	Candidate string     `json:"candidate"`
	Unmet     Obligation `json:"unmet,omitempty"`
}

// ToJSON converts the result.
func (r *Result) ToJSON() ResultJSON {
	doc := ResultJSON{report.NewResultJSON(&r.Result), r.Candidate, r.Unmet}
	doc.Claims = r.Summarize().Claims
	return doc
}

// Summarize describes the proof, or the obligation that failed.
func (r *Result) Summarize() report.Summary {
	result := r.Result
	summary := report.NewSummary(&result)
	switch {
	case r.Verdict == bmc.OK:
		claim := r.Candidate + " is inductive"
		if len(report.ListConstraintGaps(r.Model)) > 0 {
			claim += " within the constraints"
		}
		summary.Notes = []string{"The proof is by induction: " + claim + ", and implies everything that was checked."}
		return summary
	case r.Unmet == Step:
		summary.Verdict, summary.Message = "not inductive", "this step breaks "+r.Candidate
	case r.Unmet == Sufficient:
		summary.Verdict = "too weak"
		summary.Message = r.Candidate + " allows this state, where " + strings.TrimSuffix(summary.Message, " in an initial state")
	default:
		return summary
	}
	summary.Notes = []string{"The first state may not be reachable. If it is not, strengthen the candidate to rule it out."}
	result.Trace, result.Engine = slices.Clone(r.Trace), ""
	result.Trace[0].Label = "A state that satisfies " + r.Candidate
	return summary
}
