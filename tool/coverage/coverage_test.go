package coverage

import (
	"fmt"
	"strings"
	"testing"

	"bmc/bmc"
	"bmc/bmc/bmctest"
)

func TestFirstDepths(t *testing.T) {
	const counter = "VARIABLES x, y\nInit == x = 0 /\\ y = <<0>>\nStep == x' = (x + 1) % 3 /\\ y' = y\n"
	for name, test := range map[string]struct{ body, config, expected string }{
		"antecedents behind parameters": {`Next == Step
			All(P(_)) == \A n \in 1..2 : P(n)
			Inv == All(LAMBDA a : All(LAMBDA b : (a < b /\ x = b => x > 0) /\ (x = a + b + 1 => FALSE)))`,
			"INVARIANT Inv", `Step 1; a < b /\ x = b 2; x = a + b + 1 -1`},
		"nested antecedents": {`Next == Step
			Inv == (x = 0 \/ (10 \div x = 5 => TRUE)) /\ IF x > 0 THEN (x = 0 => FALSE) ELSE \A n \in 1..x : FALSE`,
			"INVARIANT Inv", `Step 1; 10 \div x = 5 2; x = 0 -1; 1..x -1`},
		"temporal antecedents": {`Next == Step
			P == [][x' < x => x = 2]_x /\ [][x' > 5 => FALSE]_x /\ \A n \in {7} : x = n ~> FALSE`,
			"PROPERTY P", `Step 1; x' < x 3; x' > 5 -1; x = n -1`},
		"state-dependent range": {`Live(n) == n = 2 /\ x' = 0 /\ y' = y
			Dead(n) == n = 3 /\ x' = 0 /\ y' = y
			Next == Step \/ \E n \in 0..x : Live(n) \/ Dead(n)`, "", "Step 1; Live 3; Dead -1"},
		"guard": {`Inner == x = 0 /\ x' = 9 /\ y' = y
			Next == Step \/ (x > 0 /\ (Inner \/ Step))`, "", "Step 1; Next 2; Inner -1"},
		"arms and disjuncts": {`Next == /\ x' = (x + 1) % 3
			        /\ CASE x = 0 -> y' = y [] x = 7 -> y' = <<7>> [] OTHER -> (x = 1 /\ y' = <<2>>) \/ (x = 0 /\ y' = <<>>)`,
			"", `Next 1; y' = y 1; y' = <<7>> -1; x = 1 /\ y' = <<2>> 2; x = 0 /\ y' = <<>> -1`},
		"conditional value": {`Next == x' = x /\ y' = [y EXCEPT ![1] = IF @ < 1 THEN @ + 1 ELSE IF @ > 4 THEN 5 ELSE 0]`,
			"", "Next 1; @ + 1 1; IF @ > 4 THEN 5 ELSE 0 2; 5 -1; 0 2"},
		"also used by a recursion": {`Max(a, b) == IF a > b THEN a ELSE b
			RECURSIVE Top(_)
			Top(n) == IF n = 0 THEN 0 ELSE Max(n, Top(n - 1))
			Next == x' = Max(x - 9, 1) /\ y' = <<Top(x)>>`, "", "Next 1"},
		"also a conjunct elsewhere": {`Next == (x = 8 /\ Step) \/ (Step /\ x' > 0)`, "", "Next -1; Step 1; Next 1"},
	} {
		t.Run(name, func(t *testing.T) {
			model := bmctest.Load(t, counter+strings.ReplaceAll(test.body, "\t", ""), "INIT Init NEXT Next "+test.config).Model
			var actual []string
			for _, item := range Search(t.Context(), model, bmc.Options{Bound: bmc.Steps(4), Solver: "embedded"}, nil) {
				label := strings.Trim(item.Span.Text(), "()")
				if item.Kind == "action" {
					label = item.Name
				}
				if item.Interruption != nil {
					t.Errorf("%s is undecided: %v", label, item.Interruption.Err)
				}
				actual = append(actual, fmt.Sprint(label, " ", item.FirstDepth))
			}
			if joined := strings.Join(actual, "; "); joined != test.expected {
				t.Errorf("actual %s, expected %s", joined, test.expected)
			}
		})
	}
}
