package lasso

import (
	"context"
	"errors"
	"fmt"

	"bmc/engine"
	"bmc/engine/replay"
	"bmc/engine/scheduler"
	"bmc/tla/ir"
	"bmc/tla/temporal"
)

// continuationBound is the least bound of a search for the fair continuation of a bad prefix. The continuation is not
// part of the counterexample, so the bound of the check does not apply to it.
const continuationBound = 10_000

var errContinuationBound = errors.New("no fair lasso was found within the bound of the search")

// resolvePrefix returns the first real failure, given that the first search returned answer with a bad prefix that may
// have no fair continuation. Nothing precedes that prefix.
func (c checker) resolvePrefix(ctx context.Context, answer scheduler.Answer, unfair *engine.Failure) (scheduler.Answer, error) {
	answer.Failure = nil
	prefix, err := c.findContinuablePrefix(ctx, unfair.Check, unfair.Depth())
	if err == nil && prefix == nil {
		prefix, err = c.findShortestPrefix(ctx, unfair.Depth())
	}
	switch {
	case err != nil:
		return answer, newContinuationError(c.model, unfair, err)
	case prefix != nil && engine.CompareFailures(c.model, prefix, unfair) == 0:
		answer.Failure = prefix
		return answer, nil
	}
	// The other failures up to the depth of prefix have not been searched for yet.
	m, task := *c.model, c.task
	m.LivenessQuery.Kind = ir.FairLasso
	isWithinBound := prefix != nil && prefix.Depth() <= task.Bound
	if isWithinBound {
		task.Bound, task.Depths = prefix.Depth(), &engine.DepthTracker{}
	}
	answer, err = scheduler.Run(ctx, c.engines, &m, task)
	switch {
	case err != nil:
		return answer, err
	case isWithinBound && (answer.Failure == nil || engine.CompareFailures(c.model, prefix, answer.Failure) < 0):
		answer.Failure, answer.Proved = prefix, false
	case answer.Failure != nil:
	case prefix != nil:
		answer.Proved = false
	case c.model.HasConstraints():
		return answer, newContinuationError(c.model, unfair, fmt.Errorf("it has none within %s", describeConstraints(c.model)))
	default:
		return c.rejectVacuousPass(ctx, &m, answer)
	}
	return answer, nil
}

func newContinuationError(model *ir.Model, prefix *engine.Failure, cause error) error {
	return fmt.Errorf("a behavior violates %s at step %d, but cannot tell whether it has a fair continuation: %w",
		model.Liveness[prefix.Check].Name, prefix.Depth(), cause)
}

// findShortestPrefix returns the first in precedence of the bad prefixes that have a fair continuation, or nil. None has
// fewer than minSteps steps.
func (c checker) findShortestPrefix(ctx context.Context, minSteps int) (shortest *engine.Failure, err error) {
	spec, err := temporal.Translate(ctx, c.model)
	if err != nil {
		return nil, err
	}
	for property := range spec.Properties {
		// This is a binary search for the length. The prefixes of this property have at least lowerBound steps.
		for lowerBound := minSteps; spec.Properties[property].HasBadPrefixes() && (shortest == nil || lowerBound < shortest.Depth()); {
			maxSteps := ir.AnyLength
			if shortest != nil {
				maxSteps = (lowerBound + shortest.Depth() - 1) / 2
			}
			prefix, err := c.findContinuablePrefix(ctx, property, maxSteps)
			if err != nil {
				return nil, err
			}
			if prefix != nil {
				shortest = prefix
			} else if maxSteps == ir.AnyLength {
				break
			} else {
				lowerBound = maxSteps + 1
			}
		}
	}
	return shortest, nil
}

// findContinuablePrefix returns a bad prefix of a property that has at most maxSteps steps and a fair continuation, or
// nil if there is none. The evaluator confirms the continuation.
func (c checker) findContinuablePrefix(ctx context.Context, property, maxSteps int) (*engine.Failure, error) {
	query := ir.LivenessQuery{Kind: ir.FairLassoWithPrefix, MaxPrefixSteps: maxSteps}
	lasso, isProved, err := findLasso(ctx, c.model, c.model.Liveness[property], query, extendBound(c.task))
	switch {
	case err != nil || isProved:
		return nil, err
	case lasso == nil:
		return nil, errContinuationBound
	}
	lasso.Check = property
	confirmed, err := replay.Confirm(ctx, c.model, lasso)
	_, isSpurious := errors.AsType[*replay.Mismatch](err)
	_, isUnfair := errors.AsType[*replay.UnfairPrefixError](err)
	switch {
	case isSpurious || isUnfair || err == nil && confirmed.Failure.Cause != engine.BadPrefix:
		return nil, errors.Join(fmt.Errorf("%w: the fair continuation of a bad prefix does not replay", engine.ErrInternal), err)
	case err != nil:
		return nil, err
	}
	return confirmed.Failure, nil
}

func extendBound(task engine.Task) engine.Task {
	task.Bound = max(task.Bound, continuationBound)
	return task
}

// HasFairContinuation reports whether the given bad prefix has a fair continuation. It is the replay.ContinuationCheck
// of model.
func HasFairContinuation(ctx context.Context, model *ir.Model, prefix *engine.Failure, task engine.Task) (bool, error) {
	spec, err := temporal.Translate(ctx, model)
	if err != nil {
		return false, err
	}
	if !spec.IsFairnessPrefixIndependent() {
		return false, newContinuationError(model, prefix, errors.New("the specification has a temporal conjunct that is not fairness"))
	}
	m, span := *model, model.Init.Expr.Span
	var equalities []*ir.Expr
	for i, v := range prefix.States[prefix.Depth()] {
		equalities = append(equalities, ir.Node(ir.Equal, span, m.Vars[i].Ref(), ir.Constant(span, v)))
	}
	m.Init.Expr = ir.Node(ir.And, span, equalities...)
	lasso, isProved, err := findFairLasso(ctx, &m, extendBound(task))
	switch {
	case err != nil:
	case lasso == nil && !isProved:
		err = errContinuationBound
	case lasso == nil && model.HasConstraints():
		err = fmt.Errorf("it has none within %s", describeConstraints(model))
	default:
		return lasso != nil, nil
	}
	return false, newContinuationError(model, prefix, err)
}
