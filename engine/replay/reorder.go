package replay

import (
	"context"
	"errors"
	"slices"

	"bmc/engine"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// The limits on the states that one sequence of calls can lead to, and on the successors of one state by one call.
const maxFrontierSize, maxSuccessorCount = 256, 4096

var errTooManyStates = errors.New("the calls lead to more than maxFrontierSize states")

// Reorderer takes the calls of a counterexample to a safety check in other orders. A sequence of calls is given by
// their step numbers. Since a call may choose between successors, a sequence leads to a set of states. The constraints
// are ignored, so that a failure is never avoided merely by leaving them.
type Reorderer struct {
	*replayer
	failure *engine.Failure
	trace   []Step
	ctx     context.Context
}

// NewReorderer returns a Reorderer for the trace of a confirmed failure that is not temporal.
func NewReorderer(ctx context.Context, model *ir.Model, failure *engine.Failure, trace []Step) *Reorderer {
	unconstrained := *model
	unconstrained.Constraints, unconstrained.ActionConstraints = nil, nil
	return &Reorderer{newReplayer(ctx, &unconstrained, make([]eval.State, len(trace)), nil), failure, trace, ctx}
}

// Outcome describes the behaviors that a sequence of calls gives.
type Outcome struct {
	// Fails says that one of them has the failure.
	Fails bool
	// Disabled lists the calls that were left out because no behavior could take them.
	Disabled []int
}

// Run takes the calls in order from start, which is the state at depth.
func (r *Reorderer) Run(start eval.State, depth int, order []int) (outcome Outcome, err error) {
	frontier := []eval.State{start}
	for _, step := range order {
		next, err := r.advance(frontier, depth, step, func(before, after eval.State) (err error) {
			if !outcome.Fails {
				outcome.Fails, err = r.hasFailure(before, after, depth+1)
			}
			return err
		})
		switch {
		case outcome.Fails:
			return outcome, nil
		case err != nil:
			return outcome, err
		case len(next) == 0:
			outcome.Disabled = append(outcome.Disabled, step)
		default:
			frontier, depth = next, depth+1
		}
	}
	return outcome, nil
}

// FindIntermediateState returns a successor of start by the call of step, from which the calls in rest lead to end. It
// returns nil if there is none.
func (r *Reorderer) FindIntermediateState(start eval.State, depth, step int, rest []int, end eval.State) (eval.State, error) {
	successors, err := r.advance([]eval.State{start}, depth, step, nil)
	for _, successor := range successors {
		frontier := []eval.State{successor}
		for i := 0; i < len(rest) && len(frontier) > 0 && err == nil; i++ {
			frontier, err = r.advance(frontier, depth+1+i, rest[i], nil)
		}
		if err == nil && slices.ContainsFunc(frontier, func(state eval.State) bool { return slices.Equal(state, end) }) {
			return successor, nil
		}
	}
	return nil, err
}

// CanRepeatReads reports whether state, which is at depth, has every element that the call of step read in the trace.
func (r *Reorderer) CanRepeatReads(state eval.State, depth, step int) bool {
	return !slices.ContainsFunc(r.trace[step].Call.Reads, func(read Read) bool {
		set, err := r.eval.AtDepth(depth).Eval(read.Set, nil, state, nil)
		if err != nil || !set.IsSet() || read.Element == value.None {
			return true
		}
		isMember, err := r.model.Store.Member(read.Element, set)
		return err != nil || !isMember
	})
}

// advance returns the distinct successors of the states in frontier by the call of step. visit may be nil.
func (r *Reorderer) advance(frontier []eval.State, depth, step int, visit func(before, after eval.State) error) (next []eval.State, err error) {
	if r.ctx.Err() != nil {
		return nil, context.Cause(r.ctx)
	}
	isKnown := map[value.Value]bool{}
	for _, before := range frontier {
		var successors []eval.State
		err := r.eval.AtDepth(depth).Successors(r.trace[step].Call.Expr, before, nil, func(after eval.State) bool {
			successors = append(successors, slices.Clone(after))
			return len(successors) <= maxSuccessorCount
		})
		if err != nil {
			return nil, err
		}
		for _, after := range successors {
			if key := r.model.Store.Tuple(after); !isKnown[key] {
				isKnown[key] = true
				next = append(next, after)
			}
			if len(next) > maxFrontierSize || len(successors) > maxSuccessorCount {
				return nil, errTooManyStates
			}
			if visit == nil {
				continue
			}
			if err := visit(before, after); err != nil {
				return nil, err
			}
		}
	}
	return next, nil
}

// hasFailure reports whether the failure occurs on the step into after, which is at depth.
func (r *Reorderer) hasFailure(before, after eval.State, depth int) (bool, error) {
	r.states = r.states[:depth+1]
	r.states[depth-1], r.states[depth] = before, after
	return r.hasSafetyFailure(r.failure)
}
