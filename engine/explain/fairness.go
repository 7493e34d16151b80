package explain

import (
	"fmt"
	"slices"

	"bmc/tla/ir"
	"bmc/tla/model"
)

// maxFairActions limits the fairness conditions that are explained.
const maxFairActions = 8

// fairAction is a WF or an SF, with the bindings of the quantifiers around it.
type fairAction struct {
	term
	bindings []NamedValue
}

// explainFairness returns, for each fair action that the loop never takes, the guards that let the loop omit it. Those
// that share a value with propertyBindings come first.
func (l *lassoExplainer) explainFairness(propertyBindings []NamedValue) (reasons []Reason) {
	var related, others []fairAction
	for _, f := range l.model.Fairness {
		for _, action := range l.listFairActions(fairAction{newTerm(f.Expr), nameBindings(listClosureBindings(f.Expr))}) {
			if slices.ContainsFunc(action.bindings, func(a NamedValue) bool {
				return slices.ContainsFunc(propertyBindings, func(b NamedValue) bool { return a.Value == b.Value })
			}) {
				related = append(related, action)
			} else {
				others = append(others, action)
			}
		}
	}
	for _, action := range slices.Concat(related, others) {
		if len(reasons) == maxFairActions || l.ctx.Err() != nil {
			break
		}
		if r, isOmitted := l.explainFairAction(action); isOmitted {
			reasons = append(reasons, r)
		}
	}
	return reasons
}

func (l *lassoExplainer) listFairActions(f fairAction) (actions []fairAction) {
	f.Cursor = f.Unfold()
	switch f.Op {
	case ir.WeakFair, ir.StrongFair:
		return []fairAction{f}
	case ir.And:
		for i := range f.Args {
			actions = append(actions, l.listFairActions(fairAction{f.arg(i), f.bindings})...)
		}
	case ir.Forall:
		instances, _ := l.listFirstCases(f.term, maxBranchCount)
		for _, c := range instances {
			actions = append(actions, l.listFairActions(fairAction{c.body, slices.Concat(f.bindings, nameBindings(c.bindings))})...)
		}
	}
	return actions
}

// explainFairAction explains why the loop may omit f. It reports false if the loop takes f, or if f is in an instance
// that maps variables, where ENABLED has another meaning.
func (l *lassoExplainer) explainFairAction(f fairAction) (r Reason, isOmitted bool) {
	action := f.Arg(1).Close()
	step := ir.Node(ir.And, f.Span, action, ir.Node(ir.Not, f.Span, ir.Node(ir.Unchanged, f.Span, f.Arg(0).Close())))
	if len(f.Defs) > 0 || l.findPosition(l.loop, l.newTruthTest(newTerm(step), true)) >= 0 {
		return r, false
	}
	enabled := newTerm(ir.Node(ir.Enabled, f.Span, step))
	disabledAt, enabledAt := l.findPosition(l.loop, l.newTruthTest(enabled, false)), l.findPosition(l.loop, l.newTruthTest(enabled, true))
	if disabledAt < 0 {
		return r, false
	}
	r = l.newReason(f.term, true)
	r.Bindings, r.Note = f.bindings, "it is never enabled in the loop"
	if enabledAt >= 0 {
		r.Note = fmt.Sprintf("it is enabled at step %d but not at step %d, so weak fairness does not force it", enabledAt, disabledAt)
	}
	l.moveTo(l.states[:disabledAt+1], disabledAt)
	l.checksEnabledness = true
	defer func() { l.checksEnabledness = false }()
	if l.hasTruthValue(newTerm(action), true) {
		r.Note = fmt.Sprintf("at step %d its only steps leave %s unchanged", disabledAt, shortenSource(f.arg(0)))
		return r, true
	}
	parts := model.NewExpander(l.ctx, l.model).SplitAction(action)
	for i := range parts {
		if parts[i].Def == nil { // it has the default name Next
			parts[i].Name = ""
		}
	}
	r.Causes, r.Omitted = l.explainNearest(l.listDisabledActions(parts), 2)
	return r, true
}
