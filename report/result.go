package report

import (
	"context"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"bmc/bmc"
	"bmc/engine"
	"bmc/engine/registry"
)

// Result prints the statistics and the inductive invariant of r, if it has them, and then its Summary.
func (p *Printer) Result(r *bmc.Result) {
	if r.Stats != nil {
		p.printStats(r)
	}
	if r.Invariant != nil {
		p.printInvariant(r.Invariant)
	}
	if r.Verdict == bmc.Sampled && r.Simulation != nil {
		p.printActionCounts(r)
	}
	p.Summary(NewSummary(r))
}

func (p *Printer) printInvariant(invariant *bmc.Invariant) {
	if invariant.Err != nil {
		p.Diagnostic("No inductive invariant can be shown:", invariant.Err)
		return
	}
	p.Linef("InductiveInvariant ==\n%s", EscapeControlCharacters(formatConjunction(invariant.Conjuncts)))
}

// formatConjunction returns a bulleted list, with a newline after each item.
func formatConjunction(conjuncts []string) string {
	var text strings.Builder
	for _, conjunct := range conjuncts {
		text.WriteString(`    /\ ` + conjunct + "\n")
	}
	return text.String()
}

// FormatVerdict returns v followed by a colon, in the verdict's color.
func (p *Printer) FormatVerdict(v bmc.Verdict) string {
	switch text := string(v) + ":"; v {
	case bmc.OK:
		return p.StyleSuccess(text)
	case bmc.Unknown, bmc.Sampled:
		return p.StyleWarning(text)
	default:
		return p.StyleFailure(text)
	}
}

// DescribeResult returns the outcome of r as one line, without the verdict.
func DescribeResult(r *bmc.Result) string {
	switch k, bounded := r.Bound.Steps(); {
	case r.Verdict == bmc.OK && !bounded:
		return "proved for every depth"
	case r.Verdict == bmc.OK && r.Proved:
		return fmt.Sprintf("nothing fails within %s, nor at any other depth", FormatCount(k, "step"))
	case r.Verdict == bmc.OK:
		return "nothing fails within " + FormatCount(k, "step")
	case r.Verdict == bmc.Sampled:
		return describeSample(r)
	case r.Failure == nil:
		return EscapeControlCharacters(FormatError(r.Err))
	}
	return describeFailure(r)
}

func describeFailure(r *bmc.Result) string {
	when := "after " + FormatCount(r.Steps(), "step")
	if r.Steps() == 0 {
		when = "in an initial state"
	}
	action := "Next"
	if r.Steps() < 0 {
		action, when = "Init", "while making the initial states"
	}
	if r.Why != nil && r.Why.FailedCall != "" {
		action = Truncate(r.Why.FailedCall, lineWidth)
	}
	switch r.Failure.Cause {
	case engine.StepAssertion:
		return fmt.Sprintf("an Assert in %s fails %s", action, when)
	case engine.StepError:
		return fmt.Sprintf("%s cannot be evaluated %s", action, when)
	case engine.ConstraintError:
		return "a constraint cannot be evaluated " + when
	case engine.CheckError, engine.LivenessError:
		return fmt.Sprintf("%s cannot be evaluated %s", r.Property, when)
	case engine.Deadlock:
		return "no action is enabled " + when
	case engine.Lasso:
		return summarizeLasso(r)
	}
	return fmt.Sprintf("%s is violated %s", r.Property, when)
}

// FormatUndecided returns the cause and the completed depth of an inconclusive check, for a table cell.
func FormatUndecided(r *bmc.Result) string {
	if r.Verdict == bmc.Sampled {
		return "unknown: the search was not exhaustive"
	}
	text := "unknown: " + EscapeControlCharacters(FormatError(r.Err))
	if r.Depth >= 0 {
		text += fmt.Sprintf(" (completed %s)", FormatCount(r.Depth, "step"))
	}
	return text
}

func describeEngine(r *bmc.Result) string {
	parts := []string{"engine " + r.Engine}
	if r.Solver != "" {
		parts = append(parts, "solver "+r.Solver)
	}
	if r.Verdict == bmc.OK {
		parts = append(parts, describeStateCount(r))
	}
	if r.Simulation != nil {
		parts = append(parts, formatLargeCount(r.Simulation.Steps, "step"))
	}
	return strings.Join(append(parts, FormatDuration(r.Elapsed)), ", ")
}

func describeStateCount(r *bmc.Result) string {
	if reason := explainMissingCount(r); reason != "" {
		return "states not counted (" + reason + ")"
	}
	text := "distinct states " + humanize.Comma(r.States(len(r.Levels)))
	if r.Proved {
		return fmt.Sprintf("%s, diameter %d", text, r.Diameter())
	}
	return fmt.Sprintf("%s, counted to step %s", text, humanize.Comma(int64(len(r.Levels)-1)))
}

// explainMissingCount returns why the pass r has no state count, or "" if it has one.
func explainMissingCount(r *bmc.Result) string {
	switch {
	case len(r.Levels) > 0:
		return ""
	case len(registry.Engines.Select(r.Engine).Filter(engine.EnumeratesStates)) > 0:
		return "equivalent states were merged"
	}
	return "a solver does not list them"
}

// Text returns r as the command prints it, without color.
func Text(r *bmc.Result) string {
	return PrintToString(context.Background(), func(p *Printer) { p.Result(r) })
}
