//go:build unix

package z3_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"bmc/solver/z3"
)

// writeMockZ3 writes a Z3 that has the given version, lacks an option, and runs a shell command in place of each check.
func writeMockZ3(t *testing.T, version, check string) string {
	path := filepath.Join(t.TempDir(), "z3")
	script := `#!/bin/sh
echo $$ > "$0.pid"
while read -r line; do case "$line" in
  *burst_search*) echo '(error "unknown parameter")';;
  *:version*) echo '(:version "` + version + `")';;
  *reason-unknown*) echo '(:reason-unknown "incomplete (theory arithmetic)")';;
  *check-sat*) ` + check + `;;
  *get-value*) echo '((big (- 1.5)))';;
esac; done
`
	if err := os.WriteFile(path, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func runQuery(ctx context.Context, path string) error {
	p, err := z3.Start(ctx, path, nil)
	if err != nil {
		return err
	}
	defer p.Close()
	_, err = p.Check([]byte("(check-sat)\n"))
	if err == nil {
		_, err = p.Values([]string{"big"})
	}
	return err
}

func requireExited(t *testing.T, path string) {
	text, err := os.ReadFile(path + ".pid")
	pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil || pid <= 0 || !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) {
		t.Errorf("process %d is still running (%v)", pid, err)
	}
}

func TestFaults(t *testing.T) {
	for _, test := range []struct{ version, check, expected string }{
		{"4.8.7", "echo sat", `"4.8.7" is too old`},
		{"banana", "echo sat", "too old"},
		{"4.8.12", "kill -9 $$", "exited without a response (signal: killed)"},
		{"4.8.12", "printf unsa; exit 3", "exited without a response (exit status 3)"},
		{"4.13.0", "echo unknown", `answered unknown: "incomplete (theory arithmetic)"`},
		{"5.1.0", "echo unsatisfied", `expected sat, unsat or unknown, got "unsatisfied"`},
		{"5.1.0", "echo ')))'", "cannot be parsed"},
		{"5.1.0", "echo '" + strings.Repeat("(", 2000) + "'", "cannot be parsed"},
		{"5.1.0", `echo '(error "out of memory")'; echo unsat`, `reported an error: "out of memory"`},
		{"5.1.0", "echo sat", "the value of big"},
	} {
		path := writeMockZ3(t, test.version, test.check)
		if err := runQuery(t.Context(), path); err == nil || !strings.Contains(err.Error(), test.expected) {
			t.Errorf("%s: actual %v, expected %s", test.check, err, test.expected)
		}
		requireExited(t, path)
	}
	if err := runQuery(t.Context(), filepath.Join(t.TempDir(), "z3")); err == nil || !strings.Contains(err.Error(), "cannot be started") {
		t.Errorf("a missing Z3: actual %v", err)
	}
}

func TestCancelEndsTheProcess(t *testing.T) {
	path, errStop := writeMockZ3(t, "4.8.12", ":"), errors.New("errStop")
	ctx, cancel := context.WithCancelCause(t.Context())
	p, err := z3.Start(ctx, path, nil)
	if err != nil {
		t.Fatal(err)
	}
	go cancel(errStop)
	if _, err := p.Check([]byte("(check-sat)\n")); !errors.Is(err, errStop) {
		t.Errorf("actual %v", err)
	}
	requireExited(t, path)
}
