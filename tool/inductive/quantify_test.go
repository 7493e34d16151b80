package inductive

import (
	"strings"
	"testing"

	"bmc/bmc"
	"bmc/bmc/bmctest"
)

const tokenSpec = `CONSTANTS Nodes, Nobody
VARIABLES holder, busy, wire
Init == holder = Nobody /\ busy = [n \in Nodes |-> FALSE] /\ wire = {}
Take(n) == holder = Nobody /\ wire = {} /\ holder' = n /\ UNCHANGED <<busy, wire>>
Work(n) == holder = n /\ busy' = [busy EXCEPT ![n] = ~@] /\ UNCHANGED <<holder, wire>>
Send(n, m) == holder = n /\ n # m /\ ~busy[n] /\ holder' = Nobody /\ wire' = {[from |-> n, to |-> m]} /\ UNCHANGED busy
Receive == \E m \in wire : holder' = m.to /\ wire' = {} /\ UNCHANGED busy
Next == Receive \/ \E n \in Nodes : Take(n) \/ Work(n) \/ \E m \in Nodes : Send(n, m)
Mutex == \A n, m \in Nodes : busy[n] /\ busy[m] => n = m
First == CHOOSE n \in Nodes : TRUE
OnlyFirst == Take(First) \/ Work(First)
OthersIdle == \A n \in Nodes \ {First} : ~busy[n]`

func TestRewrittenInvariantIsACandidate(t *testing.T) {
	for config, expected := range map[string]string{
		"NEXT Next INVARIANT Mutex":           `\A n \in Nodes : busy[n] = TRUE => holder = n`,
		"NEXT OnlyFirst INVARIANT OthersIdle": `LET nn == CHOOSE element_ \in Nodes \ {First} : TRUE`,
	} {
		opts := bmctest.NewOptions(tokenSpec, "CONSTANTS Nodes = {n1, n2, n3} Nobody = nobody INIT Init "+config)
		opts.Bound, opts.ShowInvariant = bmc.Unbounded(), true
		invariant := bmc.Check(t.Context(), opts).Invariant
		RewriteInvariant(t.Context(), invariant, opts)
		candidate := `/\ ` + strings.Join(invariant.Conjuncts, "\n/\\ ")
		opts.ShowInvariant = false
		if r := Check(t.Context(), candidate, opts); !r.Proved || !strings.Contains(candidate, expected) {
			t.Errorf("%s: %s (%s): %v, expected a proof by a candidate with %s:\n%s", config, r.Verdict, r.Unmet, r.Err, expected, candidate)
		}
	}
}

func TestCandidateWithBoundedSequence(t *testing.T) {
	opts := bmctest.NewOptions(`VARIABLE q
Init == q = <<>>
Next == IF Len(q) < 2 THEN \E v \in {"a", "b"} : q' = Append(q, v) ELSE q' = Tail(q)
Short == Len(q) # 3`, "INIT Init NEXT Next INVARIANT Short")
	for bound, expected := range map[string]Obligation{
		"Len(q) <= 2": "", "3 > Len(q)": "", `Len(q) \in 0..2`: "", "Len(q) < 2": Step, "Len(q) <= 3": Sufficient,
	} {
		if r := Check(t.Context(), `q \in Seq({"a", "b"}) /\ `+bound, opts); r.Unmet != expected || r.Proved != (expected == "") {
			t.Errorf("%s: %s (%s): %v, expected %q", bound, r.Verdict, r.Unmet, r.Err, expected)
		}
	}
}
