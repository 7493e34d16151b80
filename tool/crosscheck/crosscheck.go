// Package crosscheck runs one check with several independent checkers and compares the results: the symbolic engines,
// the explicit engines, and TLC.
package crosscheck

import (
	"context"
	"fmt"
	"slices"
	"time"

	"bmc/bmc"
	"bmc/engine/replay"
	"bmc/tla/ir"
	"bmc/tlc"
	"bmc/tool/batch"
)

// Options selects the check and the checkers.
type Options struct {
	// Check is the check to run. Its timeout applies to each checker.
	Check   bmc.Options
	Engines []string
	// Jar, if set, is a TLC to run, and Log the output of an earlier run.
	Jar string
	Log *tlc.Log
}

// Row is one checker's answer. Its numbers are -1 where they do not apply.
type Row struct {
	Checker  string
	Verdict  bmc.Verdict
	Property string
	Steps    int
	Depth    int // completed without a failure
	// States is the number of distinct states within CountedTo steps.
	States    int64
	CountedTo int
	Elapsed   time.Duration
	Note      string
}

// Disagreement is a pair of contradictory results.
type Disagreement struct {
	Message string
	// Witness is a behavior that demonstrates the disagreement. The evaluator has confirmed every step except possibly
	// the last.
	Witness []replay.Step
}

// Report is the comparison.
type Report struct {
	Model         *ir.Model
	Bound         bmc.Bound
	Rows          []Row
	Disagreements []Disagreement
}

// Run runs each checker, and compares every pair of results up to the depth that both completed.
func Run(ctx context.Context, model *ir.Model, opts Options, progress batch.Progress) (*Report, error) {
	if opts.Jar != "" {
		if err := tlc.CheckRunnable(opts.Jar, opts.Check); err != nil {
			return nil, err
		}
	}
	report := &Report{Bound: opts.Check.Bound}
	report.Model, _ = opts.Check.RemoveDisabledChecks(model)
	results := batch.Map(opts.Engines, opts.Check, progress, func(name string, check bmc.Options) bmc.Result {
		check.Engine = name
		result := bmc.CheckModel(ctx, model, check)
		result.Engine = name
		return result
	})
	for i := range results {
		r := &results[i]
		if r.Verdict == bmc.Error && r.Failure == nil && r.Exit != bmc.ExitInternal {
			return nil, r.Err
		}
		report.Rows = append(report.Rows, newEngineRow(r))
		report.compareEngine(r, results)
	}
	if opts.Jar != "" {
		if err := report.addRun(ctx, opts, results); err != nil {
			return nil, err
		}
	}
	if opts.Log != nil {
		return report, report.addLog(ctx, newSavedResult(opts.Log), results)
	}
	return report, nil
}

// CountVerdicts counts the checkers that gave a verdict.
func (r *Report) CountVerdicts() int {
	return len(slices.DeleteFunc(slices.Clone(r.Rows), func(row Row) bool { return row.Verdict == bmc.Unknown }))
}

// Exit is zero only if at least two checkers gave a verdict, and none disagree.
func (r *Report) Exit() bmc.ExitCode {
	switch {
	case len(r.Disagreements) > 0:
		return bmc.ExitMismatch
	case r.CountVerdicts() < 2:
		return bmc.ExitUnknown
	}
	return bmc.ExitOK
}

func (r *Report) addDisagreement(witness []replay.Step, format string, args ...any) {
	r.Disagreements = append(r.Disagreements, Disagreement{fmt.Sprintf(format, args...), witness})
}

func newEngineRow(r *bmc.Result) Row {
	row := Row{r.Engine, r.Verdict, r.Property, r.Steps(), r.Depth, -1, -1, r.Elapsed, ""}
	if len(r.Levels) > 0 && r.Failure == nil {
		row.States, row.CountedTo = r.States(len(r.Levels)), max(len(r.Levels)-1, r.Depth)
	}
	switch {
	case r.Failure == nil && r.Err != nil:
		row.Note = r.Err.Error()
	case r.Proved:
		row.Note = "holds at every depth"
	}
	return row
}

// compareEngine reports the first answer that contradicts a's.
func (r *Report) compareEngine(a *bmc.Result, all []bmc.Result) {
	if a.Exit == bmc.ExitInternal {
		r.addDisagreement(nil, "%s: %v", a.Engine, a.Err)
		return
	}
	for i := range all {
		b := &all[i]
		switch step := findFirstDifference(a.Levels, b.Levels); {
		case a.Failure != nil && isSafeAtDepth(b, a.Failure.Depth()):
			r.addDisagreement(a.Trace, "%s finds %s, which %s misses", a.Engine, describeResult(a), b.Engine)
		case a.Engine >= b.Engine:
			continue // the remaining cases are symmetric
		case a.Failure != nil && b.Failure != nil && a.Failure.Depth() == b.Failure.Depth() && describeResult(a) != describeResult(b):
			r.addDisagreement(a.Trace, "%s finds %s, but %s finds %s", a.Engine, describeResult(a), b.Engine, describeResult(b))
		case step >= 0:
			r.addDisagreement(nil, "at step %d, %s counts %d new states and %s counts %d", step, a.Engine, a.Levels[step], b.Engine, b.Levels[step])
		default:
			continue
		}
		return
	}
}

// isSafeAtDepth reports whether r says that nothing fails at depth.
func isSafeAtDepth(r *bmc.Result, depth int) bool { return r.Proved || r.Depth >= depth }

func findFirstDifference(a, b []int64) int {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return i
		}
	}
	return -1
}

func describeResult(r *bmc.Result) string { return describeFailure(r.Verdict, r.Property, r.Steps()) }

func describeFailure(verdict bmc.Verdict, property string, steps int) string {
	if property != "" {
		property = " of " + property
	}
	return fmt.Sprintf("the %s%s at step %d", verdict, property, max(steps, 0))
}
