package tla

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"bmc/tla/source"
)

// Each body follows baseSpec. §code marks the start of an expected error, and there must be no other.
var recoveryCases = map[string]string{
	"every kind": `A == §unknown-name y + §unknown-name z
B == §arity Init(1)
C == §level x''
D == {1, §syntax }
§duplicate-name A == 1
E == \E §duplicate-name x \in {} : §unknown-name w`,
	"two level errors in one definition": `A == §level x'' /\ []§level Next`,
	"an unfinished definition keeps its name and the next definition": `A(n) == n §syntax +
B(m) == A(m) + A(1, 2) + A!C
C == B(§unknown-name m)`,
	"an unfinished head":               "A(n§syntax ,\nB == A(1, 2)",
	"an unfinished declaration":        "VARIABLES y§syntax ,\nA == y",
	"an unfinished LET":                "A == LET b == 1\n         c == §syntax 2\nB == A\nTHEOREM B",
	"an error inside a LET":            "A == LET b == §syntax )\n         c == 2\n     IN c\nB == A",
	"a repeated name without its body": "§syntax Init\nA == Init",
	"an unclosed string":               "A == §syntax \"a\nB == §unknown-name b",
	"arguments of an unknown operator": `A == §unknown-name Absent(§unknown-name a, +, LAMBDA b : b + §unknown-name c)`,
	"a missing module":                 "INSTANCE §module-not-found Elsewhere\nA == Imported /\\ §arity Init(1)",
	"a missing substitution":           "I == INSTANCE §unknown-name N WITH c <- §unknown-name d\nA == I!Op + I!§unknown-name Oq",
	"an unknown substitution":          "I == INSTANCE N WITH c <- 1, v <- §unknown-name d\nA == I!Op",
	"an undefined recursive operator":  "RECURSIVE §unknown-name A(_)\nB == A(x)\nC == §level x''",
	"-> in a function":                 `A == [§unknown-name i \in {1} -> i + i]`,
	"a nested module":                  "---- MODULE Inner ----\nA == §syntax )\nB == §unknown-name b\n====\nC == §unknown-name c",
}

func TestEveryErrorIsReportedOnce(t *testing.T) {
	marker := regexp.MustCompile(`§([a-z-]+) `)
	for name, body := range recoveryCases {
		text := formatModule("M", baseSpec+body) + innerModule
		var expected, actual []string
		for match := marker.FindStringSubmatchIndex(text); match != nil; match = marker.FindStringSubmatchIndex(text) {
			expected = append(expected, fmt.Sprint(match[0], text[match[2]:match[3]]))
			text = text[:match[0]] + text[match[1]:]
		}
		_, err := loadText(t.Context(), text, behavior, Options{})
		for _, found := range source.ListErrors(err) {
			actual = append(actual, fmt.Sprint(found.Span.Start, string(found.Code)))
		}
		if _, isSpecError := errors.AsType[*SpecError](err); !isSpecError || !slices.Equal(actual, expected) {
			t.Errorf("%s: actual %v, expected %v: %v", name, actual, expected, source.ListErrors(err))
		}
	}
}

func TestErrorCountIsLimited(t *testing.T) {
	for _, pattern := range []string{"A%[1]d == ) \\* %[2]d\n", "A%[1]d == b%[2]d\n"} {
		_, err := loadText(t.Context(), formatModule("M", repeatNumbered(pattern, 1000)), "", Options{})
		if count := len(source.ListErrors(err)); count < source.MaxErrors || count > source.MaxErrors+1 {
			t.Errorf("%s: actual %d errors, expected the limit", pattern, count)
		}
	}
}

func TestArrowHint(t *testing.T) {
	for body, isExpected := range map[string]bool{`[a -> 1]`: true, `[a -> x]`: true, `[a \in {} -> x]`: true, `[Nta -> Nat]`: false} {
		_, err := loadText(t.Context(), formatModule("M", baseSpec+"A == "+body), behavior, Options{})
		if hint := source.ListErrors(err)[0].Hint; strings.Contains(hint, "|->") != isExpected {
			t.Errorf("%s: actual hint %q", body, hint)
		}
	}
}
