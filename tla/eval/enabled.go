package eval

import (
	"slices"

	"bmc/tla/ir"
	"bmc/tla/value"
)

// exclusion is a condition x' # e on a variable that was unassigned when the condition was evaluated.
type exclusion struct {
	*location
	index    int
	excluded value.Value
}

// compileEnabled compiles a search for one next state in which the action holds. It uses a separate state buffer, which
// also holds the mapped variables of x.
func (sc scope) compileEnabled(x *ir.Expr) *code {
	e, inner := sc.Evaluator, sc
	target := newStateBuffer(slices.Concat(sc.vars, x.ListMappedVariables()), nextReads)
	target.isExistential = true
	inner.next, inner.target = target, target
	var found bool
	success := sc.newSuccessStep(&found)
	search := inner.compileStepLazily(x.Args[0], &step{func() bool { return target.violatesExclusion() || success.run() }})
	private := nextReads &^ sc.now.bits
	return sc.newCode(x).setRun(func() value.Value {
		outerReads, outerExclusions := e.reads, target.exclusions
		found, target.exclusions = false, nil
		e.runUnassigned(target, search)
		e.reads, target.exclusions = e.reads&^private|outerReads, outerExclusions
		return value.Bool(found)
	})
}

// compileExclusion compiles x, a NotEqual whose left side is the unassigned variable i. A later conjunct may still
// assign the variable, so the comparison is deferred to the end of the action.
func (sc scope) compileExclusion(x *ir.Expr, i int, then *step) func() bool {
	p, target, right := sc.newLocation(x), sc.target, sc.asOperand().compileLazily(x.Args[1])
	return func() bool {
		outer := target.exclusions
		target.exclusions = append(outer, exclusion{p, i, right.get()})
		more := then.run()
		target.exclusions = outer
		return more
	}
}

// violatesExclusion reports whether a variable has an excluded value. One that is still unassigned can take any value,
// so finitely many exclusions leave it some.
func (v *stateBuffer) violatesExclusion() bool {
	return slices.ContainsFunc(v.exclusions, func(e exclusion) bool {
		return v.values[e.index] != value.None && e.equal(v.values[e.index], e.excluded)
	})
}

// findMappedVariable returns the index of the MappedVariable x, or -1 if the buffer, which may be nil, does not hold it.
func (v *stateBuffer) findMappedVariable(x *ir.Expr) int {
	if v == nil {
		return -1
	}
	return slices.Index(v.vars, x.Var)
}

// isSubstituted reports whether x is a MappedVariable that equals its operand in both states.
func (sc scope) isSubstituted(x *ir.Expr) bool {
	return x.Op == ir.MappedVariable && sc.now.findMappedVariable(x) < 0 && sc.next.findMappedVariable(x) < 0
}

func (sc scope) compileMappedVariable(x *ir.Expr) *code {
	if i := sc.now.findMappedVariable(x); i >= 0 {
		return sc.compileVariable(x, i)
	}
	// The result must not be constant code, which thunks share between states.
	return sc.newCode(x).setRun(sc.compile(x.Args[0]).get)
}
