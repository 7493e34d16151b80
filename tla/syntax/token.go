package syntax

import (
	"strings"

	"bmc/tla/source"
	"bmc/tla/value"
)

// TokenKind is the class of a token.
type TokenKind uint8

// The classes of token.
const (
	EndToken     TokenKind = iota
	InvalidToken           // Text is the error message
	NameToken
	NumberToken
	DecimalToken
	StringToken      // Text is decoded
	SymbolToken      // a keyword, an operator or punctuation; Text is its canonical spelling
	stepToken        // <1>a; Text is the level
	listItemEndToken // replaces, for the parser, a token that ends an item of an aligned list
)

// Token is a lexical token of TLA+.
type Token struct {
	Text       string
	op         *operator
	Start, End int32
	column     int32
	Kind       TokenKind
}

// Column is the column of the token as SANY counts it, starting at 1.
func (t Token) Column() int { return int(t.column) }

// Is reports whether t is the symbol with the given canonical spelling.
func (t Token) Is(symbol string) bool { return t.Kind == SymbolToken && t.Text == symbol }

// IsWord reports whether t is an identifier or a reserved word.
func (t Token) IsWord() bool {
	return t.Kind == NameToken || t.Kind == SymbolToken && t.Text != "_" && isWordByte(t.Text[0])
}

// IsOperator reports whether t is a prefix, infix or postfix operator.
func (t Token) IsOperator() bool { return t.op != nil }

func (t Token) isOperator(f fixity) bool { return t.op != nil && t.op.fixity == f }

// ParseInteger returns the value of a number token in store. It throws if the value exceeds value.MaxIntBits.
func ParseInteger(number Name, store *value.Store) value.Value {
	digits, base := number.Text, 10
	if digits[0] == '\\' {
		digits, base = digits[2:], [...]int{2, 8, 16}[strings.IndexByte("boh", digits[1]|0x20)]
	}
	n, err := store.ParseInt(digits, base)
	if err != nil {
		source.Errorf(number.Span, "%v", err).Throw()
	}
	return n
}
