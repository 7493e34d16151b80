package encode

import (
	"bmc/encode/symbolic"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// A sparse function is a function constructor whose domain is too large to materialize, with any number of EXCEPT
// updates. As in the evaluator, it can be applied, and it has a domain.

// resolveUpdatedConstructor returns the function constructor that x denotes apart from EXCEPT updates, or nil.
func (t *translator) resolveUpdatedConstructor(x *ir.Expr, s *scope) (*ir.Def, *ir.Expr, *scope) {
	x, s = t.unfold(x, s)
	if x.Op == ir.Except {
		return t.resolveUpdatedConstructor(x.Args[0], s)
	}
	return t.resolveConstructor(x, s)
}

// getLazyDepth returns the number of keys to which x must be applied before the result can be materialized. That is
// zero unless x is a sparse function, or a nest of constructors that contains one.
func (t *translator) getLazyDepth(x *ir.Expr, s *scope) int {
	def, f, inner := t.resolveUpdatedConstructor(x, s)
	if f == nil {
		return 0
	}
	isLarge, depth := t.hasLargeDomain(f, inner), 0
	if !def.Recursive {
		for _, bound := range f.Bounds {
			for _, local := range append([]*ir.Local{bound.Local}, bound.Parts...) {
				inner = inner.with(local, t.Undefined())
			}
		}
		depth = t.getLazyDepth(f.Args[0], inner)
	}
	if isLarge || depth > 0 {
		return depth + 1
	}
	return 0
}

func (t *translator) hasLargeDomain(f *ir.Expr, s *scope) bool {
	size := 1
	for _, bound := range f.Bounds {
		if bound.Set == nil {
			return false
		}
		set, ok := t.foldConstant(t.unfold(bound.Set, s))
		if !ok || set.err != nil || !set.value.IsSet() {
			return false
		}
		count, _ := t.Store.Size(set.value)
		size = symbolic.MultiplySizes(size, int(min(count, symbolic.MaxSizeEstimate)))
	}
	return size > value.MaxMaterializedSize
}

// evalSparseApply evaluates f[k1]...[kn], and reports false unless f is an EXCEPT of a sparse function.
func (t *translator) evalSparseApply(f *ir.Expr, keys []*ir.Expr, s *scope) (*symbolic.Value, bool) {
	except, inner := t.unfold(f, s)
	if except.Op != ir.Except {
		return nil, false
	}
	lazyDepth := t.getLazyDepth(except, inner)
	if lazyDepth == 0 {
		return nil, false
	}
	refs := make([]*ir.Expr, len(keys))
	for i, key := range keys {
		refs[i] = ir.New(ir.Expr{Op: ir.LocalRef, Span: key.Span, Local: &ir.Local{}})
		inner = inner.with(refs[i].Local, t.eval(key, s))
	}
	return t.eval(ir.ApplyExcept(except, refs, lazyDepth), inner), true
}

// evalSparseDomain evaluates DOMAIN x without enumerating it, and reports false unless x is a sparse function.
func (t *translator) evalSparseDomain(x *ir.Expr, s *scope) (symbolic.SetExpr, bool) {
	if t.getLazyDepth(x, s) == 0 {
		return nil, false
	}
	_, f, inner := t.resolveUpdatedConstructor(x, s)
	return t.evalSpace(ir.DomainOf(f), inner), true
}
