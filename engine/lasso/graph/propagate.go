package graph

import (
	"context"
	"sync/atomic"

	"bmc/engine/explicit"
)

const (
	// maxRevisitCount is the largest number of states in one call of explicit.Search.Revisit.
	maxRevisitCount = 1 << 16
	// A fixed-point iteration is abandoned if it has more than freeRoundCount rounds, and they average fewer than
	// minRoundSize states. A small round costs as much as a full batch.
	freeRoundCount, minRoundSize = 1024, 16
)

// roundCounter measures a fixed-point iteration.
type roundCounter struct{ roundCount, stateCount int }

func (r *roundCounter) addRound(stateCount int) {
	r.roundCount++
	r.stateCount += stateCount
}

func (r *roundCounter) isInefficient() bool {
	return r.roundCount > freeRoundCount+r.stateCount/minRoundSize
}

// propagateMasks calls expand, which must expand the states ids. It adds to the masks of their successors, and tests
// whether they can stutter forever. previousMasks is nil unless they were expanded before.
func (c *emptinessCheck) propagateMasks(ids []explicit.StateID, previousMasks []stateMask, expand func() error) error {
	c.previousMasks = previousMasks
	if err := c.expandSources(ids, expand, c.updateTargets); err != nil {
		return err
	}
	buffers := c.buffers.Get().(*sinkBuffers)
	defer c.buffers.Put(buffers)
	for i, id := range ids {
		word, l := c.sourceWords.Items[i], c.sourceLabels.Items[i]
		c.words.Items[id] |= uint64(word & hasLoopEdgesFlag)
		c.hasLasso = c.hasLasso || buffers.effects.getEffect(c.automaton, word.getMask(), l).acceptsStuttering
		if c.fairness != nil && !c.hasFairBehavior {
			c.hasFairBehavior = c.fairnessCache.getEffect(c.fairness, startMask, l).acceptsStuttering
		}
	}
	// An effect that was computed after a cancellation may be incomplete.
	if err := context.Cause(c.ctx); err != nil || !c.automaton.isTooLarge.Load() {
		return err
	}
	return errUndecided
}

// updateTargets adds the effect of each transition to the word of its target.
func (c *emptinessCheck) updateTargets(t *explicit.Transitions, buffers *sinkBuffers) error {
	words, sourceWords := c.words.Items, c.sourceWords.Items[t.FirstSource:]
	// The cache misses overlap only in a loop without compare-and-swap.
	for _, id := range t.Targets {
		atomic.LoadUint64(&words[id])
	}
	staleIDs, staleMasks, hasBackEdge := buffers.ids[:0], buffers.masks[:0], false
	for i, id := range t.Targets {
		source, l := t.Sources[i], Label(t.Labels[i])
		e := buffers.effects.getEffect(c.automaton, sourceWords[source].getMask(), l)
		if e.isLoopEdge {
			sourceWords[source] |= hasLoopEdgesFlag
			if c.previousMasks != nil { // an edge is counted once
				e.isLoopEdge = !buffers.effects.getEffect(c.automaton, c.previousMasks[t.FirstSource+int(source)], l).isLoopEdge
			}
		}
		old := applyEffect(&words[id], e)
		hasBackEdge = hasBackEdge || e.isLoopEdge && old&isExpandedFlag != 0
		if old&isCurrentFlag != 0 && e.successors&^old.getMask() != 0 {
			staleIDs, staleMasks = append(staleIDs, id), append(staleMasks, old.getMask())
		}
	}
	if hasBackEdge && !c.hasBackEdge.Load() {
		c.hasBackEdge.Store(true)
	}
	buffers.ids, buffers.masks = staleIDs, staleMasks
	if len(staleIDs) > 0 {
		c.staleMu.Lock()
		defer c.staleMu.Unlock()
		c.staleIDs, c.staleMasks = append(c.staleIDs, staleIDs...), append(c.staleMasks, staleMasks...)
	}
	return nil
}

// applyEffect atomically updates the stateWord of the target of a transition, and returns its old value.
func applyEffect(target *uint64, e effect) stateWord {
	for {
		old := stateWord(atomic.LoadUint64(target))
		word := old | stateWord(e.successors)
		if word != old {
			word &^= isCurrentFlag
		}
		if e.isLoopEdge && word&inDegreeBits != inDegreeBits {
			word += inDegreeUnit
		}
		if word == old {
			return old
		}
		isSwapped := atomic.CompareAndSwapUint64(target, uint64(old), uint64(word))
		if isSwapped {
			return old
		}
	}
}

// revisitStaleStates propagates the masks until every expanded state is current, or there is a lasso.
func (c *emptinessCheck) revisitStaleStates() error {
	var rounds roundCounter
	for len(c.staleIDs) > 0 && !c.hasLasso {
		if rounds.isInefficient() {
			return errUndecided
		}
		count := min(len(c.staleIDs), maxRevisitCount)
		ids, masks := c.staleIDs[:count], c.staleMasks[:count]
		c.staleIDs, c.staleMasks = c.staleIDs[count:], c.staleMasks[count:]
		if err := c.propagateMasks(ids, masks, func() error { return c.search.Revisit(ids) }); err != nil {
			return err
		}
		rounds.addRound(count)
	}
	return nil
}
