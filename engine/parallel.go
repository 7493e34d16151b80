package engine

import "golang.org/x/sync/errgroup"

// RunParallel calls run for each job from 0 to jobCount-1, on at most workerCount goroutines at a time. It returns the
// first error, and converts a panic into one.
func RunParallel(jobCount, workerCount int, run func(job int) error) error {
	var group errgroup.Group
	group.SetLimit(max(workerCount, 1))
	for job := range jobCount {
		group.Go(func() error {
			return RunAndRecover(func() error { return run(job) })
		})
	}
	return group.Wait()
}
