package explicit

// A cluster runs a step as one process on each machine. The processes share nothing but files: they read the step, and
// each saves the results of its share of the jobs. Whatever has no result when they have ended is run again.

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"bmc/engine/disk"
)

const (
	stepName = "step"
	// A step of fewer than minClusterBatches batches takes less time than starting the tasks.
	minClusterBatches = 256
	// maxFailedAttempts is the number of consecutive runs of the tasks that may produce no result.
	maxFailedAttempts = 3
)

func (s *diskSearch) usesCluster(step *step) bool {
	return s.task.Disk.Cluster != nil && step.countStates() >= int64(minClusterBatches*max(s.space.MinBatchSize, 32))
}

// runOnCluster runs the tasks until step.PendingJobs is empty, or a job is aborted.
func (s *diskSearch) runOnCluster(step *step, results []*jobResult) error {
	for failedCount := 0; len(step.PendingJobs) > 0 && findAbortedJob(results) < 0; {
		if err := disk.SaveDocument(s.workspace, stepName, step); err != nil {
			return err
		}
		taskErr := s.task.Disk.Cluster.RunTasks(s.ctx)
		pendingJobs, err := s.loadResults(step, results)
		if err := cmp.Or(context.Cause(s.ctx), err); err != nil {
			return err
		}
		failedCount++
		if len(pendingJobs) < len(step.PendingJobs) {
			failedCount = 0
		}
		step.PendingJobs, taskErr = pendingJobs, cmp.Or(taskErr, errors.New("their results are not in the checkpoint directory"))
		if failedCount == maxFailedAttempts {
			return fmt.Errorf("%w: %w", disk.ErrCluster, taskErr)
		}
		if len(pendingJobs) > 0 && findAbortedJob(results) < 0 {
			s.task.Disk.Notify("running %d jobs of depth %d again: %v", len(pendingJobs), step.Manifest.Depth, taskErr)
		}
	}
	return nil
}

// runClusterTask runs this process's share of the saved step. It returns disk.ErrTaskDone if nothing went wrong.
func (s *diskSearch) runClusterTask() error {
	step, isFound, err := disk.LoadDocument[*step](s.workspace, stepName)
	if err != nil {
		return err
	}
	if !isFound {
		return fmt.Errorf("%w: %s has no step; every node must run the same build of bmc, and share that directory", disk.ErrUnusable, s.workspace.Path())
	}
	task, allJobs := s.task.Disk.ClusterTask, step.PendingJobs
	s.manifest, step.PendingJobs = step.Manifest, nil
	for i := task.Index; i < len(allJobs); i += task.Count {
		step.PendingJobs = append(step.PendingJobs, allJobs[i])
	}
	return cmp.Or(s.runJobs(step, make([]*jobResult, step.JobCount)), disk.ErrTaskDone)
}
