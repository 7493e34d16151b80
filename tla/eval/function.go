package eval

import (
	"bmc/tla/ir"
	"bmc/tla/value"
)

func (sc scope) compileFunction(x *ir.Expr) *code {
	inner, binders := sc.bind(x)
	for _, b := range binders {
		b.isChoice = true
	}
	c, collectValues := sc.newCode(x), sc.compileCollector(binders, inner.compileLazily(x.Args[0]))
	return c.setRun(func() value.Value {
		values := collectValues()
		return c.store.Func(c.canonicalize(binders.getDomain()), values)
	})
}

// getDomain returns the domain of a function with these bounds, which must have been evaluated.
func (all binders) getDomain() value.Value {
	if len(all) == 1 {
		return *all[0].elements
	}
	store := all[0].store
	parts := []value.Value{store.Indices(len(all))}
	for _, b := range all {
		parts = append(parts, *b.elements)
	}
	return store.Lazy(value.Records, parts...)
}

func (sc scope) compileApply(x *ir.Expr) *code {
	if f, keys := ir.SplitApply(x); sc.isIndirectSparse(f) {
		return sc.compileSparseApply(x, f, keys)
	}
	var function *code
	if f := x.Args[0]; f.Op == ir.Choose && x.Args[1].Op == ir.Literal && sc.IsPermuted != nil {
		function = sc.memoize(sc.compileChoose(f, x.Args[1].Value), sc.getDependencies(f), false)
	} else if inner, f, keys := sc.splitCurried(x); keys == nil {
		function = sc.compile(x.Args[0])
	} else if table := inner.evalConstantTable(f); table == value.None {
		return inner.compilePointCall(f, sc.compileOperands(keys))
	} else if len(keys) == 1 {
		function = sc.newConstant(x.Args[0], table)
	} else {
		function = sc.compile(x.Args[0])
	}
	c, store, key := sc.newCode(x), sc.store, sc.compile(x.Args[1])
	var last struct {
		domain, key value.Value
		index       int
	}
	e, functionSource, keySource, bits := getSources(function, key)
	return c.setRun(func() value.Value {
		e.reads |= bits
		f, k := function.read(functionSource), key.read(keySource)
		if f.Kind() != value.KindFunc {
			function.failNotFunction(f)
		}
		domain, values := store.Unpack(f)
		if domain != last.domain || k != last.key {
			i := store.Index(domain, c.canonicalize(k))
			if i < 0 {
				c.failOutsideDomain(k, f)
			}
			last.domain, last.key, last.index = domain, k, i
		}
		return values[last.index]
	})
}

func (p *location) failOutsideDomain(key, f value.Value) {
	switch {
	case p.expr.Op == ir.Apply && resolveCalls(p.expr.Args[0]).Name == "IOEnv": // the other variables may hold secrets
		p.fail("the environment variable %v is not set", key)
	case p.store.IsRecord(f) && key.Kind() == value.KindString:
		p.fail("the record %v has no field %v", f, p.store.Text(key))
	case p.store.IsSeq(f):
		p.fail("%v is outside the domain 1..%d of the sequence %v", key, len(p.store.Values(f)), f)
	}
	p.fail("%v is outside the domain of the function %v", key, f)
}

func (sc scope) compileDomain(x *ir.Expr) *code {
	if sc.getLazyDepth(x.Args[0]) > 0 {
		return sc.compileSparseDomain(x.Args[0])
	}
	c := sc.newCode(x)
	if inner, f, materializable := sc.resolveArgument(x.Args[0]); !materializable {
		return inner.compileDeclaredDomain(f)
	}
	f := sc.compile(x.Args[0])
	return c.setRun(func() value.Value { return c.store.Domain(f.getFunction()) })
}

func (sc scope) compileDeclaredDomain(f *ir.Expr) *code {
	if f.Op == ir.Call {
		return sc.compileExpanded(f, scope.compileDeclaredDomain)
	}
	_, binders := sc.bind(f)
	return sc.newCode(f).setRun(func() value.Value {
		binders.evaluate()
		return binders.getDomain()
	})
}

// merge returns f @@ g.
func (p *location) merge(f, g value.Value) value.Value {
	domain, base := p.store.Union(p.store.Domain(f), p.store.Domain(g)), len(p.stack)
	p.requireSortableFor("@@ compares the keys", domain)
	for _, key := range p.store.Elems(domain) {
		p.tick()
		v, ok := p.store.Apply(f, key)
		if !ok {
			v, _ = p.store.Apply(g, key)
		}
		p.push(v)
	}
	return p.store.Func(domain, p.pop(base))
}
