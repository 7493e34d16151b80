package syntax

import "bmc/tla/source"

// parseModule = "----" "MODULE" name "----" ["EXTENDS" names] {unit} "===="
func (p *parser) parseModule() *Module {
	p.increaseDepth()
	defer p.decreaseDepth()
	first := p.next()
	p.expect("MODULE")
	module := &Module{Name: p.parseIdentifier()}
	p.expect(dashes)
	if p.at("EXTENDS") {
		for _, unit := range p.parseWithRecovery(module, (*parser).parseExtends) {
			module.Extends = append(module.Extends, Name(unit.(extendedName)))
		}
	}
	for !p.accept(equals) {
		if p.peek().Kind == EndToken {
			p.addError(source.Errorf(p.lastSpan, "module %s has no end", module.Name.Text).
				WithHint("end it with a line of four or more = signs").WithCode(source.SyntaxError))
			break
		}
		module.Units = append(module.Units, p.parseWithRecovery(module, (*parser).parseUnits)...)
	}
	module.Span = p.spanFrom(first)
	return module
}

// extendedName is a name after EXTENDS, as a Unit so that the list has the error recovery of units.
type extendedName Name

func (extendedName) unit() {}

// parseExtends = "EXTENDS" names
func (p *parser) parseExtends() []Unit {
	p.next()
	return p.parseUnitList(func() Unit { return extendedName(p.parseIdentifier()) })
}

// parseUnitList is parseCommaList for units, which it keeps in p.partial.
func (p *parser) parseUnitList(parseItem func() Unit) []Unit {
	return parseCommaList(p, func() Unit {
		unit := parseItem()
		p.keepPartial(unit)
		return unit
	})
}

// parseUnits reads one statement of a module, which may declare several names or none.
func (p *parser) parseUnits() []Unit {
	switch {
	case p.at(dashes) && p.peekAt(1).Is("MODULE"):
		return []Unit{p.parseModule()}
	case p.accept(dashes):
		return nil
	case p.accept("CONSTANT"):
		return p.parseDeclarations(Constant, p.parseParam)
	case p.accept("VARIABLE"):
		return p.parseDeclarations(Variable, func() Param { return Param{Name: p.parseIdentifier()} })
	case p.at("ASSUME"), p.at("AXIOM"), p.at("THEOREM"):
		return []Unit{p.parseFact()}
	case p.accept("USE"), p.accept("HIDE"):
		p.parseCitations()
		return nil
	case p.at("EXTENDS"):
		source.Errorf(p.span(p.peek()), "EXTENDS must come first in a module, and only once").
			WithHint("list all the modules in one EXTENDS, directly after the header").Throw()
	case p.at("RECURSIVE"):
		return p.parseLetUnits()
	}
	local := p.accept("LOCAL")
	if p.at("INSTANCE") {
		return []Unit{p.parseInstance(&Instance{Local: local})}
	}
	return []Unit{p.parseDefinition(local)}
}

// parseLetUnits = "RECURSIVE" params | definition
func (p *parser) parseLetUnits() []Unit {
	if p.accept("RECURSIVE") {
		return p.parseDeclarations(Recursive, p.parseParam)
	}
	return []Unit{p.parseDefinition(false)}
}

func (p *parser) parseDeclarations(kind DeclarationKind, parseParam func() Param) []Unit {
	return p.parseUnitList(func() Unit { return &Declaration{kind, parseParam()} })
}

// parseParam = name ["(" "_" {"," "_"} ")"] | prefix "_" | "_" infix "_" | "_" postfix
func (p *parser) parseParam() Param {
	if p.peek().isOperator(prefix) {
		param := Param{p.nextName(), 1}
		p.expect("_")
		return param
	}
	if p.accept("_") {
		if p.peek().isOperator(postfix) {
			return Param{p.nextName(), 1}
		}
		if !p.peek().isOperator(infix) {
			p.throwUnexpected("an operator symbol")
		}
		param := Param{p.nextName(), 2}
		p.expect("_")
		return param
	}
	param := Param{Name: p.parseIdentifier()}
	open := p.peek()
	if p.accept("(") {
		for more := true; more; more = p.accept(",") {
			p.expect("_")
			param.Arity++
		}
		p.expectClosing(open, ")")
	}
	return param
}

// parseDefinition = head "==" (expr | instance)
func (p *parser) parseDefinition(local bool) Unit {
	first := p.peek()
	def := &Definition{Local: local}
	p.keepPartial(def)
	bounds := p.parseDefinitionHead(def)
	p.expect("==")
	if p.at("INSTANCE") && bounds == nil {
		return p.parseInstance(&Instance{Name: def.Name, Params: def.Params, Local: local})
	}
	def.Body = p.parseExpr()
	def.Span = p.spanFrom(first)
	if bounds != nil {
		def.IsFunction = true
		def.Body = &Expr{Kind: Function, Span: def.Span, Bounds: bounds, Args: []*Expr{def.Body}}
	}
	return def
}

// head = name ["(" params ")"] | name "[" bounds "]" | prefix name | name infix name | name postfix
func (p *parser) parseDefinitionHead(def *Definition) (bounds []Bound) {
	if p.peek().isOperator(prefix) && p.peekAt(2).Is("==") {
		def.Name = p.nextName()
		def.Params = []Param{{Name: p.parseIdentifier()}}
		return nil
	}
	if p.peek().Kind != NameToken {
		p.throwUnexpected("a definition")
	}
	def.Name = p.nextName()
	switch open := p.peek(); {
	case p.accept("("):
		def.Params = parseCommaList(p, p.parseParam)
		p.expectClosing(open, ")")
	case p.accept("["):
		bounds = p.parseBounds()
		p.expectClosing(open, "]")
	case open.isOperator(postfix) && p.peekAt(1).Is("=="):
		def.Params = []Param{{Name: def.Name}}
		def.Name = p.nextName()
	case open.isOperator(infix) && p.peekAt(2).Is("=="):
		left := Param{Name: def.Name}
		def.Name = p.nextName()
		def.Params = []Param{left, {Name: p.parseIdentifier()}}
	}
	return bounds
}

// parseInstance = "INSTANCE" name ["WITH" substitution {"," substitution}]
func (p *parser) parseInstance(instance *Instance) *Instance {
	p.next()
	instance.Module = p.parseIdentifier()
	p.instanced = append(p.instanced, instance.Module)
	if p.accept("WITH") {
		instance.With = parseCommaList(p, p.parseSubstitution)
	}
	return instance
}

// parseSubstitution = (name | operator) "<-" argument
func (p *parser) parseSubstitution() Substitution {
	if p.peek().op == nil && p.peek().Kind != NameToken {
		p.throwUnexpected("a name")
	}
	name := p.nextName()
	p.expect("<-")
	return Substitution{name, p.parseArgument()}
}

// parseFact = ("ASSUME" | "AXIOM") [name "=="] expr | "THEOREM" [name "=="] statement [proof]
func (p *parser) parseFact() *Fact {
	keyword := p.next()
	fact := &Fact{Assumed: keyword.Is("ASSUME")}
	if p.peek().Kind == NameToken && p.peekAt(1).Is("==") {
		fact.Name = p.nextName()
		p.keepPartial(&fact.Definition)
		p.next()
	}
	if keyword.Is("THEOREM") {
		fact.Body = p.parseStatement()
		fact.Span = p.spanFrom(keyword)
		p.parseProof(noLevel)
	} else {
		fact.Body = p.parseExpr()
		fact.Span = p.spanFrom(keyword)
	}
	return fact
}
