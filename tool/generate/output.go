package generate

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"bmc/bmc"
	"bmc/engine/replay"
	"bmc/internal/lazyregexp"
	"bmc/report"
	"bmc/report/tracefile"
	"bmc/tla/coverpoint"
	"bmc/tool/coverage"
)

var fileNamePattern = lazyregexp.New(`^behavior-\d{3,}\.itf\.json$`)

// Save writes the behaviors into directory and returns their paths. It removes the files of an earlier run.
func (r *Report) Save(ctx context.Context, guard *report.OutputGuard, directory string) (paths []string, err error) {
	if err := os.MkdirAll(directory, 0o777); err != nil {
		return nil, err
	}
	for i, trace := range r.Behaviors {
		path := filepath.Join(directory, fmt.Sprintf("behavior-%03d.itf.json", i+1))
		summary := report.Summary{Result: &bmc.Result{Model: r.Model, Trace: trace}}
		if err := guard.WriteFile(path, func(w io.Writer) error { return tracefile.WriteITF(ctx, w, summary) }); err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	entries, err := os.ReadDir(directory)
	for _, entry := range entries {
		if path := filepath.Join(directory, entry.Name()); err == nil && fileNamePattern().MatchString(entry.Name()) && !slices.Contains(paths, path) {
			err = os.Remove(path)
		}
	}
	return paths, err
}

// ReportJSON is the JSON form of a Report.
type ReportJSON struct {
	Bound     *int                `json:"bound"`
	Behaviors []BehaviorJSON      `json:"behaviors"`
	Covered   GoalCounts          `json:"covered"`
	Uncovered []coverage.ItemJSON `json:"uncovered"`
	ExitCode  bmc.ExitCode        `json:"exitCode"`
}

// BehaviorJSON is a saved behavior, with the label of each step.
type BehaviorJSON struct {
	File    string   `json:"file"`
	Actions []string `json:"actions"`
}

// ToJSON converts a report whose behaviors were saved at paths.
func (r *Report) ToJSON(paths []string, exit bmc.ExitCode) ReportJSON {
	uncovered := coverage.NewReportJSON(r.Uncovered, r.Bound, exit)
	doc := ReportJSON{uncovered.Bound, []BehaviorJSON{}, r.CoveredCounts, uncovered.Items, exit}
	for i, trace := range r.Behaviors {
		doc.Behaviors = append(doc.Behaviors, BehaviorJSON{paths[i], listLabels(trace)})
	}
	return doc
}

func listLabels(trace []replay.Step) (labels []string) {
	for _, step := range trace[1:] {
		labels = append(labels, step.Label)
	}
	return labels
}

// PrintText prints the steps of each behavior, and what they do not cover.
func (r *Report) PrintText(p *report.Printer, paths []string) {
	for i, trace := range r.Behaviors {
		p.Linef("%s", report.EscapeControlCharacters(paths[i]+": "+report.Truncate(strings.Join(listLabels(trace), ", "), report.MaxValueLength)))
	}
	for _, item := range r.Uncovered {
		subject := item.Name
		if item.Kind != coverpoint.Action {
			subject += ", " + report.FormatSnippet(item.Span)
		}
		p.Linef("not covered: %s %s (%s): %s", item.Kind, report.EscapeControlCharacters(subject), report.FormatPosition(item.Span), coverage.FormatReachability(p, &item))
	}
	counts := r.CoveredCounts
	p.Linef("%s: %s, %s and %s covered, %d not covered", report.FormatCount(len(r.Behaviors), "behavior"),
		report.FormatCount(counts.Actions, "action"), english.Plural(counts.Branches, "branch", "branches"), report.FormatCount(counts.Transitions, "transition"), len(r.Uncovered))
}
