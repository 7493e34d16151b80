package explicit

import (
	"cmp"

	"bmc/engine"
	"bmc/engine/explicit/storage"
	"bmc/internal/bitset"
)

// frontier is the current level in search order. It holds handles, and the VisitedSet holds the states.
type frontier struct {
	ids *storage.Array[StateID]
	// labels is parallel to ids if the space has labels, and otherwise empty. It holds that of each first transition.
	labels *storage.Array[uint32]
}

func newFrontier(budget *engine.MemoryBudget) frontier {
	return frontier{storage.NewArray[StateID](budget), storage.NewArray[uint32](budget)}
}

func (f frontier) len() int { return len(f.ids.Items) }

func (f frontier) reset() {
	f.ids.Reset()
	f.labels.Reset()
}

func (f frontier) release() {
	f.ids.Release()
	f.labels.Release()
}

func (f frontier) appendTargets(t *Transitions) error {
	return cmp.Or(f.ids.Append(t.Targets...), f.labels.Append(t.Labels...))
}

// remove removes the states at the given indices.
func (f frontier) remove(indices bitset.Set[int]) {
	f.ids.Items, f.labels.Items = removeAt(f.ids.Items, indices), removeAt(f.labels.Items, indices)
}

func removeAt[T any](items []T, indices bitset.Set[int]) []T {
	count := 0
	for i, item := range items {
		items[count] = item
		count += int(^indices[i/64] >> (i % 64) & 1)
	}
	return items[:count]
}
