package lasso_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"bmc/bmc"
	"bmc/bmc/bmctest"
	"bmc/engine"
	"bmc/engine/enginetest"
	"bmc/engine/lasso/graph"
	"bmc/engine/lasso/monitor"
	"bmc/engine/replay"
	"bmc/engine/scheduler"
	"bmc/tla/eval"
	"bmc/tla/temporal"
	"bmc/tla/value"
)

// cyclicCounterSpec counts modulo 4, and can leave the cycle from 2 to 9.
const cyclicCounterSpec = `VARIABLE x
Turn == x < 4 /\ x' = (x + 1) % 4
Push == x = 2 /\ x' = 9
Safe == x = 0 /\ [][Turn \/ Push]_x
Weak == Safe /\ WF_x(Turn) /\ WF_x(Push)
Strong == Safe /\ WF_x(Turn) /\ SF_x(Push)
Off == <>(x = 9)
`

// formatResult formats the exit code, property, step count and loop index of r.
func formatResult(r bmc.Result) string {
	switch loop, loops := r.Loop(); {
	case loops:
		return fmt.Sprintf("%d %s %d loop %d", r.Exit, r.Property, r.Steps(), loop)
	case r.Failure != nil:
		return fmt.Sprintf("%d %s %d", r.Exit, r.Property, r.Steps())
	case r.Err != nil:
		return fmt.Sprintf("%d %v", r.Exit, r.Err)
	}
	return "ok"
}

type testCase struct {
	name, body, config, expected string
	// explicitOnly marks a case that the circuit engines answer with unknown.
	explicitOnly bool
}

func (e testCase) checkAllEngines(t *testing.T, opts bmc.Options) {
	engines := []string{"auto", "interpret", "bfs", "unroll", "ic3"}
	if e.explicitOnly {
		engines = engines[:2]
	}
	for _, opts.Engine = range engines {
		opts.Solver, opts.Bound = "embedded", bmc.Unbounded()
		if opts.Engine == "unroll" {
			opts.Bound = bmc.Steps(8)
		}
		if actual := formatResult(bmc.Check(t.Context(), opts)); actual != e.expected {
			t.Errorf("%s: %s gives %q, not %q", e.name, opts.Engine, actual, e.expected)
		}
	}
}

func TestVerdicts(t *testing.T) {
	const weak, strong = "SPECIFICATION Weak PROPERTY P ", "SPECIFICATION Strong PROPERTY P "
	for _, e := range []testCase{
		{"no fairness", "", "SPECIFICATION Safe PROPERTY Off", "13 Off 0 loop 0", false},
		{"weak fairness", "", "SPECIFICATION Weak PROPERTY Off", "13 Off 4 loop 0", false},
		{"strong fairness", "", "SPECIFICATION Strong PROPERTY Off", "ok", false},
		{"stuttering where nothing is enabled", "P == []<>(x = 0)", strong, "13 P 3 loop 3", false},
		{"leads to", `P == \A n \in 0..1 : x = n ~> x = 2`, weak, "ok", false},
		{"one element of a quantifier", `P == \A n \in 0..2 : x = n ~> x = n + 1`, weak, "13 P 3 loop 3", false},
		{"an existential", `P == \E n \in {3, 9} : []<>(x = n)`, weak, "ok", false},
		{"a conditional", `P == IF x = 0 THEN <>(x = 2) ELSE []FALSE`, weak, "ok", false},
		{"an operator on formulas", "Often(F) == []<>F\nP == Often(x > 2)", weak, "ok", false},
		{"finitely many steps", "P == <>[][FALSE]_x", weak, "13 P 4 loop 0", false},
		{"infinitely many steps", "P == []<><<Turn>>_x", strong, "13 P 3 loop 3", false},
		{"fairness as a property", "P == SF_x(Push)", weak, "13 P 4 loop 0", false},
		{"a stem that repeats a state", "P == [](x = 3 => [](x # 9))", strong, "13 P 7", false},
		{"a temporal assumption", `S == Safe /\ Off  P == <>(x = 2)`, "SPECIFICATION S PROPERTY P", "ok", false},

		{"a loop within a constraint", "C == x < 9", "SPECIFICATION Weak PROPERTY Off CONSTRAINT C", "13 Off 4 loop 0", false},
		{"a loop within some levels", `C == TLCGet("level") <= 4`, "SPECIFICATION Weak PROPERTY Off CONSTRAINT C", "13 Off 4 loop 0", true},
		{"a loop beyond them", `C == TLCGet("level") < 4`, "SPECIFICATION Weak PROPERTY Off CONSTRAINT C",
			"3 Off holds vacuously: no fair behavior exists within CONSTRAINT C; relax it, or put the limit in the actions", true},
		{"a fair behavior within a constraint", "C == x < 9  P == []<>(x = 0)", weak + "CONSTRAINT C", "ok", false},

		{"a shorter invariant", "I == x # 3", "SPECIFICATION Weak PROPERTY Off INVARIANT I", "12 I 3", false},
		{"a longer invariant", "I == x # 1", "SPECIFICATION Safe PROPERTY Off INVARIANT I", "13 Off 0 loop 0", false},
		{"an invariant as long", "I == x # 9  P == []<>(x = 0)", strong + "INVARIANT I", "12 I 3", false},
		{"a later safety property", "Q == [](x # 9)  P == []<>(x = 0)", strong + "Q", "13 P 3 loop 3", false},
		{"an earlier one", "P == [](x # 9)  Q == []<>(x = 0)", strong + "Q", "12 P 3", false},
		{"the shorter of two lassos", "P == Off  Q == []<>(x = 0)", weak + "Q", "13 Q 3 loop 3", false},
		{"deadlock comes last", "P == []<>(x = 0)", strong + "CHECK_DEADLOCK TRUE", "13 P 3 loop 3", false},
		{"a shorter deadlock", "P == Off", weak + "CHECK_DEADLOCK TRUE", "11  3", false},

		{"an error in a predicate", `P == []<>(6 \div (2 - x) > 0)`, weak, "75 P 2", true},
		{"an error in an action", `P == []<><<6 \div (2 - x') > 0>>_x`, weak, "75 P 2", true},
		{"a lasso before an error", `P == <>(6 \div (1 - x) = 0)`, "SPECIFICATION Safe PROPERTY P", "13 P 0 loop 0", true},
		{"an Assert in a fair action", `A == Assert(x < 2, "no") /\ Turn  S == x = 0 /\ [][A]_x /\ WF_x(A)`, "SPECIFICATION S PROPERTY Off", "14  2", true},
	} {
		if !strings.Contains(e.config, "DEADLOCK") {
			e.config += " CHECK_DEADLOCK FALSE"
		}
		e.checkAllEngines(t, bmctest.NewOptions(cyclicCounterSpec+e.body, e.config))
	}
}

// An instance's ENABLED is about its own variables, so its fairness is not that of the substituted action.
func TestRefinementWithFairness(t *testing.T) {
	const each = `
At(n) == INSTANCE Once WITH done <- IF x >= n THEN 1 ELSE 0
Each == \A n \in {8, 9} : At(n)!Spec`
	for _, e := range []testCase{
		{"satisfied", `Strong PROPERTY P`, `IF x = 9 THEN 1 ELSE 0`, "ok", false},
		{"violated", `Weak PROPERTY P`, `IF x = 9 THEN 1 ELSE 0`, "13 P 4 loop 0", false},
		{"a constant", `Strong PROPERTY P`, `0`, "13 P 3 loop 3", false},
		{"a name", `Weak PROPERTY P`, `Bit`, "13 P 4 loop 0", false},
		{"a parameter, satisfied", `Strong PROPERTY Each`, `0`, "ok", false},
		{"a parameter, violated", `Weak PROPERTY Each`, `0`, "13 Each 4 loop 0", false},
	} {
		opts := bmctest.NewOptions(cyclicCounterSpec+"Bit == x \\div 9\nI == INSTANCE Once WITH done <- "+e.config+"\nP == I!Spec"+each, "CHECK_DEADLOCK FALSE SPECIFICATION "+e.body)
		opts.FS.(fstest.MapFS)["Once.tla"] = &fstest.MapFile{Data: []byte(`---- MODULE Once ---- VARIABLE done
Finish == LET was == done IN was = 0 /\ done' = 1
Spec == done = 0 /\ [][Finish]_done /\ WF_done(Finish)
====`)}
		e.checkAllEngines(t, opts)
	}
}

func TestBoundBelowLassoLength(t *testing.T) {
	for _, name := range []string{"auto", "interpret", "bfs", "unroll", "ic3"} {
		opts := bmctest.NewOptions(cyclicCounterSpec+"P == [](x = 3 => [](x # 9))", "SPECIFICATION Strong PROPERTY P CHECK_DEADLOCK FALSE")
		opts.Engine, opts.Solver, opts.Bound = name, "embedded", bmc.Steps(6)
		if r := bmc.Check(t.Context(), opts); r.Verdict != bmc.OK || r.Proved || r.Depth != 6 {
			t.Errorf("%s: %s, depth %d, proved %t", name, formatResult(r), r.Depth, r.Proved)
		}
	}
}

const unboundedCounterSpec = `VARIABLE x
Spec == x = 0 /\ [][x' = x + 1]_x /\ WF_x(x' = x + 1)
Low == x < 5
Falls == <>(x < 0)
Unfair == x = 0 /\ [][x' = x + 1]_x
`

func TestFailureStopsInfiniteSearch(t *testing.T) {
	for _, e := range []testCase{
		{"safety", "", "SPECIFICATION Spec PROPERTY Falls INVARIANT Low", "12 Low 5", true},
		{"liveness", "", "SPECIFICATION Unfair PROPERTY Falls", "13 Falls 0 loop 0", true},
	} {
		e.checkAllEngines(t, bmctest.NewOptions(unboundedCounterSpec, e.config))
	}
}

func translateSpec(t *testing.T, body, config string) *temporal.Spec {
	spec, err := temporal.Translate(t.Context(), bmctest.Load(t, body, config).Model)
	if err != nil {
		t.Fatal(err)
	}
	return spec
}

func TestGraphMemoryLimitAndCancellation(t *testing.T) {
	spec := translateSpec(t, unboundedCounterSpec, "SPECIFICATION Spec PROPERTY Falls")
	task := engine.Task{Bound: engine.Unbounded, Workers: 2, Depths: &engine.DepthTracker{}, Memory: engine.NewMemoryBudget(1 << 20)}
	if _, err := graph.Run(t.Context(), spec, task); !errors.Is(err, engine.ErrMemory) || task.Depths.SafeDepth() < 100 {
		t.Errorf("with a low memory limit: %v at depth %d", err, task.Depths.SafeDepth())
	}
	ctx, cancel := context.WithCancel(t.Context())
	task.Memory, task.Depths = nil, &engine.DepthTracker{OnDepthSafe: func(int) { cancel() }}
	if _, err := graph.Run(ctx, spec, task); !errors.Is(err, context.Canceled) {
		t.Errorf("when canceled: %v", err)
	}
}

// A counter that increases forever violates Falls, and has no lasso.
func TestUnboundedIntegersPreventProof(t *testing.T) {
	spec := translateSpec(t, `VARIABLE x
Spec == x \in Nat /\ [][x' = x + 1]_x /\ WF_x(x' = x + 1)
Falls == <>(x < 0)`, "SPECIFICATION Spec PROPERTY Falls")
	provingSearch := func(context.Context, *engine.CircuitProblem, engine.Task) (engine.Outcome[engine.CircuitFailure], error) {
		return engine.Outcome[engine.CircuitFailure]{Proved: true}, nil
	}
	engines := engine.Registry{{Capabilities: engine.Exhaustive | engine.UsesSolver | engine.FindsLassos, SearchCircuit: provingSearch}}
	z3 := enginetest.RequireZ3(t)
	for bound, expected := range map[int]error{4: nil, engine.Unbounded: monitor.ErrInfinite} {
		result, err := scheduler.Run(t.Context(), engines, spec.Model, engine.Task{Bound: bound, Depths: &engine.DepthTracker{}, Solver: z3})
		if result.Proved || !errors.Is(err, expected) {
			t.Errorf("bound %d: proved %t, %v", bound, result.Proved, err)
		}
	}
}

func TestManyFairProcesses(t *testing.T) {
	const lock = `VARIABLES pc, lock
Go(i, to) == pc' = [pc EXCEPT ![i] = (@ + 1) % 4] /\ lock' = to
Step(i) == CASE pc[i] < 2 -> Go(i, lock) [] pc[i] = 2 -> lock = 0 /\ Go(i, i) [] OTHER -> Go(i, 0)
Safe == pc = [i \in 1..7 |-> 0] /\ lock = 0 /\ [][\E i \in 1..7 : Step(i)]_<<pc, lock>>
Weak == Safe /\ \A i \in 1..7 : WF_<<pc, lock>>(Step(i))
Strong == Safe /\ \A i \in 1..7 : SF_<<pc, lock>>(Step(i))
Idle == <>[](lock = 0)`
	// Under weak fairness six processes wait for the lock while one cycles. Under strong fairness all seven cycle.
	for fairness, expected := range map[string]string{"Weak": "13 Idle 16 loop 12", "Strong": "13 Idle 28 loop 0"} {
		for _, name := range []string{"interpret", "bfs"} {
			var traces [][]eval.State
			for _, workers := range []int{1, 3} {
				opts := bmctest.NewOptions(lock, "PROPERTY Idle SPECIFICATION "+fairness)
				opts.Engine, opts.Bound, opts.Workers = name, bmc.Unbounded(), workers
				r := bmc.Check(t.Context(), opts)
				if formatResult(r) != expected {
					t.Fatalf("%s, %s: %s", fairness, name, formatResult(r))
				}
				var labels []eval.State
				for _, step := range r.Trace[1:] {
					labels = append(labels, step.Action.Args)
				}
				traces = append(traces, labels)
			}
			if !slices.EqualFunc(traces[0], traces[1], slices.Equal) {
				t.Errorf("%s, %s: the trace depends on the workers", fairness, name)
			}
		}
	}
}

func TestUnsupportedProperties(t *testing.T) {
	for _, c := range []struct{ property, expected string }{
		{`\A n \in 0..x : <>(x = n)`, "needs a constant set"},
		{`\EE y : <>(x = y)`, "is not supported"},
		{`<>(TLCGet("level") = 3)`, "has no value in a loop"},
	} {
		opts := bmctest.NewOptions(cyclicCounterSpec+"P == "+c.property, "SPECIFICATION Weak PROPERTY P")
		actual := formatResult(bmc.Check(t.Context(), opts))
		if !strings.HasPrefix(actual, "3 M.tla:") || !strings.Contains(actual, "liveness part of P") || !strings.Contains(actual, c.expected) {
			t.Errorf("%s: %s", c.property, actual)
		}
	}
}

func TestReplayRejectsSpuriousLasso(t *testing.T) {
	for _, c := range []struct {
		spec     string
		states   []int64
		loop     int
		expected string
	}{
		{"Weak", []int64{0, 1}, 1, "not fair"},
		{"Strong", []int64{0, 1, 2, 3, 0}, 0, "not fair"},
		{"Weak", []int64{0, 1, 2, 9}, 3, "Off holds"},
		{"Weak", []int64{0, 1, 2, 3, 0}, 1, "does not return"},
		{"Safe CONSTRAINT Low", []int64{0, 1}, 1, "outside the constraint"},
	} {
		failure := &engine.Failure{Cause: engine.Lasso, Loop: c.loop}
		for _, x := range c.states {
			failure.States = append(failure.States, eval.State{value.Int(x)})
		}
		_, err := replay.Confirm(t.Context(), bmctest.Load(t, cyclicCounterSpec+"Low == x < 1", "PROPERTY Off SPECIFICATION "+c.spec).Model, failure)
		if mismatch, ok := errors.AsType[*replay.Mismatch](err); !ok || !strings.Contains(mismatch.Reason, c.expected) {
			t.Errorf("%v under %s: %v", c.states, c.spec, err)
		}
	}
}
