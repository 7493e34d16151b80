package scheduler_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"bmc/engine"
	"bmc/engine/registry"
	"bmc/tla/scalarset"
)

// integerUses are predicates that treat the processes as more than identifiers, or that only seem to.
var integerUses = []string{
	"TRUE", "TRUE", "TRUE", "count[2] < 2", `\A x \in P : count[x] # x`, `\A x, y \in P : x < y => count[x] <= count[y]`, "Len(count) = 3 /\\ Head(count) < 2",
	"count # <<0, 0, 2>>", `\A e \in edges : e[1] # count[e[2]]`, `Cardinality(P) \notin Range(queue)`, `ToString(queue) # "<<3>>"`, `count \in Seq(0..1)`,
	`\A x \in P : x \in DOMAIN queue => queue[x] # x`, `Range(queue) \subseteq 1..2`, `Range(queue) \subseteq {1, 3}`, `Max(Range(queue) \cup {1}) < 3`,
	`[count EXCEPT ![Nil] = 0] = count`, `count # [j \in K \cup {Nil} |-> 0]`, `\A x \in Range(queue) : x \in Nat \ {2}`, `queue # SetToSeq({2, 3})`,
	`\A <<x, y, z>> \in {count} : z < 2`, `FoldSet(LAMBDA x, y : x, 1, Range(queue)) # 3`, `\A x \in Range(queue) : <<"a", 1, 1>>[x] # 2`,
}

func TestIntegerSymmetryAgreesWithUnreducedSearch(t *testing.T) {
	renamedCount, task := 0, engine.Task{Bound: 3, SkipsTrial: true}
	for seed := *firstSeed; seed < *firstSeed+uint64(*reductionSpecCount); seed++ {
		body, config := generateSymmetricSpec(seed)
		// A sort that has Nil is not opaque, so the owner is always a process.
		body = strings.NewReplacer(
			"CONSTANTS P, K, Nil, a, b, c, k2", "CONSTANTS K, Nil, k2 P == 1..3 a == 1 b == 2 c == 3", "Inv == ", "Inv == ("+integerUses[seed%uint64(len(integerUses))]+`) /\ TRUE Rest == `,
			"owner = Nil", "owner = a", "owner' = Nil", "owner' = p", "ELSE Nil", "ELSE q",
		).Replace(body)
		body = strings.Replace(body, "owner = a", `owner \in P`, 1)
		if seed%2 == 0 {
			body = strings.ReplaceAll(body, "owner = a", "FALSE")
		}
		config = "CONSTANTS Nil = Nil k2 = k2 K = {k1, k2} INIT Init NEXT Next INVARIANTS Inv Rest " + config[strings.Index(config, "PROPERTY"):]
		model := loadReductionModel(t, body, strings.Replace(config, "SYMMETRY Sym", "", 1))
		if scalarset.Rename(t.Context(), model) != nil {
			renamedCount++
		}
		expected, _ := searchAndConfirm(t, registry.Engines.Select("interpret"), model, task)
		if actual, _ := searchWithReductions(t, enumeratorNames[seed/2%2], model, task); actual != expected {
			t.Errorf("seed %d: actual %q, expected %q\n%s\n%s", seed, actual, expected, body, config)
		}
	}
	if renamedCount < *reductionSpecCount/20 {
		t.Errorf("only %d specs were renamed", renamedCount)
	}
}

// livenessGrammar generates specs whose processes take turns. Some steps only exchange the roles of two processes.
var livenessGrammar = map[string][]string{
	"guard":    {"TRUE", "TRUE", "holder = p", "holder # q", "phase[p] = 0", "phase[p] < 2", "phase[holder] # 1", `p = CHOOSE x \in P : x # holder`},
	"phase":    {"phase' = [phase EXCEPT ![p] = (@ + 1) % 3]", "phase[p] < 2 /\\ phase' = [phase EXCEPT ![p] = @ + 1]", "phase' = phase", "phase' = [phase EXCEPT ![p] = phase[q], ![q] = phase[p]]"},
	"holder":   {"holder' = q", "holder' = p", "holder' = holder", `holder' = q /\ \A x \in P : x = holder' => phase'[x] < 2`},
	"fairness": {`WF_vars(Next)`, `WF_vars(\E p, q \in P : A(p, q))`, `SF_vars(\E p, q \in P : A(p, q)) /\ WF_vars(\E p, q \in P : B(p, q))`, `\A p \in P : WF_vars(\E q \in P : A(p, q))`},
	"state":    {`(\E x \in P : phase[x] = 2)`, `(\A x \in P : phase[x] = 2)`, `(phase[holder] > 0)`, `(\A x \in P : phase[x] < 2)`, `(\E x \in P : phase[x] > 0)`, `(\E x \in P : 2 \div (2 - phase[x]) = 1)`},
	"property": {"<>$state", "[]<>$state", "<>[]$state", "$state ~> $state", `\A x \in P : <>(phase[x] = 2)`, "[]<><<holder' # holder>>_vars", "<>[][holder' = holder]_vars"},
}

func TestLivenessUnderSymmetryAgreesWithUnreducedSearch(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+uint64(*reductionSpecCount); seed++ {
		g := specGenerator{rand.New(rand.NewPCG(seed, 0)), livenessGrammar}
		body := g.expand(`VARIABLES phase, holder
vars == <<phase, holder>>
P == 1..4
A(p, q) == ($guard) /\ ($phase) /\ ($holder)
B(p, q) == ($guard) /\ ($phase) /\ ($holder)
Next == \E p, q \in P : A(p, q) \/ B(p, q)
Spec == phase = [p \in P |-> 0] /\ holder \in P /\ [][Next]_vars /\ ($fairness)
Prop == $property`)
		model := loadReductionModel(t, body, "SPECIFICATION Spec PROPERTY Prop CHECK_DEADLOCK FALSE")
		task := engine.Task{Bound: []int{3, engine.Unbounded}[seed%2], SkipsTrial: true}
		expected, _ := searchAndConfirm(t, registry.Engines.Select("interpret"), model, task)
		name := enumeratorNames[seed/2%2]
		if actual, _ := searchWithReductions(t, name, model, task); actual != expected {
			t.Errorf("seed %d, %s: actual %q, expected %q\n%s", seed, name, actual, expected, body)
		}
	}
}

// The unreduced graph has 4^20 states.
func TestLivenessOfManyIntegerProcesses(t *testing.T) {
	model := loadReductionModel(t, `VARIABLE phase
Next == \E p \in 1..20 : phase[p] < 3 /\ phase' = [phase EXCEPT ![p] = @ + 1]
Spec == phase = [p \in 1..20 |-> 0] /\ [][Next]_phase /\ WF_phase(Next)
Terminates == <>(\A p \in 1..20 : phase[p] = 3)`, "SPECIFICATION Spec PROPERTY Terminates CHECK_DEADLOCK FALSE")
	task := engine.Task{Bound: engine.Unbounded, SkipsTrial: true, Memory: engine.NewMemoryBudget(1 << 28)}
	for _, name := range enumeratorNames {
		if actual, answer := searchAndConfirm(t, selectInPortfolio(name), model, task); !answer.Proved {
			t.Errorf("%s: actual %q, expected a proof", name, actual)
		}
	}
}
