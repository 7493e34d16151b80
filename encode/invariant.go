package encode

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"bmc/circuit"
)

var errInexpressible = errors.New("the encoding of part of the state has no TLA+ expression")

// Clause is an implication between TLA+ predicates: if all Antecedents hold, then one of the Consequents does.
type Clause struct{ Antecedents, Consequents []string }

// DescribeInvariant returns TLA+ predicates stating that a state fits the layout, one for each variable, and the
// translation of the clauses, which are over the Now literals of the system's bits.
func (e *Encoding) DescribeInvariant(clauses [][]circuit.Lit) (ranges []string, described []Clause, err error) {
	ranges, ok := e.layout.Ranges()
	if !ok {
		return nil, nil, errInexpressible
	}
	for i, v := range e.model.Vars {
		ranges[i] = v.Name + ` \in ` + ranges[i]
	}
	formulas := map[circuit.Lit]string{}
	for i, formula := range e.BitFormulas() {
		formulas[e.System.Bits[i].Now] = formula
	}
	for _, lits := range clauses {
		var clause Clause
		for _, lit := range lits {
			switch {
			case formulas[lit] != "":
				clause.Consequents = append(clause.Consequents, formulas[lit])
			case formulas[lit.Not()] != "":
				clause.Antecedents = append(clause.Antecedents, formulas[lit.Not()])
			default:
				return nil, nil, errInexpressible
			}
		}
		described = append(described, clause)
	}
	return ranges, described, nil
}

// FormatClauses returns the conjuncts of a TLA+ formula that is equivalent to the clauses. Clauses with the same
// antecedents form one implication, and a negative clause is an implication from all but its last antecedent.
func FormatClauses(clauses []Clause) (conjuncts []string) {
	var premises []string
	conclusions := map[string][]string{}
	for _, clause := range clauses {
		antecedents, conclusion := clause.Antecedents, strings.Join(clause.Consequents, ` \/ `)
		if last := len(antecedents) - 1; conclusion == "" && last >= 0 {
			antecedents, conclusion = antecedents[:last], negate(antecedents[last])
		}
		premise := strings.Join(antecedents, ` /\ `)
		if premise == "" {
			conjuncts = append(conjuncts, cmp.Or(conclusion, "FALSE"))
			continue
		}
		if len(clause.Consequents) > 1 {
			conclusion = "(" + conclusion + ")"
		}
		if conclusions[premise] == nil {
			premises = append(premises, premise)
		}
		conclusions[premise] = append(conclusions[premise], conclusion)
	}
	slices.Sort(premises)
	for _, premise := range premises {
		conjuncts = append(conjuncts, premise+" => "+strings.Join(conclusions[premise], ` /\ `))
	}
	return conjuncts
}

// negate returns the negation of a predicate from BitFormulas, in which only a compound formula has a prefix "(".
func negate(predicate string) string {
	path, constant, isEquation := strings.Cut(predicate, " = ")
	if isEquation && !strings.HasPrefix(predicate, "(") && !strings.Contains(path, `"`) {
		return path + " # " + constant
	}
	return "~(" + predicate + ")"
}
