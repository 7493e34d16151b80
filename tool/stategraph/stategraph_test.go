package stategraph

import (
	"fmt"
	"strings"
	"testing"

	"bmc/bmc"
	"bmc/bmc/bmctest"
	"bmc/tla"
	"bmc/tla/ir"
	"bmc/tla/value"
)

func parseExpr(t *testing.T, spec *tla.Spec, text string) *ir.Expr {
	t.Helper()
	x, err := spec.Expr(text)
	if err != nil {
		t.Fatal(err)
	}
	return x
}

func formatGraph(store *value.Store, nodes []Node, edges []Edge) string {
	var parts []string
	for _, node := range nodes {
		if node.Initial {
			parts = append(parts, store.Format(node.Value))
		}
	}
	for _, e := range edges {
		parts = append(parts, fmt.Sprint(store.Format(nodes[e.From].Value), " ", e.Actions, " ", store.Format(nodes[e.To].Value)))
	}
	return strings.Join(parts, "; ")
}

const ownerSpec = `CONSTANTS Procs, Nobody
VARIABLES n, owner
Init == n \in {0, 1} /\ owner = Nobody
Tick == n' = n + 1 /\ UNCHANGED owner
Grab(p) == n >= 3 /\ owner = Nobody /\ owner' = p /\ UNCHANGED n
Steal(p) == n >= 4 /\ owner' = p /\ UNCHANGED n
Next == Tick \/ \E p \in Procs : Grab(p) \/ Steal(p)
Low == n < 3
Never == FALSE
Perms == Permutations(Procs)`

// The completeness checks without any exploration must produce the same graph as Build.
func TestGraphIsExactWithinBound(t *testing.T) {
	const config = "INIT Init NEXT Next CONSTANTS Procs = {p, q} Nobody = Nobody INVARIANT Never SYMMETRY Perms "
	for _, c := range []struct {
		view, config string
		k            int
		expected     string
	}{
		{"owner", "", 0, "Nobody"},
		{"owner", "", 2, "Nobody"},
		{"owner", "", 3, "Nobody; Nobody [Grab] p; Nobody [Grab] q"},
		{"owner", "", 4, "Nobody; Nobody [Grab Steal] p; Nobody [Grab Steal] q"},
		{"owner", "", 5, "Nobody; Nobody [Grab Steal] p; Nobody [Grab Steal] q; p [Steal] q; q [Steal] p"},
		{"n", "CONSTRAINT Low", 9, "0; 1; 0 [Tick] 1; 1 [Tick] 2; 2 [Tick] 3"},
		{`IF n = 1 THEN "one" ELSE IF n = 2 THEN {n} ELSE n`, "", 2, `0; "one"; 0 [Tick] "one"; "one" [Tick] {2}; {2} [Tick] 3`},
	} {
		spec := bmctest.Load(t, ownerSpec, config+c.config)
		view, store := parseExpr(t, spec, c.view), spec.Model.Store
		for _, engine := range bmc.Engines() {
			opts := bmc.Options{Bound: bmc.Steps(c.k), Engine: engine, Solver: "embedded"}
			graph := Build(t.Context(), spec.Model, view, DefaultMaxNodes, opts)
			if actual := formatGraph(store, graph.Nodes, graph.Edges); actual != c.expected {
				t.Errorf("%s within %d by %s: got %s (%v), expected %s", c.view, c.k, engine, actual, graph.Err, c.expected)
			}
			nodes, edges := buildWithoutExploration(t, spec.Model, view, opts).sortNodesAndEdges()
			if actual := formatGraph(store, nodes, edges); actual != c.expected {
				t.Errorf("%s within %d by the checks of %s: got %s, expected %s", c.view, c.k, engine, actual, c.expected)
			}
		}
	}
}

func buildWithoutExploration(t *testing.T, model *ir.Model, view *ir.Expr, opts bmc.Options) *partialGraph {
	s := newPartialGraph(model, view, DefaultMaxNodes)
	for {
		result := bmc.CheckModel(t.Context(), s.buildCompletenessModel(), opts)
		if result.Verdict == bmc.OK {
			return s
		}
		if result.Failure == nil || !s.refine(t.Context(), result.Failure) {
			t.Fatalf("the result of %s adds no node or transition: %s, %v", opts.Engine, result.Verdict, result.Err)
		}
	}
}

func TestNoPartialGraph(t *testing.T) {
	spec := bmctest.Load(t, `VARIABLES n, r
Init == n = 0 /\ r = [fast |-> 0, slow |-> FALSE]
Next == Assert(n < 60, "too far") /\ n' = n + 1 /\ r' = [fast |-> n, slow |-> n > 1]`, "INIT Init NEXT Next")
	for _, c := range []struct {
		view     string
		k        int
		exit     bmc.ExitCode
		expected string
	}{
		{"r", 50, bmc.ExitUsage, "`r.fast >= 20`, `r.slow`"},
		{"n'", 5, bmc.ExitUsage, "is an action"},
		{`6 \div (3 - n)`, 5, bmc.ExitEvaluation, "expression:1:"},
		{"n > 5", 70, bmc.ExitAssertion, "too far"},
	} {
		graph := Build(t.Context(), spec.Model, parseExpr(t, spec, c.view), DefaultMaxNodes, bmc.Options{Bound: bmc.Steps(c.k)})
		if graph.Exit != c.exit || graph.Nodes != nil || !strings.Contains(fmt.Sprint(graph.Err), c.expected) {
			t.Errorf("%s: exit %d with %d nodes and %v, expected exit %d and %s", c.view, graph.Exit, len(graph.Nodes), graph.Err, c.exit, c.expected)
		}
	}
}
