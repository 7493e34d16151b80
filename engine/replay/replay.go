// Package replay evaluates a given behavior with the concrete evaluator. It confirms the counterexamples of every
// engine, and supplies their action names and error messages.
package replay

import (
	"context"
	"fmt"

	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/value"
)

// Step is a state of a behavior, with the action that produced it.
type Step struct {
	// Action is the first action in Next's order that makes the step, as TLC names it. It is nil in the initial state.
	Action *ir.Action
	// Call is the innermost named action that makes the step, once explain.AnnotateSteps has found it.
	Call Call
	// Label is Call with its arguments, or "Init".
	Label string
	State eval.State
	// Alias is the record that the config's ALIAS gives for the state. It is None if there is no such record.
	Alias value.Value
	// Statements lists the PlusCal statements that the step executes, once explain.AnnotateSteps has found them.
	Statements []source.Span
	// LogLine is the line of a log that the step matches, or zero.
	LogLine int
}

// Def is the definition of the step's action, or nil.
func (s Step) Def() *ir.Def { return s.Call.Def }

// Mismatch is the error for a behavior that the model does not allow, or that does not have the claimed failure.
type Mismatch struct {
	Step   int
	Reason string
}

func (m *Mismatch) Error() string { return fmt.Sprintf("step %d: %s", m.Step, m.Reason) }

func mismatchf(step int, format string, args ...any) error {
	return &Mismatch{step, fmt.Sprintf(format, args...)}
}

type replayer struct {
	model   *ir.Model
	eval    *eval.Evaluator
	states  []eval.State
	choices []eval.Chooser
}

func newReplayer(ctx context.Context, model *ir.Model, states []eval.State, choices []eval.Chooser) *replayer {
	return &replayer{model, eval.New(ctx, model, eval.Environment{}), states, choices}
}

// confirmSteps confirms that r.states start in Init and follow Next, and that all but the last are within the
// constraints. With a *Mismatch it returns the steps that precede it.
func (r *replayer) confirmSteps() ([]Step, error) {
	trace := make([]Step, 0, len(r.states))
	for i := range r.states {
		var action *ir.Action
		var err error
		if i == 0 {
			err = r.confirmInitial()
		} else {
			action, err = r.findActionInto(i)
		}
		if err != nil {
			return trace, err
		}
		trace = append(trace, r.describeStep(action, i))
	}
	return trace, nil
}

// describeStep returns the Step in which action, or Init if that is nil, produces the state at index.
func (r *replayer) describeStep(action *ir.Action, index int) Step {
	step := Step{Action: action, Label: "Init", State: r.states[index]}
	if step.Action != nil {
		step.Call = NewCall(r.model.Store, *step.Action)
		step.Label = step.Call.FormatLabel()
	}
	// The last state is its own next state.
	step.Alias = r.evaluateAlias(step.State, r.states[min(index+1, len(r.states)-1)], index)
	return step
}

func (r *replayer) chooser(step int) eval.Chooser {
	if step < len(r.choices) {
		return r.choices[step]
	}
	return nil
}

func (r *replayer) confirmInitial() error {
	ok, err := r.eval.IsInitial(r.model.Init.Expr, r.states[0], r.chooser(0))
	return requireClaim(ok, err, 0, "the state does not satisfy "+r.model.Init.Name)
}

func (r *replayer) findActionInto(step int) (*ir.Action, error) {
	if err := r.confirmExpandable(step - 1); err != nil {
		return nil, err
	}
	// An evaluation error in one action does not prevent a later action from matching the step.
	var unsupported error
	for i := range r.model.Actions {
		action := &r.model.Actions[i]
		ok, err := r.eval.AtDepth(step-1).IsStep(action.Expr, r.states[step-1], r.states[step], r.chooser(step))
		if ok && err == nil {
			return action, nil
		}
		if unsupported == nil && !eval.IsError(err) {
			unsupported = err
		}
	}
	return nil, requireClaim(false, unsupported, step, "no action of Next makes this step")
}

func (r *replayer) confirmExpandable(step int) error {
	violated, err := r.findViolatedConstraint(step)
	return requireClaim(violated == "", err, step, "the behavior continues outside the constraint "+violated)
}

// findViolatedConstraint returns the name of the first constraint that the state at step, or the step into it,
// violates.
func (r *replayer) findViolatedConstraint(step int) (string, error) {
	for _, c := range r.model.Constraints {
		if ok, err := r.holdsInState(c.Expr, step); !ok {
			return c.Name, err
		}
	}
	for _, c := range r.model.ActionConstraints {
		if ok, err := r.holdsOnStep(c.Expr, step); !ok {
			return c.Name, err
		}
	}
	return "", nil
}

func (r *replayer) holdsInState(predicate *ir.Expr, step int) (bool, error) {
	return r.eval.AtDepth(step).Holds(predicate, r.states[step], nil)
}

func (r *replayer) holdsOnStep(action *ir.Expr, step int) (bool, error) {
	if step == 0 {
		return true, nil
	}
	return r.eval.AtDepth(step-1).Holds(action, r.states[step-1], r.states[step])
}

// evaluateAlias returns the record of the ALIAS for now, the state at step, or None. As in TLC, an evaluation error is
// ignored and the state itself is shown, so that the counterexample is not lost.
func (r *replayer) evaluateAlias(now, next eval.State, step int) value.Value {
	if r.model.Alias == nil {
		return value.None
	}
	record, err := r.eval.AtDepth(step).Eval(r.model.Alias, nil, now, next)
	if err != nil || !r.model.Store.IsRecord(record) {
		return value.None
	}
	return record
}

// requireClaim returns a Mismatch if ok is false or err is an evaluation error. It returns any other err unchanged.
func requireClaim(ok bool, err error, step int, reason string) error {
	switch {
	case eval.IsError(err):
		return mismatchf(step, "%v", err)
	case err != nil:
		return err
	case !ok:
		return mismatchf(step, "%s", reason)
	}
	return nil
}
