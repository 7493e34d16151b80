package pluscal

import (
	"cmp"
	"errors"
	"slices"

	"bmc/tla/source"
	"bmc/tla/syntax"
)

// isTerminator reports whether text ends an expression, unless it is the name of a field.
func isTerminator(text string) bool {
	switch text {
	case ";", ":=", "≔", "||", "‖", "assert", "begin", "call", "define", "do", "either", "else", "elsif", "end", "fair", "goto",
		"if", "or", "print", "procedure", "process", "return", "skip", "then", "variable", "variables", "while", "with":
		return true
	}
	return false
}

// scanExpr consumes the tokens up to a terminator, or up to a comma or closing bracket that belongs to PlusCal.
func (p *parser) scanExpr() []token {
	tokens, length := p.tokens, 0
	depth, isInBounds, previous := 0, false, ""
	for _, t := range tokens {
		isFieldName := t.isName && (previous == "." || (previous == "[" || previous == ",") && (p.peek(1) == "|->" || p.peek(1) == ":"))
		if isTerminator(t.text) && !isFieldName || depth == 0 && (t.symbol == ")" || t.symbol == "}") {
			break
		}
		if depth == 0 && t.symbol == "," && !isInBounds && !p.isInDefine {
			break
		}
		depth += t.getDepthChange()
		if depth == 0 && (t.symbol == `\A` || t.symbol == `\E` || t.symbol == "LAMBDA" || t.symbol == ":") {
			isInBounds = t.symbol != ":"
		}
		previous = p.next().symbol
		length++
	}
	if len(p.tokens) == 0 && p.invalid != nil {
		p.invalid.Throw()
	}
	return tokens[:length]
}

func (p *parser) parseExpr() expr {
	tokens := p.scanExpr()
	if len(tokens) == 0 {
		p.throwUnexpected("an expression")
	}
	p.checkExpr(tokens)
	return newExpr(tokens)
}

// checkExpr throws the syntax error of tokens, if they have one, and marks their bound names. A macro's body is not
// checked, since its parameters may stand for any text.
func (p *parser) checkExpr(tokens []token) {
	if p.algorithm.options.reproducesReferenceBugs {
		return
	}
	span := tokens[0].span.To(tokens[len(tokens)-1].span)
	x, err := syntax.ParseExpr(&source.File{Text: span.File.Text[:span.End]}, int(span.Start))
	if err == nil {
		markBoundNames(tokens, x, p.withNames)
		return
	}
	p.algorithm.mayHaveSyntaxError = true
	if syntaxErr, ok := errors.AsType[*source.Error](err); ok && !p.isInMacro {
		syntaxErr.Span.File = span.File
		if p.at(":=", "≔") && syntaxErr.Span.Start > span.Start && syntaxErr.Span.Start < span.End {
			syntaxErr.Hint = cmp.Or(syntaxErr.Hint, "a ; may be missing before this")
		}
		source.Throw(err)
	}
}

// markBoundNames marks the tokens of x that declare a name or refer to one that x or scope binds.
func markBoundNames(tokens []token, x *syntax.Expr, scope []string) {
	mark := func(name syntax.Name) {
		index, found := slices.BinarySearchFunc(tokens, name.Span.Start, func(t token, start int32) int { return int(t.span.Start - start) })
		if found {
			tokens[index].isBound = true
		}
	}
	declare := func(scope []string, names ...syntax.Name) []string {
		for _, name := range names {
			mark(name)
			scope = appendMissing(scope, name.Text)
		}
		return scope
	}
	inner := scope
	switch {
	case x.Kind == syntax.Lambda:
		inner = declare(inner, x.Names...)
	case x.Kind == syntax.Ref && slices.Contains(scope, x.Name.Text):
		mark(x.Name)
	}
	for _, bound := range x.Bounds {
		if bound.Set != nil {
			markBoundNames(tokens, bound.Set, scope)
		}
		inner = declare(inner, bound.Names...)
	}
	for _, unit := range x.Units {
		switch unit := unit.(type) {
		case *syntax.Declaration:
			inner = declare(inner, unit.Name)
		case *syntax.Definition:
			inner = declare(inner, unit.Name)
			bodyScope := inner
			for _, param := range unit.Params {
				bodyScope = declare(bodyScope, param.Name)
			}
			markBoundNames(tokens, unit.Body, bodyScope)
		}
	}
	for _, arg := range x.Args {
		markBoundNames(tokens, arg, inner)
	}
}
