package explicit

import "cmp"

// Revisit expands states again that an earlier Step has expanded below the bound, so that a Sink need not store their
// transitions. The workers and the Sink see them as a level, in which the index of a state is its index in ids.
// Batch.Depth and Batch.Labels are meaningless, and failures are ignored.
func (s *Search) Revisit(ids []StateID) error {
	level, depth := s.frontier, s.depth
	s.frontier, s.depth = newFrontier(s.task.Memory), 0
	defer func() {
		s.frontier.release()
		s.frontier, s.depth = level, depth
	}()
	if err := cmp.Or(s.frontier.ids.Append(ids...), s.frontier.labels.Resize(len(ids))); err != nil {
		return err
	}
	p := s.newPass(&phase{getFunction: s.expandPhase.getFunction, lastBatchTime: s.expandPhase.lastBatchTime})
	defer func() { s.firstSequence += Sequence(p.batchCount) * sequencesPerBatch }()
	return p.run()
}

// ReserveWithLabels is Reserve for transitions that each have their own label. It requires Space.HasLabels.
func (b *Batch) ReserveWithLabels(count int) (targets []uint64, sources, labels []uint32) {
	targets, sources = b.ReserveLabeled(count, 0)
	return targets, sources, b.pending.Labels[len(b.pending.Labels)-count:]
}
