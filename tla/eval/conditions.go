package eval

import (
	"slices"

	"bmc/tla/ir"
)

// Conditions are closed Boolean expressions that are evaluated on many states or steps. Each conjunct is memoized on
// the variables that it reads. Conditions must not be used from a callback of their evaluator.
type Conditions struct {
	e     *Evaluator
	codes []*code
}

// Conditions prepares formulas for testing.
func (e *Evaluator) Conditions(formulas []ir.Formula) *Conditions {
	c := &Conditions{e: e}
	for _, f := range formulas {
		c.codes = append(c.codes, e.rootScope().deferCompilation(f.Expr, scope.compileConjunct))
	}
	return c
}

func (sc scope) compileConjunct(x *ir.Expr) *code {
	switch {
	case x.Op == ir.And:
		args := make([]*code, len(x.Args))
		for i, arg := range x.Args {
			args[i] = sc.deferCompilation(arg, scope.compileConjunct)
		}
		return sc.joinOperands(x, args)
	case x.Op == ir.Let || x.Op == ir.Call && !x.Def.Recursive:
		return sc.compileExpanded(x, scope.compileConjunct)
	case containsLoop(x):
		return sc.compile(x)
	}
	return sc.memoize(sc.compile(x), sc.getDependencies(x), false)
}

// FindFirstFailure returns the index of the first condition that is false or fails to evaluate, or -1. now is at
// the given depth, and next may be nil.
func (c *Conditions) FindFirstFailure(now, next State, depth int) (index int, err error) {
	if len(c.codes) == 0 {
		return -1, nil
	}
	c.e.load(now, next, depth)
	err = c.e.try(func() {
		for i, code := range c.codes {
			index = i
			if !code.asBool(code.get()) {
				return
			}
		}
		index = -1
	})
	return index, err
}

// CheckList is a subsequence of the model's checks.
type CheckList struct {
	conditions *Conditions
	indices    []int // into Model.Checks
}

// SelectChecks prepares the checks of the given kinds for testing.
func (e *Evaluator) SelectChecks(kinds ...ir.CheckKind) *CheckList {
	var formulas []ir.Formula
	var indices []int
	for i, check := range e.model.Checks {
		if slices.Contains(kinds, check.Kind) {
			formulas, indices = append(formulas, check.Formula), append(indices, i)
		}
	}
	return &CheckList{e.Conditions(formulas), indices}
}

// Len is the number of checks.
func (l *CheckList) Len() int { return len(l.indices) }

// FindFailedCheck is Conditions.FindFirstFailure, with an index into Model.Checks.
func (l *CheckList) FindFailedCheck(now, next State, depth int) (check int, err error) {
	index, err := l.conditions.FindFirstFailure(now, next, depth)
	if index < 0 {
		return index, err
	}
	return l.indices[index], err
}
