package explain_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"bmc/bmc"
	"bmc/bmc/bmctest"
	"bmc/report"
	"bmc/tla/coverpoint"
)

const invariantConfig = "INIT Init NEXT Next INVARIANT Inv CHECK_DEADLOCK FALSE"

func checkSpec(t *testing.T, spec, config string) *bmc.Result {
	t.Helper()
	opts := bmctest.NewOptions(spec, config)
	opts.Engine, opts.Explain.Timeout = "interpret", time.Minute
	return new(bmc.Check(t.Context(), opts))
}

// requireText checks that the text of r, without positions and indentation, has each of the expected parts.
func requireText(t *testing.T, r *bmc.Result, expected ...string) {
	t.Helper()
	actual := regexp.MustCompile(`(?m)^ +|  \(M\.tla.*`).ReplaceAllString(report.Text(r), "")
	for _, part := range expected {
		if !strings.Contains(actual, part) {
			t.Errorf("got:\n%s\nexpected it to contain:\n%s", actual, part)
		}
	}
}

func TestStepNames(t *testing.T) {
	const spec = `VARIABLES n, log
Init == n = 0 /\ log = 0
Add(k) == n' = n + k /\ UNCHANGED log
Never(k) == k < 0 /\ Add(k)
Bump == n' = n + 1
Commit(k) == n = 0 /\ Add(k)
Inv == n = 0
Next == `
	for next, expected := range map[string]string{
		`\E k \in {n + 2} : Never(k) \/ Add(k)`:           "Add(2)",
		`n = 0 /\ \E k \in {4} : Add(k)`:                  "Add(4)",
		`IF n > 0 THEN Add(1) ELSE Add(n + 3)`:            "Add(3)",
		`(Bump /\ UNCHANGED log) \/ Never(1)`:             "Bump",
		`(Never(n) \/ Add(n + 5)) /\ UNCHANGED log`:       "Add(5)",
		`Bump /\ log' = 1`:                                "Next",
		`Commit(7)`:                                       "Commit(7)",
		`\E k \in 9000..(20000 + n) : k = 9999 /\ Add(k)`: "Add(9999)",
	} {
		r := checkSpec(t, spec+next, invariantConfig)
		if r.Steps() != 1 || r.Trace[1].Label != expected {
			t.Fatalf("%s: expected the step %s, got:\n%s", next, expected, report.Text(r))
		}
		if !slices.ContainsFunc(coverpoint.List(r.Model, coverpoint.Action), func(p *coverpoint.Point) bool { return p.Name == r.Trace[1].Call.Name }) {
			t.Errorf("%s: coverage has no action %s", next, r.Trace[1].Call.Name)
		}
	}
}

func TestStepNamesInLongTrace(t *testing.T) {
	opts := bmctest.NewOptions(`VARIABLE n
Init == n = 0
Set(k) == n' = k
Next == \E k \in {n + 1} : Set(k)
Inv == n < 600`, invariantConfig)
	opts.Engine, opts.Bound = "interpret", bmc.Steps(600)
	trace := bmc.Check(t.Context(), opts).Trace
	if actual := []string{trace[1].Label, trace[300].Label, trace[600].Label}; !slices.Equal(actual, []string{"Set(1)", "Set", "Set(600)"}) {
		t.Errorf("got %q, expected arguments only at the ends of the trace", actual)
	}
}

func TestDeadlockByProcess(t *testing.T) {
	r := checkSpec(t, `VARIABLES at, fork
Init == at = [p \in 0..3 |-> IF p < 2 THEN "hungry" ELSE "asleep"] /\ fork = [f \in 0..1 |-> -1]
First(p) == at[p] = "hungry" /\ fork[p] = -1 /\ fork' = [fork EXCEPT ![p] = p] /\ at' = [at EXCEPT ![p] = "one"]
Second(p) == at[p] = "one" /\ fork[1 - p] = -1 /\ fork' = [f \in 0..1 |-> -1] /\ at' = [at EXCEPT ![p] = "hungry"]
Next == \E p \in 0..3 : First(p) \/ Second(p)`, "INIT Init NEXT Next")
	requireText(t, r, "A cycle of waits: Second(0) waits for fork[1 - p], which First(1) changed at step 2; Second(1) waits for fork[1 - p], which First(0) changed at step 1.\nSecond(0): FALSE fork[1 - p] = -1",
		"at[p] = \"asleep\"\nno action starts from this value, for p = 2, p = 3")
	if len(r.Why.Reasons) != 3 {
		t.Errorf("got %d reasons, expected one for each waiting process and one for the others", len(r.Why.Reasons))
	}
}

func TestExhaustedBoundIsNoWait(t *testing.T) {
	r := checkSpec(t, `VARIABLES isUp, crashes
Init == isUp = <<TRUE, TRUE>> /\ crashes = 0
Crash(i) == isUp[i] /\ crashes < 1 /\ crashes' = crashes + 1 /\ isUp' = [isUp EXCEPT ![i] = FALSE]
Next == Crash(1) \/ Crash(2)`, "INIT Init NEXT Next")
	requireText(t, r, "at step 1:\nCrash(2): FALSE crashes < 1")
}

func TestFailedCall(t *testing.T) {
	const spec = `VARIABLE n
Init == n = 3
Take(k) == n' = n - k /\ Assert(n' >= 0, "negative")
Divide(k) == n' = 6 \div (n - k)
Next == `
	requireText(t, checkSpec(t, spec+`n > 0 /\ \E k \in {1, n + 1} : Take(k)`, "INIT Init NEXT Next"),
		"FALSE n' >= 0\nn' = -1", "an Assert in Take(4) fails in an initial state")
	requireText(t, checkSpec(t, spec+`\E k \in {1, n} : Divide(k)`, "INIT Init NEXT Next"),
		"Divide(3) cannot be evaluated in an initial state", "n - k = 0")
}

func TestLasso(t *testing.T) {
	const spec = `VARIABLES job, ticks
vars == <<job, ticks>>
Init == job = [w \in 1..2 |-> "idle"] /\ ticks = 0
Submit(w) == w = 2 /\ job[w] = "idle" /\ job' = [job EXCEPT ![w] = "queued"] /\ UNCHANGED ticks
Run(w) == job[w] = "queued" /\ job' = [job EXCEPT ![w] = "done"] /\ UNCHANGED ticks
Lose(w) == job[w] = "queued" /\ job' = [job EXCEPT ![w] = "lost"] /\ UNCHANGED ticks
Tick == ticks' = 1 /\ UNCHANGED job
Reliable == Init /\ [][Tick \/ \E w \in 1..2 : Submit(w) \/ Run(w)]_vars
Lossy == Init /\ [][Tick \/ \E w \in 1..2 : Submit(w) \/ Run(w) \/ Lose(w)]_vars /\ \A w \in 1..2 : WF_vars(Run(w))
Finishes == \A w \in 1..2 : job[w] = "queued" ~> job[w] = "done"`
	requireText(t, checkSpec(t, spec, "SPECIFICATION Reliable PROPERTY Finishes"), "Fairness helps: Finishes is proved with weak fairness of Run.", "for w = 2: FALSE",
		`job[w] = "queued" is true at step 1, and job[w] = "done" is false at step 1 and at every later step`)
	requireText(t, checkSpec(t, spec, "SPECIFICATION Lossy PROPERTY Finishes"), "Fairness does not help: Finishes is still violated with weak fairness of Tick.",
		"for w = 2: TRUE WF_vars(Run(w))\nit is never enabled in the loop\nRun(2): FALSE job[w] = \"queued\"\njob[w] = \"lost\" (since step 2)")
}

func TestLostUpdateRace(t *testing.T) {
	r := checkSpec(t, `VARIABLES pc, copy, total
Init == pc = [t \in 1..2 |-> "read"] /\ copy = [t \in 1..2 |-> 0] /\ total = 0
Read(t) == pc[t] = "read" /\ copy' = [copy EXCEPT ![t] = total] /\ pc' = [pc EXCEPT ![t] = "write"] /\ UNCHANGED total
Write(t) == pc[t] = "write" /\ total' = copy[t] + 1 /\ pc' = [pc EXCEPT ![t] = "done"] /\ UNCHANGED copy
Next == \E t \in 1..2 : Read(t) \/ Write(t)
Inv == (\A t \in 1..2 : pc[t] = "done") => total = 2`, invariantConfig)
	requireText(t, r, "if step 3, Write(1), comes before step 2, Read(2), the same steps do not fail.")
	for _, race := range r.Causes.Races {
		if first, second := r.Trace[race.First].Call, r.Trace[race.Second].Call; first.Name != "Read" || second.Name != "Write" || first.Args[0] == second.Args[0] {
			t.Errorf("%s and %s do not race", first.FormatLabel(), second.FormatLabel())
		}
	}
}

func TestSendDoesNotRaceWithItsReceipt(t *testing.T) {
	r := checkSpec(t, `VARIABLES net, got
Init == net = {} /\ got = {}
Send(node) == net' = net \cup {node} /\ UNCHANGED got
Receive == \E m \in net : got' = got \cup {m} /\ UNCHANGED net
Next == Send(1) \/ Send(2) \/ Receive
Inv == got # {1, 2}`, invariantConfig)
	if r.Steps() != 4 || r.Causes != nil && len(r.Causes.Races) > 0 {
		t.Errorf("expected 4 steps and no race, got:\n%s", report.Text(r))
	}
}
