package eval_test

import (
	"fmt"
	"strings"
	"testing"

	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/value"
)

func TestSuccessorGeneratorConstraints(t *testing.T) {
	tryAll := func(*ir.Expr, value.Value) ([]value.Value, bool) { return nil, false }
	for _, c := range []struct {
		constraint, actionConstraint string
		depth                        int
		expected                     string
	}{
		{`TRUE`, `TRUE`, 4, "5:allowed 6:allowed"},
		{`x # 1`, `TRUE`, 0, ""},
		{`Fail`, `TRUE`, 0, "error"},
		{`TLCGet("level") < 3`, `TRUE`, 1, "2:allowed 3:allowed"},
		{`TLCGet("level") < 3`, `TRUE`, 2, ""},
		{`TRUE`, `x' = TLCGet("level")`, 2, "3:allowed 4:excluded"},
		{`x # 2`, `Fail`, 0, "1:error 2:excluded"},
		{`TLCGet("level") = 1 \/ Fail`, `x' = 1`, 0, "1:allowed 2:error"},
	} {
		f := newFixture(t.Context(), t)
		f.spec.Model.Constraints = []ir.Formula{{Expr: f.parseExpr(c.constraint)}}
		f.spec.Model.ActionConstraints = []ir.Formula{{Expr: f.parseExpr(c.actionConstraint)}}
		generator := f.newGenerator(f.parseExpr(`\E n \in 0..1 : x' = TLCGet("level") + n /\ y' = y`))
		for _, choose := range []eval.Chooser{nil, tryAll} {
			var results []string
			errs := generator.Successors(f.now, c.depth, choose, func(next eval.Successor) bool {
				status := "excluded"
				if next.IsAllowed {
					status = "allowed"
				} else if next.Err != nil {
					status = "error"
				}
				results = append(results, fmt.Sprintf("%d:%s", next.State[0].Int(), status))
				return true
			})
			if len(errs) > 0 {
				results = append(results, "error")
			}
			if actual := strings.Join(results, " "); actual != c.expected {
				t.Errorf("%+v: got %q", c, actual)
			}
		}
	}
}
