package inductive

import (
	"slices"

	"bmc/bmc/vary"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// findRangeConjuncts lists the conjuncts of x that restrict a variable to a constant set. States can be enumerated only
// if those are evaluated first, wherever the user wrote them.
func findRangeConjuncts(x *ir.Expr) (found []*ir.Expr) {
	conjuncts := slices.Collect(ir.NewCursor(x).Flatten(ir.And))
	for _, conjunct := range conjuncts {
		if conjunct.Op != ir.In && conjunct.Op != ir.Subseteq {
			continue
		}
		variable, set := conjunct.Arg(0).Unfold(), conjunct.Arg(1).Close()
		if variable.Op != ir.VarRef || set.Level != ir.ConstantLevel {
			continue
		}
		if conjunct.Op == ir.Subseteq { // \subseteq does not assign a variable in an initial predicate
			set = vary.ApplyOperator(ir.PowerSet, set)
		} else if sequences := conjunct.Arg(1).Unfold(); sequences.Op == ir.SeqSet {
			if maxLength := findMaxLength(conjuncts, variable.Var); maxLength != nil {
				set = newBoundedSeqSet(sequences.Arg(0).Close(), maxLength)
			}
		}
		found = append(found, ir.Node(ir.In, conjunct.Span, variable.Expr, set))
	}
	return found
}

// findMaxLength returns a constant upper bound that one of the conjuncts puts on Len(variable), or nil.
func findMaxLength(conjuncts []ir.Cursor, variable *ir.Variable) *ir.Expr {
	for _, conjunct := range conjuncts {
		var length, bound ir.Cursor
		switch conjunct.Op {
		case ir.Less, ir.LessEqual, ir.Equal:
			length, bound = conjunct.Arg(0), conjunct.Arg(1)
		case ir.Greater, ir.GreaterEqual:
			length, bound = conjunct.Arg(1), conjunct.Arg(0)
		case ir.In:
			interval := conjunct.Arg(1).Unfold()
			if interval.Op != ir.Range {
				continue
			}
			length, bound = conjunct.Arg(0), interval.Arg(1)
		default:
			continue
		}
		length = length.Unfold()
		if length.Op == ir.Len && length.Arg(0).Unfold().Var == variable && bound.BoundLevel() == ir.ConstantLevel {
			return bound.Close()
		}
	}
	return nil
}

// newBoundedSeqSet returns UNION {[1..n -> elements] : n \in 0..maxLength}.
func newBoundedSeqSet(elements, maxLength *ir.Expr) *ir.Expr {
	length := &ir.Local{Name: "n"}
	indices := vary.ApplyOperator(ir.Range, vary.NewLiteral(value.Int(1)), ir.New(ir.Expr{Op: ir.LocalRef, Local: length}))
	lengths := ir.Bound{Local: length, Set: vary.ApplyOperator(ir.Range, vary.NewLiteral(value.Int(0)), maxLength)}
	return vary.ApplyOperator(ir.BigUnion, ir.New(ir.Expr{
		Op: ir.SetMap, Span: elements.Span, Bounds: []ir.Bound{lengths}, Args: []*ir.Expr{vary.ApplyOperator(ir.FunctionSet, indices, elements)},
	}))
}
