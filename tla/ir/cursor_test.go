package ir_test

import (
	"fmt"
	"strings"
	"testing"

	"bmc/tla"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/tlatest"
	"bmc/tla/value"
)

const definitions = `EXTENDS Naturals
Twice(n) == n + n
Apply(F(_), n) == F(n)
Forward(F(_), n) == Apply(F, n + 1)
All(set, P(_)) == \A x \in set : P(x)
RECURSIVE Sum(_)
Sum(n) == LET rest == Sum(n - 1) IN IF n = 0 THEN 100 ELSE n + rest
`

func evalClosed(t *testing.T, spec *tla.Spec, x *ir.Expr) string {
	t.Helper()
	if len(x.Free) > 0 {
		t.Fatalf("%s has the free local %s", x.Span.Text(), x.Free[0].Name)
	}
	v, err := eval.New(t.Context(), spec.Model, eval.Environment{}).Eval(x, nil, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	return spec.Model.Store.Format(v)
}

func TestUnfoldAndClose(t *testing.T) {
	spec := tlatest.Load(t, definitions, "")
	for text, expected := range map[string]string{
		`Twice(Twice(2))`:                                     "n + n is 8",
		`LET a == 3 IN LET b == a * a IN b`:                   "a * a is 9",
		`Forward(Twice, 4)`:                                   "n + n is 10",
		`LET G(k) == Forward(LAMBDA m : m * k, k) IN G(3)`:    "m * k is 12",
		`Apply(LAMBDA m : Apply(LAMBDA k : m - k, 1), 5)`:     "m - k is 4",
		`Apply(LAMBDA m : 1 + Apply(LAMBDA k : m - k, 1), 5)`: "1 + Apply(LAMBDA k : m - k, 1) is 5",
		`Apply(Sum, 2)`:                                       "F(n) is 103",
	} {
		c := ir.NewCursor(tlatest.Resolve(t, spec, text)).Unfold()
		if actual := c.Span.Text() + " is " + evalClosed(t, spec, c.Close()); actual != expected {
			t.Errorf("%s: actual %s, expected %s", text, actual, expected)
		}
	}
}

func TestEnterBinderAvoidsCapture(t *testing.T) {
	spec := tlatest.Load(t, definitions, "")
	outer := ir.NewCursor(tlatest.Resolve(t, spec, `All({1}, LAMBDA a : All({2}, LAMBDA b : a < b))`)).Unfold()
	inner, outerBounds := outer.EnterBinder()
	body, innerBounds := inner.Unfold().EnterBinder()
	rebuilt := ir.New(ir.Expr{Op: ir.Forall, Bounds: innerBounds, Args: []*ir.Expr{body.Unfold().Close()}})
	rebuilt = ir.New(ir.Expr{Op: ir.Forall, Bounds: outerBounds, Args: []*ir.Expr{rebuilt}})
	if actual := evalClosed(t, spec, rebuilt); actual != "TRUE" {
		t.Errorf("actual %s, expected TRUE", actual)
	}
}

func TestFlattenIsBounded(t *testing.T) {
	var body strings.Builder
	body.WriteString("EXTENDS Naturals P0 == 1 < 2 Q0(n) == n > 0\n")
	for i := range 60 {
		fmt.Fprintf(&body, `P%[1]d == P%[2]d /\ P%[2]d Q%[1]d(n) == Q%[2]d(n + 1) /\ Q%[2]d(n + 2) `, i+1, i)
	}
	spec := tlatest.Load(t, body.String(), "")
	for text, limit := range map[string]int{"P60": 1, "Q60(0)": 1 << 16} {
		count := 0
		for range ir.NewCursor(tlatest.Resolve(t, spec, text)).Flatten(ir.And) {
			count++
		}
		if count < 1 || count > limit {
			t.Errorf("%s: %d conjuncts, expected 1 to %d", text, count, limit)
		}
	}
}

func TestRewriter(t *testing.T) {
	spec := tlatest.Load(t, definitions, "")
	original := tlatest.Resolve(t, spec, `<<Sum(2), Twice(1), Apply(LAMBDA n : n + 100, 1), {n : n \in {100}}>>`)
	rewritten := ir.NewRewriter(
		func(x *ir.Expr) bool { return x.Value == value.Int(100) },
		func(x *ir.Expr) *ir.Expr { return ir.Constant(x.Span, value.Int(200)) },
	).Rewrite(original)
	if actual, expected := evalClosed(t, spec, rewritten), "<<203, 2, 201, {200}>>"; actual != expected {
		t.Errorf("actual %s, expected %s", actual, expected)
	}
	if actual, expected := evalClosed(t, spec, original), "<<103, 2, 101, {100}>>"; actual != expected {
		t.Errorf("the original changed to %s, expected %s", actual, expected)
	}
	if rewritten.Args[1] != original.Args[1] {
		t.Error("an unchanged operand was copied")
	}
}
