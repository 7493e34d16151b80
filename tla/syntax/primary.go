package syntax

import (
	"slices"

	"bmc/tla/source"
)

// parsePrimary reads an expression that does not start with an operator.
func (p *parser) parsePrimary() *Expr {
	first := p.peek()
	switch first.Kind {
	case NameToken, stepToken:
		return p.parsePath()
	case NumberToken:
		return p.newNamedExpr(Number, first, p.nextName())
	case DecimalToken:
		return p.newNamedExpr(Decimal, first, p.nextName())
	case StringToken:
		return p.newNamedExpr(String, first, p.nextName())
	case SymbolToken:
		if x := p.parseConstruct(first); x != nil {
			return x
		}
	}
	p.throwUnexpected("an expression")
	return nil
}

// parseConstruct parses the expression that starts with the symbol first, or returns nil if no expression starts with
// it.
func (p *parser) parseConstruct(first Token) *Expr {
	switch first.Text {
	case "(":
		p.next()
		x := p.parseExpr()
		p.expectClosing(first, ")")
		x.Parenthesized = true
		return x
	case "{":
		return p.parseBraces()
	case "[":
		return p.parseSquareBrackets()
	case "<<":
		return p.parseAngleBrackets()
	case "@":
		return p.newNamedExpr(Ref, first, p.nextName())
	case "IF":
		return p.parseIf()
	case "CASE":
		return p.parseCase()
	case "LET":
		return p.parseLet()
	case `\A`, `\E`, `\AA`, `\EE`, "CHOOSE":
		return p.parseQuantifier()
	case "LAMBDA":
		return p.parseLambda()
	case "WF_", "SF_":
		return p.parseFairness()
	}
	second := p.peekAt(1)
	if first.Is(".") && second.Kind == NumberToken && second.Start == first.End {
		p.next()
		p.next()
		return p.newNamedExpr(Decimal, first, Name{"." + second.Text, p.spanFrom(first)})
	}
	if first.op != nil && (second.Is("(") || second.Is("!")) {
		return p.parsePath()
	}
	return nil
}

// parseIf = "IF" expr "THEN" expr "ELSE" expr
func (p *parser) parseIf() *Expr {
	first := p.next()
	condition := p.parseExpr()
	p.expect("THEN")
	then := p.parseExpr()
	p.expect("ELSE")
	return p.newExpr(If, first, condition, then, p.parseExpr())
}

// parseCase = "CASE" expr "->" expr {"[]" expr "->" expr} ["[]" "OTHER" "->" expr]
func (p *parser) parseCase() *Expr {
	first := p.next()
	var args []*Expr
	for more := true; more; more = len(args)%2 == 0 && p.accept("[]") {
		if len(args) == 0 || !p.accept("OTHER") {
			args = append(args, p.parseExpr())
		}
		p.expect("->")
		args = append(args, p.parseExpr())
	}
	return p.newExpr(Case, first, args...)
}

// parseLet = "LET" letUnits {letUnits} "IN" expr
func (p *parser) parseLet() *Expr {
	first := p.next()
	units := p.parseLetUnits()
	for p.peek().Kind == NameToken || p.atDefinition() {
		units = append(units, p.parseLetUnits()...)
	}
	p.expectClosing(first, "IN")
	x := p.newExpr(Let, first, p.parseExpr())
	x.Units = units
	return x
}

// parseQuantifier = ("\A" | "\E" | "\AA" | "\EE" | "CHOOSE") quantified ":" expr
func (p *parser) parseQuantifier() *Expr {
	first := p.peek()
	name := p.nextName()
	bounds := p.parseQuantifierBounds()
	if first.Is("CHOOSE") && (len(bounds) > 1 || len(bounds[0].Names) > 1 && !bounds[0].IsTuple) {
		source.Errorf(name.Span, "CHOOSE binds one name or one tuple of names").WithHint(`write CHOOSE <<a, b>> \in S \X T : P`).Throw()
	}
	p.expect(":")
	x := p.newNamedExpr(Quantifier, first, name, p.parseExpr())
	x.Bounds = bounds
	return x
}

// parseQuantifierBounds = bounds | pattern
func (p *parser) parseQuantifierBounds() []Bound {
	first := p.parsePattern()
	if !p.accept(`\in`) {
		return []Bound{first}
	}
	first.Set = p.parseExpr()
	if p.accept(",") {
		return slices.Insert(p.parseBounds(), 0, first)
	}
	return []Bound{first}
}

// parseBounds = pattern "\in" expr {"," pattern "\in" expr}
func (p *parser) parseBounds() []Bound {
	return parseCommaList(p, func() Bound {
		bound := p.parsePattern()
		p.expect(`\in`)
		bound.Set = p.parseExpr()
		return bound
	})
}

// parsePattern = names | "<<" names ">>"
func (p *parser) parsePattern() Bound {
	open := p.peek()
	bound := Bound{IsTuple: p.accept("<<")}
	bound.Names = parseCommaList(p, p.parseIdentifier)
	if bound.IsTuple {
		p.expectClosing(open, ">>")
	}
	return bound
}

// parseLambda = "LAMBDA" names ":" expr
func (p *parser) parseLambda() *Expr {
	first := p.next()
	names := parseCommaList(p, p.parseIdentifier)
	p.expect(":")
	x := p.newExpr(Lambda, first, p.parseExpr())
	x.Names = names
	return x
}

// parseFairness = ("WF_" | "SF_") subscript "(" expr ")"
func (p *parser) parseFairness() *Expr {
	first := p.peek()
	name := p.nextName()
	subscript := p.parseSubscript()
	last := subscript
	if last.Kind == Path {
		last = last.Args[len(last.Args)-1]
	}
	if !p.at("(") && !subscript.Parenthesized && last.Kind == Ref && len(last.Args) == 1 {
		// The action was read as an argument of the subscript.
		action := last.Args[0]
		last.Args, last.Span.End, subscript.Span.End = nil, last.Name.Span.End, last.Name.Span.End
		return p.newNamedExpr(Fairness, first, name, subscript, action)
	}
	open := p.peek()
	p.expect("(")
	action := p.parseExpr()
	p.expectClosing(open, ")")
	return p.newNamedExpr(Fairness, first, name, subscript, action)
}

func (p *parser) parseSubscript() *Expr {
	p.increaseDepth()
	defer p.decreaseDepth()
	return p.parsePrimary()
}

// parseAngleBrackets = "<<" [exprs] ">>" | "<<" expr ">>_" subscript
func (p *parser) parseAngleBrackets() *Expr {
	open := p.next()
	var items []*Expr
	if !p.at(">>") {
		items = parseCommaList(p, p.parseExpr)
	}
	if len(items) == 1 && p.accept(">>_") {
		return p.newExpr(AngleAction, open, items[0], p.parseSubscript())
	}
	p.expectClosing(open, ">>")
	return p.newExpr(Tuple, open, items...)
}

// parseBraces = "{" [exprs] "}" | "{" pattern "\in" expr ":" expr "}" | "{" expr ":" bounds "}"
func (p *parser) parseBraces() *Expr {
	open := p.next()
	x, before := &Expr{Kind: SetOf}, len(p.strings)
	if !p.at("}") {
		x.Args = parseCommaList(p, p.parseExpr)
	}
	if len(x.Args) == 1 && p.accept(":") {
		if bound, ok := asBound(x.Args[0]); ok {
			x.Kind, x.Bounds, x.Args[0] = SetFilter, []Bound{bound}, p.parseExpr()
		} else {
			after := len(p.strings)
			x.Kind, x.Bounds = SetMap, p.parseBounds()
			// SANY analyzes the bounds before the element.
			p.strings = slices.Insert(p.strings[:after], before, slices.Clone(p.strings[after:])...)
		}
	}
	p.expectClosing(open, "}")
	x.Span = p.spanFrom(open)
	return x
}

// asBound reads an expression of the form `pattern \in S` as a bound.
func asBound(x *Expr) (Bound, bool) {
	if x.Kind != Infix || x.Name.Text != `\in` || x.Parenthesized {
		return Bound{}, false
	}
	bound := Bound{IsTuple: x.Args[0].Kind == Tuple, Set: x.Args[1]}
	pattern := x.Args[:1]
	if bound.IsTuple {
		pattern = x.Args[0].Args
	}
	bound.Names, _ = extractNames(pattern)
	return bound, len(bound.Names) > 0 && !isValueName(bound.Names[0].Text)
}

func isValueName(name string) bool { return name == "@" || name == "TRUE" || name == "FALSE" }

// parseSquareBrackets reads a record, a set of records, a function, a set of functions, an EXCEPT or [A]_v.
func (p *parser) parseSquareBrackets() *Expr {
	open := p.next()
	var x *Expr
	switch second := p.peekAt(1); {
	case second.Is("|->"):
		x = p.parseFields(Record, "|->")
	case second.Is(":"):
		x = p.parseFields(RecordSet, ":")
	case second.Is(",") && p.peek().Kind == NameToken:
		x = p.parseFunction(p.parseBounds())
	default:
		head := p.parseExpr()
		if p.accept("]_") {
			return p.newExpr(BoxAction, open, head, p.parseSubscript())
		}
		x = p.parseBracketTail(head)
	}
	p.expectClosing(open, "]")
	x.Span = p.spanFrom(open)
	return x
}

func (p *parser) parseBracketTail(head *Expr) *Expr {
	if p.accept("->") {
		arrow := p.lastSpan
		rangeSet := p.parseExpr()
		if p.at(",") {
			source.Errorf(arrow, "expected |->, found ->").WithHint(ArrowHint).Throw()
		}
		return &Expr{Kind: FunctionSet, Args: []*Expr{head, rangeSet}}
	}
	if p.accept("EXCEPT") {
		return &Expr{Kind: Except, Args: slices.Insert(parseCommaList(p, p.parseUpdate), 0, head)}
	}
	bound, ok := asBound(head)
	if !ok {
		p.throwUnexpected("EXCEPT, -> or ]_")
	}
	if p.accept(",") {
		return p.parseFunction(slices.Insert(p.parseBounds(), 0, bound))
	}
	return p.parseFunction([]Bound{bound})
}

func (p *parser) parseFunction(bounds []Bound) *Expr {
	p.expect("|->")
	return &Expr{Kind: Function, Bounds: bounds, Args: []*Expr{p.parseExpr()}}
}

// parseFields = name separator expr {"," name separator expr}
func (p *parser) parseFields(kind Kind, separator string) *Expr {
	x := &Expr{Kind: kind}
	x.Args = parseCommaList(p, func() *Expr {
		x.Names = append(x.Names, p.parseField())
		p.expect(separator)
		return p.parseExpr()
	})
	return x
}

// parseUpdate = "!" key {key} "=" expr
func (p *parser) parseUpdate() *Expr {
	first := p.peek()
	p.expect("!")
	var args []*Expr
	for p.at("[") || p.at(".") {
		args = append(args, p.parseKey())
	}
	if args == nil {
		p.throwUnexpected("[ or . after !")
	}
	p.expect("=")
	return p.newExpr(Update, first, append(args, p.parseExpr())...)
}
