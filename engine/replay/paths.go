package replay

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"bmc/engine"
	"bmc/tla/eval"
	"bmc/tla/temporal"
)

// path is a path through the first layers of a matcher.
type path struct {
	pathKey
	previous *path
	// atoms has the truth values of the atoms on the step from previous.
	atoms []bool
}

// pathKey is equal for two paths that no temporal formula can distinguish.
type pathKey struct {
	node, loopStart *candidate
	// history numbers the sequence of the truth values of the atoms.
	history int
}

// listStates returns the states of p, and the truth values of the atoms on its steps.
func (p *path) listStates() (states []eval.State, steps [][]bool) {
	for ; p != nil; p = p.previous {
		states = append(states, p.node.state)
		if p.previous != nil {
			steps = append(steps, p.atoms)
		}
	}
	slices.Reverse(states)
	slices.Reverse(steps)
	return states, steps
}

// pathSet holds one path for each pathKey. All its paths have the same length.
type pathSet struct {
	byNode    map[*candidate][]*path
	keys      map[pathKey]bool
	histories map[historyKey]int
}

type historyKey struct {
	previous int
	atoms    string
}

func newPathSet() *pathSet {
	return &pathSet{map[*candidate][]*path{}, map[pathKey]bool{}, map[historyKey]int{}}
}

// extendHistory returns the number of the history of previous followed by a step on which atoms hold.
func (s *pathSet) extendHistory(previous *path, atoms []bool) int {
	key := historyKey{previous.history, fmt.Sprint(atoms)}
	if _, exists := s.histories[key]; !exists {
		s.histories[key] = len(s.histories)
	}
	return s.histories[key]
}

// pathChecker checks the liveness properties on the behaviors of a matcher.
type pathChecker struct {
	*matcher
	temporal    *temporalEvaluator
	canContinue ContinuationCheck
	// needsHistory is false if only an evaluation error can fail, which depends on a single step.
	needsHistory bool
	failure      *engine.Failure
}

// findTemporalFailure returns the first temporal failure of a matching behavior, or nil.
func (m *matcher) findTemporalFailure(ctx context.Context, canContinue ContinuationCheck) (*engine.Failure, error) {
	evaluator, err := newTemporalEvaluator(ctx, m.model)
	if err != nil {
		return nil, err
	}
	c := &pathChecker{matcher: m, temporal: evaluator, canContinue: canContinue}
	c.needsHistory = m.saved.Loops || slices.ContainsFunc(evaluator.spec.Properties, temporal.Property.HasBadPrefixes)
	paths := newPathSet()
	paths.byNode[m.layers[0][0].parents[0]] = []*path{nil}
	for step, layer := range m.layers {
		extended := newPathSet()
		for _, node := range layer {
			if m.saved.Loops && step > m.saved.Loop && len(node.parents) > 1 {
				m.recordIncompleteness(step, errors.New("the iterations of the loop may take different steps"))
			}
			for _, parent := range node.parents {
				if err := c.extendPaths(extended, paths.byNode[parent], node, step); err != nil {
					return nil, err
				}
			}
		}
		paths = extended
	}
	for _, node := range m.layers[len(m.layers)-1] {
		if err := c.checkPaths(paths.byNode[node], m.saved.Loops); err != nil {
			return nil, err
		}
	}
	return c.failure, nil
}

// extendPaths extends paths, which all end in one parent of node, and adds them to extended. If a constraint or an
// evaluation error ends them instead, it checks them as they are.
func (c *pathChecker) extendPaths(extended *pathSet, paths []*path, node *candidate, step int) error {
	if len(paths) == 0 {
		return nil
	}
	if !node.isExpandable {
		return c.checkPaths(paths, false)
	}
	atoms, err := c.temporal.evaluateStep(node.state, node.state)
	if err == nil && step > 0 {
		atoms, err = c.temporal.evaluateStep(paths[0].node.state, node.state)
	}
	if eval.IsError(err) {
		states, _ := paths[0].listStates()
		c.recordFailure(&engine.Failure{
			Cause: engine.LivenessError, Check: c.temporal.spec.Atoms[len(atoms)].Property, States: append(states, node.state),
		})
		return c.checkPaths(paths, false)
	}
	if err != nil {
		return err
	}
	for _, previous := range paths {
		p := &path{node: node, previous: previous, atoms: atoms}
		if step > 0 && c.needsHistory {
			p.history, p.loopStart = extended.extendHistory(previous, atoms), previous.loopStart
		}
		if c.saved.Loops && step == c.saved.Loop {
			p.loopStart = node
		}
		switch {
		case extended.keys[p.pathKey]:
		case len(extended.keys) == maxCandidates:
			c.recordIncompleteness(step, fmt.Errorf("the temporal formulas distinguish more than %d behaviors", maxCandidates))
		default:
			extended.keys[p.pathKey] = true
			extended.byNode[node] = append(extended.byNode[node], p)
		}
	}
	return nil
}

// checkPaths records the bad prefixes of paths and, if loops is set, their violations as lassos.
func (c *pathChecker) checkPaths(paths []*path, loops bool) error {
	for _, p := range paths {
		if p == nil {
			continue
		}
		states, steps := p.listStates()
		last := len(states) - 1
		stutter, err := c.temporal.evaluateStep(states[last], states[last])
		if err != nil {
			return err
		}
		steps = append(steps, stutter)
		isLasso := loops && slices.Equal(states[c.saved.Loop], states[last])
		if loops && !isLasso {
			c.recordIncompleteness(last, errors.New("cannot tell whether the loop closes"))
		}
		lasso := engine.Failure{Cause: engine.Lasso, States: states, Loop: last}
		if isLasso {
			lasso.Loop = c.saved.Loop
		}
		for property := range c.model.Liveness {
			lasso.Check = property
			if err := c.checkProperty(lasso, steps, isLasso); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkProperty records a violation of the property lasso.Check. Unless isLasso is set, only a bad prefix counts.
func (c *pathChecker) checkProperty(lasso engine.Failure, steps [][]bool, isLasso bool) error {
	failure, err := c.temporal.confirmViolation(lasso, steps)
	if unfair, ok := errors.AsType[*UnfairPrefixError](err); ok {
		if selectFirstFailure(c.model, c.failure, unfair.Prefix) != unfair.Prefix {
			return nil
		}
		canContinue, err := c.canContinue(unfair.Prefix)
		if canContinue {
			c.recordFailure(unfair.Prefix)
		}
		return err
	}
	if err == nil && (isLasso || failure.Cause == engine.BadPrefix) {
		c.recordFailure(failure)
	}
	return nil // any other error is a *Mismatch
}

func (c *pathChecker) recordFailure(failure *engine.Failure) {
	c.failure = selectFirstFailure(c.model, c.failure, failure)
}
