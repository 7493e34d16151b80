package pluscal

import (
	"errors"
	"strings"
	"testing"

	"bmc/tla/source"
	"bmc/tla/syntax"
)

// formatModule returns a module whose algorithm starts on line 2.
func formatModule(algorithm string) string {
	return "---- MODULE M ---- (* --algorithm M\n" + algorithm + " *)\n===="
}

// In each algorithm § marks the position of the error.
var errorCases = []struct{ algorithm, message string }{
	{"{ process (P = 1) { §skip } }", "missing label: the first statement of the process needs a label"},
	{"{ { a: skip; §while (TRUE) { skip } } }", "missing label: a while statement"},
	{"{ { a: goto a; §skip } }", "missing label: a statement after a call, return or goto"},
	{"{ { a: if (TRUE) { b: skip }; §skip } }", "if the one before it contains a label"},
	{"{ variable x; { a: x := 1; §x := 2 } }", "missing label: a second assignment to x"},
	{"{ variable x; { a: x := 1; with (i = 1) { §x := 2 } } }", "missing label: a second assignment to x"},
	{"{ variable x; macro m() { x := 1 } { a: m(); §m() } }", "a second assignment to x"},
	{"{ variable x; { with (i = 1) { x := 1; §x := 2 } } }", "a with statement cannot contain one"},
	{"{ { with (i = 1) { §a: skip } } }", "a with statement cannot contain a label"},
	{"{ variable x; { §x := 1 || x[1] := 2 } }", "assigns to all of x"},
	{"{ variable count; { §cuont := 1 } }", "not a variable of the algorithm did you mean count?"},
	{"{ { start: §goto strat } }", "has no label strat did you mean start?"},
	{"{ { §return } }", "only in a procedure"},
	{"{ { §call p() } }", "no procedure p"},
	{"{ procedure p(x) { return } { §call p() } }", "expected 1, found 0"},
	{"{ macro m() { §m() } { m() } }", "no macro m"},
	{"{ macro m() { §a: skip } { m() } }", "a macro cannot contain a label"},
	{"{ macro m(v) { v := 1 } { m(§1 + 2) } }", "must be a variable"},
	{"{ variables x, §x; { skip } }", "the variable x is already declared"},
	{"{ { a: skip; §a: skip } }", "the label a is already declared"},
	{"{ { §Done: skip } }", "reserved"},
	{"{ procedure p() variable §v \\in {1}; { return } { skip } }", "needs = and not \\in"},
	{"{ { either skip §} }", "expected or"},
	{"{ { §skip skip } }", "expected ; after skip"},
	{"{ variables x, y; { x := 1 §y := 2 } }", "a ; may be missing"},
	{"{ variable x; { x := §; } }", "expected an expression"},
	{"{ variable x; { x := §` } }", "is not allowed"},
	{"begin while TRUE do §end while end algorithm", "expected a statement"},
	{"begin if TRUE then §end if end algorithm", "expected a statement"},
	{"begin if TRUE then skip end §while end algorithm", "expected if"},
	{"{ { skip §}", "expected } after }"},
	{"{ { skip } } PlusCal options (§wf, sf)", "only one of"},
}

func TestErrors(t *testing.T) {
	for _, test := range errorCases {
		text := formatModule(test.algorithm)
		_, err := Select(&source.File{Text: strings.Replace(text, "§", "", 1)}, Auto)
		sourceErr, ok := errors.AsType[*source.Error](err)
		if !ok || int(sourceErr.Span.Start) != strings.Index(text, "§") || !strings.Contains(sourceErr.Message+" "+sourceErr.Hint, test.message) {
			t.Errorf("%s: actual %v, expected %s", test.algorithm, err, test.message)
		}
	}
}

func TestGeneratedDefinitions(t *testing.T) {
	for _, test := range []struct{ algorithm, expected string }{
		{"{ variable x; { a: x := TRUE\n /\\ FALSE } }", `a == pc = "a" /\ x' = (TRUE /\ FALSE) /\ pc' = "Done"`},
		{"{ variable x; macro m() { x := self } process (P = 1 + 1) { a: while (TRUE) { m() } } }", "P == x' = 1 + 1"},
		{`{ variable x; process (P = 1) { a: while (TRUE) { x := \E self \in {} : self } } }`, `P == x' = \E self \in {} : self`},
		{`{ variable x; macro m(i) { x := <<i, {i \in {i} : i}>> } { while (TRUE) { m(7) } } }`, `Next == x' = <<7, {i_m \in {7} : i_m}>>`},
		{`{ variable x; macro m(i, p) { x := {i \in {} : p} } { while (TRUE) { m(j, j) } } }`, `Next == x' = {j \in {} : j}`},
		{`{ variable x; macro m(e) { with (i \in {}) { x := e } } { while (TRUE) { m(i) } } }`, `Next == \E i \in {} : x' = i`},
		{`{ variable x; macro m(v) { with (i \in {}) { x := i + v } } macro n(i) { m(i) } { while (TRUE) { n(7) } } }`, `Next == \E i_n \in {} : x' = i_n + 7`},
		{`{ process (P \in S) variable v \in {self}; { a: while (TRUE) { skip } } }`,
			`Init == v \in {v_choice \in [S -> UNION {{self} : self \in S}] : \A self \in S : v_choice[self] \in {self}}`},
		{`{ procedure p(n) { a: call q(); return } procedure q() { b: return } { c: call p(1) } }`,
			`a == pc = "a" /\ stack' = <<[procedure |-> "q", pc |-> Head(stack).pc]>> \o Tail(stack) /\ pc' = "b" /\ UNCHANGED n`},
		{`{ procedure p(n) { a: call q(); return; r: call p(0) } procedure q() { b: return } { c: call p(1) } }`,
			`a == pc = "a" /\ n' = Head(stack).n /\ stack' = <<[procedure |-> "q", pc |-> Head(stack).pc]>> \o Tail(stack) /\ pc' = "b"`},
		{`{ macro m() { call p() } procedure p() { a:- return } fair+ process (P = 1) { b: m() } }`,
			`Spec == Init /\ [][Next]_vars /\ SF_vars(P) /\ SF_vars(pc[1] # "a" /\ p(1))`},
		{`{ process (P = 1) { skip } } PlusCal options (termination, label, labelRoot L, noDoneDisjunct)`,
			`P == L1 Next == P Spec == Init /\ [][Next]_vars /\ WF_vars(P)`},
		{`{ variable x; define { RECURSIVE F(_), G(_) F(a) == G(a) G(a) == a } { skip } }`, "G(a) == a"},
	} {
		selection, err := Select(&source.File{Text: formatModule(test.algorithm)}, Auto)
		if err != nil {
			t.Fatalf("%s: %v", test.algorithm, err)
		}
		module, err := syntax.Parse(selection.File)
		expectedUnits := parseUnits(test.expected)
		if err != nil || expectedUnits == nil {
			t.Fatalf("%s: %v", test.algorithm, err)
		}
		for _, expected := range expectedUnits {
			if actual := findDefinition(module.Units, getUnitName(expected)); formatCanonical(actual) != formatCanonical(expected) {
				t.Errorf("%s: actual %s, expected %s", test.algorithm, actual.Span.Text(), test.expected)
			}
		}
	}
}

// Each translation here has the fault that the reference translator has for its algorithm.
func TestFaultyReferenceOutput(t *testing.T) {
	for algorithm, translation := range map[string]string{
		"{ variable x = 0; { while (TRUE) { x := x\n /\\ TRUE } } }":                              `Next == x' = x /\ TRUE`,
		"{ variable x = 0; process (P = 1) { a: while (TRUE) { x := self } } }":                   "ProcSet == {1} P == x' = self Next == P",
		`{ variable x = 0; macro m(i) { with (i \in {}) { x := i } } { while (TRUE) { m(7) } } }`: `Next == \E i \in {} : x' = 7`,
	} {
		markers := "\n\\* BEGIN TRANSLATION\nVARIABLE x vars == <<x>> Init == x = 0 " + translation + " Spec == Init /\\ [][Next]_vars\n\\* END TRANSLATION\n===="
		requireSelection(t, algorithm, strings.Replace(formatModule(algorithm), "\n====", markers, 1), Auto, "algorithm.*known fault")
	}
}

func TestRewrite(t *testing.T) {
	const before, after = "text\r\n---- MODULE M ----\r\n(* --algorithm M { process (P = 1) {\tskip } } *)", " Last == 1 \r\n===="
	flags := Options{Fairness: "sf", AddsLabels: true}
	first, err := Rewrite(&source.File{Text: before + after}, flags)
	if err != nil {
		t.Fatal(err)
	}
	if !strings.HasPrefix(first.Text, before) || !strings.HasSuffix(first.Text, after) || strings.Count(first.Text, "\n") != strings.Count(first.Text, "\r\n") {
		t.Errorf("the text around the translation, or the line endings, changed: %q", first.Text)
	}
	file := &source.File{Text: first.Text}
	if second, err := Rewrite(file, flags); err != nil || second.Text != first.Text || second.MayDiscardEdits {
		t.Errorf("a second translation gives %v and %v, expected no change", second, err)
	}
	if selection, err := Select(file, Auto); err != nil || selection.Warning != nil || !strings.Contains(selection.File.Text, "SF_vars(P)") {
		t.Errorf("actual %v and %v, expected the fairness of the recorded flag", selection, err)
	}
}

func FuzzTranslate(f *testing.F) {
	for _, name := range []string{"Bank", "Sort", "Blink"} {
		f.Add(readSpec(f, name))
	}
	for _, test := range errorCases {
		f.Add(formatModule(strings.Replace(test.algorithm, "§", "", 1)))
	}
	f.Fuzz(func(t *testing.T, text string) {
		file := &source.File{Text: text}
		selection, err := Select(file, Auto)
		if err == nil {
			_, err = syntax.Parse(selection.File)
		}
		_, rewriteErr := Rewrite(file, Options{AddsLabels: true})
		for _, err := range []error{err, rewriteErr} {
			if errors.Is(err, source.ErrInternal) {
				t.Fatal(err)
			}
			if sourceErr, ok := errors.AsType[*source.Error](err); ok && sourceErr.Span.File != nil && !strings.HasSuffix(sourceErr.Span.Excerpt(), "^") {
				t.Fatalf("cannot show %v", err)
			}
		}
	})
}

func BenchmarkRewrite(b *testing.B) {
	const step = "await x < 3 \\/ y = 0;\nif (y > 1) {\n add(x, self);\n z := Append(z, x)\n} else {\n either { y := y + 1 } or { with (i \\in 1..2) { x := i } }\n};\nassert y >= 0; call p(y);\n"
	file := &source.File{Text: formatModule("{ variables x, z; macro add(v, n) { v := (v + n) % 4 } procedure p(e) { return }\n" +
		"fair process (P \\in 1..2) variable y = 0; {\n" + strings.Repeat(step, 250) + "} }")}
	for b.Loop() {
		if _, err := Rewrite(file, Options{AddsLabels: true}); err != nil {
			b.Fatal(err)
		}
	}
}
