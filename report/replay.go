package report

import (
	"errors"
	"fmt"
	"strings"

	"bmc/bmc"
	"bmc/engine/replay"
)

// NewReplaySummary summarizes a replay that reached either the end of the saved trace or an impossible step.
func NewReplaySummary(r *bmc.Result, saved *replay.Saved) Summary {
	summary := NewSummary(r)
	if r.Verdict == bmc.OK {
		summary.Claims = newReplayClaims(r, saved)
	}
	switch blocked, stopped := errors.AsType[*replay.Blocked](r.Err); {
	case stopped:
		step := strings.TrimSuffix(fmt.Sprintf("step %d of %d, %s", blocked.Step, len(saved.Steps)-1, blocked.Action), ", ")
		summary.Message, summary.ErrorText = EscapeControlCharacters(step+": "+blocked.Reason), ""
	case r.Verdict != bmc.OK:
		summary.Message = "the trace is possible, and " + summary.Message
	case saved.Loops:
		summary.Message = "the trace is possible, but nothing fails along it, and its loop is unfair or violates no property"
	default:
		summary.Message = "the trace is possible, and nothing fails along its " + FormatCount(r.Steps(), "step")
	}
	return summary
}

// newReplayClaims returns the claims of a replay that passed. Liveness is checked only along a trace that loops.
func newReplayClaims(r *bmc.Result, saved *replay.Saved) Claims {
	claims := Claims{NotChecked: []string{"any behaviour that does not match this trace"}}
	model, skipped := bmc.Options{SafetyOnly: !saved.Loops}.RemoveDisabledChecks(r.Model)
	claims.addChecks(model, append(skipped, r.Skipped...))
	return claims
}

// ReplayJSON is a result with the index of the first impossible step, if there is one.
type ReplayJSON struct {
	ResultJSON
	Blocked *int `json:"blocked,omitempty"`
}

// NewReplayJSON converts the summary of a replay.
func NewReplayJSON(s Summary) ReplayJSON {
	return ReplayJSON{s.ToJSON(), PointerIf(len(s.Trace), s.Result.Verdict == bmc.Impossible)}
}
