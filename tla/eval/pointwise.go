package eval

import (
	"bmc/tla/ir"
	"bmc/tla/value"
)

// A function that is recursive or has a large domain is never constructed. This file evaluates it pointwise, at the
// keys to which it is applied.

// findConstructor returns the function constructor that x is or expands to through definitions, or nil.
func findConstructor(x *ir.Expr) *ir.Expr {
	for steps := 0; x.Op == ir.Call && steps < maxCallChain; steps++ {
		x = x.Def.Body
	}
	if x.Op != ir.Function {
		return nil
	}
	return x
}

// resolvePointwise returns the function that f denotes, and whether it must be evaluated pointwise.
func (sc scope) resolvePointwise(f *ir.Expr) (scope, *ir.Expr, bool) {
	if findConstructor(f) != nil {
		return sc, f, true
	}
	sc, f, materializable := sc.resolveArgument(f)
	return sc, f, !materializable
}

// splitCurried splits an application x of the form f[i][j] into f and its keys, if f is evaluated pointwise and is
// defined as [a \in A |-> [b \in B |-> e]]. Otherwise keys is nil.
func (sc scope) splitCurried(x *ir.Expr) (_ scope, f *ir.Expr, keys []*ir.Expr) {
	f, keys = ir.SplitApply(x)
	sc, f, ok := sc.resolvePointwise(f)
	if !ok {
		return sc, f, nil
	}
	constructor := findConstructor(f)
	for range keys[1:] {
		constructor = constructor.Args[0]
		if constructor.Op != ir.Function {
			return sc, f, nil
		}
	}
	return sc, f, keys
}

// resolveArgument resolves parameters to the argument that x denotes. The argument is materializable unless it is a
// recursive function, which may be under construction, or a function whose domain is too large.
func (sc scope) resolveArgument(x *ir.Expr) (_ scope, _ *ir.Expr, materializable bool) {
	for x.Op == ir.LocalRef && x.Local.Arity == 0 && sc.lookupLocal(x.Local).cell == nil {
		inner, _ := sc.expand(x)
		sc, x = inner.scope, inner.expr
	}
	constructor := findConstructor(x)
	return sc, x, constructor == nil || (x == constructor || !x.Def.Recursive) && sc.getDomainSize(constructor) <= value.MaxMaterializedSize
}

// getDomainSize returns the size of the domain of a function constructor, or -1 if the domain is not constant.
func (sc scope) getDomainSize(f *ir.Expr) int64 {
	product := int64(1)
	for _, bound := range f.Bounds {
		if bound.Set == nil || !sc.getDependencies(bound.Set).isConstant() {
			return -1
		}
		set := sc.compile(bound.Set).constantValue
		if !set.IsSet() {
			return -1
		}
		size, _ := sc.store.Size(set)
		product = min(product*min(size, 2*value.MaxMaterializedSize), 2*value.MaxMaterializedSize)
	}
	return product
}

// evalConstantTable returns the value of f if it is a small, constant, non-recursive function, and otherwise None.
func (sc scope) evalConstantTable(f *ir.Expr) value.Value {
	if f.Op != ir.Call || f.Def.Recursive || !sc.getDependencies(f).isConstant() {
		return value.None
	}
	if size := sc.getDomainSize(findConstructor(f)); size < 0 || size > 1<<8 {
		return value.None
	}
	var table value.Value
	outer := sc.reads
	_ = sc.try(func() { table = sc.compile(f).constantValue }) // after an error, f may still be defined at the keys in use
	sc.reads = outer
	return table
}

// compilePointCall compiles the successive application to keys of the function constructor that f is or calls.
func (sc scope) compilePointCall(f *ir.Expr, keys []*code) *code {
	if f.Op == ir.Call {
		if b := sc.resolveCallee(f); b.def.Recursive && !sc.needsCallByName(f, b) {
			return sc.compileRecursiveCall(f, b, keys)
		}
	}
	return sc.compilePoint(f, keys)
}

// compilePoint is compilePointCall, except that a call at f is always inlined.
func (sc scope) compilePoint(f *ir.Expr, keys []*code) *code {
	if f.Op == ir.Call {
		return sc.compileExpanded(f, func(sc scope, body *ir.Expr) *code { return sc.compilePointCall(body, keys) })
	}
	inner, binders := sc.bind(f)
	key, body := keys[0], inner.compileLazily(f.Args[0])
	if len(keys) > 1 {
		body = inner.compilePoint(f.Args[0], keys[1:])
	}
	return sc.newCode(f).setRun(func() value.Value {
		binders.bindKey(key)
		return body.get()
	})
}

// compilePointStep is compilePoint for a function whose values are actions.
func (sc scope) compilePointStep(f *ir.Expr, key *code, then *step) func() bool {
	if inner, ok := sc.expand(f); ok {
		return inner.withActivation(inner.compilePointStep(inner.expr, key, then))
	}
	inner, binders := sc.bind(f)
	body := inner.compileStepLazily(f.Args[0], then)
	return func() bool {
		binders.bindKey(key)
		return body.run()
	}
}

// bindKey binds the names of a function constructor to the components of key.
func (all binders) bindKey(key *code) {
	k := key.getCanonical()
	all.evaluate()
	if domain := all.getDomain(); !key.isMember(k, domain) {
		key.fail("%v is outside the domain of the function, %v", k, domain)
	}
	if len(all) == 1 {
		all[0].bind(k)
		return
	}
	for i, item := range key.store.Values(k) {
		all[i].bind(item)
	}
}
