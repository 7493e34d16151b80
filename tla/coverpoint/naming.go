package coverpoint

import (
	"strings"

	"bmc/tla/ir"
)

// This file has the rules that decide which definitions are actions. The names of a trace's steps follow them too.

// GetNamedCallee returns the definition that x calls, or nil if there is none or it has no name.
func GetNamedCallee(x ir.Cursor) *ir.Def {
	if def := x.Callee(); def != nil && def.Name != "" && def.Name != ir.LambdaName {
		return def
	}
	return nil
}

// StepIntoUserCode is Cursor.StepNonRecursive, except that it does not enter a library operator.
func StepIntoUserCode(x ir.Cursor) (ir.Cursor, bool) {
	if def := x.Callee(); def != nil && def.Name != "" && def.Span.File != nil && def.Span.File.Builtin {
		return x, false
	}
	return x.StepNonRecursive()
}

// IsWholeBody reports whether x is the body of def, apart from enclosing LET and \E.
func IsWholeBody(x *ir.Expr, def *ir.Def) bool {
	if def == nil {
		return false
	}
	body := def.Body
	for body.Span != x.Span && (body.Op == ir.Let || body.Op == ir.Exists) {
		body = body.Args[0]
	}
	return body.Span == x.Span
}

// IsNextRelation reports whether def is a next-state relation, whose name does not identify a step.
func IsNextRelation(model *ir.Model, def *ir.Def) bool {
	return def == nil || def.Body.Level == ir.TemporalLevel || model.Next != nil && def == model.Next.Def || strings.HasSuffix(def.Name, "Next")
}

// FindSoleAction returns the index of the only conjunct of x that is an action, or -1 if there is not exactly one.
// ignoresUnchanged excludes the conjuncts of the form UNCHANGED v.
func FindSoleAction(x ir.Cursor, ignoresUnchanged bool) int {
	index := -1
	for i := range x.Args {
		switch {
		case x.Arg(i).BoundLevel() != ir.ActionLevel, ignoresUnchanged && x.Arg(i).Unfold().Op == ir.Unchanged:
		case index >= 0:
			return -1
		default:
			index = i
		}
	}
	return index
}

// ListInnerActions returns, for each of model.Actions, the actions within it that have another name. They have no Args,
// and each Expr allows the steps that the enclosing action takes through that call.
func ListInnerActions(model *ir.Model) [][]ir.Action {
	inner := make([][]ir.Action, len(model.Actions))
	for _, point := range List(model, Action) {
		for _, o := range point.Occurrences {
			if point.Name != model.Actions[o.Action].Name {
				inner[o.Action] = append(inner[o.Action], ir.Action{Name: point.Name, Span: point.Span, Def: o.Def, Expr: o.GetWitness()})
			}
		}
	}
	return inner
}
