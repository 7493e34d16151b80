package bitparallel

import (
	"math/rand/v2"
	"slices"
	"sync"

	"bmc/engine/explicit"
)

const maxOverflowSamples = 2048

// overflowSampler is a reservoir sample of the states of one level from which a step overflows the layout. With many
// samples the layout is widened once for all missing values, where a single sample would cost one search for each.
type overflowSampler struct {
	mu        sync.Mutex
	states    [][]uint64
	seenCount int
}

func (e *overflowSampler) shuffleSamples() [][]uint64 {
	rand.Shuffle(len(e.states), func(i, j int) { e.states[i], e.states[j] = e.states[j], e.states[i] })
	return e.states
}

func (e *overflowSampler) addSamples(b *explicit.Batch, overflowLanes *vector) {
	lanes := make([]uint32, overflowLanes.countLanes())
	overflowLanes.listLanes(lanes)
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, lane := range lanes {
		e.seenCount++
		if len(e.states) < maxOverflowSamples {
			e.states = append(e.states, slices.Clone(b.State(int(lane))))
		} else if i := rand.IntN(e.seenCount); i < maxOverflowSamples {
			copy(e.states[i], b.State(int(lane)))
		}
	}
}
