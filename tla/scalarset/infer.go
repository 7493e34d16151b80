package scalarset

import (
	"slices"

	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/value"
)

const (
	// maxInferredExprs bounds the work of an inference, since definitions may be instantiated exponentially often.
	maxInferredExprs = 1 << 17
	// maxSortSize is the largest number of integers that a sort may have.
	maxSortSize = 64
)

// inference assigns a sort to each expression of a model by unification (Steensgaard, 1996).
type inference struct {
	store     *value.Store
	evaluator *eval.Evaluator
	variables []*sort
	// constants holds the expressions that can introduce opaque integers, in the order of constantExprs.
	constants     map[*ir.Expr]*constant
	constantExprs []*ir.Expr
	// escaping holds the sorts of the operands and results of operators that may inspect any part of a value.
	escaping []*sort

	// shared holds the single instance of each definition that reads only its parameters and the variables. active holds
	// the instances of recursive definitions whose bodies are being inferred.
	shared map[*ir.Def]*instance
	active []*instance

	exprCount int
	hasFailed bool
}

// constant is a literal, or a range of constant integers.
type constant struct {
	value value.Value
	sort  *sort
}

// binding is a linked list that gives each local in scope a sort or, for an operator parameter, a definition.
type binding struct {
	local *ir.Local
	sort  *sort
	closure
	outer *binding
}

// closure is a definition with the scope of its captures.
type closure struct {
	def   *ir.Def
	scope *binding
}

// instance is one assignment of sorts to the parameters and the result of a definition.
type instance struct {
	closure
	params []binding
	result *sort
}

func (b *binding) find(local *ir.Local) *binding {
	for b.local != local {
		b = b.outer
	}
	return b
}

func (b *binding) bind(local *ir.Local, s *sort) *binding {
	return &binding{local: local, sort: s, outer: b}
}

// resolveOperator returns the definition that a call or an operator argument refers to.
func (b *binding) resolveOperator(x *ir.Expr) closure {
	if x.Def == nil {
		return b.find(x.Local).closure
	}
	return closure{x.Def, b}
}

// inferCall returns the sort of the result of callee for args.
func (in *inference) inferCall(callee closure, args ...binding) *sort {
	def := callee.def
	called := in.shared[def]
	if def.Recursive {
		isSame := func(other *instance) bool {
			return other.def == def && !slices.ContainsFunc(def.Captures, func(local *ir.Local) bool { return other.scope.find(local) != callee.scope.find(local) })
		}
		if i := slices.IndexFunc(in.active, isSame); i >= 0 {
			called = in.active[i]
		}
	}
	if called == nil {
		return in.instantiate(callee, args)
	}
	for i, param := range called.params {
		if param.sort != nil {
			unify(param.sort, args[i].sort)
		}
		in.hasFailed = in.hasFailed || param.closure != args[i].closure
	}
	return called.result
}

func (in *inference) instantiate(callee closure, args []binding) *sort {
	def, scope := callee.def, callee.scope
	called := &instance{callee, args, &sort{}}
	for i, param := range def.Params {
		scope = &binding{param, args[i].sort, args[i].closure, scope}
	}
	// A constant operator, such as one of the library, is often applied to several sorts.
	isFirstOrder := !slices.ContainsFunc(def.Params, func(param *ir.Local) bool { return param.Arity > 0 })
	if len(def.Captures) == 0 && isFirstOrder && (len(args) == 0 || def.Body.Level > ir.ConstantLevel) {
		in.shared[def] = called
	}
	if def.Recursive {
		in.active = append(in.active, called)
		defer func() { in.active = in.active[:len(in.active)-1] }()
	}
	return unify(called.result, in.infer(def.Body, scope))
}

// inferConstant returns the sort of x, whose value is v, and records x as a constant.
func (in *inference) inferConstant(x *ir.Expr, v value.Value) *sort {
	if in.constants[x] == nil {
		c := &constant{v, &sort{}}
		in.addValue(c.sort, v)
		in.constants[x], in.constantExprs = c, append(in.constantExprs, x)
	}
	return in.constants[x].sort
}

// addValue makes v a value of the sort s.
func (in *inference) addValue(s *sort, v value.Value) {
	switch {
	case v.IsSmallInt():
	case v.IsNonCanonical():
		in.escaping = append(in.escaping, s)
	case v.Kind() == value.KindSet:
		element := s.getElement()
		for _, item := range in.store.Elems(v) {
			in.addValue(element, item)
		}
	case v.Kind() == value.KindFunc:
		// A constant function is a tuple or a record, or has keys that keep their meaning.
		domain, items := in.store.Unpack(v)
		in.escaping = append(in.escaping, s.getKey())
		for i, key := range in.store.Elems(domain) {
			in.addValue(s.getField(key), items[i])
		}
	default:
		s.markOrdinary()
	}
}

// inferRange returns the sort of the Range x. Its integers may be opaque if its bounds are constants.
func (in *inference) inferRange(x *ir.Expr, scope *binding) *sort {
	if known := in.constants[x]; known != nil {
		return known.sort
	}
	if x.Level == ir.ConstantLevel && len(x.Free) == 0 {
		if set, err := in.evaluator.Eval(x, nil, nil, nil); err == nil && set.Kind() == value.KindSet && len(in.store.Elems(set)) <= maxSortSize {
			return in.inferConstant(x, set)
		}
	}
	in.infer(x.Args[0], scope).markOrdinary()
	in.infer(x.Args[1], scope).markOrdinary()
	return newSetOf(newOrdinary())
}

// inferBinder returns the sort of the body of x, and that of its bound element or of the tuple of several.
func (in *inference) inferBinder(x *ir.Expr, scope *binding) (body, element *sort) {
	inner, tuple := scope, &sort{}
	for i, bound := range x.Bounds {
		element = &sort{}
		if bound.Set == nil {
			in.escaping = append(in.escaping, element)
		} else {
			element = in.infer(bound.Set, scope).getElement()
		}
		inner = inner.bind(bound.Local, element)
		for j, part := range bound.Parts {
			inner = inner.bind(part, element.getField(value.Int(int64(j+1))))
		}
		if len(x.Bounds) > 1 {
			unify(tuple.getField(value.Int(int64(i+1))), element)
		}
	}
	if len(x.Bounds) > 1 {
		element = tuple
	}
	return in.infer(x.Args[0], inner), element
}

// inferApply returns the sort of the values of the function f at key.
func (in *inference) inferApply(f *sort, key *ir.Expr, scope *binding) *sort {
	if key.Op == ir.Literal && (key.Value.IsSmallInt() || key.Value.Kind() == value.KindString) {
		in.infer(key, scope).markOrdinary()
		return f.getField(key.Value)
	}
	unify(f.getKey(), in.infer(key, scope))
	return f.getValue()
}

// infer returns the sort of x. This function handles the operators that bind locals or take an operator.
func (in *inference) infer(x *ir.Expr, scope *binding) *sort {
	in.exprCount++
	if in.exprCount > maxInferredExprs {
		in.hasFailed = true
		return &sort{}
	}
	switch x.Op {
	case ir.Literal:
		return in.inferConstant(x, x.Value)
	case ir.Range:
		return in.inferRange(x, scope)
	case ir.VarRef:
		return in.variables[x.Var.Index]
	case ir.LocalRef:
		if s := scope.find(x.Local).sort; s != nil {
			return s
		}
	case ir.Call, ir.CallLocal:
		args := make([]binding, len(x.Args))
		for i, arg := range x.Args {
			if arg.Op == ir.Operator || arg.Op == ir.LocalRef && arg.Local.Arity > 0 {
				args[i].closure = scope.resolveOperator(arg)
			} else {
				args[i].sort = in.infer(arg, scope)
			}
		}
		return in.inferCall(scope.resolveOperator(x), args...)
	case ir.Exists, ir.Forall, ir.Choose, ir.SetFilter, ir.SetMap, ir.Function:
		body, element := in.inferBinder(x, scope)
		return buildBinderSort(x.Op, body, element)
	case ir.Apply:
		return in.inferApply(in.infer(x.Args[0], scope), x.Args[1], scope)
	case ir.Except:
		f, last := in.infer(x.Args[0], scope), len(x.Args)-1
		old := f
		for _, key := range x.Args[1:last] {
			old = in.inferApply(old, key, scope)
		}
		unify(old, in.infer(x.Args[last], scope.bind(x.Local, old)))
		return f
	case ir.SelectSeq:
		sequence := in.infer(x.Args[0], scope)
		in.inferCall(scope.resolveOperator(x.Args[1]), binding{sort: sequence.getItem()})
		return sequence
	case ir.FoldSet:
		result, element := in.infer(x.Args[1], scope), in.infer(x.Args[2], scope).getElement()
		return unify(result, in.inferCall(scope.resolveOperator(x.Args[0]), binding{sort: element}, binding{sort: result}))
	case ir.FoldSeq:
		result, item := in.infer(x.Args[1], scope), in.infer(x.Args[2], scope).getItem()
		return unify(result, in.inferCall(scope.resolveOperator(x.Args[0]), binding{sort: result}, binding{sort: item}))
	case ir.Operator:
	default:
		if x.Bounds == nil {
			args := make([]*sort, len(x.Args))
			for i, arg := range x.Args {
				args[i] = in.infer(arg, scope)
			}
			return in.inferOperator(x, args)
		}
	}
	in.hasFailed = true
	return &sort{}
}

func buildBinderSort(op ir.Op, body, element *sort) *sort {
	switch op {
	case ir.Choose:
		return element
	case ir.SetFilter:
		return newSetOf(element)
	case ir.SetMap:
		return newSetOf(body)
	case ir.Function:
		return &sort{key: element, value: body}
	}
	return newOrdinary()
}
