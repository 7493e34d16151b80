package ir_test

import (
	"testing"

	"bmc/tla/ir"
	"bmc/tla/tlatest"
)

func TestEffects(t *testing.T) {
	spec := tlatest.Load(t, `EXTENDS Naturals, TLC
Apply(F(_), n) == F(n)
Log(n) == PrintT(n)
RECURSIVE Ping(_), Pong(_), Pang(_)
Ping(n) == IF n = 0 THEN TLCGet("level") ELSE Pong(n - 1)
Pong(n) == IF n = 0 THEN Print(n, 0) ELSE Pang(n - 1)
Pang(n) == Ping(n)`, "")
	for text, expected := range map[string]ir.Effects{
		`Apply(LAMBDA n : n + 1, 2)`:         0,
		`LET unused == PrintT(1) IN 2`:       0,
		`Apply(Log, 2)`:                      ir.WritesOutput,
		`\E n \in 1..TLCGet("level") : TRUE`: ir.ReadsSearchLevel,
		`Ping(1)`:                            ir.WritesOutput | ir.ReadsSearchLevel,
		`Pong(1)`:                            ir.WritesOutput | ir.ReadsSearchLevel,
		`Pang(1)`:                            ir.WritesOutput | ir.ReadsSearchLevel,
	} {
		x := tlatest.Resolve(t, spec, text)
		if x.Effects != expected {
			t.Errorf("%s: actual %b, expected %b", text, x.Effects, expected)
		}
		if found := ir.FindEffect(x, ir.ReadsSearchLevel); (found != nil && found.Op == ir.SearchLevel) != (expected&ir.ReadsSearchLevel != 0) {
			t.Errorf("%s: FindEffect returned %v", text, found)
		}
	}
}
