// Package history removes from a model the content of the variables that only record its past, such as a log of actions
// or a step counter. A model that is infinite only through them becomes finite.
//
// A history variable is assigned at most once in each step, and nothing but its own assignments reads it. So it affects
// no check and enables no step. Its assignments can still fail to evaluate, and an abstraction must not hide that.
// The abstract model therefore evaluates every assignment, on a value that has the same skeleton as the real one: the
// two are equal, or both integers, or both sequences, or functions on one domain whose values have the same skeleton. The
// only operations that are accepted on the variable are those whose failure depends on the skeleton alone. The abstract
// model may fail to evaluate where the real one does not.
package history

import (
	"slices"

	"bmc/tla/ir"
)

// Abstraction is a model whose behaviors are those of another, except for the values of its history variables.
type Abstraction struct {
	Model *ir.Model
	// IsHistory is indexed by variable.
	IsHistory []bool
}

// Abstract returns the abstraction of a model without liveness properties, or nil if it has no history variable. A model
// with any effect has none: even TLCGet("level") changes, because the abstraction merges states of different depths.
func Abstract(model *ir.Model) *Abstraction {
	if len(model.Liveness) > 0 || model.Init.Expr.Effects|model.JoinActionsAndChecks().Effects != 0 {
		return nil
	}
	checks := *model
	checks.Actions = nil
	isChecked := make([]bool, len(model.Vars))
	ir.Walk(checks.JoinActionsAndChecks(), func(x *ir.Expr) bool {
		if x.Op == ir.VarRef {
			isChecked[x.Var.Index] = true
		}
		return true
	})
	isHistory, rewrites := make([]bool, len(model.Vars)), map[*ir.Expr]rewriteKind{}
	for i := range model.Vars {
		if !isChecked[i] {
			isHistory[i] = newAnalysis(i).addRewrites(model.Actions, rewrites)
		}
	}
	if len(rewrites) == 0 {
		return nil
	}
	abstract := *model
	abstract.Actions = slices.Clone(model.Actions)
	rewriter := ir.NewRewriter(func(x *ir.Expr) bool { return rewrites[x] != noRewrite }, func(x *ir.Expr) *ir.Expr { return rewrites[x].apply(x) })
	for i, action := range model.Actions {
		abstract.Actions[i].Expr = rewriter.Rewrite(action.Expr)
		if family := action.Family; family != nil {
			rewritten := &ir.ActionFamily{Expr: rewriter.Rewrite(family.Expr)}
			for _, member := range family.Members {
				rewritten.Members = append(rewritten.Members, rewriter.Rewrite(member))
			}
			abstract.Actions[i].Family = rewritten
		}
	}
	return &Abstraction{&abstract, isHistory}
}
