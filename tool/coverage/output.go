package coverage

import (
	"fmt"

	"bmc/bmc"
	"bmc/report"
	"bmc/tla/coverpoint"
)

// ReportJSON is the JSON form of a coverage report.
type ReportJSON struct {
	Bound    *int         `json:"bound"`
	Items    []ItemJSON   `json:"items"`
	ExitCode bmc.ExitCode `json:"exitCode"`
}

// ItemJSON is the JSON form of an Item.
type ItemJSON struct {
	Kind     coverpoint.Kind `json:"kind"`
	Name     string          `json:"name"`
	Position string          `json:"position"`
	Text     string          `json:"text,omitempty"`
	Status   Status          `json:"status"`
	Steps    *int            `json:"steps,omitempty"`
	Proved   bool            `json:"proved"`
	Message  string          `json:"message,omitempty"`
}

// NewReportJSON converts the items that Run returned for bound.
func NewReportJSON(items []Item, bound bmc.Bound, exit bmc.ExitCode) ReportJSON {
	doc := ReportJSON{report.PointerIf(bound.Steps()), []ItemJSON{}, exit}
	for _, item := range items {
		converted := ItemJSON{
			Kind: item.Kind, Name: item.Name, Position: item.Span.String(), Status: item.GetStatus(),
			Steps: report.PointerIf(item.FirstDepth, item.IsReached()), Proved: item.IsProved(),
		}
		if item.Kind != coverpoint.Action {
			converted.Text = report.FormatSnippet(item.Span)
		}
		if item.Interruption != nil {
			converted.Message = report.FormatError(item.Interruption.Err)
		}
		doc.Items = append(doc.Items, converted)
	}
	return doc
}

// PrintText prints when each action first fires, each branch is first taken, and each antecedent first holds.
func PrintText(p *report.Printer, items []Item) {
	rows, statusCounts := map[coverpoint.Kind][][]string{}, map[Status]int{}
	for _, item := range items {
		statusCounts[item.GetStatus()]++
		row := []string{report.EscapeControlCharacters(item.Name), report.FormatPosition(item.Span)}
		if item.Kind != coverpoint.Action {
			row = append(row, report.FormatSnippet(item.Span))
		}
		rows[item.Kind] = append(rows[item.Kind], append(row, FormatReachability(p, &item)))
	}
	p.Table([]string{"Action", "Where", "First fires"}, rows[coverpoint.Action])
	if branches := rows[coverpoint.Branch]; len(branches) > 0 {
		p.Table([]string{"Definition", "Where", "Branch", "First taken"}, branches)
	}
	if antecedents := rows[coverpoint.Antecedent]; len(antecedents) > 0 {
		p.Table([]string{"Property", "Where", "Antecedent, or set", "First true, or not empty"}, antecedents)
	}
	p.Linef("%d reached, %d not reached, %d undecided", statusCounts[Reached], statusCounts[Unreached], statusCounts[Undecided])
}

// FormatReachability says when item is first reached, or what is known of it otherwise.
func FormatReachability(p *report.Printer, item *Item) string {
	switch {
	case item.IsReached():
		return fmt.Sprintf("step %d", item.FirstDepth)
	case item.Interruption != nil:
		return p.StyleWarning(report.FormatUndecided(item.Interruption))
	case item.IsProved():
		return p.StyleFailure("never")
	default:
		return p.StyleFailure("not within " + report.FormatCount(item.CompleteDepth, "step"))
	}
}
