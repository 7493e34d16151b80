package tracefile_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"bmc/bmc"
	"bmc/bmc/bmctest"
	"bmc/report"
	"bmc/report/tracefile"
	"bmc/tla/ir"
	"bmc/tla/value"
)

var formats = map[string]func(context.Context, io.Writer, report.Summary) error{"itf": tracefile.WriteITF, "tlc": tracefile.WriteTLC}

func loadModel(t testing.TB, opts bmc.Options) *ir.Model {
	t.Helper()
	spec, err := bmc.Load(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	return spec.Model
}

// replayTrace replays a saved trace in a newly loaded model, which shares no values with the model that saved it.
func replayTrace(t *testing.T, text []byte, opts bmc.Options) (bmc.Result, string) {
	t.Helper()
	model := loadModel(t, opts)
	saved, err := tracefile.Read(text, model.Store)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	result := bmc.Replay(t.Context(), model, saved, opts)
	return result, report.NewReplaySummary(&result, saved).Message
}

func readSample(t testing.TB, format string) []byte {
	text, err := os.ReadFile("testdata/version1." + format + ".json")
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func newMailOptions(set ...string) bmc.Options {
	return bmc.Options{Spec: "testdata/Mail.tla", Set: set}
}

func TestRoundTrip(t *testing.T) {
	const config, start = "INIT Init NEXT Next ", "VARIABLE x\nInit == x = 0\n"
	for name, opts := range map[string]bmc.Options{
		"lasso":     newMailOptions(),
		"invariant": {Spec: "testdata/Mail.tla", Invariants: []string{"Low"}},
		"leases":    {Spec: "finding1"},
		"stutter":   bmctest.NewOptions(start+"Next == x' = 1\nSpec == Init /\\ [][Next]_x\nEnds == <>(x = 1)", "SPECIFICATION Spec PROPERTY Ends"),
		"deadlock":  bmctest.NewOptions(start+"Next == x < 2 /\\ x' = x + 1", config),
		"assertion": bmctest.NewOptions(start+`Next == Assert(x < 2, "no") /\ x' = x + 1`, config),
		"initial":   bmctest.NewOptions(start+"Next == x' = 1\nInv == x > 0", config+"INVARIANT Inv"),
		"a name that is a string and a model value": bmctest.NewOptions(
			"CONSTANT m\nVARIABLE x\nInit == x = <<m, \"m\">>\nNext == x' = <<x[2], x[1]>>\nInv == x[1] = m", config+"CONSTANT m = m INVARIANT Inv"),
	} {
		found := bmc.Check(t.Context(), opts)
		for format, write := range formats {
			var text bytes.Buffer
			if err := write(t.Context(), &text, report.NewSummary(&found)); err != nil {
				t.Fatal(err)
			}
			replayed, summary := replayTrace(t, text.Bytes(), opts)
			found.Engine, found.Depth = "", -1 // a replay says nothing about other behaviors
			if actual, expected := report.Text(&replayed), report.Text(&found); actual != expected || len(found.Trace) == 0 {
				t.Errorf("%s as %s: %s\n%s\nexpected:\n%s", name, format, summary, actual, expected)
			}
		}
	}
}

// The samples were written by release 0.1.0, and must not be regenerated.
func TestVersion1(t *testing.T) {
	for format := range formats {
		for _, c := range []struct {
			opts     bmc.Options
			expected string
		}{
			{newMailOptions(), "Ends is violated by a behaviour that loops back to step 2 after 4 steps"},
			{newMailOptions("Ends=TRUE"), "nothing fails along it"},
			{newMailOptions("Limit=1"), ": it is not enabled"},
			{newMailOptions("Step=2"), "Send(ann) gives n = 2, where the trace has 1"},
			{newMailOptions("Users={ann}"), "step 0 of 4"},
		} {
			if _, summary := replayTrace(t, readSample(t, format), c.opts); !strings.Contains(summary, c.expected) {
				t.Errorf("%s with %v: got %q, expected %q", format, c.opts.Set, summary, c.expected)
			}
		}
	}
}

func TestPartialAndForeignTraces(t *testing.T) {
	const config = "INIT Init NEXT Next CHECK_DEADLOCK FALSE "
	const choose = "VARIABLES x, y\nInit == x = 0 /\\ y \\in 1..3\nNext == x' = x + y /\\ y' = y\nLow == x < 2"
	const wide = "VARIABLE x\nInit == x = 1\nNext == \\E d \\in 1..1000000000 : x' = x + %s"
	for _, c := range []struct {
		spec, config, states string
		verdict              bmc.Verdict
		expected             string
	}{
		{choose, "", `{"x": 0}, {"x": 3, "gone": true}, {"x": {"#bigint": "6"}}`, bmc.OK, "nothing fails along its 2 steps"},
		{choose, "", `{"x": 0}, {"x": 3}, {"x": 5}`, bmc.Impossible, "step 2 of 2: at its nearest, Next gives x = 6, where the trace has 5"},
		{choose, "INVARIANT Low", `{"x": 0}, {"x": 2}, {"x": 4}`, bmc.Violation, "Low is violated after 1 step"},
		{choose, "CONSTRAINT Low", `{"x": 0}, {"x": 2}, {"x": 4}`, bmc.Impossible, "step 2 of 2: the behavior continues outside the constraint Low"},
		{choose, "", `{"x": 0}, {"#meta": {"action": "Old"}, "x": 7}`, bmc.Impossible, "step 1 of 1, Old: Next has no such action"},
		{choose, "", `{"z": 0}`, bmc.Error, "none of the variables"},
		{fmt.Sprintf(wide, "d"), "", `{"x": 1}, {"x": 700000001}`, bmc.OK, "nothing fails"},
		{fmt.Sprintf(wide, "2 * d"), "", `{"x": 1}, {"x": 700000001}`, bmc.Unknown, "cannot tell"},
	} {
		result, summary := replayTrace(t, []byte(`{"states": [`+c.states+`]}`), bmctest.NewOptions(c.spec, config+c.config))
		if result.Verdict != c.verdict || !strings.Contains(summary, c.expected) {
			t.Errorf("%s: got %s, %q; expected %s, %q", c.states, result.Verdict, summary, c.verdict, c.expected)
		}
	}
}

var malformedTraces = map[string]string{
	"":                                     "line 1: not JSON",
	"{\n\"states\": [{]}":                  "line 2: not JSON",
	`{"states": 3}`:                        "line 1: unexpected JSON number",
	`{"vars": []}`:                         "there are no states",
	`{"states":[{"x":null}]}`:              `step 0, variable "x": null is not a value`,
	`{"states":[{"x":1.5}]}`:               "is not an integer",
	`{"states":[{"x":{"#bigint":"9.5"}}]}`: "is not an integer",
	`{"states":[{"x":{"#map":[[1,2],[1,3]]}}]}`:                                        "twice",
	`{"states":[{"x":{"#map":[1]}}]}`:                                                  "must be [key, value]",
	`{"states":[{"x":{"#set":[],"y":1}}]}`:                                             "must be the only field",
	`{"states":[{"x":{"#bag":[]}}]}`:                                                   "is not a valid ITF tag",
	`{"states":[{"x":1}],"loop":1}`:                                                    "the loop starts at step 1",
	`{"#meta":{"bmc":{"version":2}},"states":"new"}`:                                   "format version 2",
	`{"counterexample":{"state":[[2,{}]]}}`:                                            "numbered from 1 to 1",
	`{"counterexample":{"state":[[1,{}]],"action":[[1,2,3]]}}`:                         "expected actions",
	`{"states":[{"x":` + strings.Repeat("[", 2000) + strings.Repeat("]", 2000) + `}]}`: "nested more than",
}

func TestMalformedTraces(t *testing.T) {
	for text, expected := range malformedTraces {
		if _, err := tracefile.Read([]byte(text), value.NewStore()); !strings.Contains(fmt.Sprint(err), expected) {
			t.Errorf("%.60s: got %v, expected %s", text, err, expected)
		}
	}
}

// FuzzRead also replays each trace that it reads, since a value of any shape may then reach the evaluator.
func FuzzRead(f *testing.F) {
	for format := range formats {
		f.Add(readSample(f, format))
	}
	for text := range malformedTraces {
		f.Add([]byte(text[:min(len(text), 200)]))
	}
	f.Add([]byte(`{"states":[{"n":0,"sent":{"#set":[]}},{"n":1,"log":{"#tup":[0]},"box":{"#unserializable":""}}],"loop":1}`))
	model := loadModel(f, newMailOptions())
	f.Fuzz(func(t *testing.T, text []byte) {
		saved, err := tracefile.Read(text, model.Store)
		if err != nil {
			return
		}
		if saved.Loop < 0 || saved.Loop >= len(saved.Steps) {
			t.Fatalf("the loop starts at %d of %d steps", saved.Loop, len(saved.Steps))
		}
		result := bmc.Replay(t.Context(), model, saved, bmc.Options{Memory: 1 << 40})
		if result.Exit == bmc.ExitInternal || result.Verdict == bmc.OK && len(result.Trace) != len(saved.Steps) {
			t.Fatalf("%s after %d of %d steps: %v", result.Verdict, len(result.Trace), len(saved.Steps), result.Err)
		}
		if err := report.WriteMarkdown(t.Context(), io.Discard, report.NewReplaySummary(&result, saved)); err != nil {
			t.Fatal(err)
		}
	})
}
