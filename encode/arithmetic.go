package encode

import (
	"slices"

	"bmc/circuit"
	"bmc/encode/symbolic"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// The numbers of operand pairs above which arithmetic uses integer terms, if Options.Integers allows them. Terms make a
// sum cheap, but a product of two terms is not linear, so its limit is higher.
const (
	maxSumPairs          = 1 << 9
	maxSumPairsWithTerms = 1 << 6
	maxProductPairs      = 1 << 15
)

// isListedArithmetic reports whether op should be applied to each pair of the operands' values.
func (t *translator) isListedArithmetic(op ir.Op, left, right *symbolic.Value) bool {
	switch pairCount := len(left.Alts) * len(right.Alts); {
	case left.IsTerm() || right.IsTerm():
		return false
	case !t.Integers || op == ir.Negate:
		return true
	case op != ir.Add && op != ir.Subtract || len(left.Alts) == 1 || len(right.Alts) == 1:
		return pairCount <= maxProductPairs
	case t.PrefersTerms:
		return pairCount <= maxSumPairsWithTerms
	default:
		t.hasExpensiveSum = t.hasExpensiveSum || pairCount > maxSumPairs
		return pairCount <= maxSumPairs
	}
}

// liftPrimitive applies x's operator, as the evaluator defines it, to every combination of the operands' values.
func (t *translator) liftPrimitive(x *ir.Expr, args []*symbolic.Value) *symbolic.Value {
	var results []symbolic.Alt
	t.EachCase(args, func(concrete []value.Value, guard symbolic.Lit) {
		switch result, err := eval.ApplyPrimitive(t.Store, x, concrete); {
		case t.ChecksSymmetry() && (slices.ContainsFunc(concrete, t.IsPermuted) || err == nil && t.IsPermuted(result)):
			t.Fail(guard) // the operator may read or build the name of an atom
		case err == nil:
			results = append(results, symbolic.Alt{Value: result, Guard: guard})
		case eval.IsError(err):
			t.Fail(guard)
		default:
			t.RunGuarded(guard, symbolic.True, func() { t.resolveConstant(constantResult{err: err}) })
		}
	})
	return t.OneOf(results)
}

func (t *translator) evalArithmetic(x *ir.Expr, args []*symbolic.Value) *symbolic.Value {
	left, right := args[0], args[len(args)-1]
	if x.Op == ir.Power || t.isListedArithmetic(x.Op, left, right) {
		for i, arg := range args {
			t.Fail(t.Or(arg.IsSet, arg.IsFunc))
			t.RaiseOverflow(arg.IsNum, "cannot encode exponentiation of an unbounded integer")
			if !arg.HasOnlyAlts() {
				args[i] = t.OneOf(append([]symbolic.Alt(nil), arg.Alts...))
			}
		}
		return t.liftPrimitive(x, args)
	}
	switch x.Op {
	case ir.Add:
		return t.Arithmetic(circuit.OpAdd, left, right)
	case ir.Subtract:
		return t.Arithmetic(circuit.OpAdd, left, t.Arithmetic(circuit.OpMul, right, t.Int(-1)))
	case ir.Negate:
		return t.Arithmetic(circuit.OpMul, left, t.Int(-1))
	case ir.Multiply:
		return t.Arithmetic(circuit.OpMul, left, right)
	case ir.Divide:
		return t.Arithmetic(circuit.OpDiv, left, right)
	default:
		return t.Arithmetic(circuit.OpMod, left, right)
	}
}

func (t *translator) evalComparison(op ir.Op, args []*symbolic.Value) symbolic.Lit {
	left, right := args[0], args[1]
	t.RequireKind(left, value.KindInt)
	t.RequireKind(right, value.KindInt)
	switch op {
	case ir.LessEqual:
		return t.AtMost(left, right)
	case ir.GreaterEqual:
		return t.AtMost(right, left)
	case ir.Less:
		return t.AtMost(right, left).Not()
	default:
		return t.AtMost(left, right).Not()
	}
}
