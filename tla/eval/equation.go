package eval

import (
	"slices"

	"bmc/tla/ir"
	"bmc/tla/value"
)

// This file compiles the conditions on unassigned variables that TLC cannot evaluate: an equation with a tuple of
// variables on its left side and, under ENABLED, x', ~x', x' # e and ~UNCHANGED x. When all variables that such a
// condition mentions on its left side have values, it is an ordinary test.

// compileOpenCondition compiles x if it is such a condition, and otherwise returns nil.
func (sc scope) compileOpenCondition(x *ir.Expr, then *step) func() bool {
	inner, operand, equation := sc, x, x
	switch {
	case x.Op == ir.In || x.Op == ir.Equal:
	case !sc.target.isExistential:
		return nil
	case x.Op == ir.Not:
		inner, operand = sc.resolveName(x.Args[0])
		equation = ir.ToEquation(operand, true)
	default:
		equation = ir.ToEquation(x, false)
	}
	if equation == nil {
		return nil
	}
	indices := inner.collectTargets(equation.Args[0], nil)
	if indices == nil {
		return nil
	}
	open := &step{}
	open.run = func() bool {
		open.run = inner.compileOpenEquation(equation, operand.Op == ir.Unchanged, then)
		return open.run()
	}
	target, test := sc.target, newTestStep(sc.asOperand().compileLazily(x), then)
	return func() bool {
		if target.unassignedCount > 0 && slices.ContainsFunc(indices, func(i int) bool { return target.values[i] == value.None }) {
			return open.run()
		}
		return test()
	}
}

// collectTargets appends the indices of the target's variables that x denotes or has as tuple components.
func (sc scope) collectTargets(x *ir.Expr, indices []int) []int {
	if i, ok := sc.getAssignedIndex(x); ok {
		return append(indices, i)
	}
	sc, x = sc.resolveName(x)
	switch {
	case x.Op == ir.Prime && sc.next != nil:
		return sc.prime(x).collectTargets(x.Args[0], indices)
	case x.Op == ir.Tuple:
		for _, component := range x.Args {
			indices = sc.collectTargets(component, indices)
		}
	}
	return indices
}

// compileOpenEquation compiles an Equal, a NotEqual or an In whose left side has an unassigned variable. isChange says
// that it is e' # e.
func (sc scope) compileOpenEquation(x *ir.Expr, isChange bool, then *step) func() bool {
	if i, ok := sc.getAssignedIndex(x.Args[0]); ok {
		if x.Op == ir.NotEqual {
			return sc.compileExclusion(x, i, then)
		}
		return sc.compileAssignment(x, i, then)
	}
	inner, tuple := sc.resolveName(x.Args[0])
	isPrimed := tuple.Op == ir.Prime
	if isPrimed {
		inner, tuple = inner.resolveName(tuple.Args[0])
	}
	if isChange {
		return inner.compileStep(ir.SplitChange(tuple), then)
	}
	local, cell := &ir.Local{}, sc.newCell()
	components := inner.withCell(local, cell).compileStepLazily(ir.SplitTupleEquation(x.Op, tuple, isPrimed, local), then)
	if x.Op == ir.In {
		b := &binder{code: sc.asOperand().deferCompilation(x.Args[1], scope.compileSortedSet), cell: cell, isChoice: true}
		return func() bool { return b.forEach(sc.restrictChoices(x.Args[1], b.getSet()), components.lateBoundRun()) }
	}
	right := sc.asOperand().compileLazily(x.Args[1])
	return func() bool {
		*cell = right.get()
		return components.run()
	}
}
