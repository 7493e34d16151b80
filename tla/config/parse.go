package config

import (
	"regexp"
	"strings"

	"bmc/tla/literal"
	"bmc/tla/source"
	"bmc/tla/syntax"
	"bmc/tla/value"
)

type parser struct {
	*literal.Parser
	config *Config
	// sections maps each keyword to the parser of its section.
	sections map[string]func(keyword Name)
	seen     map[string]bool
}

// Parse parses a config. It interns strings and model values in store in source order, as TLC does.
func Parse(file *source.File, store *value.Store) (config *Config, err error) {
	if strings.HasSuffix(file.Name, ".tla") {
		file, err = extractEmbeddedConfig(file)
		if err != nil {
			return nil, err
		}
	}
	p := &parser{Parser: literal.NewParser(file, store, literal.Config), seen: map[string]bool{}}
	p.config = &Config{Start: source.Span{File: file}, CheckDeadlock: true, ModelValues: p.ModelValues}
	defer source.Catch(&err, &p.LastSpan)
	p.defineSections()
	p.Next()
	for p.Token.Kind != syntax.EndToken {
		read, ok := p.sections[p.Span().Text()]
		if !ok {
			p.throwUnexpected("a keyword such as INVARIANT", SuggestKeyword(p.Span().Text()))
		}
		read(p.Next())
	}
	return p.config, nil
}

// extractEmbeddedConfig returns the config that follows the modules in a spec's file, with its line numbers preserved.
func extractEmbeddedConfig(file *source.File) (*source.File, error) {
	header := regexp.MustCompile(`(?m)^-{4,}\s*CONFIG\s+\w+\s*-{4,}`).FindStringIndex(file.Text)
	if header == nil {
		return nil, source.Errorf(source.Span{File: file}, "this file contains no config").
			WithHint("a config in a spec's file is written between ---- CONFIG Name ---- and ====")
	}
	text, _, _ := strings.Cut(file.Text[header[1]:], "\n====")
	return &source.File{Name: file.Name, Text: strings.Repeat("\n", strings.Count(file.Text[:header[1]], "\n")) + text}, nil
}

func (p *parser) defineSections() {
	c := p.config
	p.sections = map[string]func(Name){
		"INIT": p.newNameSection(&c.Init), "NEXT": p.newNameSection(&c.Next), "SPECIFICATION": p.newNameSection(&c.Specification),
		"VIEW": p.newNameSection(&c.View), "SYMMETRY": p.newNameSection(&c.Symmetry), "ALIAS": p.newNameSection(&c.Alias),
		"CHECK_DEADLOCK": p.parseCheckDeadlock,
		"CONSTANT":       p.parseOverrides, "CONSTANTS": p.parseOverrides,
		"INVARIANT": p.newNameListSection(&c.Invariants), "INVARIANTS": p.newNameListSection(&c.Invariants),
		"PROPERTY": p.newNameListSection(&c.Properties), "PROPERTIES": p.newNameListSection(&c.Properties),
		"CONSTRAINT": p.newNameListSection(&c.Constraints), "CONSTRAINTS": p.newNameListSection(&c.Constraints),
		"ACTION_CONSTRAINT": p.newNameListSection(&c.ActionConstraints), "ACTION_CONSTRAINTS": p.newNameListSection(&c.ActionConstraints),
		"POSTCONDITION": p.newNameListSection(&c.Postconditions), "POSTCONDITIONS": p.newNameListSection(&c.Postconditions),
		"_POSSIBLE": p.newNameListSection(&c.Possible), "_PERIODIC": p.newNameSection(&c.Periodic),
		"_RL_REWARD": p.newNameSection(new(Name)), // used only by TLC's simulator
	}
}

func (p *parser) throwUnexpected(expected, hint string) {
	if found := p.Span().Text(); found == "#" || found == "//" {
		hint = `a comment starts with \*`
	}
	p.NewUnexpectedError(expected).WithHint(hint).Throw()
}

func (p *parser) atSectionEnd() bool {
	return p.Token.Kind == syntax.EndToken || p.sections[p.Span().Text()] != nil
}

func (p *parser) requireFirstUse(keyword Name) {
	if p.seen[keyword.Text] {
		source.Errorf(keyword.Span, "%s may be given only once", keyword.Text).Throw()
	}
	p.seen[keyword.Text] = true
}

func (p *parser) newNameSection(target *Name) func(Name) {
	return func(keyword Name) {
		p.requireFirstUse(keyword)
		*target = p.parseName()
	}
}

func (p *parser) newNameListSection(target *[]Name) func(Name) {
	return func(Name) {
		for !p.atSectionEnd() {
			*target = append(*target, p.parseName())
		}
	}
}

func (p *parser) parseCheckDeadlock(keyword Name) {
	p.requireFirstUse(keyword)
	if text := p.Span().Text(); text != "TRUE" && text != "FALSE" {
		p.throwUnexpected("TRUE or FALSE", "")
	}
	p.config.CheckDeadlock = p.Next().Text == "TRUE"
}

// parseName = identifier {"!" identifier}
func (p *parser) parseName() Name {
	name := p.parseIdentifier()
	for p.Accept("!") {
		part := p.parseIdentifier()
		name = Name{Text: name.Text + "!" + part.Text, Span: name.Span.To(part.Span)}
	}
	return name
}

func (p *parser) parseIdentifier() Name {
	if p.Token.Kind == syntax.NameToken && !p.atSectionEnd() {
		return p.Next()
	}
	hint := ""
	switch {
	case p.Token.Is(","):
		hint = "put spaces or line breaks between names, not commas"
	case strings.HasPrefix(p.Span().File.Text[p.Token.Start:], "ACTION-"):
		hint = "the keyword is ACTION_CONSTRAINT"
	case p.Token.Kind == syntax.SymbolToken && !p.atSectionEnd():
		hint = "a config contains only names and literals: define an expression in the spec and name it here"
	}
	p.throwUnexpected("a name", hint)
	return Name{}
}

// parseOverrides = {name ["(" values ")"] "=" [module] value | name "<-" [module] name}
func (p *parser) parseOverrides(Name) {
	for !p.atSectionEnd() {
		override := Override{Name: p.parseOperatorName()}
		if p.Accept("(") {
			override.Args = p.ParseValues(")")
		}
		switch {
		case p.Accept("="):
			override.Module = p.parseModuleQualifier()
			if p.atSectionEnd() {
				p.throwUnexpected("a value", "")
			}
			override.Value = p.ParseValue()
		case override.Args == nil && p.Accept("<-"):
			override.Module = p.parseModuleQualifier()
			override.Replacement = p.parseOperatorName()
		default:
			p.throwUnexpected("= or <- after "+override.Name.Text, SuggestKeyword(override.Name.Text))
		}
		p.config.Overrides = append(p.config.Overrides, override)
	}
}

// parseOperatorName parses a name or an operator symbol.
func (p *parser) parseOperatorName() Name {
	if !p.Token.IsOperator() {
		return p.parseName()
	}
	canonical := p.Token.Text
	return Name{Text: canonical, Span: p.Next().Span}
}

// parseModuleQualifier = "[" identifier "]", and may be absent.
func (p *parser) parseModuleQualifier() Name {
	if !p.Accept("[") {
		return Name{}
	}
	name := p.parseIdentifier()
	if !p.Accept("]") {
		literal.ExplainExpression(p.NewUnexpectedError("] after the name of a module")).Throw()
	}
	return name
}
