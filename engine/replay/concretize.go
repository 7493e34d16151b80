package replay

import (
	"context"
	"errors"
	"slices"

	"bmc/engine"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/symmetry"
	"bmc/tla/value"
)

// Concretize turns the failure of a reduced search, whose states only represent classes of states, into a
// behavior of model through the same classes that has the same cause. hashClass must be equal for the states of a
// class. Concretize returns nil if there is no such behavior.
func Concretize(ctx context.Context, model *ir.Model, failure *engine.Failure, hashClass func(state eval.State, depth int) uint64) (*engine.Failure, error) {
	c := &concretizer{replayer: newReplayer(ctx, model, nil, failure.Choices), ctx: ctx, failure: failure, hashClass: hashClass, visited: map[visitedState]bool{}}
	c.generator = c.eval.NewSuccessorGenerator()
	isFound, err := c.extendTrace()
	if !isFound {
		return nil, err
	}
	return c.buildFailure(), nil
}

// concretizer is a depth-first search, whose stack is replayer.states. It backtracks only if two classes have one hash,
// or if the reduction is unsound.
type concretizer struct {
	*replayer
	ctx       context.Context
	failure   *engine.Failure
	hashClass func(eval.State, int) uint64
	generator *eval.SuccessorGenerator
	visited   map[visitedState]bool
}

type visitedState struct {
	depth int
	tuple value.Value
}

func (c *concretizer) buildFailure() *engine.Failure {
	concrete := *c.failure
	concrete.States = c.states
	return &concrete
}

// hasFailure reports whether c.states, which are complete, fail with the expected cause.
func (c *concretizer) hasFailure() (bool, error) {
	var err error
	if c.failure.Cause.IsTemporal() {
		_, err = Confirm(c.ctx, c.model, c.buildFailure())
	} else {
		_, err = c.confirmSafetyCause(c.failure)
	}
	if _, isMismatch := errors.AsType[*Mismatch](err); isMismatch {
		return false, nil
	}
	if _, isUnfairPrefix := errors.AsType[*UnfairPrefixError](err); isUnfairPrefix {
		return true, nil // the caller decides whether it has a fair continuation
	}
	return err == nil, err
}

// extendTrace reports whether it could extend c.states to a behavior that fails.
func (c *concretizer) extendTrace() (bool, error) {
	depth := len(c.states)
	if err := context.Cause(c.ctx); err != nil {
		return false, err
	}
	if depth == len(c.failure.States) {
		return c.hasFailure()
	}
	candidates, err := c.listCandidates(depth)
	if err != nil {
		return false, err
	}
	for _, state := range candidates {
		key := visitedState{depth, c.model.Store.Tuple(state)}
		if c.visited[key] {
			continue
		}
		// The failure of the last step depends on its source too, and a temporal one on the whole path.
		c.visited[key] = depth < len(c.failure.States)-1 && !c.failure.Cause.IsTemporal()
		c.states = append(c.states[:depth], state)
		if isFound, err := c.extendTrace(); isFound || err != nil {
			return isFound, err
		}
	}
	return false, nil
}

// listCandidates returns the initial states, or the successors of the last of c.states, that may be in the class of the
// failure's state at depth.
func (c *concretizer) listCandidates(depth int) (candidates []eval.State, err error) {
	hash, isLast := c.hashClass(c.failure.States[depth], depth), depth == len(c.failure.States)-1
	isListed := map[value.Value]bool{}
	addCandidate := func(state eval.State) bool {
		if c.hashClass(state, depth) == hash && !isListed[c.model.Store.Tuple(state)] {
			isListed[c.model.Store.Tuple(state)] = true
			candidates = append(candidates, slices.Clone(state))
		}
		return true
	}
	var errs []error
	if depth == 0 {
		errs = append(errs, c.generator.InitialStates(c.chooser(0), addCandidate))
	} else {
		errs = c.generator.Successors(c.states[depth-1], depth-1, c.chooser(depth), func(next eval.Successor) bool {
			return !next.IsAllowed && !isLast || addCandidate(next.State)
		})
	}
	return candidates, errors.Join(slices.DeleteFunc(errs, eval.IsError)...)
}

// ResolveSymmetricFailure handles the safety failure of a search under group, which is or was that of reduction. It
// returns the failure as a behavior of model, or nil if the search must be repeated under reduction.GetGroup.
//
// Under a verified group, evaluation does not short-circuit where a permutation could change the order, so it raises
// errors that the unreduced search does not. Only that search can decide whether they are real, and which has precedence.
func ResolveSymmetricFailure(ctx context.Context, model *ir.Model, failure *engine.Failure, reduction *engine.Reduction, group *symmetry.Group) (*engine.Failure, error) {
	canonicalizer := group.NewCanonicalizer()
	if reduction.IsTrusted || failure.Cause == engine.Violation || failure.Cause == engine.Deadlock {
		concrete, err := Concretize(ctx, model, failure, func(state eval.State, _ int) uint64 { return canonicalizer.HashOrbit(state) })
		switch {
		case concrete != nil || err != nil:
			return concrete, err
		case reduction.IsTrusted:
			return nil, errors.New("the spec is not symmetric under the trusted SYMMETRY; remove --trust-config, or use --engine interpret")
		}
	}
	// Repeating the last evaluation shows which atoms it distinguishes.
	r := &replayer{model: model, states: failure.States}
	r.eval = eval.New(ctx, model, eval.Environment{IsPermuted: canonicalizer.ContainsPermutedAtom})
	repeated := *failure
	if failure.Cause == engine.Deadlock {
		repeated.Cause = engine.StepError
	}
	evalErr, cause := r.confirmSafetyCause(&repeated)
	if evalErr != nil {
		cause = evalErr
	}
	if ctx.Err() == nil {
		reduction.Restrict(group, cause)
	}
	return nil, context.Cause(ctx)
}
