package eval_test

import (
	"strings"
	"testing"
)

// incomparableCases holds TLC's results, for x = 1.
const incomparableCases = `
<<x, "a">> \in {<<"a", 1>>} ==> error
<<x, "a">> \in {<<2, 1>>} ==> FALSE
[k |-> "c", v |-> "1"] \notin {[k |-> "c", v |-> x]} ==> error
<<50, "a">> \in {<<n, n>> : n \in x..100} ==> error
<<0, "a">> \in {<<n, n>> : n \in x..100} ==> FALSE
"a" \in {x, "a"} ==> error
"a" \in {"a", x} ==> TRUE
{x, "a"} \in {{2}} ==> error
{x} \in {{1, 2}, {"2", 3}} ==> error
{{x}} \subseteq {1, 2} ==> error
{<<x, 1>>, <<2, "a">>} \subseteq {<<2, 2>>} ==> FALSE
{x, "a"} \subseteq {} ==> error
{x} \cap {{1}} ==> error
{[id |-> x]} \ {1} ==> error
{[id |-> x]} \ {1, 2} ==> error
{x} \ {m} ==> {1}
{"a"} \cap (Nat \ {x}) ==> error
Cardinality((SUBSET {x}) \ {1}) ==> error
Cardinality([a : {x}] \cap ([a : {x}] \cup [a : {"s"}])) ==> 1
Cardinality(([a : {x}] \cup [a : {"s"}]) \cap [a : {x}]) ==> error
m \in DOMAIN <<x>> \cup {"b"} ==> error
m \in {<<x>>} \cup {<<"b">>, <<"c">>} ==> error
m \in UNION {{x}, {"a"}} ==> error
x \in Nat \cup {"b"} ==> error
"b" \in Nat \cup {"b"} ==> TRUE
m \in SUBSET {x} ==> error
m \in SUBSET {x} \cup {m} ==> TRUE
{"a"} \in SUBSET {x} ==> error
<<x, "a">> \in Nat \X Nat ==> error
<<-x, "a">> \in Nat \X Nat ==> FALSE
[a |-> x] \in Nat \X Nat ==> error
<<x>> \in [a : Nat] ==> error
<<>> \in [a : {x}] ==> FALSE
[a |-> "s", c |-> x] \in [a : Nat, b : Nat] ==> error
[a |-> "s"] \in [a : {x}, b : Nat] ==> FALSE
<<"s">> \in [{x} -> Nat] ==> error
<<x>> \in [{"a"} -> Nat] ==> error
<<x, "s">> \in Seq(Nat) ==> error
[a |-> x] = <<1, 2>> ==> error
<<1, 2>> = [a |-> x] ==> FALSE
[a |-> x] = <<>> ==> FALSE
<<x>> = (m :> 1) ==> error
[a |-> x] \in {<<1, 2>>} ==> FALSE
<<1, 2>> \in {[a |-> x]} ==> error
{[a |-> x]} \ {<<1, 2>>} ==> {[a |-> 1]}
{<<1, 2>>} \ {[a |-> x]} ==> error
[<<x>> EXCEPT !.a = 2] ==> error
[<<x>> EXCEPT ![m] = 2] ==> error
[[a |-> x] EXCEPT ![1] = 2] ==> error
[[a |-> <<x>>] EXCEPT !.a.b = 2] ==> error
[(<<1, "a">> :> x) EXCEPT ![<<"a", 1>>] = 2] ==> error
[(m :> x) EXCEPT ![1] = 2] ==> (m :> 1)
DOMAIN (x :> 1 @@ "a" :> 2) ==> error
<<x, p_1>> = <<1, q_1>> ==> error
<<x, p_1>> = <<1, m>> ==> FALSE
p_1 \in {m, q_1} ==> error
p_1 \in x..2 ==> error
p_1 \in [a : {x}] ==> error
x \in {m, p_1} ==> error
Cardinality({p_1, q_1}) ==> error
Cardinality({m, p_1}) ==> 2
FoldSet(LAMBDA a, b : b, 0, {x, "a"}) ==> error`

func TestIncomparableValues(t *testing.T) { checkValues(t, incomparableCases) }

func TestIncomparableMessages(t *testing.T) {
	f := newFixture(t.Context(), t)
	for text, expected := range parseCases(`
<<x, "a">> \in {<<"a", 1>>} ==> cannot compare <<"a", 1>> with <<1, "a">>: that compares a string, "a", with an integer, 1
{[id |-> x]} \ {1} ==> cannot compare a record, [id |-> 1], with the elements of {1}
<<x, "a">> \in Nat \X Nat ==> cannot compare a string, "a", with the elements of Nat
<<p_1>> = <<x>> ==> that compares a typed model value, p_1, with an integer, 1
{x} \cup {"a"} ==> this union compares the elements, but the set {1, "a"} mixes an integer, 1, with a string, "a"`) {
		if _, err := f.Eval(f.parseExpr(text), nil, f.now, nil); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: error %v, expected %s", text, err, expected)
		}
	}
}
