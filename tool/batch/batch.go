// Package batch runs many checks in parallel.
package batch

import (
	"sync"

	"bmc/bmc"
	"bmc/engine"
)

// Progress receives the number of a batch's jobs that have finished. Calls never overlap.
type Progress func(done, total int)

// Map calls job for each item, several at a time, and returns the results in the order of items. Each job gets opts
// with its share of the workers. progress may be nil. A panic in a job is raised again on the caller's goroutine.
func Map[Item, Result any](items []Item, opts bmc.Options, progress Progress, job func(Item, bmc.Options) Result) []Result {
	workerCount := opts.WorkerCount()
	parallelJobCount := max(1, min(len(items), workerCount))
	// Twice the even share keeps the cores busy while the last long job runs alone.
	opts.Workers = min(workerCount, 2*workerCount/parallelJobCount)
	counter := progressCounter{total: len(items), progress: progress}
	opts.Output, opts.Progress = nil, func(bmc.Progress) { counter.addFinished(0) }

	results := make([]Result, len(items))
	err := engine.RunParallel(len(items), parallelJobCount, func(i int) error {
		defer counter.addFinished(1)
		results[i] = job(items[i], opts)
		return nil
	})
	if err != nil {
		panic(err)
	}
	return results
}

type progressCounter struct {
	mu          sync.Mutex
	done, total int
	progress    Progress
}

func (c *progressCounter) addFinished(count int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.done += count
	if c.progress != nil {
		c.progress(c.done, c.total)
	}
}
