package lint

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// The limits of sampleStates. The timeout matters only if single states are expensive.
const (
	maxInitialStates   = 32
	minGeneratedStates = 60
	maxGeneratedStates = 3000
	sampleTimeout      = 200 * time.Millisecond
	// A choice from a set of more than maxChoices elements is replaced by sampledChoices random elements.
	maxChoices, sampledChoices = 32, 4
)

// sampleStates evaluates the actions and invariants of model in some of its reachable states, at most bound steps from
// an initial state, so that onMissingField is called only for updates that a complete search would evaluate too. It
// ignores evaluation errors, which the search reports. It passes each state to isSufficient, and stops at
// minGeneratedStates once that returns true.
func sampleStates(ctx context.Context, model *ir.Model, bound int, onMissingField eval.MissingFieldHandler, isSufficient func(eval.State) bool) {
	if model.Init.Expr == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, sampleTimeout)
	defer cancel()
	evaluator := eval.New(ctx, model, eval.Environment{OnMissingField: onMissingField})
	generator := evaluator.NewSuccessorGenerator()
	s := sampler{store: model.Store, random: rand.New(rand.NewPCG(1, 1)), visited: map[value.Value]bool{}}
	_ = generator.InitialStates(s.choose, func(state eval.State) bool {
		s.add(state, 0)
		return s.generatedCount < maxInitialStates
	})
	for len(s.frontier) > 0 && s.generatedCount < maxGeneratedStates && ctx.Err() == nil {
		now, depth := s.pop()
		if isSufficient(now) && s.generatedCount >= minGeneratedStates {
			return
		}
		for _, check := range model.Checks {
			if check.Kind == ir.EveryState {
				_, _ = evaluator.AtDepth(depth).Holds(check.Expr, now, nil)
			}
		}
		if depth < bound {
			generator.Successors(now, depth, s.choose, func(next eval.Successor) bool {
				if next.IsAllowed {
					s.add(next.State, depth+1)
				}
				return s.generatedCount < maxGeneratedStates
			})
		}
	}
}

type sampler struct {
	store          *value.Store
	random         *rand.Rand
	visited        map[value.Value]bool
	frontier       []sampledState
	generatedCount int
}

type sampledState struct {
	state eval.State
	depth int
}

func (s *sampler) add(state eval.State, depth int) {
	s.generatedCount++
	if key := s.store.Tuple(state); !s.visited[key] {
		s.visited[key] = true
		s.frontier = append(s.frontier, sampledState{slices.Clone(state), depth})
	}
}

// pop removes a state from the frontier: usually one of the newest, so that the sample reaches deep states.
func (s *sampler) pop() (eval.State, int) {
	const newestCount = 4
	window := len(s.frontier)
	if s.random.IntN(4) > 0 {
		window = min(window, newestCount)
	}
	index := len(s.frontier) - 1 - s.random.IntN(window)
	next := s.frontier[index]
	s.frontier = slices.Delete(s.frontier, index, index+1)
	return next.state, next.depth
}

func (s *sampler) choose(_ *ir.Expr, elements value.Value) (tried []value.Value, ok bool) {
	if size, _ := s.store.Size(elements); size <= maxChoices {
		return nil, false
	}
	for range sampledChoices {
		if v, found := s.store.Sample(elements, s.random); found {
			tried = append(tried, v)
		}
	}
	return tried, true
}
