package ic3

import (
	"cmp"
	"slices"

	"bmc/circuit"
)

// learnLemma generalizes c, which is inductive relative to the frame below level, and adds it at the highest level at
// which it holds. It returns that level.
func (p *prover) learnLemma(c cube, level int) int {
	c = p.dropLiterals(c, level)
	for level < p.topLevel() {
		core, holds := p.tryInductive(c, level+1, level+1)
		if !holds {
			break
		}
		c, level = core, level+1
	}
	p.addLemma(c, level)
	p.learnOrbit(c, level)
	return level
}

// dropLiterals tries to drop each literal of c, in order of increasing activity.
func (p *prover) dropLiterals(c cube, level int) cube {
	order := slices.Clone(c)
	slices.SortStableFunc(order, func(a, b circuit.Lit) int { return cmp.Compare(p.activity[a], p.activity[b]) })
	// A cube that may be unreachable at every depth is not generalized to a cube that is known to be reachable.
	horizon := level
	if !p.samples.intersects(c, sampleDepth) {
		horizon = max(level, sampleDepth)
	}
	for _, l := range order {
		if !c.has(l) || len(c) == 1 {
			continue
		}
		smaller := c.filter(func(other circuit.Lit) bool { return other != l })
		if p.intersectsInit(smaller) {
			continue
		}
		if core, holds := p.tryInductive(smaller, level, horizon); holds {
			c = core
		}
	}
	return c
}

// tryInductive is checkRelativeInduction for callers that need no model. It rejects a cube that contains a sample of
// depth at most horizon.
func (p *prover) tryInductive(c cube, level, horizon int) (core cube, holds bool) {
	if p.transitions.hasTransitionInto(c, level-1) || p.samples.intersects(c, horizon) {
		return nil, false
	}
	return p.checkRelativeInduction(c, level)
}
