package explain

import (
	"slices"
	"strings"

	"bmc/tla/ir"
)

// explain returns one or more reasons why t has the truth value holds. A call, a negation or a conjunction is replaced
// by the operands that determine its value.
func (e *explainer) explain(t term, holds bool) []Reason {
	if statement := t.Span.FindStatement(); e.checksEnabledness && statement.File != nil && statement != e.statement {
		return e.explainStatement(t, holds, statement)
	}
	e.depth++
	defer func() { e.depth-- }()
	var reasons []Reason
	if e.depth < maxDepth && e.reasonCount < maxReasons {
		reasons = e.explainOperands(t, holds)
	}
	if reasons == nil {
		return []Reason{e.explainLeaf(t, holds)}
	}
	return reasons
}

func (e *explainer) explainOperands(t term, holds bool) []Reason {
	if inner, ok := t.unfold(); ok {
		return e.labelWithCall(t, e.explain(inner, holds))
	}
	switch {
	case t.Op == ir.Not && !e.isEnablednessQuery(t):
		return e.explain(t.arg(0), !holds)
	case t.Op == ir.Or && t.Name == ir.Subscripted && !holds:
		return e.explain(t.arg(0), false)
	case t.Op == ir.And && !holds, t.Op == ir.Or && holds:
		return e.explainDecidingOperand(t, holds)
	case t.Op == ir.And, t.Op == ir.Or:
		return e.explainAllOperands(t, holds)
	case t.Op == ir.Implies && holds && e.hasTruthValue(t.arg(0), false):
		return e.explain(t.arg(0), false)
	case t.Op == ir.Implies && holds && e.hasTruthValue(t.arg(1), true):
		return e.explain(t.arg(1), true)
	case t.Op == ir.Implies && !holds:
		return e.explainCompound(t, holds, operandTruth{t.arg(0), true}, operandTruth{t.arg(1), false})
	case t.Op == ir.Equiv:
		return e.explainEquivalence(t, holds)
	case t.Op == ir.If, t.Op == ir.Case:
		return e.explainBranch(t, holds)
	case t.Op == ir.Forall, t.Op == ir.Exists:
		return e.explainQuantifier(t, holds)
	case t.Op == ir.Enabled && len(t.Defs) == 0 && !holds && !t.primed:
		defer func(previous bool) { e.checksEnabledness = previous }(e.checksEnabledness)
		e.checksEnabledness = true
		return e.explainCompound(t, holds, operandTruth{t.arg(0), false})
	}
	return nil
}

// labelWithCall sets Within to the label of call in each reason that is located in the body of the called definition.
func (e *explainer) labelWithCall(call term, reasons []Reason) []Reason {
	if call.Op != ir.Call || call.Def.Name == "" {
		return reasons
	}
	label, body := call.Def.Name, call.Def.Span
	if len(call.Args) > 0 {
		args := make([]string, len(call.Args))
		for i := range args {
			args[i], _ = e.describeArgument(call.arg(i), maxInlineValueLength)
		}
		label += "(" + strings.Join(args, ", ") + ")"
	}
	for i, r := range reasons {
		if r.Within == "" && r.Span.File == body.File && r.Span.Start >= body.Start && r.Span.End <= body.End {
			reasons[i].Within = label
		}
	}
	return reasons
}

// operandTruth is an operand with its truth value.
type operandTruth struct {
	term
	holds bool
}

func (e *explainer) newReason(t term, holds bool) Reason {
	e.reasonCount++
	return Reason{Text: t.formatSpan(t.Span.AsWritten()), Span: t.Span, Holds: holds}
}

// explainCompound returns one reason for t, whose causes are the explanations of parts.
func (e *explainer) explainCompound(t term, holds bool, parts ...operandTruth) []Reason {
	r := e.newReason(t, holds)
	for i, p := range parts {
		if i == maxParts || e.reasonCount >= maxReasons {
			r.Omitted = len(parts) - i
			break
		}
		r.Causes = append(r.Causes, e.explain(p.term, p.holds)...)
	}
	return []Reason{r}
}

// flattenOperands returns the operands of nested conjunctions or of nested disjunctions.
func flattenOperands(t term) []term {
	var all []term
	for i, arg := range t.Args {
		if arg.Op == t.Op && arg.Name == "" {
			all = append(all, flattenOperands(t.arg(i))...)
		} else {
			all = append(all, t.arg(i))
		}
	}
	return all
}

func (e *explainer) explainAllOperands(t term, holds bool) []Reason {
	var parts []operandTruth
	for _, operand := range flattenOperands(t) {
		parts = append(parts, operandTruth{operand, holds})
	}
	return e.explainCompound(t, holds, parts...)
}

// explainDecidingOperand explains the first false conjunct, or the first true disjunct.
func (e *explainer) explainDecidingOperand(t term, holds bool) []Reason {
	var before []*ir.Expr
	for _, operand := range flattenOperands(t) {
		before = append(before, operand.Expr)
		if e.hasTruthValue(operand, holds) {
			return e.explain(operand, holds)
		}
		// A conjunct that is enabled on its own may still contradict what those before it assign.
		if e.isEnablednessQuery(operand) && e.hasTruthValue(t.withExpr(ir.Node(ir.And, t.Span, slices.Clone(before)...)), false) {
			r := e.explainLeaf(operand, false)
			r.Note = "it contradicts what the conjuncts before it assign"
			return []Reason{r}
		}
	}
	return nil
}

func (e *explainer) explainEquivalence(t term, holds bool) []Reason {
	if e.isEnablednessQuery(t) {
		return nil
	}
	left := e.hasTruthValue(t.arg(0), true)
	if !left && !e.hasTruthValue(t.arg(0), false) || !e.hasTruthValue(t.arg(1), left == holds) {
		return nil
	}
	return e.explainCompound(t, holds, operandTruth{t.arg(0), left}, operandTruth{t.arg(1), left == holds})
}

// explainBranch explains the condition that selects a branch of IF or CASE, and that branch.
func (e *explainer) explainBranch(t term, holds bool) []Reason {
	var falseConditions []operandTruth
	for i := 0; i+1 < len(t.Args); i += 2 {
		switch condition := t.arg(i); {
		case e.isEnablednessQuery(condition):
			return nil
		case e.hasTruthValue(condition, true):
			return e.explainCompound(t, holds, operandTruth{condition, true}, operandTruth{t.arg(i + 1), holds})
		case e.hasTruthValue(condition, false):
			falseConditions = append(falseConditions, operandTruth{condition, false})
		default:
			return nil
		}
	}
	return e.explainCompound(t, holds, append(falseConditions, operandTruth{t.arg(len(t.Args) - 1), holds})...)
}
