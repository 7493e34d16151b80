package graph

// The search for an accepting cycle among the loop edges of an emptinessCheck. A state to which no loop edge leads is
// on no cycle, so such states are removed one after another, as in a topological sort (Kahn, 1962). That needs only a
// counter for each state, and removes all of them if the protocol terminates. Only the loop edges between the
// remaining states are stored.

import (
	"context"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"bmc/engine/explicit"
	"bmc/engine/explicit/storage"
)

// saturatedDegree is the in-degree of a state that has too many loop edges to count, and is never removed.
const saturatedDegree = math.MaxUint32

// searchLoops sets c.hasLasso if the expanded states have a lasso.
func (c *emptinessCheck) searchLoops() error {
	if err := c.revisitStaleStates(); err != nil || c.hasLasso || !c.hasBackEdge.Load() {
		return err
	}
	ids := storage.NewArray[explicit.StateID](c.task.Memory)
	defer ids.Release()
	if err := c.listCycleCandidates(ids); err != nil || len(ids.Items) == 0 {
		return err
	}
	defer c.resetBuilder()
	if err := c.storeLoopEdges(ids.Items); err != nil {
		return err
	}
	c.computeAcceptanceSets()
	loopGraph := c.getDigraph()
	for _, whole := range c.findComponents(&loopGraph, nil, func(edge) bool { return true }) {
		for i, state := range c.automaton.states {
			hasStem := func(part *component) bool {
				return slices.ContainsFunc(part.nodes, func(n node) bool { return c.words.Items[ids.Items[n]]>>i&1 != 0 })
			}
			if state.isRecurrent && hasStem(whole) && slices.ContainsFunc(c.appendAccepting(nil, whole, state.acceptance), hasStem) {
				c.hasLasso = true
				return nil
			}
		}
	}
	return context.Cause(c.ctx)
}

func (c *emptinessCheck) resetBuilder() {
	c.builder.release()
	c.builder, c.storesEdges = newBuilder(c.labels, c.source.HasParallelSteps, c.task.Memory), false
}

// listCycleCandidates appends to candidates a superset of the states that are on a cycle of loop edges.
func (c *emptinessCheck) listCycleCandidates(candidates *storage.Array[explicit.StateID]) error {
	// A degree is zero for a state that has no loop edges, or that is removed or in removable.
	degrees, removable := storage.NewArray[uint32](c.task.Memory), storage.NewArray[explicit.StateID](c.task.Memory)
	defer degrees.Release()
	defer removable.Release()
	if err := degrees.Resize(len(c.words.Items)); err != nil {
		return err
	}
	for id, word := range c.words.Items {
		switch inDegree := stateWord(word) & inDegreeBits; {
		case stateWord(word)&hasLoopEdgesFlag == 0:
		case inDegree == inDegreeBits:
			degrees.Items[id] = saturatedDegree
		case inDegree > 0:
			degrees.Items[id] = uint32(inDegree / inDegreeUnit)
		default:
			if err := removable.Append(explicit.StateID(id)); err != nil {
				return err
			}
		}
	}
	if err := c.removeStates(removable, degrees.Items); err != nil {
		return err
	}
	for id, degree := range degrees.Items {
		if degree > 0 {
			if err := candidates.Append(explicit.StateID(id)); err != nil {
				return err
			}
		}
	}
	return nil
}

// removeStates subtracts the loop edges of the removable states from degrees, and continues with each state whose degree
// becomes zero.
func (c *emptinessCheck) removeStates(removable *storage.Array[explicit.StateID], degrees []uint32) error {
	var mu sync.Mutex
	decrementTargets := func(t *explicit.Transitions, buffers *sinkBuffers) error {
		for _, id := range t.Targets { // overlaps the cache misses
			atomic.LoadUint32(&degrees[id])
		}
		buffers.ids = buffers.ids[:0]
		for i, id := range t.Targets {
			degree := atomic.LoadUint32(&degrees[id])
			if degree == 0 || degree == saturatedDegree || !c.isLoopEdge(t, i, buffers) {
				continue
			}
			degree = atomic.AddUint32(&degrees[id], ^uint32(0))
			if degree == 0 {
				buffers.ids = append(buffers.ids, id)
			}
		}
		mu.Lock()
		defer mu.Unlock()
		return removable.Append(buffers.ids...)
	}
	var ids []explicit.StateID
	for rounds := (roundCounter{}); len(removable.Items) > 0 && !rounds.isInefficient(); rounds.addRound(len(ids)) {
		restCount := max(0, len(removable.Items)-maxRevisitCount)
		ids, removable.Items = append(ids[:0], removable.Items[restCount:]...), removable.Items[:restCount]
		if err := c.revisitSources(ids, decrementTargets); err != nil {
			return err
		}
	}
	return nil
}

func (c *emptinessCheck) revisitSources(ids []explicit.StateID, visit func(*explicit.Transitions, *sinkBuffers) error) error {
	return c.expandSources(ids, func() error { return c.search.Revisit(ids) }, visit)
}

func (c *emptinessCheck) isLoopEdge(t *explicit.Transitions, i int, buffers *sinkBuffers) bool {
	states := c.sourceWords.Items[t.FirstSource+int(t.Sources[i])].getMask()
	return buffers.effects.getEffect(c.automaton, states, Label(t.Labels[i])).isLoopEdge
}

// storeLoopEdges builds the graph whose node n is ids[n], with the loop edges between those states.
func (c *emptinessCheck) storeLoopEdges(ids []explicit.StateID) error {
	if err := c.builder.AddLevel(ids); err != nil {
		return err
	}
	addLoopEdges := func(t *explicit.Transitions, buffers *sinkBuffers) error {
		kept := &buffers.edges
		*kept = explicit.Transitions{Sequence: t.Sequence, FirstSource: t.FirstSource, Sources: kept.Sources[:0], Labels: kept.Labels[:0], Targets: kept.Targets[:0]}
		for i, id := range t.Targets {
			if c.isLoopEdge(t, i, buffers) {
				kept.Sources, kept.Labels, kept.Targets = append(kept.Sources, t.Sources[i]), append(kept.Labels, t.Labels[i]), append(kept.Targets, id)
			}
		}
		return c.builder.AddTransitions(kept)
	}
	c.storesEdges = true
	for chunk := range slices.Chunk(ids, maxRevisitCount) {
		if err := c.startSources(len(chunk)); err != nil {
			return err
		}
		if err := c.revisitSources(chunk, addLoopEdges); err != nil {
			return err
		}
		if err := c.addPendingEdges(); err != nil {
			return err
		}
	}
	return nil
}
