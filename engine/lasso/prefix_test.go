package lasso_test

import (
	"errors"
	"strings"
	"testing"

	"bmc/bmc"
	"bmc/bmc/bmctest"
	"bmc/engine/lasso"
)

// forkSpec counts from 0 to 29 and stops. At 1 it can also jump to the trap 40, and at 4 to 50, which leads back to 5.
const forkSpec = `VARIABLE x
Up == x < 29 /\ x' = x + 1
Trap == x = 1 /\ x' = 40
Detour == (x = 4 /\ x' = 50) \/ (x = 50 /\ x' = 5)
Next == Up \/ Trap \/ Detour
Safe == x = 0 /\ [][Next]_x
Fair == Safe /\ WF_x(Next)
Guarded == Safe /\ WF_x(x # 40 /\ Next)
Ends == Safe /\ []<>(x = 29)
`

func TestBadPrefixes(t *testing.T) {
	const fair, ends = "SPECIFICATION Fair PROPERTY P ", "SPECIFICATION Ends PROPERTY P "
	for _, c := range []testCase{
		{"a constant guard", `P == 1 < 2 => [](x # 3)`, fair, "13 P 3", false},
		{"a state guard", `P == x = 0 => [](x # 3)`, fair, "13 P 3", false},
		{"a false state guard", `P == x = 1 => [](x # 3)`, fair, "ok", false},
		{"nested always", `P == [](x = 2 => [](x < 4))`, fair, "13 P 4", false},
		{"a nested action", `P == [](x = 2 => [][x' = x + 1]_x)`, fair, "13 P 5", false},
		{"a negated eventuality", `P == ~<>(x = 2 /\ <><<Detour>>_x)`, fair, "13 P 5", false},
		{"a disjunction", `P == [](x # 2) \/ [](x # 50)`, fair, "13 P 5", false},
		{"an existential", `P == \E n \in 2..3 : [](x # n)`, fair, "13 P 3", false},
		{"a conjunction with liveness", `P == [](x = 2 => ([](x # 4) /\ <>(x = 29)))`, fair, "13 P 4", false},
		{"a disjunction with liveness", `P == [](x # 2) \/ <>(x = 29)`, fair, "ok", false},
		{"the initial state", `P == (x = 1 /\ <>(x = 2)) \/ x = 2`, fair, "13 P 0", false},
		{"no fairness", `P == x = 0 => [](x # 3)`, "SPECIFICATION Safe PROPERTY P", "13 P 3", false},
		{"guarded fairness", `P == x = 0 => [](x # 3)`, "SPECIFICATION Guarded PROPERTY P", "13 P 3", false},
		{"a continuation outside a constraint", "C == x < 9  P == x = 0 => [](x # 3)", fair + "CONSTRAINT C", "13 P 3", false},
		{"a prefix outside a constraint", "C == x < 3  P == x = 0 => [](x # 3)", fair + "CONSTRAINT C", "ok", false},

		{"a continuation beyond the bound", `P == x = 0 => [](x # 3)`, ends, "13 P 3", false},
		{"no fair continuation", `P == x = 0 => [](x # 40)`, ends, "ok", false},
		{"a longer prefix that continues", `P == x = 0 => [](x < 40)`, ends, "13 P 5", false},
		{"a shorter prefix of a later property", `P == x = 0 => [](x < 40)  Q == x = 0 => [](x # 4)`, ends + "Q", "13 Q 4", false},
		{"an invariant between two prefixes", `P == x = 0 => [](x < 40)  I == x # 4`, ends + "INVARIANT I", "12 I 4", false},
		{"an assumption that the prefix satisfies", `S == Fair /\ <>(x = 2)  P == x = 0 => [](x < 4)`, "SPECIFICATION S PROPERTY P", "13 P 4", false},
		{"fairness of an action outside Next", `S == Fair /\ WF_x(x = 40 /\ x' = 41)  P == x = 0 => [](x # 40)`, "SPECIFICATION S PROPERTY P", "ok", false},
	} {
		c.checkAllEngines(t, bmctest.NewOptions(forkSpec+c.body, c.config+" CHECK_DEADLOCK FALSE"))
	}
}

func TestBadPrefixBeyondBound(t *testing.T) {
	opts := bmctest.NewOptions(forkSpec+`P == x = 0 => [](x < 40)`, "SPECIFICATION Ends PROPERTY P CHECK_DEADLOCK FALSE")
	opts.Bound = bmc.Steps(4)
	if r := bmc.Check(t.Context(), opts); r.Verdict != bmc.OK || r.Proved || r.Depth != 4 {
		t.Errorf("%s, depth %d, proved %t", formatResult(r), r.Depth, r.Proved)
	}
}

func TestUndecidedContinuation(t *testing.T) {
	const counter = `VARIABLE x
Spec == x = 0 /\ [][x' = x + 1]_x /\ []<><<x' = x + 1>>_x
P == x = 0 => [](x # 2)
Low == x < 5`
	for config, expected := range map[string]string{"": "no fair lasso was found", "CONSTRAINT Low": "none within CONSTRAINT Low"} {
		r := bmc.Check(t.Context(), bmctest.NewOptions(counter, "SPECIFICATION Spec PROPERTY P "+config))
		if actual := formatResult(r); r.Verdict != bmc.Unknown || !strings.Contains(actual, "violates P at step 2") || !strings.Contains(actual, expected) {
			t.Errorf("%q: got %s", config, actual)
		}
	}
}

func TestNoFairBehavior(t *testing.T) {
	const definitions = `Never == Safe /\ []<>(x = 7)
Low == x < 2
Inside == x < 9
Negative == x < 0
Rising == x' > x /\ x' < 9
`
	for config, expected := range map[string]string{
		"Weak CONSTRAINT Low":           "within CONSTRAINT Low",
		"Safe CONSTRAINT Negative":      "within CONSTRAINT Negative",
		"Weak ACTION_CONSTRAINT Rising": "within ACTION_CONSTRAINT Rising",
		"Strong CONSTRAINT Inside":      "within CONSTRAINT Inside",
		"Never":                         "the fairness conditions of Never",
	} {
		for _, name := range []string{"auto", "interpret", "ic3"} {
			opts := bmctest.NewOptions(cyclicCounterSpec+definitions, "PROPERTY Off CHECK_DEADLOCK FALSE SPECIFICATION "+config)
			opts.Engine, opts.Solver, opts.Bound = name, "embedded", bmc.Unbounded()
			r := bmc.Check(t.Context(), opts)
			if r.Verdict != bmc.Unknown || r.Proved || !errors.Is(r.Err, lasso.ErrNoFairBehavior) || !strings.Contains(r.Err.Error(), expected) {
				t.Errorf("%s with %s: got %s", config, name, formatResult(r))
			}
		}
	}
}

func TestRecursiveOperators(t *testing.T) {
	const definitions = `RECURSIVE InOrder(_), Nest(_, _), AllFair(_)
InOrder(s) == IF s = <<>> THEN TRUE ELSE <>(x = Head(s) /\ InOrder(Tail(s)))
Nest(n, F) == IF n = 0 THEN F ELSE [](x = n => Nest(n - 1, F))
Act(i) == IF i = 1 THEN Turn ELSE Push
AllFair(S) == S = {} \/ LET i == CHOOSE j \in S : TRUE IN SF_x(Act(i)) /\ AllFair(S \ {i})
`
	const strong = "SPECIFICATION Strong PROPERTY P"
	for _, c := range []testCase{
		{"satisfied", `P == InOrder(<<1, 2, 9>>)`, strong, "ok", false},
		{"violated", `P == InOrder(<<1, 9, 2>>)`, strong, "13 P 3 loop 3", false},
		{"a temporal argument", `P == Nest(1, <>(x = 3))`, strong, "13 P 3 loop 3", false},
		{"a local operator", `P == LET RECURSIVE From(_)  From(n) == n = 3 \/ <>(x = n /\ From(n + 1)) IN From(0)`, strong, "ok", false},
		{"fairness", `S == Safe /\ AllFair({1, 2})`, "SPECIFICATION S PROPERTY Off", "ok", false},
	} {
		c.checkAllEngines(t, bmctest.NewOptions(cyclicCounterSpec+definitions+c.body, c.config+" CHECK_DEADLOCK FALSE"))
	}
	unbounded := cyclicCounterSpec + `RECURSIVE Reach(_)  Reach(n) == IF x = n THEN TRUE ELSE <>Reach(n + 1)  P == Reach(0)`
	if actual := formatResult(bmc.Check(t.Context(), bmctest.NewOptions(unbounded, strong))); !strings.Contains(actual, "must end at a constant condition") {
		t.Errorf("a recursion that depends on the state: got %s", actual)
	}
}
