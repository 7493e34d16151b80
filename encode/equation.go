package encode

import (
	"slices"

	"bmc/encode/symbolic"
	"bmc/tla/ir"
)

// This file translates the conditions that give values to unassigned variables, by the same rules as the evaluator.

// translateCondition translates a part x of an action that is no connective.
func (t *translator) translateCondition(x *ir.Expr, s *scope, f *frame) []branch {
	inner, operand, equation := s, x, x
	switch {
	case x.Op == ir.Equal || x.Op == ir.In || x.Op == ir.Subseteq:
	case !f.isExistential:
		equation = nil
	case x.Op == ir.Not:
		operand, inner = t.resolveName(x.Args[0], s)
		equation = ir.ToEquation(operand, true)
	default:
		equation = ir.ToEquation(x, false)
	}
	if equation != nil {
		left, leftScope, isPrimed := t.resolvePrime(equation.Args[0], inner)
		switch {
		case !t.hasUnassignedTarget(left, leftScope, isPrimed, f):
		case left.Op != ir.Tuple:
			return t.translateAssignment(equation, t.findVariable(left, f), inner, f)
		case operand.Op == ir.Unchanged:
			return t.translateAction(ir.SplitChange(left), leftScope, f)
		case equation.Op != ir.Subseteq:
			local := &ir.Local{}
			components := ir.SplitTupleEquation(equation.Op, left, isPrimed, local)
			return t.forEachRightValue(equation, inner, func(v *symbolic.Value) []branch {
				return t.translateAction(components, leftScope.with(local, v), f)
			})
		}
	}
	return singleBranch(t.evalCondition(x, s), f)
}

// resolvePrime is resolveName, which also removes a prime at the root of x.
func (t *translator) resolvePrime(x *ir.Expr, s *scope) (_ *ir.Expr, _ *scope, isPrimed bool) {
	x, s = t.resolveName(x, s)
	if x.Op != ir.Prime {
		return x, s, false
	}
	x, s = t.resolveName(x.Args[0], s)
	return x, s, true
}

// hasUnassignedTarget reports whether x, a result of resolvePrime, is or has as a tuple component a variable that can
// be assigned: v in Init and v' in an action, where f has no value for v.
func (t *translator) hasUnassignedTarget(x *ir.Expr, s *scope, isPrimed bool, f *frame) bool {
	if x.Op != ir.Tuple {
		variable := t.findVariable(x, f)
		return variable >= 0 && isPrimed != t.initial && f.get(variable) == nil
	}
	return slices.ContainsFunc(x.Args, func(component *ir.Expr) bool {
		component, inner, isComponentPrimed := t.resolvePrime(component, s)
		return t.hasUnassignedTarget(component, inner, isPrimed || isComponentPrimed, f)
	})
}

// translateAssignment translates an equation whose left side is the unassigned variable.
func (t *translator) translateAssignment(x *ir.Expr, variable int, s *scope, f *frame) []branch {
	return t.forEachRightValue(x, s, func(v *symbolic.Value) []branch {
		if x.Op == ir.NotEqual {
			return singleBranch(symbolic.True, t.exclude(f, variable, v))
		}
		return singleBranch(symbolic.True, t.assign(f, variable, v))
	})
}

// forEachRightValue calls next with the right side of an Equal or a NotEqual, or with each value that an In or a
// Subseteq allows for its left side.
func (t *translator) forEachRightValue(x *ir.Expr, s *scope, next func(*symbolic.Value) []branch) []branch {
	right, assigning := x.Args[1], choiceKind{assigns: true}
	switch x.Op {
	case ir.In:
		return t.translateChoice(right, t.evalEnumeratedSpace(right, s), assigning, next)
	case ir.Subseteq:
		return t.translateChoice(right, symbolic.PowerSet{Algebra: t.Algebra, Base: t.evalSpace(right, s)}, assigning, next)
	}
	return next(t.eval(right, s))
}
