package tla

import (
	"strings"
	"testing"
)

// The user's module follows M in the same file, and so shadows the built-in module of its name.
func TestUserModuleWithLibraryName(t *testing.T) {
	for _, test := range []struct{ module, body, expr, expected, warning string }{
		{"Functions", `IsInjective(f) == "own"`, "IsInjective(<<>>)", `"own"`, "bmc uses this definition of IsInjective"},
		{"Functions", `Range(f) == "own"`, "Range(<<>>)", `"own"`, ""},
		{"Sequences", `Len(s) == "own"`, "Len(<<>>)", `"own"`, "bmc uses this definition of Len"},
		{"Json", `ToJson(v) == "own"`, "ToJson(1)", `"own"`, "bmc uses this definition of ToJson"},
		{"Naturals", `Nat == (* the published placeholder *) {  }`, `1 \in Nat`, "TRUE", ""},
		{"Naturals", `Nat == {} a + b == "another placeholder"`, `1 + 2`, "3", "this definition of + is ignored"},
		{"Apalache", `Guess(s) == CHOOSE e \in s : TRUE`, "Guess({1, 2})", "Guess is not supported", ""},
	} {
		spec, err := loadText(t.Context(), formatModule("M", "EXTENDS "+test.module)+formatModule(test.module, test.body), "", Options{})
		if err != nil {
			t.Fatal(err)
		}
		if actual := formatValue(t, &spec.Scope, test.expr); !strings.Contains(actual, test.expected) {
			t.Errorf("%s: actual %s, expected %s", test.body, actual, test.expected)
		}
		warnings := spec.Model.Warnings
		if len(warnings) != min(len(test.warning), 1) || test.warning != "" && !strings.Contains(warnings[0].Message, test.warning) {
			t.Errorf("%s: actual warnings %v, expected %q", test.body, warnings, test.warning)
		}
	}
}
