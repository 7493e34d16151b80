package tracefile_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"bmc/bmc"
	"bmc/bmc/bmctest"
	"bmc/engine/replay"
	"bmc/report"
	"bmc/report/tracefile"
	"bmc/tla/ir"
)

const ringSpec = `CONSTANT Procs
VARIABLES count, slots, last, secret
Init == count = 0 /\ slots = [i \in 0..2 |-> 0] /\ last = {} /\ secret \in BOOLEAN
Put(p, i) == count' = count + 1 /\ slots' = [slots EXCEPT ![i] = count] /\ last' = {[by |-> p, at |-> count]} /\ UNCHANGED secret
Next == \E p \in Procs, i \in 0..2 : Put(p, i)
Inv == secret => count # 5`

func loadRing(t testing.TB, config string) *ir.Model {
	return bmctest.Load(t, ringSpec, "INIT Init NEXT Next CONSTANT Procs = {p, q} "+config).Model
}

func validateLog(t testing.TB, model *ir.Model, text string) bmc.LogResult {
	reader := tracefile.NewLogReader("log", strings.NewReader(text), model, tracefile.LogFields{})
	return bmc.ValidateLog(t.Context(), model, reader, replay.LogOptions{}, bmc.Options{Memory: 1 << 40})
}

func TestLongLogHasBoundedMemory(t *testing.T) {
	const lineCount = 60_000
	var log strings.Builder
	for i := range lineCount {
		fmt.Fprintf(&log, `{"action":"Put","args":["p",%d],"state":{"last":[{"by":"p","at":%d}]}}`+"\n", i%3, i)
	}
	result := validateLog(t, loadRing(t, ""), log.String()+`{"state":{"count":3}}`)
	if result.Verdict != bmc.Impossible || result.Line != lineCount+1 || result.Model.Store.Bytes() > 5<<20 {
		t.Fatalf("%s at line %d with %d bytes: %v", result.Verdict, result.Line, result.Model.Store.Bytes(), result.Err)
	}
	if last := result.Trace[result.Steps()]; result.Steps() > 10 || last.LogLine != lineCount || last.Label != "Put(p, 2)" {
		t.Errorf("the trace has %d steps, and ends with %s at line %d", result.Steps(), last.Label, last.LogLine)
	}

	// The violation at line 5 survives each replacement of the store, and counts only if its behavior matches the last line.
	for secret, expected := range map[bool]bmc.Verdict{true: bmc.Violation, false: bmc.OK} {
		result = validateLog(t, loadRing(t, "INVARIANT Inv"), log.String()+fmt.Sprintf(`{"state":{"secret":%t}}`, secret))
		if result.Verdict != expected || secret && (result.Line != 5 || !strings.Contains(report.Text(&result.Result), "at |-> 4")) {
			t.Errorf("secret %t: line %d:\n%s", secret, result.Line, report.Text(&result.Result))
		}
	}
}

func BenchmarkLog(b *testing.B) {
	var log strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&log, `{"action":"Put","args":["p",%d],"state":{"count":%d,"secret":true}}`+"\n", i%3, i+1)
	}
	model := loadRing(b, "")
	for b.Loop() {
		if result := validateLog(b, model, log.String()); result.Verdict != bmc.OK {
			b.Fatal(result.Err)
		}
	}
}

func TestLogEncodings(t *testing.T) {
	const log = "{\"action\":\"Put\",\"args\":[\"p\",0]}\r\n\r\n{\"\\u0073tate\":{\"slots\":[0,1,0]}}\r\n{\"state\":{\"slots\":{\"2\":9}}}"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(log)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{log, "\uFEFF" + log, utf16} {
		if result := validateLog(t, loadRing(t, ""), text); result.Verdict != bmc.Impossible || result.Line != 4 {
			t.Errorf("%.20q: %s at line %d: %v", text, result.Verdict, result.Line, result.Err)
		}
	}
}

var malformedLogs = map[string]string{
	"\n":                                "the log is empty",
	"{}\n[1]":                           "log:2: expected one JSON object",
	`{"action":"Put"} {}`:               "log:1: expected the end of the line",
	`{"action":3}`:                      "action must be a string",
	`{"state":[]}`:                      "state must be an object",
	`{"state":{"count":1.5}}`:           `variable count: "1.5" is not an integer`,
	`{"state":{"slots":{"0":1,"0":2}}}`: "twice",
	`{"args":[1,}`:                      "log:1: invalid JSON at column",
	`{"event":"Put"}`:                   "no line has the field",
}

func TestMalformedLogs(t *testing.T) {
	model := loadRing(t, "")
	for text, expected := range malformedLogs {
		if result := validateLog(t, model, text); result.Exit != bmc.ExitUsage || !strings.Contains(fmt.Sprint(result.Err), expected) {
			t.Errorf("%s: got exit code %d and %v, expected %s", text, result.Exit, result.Err, expected)
		}
	}
}

func FuzzLog(f *testing.F) {
	for text := range malformedLogs {
		f.Add(text)
	}
	f.Add(`{"action":"Init"}` + "\n" + `{"action":"Put","args":{"p":"q","i":null},"state":{"slots":{"#map":[[0,0]]},"last":{"#set":[{"at":0}]}}}`)
	f.Add(`{"action":"Put","args":["p",{"#bigint":"1"}],"state":{"slots":[0,0,null],"last":[{"by":"q"}],"secret":true}}`)
	model := loadRing(f, "INVARIANT Inv")
	f.Fuzz(func(t *testing.T, text string) {
		result := validateLog(t, model, text)
		if result.Exit == bmc.ExitInternal || result.Verdict == bmc.Impossible && result.Line == 0 {
			t.Fatalf("%s at line %d: %v", result.Verdict, result.Line, result.Err)
		}
		if result.Line > 0 {
			if err := report.WriteMarkdown(t.Context(), io.Discard, report.NewLogSummary(&result)); err != nil {
				t.Fatal(err)
			}
		}
	})
}
