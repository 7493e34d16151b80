package temporal

import (
	"slices"

	"bmc/tla/source"
)

// maxWork bounds the size of a tableau, which some nestings of [] and <> make exponential.
const maxWork = 1 << 22

// tableau adds obligations and acceptance sets to a Spec.
type tableau struct {
	*formulaBuilder
	obligations, acceptanceSets map[*formula]int
	prefixObligations           map[prefixObligation]int
	work                        int
	span                        source.Span
}

func newTableau(r *formulaBuilder) *tableau {
	return &tableau{
		formulaBuilder: r, obligations: map[*formula]int{}, acceptanceSets: map[*formula]int{},
		prefixObligations: map[prefixObligation]int{},
	}
}

func (t *tableau) chargeWork(work int) {
	t.work += work
	if t.work > maxWork {
		source.Errorf(t.span, "the formula is too large").Throw()
	}
}

// buildCondition translates the Boolean structure of f. It calls translateTemporal for each [], <> and
// prefix-independent subformula.
func (t *tableau) buildCondition(f *formula, translateTemporal func(*formula) *Condition) *Condition {
	t.chargeWork(1)
	switch {
	case f.op == opAtom:
		return &Condition{Kind: AtomTrue, Index: f.atom}
	case f.op == opNotAtom:
		return &Condition{Kind: AtomFalse, Index: f.atom}
	case f.op > opOr || f.isTemporal && f.isPrefixIndependent():
		return translateTemporal(f)
	}
	var parts []*Condition
	var prefixIndependent []*formula
	for _, arg := range f.args {
		if arg.isPrefixIndependent() {
			prefixIndependent = append(prefixIndependent, arg)
		} else {
			parts = append(parts, t.buildCondition(arg, translateTemporal))
		}
	}
	if prefixIndependent != nil {
		parts = append(parts, translateTemporal(t.makeJunction(f.op, prefixIndependent...)))
	}
	return Join(Kind(f.op), parts...)
}

// addObligation adds f to the obligations if it is new, and returns the condition that it is pending.
func (t *tableau) addObligation(f *formula) *Condition {
	i, cached := t.obligations[f]
	if !cached {
		i = len(t.Obligations)
		t.obligations[f], t.Obligations = i, append(t.Obligations, Obligation{})
		obligation := Obligation{Step: t.buildStepCondition(f), Loop: t.buildLoopCondition(f), isEventuality: f.op == opEventually && !f.isPrefixIndependent()}
		t.Obligations[i] = obligation
	}
	return &Condition{Kind: ObligationPending, Index: i}
}

// buildStepCondition unfolds f by one step: []g is g now and []g afterwards, and <>g is g now or <>g afterwards.
func (t *tableau) buildStepCondition(f *formula) *Condition {
	switch {
	case f.isPrefixIndependent():
		return t.addObligation(f)
	case f.op == opAlways:
		return Join(All, t.buildCondition(f.args[0], t.buildStepCondition), t.addObligation(f))
	}
	return Join(Any, t.buildCondition(f.args[0], t.buildStepCondition), t.addObligation(f))
}

// buildLoopCondition returns the condition on acceptance sets under which f holds on a loop. Every atom of f must be
// under [] or <>.
func (t *tableau) buildLoopCondition(f *formula) *Condition {
	t.chargeWork(1)
	var parts []*Condition
	switch f.op {
	case opAlways:
		return t.buildLoopCondition(f.negation).negate()
	case opEventually:
		for _, term := range t.buildLoopTerms(f.args[0]) {
			parts = append(parts, Join(All, t.addAcceptanceSet(term.step), term.loop))
		}
		return Join(Any, parts...)
	}
	for _, arg := range f.args {
		parts = append(parts, t.buildLoopCondition(arg))
	}
	return Join(Kind(f.op), parts...)
}

// loopTerm is a disjunct of a formula at a position of a loop: a condition on the step there, and one on the whole
// loop.
type loopTerm struct {
	step *formula // not temporal
	loop *Condition
}

func (t *tableau) buildLoopTerms(f *formula) []loopTerm {
	switch {
	case !f.isTemporal:
		return []loopTerm{{f, Constant(true)}}
	case !f.hasTopLevelAtom:
		return []loopTerm{{t.makeJunction(opAnd), t.buildLoopCondition(f)}}
	}
	var nonTemporal []*formula
	var parts [][]loopTerm
	for _, arg := range f.args {
		if arg.isTemporal {
			parts = append(parts, t.buildLoopTerms(arg))
		} else {
			nonTemporal = append(nonTemporal, arg)
		}
	}
	terms := []loopTerm{{t.makeJunction(f.op, nonTemporal...), Constant(true)}}
	if f.op == opOr {
		return append(terms, slices.Concat(parts...)...)
	}
	for _, part := range parts {
		var product []loopTerm
		for _, a := range terms {
			t.chargeWork(len(part) * len(f.args))
			for _, b := range part {
				product = append(product, loopTerm{t.makeJunction(opAnd, a.step, b.step), Join(All, a.loop, b.loop)})
			}
		}
		terms = product
	}
	return terms
}

func (t *tableau) addAcceptanceSet(step *formula) *Condition {
	i, cached := t.acceptanceSets[step]
	if !cached {
		condition := t.buildCondition(step, nil)
		if condition.IsConstant(true) || condition.IsConstant(false) {
			return condition
		}
		i = len(t.AcceptanceSets)
		t.acceptanceSets[step], t.AcceptanceSets = i, append(t.AcceptanceSets, condition)
	}
	return &Condition{Kind: SetVisited, Index: i}
}
