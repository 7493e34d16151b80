//go:build unix

package solver_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bmc/solver"
)

func TestAutoReplacesUnusableZ3(t *testing.T) {
	for script, expectedReason := range map[string]string{
		`echo '(:version "4.4.1")'`:            `"4.4.1" is too old`,
		`exit 127`:                             "exited without a response",
		`echo '(:version "5.0.0")'; echo sat`:  "answered sat for the formula false",
		`echo '(:version "5.0.0")'; echo what`: "cannot be parsed",
	} {
		directory := t.TempDir()
		if err := os.WriteFile(filepath.Join(directory, "z3"), []byte("#!/bin/sh\n"+script+"\nwhile read -r line; do :; done\n"), 0o700); err != nil {
			t.Fatal(err)
		}
		t.Setenv("PATH", directory)
		backend, err := solver.Find("auto")
		if err != nil || backend.Name() != "embedded" || backend.SupportsIntegers() {
			t.Errorf("%s: auto selected %s (%v)", script, backend.Name(), err)
		}
		if reason := backend.FallbackReason(); reason == nil || !strings.Contains(reason.Error(), expectedReason) {
			t.Errorf("%s: the reason is %v, expected %s", script, reason, expectedReason)
		}
		if explicit, err := solver.Find("z3"); err != nil || explicit.Name() != "z3" {
			t.Errorf("%s: z3 selected %s (%v)", script, explicit.Name(), err)
		}
	}
}
