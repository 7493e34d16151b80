package explicit

import (
	"context"
	"errors"

	"bmc/engine"
)

// Compression doubles the time of a search whose expansion is bit-parallel. Such a search therefore starts with whole
// states in a hash set, and starts again with the compact set once they take maxUncompressedBytes. That repeats about a
// fifth of a second of work.

const (
	maxUncompressedBytes = 96 << 20
	// minBudgetFactor is the multiple of maxUncompressedBytes below which a memory budget is too small for it.
	minBudgetFactor = 8
	// hashSetOverheadBytes is the size of the slots, claims and frontier entry of an average state.
	hashSetOverheadBytes = 24
)

var errRecordLimit = errors.New("the hash set has reached its maximum number of records")

// runInMemory is Run for a task that is not on disk.
func runInMemory(ctx context.Context, space Space, task engine.Task) (Result, error) {
	maxStateCount := maxUncompressedBytes / (wordBytes*(space.Width+space.KeyWidth) + hashSetOverheadBytes)
	// A search that restarts after a domain overflow will reach at least the states that it had before.
	mayFit := task.Progress == nil || task.Progress.Latest().States < int64(maxStateCount)
	if space.IsRestartable && space.NewVisitedSet == nil && space.Sink == nil && mayFit && task.Memory.Limit() >= minBudgetFactor*maxUncompressedBytes {
		result, err := runUncompressed(ctx, space, task, maxStateCount)
		if !errors.Is(err, errRecordLimit) {
			return result, err
		}
	}
	return runToEnd(ctx, space, task)
}

// runUncompressed searches with a hash set, and returns errRecordLimit if it has about maxStateCount states.
func runUncompressed(ctx context.Context, space Space, task engine.Task, maxStateCount int) (Result, error) {
	space.NewVisitedSet = func(ctx context.Context, config SetConfig) VisitedSet {
		s := newHashSet(ctx, config)
		s.maxRecordCount = maxStateCount
		return s
	}
	return runToEnd(ctx, space, task)
}

func runToEnd(ctx context.Context, space Space, task engine.Task) (Result, error) {
	s := NewSearch(ctx, space, task)
	defer s.Release()
	for !s.isDone {
		if err := s.Step(); err != nil {
			return Result{Levels: s.levels}, err
		}
	}
	return s.GetResult()
}
