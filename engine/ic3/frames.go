package ic3

import (
	"slices"

	"bmc/circuit"
	"bmc/internal/bitset"
	"bmc/solver/cdcl"
)

// maxSolverVariables bounds the total number of variables in the frames' solvers. Above it, the least recently used
// solver is released.
const maxSolverVariables = 3_000_000

// frameLemma states that no state of the cube is reachable within as many steps as the level of its frame.
type frameLemma struct {
	cube      cube
	signature uint64
	subsumed  bool
	// witness is a state of the frame with a successor in the cube. It satisfies the frame's log[:seen].
	witness state
	seen    int
}

// state has a bit for each literal of a latch.
type state = bitset.Set[circuit.Lit]

func (c cube) isSatisfiedBy(s state) bool {
	return !slices.ContainsFunc(c, func(l circuit.Lit) bool { return !s.Has(l) })
}

type frame struct {
	lemmas []*frameLemma // those of exactly this level
	log    []*frameLemma // those of this level or above, in order of insertion

	sat                   *cdcl.Solver
	added                 int // the length of the prefix of log that the solver contains
	additionsUntilRebuild int // a rebuild drops the subsumed lemmas
	lastUsed              int64
}

func (p *prover) addFrame() {
	p.frames = append(p.frames, &frame{})
	p.transitions.addFrame()
}

// getSolver returns the solver of the frame at level, with all of the frame's lemmas.
func (p *prover) getSolver(level int) *cdcl.Solver {
	if level == 0 {
		return p.relation.initial
	}
	f := p.frames[level]
	fresh := f.sat == nil || f.additionsUntilRebuild < 0
	f.lastUsed = p.queries
	if fresh {
		p.evictSolver()
		f.sat, f.added, f.additionsUntilRebuild = p.relation.template.Clone(), 0, 200
	}
	for _, b := range f.log[f.added:] {
		if !b.subsumed {
			p.scratch.clause = b.cube.appendNegation(p.scratch.clause[:0])
			f.sat.Add(p.scratch.clause...)
			f.additionsUntilRebuild--
			if fresh {
				f.additionsUntilRebuild += 2
			}
		}
	}
	f.added = len(f.log)
	return f.sat
}

func (p *prover) evictSolver() {
	var oldest *frame
	live := 0
	for _, f := range p.frames {
		if f.sat != nil {
			live++
			if oldest == nil || f.lastUsed < oldest.lastUsed {
				oldest = f
			}
		}
	}
	if live > 2 && live*len(p.relation.dependencies) > maxSolverVariables {
		oldest.sat = nil
	}
}

// addLemma adds a lemma to the frames up to level, and drops those that it subsumes.
func (p *prover) addLemma(c cube, level int) {
	b := &frameLemma{cube: c, signature: c.signature()}
	for _, f := range p.frames[1 : level+1] {
		f.removeSubsumed(b)
		f.log = append(f.log, b)
	}
	p.frames[level].lemmas = append(p.frames[level].lemmas, b)
	p.transitions.removeSourcesIn(c, level)
	p.bump *= 1.01
	for _, l := range c {
		p.activity[l] += p.bump
	}
	if p.bump > 1e100 {
		for l := range p.activity {
			p.activity[l] /= p.bump
		}
		p.bump = 1
	}
}

func (f *frame) removeSubsumed(by *frameLemma) {
	f.lemmas = slices.DeleteFunc(f.lemmas, func(b *frameLemma) bool {
		b.subsumed = by.signature&^b.signature == 0 && by.cube.isSubsetOf(b.cube)
		return b.subsumed
	})
}

// findBlockingLevel returns the highest level, at least level, with a lemma that excludes c, or zero if there is none.
func (p *prover) findBlockingLevel(c cube, level int) int {
	signature := c.signature()
	for at := p.topLevel(); at >= level; at-- {
		for _, b := range p.frames[at].lemmas {
			if b.signature&^signature == 0 && b.cube.isSubsetOf(c) {
				return at
			}
		}
	}
	return 0
}

// propagate pushes each lemma to the highest frame in which it holds. If a level becomes empty, the frames above it are
// inductive.
func (p *prover) propagate() (level int, converged bool) {
	for level = 1; level < p.topLevel(); level++ {
		f, above := p.frames[level], p.frames[level+1]
		for _, b := range slices.Clone(f.lemmas) {
			if b.subsumed || f.hasValidWitness(b) || p.samples.intersects(b.cube, level+1) || p.transitions.hasTransitionInto(b.cube, level) || p.ctx.Err() != nil {
				continue
			}
			core, holds := p.checkRelativeInduction(b.cube, level+1)
			switch {
			case !holds:
				b.witness, b.seen = p.readModel(level), len(f.log)
			case len(core) < len(b.cube):
				p.addLemma(core, level+1)
			default:
				f.lemmas = slices.DeleteFunc(f.lemmas, func(other *frameLemma) bool { return other == b })
				above.removeSubsumed(b)
				p.transitions.removeSourcesIn(b.cube, level+1)
				b.witness = nil
				above.lemmas, above.log = append(above.lemmas, b), append(above.log, b)
			}
		}
		if len(f.lemmas) == 0 {
			return level, true
		}
	}
	return 0, false
}

// hasValidWitness reports whether the state that last prevented b from being pushed is still in the frame.
func (f *frame) hasValidWitness(b *frameLemma) bool {
	if b.witness == nil || slices.ContainsFunc(f.log[b.seen:], func(other *frameLemma) bool { return other.cube.isSatisfiedBy(b.witness) }) {
		return false
	}
	b.seen = len(f.log)
	return true
}

// readModel returns the state in the model of the solver at level.
func (p *prover) readModel(level int) state {
	s, sat := bitset.New[circuit.Lit](len(p.activity)), p.frames[level].sat
	for _, l := range p.relation.latches {
		if !sat.Value(l) {
			l = l.Not()
		}
		s.Add(l)
	}
	return s
}
