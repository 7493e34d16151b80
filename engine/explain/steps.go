package explain

import (
	"context"
	"slices"

	"bmc/engine/replay"
	"bmc/tla/coverpoint"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/value"
)

const (
	// maxTracedSteps limits the steps whose choices are searched for, which costs ten times as much as replaying them. In a
	// longer trace, half of them are at each end.
	maxTracedSteps = 500
	// maxSearchedSetSize is the size of the largest set that is searched for the choice that a step made.
	maxSearchedSetSize = 1 << 12
)

// AnnotateSteps sets the Call and the Label of each step of trace to its innermost named action, and the Statements of
// each step whose action translates PlusCal.
func AnnotateSteps(ctx context.Context, model *ir.Model, trace []replay.Step) {
	if len(trace) < 2 {
		return
	}
	steps, states := slices.Clone(trace), ListStates(trace)
	copy(trace, runExplainer(ctx, model, states, 0, func(e *explainer) []replay.Step {
		var innerActions map[*ir.Expr][]ir.Action
		if len(steps) > maxTracedSteps {
			innerActions = indexInnerActions(model)
		}
		for i := 1; i < len(steps) && e.ctx.Err() == nil; i++ {
			step := &steps[i]
			e.moveTo(states, i-1)
			if min(i, len(steps)-i) <= maxTracedSteps/2 {
				step.Call = e.traceCall(*step.Action)
			} else if inner, ok := e.findTakenAction(innerActions[step.Action.Expr]); ok {
				step.Call = replay.NewCall(e.store, inner)
			}
			step.Label = step.Call.FormatLabel()
			if isTranslated(step.Action) {
				step.Statements = e.appendExecuted(nil, newTerm(step.Action.Expr), source.Span{})
			}
		}
		return steps
	}))
}

// indexInnerActions maps the Expr of each action that is only named after Next to the named actions within it.
func indexInnerActions(model *ir.Model) map[*ir.Expr][]ir.Action {
	index := map[*ir.Expr][]ir.Action{}
	for i, inner := range coverpoint.ListInnerActions(model) {
		if action := model.Actions[i]; coverpoint.IsNextRelation(model, replay.NewCall(model.Store, action).Def) {
			index[action.Expr] = inner
		}
	}
	return index
}

// findTakenAction returns the first of actions that makes the current step.
func (e *explainer) findTakenAction(actions []ir.Action) (ir.Action, bool) {
	for _, action := range actions {
		if isTaken, err := e.eval.AtDepth(len(e.history)).IsStep(action.Expr, e.now, e.next, nil); isTaken && err == nil {
			return action, true
		}
	}
	return ir.Action{}, false
}

// traceCall returns the innermost call within action that makes the current step.
func (e *explainer) traceCall(action ir.Action) replay.Call {
	tracer := stepTracer{explainer: e, innermost: e.newBranch(action)}
	tracer.visit(tracer.innermost)
	tracer.innermost.call.Reads = tracer.reads
	return tracer.innermost.call
}

// ListStates returns the state of each step.
func ListStates(trace []replay.Step) []eval.State {
	states := make([]eval.State, len(trace))
	for i, step := range trace {
		states[i] = step.State
	}
	return states
}

// stepTracer follows the branches of an action that hold on one step.
type stepTracer struct {
	*explainer
	innermost  branch
	reads      []replay.Read
	visitCount int
}

func (t *stepTracer) visit(b branch) {
	t.visitCount++
	if t.visitCount > maxBranchCount {
		return
	}
	// The witness of an \E in a guard, or in one of several assignments, is not a parameter of the whole step.
	addsBindings := !b.isShared && b.call.Expr == t.innermost.call.Expr && len(b.call.Bindings) > len(t.innermost.call.Bindings)
	if b.depth > t.innermost.depth || addsBindings {
		t.innermost = b
	}
	t.reads = append(t.reads, b.call.Reads...)
	b.call.Reads = nil
	if b.Op == ir.In && b.Arg(1).BoundLevel() == ir.StateLevel {
		t.reads = append(t.reads, replay.Read{Set: b.Arg(1).Close(), Element: t.evaluate(b.arg(0))})
	}
	for _, inner := range t.listBranches(b, t.findChoice) {
		switch {
		case b.Op != ir.Or:
			t.visit(inner)
		case t.hasTruthValue(inner.term, true):
			t.visit(inner)
			return
		}
	}
}

// findChoice returns the instance of an \E that holds on the step. In a large set it tries only the values that the step
// writes.
func (t *stepTracer) findChoice(exists term) []instance {
	narrowed := *exists.Expr
	narrowed.Bounds = slices.Clone(exists.Bounds)
	for i, bound := range narrowed.Bounds {
		if bound.Set == nil {
			return nil
		}
		set := t.evaluate(exists.withExpr(bound.Set))
		if !set.IsSet() {
			return nil
		}
		if size, isFinite := t.store.Size(set); !isFinite || size > maxSearchedSetSize {
			written := slices.DeleteFunc(t.listWrittenValues(), func(v value.Value) bool {
				isMember, err := t.store.Member(v, set)
				return err != nil || !isMember
			})
			narrowed.Bounds[i].Set = ir.Constant(bound.Set.Span, t.store.Set(written))
		}
	}
	return t.findWitness(exists.withExpr(ir.New(narrowed)), true)
}

// listWrittenValues returns the new values of the variables that the step changes, and their components.
func (t *stepTracer) listWrittenValues() (values []value.Value) {
	for i, v := range t.next {
		if v != t.now[i] {
			values = append(values, v)
		}
	}
	for i := 0; i < len(values) && len(values) < maxSearchedSetSize; i++ {
		switch v := values[i]; v.Kind() {
		case value.KindSet:
			values = append(values, t.store.Elems(v)...)
		case value.KindFunc:
			values = append(append(values, t.store.Values(v)...), t.store.Elems(t.store.Domain(v))...)
		}
	}
	return values
}
