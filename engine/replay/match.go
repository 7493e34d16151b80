package replay

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"bmc/tla/coverpoint"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// maxCandidates limits the number of states that match one saved state.
const maxCandidates = 10_000

// candidate is a state that matches a saved one, and that a matching behavior reaches.
type candidate struct {
	state eval.State
	// isExpandable says that the state and the steps from the parents satisfy the constraints.
	isExpandable bool
	// parents are its predecessors in the previous layer. The parent of an initial state is a candidate with no parents.
	parents []*candidate
	logPosition
}

// rootLayer precedes the layer of the initial states. It is never modified.
var rootLayer = []*candidate{{isExpandable: true}}

// StateLimitError says that too many states match one step.
type StateLimitError struct{ Limit int }

func (e *StateLimitError) Error() string {
	return fmt.Sprintf("more than %d states match the saved state", e.Limit)
}

// listStates returns the states of a path from an initial state to c.
func (c *candidate) listStates() (states []eval.State) {
	for ; c.parents != nil; c = c.parents[0] {
		states = append(states, c.state)
	}
	slices.Reverse(states)
	return states
}

// matcher builds the graph of the behaviors that match a saved trace, with one layer for each saved state.
type matcher struct {
	*replayer
	saved  *Saved
	layers [][]*candidate
	// savedStates has the saved values of the variables at each step, with None for each that the trace omits.
	savedStates []eval.State
	maxStates   int
	// allowsStuttering says that a step may also change nothing.
	allowsStuttering bool
	// actionsByName has each action under its name and under its label.
	actionsByName map[string][]ir.Action
	// innerActions caches coverpoint.ListInnerActions.
	innerActions []ir.Action
	// aliases evaluates the ALIAS while the evaluator of the replayer enumerates successors.
	aliases    *replayer
	showsAlias bool
	// sampledSet, if not nil, is a set of which the current enumeration has tried only some elements.
	sampledSet *ir.Expr
	// incompleteness, if not nil, is the reason why some matching behavior may not have been checked.
	incompleteness error
}

func newMatcher(ctx context.Context, model *ir.Model, saved *Saved) *matcher {
	if saved.Loops {
		model = removeLevelConstraints(model)
	}
	m := &matcher{
		replayer: newReplayer(ctx, model, make([]eval.State, len(saved.Steps)), nil),
		aliases:  newReplayer(ctx, model, nil, nil),
		saved:    saved, maxStates: maxCandidates, actionsByName: map[string][]ir.Action{},
	}
	for _, action := range model.Actions {
		for _, name := range slices.Compact([]string{action.Name, action.Label(model.Store)}) {
			m.actionsByName[name] = append(m.actionsByName[name], action)
		}
	}
	for _, step := range saved.Steps {
		state := make(eval.State, len(model.Vars))
		for i, v := range model.Vars {
			state[i] = step.State[v.Name]
		}
		m.savedStates = append(m.savedStates, state)
	}
	for step := range len(saved.Steps) + 1 {
		m.choices = append(m.choices, m.newSampler(step))
	}
	return m
}

func (m *matcher) matchTrace() (*Validation, error) {
	layer := rootLayer
	for step := range m.saved.Steps {
		actions := m.listNamedActions(step)
		if len(actions) == 0 || !m.saved.RequiresActions {
			actions = m.listActions(step)
		}
		next, err := m.buildLayer(layer, step, actions)
		if len(next) == 0 {
			err = cmp.Or(err, m.getSamplingError())
		}
		if err != nil {
			return nil, fmt.Errorf("step %d: %w", step, err)
		}
		if len(next) == 0 {
			break
		}
		layer = next
		m.layers = append(m.layers, layer)
	}
	m.removeDeadEnds()
	end := max(0, slices.IndexFunc(layer, func(c *candidate) bool { return c.isExpandable }))
	m.states = layer[end].listStates()
	trace, err := m.confirmSteps()
	if err != nil {
		return nil, err
	}
	validation := &Validation{Trace: trace, ShowsAlias: m.showsAlias}
	if len(trace) < len(m.saved.Steps) {
		validation.Blocked, err = m.describeBlockedStep(len(trace))
	}
	return validation, err
}

// buildLayer returns the candidates for a step, which actions lead to from those of the previous layer.
func (m *matcher) buildLayer(previous []*candidate, step int, actions []ir.Action) ([]*candidate, error) {
	var unsupported error
	layer, isDetermined := layerBuilder{store: m.model.Store}, m.isDetermined(step)
	m.sampledSet = nil
	for _, parent := range previous {
		if !parent.isExpandable {
			continue
		}
		if step > 0 {
			m.states[step-1] = parent.state
		}
		addSuccessor := func(state eval.State) bool {
			m.states[step] = state
			violated, _ := m.findViolatedConstraint(step) // findSafetyFailure or describeBlockedStep reports the error
			layer.addEdge(parent, state, violated == "")
			return len(layer.nodes) <= m.maxStates
		}
		if m.allowsStuttering && m.matchesState(step, m.savedStates[step], parent.state) {
			addSuccessor(parent.state)
		}
		unsupported = cmp.Or(unsupported, m.enumerateMatches(step, actions, isDetermined, addSuccessor))
		if len(layer.nodes) > m.maxStates {
			return nil, &StateLimitError{m.maxStates}
		}
	}
	if len(layer.nodes) == 0 {
		return nil, unsupported
	}
	if !isDetermined {
		m.recordIncompleteness(step, cmp.Or(unsupported, m.getSamplingError()))
	}
	return layer.nodes, nil
}

func (m *matcher) recordIncompleteness(step int, cause error) {
	if m.incompleteness == nil && cause != nil {
		m.incompleteness = fmt.Errorf("step %d: the trace leaves values open, and not every matching behavior was checked: %w", step, cause)
	}
}

// removeDeadEnds removes the candidates from which no path reaches the last layer.
func (m *matcher) removeDeadEnds() {
	for step := len(m.layers) - 1; step > 0; step-- {
		isParent := map[*candidate]bool{}
		for _, node := range m.layers[step] {
			for _, parent := range node.parents {
				isParent[parent] = true
			}
		}
		m.layers[step-1] = slices.DeleteFunc(m.layers[step-1], func(c *candidate) bool { return !isParent[c] })
	}
}

// enumerateMatches yields the states that actions lead to from m.states[step-1] and that match the saved state. It
// returns the first error that is not an evaluation error, since an action with an evaluation error makes no step.
func (m *matcher) enumerateMatches(step int, actions []ir.Action, isDetermined bool, yield func(eval.State) bool) (unsupported error) {
	savedState := m.savedStates[step]
	// Testing the saved values also works for an action that has too many successors to enumerate. The untyped values of a
	// log rarely pass that test.
	testsSavedState := isDetermined || !m.saved.isLog() && !slices.Contains(savedState, value.None)
	yieldIfMatching := func(state eval.State) bool { return !m.matchesState(step, savedState, state) || yield(state) }
	for _, action := range actions {
		var testErr, enumerationErr error
		if testsSavedState {
			var isStep bool
			isStep, testErr = m.isStep(action, step, savedState)
			if isStep && testErr == nil {
				shouldContinue := yieldIfMatching(savedState)
				if !shouldContinue || isDetermined {
					return nil
				}
			}
		}
		if !isDetermined {
			enumerationErr = m.enumerateSuccessors(action, step, yieldIfMatching)
			m.recordIncompleteness(step, enumerationErr)
		}
		if m.saved.isLog() {
			m.recordIncompleteness(step, testErr)
		}
		for _, err := range []error{testErr, enumerationErr} {
			if unsupported == nil && !eval.IsError(err) {
				unsupported = err
			}
		}
	}
	return unsupported
}

// listActions returns Init as an action for step 0, and otherwise the actions of Next.
func (m *matcher) listActions(step int) []ir.Action {
	if step == 0 {
		return []ir.Action{{Name: m.model.Init.Name, Expr: m.model.Init.Expr}}
	}
	return m.model.Actions
}

// listNamedActions returns the actions of listActions whose name or label the saved step gives, or all if it gives none.
func (m *matcher) listNamedActions(step int) []ir.Action {
	name := m.saved.Steps[step].Action
	if step == 0 || name == "" {
		return m.listActions(step)
	}
	if actions := m.actionsByName[name]; actions != nil {
		return actions
	}
	// The arguments of an action that TLC does not split off depend on the state, so only its name is compared.
	name, _, _ = strings.Cut(name, "(")
	if m.innerActions == nil {
		m.innerActions = slices.Concat(coverpoint.ListInnerActions(m.model)...)
	}
	actions := slices.DeleteFunc(slices.Clone(m.innerActions), func(action ir.Action) bool { return action.Name != name })
	return append(actions, slices.DeleteFunc(slices.Clone(m.actionsByName[name]), func(action ir.Action) bool { return len(action.Args) > 0 })...)
}

func (m *matcher) isStep(action ir.Action, step int, state eval.State) (bool, error) {
	if step == 0 {
		return m.eval.IsInitial(action.Expr, state, m.chooser(0))
	}
	return m.eval.AtDepth(step-1).IsStep(action.Expr, m.states[step-1], state, m.chooser(step))
}

func (m *matcher) enumerateSuccessors(action ir.Action, step int, yield func(eval.State) bool) error {
	if step == 0 {
		return m.eval.Initial(action.Expr, m.chooser(0), yield)
	}
	return m.eval.AtDepth(step-1).Successors(action.Expr, m.states[step-1], m.chooser(step), yield)
}
