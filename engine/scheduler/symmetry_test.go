package scheduler_test

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"bmc/engine"
	"bmc/engine/registry"
	"bmc/engine/scheduler"
	"bmc/tla/ir"
	"bmc/tla/tlatest"
)

var reductionSpecCount = flag.Int("reduction-specs", 40, "the number of generated specs on which each reduction is compared with the unreduced search")

// enumeratorNames are the engines that apply reductions.
var enumeratorNames = []string{"interpret", "bfs"}

// selectInPortfolio returns a portfolio in which only the named engine searches, so that it applies the verified
// reductions.
func selectInPortfolio(name string) engine.Registry {
	giveUp := func(context.Context, *ir.Model, engine.Task) (engine.Outcome[engine.Failure], error) {
		return engine.Outcome[engine.Failure]{}, engine.ErrRedundant
	}
	return append(registry.Engines.Select(name), engine.Engine{Name: "idle", Capabilities: engine.Exhaustive, SearchModel: giveUp})
}

// searchWithReductions returns the verdict of the named engine under the verified reductions. If that engine cannot decide
// the model even without them, it returns that of the evaluator.
func searchWithReductions(t *testing.T, name string, model *ir.Model, task engine.Task) (string, scheduler.Answer) {
	t.Helper()
	verdict, answer := searchAndConfirm(t, selectInPortfolio(name), model, task)
	if name != "interpret" && strings.HasPrefix(verdict, "unknown") {
		if unreduced, _ := searchAndConfirm(t, registry.Engines.Select(name), model, task); strings.HasPrefix(unreduced, "unknown") {
			return searchWithReductions(t, "interpret", model, task)
		}
	}
	return verdict, answer
}

func loadReductionModel(t *testing.T, body, config string) *ir.Model {
	t.Helper()
	return tlatest.Load(t, "EXTENDS Integers, Sequences, FiniteSets, TLC, FiniteSetsExt, SequencesExt, Functions\n"+body, config).Model
}

// specGenerator expands the placeholders of a grammar at random.
type specGenerator struct {
	*rand.Rand
	grammar map[string][]string
}

// expand replaces each $name in text with one of grammar[name], recursively.
func (g specGenerator) expand(text string) string {
	before, rest, hasPlaceholder := strings.Cut(text, "$")
	if !hasPlaceholder {
		return text
	}
	length := strings.IndexFunc(rest+" ", func(r rune) bool { return r < 'a' || r > 'z' })
	options := g.grammar[rest[:length]]
	return before + g.expand(options[g.IntN(len(options))]+rest[length:])
}

// generateActions returns a disjunction of actions, each of which has a guard and the $-placeholders of two variables.
func (g specGenerator) generateActions(count int, variables []string) string {
	var actions []string
	for range count {
		g.Shuffle(len(variables), func(i, j int) { variables[i], variables[j] = variables[j], variables[i] })
		actions = append(actions, fmt.Sprintf(`(($guard) /\ ($%s) /\ ($%s) /\ UNCHANGED <<%s>>)`, variables[0], variables[1], strings.Join(variables[2:], ", ")))
	}
	return strings.Join(actions, ` \/ `)
}

// symmetricGrammar generates specs that are symmetric in P and K. The actions choose p, q \in P and k \in K.
var symmetricGrammar = map[string][]string{
	"process":  {"p", "q", "p", "q", "(IF owner = Nil THEN p ELSE owner)"},
	"guard":    {"TRUE", "TRUE", "p # q", "count[$process] < 2", "owner # $process", "<<p, q>> \\notin edges", "$predicate", "~($predicate)"},
	"count":    {"count' = [count EXCEPT ![$process] = (@ + 1) % 3]", "count' = [count EXCEPT ![p] = count[q]]", "count' = [count EXCEPT ![p] = 2, ![q] = 0]"},
	"owner":    {"owner' = $process", "owner' = Nil"},
	"edges":    {`edges' = edges \cup {<<p, $process>>}`, `edges' = {e \in edges : e[1] # p}`},
	"queue":    {"Len(queue) < 2 /\\ queue' = Append(queue, $process)", "queue # <<>> /\\ queue' = Tail(queue)", "queue' = <<[from |-> p, key |-> k].from>>"},
	"leases":   {"leases' = (k :> $process) @@ leases", `leases' = [j \in DOMAIN leases \ {k} |-> leases[j]]`, `leases' = [j \in K |-> IF j = k THEN p ELSE Nil]`},
	"property": {"TRUE", "TRUE", "count' = count \\/ owner' = owner \\/ ($predicate)"},
	"limit":    {"TRUE", "TRUE", "Cardinality(edges) < 3", "($predicate) \\/ ($predicate)"},
	"predicate": {
		`\E x \in P : count[x] = 0`, `\A x \in P : count[x] < 2`, `\A x, y \in P : <<x, y>> \in edges => <<y, x>> \notin edges`, `owner = Nil \/ count[owner] < 2`,
		`\A e \in edges : e[1] # owner`, `Len(queue) < 2 \/ queue[1] # queue[2]`, `owner \notin Range(leases)`, `Cardinality(Range(leases)) < 2`,
		`SumFunction(count) < 4`, `Cardinality(edges) < 2`, `queue = <<>> \/ count[Head(queue)] = 0`, `count \in [P -> 0..1]`,
		`ENABLED (\E x \in P : count[x] = 0 /\ owner' = x)`, `owner = Nil \/ (CHOOSE x \in P : x = owner) \notin Range(queue)`,
	},
}

// asymmetricProductions each break the symmetry, or make a result or an error depend on the order of evaluation.
var asymmetricProductions = map[string][]string{
	"process": {"a", "c", `(CHOOSE x \in P : TRUE)`, `(CHOOSE x \in P : x # p)`, `(CHOOSE x \in P : \A y \in P : count[y] <= count[x])`, `SetToSeq(P)[2]`},
	"guard":   {"k = k2", `\A x \in P : 2 \div (2 - count[x]) > 1`},
	"owner":   {`\A x \in P : x # p => owner' \in {x, p}`},
	"predicate": {
		"count[c] < 2", "owner # b", `\E x \in P : 2 \div (2 - count[x]) = 1`, `\A x \in P : 2 \div (2 - count[x]) = 2`, `count[CHOOSE x \in P : x # owner] < 1`,
		`(CHOOSE r \in {[n |-> count[x], by |-> x] : x \in P} : r.n >= 0).by # owner`, `FoldSet(LAMBDA x, n : 3 * n + count[x], 0, P) # 1`, `ToString(owner) # "c"`,
		`[x \in P |-> IF count[x] = 2 THEN "two" ELSE count[x]] # [x \in P |-> 1]`, `[x \in P |-> IF count[x] = 2 THEN "two" ELSE count[x]] \notin [P -> 1..2]`,
		`{<<x, IF count[x] = 2 THEN "two" ELSE 0>> : x \in P} # {<<x, 1>> : x \in P}`, `ENABLED (\E x \in P : 2 \div (2 - count[x]) = 1 /\ owner' = x)`,
		`ENABLED (UNCHANGED <<count, owner, edges, queue, leases>> /\ \A x \in P : 2 \div (2 - count'[x]) = 2)`,
		`1 \in UNION {{n \in Nat : 2 \div (2 - count[x]) = n} : x \in P}`, `\A e \in edges : count[e[1]] = 0 /\ queue[1] # e[2]`,
	},
}

func generateSymmetricSpec(seed uint64) (body, config string) {
	g := specGenerator{rand.New(rand.NewPCG(seed, 0)), maps.Clone(symmetricGrammar)}
	if seed%3 > 0 {
		for _, name := range slices.Sorted(maps.Keys(asymmetricProductions)) {
			if options := asymmetricProductions[name]; name == "predicate" || g.IntN(5) == 0 {
				g.grammar[name] = slices.Concat(g.grammar[name], slices.Repeat([]string{options[g.IntN(len(options))]}, len(g.grammar[name])/3+1))
			}
		}
	}
	body = g.expand(`CONSTANTS P, K, Nil, a, b, c, k2
VARIABLES count, owner, edges, queue, leases
Init == count = [x \in P |-> 0] /\ owner = Nil /\ edges = {} /\ queue = <<>> /\ leases = <<>>
Next == \E p, q \in P, k \in K : ` + g.generateActions(2+g.IntN(2), []string{"count", "owner", "edges", "queue", "leases"}) + `
Inv == Init \/ ($predicate) \/ ($predicate)
Limit == $limit
Prop == [][$property]_count
Sym == Permutations(P) \cup Permutations(K)`)
	processes := []string{"{a, b, c}", "{a, b, c, d}"}[g.IntN(2)]
	config = "CONSTANTS Nil = Nil a = a b = b c = c k2 = k2 K = {k1, k2} P = " + processes + " INIT Init NEXT Next INVARIANT Inv PROPERTY Prop SYMMETRY Sym "
	return body, config + []string{"CONSTRAINT", "ACTION_CONSTRAINT"}[g.IntN(2)] + " Limit CHECK_DEADLOCK " + []string{"TRUE", "FALSE"}[g.IntN(2)]
}

func TestSymmetryAgreesWithUnreducedSearch(t *testing.T) {
	reducedCounts, task := map[string]int{}, engine.Task{Bound: 3}
	for seed := *firstSeed; seed < *firstSeed+uint64(*reductionSpecCount); seed++ {
		body, config := generateSymmetricSpec(seed)
		model := loadReductionModel(t, body, config)
		expected, _ := searchAndConfirm(t, registry.Engines.Select("interpret"), model, task)
		for _, name := range enumeratorNames {
			actual, answer := searchWithReductions(t, name, model, task)
			if actual != expected {
				t.Errorf("seed %d, %s: actual %q, expected %q\n%s\n%s", seed, name, actual, expected, body, config)
			}
			if answer.Levels == nil {
				reducedCounts[name]++
			}
		}
	}
	for _, name := range enumeratorNames {
		if reducedCounts[name] < *reductionSpecCount/3 {
			t.Errorf("%s reduced only %d of %d specs", name, reducedCounts[name], *reductionSpecCount)
		}
	}
}

func TestSolverSymmetryAgreesWithUnreducedSearch(t *testing.T) {
	reducedCount, task := 0, engine.Task{Bound: 3}
	for seed := range uint64(*reductionSpecCount) {
		body, config := generateSymmetricSpec(seed)
		model, name := loadReductionModel(t, body, config), []string{"unroll", "unroll", "unroll", "ic3"}[seed%4]
		expected, _ := searchAndConfirm(t, registry.Engines.Select("interpret"), model, task)
		actual, answer := searchAndConfirm(t, registry.Engines.Select(name), model, task)
		// No circuit can say whether an ENABLED stops at a witness before it fails.
		if actual != expected && !strings.HasSuffix(actual, "depends on the order of evaluation") {
			t.Errorf("seed %d, %s: actual %q, expected %q\n%s\n%s", seed, name, actual, expected, body, config)
		}
		if answer.Encoding != nil && answer.Encoding.Action != nil {
			reducedCount++
		}
	}
	if reducedCount < *reductionSpecCount/3 {
		t.Errorf("only %d of %d specs were reduced", reducedCount, *reductionSpecCount)
	}
}

// Both engines count the orbits exactly, by independent methods.
func TestTrustedSymmetryCountsAgree(t *testing.T) {
	for i := range uint64(*reductionSpecCount / 3) {
		body, config := generateSymmetricSpec(3 * i)
		model, task := loadReductionModel(t, body, config), engine.Task{Bound: 3, TrustConfig: true}
		expected, expectedAnswer := searchAndConfirm(t, registry.Engines.Select("interpret"), model, task)
		actual, answer := searchAndConfirm(t, registry.Engines.Select("bfs"), model, task)
		if actual != expected || answer.Failure == nil && !slices.Equal(answer.Levels, expectedAnswer.Levels) {
			t.Errorf("seed %d: actual %q with levels %v, expected %q with %v\n%s\n%s", 3*i, actual, answer.Levels, expected, expectedAnswer.Levels, body, config)
		}
	}
}

func formatAtoms(prefix string, count int) string {
	atoms := make([]string, count)
	for i := range atoms {
		atoms[i] = fmt.Sprint(prefix, i)
	}
	return "{" + strings.Join(atoms, ", ") + "}"
}

// The unreduced model has 3^10 * 2^17 states.
func TestLargeGroups(t *testing.T) {
	const body = `CONSTANTS P, Q, R VARIABLES count, q, r
Init == count = [p \in P |-> 0] /\ q = {} /\ r = {}
Next == \/ \E p \in P : count' = [count EXCEPT ![p] = (@ + 1) % 3] /\ UNCHANGED <<q, r>>
        \/ \E x \in Q : q' = q \cup {x} /\ UNCHANGED <<count, r>>
        \/ \E x \in R : r' = r \cup {x} /\ UNCHANGED <<count, q>>
Spec == Init /\ [][Next]_<<count, q, r>> /\ WF_q(Next)
Bounded == SumFunction(count) <= 20
NotFull == q # Q \/ r # R \/ \E p \in P : count[p] < 2
Sym == Permutations(P) \cup Permutations(Q) \cup Permutations(R)`
	config := fmt.Sprintf("CONSTANTS P = %s Q = %s R = %s SPECIFICATION Spec SYMMETRY Sym ", formatAtoms("p", 10), formatAtoms("q", 9), formatAtoms("r", 8))
	for _, name := range enumeratorNames {
		task := engine.Task{Bound: engine.Unbounded}
		if actual, _ := searchAndConfirm(t, selectInPortfolio(name), loadReductionModel(t, body, config+"INVARIANTS Bounded NotFull"), task); actual != "violation 1 at 37" {
			t.Errorf("%s: actual %q, expected a violation of NotFull at depth 37", name, actual)
		}
		task.TrustConfig = true
		actual, answer := searchAndConfirm(t, registry.Engines.Select(name), loadReductionModel(t, body, config), task)
		if stateCount := sumLevels(answer.Levels); actual != "ok" || stateCount != 66*10*9 {
			t.Errorf("%s: actual %q with %d states, expected a pass with %d", name, actual, stateCount, 66*10*9)
		}
	}
}

func sumLevels(levels []int64) (stateCount int64) {
	for _, size := range levels {
		stateCount += size
	}
	return stateCount
}

// The expected counts are the numbers of unlabeled graphs and of binary necklaces.
func TestTrustedSymmetryCountsOrbits(t *testing.T) {
	const constants = "CONSTANTS a = a b = b c = c d = d e = e INIT Init NEXT Next SYMMETRY Sym"
	for _, test := range []struct {
		elements, symmetry string
		expected           int64
	}{
		{"kSubset(2, P)", "Permutations(P)", 34},
		{"P", "{a :> b @@ b :> c @@ c :> d @@ d :> e @@ e :> a}", 8},
	} {
		model := loadReductionModel(t, `CONSTANTS a, b, c, d, e VARIABLE set P == {a, b, c, d, e}
Init == set = {} Next == \E x \in `+test.elements+` : set' = set \cup {x} Sym == `+test.symmetry, constants)
		_, answer := searchAndConfirm(t, registry.Engines.Select("interpret"), model, engine.Task{Bound: engine.Unbounded, TrustConfig: true})
		if actual := sumLevels(answer.Levels); actual != test.expected {
			t.Errorf("%s: actual %d states, expected %d", test.symmetry, actual, test.expected)
		}
	}
}

// Unlike a generated spec, these reach the order-dependent expression in every run.
func TestAsymmetricInvariants(t *testing.T) {
	for _, predicate := range asymmetricProductions["predicate"] {
		for _, step := range []string{"1", "2"} {
			model := loadReductionModel(t, `CONSTANTS P, Nil, b, c
VARIABLES count, owner, edges, queue, leases
Init == count = [x \in P |-> 0] /\ owner = Nil /\ edges = {} /\ queue = <<>> /\ leases = <<>>
Next == \E p \in P : count[p] = 0 /\ count' = [count EXCEPT ![p] = `+step+`] /\ owner' = p /\ UNCHANGED <<edges, queue, leases>>
Inv == Init \/ (`+predicate+`)`, "CONSTANTS Nil = Nil b = b c = c P = {a, b, c} INIT Init NEXT Next INVARIANT Inv")
			expected, _ := searchAndConfirm(t, registry.Engines.Select("interpret"), model, engine.Task{Bound: 2})
			for _, name := range enumeratorNames {
				if actual, _ := searchWithReductions(t, name, model, engine.Task{Bound: 2}); actual != expected {
					t.Errorf("%s with step %s, %s: actual %q, expected %q", predicate, step, name, actual, expected)
				}
			}
		}
	}
}
