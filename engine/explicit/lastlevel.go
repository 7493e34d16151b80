package explicit

// The states at the bound are never expanded, so only their count requires removing duplicates among them. In a growing
// state space they are most of the states. In a portfolio, a large last level is therefore
// checked as it is generated, duplicates included. A duplicate of an earlier level has passed the checks, so every
// failure that is found has the depth of the bound.

const (
	// The last level is omitted only if the one before it has at least one in maxOmittingRatio of all states.
	maxOmittingRatio = 10
	// omittedFlushSize is the number of states for one call of Worker.CheckTargets.
	omittedFlushSize = 1 << 11
)

func (s *Search) shouldOmitNextLevel() bool {
	size := int64(s.frontier.len())
	isSupported := s.workers[0].batch.worker.CheckTargets != nil && s.space.Sink == nil
	isAllowed := s.task.InPortfolio && !s.task.CountsStates && !s.task.Reduction.HasTrustedEntries()
	return isSupported && isAllowed && s.depth+1 == s.task.Bound && size >= int64(s.space.MinOmittingSize) && size*maxOmittingRatio >= s.visited.Len()
}

// checkTargets checks the pending transitions in place of their insertion.
func (b *Batch) checkTargets() error {
	t := &b.pending
	i, reason, err := b.worker.CheckTargets(t.States)
	if i >= 0 {
		b.stepFailure = selectFailure(b.stepFailure, b.newStepFailure(int(t.Sources[i]), t.States[i*b.width:][:b.width], reason))
	}
	return err
}
