package pluscal

import (
	"strings"

	"bmc/tla/source"
	"bmc/tla/syntax"
)

func (p *parser) atEndOfStmts() bool { return p.at("end", "else", "elsif", "or", "}", "") }

// stmts = labeled {labeled}
func (p *parser) parseStmts() []*stmt {
	stmts := p.parseLabeled()
	for !p.atEndOfStmts() {
		stmts = append(stmts, p.parseLabeled()...)
	}
	return stmts
}

// parseBranch parses one statement in the C syntax, and a sequence in the P syntax.
func (p *parser) parseBranch() *branch {
	if p.isCSyntax {
		return &branch{stmts: p.parseLabeled()}
	}
	return &branch{stmts: p.parseStmts()}
}

// parseIfBranch is parseBranch for a branch that may be empty in the P syntax.
func (p *parser) parseIfBranch() *branch {
	if !p.isCSyntax && p.atEndOfStmts() {
		return &branch{}
	}
	return p.parseBranch()
}

// labeled = [label] ("{" stmts "}" ";" | stmt)
func (p *parser) parseLabeled() (stmts []*stmt) {
	p.increaseDepth()
	defer p.decreaseDepth()
	label := p.parseLabel()
	if p.isCSyntax && p.accept("{") {
		stmts = p.parseStmts()
		p.expect("}")
		p.expectSemicolon()
	} else {
		stmts = []*stmt{p.parseStmt()}
		if stmts[0].kind == macroCallStmt {
			stmts = p.expandMacro(stmts[0])
		}
	}
	if label.text == "" {
		return stmts
	}
	if stmts[0].label != "" {
		source.Errorf(stmts[0].labelSpan, "this statement already has the label %s", label.text).Throw()
	}
	stmts[0].label, stmts[0].labelSpan = label.text, label.span
	return stmts
}

func (p *parser) increaseDepth() {
	p.depth++
	if p.depth > syntax.MaxNesting {
		source.Errorf(p.lastSpan, "nested more than %d levels deep", syntax.MaxNesting).Throw()
	}
}

func (p *parser) decreaseDepth() { p.depth-- }

// label = name ":" ["+" | "-"]
func (p *parser) parseLabel() token {
	if p.peek(1) != ":" {
		return token{}
	}
	label := p.parseLabelName()
	p.next()
	switch {
	case p.isInMacro:
		source.Errorf(label.span, "a macro cannot contain a label").WithHint("use a procedure, or label the call of the macro").Throw()
	case label.text == "Done" || label.text == "Error":
		source.Errorf(label.span, "%s is a reserved value of pc, and cannot be a label", label.text).Throw()
	}
	p.algorithm.labels[label.text] = true
	switch {
	case p.accept("+"):
		p.routine.plusLabels = append(p.routine.plusLabels, label.text)
		p.algorithm.needsPC = true
	case p.accept("-"):
		p.routine.minusLabels = append(p.routine.minusLabels, label.text)
		p.algorithm.needsPC = true
	}
	return label
}

// parseLabelName also accepts a name in quotes, as in `goto "Done"`.
func (p *parser) parseLabelName() token {
	if strings.HasPrefix(p.peek(0), `"`) {
		if inner := generateExpr(strings.Trim(p.peek(0), `"`)); len(inner) == 1 && inner[0].isName {
			return token{text: inner[0].text, span: p.next().span}
		}
	}
	return p.parseName()
}

func (p *parser) parseStmt() *stmt {
	if p.atEndOfStmts() || !p.tokens[0].isName {
		p.throwUnexpected("a statement")
	}
	first := p.next()
	s := &stmt{span: first.span}
	switch first.text {
	case "if":
		p.parseIf(s)
	case "either":
		s.kind, s.branches = eitherStmt, []*branch{p.parseBranch()}
		for len(s.branches) == 1 || p.at("or") {
			p.expect("or")
			s.branches = append(s.branches, p.parseBranch())
		}
	case "with":
		p.expectInC("(")
		p.parseWith(s)
	case "while":
		s.kind = whileStmt
		p.parseCondition(s, "do")
		s.branches = []*branch{p.parseBranch()}
	default:
		p.parseSimpleStmt(s, first)
		s.span.End = p.lastSpan.End
	}
	if s.branches != nil && !p.isCSyntax {
		p.parseEnd(first.text)
	}
	s.extent = first.span.To(p.lastSpan)
	if s.branches == nil || !p.isCSyntax {
		p.expectSemicolon()
	}
	if s.kind == callStmt {
		p.parseJumpAfterCall(s)
	}
	return s
}

func (p *parser) parseSimpleStmt(s *stmt, first token) {
	switch first.text {
	case "await", "when":
		s.kind, s.expr = awaitStmt, p.parseExpr()
	case "print":
		s.kind, s.expr = printStmt, p.parseExpr()
	case "assert":
		s.kind, s.expr = assertStmt, p.parseExpr()
	case "skip":
		s.kind = skipStmt
	case "return":
		s.kind = returnStmt
	case "goto":
		s.kind, s.target = gotoStmt, p.parseGotoTarget()
	case "call":
		s.kind, s.callee = callStmt, p.parseName().text
		s.args = p.parseList(p.parseExpr)
		p.routine.callees = appendMissing(p.routine.callees, s.callee)
	default:
		if p.at("(") {
			s.kind, s.callee, s.args = macroCallStmt, first.text, p.parseList(p.parseMacroArgument)
		} else {
			s.assignments = p.parseAssignments(first)
		}
	}
}

func (p *parser) parseGotoTarget() string {
	target := p.parseLabelName().text
	p.algorithm.needsPC = true
	p.algorithm.hasGotoDone = p.algorithm.hasGotoDone || target == "Done"
	return target
}

// parseJumpAfterCall makes a return or goto that follows the call s a part of s.
func (p *parser) parseJumpAfterCall(s *stmt) {
	switch {
	case p.accept("return"):
		s.kind = callReturnStmt
	case p.accept("goto"):
		s.kind, s.target = callGotoStmt, p.parseGotoTarget()
	default:
		return
	}
	s.span.End, s.extent.End = p.lastSpan.End, p.lastSpan.End
	p.expectSemicolon()
}

// condition = "(" expr ")" | expr keyword
func (p *parser) parseCondition(s *stmt, keyword string) {
	p.expectInC("(")
	s.expr = p.parseExpr()
	p.expectInC(")")
	s.span.End = p.lastSpan.End
	if !p.isCSyntax {
		p.expect(keyword)
	}
}

// if = condition branch ["else" branch | "elsif" if]
func (p *parser) parseIf(s *stmt) {
	p.increaseDepth()
	defer p.decreaseDepth()
	s.kind = ifStmt
	p.parseCondition(s, "then")
	s.branches = []*branch{p.parseIfBranch(), {}}
	switch {
	case p.accept("else"):
		s.branches[1] = p.parseIfBranch()
	case !p.isCSyntax && p.accept("elsif"):
		inner := &stmt{span: p.lastSpan}
		p.parseIf(inner)
		inner.extent = inner.span.To(p.lastSpan)
		s.branches[1].stmts = []*stmt{inner}
	}
	if s.branches[0].stmts == nil && s.branches[1].stmts == nil {
		p.throwUnexpected("a statement")
	}
}

// with = binding {(";" | ",") binding} [";" | ","] (")" | "do") branch
//
// Each binding after the first becomes a with statement inside that of the previous one.
func (p *parser) parseWith(s *stmt) {
	outerNames, outerDepth := p.withNames, p.depth
	var statements []*stmt
	for current := s; ; current = current.branches[0].stmts[0] {
		p.increaseDepth()
		current.kind, current.binding = withStmt, *p.parseBinding()
		statements = append(statements, current)
		p.withNames = appendMissing(p.withNames, current.binding.name)
		closing := selectIf(p.isCSyntax, ")", "do")
		s.span.End = p.lastSpan.End
		if !p.accept(";", ",") || p.at(closing) {
			p.expect(closing)
			break
		}
		current.branches = []*branch{{stmts: []*stmt{{}}}}
	}
	if p.isCSyntax {
		s.span.End = p.lastSpan.End
	}
	for _, current := range statements {
		current.span, current.extent = s.span, s.span
	}
	statements[len(statements)-1].branches = []*branch{p.parseBranch()}
	p.withNames, p.depth = outerNames, outerDepth
}

// assignments = name {selector} ":=" expr ["||" assignments]
func (p *parser) parseAssignments(name token) (assignments []assignment) {
	for {
		if !p.at("[", ".", ":=", "≔") {
			p.throwUnexpected(":=")
		}
		target := append([]token{name}, p.scanExpr()...)
		if !p.at(":=", "≔") {
			p.throwUnexpected(":=")
		}
		p.checkExpr(target)
		p.next()
		assignments = append(assignments, assignment{name.text, name.span, newExpr(target[1:]), p.parseExpr()})
		if !p.accept("||", "‖") {
			return assignments
		}
		name = p.parseName()
	}
}
