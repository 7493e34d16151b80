package crosscheck

import (
	"fmt"
	"strconv"

	"github.com/dustin/go-humanize"

	"bmc/bmc"
	"bmc/report"
)

// ReportJSON is the JSON form of a Report.
type ReportJSON struct {
	Agree         bool               `json:"agree"`
	Bound         *int               `json:"bound"`
	Checkers      []CheckerJSON      `json:"checkers"`
	Disagreements []DisagreementJSON `json:"disagreements"`
}

// CheckerJSON is the result of one checker.
type CheckerJSON struct {
	Checker   string      `json:"checker"`
	Verdict   bmc.Verdict `json:"verdict"`
	Property  string      `json:"property,omitempty"`
	Steps     *int        `json:"steps,omitempty"`
	Depth     *int        `json:"depth,omitempty"`
	States    int64       `json:"states,omitzero"`
	CountedTo *int        `json:"countedTo,omitempty"`
	Seconds   float64     `json:"seconds"`
	Note      string      `json:"note,omitempty"`
}

// DisagreementJSON describes two contradictory results.
type DisagreementJSON struct {
	Message string            `json:"message"`
	Witness []report.StepJSON `json:"witness,omitempty"`
}

// ToJSON converts the report.
func (r *Report) ToJSON() ReportJSON {
	doc := ReportJSON{Agree: r.Exit() == bmc.ExitOK, Bound: report.PointerIf(r.Bound.Steps()), Disagreements: []DisagreementJSON{}}
	for _, row := range r.Rows {
		doc.Checkers = append(doc.Checkers, CheckerJSON{row.Checker, row.Verdict, row.Property,
			report.PointerIf(row.Steps, row.Steps >= 0), report.PointerIf(row.Depth, row.Depth >= 0), max(row.States, 0),
			report.PointerIf(row.CountedTo, row.CountedTo >= 0), row.Elapsed.Seconds(), row.Note})
	}
	for _, d := range r.Disagreements {
		doc.Disagreements = append(doc.Disagreements, DisagreementJSON{d.Message, report.NewTraceJSON(r.Model, d.Witness)})
	}
	return doc
}

// PrintText prints each checker's result, and each disagreement with its witness.
func (r *Report) PrintText(p *report.Printer) {
	var rows [][]string
	for _, row := range r.Rows {
		rows = append(rows, formatCheckerRow(row))
	}
	p.Table([]string{"Checker", "Verdict", "Property", "Steps", "Completed depth", "Distinct states", "Time", "Note"}, rows)
	for _, d := range r.Disagreements {
		p.Trace(r.Model, d.Witness)
		p.Linef("%s %s", p.StyleFailure("disagreement:"), report.EscapeControlCharacters(d.Message))
	}
	switch r.Exit() {
	case bmc.ExitOK:
		p.Linef("%s %d of %d checkers gave a verdict, and none contradicts another", p.StyleSuccess("agreement:"), r.CountVerdicts(), len(r.Rows))
	case bmc.ExitUnknown:
		p.Linef("%s fewer than two checkers gave a verdict", p.StyleWarning("unknown:"))
	}
}

func formatCheckerRow(row Row) []string {
	formatNumber := func(n int) string {
		if n < 0 {
			return ""
		}
		return strconv.Itoa(n)
	}
	var states, elapsed string
	if row.States >= 0 {
		states = humanize.Comma(row.States)
	}
	if row.CountedTo >= 0 {
		states += fmt.Sprintf(" to step %d", row.CountedTo)
	}
	if row.Elapsed > 0 {
		elapsed = report.FormatDuration(row.Elapsed)
	}
	return []string{row.Checker, string(row.Verdict), report.EscapeControlCharacters(row.Property),
		formatNumber(row.Steps), formatNumber(row.Depth), states, elapsed, report.EscapeControlCharacters(row.Note)}
}
