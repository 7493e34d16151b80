package graph

import (
	"math"
	"slices"

	"bmc/tla/temporal"
)

// infinity is the distance of an unreachable node. The sum of maxProcesses such distances does not overflow.
const infinity = 1 << 25

// loopFinder searches for shortest accepting loops in a component, which is NP-hard in the number of acceptance sets.
// The search is breadth first over pairs of a node and the acceptance sets visited so far, and prunes a pair that
// cannot visit the remaining sets and return to the start within the length limit.
type loopFinder struct {
	*component
	graph     *graph
	condition *temporal.Condition
	reversed  digraph
	removed   []bool
	// infSets occur positively in the condition, and finSets negatively.
	infSets, finSets indexSet
	streettPairs     []streettPair
	projections      []*projection
	// work counts the edges examined. distanceCost is the work of the most recent distance computation.
	work, distanceCost int

	// The current search is for a loop from start with at most maxSteps steps. Every such loop visits guaranteedSets.
	start          node
	maxSteps       int32
	guaranteedSets indexSet
	// hasDistances reports whether the distances below belong to the current search.
	hasDistances bool
	// forward holds the distances from start. backward holds the distances to start, for the nodes on a loop within
	// maxSteps.
	forward, backward distances
	// viaInfSet holds, for each Streett pair, the distances to start along paths that visit its infSet.
	viaInfSet []distances

	walks    []walk
	walkSets indexSet // the concatenation of the acceptance sets that each walk has visited
	// lastWalk holds, for each node, one plus the index of the last walk that ends in it.
	lastWalk []int
}

// walk is a path from the start. previousWalk is one plus the index of the previous walk that ends in the same node.
type walk struct {
	node                 node
	parent, previousWalk int
	steps                int32
}

// distances holds infinity for every node that is not in reached.
type distances struct {
	to      []int32
	reached []node
}

func (d *distances) reset(size int) {
	if d.to == nil {
		d.to = slices.Repeat([]int32{infinity}, size)
	}
	for _, n := range d.reached {
		d.to[n] = infinity
	}
	d.reached = d.reached[:0]
}

func (d *distances) setIfUnreached(n node, distance int32) {
	if d.to[n] == infinity {
		d.to[n], d.reached = distance, append(d.reached, n)
	}
}

func newLoopFinder(g *graph, c *component, condition *temporal.Condition) *loopFinder {
	f := &loopFinder{
		component: c, graph: g, removed: make([]bool, len(c.nodes)), lastWalk: make([]int, len(c.nodes)),
		infSets: make(indexSet, len(c.acceptanceSets)), finSets: make(indexSet, len(c.acceptanceSets)), guaranteedSets: make(indexSet, len(c.acceptanceSets)),
	}
	commonSets := f.intersectSets(c.edges)
	f.condition = condition.ReplaceLeaves(func(leaf *temporal.Condition) *temporal.Condition {
		if commonSets.Has(leaf.Index) || !c.acceptanceSets.Has(leaf.Index) {
			return temporal.Constant(isAccepting(commonSets, leaf))
		}
		return leaf
	})
	for leaf := range f.condition.Leaves {
		if leaf.Kind == temporal.SetVisited {
			f.infSets.Add(leaf.Index)
		} else {
			f.finSets.Add(leaf.Index)
		}
	}
	f.streettPairs = findStreettPairs(f.condition)
	f.projections, f.viaInfSet = g.buildProjections(c, f.streettPairs), make([]distances, len(f.streettPairs))
	return f
}

// intersectSets returns the acceptance sets that are common to all edges. The result is valid until the next call.
func (f *loopFinder) intersectSets(edges []edge) indexSet {
	copy(f.guaranteedSets, f.acceptanceSets)
	for _, e := range edges {
		f.guaranteedSets.Intersect(f.graph.acceptanceSets[e.label()])
	}
	return f.guaranteedSets
}

// pruneNodes removes the nodes that are no longer on any accepting loop.
func (f *loopFinder) pruneNodes() {
	var parts []*component
	for _, rest := range f.graph.findComponents(&f.digraph, nil, func(e edge) bool { return !f.removed[e.target()] }) {
		parts = f.graph.appendAccepting(parts, rest, f.condition)
	}
	f.removed = slices.Repeat([]bool{true}, len(f.nodes))
	for _, part := range parts {
		for _, n := range part.nodes {
			f.removed[n] = false
		}
	}
}

// findShortestLoop returns the graph nodes after start on a shortest accepting loop of at most limit steps, or nil. It
// computes the distances only if a search without them exceeds distanceCost.
func (f *loopFinder) findShortestLoop(start node, limit int) []node {
	f.start, f.maxSteps, f.hasDistances = start, int32(min(limit, infinity-1)), false
	f.intersectSets(f.getEdges(start))
	if loop, finished := f.searchWalks(f.work + f.distanceCost); finished {
		return loop
	}
	before := f.work
	f.hasDistances = f.computeDistances()
	for i := 0; i < len(f.streettPairs) && f.hasDistances; i++ {
		f.computeViaDistances(i)
	}
	f.distanceCost = f.work - before
	if !f.hasDistances {
		return nil
	}
	loop, _ := f.searchWalks(math.MaxInt)
	return loop
}

// searchWalks runs the breadth-first search. finished is false if f.work exceeded maxWork or the context was canceled.
func (f *loopFinder) searchWalks(maxWork int) (loop []node, finished bool) {
	defer func() {
		for _, w := range f.walks {
			f.lastWalk[w.node] = 0
		}
	}()
	f.work++
	f.walks, f.walkSets = append(f.walks[:0], walk{node: f.start, parent: -1}), append(f.walkSets[:0], f.guaranteedSets...)
	if !f.canCloseLoop(f.start, f.guaranteedSets, f.maxSteps) {
		return nil, true
	}
	seen := make(indexSet, len(f.acceptanceSets))
	for i := 0; i < len(f.walks); i++ {
		if f.work > maxWork || i%pageSize == 0 && f.graph.ctx.Err() != nil {
			return nil, false
		}
		w := f.walks[i]
		for _, e := range f.getEdges(w.node) {
			f.work++
			if f.removed[e.target()] {
				continue
			}
			copy(seen, f.walkSets[i*len(seen):])
			seen.Union(f.graph.acceptanceSets[e.label()])
			if e.target() == f.start && isAccepting(seen, f.condition) {
				return f.extractLoop(i), true
			}
			if left := f.maxSteps - w.steps - 1; left > 0 && !f.isDominated(e.target(), seen) && f.canCloseLoop(e.target(), seen, left) {
				f.walks, f.walkSets = append(f.walks, walk{e.target(), i, f.lastWalk[e.target()], w.steps + 1}), append(f.walkSets, seen...)
				f.lastWalk[e.target()] = len(f.walks)
			}
		}
	}
	return nil, true
}

// computeDistances finds the nodes on a loop within maxSteps, and reports whether the acceptance sets of their edges
// can satisfy the condition.
func (f *loopFinder) computeDistances() bool {
	start, maxSteps := f.start, f.maxSteps
	if f.reversed.ends == nil {
		f.reversed = f.reverse()
	}
	f.forward.reset(len(f.nodes))
	f.forward.setIfUnreached(start, 0)
	for i := 0; i < len(f.forward.reached) && f.forward.to[f.forward.reached[i]] < maxSteps-1; i++ {
		n := f.forward.reached[i]
		for _, e := range f.getEdges(n) {
			f.work++
			if !f.removed[e.target()] {
				f.forward.setIfUnreached(e.target(), f.forward.to[n]+1)
			}
		}
	}
	f.backward.reset(len(f.nodes))
	f.backward.setIfUnreached(start, 0)
	acceptanceSets := make(indexSet, len(f.acceptanceSets))
	for i := 0; i < len(f.backward.reached); i++ {
		n := f.backward.reached[i]
		for _, e := range f.reversed.getEdges(n) {
			f.work++
			if f.forward.to[e.target()]+1+f.backward.to[n] <= maxSteps {
				f.backward.setIfUnreached(e.target(), f.backward.to[n]+1)
				acceptanceSets.Union(f.graph.acceptanceSets[e.label()])
			}
		}
	}
	return len(f.backward.reached) > 1 && mayAccept(acceptanceSets, -1, f.condition)
}

// computeViaDistances fills viaInfSet[pairIndex] by a backward search from the edges in the pair's infSet, each of
// which enters the queue at its distance to the start.
func (f *loopFinder) computeViaDistances(pairIndex int) {
	via, acceptanceSet, targets := &f.viaInfSet[pairIndex], f.streettPairs[pairIndex].infSet, f.backward.reached
	via.reset(len(f.nodes))
	for next, distance := 0, int32(0); len(targets) > 0 || next < len(via.reached); distance++ {
		relaxPredecessors := func(n node, ignoreSet bool) {
			for _, e := range f.reversed.getEdges(n) {
				f.work++
				if f.forward.to[e.target()]+1+distance <= f.maxSteps && (ignoreSet || f.graph.acceptanceSets[e.label()].Has(acceptanceSet)) {
					via.setIfUnreached(e.target(), distance+1)
				}
			}
		}
		for ; next < len(via.reached) && via.to[via.reached[next]] == distance; next++ {
			relaxPredecessors(via.reached[next], true)
		}
		for ; len(targets) > 0 && f.backward.to[targets[0]] == distance; targets = targets[1:] {
			relaxPredecessors(targets[0], false)
		}
	}
}

// canCloseLoop returns false if a walk to n that has visited the sets in seen cannot become an accepting loop in left
// more steps.
func (f *loopFinder) canCloseLoop(n node, seen indexSet, left int32) bool {
	if f.hasDistances {
		if f.backward.to[n] > left {
			return false
		}
		for i, pair := range f.streettPairs {
			if pair.isPending(seen) && f.viaInfSet[i].to[n] > left {
				return false
			}
		}
	}
	for _, v := range f.projections {
		left -= v.estimateSteps(n, f.start, seen)
	}
	return left >= 0
}

// isDominated reports whether an earlier walk to n visits every infSet in seen and no finSet outside it.
func (f *loopFinder) isDominated(n node, seen indexSet) bool {
	for i := f.lastWalk[n]; i > 0; i = f.walks[i-1].previousWalk {
		f.work++
		improvements := uint64(0)
		for j, other := range f.walkSets[(i-1)*len(seen):][:len(seen)] {
			improvements |= seen[j]&^other&f.infSets[j] | other&^seen[j]&f.finSets[j]
		}
		if improvements == 0 {
			return true
		}
	}
	return false
}

func (f *loopFinder) extractLoop(last int) []node {
	loop := []node{f.nodes[f.start]}
	for ; last > 0; last = f.walks[last].parent {
		loop = append(loop, f.nodes[f.walks[last].node])
	}
	slices.Reverse(loop)
	return loop
}
