package replay

import (
	"fmt"
	"slices"
	"strings"

	"bmc/engine"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/value"
)

// This file describes the line at which a log is impossible or fails.

const (
	// maxDescribedStates limits the states from which the nearest step and the possible steps are searched for.
	maxDescribedStates = 200
	maxPossibleSteps   = 12
)

// OmittedStepsLabel is the label of the first step of a trace that does not start in an initial state.
const OmittedStepsLabel = "(earlier steps are omitted)"

// buildTrace names the steps of path. It omits the stuttering steps that have no action.
func (v *logValidator) buildTrace(path []candidate) (trace []Step) {
	for i, node := range path {
		step := Step{Label: "Init", State: node.state, LogLine: node.line}
		switch {
		case node.isInitial:
		case i == 0:
			step.Label = OmittedStepsLabel
		case node.action == "" && slices.Equal(path[i-1].state, node.state):
			continue
		default:
			step.Action = v.findAction(path[i-1].state, node)
			step.Call = NewCall(v.model.Store, *step.Action)
			step.Label = step.Call.FormatLabel()
		}
		trace = append(trace, step)
	}
	return trace
}

// findAction returns an action with the logged name that leads from now to node. If sampling misses it, that is Next.
func (v *logValidator) findAction(now eval.State, node candidate) *ir.Action {
	v.states[0], v.savedStates[1] = now, node.state
	if action := FindCall(v.eval.AtDepth(0), v.model.Store, v.calls.sites, node.action, Transition{now, node.state, v.chooser(1)}); action != nil {
		return action
	}
	for _, action := range v.calls.selectActions(&LogEntry{Action: node.action}) {
		if isStep, _ := v.isStep(action, 1, node.state); isStep {
			return &action
		}
	}
	return &ir.Action{Name: "Next", Expr: v.model.Next, Span: v.model.Next.Span}
}

func (v *logValidator) confirmFailure(validation *LogValidation, found *logFailure) error {
	trace := v.buildTrace(found.path)
	failure := &engine.Failure{Cause: found.cause, Check: found.check}
	for _, step := range trace {
		failure.States = append(failure.States, step.State)
	}
	validation.Line, validation.Confirmed = found.line, &Confirmed{Failure: failure, Trace: trace}
	evalError, err := newReplayer(v.ctx, v.model, failure.States, nil).confirmSafetyCause(failure)
	if evalError != nil {
		validation.Confirmed.EvalError = evalError
	}
	return err
}

// describeImpossibleEntry says why none of actions leads from a state of previous to one that matches v.entry.
func (v *logValidator) describeImpossibleEntry(previous []*candidate, step int, actions []ir.Action) (*LogValidation, error) {
	if !v.calls.isComplete && v.entry.namesStep() {
		return nil, errTooManyCalls
	}
	if len(previous) == 0 {
		return nil, engine.ErrNoInitialState
	}
	previous = previous[:min(len(previous), maxDescribedStates)]
	nearest := v.findNearestPredecessor(previous, step, actions)
	v.states[0] = nearest.state
	blocked, err := v.describeEntry(step, actions)
	if err != nil {
		return nil, err
	}
	validation := &LogValidation{Model: v.model, Line: v.entry.Line, EntryCount: v.entryCount}
	if step > 0 {
		validation.Possible = v.listPossibleSteps(previous)
	}
	validation.Trace, validation.Blocked = v.buildTrace(copyPath(nearest)), blocked
	blocked.Step, blocked.Action = len(validation.Trace), v.formatEntryLabel()
	return validation, nil
}

// findNearestPredecessor returns the element of previous that has the successor with the fewest mismatches.
func (v *logValidator) findNearestPredecessor(previous []*candidate, step int, actions []ir.Action) *candidate {
	nearest, fewestMismatches := previous[0], len(v.model.Vars)+1
	for _, node := range previous {
		v.states[0] = node.state
		b := &Blocked{Step: step}
		if mismatches, _ := v.findNearestSuccessor(b, actions); b.Nearest != nil && len(mismatches) < fewestMismatches {
			nearest, fewestMismatches = node, len(mismatches)
		}
	}
	return nearest
}

// describeEntry is describeBlockedStep for v.entry in the state v.states[0].
func (v *logValidator) describeEntry(step int, actions []ir.Action) (*Blocked, error) {
	if len(actions) == 0 {
		return &Blocked{Reason: v.describeMissingAction()}, nil
	}
	arguments, rejection := map[argumentFilter]value.Value{}, ""
	v.calls.onFilter = func(filter argumentFilter, set *ir.Expr, accepted []value.Value) {
		switch {
		case filter.index == allParameters && len(accepted) == 0:
			rejection = fmt.Sprintf("the call at %s has other arguments", set.Span)
		case filter.index == allParameters:
		case len(accepted) == 0:
			rejection = fmt.Sprintf("the argument for %s is not in %.80s", filter.def.Params[filter.index].Name, strings.Join(strings.Fields(set.Span.Text()), " "))
		case len(accepted) == 1:
			arguments[filter] = accepted[0]
		}
	}
	defer func() { v.calls.onFilter = nil }()
	const key = "$entry"
	v.saved.Steps[step].Action, v.actionsByName[key] = key, actions
	blocked, err := v.describeBlockedStep(step)
	switch {
	case err != nil:
		return nil, err
	case blocked.Nearest != nil:
		blocked.Nearest = new(v.removeFilters(*blocked.Nearest, arguments))
	case blocked.Disabled != nil && rejection != "":
		blocked.Reason += ": " + rejection
		blocked.Disabled = nil
	case blocked.Disabled != nil:
		blocked.Disabled = slices.Clone(actions)
		for i, action := range actions {
			blocked.Disabled[i] = v.removeFilters(action, arguments)
		}
	}
	return blocked, nil
}

// removeFilters returns an action that can be explained without the chooser. Its \E range over the arguments that the
// filters accepted.
func (v *logValidator) removeFilters(action ir.Action, arguments map[argumentFilter]value.Value) ir.Action {
	site, hasFilters := v.calls.sitesByExpr[action.Expr]
	if !hasFilters {
		return action
	}
	action.Expr = newSiteAction(site).Expr
	replaceArgumentSets(action.Expr, site, func(set *ir.Expr, index int) *ir.Expr {
		if argument, isKnown := arguments[argumentFilter{site.Def, index}]; isKnown {
			return ir.Constant(set.Span, v.model.Store.Set([]value.Value{argument}))
		}
		return set
	})
	return action
}

func (v *logValidator) describeMissingAction() string {
	var names []string
	for _, site := range v.calls.sites {
		if site.Def.Name == v.entry.Action {
			params := make([]string, len(site.Def.Params))
			for i, param := range site.Def.Params {
				params[i] = param.Name
			}
			return fmt.Sprintf("the arguments do not fit %s(%s)", site.Def.Name, strings.Join(params, ", "))
		}
		names = append(names, site.Def.Name)
	}
	switch {
	case v.entry.Action == "":
		return "no action has such parameters"
	case v.namesInit():
		return "only the first line can be the initial state"
	}
	return source.AppendSuggestion("Next has no such action", v.entry.Action, names)
}

// formatEntryLabel returns the action of v.entry with its arguments, as far as it has them.
func (v *logValidator) formatEntryLabel() string {
	store, args := v.model.Store, v.entry.Args
	switch {
	case args == value.None:
		return v.entry.Action
	case store.IsSeq(args):
		return ir.Action{Name: v.entry.Action, Args: store.Values(args)}.Label(store)
	}
	return ir.Action{Name: v.entry.Action, Args: []value.Value{args}}.Label(store)
}

// listPossibleSteps returns the labels of the actions that are enabled in some of states. If there are too many, the
// last label is "...".
func (v *logValidator) listPossibleSteps(states []*candidate) (labels []string) {
	for _, action := range ListLabeledActions(v.model) {
		isEnabled := slices.ContainsFunc(states, func(node *candidate) (hasSuccessor bool) {
			v.states[0] = node.state
			_ = v.enumerateSuccessors(ir.Action{Expr: action.Expr}, 1, func(eval.State) bool { // an error makes no step
				hasSuccessor = true
				return false
			})
			return hasSuccessor
		})
		if isEnabled && len(labels) == maxPossibleSteps {
			return append(labels, "...")
		}
		if isEnabled {
			labels = append(labels, action.Label)
		}
	}
	return labels
}
