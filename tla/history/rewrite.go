package history

import (
	"slices"

	"bmc/tla/ir"
	"bmc/tla/value"
)

// rewriteKind is a way to replace an expression with one that evaluates the same operands, and records nothing.
type rewriteKind uint8

const (
	noRewrite        rewriteKind = iota
	keepVariable                 // v' = e becomes v' = v
	keepLeftOperand              // v + e becomes v + 0 * e, and likewise for v - e
	keepRightOperand             // e + v becomes 0 * e + v
	clearSequence                // Append(v, e) and v \o e become <<>>
)

func (kind rewriteKind) apply(x *ir.Expr) *ir.Expr {
	zero, one := ir.Constant(x.Span, value.Int(0)), ir.Constant(x.Span, value.Int(1))
	args := slices.Clone(x.Args)
	switch kind {
	case keepVariable:
		args[1] = evaluateFirst(args[1], args[0].Args[0])
	case keepLeftOperand:
		args[1] = ir.Node(ir.Multiply, x.Span, zero, args[1])
	case keepRightOperand:
		args[0] = ir.Node(ir.Multiply, x.Span, zero, args[0])
	default:
		return evaluateFirst(args[1], ir.Node(ir.SubSeq, x.Span, x, one, zero))
	}
	return ir.Node(x.Op, x.Span, args...)
}

// evaluateFirst returns an expression that equals result, and fails if the value of discarded cannot be stored in a
// state. An element of a set has the same requirements.
func evaluateFirst(discarded, result *ir.Expr) *ir.Expr {
	span := discarded.Span
	size := ir.Node(ir.Cardinality, span, ir.Node(ir.SetOf, span, discarded))
	return ir.Node(ir.If, span, ir.Node(ir.Equal, span, size, ir.Constant(span, value.Int(1))), result, result)
}
