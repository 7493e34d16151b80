package sample

import (
	"context"
	"errors"
	"math"
	"time"

	"bmc/internal/throttle"
)

// ErrExhausted ends an evaluation that has exceeded the limit of its WorkBudget.
var ErrExhausted = errors.New("evaluation exceeds the work limit for some argument values that the encoding allows")

// pollCost is the approximate time between two polls of an evaluator.
const pollCost = 30 * time.Microsecond

// WorkBudget is a virtual clock that counts the work of an evaluator. Unlike wall-clock time, it is deterministic and
// stops while the engine is paused, so an encoding does not depend on the machine's load.
type WorkBudget struct {
	ctx           context.Context
	limiter       *throttle.WorkerLimiter
	now, deadline time.Duration
}

// NewWorkBudget returns a WorkBudget with no limit, for work that ctx cancels and that limiter, if any, pauses.
func NewWorkBudget(ctx context.Context, limiter *throttle.WorkerLimiter) *WorkBudget {
	return &WorkBudget{ctx: ctx, limiter: limiter, deadline: math.MaxInt64}
}

// Poll is the eval.Environment.Poll of the evaluator whose work is counted.
func (m *WorkBudget) Poll() error {
	if !m.charge(pollCost) {
		return ErrExhausted
	}
	return m.WaitUntilRunnable()
}

// WaitUntilRunnable blocks while the work is paused, and returns the cause of its cancellation, if any.
func (m *WorkBudget) WaitUntilRunnable() error { return m.limiter.WaitUntilRunnable(m.ctx) }

// RunWithLimit runs f with a limit on virtual time, and returns the virtual time that it took.
func (m *WorkBudget) RunWithLimit(limit time.Duration, f func()) time.Duration {
	start, outer := m.now, m.deadline
	m.deadline = min(outer, start+limit)
	f()
	m.deadline = outer
	return m.now - start
}

func (m *WorkBudget) charge(cost time.Duration) (withinLimit bool) {
	m.now += cost
	return m.now <= m.deadline
}
