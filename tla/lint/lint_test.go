package lint_test

import (
	"testing"

	"bmc/tla/lint"
	"bmc/tla/tlatest"
)

const definitions = `EXTENDS Naturals
VARIABLES x, y
vars == <<x, y>>
Bump == x' = x + 1
Set(v, e) == v' = e
Is(a, b) == a = b
Keep(v) == UNCHANGED v
Both(A, B) == A /\ B
Some(A(_)) == \E n \in 0..y : A(n)
Init == x = 0 /\ y = 0
`

func TestWarnings(t *testing.T) {
	for action, expected := range map[string]int{
		`x' = 1 /\ UNCHANGED y`:                                                            0,
		`x' = 1 /\ UNCHANGED vars`:                                                         1,
		`UNCHANGED <<y, x>> /\ x' \in {1, 2}`:                                              1,
		`x' = x /\ UNCHANGED vars`:                                                         0,
		`Bump /\ UNCHANGED vars`:                                                           1,
		`\E n \in {1, 2} : x' = n /\ y' = n /\ UNCHANGED vars`:                             2,
		`(x' = 1 \/ UNCHANGED x) /\ UNCHANGED y`:                                           0,
		`(x' = 1 \/ y = 0) /\ UNCHANGED vars`:                                              1,
		`(CASE y = 0 -> x' = 1 [] OTHER -> UNCHANGED x) /\ UNCHANGED y`:                    0,
		`(IF y = 0 THEN x' = 1 ELSE y' = 1) /\ IF y = 0 THEN UNCHANGED y ELSE UNCHANGED x`: 0,
		`[x' = 1 /\ y' = 1]_vars`:                                                          0,
		`ENABLED Bump /\ UNCHANGED vars`:                                                   0,
		`Set(x, 1) /\ UNCHANGED vars`:                                                      1,
		`Set(x, 1) /\ UNCHANGED y`:                                                         0,
		`Set(x, x) /\ UNCHANGED vars`:                                                      0,
		`Is(x', 1) /\ UNCHANGED vars`:                                                      1,
		`Is(x', 1) /\ Keep(y)`:                                                             0,
		`Bump /\ Keep(<<y, x>>)`:                                                           1,
		`Both(Bump, UNCHANGED vars)`:                                                       1,
		`Both(Bump, UNCHANGED y) \/ Both(y' = 1, UNCHANGED x)`:                             0,
		`Some(LAMBDA n : x' = n) /\ UNCHANGED vars`:                                        1,
		`LET v == x IN v' = 1 /\ UNCHANGED vars`:                                           1,
		`<<x', y'>> = <<1, 2>> /\ UNCHANGED y`:                                             1,
	} {
		spec := tlatest.Load(t, definitions+"Next == "+action, "INIT Init NEXT Next")
		if actual := lint.Warnings(spec.Model); len(actual) != expected {
			t.Errorf("%s: actual %v, expected %d warnings", action, actual, expected)
		}
	}
}
