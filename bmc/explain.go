package bmc

import (
	"context"
	"slices"
	"time"

	"bmc/engine"
	"bmc/engine/diagram"
	"bmc/engine/explain"
	"bmc/engine/replay"
	"bmc/tla/ir"
	"bmc/tla/source"
)

// ExplainOptions controls the analysis of a counterexample that sets Result.Diagram, Causes and FairnessAdvice.
type ExplainOptions struct {
	// IsEnabled asks for the analysis. Check and Replay always set it.
	IsEnabled bool
	// Timeout limits the replays and searches of the analysis. By default they end one second after the check started, or
	// after a twentieth of the check's time if that is later.
	Timeout time.Duration
	diagram.Options
}

// FairnessEffect says what further fairness conditions do to a violated property.
type FairnessEffect string

// The effects.
const (
	FairnessSufficient   FairnessEffect = "sufficient"   // the property is proved with them
	FairnessInsufficient FairnessEffect = "insufficient" // it is still violated, by a loop that omits no enabled action
)

// FairnessAdvice is the result of checking a violated property again with further fairness conditions.
type FairnessAdvice struct {
	Effect FairnessEffect
	// Conditions each apply to every instance of an action.
	Conditions []FairnessCondition
}

// FairnessCondition is weak or strong fairness of the action with a given name.
type FairnessCondition struct {
	Action   string
	IsStrong bool
}

// validateExplainOptions rejects names that model does not have.
func (o Options) validateExplainOptions(model *ir.Model) error {
	if err := o.Explain.Validate(model); err != nil {
		return &UsageError{err}
	}
	return nil
}

// analyzeTrace sets the Diagram of r, and its Causes or its FairnessAdvice. r.Elapsed is the time of the search.
func (r *Result) analyzeTrace(ctx context.Context, opts Options) {
	if !opts.Explain.IsEnabled || len(r.Trace) == 0 || ctx.Err() != nil {
		return
	}
	timeout := opts.Explain.Timeout
	if timeout == 0 {
		timeout = max(time.Second-r.Elapsed, r.Elapsed/20)
	}
	ctx, _, cancel := Options{Timeout: timeout, Memory: opts.Memory}.withLimits(ctx)
	defer cancel()
	err := engine.RunAndRecover(func() error {
		r.Diagram = diagram.Build(r.Model, r.Trace, nil, opts.Explain.Options)
		switch {
		case r.Failure == nil:
		case r.Failure.Cause != engine.Lasso:
			r.Causes = explain.FindCauses(ctx, r.Model, r.Failure, r.Trace, r.Why, r.Diagram)
		case len(r.Neglected) > 0 && (opts.Explain.Timeout > 0 || timeout > r.Elapsed/2): // a second search is rarely faster
			r.FairnessAdvice = r.findFairnessAdvice(ctx, opts)
		}
		return nil
	})
	if err != nil {
		r.Warnings = append(r.Warnings, source.Errorf(source.Span{}, "cannot analyze the trace: %v", err))
	}
}

// findFairnessAdvice makes the actions that the loop omits fair, and repeats that for each new counterexample. If the
// property is then proved, it removes the conditions that the proof does not need. It returns nil if a search does not
// finish.
func (r *Result) findFairnessAdvice(ctx context.Context, opts Options) *FairnessAdvice {
	opts = Options{Bound: Unbounded(), Solver: opts.Solver, Workers: opts.Workers, Memory: opts.Memory, skipsLint: true}.withDefaults()
	opts.Disk.NoSpill = true
	actions := replay.ListLabeledActions(r.Model)
	check := func(conditions []FairnessCondition) Result {
		return superviseCheck(ctx, r.addFairness(actions, conditions), opts)
	}
	var conditions []FairnessCondition
	for last := *r; last.Verdict != OK; last = check(conditions) {
		if last.Verdict != Violation {
			return nil
		}
		if len(last.Neglected) == 0 {
			return &FairnessAdvice{FairnessInsufficient, conditions}
		}
		stronger := strengthenConditions(conditions, last.Neglected)
		if slices.Equal(stronger, conditions) {
			return nil
		}
		conditions = stronger
	}
	for i := len(conditions) - 1; i >= 0 && len(conditions) > 1 && ctx.Err() == nil; i-- {
		fewer := slices.Delete(slices.Clone(conditions), i, i+1)
		if result := check(fewer); result.Verdict == OK {
			conditions = fewer
		}
	}
	return &FairnessAdvice{FairnessSufficient, conditions}
}

// strengthenConditions returns conditions with the weakest fairness that excludes a loop which omits untaken. It adds
// strong fairness only if no action was always enabled.
func strengthenConditions(conditions []FairnessCondition, untaken []replay.UntakenAction) []FairnessCondition {
	conditions = slices.Clone(conditions)
	isStrong := !slices.ContainsFunc(untaken, func(action replay.UntakenAction) bool { return action.AlwaysEnabled })
	for _, action := range untaken {
		switch i := slices.IndexFunc(conditions, func(c FairnessCondition) bool { return c.Action == action.Name }); {
		case !isStrong && !action.AlwaysEnabled:
		case i < 0:
			conditions = append(conditions, FairnessCondition{action.Name, isStrong})
		case isStrong:
			conditions[i].IsStrong = true
		}
	}
	return conditions
}

// addFairness returns the model of r with conditions added, and with only the violated property.
func (r *Result) addFairness(actions []replay.UntakenAction, conditions []FairnessCondition) *ir.Model {
	m := *r.Model
	m.Store, m.Assumptions, m.Checks, m.Deadlock, m.Fairness = m.Store.Fork(), nil, nil, false, slices.Clone(m.Fairness)
	m.Postconditions = nil // the check has evaluated them, and they may write files
	m.Liveness = slices.DeleteFunc(slices.Clone(m.Liveness), func(f ir.Formula) bool { return f.Name != r.Property })
	var variables []*ir.Expr
	for _, v := range m.Vars {
		variables = append(variables, v.Ref())
	}
	for _, action := range actions {
		i := slices.IndexFunc(conditions, func(c FairnessCondition) bool { return c.Action == action.Name })
		if i < 0 {
			continue
		}
		op, span := ir.WeakFair, action.Expr.Span
		if conditions[i].IsStrong {
			op = ir.StrongFair
		}
		m.Fairness = append(m.Fairness, ir.Formula{Name: action.Label, Expr: ir.Node(op, span, ir.Node(ir.Tuple, span, variables...), action.Expr)})
	}
	return &m
}
