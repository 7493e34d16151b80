package suite

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"bmc/bmc"
	"bmc/bmc/vary"
	"bmc/engine"
	"bmc/tla/coverpoint"
	"bmc/tla/ir"
)

// Proved replaces the verdict ok in a case that has no bound. A bounded case never expects it, because whether a proof
// finishes before the bounded search depends on timing.
const Proved bmc.Verdict = "proved"

// Expectation is an expected result. An omitted field matches any value.
type Expectation struct {
	Verdict  bmc.Verdict `yaml:"expect,omitempty" json:"verdict"`
	Property string      `yaml:"property,omitempty" json:"property,omitempty"`
	Steps    *int        `yaml:"steps,omitempty" json:"steps,omitempty"`
	// LastAction is the last action of some shortest counterexample, as a name with or without arguments.
	LastAction string `yaml:"last-action,omitempty" json:"lastAction,omitempty"`
	// States is the number of distinct states within the bound of a pass.
	States *int64 `yaml:"states,omitempty" json:"states,omitempty"`
}

func (e Expectation) validate() error {
	verdicts := []bmc.Verdict{"", bmc.OK, Proved, bmc.Violation, bmc.Deadlock, bmc.Assertion, bmc.Error}
	switch {
	case !slices.Contains(verdicts, e.Verdict):
		return fmt.Errorf("expect is %q, not one of %s", e.Verdict, verdicts[1:])
	case e.Verdict == bmc.Violation && e.Property == "":
		return errors.New("a violation needs its property")
	case e.Property != "" && e.Verdict != bmc.Violation && e.Verdict != bmc.Error:
		return errors.New("property needs `expect: violation`")
	case e.Steps != nil && (e.Verdict == bmc.OK || e.Verdict == Proved):
		return errors.New("a pass has no steps; the bound is called depth")
	case e.States != nil && e.Verdict != "" && e.Verdict != bmc.OK && e.Verdict != Proved:
		return errors.New("states is for a pass")
	case e.LastAction != "" && e.Verdict != bmc.Violation && e.Verdict != bmc.Deadlock:
		return errors.New("last-action is for a violation or a deadlock")
	}
	return nil
}

func (e Expectation) String() string {
	text := strings.TrimSpace(string(e.Verdict) + " " + e.Property)
	if e.Steps != nil {
		text += ", " + english.Plural(*e.Steps, "step", "")
	}
	if e.LastAction != "" {
		text += ", last " + e.LastAction
	}
	if e.States != nil {
		text += ", " + english.Plural(int(*e.States), "state", "")
	}
	return text
}

// newExpectation returns the most specific expectation that r satisfies.
func newExpectation(r *bmc.Result) Expectation {
	e := Expectation{Verdict: r.Verdict, Property: r.Property}
	if _, bounded := r.Bound.Steps(); r.Verdict == bmc.OK && !bounded {
		e.Verdict = Proved
	}
	if steps := r.Steps(); steps >= 0 {
		e.Steps = &steps
		if steps > 0 && (r.Failure.Cause == engine.Violation || r.Failure.Cause == engine.Deadlock) {
			e.LastAction = r.Trace[steps].Call.Name
		}
	}
	return e
}

// matches compares every field except LastAction.
func (e Expectation) matches(actual Expectation) bool {
	return e.Verdict == actual.Verdict &&
		(e.Property == "" || e.Property == actual.Property) &&
		(e.Steps == nil || actual.Steps != nil && *e.Steps == *actual.Steps) &&
		(e.States == nil || actual.States != nil && *e.States == *actual.States)
}

// canEndWith reports whether some counterexample of the same length as r's ends with the named action. If r's own trace
// does not, it runs a second check, in which only a failure immediately after that action counts.
func canEndWith(ctx context.Context, r *bmc.Result, name string, opts bmc.Options) (bool, error) {
	hasName := func(action ir.Action) bool {
		return action.Name == name || strings.ReplaceAll(action.Label(r.Model.Store), " ", "") == strings.ReplaceAll(name, " ", "")
	}
	model := *r.Model
	for _, inner := range slices.Concat(coverpoint.ListInnerActions(r.Model)...) {
		if hasName(inner) {
			model.Actions = append(slices.Clip(model.Actions), inner)
		}
	}
	switch {
	case r.Steps() > 0 && r.Failure.Cause != engine.Lasso && r.Trace[r.Steps()].Call.Name == name:
		return true, nil
	case !slices.ContainsFunc(model.Actions, hasName):
		return false, fmt.Errorf("the spec has no action %s", name)
	case r.Failure.Cause == engine.Lasso:
		return false, errors.New("last-action does not apply to a behaviour that loops")
	case r.Steps() == 0:
		return false, nil
	case hasName(*r.Trace[r.Steps()].Action):
		return true, nil
	case r.Failure.Cause == engine.BadPrefix:
		return false, fmt.Errorf("last-action cannot search for another counterexample to the temporal property %s", r.Property)
	}
	monitored := vary.MonitorLastAction(vary.RemoveChecks(&model), hasName)
	monitored.Deadlock = r.Verdict == bmc.Deadlock
	if monitored.Deadlock {
		monitored.RestrictDeadlock(monitored.Value)
	}
	for _, check := range r.Model.Checks {
		if check.Name != r.Property || check.Kind == ir.InitialState {
			continue
		}
		after := monitored.Value
		if check.Kind == ir.EveryStep {
			after = vary.ApplyOperator(ir.Prime, after)
		}
		check.Expr = vary.ApplyOperator(ir.Implies, after, check.Expr)
		monitored.Checks = append(monitored.Checks, check)
	}
	opts.Bound = bmc.Steps(r.Steps())
	result := bmc.CheckModel(ctx, monitored.Model, opts)
	return result.Verdict == r.Verdict, result.Err
}
