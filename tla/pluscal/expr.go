package pluscal

import (
	"slices"
	"strings"
	"unicode/utf8"

	"bmc/tla/source"
	"bmc/tla/syntax"
)

// maxExprTokens limits the size of an expression. Macros that pass a parameter on twice double it at each level.
const maxExprTokens = 1 << 18

// token is a token with its layout, which determines the extent of an aligned list.
type token struct {
	text   string      // as it is written
	symbol string      // the canonical spelling, for a keyword, an operator or punctuation
	span   source.Span // zero if the user did not write the token
	// paramSpan is the occurrence of a macro's parameter that the token replaces, if any.
	paramSpan    source.Span
	line, column int
	isName       bool
	// isBound marks a name that a with statement or the enclosing expression binds.
	isBound bool
}

func (t token) endColumn() int { return t.column + utf8.RuneCountInString(t.text) }

// expr is an unparsed TLA+ expression. Its first line, and its leftmost column, are zero.
type expr []token

// scanTokens returns the tokens of file from the offset start to the end of the enclosing comment, of the module or
// of the file. If an invalid token comes first, it also returns the error for that.
func scanTokens(file *source.File, start int) (tokens []token, invalid *source.Error) {
	const bytesPerToken = 3 // a low estimate, since growing the slice takes longer than scanning
	text, _, _ := strings.Cut(file.Text[start:], "BEGIN TRANSLATION")
	tokens = make([]token, 0, 1+len(text)/bytesPerToken)
	lexer := syntax.NewLexer(file)
	lexer.SetOffset(start)
	line, counted := 0, int32(start)
	for {
		next := lexer.Next()
		span := source.Span{File: file, Start: next.Start, End: next.End}
		switch {
		case next.Kind == syntax.EndToken, next.Is("===="), strings.HasPrefix(file.Text[next.End-1:], "*)"):
			return tokens, nil
		case next.Kind == syntax.InvalidToken && span.Text() != ";":
			return tokens, source.Errorf(span, "%s", next.Text)
		}
		line += strings.Count(file.Text[counted:next.Start], "\n")
		counted = next.Start
		t := token{text: span.Text(), span: span, line: line, column: next.Column(), isName: next.Kind == syntax.NameToken}
		if next.Kind == syntax.SymbolToken {
			t.symbol = next.Text
		}
		tokens = append(tokens, t)
	}
}

// newExpr returns a copy of tokens that is moved to line and column zero.
func newExpr(tokens []token) expr {
	if len(tokens) == 0 {
		return nil
	}
	x := slices.Clone(tokens)
	left := slices.MinFunc(tokens, func(a, b token) int { return a.column - b.column }).column
	for i := range x {
		x[i].line -= tokens[0].line
		x[i].column -= left
	}
	return x
}

// generateExpr returns the tokens of text, which must be valid, without positions.
func generateExpr(text string) expr {
	tokens, _ := scanTokens(&source.File{Text: text}, 0)
	for i := range tokens {
		tokens[i].span = source.Span{}
	}
	return newExpr(tokens)
}

// formatInline returns x on one line.
func (x expr) formatInline() string {
	var text strings.Builder
	for i, t := range x {
		if i > 0 && (t.line != x[i-1].line || t.column > x[i-1].endColumn()) {
			text.WriteByte(' ')
		}
		text.WriteString(t.text)
	}
	return text.String()
}

// hasTexts reports whether x consists of tokens with the given texts.
func (x expr) hasTexts(texts ...string) bool {
	return slices.EqualFunc(x, texts, func(t token, text string) bool { return t.text == text })
}

// highPrecedenceSymbols are the symbols that bind more tightly than = and \in.
var highPrecedenceSymbols = strings.Fields(`+ - * % ^ .. . ' ! @ @@ :> \ \div \cup \cap \o \X DOMAIN SUBSET UNION TRUE FALSE BOOLEAN`)

// parenthesizeIfNeeded returns x, in parentheses if it needs them after = or \in.
func (x expr) parenthesizeIfNeeded() expr {
	depth := 0
	for _, t := range x {
		change := t.getDepthChange()
		if depth == 0 && change == 0 && t.symbol != "" && !slices.Contains(highPrecedenceSymbols, t.symbol) {
			return x.parenthesize()
		}
		depth += change
	}
	return x
}

// getDepthChange returns 1 for an opening bracket, -1 for a closing one, and otherwise 0.
func (t token) getDepthChange() int {
	switch t.symbol {
	case "(", "[", "{", "<<":
		return 1
	case ")", "]", "}", ">>", "]_", ">>_":
		return -1
	}
	return 0
}

// concat returns x with y appended to its last line.
func (x expr) concat(y expr) expr {
	if len(x) == 0 {
		return y
	}
	joined, last := slices.Clone(x), x[len(x)-1]
	for _, t := range y {
		t.line, t.column = t.line+last.line, t.column+last.endColumn()
		joined = append(joined, t)
	}
	return joined
}

// substitute replaces each name for which lookup is not nil, except the name of a field. A replacement of several
// tokens is parenthesized. Each line moves with the token that it is aligned under, so aligned lists stay aligned.
func (x expr) substitute(lookup func(token) expr) expr {
	switch {
	case !slices.ContainsFunc(x, func(t token) bool { return t.isName && lookup(t) != nil }):
		return x
	case len(x) == 1:
		return lookup(x[0])
	}
	result := make(expr, 0, len(x))
	shifts := make([]int, len(x))
	shift, addedLines := 0, 0
	for i, t := range x {
		if i > 0 && t.line != x[i-1].line {
			shift = 0
			if anchor := x.findAnchor(i); anchor >= 0 {
				shift = shifts[anchor]
			}
		}
		shifts[i] = shift
		replacement := expr{t}
		replacement[0].line, replacement[0].column = 0, 0
		if found := lookup(t); t.isName && found != nil && !x.isFieldName(i) {
			replacement = found.parenthesize()
		}
		for _, r := range replacement {
			r.line, r.column = r.line+t.line+addedLines, r.column+t.column+shift
			result = append(result, r)
		}
		shift = result[len(result)-1].endColumn() - t.endColumn()
		addedLines += replacement[len(replacement)-1].line
		if len(result) > maxExprTokens {
			source.Errorf(t.span, "this expression expands to more than %d tokens", maxExprTokens).Throw()
		}
	}
	return result
}

// findAnchor returns the index of the last token before index that is not to the right of x[index], or -1.
func (x expr) findAnchor(index int) int {
	anchor := index - 1
	for anchor >= 0 && x[anchor].column > x[index].column {
		anchor--
	}
	return anchor
}

func (x expr) isFieldName(index int) bool {
	if index == 0 {
		return false
	}
	before := x[index-1].symbol
	return before == "." ||
		(before == "[" || before == ",") && index+1 < len(x) && (x[index+1].symbol == ":" || x[index+1].symbol == "|->")
}

func (x expr) parenthesize() expr {
	if len(x) == 1 {
		return x
	}
	open, closing := token{text: "(", symbol: "("}, token{text: ")", symbol: ")"}
	if x[0].paramSpan == x[len(x)-1].paramSpan {
		open.paramSpan, closing.paramSpan = x[0].paramSpan, x[0].paramSpan
	}
	return expr{open}.concat(x).concat(expr{closing})
}

// rename is substitute for replacements that are written as one token.
func (x expr) rename(getName func(token) string) expr {
	return x.substitute(func(t token) expr {
		name := getName(t)
		if name == t.text {
			return nil
		}
		return t.withText(name)
	})
}

// withText returns the expression of one token that is t with another text.
func (t token) withText(text string) expr {
	t.text, t.line, t.column = text, 0, 0
	return expr{t}
}
