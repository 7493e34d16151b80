package eval_test

import (
	"context"
	"errors"
	"strings"
	"testing"
)

const limitCases = `
x' \in SUBSET (1..100) ==> the set is too large
x' = [s \in SUBSET (1..100) |-> 0] ==> the set is too large
x' \in [1..50 -> 1..50] ==> the set is too large
x' = 1..10^12 ==> the set is too large
x' = Permutations(1..12) ==> too many permutations
x' = Endless(x) ==> nested more than 20000 deep
x' = fib[10^6] ==> nested more than 20000 deep
SetAll(-1) ==> nested more than 20000 deep
x' = Nest(LAMBDA n : n, -1) ==> more than 256 names
x' = LET RECURSIVE D(_) D(n) == BRACKETS IN D(x) ==> nested more than 20000 deep
x' = Iterate(LAMBDA s : s \o s, 60, <<x>>) ==> more than 1048576 items
x' = Iterate(LAMBDA s : s \o s, 60, "a") ==> more than 1048576 items
x' = ToString(Iterate(LAMBDA v : <<v, v>>, 22, x)) ==> more than 1048576 items
x' = Iterate(LAMBDA v : <<v>>, 2001, x) ==> nested more than 2000 deep
x' = FoldSet(LAMBDA n, v : {v}, x, 1..3000) ==> nested more than 2000 deep
x' = Iterate(LAMBDA v : <<v, v>>, 100, x) ==> more than 67108864 parts
x' \in Iterate(LAMBDA s : s \X s, 100, {x}) ==> more than 67108864 parts
x' = LET a == Iterate(LAMBDA v : <<v>>, 2000, x) IN <<a>> ==> nested more than 2000 deep
`

func TestLimitErrors(t *testing.T) {
	f := newFixture(t.Context(), t)
	brackets := strings.Repeat("1 + (", 300) + "D(n + 1)" + strings.Repeat(")", 300)
	for text, expected := range parseCases(limitCases) {
		action := f.parseExpr("y' = y /\\ " + strings.Replace(text, "BRACKETS", brackets, 1))
		if _, errs := f.newGenerator(action).ListTransitions(f.now, 0); len(errs) != 1 || classifyError(errs[0]) != "unsupported" || !strings.Contains(errs[0].Error(), expected) {
			t.Errorf("%s\n\tgives %.200v, expected %s", text, errs, expected)
		}
	}
}

func TestStepperAbortsAtLimit(t *testing.T) {
	f := newFixture(t.Context(), t)
	endless, other := f.parseExpr("x' = Endless(x)"), f.parseExpr("y' = Endless(y)")
	if _, evalErrors := f.newGenerator(endless, endless, other).ListTransitions(f.now, 0); len(evalErrors) != 1 {
		t.Errorf("got %d errors, expected 1", len(evalErrors))
	}
}

func TestGrowthLimitPerState(t *testing.T) {
	f := newFixture(t.Context(), t)
	f.SetGrowthLimit(16 << 20)
	x := f.parseExpr(`Len(FoldSet(LAMBDA n, s : Append(s, x), <<>>, 1..y))`)
	for i := range int64(12) {
		if _, err := f.Eval(x, nil, newState(i, 700), nil); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := f.Eval(x, nil, newState(0, 1e6), nil); err == nil || !strings.Contains(err.Error(), "more than 16 MiB of values") {
		t.Errorf("got %v", err)
	}
}

func TestErrorValueTruncation(t *testing.T) {
	f := newFixture(t.Context(), t)
	_, err := f.Eval(f.parseExpr(`Assert(FALSE, Iterate(LAMBDA v : <<v, v>>, 22, x))`), nil, f.now, nil)
	if classifyError(err) != "assertion" || len(err.Error()) > 500 {
		t.Errorf("got %.600v", err)
	}
}

// cancelingWriter cancels a context when the spec prints.
type cancelingWriter struct{ cancel func() }

func (c cancelingWriter) Write(p []byte) (int, error) {
	c.cancel()
	return len(p), nil
}

func TestCancellation(t *testing.T) {
	for _, text := range []string{
		`\A a, b, c, d \in x..1000 : a + b + c + d > 0`,
		`SUBSET (x..26) \subseteq (SUBSET Nat) \ {{0}}`,
		`Cardinality((x..60000000) \ Nat) = 0`,
		`x..60000000 \in SUBSET (Nat \ {0})`,
		`FoldSet(LAMBDA n, s : Append(s, x), <<>>, 1..1000) # <<>>`,
	} {
		ctx, cancel := context.WithCancelCause(t.Context())
		cause := errors.New("canceled by the test")
		f := newFixture(ctx, t)
		f.Output = cancelingWriter{func() { cancel(cause) }}
		if _, err := f.Holds(f.parseExpr(`(\A n \in {x} : PrintT(n)) /\ `+text), f.now, nil); !errors.Is(err, cause) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
