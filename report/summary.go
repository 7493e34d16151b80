package report

import (
	"context"
	"slices"
	"strings"

	"bmc/bmc"
)

// Summary is what a command says about a result. Every output format renders a Summary, so all make the same claims.
type Summary struct {
	*bmc.Result
	// Verdict is the command's name for the outcome, such as "ok" or "not found". Message is the sentence after it.
	Verdict, Message string
	// ErrorText is the evaluation error or failed Assert in which the trace ends.
	ErrorText string
	// IsSuccess selects the color of the verdict.
	IsSuccess bool
	Claims
}

// NewSummary summarizes the result of a check.
func NewSummary(r *bmc.Result) Summary {
	summary := Summary{Result: r, Verdict: string(r.Verdict), Message: DescribeResult(r), IsSuccess: r.Verdict == bmc.OK || r.Verdict == bmc.Sampled, Claims: newClaims(r)}
	if r.Failure != nil {
		summary.ErrorText = EscapeControlCharacters(FormatError(r.Err))
	}
	return summary
}

// FormatErrorContext returns ErrorText with its source line and its callers, or "" if there is no such error.
func (s Summary) FormatErrorContext(ctx context.Context) string {
	if s.ErrorText == "" {
		return ""
	}
	return PrintToString(ctx, func(p *Printer) { p.Diagnostic("", s.Err) })
}

// Section is a list with a heading, in a saved report.
type Section struct {
	Heading string
	Items   []string
}

// ListSections returns the nonempty lists of what was checked, what was not, what was trusted, and the warnings.
func (s Summary) ListSections() []Section {
	sections := []Section{{"Checked", s.Checked}, {"Not checked", s.NotChecked}, {"Trusted", s.Claims.Trusted}, {"Warnings", formatWarnings(s.Result)}}
	return slices.DeleteFunc(sections, func(section Section) bool { return len(section.Items) == 0 })
}

func formatWarnings(r *bmc.Result) (messages []string) {
	for _, warning := range r.Warnings {
		messages = append(messages, warning.Error())
	}
	return messages
}

// Summary prints the trace and its explanation, and then the verdict, so that the verdict stays on the screen.
func (p *Printer) Summary(s Summary) {
	p.printBehavior(s.Result)
	if s.ErrorText != "" {
		p.Diagnostic("", s.Err)
	}
	switch message := EscapeControlCharacters(s.Message); {
	case s.Result.Verdict == bmc.Error && s.Failure == nil:
		p.Error(s.Err)
	case s.Result.Verdict == bmc.Unknown:
		p.Linef("%s %s", p.StyleWarning(s.Verdict+":"), message)
		p.printSourceContext(s.Err)
	case s.IsSuccess:
		p.Linef("%s %s", p.StyleSuccess(s.Verdict+":"), message)
	default:
		p.Linef("%s %s", p.StyleFailure(s.Verdict+":"), message)
	}
	p.printClaims(s.Claims)
	if s.Engine != "" {
		p.Linef("%s", p.StyleFaint("  "+describeEngine(s.Result)))
	}
}

// printBehavior prints a result's trace and its explanation, if it has them.
func (p *Printer) printBehavior(r *bmc.Result) {
	if len(r.Trace) > 0 {
		p.Trace(r.Model, r.Trace)
		for i, line := range DescribeLoop(r) {
			if i == 0 {
				line = p.StyleBold(line)
			}
			p.Linef("%s", line)
		}
		p.Linef("")
	}
	if r.Why != nil {
		p.Why(r.Model.Store, r.Why)
		p.Linef("")
	}
	if lines := DescribeCauses(r); len(lines) > 0 {
		p.Linef("%s\n", EscapeControlCharacters(strings.Join(lines, "\n")))
	}
}
