package report

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"bmc/bmc"
	"bmc/engine"
	"bmc/tla/source"
)

// maxCallersShown limits the call positions that an error lists, because a recursion may have thousands.
const maxCallersShown = 8

// splitErrors returns the members of a source.ErrorList, or else err itself.
func splitErrors(err error) (errs []error) {
	list, ok := errors.AsType[source.ErrorList](err)
	if !ok {
		return []error{err}
	}
	for _, member := range list {
		errs = append(errs, member)
	}
	return errs
}

// Error prints an error or a list of errors, each with its source line where it has one.
func (p *Printer) Error(err error) {
	for _, member := range splitErrors(err) {
		p.Diagnostic(p.StyleFailure("error:"), member)
	}
	if recovered, ok := errors.AsType[*engine.PanicError](err); ok {
		p.Linef("%s", p.StyleFaint(string(recovered.Stack)))
	}
	if errors.Is(err, engine.ErrInternal) {
		p.Linef("This is a bug in bmc, not in the spec. Another --engine may avoid it.")
	}
}

// maxWarningsShown limits the printed warnings of one code. A small bound can leave hundreds of actions unfired.
const maxWarningsShown = 8

// Warnings prints each warning with its source line.
func (p *Printer) Warnings(warnings []*source.Error) {
	countByCode, omittedCount := map[source.Code]int{}, 0
	for _, warning := range warnings {
		countByCode[warning.Code]++
		if warning.Code != source.NoCode && countByCode[warning.Code] > maxWarningsShown {
			omittedCount++
			continue
		}
		p.Diagnostic(p.StyleWarning("warning:"), warning)
	}
	if omittedCount > 0 {
		p.Linef("%s and %d more like these; --format json lists them all", p.StyleWarning("warning:"), omittedCount)
	}
}

// Diagnostic prints label and err, followed by the source line, callers and hint if err has a position.
func (p *Printer) Diagnostic(label string, err error) {
	p.Linef("%s", strings.TrimSpace(label+" "+EscapeControlCharacters(err.Error())))
	p.printSourceContext(err)
}

func (p *Printer) printSourceContext(err error) {
	sourceError, ok := errors.AsType[*source.Error](err)
	if !ok {
		return
	}
	for line := range strings.Lines(sourceError.Span.Excerpt()) {
		p.Linef("  %s", EscapeControlCharacters(strings.TrimRight(line, "\r\n")))
	}
	for _, caller := range sourceError.Chain[:min(len(sourceError.Chain), maxCallersShown)] {
		p.Linef("  from %s: %s", caller, FormatSnippet(caller))
	}
	if hidden := len(sourceError.Chain) - maxCallersShown; hidden > 0 {
		p.Linef("  and %d more", hidden)
	}
	if sourceError.Hint != "" {
		p.Linef("  hint: %s", EscapeControlCharacters(sourceError.Hint))
	}
}

// FormatSnippet returns the source text of span as one truncated line.
func FormatSnippet(span source.Span) string {
	const width = 60
	return Truncate(EscapeControlCharacters(strings.Join(strings.Fields(span.AsWritten().Text()), " ")), width)
}

// FormatPosition returns the base name of span's file and its line number, which is short enough for a table.
func FormatPosition(span source.Span) string {
	if span.File == nil {
		return ""
	}
	return fmt.Sprintf("%s:%d", filepath.Base(span.File.Name), span.Begin().Line)
}

// DiagnosticJSON is an error or a warning.
type DiagnosticJSON struct {
	Severity string      `json:"severity"`
	Code     source.Code `json:"code"`
	Message  string      `json:"message"`
	Range    *RangeJSON  `json:"range,omitempty"`
	Hint     string      `json:"hint,omitempty"`
	Callers  []RangeJSON `json:"callers,omitempty"`
}

// RangeJSON gives the positions of the first and the last character of a span.
type RangeJSON struct {
	File  string       `json:"file"`
	Start PositionJSON `json:"start"`
	End   PositionJSON `json:"end"`
}

// PositionJSON is the JSON form of a source.Position.
type PositionJSON struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

func newRangeJSON(span source.Span) *RangeJSON {
	if span.File == nil {
		return nil
	}
	return &RangeJSON{span.File.Name, PositionJSON(span.Begin()), PositionJSON(span.Last())}
}

// defaultCodes gives the code of an error that has no more specific one.
var defaultCodes = map[bmc.ExitCode]source.Code{
	bmc.ExitUsage: "usage", bmc.ExitUnknown: "inconclusive", bmc.ExitAssumption: "assumption", bmc.ExitAssertion: "assertion",
	bmc.ExitInternal: "internal", bmc.ExitEvaluation: "evaluation", bmc.ExitInvariantError: "evaluation",
	bmc.ExitSpec: "spec", bmc.ExitConfig: "config", bmc.ExitMismatch: "mismatch",
}

// newDiagnosticsJSON returns the errors of r, and then its warnings.
func newDiagnosticsJSON(r *bmc.Result) (docs []DiagnosticJSON) {
	if r.Err != nil {
		for _, err := range splitErrors(r.Err) {
			docs = append(docs, newDiagnosticJSON("error", defaultCodes[r.Exit], err))
		}
	}
	return append(docs, NewWarningsJSON(r.Warnings)...)
}

// NewWarningsJSON converts warnings.
func NewWarningsJSON(warnings []*source.Error) (docs []DiagnosticJSON) {
	for _, warning := range warnings {
		docs = append(docs, newDiagnosticJSON("warning", "warning", warning))
	}
	return docs
}

func newDiagnosticJSON(severity string, defaultCode source.Code, err error) DiagnosticJSON {
	doc := DiagnosticJSON{Severity: severity, Code: defaultCode, Message: err.Error()}
	sourceError, ok := errors.AsType[*source.Error](err)
	if !ok {
		return doc
	}
	doc.Code, doc.Range, doc.Hint = cmp.Or(sourceError.Code, defaultCode), newRangeJSON(sourceError.Span), sourceError.Hint
	doc.Message = strings.TrimPrefix(doc.Message, sourceError.Span.String()+": ")
	for _, caller := range sourceError.Chain {
		if caller.File != nil {
			doc.Callers = append(doc.Callers, *newRangeJSON(caller))
		}
	}
	return doc
}
