package pluscal

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"bmc/tla/source"
)

// The translations in testdata, with their checksums, are the reference translator's output for the algorithms there.
func readSpec(t testing.TB, name string) string {
	text, err := os.ReadFile("testdata/" + name + ".tla")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func removeChecksums(text string) string {
	return regexp.MustCompile(`\(chksum\(pcal\).*`).ReplaceAllLiteralString(text, "")
}

func replaceOnce(t *testing.T, text, old, replacement string) string {
	t.Helper()
	if !strings.Contains(text, old) {
		t.Fatalf("the spec does not contain %s", old)
	}
	return strings.Replace(text, old, replacement, 1)
}

// describeSelection returns "algorithm", "translation" or "error", followed by the messages for text.
func describeSelection(text string, mode Mode) string {
	selection, err := Select(&source.File{Text: text}, mode)
	if err != nil {
		return "error " + err.Error()
	}
	description := selectIf(selection.File.Map != nil, "algorithm", "translation")
	if selection.Warning != nil {
		description += " " + selection.Warning.Message
	}
	if selection.FairnessConflict != nil {
		description += " unless liveness: " + selection.FairnessConflict.Message
	}
	return description
}

func requireSelection(t *testing.T, name, text string, mode Mode, expectedPattern string) {
	t.Helper()
	if actual := describeSelection(text, mode); !regexp.MustCompile("^" + expectedPattern).MatchString(actual) {
		t.Errorf("%s: actual %q, expected %q", name, actual, expectedPattern)
	}
}

func TestCurrentTranslation(t *testing.T) {
	for _, name := range []string{"Bank", "Sort", "Blink"} {
		text := readSpec(t, name)
		for _, variant := range []string{text, removeChecksums(text), strings.ReplaceAll(text, "\n", "\r\n")} {
			requireSelection(t, name, variant, Auto, "algorithm$")
			requireSelection(t, name, variant, Translation, "translation$")
		}
		if stale, err := CheckCurrent(&source.File{Text: text}, Options{}); stale != nil || err != nil {
			t.Errorf("%s: actual %v and %v, expected a current translation", name, stale, err)
		}
	}
}

func TestEditedAlgorithm(t *testing.T) {
	for _, test := range []struct{ spec, old, replacement, definition string }{
		{"Bank", "(size + 1) * 2", "size + 1 * 2", "count"},
		{"Bank", "; print size", "", "count"},
		{"Bank", "|-> 5]", "|-> 6]", "Init"},
		{"Bank", "amount \\in 1..2,", "amount = 1..2,", "Init"},
		{"Bank", "balance[1] + balance[2] }", "balance[1] }", "Total"},
		{"Bank", "9 - amount", "8 - amount", "start"},
		{"Bank", "; goto start", "", "audit"},
		{"Bank", "Record(1); return", "Record(1)", "finish"},
		{"Bank", "fair process", "process", "Spec"},
		{"Bank", "finish:+", "finish:", "Spec"},
		{"Sort", "x := y || y := x", "x := y; y := x", "Lbl_1"},
		{"Blink", "on := ~on", "on := TRUE", "Next"},
		{"Blink", "--fair algorithm", "--algorithm", "Spec"},
	} {
		edited := replaceOnce(t, readSpec(t, test.spec), test.old, test.replacement)
		difference := ".*differ in " + test.definition + `\b`
		requireSelection(t, test.old, edited, Auto, "algorithm"+difference+".*stale")
		requireSelection(t, test.old, edited, Translation, "translation"+difference)
		requireSelection(t, test.old, removeChecksums(edited), Auto, selectIf(test.definition == "Spec", "translation unless liveness", "error")+difference)
		requireSelection(t, test.old, removeChecksums(edited), Algorithm, "algorithm$")
	}
}

func TestEditedTranslation(t *testing.T) {
	for old, replacement := range map[string]string{
		"(* Global variables *)": `/\ 1 < 2`,
		"UNCHANGED balance":      "TRUE",
		`\/ Terminating`:         "",
	} {
		edited := replaceOnce(t, readSpec(t, "Bank"), old, replacement)
		requireSelection(t, old, edited, Auto, "translation.*edited by hand")
		requireSelection(t, old, edited, Algorithm, "algorithm$")
		requireSelection(t, old, removeChecksums(edited), Auto, "error.*checksums do not show")
		requireSelection(t, old, replaceOnce(t, edited, "size > 3", "size > 4"), Auto, "error.*checksums do not show")
	}
	extended := replaceOnce(t, removeChecksums(readSpec(t, "Bank")), "ProcSet ==", "Extra == 1 ProcSet ==")
	requireSelection(t, "added definition", extended, Auto, "translation.*edited by hand in Extra")
}

func TestInvalidAlgorithmWithTranslation(t *testing.T) {
	text := replaceOnce(t, readSpec(t, "Bank"), "if (~seen)", "if ~seen")
	requireSelection(t, "untouched", text, Auto, `error [:\d]+ expected \(`)
	requireSelection(t, "no checksums", removeChecksums(text), Auto, "error.*cannot compare")
	requireSelection(t, "translation", text, Translation, "translation.*is invalid")
}

func TestOlderConventions(t *testing.T) {
	const text = `---- MODULE M ---- (* --algorithm M { variable x = 0; { a: while (TRUE) { x := 1 - x } } } *)
\* BEGIN TRANSLATION
VARIABLES x, pc
vars == <<x, pc>>
Init == x = 0 /\ pc = "a"
a == pc = "a" /\ x' = 1 - x /\ pc' = "a"
Next == a \/ (pc = "Done" /\ UNCHANGED vars)
Spec == Init /\ [][Next]_vars
Termination == <>(pc = "Done")
\* END TRANSLATION
====`
	requireSelection(t, "old translation", text, Auto, "algorithm$")
}

func TestTextThatIsNoAlgorithm(t *testing.T) {
	for body, expected := range map[string]string{
		`(* Start with --algorithm to use PlusCal. *)`:    "translation$",
		`\* --algorithm A { { skip } }`:                   "translation$",
		`Flag == "--algorithm A {"`:                       "translation$",
		"====\n(* --algorithm A { { skip } } *)":          "translation$",
		"(* --algorithm A { { skip } } *)\nNext == FALSE": "translation.*defines Next itself",
	} {
		requireSelection(t, body, "---- MODULE M ----\n"+body+"\n====", Auto, expected)
	}
}
