package report

import (
	"context"
	"fmt"
	"io"
	"strings"

	"bmc/internal/lazyregexp"
)

// WriteMarkdown writes a result for GitHub and GitLab: the verdict, its claims, the numbered steps and the explanation.
// Once ctx is done, the remaining steps have no values.
func WriteMarkdown(ctx context.Context, w io.Writer, s Summary) error {
	p := NewPrinter(ctx, w)
	p.Linef("### %s: %s", s.Verdict, escapeMarkdown(s.Message))
	if s.ErrorText != "" {
		p.Linef("\n%s", formatCodeBlock(s.FormatErrorContext(ctx)))
	}
	for _, note := range s.Notes {
		p.Linef("\n%s", escapeMarkdown(note))
	}
	for _, list := range s.ListSections() {
		p.Linef("\n**%s**\n", list.Heading)
		for _, item := range list.Items {
			p.Linef("- %s", escapeMarkdown(item))
		}
	}
	if diagram := RenderSequenceDiagram(s.Result); diagram != "" {
		p.Linef("\n```mermaid\n%s```", diagram)
	}
	p.printMarkdownSteps(s)
	for _, line := range DescribeLoop(s.Result) {
		p.Linef("\n%s", escapeMarkdown(line))
	}
	if s.Why != nil {
		p.Linef("\n%s", formatCodeBlock(PrintToString(ctx, func(p *Printer) { p.Why(s.Model.Store, s.Why) })))
	}
	for _, line := range DescribeCauses(s.Result) {
		p.Linef("\n%s", escapeMarkdown(line))
	}
	return p.Flush()
}

func (p *Printer) printMarkdownSteps(s Summary) {
	for i, lines := range FormatSteps(p.ctx, s.Model, s.Trace, false) {
		if i == 0 {
			p.Linef("\n<details><summary>The first state</summary>\n\n%s\n\n</details>\n", formatCodeBlock(strings.Join(lines, "\n")))
			continue
		}
		step, number := s.Trace[i], fmt.Sprintf("%d. ", i)
		heading := "**" + formatCodeSpan(Truncate(step.Label, MaxValueLength)) + "** " + escapeMarkdown(SummarizeComment(step.Def()))
		if loop, loops := s.Loop(); loops && i == loop+1 {
			heading += " *(The loop starts with this step.)*"
		}
		if marks := ListStepMarks(s.Result, i); len(marks) > 0 {
			heading = strings.TrimSpace(heading) + " *(" + strings.Join(marks, ", ") + ")*"
		}
		p.Linef("%s%s", number, strings.TrimSpace(heading))
		for _, line := range lines {
			p.Linef("%*s- %s", len(number), "", formatCodeSpan(line))
		}
	}
}

var (
	markdownSpecialCharacters = lazyregexp.New("[][\\\\`*_<>&|~#$!@]")
	backtickRunPattern        = lazyregexp.New("`+")
)

// escapeMarkdown returns text as one line, with every character that could start markup escaped.
func escapeMarkdown(text string) string {
	return markdownSpecialCharacters().ReplaceAllString(strings.Join(strings.Fields(EscapeControlCharacters(text)), " "), `\$0`)
}

// chooseFence returns at least minLength backticks, and more than any run of backticks in text.
func chooseFence(text string, minLength int) string {
	for _, run := range backtickRunPattern().FindAllString(text, -1) {
		minLength = max(minLength, len(run)+1)
	}
	return strings.Repeat("`", minLength)
}

func formatCodeSpan(text string) string {
	text = strings.ReplaceAll(EscapeControlCharacters(text), "\n", " ")
	fence := chooseFence(text, 1)
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

func formatCodeBlock(text string) string {
	fence := chooseFence(text, 3)
	return fence + "text\n" + strings.TrimRight(EscapeControlCharacters(text), "\n") + "\n" + fence
}
