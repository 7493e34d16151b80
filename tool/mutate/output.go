package mutate

import (
	"bmc/bmc"
	"bmc/report"
)

// ReportJSON is the JSON form of a Report.
type ReportJSON struct {
	Baseline report.ResultJSON `json:"baseline"`
	Mutants  []MutantJSON      `json:"mutants"`
	ExitCode bmc.ExitCode      `json:"exitCode"`
}

// MutantJSON is the JSON form of a Mutant.
type MutantJSON struct {
	Action      string            `json:"action"`
	Position    string            `json:"position"`
	Guard       string            `json:"guard"`
	Status      Status            `json:"status"`
	Result      report.ResultJSON `json:"result"`
	Kind        Kind              `json:"kind"`
	Replacement string            `json:"replacement"`
}

// ToJSON converts the report.
func (r *Report) ToJSON(strict bool) ReportJSON {
	doc := ReportJSON{report.NewResultJSON(&r.Baseline), []MutantJSON{}, r.ExitCode(strict)}
	for _, m := range r.Mutants {
		doc.Mutants = append(doc.Mutants, MutantJSON{m.Action, m.Span.String(), m.Span.AsWritten().Text(), m.Status, report.NewResultJSON(&m.Result), m.Kind, m.Replacement})
	}
	return doc
}

// PrintText prints the status of each mutant.
func (r *Report) PrintText(p *report.Printer) {
	if len(r.Mutants) == 0 {
		p.Result(&r.Baseline)
		p.Linef("Nothing was mutated: the spec must pass as it is first.")
		return
	}
	var rows [][]string
	statusCounts := map[Status]int{}
	for _, m := range r.Mutants {
		statusCounts[m.Status]++
		rows = append(rows, []string{m.Action, report.FormatPosition(m.Span), report.FormatSnippet(m.Span), m.Replacement, formatMutantStatus(p, &m)})
	}
	p.Table([]string{"Action", "Where", "Expression", "Mutation", "Result"}, rows)
	p.Linef("%d caught, %d broken, %d survived, %d undecided",
		statusCounts[Caught], statusCounts[Broken], statusCounts[Survived], statusCounts[Undecided])
}

func formatMutantStatus(p *report.Printer, m *Mutant) string {
	switch r := &m.Result; {
	case m.Status == Undecided:
		return p.StyleWarning(report.FormatUndecided(r))
	case m.Status != Survived:
		return p.StyleSuccess(string(m.Status)+":") + " " + report.DescribeResult(r)
	case r.Proved:
		return p.StyleFailure("survives") + " at every depth"
	default:
		return p.StyleFailure("survives") + " for " + report.FormatCount(r.Depth, "step")
	}
}
