package stategraph

import (
	"context"
	"slices"
	"time"

	"bmc/internal/bitset"
	"bmc/internal/wordhash"
	"bmc/tla/eval"
)

// The limits of one exploration. They affect only speed, because the completeness check finds any missing edge.
const (
	maxLevelWidth      = 1500
	maxTransitions     = 200_000
	explorationTimeout = time.Second
	noveltyBits        = 24
)

// explorer searches breadth first, but keeps only novel states: those in which some pair of variables has a combination
// of values that no earlier state had. This reaches rare transitions by nearly shortest paths, through few states.
type explorer struct {
	*partialGraph
	eval      *eval.Evaluator
	generator *eval.SuccessorGenerator
	seenPairs bitset.Set[uint64] // the hashes of the value pairs
}

// explore adds the transitions that it finds within k steps of an initial state. It starts from the states of behavior,
// or from Init if behavior is nil. It ignores evaluation errors, which the completeness check reports.
func (s *partialGraph) explore(ctx context.Context, k int, behavior []eval.State) {
	ctx, cancel := context.WithTimeout(ctx, explorationTimeout)
	defer cancel()
	e := eval.New(ctx, s.model, eval.Environment{})
	x := explorer{partialGraph: s, eval: e, generator: e.NewSuccessorGenerator(), seenPairs: bitset.New[uint64](1<<noveltyBits - 1)}
	var level []eval.State
	if behavior == nil {
		level = x.listInitialStates()
	}
	for depth, steps := 0, 0; depth < k && (len(level) > 0 || depth < len(behavior)); depth++ {
		if depth < len(behavior) {
			level = slices.Insert(level, 0, behavior[depth])
		}
		var next []eval.State
		for _, state := range level {
			if ctx.Err() != nil || s.exceedsNodeLimit() || steps > maxTransitions {
				return
			}
			var successorCount int
			next, successorCount = x.expand(next, state, depth)
			steps += successorCount
		}
		level = sampleLevel(next)
	}
}

func (x *explorer) listInitialStates() (level []eval.State) {
	stateCount := 0
	_ = x.generator.InitialStates(nil, func(state eval.State) bool {
		if x.recordPairs(nil, state) {
			level = append(level, slices.Clone(state))
		}
		stateCount++
		return stateCount < maxTransitions
	})
	for _, state := range level {
		if !x.exceedsNodeLimit() {
			x.addInitial(x.eval.AtDepth(0), state)
		}
	}
	return sampleLevel(level)
}

// expand appends the novel successors of a state, and counts all of them.
func (x *explorer) expand(level []eval.State, now eval.State, depth int) ([]eval.State, int) {
	successorCount := 0
	x.generator.Successors(now, depth, nil, func(next eval.Successor) bool {
		successorCount++
		x.addStep(x.eval.AtDepth(depth), x.model.Actions[next.Action].Name, now, next.State)
		if x.recordPairs(now, next.State) && next.IsAllowed {
			level = append(level, slices.Clone(next.State))
		}
		return !x.exceedsNodeLimit()
	})
	return level, successorCount
}

// recordPairs records the value pairs that include a variable changed by the step, and reports whether any is new. now
// is nil for an initial state.
func (x *explorer) recordPairs(now, next eval.State) (isNovel bool) {
	for i, v := range next {
		if now != nil && now[i] == v {
			continue
		}
		variableHash := wordhash.Mix(uint64(i), v)
		for j, other := range next {
			bit := (variableHash + wordhash.Mix(uint64(j), other)) * 0x9e3779b97f4a7c15 >> (64 - noveltyBits)
			isNovel = isNovel || !x.seenPairs.Has(bit)
			x.seenPairs.Add(bit)
		}
	}
	return isNovel
}

// sampleLevel returns at most maxLevelWidth evenly spaced states of level.
func sampleLevel(level []eval.State) []eval.State {
	if len(level) <= maxLevelWidth {
		return level
	}
	for i := range maxLevelWidth {
		level[i] = level[i*len(level)/maxLevelWidth]
	}
	return level[:maxLevelWidth]
}
