package explicit

import (
	"testing"

	"bmc/engine"
)

func TestRestartWithCompactSet(t *testing.T) {
	// The states are wide, so that a binary tree of 2^14 leaves exceeds maxUncompressedBytes.
	const width, depth = 512, 14
	initializationCount := 0
	space := Space{Width: width, IsRestartable: true, NewWorker: func() (Worker, error) {
		state := make([]uint64, width)
		emit := func(b *Batch, source int, node uint64) {
			state[0] = node
			b.Emit(source, state)
		}
		return Worker{
			Initialize: func(b *Batch) error {
				initializationCount++
				emit(b, 0, 1)
				return nil
			},
			Expand: func(b *Batch) error {
				for i := range b.Len() {
					emit(b, i, 2*b.State(i)[0])
					emit(b, i, 2*b.State(i)[0]+1)
				}
				return nil
			},
		}, nil
	}}
	result, err := Run(t.Context(), space, engine.Task{Bound: depth, Workers: 2, Depths: &engine.DepthTracker{}})
	if err != nil || initializationCount != 2 || len(result.Levels) != depth+1 || result.Levels[depth] != 1<<depth {
		t.Errorf("%d searches counted %v (%v), expected 2 searches and %d leaves", initializationCount, result.Levels, err, 1<<depth)
	}
}
