package temporal

import (
	"sort"

	"bmc/tla/ir"
	"bmc/tla/value"
)

// A bad prefix of a property is a finite behavior all of whose continuations violate it. This file handles the
// informative ones (Kupferman and Vardi, 2001): those that satisfy the negation of the property when each of its []
// subformulas is replaced by FALSE. The remaining formula has only <>, and its action atoms are all positive, so a
// prefix satisfies it exactly if the prefix followed by stuttering does. The engines therefore need no second kind of
// search: they find a bad prefix as a lasso that stutters and that need not be fair.

// extractCosafetyPart returns the formula f with each [] replaced by FALSE. The result implies f.
func (r *formulaBuilder) extractCosafetyPart(f *formula, cache map[*formula]*formula) *formula {
	switch {
	case !f.isTemporal:
		return f
	case f.op == opAlways:
		return r.makeJunction(opOr)
	case cache[f] != nil:
		return cache[f]
	}
	args := make([]*formula, len(f.args))
	for i, arg := range f.args {
		args[i] = r.extractCosafetyPart(arg, cache)
	}
	if f.op == opEventually {
		cache[f] = r.makeEventually(args[0])
	} else {
		cache[f] = r.makeJunction(f.op, args...)
	}
	return cache[f]
}

// HasBadPrefixes reports whether a finite behavior may violate the property.
func (p Property) HasBadPrefixes() bool { return p.badPrefix.op != opOr || len(p.badPrefix.args) > 0 }

// IsSafety reports whether every violation of the property is known to have a bad prefix.
func (p Property) IsSafety() bool { return p.formula.negation == p.badPrefix }

// FindBadPrefix returns the number of steps of the shortest bad prefix of the property in a finite behavior. steps has
// the truth values of the atoms on the step that leaves each state, which for the last state is a stuttering step.
func (s *Spec) FindBadPrefix(property int, steps [][]bool) (stepCount int, found bool) {
	stepCount = sort.Search(len(steps), func(last int) bool {
		stutter := make([]bool, len(s.Atoms))
		for i, atom := range s.Atoms {
			stutter[i] = steps[last][i] && !atom.IsAction
		}
		lasso := Lasso{Steps: append(steps[:last:last], stutter), Loop: last}
		return lasso.evaluateFormula(s.Properties[property].badPrefix, map[*formula][]bool{})[0]
	})
	return stepCount, stepCount < len(steps)
}

// prefixObligation is the obligation that a <> formula is satisfied on the stem of a lasso, within maxSteps steps unless
// that is ir.AnyLength.
type prefixObligation struct {
	formula  *formula
	maxSteps int
}

// buildPrefixCondition returns the Start condition that the first maxSteps steps of the stem satisfy f, which is a
// result of extractCosafetyPart.
func (t *tableau) buildPrefixCondition(f *formula, maxSteps int) *Condition {
	return t.buildCondition(f, func(f *formula) *Condition { return t.addPrefixObligation(prefixObligation{f, maxSteps}) })
}

func (t *tableau) addPrefixObligation(key prefixObligation) *Condition {
	index, exists := t.prefixObligations[key]
	if !exists {
		index = len(t.Obligations)
		t.prefixObligations[key] = index
		t.Obligations = append(t.Obligations, Obligation{})
		// A stuttering loop has only the last state of the stem. Any other loop could satisfy the formula later.
		isStuttering := t.addAcceptanceSet(t.getStepAtom()).negate()
		obligation := Obligation{Step: t.buildPrefixStep(key), Loop: Join(All, isStuttering, t.buildLoopCondition(key.formula)), isEventuality: true}
		t.Obligations[index] = obligation
	}
	return &Condition{Kind: ObligationPending, Index: index}
}

// buildPrefixStep is buildStepCondition for a prefixObligation.
func (t *tableau) buildPrefixStep(key prefixObligation) *Condition {
	now := t.buildCondition(key.formula.args[0], func(f *formula) *Condition { return t.buildPrefixStep(prefixObligation{f, key.maxSteps}) })
	switch key.maxSteps {
	case ir.AnyLength:
		return Join(Any, now, t.addPrefixObligation(key))
	case 0:
		// The source state of this step is in the prefix, but the step is not.
		return now.ReplaceLeaves(func(leaf *Condition) *Condition {
			if t.Atoms[leaf.Index].IsAction {
				return Constant(false)
			}
			return leaf
		})
	}
	return Join(Any, now, t.addPrefixObligation(prefixObligation{key.formula, key.maxSteps - 1}))
}

// getStepAtom returns the action atom TRUE, which holds on every step except a stuttering step.
func (t *tableau) getStepAtom() *formula {
	atom := t.internAtom(ir.Constant(t.span, value.True), -1)
	t.Atoms[atom.atom].IsAction = true
	return atom
}
