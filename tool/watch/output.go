package watch

import (
	"time"

	"bmc/bmc"
	"bmc/report"
)

// UpdateJSON is one line of the output of a watch.
type UpdateJSON struct {
	report.ResultJSON
	Provisional bool   `json:"provisional,omitzero"`
	Change      string `json:"change,omitempty"`
}

// ToJSON converts the update.
func (u *Update) ToJSON() UpdateJSON {
	return UpdateJSON{report.NewResultJSON(&u.Result), u.Provisional, u.describeChange()}
}

// PrintText prints the result, and how it differs from the previous one.
func (u *Update) PrintText(p *report.Printer) {
	if u.Provisional {
		p.Linef("%s %s; looking for a shortest trace", p.StyleFailure("the last counterexample still fails:"), report.DescribeResult(&u.Result))
		return
	}
	p.Result(&u.Result)
	if text := u.describeChange(); text != "" {
		p.Linef("%s", p.StyleBold(text))
	}
	PrintWaiting(p)
}

// PrintWaiting prints the line that ends each run of a watch.
func PrintWaiting(p *report.Printer) {
	p.Linef("%s\n", p.StyleFaint(time.Now().Format(time.TimeOnly)+" waiting for a save; Ctrl-C ends"))
}

func (u *Update) describeChange() string {
	previous, current := u.Previous, &u.Result
	switch {
	case previous == nil || u.Provisional:
		return ""
	case previous.Verdict == current.Verdict && previous.Property == current.Property && previous.Steps() == current.Steps():
		return "unchanged"
	case current.Verdict == bmc.OK && previous.Failure != nil:
		return "fixed; before, " + report.DescribeResult(previous)
	case previous.Verdict == bmc.OK && current.Failure != nil:
		return "newly broken; before, " + report.DescribeResult(previous)
	}
	return "changed; before, " + report.DescribeResult(previous)
}
