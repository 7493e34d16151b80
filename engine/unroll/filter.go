package unroll

import (
	"context"
	"errors"
	"slices"
	"time"

	"bmc/circuit"
	"bmc/circuit/transition"
	"bmc/engine"
	"bmc/solver"
)

// minCostBeforeAttempt is the search time that a check must have used before a solver is started to test it for
// inductiveness.
const minCostBeforeAttempt = 50 * time.Millisecond

var errUndecided = errors.New("the inductiveness query timed out")

// IsPreserved reports whether no step from a state that satisfies the lemmas and all checks leads to a failure of
// check. That check is then never the first to fail, so a search may omit it from depth one on. This proves an
// inductive invariant about sums or orders once, where a search would prove it again at each depth or case by case.
func IsPreserved(ctx context.Context, m *transition.Machine, lemmas transition.Lemmas, check int, backend solver.Backend) (bool, error) {
	c := circuit.New()
	s, err := backend.Open(ctx, c, m.HasIntegers())
	if err != nil {
		return false, err
	}
	defer s.Close()
	path := m.UnrollFromAnyState(c, s, lemmas)
	// If the lemmas alone exclude the failure, the solver need not be given a step.
	if canFail, err := s.Solve(path.Bad(0, check)); !canFail {
		return err == nil, err
	}
	s.Add(path.AnyBad(0).Not())
	s.Add(path.Step(lemmas).Taken)
	isViolated, err := s.Solve(path.Bad(1, check))
	return !isViolated && err == nil, err
}

// InductiveCheckFilter runs IsPreserved on the checks that a search spends much time on, for a fraction of that time.
type InductiveCheckFilter struct {
	machine *transition.Machine
	task    engine.Task
	backend solver.Backend
	checks  []checkCost
}

type checkCost struct {
	spent, nextAttempt time.Duration
	isInductive        bool
}

// NewInductiveCheckFilter returns a filter in which every check remains.
func NewInductiveCheckFilter(m *transition.Machine, task engine.Task, backend solver.Backend) *InductiveCheckFilter {
	return &InductiveCheckFilter{m, task, backend, slices.Repeat([]checkCost{{nextAttempt: minCostBeforeAttempt}}, len(m.Checks))}
}

// IsInductive reports whether check has been shown to be preserved.
func (s *InductiveCheckFilter) IsInductive(check int) bool { return s.checks[check].isInductive }

// RemainingChecks lists the checks that may be the first to fail after depth zero.
func (s *InductiveCheckFilter) RemainingChecks() (checks []int) {
	for i, check := range s.machine.Checks {
		if check.Bad != circuit.False && !s.IsInductive(i) {
			checks = append(checks, i)
		}
	}
	return checks
}

// removeImpliedChecks removes the checks that no state within the lemmas fails. The lemmas must hold at every depth. The
// query is a part of the one that the search would otherwise make at each depth, so it has no timeout.
func (s *InductiveCheckFilter) removeImpliedChecks(ctx context.Context, lemmas transition.Lemmas) error {
	c := circuit.New()
	stateSolver, err := s.backend.Open(ctx, c, s.machine.HasIntegers())
	if err != nil {
		return err
	}
	defer stateSolver.Close()
	path := s.machine.UnrollFromAnyState(c, stateSolver, lemmas)
	for _, check := range s.RemainingChecks() {
		canFail, err := stateSolver.Solve(path.Bad(0, check))
		if err != nil {
			return err
		}
		s.checks[check].isInductive = !canFail
	}
	return nil
}

// DivideCost divides spent among the remaining checks, as by RecordCost.
func (s *InductiveCheckFilter) DivideCost(ctx context.Context, spent time.Duration, lemmas transition.Lemmas) error {
	remaining := s.RemainingChecks()
	for _, check := range remaining {
		if err := s.RecordCost(ctx, check, spent/time.Duration(len(remaining)), lemmas); err != nil {
			return err
		}
	}
	return nil
}

// RecordCost adds spent to the search time of check, and runs IsPreserved each time that total has quadrupled. The
// lemmas must hold at every depth.
func (s *InductiveCheckFilter) RecordCost(ctx context.Context, check int, spent time.Duration, lemmas transition.Lemmas) (err error) {
	a := &s.checks[check]
	a.spent += spent
	if a.spent < a.nextAttempt || s.task.RequiresInvariant {
		return nil
	}
	a.nextAttempt = 4 * a.spent
	ctx, cancel := context.WithTimeoutCause(ctx, a.spent/2, errUndecided)
	defer cancel()
	a.isInductive, err = IsPreserved(ctx, s.machine, lemmas, check, s.backend)
	if errors.Is(err, errUndecided) {
		return nil
	}
	return err
}
