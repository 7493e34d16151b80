package export_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bmc/circuit"
	"bmc/circuit/circuittest"
	"bmc/circuit/export"
	"bmc/internal/testenv"
)

// runProgram runs an installed tool on a file, whose path replaces %s in the last argument.
func runProgram(t *testing.T, name string, write func(io.Writer) error, tool string, args ...string) string {
	testenv.RequireProgram(t, tool)
	var text bytes.Buffer
	path := filepath.Join(t.TempDir(), name)
	if err := write(&text); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, text.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	args[len(args)-1] = strings.ReplaceAll(args[len(args)-1], "%s", path)
	out, err := exec.CommandContext(t.Context(), tool, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v: %s", tool, err, out)
	}
	return string(out)
}

// forEachSample calls f with a few systems for each depth of failure, and a few that never fail.
func forEachSample(f func(seed uint64, sys *circuit.System, expected circuittest.Answer)) {
	seen := map[string]int{}
	for seed := range uint64(400) {
		sys := circuittest.Random(seed)
		expected := circuittest.Solve(sys)
		kind := fmt.Sprint(expected.Check < 0, min(expected.Depth, 3), expected.Check >= 0 && sys.Checks[expected.Check].CheckPoint == circuit.OnFault)
		seen[kind]++
		if seen[kind] <= 2 {
			f(seed, sys, expected)
		}
	}
}

func TestUnrollings(t *testing.T) {
	formats := map[string]func(context.Context, io.Writer, *circuit.System, int) error{"a.smt2": export.SMTLIB, "a.cnf": export.DIMACS}
	for name, format := range formats {
		forEachSample(func(seed uint64, sys *circuit.System, expected circuittest.Answer) {
			for _, depth := range []int{max(expected.Depth-1, 0), expected.Depth + 1} {
				out := runProgram(t, name, func(w io.Writer) error { return format(t.Context(), w, sys, depth) }, "z3", "%s")
				words := strings.Fields(out)
				sat := slices.Contains(words, "sat") || slices.Contains(words, "SATISFIABLE")
				if sat == strings.Contains(strings.ToLower(out), "unsat") || sat != (expected.Check >= 0 && expected.Depth <= depth) {
					t.Errorf("%s, seed %d, depth %d: output is %.60q, expected check %d", name, seed, depth, out, expected.Check)
				}
			}
		})
	}
}

func TestAIGER(t *testing.T) {
	names := export.Names{Bit: func(int) string { return "a\nbit" }, Check: func(i int) string { return fmt.Sprint("check ", i) }}
	forEachSample(func(seed uint64, sys *circuit.System, expected circuittest.Answer) {
		out := runProgram(t, "a.aig", func(w io.Writer) error { return export.AIGER(w, sys, names) }, "berkeley-abc", "-c", "read %s; bmc3 -F 12")
		if failed := strings.Contains(out, fmt.Sprintf("was asserted in frame %d.", expected.Depth)); failed != (expected.Check >= 0) ||
			!failed && !strings.Contains(out, "No output asserted") && !strings.Contains(out, "Explored all reachable states") {
			t.Errorf("seed %d: expected check %d at depth %d, output is %s", seed, expected.Check, expected.Depth, out)
		}
	})
}
