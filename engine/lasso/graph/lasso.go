package graph

import (
	"cmp"
	"context"
	"slices"

	"bmc/engine"
	"bmc/internal/bitset"
	"bmc/tla/temporal"
)

// pruneInterval is the work, per edge of a component, between two calls of pruneNodes.
const pruneInterval = 8

// bestLasso is the shortest lasso found so far. Ties go to the property with the lowest index.
type bestLasso struct {
	// path is nil if no lasso was found. limit bounds the number of steps.
	path           []node
	loop, property int
	limit          int
}

// getMaxSteps returns the maximum length at which a lasso for the property would replace b.
func (b *bestLasso) getMaxSteps(property int) int {
	switch {
	case b.path == nil:
		return b.limit
	case property < b.property:
		return min(b.limit, len(b.path)-1)
	}
	return min(b.limit, len(b.path)-2)
}

// findShortestLasso returns the best lasso of at most limit steps. If the graph is complete, hasLasso reports whether a
// lasso of any length exists.
func (g *graph) findShortestLasso(limit int, isComplete bool) (failure *Failure, hasLasso bool, err error) {
	g.computeAcceptanceSets()
	stateGraph := g.getDigraph()
	components, products, maxStemLength := g.findComponents(&stateGraph, nil, func(edge) bool { return true }), g.buildProducts(g.spec.Properties), limit
	if isComplete {
		maxStemLength = engine.Unbounded
	}
	err = engine.RunParallel(len(products), g.task.AllowedWorkers(), func(i int) error {
		if err := g.task.WaitUntilRunnable(g.ctx); err != nil {
			return err
		}
		return products[i].exploreStems(components, maxStemLength)
	})
	if err != nil {
		return nil, false, err
	}
	b, hasLoops := bestLasso{limit: limit}, false
	for _, p := range products {
		hasLasso, hasLoops = hasLasso || p.stems != nil, hasLoops || p.acceptingComponents != nil
		if p.stutteringStem >= 0 && int(p.stems[p.stutteringStem].steps) <= b.getMaxSteps(p.property) {
			b.path, b.loop, b.property = p.getStemPath(p.stutteringStem), int(p.stems[p.stutteringStem].steps), p.property
		}
	}
	if isComplete && !hasLasso {
		g.fairBehavior, err = g.findFairBehavior(components)
		return nil, false, err
	}
	if hasLoops {
		g.runIterativeDeepening(&b, products)
	}
	if err := context.Cause(g.ctx); err != nil || b.path == nil {
		return nil, hasLasso, err
	}
	trace, err := g.search.LoadStates(g.findIDs(b.path))
	if err != nil {
		return nil, true, err
	}
	return &Failure{Cause: engine.Lasso, Check: b.property, Loop: b.loop, States: trace}, true, nil
}

func (g *graph) computeAcceptanceSets() {
	for _, info := range g.labels.infos[len(g.acceptanceSets):] {
		g.acceptanceSets = append(g.acceptanceSets, g.findAcceptanceSets(info.atoms))
	}
}

// findAcceptanceSets returns the sets that contain a step on which atoms hold.
func (g *graph) findAcceptanceSets(atoms indexSet) indexSet {
	acceptanceSets := bitset.New[int](len(g.spec.AcceptanceSets))
	isTrue := func(leaf *temporal.Condition) bool { return atoms.Has(leaf.Index) == (leaf.Kind == temporal.AtomTrue) }
	for i, acceptanceSet := range g.spec.AcceptanceSets {
		acceptanceSets.SetMembership(i, acceptanceSet.Evaluate(isTrue))
	}
	return acceptanceSets
}

// runIterativeDeepening searches for loops with an increasing length limit. The cost can grow exponentially with the
// limit, so the increment shrinks whenever the work more than doubles.
func (g *graph) runIterativeDeepening(b *bestLasso, products []*product) {
	limit, increment, previousWork := b.limit, 2, 0
	for b.limit = 0; b.limit < limit && (b.path == nil || b.limit < len(b.path)-1) && g.ctx.Err() == nil; {
		b.limit = min(limit, b.limit+increment)
		work := 0
		for _, p := range products {
			for _, r := range p.acceptingComponents {
				work += p.improveLasso(b, r)
			}
		}
		increment = min(increment*2, b.limit/8+1)
		if work > 2*previousWork {
			increment = max(1, increment/4)
		}
		previousWork = work
	}
}

// improveLasso searches for a better lasso whose loop lies in r, and returns the work done. It tries the start nodes in
// order of stem length. A loop through a node that was already tried cannot give a shorter lasso from a later start, so
// each node is removed after its search.
func (p *product) improveLasso(b *bestLasso, r *acceptingComponent) (work int) {
	findStem := func(n node) int { return r.tableauState.findStem(r.nodes[n]) }
	maxLoopLength := func(n node) int { return b.getMaxSteps(p.property) - int(p.stems[findStem(n)].steps) }
	if r.starts == nil {
		for n := range len(r.nodes) {
			if findStem(n) >= 0 {
				r.starts = append(r.starts, n)
			}
		}
		slices.SortFunc(r.starts, func(a, b node) int { return cmp.Compare(findStem(a), findStem(b)) })
	}
	if maxLoopLength(r.starts[0]) < 2 {
		return 0
	}
	if r.finder == nil {
		r.finder = newLoopFinder(p.graph, r.component, r.tableauState.acceptance)
	}
	f := r.finder
	clear(f.removed)
	f.work = 0
	for i, workAtLastPrune := 0, 0; i < len(r.starts) && maxLoopLength(r.starts[i]) >= 2 && p.ctx.Err() == nil; i++ {
		start := r.starts[i]
		if f.work-workAtLastPrune > pruneInterval*len(r.edges) {
			f.pruneNodes()
			workAtLastPrune = f.work
		}
		if f.removed[start] {
			continue
		}
		if loop := f.findShortestLoop(start, maxLoopLength(start)); loop != nil {
			stem := p.getStemPath(findStem(start))
			b.path, b.loop, b.property = append(stem, loop...), len(stem)-1, p.property
		}
		f.removed[start] = true
	}
	return f.work
}
