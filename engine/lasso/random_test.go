package lasso_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"bmc/bmc"
	"bmc/bmc/bmctest"
	"bmc/engine/lasso"
	"bmc/engine/replay"
	"bmc/tla/value"
)

var specCount = flag.Int("specs", 100, "the number of random specs")

// formatOutcome treats a vacuous pass as a pass, since an engine that does not prove the properties cannot detect it.
func formatOutcome(r bmc.Result) string {
	if r.Verdict == bmc.Violation {
		return fmt.Sprintf("%s after %d", r.Property, r.Steps())
	}
	if errors.Is(r.Err, lasso.ErrNoFairBehavior) || strings.Contains(fmt.Sprint(r.Err), "it has none within") {
		return string(bmc.OK)
	}
	if r.Err != nil {
		return r.Err.Error()
	}
	return string(r.Verdict)
}

func TestEnginesAgreeOnRandomSpecs(t *testing.T) {
	kinds := map[string]int{}
	for seed := range uint64(*specCount) {
		body, config := generator{rand.New(rand.NewPCG(seed, 1))}.generateSpec()
		model := bmctest.Load(t, body, config).Model
		check := func(engine string, bound bmc.Bound) bmc.Result {
			return bmc.CheckModel(t.Context(), model, bmc.Options{Engine: engine, Solver: "embedded", Bound: bound})
		}
		expect := func(description, expected string, actual bmc.Result) {
			if formatOutcome(actual) != expected {
				t.Fatalf("seed %d: %s gives %s, not %s\n%s\n%s", seed, description, formatOutcome(actual), expected, body, config)
			}
		}
		e := newEnumerator(t, model)
		enumerated, bound := e.findFirstViolation(), bmc.Steps(enumeratedSteps)
		bounded, unbounded := check("interpret", bound), check("interpret", bmc.Unbounded())
		expect("interpret with a bound", enumerated, bounded)
		expect("bfs with a bound", enumerated, check("bfs", bound))
		if actual := check("bfs", bmc.Unbounded()); actual.Proved != unbounded.Proved || actual.Exit != unbounded.Exit {
			t.Errorf("bfs gives %s, and interpret %s", formatResult(actual), formatResult(unbounded))
		} else {
			expect("bfs", formatOutcome(unbounded), actual)
		}
		expect("unroll", enumerated, check("unroll", bound))
		expect("ic3", formatOutcome(unbounded), check("ic3", bmc.Unbounded()))
		if bounded.Proved || bounded.Verdict != bmc.OK {
			expect("interpret", enumerated, unbounded)
		}
		// With other fairness, replay may be unable to decide whether a bad prefix has a fair continuation.
		if unbounded.Failure != nil && e.spec.IsFairnessPrefixIndependent() {
			checkReplay(t, unbounded)
		}
		isVacuous := errors.Is(unbounded.Err, lasso.ErrNoFairBehavior)
		if (isVacuous || unbounded.Proved && e.spec.FairStart != nil) && isVacuous == e.hasFairBehavior() {
			t.Errorf("seed %d: the result is %s, but hasFairBehavior is %t", seed, formatResult(unbounded), isVacuous)
		}
		if t.Failed() {
			t.Fatalf("seed %d:\n%s\n%s", seed, body, config)
		}
		switch loop, loops := unbounded.Loop(); {
		case isVacuous:
			kinds["vacuous"]++
		case !loops && unbounded.Failure != nil:
			kinds["prefix"]++
		case !loops:
			kinds["holds"]++
		case loop == unbounded.Steps():
			kinds["stutters"]++
		default:
			kinds["loops"]++
		}
	}
	if min(kinds["holds"], kinds["stutters"], kinds["loops"], kinds["prefix"]) < *specCount/20 || kinds["vacuous"] == 0 {
		t.Errorf("the generated specs do not cover each kind of result: %v", kinds)
	}
}

// checkReplay tests that the counterexample of r replays as a violation of the same length, even with a variable omitted.
func checkReplay(t *testing.T, r bmc.Result) {
	for variableCount := 1; variableCount <= len(r.Model.Vars); variableCount++ {
		saved := &replay.Saved{IsExact: true}
		saved.Loop, saved.Loops = r.Loop()
		for _, step := range r.Trace {
			state := map[string]value.Value{}
			for i, variable := range r.Model.Vars[:variableCount] {
				state[variable.Name] = step.State[i]
			}
			saved.Steps = append(saved.Steps, replay.SavedStep{State: state})
		}
		replayed := bmc.Replay(t.Context(), r.Model, saved, bmc.Options{Solver: "embedded"})
		if replayed.Verdict != bmc.Violation || replayed.Steps() != r.Steps() {
			t.Errorf("%s replays with %d variables as %s", formatResult(r), variableCount, formatResult(replayed))
		}
	}
}

func TestEnginesAgreeOnLongLoops(t *testing.T) {
	longest := 0
	for seed := range uint64(*specCount / 6) {
		body, config := generator{rand.New(rand.NewPCG(seed, 2))}.generateProcessSpec()
		model, opts := bmctest.Load(t, body, config).Model, bmc.Options{Engine: "interpret", Solver: "embedded", Bound: bmc.Steps(10)}
		explicit := bmc.CheckModel(t.Context(), model, opts)
		longest = max(longest, explicit.Steps())
		for _, opts.Engine = range []string{"bfs", "unroll"} {
			if actual := bmc.CheckModel(t.Context(), model, opts); formatOutcome(explicit) != formatOutcome(actual) || explicit.Err != nil {
				t.Fatalf("seed %d: interpret gives %s, and %s %s\n%s", seed, formatOutcome(explicit), opts.Engine, formatOutcome(actual), body)
			}
		}
	}
	if longest < 9 {
		t.Errorf("the longest lasso has only %d steps", longest)
	}
}
