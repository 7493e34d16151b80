// Package source defines input files, positions in them, and errors with positions.
package source

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"
)

// File is the text of a spec, a config or a command-line expression.
type File struct {
	Name string
	Text string
	// ByteOrderMark is the mark that precedes Text on disk, or "".
	ByteOrderMark string
	// Builtin marks a module that is embedded in bmc.
	Builtin bool
	// Map is set if part of Text is generated.
	Map *Map
}

// Span is a range of bytes in a file. The zero Span has no position.
type Span struct {
	File       *File
	Start, End int32
}

// Position is a line and a column; both start at 1.
type Position struct {
	Line, Column int
}

func (f *File) position(offset int32) Position {
	before := f.Text[:offset]
	lineStart := strings.LastIndexByte(before, '\n') + 1
	return Position{strings.Count(before, "\n") + 1, utf8.RuneCountInString(before[lineStart:]) + 1}
}

// Begin is the position of the span's first character.
func (s Span) Begin() Position {
	s = s.Origin()
	return s.File.position(s.Start)
}

// Last is the position of the span's last character.
func (s Span) Last() Position {
	s = s.Origin()
	_, size := utf8.DecodeLastRuneInString(s.Text())
	return s.File.position(s.End - int32(size))
}

// To is the span from the start of s to the end of last.
func (s Span) To(last Span) Span { return Span{s.File, s.Start, last.End} }

// GetModuleName returns the name of the module that the span's file is named for, or "".
func (s Span) GetModuleName() string {
	if s.File == nil {
		return ""
	}
	return strings.TrimSuffix(filepath.Base(s.File.Name), ".tla")
}

// Text is the source text that the span covers.
func (s Span) Text() string {
	if s.File == nil {
		return ""
	}
	return s.File.Text[s.Start:s.End]
}

// String is "file:line:column".
func (s Span) String() string {
	if s.File == nil {
		return ""
	}
	at := s.Begin()
	return fmt.Sprintf("%s:%d:%d", s.File.Name, at.Line, at.Column)
}
