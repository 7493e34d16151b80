package lsp

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"

	"github.com/sourcegraph/jsonrpc2"

	"bmc/engine"
	"bmc/report"
	"bmc/tla/source"
	"bmc/tla/workspace"
)

// spanDiagnostic is a diagnostic before its spans are converted, which depends on the edits since it was made.
type spanDiagnostic struct {
	span     source.Span
	severity severity
	code     string
	message  string
	related  []annotation
}

type annotation struct {
	span    source.Span
	message string
}

// convertErrors returns a spanDiagnostic for each of errs. One whose position the user cannot open is shown at fallback.
func convertErrors(errs []*source.Error, level severity, fallback source.Span) (spanDiagnostics []spanDiagnostic) {
	for _, err := range errs {
		sd := spanDiagnostic{span: err.Span, severity: level, code: string(err.Code), message: err.Message}
		if !workspace.IsEditable(err.Span) {
			sd.span, sd.message = fallback, err.Error()
		}
		if err.Hint != "" {
			sd.message += "\nhint: " + err.Hint
		}
		for _, caller := range err.Chain[:min(len(err.Chain), maxRelatedLocations)] {
			sd.related = append(sd.related, annotation{caller, "called from here"})
		}
		spanDiagnostics = append(spanDiagnostics, sd)
	}
	return spanDiagnostics
}

// publishChanges publishes the diagnostics after each change, until ctx is done. Changes that arrive meanwhile are
// handled together.
func (s *server) publishChanges(ctx context.Context, conn *jsonrpc2.Conn) {
	published := map[string][]diagnostic{}
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.changed:
		}
		if err := engine.RunAndRecover(func() error { return s.publishDiagnostics(ctx, conn, published) }); err != nil && ctx.Err() == nil {
			s.log.Print(err)
		}
	}
}

// publishDiagnostics sends the diagnostics of each file for which they differ from published, and updates that.
func (s *server) publishDiagnostics(ctx context.Context, conn *jsonrpc2.Conn, published map[string][]diagnostic) error {
	current := s.computeDiagnostics(ctx)
	for uri := range published {
		if current[uri] == nil {
			current[uri] = []diagnostic{}
		}
	}
	for uri, diagnostics := range current {
		if reflect.DeepEqual(diagnostics, published[uri]) {
			continue
		}
		published[uri] = diagnostics
		if err := conn.Notify(ctx, "textDocument/publishDiagnostics", publishDiagnosticsParams{uri, diagnostics}); err != nil {
			return err
		}
	}
	return nil
}

// computeDiagnostics returns, by URI, the errors of the open files and of their imports, and the verdicts.
func (s *server) computeDiagnostics(ctx context.Context) map[string][]diagnostic {
	open, snapshot := s.takeSnapshot()
	var spanDiagnostics []spanDiagnostic
	for _, path := range slices.Sorted(maps.Keys(open)) {
		spanDiagnostics = append(spanDiagnostics, diagnoseFile(ctx, snapshot, path)...)
	}
	for _, v := range s.listVerdicts() {
		spanDiagnostics = append(spanDiagnostics, v.listDiagnostics(open)...)
	}
	byURI := map[string][]diagnostic{}
	for _, sd := range spanDiagnostics {
		found := open.locate(sd.span)
		d := diagnostic{Range: found.Range, Severity: sd.severity, Code: sd.code, Source: "bmc", Message: report.EscapeControlCharacters(sd.message)}
		for _, a := range sd.related {
			if workspace.IsEditable(a.span) {
				d.Related = append(d.Related, relatedInformation{open.locate(a.span), report.EscapeControlCharacters(a.message)})
			}
		}
		// Several open files may import the module that has an error.
		if !slices.ContainsFunc(byURI[found.URI], func(old diagnostic) bool { return old.Range == d.Range && old.Message == d.Message }) {
			byURI[found.URI] = append(byURI[found.URI], d)
		}
	}
	for _, diagnostics := range byURI {
		slices.SortStableFunc(diagnostics, func(a, b diagnostic) int { return cmp.Compare(a.Range.Start.Line, b.Range.Start.Line) })
	}
	return byURI
}

func diagnoseFile(ctx context.Context, snapshot *workspace.Snapshot, path string) []spanDiagnostic {
	ctx, cancel := context.WithTimeout(ctx, evaluationTimeout)
	defer cancel()
	errs, warnings := snapshot.Diagnose(ctx, path)
	start := source.Span{File: snapshot.ReadFile(path)}
	return append(convertErrors(errs, severityError, start), convertErrors(warnings, severityWarning, start)...)
}
