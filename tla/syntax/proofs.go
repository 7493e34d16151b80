package syntax

import "strconv"

// noLevel is the level of a theorem, below that of any step.
const noLevel = -1

// parseStatement = expr | [name "::"] "ASSUME" assumption {"," assumption} "PROVE" expr
func (p *parser) parseStatement() *Expr {
	first := p.peek()
	if first.Kind == NameToken && p.peekAt(1).Is("::") && p.peekAt(2).Is("ASSUME") {
		p.next()
		p.next()
	}
	if !p.accept("ASSUME") {
		return p.parseExpr()
	}
	p.increaseDepth()
	defer p.decreaseDepth()
	for more := true; more; more = p.accept(",") {
		p.parseAssumption()
	}
	p.expect("PROVE")
	p.parseExpr()
	return p.newExpr(AssumeProve, first)
}

// parseAssumption = statement | ["NEW"] [level] param ["\in" expr]
func (p *parser) parseAssumption() {
	isNew := p.accept("NEW")
	hasLevel := p.accept("CONSTANT") || p.accept("VARIABLE") || p.accept("STATE") || p.accept("ACTION") || p.accept("TEMPORAL")
	if !isNew && !hasLevel {
		p.parseStatement()
		return
	}
	p.parseParam()
	if p.accept(`\in`) {
		p.parseExpr()
	}
}

// parseProof = ["PROOF"] ("OBVIOUS" | "OMITTED" | "BY" citations | {step} qed), and may be absent.
func (p *parser) parseProof(outer int) {
	hasProofKeyword := p.accept("PROOF")
	if p.accept("OBVIOUS") || p.accept("OMITTED") {
		return
	}
	if p.accept("BY") {
		p.parseCitations()
		return
	}
	level := outer + 1
	first := p.peek()
	if number, err := strconv.Atoi(first.Text); err == nil {
		level = number
	}
	if first.Kind != stepToken || level <= outer || first.Text == "*" && !hasProofKeyword && outer != noLevel {
		if hasProofKeyword {
			p.throwUnexpected("a proof")
		}
		return
	}
	p.increaseDepth()
	defer p.decreaseDepth()
	p.next()
	for !p.accept("QED") {
		p.parseProofStep(level)
		number, err := strconv.Atoi(p.peek().Text)
		if p.peek().Kind != stepToken || p.peek().Text != "*" && (err != nil || number != level) {
			p.throwUnexpected("a step of level " + strconv.Itoa(level))
		}
		p.next()
	}
	p.parseProof(level)
}

// parseProofStep reads what follows a step's number, with its proof.
func (p *parser) parseProofStep(level int) {
	switch {
	case p.accept("USE"), p.accept("HIDE"):
		p.parseCitations()
	case p.at("INSTANCE"):
		p.parseInstance(&Instance{})
	case p.accept("DEFINE"), p.atDefinition():
		p.parseLetUnits()
		for p.atDefinition() {
			p.parseLetUnits()
		}
	case p.accept("HAVE"), p.accept("CASE"):
		p.parseExpr()
	case p.accept("WITNESS"):
		parseCommaList(p, p.parseExpr)
	case p.accept("TAKE"):
		p.parseQuantifierBounds()
	case p.accept("PICK"):
		p.parseQuantifierBounds()
		p.expect(":")
		p.parseExpr()
	default:
		p.accept("SUFFICES")
		p.parseStatement()
	}
	p.parseProof(level)
}

// atDefinition looks ahead for the == of a definition's head.
func (p *parser) atDefinition() bool {
	if p.peek().Kind != NameToken {
		return p.at("RECURSIVE") || p.peek().isOperator(prefix) && p.peekAt(2).Is("==")
	}
	second := p.peekAt(1)
	switch {
	case second.isOperator(infix):
		return p.peekAt(3).Is("==") && p.peekAt(2).Kind == NameToken
	case second.isOperator(postfix):
		return p.peekAt(2).Is("==")
	case !second.Is("(") && !second.Is("["):
		return second.Is("==")
	}
	const maxHeadTokens = 500
	for i, depth := 1, 0; i < maxHeadTokens; i++ {
		switch token := p.peekAt(i); {
		case token.Is("("), token.Is("["):
			depth++
		case token.Is(")"), token.Is("]"), token.Is("]_"):
			depth--
			if depth == 0 {
				return p.peekAt(i + 1).Is("==")
			}
		}
	}
	return false
}

// parseCitations = ["ONLY"] [citation {"," citation}] ["DEF" citation {"," citation}]
func (p *parser) parseCitations() {
	p.accept("ONLY")
	if !p.at("DEF") {
		parseCommaList(p, func() *Expr { return p.parseCitation(p.parseExpr) })
	}
	if p.accept("DEF") {
		parseCommaList(p, func() *Expr { return p.parseCitation(p.parseDefinitionName) })
	}
}

func (p *parser) parseCitation(parseFallback func() *Expr) *Expr {
	if p.accept("MODULE") {
		p.parseIdentifier()
		return nil
	}
	return parseFallback()
}

func (p *parser) parseDefinitionName() *Expr {
	if token := p.peek(); token.op == nil && token.Kind != NameToken && token.Kind != stepToken {
		p.throwUnexpected("the name of a definition")
	}
	return p.parsePath()
}
