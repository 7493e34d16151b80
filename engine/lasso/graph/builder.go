package graph

import (
	"cmp"
	"slices"
	"sync"

	"bmc/engine"
	"bmc/engine/explicit"
	"bmc/engine/explicit/storage"
)

// lassoSearchBytes estimates the memory that the search for a lasso needs for each node and each edge.
const lassoSearchBytes = 24

// builder is the explicit.TransitionSink that numbers the states in search order, and stores the edges between them.
type builder struct {
	labels *labelTable
	// mergesEdges is Source.HasParallelSteps.
	mergesEdges bool
	// nodesByID holds one plus the node of each explicit.StateID, or zero for a state outside the constraints.
	nodesByID *storage.Array[node]
	ends      *storage.Array[int]
	edges     *storage.Array[edge]
	// stutterLabels holds, for each expanded node, the label of a stuttering step. The workers write it.
	stutterLabels     *storage.Array[Label]
	lassoSearchMemory storage.Reservation

	// The last level has the nodes from levelStart up to nodeCount.
	depth                 int
	levelStart, nodeCount node
	initialCount          node
	// atomError is the evaluation error of an atom that has the highest precedence so far, or nil.
	atomError *atomError

	// The transitions from the states that are being expanded, whose targets are still StateIDs. pendingSources holds
	// their explicit.Transitions.Sources, and sourceCounts their number for each state.
	mu             sync.Mutex
	pendingEdges   *storage.Array[edge]
	pendingSources *storage.Array[uint32]
	pendingRuns    []edgeRun
	sourceCounts   *storage.Array[int]
}

// edgeRun is a range of builder.pendingEdges with one sequence number.
type edgeRun struct {
	sequence    explicit.Sequence
	firstSource int
	from, to    int
}

// atomError locates an evaluation error in an atom of a property: in the state with the given index in the level at
// sourceDepth or, unless target is explicit.NoState, on the step from there to target.
type atomError struct {
	property           int
	sourceDepth, index int
	target             explicit.StateID
}

func (e *atomError) getDepth() int {
	if e.target == explicit.NoState {
		return e.sourceDepth
	}
	return e.sourceDepth + 1
}

func newBuilder(labels *labelTable, mergesEdges bool, budget *engine.MemoryBudget) *builder {
	return &builder{
		labels: labels, mergesEdges: mergesEdges, depth: -1, lassoSearchMemory: storage.Reservation{Budget: budget},
		nodesByID: storage.NewArray[node](budget), ends: storage.NewArray[int](budget), edges: storage.NewArray[edge](budget),
		stutterLabels: storage.NewArray[Label](budget), pendingEdges: storage.NewArray[edge](budget),
		pendingSources: storage.NewArray[uint32](budget), sourceCounts: storage.NewArray[int](budget),
	}
}

func (b *builder) release() {
	b.nodesByID.Release()
	b.ends.Release()
	b.edges.Release()
	b.stutterLabels.Release()
	b.lassoSearchMemory.Release()
	b.pendingEdges.Release()
	b.pendingSources.Release()
	b.sourceCounts.Release()
}

// startSources prepares for the transitions from the next count nodes.
func (b *builder) startSources(count int) error {
	err := b.sourceCounts.Resize(count)
	clear(b.sourceCounts.Items)
	return err
}

func (b *builder) recordAtomError(e atomError) {
	if b.atomError == nil || cmp.Or(e.getDepth()-b.atomError.getDepth(), e.property-b.atomError.property) < 0 {
		b.atomError = &e
	}
}

// AddTransitions implements explicit.TransitionSink.
func (b *builder) AddTransitions(t *explicit.Transitions) error {
	if b.depth < 0 {
		return nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	from := len(b.pendingEdges.Items)
	if err := cmp.Or(b.pendingEdges.Resize(from+len(t.Targets)), b.pendingSources.Append(t.Sources...)); err != nil {
		return err
	}
	edges, sourceCounts := b.pendingEdges.Items[from:], b.sourceCounts.Items[t.FirstSource:]
	for i, id := range t.Targets {
		edges[i] = newEdge(node(id), Label(t.Labels[i]))
		sourceCounts[t.Sources[i]]++
	}
	b.pendingRuns = append(b.pendingRuns, edgeRun{t.Sequence, t.FirstSource, from, from + len(edges)})
	return nil
}

// AddLevel implements explicit.TransitionSink.
func (b *builder) AddLevel(ids []explicit.StateID) error {
	if len(ids) > 0 {
		if err := b.nodesByID.Resize(max(len(b.nodesByID.Items), int(slices.Max(ids))+1)); err != nil {
			return err
		}
	}
	for i, id := range ids {
		b.nodesByID.Items[id] = b.nodeCount + i + 1
	}
	if err := b.addPendingEdges(); err != nil {
		return err
	}
	b.depth, b.levelStart, b.nodeCount = b.depth+1, b.nodeCount, b.nodeCount+len(ids)
	if b.depth == 0 {
		b.initialCount = b.nodeCount
	}
	return b.lassoSearchMemory.Add(lassoSearchBytes * int64(len(ids)))
}

// addPendingEdges stores the pending edges, except those to a state that is not a node, and those with an atom error.
func (b *builder) addPendingEdges() error {
	oldCount := len(b.edges.Items)
	if err := cmp.Or(b.edges.Resize(oldCount+len(b.pendingEdges.Items)), b.ends.Grow(len(b.sourceCounts.Items))); err != nil {
		return err
	}
	sorted := b.edges.Items[oldCount:]
	b.sortPendingEdges(sorted)
	edges, nodesByID, start := b.edges.Items[:oldCount], b.nodesByID.Items, 0
	for index, end := range b.sourceCounts.Items {
		first := len(edges)
		for _, e := range sorted[start:end] {
			id := e.target()
			if id >= len(nodesByID) || nodesByID[id] == 0 {
				continue
			}
			if property := b.labels.infos[e.label()].failedProperty; property != noProperty {
				b.recordAtomError(atomError{property, b.depth, index, explicit.StateID(id)})
			} else {
				edges = append(edges, newEdge(nodesByID[id]-1, e.label()))
			}
		}
		if b.mergesEdges {
			count, err := b.mergeParallelEdges(edges[first:])
			if err != nil {
				return err
			}
			edges = edges[:first+count]
		}
		b.ends.Items, start = append(b.ends.Items, len(edges)), end
	}
	b.edges.Items, b.pendingRuns = edges, b.pendingRuns[:0]
	b.pendingEdges.Reset()
	b.pendingSources.Reset()
	return b.lassoSearchMemory.Add(lassoSearchBytes * int64(len(edges)-oldCount))
}

// sortPendingEdges writes the pending edges to sorted, by source and then in search order. It replaces each element of
// b.sourceCounts with the index after that source's last edge.
func (b *builder) sortPendingEdges(sorted []edge) {
	offset := 0
	for i, count := range b.sourceCounts.Items {
		b.sourceCounts.Items[i], offset = offset, offset+count
	}
	slices.SortStableFunc(b.pendingRuns, func(x, y edgeRun) int { return cmp.Compare(x.sequence, y.sequence) })
	for _, run := range b.pendingRuns {
		offsets, edges := b.sourceCounts.Items[run.firstSource:], b.pendingEdges.Items[run.from:run.to]
		for i, source := range b.pendingSources.Items[run.from:run.to] {
			sorted[offsets[source]] = edges[i]
			offsets[source]++
		}
	}
}

// mergeParallelEdges moves one edge for each target to the start of edges, with the union of the labels.
func (b *builder) mergeParallelEdges(edges []edge) (count int, err error) {
	slices.Sort(edges)
	for _, e := range edges {
		switch {
		case count == 0 || edges[count-1].target() != e.target():
			edges[count] = e
			count++
		case edges[count-1] != e:
			united, err := b.labels.unite(edges[count-1].label(), e.label())
			if err != nil {
				return 0, err
			}
			edges[count-1] = newEdge(e.target(), united)
		}
	}
	return count, nil
}

// findIDs returns the handles of the nodes. It scans all handles, which is cheaper than storing one for each node.
func (b *builder) findIDs(nodes []node) []explicit.StateID {
	positions, ids := map[node][]int{}, make([]explicit.StateID, len(nodes))
	for i, n := range nodes {
		positions[n] = append(positions[n], i)
	}
	for id, nodePlusOne := range b.nodesByID.Items {
		for _, i := range positions[nodePlusOne-1] {
			ids[i] = explicit.StateID(id)
		}
	}
	return ids
}
