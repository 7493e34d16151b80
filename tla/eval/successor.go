package eval

// SuccessorGenerator generates the states of a model: its initial states, and the successors of states within its
// constraints. As in TLC, a state outside the constraints is generated, so that it can be checked and so that its
// predecessor is not deadlocked, but it is not expanded.
//
// Successors does all of this for one state. A search that removes duplicates can instead call IsExpandable once for
// each distinct state, ListTransitions for those that are expandable, and AllowsStep for each transition.
//
// Every depth parameter is the number of steps from an initial state to the unprimed state. Only IsExpandable and
// AllowsStep may be called from a callback of the generator or of its evaluator.
type SuccessorGenerator struct {
	*stepper
	stateConstraints, actionConstraints *Conditions
	next                                State
}

// Successor is the result of one step.
type Successor struct {
	Action int   // the index in Model.Actions
	State  State // valid until the callback returns
	// IsAllowed and Err are the results of AllowsStep.
	IsAllowed bool
	Err       error
}

// NewSuccessorGenerator returns a generator for the evaluator's model.
func (e *Evaluator) NewSuccessorGenerator() *SuccessorGenerator {
	// The constraints have their own evaluator, so that callbacks can test them.
	constraints := New(e.ctx, e.model, e.Environment)
	return &SuccessorGenerator{
		stepper:           e.newStepper(e.model.Actions),
		stateConstraints:  constraints.Conditions(e.model.Constraints),
		actionConstraints: constraints.Conditions(e.model.ActionConstraints),
		next:              make(State, len(e.vars)),
	}
}

// InitialStates is Evaluator.Initial for the model's Init.
func (g *SuccessorGenerator) InitialStates(choose Chooser, yield func(State) bool) error {
	return g.e.Initial(g.e.model.Init.Expr, choose, yield)
}

// IsExpandable reports whether state satisfies the state constraints. It returns false with an error.
func (g *SuccessorGenerator) IsExpandable(state State, depth int) (bool, error) {
	index, err := g.stateConstraints.FindFirstFailure(state, nil, depth)
	return index < 0, err
}

// AllowsStep reports whether the step from now to next satisfies the action constraints. If it does not, the search
// does not reach next, so the error includes that of IsExpandable for next. As in TLC, an error in an action constraint
// counts only if next satisfies the state constraints.
func (g *SuccessorGenerator) AllowsStep(now, next State, depth int) (bool, error) {
	index, stepErr := g.actionConstraints.FindFirstFailure(now, next, depth)
	if index < 0 || stepErr != nil && !IsError(stepErr) {
		return index < 0, stepErr
	}
	if isExpandable, err := g.IsExpandable(next, depth+1); !isExpandable {
		return false, err
	}
	return false, stepErr
}

// Successors yields the successors of now in the order of the actions, until yield returns false. It yields nothing if
// now is not expandable. It returns the error of IsExpandable, or the errors of ListTransitions. choose may be nil.
func (g *SuccessorGenerator) Successors(now State, depth int, choose Chooser, yield func(Successor) bool) []error {
	switch isExpandable, err := g.IsExpandable(now, depth); {
	case err != nil:
		return []error{err}
	case !isExpandable:
		return nil
	}
	yieldStep := func(action int, next State) bool {
		isAllowed, err := g.AllowsStep(now, next, depth)
		return yield(Successor{action, next, isAllowed, err})
	}
	if choose != nil {
		return g.enumerateChoices(now, depth, choose, yieldStep)
	}
	transitions, errs := g.ListTransitions(now, depth)
	for _, transition := range transitions {
		transition.Apply(g.next, now)
		if !yieldStep(transition.Action, g.next) {
			break
		}
	}
	return errs
}

// enumerateChoices runs the actions without the stepper's memos, since their results depend on choose.
func (g *SuccessorGenerator) enumerateChoices(now State, depth int, choose Chooser, yield func(int, State) bool) (errs []error) {
	more := true
	for i, action := range g.e.model.Actions {
		err := g.e.AtDepth(depth).ActionSuccessors(action, now, choose, func(next State) bool {
			more = yield(i, next)
			return more
		})
		if err != nil {
			errs = append(errs, err)
		}
		if !more {
			break
		}
	}
	return errs
}
