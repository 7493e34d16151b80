package unroll

import (
	"math"
	"math/big"
	"slices"

	"bmc/circuit"
	"bmc/circuit/transition"
)

// The numbers of candidate bounds, of comparisons and of constants above which no more are used.
const (
	maxCandidateBounds = 1500
	maxLimitedBounds   = 200
	maxComparisons     = 32
	maxConstants       = 8
)

// linearForm is a sum of multiples of the machine's terms, which read only latches.
type linearForm []summand

type summand struct {
	coefficient int64
	term        circuit.Lit
}

func (f linearForm) negate() linearForm {
	negated := slices.Clone(f)
	for i := range negated {
		negated[i].coefficient *= -1
	}
	return negated
}

// bound states that form <= limits[0] in each state in which condition, a latch literal or True, holds. The further
// limits are weaker candidates, in ascending order.
type bound struct {
	condition circuit.Lit
	form      linearForm
	limits    []int64
}

func (b bound) encode(c *circuit.Circuit, path *transition.Unroller, depth int) circuit.Lit {
	sum := c.IntConst(0)
	for _, s := range b.form {
		sum = c.Arith(circuit.OpAdd, sum, c.Arith(circuit.OpMul, circuit.Term(path.At(depth, s.term)), c.IntConst(s.coefficient)))
	}
	return c.Implies(path.At(depth, b.condition), c.Le(sum, c.IntConst(b.limits[0])))
}

func encodeBounds(c *circuit.Circuit, bounds []bound, path *transition.Unroller, depth int) []circuit.Lit {
	lits := make([]circuit.Lit, len(bounds))
	for i, b := range bounds {
		lits[i] = b.encode(c, path, depth)
	}
	return lits
}

// boundList is a set of candidates that are weakened independently.
type boundList []bound

func (l *boundList) listBounds() []bound { return *l }

func (l *boundList) weaken(getValue func(circuit.Lit) *big.Int) {
	for i := range *l {
		b, sum := &(*l)[i], new(big.Int)
		if getValue(b.condition).Sign() == 0 {
			continue
		}
		for _, s := range b.form {
			sum.Add(sum, new(big.Int).Mul(big.NewInt(s.coefficient), getValue(s.term)))
		}
		for len(b.limits) > 0 && sum.Cmp(big.NewInt(b.limits[0])) > 0 {
			b.limits = b.limits[1:]
		}
	}
	*l = slices.DeleteFunc(*l, func(b bound) bool { return len(b.limits) == 0 })
}

// listForms lists about maxCount forms that are worth bounding, each with its negation: the integer latches, the
// differences that the machine compares, and the differences of two latches. If withSlack is set, it also lists the
// differences that the checks compare, plus or minus a latch that may hold the amount by which they can still change.
func listForms(m *transition.Machine, maxCount int, withSlack bool) (forms []linearForm) {
	add := func(form ...summand) {
		if len(forms) < maxCount && !slices.ContainsFunc(forms, func(other linearForm) bool { return slices.Equal(other, form) }) {
			forms = append(forms, form, linearForm(form).negate())
		}
	}
	var latches []circuit.Lit
	for i := m.BooleanCount; i < len(m.Latches); i++ {
		latches = append(latches, transition.Latch(i))
		add(summand{1, transition.Latch(i)})
	}
	differences, isChecked := listComparedDifferences(m)
	for _, difference := range differences {
		add(difference...)
	}
	for i, a := range latches {
		for _, b := range latches[:i] {
			add(summand{1, a}, summand{-1, b})
		}
	}
	for i, difference := range differences {
		for _, latch := range latches {
			if withSlack && isChecked[i] && !slices.ContainsFunc(difference, func(s summand) bool { return s.term == latch }) {
				add(append(slices.Clip(difference), summand{1, latch})...)
				add(append(slices.Clip(difference), summand{-1, latch})...)
			}
		}
	}
	return forms
}

// listComparedDifferences returns the difference of the operands of each comparison that reads only latches, without a
// constant operand, and whether a check reads that comparison.
func listComparedDifferences(m *transition.Machine) (differences []linearForm, isChecked []bool) {
	c := m.Circuit
	readsInput, isInCheck := make([]bool, c.Len()), make([]bool, c.Len())
	for node := transition.Latch(len(m.Latches)).Node(); node < c.Len(); node++ {
		n := c.At(node)
		readsInput[node] = n.Op == circuit.OpVar || n.Op == circuit.OpIntVar ||
			slices.ContainsFunc(n.Operands(), func(l circuit.Lit) bool { return readsInput[l.Node()] })
	}
	for _, check := range m.Checks {
		isInCheck[check.Bad.Node()] = true
	}
	// The checks were built last, so they are listed first.
	for node := c.Len() - 1; node > 0 && len(differences) < maxComparisons; node-- {
		n := c.At(node)
		for _, operand := range n.Operands() {
			isInCheck[operand.Node()] = isInCheck[operand.Node()] || isInCheck[node]
		}
		if !readsInput[node] && (n.Op == circuit.OpEq || n.Op == circuit.OpLe) {
			difference := slices.DeleteFunc(linearForm{{1, n.A}, {-1, n.B}}, func(s summand) bool { return c.At(s.term.Node()).Op == circuit.OpIntConst })
			differences, isChecked = append(differences, difference), append(isChecked, isInCheck[node])
		}
	}
	return differences, isChecked
}

// listLimits lists, in ascending order, the integers that differ by at most one from zero, from a constant of the machine
// or from its negation. If there are many constants, it uses those of the largest magnitude.
func listLimits(m *transition.Machine) []int64 {
	var magnitudes []int64
	for node := range m.Circuit.Len() {
		if n := m.Circuit.At(node); n.Op == circuit.OpIntConst && math.MinInt64+1 < n.Int() && n.Int() < math.MaxInt64 {
			magnitudes = append(magnitudes, max(n.Int(), -n.Int()))
		}
	}
	slices.Sort(magnitudes)
	magnitudes = slices.Compact(magnitudes)
	limits := []int64{-1, 0, 1}
	for _, n := range magnitudes[max(0, len(magnitudes)-maxConstants):] {
		limits = append(limits, -n-1, -n, -n+1, n-1, n, n+1)
	}
	slices.Sort(limits)
	return slices.Compact(limits)
}

// generateLimitedBounds returns the unconditional candidates whose limits are the machine's constants.
func generateLimitedBounds(m *transition.Machine) *boundList {
	var bounds boundList
	limits := listLimits(m)
	for _, form := range listForms(m, maxLimitedBounds, true) {
		bounds = append(bounds, bound{circuit.True, form, limits})
	}
	return &bounds
}

// generateSignBounds returns the candidates form < 0 and form <= 0. If isConditional is set, they are also listed under
// each literal of a Boolean latch, or not at all if there would be too many.
func generateSignBounds(m *transition.Machine, isConditional bool) *boundList {
	var bounds boundList
	forms, conditions := listForms(m, maxCandidateBounds, !isConditional), []circuit.Lit{circuit.True}
	if isConditional && (m.BooleanCount == 0 || 2*m.BooleanCount*len(forms) > maxCandidateBounds) {
		return &bounds
	}
	for l := transition.Latch(0); isConditional && l < transition.Latch(m.BooleanCount); l++ {
		conditions = append(conditions, l)
	}
	for _, condition := range conditions {
		for _, form := range forms {
			bounds = append(bounds, bound{condition, form, []int64{-1, 0}})
		}
	}
	return &bounds
}
