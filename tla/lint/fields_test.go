package lint_test

import (
	"strings"
	"testing"

	"bmc/tla/lint"
	"bmc/tla/tlatest"
)

const recordDefinitions = `EXTENDS Naturals, Sequences
VARIABLES lamp, n
Init == lamp = [i \in 1..2 |-> [color |-> "red"]] /\ n = 0
Message == [sender |-> 1]
Put(r, field) == [r EXCEPT ![field] = "blue"]
`

func TestFindMissingFields(t *testing.T) {
	// Each update maps to the position and the hint of its warning, or to "" if it has none.
	for update, expected := range map[string]string{
		`[lamp EXCEPT ![1].color = "blue"]`:                                           "",
		`[lamp EXCEPT ![3].color = "blue"]`:                                           "",
		`[lamp EXCEPT ![1].colour = "blue"]`:                                          "colour: did you mean color?",
		`[lamp EXCEPT ![1].color = "blue", ![2].sender = Message.sender]`:             "sender: ",
		`[lamp EXCEPT ![1] = Put(@, "colr"), ![2].color = "blue"]`:                    "field: did you mean color?",
		`IF n = 15 THEN [lamp EXCEPT ![1].sender = Message.sender] ELSE lamp`:         "sender: ",
		`IF n = 25 THEN [lamp EXCEPT ![1].sender = Message.sender] ELSE lamp`:         "",
		`IF n = 10^6 THEN [lamp EXCEPT ![1].colr = "blue"] ELSE lamp`:                 "colr: did you mean color?",
		`IF "size" \in DOMAIN lamp[1] THEN [lamp EXCEPT ![1].size = 1] ELSE lamp`:     "",
		`[lamp EXCEPT ![1] = [[f \in {"co" \o "unt"} |-> 0] EXCEPT !.count = 1]]`:     "",
		`[lamp EXCEPT ![1].color = [[s \in STRING |-> s] EXCEPT !.any = "blue"].hue]`: "",
	} {
		spec := tlatest.Load(t, recordDefinitions+`Next == n' = n + 1 /\ lamp' = `+update, "INIT Init NEXT Next")
		var actual []string
		for _, warning := range lint.FindMissingFields(t.Context(), spec.Model, 20) {
			actual = append(actual, warning.Span.Text()+": "+warning.Hint)
		}
		if strings.Join(actual, "; ") != expected {
			t.Errorf("%s: actual %q, expected %q", update, actual, expected)
		}
	}
}
