package encode

import (
	"slices"

	"bmc/encode/symbolic"
	"bmc/tla/ir"
)

// minFactoredSetSize is the size of a set from which a quantifier over it is factored.
const minFactoredSetSize = 8

// signedExpr is a Boolean expression, or its negation.
type signedExpr struct {
	expr      *ir.Expr
	isNegated bool
}

func (t *translator) evalSigned(x signedExpr, s *scope) symbolic.Lit {
	holds := t.evalCondition(x.expr, s)
	if x.isNegated {
		return holds.Not()
	}
	return holds
}

// appendConjuncts appends the conjuncts of x, in their order of evaluation.
func appendConjuncts(conjuncts []signedExpr, x signedExpr) []signedExpr {
	switch op, args := x.expr.Op, x.expr.Args; {
	case op == ir.Not:
		return appendConjuncts(conjuncts, signedExpr{args[0], !x.isNegated})
	case op == ir.Implies && x.isNegated:
		return appendConjuncts(appendConjuncts(conjuncts, signedExpr{args[0], false}), signedExpr{args[1], true})
	case op == ir.And && !x.isNegated || op == ir.Or && x.isNegated:
		for _, arg := range args {
			conjuncts = appendConjuncts(conjuncts, signedExpr{arg, x.isNegated})
		}
		return conjuncts
	}
	return append(conjuncts, x)
}

// evalExists tests the combinations of elements with the first bound changing fastest, as TLC does.
func (t *translator) evalExists(bounds []ir.Bound, sets []*symbolic.Table, s *scope, body signedExpr) symbolic.Lit {
	if len(bounds) == 0 {
		return t.evalSigned(body, s)
	}
	last := len(bounds) - 1
	if last == 0 && len(sets[0].Entries) >= minFactoredSetSize && bounds[0].Parts == nil && !t.canFailInQuantifier[body.expr] {
		var exists symbolic.Lit
		if t.Capture(func() { exists = t.evalFactoredExists(bounds[0].Local, sets[0], s, body) }).Any == symbolic.False {
			return exists
		}
		t.canFailInQuantifier[body.expr] = true
	}
	return t.Exists(sets[last], func(v *symbolic.Value) symbolic.Lit {
		return t.evalExists(bounds[:last], sets[:last], t.bind(bounds[last], v, s), body)
	})
}

// evalFactoredExists moves the conjuncts of body that do not read local out of the quantifier, and joins the elements by
// a balanced tree. Trees that differ in few elements share most of their gates, so a formula such as
// \E p, q \in S : p # q /\ A(p) /\ A(q) has O(n log n) gates instead of O(n^2). That changes the order of evaluation, so
// the result is valid only if nothing can fail.
func (t *translator) evalFactoredExists(local *ir.Local, set *symbolic.Table, s *scope, body signedExpr) symbolic.Lit {
	entries, conjuncts := t.Ordered(set), appendConjuncts(nil, body)
	passes := make([]symbolic.Lit, len(entries))
	for i, entry := range entries {
		passes[i] = entry.Present
	}
	common := symbolic.True
	for _, conjunct := range conjuncts {
		if !slices.Contains(conjunct.expr.Free, local) {
			t.RunGuarded(common, t.anyByTree(passes), func() { common = t.And(common, t.evalSigned(conjunct, s)) })
			continue
		}
		for i, entry := range entries {
			t.RunGuarded(common, passes[i], func() { passes[i] = t.And(passes[i], t.evalSigned(conjunct, s.with(local, entry.Key))) })
		}
	}
	return t.And(common, t.anyByTree(passes))
}

// anyByTree returns the disjunction of lits, which are at least one, as a balanced tree.
func (t *translator) anyByTree(lits []symbolic.Lit) symbolic.Lit {
	if len(lits) == 1 {
		return lits[0]
	}
	return t.Or(t.anyByTree(lits[:len(lits)/2]), t.anyByTree(lits[len(lits)/2:]))
}
