package eval

import (
	"slices"

	"bmc/tla/ir"
	"bmc/tla/value"
)

// MissingFieldHandler is called when an EXCEPT updates a field, the value of the expression key, that record lacks.
type MissingFieldHandler func(key *ir.Expr, record, field value.Value)

// update is one `!path = value` of an EXCEPT.
type update struct {
	path  []*code
	old   *value.Value
	value *code
}

// compileExcept compiles a chain of updates. Only the final function is interned.
func (sc scope) compileExcept(x *ir.Expr) *code {
	var updates []update
	f := x
	for ; f.Op == ir.Except; f = f.Args[0] {
		last, old := len(f.Args)-1, sc.newCell()
		inner := sc
		if f.Local != nil {
			inner = sc.withCell(f.Local, old)
		}
		updates = append(updates, update{sc.compileAllLazily(f.Args[1:last]), old, inner.compileLazily(f.Args[last])})
	}
	slices.Reverse(updates)
	e, function := sc.Evaluator, sc.compile(f)
	return sc.newCode(x).setRun(func() value.Value {
		f := function.getFunction()
		domain, values := e.store.Unpack(f)
		function.countItems(len(values))
		base, changed := len(e.stack), false
		e.stack = append(e.stack, values...)
		for i := range updates {
			u := &updates[i]
			keys := len(e.stack)
			for _, key := range u.path {
				e.push(key.getCanonical())
			}
			if index := e.store.Index(domain, e.stack[keys]); index >= 0 {
				old := e.stack[base+index]
				v := u.applyNested(old, keys, 1)
				e.stack[base+index], changed = v, changed || v != old
			} else {
				u.path[0].reportMissingKey(f, e.stack[keys])
			}
			e.stack = e.stack[:keys]
		}
		values = e.pop(base)
		if changed {
			return e.store.Func(domain, values)
		}
		return f
	})
}

// applyNested applies the update to old, the value reached by the first depth keys of the path. The keys start at stack
// index keys.
func (u *update) applyNested(old value.Value, keys, depth int) value.Value {
	if depth == len(u.path) {
		*u.old = old
		return u.value.getItem()
	}
	key := u.path[depth]
	if old.Kind() != value.KindFunc {
		key.fail("EXCEPT cannot update a part of %v, %v", old.Kind(), old)
	}
	domain, values := key.store.Unpack(old)
	key.countItems(len(values))
	index := key.store.Index(domain, key.stack[keys+depth])
	if index < 0 {
		key.reportMissingKey(old, key.stack[keys+depth])
		return old
	}
	return key.store.Replace(old, index, u.applyNested(values[index], keys, depth+1))
}

// reportMissingKey handles key, a value of c at which function is not defined. It fails if key is incomparable with the
// domain, and otherwise notifies OnMissingField if key is a string.
func (c *code) reportMissingKey(function, key value.Value) {
	c.check(c.lister.CheckMissingKey(function, key), function)
	if c.OnMissingField != nil && key.Kind() == value.KindString {
		c.OnMissingField(c.expr, function, key)
	}
}
