package explain

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// explainStepError explains the failed Assert or the evaluation error stepError, which Next raises in the last state.
func explainStepError(ctx context.Context, model *ir.Model, stepError *eval.Error, states []eval.State) *Explanation {
	step := len(states) - 1
	return runExplainer(ctx, model, states, step, func(e *explainer) *Explanation {
		raisesError := func(b branch) bool {
			err := e.eval.AtDepth(step).Successors(b.embed(b.Close()), e.now, nil, func(eval.State) bool { return true })
			raised, ok := errors.AsType[*eval.Error](err)
			return ok && raised.Span == stepError.Span
		}
		for _, action := range model.Actions {
			if b := e.newBranch(action); raisesError(b) {
				b = e.findFailingBranch(b, raisesError)
				label := b.call.FormatLabel()
				question := fmt.Sprintf("Why %s cannot be evaluated after step %d", label, step)
				if stepError.Assertion {
					question = fmt.Sprintf("Why the Assert in %s fails after step %d", label, step)
				}
				return &Explanation{Question: question, Subject: b.call.Def, FailedCall: label, Reasons: []Reason{e.explainFailingBranch(b)}}
			}
		}
		return nil
	})
}

// findFailingBranch returns the innermost branch of b that raises the error.
func (e *explainer) findFailingBranch(b branch, raisesError func(branch) bool) branch {
	for range maxDepth {
		branches := e.listBranches(b, func(t term) []instance {
			instances, _ := e.listFirstCases(t, maxBranchCount)
			return instances
		})
		index := slices.IndexFunc(branches, func(inner branch) bool {
			if b.Op != ir.And {
				return raisesError(inner)
			}
			// With FALSE after it, a conjunct raises the error only if it is the failing one or follows that.
			inner.term = inner.withExpr(ir.Node(ir.And, inner.Span, inner.Expr, ir.Constant(inner.Span, value.False)))
			return raisesError(inner)
		})
		if index < 0 {
			break
		}
		b = branches[index]
	}
	return b
}

func (e *explainer) explainFailingBranch(b branch) Reason {
	r := e.newReason(b.term, false)
	for _, binding := range b.call.Bindings {
		if binding.Value != value.None && b.Reads(binding.Local) {
			r.Bindings = append(r.Bindings, NamedValue{Name: binding.Local.Name, Value: binding.Value})
		}
	}
	if b.Op != ir.Assert {
		r.IsError = true
		e.addOperands(&r, b.term)
		return r
	}
	// The condition may read variables that the action has assigned, so the step is completed without the Assert.
	negated := b.embed(ir.Node(ir.Not, b.Span, b.Arg(0).Close()))
	_ = e.eval.AtDepth(len(e.history)).Successors(negated, e.now, nil, func(next eval.State) bool {
		e.next = slices.Clone(next)
		return false
	})
	if e.hasTruthValue(b.arg(0), false) {
		r.Causes = e.explain(b.arg(0), false)
	}
	return r
}
