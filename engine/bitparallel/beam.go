package bitparallel

// A domain overflow restarts the search, and a model whose values grow with the depth can overflow in every level. A
// value that is rare in the level where it first occurs is common some levels later, though. So a search that becomes
// large first runs a beam search, which expands only a random part of each level and is therefore cheap at any depth.
// An overflow that it finds is reachable. It marks no depth safe, and any other failure is left to the exact search.

import (
	"context"
	"errors"

	"bmc/engine"
	"bmc/engine/explicit"
	"bmc/internal/wordhash"
)

const (
	// A beam search runs when a level first exceeds firstBeamLevelSize states, and each beamLevelFactor times that.
	firstBeamLevelSize, beamLevelFactor = 1 << 14, 8
	// It expands one state in all for every statesPerBeamState of that level, and at least minBeamWidth in each level.
	statesPerBeamState, minBeamWidth = 8, 256
	// It goes to beamDepthFactor times the depth of that level, plus beamDepthMargin.
	beamDepthFactor, beamDepthMargin = 2, 12
)

// beamOverflow is the error that ends a search after its beam search has found an overflow.
type beamOverflow struct{ failure *engine.CircuitFailure }

func (*beamOverflow) Error() string { return "a beam search found a domain overflow" }

// beamSearcher runs the beam searches of one exact search.
type beamSearcher struct {
	ctx     context.Context
	plan    *plan
	problem *engine.CircuitProblem
	task    engine.Task
	// nextLevelSize is used only for the first batch of a level, and so by one worker at a time.
	nextLevelSize int
}

// wrapExpand returns an explicit.Worker.Expand that runs a beam search before expand when one is due.
func (s *beamSearcher) wrapExpand(expand func(*explicit.Batch) error) func(*explicit.Batch) error {
	return func(b *explicit.Batch) error {
		// In the last level, the exact search finds every overflow anyway.
		if b.FirstIndex == 0 && b.LevelSize() >= s.nextLevelSize && b.Depth+1 < s.task.Bound {
			s.nextLevelSize = beamLevelFactor * b.LevelSize()
			bound := min(s.task.Bound, beamDepthFactor*b.Depth+beamDepthMargin)
			if err := s.findOverflow(bound, max(minBeamWidth, b.LevelSize()/statesPerBeamState/bound)); err != nil {
				return err
			}
		}
		return expand(b)
	}
}

// findOverflow searches up to bound, and expands about beamWidth states of each level. It returns a *beamOverflow, an
// error of the search, or nil.
func (s *beamSearcher) findOverflow(bound, beamWidth int) error {
	p := s.plan
	var overflows overflowSampler
	w := newWorker(p, &overflows)
	w.ignoresSleepSets = true // they assume that no state is dropped
	checkAndSample := func(b *explicit.Batch) error {
		for i := range b.Len() {
			if wordhash.Mix(wordhash.Sum(b.State(i)), uint64(bound))>>32*uint64(b.LevelSize())>>32 >= uint64(beamWidth) {
				b.Drop(i)
			}
		}
		return w.checkBatch(b)
	}
	newWorker := func() (explicit.Worker, error) {
		return explicit.Worker{Initialize: p.newInitializer(s.problem), Check: checkAndSample, Expand: w.expandBatch}, nil
	}
	task := engine.Task{Bound: bound, Workers: 1, Depths: &engine.DepthTracker{}, Limiter: s.task.Limiter, Memory: s.task.Memory}
	result, err := explicit.Run(s.ctx, explicit.Space{Width: p.width, MinBatchSize: laneCount, NewWorker: newWorker}, task)
	if result.Failure != nil && p.sys.Checks[result.Failure.Rank].DetectsOverflow() {
		return &beamOverflow{p.decodeFailure(result.Failure, &overflows)}
	}
	if errors.Is(err, engine.ErrMemory) {
		return nil // the exact search may still fit
	}
	return err
}
