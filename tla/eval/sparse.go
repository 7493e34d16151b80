package eval

import (
	"bmc/tla/ir"
	"bmc/tla/value"
)

// A sparse function is a function constructor whose domain is too large to materialize, with any number of EXCEPT
// updates. It has no value, but it can be applied, and it has a domain.

// getLazyDepth returns the number of keys to which f must be applied before the result can be materialized. That is
// zero unless f is a sparse function, or a nest of constructors that contains one.
func (sc scope) getLazyDepth(f *ir.Expr) int {
	switch f.Op {
	case ir.Except:
		return sc.getLazyDepth(f.Args[0])
	case ir.Function:
		if inner := sc.getLazyDepth(f.Args[0]); inner > 0 || sc.getDomainSize(f) > value.MaxMaterializedSize {
			return inner + 1
		}
		return 0
	}
	inner, ok := sc.expand(f)
	if !ok {
		return 0
	}
	if f.Op == ir.Let || f.Op == ir.LocalRef || !sc.resolveCallee(f).def.Recursive {
		return inner.getLazyDepth(inner.expr)
	}
	if inner.expr.Op == ir.Function && inner.getDomainSize(inner.expr) > value.MaxMaterializedSize {
		return 1
	}
	return 0
}

// isIndirectSparse reports whether f is a sparse function that the pointwise evaluation of constructors does not cover.
func (sc scope) isIndirectSparse(f *ir.Expr) bool {
	return findConstructor(f) == nil && sc.getLazyDepth(f) > 0
}

// compileSparseApply compiles x, the application of the sparse function f to keys.
func (sc scope) compileSparseApply(x, f *ir.Expr, keys []*ir.Expr) *code {
	keyCodes, cells := sc.compileOperands(keys), make([]*value.Value, len(keys))
	for i := range cells {
		cells[i] = sc.newCell()
	}
	body := sc.compileSparseOperation(f, func(inner scope, root *ir.Expr) *code {
		refs := make([]*ir.Expr, len(keys))
		for i, key := range keys {
			refs[i] = ir.New(ir.Expr{Op: ir.LocalRef, Span: key.Span, Local: &ir.Local{}})
			inner = inner.withCell(refs[i].Local, cells[i])
		}
		if root.Op == ir.Except {
			return inner.compileLazily(ir.ApplyExcept(root, refs, inner.getLazyDepth(root)))
		}
		return inner.compileLazily(ir.JoinApply(x, root, refs))
	})
	return sc.newCode(x).setRun(func() value.Value {
		for i, key := range keyCodes {
			*cells[i] = key.getCanonical()
		}
		return body.get()
	})
}

// compileSparseDomain compiles the domain of the sparse function f.
func (sc scope) compileSparseDomain(f *ir.Expr) *code {
	return sc.compileSparseOperation(f, func(inner scope, root *ir.Expr) *code {
		if root.Op == ir.Except {
			return inner.compileSparseDomain(root.Args[0])
		}
		return inner.compileDeclaredDomain(root)
	})
}

// compileSparseOperation expands the sparse function f to an EXCEPT or a constructor, and passes that to compile.
func (sc scope) compileSparseOperation(f *ir.Expr, compile compiler) *code {
	if f.Op == ir.Except || findConstructor(f) != nil {
		return compile(sc, f)
	}
	return sc.compileExpanded(f, func(inner scope, body *ir.Expr) *code { return inner.compileSparseOperation(body, compile) })
}
