package scheduler_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"bmc/encode/spectest"
	"bmc/engine"
	"bmc/engine/registry"
	"bmc/engine/replay"
	"bmc/engine/scheduler"
	"bmc/internal/testenv"
	"bmc/solver"
	"bmc/tla/ir"
	"bmc/tla/tlatest"
)

var (
	specCount = flag.Int("specs", 40, "the number of generated specs to compare")
	firstSeed = flag.Uint64("seed", 1, "the seed of the first generated spec")
)

var causeNames = map[engine.Cause]string{
	engine.StepAssertion: "assertion", engine.StepError: "error", engine.ConstraintError: "constraint error",
	engine.CheckError: "check error", engine.Violation: "violation", engine.Deadlock: "deadlock",
}

// selection names an engine and a solver.
type selection struct{ Engine, Solver string }

// runEngine runs the engine that opts names, replays its failure, and returns the verdict as text.
func runEngine(t *testing.T, model *ir.Model, bound int, opts selection) (string, scheduler.Answer) {
	t.Helper()
	backend, err := solver.Find(opts.Solver)
	if err != nil {
		t.Fatal(err)
	}
	return searchAndConfirm(t, registry.Engines.Select(opts.Engine), model, engine.Task{Bound: bound, Solver: backend})
}

// searchAndConfirm is runEngine for any engines and task.
func searchAndConfirm(t *testing.T, engines engine.Registry, model *ir.Model, task engine.Task) (string, scheduler.Answer) {
	t.Helper()
	task.Workers, task.Depths = 2, &engine.DepthTracker{}
	answer, err := scheduler.Run(t.Context(), engines, model, task)
	switch {
	case err != nil:
		return "unknown: " + err.Error(), answer
	case answer.Failure == nil:
		return "ok", answer
	}
	confirmed, err := replay.Confirm(t.Context(), model, answer.Failure)
	if err != nil {
		return "no replay: " + err.Error(), answer
	}
	failure := confirmed.Failure
	return fmt.Sprintf("%s %d at %d", causeNames[failure.Cause], failure.Check, failure.Depth()), answer
}

// TestEnginesAgree compares each engine's verdict and shortest depth with the evaluator's on generated specs.
func TestEnginesAgree(t *testing.T) {
	verdictCounts, unknownCount := map[string]int{}, 0
	for seed := *firstSeed; seed < *firstSeed+uint64(*specCount); seed++ {
		spec := spectest.New(seed).GenerateBehaviorSpec()
		model, err := spec.Load(t.Context())
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		const bound = 4
		expected, reference := runEngine(t, model, bound, selection{Engine: "interpret", Solver: "embedded"})
		verdictCounts[strings.Fields(expected)[0]]++
		for _, name := range []string{"bfs", "unroll", "ic3", "auto"} {
			actual, answer := runEngine(t, model, bound, selection{Engine: name, Solver: "embedded"})
			if strings.HasPrefix(actual, "unknown") && !strings.Contains(actual, engine.ErrInternal.Error()) {
				unknownCount++
				t.Logf("seed %d, %s: %s", seed, name, actual)
			} else if actual != expected || expected == "ok" && name == "bfs" && !slices.Equal(answer.Levels, reference.Levels) {
				module, _ := spec.Files()
				t.Errorf("seed %d: %s gives %s %v, the evaluator %s %v\n%s", seed, name, actual, answer.Levels, expected, reference.Levels, module)
			}
		}
	}
	t.Log(verdictCounts, unknownCount, "unknown")
	if unknownCount*10 > *specCount {
		t.Errorf("%d answers are unknown", unknownCount)
	}
}

func loadModel(t *testing.T, body, config string) *ir.Model {
	t.Helper()
	return tlatest.Load(t, "\nEXTENDS Integers, Sequences, FiniteSets, TLC\n"+body, "INIT Init NEXT Next "+config).Model
}

type testCase struct {
	name, body, config string
	bound              int
	expected           string
}

func (e testCase) check(t *testing.T, opts selection) {
	t.Helper()
	if actual, _ := runEngine(t, loadModel(t, e.body, e.config), e.bound, opts); actual != e.expected && (!strings.HasPrefix(actual, "unknown") || !strings.Contains(actual, e.expected)) {
		t.Errorf("%s, %s: actual %q, expected %q", e.name, opts.Engine, actual, e.expected)
	}
}

// TestWidening covers values that the initial sampling does not reach, so that only a domain overflow reveals them.
func TestWidening(t *testing.T) {
	for _, e := range []testCase{
		{"a value kind beyond the sampled depth", `VARIABLES n, box
Init == n = 0 /\ box = 0
Next == n' = n + 1 /\ box' = IF n < 70 THEN 0 ELSE IF n = 70 THEN <<>> ELSE Append(box, {n})
Inv == n < 71 \/ Len(box) < 2`, "INVARIANT Inv", 80, "violation 0 at 73"},
		{"a field that is missing only late", `VARIABLES n, r
Init == n = 0 /\ r \in {[a |-> 1, b |-> 1], [a |-> 1, c |-> 1]}
Next == n' = n + 1 /\ r' = IF n < 70 THEN r ELSE [b |-> 1, c |-> 1]
Inv == "a" \in DOMAIN r`, "INVARIANT Inv", 80, "violation 0 at 71"},
		{"the subsets of a small set over a large domain", `VARIABLES s, picked
Init == s = {} /\ picked = {}
Next == \/ s' = {(n + 7) % 30 : n \in s} \cup (IF Cardinality(s) < 5 THEN {0} ELSE {}) /\ UNCHANGED picked
        \/ Cardinality(s) = 5 /\ picked = {} /\ picked' \in SUBSET s /\ UNCHANGED s
Inv == picked # {5, 12, 19, 26, 3}`, "INVARIANT Inv", 20, "violation 0 at 11"},
		{"an operator that needs a case split", `VARIABLES s, q
InOrder(set) == CHOOSE f \in [1..Cardinality(set) -> set] : \A i \in 2..Cardinality(set) : f[i - 1] > f[i]
Init == s = {} /\ q = <<>>
Next == \E n \in 1..9 : s' = {n} \cup {m \in s : m = n + 2} /\ q' = InOrder(s)
Inv == q # <<9, 7>>`, "INVARIANT Inv", 5, "violation 0 at 3"},
		{"deep recursion", `VARIABLE n
RECURSIVE Down(_)
Down(k) == IF k % 13 = 0 THEN 0 ELSE 1 + Down(k + 1)
Init == n = 13
Next == n' = n - 1
Inv == Down(n) < 12`, "INVARIANT Inv", 12, "violation 0 at 12"},
		{"a recursion that continues after a definite error", `VARIABLE s
RECURSIVE Scan(_)
Scan(i) == CASE i > Len(s) -> TRUE [] s[i] < 0 -> FALSE [] OTHER -> Scan(i + 1)
Init == s = <<>>
Next == Len(s) < 2 /\ s' = Append(s, 1)
Inv == Scan(1)`, "INVARIANT Inv", 5, "deadlock 0 at 2"},
		{"a large count", `VARIABLE s
Init == s = {}
Next == s' = s \cup {Cardinality(s)}
Inv == Cardinality(s) < 30`, "INVARIANT Inv", 40, "violation 0 at 30"},
		{"no initial state", `VARIABLE x
Init == x \in 1..3 /\ x > 5
Next == x' = x`, "", 3, engine.ErrNoInitialState.Error()},
		{"an error in a lazy filter", `VARIABLE f
Init == f \in {g \in UNION {[1..n -> 0..2] : n \in 1..4} : 4 \div g[1] > 1}
Next == f' = f`, "", 3, "error 0 at 0"},
		{"a lazy filter that would fail on other elements", `VARIABLE f
Init == f = <<1>>
Next == f' = <<3 - f[1]>>
Inv == f \in {g \in UNION {[1..n -> 0..2] : n \in 0..2} : 4 \div g[1] > 1}`, "INVARIANT Inv", 3, "ok"},
		{"an error in Init", `VARIABLE x
Init == \E n \in 0..2 : x = 6 \div n
Next == x' = x`, "", 3, "error 0 at 0"},
	} {
		for _, name := range []string{"bfs", "unroll", "ic3", "auto"} {
			e.check(t, selection{Engine: name, Solver: "embedded"})
		}
	}
}

func TestLargeChoices(t *testing.T) {
	for _, e := range []testCase{
		{"one function among many", `VARIABLE f
Init == f \in [1..30 -> 0..3] /\ \A i \in 1..30 : f[i] = (i * i) % 4
Next == \E s \in SUBSET (1..30) : f' = [i \in 1..30 |-> IF i \in s THEN 2 ELSE f[i]]
Inv == \E i \in 1..30 : f[i] # 2 * (i % 2)`, "INVARIANT Inv", 3, "violation 0 at 1"},
		{"a rare enabling choice", `VARIABLE s
Init == s = {3, 17}
Next == \E t \in SUBSET (1..20) : t = s /\ t # {} /\ s' = t \ {CHOOSE x \in t : TRUE}`, "", 5, "deadlock 0 at 2"},
		{"an enabling choice among some that overflow", `VARIABLE x
Init == x = 0
Next == \E s \in SUBSET (1..30) : x = 0 /\ Cardinality(s) = 3 /\ x' = 1`, "", 5, "deadlock 0 at 1"},
		{"a set too large to enumerate", `VARIABLE s
Init == s = {}
Next == s' = s
Inv == \A t \in SUBSET (1..100) : t # s \cup {101}`, "INVARIANT Inv", 1, "M.tla:6:17: this expression is too large to encode: SUBSET (1..100)"},
		{"a nonterminating recursion that branches", `VARIABLE x
RECURSIVE F(_)
F(n) == F(n + 1) + F(n + 2)
Init == x = 0
Next == x' = F(x)`, "", 2, "the recursion of F exceeds the depth limit"},
		{"a sum of wide integers without Z3", `VARIABLES a, b, c
Init == a = 1000000 /\ b = 0 /\ c = 0
Next == \E m, n \in Nat : m + n <= a /\ a' = a - m - n /\ b' = b + m /\ c' = c + n
Inv == a + b + c = 1000000`, "INVARIANT Inv", 5, "install z3"},
		{"integers without Z3", `VARIABLE x
Init == x = 0
Next == \E n \in Nat : x' = x + n`, "", 2, "install z3"},
	} {
		e.check(t, selection{Engine: "unroll", Solver: "embedded"})
	}
}

func TestFilteredSubsetChoice(t *testing.T) {
	for _, e := range []testCase{
		{"a selective filter", `VARIABLE s
Init == s = 1..24
Next == \E part \in SUBSET s : (\A n \in part : n % 8 = 0) /\ s' = s \ part
Inv == s \cap {8, 16, 24} # {16}`, "INVARIANT Inv", 3, "violation 0 at 1"},
		{"an error in the filter", `VARIABLE s
Init == s = 0..3
Next == \E part \in SUBSET s : (\A n \in part : 6 \div n = 3) /\ s' = s \ part`, "", 3, "error 0 at 1"},
	} {
		e.check(t, selection{Engine: "interpret", Solver: "embedded"})
	}
}

func TestWideIntegers(t *testing.T) {
	testenv.RequireProgram(t, "z3")
	for _, e := range []testCase{
		{"division rounds down", `VARIABLES x, d
Init == x \in -100000..100000 /\ d \in {-7, 7}
Next == UNCHANGED <<x, d>>
Inv == LET r == x - d * (x \div d) IN IF d > 0 THEN r = x % d ELSE r \in -6..0`, "INVARIANT Inv", 1, "ok"},
		{"a rare zero divisor", `VARIABLE x
Init == x = 1
Next == \E n \in Nat : x' = 10 \div (n - 123456)`, "", 2, "error 0 at 1"},
		{"amounts in a set of messages", `VARIABLES sent, total
Init == sent = {} /\ total = 0
Next == \/ \E n \in 1..1000000 : Cardinality(sent) < 2 /\ sent' = sent \cup {[amount |-> n]} /\ UNCHANGED total
        \/ \E m \in sent : total' = total + m.amount /\ sent' = sent \ {m}
Inv == total # 1999999`, "INVARIANT Inv", 6, "violation 0 at 4"},
		{"amounts as keys of a bag", `VARIABLE bag
Init == bag = <<>>
Next == \E n \in Nat : bag' = IF -n \in DOMAIN bag THEN [bag EXCEPT ![-n] = @ + 1] ELSE bag @@ (-n :> 1)
Inv == \A k \in DOMAIN bag : k # -777777 \/ bag[k] < 3`, "INVARIANT Inv", 4, "violation 0 at 3"},
		{"the greater of two clocks", `VARIABLES a, b
Max(s) == CHOOSE x \in s : \A y \in s : x >= y
Init == a \in Nat /\ b \in Nat
Next == a' = Max({a, b}) + 1 /\ b' = a
Inv == Max({a, b}) >= a`, "INVARIANT Inv", 4, "ok"},
		{"a deadlock for every amount", `VARIABLE left
Init == left = 5000
Next == \E n \in Nat : n >= 2000 /\ n <= left /\ left' = left - n`, "", 4, "deadlock 0 at 1"},
		{"no deadlock", `VARIABLE x
Init == x \in Nat
Next == \E n \in Nat : n > x /\ x' = n`, "", 3, "ok"},
	} {
		e.check(t, selection{Engine: "unroll", Solver: "z3"})
	}
}
