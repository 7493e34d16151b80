package syntax

import (
	"fmt"
	"iter"
	"strings"
	"unicode/utf8"

	"bmc/tla/source"
)

const (
	dashes   = "----"
	equals   = "===="
	tabWidth = 8
)

// Lexer splits text into tokens.
type Lexer struct {
	text    string
	offset  int
	lexicon *lexicon
	// column is the number of columns between the start of the line and the byte offset columnOffset.
	column, columnOffset int
}

// NewLexer reads file from its start.
func NewLexer(file *source.File) *Lexer {
	return &Lexer{text: file.Text, lexicon: sharedLexicon()}
}

// SetOffset makes a new Lexer start at a byte offset.
func (l *Lexer) SetOffset(offset int) { l.offset = offset }

// ScanTokens yields the tokens in span, up to the first invalid one.
func ScanTokens(span source.Span) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		if span.File == nil {
			return
		}
		lexer := &Lexer{text: span.File.Text[:span.End], offset: int(span.Start), lexicon: sharedLexicon()}
		for {
			token := lexer.Next()
			if token.Kind == EndToken || token.Kind == InvalidToken || !yield(token) {
				return
			}
		}
	}
}

// Next returns the next token. An InvalidToken covers only the start of the invalid text.
func (l *Lexer) Next() Token {
	closed := l.skipWhitespace()
	token := Token{Start: int32(l.offset), column: l.currentColumn()}
	size := 0
	switch rest := l.text[l.offset:]; {
	case !closed:
		size = token.setInvalid(2, "this comment is never closed with *)")
	case rest != "":
		size = l.scan(&token, rest)
	}
	l.offset += size
	token.End = int32(l.offset)
	return token
}

// currentColumn counts columns as SANY does, since they determine the extent of an aligned list.
func (l *Lexer) currentColumn() int32 {
	skipped := l.text[l.columnOffset:l.offset]
	if lineEnd := strings.LastIndexByte(skipped, '\n'); lineEnd >= 0 {
		skipped, l.column = skipped[lineEnd+1:], 0
	}
	for _, r := range skipped {
		switch r {
		case '\r':
			l.column = 0
		case '\t':
			l.column += tabWidth - l.column%tabWidth
		default:
			l.column++
		}
	}
	l.columnOffset = l.offset
	return int32(l.column + 1)
}

// skipWhitespace skips white space and comments. It stops at an unterminated comment and returns false.
func (l *Lexer) skipWhitespace() bool {
	for l.offset < len(l.text) {
		switch rest := l.text[l.offset:]; {
		case rest[0] == ' ' || rest[0] == '\n' || rest[0] == '\t' || rest[0] == '\r' || rest[0] == '\f':
			l.offset++
		case strings.HasPrefix(rest, `\*`):
			l.offset += countLeading(rest, func(c byte) bool { return c != '\n' && c != '\r' })
		case strings.HasPrefix(rest, "(*"):
			size := MeasureBlockComment(rest)
			if size < 0 {
				return false
			}
			l.offset += size
		default:
			return true
		}
	}
	return true
}

// MeasureBlockComment returns the length of the comment at the start of text, or -1 if it is unterminated.
func MeasureBlockComment(text string) int {
	depth := 1
	for i := 2; i+1 < len(text); i++ {
		switch text[i : i+2] {
		case "(*":
			depth++
			i++
		case "*)":
			i++
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	return -1
}

func (t *Token) set(kind TokenKind, text string) int {
	t.Kind, t.Text = kind, text
	return len(text)
}

func (t *Token) setInvalid(size int, message string) int {
	t.set(InvalidToken, message)
	return size
}

// scan fills in the token that text starts with and returns its length.
func (l *Lexer) scan(t *Token, text string) int {
	switch c := text[0]; {
	case isWordByte(c):
		return l.scanWord(t, text)
	case c == '"':
		return scanString(t, text)
	case strings.HasPrefix(text, dashes), strings.HasPrefix(text, equals):
		t.set(SymbolToken, text[:len(dashes)])
		return countLeading(text, func(next byte) bool { return next == c })
	case strings.HasPrefix(text, "!!!"): // the operator !! of an instance
		return t.set(SymbolToken, "!")
	case c == '\\' && measureRadixNumber(text) > 0:
		return t.set(NumberToken, text[:measureRadixNumber(text)])
	case c == '<':
		if size := scanStep(t, text); size > 0 {
			return size
		}
	}
	if found, size := l.lexicon.match(text); size > 0 {
		t.Kind, t.Text, t.op = SymbolToken, found.text, found.op
		return size
	}
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case r == 'ℕ' || r == 'ℤ' || r == 'ℝ':
		return t.set(NameToken, text[:size])
	case r == utf8.RuneError && size == 1:
		return t.setInvalid(size, fmt.Sprintf("the byte 0x%02X is not UTF-8 text", text[0]))
	}
	return t.setInvalid(size, fmt.Sprintf("the character %q (%U) is not allowed outside a string or a comment", r, r))
}

func (l *Lexer) scanWord(t *Token, text string) int {
	word := text[:countLeading(text, isWordByte)]
	if countLeading(word, isDigit) == len(word) {
		if fraction, ok := strings.CutPrefix(text[len(word):], "."); ok && countLeading(fraction, isDigit) > 0 {
			return t.set(DecimalToken, text[:len(word)+1+countLeading(fraction, isDigit)])
		}
		return t.set(NumberToken, word)
	}
	if strings.HasPrefix(word, "WF_") || strings.HasPrefix(word, "SF_") {
		return t.set(SymbolToken, word[:3])
	}
	if len(word) <= l.lexicon.longest[word[0]] {
		if found, ok := l.lexicon.symbols[word]; ok {
			t.Kind, t.Text, t.op = SymbolToken, found.text, found.op
			return len(word)
		}
	}
	return t.set(NameToken, word)
}

func scanString(t *Token, text string) int {
	const escaped, unescaped = `"\ntrf`, "\"\\\n\t\r\f"
	var decoded []byte
	for i := 1; i < len(text) && text[i] != '\n' && text[i] != '\r'; i++ {
		c := text[i]
		if c == '"' {
			t.set(StringToken, string(decoded))
			return i + 1
		}
		if c == '\\' && i+1 < len(text) {
			if index := strings.IndexByte(escaped, text[i+1]); index >= 0 {
				c = unescaped[index]
				i++
			}
		}
		decoded = append(decoded, c)
	}
	return t.setInvalid(1, "this string is not closed on its line")
}

// measureRadixNumber returns the length of the number such as \b101 at the start of text, or 0.
func measureRadixNumber(text string) int {
	if len(text) < 3 {
		return 0
	}
	var digits string
	switch text[1] {
	case 'b', 'B':
		digits = "01"
	case 'o', 'O':
		digits = "01234567"
	case 'h', 'H':
		digits = "0123456789abcdefABCDEF"
	}
	if size := countLeading(text[2:], func(c byte) bool { return strings.IndexByte(digits, c) >= 0 }); size > 0 {
		return 2 + size
	}
	return 0
}

// scanStep reads the number of a proof step, such as `<1>a.`, and returns 0 if text does not start with one.
func scanStep(t *Token, text string) int {
	size := 1 + countLeading(text[1:], isDigit)
	if strings.HasPrefix(text, "<+") || strings.HasPrefix(text, "<*") {
		size = 2
	}
	if size == 1 || !strings.HasPrefix(text[size:], ">") || strings.HasPrefix(text[size:], ">>") {
		return 0
	}
	t.set(stepToken, text[1:size])
	size++
	size += countLeading(text[size:], isWordByte)
	return size + countLeading(text[size:], func(c byte) bool { return c == '.' })
}

// countLeading returns the number of leading bytes of text that match.
func countLeading(text string, matches func(byte) bool) int {
	i := 0
	for i < len(text) && matches(text[i]) {
		i++
	}
	return i
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' }
