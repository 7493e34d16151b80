package coverpoint

import "bmc/tla/ir"

// CallSite is one path from an action to a call of a named action within it, at any level of nesting.
type CallSite struct {
	// Call is the call of Def. Its free locals are the variables of the enclosing \E, which Embed binds.
	Call  ir.Cursor
	Def   *ir.Def
	embed embedding
}

// Embed returns the enclosing action, restricted to the path to the call, with replacement instead of the call. The
// nodes of the enclosing \E are new in each result.
func (c CallSite) Embed(replacement *ir.Expr) *ir.Expr { return c.embed(replacement) }

// ListCallSites returns the call sites of action, each before those within it. isComplete is false if there are too many.
func ListCallSites(action *ir.Expr) (sites []CallSite, isComplete bool) {
	visitCount := 0
	var visit func(x ir.Cursor, outer embedding)
	visit = func(x ir.Cursor, outer embedding) {
		visitCount++
		if visitCount > maxVisits || x.BoundLevel() != ir.ActionLevel {
			return
		}
		if def := GetNamedCallee(x); def != nil {
			sites = append(sites, CallSite{x, def, outer})
		}
		switch inner, isExpandable := StepIntoUserCode(x); {
		case isExpandable:
			visit(inner, outer)
		case x.Op == ir.Exists:
			visit(outer.enterBinder(x))
		case x.Op == ir.Or:
			for i := range x.Args {
				visit(x.Arg(i), outer)
			}
		case x.Op == ir.And:
			for i := range x.Args {
				visit(x.Arg(i), outer.enterConjunct(x, i))
			}
		case x.Op == ir.If, x.Op == ir.Case, x.Op == ir.Implies:
			outer.forEachOperand(x, func(operand ir.Cursor, embed embedding, isArm bool) {
				if isArm {
					visit(operand, embed)
				}
			})
		}
	}
	visit(ir.NewCursor(action), embedAtRoot)
	return sites, visitCount <= maxVisits
}

// enterConjunct returns the embedding of the operand of conjunction that has the given index.
func (outer embedding) enterConjunct(conjunction ir.Cursor, index int) embedding {
	return func(x *ir.Expr) *ir.Expr { return outer(ReplaceConjunct(conjunction, index, x)) }
}

// ReplaceConjunct returns the closed form of conjunction, with replacement as its operand at index.
func ReplaceConjunct(conjunction ir.Cursor, index int, replacement *ir.Expr) *ir.Expr {
	args := make([]*ir.Expr, len(conjunction.Args))
	for i := range args {
		args[i] = conjunction.Arg(i).Close()
	}
	args[index] = replacement
	return ir.Node(ir.And, conjunction.Span, args...)
}
