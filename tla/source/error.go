package source

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Code identifies a kind of error or warning. It appears in JSON, so its values never change.
type Code string

// The codes. Most errors have NoCode.
const (
	NoCode               Code = ""
	ModuleNotFound       Code = "module-not-found"
	ConstantWithoutValue Code = "constant-without-value" // the span is the name of the constant
	ExpressionInConfig   Code = "expression-in-config"
	PlusCalConflict      Code = "pluscal-conflict" // it is unknown whether to check an algorithm or its translation
	AssignedAndUnchanged Code = "assigned-and-unchanged"
	SyntaxError          Code = "syntax"
	UnknownName          Code = "unknown-name"
	DuplicateName        Code = "duplicate-name"
	WrongArity           Code = "arity"
	WrongLevel           Code = "level"
	MissingField         Code = "missing-field"
	ActionNeverFires     Code = "action-never-fires"
	ActionOnlyStutters   Code = "action-only-stutters"
	AntecedentNeverTrue  Code = "antecedent-never-true"
	VacuityUndecided     Code = "vacuity-undecided"
)

// Error is an error at a position in a file.
type Error struct {
	Span    Span
	Message string
	Code    Code
	// Hint, if not empty, suggests a fix.
	Hint string
	// Chain lists the positions that led to Span, innermost first.
	Chain []Span
}

// Errorf makes an Error at span.
func Errorf(span Span, format string, args ...any) *Error {
	return &Error{Span: span, Message: fmt.Sprintf(format, args...)}
}

// WithHint sets the hint and returns e.
func (e *Error) WithHint(hint string) *Error {
	e.Hint = hint
	return e
}

// WithCode sets the code and returns e.
func (e *Error) WithCode(code Code) *Error {
	e.Code = code
	return e
}

// Error is "file:line:column: message".
func (e *Error) Error() string {
	if e.Span.File == nil {
		return e.Message
	}
	return e.Span.String() + ": " + e.Message
}

// excerptContextBytes is the number of bytes of a long line that an excerpt shows on each side of the position.
const excerptContextBytes = 100

// Excerpt is the span's first source line and, below it, a line of carets, with no final newline.
func (s Span) Excerpt() string {
	if s.File == nil {
		return ""
	}
	s = s.Origin()
	before := s.File.Text[:s.Start]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	rest, _, _ := strings.Cut(s.File.Text[s.Start:], "\n")
	rest = strings.TrimSuffix(rest, "\r")
	if len(before) > excerptContextBytes {
		before = "..." + before[len(before)-excerptContextBytes:]
	}
	if len(rest) > excerptContextBytes {
		rest = rest[:excerptContextBytes] + "..."
	}
	marked := rest[:min(len(rest), int(s.End-s.Start))]
	indent := strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}, before)
	return strings.Map(replaceControlCharacter, before+rest) + "\n" + indent + strings.Repeat("^", max(1, utf8.RuneCountInString(marked)))
}

// replaceControlCharacter replaces a control character, so that a file cannot send escape sequences to the terminal.
func replaceControlCharacter(r rune) rune {
	if r != '\t' && unicode.IsControl(r) {
		return utf8.RuneError
	}
	return r
}
