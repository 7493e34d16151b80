package eval_test

import (
	"slices"
	"strings"
	"testing"

	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// Each action is taken from x = 1, y = 2. A successor is written x,y.
const actionCases = `
x' = y /\ y' = x' + 1 ==> 2,3
y' = x' /\ x' = 1 ==> error
x' = <<{x, "a"}>> /\ y' = 0 ==> error
x' = ({1} :> 0 @@ x :> 0) /\ y' = 0 ==> error
x' \in (IF x = 1 THEN {1, "a"} ELSE {}) /\ y' = 0 ==> error
(x' = {x, "a"} /\ y' = 0 /\ y = 0) \/ UNCHANGED vars ==> 1,2
1 = x' /\ y' = 1 ==> error
x' = 1 ==> error
x' /\ y' = 0 ==> error
x' # 1 /\ x' = 2 /\ y' = 0 ==> error
x' = 0 /\ ~UNCHANGED vars /\ y' = 0 ==> error
vars' = <<y, x>> ==> 2,1
<<x', <<y'>>>> = <<5, <<6>>>> ==> 5,6
<<x, y, x + y>>' \in {<<1, 2, 3>>, <<2, 2, 3>>, <<4, 5>>} ==> 1,2
x' = 7 /\ vars' \in (6..7) \X (0..1) ==> 7,0 7,1
\A n \in 1..2 : vars' \in {<<n, 0>>, <<2, 0>>} ==> 2,0
vars' = 3 ==> error
First(x', 0) = 1 /\ y' = 0 ==> error
x' \in 1..3 /\ x' # 2 /\ UNCHANGED y ==> 1,2 3,2
x' \subseteq {1, 2} /\ y' = y ==> {},2 {1},2 {2},2 {1, 2},2
x' = SUBSET {} /\ y' = y ==> {{}},2
x' = 5 /\ UNCHANGED vars ==>
x' = 1 /\ UNCHANGED vars ==> 1,2
x' = "a" /\ UNCHANGED x /\ y' = 0 ==> error
x' \in 1..2 /\ y' \in 1..2 /\ UNCHANGED (x + y) ==> 1,2 2,1
y' = 2 /\ UNCHANGED <<x, x + y>> ==> 1,2
\E a, b \in 1..2 : x' = a /\ y' = b ==> 1,1 2,1 1,2 2,2
(x = 1 \/ Fail) /\ UNCHANGED vars ==> 1,2 error
(x = 1 \/ Fail) /\ Assert(FALSE, "first") ==> assertion
UNCHANGED vars /\ (x = 1 \/ Fail) ==> 1,2
(TRUE \/ Fail) /\ UNCHANGED vars ==> 1,2 error
(\A i \in 1..3 : <<x, 0>>[i] = 1) /\ UNCHANGED vars ==> error
(\A i \in 1..3 : <<0, x>>[i] = 1) /\ UNCHANGED vars ==>
(\A i \in 1..3 : <<x = 1, 0, FALSE>>[i]) /\ UNCHANGED vars ==>
UNCHANGED vars /\ (\A i \in 1..3 : <<x, 0>>[i] = 1) ==>
\A i \in 1..3 : IF i = 2 THEN y' = x' ELSE i = 3 => x' = 7 ==> 7,7
~~(x = 1 \/ Fail) /\ UNCHANGED vars ==> 1,2
(\E n \in 1..2 : <<x = 1>>[n]) /\ UNCHANGED vars ==> 1,2 error
(x = 1 => x' = 7) /\ (x = 2 => x' = 8) /\ y' = 0 ==> 7,0
(CASE x > 0 -> x' = 3 [] x = 1 -> x' = 4) /\ y' = 0 ==> 3,0
(CASE x = 0 -> x' = 3) /\ y' = 0 ==> error
Set(x, 4) /\ Same(y) ==> 4,2
LET n == x' + 1 IN x' \in 1..2 /\ y' = n ==> 1,2 2,3
LET n == x + 1 IN x' = n /\ y' = n' ==> 2,3
\A n \in 1..2 : LET k == 10 * n IN IF n = 1 THEN x' = k \/ x' = k + n ELSE y' = k \/ y' = k + n ==> 10,20 10,22 11,20 11,22
Move[y] ==> 2,2 1,1 1,2
Move[3] ==> error
SetAll(2) /\ y' = 0 ==> 2,0 1,0 0,0
x' \in 0..2 /\ y' = 0 /\ Rises(x, 2) = TRUE ==> 2,0
x' = 9 /\ y' = IF ENABLED (x' = 3) THEN x' ELSE 0 ==> 9,9
(x' \in {x + 1, x + 2} /\ y' = y) \cdot (y' = x * y /\ UNCHANGED x) ==> 2,4 3,6
x' = 3 /\ y' = 2 /\ ~~((x' = x + 1 /\ y' = y) \cdot (x' = x + 1 /\ y' = y)) ==> 3,2
x' \in Nat /\ y' = 0 ==> unsupported
\E n \in Nat : x' = n /\ y' = 0 ==> unsupported
`

func (f fixture) formatState(s eval.State) string {
	return f.store.Format(s[0]) + "," + f.store.Format(s[1])
}

func (f fixture) formatSuccessors(action *ir.Expr, now eval.State, choose eval.Chooser) string {
	var formatted []string
	if err := f.AtDepth(0).Successors(action, now, choose, func(s eval.State) bool {
		formatted = append(formatted, f.formatState(s))
		return true
	}); err != nil {
		formatted = append(formatted, classifyError(err))
	}
	return strings.Join(formatted, " ")
}

func (f fixture) newGenerator(actions ...*ir.Expr) *eval.SuccessorGenerator {
	f.spec.Model.Actions = nil
	for _, action := range actions {
		f.spec.Model.Actions = append(f.spec.Model.Actions, ir.Action{Span: action.Span, Expr: action})
	}
	return f.NewSuccessorGenerator()
}

func TestSuccessors(t *testing.T) {
	f := newFixture(t.Context(), t)
	for text, expected := range parseCases(actionCases) {
		if actual := f.formatSuccessors(f.parseExpr(text), f.now, nil); actual != expected {
			t.Errorf("%s\n\tgives %q, expected %q", text, actual, expected)
		}
	}
}

func TestStepperAgreesWithSuccessors(t *testing.T) {
	f, plain := newFixture(t.Context(), t), newFixture(t.Context(), t)
	for text := range parseCases(actionCases) {
		x := f.parseExpr(text)
		stepper, next := f.newGenerator(x), newState(0, 0)
		for i := range int64(60) {
			now := newState(i/3%4, i%3+1)
			expected := plain.formatSuccessors(plain.parseExpr(text), now, nil)
			transitions, evalErrors := stepper.ListTransitions(now, 0)
			var formatted []string
			for _, transition := range transitions {
				transition.Apply(next, now)
				formatted = append(formatted, f.formatState(next))
			}
			for _, evalErr := range evalErrors {
				formatted = append(formatted, classifyError(evalErr))
			}
			deadlocked, _ := stepper.IsDeadlocked(now, 0)
			if actual := strings.Join(formatted, " "); actual != expected || deadlocked != (expected == "") {
				t.Fatalf("%s from %s\n\tgives %q, deadlocked %v; expected %q", text, f.formatState(now), actual, deadlocked, expected)
			}
		}
	}
}

func TestInitial(t *testing.T) {
	f := newFixture(t.Context(), t)
	var formatted []string
	positive := f.parseExpr("x > 1")
	err := f.Initial(f.parseExpr(`LET n == x + 1 IN x \in 1..3 /\ y = n`), nil, func(s eval.State) bool {
		if holds, _ := f.Holds(positive, s, nil); holds { // a callback may use its evaluator
			formatted = append(formatted, f.formatState(s))
		}
		return true
	})
	if err != nil || !slices.Equal(formatted, []string{"2,3", "3,4"}) {
		t.Errorf("got %v, %v", formatted, err)
	}
}

func TestIsStepWithoutEnumeration(t *testing.T) {
	f := newFixture(t.Context(), t)
	action, init := f.parseExpr(`x' \in Nat /\ x' > 5 /\ UNCHANGED y`), f.parseExpr(`x \in 1..10^12 /\ y = 0`)
	for _, c := range []struct {
		x, y          int64
		step, initial bool
	}{{1e9, 2, true, false}, {5, 2, false, false}, {1e9, 0, false, true}, {-1, 0, false, false}} {
		if is, err := f.AtDepth(0).IsStep(action, f.now, newState(c.x, c.y), nil); is != c.step || err != nil {
			t.Errorf("IsStep to %v: %v, %v", c, is, err)
		}
		if is, err := f.IsInitial(init, newState(c.x, c.y), nil); is != c.initial || err != nil {
			t.Errorf("IsInitial of %v: %v, %v", c, is, err)
		}
	}
}

func TestChooserRestriction(t *testing.T) {
	f := newFixture(t.Context(), t)
	choose := func(*ir.Expr, value.Value) ([]value.Value, bool) { return newState(-1, 70), true }
	if actual := f.formatSuccessors(f.parseExpr(`\E n \in Nat : x' = n /\ y' \in Int`), f.now, choose); actual != "70,-1 70,70" {
		t.Errorf("got %s", actual)
	}
}

func TestUnassignedVariableError(t *testing.T) {
	f := newFixture(t.Context(), t)
	err := f.AtDepth(0).Successors(f.parseExpr("OmitsY"), f.now, nil, func(eval.State) bool { return true })
	if err == nil || !strings.Contains(err.Error(), "the action OmitsY leaves y' without a value") {
		t.Errorf("got %v", err)
	}
	err = f.AtDepth(0).ActionSuccessors(ir.Action{Name: "Reset", Expr: f.parseExpr("y' = 0")}, f.now, nil, func(eval.State) bool { return true })
	if err == nil || !strings.Contains(err.Error(), "the action Reset leaves x' without a value") {
		t.Errorf("got %v", err)
	}
}
