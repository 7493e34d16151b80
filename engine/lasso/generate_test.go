package lasso_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// generator writes small specs over two counters, with random fairness and properties.
type generator struct{ *rand.Rand }

func (g generator) pickString(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) generatePredicate() string {
	return fmt.Sprintf("(%s %s %s)", g.pickString("x", "y"), g.pickString("=", "#", "=", "<"), g.pickString("0", "1", "2", "1", "x", "y"))
}

func (g generator) generateAction() string {
	guard := g.pickString("TRUE", g.generatePredicate(), g.generatePredicate())
	return guard + ` /\ ` + g.pickString(
		`x' = (x + 1) % 3 /\ y' = y`, `y' = (y + 1) % 3 /\ x' = x`, `x' = (x + 1) % 3 /\ y' = x`, `x' = y /\ y' = x`,
		`x' \in {0, y} /\ y' = y`, `y' = (y + 2) % 3 /\ x' = 0`, `x' = x /\ y' \in {1, 2}`)
}

func (g generator) generateSubscriptedAction() (action, subscript string) {
	return g.pickString("A", "B", "C", "Act(1)", "Act(2)", "Act(3)", "Next", "Next", `A \/ B`, `C /\ `+g.generatePredicate()), g.pickString("vars", "vars", "vars", "x", "(x + y)")
}

func (g generator) generateFairness() string {
	action, subscript := g.generateSubscriptedAction()
	return fmt.Sprintf("%s_%s(%s)", g.pickString("WF", "SF"), subscript, action)
}

func (g generator) generateFormula(depth int) string {
	if depth == 0 {
		action, subscript := g.generateSubscriptedAction()
		return g.pickString(g.generatePredicate(), g.generatePredicate(), g.generatePredicate(), g.generatePredicate(), g.generatePredicate(), g.generatePredicate(), g.generateFairness(),
			fmt.Sprintf("(<><<%s>>_%s)", action, subscript), fmt.Sprintf("([][%s]_%s)", action, subscript))
	}
	a, b := g.generateFormula(depth-1), g.generateFormula(g.IntN(depth))
	return "(" + g.pickString("[]"+a, "<>"+a, "[]<>"+a, "<>[]"+a, "~"+a, a+" ~> "+b, a+` /\ `+b, a+` \/ `+b, a+" => "+b, a+" <=> "+b) + ")"
}

// generateSpec returns a spec with only liveness properties, since a disjunction of temporal formulas is never split
// into safety checks.
func (g generator) generateSpec() (body, config string) {
	fairness := []string{g.pickString("WF_vars(Next)", "WF_vars(Next)", "TRUE"), g.pickString("TRUE", "TRUE", "TRUE", "(<>TRUE => "+g.generateFormula(1)+")")}
	for range g.IntN(4) {
		fairness = append(fairness, g.generateFairness())
	}
	body = fmt.Sprintf(`VARIABLES x, y
vars == <<x, y>>
A == %s
B == %s
C == %s
Act(i) == CASE i = 1 -> A [] i = 2 -> B [] i = 3 -> C
Next == %s
Spec == x = 0 /\ y \in %s /\ [][Next]_vars /\ %s
P == <>FALSE \/ %s
Q == <>FALSE \/ %s
Inside == x + y < 4
SmallStep == x' # x + 2`, g.generateAction(), g.generateAction(), g.generateAction(),
		g.pickString(`A \/ B \/ C`, `\E i \in 1..3 : Act(i)`), g.pickString("{0}", "{0}", "{0, 1}"), strings.Join(fairness, ` /\ `), g.generateFormula(1+g.IntN(3)), g.generateFormula(2))
	return body, "SPECIFICATION Spec CHECK_DEADLOCK FALSE PROPERTY P " + g.pickString("", "", "Q") + g.pickString("", "", "", " CONSTRAINT Inside", " ACTION_CONSTRAINT SmallStep")
}

// generateProcessSpec returns a spec of three cyclic processes that share a flag, so that fair loops are long.
func (g generator) generateProcessSpec() (body, config string) {
	body = `VARIABLES pc, flag
vars == <<pc, flag>>
`
	for location := range 3 {
		body += fmt.Sprintf("S%d(i) == pc[i] = %d /\\ %s /\\ flag' = %s /\\ pc' = [pc EXCEPT ![i] = %s]\n", location, location,
			g.pickString("TRUE", "TRUE", "TRUE", "flag # i", "flag = 0", "pc[(i % 3) + 1] # 1"), g.pickString("flag", "flag", "0", "i"),
			g.pickString("(@ + 1) % 3", "(@ + 1) % 3", "(@ + 1) % 3", "IF flag = 0 THEN (@ + 1) % 3 ELSE 0"))
	}
	return body + fmt.Sprintf(`Step(i) == S0(i) \/ S1(i) \/ S2(i)
Spec == pc = <<0, 0, 0>> /\ flag = 0 /\ [][\E i \in 1..3 : Step(i)]_vars /\ \A i \in 1..3 : %s
P == %s`,
			g.pickString("WF_vars(Step(i))", "SF_vars(Step(i))", `WF_vars(S0(i)) /\ SF_vars(S1(i)) /\ WF_pc(S2(i))`, `WF_vars(Step(i)) /\ SF_flag(S2(i))`),
			g.pickString(`\A i \in 1..3 : pc[i] = 1 ~> pc[i] = 2`, "<>[](flag = 0)", `\E i \in 1..3 : <>[](pc[i] = 0)`, "[]<>(pc = <<0, 0, 0>>)",
				`\A i \in 1..3 : SF_vars(S0(i))`, "pc[1] = 2 ~> pc[2] = pc[3]")),
		"SPECIFICATION Spec CHECK_DEADLOCK FALSE PROPERTY P"
}
