// Package html writes a result as one self-contained HTML page. The script receives the spec's text only as JSON, and
// uses it only as the text content of elements.
package html

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"errors"
	"html/template"
	"io"
	"strings"

	"bmc/bmc"
	"bmc/engine/replay"
	"bmc/report"
	"bmc/tla/ir"
	"bmc/tla/source"
)

var (
	//go:embed page.html
	markup string
	//go:embed page.css
	style string
	//go:embed elements.js
	elementsScript string
	//go:embed sequence.js
	sequenceScript string
	//go:embed table.js
	tableScript string
	//go:embed page.js
	pageScript string
)

// maxPanelTextLength limits the text of the changes, and separately that of the table of variables, in bytes. The page
// is built in memory, and a browser must load it whole.
const maxPanelTextLength = 8 << 20

// pageData is the input of the page's script.
type pageData struct {
	Steps   []step         `json:"steps"`
	Lanes   []string       `json:"lanes"`
	Arrows  []report.Arrow `json:"arrows"`
	Sources []excerpt      `json:"sources"`
	Rows    []*row         `json:"rows"`
	// Loop is the index of the step that the last step repeats, or -1.
	Loop            int      `json:"loop"`
	LoopDescription []string `json:"loopDescription"`
	Causes          []string `json:"causes"`

	Question string           `json:"question"`
	Comment  string           `json:"comment"`
	Why      []report.WhyLine `json:"why"`
}

type step struct {
	Label string `json:"label"`
	// Name is the label without the arguments that the diagram shows.
	Name  string   `json:"name"`
	Marks []string `json:"marks"`
	// Lane and Source are indices, or -1.
	Lane    int      `json:"lane"`
	Source  int      `json:"source"`
	Changes []string `json:"changes"`
}

// excerpt is the source of an action.
type excerpt struct {
	Position string `json:"position"`
	Line     int    `json:"line"`
	Comment  string `json:"comment"`
	Text     string `json:"text"`
}

// Write writes the page of a result, which need not have a trace. Once ctx is done, the remaining values are omitted.
func Write(ctx context.Context, w io.Writer, summary report.Summary) error {
	page, err := template.New("page").Parse(markup)
	if err != nil {
		return err
	}
	script := elementsScript + sequenceScript + tableScript + pageScript
	digest := sha256.Sum256([]byte(script))
	return page.Execute(w, struct {
		report.Summary
		ErrorContext string
		Data         pageData
		Style        template.CSS
		Script       template.JS
		ScriptHash   string
	}{summary, summary.FormatErrorContext(ctx), newPageData(ctx, summary), template.CSS(style), template.JS(script), base64.StdEncoding.EncodeToString(digest[:])})
}

func newPageData(ctx context.Context, summary report.Summary) pageData {
	d := pageData{Loop: -1, LoopDescription: report.DescribeLoop(summary.Result), Causes: report.DescribeCauses(summary.Result)}
	if loop, ok := summary.Loop(); ok {
		d.Loop = loop
	}
	if summary.Why != nil {
		d.Question, d.Comment, d.Why = summary.Why.Question, report.ExtractComment(summary.Why.Subject), report.WhyLines(summary.Model.Store, summary.Why)
	}
	if len(summary.Trace) == 0 {
		return d
	}
	d.addSteps(ctx, summary.Result)
	d.Rows = newRows(ctx, summary.Model, summary.Trace)
	return d
}

func (d *pageData) addSteps(ctx context.Context, r *bmc.Result) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	sources, textLength := map[source.Span]int{}, 0
	model, trace, sequence := r.Model, r.Trace, report.NewSequence(r)
	d.Lanes, d.Arrows = sequence.Lanes, sequence.Arrows
	for i, changes := range report.FormatSteps(ctx, model, trace, false) {
		for _, line := range changes {
			textLength += len(line)
		}
		if textLength > maxPanelTextLength {
			cancel(errors.New("the page would be too large"))
		}
		traceStep := trace[i]
		s := step{Label: traceStep.Label, Name: traceStep.Label, Lane: -1, Source: -1, Changes: changes, Marks: report.ListStepMarks(r, i)}
		if len(d.Lanes) > 0 {
			s.Lane, s.Name = sequence.StepLanes[i], r.Diagram.FormatAction(trace, i)
		}
		if span, def := findActionSource(model, traceStep); span.File != nil {
			if _, known := sources[span]; !known {
				sources[span] = len(d.Sources)
				d.Sources = append(d.Sources, newExcerpt(span, def))
			}
			s.Source = sources[span]
		}
		d.Steps = append(d.Steps, s)
	}
}

// findActionSource returns the span of a step's action, or of the action's whole definition if that is known.
func findActionSource(model *ir.Model, traceStep replay.Step) (source.Span, *ir.Def) {
	span, def := model.Init.Expr.Span, model.Init.Expr.Def
	if traceStep.Action != nil {
		span, def = traceStep.Call.Span, traceStep.Call.Def
	}
	if def != nil && def.Span.File != nil {
		span = def.Span
	}
	return span, def
}

// newExcerpt extends span to the start of its line, to preserve the alignment that TLA+ depends on.
func newExcerpt(span source.Span, def *ir.Def) excerpt {
	span = span.Origin()
	text := span.File.Text
	start := strings.LastIndexByte(text[:span.Start], '\n') + 1
	return excerpt{Position: report.FormatPosition(span), Line: span.Begin().Line, Comment: report.ExtractComment(def), Text: text[start:span.End]}
}
