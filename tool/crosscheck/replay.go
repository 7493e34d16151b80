package crosscheck

import (
	"context"
	"errors"
	"slices"
	"strings"

	"bmc/bmc"
	"bmc/engine"
	"bmc/engine/replay"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/value"
	"bmc/tlc"
)

// replayLog confirms the states, the action names and the failure of log. If the error is a *replay.Mismatch, the steps
// end with the first one that the spec does not allow.
func replayLog(ctx context.Context, model *ir.Model, log *tlc.Log) ([]replay.Step, error) {
	saved, states := &replay.Saved{IsExact: true, RequiresActions: true}, make([]eval.State, len(log.Trace))
	for i, logged := range log.Trace {
		state, err := logged.ParseState(model)
		if err != nil {
			return nil, &replay.Mismatch{Step: i, Reason: errors.Unwrap(err).Error()}
		}
		step := replay.SavedStep{Action: logged.Action, State: map[string]value.Value{}}
		for j, variable := range model.Vars {
			step.State[variable.Name] = state[j]
		}
		states[i], saved.Steps = state, append(saved.Steps, step)
	}
	validation, err := replay.MatchTrace(ctx, model, saved)
	if err != nil {
		return nil, err
	}
	trace := validation.Trace
	if blocked := validation.Blocked; blocked != nil {
		return append(trace, replay.Step{Label: "State in the log", State: states[blocked.Step]}), &blocked.Mismatch
	}
	if log.Loop < 0 || log.Loop > len(states) {
		return trace, &replay.Mismatch{Step: len(trace) - 1, Reason: "the loop starts at a state that the log does not have"}
	}
	if 0 < log.Loop && log.Loop < len(states) {
		states = append(states, states[log.Loop-1])
	}
	err = &replay.Mismatch{Step: len(trace) - 1, Reason: "the config does not check " + log.Property}
	for _, failure := range listCandidateFailures(model, log) {
		failure.States = states
		_, err = replay.Confirm(ctx, model, &failure)
		if unfair, ok := errors.AsType[*replay.UnfairPrefixError](err); ok {
			err = &replay.Mismatch{Step: unfair.Prefix.Depth(), Reason: "the behavior is not fair"}
		}
		if err == nil {
			break
		}
	}
	return trace, err
}

// listCandidateFailures lists the failures that the error line of log may refer to.
func listCandidateFailures(model *ir.Model, log *tlc.Log) (failures []engine.Failure) {
	switch {
	case log.Temporal:
		cause := engine.Lasso
		if log.Loop == 0 {
			cause = engine.BadPrefix
		}
		for i, property := range model.Liveness {
			if log.Property == "" || log.Property == property.Name {
				failures = append(failures, engine.Failure{Cause: cause, Check: i, Loop: log.Loop - 1})
			}
		}
		return failures
	case log.Verdict == bmc.Deadlock:
		return []engine.Failure{{Cause: engine.Deadlock}}
	case log.Property == "":
		failures = []engine.Failure{{Cause: engine.StepError}, {Cause: engine.ConstraintError}}
	}
	cause := engine.CheckError
	if log.Verdict == bmc.Violation {
		cause = engine.Violation
	}
	named := slices.ContainsFunc(model.Checks, func(c ir.Check) bool { return c.Name == log.Property })
	for i, check := range model.Checks {
		if check.Name == log.Property || !named && matchesPropertyName(check, log.Property) {
			failures = append(failures, engine.Failure{Cause: cause, Check: i})
		}
	}
	return failures
}

// matchesPropertyName reports whether TLC may use name for check. TLC names a conjunct of a property after an inner
// definition, or by its position.
func matchesPropertyName(check ir.Check, name string) bool {
	return name == "" || strings.HasPrefix(name, "line ") || check.Kind != ir.EveryState ||
		ir.Find(check.Expr, func(x *ir.Expr) bool { return x.Def != nil && x.Def.Name == name }) != nil
}
