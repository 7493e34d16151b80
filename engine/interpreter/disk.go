package interpreter

import (
	"errors"
	"fmt"

	"bmc/engine/explicit"
	"bmc/engine/explicit/packing"
	"bmc/tla/eval"
)

const (
	// storeFraction is the part of the memory budget by which the value stores of all workers may grow on disk. The
	// garbage collector and the evaluators' caches need several times as much.
	storeFraction = 0.06
	// A smaller store would be replaced too often, and a larger one would only miss the processor's caches more often.
	minStoreGrowth, maxStoreGrowth = 1 << 20, 64 << 20
)

// newDiskWorker returns a worker that has a value store of its own. A store never frees a value, so the search replaces
// the worker when its store has grown, and only the files hold the states.
func (c searchConfig) newDiskWorker() explicit.Worker {
	sharedStore, model := c.model.Store, *c.model
	model.Store = sharedStore.Fork()
	c.model, c.packer, c.group = &model, packing.NewPacker(len(model.Vars)), c.group.WithStore(model.Store)
	worker := c.newSearchWorker()
	maxGrowth := int64(storeFraction*float64(c.task.Memory.Limit())) / int64(max(c.task.Workers, 1))
	worker.Codec = c.packer.NewCodec(model.Store, min(max(maxGrowth, minStoreGrowth), maxStoreGrowth))
	for _, function := range []*func(*explicit.Batch) error{&worker.Initialize, &worker.Check, &worker.Expand} {
		process := *function
		*function = func(b *explicit.Batch) error {
			err := process(b)
			// The caller restricts the symmetry group by this value, in the shared store.
			if orderErr, ok := errors.AsType[*eval.OrderError](err); ok {
				return &eval.OrderError{Detail: orderErr.Detail, Value: sharedStore.NewImporter(model.Store).Import(orderErr.Value)}
			}
			return err
		}
	}
	return worker
}

// computeFingerprint implements explicit.Space.ComputeFingerprint. An encoding refers to most names by their index.
func (c searchConfig) computeFingerprint() []byte {
	c.model.Store.Seal()
	return fmt.Appendf(nil, "%q %v", c.model.Store.ListSealedNames(), c.group.Classes())
}
