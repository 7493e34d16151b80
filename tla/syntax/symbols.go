package syntax

import (
	"strings"
	"sync"

	"bmc/tla/source"
)

type fixity uint8

const (
	prefix fixity = iota
	infix
	postfix
)

// operator has a range of precedences. Two operators whose ranges overlap need parentheses, unless they are the same
// left-associative operator.
type operator struct {
	name        string
	fixity      fixity
	low, high   int
	associative bool
}

// symbol is the canonical form of a keyword, an operator or a punctuation token.
type symbol struct {
	text string
	op   *operator
}

// operatorTable lists operators by precedence. Spaces separate operators; commas separate the spellings of one
// operator, canonical first.
var operatorTable = []struct {
	fixity      fixity
	low, high   int
	associative bool
	spellings   string
}{
	{infix, 1, 1, false, `=>,⇒`},
	{infix, 2, 2, false, `<=>,\equiv,≡,⇔ ~>,↝ -+->,⇸`},
	{infix, 3, 3, true, `/\,\land,∧ \/,\lor,∨`},
	{prefix, 4, 4, false, `~,\lnot,\neg,¬`},
	{prefix, 4, 15, false, `[],□ <>,◇ ENABLED UNCHANGED`},
	{infix, 5, 5, false, `= #,/=,≠ \in,∈ \notin,∉ \subseteq,⊆ < > <=,=<,\leq,≤ >=,\geq,≥ |-,⊢ |=,⊨ -|,⊣ =|,⫤ :=,≔ ::=,⩴
		\prec,≺ \succ,≻ \preceq,⪯ \succeq,⪰ \sim,∼ \simeq,≃ \ll,≪ \gg,≫ \asymp,≍ \subset,⊂ \supset,⊃ \supseteq,⊇
		\approx,≈ \cong,≅ \sqsubset,⊏ \sqsubseteq,⊑ \sqsupset,⊐ \sqsupseteq,⊒ \doteq,≐ \propto,∝`},
	{infix, 5, 14, true, `\cdot,⋅`},
	{infix, 6, 6, true, `@@`},
	{infix, 7, 7, false, `:> <:`},
	{infix, 8, 8, false, `\`},
	{infix, 8, 8, true, `\cap,\intersect,∩ \cup,\union,∪`},
	{infix, 9, 9, false, `..,‥ ...,…`},
	{infix, 9, 13, false, `!!,‼`},
	{infix, 9, 13, true, `$ $$ ??,⁇ ## \uplus,⊎ \sqcap,⊓ \sqcup,⊔`},
	{infix, 9, 14, false, `\wr,≀`},
	{infix, 10, 10, true, `+ ++ (+),\oplus,⊕`},
	{infix, 10, 11, false, `%`},
	{infix, 10, 11, true, `%% | ||,‖`},
	{infix, 10, 13, true, `\X,\times,×`},
	{prefix, 10, 13, false, `SUBSET UNION DOMAIN`},
	{infix, 11, 11, true, `- -- (-),\ominus,⊖`},
	{prefix, 12, 12, false, `-.`},
	{infix, 13, 13, false, `/ // \div,÷ (/),\oslash,⊘`},
	{infix, 13, 13, true, `* ** & && (.),\odot,⊙ (\X),\otimes,⊗ \star,⋆ \o,\circ,∘ \bigcirc,◯ \bullet,●`},
	{infix, 14, 14, false, `^ ^^`},
	{postfix, 15, 15, false, `' ^+,⁺ ^* ^#`},
}

const (
	punctuation = `( ) [ ] ]_ { } <<,⟨ >>,⟩ >>_,⟩_ : ::,∷ . ! @ _ ==,≜ ->,→ <-,← |->,↦ \A,\forall,∀ \E,\exists,∃ \AA \EE`
	keywords    = `ACTION ASSUME,ASSUMPTION AXIOM BY CASE CHOOSE CONSTANT,CONSTANTS DEF,DEFS DEFINE ELSE EXCEPT EXTENDS
		HAVE HIDE IF IN INSTANCE LAMBDA LET LOCAL MODULE NEW OBVIOUS OMITTED ONLY OTHER PICK PROOF PROVE QED RECURSIVE
		STATE SUFFICES TAKE TEMPORAL THEN THEOREM,LEMMA,PROPOSITION,COROLLARY USE VARIABLE,VARIABLES WITH WITNESS`
)

// lexicon finds symbols by spelling.
type lexicon struct {
	symbols map[string]symbol
	// longest is the length of the longest spelling that starts with each byte.
	longest [256]int
}

var sharedLexicon = sync.OnceValue(func() *lexicon {
	l := &lexicon{symbols: make(map[string]symbol, 320)}
	for _, row := range operatorTable {
		for spellings := range strings.FieldsSeq(row.spellings) {
			name, _, _ := strings.Cut(spellings, ",")
			l.add(spellings, &operator{name, row.fixity, row.low, row.high, row.associative})
		}
	}
	for spellings := range strings.FieldsSeq(punctuation + " " + keywords) {
		l.add(spellings, nil)
	}
	l.symbols[","], l.longest[','] = symbol{text: ","}, 1
	return l
})

func (l *lexicon) add(spellings string, op *operator) {
	canonical, _, _ := strings.Cut(spellings, ",")
	for spelling := range strings.SplitSeq(spellings, ",") {
		l.symbols[spelling] = symbol{canonical, op}
		l.longest[spelling[0]] = max(l.longest[spelling[0]], len(spelling))
	}
}

// match finds the longest symbol that text starts with, and its length, which is 0 if there is none.
func (l *lexicon) match(text string) (symbol, int) {
	for size := min(l.longest[text[0]], len(text)); size > 0; size-- {
		if size > 1 && text[size-1] == ' ' {
			continue
		}
		if found, ok := l.symbols[text[:size]]; ok {
			return found, size
		}
	}
	return symbol{}, 0
}

// ListKeywords returns the reserved words.
func ListKeywords() []string {
	return strings.Fields(strings.ReplaceAll(keywords, ",", " ") + " DOMAIN ENABLED SUBSET UNCHANGED UNION")
}

// GetCanonicalSpelling returns the canonical spelling of a symbol, or "" if text is not one.
func GetCanonicalSpelling(text string) string { return sharedLexicon().symbols[text].text }

// IsIdentifier reports whether text is one identifier, and not a reserved word.
func IsIdentifier(text string) bool {
	token := NewLexer(&source.File{Text: text}).Next()
	return token.Kind == NameToken && token.Text == text
}
