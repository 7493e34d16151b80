package workspace

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bmc/tla/modules"
	"bmc/tla/resolve"
	"bmc/tla/source"
)

var testFiles = map[string]string{
	"Base.tla": `---- MODULE Base ----
EXTENDS Naturals
CONSTANT Limit
VARIABLE count
RECURSIVE Sum(_)
Sum(n) == IF n = 0 THEN 0 ELSE n + Sum(n - 1)
Bounded == count <= Limit
====`,
	"Main.tla": `---- MODULE Main ----
EXTENDS Base
B == INSTANCE Base WITH Limit <- 9
Twice == 2 * Limit
Init == count = 0
Next == \E step \in 1..2 : count' = count + step
Loose == B!Bounded /\ [Bounded |-> 1].Bounded = 1
THEOREM Init => Bounded BY DEF Bounded, B!Bounded
====`,
	"Main.cfg": "INIT Init NEXT Next INVARIANT Bounded CONSTANT Limit = 3",
	"Algorithm.tla": `---- MODULE Algorithm ----
EXTENDS Naturals
(* --algorithm A {
  variables total = 0;
  define { Small == total < 3 }
  { add: with (amount \in 1..2) { total := total + amount } }
} *)
Safe == Small /\ total >= 0
====`,
}

// testWorkspace is testFiles as unsaved files in an empty directory.
type testWorkspace struct {
	*Snapshot
	t         *testing.T
	directory string
}

// newTestWorkspace applies replacements, which are pairs of old and new text, to each file.
func newTestWorkspace(t *testing.T, replacements ...string) testWorkspace {
	directory, overlay := t.TempDir(), map[string]string{}
	for name, text := range testFiles {
		overlay[filepath.Join(directory, name)] = strings.NewReplacer(replacements...).Replace(text)
	}
	return testWorkspace{NewSnapshot(modules.Sources{Overlay: overlay}), t, directory}
}

// findEnd returns the position after the first occurrence of text in the named file.
func (w testWorkspace) findEnd(name, text string) (path string, offset int32) {
	path = filepath.Join(w.directory, name)
	return path, int32(strings.Index(w.ReadFile(path).Text, text) + len(text))
}

func (w testWorkspace) findSymbol(name, text string) (string, *resolve.Symbol) {
	w.t.Helper()
	path, offset := w.findEnd(name, text)
	reference, ok := w.FindReference(w.t.Context(), path, offset)
	if !ok {
		w.t.Fatalf("no reference after %q in %s", text, name)
	}
	return path, reference.Symbol
}

func formatSpans(spans ...source.Span) string {
	var parts []string
	for _, span := range spans {
		parts = append(parts, fmt.Sprintf("%s:%d", filepath.Base(span.File.Name), span.Begin().Line))
	}
	return strings.Join(parts, " ")
}

func TestDefinitionAndReferences(t *testing.T) {
	w := newTestWorkspace(t)
	for _, c := range []struct{ file, after, definition, references string }{
		{"Main.tla", "B!Bounded", "Base.tla:7", "Base.tla:7 Main.cfg:1 Main.tla:7 Main.tla:8 Main.tla:8 Main.tla:8"},
		{"Main.cfg", "Limit", "Base.tla:3", "Base.tla:3 Base.tla:7 Main.cfg:1 Main.tla:3 Main.tla:4"},
		{"Main.tla", "+ step", "Main.tla:6", "Main.tla:6 Main.tla:6"},
		{"Main.tla", "EXTENDS Base", "Base.tla:1", "Main.tla:2 Main.tla:3"},
		{"Base.tla", "RECURSIVE Sum", "Base.tla:6", "Base.tla:5 Base.tla:6 Base.tla:6"},
		{"Algorithm.tla", `/\ total`, "Algorithm.tla:4", "Algorithm.tla:4 Algorithm.tla:5 Algorithm.tla:6 Algorithm.tla:6 Algorithm.tla:8"},
		{"Algorithm.tla", "+ amount", "Algorithm.tla:6", "Algorithm.tla:6 Algorithm.tla:6"},
		{"Algorithm.tla", "== Small", "Algorithm.tla:5", "Algorithm.tla:5 Algorithm.tla:8"},
	} {
		path, symbol := w.findSymbol(c.file, c.after)
		definition, references := formatSpans(symbol.Span), formatSpans(w.FindReferences(t.Context(), path, symbol)...)
		if definition != c.definition || references != c.references {
			t.Errorf("%s: actual %s and %s, expected %s and %s", c.after, definition, references, c.definition, c.references)
		}
	}
}

func TestRename(t *testing.T) {
	w := newTestWorkspace(t)
	for _, c := range []struct{ file, after, newName, expectedError string }{
		{"Main.tla", "B!Bounded", "Within", ""},
		{"Algorithm.tla", `/\ total`, "sum", ""},
		{"Main.tla", "B!Bounded", "Twice", "already defined"},
		{"Main.tla", "B!Bounded", "IF", "not an identifier"},
		{"Main.tla", "2 *", "Times", "operator symbol"},
		{"Algorithm.tla", "add", "increment", "cannot rename add"},
	} {
		path, symbol := w.findSymbol(c.file, c.after)
		if _, err := w.Rename(t.Context(), path, symbol, c.newName); (err == nil) != (c.expectedError == "") || !strings.Contains(fmt.Sprint(err), c.expectedError) {
			t.Errorf("%s to %s: actual %v, expected %q", c.after, c.newName, err, c.expectedError)
		}
	}
}

func TestRenameRejectsImplicitSubstitution(t *testing.T) {
	w := newTestWorkspace(t, "EXTENDS Base", "EXTENDS Naturals VARIABLE count CONSTANT Limit Bounded == TRUE")
	path, symbol := w.findSymbol("Base.tla", "VARIABLE count")
	if _, err := w.Rename(t.Context(), path, symbol, "total"); !strings.Contains(fmt.Sprint(err), "no value for total") {
		t.Errorf("actual %v", err)
	}
}

func TestCompletionInUnfinishedDefinition(t *testing.T) {
	w := newTestWorkspace(t, "Init == count = 0", `Init(first) == \E second \in {} : fi + (B!`)
	listNames := func(file, after string) []string {
		path, offset := w.findEnd(file, after)
		symbols, names := w.ListCompletions(t.Context(), path, offset)
		for _, symbol := range symbols {
			names = append(names, symbol.Name)
		}
		return names
	}
	for _, c := range []struct{ file, after, expected, unexpected string }{
		{"Main.tla", ": fi", "first second Twice Limit Nat CHOOSE", "Next"},
		{"Main.tla", "(B!", "Bounded Sum", "Twice"},
		{"Main.cfg", "INVARIANT ", "Loose PROPERTY", "CHOOSE"},
	} {
		names := listNames(c.file, c.after)
		isMissing := slices.ContainsFunc(strings.Fields(c.expected), func(name string) bool { return !slices.Contains(names, name) })
		if isMissing || slices.Contains(names, c.unexpected) {
			t.Errorf("%s: actual %v, expected %s and not %s", c.after, names, c.expected, c.unexpected)
		}
	}
}

func TestConstantValueComesFromImportingModel(t *testing.T) {
	w := newTestWorkspace(t)
	for _, c := range []struct{ file, after, expected string }{{"Base.tla", "<= Limit", "3"}, {"Main.tla", "Twice", "6"}} {
		path, symbol := w.findSymbol(c.file, c.after)
		if actual := w.EvaluateConstant(t.Context(), path, symbol); actual == nil || actual.Store.Format(actual.Value) != c.expected {
			t.Errorf("%s: actual %v, expected %s", c.after, actual, c.expected)
		}
	}
}

func TestDiagnoseConfigAndAlgorithm(t *testing.T) {
	w := newTestWorkspace(t, "INVARIANT Bounded", "INVARIANT Bouned", "total + amount", "total + amonut")
	for name, expected := range map[string]string{"Main.cfg": "Bouned", "Algorithm.tla": "amonut"} {
		if errs, _ := w.Diagnose(t.Context(), filepath.Join(w.directory, name)); len(errs) != 1 || errs[0].Span.Origin().Text() != expected {
			t.Errorf("%s: actual %v, expected one error at %s", name, errs, expected)
		}
	}
}

// TestEveryPrefixIsDiagnosed also ends each prefix as a module, as it is while a user types inside it.
func TestEveryPrefixIsDiagnosed(t *testing.T) {
	w := newTestWorkspace(t)
	for name, text := range testFiles {
		path := filepath.Join(w.directory, name)
		for length := range len(text) {
			for _, ending := range []string{"", "\n===="} {
				edited := w.replaceSpans([]source.Span{{File: &source.File{Name: path}}}, text[:length]+ending)
				errs, _ := edited.Diagnose(t.Context(), path)
				edited.ListCompletions(t.Context(), path, int32(length))
				if strings.Contains(fmt.Sprint(errs, edited.getDocument(t.Context(), path).err), "internal error") || len(errs) == 0 && ending == "" && !isConfig(name) {
					t.Fatalf("%s, %d bytes and %q: actual %v", name, length, ending, errs)
				}
			}
		}
	}
}
