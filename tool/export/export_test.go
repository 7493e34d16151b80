package export_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"bmc/bmc"
	"bmc/bmc/bmctest"
	"bmc/internal/testenv"
	"bmc/tool/export"
)

// consumers lists the external solvers. FILE is replaced by the file's path, and FRAMES by the bound plus one.
var consumers = []struct {
	format                   export.Format
	file                     string
	command                  []string
	failPattern, passPattern string
}{
	{export.SMTLIB, "a.smt2", []string{"z3", "FILE"}, `\Asat\n\z`, `\Aunsat\n\z`},
	{export.DIMACS, "a.cnf", []string{"cadical", "-q", "-n", "FILE"}, `\As SATISFIABLE`, `\As UNSATISFIABLE`},
	{export.AIGER, "a.aig", []string{"berkeley-abc", "-c", "read FILE; bmc3 -F FRAMES"}, `was asserted in frame STEPS\.`, `No output asserted|Explored all`},
}

// The queue holds increasing numbers, so its initial layout is too narrow.
const queueSpec = `VARIABLES n, q, said
Init == n = 0 /\ q = <<>> /\ said = "a"
Push == n' = n + 1 /\ q' = Append(q, n) /\ said' = "\")\n(assert false) ; </script>"
Pop == q # <<>> /\ q' = Tail(q) /\ UNCHANGED <<n, said>>
Next == Push \/ Pop
Inv == Len(q) = 1 => q[1] < 3`

func TestExternalSolversAgree(t *testing.T) {
	specs := []struct {
		opts  bmc.Options
		steps int
	}{
		{bmctest.NewOptions(queueSpec, "INIT Init NEXT Next INVARIANT Inv"), 7},
		{bmctest.NewOptions("VARIABLE n\nInit == n = 0\nNext == n < 3 /\\ n' = n + 1", "INIT Init NEXT Next"), 3},
		{bmc.Options{Spec: "session-memory"}, 3},
	}
	for _, consumer := range consumers {
		t.Run(consumer.command[0], func(t *testing.T) {
			testenv.RequireProgram(t, consumer.command[0])
			t.Parallel()
			for _, spec := range specs {
				for k, expected := range map[int]string{spec.steps - 1: consumer.passPattern, spec.steps: consumer.failPattern} {
					opts, path := spec.opts, filepath.Join(t.TempDir(), consumer.file)
					opts.Bound = bmc.Steps(k)
					p := buildProblem(t, export.Request{Format: consumer.format}, opts)
					if !p.IsConclusive() || (p.Verdict == bmc.OK) != (k < spec.steps) {
						t.Fatalf("%s within %d: %s, %v", opts.Spec, k, p.Verdict, p.Err)
					}
					if err := os.WriteFile(path, p.Text, 0o600); err != nil {
						t.Fatal(err)
					}
					replacer := strings.NewReplacer("FILE", path, "FRAMES", fmt.Sprint(k+1), "STEPS", fmt.Sprint(k))
					cmd := exec.CommandContext(t.Context(), consumer.command[0])
					for _, arg := range consumer.command[1:] {
						cmd.Args = append(cmd.Args, replacer.Replace(arg))
					}
					// A SAT solver's exit code is its answer.
					if out, err := cmd.CombinedOutput(); !regexp.MustCompile(replacer.Replace(expected)).Match(out) {
						t.Errorf("%s within %d: got %s (%v), expected %s", opts.Spec, k, out, err, expected)
					}
				}
			}
		})
	}
}

func buildProblem(t *testing.T, request export.Request, opts bmc.Options) export.Problem {
	t.Helper()
	spec, err := bmc.Load(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	return export.Build(t.Context(), spec.Model, request, opts)
}

func TestInconclusiveExportStatesOverflow(t *testing.T) {
	opts := bmctest.NewOptions("VARIABLE n\nInit == n = 0\nNext == n' = n + 1", "INIT Init NEXT Next")
	opts.Bound, opts.Timeout = bmc.Unbounded(), 300*time.Millisecond
	p := buildProblem(t, export.Request{Format: export.AIGER}, opts)
	if p.IsConclusive() {
		t.Fatalf("no finite encoding holds every number, but the verdict is %s", p.Verdict)
	}
	// On a loaded machine the timeout may expire before the model is encoded.
	if p.Text != nil && (p.Checks[0] != "escape" || !strings.Contains(string(p.Text), "also if the encoding is too narrow")) {
		t.Errorf("checks %v in %q", p.Checks, p.Text)
	}
}

func TestLivenessIsRejected(t *testing.T) {
	opts := bmctest.NewOptions("VARIABLE n\nSpec == n = 0 /\\ [][n' = n]_n\nEnds == <>(n = 1)", "SPECIFICATION Spec PROPERTY Ends")
	if p := buildProblem(t, export.Request{Format: export.DIMACS}, opts); p.Text != nil || p.Exit != bmc.ExitUnknown {
		t.Errorf("exit %d, with %d bytes", p.Exit, len(p.Text))
	}
	opts.SafetyOnly = true
	if p := buildProblem(t, export.Request{Format: export.DIMACS}, opts); p.Text == nil {
		t.Errorf("with --safety-only: %v", p.Err)
	}
}
