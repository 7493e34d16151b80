package encode

import (
	"time"

	"bmc/encode/symbolic"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// An operator such as `CHOOSE f \in [1..Cardinality(S) -> S] : ...` has a very large circuit, although its argument has
// few values. Such a definition is split into one case per argument value, and the evaluator computes each case.
const (
	// maxUnsplitWork is the cost of a definition's circuit above which a case split is preferred.
	maxUnsplitWork = 300_000
	maxCases       = 2048
	// caseTimeout limits the evaluation of one case. Many cases are unreachable, and some of those do not terminate.
	caseTimeout = 150 * time.Microsecond
	// timePerWorkUnit is the approximate duration of a unit of work.
	timePerWorkUnit = 50 * time.Nanosecond
)

// evalBody evaluates the body of a definition whose parameters s binds.
func (t *translator) evalBody(def *ir.Def, s *scope) *symbolic.Value {
	x := def.Body
	if x.Level != ir.ConstantLevel || len(x.Free) == 0 || x.Op == ir.LocalRef || def.Recursive && t.callCount > 1 {
		return t.evalMemoized(x, s)
	}
	return memoize(t, t.values, x, s, func() (result *symbolic.Value) {
		compute := func() { result = t.evalUncached(x, s) }
		switch {
		case t.hasLargeCircuit[def]:
		case t.Work()+maxUnsplitWork > t.Budget:
			// The enclosing budget would be exhausted first.
			compute()
			return result
		case t.tryWithBudget(maxUnsplitWork, compute):
			return result
		}
		t.hasLargeCircuit[def] = true
		if args, ok := t.findSplitArguments(x, s); ok {
			return t.evalByCases(x, args)
		}
		return t.evalUncached(x, s)
	})
}

// findSplitArguments returns the values of x's free locals, if they have few enough combinations for a case split.
func (t *translator) findSplitArguments(x *ir.Expr, s *scope) (args []*symbolic.Value, ok bool) {
	cases := 1
	faults := t.Capture(func() {
		for _, local := range x.Free {
			bound := s.find(local)
			v := bound.value
			if v == nil && (bound.expr.Op == ir.Operator || t.isKSubset(bound.expr, bound.scope) ||
				!t.tryWithBudget(maxUnsplitWork, func() { v = t.evalMemoized(bound.expr, bound.scope) })) {
				cases = symbolic.MaxSizeEstimate
				return
			}
			args, cases = append(args, v), symbolic.MultiplySizes(cases, v.Count())
		}
	})
	if cases <= 1 || cases > maxCases*t.WideningLevel {
		return nil, false
	}
	t.RaiseOverflow(faults.Any, "cannot encode whether an argument that fails to evaluate is used")
	return args, true
}

func (t *translator) evalByCases(x *ir.Expr, args []*symbolic.Value) *symbolic.Value {
	var cases []symbolic.Case
	env := make([]eval.Binding, len(args))
	t.EachCase(args, func(concrete []value.Value, guard symbolic.Lit) {
		for i, local := range x.Free {
			env[i] = eval.Binding{Local: local, Value: concrete[i]}
		}
		var c constantResult
		elapsed := t.workBudget.RunWithLimit(caseTimeout*time.Duration(t.WideningLevel*t.WideningLevel), func() { c.value, c.err = t.evaluator.Eval(x, env, nil, nil) })
		t.ChargeWork(10 + int(elapsed/timePerWorkUnit))
		t.RunGuarded(guard, symbolic.True, func() { cases = append(cases, symbolic.Case{Guard: guard, Value: t.resolveConstant(c)}) })
	})
	return t.Merge(cases)
}
