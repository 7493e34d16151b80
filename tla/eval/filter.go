package eval

import (
	"slices"
	"sync"

	"bmc/tla/ir"
	"bmc/tla/value"
)

// maxMaterializedFilter is the size of a lazy set up to which a filter of it is materialized, unless the predicate
// fails on an element.
const maxMaterializedFilter = 1 << 16

func (sc scope) compileFilter(x *ir.Expr) *code {
	inner, binders := sc.bind(x)
	c, e, b, body, base := sc.newCode(x), sc.Evaluator, binders[0], inner.compileLazily(x.Args[0]), sc.newCell()
	keep := func() bool {
		if body.asBool(body.get()) {
			c.collect(int(*base), *b.cell)
		}
		return true
	}
	materialize := func(set value.Value) value.Value {
		*base = value.Value(len(e.stack))
		b.forEach(set, keep)
		kept := e.pop(int(*base))
		if set.Kind() == value.KindLazy {
			return e.store.Set(kept)
		}
		return e.store.SortedSet(kept)
	}
	staysLazy := sc.unitesLazySets(x.Bounds[0].Set)
	filteredSubsets := sc.compileFilteredSubsets(x)
	return c.setRun(func() (v value.Value) {
		set := b.getSet()
		if filteredSubsets != nil {
			// If the test fails on an element, the unfiltered set raises that error in TLC's order.
			_ = e.tryEval(func() { set = filteredSubsets.get() })
		}
		if c.isFilteredEagerly(set) && !staysLazy {
			return materialize(set)
		}
		if size, _ := e.store.Size(set); (size <= maxMaterializedFilter || c.isFilteredEagerly(set)) && e.tryEval(func() { v = materialize(set) }) == nil {
			return v
		}
		return e.store.Filter(set, sc.compilePredicate(x))
	})
}

// unitesLazySets reports whether x has the form UNION {[1..n -> S] : n \in N}. TLC keeps such a set lazy at any size.
func (sc scope) unitesLazySets(x *ir.Expr) bool {
	_, x = sc.resolve(x)
	if x.Op != ir.BigUnion || x.Args[0].Op != ir.SetMap && x.Args[0].Op != ir.SetOf {
		return false
	}
	return slices.ContainsFunc(x.Args[0].Args, func(part *ir.Expr) bool {
		return part.Op == ir.FunctionSet || part.Op == ir.RecordSet || part.Op == ir.PowerSet || part.Op == ir.Product
	})
}

// compilePredicate compiles the predicate of the filter x so that it stays valid after this evaluation: it runs in a
// separate evaluator, with copies of the current states and bindings.
func (sc scope) compilePredicate(x *ir.Expr) value.Predicate {
	if sc.getDependencies(x).level > ir.ConstantLevel {
		sc.reads |= nowReads | nextReads | levelRead
	}
	environment := sc.Environment
	if sc.IsPermuted != nil {
		// IsPermuted is not safe for concurrent use, so assume that every value that can contain a name is permuted.
		environment.IsPermuted = func(v value.Value) bool { return v.Kind() != value.KindInt && v.Kind() != value.KindBool }
	}
	e := New(sc.ctx, sc.model, environment)
	e.from = newStateBuffer(sc.now.vars, nowReads)
	var next State
	if sc.next != nil {
		e.to, next = newStateBuffer(sc.next.vars, nextReads), sc.next.values
	}
	e.load(sc.now.values, next, int(sc.level.Int())-1)
	snapshotScope := e.rootScope()
	snapshotScope.primed, snapshotScope.caller = sc.primed, sc.caller
	snapshotScope.names = (&bindingCopier{e, map[*binding]*binding{}, map[*nameList]*nameList{}}).copyNames(sc.names)
	inner, binders := snapshotScope.bind(x)
	body := inner.compileLazily(x.Args[0])
	var mu sync.Mutex
	return func(v value.Value) (kept bool, err error) {
		mu.Lock()
		defer mu.Unlock()
		err = e.try(func() {
			body.tick()
			binders[0].bind(v)
			kept = body.getBool()
		})
		return kept, err
	}
}

// bindingCopier copies bindings, with their current values, for another evaluator.
type bindingCopier struct {
	*Evaluator
	bindings map[*binding]*binding
	lists    map[*nameList]*nameList
}

func (f *bindingCopier) copyNames(n *nameList) *nameList {
	if n == nil || f.lists[n] != nil {
		return f.lists[n]
	}
	copied := &nameList{local: n.local, def: n.def}
	f.lists[n] = copied
	copied.binding, copied.outer = f.copyBinding(n.binding), f.copyNames(n.outer)
	return copied
}

func (f *bindingCopier) copyBinding(b *binding) *binding {
	if f.bindings[b] != nil {
		return f.bindings[b]
	}
	if b.cell != nil {
		copied := newCellBinding(new(*b.cell))
		if b.errorIndex != nil {
			copied.errorIndex, copied.evalErrors = new(*b.errorIndex), new(slices.Clone(*b.evalErrors))
		}
		f.bindings[b] = copied
		return copied
	}
	// The copy's cells never change, but an expression that reads them is not folded.
	copied := &binding{expr: b.expr, def: b.def, activationStamp: &f.stateStamp, level: b.level}
	if len(b.cells) > 0 {
		copied.cells = []*value.Value{&f.stateStamp}
	}
	f.bindings[b] = copied
	copied.lexicalScope = lexicalScope{names: f.copyNames(b.names), caller: b.caller}
	return copied
}
