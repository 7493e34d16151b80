package explain_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"bmc/bmc"
	"bmc/bmc/bmctest"
	"bmc/report"
	"bmc/tla/tlatest"
)

// formatExplanation returns the explanation of the spec's failure, as text without positions.
func formatExplanation(t *testing.T, opts bmc.Options) string {
	t.Helper()
	result := bmc.Check(t.Context(), opts)
	if result.Why == nil {
		t.Fatalf("no explanation for: %s", report.Text(&result))
	}
	var text strings.Builder
	for _, line := range report.WhyLines(result.Model.Store, result.Why) {
		text.WriteString(strings.Repeat("  ", line.Depth) + strings.Join(strings.Fields(line.Case+" "+line.Truth+" "+line.Text), " ") + "\n")
	}
	return text.String()
}

func TestInvariants(t *testing.T) {
	const spec = `VARIABLES n, r, seen
Init == n = 0 /\ r = [a |-> 0, b |-> <<>>] /\ seen = {}
Next == n' = n + 1 /\ r' = (IF n = 0 THEN [r EXCEPT !.b = <<7>>] ELSE r) /\ seen' = seen \cup {n}
Below(x, limit) == x < limit
`
	for invariant, expected := range map[string]string{
		`n >= 0 /\ n < 2 /\ 1 \div (2 - n) < 9`: "FALSE n < 2\n  n = 2 (since step 2)\n",
		`n < 2 \/ r.b = <<>>`:                   "FALSE n < 2 \\/ r.b = <<>>\n  FALSE n < 2\n    n = 2 (since step 2)\n  FALSE r.b = <<>>\n    r.b = <<7>> (since step 1)\n",
		`~(n = 1)`:                              "TRUE n = 1\n  n = 1 (since step 1)\n",
		`LET m == n + 1 IN Below(m, 2)`:         "FALSE x < limit\n  x = 2 (since step 1)\n",
		`\A i \in seen : i + 2 > n`: "FALSE \\A i \\in seen : i + 2 > n\n  seen = {0, 1} (since step 2)\n  0 was added to seen at step 1\n" +
			"  for i = 0 FALSE i + 2 > n\n    i + 2 = 2, n = 2 (since step 2)\n",
		`\A <<i, j>> \in {<<0, 5>>, <<1, 1>>} : n < i + j`: "  for i = 1, j = 1 FALSE n < i + j\n",
		`\E i \in 1..9 : n = 0`:                            "  for i = 4 FALSE n = 0\n    n = 1 (since step 1)\n  and 5 more\n",
		`r \in [a : Nat, b : Seq(1..3)]`:                   "  r.b[1] = 7, which is not in {1, 2, 3}\n",
		`seen \subseteq {0}`:                               "  {0} does not contain 1\n",
		`IF n = 0 THEN TRUE ELSE r.a = 1`:                  "  FALSE n = 0\n    n = 1 (since step 1)\n  FALSE r.a = 1\n    r.a = 0\n",
	} {
		actual := formatExplanation(t, bmctest.NewOptions(spec+"Inv == "+invariant, "INIT Init NEXT Next INVARIANT Inv"))
		if !strings.Contains(actual, expected) {
			t.Errorf("%s:\n%sexpected:\n%s", invariant, actual, expected)
		}
	}
}

func TestStepProperty(t *testing.T) {
	actual := formatExplanation(t, bmctest.NewOptions(`VARIABLE n
Init == n = 0
Next == n' = (n + 1) % 3
Grows == [][n' > n]_n`, "INIT Init NEXT Next PROPERTY Grows"))
	if expected := "FALSE n' > n\n  n' = 0, n = 2 (since step 2)\n"; actual != expected {
		t.Errorf("got:\n%sexpected:\n%s", actual, expected)
	}
}

func TestDeadlock(t *testing.T) {
	actual := formatExplanation(t, bmctest.NewOptions(`VARIABLE n
Init == n = 0
Up(i) == n >= 0 /\ n < i /\ n' = n + 1
Torn == n' = 0 /\ n' = 1
Next == Up(1) \/ Torn`, "INIT Init NEXT Next"))
	expected := "Up(1) FALSE n < i\n  n = 1 (since step 1)\nTorn FALSE n' = 1\n  it contradicts what the conjuncts before it assign\n"
	if actual != expected {
		t.Errorf("got:\n%sexpected:\n%s", actual, expected)
	}
}

func TestFindingsReportWitness(t *testing.T) {
	for model, expected := range map[string]string{"finding1": "for edit = 1 ", "finding2": "for edit = 1 ", "finding3": "for edit = 2 ", "finding4": "for edit = 2 "} {
		if actual := formatExplanation(t, bmc.Options{Spec: model, Bound: bmc.Steps(21), Engine: "bfs"}); !strings.Contains(actual, expected) {
			t.Errorf("%s does not say %q:\n%s", model, expected, actual)
		}
	}
}

func TestDirectoryNamedBuiltIn(t *testing.T) {
	files := tlatest.Files("VARIABLE n\nInit == n = 0\nNext == n' = n\nInv == n = 1", "INIT Init NEXT Next INVARIANT Inv")
	actual := formatExplanation(t, bmc.Options{Spec: "built-in/M.tla", FS: fstest.MapFS{"built-in/M.tla": files["M.tla"], "built-in/M.cfg": files["M.cfg"]}})
	if expected := "FALSE n = 1\n  n = 0\n"; actual != expected {
		t.Errorf("got:\n%sexpected:\n%s", actual, expected)
	}
}
