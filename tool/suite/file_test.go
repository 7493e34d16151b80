package suite

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bmc/bmc"
	"bmc/models"
)

func readSuiteText(t *testing.T, text string) (*Suite, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "bmc.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Read(path)
}

func TestInvalidFilesAreRejected(t *testing.T) {
	const head = "version: 1\ncases:\n- "
	for text, expected := range map[string]string{
		"":                                                  "starts with `version: 1`",
		"cases: [{spec: A.tla}]":                            "starts with `version: 1`",
		"version: 2\nnovelty: 1":                            "has version 2",
		"version: 1":                                        "no cases",
		head + "{spec: A.tla, step: 3}":                     `line 3: a case has no field "step"`,
		head + "{spec: A.tla, depth: 2.9}":                  "line 3: depth must be a whole number",
		head + "spec: A.tla\n  inv: Safe":                   "line 4: inv must be a list",
		head + "A.tla":                                      "line 3: a case must be a mapping",
		head + "{spec: A.tla, timeout: 30}":                 "timeout must be a time with its unit",
		head + "{spec: A.tla, set: {N: {a: 1}}}":            "line 3: a mapping is not a TLA+ value",
		head + "{spec: A.tla, set: {N: &n [*n]}}":           "levels of lists",
		head + "{spec: A.tla, matrix: {N: 3}}":              "matrix must be a mapping from constants to lists",
		head + "{spec: A.tla, matrix: {N: []}}":             "line 3: case 1 (A): the matrix has no value for N",
		head + "{spec: A.tla, coverage: {exept: [A]}}":      `has no field "exept"`,
		head + "{spec: A.tla, spec: B.tla}":                 `line 3: mapping key "spec" already defined`,
		head + "{expect: ok}":                               "spec is missing",
		head + "{spec: A.tla, expect: pass}":                `expect is "pass"`,
		head + "{spec: A.tla, depth: -1}":                   "cannot be negative",
		head + "{spec: A.tla, expect: violation}":           "needs its property",
		head + "{spec: A.tla, expect: ok, steps: 3}":        "the bound is called depth",
		head + "{spec: A.tla, expect: ok, last-action: Up}": "last-action is for",
		head + "{spec: A.tla, expect: proved, depth: 3}":    "a proof has no depth",
		head + "{spec: A.tla}\n- {spec: A.tla}":             "also called A",
		head + "{spec: A.tla}\n---\n" + head + "{spec: B}":  "one YAML document",
	} {
		if _, err := readSuiteText(t, text); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%q: got %v, expected %q", text, err, expected)
		}
	}
}

func TestByteOrderMarkAndCRLF(t *testing.T) {
	s, err := readSuiteText(t, "\ufeffversion: 1\r\ncases:\r\n  - spec: A.tla\r\n    set: {Fast: true, N: 03, S: [a, {1, 2}]}\r\n")
	if err != nil {
		t.Fatal(err)
	}
	if c := s.Cases[0]; c.Spec != "A.tla" || c.Set["Fast"] != "TRUE" || c.Set["N"] != "03" || c.Set["S"] != "{a, {1, 2}}" {
		t.Errorf("got %+v", c)
	}
}

func TestBuiltInSuiteIsValid(t *testing.T) {
	s, err := Read("../../models/bmc.yaml")
	if err != nil {
		t.Fatal(err)
	}
	if len(s.Cases) != len(models.All()) {
		t.Errorf("%d cases for %d models", len(s.Cases), len(models.All()))
	}
}

const (
	withEmptyEntry = "version: 1\ncases:\n  - {spec: A.tla, set: {N: 3}, expect: deadlock, steps: 2}\n  -\n  - spec: B.tla\n"
	withAnchor     = "version: 1\ncases:\n- &a {spec: A.tla, expect: violation, property: P}\n- {<<: *a, name: b, prove: true}\n"
)

// recordPass records that the last case passes.
func recordPass(s *Suite) ([]byte, error) {
	last := s.Cases[len(s.Cases)-1]
	outcome := Outcome{Case: last, FailureReason: "new", isMismatch: true, Result: bmc.Result{Verdict: bmc.OK, Bound: s.buildOptions(&last, bmc.Options{}).Bound}}
	outcome.Actual = newExpectation(&outcome.Result)
	text, _, err := s.Record([]Outcome{outcome}, true)
	return text, err
}

func TestRecordChangesOnlyItsOwnCase(t *testing.T) {
	for text, expected := range map[string]string{withEmptyEntry: "- spec: B.tla\n    expect: ok\n", withAnchor: errSharedAnchor.Error()} {
		s, err := readSuiteText(t, text)
		if err != nil {
			t.Fatal(err)
		}
		if recorded, err := recordPass(s); !strings.Contains(fmt.Sprint(string(recorded), err), expected) {
			t.Errorf("got %v, and:\n%s", err, recorded)
		}
	}
}

// FuzzSuite checks that Record either succeeds or returns errSharedAnchor on every suite that parses.
func FuzzSuite(f *testing.F) {
	f.Add(withEmptyEntry)
	f.Add(withAnchor)
	f.Fuzz(func(t *testing.T, text string) {
		s := &Suite{text: []byte(text)}
		if s.parse() != nil {
			return
		}
		if _, err := recordPass(s); err != nil && !errors.Is(err, errSharedAnchor) {
			t.Error(err)
		}
	})
}
