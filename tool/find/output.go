package find

import (
	"fmt"

	"bmc/bmc"
	"bmc/report"
)

// Summarize describes a search for which IsError is false.
func (r *Result) Summarize() report.Summary {
	summary := report.NewSummary(&r.Result)
	summary.Verdict, summary.IsSuccess = "not found", r.Found
	summary.Claims = report.Claims{} // the search checks only the goal
	if r.Model != nil && !r.Found {
		summary.NotChecked = report.ListConstraintGaps(r.Model)
	}
	switch k, _ := r.Bound.Steps(); {
	case r.Found && r.Steps() == 0:
		summary.Verdict, summary.Message = "found", r.Property+" holds in an initial state"
	case r.Found:
		summary.Verdict, summary.Message = "found", fmt.Sprintf("%s holds after %s, and no sooner", r.Property, report.FormatCount(r.Steps(), "step"))
	case r.Verdict == bmc.Unknown:
		summary.Verdict = string(r.Verdict)
		if r.Depth >= 0 {
			summary.Message += fmt.Sprintf("; %s does not hold within %s", r.Property, report.FormatCount(r.Depth, "step"))
		}
	case r.Proved:
		summary.Message = r.Property + " never holds, at any depth"
	default:
		summary.Message = fmt.Sprintf("%s does not hold within %s", r.Property, report.FormatCount(k, "step"))
	}
	return summary
}

// ResultJSON is the result of checking that the goal is unreachable, and whether the goal was found.
type ResultJSON struct {
	Found bool `json:"found"`
	report.ResultJSON
}

// ToJSON converts the result.
func (r *Result) ToJSON() ResultJSON { return ResultJSON{r.Found, r.Summarize().ToJSON()} }
