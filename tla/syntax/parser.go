package syntax

import (
	"cmp"
	"fmt"
	"strings"

	"bmc/tla/source"
)

// MaxNesting limits how deep expressions, proofs and modules nest.
const MaxNesting = 5000

// parser is a recursive-descent parser. After an error it resumes at the next unit of the module.
type parser struct {
	file  *source.File
	lexer *Lexer
	// lookahead holds the tokens that are scanned but not consumed, and is never empty.
	lookahead []Token
	previous  Token
	// lastSpan is the span of previous.
	lastSpan source.Span
	// bullet opened the item being read: a token at or left of its column ends that item.
	bullet Token
	// lastBullet opened the most recent item of any list.
	lastBullet Token
	depth      int

	// These fields are collected for the Module.
	tokenTexts, strings []string
	seenTokens          map[string]bool
	instanced           []Name

	errors []*source.Error
	// partial holds what has been declared so far by the unit being read, which is at unitDepth.
	partial   []Unit
	unitDepth int
	// isTruncated is set if the text ends where the next unit starts.
	isTruncated bool
}

func newParser(file *source.File, start int) *parser {
	lexer := NewLexer(file)
	lexer.offset = start
	return &parser{file: file, lexer: lexer, lookahead: []Token{lexer.Next()}, lastSpan: source.Span{File: file}, seenTokens: map[string]bool{}}
}

// Parse reads the first module of file. Text around it is ignored. The error lists every syntax error. Unless
// the header is invalid, the module is returned with it, and has what could be read.
func Parse(file *source.File) (*Module, error) {
	start := findHeader(file.Text, 0)
	if start < 0 {
		return nil, source.Errorf(source.Span{File: file}, "no module starts in this file").
			WithHint("a module starts with a line such as ---- MODULE Name ----").WithCode(source.SyntaxError)
	}
	return parseModuleAt(file, start)
}

// ParseFollowing reads the module called name from the text after first. It returns nil if there is none.
func ParseFollowing(first *Module, name string) (*Module, error) {
	file := first.Span.File
	for start := findHeader(file.Text, int(first.Span.End)); start >= 0; {
		lexer := &Lexer{text: file.Text, offset: start, columnOffset: start, lexicon: sharedLexicon()}
		lexer.Next()
		keyword := lexer.Next()
		if lexer.Next().Text == name {
			return parseModuleAt(file, start)
		}
		start = findHeader(file.Text, int(keyword.End))
	}
	return nil, nil
}

// ParseExpr reads one expression that fills file from the offset start on.
func ParseExpr(file *source.File, start int) (x *Expr, err error) {
	p := newParser(file, start)
	defer source.Catch(&err, &p.lastSpan)
	x = p.parseArgument()
	if p.peek().Kind != EndToken {
		p.throwUnexpected("the end of the expression")
	}
	return x, nil
}

func parseModuleAt(file *source.File, start int) (module *Module, err error) {
	p := newParser(file, start)
	defer source.Catch(&err, &p.lastSpan)
	if headerErr := p.catchSyntaxError(func() { module = p.parseModule() }); headerErr != nil {
		return nil, headerErr
	}
	module.TokenTexts, module.Strings, module.Instanced = p.tokenTexts, p.strings, p.instanced
	return module, source.JoinErrors(p.errors)
}

// findHeader is the offset of the first `---- MODULE` from offset on, or -1.
func findHeader(text string, offset int) int {
	for {
		found := strings.Index(text[offset:], dashes)
		if found < 0 {
			return -1
		}
		start := offset + found
		rest := strings.TrimLeft(strings.TrimLeft(text[start:], "-"), " \t")
		if strings.HasPrefix(rest, "MODULE") {
			return start
		}
		offset = len(text) - len(rest)
	}
}

// peek returns the next token, as a listItemEndToken if it lies outside the current list item.
func (p *parser) peek() Token {
	token := p.lookahead[0]
	if token.column <= p.bullet.column {
		token.Kind, token.op = listItemEndToken, nil
	}
	return token
}

// peekAt returns the token at index n of the lookahead.
func (p *parser) peekAt(n int) Token {
	for len(p.lookahead) <= n {
		p.lookahead = append(p.lookahead, p.lexer.Next())
	}
	return p.lookahead[n]
}

func (p *parser) next() Token {
	p.previous = p.lookahead[0]
	p.lastSpan = p.span(p.previous)
	if word := p.lastSpan.Text(); p.previous.Kind == StringToken {
		p.strings = append(p.strings, p.previous.Text)
	} else if p.previous.op == nil && !p.seenTokens[word] {
		p.tokenTexts, p.seenTokens[word] = append(p.tokenTexts, word), true
	}
	p.peekAt(1)
	p.lookahead = p.lookahead[:copy(p.lookahead, p.lookahead[1:])]
	return p.previous
}

func (p *parser) at(symbol string) bool {
	return p.lookahead[0].Is(symbol) && p.lookahead[0].column > p.bullet.column
}

func (p *parser) accept(symbol string) bool {
	found := p.at(symbol)
	if found {
		p.next()
	}
	return found
}

func (p *parser) expect(symbol string) {
	if !p.accept(symbol) {
		p.throwUnexpected(symbol)
	}
}

// expectClosing consumes symbol, the closing delimiter for open.
func (p *parser) expectClosing(open Token, symbol string) {
	if !p.accept(symbol) {
		err := p.newUnexpectedError(fmt.Sprintf("%s for the %s on line %d", symbol, open.Text, p.span(open).Begin().Line))
		err.WithHint(cmp.Or(err.Hint, fmt.Sprintf("add the missing %s, or an operator or a comma between two operands", symbol))).Throw()
	}
}

func (p *parser) span(t Token) source.Span {
	return source.Span{File: p.file, Start: t.Start, End: t.End}
}

// spanFrom returns the span from first to the last token consumed.
func (p *parser) spanFrom(first Token) source.Span { return p.span(first).To(p.lastSpan) }

func (p *parser) nextName() Name {
	token := p.next()
	return Name{token.Text, p.span(token)}
}

func (p *parser) parseIdentifier() Name {
	if p.peek().Kind != NameToken {
		p.throwUnexpected("a name")
	}
	return p.nextName()
}

// parseCommaList reads one or more items with commas between them.
func parseCommaList[T any](p *parser, item func() T) []T {
	items := []T{item()}
	for p.accept(",") {
		items = append(items, item())
	}
	return items
}

// increaseDepth counts a level of nesting, which the caller ends with decreaseDepth.
func (p *parser) increaseDepth() {
	p.depth++
	if p.depth > MaxNesting {
		source.Errorf(p.span(p.peek()), "nested more than %d levels deep", MaxNesting).Throw()
	}
}

func (p *parser) decreaseDepth() { p.depth-- }
