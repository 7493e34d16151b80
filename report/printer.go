// Package report formats a bmc.Result as text, JSON and Markdown, and provides the Printer that the tools format their
// own results with.
package report

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize/english"
	"github.com/fatih/color"
	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/tw"
	"golang.org/x/term"
)

// bufferSize is the number of bytes that an output collects before a system call.
const bufferSize = 64 << 10

// Printer writes buffered, human-readable text. Call Flush to complete the output.
type Printer struct {
	// WholeStates shows every variable at every step of a trace, not just what changed.
	WholeStates bool

	ctx      context.Context
	out      *bufio.Writer
	useColor bool
	err      error
}

// NewPrinter prints to w, in color if w is a terminal and NO_COLOR is not set. Once ctx is done, the printer omits
// the values of a trace, and still prints everything else.
func NewPrinter(ctx context.Context, w io.Writer) *Printer {
	return &Printer{ctx: ctx, out: bufio.NewWriterSize(w, bufferSize), useColor: IsTerminal(w) && os.Getenv("NO_COLOR") == ""}
}

// PrintToString returns the text that printText prints, without color.
func PrintToString(ctx context.Context, printText func(*Printer)) string {
	var text strings.Builder
	p := NewPrinter(ctx, &text)
	printText(p)
	_ = p.Flush() // a strings.Builder never fails
	return text.String()
}

// StopCause returns why the rest of a trace must be omitted, or nil.
func (p *Printer) StopCause() error { return context.Cause(p.ctx) }

// IsTerminal reports whether w is a terminal that understands escape sequences.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// Flush writes the buffered text, and returns the first error that occurred while printing.
func (p *Printer) Flush() error {
	if err := p.out.Flush(); err != nil {
		return err
	}
	return p.err
}

// Linef prints one line.
func (p *Printer) Linef(format string, args ...any) {
	_, _ = fmt.Fprintf(p.out, format+"\n", args...) // the writer keeps its error for Flush
}

// Table prints rows under a header.
func (p *Printer) Table(header []string, rows [][]string) {
	table := tablewriter.NewTable(p.out,
		tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithHeaderAlignment(tw.AlignLeft),
		tablewriter.WithRowAutoWrap(tw.WrapNone))
	table.Header(header)
	err := table.Bulk(rows)
	if err == nil {
		err = table.Render()
	}
	if p.err == nil {
		p.err = err
	}
}

func (p *Printer) colorize(text string, attributes ...color.Attribute) string {
	if !p.useColor {
		return text
	}
	c := color.New(attributes...)
	c.EnableColor()
	return c.Sprint(text)
}

// StyleSuccess makes text green if the printer uses color.
func (p *Printer) StyleSuccess(text string) string {
	return p.colorize(text, color.FgGreen, color.Bold)
}

// StyleFailure makes text red if the printer uses color.
func (p *Printer) StyleFailure(text string) string { return p.colorize(text, color.FgRed, color.Bold) }

// StyleWarning makes text yellow if the printer uses color.
func (p *Printer) StyleWarning(text string) string {
	return p.colorize(text, color.FgYellow, color.Bold)
}

// StyleBold makes text bold if the printer uses color.
func (p *Printer) StyleBold(text string) string { return p.colorize(text, color.Bold) }

// StyleFaint dims text if the printer uses color.
func (p *Printer) StyleFaint(text string) string { return p.colorize(text, color.Faint) }

// EscapeControlCharacters replaces the control characters in text, except newline and tab, so that text from a spec
// cannot send escape sequences to the terminal.
func EscapeControlCharacters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// FormatCount returns n followed by the singular or plural of noun.
func FormatCount(n int, noun string) string { return english.Plural(n, noun, "") }

// FormatDuration returns d in milliseconds if it is below one second, and otherwise in seconds.
func FormatDuration(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%d ms", d.Round(time.Millisecond).Milliseconds())
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}
