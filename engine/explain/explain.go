// Package explain reports why a formula has its truth value at the end of a behavior: which subformulas determine it,
// for which bindings, and the values of their operands. It only calls the evaluator, so it has no semantics of its own.
// It is best-effort within limits of size and time, and omits a subformula that it cannot evaluate.
package explain

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"bmc/engine"
	"bmc/engine/diagram"
	"bmc/engine/replay"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/value"
)

// The limits that keep an explanation readable, and cheap relative to the check.
const (
	maxCases           = 4  // of a quantifier, or of one action's arguments
	maxParts           = 12 // of a conjunction or a disjunction
	maxReasons         = 40 // for one formula
	maxValues          = 8  // under one reason
	maxDepth           = 200
	maxHistory         = 500 // steps that are searched for a value's last change
	explanationTimeout = 2 * time.Second
)

// Explanation is a tree of reasons for the truth value of a formula.
type Explanation struct {
	// Question is the heading, such as "Why Mutex is false at step 4".
	Question string
	// Subject is the definition of the check that is explained, if it has one.
	Subject *ir.Def
	// Summary has sentences that relate the Reasons, such as a cycle of waits.
	Summary []string
	Reasons []Reason
	// Omitted counts further Reasons.
	Omitted int
	// FairActions has, for a lasso, each fairness condition whose action the loop never takes, with its false guards.
	FairActions []Reason
	// FailedCall is the label of the action that raises an error or fails an Assert.
	FailedCall string
}

// Reason is a subformula with its truth value.
type Reason struct {
	// Action is the label of the action that the subformula disables. It is set in the reasons for a deadlock.
	Action string
	// Process is the name of the process that Action belongs to, if that is known.
	Process string
	// Bindings are the values of the enclosing quantifier's variables.
	Bindings []NamedValue
	// Text is the source of the subformula on one line. Within is the call of the definition that contains it, if that
	// differs from the enclosing reason's.
	Text, Within string
	Span         source.Span
	Holds        bool
	// IsError says that the subformula has no truth value, because its evaluation fails.
	IsError bool
	// Values are those of its subexpressions, and of their relevant components.
	Values []NamedValue
	// Note is a sentence that summarizes the values.
	Note   string
	Causes []Reason
	// Omitted counts further reasons that are not in Causes.
	Omitted int

	// insertionStep is the step that added the witness of a quantifier to its set, or zero.
	insertionStep int
	// isSecondary says that the steps which set its values are not marked as causes.
	isSecondary bool
}

// NamedValue is an expression with its value.
type NamedValue struct {
	Name  string
	Value value.Value
	// LastChangeStep is the step that last changed the value, or zero if no such step is known.
	LastChangeStep int
}

type explainer struct {
	ctx       context.Context
	model     *ir.Model
	store     *value.Store
	eval      *eval.Evaluator
	now, next eval.State
	history   []eval.State // the states before now
	// checksEnabledness makes an action evaluate to whether it is enabled in now, not to whether it holds on a step.
	checksEnabledness               bool
	reasonCount, branchCount, depth int
	// statement is the PlusCal statement that is being explained, if any.
	statement source.Span
}

// moveTo makes states[step] the unprimed state.
func (e *explainer) moveTo(states []eval.State, step int) {
	e.history, e.now, e.next = states[:step], states[step], nil
	if step+1 < len(states) {
		e.next = states[step+1]
	}
}

// runExplainer calls build with an explainer for formulas whose unprimed state is states[step]. After
// explanationTimeout every evaluation fails, so build returns what it has explained so far.
//
// An explanation must not delay the verdict, and some operations on values cannot be canceled. So build runs in its own
// goroutine, and the result is nil if ctx is done first or build takes twice explanationTimeout.
func runExplainer[T any](ctx context.Context, model *ir.Model, states []eval.State, step int, build func(*explainer) T) (result T) {
	evalCtx, cancel := context.WithTimeout(ctx, explanationTimeout)
	defer cancel()
	e := &explainer{ctx: evalCtx, model: model, store: model.Store, eval: eval.New(evalCtx, model, eval.Environment{})}
	e.moveTo(states, step)
	explanations, panics := make(chan T, 1), make(chan error, 1)
	go func() {
		err := engine.RunAndRecover(func() error {
			explanations <- build(e)
			return nil
		})
		if err != nil {
			panics <- err
		}
	}()
	select {
	case explanation := <-explanations:
		return explanation
	case err := <-panics:
		panic(err)
	case <-ctx.Done():
	case <-time.After(2 * explanationTimeout):
	}
	return result
}

// Failure explains a confirmed failure, whose steps AnnotateSteps has named. It returns nil for an error outside Next,
// whose message is its explanation.
func Failure(ctx context.Context, model *ir.Model, confirmed *replay.Confirmed, options diagram.Options) *Explanation {
	stepError, _ := errors.AsType[*eval.Error](confirmed.EvalError)
	switch failure := confirmed.Failure; {
	case failure.Cause == engine.Violation:
		return Check(ctx, model, model.Checks[failure.Check], false, failure.States)
	case failure.Cause == engine.Deadlock:
		return explainDeadlock(ctx, model, confirmed.Trace, options)
	case failure.Cause == engine.Lasso, failure.Cause == engine.BadPrefix:
		return explainTemporal(ctx, model, failure)
	case failure.Cause.IsStepError() && len(failure.States) > 0 && stepError != nil:
		return explainStepError(ctx, model, stepError, failure.States)
	}
	return nil
}

// Check explains the value that a check has in the last state, or on the last step.
func Check(ctx context.Context, model *ir.Model, check ir.Check, holds bool, states []eval.State) *Explanation {
	step := len(states) - 1
	question := fmt.Sprintf("Why %s is %t at step %d", check.Name, holds, step)
	if check.Kind == ir.EveryStep {
		question = fmt.Sprintf("Why %s is %t from step %d to step %d", check.Name, holds, step-1, step)
		step--
	}
	return runExplainer(ctx, model, states, step, func(e *explainer) *Explanation {
		return &Explanation{Question: question, Subject: check.Expr.Def, Reasons: e.explain(newTerm(check.Expr), holds)}
	})
}

// Blocked explains why a saved step cannot follow states. It returns nil if blocked.Reason is the whole explanation.
func Blocked(ctx context.Context, model *ir.Model, blocked *replay.Blocked, states []eval.State) *Explanation {
	question := fmt.Sprintf("Why step %d is not possible", blocked.Step)
	switch {
	case blocked.Disabled != nil:
		return explainDisabled(ctx, model, question, blocked.Disabled, states)
	case blocked.Nearest == nil:
		return nil
	}
	return runExplainer(ctx, model, append(slices.Clip(states), blocked.Expected), max(blocked.Step-1, 0), func(e *explainer) *Explanation {
		t := newTerm(blocked.Nearest.Expr)
		if !e.hasTruthValue(t, false) {
			return nil
		}
		reasons := e.explain(t, false)
		for i := range reasons {
			reasons[i].Action = blocked.Nearest.Label(e.store)
		}
		return &Explanation{Question: question, Reasons: reasons}
	})
}

func explainDisabled(ctx context.Context, model *ir.Model, question string, actions []ir.Action, states []eval.State) *Explanation {
	return runExplainer(ctx, model, states, len(states)-1, func(e *explainer) *Explanation {
		e.checksEnabledness = true
		reasons, omittedCount := e.explainNearest(e.listDisabledActions(actions), maxParts)
		if reasons == nil {
			return nil
		}
		return &Explanation{Question: question, Reasons: reasons, Omitted: omittedCount}
	})
}
