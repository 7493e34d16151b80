package temporal

import "bmc/tla/ir"

// AreActionsPositive reports whether a lasso that violates a property still does if more action atoms hold on its steps.
// That is so if they occur only in fairness conditions.
func (s *Spec) AreActionsPositive() bool {
	// isPositive reports whether c can only become true if an action atom does or, if isNegated, only false.
	var isPositive func(c *Condition, isNegated bool) bool
	isPositive = func(c *Condition, isNegated bool) bool {
		for leaf := range c.Leaves {
			switch leaf.Kind {
			case AtomTrue, AtomFalse:
				// A literal action holds on all steps that change the state, or on none.
				if atom := s.Atoms[leaf.Index]; atom.IsAction && atom.Expr.Op != ir.Literal && (leaf.Kind == AtomFalse) != isNegated {
					return false
				}
			case SetVisited, SetUnvisited:
				if !isPositive(s.AcceptanceSets[leaf.Index], (leaf.Kind == SetUnvisited) != isNegated) {
					return false
				}
			}
		}
		return true
	}
	for _, obligation := range s.Obligations {
		if !isPositive(obligation.Step, false) || !isPositive(obligation.Loop, false) {
			return false
		}
	}
	return true
}
