package sequential

import (
	"strconv"
	"time"

	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/source"
)

const (
	// intervalProperty is TLC's Java property for the seconds between two evaluations of _PERIODIC.
	intervalProperty        = "tlc2.TLC.progressInterval"
	defaultPeriodicInterval = time.Minute
)

// ConditionError reports that a formula about a whole search, such as a POSTCONDITION, is false or cannot be evaluated.
type ConditionError struct {
	// Keyword is the config's keyword for the formula.
	Keyword string
	Formula ir.Formula
	// Err has the position.
	Err error
}

func (e *ConditionError) Error() string { return e.Err.Error() }
func (e *ConditionError) Unwrap() error { return e.Err }

// CheckCondition evaluates a formula outside any state. Its error is a *ConditionError unless it cannot decide.
func CheckCondition(evaluator *eval.Evaluator, keyword string, formula ir.Formula) error {
	switch holds, err := evaluator.Holds(formula.Expr, nil, nil); {
	case eval.IsError(err):
		return &ConditionError{keyword, formula, err}
	case err == nil && !holds:
		return &ConditionError{keyword, formula, source.Errorf(formula.GetBodySpan(), "%s %s is false", keyword, formula.Name)}
	default:
		return err
	}
}

// PeriodicTimer evaluates the _PERIODIC formula of a model.
type PeriodicTimer struct {
	checker  *Checker
	interval time.Duration
	lastTime time.Time
}

// NewPeriodicTimer returns a timer whose first interval starts now.
func (c *Checker) NewPeriodicTimer() *PeriodicTimer {
	timer := &PeriodicTimer{c, defaultPeriodicInterval, time.Now()}
	if c.Model.Periodic.Expr != nil {
		if seconds, err := strconv.ParseUint(c.Model.Host.Properties[intervalProperty], 10, 31); err == nil {
			timer.interval = time.Duration(seconds) * time.Second
		}
	}
	return timer
}

// CheckIfDue is CheckCondition for the formula, if there is one and the interval has passed.
func (t *PeriodicTimer) CheckIfDue() error {
	formula := t.checker.Model.Periodic
	if formula.Expr == nil || time.Since(t.lastTime) < t.interval {
		return nil
	}
	t.lastTime = time.Now()
	return CheckCondition(t.checker.tester, "_PERIODIC", formula)
}
