package suite

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"bmc/bmc"
	"bmc/report"
	"bmc/tla/source"
)

// ReportJSON is the JSON form of a Report.
type ReportJSON struct {
	Passed   int          `json:"passed"`
	Failed   int          `json:"failed"`
	Cases    []CaseJSON   `json:"cases"`
	Recorded []Change     `json:"recorded,omitempty"`
	Drift    []Drift      `json:"drift,omitempty"`
	ExitCode bmc.ExitCode `json:"exitCode"`
}

// CaseJSON is the JSON form of an Outcome.
type CaseJSON struct {
	Name      string            `json:"name"`
	Passed    bool              `json:"passed"`
	Expected  Expectation       `json:"expected"`
	Problem   string            `json:"problem,omitempty"`
	TraceFile string            `json:"traceFile,omitempty"`
	Result    report.ResultJSON `json:"result"`
}

// Report holds the outcomes of a suite, and the files in which the traces of its failed cases were saved.
type Report struct {
	Name     string
	Outcomes []Outcome
	// Changes lists the expectations that were recorded.
	Changes []Change
	// Drift lists the sources that have changed. It is a failure if IsStrict is set.
	Drift      []Drift
	IsStrict   bool
	traceFiles map[string]string
}

// CountFailures counts the cases that did not pass.
func (r *Report) CountFailures() (n int) {
	for i := range r.Outcomes {
		if !r.Outcomes[i].Passed() {
			n++
		}
	}
	return n
}

// GetExitCode returns ExitMismatch if a case failed, or if a strict run found drift.
func (r *Report) GetExitCode() bmc.ExitCode {
	if r.CountFailures() > 0 || r.IsStrict && len(r.Drift) > 0 {
		return bmc.ExitMismatch
	}
	return bmc.ExitOK
}

// ListWarnings returns the distinct warnings of all cases.
func (r *Report) ListWarnings() (warnings []*source.Error) {
	seen := map[string]bool{}
	for i := range r.Outcomes {
		for _, warning := range r.Outcomes[i].Result.Warnings {
			if !seen[warning.Error()] {
				seen[warning.Error()] = true
				warnings = append(warnings, warning)
			}
		}
	}
	return warnings
}

// SaveTraces writes the trace of each failed case into directory, and removes the stale traces of the other cases. It
// continues after an error.
func (r *Report) SaveTraces(ctx context.Context, guard *report.OutputGuard, directory string) error {
	r.traceFiles = map[string]string{}
	var errs []error
	for i := range r.Outcomes {
		o := &r.Outcomes[i]
		path := filepath.Join(directory, url.QueryEscape(o.Case.Name)+".trace.txt")
		if o.Passed() || len(o.Result.Trace) == 0 {
			if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
				errs = append(errs, err)
			}
			continue
		}
		if err := o.saveTrace(ctx, guard, path); err != nil {
			errs = append(errs, err)
			continue
		}
		r.traceFiles[o.Case.Name] = path
	}
	return errors.Join(errs...)
}

func (o *Outcome) saveTrace(ctx context.Context, guard *report.OutputGuard, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return guard.WriteFile(path, func(w io.Writer) error {
		p := report.NewPrinter(ctx, w)
		p.Result(&o.Result)
		return p.Flush()
	})
}

// ToJSON converts the report.
func (r *Report) ToJSON() ReportJSON {
	doc := ReportJSON{len(r.Outcomes) - r.CountFailures(), r.CountFailures(), []CaseJSON{}, r.Changes, r.Drift, r.GetExitCode()}
	for _, o := range r.Outcomes {
		doc.Cases = append(doc.Cases, CaseJSON{o.Case.Name, o.Passed(), o.Case.Expected, o.FailureReason, r.traceFiles[o.Case.Name], report.NewResultJSON(&o.Result)})
	}
	return doc
}

// PrintText prints a row for each case, and then the reason for each failure.
func (r *Report) PrintText(p *report.Printer) {
	var rows [][]string
	for _, o := range r.Outcomes {
		status, bound := p.StyleSuccess("ok"), "none"
		if !o.Passed() {
			status = p.StyleFailure("FAIL")
		}
		if k, bounded := o.Result.Bound.Steps(); bounded {
			bound = fmt.Sprint(k)
		}
		rows = append(rows, []string{status, report.EscapeControlCharacters(o.Case.Name), bound, report.EscapeControlCharacters(o.Actual.String()), report.FormatDuration(o.Elapsed)})
	}
	p.Table([]string{"", "Case", "Bound", "Result", "Time"}, rows)
	for _, o := range r.Outcomes {
		if !o.Passed() {
			p.Linef("%s %s", p.StyleFailure("FAIL"), report.EscapeControlCharacters(o.Case.Name+": "+o.FailureReason))
		}
		if path := r.traceFiles[o.Case.Name]; path != "" {
			p.Linef("     the trace is in %s", path)
		}
	}
	for _, change := range r.Changes {
		text := fmt.Sprintf("%s: %s -> %s", change.Name, cmp.Or(change.Before.String(), "(nothing)"), change.After)
		p.Linef("%s %s", p.StyleWarning("recorded"), report.EscapeControlCharacters(text))
	}
	r.printDrift(p)
	p.Linef("%d passed, %d failed", len(r.Outcomes)-r.CountFailures(), r.CountFailures())
}

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Seconds  string      `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Seconds string        `xml:"time,attr"`
	Failure *junitFailure `xml:"failure"`
	Error   *junitFailure `xml:"error"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Detail  string `xml:",chardata"`
}

// WriteJUnit writes the run as JUnit XML, with each failure's trace as its text. A case that has no verdict is an error.
func (r *Report) WriteJUnit(ctx context.Context, w io.Writer) error {
	doc := junitSuite{Name: r.Name, Tests: len(r.Outcomes)}
	var elapsed time.Duration
	for _, o := range r.Outcomes {
		c := junitCase{Name: o.Case.Name, Class: r.Name, Seconds: fmt.Sprintf("%.3f", o.Elapsed.Seconds())}
		describeFailure := func() *junitFailure {
			return &junitFailure{o.FailureReason, report.PrintToString(ctx, func(p *report.Printer) { p.Result(&o.Result) })}
		}
		switch {
		case o.Passed():
		case o.isConclusive():
			c.Failure, doc.Failures = describeFailure(), doc.Failures+1
		default:
			c.Error, doc.Errors = describeFailure(), doc.Errors+1
		}
		doc.Cases = append(doc.Cases, c)
		elapsed += o.Elapsed
	}
	doc.Seconds = fmt.Sprintf("%.3f", elapsed.Seconds())
	if r.IsStrict {
		for _, drift := range r.Drift {
			failure := &junitFailure{drift.describe(), strings.Join(drift.ChangedFiles, "\n")}
			doc.Cases = append(doc.Cases, junitCase{Name: "sources of " + drift.Spec, Class: r.Name, Seconds: "0.000", Failure: failure})
			doc.Tests, doc.Failures = doc.Tests+1, doc.Failures+1
		}
	}
	text, err := xml.MarshalIndent(doc, "  ", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s<testsuites>\n%s\n</testsuites>\n", xml.Header, text)
	return err
}
