package report

import (
	"errors"
	"fmt"
	"strings"

	"bmc/bmc"
	"bmc/engine"
	"bmc/engine/replay"
)

// NewLogSummary summarizes a log that is a behavior of the spec, or that is impossible or fails at r.Line.
func NewLogSummary(r *bmc.LogResult) Summary {
	summary := NewSummary(&r.Result)
	summary.Claims = Claims{}
	switch blocked, isBlocked := errors.AsType[*replay.Blocked](r.Err); {
	case isBlocked:
		line := strings.TrimSuffix(fmt.Sprintf("line %d, %s", r.Line, Truncate(blocked.Action, MaxValueLength)), ", ")
		summary.Message = EscapeControlCharacters(line + ": " + blocked.Reason)
		if len(r.Possible) > 0 {
			summary.Notes = []string{"Possible instead: " + strings.Join(r.Possible, ", ")}
		}
	case r.Failure == nil:
		summary.Message = "the log is a behavior of the spec, and nothing fails along its " + FormatCount(r.MatchedLineCount, "line")
		summary.NotChecked = []string{"any behavior that does not match this log"}
		summary.addChecks(r.Model, r.Skipped)
	case r.Failure.Cause == engine.Violation:
		summary.Message = fmt.Sprintf("line %d: %s is violated by a behavior that matches the log", r.Line, r.Property)
	default:
		summary.Message = fmt.Sprintf("line %d: %s cannot be evaluated in a behavior that matches the log", r.Line, r.Property)
	}
	return summary
}

// LogJSON is the JSON form of a bmc.LogResult.
type LogJSON struct {
	ResultJSON
	Line         int      `json:"line,omitzero"`
	MatchedLines int      `json:"matchedLines"`
	Possible     []string `json:"possible,omitempty"`
}

// NewLogJSON converts r, whose summary is s.
func NewLogJSON(s Summary, r *bmc.LogResult) LogJSON {
	doc := LogJSON{s.ToJSON(), r.Line, r.MatchedLineCount, r.Possible}
	if r.Verdict == bmc.Impossible {
		doc.Message = s.Message
	}
	return doc
}
