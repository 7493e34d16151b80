package export

import (
	"cmp"

	"github.com/dustin/go-humanize"

	"bmc/report"
)

// PrintText prints what the export means, and what bmc's own search of it found. file is empty for stdout.
func (p *Problem) PrintText(printer *report.Printer, file string) {
	printer.Linef("%s %s of %s, to %s", printer.StyleSuccess("exported:"), humanize.Bytes(uint64(len(p.Text))), p.Format, cmp.Or(file, "stdout"))
	printer.Linef("  %s", p.DescribeAnswer())
	if p.IsConclusive() {
		printer.Linef("  bmc's own verdict is %s %s", printer.FormatVerdict(p.Verdict), report.DescribeResult(&p.Result))
		return
	}
	printer.Linef("  bmc's own verdict is %s %s. %s", printer.FormatVerdict(p.Verdict), report.DescribeResult(&p.Result), report.DescribeCompletedDepth(p.Depth))
	if !p.OverflowOnly {
		printer.Linef("  A longer --timeout may widen the encoding enough, and --escapes asks a solver whether it is too narrow.")
	}
}

// ProblemJSON is the JSON form of a Problem, with the result of bmc's own search.
type ProblemJSON struct {
	File    string   `json:"file"`
	Format  Format   `json:"format"`
	Settled bool     `json:"settled"`
	Meaning string   `json:"meaning"`
	Checks  []string `json:"checks"`
	report.ResultJSON
}

// ToJSON converts an export that was written to file.
func (p *Problem) ToJSON(file string) ProblemJSON {
	return ProblemJSON{file, p.Format, p.IsConclusive(), p.DescribeAnswer(), p.Checks, report.NewResultJSON(&p.Result)}
}
