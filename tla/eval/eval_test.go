package eval_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"bmc/tla"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/value"
)

const module = `---- MODULE M ----
EXTENDS Integers, Sequences, FiniteSets, TLC, FiniteSetsExt, SequencesExt, BagsExt, Bitwise, Combinatorics
CONSTANTS m, p_1, q_1
VARIABLES x, y
vars == <<x, y>>
Init == x = 0 /\ y = 0
Next == UNCHANGED vars
Fail == <<>>[1]
First(a, b) == a
Twice(F(_), v) == F(F(v))
Set(v, e) == v' = e
Same(e) == e' = e
RECURSIVE Fib(_), Endless(_), Skip(_, _), Even(_), Odd(_), Iterate(_, _, _), Nest(_, _), SetAll(_), Sum(_, _), Rises(_, _)
Fib(n) == IF n < 2 THEN n ELSE LET a == Fib(n - 1) b == Fib(n - 2) IN (a + b + a + b) \div 2
Endless(n) == 1 + Endless(n + 1)
Skip(n, unused) == IF n = 0 THEN 0 ELSE Skip(n - 1, Fail)
Even(n) == n = 0 \/ Odd(n - 1)
Odd(n) == n # 0 /\ Even(n - 1)
Iterate(F(_), n, v) == IF n = 0 THEN v ELSE Iterate(F, n - 1, F(v))
Nest(F(_), n) == IF n = 0 THEN F(0) ELSE Nest(LAMBDA v : F(v) + n, n - 1)
SetAll(n) == IF n = 0 THEN x' = 0 ELSE x' = n \/ SetAll(n - 1)
Sum(f, n) == IF n = 0 THEN 0 ELSE f[n] + Sum(f, n - 1)
Rises(e, n) == IF n = 0 THEN e' > e ELSE Rises(e, n - 1)
fib[n \in Nat] == IF n < 2 THEN n ELSE fib[n - 1] + fib[n - 2]
Half == [n \in 0..2 |-> 2 \div n]
Inner(v) == Head(v)
Outer(v) == Inner(Tail(v))
Move[n \in 0..2] == IF n = 0 THEN UNCHANGED vars ELSE (x' = n /\ y' = n) \/ Move[n - 1]
OmitsY == x' = 1
====`

// fixture is the module with an evaluator, in the state x = 1, y = 2.
type fixture struct {
	*eval.Evaluator
	t     *testing.T
	spec  *tla.Spec
	store *value.Store
	now   eval.State
}

func newFixture(ctx context.Context, t *testing.T) fixture {
	t.Helper()
	spec, err := tla.Load(t.Context(), "M.tla", tla.Options{FS: fstest.MapFS{
		"M.tla": {Data: []byte(module)},
		"M.cfg": {Data: []byte("INIT Init NEXT Next CONSTANTS m = m p_1 = p_1 q_1 = q_1")},
	}})
	if err != nil {
		t.Fatal(err)
	}
	return fixture{eval.New(ctx, spec.Model, eval.Environment{}), t, spec, spec.Model.Store, newState(1, 2)}
}

func newState(x, y int64) eval.State { return eval.State{value.Int(x), value.Int(y)} }

func (f fixture) parseExpr(text string) *ir.Expr {
	f.t.Helper()
	x, err := f.spec.Expr(text)
	if err != nil {
		f.t.Fatalf("%s: %v", text, err)
	}
	return x
}

// classifyError returns the name of the kind of err, as the test tables write it.
func classifyError(err error) string {
	if evalErr, ok := errors.AsType[*eval.Error](err); ok && evalErr.Assertion {
		return "assertion"
	} else if ok {
		return "error"
	}
	if _, ok := errors.AsType[*eval.UnsupportedError](err); ok {
		return "unsupported"
	}
	return err.Error()
}

// parseCases splits lines of the form `expression ==> expected`.
func parseCases(table string) func(func(string, string) bool) {
	return func(yield func(string, string) bool) {
		for line := range strings.Lines(table) {
			if text, expected, ok := strings.Cut(line, "==>"); ok && !yield(strings.TrimSpace(text), strings.TrimSpace(expected)) {
				return
			}
		}
	}
}

const valueCases = `
(-7) \div 2 ==> -4
7 \div (-y) ==> -4
(-7) \div (-2) ==> 3
(-7) % y ==> 1
7 % (-2) ==> error
x \div 0 ==> error
0^0 ==> error
2^(-1) ==> error
y^40 ==> 1099511627776
y^70 ==> 1180591620717411303424
<<2^59 - x, 2^59 - x + x, -(2^59) + x, x - 2^59 - x>> ==> <<576460752303423487, 576460752303423488, -576460752303423487, -576460752303423488>>
(y^70 + x) - 1180591620717411303424 = x ==> TRUE
<<(-(y^70) - 1) \div 2^69, (y^70 + 1) \div (-(2^69)), (-(y^70) - 1) % 10, 7 % y^70>> ==> <<-3, -3, 5, 7>>
<<(-x)^(2^70 + 1), 0^(y^70), 3037000500 * 3037000500 * x>> ==> <<-1, 0, 9223372037000250000>>
<<y^70 > y^69, -(y^70) < x, y^70 <= x, y^70 \in Nat, -(y^70) \in Nat>> ==> <<TRUE, TRUE, FALSE, TRUE, FALSE>>
{y^61, x, -(y^60), y^60} ==> {-1152921504606846976, 1, 1152921504606846976, 2305843009213693952}
(y^59 - 1)..(y^59 + 1) ==> {576460752303423487, 576460752303423488, 576460752303423489}
<<y^70 \in x..y^71, y^70 \in 1..y, Cardinality(y^70..y^70 + 5000), \E n \in y^70..y^70 + 5000 : n = y^70 + 5000>> ==> <<TRUE, FALSE, 5001, TRUE>>
<<7, 8>>[y^70] ==> error
SubSeq(<<1>>, y^71, y^70) ==> <<>>
SubSeq(<<1>>, 1, y^70) ==> error
y^70 \div 0 ==> error
y^70 = "a" ==> error
y^(y^70) ==> unsupported
Iterate(LAMBDA n : n * n, 40, y) ==> unsupported
Cardinality(SUBSET (x..100)) ==> unsupported
"a" = x ==> error
{} = <<>> ==> error
{1} = {"a", "b"} ==> FALSE
m = x ==> FALSE
m \in Nat ==> FALSE
p_1 = q_1 ==> error
p_1 = m ==> FALSE
"a" \in 1..y ==> error
"a" \in y..1 ==> FALSE
TRUE \in DOMAIN <<x>> \cup {"b"} ==> error
x \in 0..y \cup {"b"} ==> error
x \in 0..y \cup {m} ==> TRUE
(y :> 1) \in Seq(Nat) ==> error
<<-x>> \in Seq(Nat) ==> FALSE
m \in Seq(Nat) ==> FALSE
ToString(x..3) ==> "1..3"
ToString(x..0) ==> "{}"
ToString({x, 2}) ==> "{1, 2}"
<<x>> = <<"a">> ==> error
<<x, 2>> = <<2, "a">> ==> FALSE
<<x, 2>> # <<1, "a">> ==> error
<<x, 2>> = <<m, "a">> ==> FALSE
<<x>> = <<"a", "b">> ==> FALSE
[a |-> x] = <<1>> ==> error
[a |-> x] = [b |-> "a"] ==> FALSE
{x} = {"a"} ==> error
{<<x>>, <<2>>} = {<<0>>, <<"a">>} ==> error
SUBSET {x} = SUBSET {"a"} ==> error
{x, "a"} = {} ==> error
{x, "a"} = m ==> FALSE
x \in {1, "a"} ==> TRUE
Cardinality({x, "a"}) ==> error
Cardinality({<<x, 2>>, <<2, "a">>, m}) ==> 3
Cardinality({{x, "a"}}) ==> error
Cardinality([a : {x, "a"}]) ==> error
CHOOSE v \in {x, "a"} : TRUE ==> error
\E v \in [a : {x}] \cup {"a"} : TRUE ==> error
{0 : v \in {x, "a"}} ==> error
{v \in {x, "a"} : FALSE} ==> error
{v \in [a : {x}] \cup {"a"} : FALSE} ==> {}
x \in {x} \cup {Fail} ==> error
x /\ TRUE ==> error
FALSE /\ Fail ==> FALSE
x = 1 \/ Fail ==> TRUE
IF x = 1 THEN 5 ELSE Fail ==> 5
LET unused == Fail IN x ==> 1
First(x, Fail) ==> 1
Skip(3, 0) ==> 0
CASE x = 2 -> 1 ==> error
CASE x > 0 -> 1 [] x = 1 -> 2 [] OTHER -> 3 ==> 1
\E n \in 1..2 : <<TRUE>>[n] ==> TRUE
\A n \in 1..2 : <<TRUE>>[n] ==> error
\A n \in Nat : TRUE ==> error
\E a \in {}, b \in Nat : TRUE ==> error
\E a, b \in 1..y : <<<<FALSE>>, <<TRUE>>>>[a][b] ==> TRUE
\E a, b \in 1..y : <<<<FALSE, TRUE>>>>[a][b] ==> error
ENABLED (UNCHANGED vars /\ \A i \in 1..3 : <<x, 0>>[i] = 1) ==> error
SetToSeq(kSubset(y, 1..4)) ==> <<{1, 2}, {1, 3}, {2, 3}, {1, 4}, {2, 4}, {3, 4}>>
LET pairs == kSubset(2, x..4) IN CHOOSE s \in First(pairs, 0) : s \in {{1, 4}, {2, 3}} ==> {2, 3}
SetToSeq({s \in kSubset(y, 1..4) : TRUE})[3] ==> {1, 4}
\E n : TRUE ==> error
\E s \in SUBSET (1..100) : TRUE ==> unsupported
\E s \in SUBSET (1..20) : s = {x} ==> TRUE
\A s \in {Nat, Int} : x \in s ==> TRUE
CHOOSE n \in {3, y, 5} : TRUE ==> 2
CHOOSE s \in {{1, 2}, {9}} : TRUE ==> {9}
CHOOSE n \in {x} : FALSE ==> error
{a + b : <<a, b>> \in {1, 2} \X {10}} ==> {11, 12}
{a : <<a, b>> \in {1}} ==> error
[{} -> {1}] = [{} -> {2}] ==> TRUE
[{1} -> {}] = [{2} -> {}] ==> TRUE
SUBSET {x} = {{}, {1}} ==> TRUE
Nat = {} ==> FALSE
{SUBSET {x}} ==> {{{}, {1}}}
Cardinality({s \in SUBSET (x..40) : \A e \in s : e % 10 = 0}) ==> 16
Cardinality({s \in SUBSET (0..x) : \A e \in s : 1 \div e = 1}) ==> error
Cardinality(SUBSET (1..40)) ==> 1099511627776
Cardinality((SUBSET (1..3)) \ {{}}) ==> 7
Cardinality(Nat) ==> error
IsFiniteSet(Nat \ {0}) ==> FALSE
<<{1, 3} \cup {y}, {} \cup {y}, {2} \cup {y}, (1..3) \ {y}, {3} \ {y}>> ==> <<{1, 2, 3}, {2}, {2}, {1, 3}, {3}>>
<<y \in (Nat \ {y}), {{x}} \ {Nat}, Nat \in {{x}} \cup {Nat}>> ==> <<FALSE, {{1}}, TRUE>>
Nat \cap {-1, x} ==> {1}
<<x, y>> \in Seq(Nat \ {0}) ==> TRUE
[a |-> {x}] \in [a : SUBSET Nat] ==> TRUE
<<3>> \in UNION {[1..n -> Nat] : n \in 0..y} ==> TRUE
3 \in [a |-> Nat].a ==> TRUE
<<2, 3>> \in Seq({n \in Nat : n > x}) ==> TRUE
\A k \in 1..3 : (<<2>> \in Seq({n \in Nat : n > First(k, 0)})) = (k = 1) ==> TRUE
y \in {n \in Nat : 2 \div n = x} ==> TRUE
<<1, 2>> \in {f \in UNION {[1..n -> 1..2] : n \in 0..y} : f[2] = 2} ==> TRUE
ENABLED ((LET n == x' IN n) = 0) ==> TRUE
0..10^9 \subseteq Nat ==> TRUE
[i \in 1..y |-> i + 3] ==> <<4, 5>>
[a \in {1}, b \in {y} |-> a + b] ==> (<<1, 2>> :> 3)
[a \in Nat, b \in Nat |-> a + b][x, y] ==> 3
Half[x] ==> 2
Half[3] ==> error
Half ==> error
[<<1, 2>> EXCEPT ![3] = Fail] ==> <<1, 2>>
[<<1, <<2>>>> EXCEPT ![y][1] = @ + 1, ![1] = @ * 5, ![2][1] = @ * 2] ==> <<5, <<6>>>>
[<<1>> EXCEPT ![1][1] = 0] ==> error
[[i \in Nat |-> i] EXCEPT ![2] = @ + 5, ![-1] = Fail, ![2] = @ * 2][y] ==> 14
[[i \in Nat |-> i] EXCEPT ![2] = 0][x] ==> 1
[[i \in Nat |-> i] EXCEPT ![-1] = 0][-x] ==> error
[[i \in Nat |-> i] EXCEPT ![2] = Fail][x] ==> error
[[i \in Nat |-> i] EXCEPT ![2] = 0] ==> unsupported
-x \in DOMAIN [[i \in Int |-> i] EXCEPT ![2] = 0] ==> TRUE
LET t == [[i \in Nat |-> [a |-> i, b |-> 0]] EXCEPT ![x].a = @ + 6] IN <<t[1], t[1].a, t[y].a>> ==> <<[a |-> 7, b |-> 0], 7, 2>>
LET t == [[i \in 1..2 |-> [j \in Nat |-> j]] EXCEPT ![x][9] = 0] IN <<t[1][9], t[y][9], t[1][8]>> ==> <<0, 9, 8>>
LET Zero(S) == [i, j \in S |-> 0] Bump(f, k) == [f EXCEPT ![k, k] = @ + k] IN {Bump(Bump(Zero(Int), n), y)[2, 2] : n \in 1..2} ==> {2, 4}
Sum([fib EXCEPT ![x] = 100], 5) ==> 111
[a |-> x].b ==> error
(1 :> 5) @@ <<6, 7>> ==> <<5, 7>>
Head(<<>>) ==> error
Tail(<<>>) ==> error
SubSeq(<<1>>, 5, 4) ==> <<>>
SubSeq(<<1>>, 1, 2) ==> error
Len("ab" \o "c") ==> 3
Len(2 :> 1) ==> error
SelectSeq(<<1, 2, 3>>, LAMBDA n : n # y) ==> <<1, 3>>
FoldSet(LAMBDA n, s : Append(s, n), <<>>, {y, x}) ==> <<1, 2>>
FoldLeft(LAMBDA sum, n : 10 * sum + n, 0, <<y, x>>) ==> 21
SelectInSubSeq(<<4, 5>>, x, 3, LAMBDA n : TRUE) ==> error
SelectLastInSubSeq(<<4, 5>>, 0, y, LAMBDA n : TRUE) ==> error
<<SelectInSubSeq(<<4, 5>>, y, 2, LAMBDA n : TRUE), SelectLastInSubSeq(<<4, 5>>, 9, 8, LAMBDA n : TRUE)>> ==> <<2, 0>>
IsPrefix("ab", <<x>>) ==> error
IsSuffix("b", "ab") ==> error
AntiFunction(<<x, 1>>) ==> error
choose(x, -1) ==> error
<<BagIn(1, 1 :> 0), BagIn(1, 1 :> x)>> ==> <<FALSE, TRUE>>
(1 :> 0) (+) (1 :> x) ==> error
BagCardinality(1 :> 0) ==> error
SumBag(1 :> -x) ==> error
<<Not(0), Not(5), Not(y^70) = 2^70 - 1, (y^70 + 3) & 6>> ==> <<0, 2, TRUE, 2>>
Cardinality(Permutations(1..4)) ==> 24
ToString(<<x, "a">>) ==> "<<1, \"a\">>"
Twice(LAMBDA n : n * y, 3) ==> 12
Fib(20 + x) ==> 10946
fib[79 + x] ==> 23416728348467685
LET g[i \in 0..5] == [j \in 0..i |-> IF j > 0 THEN g[i][j - 1] + x ELSE IF i > 0 THEN g[i - 1][i - 1] ELSE 0] IN <<g[3][2], g[1]>> ==> <<5, (0 :> 0 @@ 1 :> 1)>>
[i \in Nat |-> [j \in Nat |-> 2 * i + j]][5][y] ==> 12
[i \in Nat |-> [j \in 0..i |-> j]][x][y] ==> error
Sum(fib, 5) ==> 12
LET f[n \in 0..y] == IF n + 1 \in DOMAIN f THEN x + f[n + 1] ELSE 0 IN f ==> (0 :> 2 @@ 1 :> 1 @@ 2 :> 0)
{LET f[n \in Nat] == IF n = 0 THEN k ELSE f[n - 1] IN f[3] : k \in 1..3} ==> {1, 2, 3}
Even(5000 + x) ==> FALSE
Iterate(LAMBDA n : n * y, 10, 1) ==> 1024
Nest(LAMBDA n : x, 4) ==> 11
Endless(x) ==> unsupported
Assert(x = 2, "no") ==> assertion
Assert(x = 1, Fail) ==> TRUE
ENABLED (x' = 1 /\ x' = y) ==> FALSE
ENABLED (x' /\ ~y' /\ x' # y') ==> TRUE
ENABLED (x' /\ ~x') ==> FALSE
ENABLED <<x' = x>>_vars ==> TRUE
ENABLED <<x' = x>>_x ==> FALSE
ENABLED <<x' = x>>_<<x + 1, <<y>>>> ==> TRUE
ENABLED (<<x' = x>>_vars /\ y' = y) ==> FALSE
ENABLED (<<x' = x>>_vars /\ y' \in 2..3) ==> TRUE
ENABLED <<x' = x>>_(x + y) ==> error
ENABLED (vars' # vars /\ UNCHANGED x) ==> TRUE
ENABLED (vars' # vars /\ UNCHANGED vars) ==> FALSE
ENABLED ((\A n \in 1..2 : x' # n) /\ x' \in 1..2) ==> FALSE
ENABLED ((\A n \in 1..2 : ~(x' = n)) /\ x' \in 1..3) ==> TRUE
ENABLED (x' # 1 /\ x' = "a") ==> error
ENABLED (x' > 1) ==> error
ENABLED (x' \in 1..3 /\ x' > y) ==> TRUE
ENABLED ((TRUE \/ x = Fail) /\ x' = 1) ==> TRUE
ENABLED ((TRUE \/ x = Fail) /\ x' = 1 /\ FALSE) ==> error
`

func TestValues(t *testing.T) { checkValues(t, valueCases) }

func checkValues(t *testing.T, cases string) {
	t.Helper()
	f := newFixture(t.Context(), t)
	for text, expected := range parseCases(cases) {
		x := f.parseExpr(text)
		for range 5 { // later iterations run compiled and memoized code
			v, err := f.Eval(x, nil, f.now, nil)
			actual := f.store.Format(v)
			if err != nil {
				actual = classifyError(err)
			}
			if actual != expected {
				t.Errorf("%s\n\tis %s (%v), expected %s", text, actual, err, expected)
				break
			}
		}
	}
}

func TestMemoInvalidation(t *testing.T) {
	f := newFixture(t.Context(), t)
	// In the first states the expression reads neither y nor the next state.
	x := f.parseExpr(`LET big == x > 5 IN Cardinality({n \in 1..20 : big /\ (n <= y \/ n = x')})`)
	for i := range int64(2000) {
		now, next := newState(i/50%10, i%7), newState(i%11+1, 0)
		var expected int64
		if now[0].Int() > 5 {
			expected = i % 7
			if next[0].Int() > expected {
				expected++
			}
		}
		if v, err := f.Eval(x, nil, now, next); err != nil || v != value.Int(expected) {
			t.Fatalf("iteration %d: %s, %v; expected %d", i, f.store.Format(v), err, expected)
		}
	}
}

func TestEvalBindsFreeLocals(t *testing.T) {
	f := newFixture(t.Context(), t)
	let := f.parseExpr(`{LET double == 2 * n IN double + x : n \in {}}`).Args[0]
	for n := range int64(3) {
		v, err := f.Eval(let.Args[0], []eval.Binding{{Local: let.Free[0], Value: value.Int(n)}}, f.now, nil)
		if err != nil || v != value.Int(2*n+1) {
			t.Errorf("n = %d: %s, %v", n, f.store.Format(v), err)
		}
	}
}

func TestErrorPositionAndCallChain(t *testing.T) {
	f := newFixture(t.Context(), t)
	_, err := f.Eval(f.parseExpr("Outer(<<x>>)"), nil, f.now, nil)
	evalErr, ok := errors.AsType[*eval.Error](err)
	if !ok || evalErr.Span.Text() != "Head(v)" || len(evalErr.Chain) != 2 ||
		evalErr.Chain[0].Text() != "Inner(Tail(v))" || evalErr.Chain[1].Text() != "Outer(<<x>>)" {
		t.Errorf("got %#v", evalErr.Detail)
	}
}

func TestPrintIsNotMemoized(t *testing.T) {
	f := newFixture(t.Context(), t)
	var output strings.Builder
	f.Output = &output
	x := f.parseExpr(`\A n \in {x} : PrintT("hello") /\ Print("n", n) = 1`)
	for range 6 {
		if holds, err := f.Holds(x, f.now, nil); !holds || err != nil {
			t.Fatal(holds, err)
		}
	}
	if output.String() != strings.Repeat("\"hello\"\n\"n\"  1\n", 6) {
		t.Errorf("printed %q", output.String())
	}
}

func TestApplyPrimitive(t *testing.T) {
	f := newFixture(t.Context(), t)
	if v, err := eval.ApplyPrimitive(f.store, f.parseExpr(`x \div y`), newState(-7, 2)); err != nil || v != value.Int(-4) {
		t.Errorf("got %s, %v", f.store.Format(v), err)
	}
	if _, err := eval.ApplyPrimitive(f.store, f.parseExpr(`x \div y`), newState(1, 0)); classifyError(err) != "error" {
		t.Errorf("got %v", err)
	}
}
