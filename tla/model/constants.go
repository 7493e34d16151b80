package model

import (
	"slices"

	"bmc/tla/ir"
	"bmc/tla/value"
)

// evalConstant evaluates the closed expression x if it is constant. An evaluation error is left for the search to
// report.
func (b *builder) evalConstant(x *ir.Expr) (value.Value, bool) {
	if x.Op == ir.Literal {
		return x.Value, true
	}
	if x.Level > ir.ConstantLevel || x.Op == ir.Operator {
		return value.None, false
	}
	if x.Effects&ir.Constants != 0 {
		b.foldedInputs = append(b.foldedInputs, ir.Formula{Expr: x})
	}
	v, err := b.evaluator.Eval(x, nil, nil, nil)
	return v, err == nil
}

// instantiateQuantifier returns the quantifier's body for each choice of values for its bounds, with the first bound
// changing fastest as in TLC. It fails unless the sets are constant and there are at most limit choices.
func (b *builder) instantiateQuantifier(quantifier ir.Cursor, limit int) ([]ir.Cursor, bool) {
	bodies := []ir.Cursor{quantifier.Arg(0)}
	for _, bound := range slices.Backward(quantifier.Bounds) {
		if bound.Set == nil {
			return nil, false
		}
		elements, ok := b.enumerateSet(quantifier.At(bound.Set).Close(), limit/max(len(bodies), 1))
		if !ok {
			return nil, false
		}
		extended := make([]ir.Cursor, 0, len(bodies)*len(elements))
		for _, body := range bodies {
			for _, element := range elements {
				instance, ok := body.BindElement(b.model.Store, bound, element)
				if !ok {
					return nil, false
				}
				extended = append(extended, instance)
			}
		}
		bodies = extended
	}
	return bodies, true
}

func (b *builder) enumerateSet(set *ir.Expr, limit int) ([]value.Value, bool) {
	store := b.model.Store
	v, ok := b.evalConstant(set)
	if !ok || !v.IsSet() {
		return nil, false
	}
	// The size of a lazy filter is only an upper bound, so a set somewhat over the limit is still enumerated.
	if size, finite := store.Size(v); !finite || size > 16*int64(limit) {
		return nil, false
	}
	v, err := store.Force(v)
	if err != nil {
		return nil, false
	}
	return store.Elems(v), len(store.Elems(v)) <= limit
}
