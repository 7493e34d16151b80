package inductive

import (
	"strings"
	"testing"

	"bmc/bmc"
	"bmc/bmc/bmctest"
)

// The invariant behind a proof goes from bits to text, so it is checked as a user's candidate would be.
func TestPrintedInvariantIsInductive(t *testing.T) {
	for name, spec := range map[string]string{
		"records and tuples": `VARIABLES r, t
Init == r = [on |-> FALSE, n |-> 0] /\ t = <<"a", 0>>
Next == r' = [on |-> ~r.on, n |-> (r.n + 1) % 4] /\ t' = <<IF r.on THEN "a" ELSE "b", r.n>>
Safe == r.n = 3 => t[1] = "b"`,
		"sequences and sets": `VARIABLES q, s
Init == q = <<>> /\ s = {}
Next == \/ \E v \in {1, 2} \ s : q' = Append(q, v) /\ s' = s \cup {v}
        \/ q # <<>> /\ q' = Tail(q) /\ s' = s \ {Head(q)}
Safe == Len(q) = 2 => q[1] # q[2]`,
		"a growing domain": `VARIABLES f, n
Init == f = <<>> /\ n = 0
Next == \/ \E k \in {"x", "y z"} \ DOMAIN f : f' = f @@ k :> n /\ n' = n + 1
        \/ n = 2 /\ f' = <<>> /\ n' = 0
Safe == \A k \in DOMAIN f : f[k] < n`,
	} {
		opts := bmctest.NewOptions(spec, "INIT Init NEXT Next INVARIANT Safe")
		checkPrintedInvariant(t, name, opts)
	}
}

func checkPrintedInvariant(t *testing.T, name string, opts bmc.Options) {
	opts.Bound, opts.ShowInvariant = bmc.Unbounded(), true
	proof := bmc.Check(t.Context(), opts)
	if !proof.Proved || proof.Invariant.Err != nil {
		t.Fatalf("%s: %s, %v, %+v", name, proof.Verdict, proof.Err, proof.Invariant)
	}
	candidate := `/\ ` + strings.Join(proof.Invariant.Conjuncts, "\n/\\ ")
	opts.ShowInvariant, opts.Engine = false, "interpret"
	if r := Check(t.Context(), candidate, opts); !r.Proved {
		t.Errorf("%s: %s (%s): %v\n%s", name, r.Verdict, r.Unmet, r.Err, candidate)
	}
}

const constrainedSpec = `VARIABLE x
Init == x \in {0, 7}
Next == x' = x + 1
StepBelow3 == x' < 3
Below3 == x < 3
StartsAt0 == x = 0 => x' = 1
Not3 == x # 3
Not4 == x # 4
Not9 == x # 9`

func TestConstraints(t *testing.T) {
	for _, c := range []struct {
		config, candidate string
		unmet             Obligation
	}{
		{"ACTION_CONSTRAINT StepBelow3 INVARIANT Not4", `x \in {0, 1, 2, 7}`, ""},
		{"CONSTRAINT Below3 INVARIANT Not4", `x \in 0..2`, ""},
		// A successor outside the constraints is still checked.
		{"ACTION_CONSTRAINT StepBelow3 INVARIANT Not3", `x \in {0, 1, 2, 7}`, Sufficient},
		{"CONSTRAINT Below3 INVARIANT Not3", `x \in 0..2`, Sufficient},
		// An action constraint does not apply to initial states.
		{"ACTION_CONSTRAINT StepBelow3 INVARIANT Not4", `x \in 0..2`, Initial},
		{"CONSTRAINT Below3 INVARIANT Not4", `x \in 0..1`, Step},
		{"ACTION_CONSTRAINT StartsAt0 INVARIANT Not9", `x \in 0..7`, Step},
	} {
		for _, engine := range []string{"interpret", "unroll"} {
			opts := bmctest.NewOptions(constrainedSpec, "INIT Init NEXT Next "+c.config)
			opts.Engine, opts.Solver = engine, "embedded"
			if r := Check(t.Context(), c.candidate, opts); r.Unmet != c.unmet || r.Proved != (c.unmet == "") {
				t.Errorf("%s with %s in %s: got %s (%s): %v", c.candidate, c.config, engine, r.Verdict, r.Unmet, r.Err)
			}
		}
	}
}

func TestPrintedInvariantWithConstraints(t *testing.T) {
	for _, constraints := range []string{"ACTION_CONSTRAINT StepBelow3", "CONSTRAINT Below3", "CONSTRAINT Not9 ACTION_CONSTRAINT StepBelow3"} {
		checkPrintedInvariant(t, constraints, bmctest.NewOptions(constrainedSpec, "INIT Init NEXT Next INVARIANT Not4 "+constraints))
	}
}

func TestSearchLevelIsRejected(t *testing.T) {
	opts := bmctest.NewOptions(`VARIABLE x
Init == x = 0
Next == x' = IF TLCGet("level") > 3 THEN 1 ELSE 0
Safe == x = 0`, "INIT Init NEXT Next INVARIANT Safe")
	if r := Check(t.Context(), "Safe", opts); r.Verdict != bmc.Unknown {
		t.Errorf("got %s", r.Verdict)
	}
}
