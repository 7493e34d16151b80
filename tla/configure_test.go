package tla

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/modules"
)

// formatValue evaluates the constant expression text in scope, and formats its value or its error.
func formatValue(t *testing.T, scope *Scope, text string) string {
	t.Helper()
	x, err := scope.Expr(text)
	if err != nil {
		t.Fatal(err)
	}
	v, err := eval.New(t.Context(), &ir.Model{Store: scope.Store()}, eval.Environment{}).Eval(x, nil, nil, nil)
	if err != nil {
		return err.Error()
	}
	return scope.Store().Format(v)
}

func TestBindAndConfigureSeparately(t *testing.T) {
	parsed, err := Parse(t.Context(), "M.tla", modules.Sources{Overlay: map[string]string{
		"M.tla": formatModule("M", "EXTENDS Naturals CONSTANT n Twice(a) == 2 * a"),
		"1.cfg": "CONSTANT n = 1", "2.cfg": "CONSTANT n = 2",
	}})
	if err != nil {
		t.Fatal(err)
	}
	scope, err := parsed.Bind(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for text, expected := range map[string]string{"Twice(21)": "42", "Twice(n)": "the constant n, which has no value"} {
		if actual := formatValue(t, scope, text); !strings.Contains(actual, expected) {
			t.Errorf("%s without a config: actual %s, expected %s", text, actual, expected)
		}
	}
	for path, expected := range map[string]string{"1.cfg": "2", "2.cfg": "4"} {
		spec, err := parsed.Configure(t.Context(), Configuration{Config: path})
		if err != nil {
			t.Fatal(err)
		}
		if actual := formatValue(t, &spec.Scope, "Twice(n)"); actual != expected {
			t.Errorf("%s: actual %s, expected %s", path, actual, expected)
		}
	}
	_, err = parsed.Configure(t.Context(), Configuration{})
	if configErr, ok := errors.AsType[*ConfigError](err); !ok || !slices.Contains(configErr.MissingFiles, "M.cfg") {
		t.Errorf("actual %v, expected a ConfigError that lists M.cfg as missing", err)
	}
}

func TestOverlayAndInputs(t *testing.T) {
	t.Chdir(writeFiles(t, map[string]string{
		"M.tla": formatModule("M", "EXTENDS Edited, Unsaved, Naturals"), "M.cfg": "", "Edited.tla": "text on disk",
	}))
	absolute, err := filepath.Abs("Edited.tla")
	if err != nil {
		t.Fatal(err)
	}
	spec, err := Load(t.Context(), "M.tla", Options{Overlay: map[string]string{
		absolute: "\uFEFF" + formatModule("Edited", "a == 1"), "./Unsaved.tla": formatModule("Unsaved", "b == 2"),
	}})
	if err != nil {
		t.Fatal(err)
	}
	actual := fmt.Sprint(formatValue(t, &spec.Scope, "a + b"), spec.Files, spec.MissingFiles)
	if expected := "3[M.tla M.cfg] [Naturals.tla]"; actual != expected {
		t.Errorf("actual %s, expected %s", actual, expected)
	}
}

func TestOverrideOfImportedDefinition(t *testing.T) {
	library := formatModule("Lib", "EXTENDS Naturals CONSTANT c Size == 1 Total == Size + c") +
		formatModule("Shared", "Base == 1 Derived == Base") +
		formatModule("Left", "CONSTANT c INSTANCE Lib FromLeft == <<Size, Total>>") +
		formatModule("Right", "EXTENDS Lib FromRight == Total") +
		formatModule("Private", "CONSTANT c LOCAL INSTANCE Lib FromPrivate == <<Size, Total>>")
	for _, test := range []struct{ body, config, expr, expected string }{
		{"INSTANCE Lib", "Size = 5", "<<Size, Total>>", "<<5, 15>>"},
		{"LOCAL INSTANCE Lib Six == 6", "Size <- Six", "<<Size, Total>>", "<<6, 16>>"},
		{"INSTANCE Left", "Size = 5", "FromLeft", "<<5, 15>>"},
		{"INSTANCE Left INSTANCE Right INSTANCE Private", "Size = 5", "<<FromLeft, FromRight, FromPrivate>>", "<<<<5, 15>>, 15, <<5, 15>>>>"},
		{"INSTANCE Lib I == INSTANCE Lib", "Size = 5", "<<Total, I!Size, I!Total>>", "<<15, 1, 11>>"},
		{"INSTANCE Lib I == INSTANCE Lib", "I!Size = 5", "<<Total, I!Size>>", "<<11, 5>>"},
		{"LOCAL INSTANCE Shared", "Base = 5", "Derived", "5"},
		{"CONSTANTS on, flags Off == TRUE", "on <- TRUE Off <- FALSE flags <- BOOLEAN", "<<on, Off, flags>>", "<<TRUE, FALSE, {FALSE, TRUE}>>"},
	} {
		spec, err := loadText(t.Context(), formatModule("M", "c == 10 "+test.body)+library, "CONSTANTS "+test.config, Options{})
		if err != nil {
			t.Fatalf("%s: %v", test.body, err)
		}
		if actual := formatValue(t, &spec.Scope, test.expr); actual != test.expected || len(spec.Model.Warnings) > 0 {
			t.Errorf("%s | %s: actual %s with the warnings %v, expected %s", test.body, test.config, actual, spec.Model.Warnings, test.expected)
		}
	}
}

func TestUnmatchedConfigEntry(t *testing.T) {
	for entry, expected := range map[string]string{
		"Limit = 2":          "",
		"node = node":        "",
		"Limt = 2":           "no constant or definition Limt, so this entry has no effect did you mean Limit?",
		"x = 2":              "x is not a constant or a definition",
		"Limit = [Absent] 2": "cannot find module Absent",
	} {
		spec, err := loadText(t.Context(), formatModule("M", baseSpec+"Limit == 1"), behavior+"CONSTANT "+entry, Options{})
		if err != nil {
			t.Fatal(err)
		}
		var actual strings.Builder
		for _, warning := range spec.Model.Warnings {
			actual.WriteString(warning.Message + " " + warning.Hint)
		}
		if !strings.Contains(actual.String(), expected) || expected == "" && actual.Len() > 0 {
			t.Errorf("%s: actual %q, expected %q", entry, &actual, expected)
		}
	}
}
