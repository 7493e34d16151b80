package syntax

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"bmc/tla/source"
)

// formatSExpression formats x with parentheses around every operator.
func formatSExpression(x *Expr) string {
	if len(x.Args) == 0 {
		return x.Span.Text()
	}
	kinds := map[Kind]string{
		If: "if", Case: "case", Let: "let", SetOf: "set", SetFilter: "filter", SetMap: "map", Function: "function",
		FunctionSet: "functions", Record: "record", RecordSet: "records", Tuple: "tuple", Apply: "apply", Except: "except",
		Update: "update", BoxAction: "box", AngleAction: "angle", Lambda: "lambda", Path: "path",
	}
	parts := []string{kinds[x.Kind] + x.Name.Text}
	for _, arg := range x.Args {
		parts = append(parts, formatSExpression(arg))
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func TestGrouping(t *testing.T) {
	for text, expected := range map[string]string{
		`a + b * c`:                         `(+ a (* b c))`,
		`a - b - c`:                         `(- (- a b) c)`,
		`a + b - c`:                         `(+ a (- b c))`,
		`-7 \div 2`:                         `(-. (\div 7 2))`,
		`-(a) ^ 2`:                          `(-. (^ a 2))`,
		`~a = b /\ c`:                       `(/\ (~ (= a b)) c)`,
		`a /\ b /\ c => d`:                  `(=> (/\ a b c) d)`,
		`A \X B \X C`:                       `(\X A B C)`,
		`(A \X B) \X C`:                     `(\X (\X A B) C)`,
		`1 :> a @@ 2 :> b`:                  `(@@ (:> 1 a) (:> 2 b))`,
		`SUBSET a \cup b`:                   `(\cup (SUBSET a) b)`,
		`f[a, b].c'`:                        `(' (apply (apply f (tuple a b)) c))`,
		`a ∈ S ∧ ¬ b ≠ ⟨1⟩`:                 `(/\ (\in a S) (~ (# b (tuple 1))))`,
		`a =< b \land c /= \hFF`:            `(/\ (<= a b) (# c \hFF))`,
		`IF a THEN b ELSE c + 1`:            `(if a b (+ c 1))`,
		`CASE a -> b [] OTHER -> c`:         `(case a b c)`,
		`\E a, b \in S : p \/ q`:            `(\E (\/ p q))`,
		`{a \in S : p}`:                     `(filter p)`,
		`{<<a, b>> \in S : p}`:              `(filter p)`,
		`{a + 1 : a \in S}`:                 `(map (+ a 1))`,
		`{a \in S}`:                         `(set (\in a S))`,
		`[a \in S |-> 1]`:                   `(function 1)`,
		`[S -> T]`:                          `(functions S T)`,
		`[a |-> 1, IF |-> 2]`:               `(record 1 2)`,
		`[a : S]`:                           `(records S)`,
		`[f EXCEPT ![1].a = @, !.b = 2]`:    `(except f (update 1 a @) (update b 2))`,
		`[][a \in S]_v`:                     `([] (box (\in a S) v))`,
		`<><<A>>_<<a, b>>`:                  `(<> (angle A (tuple a b)))`,
		`WF_v(A) /\ SF_I!v(B(1))`:           `(/\ (WF_ v A) (SF_ (path I v) (B 1)))`,
		`F(+, LAMBDA a : a, -1)`:            `(F + (lambda a) (-. 1))`,
		`I(1)!Op(2)`:                        `(path (I 1) (Op 2))`,
		`here :: a + 1`:                     `(here (+ a 1))`,
		`a (* b (* c *) *) + d \* e`:        `(+ a d)`,
		"/\\ a\n/\\ \\/ b\n   \\/ c\n/\\ d": `(/\ a (\/ b c) d)`,
		"/\\ a\n   => b\n/\\ c":             `(/\ (=> a b) c)`,
		"/\\ a\n/\\ b\n=> c":                `(=> (/\ a b) c)`,
		"\t/\\ a \\/ b\n        /\\ c":      `(/\ (\/ a b) c)`,
		"/\\ a \\/ b\r\n/\\ c":              `(/\ (\/ a b) c)`,
	} {
		x, err := ParseExpr(&source.File{Text: text}, 0)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if actual := formatSExpression(x); actual != expected {
			t.Errorf("%s: actual %s, expected %s", text, actual, expected)
		}
	}
}

func parseBody(body string) (*Module, error) {
	return Parse(&source.File{Text: "before \" (*\n---- MODULE M ----\n" + body + "\n====\nafter \" (*"})
}

func TestUnits(t *testing.T) {
	for body, expected := range map[string]int{
		`EXTENDS A, B`: 0,
		`CONSTANTS a, F(_, _), _ ++ _, -. _, _ ^+ VARIABLE x`:                                                                6,
		`a ++ b == 1 a ^+ == 1 -. a == 1 f[a \in S] == 1 LOCAL g ≜ 1`:                                                        5,
		`I(a) == INSTANCE N WITH b <- a, + <- * LOCAL INSTANCE N`:                                                            2,
		"------\n---- MODULE N ---- a == 1 ====":                                                                             1,
		`ASSUME a ASSUMPTION Named == b AXIOM c`:                                                                             3,
		`THEOREM ASSUME NEW a \in S, b PROVE c BY SMT DEF d, ++`:                                                             1,
		`USE a DEF b HIDE DEF c`:                                                                                             0,
		`LEMMA a <1>1. b OBVIOUS <1> DEFINE c == 1 <1>2. CASE d <2> PICK e \in S : f OMITTED <2> QED <1> QED BY <1>1 g == 1`: 2,
		`(* --algorithm A { { skip } } *)`:                                                                                   0,
	} {
		if module, err := parseBody(body); err != nil || len(module.Units) != expected {
			t.Errorf("%s: actual %+v, %v; expected %d units", body, module, err, expected)
		}
	}
}

// In each body, § marks the expected error position.
func TestErrors(t *testing.T) {
	for body, expected := range map[string]string{
		`A §= 1`:                                     "written with ==",
		`A == a §== 1`:                               "compare with =",
		"A == (a +  §1\nB == 2":                      "left unfinished",
		"A == a §+\nB == 2":                          "left unfinished",
		"A == /\\ f[1\n     §/\\ b":                  "missing closing bracket",
		"A == /\\ (a\n     §/\\ b)":                  "indent this further",
		`A == [a §-> 1, b -> 2]`:                     "a record is",
		`A == a != §1`:                               "written # or /=",
		`A == a = 1 && b §= 2`:                       `"and" is written`,
		`A == \E a §in S : b`:                        `written \in`,
		`A == §'a'`:                                  "quotes",
		`A == §“a”`:                                  "quotes",
		`A == {1, §}`:                                "no comma after",
		`A == [a = 1§]`:                              "a record is",
		`A == (IF a THEN b§)`:                        "needs an ELSE",
		`A == a /\ b §\/ c`:                          "precedence conflict",
		`A == §"open`:                                "not closed",
		`§(* open`:                                   "never closed",
		"A == §\xff":                                 "not UTF-8",
		`VARIABLE §IF`:                               "reserved word",
		`A == 1 §EXTENDS B`:                          "must come first",
		`A == §CHOOSE a, b \in S : c`:                "one name",
		`THEOREM a <1>1. b §c == 1`:                  "a step of level 1",
		"A == /\\ (a +\n    §b)":                     "indent this further",
		"A == \\/ a\n     \\/ b /\\ c\n      §\\/ d": "line it up",
		"A == " + strings.Repeat("(", MaxNesting-1) + "§(((((1": "nested more than",
	} {
		before, after, _ := strings.Cut(body, "§")
		_, err := parseBody(before + after)
		sourceErr, ok := errors.AsType[*source.Error](err)
		if !ok || !strings.Contains(sourceErr.Message+" "+sourceErr.Hint, expected) ||
			!strings.HasSuffix(sourceErr.Span.File.Text[:sourceErr.Span.Start], "----\n"+before) {
			t.Errorf("%.60s: actual %v (%+v), expected %s at the mark", body, err, sourceErr, expected)
		}
	}
}

func TestTokenAndStringOrder(t *testing.T) {
	module, err := parseBody(`A == {"c\n" : a \in {"b"}} \cup {a, "d"}`)
	if err != nil {
		t.Fatal(err)
	}
	if expected := []string{"b", "c\n", "d"}; !slices.Equal(module.Strings, expected) {
		t.Errorf("actual strings %q, expected %q", module.Strings, expected)
	}
	if expected := strings.Fields("---- MODULE M A == { : a } , ===="); !slices.Equal(module.TokenTexts, expected) {
		t.Errorf("actual words %q, expected %q", module.TokenTexts, expected)
	}
}
