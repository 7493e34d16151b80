package bitparallel

import (
	"slices"

	"bmc/engine"
	"bmc/engine/explicit"
)

// reduction merges the states that a problem's Action and ViewBits make equivalent.
type reduction struct {
	canonical *canonicalProgram // nil without symmetry
	viewMask  []uint64          // nil without a view
	// countsStates is false if the sizes of the levels are neither the unreduced ones nor TLC's.
	countsStates bool
}

func isReduced(problem *engine.CircuitProblem) bool {
	return problem.Action != nil || problem.ViewBits != nil
}

func newReduction(p *packing, problem *engine.CircuitProblem, isTrusted bool) (r reduction, err error) {
	if problem.Action != nil {
		r.canonical, err = compileCanonicalProgram(p, problem.Action, isTrusted)
	}
	if problem.ViewBits != nil {
		r.viewMask = make([]uint64, p.width)
		for _, f := range p.fields {
			for bit := f.offset; bit < f.offset+f.size && problem.ViewBits[f.First]; bit++ {
				r.viewMask[bit/64] |= 1 << (bit % 64)
			}
		}
	}
	r.countsStates = r.canonical == nil || isTrusted && r.canonical.isExact && r.viewMask == nil
	return r, err
}

// applyTo adds the reduction to space.
func (r reduction) applyTo(space *explicit.Space) {
	space.KeyWidth = len(r.viewMask)
	if r.canonical != nil {
		space.MinFlushSize = laneCount
	}
	newWorker := space.NewWorker
	space.NewWorker = func() (explicit.Worker, error) {
		worker, err := newWorker()
		if r.canonical != nil {
			worker.Canonicalize = r.canonical.newCanonicalizer()
		}
		if r.viewMask != nil {
			worker.ComputeKeys = r.computeKeys
		}
		return worker, err
	}
}

// computeKeys implements explicit.Worker.ComputeKeys.
func (r reduction) computeKeys(keys, states []uint64, _ int) error {
	copy(keys, states)
	for key := range slices.Chunk(keys, len(r.viewMask)) {
		for i, mask := range r.viewMask {
			key[i] &= mask
		}
	}
	return nil
}
