package pluscal

import (
	"strings"
	"unicode/utf8"

	"bmc/tla/source"
)

// maxOutputSize limits a translation, in bytes. Its indentation grows with the square of the nesting depth.
const maxOutputSize = 32 << 20

func requireSizeLimit(size int, span source.Span) {
	if size > maxOutputSize {
		source.Errorf(span, "the PlusCal translation is larger than the limit of %d MiB", maxOutputSize>>20).Throw()
	}
}

// writer builds aligned text, and its mappings to the algorithm.
type writer struct {
	text strings.Builder
	// base is the offset of text in its file.
	base              int32
	column, lineWidth int
	// current is the innermost mapping that is not yet complete.
	current *source.Mapping
}

func (w *writer) getOffset() int32 { return w.base + int32(w.text.Len()) }

// write appends texts, which contain no line break.
func (w *writer) write(texts ...string) {
	for _, text := range texts {
		w.text.WriteString(text)
		w.column += utf8.RuneCountInString(text)
	}
	requireSizeLimit(w.text.Len(), w.current.Origin)
}

func (w *writer) padTo(column int) { w.write(strings.Repeat(" ", max(column-w.column, 0))) }

func (w *writer) startLine(column int) {
	w.text.WriteByte('\n')
	w.column = 0
	w.padTo(column)
}

func (w *writer) endParagraph() {
	w.startLine(0)
	w.startLine(0)
}

// writeMapped calls writeText, and maps what that writes to origin, unless origin is zero.
func (w *writer) writeMapped(kind source.MappingKind, origin source.Span, writeText func()) {
	if origin.File == nil {
		writeText()
		return
	}
	parent, mapping := w.current, &source.Mapping{Start: w.getOffset(), Origin: origin, Kind: kind}
	parent.Children = append(parent.Children, mapping)
	w.current = mapping
	writeText()
	mapping.End, w.current = w.getOffset(), parent
}

func (w *writer) writeOperand(text string, origin source.Span) {
	w.writeMapped(source.Operand, origin, func() { w.write(text) })
}

// writeExpr writes x with its own layout, moved to the current column.
func (w *writer) writeExpr(x expr) {
	left, line := w.column, 0
	moveTo := func(t token) {
		if t.line != line {
			w.startLine(0)
			line = t.line
		}
		w.padTo(left + t.column)
	}
	for len(x) > 0 {
		length := 1
		for length < len(x) && x[length].paramSpan == x[0].paramSpan {
			length++
		}
		moveTo(x[0])
		w.writeMapped(source.Operand, x[0].paramSpan, func() {
			for _, t := range x[:length] {
				moveTo(t)
				w.writeOperand(t.text, t.span)
			}
		})
		x = x[length:]
	}
}

// writeWrapped writes items with separator between them, and starts a new line before an item that would not fit.
func (w *writer) writeWrapped(items []string, separator string, writeItem func(index int)) {
	left := w.column
	for i, item := range items {
		switch {
		case i == 0:
		case w.column+len(separator)+len(item) < w.lineWidth:
			w.write(separator)
		default:
			w.write(strings.TrimRight(separator, " "))
			w.startLine(left)
		}
		writeItem(i)
	}
}

func (w *writer) writeWords(words []string, separator string) {
	w.writeWrapped(words, separator, func(index int) { w.write(words[index]) })
}

// newList returns a function that starts an item of an aligned list at the current column.
func (w *writer) newList(bullet string) (startItem func()) {
	left, isEmpty := w.column, true
	return func() {
		if !isEmpty {
			w.startLine(left)
		}
		isEmpty = false
		w.write(bullet, " ")
	}
}

// writeLayout writes layout with each % replaced by the next of operands.
func (w *writer) writeLayout(layout string, operands ...expr) {
	for i, part := range strings.Split(layout, "%") {
		if i > 0 {
			w.writeExpr(operands[i-1])
		}
		w.write(part)
	}
}
