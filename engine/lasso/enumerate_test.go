package lasso_test

import (
	"fmt"
	"slices"
	"testing"

	"bmc/bmc"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/temporal"
	"bmc/tla/value"
)

const (
	// enumeratedSteps is the length up to which every lasso and every prefix is enumerated.
	enumeratedSteps = 6
	// continuationSteps is the number of steps that are added to a path in the search for a fair continuation.
	continuationSteps = 9
)

// enumerator evaluates the formulas on every short behavior, without the tableau.
type enumerator struct {
	*testing.T
	*eval.Evaluator
	spec *temporal.Spec
	// The caches are keyed by the tuple of a state.
	transitions     map[value.Value][]transition
	hasContinuation map[value.Value]bool
}

// transition is a step, with the truth values of the atoms on it. The first transition of a state stutters.
type transition struct {
	next                eval.State
	atoms               []bool
	isWithinConstraints bool
}

// path is a finite behavior, with the truth values of the atoms at each step.
type path struct {
	states []eval.State
	steps  [][]bool
}

func (p path) getLastState() eval.State { return p.states[len(p.steps)] }

func newEnumerator(t *testing.T, model *ir.Model) enumerator {
	spec, err := temporal.Translate(t.Context(), model)
	if err != nil {
		t.Fatal(err)
	}
	return enumerator{t, eval.New(t.Context(), model, eval.Environment{}), spec, map[value.Value][]transition{}, map[value.Value]bool{}}
}

// findFirstViolation returns the expected result of formatOutcome for the bound enumeratedSteps.
func (e enumerator) findFirstViolation() string {
	paths := e.listInitialPaths()
	for steps := range enumeratedSteps + 1 {
		for property, formula := range e.spec.Model.Liveness {
			if slices.ContainsFunc(paths, func(p path) bool { return e.isViolatingLasso(p, property) || e.isContinuablePrefix(p, property) }) {
				return fmt.Sprintf("%s after %d", formula.Name, steps)
			}
		}
		var longer []path
		for _, p := range paths {
			longer = append(longer, e.extendPath(p, false)...)
		}
		paths = longer
	}
	return string(bmc.OK)
}

func (e enumerator) hasFairBehavior() bool {
	return slices.ContainsFunc(e.listInitialPaths(), func(p path) bool { return e.findFairContinuation(p, continuationSteps, false) != nil })
}

func (e enumerator) listInitialPaths() (paths []path) {
	e.requireNoError(e.Initial(e.spec.Model.Init.Expr, nil, func(state eval.State) bool {
		paths = append(paths, path{states: []eval.State{slices.Clone(state)}})
		return true
	}))
	return paths
}

func (e enumerator) extendPath(p path, ignoresConstraints bool) (longer []path) {
	for _, step := range e.listTransitions(p.getLastState())[1:] {
		if step.isWithinConstraints || ignoresConstraints {
			longer = append(longer, path{append(slices.Clip(p.states), step.next), append(slices.Clip(p.steps), step.atoms)})
		}
	}
	return longer
}

func (e enumerator) requireNoError(err error) {
	if err != nil {
		e.Fatal(err)
	}
}

func (e enumerator) holds(x *ir.Expr, now, next eval.State) bool {
	holds, err := e.Holds(x, now, next)
	e.requireNoError(err)
	return holds
}

func (e enumerator) listTransitions(now eval.State) []transition {
	model := e.spec.Model
	key := model.Store.Tuple(now)
	if e.transitions[key] != nil {
		return e.transitions[key]
	}
	successors := []eval.State{now}
	for _, action := range model.Actions {
		e.requireNoError(e.AtDepth(0).Successors(action.Expr, now, nil, func(next eval.State) bool {
			if !slices.ContainsFunc(successors, func(state eval.State) bool { return slices.Equal(state, next) }) {
				successors = append(successors, slices.Clone(next))
			}
			return true
		}))
	}
	for i, next := range successors {
		step := transition{next: next}
		step.isWithinConstraints = !slices.ContainsFunc(model.Constraints, func(c ir.Formula) bool { return !e.holds(c.Expr, next, nil) }) &&
			!slices.ContainsFunc(model.ActionConstraints, func(c ir.Formula) bool { return !e.holds(c.Expr, now, next) })
		for _, atom := range e.spec.Atoms {
			step.atoms = append(step.atoms, (i > 0 || !atom.IsAction) && e.holds(atom.Expr, now, next))
		}
		e.transitions[key] = append(e.transitions[key], step)
	}
	return e.transitions[key]
}

// listLassos returns the lassos that end with p. The last one stutters.
func (e enumerator) listLassos(p path) (lassos []temporal.Lasso) {
	last := p.getLastState()
	for loop, state := range p.states[:len(p.steps)] {
		if slices.Equal(state, last) {
			lassos = append(lassos, temporal.Lasso{Steps: p.steps, Loop: loop})
		}
	}
	return append(lassos, temporal.Lasso{Steps: append(slices.Clip(p.steps), e.listTransitions(last)[0].atoms), Loop: len(p.steps)})
}

func (e enumerator) isViolatingLasso(p path, property int) bool {
	return slices.ContainsFunc(e.listLassos(p), func(lasso temporal.Lasso) bool {
		fair, satisfied := e.spec.EvaluateLasso(property, lasso)
		return fair && !satisfied
	})
}

// isContinuablePrefix reports whether p is a bad prefix with a fair continuation. It also tests that the continuation
// violates the property, and that it exists if the spec is said to be machine closed.
func (e enumerator) isContinuablePrefix(p path, property int) bool {
	lassos := e.listLassos(p)
	if _, isBad := e.spec.FindBadPrefix(property, lassos[len(lassos)-1].Steps); !isBad {
		return false
	}
	key := e.spec.Model.Store.Tuple(p.getLastState())
	if hasContinuation, isKnown := e.hasContinuation[key]; isKnown && e.spec.IsFairnessPrefixIndependent() {
		return hasContinuation
	}
	continuation := e.findFairContinuation(p, continuationSteps, e.spec.IsMachineClosed)
	e.hasContinuation[key] = continuation != nil
	if continuation == nil {
		if e.spec.IsMachineClosed {
			e.Errorf("the spec is not machine closed: %v has no fair continuation", p.states)
		}
		return false
	}
	if _, satisfied := e.spec.EvaluateLasso(property, *continuation); satisfied {
		e.Errorf("%v is not a bad prefix", p.states)
	}
	return true
}

// findFairContinuation returns a fair lasso that extends p by at most maxSteps steps, or nil.
func (e enumerator) findFairContinuation(p path, maxSteps int, ignoresConstraints bool) *temporal.Lasso {
	for _, lasso := range e.listLassos(p) {
		if fair, _ := e.spec.EvaluateLasso(0, lasso); fair {
			return &lasso
		}
	}
	if maxSteps == 0 {
		return nil
	}
	for _, longer := range e.extendPath(p, ignoresConstraints) {
		if lasso := e.findFairContinuation(longer, maxSteps-1, ignoresConstraints); lasso != nil {
			return lasso
		}
	}
	return nil
}
