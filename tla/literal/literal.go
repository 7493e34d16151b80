// Package literal parses values that are written outside any module: in a TLC config, or in TLC's output. The TLA+
// parser cannot, since a model value is a name that no module declares.
package literal

import (
	"bmc/tla/source"
	"bmc/tla/syntax"
	"bmc/tla/value"
)

// maxRangeSize limits the elements of a range, so that malformed input cannot exhaust the memory.
const maxRangeSize = 1_000_000

// Dialect determines which values a Parser accepts.
type Dialect uint8

// The dialects.
const (
	// Config has integers, strings, Booleans, model values and sets. As in TLC, escapes in strings are not decoded.
	Config Dialect = iota
	// Output has also tuples, records, functions and ranges, as TLC prints them.
	Output
)

// Parser is a stream of tokens from which values can be parsed. Its methods throw a *source.Error at invalid input.
type Parser struct {
	// Token is the next token, which is not yet consumed.
	Token syntax.Token
	// LastSpan is the span of the last token consumed.
	LastSpan source.Span
	// ModelValues holds the model values parsed so far, by name.
	ModelValues map[string]value.Value

	file    *source.File
	lexer   *syntax.Lexer
	store   *value.Store
	dialect Dialect
	depth   int
}

// NewParser returns a Parser that interns values in store, in source order. Call Next once to read the first token.
func NewParser(file *source.File, store *value.Store, dialect Dialect) *Parser {
	return &Parser{ModelValues: map[string]value.Value{}, file: file, lexer: syntax.NewLexer(file), store: store, dialect: dialect}
}

// Span is the span of the next token.
func (p *Parser) Span() source.Span {
	return source.Span{File: p.file, Start: p.Token.Start, End: p.Token.End}
}

// Next consumes a token and returns its source text.
func (p *Parser) Next() syntax.Name {
	p.LastSpan = p.Span()
	p.Token = p.lexer.Next()
	if p.Token.Kind == syntax.InvalidToken {
		source.Errorf(p.Span(), "%s", p.Token.Text).Throw()
	}
	return syntax.Name{Text: p.LastSpan.Text(), Span: p.LastSpan}
}

// Accept consumes the next token if it is symbol, and reports whether it was.
func (p *Parser) Accept(symbol string) bool {
	found := p.Token.Is(symbol)
	if found {
		p.Next()
	}
	return found
}

// Expect consumes the next token, which must be symbol.
func (p *Parser) Expect(symbol string) {
	if !p.Accept(symbol) {
		p.NewUnexpectedError(symbol).Throw()
	}
}

// NewUnexpectedError returns the error for a next token that is not the expected one.
func (p *Parser) NewUnexpectedError(expected string) *source.Error {
	found := p.Span().Text()
	if p.Token.Kind == syntax.EndToken {
		found = "the end of the file"
	}
	return source.Errorf(p.Span(), "expected %s, found %s", expected, found)
}

// ExplainExpression marks err as the result of an expression in a config, where only a literal is allowed.
func ExplainExpression(err *source.Error) *source.Error {
	return err.WithCode(source.ExpressionInConfig).WithHint("a value is an integer, a string, a model value or a set of " +
		"these; for anything else, define it in the spec and write Name <- Definition")
}

// ParseWord parses an identifier or a reserved word.
func (p *Parser) ParseWord() string {
	if !p.Token.IsWord() {
		p.NewUnexpectedError("a name").Throw()
	}
	return p.Next().Text
}

// ParseValue parses one value.
//
//	value = integer | string | "TRUE" | "FALSE" | word | "{" [values] "}" | outputValue
func (p *Parser) ParseValue() value.Value {
	if p.depth > syntax.MaxNesting {
		source.Errorf(p.Span(), "nested more than %d levels deep", syntax.MaxNesting).Throw()
	}
	p.depth++
	defer func() { p.depth-- }()
	switch text := p.Span().Text(); {
	case p.Accept("{"):
		return p.store.Set(p.parseOptionalValues("}"))
	case p.Token.Kind == syntax.NumberToken, p.Token.Is("-"):
		return p.parseIntegerOrRange()
	case p.Token.Kind == syntax.StringToken:
		return p.parseString()
	case text == "TRUE" || text == "FALSE":
		return value.Bool(p.Next().Text == "TRUE")
	case p.Token.IsWord():
		p.ModelValues[text] = p.store.Model(p.Next().Text)
		return p.ModelValues[text]
	case p.dialect == Config:
		ExplainExpression(p.NewUnexpectedError("a value")).Throw()
	}
	return p.parseOutputValue()
}

// outputValue = "<<" [values] ">>" | "[" word "|->" value {"," ...} "]" | "(" value ":>" value {"@@" ...} ")"
func (p *Parser) parseOutputValue() value.Value {
	switch {
	case p.Accept("<<"):
		return p.store.Tuple(p.parseOptionalValues(">>"))
	case p.Accept("["):
		return p.parseFunction(func() value.Value { return p.store.String(p.ParseWord()) }, "|->", ",", "]")
	case !p.Accept("("):
		p.NewUnexpectedError("a value").Throw()
	}
	return p.parseFunction(p.ParseValue, ":>", "@@", ")")
}

// ParseValues parses one or more values that are separated by commas, and then the symbol closing.
func (p *Parser) ParseValues(closing string) []value.Value {
	values := []value.Value{p.ParseValue()}
	for p.Accept(",") {
		values = append(values, p.ParseValue())
	}
	p.Expect(closing)
	return values
}

func (p *Parser) parseOptionalValues(closing string) []value.Value {
	if p.Accept(closing) {
		return nil
	}
	return p.ParseValues(closing)
}

func (p *Parser) parseString() value.Value {
	text := p.Token.Text
	if quoted := p.Next().Text; p.dialect == Config {
		text = quoted[1 : len(quoted)-1]
	}
	return p.store.String(text)
}

// parseInteger accepts a sign even in a config, as Apalache does and TLC does not.
func (p *Parser) parseInteger() value.Value {
	isNegative := p.Accept("-")
	if p.Token.Kind != syntax.NumberToken {
		p.NewUnexpectedError("a number").Throw()
	}
	magnitude := syntax.ParseInteger(p.Next(), p.store)
	if isNegative {
		return p.store.Negate(magnitude)
	}
	return magnitude
}

func (p *Parser) parseIntegerOrRange() value.Value {
	start := p.Span()
	low := p.parseInteger()
	if p.dialect == Config || !p.Accept("..") {
		return low
	}
	high := p.parseInteger()
	if !low.IsSmallInt() || !high.IsSmallInt() || high.Int()-low.Int() >= maxRangeSize {
		source.Errorf(start.To(p.LastSpan), "a range must be of at most %d integers", maxRangeSize).Throw()
	}
	var elements []value.Value
	for n := low.Int(); n <= high.Int(); n++ {
		elements = append(elements, value.Int(n))
	}
	return p.store.Set(elements)
}

func (p *Parser) parseFunction(parseKey func() value.Value, arrow, separator, closing string) value.Value {
	var keys, values []value.Value
	seen := map[value.Value]bool{}
	for hasMore := true; hasMore; hasMore = p.Accept(separator) {
		key := parseKey()
		if seen[key] {
			source.Errorf(p.LastSpan, "a function has the key %s twice", p.store.Format(key)).Throw()
		}
		seen[key] = true
		p.Expect(arrow)
		keys, values = append(keys, key), append(values, p.ParseValue())
	}
	p.Expect(closing)
	return p.store.FuncOf(keys, values)
}
