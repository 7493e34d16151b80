package syntax

import (
	"fmt"
	"strings"

	"bmc/tla/source"
)

// newExpr returns an expression that spans from first to the last token consumed.
func (p *parser) newExpr(kind Kind, first Token, args ...*Expr) *Expr {
	return &Expr{Kind: kind, Span: p.spanFrom(first), Args: args}
}

func (p *parser) newNamedExpr(kind Kind, first Token, name Name, args ...*Expr) *Expr {
	x := p.newExpr(kind, first, args...)
	x.Name = name
	return x
}

func (p *parser) parseExpr() *Expr { return p.parseOperand(nil) }

// parseOperand parses the longest expression that binds tighter than the operator left, which may be nil.
func (p *parser) parseOperand(left *operator) *Expr {
	p.increaseDepth()
	defer p.decreaseDepth()
	first := p.peek()
	return p.parseInfixes(left, first, p.parsePrefixed(left))
}

// parseInfixes extends x, which began at first, with the infix operators that bind tighter than left.
func (p *parser) parseInfixes(left *operator, first Token, x *Expr) *Expr {
	var last *operator
	for p.peek().isOperator(infix) && p.bindsTighter(left) {
		op := p.peek().op
		name := p.nextName()
		right := p.parseOperand(op)
		if op == last && (op.name == `/\` || op.name == `\/` || op.name == `\X`) {
			x.Args, x.Span = append(x.Args, right), p.spanFrom(first)
		} else {
			x = p.newNamedExpr(Infix, first, name, x, right)
		}
		last = op
	}
	return x
}

// bindsTighter reports whether the next operator takes the operand between left and itself.
func (p *parser) bindsTighter(left *operator) bool {
	token := p.peek()
	right := token.op
	switch {
	case left == nil || left.high < right.low:
		return true
	case left.low > right.high || left == right && left.associative:
		return false
	}
	hint := "add parentheses to say which applies first"
	if startsLine := strings.Contains(p.file.Text[p.previous.End:token.Start], "\n"); startsLine && isBullet(token) && p.lastBullet.Is(token.Text) {
		hint = fmt.Sprintf("if this is a bullet, line it up with the others of its list, such as the one on line %d",
			p.span(p.lastBullet).Begin().Line)
	}
	if before := p.file.Text[strings.LastIndexByte(p.file.Text[:token.Start], '\n')+1 : token.Start]; strings.Contains(before, "&&") || strings.Contains(before, "||") {
		hint = `"and" is written /\, and "or" \/`
	}
	source.Errorf(p.span(token), "precedence conflict between %s and %s", left.name, right.name).WithHint(hint).Throw()
	return false
}

func isBullet(t Token) bool { return t.Is(`/\`) || t.Is(`\/`) }

// parsePrefixed = prefix operand | list | label | primary {suffix}
func (p *parser) parsePrefixed(left *operator) *Expr {
	first := p.peek()
	switch {
	case isBullet(first):
		return p.parseList()
	case first.Is("-"):
		return p.parseMinus()
	case first.isOperator(prefix):
		name := p.nextName()
		return p.newNamedExpr(Ref, first, name, p.parseOperand(first.op))
	}
	x := p.parsePrimary()
	if p.at("::") && first.Kind == NameToken {
		return p.parseLabel(left, first, x)
	}
	return p.parseSuffixes(first, x)
}

// parseMinus = "-" operand | "-" "(" expr "," expr ")"
func (p *parser) parseMinus() *Expr {
	first := p.peek()
	name := p.nextName()
	negate := p.lexer.lexicon.symbols["-."].op
	open := p.peek()
	if !open.Is("(") {
		return p.newNamedExpr(Ref, first, Name{negate.name, name.Span}, p.parseOperand(negate))
	}
	args := p.parseArguments()
	if len(args) > 1 {
		return p.newNamedExpr(Ref, first, name, args...)
	}
	args[0].Parenthesized = true
	return p.newNamedExpr(Ref, first, Name{negate.name, name.Span}, p.parseInfixes(negate, open, p.parseSuffixes(open, args[0])))
}

// parseList = bullet expr {bullet expr}, with the bullets in one column and each item to their right.
func (p *parser) parseList() *Expr {
	first, outer := p.peek(), p.bullet
	var items []*Expr
	for p.lookahead[0].Is(first.Text) && p.lookahead[0].column == first.column {
		p.bullet = p.next()
		p.lastBullet = p.bullet
		items = append(items, p.parseExpr())
	}
	p.bullet = outer
	return p.newNamedExpr(List, first, Name{first.Text, p.span(first)}, items...)
}

// parseLabel = name ["(" names ")"] "::" expr
func (p *parser) parseLabel(left *operator, first Token, head *Expr) *Expr {
	names, ok := extractNames(head.Args)
	if head.Kind != Ref || !ok {
		source.Errorf(head.Span, "a label is a name, or a name with the bound names as its arguments").
			WithHint("if this is not a label, write one colon").Throw()
	}
	p.next()
	body := p.parseExpr()
	if left != nil && body.Kind == Infix && !body.Parenthesized && left.high >= p.lexer.lexicon.symbols[body.Name.Text].op.low {
		source.Errorf(head.Span, "this label changes how %s and %s group", left.name, body.Name.Text).
			WithHint("put parentheses around the label and its expression").Throw()
	}
	x := p.newNamedExpr(Label, first, head.Name, body)
	x.Names = names
	return x
}

// suffix = postfix | "[" exprs "]" | "." name
func (p *parser) parseSuffixes(first Token, x *Expr) *Expr {
	for {
		switch {
		case p.peek().isOperator(postfix):
			x = p.newNamedExpr(Ref, first, p.nextName(), x)
		case p.at("["), p.at("."):
			x = p.newExpr(Apply, first, x, p.parseKey())
		default:
			return x
		}
	}
}

// parseKey = "[" exprs "]" | "." name
func (p *parser) parseKey() *Expr {
	open := p.next()
	if open.Is(".") {
		field := p.parseField()
		return &Expr{Kind: String, Span: field.Span, Name: field}
	}
	keys := parseCommaList(p, p.parseExpr)
	p.expectClosing(open, "]")
	if len(keys) == 1 {
		return keys[0]
	}
	return p.newExpr(Tuple, open, keys...)
}

// parseField parses a field name, which may be a reserved word.
func (p *parser) parseField() Name {
	if token := p.peek(); token.Kind != SymbolToken || !token.IsWord() {
		return p.parseIdentifier()
	}
	span := p.span(p.next())
	return Name{span.Text(), span}
}

// parseArguments = "(" argument {"," argument} ")"
func (p *parser) parseArguments() []*Expr {
	open := p.next()
	args := parseCommaList(p, p.parseArgument)
	p.expectClosing(open, ")")
	return args
}

// parseArgument = expr | operator
func (p *parser) parseArgument() *Expr {
	first := p.peek()
	if first.op == nil {
		return p.parseExpr()
	}
	second := p.peekAt(1)
	startsExpr := first.isOperator(prefix) || isBullet(first) || first.Is("-") || second.Is("(") || second.Is("!")
	endsArgument := second.Is(",") || second.Is(")") || second.Is(equals) || second.Is(dashes) || second.Kind == EndToken
	if startsExpr && !endsArgument && !p.peekAt(2).Is("==") {
		return p.parseExpr()
	}
	return p.newNamedExpr(Ref, first, p.nextName())
}

// parsePath = step {"!" step}
func (p *parser) parsePath() *Expr {
	first := p.peek()
	x := p.parsePathStep()
	if !p.at("!") {
		return x
	}
	steps := []*Expr{x}
	for p.accept("!") {
		token := p.peek()
		selects := token.Is("<<") || token.Is(">>") || token.Is(":") || token.Is("@") || token.Is("(")
		if !selects && token.op == nil && token.Kind != NameToken && token.Kind != NumberToken {
			p.throwUnexpected("a name after !")
		}
		steps = append(steps, p.parsePathStep())
	}
	return p.newExpr(Path, first, steps...)
}

// step = (name | operator | selector) [arguments] | arguments
func (p *parser) parsePathStep() *Expr {
	first := p.peek()
	var name Name
	if !first.Is("(") {
		name = p.nextName()
	}
	if first.Kind == stepToken {
		name.Text = name.Span.Text()
	}
	if p.at("(") {
		return p.newNamedExpr(Ref, first, name, p.parseArguments()...)
	}
	return p.newNamedExpr(Ref, first, name)
}

// extractNames returns the identifiers in xs, and whether xs contains only identifiers.
func extractNames(xs []*Expr) ([]Name, bool) {
	names := make([]Name, len(xs))
	for i, x := range xs {
		if !x.IsName() || x.Parenthesized {
			return nil, false
		}
		names[i] = x.Name
	}
	return names, true
}
