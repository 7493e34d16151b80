// Package testenv gives tests the external programs that they compare bmc with.
package testenv

import (
	"os"
	"os/exec"
	"testing"
)

// IsCI reports whether the tests run in CI, where every external program must be installed.
func IsCI() bool { return os.Getenv("CI") != "" }

// RequireProgram returns the path of the named program. If it is not on PATH, the test fails in CI and is skipped
// elsewhere.
func RequireProgram(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err == nil {
		return path
	}
	if IsCI() {
		t.Fatalf("%v; scripts/install-tools installs it", err)
	}
	t.Skip(err)
	return ""
}
