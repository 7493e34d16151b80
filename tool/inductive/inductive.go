// Package inductive checks whether a user's candidate is an inductive invariant that is strong enough to prove a spec.
// Each obligation is a bounded check: of the initial states, or of one step from every state of the candidate.
package inductive

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"bmc/bmc"
	"bmc/bmc/vary"
	"bmc/tla"
	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/value"
)

// Obligation is a part of a proof by induction.
type Obligation string

// The obligations.
const (
	Initial    Obligation = "initial"    // every initial state passes the checks and, within the constraints, satisfies the candidate
	Step       Obligation = "step"       // every step from the candidate that stays within the constraints preserves it
	Sufficient Obligation = "sufficient" // no state of the candidate, and no step from one, fails a check
)

// Result is a proof, or the obligation that failed. The trace of any obligation except Initial starts from a state that
// satisfies the candidate, which may be unreachable.
type Result struct {
	bmc.Result
	Candidate string
	Unmet     Obligation
}

// Check tries to prove the spec's checks with the candidate: a state predicate, in the scope of the root module.
func Check(ctx context.Context, candidate string, opts bmc.Options) Result {
	started := time.Now()
	ctx, cancel := opts.WithTimeout(ctx)
	defer cancel()
	result := Result{Candidate: formatCandidateName(candidate)}
	if model, err := loadModel(ctx, candidate, opts); err != nil {
		result.Result = bmc.NewErrorResult(err, opts.Bound)
	} else {
		result.Result, result.Unmet = checkObligations(ctx, model, opts)
	}
	if result.Failure == nil {
		result.Unmet = ""
	}
	// The depths of the obligations' checks do not apply to the spec's own behaviors.
	result.Bound, result.Depth, result.Levels = bmc.Unbounded(), -1, nil
	result.Proved, result.Elapsed = result.Verdict == bmc.OK, time.Since(started)
	return result
}

// formatCandidateName returns the text of candidate if it is short enough for a message.
func formatCandidateName(candidate string) string {
	if len(candidate) > 60 || strings.Contains(candidate, "\n") {
		return "the candidate"
	}
	return candidate
}

// loadModel returns the model with the candidate as its first check.
func loadModel(ctx context.Context, candidate string, opts bmc.Options) (*ir.Model, error) {
	spec, err := bmc.Load(ctx, opts)
	if err != nil {
		return nil, err
	}
	predicate, err := spec.Expr(candidate)
	if err != nil {
		return nil, &tla.SpecError{Err: err}
	}
	if predicate.Level > ir.StateLevel {
		return nil, bmc.NewUsageError("%s is not a state predicate", formatCandidateName(candidate))
	}
	model := *spec.Model
	model.Checks = slices.Concat([]ir.Check{vary.NewInvariant(formatCandidateName(candidate), predicate)}, model.Checks)
	if len(model.Liveness) > 0 && !opts.SafetyOnly {
		return nil, source.Errorf(model.Liveness[0].Expr.Span, "an invariant cannot prove the liveness part of %s",
			model.Liveness[0].Name).WithHint("--safety-only proves everything else")
	}
	return &model, rejectSearchDependence(&model)
}

// rejectSearchDependence rejects TLCGet("level"), because the inductive step is checked as if it were the first step.
// It also rejects the operators whose values are random or depend on the search, with which nothing is proved, and
// the conditions on a whole search, which the obligations would evaluate on unreachable states.
func rejectSearchDependence(model *ir.Model) error {
	for _, condition := range slices.Concat(model.Postconditions, model.Possible, []ir.Formula{model.Periodic}) {
		if condition.Expr != nil {
			return source.Errorf(condition.GetBodySpan(), "%s is a condition on a whole search, which induction cannot check", condition.Name).
				WithHint("remove it from the config, or omit --candidate")
		}
	}
	if x := ir.FindEffect(model.JoinSearchedFormulas(), ir.Stateful|ir.Randomized); x != nil {
		return source.Errorf(x.Span, "this is random or depends on the order of a search, so no invariant can be proved inductive")
	}
	if level := ir.FindEffect(model.JoinActionsAndChecks(), ir.ReadsSearchLevel); level != nil {
		return source.Errorf(level.Span, `induction does not apply to a spec that reads TLCGet("level")`)
	}
	return nil
}

// checkObligations proves that every reachable state within the constraints satisfies the candidate. As in TLC, a state
// outside them is checked and not expanded, so it need not satisfy the candidate: the last obligation checks it as a
// successor of a state that does.
func checkObligations(ctx context.Context, model *ir.Model, opts bmc.Options) (bmc.Result, Obligation) {
	opts.Bound = bmc.Steps(0)
	if result := bmc.CheckModel(ctx, newInitiationModel(model), opts); result.Verdict != bmc.OK {
		return result, Initial
	}
	stepModel := *model
	stepModel.Assumptions = nil // the first obligation has evaluated them, and they may write files
	stepModel.Init = model.Checks[0].Formula
	stepModel.Init.Expr = vary.ApplyOperator(ir.And, append(findRangeConjuncts(stepModel.Init.Expr), stepModel.Init.Expr)...)
	stepModel.Checks = slices.DeleteFunc(slices.Clone(model.Checks[1:]), func(c ir.Check) bool { return c.Kind == ir.InitialState })
	opts.Bound = bmc.Steps(1)
	consecutionModel := vary.RemoveChecks(&stepModel)
	consecutionModel.Checks, consecutionModel.Actions = model.Checks[:1], constrainActions(model)
	switch result := bmc.CheckModel(ctx, consecutionModel, opts); {
	case result.Failure != nil && len(result.Trace) == 0:
		return bmc.NewErrorResult(fmt.Errorf("cannot list the states of the candidate, which must give each variable "+
			"a set to range over, as TypeOK does: %w", result.Err), opts.Bound), ""
	case result.Verdict == bmc.Violation:
		return result, Step
	case result.Verdict != bmc.OK:
		return result, Sufficient
	}
	return bmc.CheckModel(ctx, &stepModel, opts), Sufficient
}

// newInitiationModel returns model with its first check, the candidate, required only within the state constraints.
func newInitiationModel(model *ir.Model) *ir.Model {
	m := *model
	m.Checks = slices.Clone(m.Checks)
	for _, constraint := range slices.Backward(m.Constraints) {
		m.Checks[0].Expr = ir.Node(ir.Implies, m.Checks[0].Expr.Span, constraint.Expr, m.Checks[0].Expr)
	}
	return &m
}

// constrainActions returns the actions of model, restricted to the steps that stay within its constraints.
func constrainActions(model *ir.Model) []ir.Action {
	var conditions []*ir.Expr
	for _, constraint := range model.Constraints {
		conditions = append(conditions, vary.ApplyOperator(ir.Prime, constraint.Expr))
	}
	for _, constraint := range model.ActionConstraints {
		conditions = append(conditions, constraint.Expr)
	}
	if conditions == nil {
		return model.Actions
	}
	// As the condition of an IF, a constraint such as x' = 0 is evaluated and never assigns.
	isAllowed := vary.ApplyOperator(ir.If, vary.ApplyOperator(ir.And, conditions...), vary.NewLiteral(value.True), vary.NewLiteral(value.False))
	actions := slices.Clone(model.Actions)
	for i, action := range actions {
		actions[i].Expr = ir.Node(ir.And, action.Expr.Span, action.Expr, isAllowed)
	}
	return actions
}
