package scheduler_test

import (
	"math/rand/v2"
	"testing"

	"bmc/engine"
	"bmc/engine/registry"
	"bmc/tla/history"
)

// historyGrammar generates specs in which log, steps, keys and last are often history variables. Some productions read
// them, assign them twice, or fail for some of their values.
var historyGrammar = map[string][]string{
	"guard": {"TRUE", "TRUE", "TRUE", "x < 3", "x < 3", "n # x", "n # x", "x # 1", "x # 2", "$rare"},
	"rare":  {"TRUE", "steps < 2", "Len(log) # 1", "last # 2", "UNCHANGED steps", "last' = 1", "ENABLED (steps = 1 /\\ x' = 0)"},
	"item":  {"n", "x", "n", "x", "1", "x'", `<<x, "a">>`, "$risky"},
	"risky": {`2 \div (2 - x)`, `{x, IF x = 2 THEN "two" ELSE 0}`, `IF x = 2 THEN "two" ELSE 1`, "steps", "Nat"},
	"log": {
		"log' = Append(log, $item)", "log' = Append(log, $item)", `log' = log \o <<$item>>`, "log' = <<>>", "log' = IF x = 1 THEN log ELSE Append(log, n)",
		"log' = Append(log, $item)", `log' = log \o $item`, "log' = $unsafe",
	},
	"unsafe": {"Tail(log)", "[log EXCEPT ![2] = 1 \\div (x - 2)]", "Append(log, log[1])", "$item"},
	"steps":  {"steps' = steps + 1", "steps' = 1 + steps", "steps' = steps - n", "steps' = 0", "steps' = steps + $item", `steps' = 2 \div (2 - steps)`},
	"keys": {
		"keys' = [keys EXCEPT ![n] = @ + 1]", "keys' = [keys EXCEPT ![x] = keys[n] + $item]", "keys' = [keys EXCEPT ![n] = $item]",
		"keys' = [keys EXCEPT ![1] = keys[x] + 1]", "keys' = [keys EXCEPT ![n] = Append(@, x)]", "keys' = [keys EXCEPT ![n] = 2 \\div (1 - @)]",
	},
	"last":      {"last' = $item", "last' = n", "last' = last"},
	"invariant": {"TRUE", "x # 3", "x < 4", "x # 3", "x # 3 \\/ $read"},
	"read":      {"steps # 2", "Len(log) < 2", "keys[1] # 1"},
}

// The config's VIEW omits every variable but x, so it is wrong for many of the specs.
func TestHistoryAbstractionAgreesWithUnreducedSearch(t *testing.T) {
	abstractedCount, task := 0, engine.Task{Bound: 4, SkipsTrial: true}
	for seed := *firstSeed; seed < *firstSeed+3*uint64(*reductionSpecCount); seed++ {
		g := specGenerator{rand.New(rand.NewPCG(seed, 0)), historyGrammar}
		body := g.expand(`VARIABLES x, log, steps, keys, last
Init == x = 0 /\ log = <<>> /\ steps = 0 /\ keys = <<0, 0>> /\ last = 0
Next == \E n \in 1..2 : x' = (x + n) % 4 /\ (` + g.generateActions(2, []string{"log", "steps", "keys", "last"}) + `)
Inv == $invariant
View == x`)
		model := loadReductionModel(t, body, "INIT Init NEXT Next INVARIANT Inv VIEW View")
		if history.Abstract(model) != nil {
			abstractedCount++
		}
		expected, _ := searchAndConfirm(t, registry.Engines.Select("interpret"), model, task)
		if actual, _ := searchAndConfirm(t, selectInPortfolio("interpret"), model, task); actual != expected {
			t.Errorf("seed %d: actual %q, expected %q\n%s", seed, actual, expected, body)
		}
	}
	if abstractedCount < *reductionSpecCount/2 {
		t.Errorf("only %d specs had a history variable", abstractedCount)
	}
}

func TestHistoryAbstractionMakesModelFinite(t *testing.T) {
	const body = `VARIABLES x, log, counts, last
Init == x = 0 /\ log = <<>> /\ counts = [n \in 1..2 |-> 0] /\ last = "Init"
Record(entry) == log' = Append(log, entry)
Next == \E n \in 1..2 : x' = (x + n) % 5 /\ Record([n |-> n]) /\ counts' = [counts EXCEPT ![n] = @ + 1] /\ last' = <<n, x>>
Below4 == x < 4
Below5 == x < 5`
	for _, name := range enumeratorNames {
		task := engine.Task{Bound: 50, SkipsTrial: true}
		if actual, answer := searchAndConfirm(t, selectInPortfolio(name), loadReductionModel(t, body, "INIT Init NEXT Next INVARIANT Below5"), task); !answer.Proved {
			t.Errorf("%s: actual %q, expected a proof", name, actual)
		}
		if actual, _ := searchAndConfirm(t, selectInPortfolio(name), loadReductionModel(t, body, "INIT Init NEXT Next INVARIANT Below4"), task); actual != "violation 0 at 2" {
			t.Errorf("%s: actual %q, expected a violation at depth 2", name, actual)
		}
	}
}
