package tla

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"bmc/tla/source"
)

// checkLoadErrors fails on an internal error, and on an error whose position cannot be printed.
func checkLoadErrors(t *testing.T, spec, config string) {
	// Splitting Next evaluates constants, which may take any time.
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	_, err := loadText(ctx, spec, config, Options{})
	if errors.Is(err, source.ErrInternal) {
		t.Fatal(err)
	}
	if sourceErr, ok := errors.AsType[*source.Error](err); ok && sourceErr.Span.File != nil {
		if !strings.HasSuffix(sourceErr.Span.Excerpt(), "^") || !strings.HasPrefix(sourceErr.Error(), sourceErr.Span.File.Name) {
			t.Fatalf("cannot show %v", err)
		}
	}
}

func readText(f *testing.F, name string) string {
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		f.Fatal(err)
	}
	return string(text)
}

func FuzzSpec(f *testing.F) {
	for _, errorCase := range errorCases {
		f.Add(formatModule("M", baseSpec+strings.ReplaceAll(errorCase.body, "§", "")) + innerModule)
	}
	f.Add(strings.Replace(readText(f, "Language.tla"), "MODULE Language", "MODULE M", 1))
	f.Add(formatModule("M", baseSpec+`A(n) == \E <<a, b>> \in {<<1, n>>} : x' = a Spec == Init /\ [][A(2) \/ Next]_x /\ WF_x(Next)
		THEOREM T == ASSUME NEW a PROVE a <1>1. a BY DEF A <1> QED`))
	f.Fuzz(func(t *testing.T, spec string) {
		checkLoadErrors(t, spec, "SPECIFICATION Spec")
		checkLoadErrors(t, spec, behavior+"PROPERTY A")
	})
}

func FuzzConfig(f *testing.F) {
	spec := strings.Replace(readText(f, "Overrides.tla"), "MODULE Overrides", "MODULE M", 1)
	config := readText(f, "Overrides.cfg")
	f.Add(config)
	f.Add(config + behavior + "INVARIANT I!Size PROPERTY Spec VIEW x ALIAS Init CHECK_DEADLOCK FALSE")
	f.Fuzz(func(t *testing.T, config string) { checkLoadErrors(t, spec, config) })
}
