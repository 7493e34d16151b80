package temporal

import "slices"

// Lasso gives the truth value of each atom at each step of a behavior. The steps from index Loop on repeat forever.
type Lasso struct {
	Steps [][]bool
	Loop  int
}

// EvaluateLasso evaluates the fairness conditions and a property on lasso. It uses the semantics of the formulas, not
// the tableau, so it is an independent check of the engines.
func (s *Spec) EvaluateLasso(property int, lasso Lasso) (fair, satisfied bool) {
	cached := map[*formula][]bool{}
	return lasso.evaluateFormula(s.fairness, cached)[0], lasso.evaluateFormula(s.Properties[property].formula, cached)[0]
}

// evaluateFormula returns the truth value of f at each position of l.
func (l Lasso) evaluateFormula(f *formula, cached map[*formula][]bool) []bool {
	if truth := cached[f]; truth != nil {
		return truth
	}
	truth := make([]bool, len(l.Steps))
	cached[f] = truth
	shortCircuitValue := f.op == opOr || f.op == opEventually
	for i, atoms := range slices.Backward(l.Steps) {
		switch f.op {
		case opAtom, opNotAtom:
			truth[i] = atoms[f.atom] == (f.op == opAtom)
		case opAnd, opOr:
			truth[i] = slices.ContainsFunc(f.args, func(arg *formula) bool { return l.evaluateFormula(arg, cached)[i] == shortCircuitValue }) == shortCircuitValue
		default:
			operand := l.evaluateFormula(f.args[0], cached)
			switch {
			case i == len(l.Steps)-1:
				truth[i] = slices.Contains(operand[l.Loop:], shortCircuitValue) == shortCircuitValue
			case operand[i] == shortCircuitValue:
				truth[i] = shortCircuitValue
			default:
				truth[i] = truth[i+1]
			}
		}
	}
	return truth
}
