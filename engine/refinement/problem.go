package refinement

import (
	"bmc/encode"
	"bmc/engine"
	"bmc/engine/lasso/monitor"
	"bmc/tla/value"
)

// Problem is the circuit of a Round in which engines search for either safety failures or lassos.
type Problem struct {
	*engine.CircuitProblem
	round   *Round
	monitor *monitor.Monitor // nil unless a solver searches for lassos
	// concreteFailure is the behavior that Refiner.Refine found for a failure under symmetry.
	concreteFailure *engine.Failure
}

var causes = map[encode.FailureKind]engine.Cause{
	encode.StepAssertion:   engine.StepAssertion,
	encode.StepError:       engine.StepError,
	encode.ConstraintError: engine.ConstraintError,
	encode.CheckError:      engine.CheckError,
	encode.Violation:       engine.Violation,
	encode.Deadlock:        engine.Deadlock,
}

// project converts a failure of p.System into one of the round's encoding. It returns nil for a lasso.
func (p *Problem) project(failure *engine.CircuitFailure) *engine.CircuitFailure {
	switch {
	case failure == nil || failure.IsLasso:
		return nil
	case p.monitor == nil:
		return failure
	}
	return p.monitor.ProjectOverflow(failure)
}

// MayBeSpurious reports whether failure, which may be nil, must go to Refiner.Refine before it is decoded: it is a
// domain overflow, a deadlock that was tested on some choices only, an error under symmetry, or any failure of an
// enumeration under symmetry.
func (p *Problem) MayBeSpurious(failure *engine.CircuitFailure) bool {
	if p.Action != nil && p.InitialStates != nil {
		return failure != nil
	}
	failure = p.project(failure)
	if failure == nil {
		return false
	}
	switch p.round.Encoding.CheckOrigins[failure.Check].FailureKind {
	case encode.DomainOverflow:
		return true
	case encode.Deadlock:
		return p.round.Encoding.DeadlockMayBeSpurious()
	case encode.Violation:
		return false
	}
	return p.Action != nil
}

// Decode converts the outcome of a search of p up to bound into TLA+ values. Its failure must not be spurious.
// The failure's Choices are for an evaluator on replayStore.
func (p *Problem) Decode(outcome engine.Outcome[engine.CircuitFailure], bound int, replayStore *value.Store) (engine.Outcome[engine.Failure], error) {
	decoded := engine.Outcome[engine.Failure]{Proved: outcome.Proved, Invariant: outcome.Invariant, Solver: outcome.Solver, Levels: outcome.Levels, FairBehavior: outcome.FairBehavior}
	switch {
	case p.concreteFailure != nil:
		decoded.Failure = p.concreteFailure
	case outcome.Failure != nil:
		decoded.Failure = p.decodeFailure(outcome.Failure, replayStore)
	case !p.round.hasInitial:
		return decoded, engine.ErrNoInitialState
	case p.monitor != nil && outcome.Proved && len(p.round.Encoding.System.Ints) > 0:
		decoded.Proved = false
		if bound == engine.Unbounded {
			return decoded, monitor.ErrInfinite
		}
	}
	return decoded, nil
}

func (p *Problem) decodeFailure(failure *engine.CircuitFailure, replayStore *value.Store) *engine.Failure {
	encoding, trace := p.round.Encoding, failure.Trace
	var decoded engine.Failure
	switch {
	case failure.IsLasso:
		decoded = engine.Failure{Cause: engine.Lasso, Check: failure.Check, Loop: failure.Loop}
	case p.monitor != nil:
		decoded, trace = p.monitor.ProjectLasso(failure)
	default:
		origin := encoding.CheckOrigins[failure.Check]
		decoded = engine.Failure{Cause: causes[origin.FailureKind], Check: origin.Check}
	}
	decoded.Choices = encoding.Choosers(trace, replayStore)
	for _, state := range trace.States {
		decoded.States = append(decoded.States, encoding.Decode(state))
	}
	return &decoded
}
