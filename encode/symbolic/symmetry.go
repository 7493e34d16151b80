package symbolic

import (
	"slices"

	"bmc/tla/value"
)

// SymmetryChecks makes an Algebra raise an error wherever the result or the failure of an operation could change under
// a permutation of symmetric atoms. If one state of an orbit raises no error, then none does, and all have
// corresponding results.
type SymmetryChecks struct {
	// IsPermuted reports whether a permutation may change a value. Nothing is checked if it is nil.
	IsPermuted func(value.Value) bool
	// HasOrderDependentComparison is set by a comparison that can fail at the first difference of two values, where a
	// permutation may change which difference is the first. The checks do not cover that, so the circuit must not be
	// searched under symmetry. If it stays false, no state of any orbit has such a failure.
	HasOrderDependentComparison bool
}

// ChecksSymmetry reports whether c is in effect.
func (c *SymmetryChecks) ChecksSymmetry() bool { return c.IsPermuted != nil }

// HasPermutedKeys reports whether a permutation may change the order of the keys of t.
func (a *Algebra) HasPermutedKeys(t *Table) bool {
	const atomFreeKinds = Kinds(1)<<value.KindInt | 1<<value.KindBool
	return a.ChecksSymmetry() && t.Kinds()&^atomFreeKinds != 0 &&
		(t.ConstantCount < len(t.Entries) || slices.ContainsFunc(t.Entries, func(entry Entry) bool { return a.IsPermuted(entry.Key.Constant) }))
}

// recordIncomparableKeys notes that two keys of the tables, or their values, may be incomparable.
func (a *Algebra) recordIncomparableKeys(tables ...*Table) {
	a.HasOrderDependentComparison = a.HasOrderDependentComparison || slices.ContainsFunc(tables, a.HasPermutedKeys)
}

// recordIncomparableValues notes that two of the constants, or two elements of a set within one, are incomparable.
func (a *Algebra) recordIncomparableValues(constants ...value.Value) {
	a.HasOrderDependentComparison = a.HasOrderDependentComparison || a.ChecksSymmetry() && slices.ContainsFunc(constants, a.IsPermuted)
}

// getLoopGuard returns the condition under which a loop evaluates its next element: isUndecided, or True if the order of
// the elements isPermuted, so that no order hides a failure.
func getLoopGuard(isUndecided Lit, isPermuted bool) Lit {
	if isPermuted {
		return True
	}
	return isUndecided
}
