package syntax

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"bmc/tla/source"
)

// unitKeywords are the symbols that start a unit, or end the units of a module.
var unitKeywords = []string{"CONSTANT", "VARIABLE", "ASSUME", "AXIOM", "THEOREM", "LOCAL", "INSTANCE", "RECURSIVE", "USE", "HIDE", dashes, equals}

// parseWithRecovery calls parse for one statement of module. After a syntax error it returns the names that the statement
// has declared, so that their uses are not errors too, and continues at the next statement.
func (p *parser) parseWithRecovery(module *Module, parse func(*parser) []Unit) []Unit {
	first := p.lookahead[0]
	units, err := p.tryParse(parse)
	if err == nil {
		if first.Is("THEOREM") || first.Is("AXIOM") || first.Is("USE") || first.Is("HIDE") {
			module.Skipped = append(module.Skipped, p.spanFrom(first))
		}
		return units
	}
	errorOffset := p.lookahead[0].Start
	next := p.skipUnit(first)
	if next.Start <= errorOffset && next.Kind != EndToken && !next.Is(equals) {
		// An unfinished unit may have consumed the start of the next one. Without that text, the error is at its own end.
		truncated := newParser(p.file, int(first.Start))
		truncated.lexer.text, truncated.depth, truncated.isTruncated = p.file.Text[:next.Start], p.depth, true
		if truncatedUnits, truncatedErr := truncated.tryParse(parse); truncatedErr != nil {
			units, err = truncatedUnits, truncatedErr
		}
	}
	p.addError(err)
	span := source.Span{File: p.file, Start: first.Start, End: next.Start}
	module.Skipped = append(module.Skipped, span)
	return completePartialUnits(units, span)
}

// tryParse returns the result of parse or, with its error, the partial units.
func (p *parser) tryParse(parse func(*parser) []Unit) (units []Unit, err *source.Error) {
	depth := p.depth
	p.partial, p.unitDepth = nil, depth
	err = p.catchSyntaxError(func() {
		units = parse(p)
		if p.at("==") && !p.previous.Is(dashes) && !p.previous.Is(equals) {
			p.throwUnexpected("a definition")
		}
	})
	if err != nil {
		units, p.depth, p.bullet = p.partial, depth, Token{}
	}
	p.partial = nil
	return units, err
}

// catchSyntaxError returns the error that parse throws. An internal error is thrown again.
func (p *parser) catchSyntaxError(parse func()) *source.Error {
	var err error
	func() {
		defer source.Catch(&err, &p.lastSpan)
		parse()
	}()
	if errors.Is(err, source.ErrInternal) {
		source.Throw(err)
	}
	if syntaxErr, ok := errors.AsType[*source.Error](err); ok {
		return syntaxErr.WithCode(cmp.Or(syntaxErr.Code, source.SyntaxError))
	}
	return nil
}

// keepPartial records unit, unless it is inside another, as in a LET or a proof.
func (p *parser) keepPartial(unit Unit) {
	if p.depth == p.unitDepth {
		p.partial = append(p.partial, unit)
	}
}

// completePartialUnits gives each named definition an Invalid body, and removes the others.
func completePartialUnits(units []Unit, span source.Span) (completed []Unit) {
	for _, unit := range units {
		if def, ok := unit.(*Definition); ok {
			if def.Name.Text == "" {
				continue
			}
			def.Span, def.Body, def.IsFunction = span, &Expr{Kind: Invalid, Span: span}, false
		}
		completed = append(completed, unit)
	}
	return completed
}

// skipUnit moves to the unit after the one that starts with first, and returns its first token. That token starts its
// line and is not indented further than first, which distinguishes it from the definitions of a LET or a proof.
func (p *parser) skipUnit(first Token) Token {
	p.seek(first.Start)
	for {
		p.next()
		token := p.lookahead[0]
		if token.Kind == EndToken || token.Is(equals) {
			return token
		}
		isKeyword := token.Kind == SymbolToken && slices.Contains(unitKeywords, token.Text)
		if token.column <= first.column && p.startsLine(token) && (isKeyword || p.atDefinition()) {
			return token
		}
	}
}

func (p *parser) startsLine(token Token) bool {
	before := strings.TrimRight(p.file.Text[:token.Start], " \t")
	return before == "" || strings.HasSuffix(before, "\n")
}

func (p *parser) seek(offset int32) {
	p.lexer = &Lexer{text: p.lexer.text, offset: int(offset), lexicon: p.lexer.lexicon}
	p.lookahead = append(p.lookahead[:0], p.lexer.Next())
}

// addError records err. At source.MaxErrors it skips the rest of the file.
func (p *parser) addError(err *source.Error) {
	if len(p.errors) < source.MaxErrors {
		p.errors = append(p.errors, err)
	} else {
		p.seek(int32(len(p.lexer.text)))
	}
}
