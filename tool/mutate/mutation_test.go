package mutate

import (
	"fmt"
	"strings"
	"testing"

	"bmc/bmc"
	"bmc/bmc/bmctest"
)

func TestMutations(t *testing.T) {
	const safety = "INIT Init NEXT Next INVARIANT Small CHECK_DEADLOCK FALSE"
	for name, test := range map[string]struct{ body, config, expected string }{
		"guards behind parameters": {`When(ready, A) == ready /\ A
			Some(A(_)) == \E n \in 1..(x + 1) : A(n)
			Next == When(x # 9, Some(LAMBDA n : n # 2 /\ x' = n))`, safety,
			"ready -> TRUE: ok; n # 2 -> TRUE: violation"},
		"primed argument": {`Send(new, old) == old < 1 /\ new = old + 1
			Next == Send(x', x)`, safety, "old < 1 -> TRUE: violation; old < 1 -> <=: violation"},
		"condition":                {"Next == x' = IF x = 1 THEN 0 ELSE x + 1", safety, "x = 1 -> TRUE: ok; x = 1 -> FALSE: violation"},
		"filter of a constant set": {`Next == \E n \in {m \in 0..2 : m # 2} : x' = n`, safety, "m # 2 -> TRUE: violation"},
		"fairness": {`Up == x' = 1
			Next == Up
			Spec == Init /\ [][Next]_x /\ \A n \in {1} : WF_x(Up) /\ SF_x(FALSE)
			Rises == <>(x = 1)`, "SPECIFICATION Spec PROPERTY Rises", "WF_x(Up) -> TRUE: violation; SF_x(FALSE) -> TRUE: ok"},
	} {
		t.Run(name, func(t *testing.T) {
			model := bmctest.Load(t, "VARIABLE x\nInit == x = 0\nSmall == x < 2\n"+test.body, test.config).Model
			var actual []string
			for _, m := range ListMutations(model) {
				result := bmc.CheckModel(t.Context(), m.Apply(t.Context(), model), bmc.Options{Bound: bmc.Steps(3), Engine: "interpret"})
				actual = append(actual, fmt.Sprint(m.Span.Text(), " -> ", m.Replacement, ": ", result.Verdict))
			}
			if joined := strings.Join(actual, "; "); joined != test.expected {
				t.Errorf("actual %s, expected %s", joined, test.expected)
			}
		})
	}
}

func TestGeneratedGuardsAreOmitted(t *testing.T) {
	model := bmctest.Load(t, `VARIABLE pc
\* BEGIN TRANSLATION
Init == pc = [p \in 1..2 |-> "enter"]
enter(self) == pc[self] = "enter" /\ pc[3 - self] = "Done" /\ pc' = [pc EXCEPT ![self] = "Done"]
Terminating == (\A self \in 1..2 : pc[self] = "Done") /\ UNCHANGED pc
Next == Terminating \/ \E self \in 1..2 : enter(self)
\* END TRANSLATION`, "INIT Init NEXT Next").Model
	if mutations := ListMutations(model); len(mutations) != 1 || mutations[0].Span.Text() != `pc[3 - self] = "Done"` {
		t.Errorf("actual %v, expected only the guard that reads the other process", mutations)
	}
}
