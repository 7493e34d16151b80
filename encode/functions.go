package encode

import (
	"bmc/encode/symbolic"
	"bmc/tla/ir"
	"bmc/tla/value"
)

func (t *translator) evalFunctionOp(x *ir.Expr, s *scope) *symbolic.Value {
	switch x.Op {
	case ir.Function:
		return t.evalFunctionConstructor(x, s)
	case ir.Apply:
		return t.evalApply(x, s)
	case ir.Except:
		f, last := t.eval(x.Args[0], s), len(x.Args)-1
		path := make([]*symbolic.Value, last-1)
		for i := range path {
			path[i] = t.eval(x.Args[i+1], s)
		}
		return t.Except(f, path, func(old *symbolic.Value) *symbolic.Value { return t.evalMemoized(x.Args[last], s.with(x.Local, old)) })
	}
	values := t.evalOperands(x, s)
	switch x.Op {
	case ir.Singleton:
		return t.Func(t.NewTable([]symbolic.Entry{{Key: values[0], Present: symbolic.True, Val: values[1]}}))
	case ir.Merge:
		return t.Func(t.RequireSortable(t.Union(t.AsFunc(values[0]), t.AsFunc(values[1]))))
	case ir.Tuple:
		return t.newTuple(values)
	}
	entries := make([]symbolic.Entry, len(values))
	for i, key := range t.fixedKeys(x) {
		entries[i] = symbolic.Entry{Key: key, Present: symbolic.True, Val: values[i]}
	}
	return t.Func(t.NewTable(entries))
}

func (t *translator) newTuple(values []*symbolic.Value) *symbolic.Value {
	items := make([]symbolic.Item, len(values))
	for i, v := range values {
		items[i] = symbolic.Item{Present: symbolic.True, Val: v}
	}
	return t.Sequence(items)
}

// evalFunctionConstructor evaluates [x \in S |-> e].
func (t *translator) evalFunctionConstructor(x *ir.Expr, s *scope) *symbolic.Value {
	sets := t.evalBoundSets(x, s)
	for i, set := range sets {
		sets[i] = t.Distinct(set)
	}
	var entries []symbolic.Entry
	t.forEachBinding(x, sets, s, func(present symbolic.Lit, inner *scope) {
		keys := make([]*symbolic.Value, len(x.Bounds))
		for i, bound := range x.Bounds {
			keys[i] = inner.find(bound.Local).value
		}
		if len(keys) > 1 {
			keys[0] = t.newTuple(keys)
		}
		entries = append(entries, symbolic.Entry{Key: keys[0], Present: present, Val: t.evalMemoized(x.Args[0], inner)})
	})
	table := t.NewTable(entries)
	table.Sequence = len(sets) == 1 && sets[0].Sequence
	return t.Func(table)
}

// resolveConstructor returns the function constructor that x denotes, or nil, with its scope and any recursive
// definition.
func (t *translator) resolveConstructor(x *ir.Expr, s *scope) (*ir.Def, *ir.Expr, *scope) {
	f, inner := t.unfold(x, s)
	def := &ir.Def{}
	if f.Op == ir.Call && f.Def.Body.Op == ir.Function {
		def, inner = t.enterCall(f, inner)
		f = def.Body
	}
	if f.Op != ir.Function {
		return nil, nil, nil
	}
	return def, f, inner
}

// evalApply evaluates f[key]. When f is a constructor, or f[i][j] applies nested constructors, the body is evaluated
// for that key only.
func (t *translator) evalApply(x *ir.Expr, s *scope) *symbolic.Value {
	if v := t.evalChosenField(x, s); v != nil {
		return v
	}
	base, keys := ir.SplitApply(x)
	if v, ok := t.evalSparseApply(base, keys, s); ok {
		return v
	}
	def, f, inner := t.resolveConstructor(base, s)
	if countNestedConstructors(f) < len(keys) {
		return t.Apply(t.eval(x.Args[0], s), t.eval(x.Args[1], s))
	}
	return t.evalConstructorAt(def, f, inner, keys, s)
}

func countNestedConstructors(f *ir.Expr) (constructors int) {
	for ; f != nil && f.Op == ir.Function; f = f.Args[0] {
		constructors++
	}
	return constructors
}

// evalConstructorAt applies the nested constructors f to keys, which are evaluated in the scope caller.
func (t *translator) evalConstructorAt(def *ir.Def, f *ir.Expr, s *scope, keys []*ir.Expr, caller *scope) *symbolic.Value {
	evalAt := func(key *symbolic.Value) *symbolic.Value {
		result := t.Undefined()
		t.bindKey(f, key, s, func(inner *scope) {
			if len(keys) > 1 {
				result = t.evalConstructorAt(def, f.Args[0], inner, keys[1:], caller)
			} else {
				t.runRecursiveBody(def, func() { result = t.evalMemoized(f.Args[0], inner) })
			}
		})
		return result
	}
	key := t.eval(keys[0], caller)
	if !def.Recursive || key.Count() > symbolic.MaxEagerRangeSize {
		return evalAt(key)
	}
	// With constant keys, a recursion terminates by constant folding and its results are memoized.
	var cases []symbolic.Case
	for _, alt := range t.Alternatives(key) {
		t.RunGuarded(alt.Guard, symbolic.True, func() { cases = append(cases, symbolic.Case{Guard: alt.Guard, Value: evalAt(t.Const(alt.Value))}) })
	}
	return t.Merge(cases)
}

// bindKey calls visit with the identifiers of the constructor f bound to key. A key outside the domain is an error.
func (t *translator) bindKey(f *ir.Expr, key *symbolic.Value, s *scope, visit func(*scope)) {
	keys, spaces := []*symbolic.Value{key}, make([]symbolic.SetExpr, len(f.Bounds))
	for i, bound := range f.Bounds {
		spaces[i] = t.evalSpace(bound.Set, s)
	}
	if len(f.Bounds) > 1 {
		t.Fail(t.Equal(t.Length(t.AsSequence(key)), t.Int(len(f.Bounds))).Not())
		keys = make([]*symbolic.Value, len(f.Bounds))
		for i := range keys {
			keys[i] = t.Apply(key, t.Int(i+1))
		}
	}
	inner, inDomain := s, symbolic.True
	for i, bound := range f.Bounds {
		inDomain = t.And(inDomain, spaces[i].Contains(keys[i]))
		t.Fail(inDomain.Not())
		inner = t.bind(bound, keys[i], inner)
	}
	t.RunGuarded(inDomain, symbolic.True, func() { visit(inner) })
}

func (t *translator) evalSequenceOp(x *ir.Expr, s *scope) *symbolic.Value {
	switch x.Op {
	case ir.FoldSeq:
		op, base := t.resolveOperator(x.Args[0], s), t.eval(x.Args[1], s)
		return t.foldItems(t.AsSequence(t.eval(x.Args[2], s)), base, func(accumulator, v *symbolic.Value) *symbolic.Value { return op(accumulator, v) })
	case ir.SelectSeq:
		test := t.resolveOperator(x.Args[1], s)
		var selected []symbolic.Item
		for _, item := range t.AsSequence(t.eval(x.Args[0], s)) {
			t.RunGuarded(item.Present, symbolic.True, func() { selected = t.AppendIf(selected, t.And(item.Present, t.Truth(test(item.Val))), item.Val) })
		}
		return t.Sequence(selected)
	}
	args := t.evalOperands(x, s)
	if isString := t.IsKind(args[0], value.KindString); isString != symbolic.False {
		return t.applyStringOrSequenceOp(x, args, isString)
	}
	return t.applySequenceOp(x.Op, args)
}

// applyStringOrSequenceOp delegates string operands to the evaluator, which defines the operators that accept them.
func (t *translator) applyStringOrSequenceOp(x *ir.Expr, args []*symbolic.Value, isString symbolic.Lit) *symbolic.Value {
	cases := []symbolic.Case{{Guard: isString, Value: t.Undefined()}, {Guard: isString.Not(), Value: t.Undefined()}}
	t.RunGuarded(isString, symbolic.True, func() {
		scalarArgs := make([]*symbolic.Value, len(args))
		for i, arg := range args {
			scalarArgs[i] = arg
			if arg.Func != nil && x.Op != ir.Append {
				t.Fail(arg.IsFunc)
				scalarArgs[i] = t.OneOf(append([]symbolic.Alt(nil), arg.Alts...))
			}
		}
		cases[0].Value = t.liftPrimitive(x, scalarArgs)
	})
	t.RunGuarded(isString.Not(), symbolic.True, func() { cases[1].Value = t.applySequenceOp(x.Op, args) })
	return t.Merge(cases)
}

func (t *translator) applySequenceOp(op ir.Op, args []*symbolic.Value) *symbolic.Value {
	items := t.AsSequence(args[0])
	switch op {
	case ir.Len:
		return t.Length(items)
	case ir.Append:
		return t.Sequence(t.AppendIf(items, symbolic.True, args[1]))
	case ir.Concat:
		return t.Concat(items, t.AsSequence(args[1]))
	case ir.SubSeq:
		return t.SubSeq(items, args[1], args[2])
	}
	if len(items) == 0 {
		t.Fail(symbolic.True)
		return t.Undefined()
	}
	t.Fail(items[0].Present.Not())
	if op == ir.Head {
		return items[0].Val
	}
	return t.Sequence(items[1:])
}
