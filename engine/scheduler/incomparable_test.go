package scheduler_test

import (
	"testing"
)

// TestIncomparableValues checks that every engine reports a comparison of incomparable values at the same depth.
func TestIncomparableValues(t *testing.T) {
	spec := func(step, invariant string) string {
		return "VARIABLES x, n\nInit == x = {} /\\ n = 0\nNext == n' = (n + 1) % 5 /\\ " + step + "\nInv == " + invariant
	}
	for _, e := range []testCase{
		{"a mixed set in a state", spec(`x' = x \cup {IF n < 3 THEN n ELSE "a"}`, "TRUE"), "INVARIANT Inv", 6, "error 0 at 4"},
		{"a tag that comes first", spec(`x' = x \cup {<<0, n>>, <<1, "s">>}`, `x # {<<0, 7>>, <<0, 8>>}`), "INVARIANT Inv", 6, "ok"},
		{"a choice that is not expanded", spec(`\E r \in [a : 0..40, b : IF n = 2 THEN {"z", 1} ELSE 0..5] : x' = {r.a % 2}`, "TRUE"),
			"INVARIANT Inv", 6, "error 0 at 3"},
		{"a union with a wide range", spec(`x' = x /\ n \in 0..2000 \cup (IF n = 1 THEN {"a"} ELSE {})`, "TRUE"), "INVARIANT Inv", 6, "error 0 at 2"},
		{"swapped tuple items", spec(`x' = IF n < 2 THEN x ELSE {<<"a", n>>}`, `<<n, "a">> \notin x`), "INVARIANT Inv", 6, "check error 0 at 3"},
		{"extra braces", spec(`x' = x \cup {{n}}`, `x \cap {7} = {}`), "INVARIANT Inv", 6, "check error 0 at 1"},
		{"a subset test for a membership test", spec(`x' = x \cup {n}`, `~({{1, 2}} \subseteq x)`), "INVARIANT Inv", 6, "check error 0 at 1"},
		{"a quoted number", spec(`x' = {[k |-> "c", v |-> n]}`, `[k |-> "c", v |-> "1"] \notin x`), "INVARIANT Inv", 6, "check error 0 at 1"},
		{"an id for a record", spec(`x' = (x \ {n}) \cup {[id |-> n]}`, "TRUE"), "INVARIANT Inv", 6, "error 0 at 2"},
		{"a swapped EXCEPT path", spec(`x' = {[<<[c |-> n]>> EXCEPT !.c[1] = 5]}`, "TRUE"), "INVARIANT Inv", 6, "error 0 at 1"},
		{"a record for a tuple", spec(`x' = {<<n, n>>}`, `[a |-> 1, b |-> 1, c |-> 1] \notin x`), "INVARIANT Inv", 6, "check error 0 at 1"},
		{"a tuple of another size, which TLC accepts", spec(`x' = {[a |-> n]}`, `<<1, 1>> \notin x`), "INVARIANT Inv", 6, "ok"},
		{"a field outside a record set", spec(`x' = {[v |-> IF n = 3 THEN "s" ELSE n]}`, `x \cap [v : Int \ Nat] = {}`), "INVARIANT Inv", 6, "check error 0 at 4"},
		{"typed model values", "CONSTANTS P, Q\n" + spec(`x' = {<<IF n = 2 THEN Q ELSE P>>}`, `x = {} \/ <<P>> \in x`),
			"CONSTANTS P = p_1 Q = q_1 INVARIANT Inv", 6, "check error 0 at 3"},
		{"model values of one type", "CONSTANTS P, Q\n" + spec(`x' = {<<IF n = 2 THEN Q ELSE P>>}`, `<<P>> \in x \/ n \in {0, 3}`),
			"CONSTANTS P = p_1 Q = p_2 INVARIANT Inv", 6, "ok"},
	} {
		for _, engine := range []string{"interpret", "bfs", "unroll"} {
			e.check(t, selection{Engine: engine, Solver: "embedded"})
		}
	}
}

// TestIncomparableValuesUnderSymmetry covers errors that only one of two symmetric states has. Each case is run in both
// orientations, so that the representative state lacks the error in one of them.
func TestIncomparableValuesUnderSymmetry(t *testing.T) {
	for _, invariant := range []string{
		`f # [p \in P |-> 5]`,
		`f \notin {[p \in P |-> 5]}`,
		`Cardinality({f, [p \in P |-> 5]}) = 2`,
		`f \notin [P -> {5}]`,
		`~({<<p, f[p]>> : p \in P} \subseteq P \X {5})`,
	} {
		for _, values := range []string{`"s" ELSE 1`, `1 ELSE "s"`} {
			body := "CONSTANT P\nVARIABLE f\nInit == f = [p \\in P |-> 0]\n" +
				`Next == \E q \in P : f' = [p \in P |-> IF p = q THEN ` + values + "]\nInv == " + invariant
			e := testCase{invariant, body, "CONSTANT P = {a, b} INVARIANT Inv", 3, "check error 0 at 1"}
			e.check(t, selection{Engine: "auto", Solver: "embedded"})
		}
	}
}
