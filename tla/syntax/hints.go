package syntax

import (
	"cmp"
	"fmt"
	"strings"

	"bmc/tla/source"
)

// ArrowHint is the hint for a record or a function that is written with another symbol than |->.
const ArrowHint = `a record is [field |-> value], and a function [x \in S |-> value]`

// throwUnexpected reports that the next token is not the expected one.
func (p *parser) throwUnexpected(expected string) {
	err := p.newUnexpectedError(expected)
	err.WithHint(cmp.Or(err.Hint, suggestDefaultFix(expected))).Throw()
}

func (p *parser) newUnexpectedError(expected string) *source.Error {
	token := p.lookahead[0]
	span := p.span(token)
	found := span.Text()
	switch {
	case token.Kind == InvalidToken:
		return source.Errorf(span, "%s", token.Text).WithHint(cmp.Or(p.suggestFix(expected), suggestTokenFix(found)))
	case token.Kind == EndToken && p.isTruncated:
		return source.Errorf(p.lastSpan, "expected %s after %s", expected, p.lastSpan.Text()).
			WithHint("this is left unfinished before the next definition or declaration")
	case token.Kind == EndToken:
		found, span = "the end of the text", p.lastSpan
	case token.Is(equals):
		found = "the end of the module"
	}
	return source.Errorf(span, "expected %s, found %s", expected, found).WithHint(p.suggestFix(expected))
}

// suggestFix returns a hint for the common mistake that explains an unexpected token, or "".
func (p *parser) suggestFix(expected string) string {
	switch token := p.lookahead[0]; {
	case expected == "==" && token.Is("="):
		return "a definition is written with ==, not ="
	case token.Is("==") && expected != "a name":
		return "== only defines: compare with =, or look for something left unfinished before this definition"
	case p.previous.Is("=") && strings.HasSuffix(p.file.Text[:p.previous.Start], "!"):
		return "inequality is written # or /="
	case token.Kind == NameToken && token.Text == "in":
		return `membership is written \in, and a LET ends with IN`
	case token.Is("'") || token.Kind == InvalidToken && strings.ContainsAny(p.span(token).Text(), "“”‘’`"):
		return `a string is enclosed in ASCII " quotes`
	case p.previous.Is(",") && (token.Is("}") || token.Is("]") || token.Is(")") || token.Is(">>")):
		return "a list has no comma after its last item"
	case strings.HasPrefix(expected, "EXCEPT"), expected == "|->":
		return ArrowHint
	case token.Kind == NameToken && p.peekAt(1).Is("=="):
		return "something is left unfinished before this definition"
	case p.peek().Kind == listItemEndToken && isBullet(token) && !p.hasClosingBracketAhead():
		return fmt.Sprintf("the item on line %d is unfinished: look for a missing closing bracket or operand", p.span(p.bullet).Begin().Line)
	case p.peek().Kind == listItemEndToken && token.Kind != EndToken && !token.Is(equals):
		return fmt.Sprintf("the item of the %s on line %d ends here: indent this further than that bullet",
			p.bullet.Text, p.span(p.bullet).Begin().Line)
	case expected == "a name" && token.IsWord():
		return p.span(token).Text() + " is a reserved word"
	case expected == "ELSE":
		return "every IF needs an ELSE"
	}
	return ""
}

func suggestDefaultFix(expected string) string {
	switch expected {
	case "a definition":
		return "a definition is Name == expression; if this continues the previous one, an operator or an opening bracket is missing"
	case "==":
		return "a definition is Name == expression; if this continues the previous one, an operator or a comma is missing"
	case "an expression":
		return "an operand is missing, or an operator is repeated"
	case "the end of the expression": // the caller knows what may follow
		return ""
	case ":":
		return `a colon precedes the body, as in \A x \in S : P`
	}
	return "insert " + expected + " here"
}

// suggestTokenFix returns the hint for an InvalidToken with the given source text.
func suggestTokenFix(text string) string {
	switch text {
	case "(*":
		return "comments nest, so each (* needs its own *)"
	case `"`:
		return `add the closing ", and write a quote inside a string as \"`
	}
	return "remove it, or put it in a comment"
}

// hasClosingBracketAhead reports whether the rest of the definition closes a bracket that is open now.
func (p *parser) hasClosingBracketAhead() bool {
	const maxTokens = 500
	depth := 0
	for i := 0; i < maxTokens && depth >= 0; i++ {
		switch token := p.peekAt(i); {
		case token.Is("=="), token.Is(equals), token.Kind == EndToken:
			return false
		case token.Is("("), token.Is("["), token.Is("{"), token.Is("<<"):
			depth++
		case token.Is(")"), token.Is("]"), token.Is("]_"), token.Is("}"), token.Is(">>"), token.Is(">>_"):
			depth--
		}
	}
	return depth < 0
}
