package pluscal

import (
	"cmp"
	"slices"
	"strings"

	"bmc/tla/source"
)

// parser parses both syntaxes of PlusCal, and throws a *source.Error at the first error.
type parser struct {
	tokens []token // those that are not yet consumed
	// invalid is the error for the invalid token that follows tokens, if there is one.
	invalid                          *source.Error
	lastSpan                         source.Span
	isCSyntax, isInDefine, isInMacro bool
	algorithm                        *algorithm
	// routine receives the labels with fairness modifiers and the callees.
	routine *routine
	macros  []*routine
	// withNames lists the names that the enclosing with statements bind.
	withNames []string
	// expandedSize counts the statements and tokens that macro expansion has made.
	depth, expandedSize int
}

// parseAlgorithm parses the algorithm of d, and expands its macros.
//
//	algorithm = name [variables] [define] {macro} {procedure} (process {process} | body)
func (d *document) parseAlgorithm(options Options) *algorithm {
	keyword := d.keyword
	a := &algorithm{options: options, span: keyword, isFair: strings.HasPrefix(keyword.Text(), "--fair"), labels: map[string]bool{}}
	p := &parser{lastSpan: keyword, algorithm: a, routine: &routine{}}
	p.tokens, p.invalid = d.scanAlgorithm()
	a.name = p.next().text
	p.isCSyntax = p.accept("{")
	a.variables = p.parseVariables()
	if a.variables != nil {
		a.variablesSpan = a.variables[0].span.To(p.lastSpan)
	}
	if p.accept("define") {
		p.parseDefine()
	}
	p.isInMacro = true
	for p.accept("macro") {
		macro := p.parseRoutineWithParams("macro")
		if findRoutine(p.macros, macro.name) != nil {
			source.Errorf(macro.span, "the macro %s is already declared", macro.name).Throw()
		}
		p.macros = append(p.macros, macro)
	}
	p.isInMacro = false
	for p.accept("procedure") {
		a.procedures = append(a.procedures, p.parseRoutineWithParams("procedure"))
		a.needsPC = true
	}
	if p.at("fair") && p.peek(1) != "process" && p.peek(2) != "process" { // version 1.5 wrote it before the body
		p.next()
		p.accept("+")
		a.options.Fairness = "wf"
	}
	for p.at("fair", "process") {
		a.processes = append(a.processes, p.parseProcess())
	}
	if a.processes == nil {
		// p.routine stays the last procedure, to which the reference translator attributes the calls of the body.
		main := &routine{keyword: "algorithm", span: keyword}
		p.parseBody(main)
		a.processes = []*routine{main}
	} else if !p.isCSyntax {
		p.parseEnd("algorithm")
	}
	p.expectInC("}")
	return a
}

// peek returns the text of the token at the given lookahead, or "" at the end.
func (p *parser) peek(lookahead int) string {
	if lookahead >= len(p.tokens) {
		return ""
	}
	return p.tokens[lookahead].text
}

func (p *parser) at(texts ...string) bool { return slices.Contains(texts, p.peek(0)) }

func (p *parser) next() token {
	if len(p.tokens) == 0 {
		p.throwUnexpected("the rest of the algorithm")
	}
	t := p.tokens[0]
	p.tokens, p.lastSpan = p.tokens[1:], t.span
	return t
}

func (p *parser) throwUnexpected(expected string) {
	if len(p.tokens) == 0 {
		cmp.Or(p.invalid, source.Errorf(p.lastSpan, "expected %s after %s", expected, p.lastSpan.Text())).Throw()
	}
	source.Errorf(p.tokens[0].span, "expected %s, found %s", expected, p.peek(0)).Throw()
}

func (p *parser) accept(texts ...string) bool {
	found := p.at(texts...)
	if found {
		p.next()
	}
	return found
}

// expect consumes one of texts, which are spellings of one token.
func (p *parser) expect(texts ...string) {
	if !p.accept(texts...) {
		p.throwUnexpected(texts[0])
	}
}

func (p *parser) expectInC(text string) {
	if p.isCSyntax {
		p.expect(text)
	}
}

// expectSemicolon consumes a semicolon, which is optional before a token that starts or ends a section or a block.
func (p *parser) expectSemicolon() {
	if !p.accept(";") && !p.at("end", "begin", "else", "elsif", "or", "do", "macro", "procedure", "process", "fair", "define", "{", "}") {
		source.Errorf(p.lastSpan, "expected ; after %s", p.lastSpan.Text()).Throw()
	}
}

func (p *parser) parseName() token {
	if len(p.tokens) == 0 || !p.tokens[0].isName {
		p.throwUnexpected("a name")
	}
	return p.next()
}

// end = "}" | "end" keyword
func (p *parser) parseEnd(keyword string) {
	if p.isCSyntax {
		p.expect("}")
	} else {
		p.expect("end")
		p.expect(keyword)
	}
}

// define = ["{"] definitions end ";"
func (p *parser) parseDefine() {
	p.expectInC("{")
	p.isInDefine = true
	x := newExpr(p.scanExpr())
	p.isInDefine = false
	p.algorithm.definitions = x
	if x != nil && parseUnits(x[0].span.To(x[len(x)-1].span).Text()) == nil {
		p.algorithm.mayHaveSyntaxError = true
	}
	p.parseEnd("define")
	p.expectSemicolon()
}

// variables = [("variable" | "variables") {variable (";" | ",")}]
func (p *parser) parseVariables() (variables []*variable) {
	if !p.accept("variable", "variables") {
		return nil
	}
	for !p.at("begin", "{", "define", "macro", "procedure", "fair", "process") {
		variables = append(variables, p.parseVariable())
		if !p.accept(",") {
			p.expectSemicolon()
		}
	}
	return variables
}

// variable = binding | name
func (p *parser) parseVariable() *variable {
	if slices.Contains(bindingSymbols, p.peek(1)) {
		return p.parseBinding()
	}
	name := p.parseName()
	p.algorithm.usesDefaultValue = true
	return &variable{name: name.text, span: name.span, value: generateExpr(DefaultValue)}
}

var bindingSymbols = []string{"=", `\in`, "∈"}

// binding = name ("=" | "\in") expr
func (p *parser) parseBinding() *variable {
	name := p.parseName()
	isSet := !p.at("=")
	if !p.accept(bindingSymbols...) {
		p.throwUnexpected(`= or \in`)
	}
	return &variable{name: name.text, span: name.span, isSet: isSet, value: p.parseExpr()}
}

// parseList parses "(" [item {"," item}] ")".
func (p *parser) parseList[T any](parseItem func() T) (items []T) {
	p.expect("(")
	for !p.accept(")") {
		if items != nil && !p.accept(",") {
			p.throwUnexpected(", or )")
		}
		items = append(items, parseItem())
	}
	return items
}

// macro = name "(" [name {"," name}] ")" body [";"]
// procedure = name "(" [variable {"," variable}] ")" variables body [";"]
func (p *parser) parseRoutineWithParams(keyword string) *routine {
	name := p.parseName()
	r := &routine{name: name.text, span: name.span, keyword: keyword}
	p.routine = r
	if keyword == "macro" {
		r.params = p.parseList(func() *variable { return &variable{name: p.parseName().text} })
	} else {
		r.params = p.parseList(p.parseVariable)
		r.variables = p.parseVariables()
	}
	for _, v := range r.listLocals() {
		if v.isSet {
			source.Errorf(v.span, `%s belongs to a procedure, so its initial value needs = and not \in`, v.name).Throw()
		}
	}
	p.parseBody(r)
	p.accept(";")
	return r
}

// process = ["fair" ["+"]] "process" ["("] binding [")"] variables body [";"]
func (p *parser) parseProcess() *routine {
	r := &routine{keyword: "process", fairness: unfair}
	p.routine = r
	if option := fairness(p.algorithm.options.getFairness()); option == weak || option == strong {
		r.fairness = option
	}
	if p.accept("fair") {
		r.fairness = weak
		if p.accept("+") {
			r.fairness = strong
		}
	}
	p.expect("process")
	p.expectInC("(")
	r.id = p.parseBinding()
	r.name, r.span = r.id.name, r.id.span
	p.expectInC(")")
	r.variables = p.parseVariables()
	p.parseBody(r)
	p.accept(";")
	return r
}

// body = ("begin" | "{") stmts end
func (p *parser) parseBody(r *routine) {
	p.expect(selectIf(p.isCSyntax, "{", "begin"))
	r.body.stmts = p.parseStmts()
	p.parseEnd(r.keyword)
}
