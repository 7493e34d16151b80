package tlc

import (
	"reflect"
	"strings"
	"testing"

	"bmc/bmc"
	"bmc/bmc/bmctest"
)

const (
	logHeader = "Running breadth-first search Model-Checking with fp 1 and seed 2 with 2 workers on 2 cores\n"
	twoSteps  = "Error: The behavior up to this point is:\nState 1: <Initial predicate>\nx = 0\n\n" +
		"State 2: <Up(1) line 3, col 1 to line 3, col 9 of module M>\nx = 1\n\n"
	toolMode = "@!@!@STARTMSG 2110:1 @!@!@\nInvariant Low is violated.\n@!@!@ENDMSG 2110 @!@!@\n" +
		"@!@!@STARTMSG 2121:1 @!@!@\nThe behavior up to this point is:\n@!@!@ENDMSG 2121 @!@!@\n" +
		"@!@!@STARTMSG 2217:4 @!@!@\n1: <Initial predicate>\nx = 0\n\n@!@!@ENDMSG 2217 @!@!@\n"
)

func TestParseLog(t *testing.T) {
	for name, test := range map[string]struct {
		text     string
		expected Log
		states   int
	}{
		"pass": {logHeader + "Model checking completed. No error has been found.\n" +
			"9,000 states generated, 1,234 distinct states found, 0 states left on queue.\n" +
			"The depth of the complete state graph search is 7.\nFinished in 01s",
			Log{Verdict: bmc.OK, Complete: true, Distinct: 1234, Diameter: 7, Workers: 2}, 0},
		"dfid": {"Starting level 2: 1 states generated, 1 distinct states found.\n3 states generated, 3 distinct states found.\nFinished in 00s",
			Log{Verdict: bmc.OK, Level: 2, Distinct: 3}, 0},
		"invariant": {"Error: Invariant Low is violated.\n" + twoSteps, Log{Verdict: bmc.Violation, Property: "Low"}, 2},
		"windows":   {strings.ReplaceAll("\ufeffError: Deadlock reached.\n"+twoSteps, "\n", "\r\n"), Log{Verdict: bmc.Deadlock}, 2},
		"initial":   {"Error: Invariant Low is violated by the initial state:\nx = 0\n\n", Log{Verdict: bmc.Violation, Property: "Low"}, 1},
		"error":     {"Error: The second argument of \\div is 0.\n" + twoSteps + twoSteps, Log{Verdict: bmc.Error}, 2},
		"liveness": {"Error: Temporal property Live was violated.\n" + twoSteps + "State 3: Stuttering\n",
			Log{Verdict: bmc.Violation, Property: "Live", Temporal: true, Loop: 2}, 2},
		"loop": {"Error: Temporal properties were violated.\n" + twoSteps + "Back to state 1: <Down line 4>\n",
			Log{Verdict: bmc.Violation, Temporal: true, Loop: 1}, 2},
		"tool loop": {"Temporal properties A and B were violated.\n" + twoSteps + "1: Back to state: <Down line 4>\n",
			Log{Verdict: bmc.Violation, Temporal: true, Loop: 1}, 2},
		"tool": {toolMode, Log{Verdict: bmc.Violation, Property: "Low"}, 1},
	} {
		log, err := ParseLog(test.text)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if len(log.Trace) != test.states || test.states > 0 && log.Trace[0].Text != "x = 0\n" {
			t.Errorf("%s: got the trace %+v", name, log.Trace)
		}
		log.Trace, log.Message = nil, ""
		if !reflect.DeepEqual(*log, test.expected) {
			t.Errorf("%s: got %+v, expected %+v", name, *log, test.expected)
		}
	}
}

func TestUnfinishedLog(t *testing.T) {
	for _, text := range []string{"", logHeader, logHeader + "Starting level 9: 5 states generated, 4 distinct states found.\n", "Finished in 00s"} {
		if log, err := ParseLog(text); err == nil {
			t.Errorf("%q: got %+v", text, log)
		}
	}
}

const oneVariable = "VARIABLE x\nInit == x = 0\nNext == x' = x"

func TestState(t *testing.T) {
	model := bmctest.Load(t, oneVariable, "INIT Init NEXT Next").Model
	for text, expected := range map[string]string{
		`/\ x = -1..1`:                      `{-1, 0, 1}`,
		"x = << \"a\\\"\\n\",\n  TRUE >>":   `<<"a\"\n", TRUE>>`,
		`x = (m1 :> [f |-> {}] @@ m2 :> 2)`: `(m1 :> [f |-> {}] @@ m2 :> 2)`,
		`x = (1 :> <<>>)`:                   `<<<<>>>>`,
		``:                                  `x has no value`,
		`y = 1`:                             `the spec has no variable y`,
		`x = {1, 2`:                         `expected }`,
		`x = (1 :> 1 @@ 1 :> 2)`:            `the key 1 twice`,
		`x = 1..2000000000`:                 `a range must be of at most`,
		`x = ` + strings.Repeat("{", 6000):  `nested more than`,
	} {
		state, err := LoggedState{Text: text}.ParseState(model)
		if err == nil && model.Store.Format(state[0]) != expected || err != nil && !strings.Contains(err.Error(), expected) {
			t.Errorf("%.40s: got %v, %v; expected %s", text, state, err, expected)
		}
	}
}

// FuzzLog checks that every parsed state survives a round trip through formatting and parsing.
func FuzzLog(f *testing.F) {
	f.Add(toolMode)
	f.Add("Error: Deadlock reached.\nState 1: \n/\\ x = (m1 :> [f |-> 1..2] @@ \"n\" :> <<{TRUE}, -3>>)\n")
	f.Fuzz(func(t *testing.T, text string) {
		log, err := ParseLog(text)
		if err != nil || len(log.Trace) == 0 {
			return
		}
		model := bmctest.Load(t, oneVariable, "INIT Init NEXT Next").Model
		state, err := log.Trace[0].ParseState(model)
		if err != nil {
			return
		}
		printed := model.Store.Format(state[0])
		if reparsed, err := (LoggedState{Text: "x = " + printed}).ParseState(model); err != nil || reparsed[0] != state[0] {
			t.Errorf("%s does not read back: %v", printed, err)
		}
	})
}
