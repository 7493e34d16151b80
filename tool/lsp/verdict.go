package lsp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bmc/bmc"
	"bmc/engine/replay"
	"bmc/report"
	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/workspace"
	"bmc/tool/suite"
)

// The limits on what one diagnostic shows of a trace. The page has all of it.
const (
	maxRelatedLocations = 200
	maxLineLength       = 300
)

// verdict is the result of one check, as diagnostics. It is immutable once the server has it.
type verdict struct {
	// id identifies the config or the case, and name is how messages call it.
	id, name string
	spec     string
	// inputs holds the texts that were checked, by path.
	inputs map[string]string
	// verdictDiagnostics state the verdict, and loadDiagnostics are the errors and warnings of loading.
	verdictDiagnostics, loadDiagnostics []spanDiagnostic
	// counterexample is set if there is a trace.
	counterexample *bmc.Result
}

func newVerdict(ctx context.Context, saved *workspace.Snapshot, model workspace.Model, id, name string) *verdict {
	v := &verdict{id: id, name: name, spec: model.Spec, inputs: map[string]string{}}
	for _, path := range append(saved.ListModuleFiles(ctx, model.Spec), model.Config) {
		v.inputs[path] = saved.ReadFile(path).Text
	}
	return v
}

// listDiagnostics returns what to show while the files in open are edited. After an edit, a counterexample is still
// useful, but a pass is no longer true.
func (v *verdict) listDiagnostics(open documents) []spanDiagnostic {
	isEdited := false
	for path, text := range v.inputs {
		d, isOpen := open[path]
		isEdited = isEdited || isOpen && d.text != text
	}
	if !isEdited {
		return slices.Concat(v.verdictDiagnostics, v.loadDiagnostics)
	}
	if v.counterexample == nil {
		return nil
	}
	spanDiagnostics := slices.Clone(v.verdictDiagnostics)
	for i := range spanDiagnostics {
		spanDiagnostics[i].message = "before the last edit, " + spanDiagnostics[i].message
	}
	return spanDiagnostics
}

// setResult converts r to diagnostics. A failure is put on its property, and any other verdict on every property.
func (v *verdict) setResult(ctx context.Context, saved *workspace.Snapshot, r *bmc.Result) {
	start := source.Span{File: saved.ReadFile(v.spec)}
	v.loadDiagnostics = convertErrors(r.Warnings, severityWarning, start)
	if r.Verdict == bmc.Error && r.Failure == nil {
		errs, _ := saved.Diagnose(ctx, v.spec) // these lack the hints about flags, as the errors of an open file do
		if len(errs) == 0 {
			errs = source.ListErrors(r.Err)
		}
		v.loadDiagnostics = append(v.loadDiagnostics, convertErrors(errs, severityError, start)...)
		return
	}
	findSpan := func(name string) source.Span {
		if symbol := saved.LookupSymbol(ctx, v.spec, name); symbol != nil && workspace.IsEditable(symbol.Span) {
			return symbol.Span
		}
		return locateNext(r.Model, start)
	}
	summary := report.NewSummary(r)
	lines := []string{fmt.Sprintf("%s: %s (%s)", summary.Verdict, summary.Message, v.name)}
	sd := spanDiagnostic{severity: severityInformation, code: summary.Verdict}
	if r.Failure != nil {
		sd.span, sd.severity, sd.related = findSpan(r.Property), severityError, annotateTrace(ctx, r)
		if r.Err != nil && workspace.IsEditable(source.ListErrors(r.Err)[0].Span) {
			sd.span = source.ListErrors(r.Err)[0].Span
		}
		sd.message = joinLines(slices.Concat(lines, []string{summary.ErrorText, formatActions(r.Trace)}, report.DescribeLoop(r)))
		v.verdictDiagnostics, v.counterexample = []spanDiagnostic{sd}, r
		return
	}
	if r.Verdict != bmc.OK {
		sd.severity = severityWarning
		lines = append(lines, summary.Notes[:min(len(summary.Notes), 1)]...)
	}
	if len(summary.NotChecked) > 0 {
		lines = append(lines, "not checked: "+strings.Join(summary.NotChecked, "; "))
	}
	sd.message = joinLines(lines)
	for _, property := range r.ListProperties() {
		if property.Status != bmc.PropertySkipped {
			sd.span = findSpan(property.Name)
			v.verdictDiagnostics = append(v.verdictDiagnostics, sd)
		}
	}
	if v.verdictDiagnostics == nil {
		sd.span = findSpan("")
		v.verdictDiagnostics = []spanDiagnostic{sd}
	}
}

// setOutcome is setResult for a case of a suite, where only an unexpected result is an error.
func (v *verdict) setOutcome(ctx context.Context, saved *workspace.Snapshot, outcome *suite.Outcome) {
	if !outcome.HasCheckResult() {
		span := locateNext(outcome.Result.Model, source.Span{File: saved.ReadFile(v.spec)})
		v.verdictDiagnostics = []spanDiagnostic{{span: span, message: fmt.Sprintf("%s (%s)", outcome.Actual.Verdict, v.name)}}
	} else {
		v.setResult(ctx, saved, &outcome.Result)
	}
	for i := range v.verdictDiagnostics {
		switch sd := &v.verdictDiagnostics[i]; {
		case outcome.Passed():
			sd.severity, sd.message = severityInformation, "as expected, "+sd.message
		case outcome.Result.Verdict != bmc.Unknown || sd.severity != severityWarning:
			sd.severity, sd.message = severityError, sd.message+"\nthe case fails: "+outcome.FailureReason
		}
	}
}

// locateNext returns the first line of the next-state relation, or fallback.
func locateNext(model *ir.Model, fallback source.Span) source.Span {
	if model == nil || model.Next == nil {
		return fallback
	}
	span := locateFormula(model.Next)
	if !workspace.IsEditable(span) {
		return fallback
	}
	line, _, _ := strings.Cut(span.Text(), "\n")
	span.End = span.Start + int32(len(line))
	return span
}

// locateFormula returns the origin of the definition that x calls, or else of x.
func locateFormula(x *ir.Expr) source.Span {
	if x.Def != nil {
		return x.Def.Span.Origin()
	}
	return x.Span.Origin()
}

func joinLines(lines []string) string {
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

// formatActions returns the labels of trace on one line, for the editors that do not show related locations.
func formatActions(trace []replay.Step) string {
	var labels []string
	for _, step := range trace[:min(len(trace), maxRelatedLocations)] {
		labels = append(labels, step.Label)
	}
	return report.Truncate(strings.Join(labels, " -> "), maxLineLength)
}

// annotateTrace returns each step with its changes, at its action or its first PlusCal statement.
func annotateTrace(ctx context.Context, r *bmc.Result) (annotations []annotation) {
	for i, changes := range report.FormatSteps(ctx, r.Model, r.Trace[:min(len(r.Trace), maxRelatedLocations)], false) {
		step, span := r.Trace[i], locateFormula(r.Model.Init.Expr)
		switch {
		case len(step.Statements) > 0:
			span, changes = step.Statements[0], changes[min(len(changes), len(step.Statements)):]
		case step.Def() != nil:
			span = step.Def().Span
		case step.Action != nil:
			span = step.Action.Span
		}
		message := fmt.Sprintf("%d. %s: %s", i, step.Label, strings.Join(changes, "; "))
		annotations = append(annotations, annotation{span, report.Truncate(message, maxLineLength)})
	}
	return annotations
}
