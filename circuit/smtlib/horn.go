package smtlib

import (
	"fmt"
	"slices"
	"strings"

	"bmc/circuit"
)

// Rule is a Horn clause over one unknown set of states: if From is in the set and Body holds, then To is in the set. A
// rule without From has no premise about the set, and a rule without To states that its premises are unsatisfiable. An
// integer in From or To is the Lit of its Term.
type Rule struct {
	From, To []circuit.Lit
	Body     circuit.Lit
}

// DeclareRelation declares the unknown set, with the sorts of state as its signature.
func DeclareRelation(c *circuit.Circuit, state []circuit.Lit) string {
	sorts := make([]string, len(state))
	for i, l := range state {
		sorts[i] = sortOf(c.At(l.Node()))
	}
	return "(declare-fun states (" + strings.Join(sorts, " ") + ") Bool)\n"
}

// Formula returns the rule with its variables universally quantified.
func (r Rule) Formula(c *circuit.Circuit) string {
	needed := make([]bool, c.Len())
	for _, l := range slices.Concat(r.From, r.To, []circuit.Lit{r.Body}) {
		needed[l.Node()] = true
	}
	for node := len(needed) - 1; node > 0; node-- {
		if needed[node] {
			for _, l := range c.At(node).Operands() {
				needed[l.Node()] = true
			}
		}
	}
	var variables, definitions strings.Builder
	depth := 0
	for node := 1; node < len(needed); node++ {
		switch n := c.At(node); {
		case !needed[node]:
		case n.Op == circuit.OpIntConst:
			fmt.Fprintf(&definitions, "(let ((b%d %s))\n", node, formatNumeral(n.Int()))
			depth++
		case n.OperandCount() == 0:
			fmt.Fprintf(&variables, " (b%d %s)", node, sortOf(n))
		default:
			fmt.Fprintf(&definitions, "(let ((b%d %s))\n", node, formatCall(operators[n.Op], n.Operands(), ""))
			depth++
		}
	}
	// b0 is unused: a quantifier must bind at least one variable.
	return fmt.Sprintf("(forall ((b0 Bool)%s) %s(=> (and %s %s) %s)%s)", &variables, &definitions,
		formatCall("states", r.From, "true"), appendLit(nil, r.Body), formatCall("states", r.To, "false"), strings.Repeat(")", depth))
}

func sortOf(n circuit.Node) string {
	if n.Op >= circuit.OpIntConst {
		return "Int"
	}
	return "Bool"
}

func formatCall(function string, arguments []circuit.Lit, ifNone string) string {
	if len(arguments) == 0 {
		return ifNone
	}
	text := []byte("(" + function)
	for _, l := range arguments {
		text = appendLit(append(text, ' '), l)
	}
	return string(text) + ")"
}
