package encode

import (
	"bmc/encode/symbolic"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// eval returns the value of x in a position where it assigns no variable.
func (t *translator) eval(x *ir.Expr, s *scope) *symbolic.Value {
	switch x.Op {
	case ir.Literal:
		return t.resolveConstant(constantResult{value: x.Value})
	case ir.VarRef, ir.MappedVariable:
		variable := t.findVariable(x, t.now)
		if variable < 0 {
			return t.eval(x.Args[0], s)
		}
		if v := t.now.get(variable); v != nil {
			return v
		}
		t.Fail(symbolic.True)
		return t.Undefined()
	case ir.LocalRef:
		bound := s.find(x.Local)
		if bound.value != nil {
			return bound.value
		}
		return t.evalMemoized(bound.expr, bound.scope)
	case ir.And, ir.Or, ir.Not, ir.Implies, ir.Equal, ir.NotEqual, ir.Let, ir.Call, ir.Prime:
		// These are cheaper to recompute than to memoize.
		return t.evalUncached(x, s)
	}
	return t.evalMemoized(x, s)
}

func (t *translator) evalMemoized(x *ir.Expr, s *scope) *symbolic.Value {
	if x.Op == ir.Literal || x.Op == ir.VarRef || x.Op == ir.MappedVariable || x.Op == ir.LocalRef {
		return t.eval(x, s)
	}
	return memoize(t, t.values, x, s, func() *symbolic.Value { return t.evalUncached(x, s) })
}

// evalCondition returns the condition that x is TRUE.
func (t *translator) evalCondition(x *ir.Expr, s *scope) symbolic.Lit {
	// A quantifier over pairs evaluates these most often, so they skip the cache of constants and the Boolean Value.
	isEquation := x.Op == ir.Equal || x.Op == ir.NotEqual
	if !isEquation || x.Level == ir.ConstantLevel && (!isBoundValue(x.Args[0], s) || !isBoundValue(x.Args[1], s)) {
		return t.Truth(t.eval(x, s))
	}
	outer := t.enterExpr(x)
	holds := t.evalLogic(x, s)
	t.currentExpr = outer
	return holds
}

func isBoundValue(x *ir.Expr, s *scope) bool {
	return x.Op == ir.LocalRef && s.find(x.Local).value != nil
}

// enterExpr charges the evaluation of x and makes it the current expression. It returns the previous one.
func (t *translator) enterExpr(x *ir.Expr) (outer *ir.Expr) {
	outer = t.currentExpr
	if x.Span.File != nil {
		t.currentExpr = x
	}
	t.ChargeWork(1)
	return outer
}

// evalConditionIf is evalCondition for an expression that is evaluated only under cond.
func (t *translator) evalConditionIf(cond symbolic.Lit, x *ir.Expr, s *scope) (holds symbolic.Lit) {
	t.RunGuarded(cond, symbolic.True, func() { holds = t.evalCondition(x, s) })
	return holds
}

func (t *translator) evalOperands(x *ir.Expr, s *scope) []*symbolic.Value {
	values := make([]*symbolic.Value, len(x.Args))
	for i, arg := range x.Args {
		values[i] = t.eval(arg, s)
	}
	return values
}

func (t *translator) evalUncached(x *ir.Expr, s *scope) *symbolic.Value {
	outer := t.enterExpr(x)
	var result *symbolic.Value
	if c, ok := t.foldConstant(x, s); ok {
		result = t.resolveConstant(c)
	} else {
		result = t.dispatchExpr(x, s)
	}
	t.currentExpr = outer
	return result
}

func (t *translator) dispatchExpr(x *ir.Expr, s *scope) *symbolic.Value {
	switch x.Op {
	case ir.Let:
		return t.eval(x.Args[0], s)
	case ir.Call, ir.CallLocal:
		return t.evalCall(t.enterCall(x, s))
	case ir.If, ir.Case:
		var cases []symbolic.Case
		t.visitArms(x, s, func(guard symbolic.Lit, arm *ir.Expr) {
			cases = append(cases, symbolic.Case{Guard: guard, Value: t.eval(arm, s)})
		})
		return t.Merge(cases)
	case ir.And, ir.Or, ir.Not, ir.Implies, ir.Equiv, ir.Equal, ir.NotEqual, ir.Exists, ir.Forall:
		return t.Bool(t.evalLogic(x, s))
	case ir.In, ir.NotIn, ir.Subseteq, ir.IsFiniteSet:
		return t.Bool(t.evalSetPredicate(x, s))
	case ir.SetOf, ir.SetMap, ir.BigUnion, ir.Domain:
		return t.Set(t.evalExplicitSet(x, s))
	case ir.SetFilter, ir.Union, ir.Intersect, ir.Difference, ir.PowerSet, ir.Product, ir.FunctionSet, ir.RecordSet,
		ir.SeqSet, ir.Range, ir.NatSet, ir.IntSet, ir.StringSet:
		return t.Set(t.evalSpace(x, s).Elements())
	case ir.Choose, ir.Cardinality, ir.FoldSet:
		return t.evalSetAggregate(x, s)
	case ir.Function, ir.Record, ir.Tuple, ir.Apply, ir.Except, ir.Singleton, ir.Merge:
		return t.evalFunctionOp(x, s)
	case ir.Len, ir.Head, ir.Tail, ir.Append, ir.Concat, ir.SubSeq, ir.SelectSeq, ir.FoldSeq:
		return t.evalSequenceOp(x, s)
	case ir.Add, ir.Subtract, ir.Multiply, ir.Divide, ir.Modulo, ir.Power, ir.Negate:
		return t.evalArithmetic(x, t.evalOperands(x, s))
	case ir.Less, ir.LessEqual, ir.Greater, ir.GreaterEqual:
		return t.Bool(t.evalComparison(x.Op, t.evalOperands(x, s)))
	case ir.Native:
		if x.Name == ir.IsIntegerName {
			return t.Bool(t.IsKind(t.eval(x.Args[0], s), value.KindInt))
		}
		return t.liftPrimitive(x, t.evalOperands(x, s))
	case ir.Assert:
		failed := t.evalCondition(x.Args[0], s).Not()
		t.Raise(symbolic.Failures{Any: failed, Assertion: failed})
		return t.Const(value.True)
	case ir.Print:
		return t.evalOperands(x, s)[1]
	case ir.Prime:
		return t.evalPrimed(x.Args[0], s)
	case ir.Unchanged:
		return t.Bool(t.evalUnchanged(symbolic.True, x.Args[0], s))
	case ir.Enabled:
		return t.Bool(t.evalEnabled(x, s))
	case ir.Compose:
		return t.Bool(t.disjoinGuards(t.translateComposition(x, s, t.next)))
	case ir.SearchLevel:
		t.RaiseOverflow(symbolic.True, `TLCGet("level") depends on the order of the search, which only the interpret engine has`)
	default:
		t.RaiseOverflow(symbolic.True, "this operator cannot be encoded: "+x.Span.Text())
	}
	return t.Undefined()
}

// visitArms visits each arm of an IF or a CASE under the condition that it is selected.
func (t *translator) visitArms(x *ir.Expr, s *scope, visit func(guard symbolic.Lit, arm *ir.Expr)) {
	undecided := symbolic.True
	args := x.Args
	for ; len(args) > 1; args = args[2:] {
		taken := t.evalConditionIf(undecided, args[0], s)
		guard := t.And(undecided, taken)
		t.RunGuarded(guard, symbolic.True, func() { visit(guard, args[1]) })
		undecided = t.And(undecided, taken.Not())
	}
	if len(args) == 0 {
		t.Fail(undecided)
		return
	}
	t.RunGuarded(undecided, symbolic.True, func() { visit(undecided, args[0]) })
}

func (t *translator) evalLogic(x *ir.Expr, s *scope) symbolic.Lit {
	switch x.Op {
	case ir.And:
		conjunction := symbolic.True
		for _, arg := range x.Args {
			conjunction = t.And(conjunction, t.evalConditionIf(conjunction, arg, s))
		}
		return conjunction
	case ir.Or:
		disjunction := symbolic.False
		for _, arg := range x.Args {
			disjunction = t.Or(disjunction, t.evalConditionIf(disjunction.Not(), arg, s))
		}
		return disjunction
	case ir.Not:
		return t.evalCondition(x.Args[0], s).Not()
	case ir.Implies:
		antecedent := t.evalCondition(x.Args[0], s)
		return t.Implies(antecedent, t.evalConditionIf(antecedent, x.Args[1], s))
	case ir.Equiv:
		return t.Iff(t.evalCondition(x.Args[0], s), t.evalCondition(x.Args[1], s))
	case ir.Equal:
		return t.Compare(t.eval(x.Args[0], s), t.eval(x.Args[1], s))
	case ir.NotEqual:
		return t.Compare(t.eval(x.Args[0], s), t.eval(x.Args[1], s)).Not()
	case ir.Exists:
		return t.evalExists(x.Bounds, t.evalBoundSets(x, s), s, signedExpr{x.Args[0], false})
	default:
		return t.evalExists(x.Bounds, t.evalBoundSets(x, s), s, signedExpr{x.Args[0], true}).Not()
	}
}

func (t *translator) evalPrimed(x *ir.Expr, s *scope) (v *symbolic.Value) {
	primedContext := t.evalContext
	primedContext.now, primedContext.next = t.next, t.emptyFrame
	t.runInContext(primedContext, func() { v = t.eval(x, s) })
	return v
}

// evalUnchanged returns the condition UNCHANGED x, under the path condition guard. Like the evaluator, it evaluates
// every component of a tuple in both states, and compares the components up to the first difference.
func (t *translator) evalUnchanged(guard symbolic.Lit, x *ir.Expr, s *scope) symbolic.Lit {
	x, s = t.unfold(x, s)
	if x.Op == ir.Tuple {
		for _, component := range x.Args {
			guard = t.evalUnchanged(guard, component, s)
		}
		return guard
	}
	before, after := t.eval(x, s), t.evalPrimed(x, s)
	t.RunGuarded(guard, symbolic.True, func() { guard = t.And(guard, t.Compare(before, after)) })
	return guard
}
