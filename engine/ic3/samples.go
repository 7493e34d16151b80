package ic3

import (
	"context"
	"math/rand/v2"
	"slices"

	"bmc/circuit/transition"
)

const (
	sampleDepth = 48
	// sampleWork limits the gate visits of sampling, and maxWalks the number of batches of 64 walks.
	sampleWork = 4_000_000
	maxWalks   = 8
)

// stateBatch holds 64 states: for each latch, a word with one bit per state.
type stateBatch []uint64

// matchCube returns the states of mask that are in c.
func (s stateBatch) matchCube(c cube, mask uint64) uint64 {
	for _, l := range c {
		mask &= s[transition.Index(l)] ^ -uint64(l&1)
		if mask == 0 {
			break
		}
	}
	return mask
}

// samples holds, by depth, reachable states from random walks. A cube that contains one cannot be blocked at its depth
// or above, which answers many queries without a solver.
type samples [sampleDepth][]sample

type sample struct {
	stateBatch
	live uint64
}

func newSamples(ctx context.Context, m *transition.Machine) *samples {
	s, random, work := &samples{}, rand.New(rand.NewPCG(1, 1)), 0
	for range maxWalks {
		walks := m.StartRandomWalks(random)
		for depth := range s {
			work += 2 * m.Circuit.Len()
			if work > sampleWork || walks.Live == 0 || ctx.Err() != nil {
				return s
			}
			s[depth] = append(s[depth], sample{slices.Clone(walks.State()), walks.Live})
			walks.Step()
		}
	}
	return s
}

// intersects reports whether c contains a sample that is reachable within depth steps.
func (s *samples) intersects(c cube, depth int) bool {
	for _, found := range slices.Backward(s[:min(depth+1, len(s))]) {
		if slices.ContainsFunc(found, func(batch sample) bool { return batch.matchCube(c, batch.live) != 0 }) {
			return true
		}
	}
	return false
}
