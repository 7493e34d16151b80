package explain

import (
	"strings"

	"bmc/tla/ir"
	"bmc/tla/source"
)

func isTranslated(action *ir.Action) bool {
	return action != nil && action.Span.File != nil && action.Span.File.Map != nil
}

// appendExecuted appends the statements that t, which is true of the step, executes. t is part of the statement outer.
func (e *explainer) appendExecuted(executed []source.Span, t term, outer source.Span) []source.Span {
	statement := t.Span.FindStatement()
	if statement.File != nil && statement != outer && (len(executed) == 0 || executed[len(executed)-1] != statement) {
		executed = append(executed, statement)
	}
	for _, operand := range e.listExecutedOperands(t) {
		executed = e.appendExecuted(executed, operand, statement)
	}
	return executed
}

// listExecutedOperands returns all conjuncts of t, or the branch that the step takes.
func (e *explainer) listExecutedOperands(t term) (operands []term) {
	switch t.Op {
	case ir.Let, ir.Call:
		// An operator that a statement calls contains no statement.
		if inner, ok := t.unfold(); ok && (t.Op == ir.Let || t.Def.Name == "" || t.Span.IsSynthetic()) {
			return []term{inner}
		}
	case ir.Exists:
		for _, witness := range e.findWitness(t, true) {
			operands = append(operands, witness.body)
		}
	case ir.If:
		for i, holds := range []bool{true, false} {
			if e.hasTruthValue(t.arg(0), holds) {
				return []term{t.arg(1 + i)}
			}
		}
	case ir.Or:
		for i := range t.Args {
			if e.hasTruthValue(t.arg(i), true) {
				return []term{t.arg(i)}
			}
		}
	case ir.And:
		for i := range t.Args {
			operands = append(operands, t.arg(i))
		}
	}
	return operands
}

// explainStatement returns a reason for the PlusCal statement that t translates, or is a part of.
func (e *explainer) explainStatement(t term, holds bool, statement source.Span) []Reason {
	defer func(previous source.Span) { e.statement = previous }(e.statement)
	e.statement = statement
	text := strings.Join(strings.Fields(statement.Text()), " ")
	_, operand, _ := strings.Cut(text, " ")
	causes := e.explain(t, holds)
	if len(causes) == 1 && causes[0].Within == "" && (causes[0].Text == operand || causes[0].Span.AsWritten() == statement) {
		causes[0].Text = text
		return causes
	}
	return []Reason{{Text: text, Span: t.Span, Holds: holds, Causes: causes}}
}
