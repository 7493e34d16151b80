package symbolic

// Failures holds the conditions under which an evaluation fails. Values computed after a failure are arbitrary, so only
// the first failure decides the kind.
type Failures struct {
	Any       Lit
	Overflow  Lit // the first failure is a limit of the encoding, not an error in the spec
	Assertion Lit // the first failure is a failed Assert
}

// Raise records f, ordered after everything recorded so far, for the case that all the conditions hold.
func (a *Algebra) Raise(f Failures, conditions ...Lit) {
	if f.Any == False {
		return
	}
	when := a.All(conditions...)
	if f.Overflow != False || f.Assertion != False {
		first := a.And(when, a.failures.Any.Not())
		a.failures.Overflow = a.Or(a.failures.Overflow, a.And(first, f.Overflow))
		a.failures.Assertion = a.Or(a.failures.Assertion, a.And(first, f.Assertion))
	}
	a.failures.Any = a.Or(a.failures.Any, a.And(when, f.Any))
}

// Fail raises an evaluation error.
func (a *Algebra) Fail(when Lit) { a.Raise(Failures{Any: when}) }

// RaiseOverflow records that the encoding cannot represent the result when the condition holds.
func (a *Algebra) RaiseOverflow(when Lit, reason string) {
	if when != False {
		a.OnOverflow(reason)
		a.Raise(Failures{Any: when, Overflow: when})
	}
}

// Capture runs f and returns its failures without raising them.
func (a *Algebra) Capture(f func()) Failures {
	outer := a.failures
	a.failures = Failures{}
	f()
	inner := a.failures
	a.failures = outer
	return inner
}

// HasCertainFailure reports whether a failure occurs unconditionally, so that later results are irrelevant.
func (a *Algebra) HasCertainFailure() bool { return a.failures.Any == True }

// RunGuarded runs f for the case that both conditions hold. It skips f when either is False, or after a certain
// failure.
func (a *Algebra) RunGuarded(first, second Lit, f func()) {
	switch {
	case first == False || second == False || a.HasCertainFailure():
	case first == True && second == True:
		f()
	default:
		a.SymbolicBranchDepth++
		failures := a.Capture(f)
		a.SymbolicBranchDepth--
		a.Raise(failures, first, second)
	}
}

// RaiseUnlessShortCircuited records the failures of an evaluation whose order is unknown, and which may have stopped
// early if decided holds.
func (a *Algebra) RaiseUnlessShortCircuited(f Failures, decided Lit) {
	if a.ChecksSymmetry() {
		decided = False
	}
	a.Raise(f, decided.Not())
	a.RaiseOverflow(a.And(f.Any, decided), "whether this fails depends on the order of evaluation")
}
