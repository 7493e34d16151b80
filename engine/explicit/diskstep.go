package explicit

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"bmc/engine"
	"bmc/engine/explicit/partition"
)

const (
	// A step has jobsPerWorker jobs for each worker, so that they finish together, unless the jobs would then have
	// fewer than minJobStates states. It has more if they would exceed maxJobStates, which bounds the work that is lost
	// when a process dies.
	jobsPerWorker, minJobStates, maxJobStates = 4, 1 << 11, 1 << 22
	// workerPollInterval is the time between two tests of whether a paused worker may continue.
	workerPollInterval = 2 * time.Millisecond

	successorsPrefix, resultPrefix = "successors-", "result-"
)

// isLevelFile reports whether the named file is needed for one level only.
func isLevelFile(name string) bool {
	return strings.HasPrefix(name, successorsPrefix) || strings.HasPrefix(name, resultPrefix)
}

type stepKind int

const (
	expandStep stepKind = iota
	mergeStep
	// verifyStep reads all files of a checkpoint.
	verifyStep
)

// step is a set of jobs, each for a range of partitions. A cluster's tasks read it from a file.
type step struct {
	Kind     stepKind
	Manifest *manifest
	// LevelID is a digest of the fields that the two steps of a level share.
	LevelID     string
	JobCount    int
	IsLastLevel bool
	// SuccessorFiles is the input of a merge.
	SuccessorFiles []partition.SuccessorFile
	// PendingJobs lists the jobs that have no result.
	PendingJobs []int
}

// jobResult is what a job adds to the files that it writes.
type jobResult struct {
	// Successors is the output of an expansion.
	Successors partition.SuccessorFile
	// Ends holds the positions after a merge, and KeptCount is the number of its new states that are not dropped.
	Ends      []partition.Position
	KeptCount int64
	// The best failures from Batch.Fail, Batch.FailStep and Batch.Abort.
	StateFailure, StepFailure, AbortFailure *diskFailure
}

// mergeFailures returns a result with the best failure of each kind. A result is nil if its step was aborted.
func mergeFailures(results []*jobResult) (merged jobResult) {
	for _, result := range results {
		if result != nil {
			merged.addFailures(result.StateFailure, result.StepFailure, result.AbortFailure)
		}
	}
	return merged
}

func (r *jobResult) addFailures(stateFailure, stepFailure, abortFailure *diskFailure) {
	r.StateFailure = selectDiskFailure(r.StateFailure, stateFailure)
	r.StepFailure = selectDiskFailure(r.StepFailure, stepFailure)
	r.AbortFailure = selectDiskFailure(r.AbortFailure, abortFailure)
}

func (s *diskSearch) newStep(kind stepKind) *step {
	m := s.manifest
	step := &step{Kind: kind, Manifest: m, IsLastLevel: m.Depth >= s.task.Bound}
	// A merge reads the keys of all levels, so a narrow level still needs several jobs.
	size := max(step.countStates(), m.countStates()/int64(len(m.Ends)))
	jobCount := max(min(size/minJobStates, int64(jobsPerWorker*s.countClusterWorkers())), size/maxJobStates, 1)
	step.JobCount = int(min(jobCount, int64(len(m.Ends))))
	if s.task.Disk.IsCheckpoint() {
		digest := sha256.Sum256(fmt.Append(nil, m.Depth, m.Starts, m.Ends, step.JobCount, step.IsLastLevel))
		step.LevelID = fmt.Sprintf("%x-", digest[:8])
	}
	return step
}

// countStates returns the number of states from which the step starts.
func (s *step) countStates() int64 {
	if s.Kind == verifyStep {
		return s.Manifest.countStates()
	}
	return s.Manifest.FrontierSize
}

// getPartitions returns the partitions of a job, from first up to end.
func (s *step) getPartitions(job int) (first, end int) {
	count := len(s.Manifest.Ends)
	return job * count / s.JobCount, (job + 1) * count / s.JobCount
}

func (s *step) getResultPrefix() string { return fmt.Sprintf("%s%d-", resultPrefix, s.Kind) }

func (s *step) getResultName(job int) string {
	return fmt.Sprintf("%s%s%d", s.getResultPrefix(), s.LevelID, job)
}

func (s *step) getSuccessorsName(job int) string {
	return fmt.Sprintf("%s%s%d", successorsPrefix, s.LevelID, job)
}

// runStep returns the result of each job. If one has an AbortFailure, the others may be nil or incomplete.
func (s *diskSearch) runStep(step *step) (results []*jobResult, err error) {
	results = make([]*jobResult, step.JobCount)
	for job := range results {
		step.PendingJobs = append(step.PendingJobs, job)
	}
	if s.mayHaveResults {
		step.PendingJobs, err = s.loadResults(step, results)
	}
	if err == nil && s.usesCluster(step) {
		err = s.runOnCluster(step, results)
	}
	if err != nil {
		return nil, err
	}
	if job := findAbortedJob(results); job >= 0 {
		// The engine collects more data about an abort than a result holds, so this process must see it too.
		step.PendingJobs = []int{job}
	}
	return results, s.runJobs(step, results)
}

func findAbortedJob(results []*jobResult) int {
	return slices.IndexFunc(results, func(r *jobResult) bool { return r != nil && r.AbortFailure != nil })
}

// stepRun is the state that the workers of one process share during a step.
type stepRun struct {
	*step
	ctx          context.Context
	task         engine.Task
	nextJob      atomic.Int64
	runningCount atomic.Int64
	isAborted    atomic.Bool
}

// runJobs runs step.PendingJobs in this process, and sets their results.
func (s *diskSearch) runJobs(step *step, results []*jobResult) error {
	workerCount := min(s.task.Workers, len(step.PendingJobs))
	for len(s.workers) < workerCount {
		s.workers = append(s.workers, s.newDiskWorker())
	}
	group, ctx := errgroup.WithContext(s.ctx)
	run := &stepRun{step: step, ctx: ctx, task: s.task}
	for _, worker := range s.workers[:workerCount] {
		group.Go(func() error {
			return engine.RunAndRecover(func() error { return s.runPendingJobs(run, worker, results) })
		})
	}
	return group.Wait()
}

func (s *diskSearch) runPendingJobs(run *stepRun, worker *diskWorker, results []*jobResult) error {
	run.runningCount.Add(1)
	defer run.runningCount.Add(-1)
	for index := run.nextJob.Add(1) - 1; index < int64(len(run.PendingJobs)); index = run.nextJob.Add(1) - 1 {
		job := run.PendingJobs[index]
		result, err := worker.runJob(run, job)
		if err != nil {
			return err
		}
		results[job] = result
		// After an abort, the engine has skipped states of the other jobs.
		isValid := result.AbortFailure != nil || !run.isAborted.Load()
		isWorthSaving := run.Kind != verifyStep && s.committed == s.manifest && s.shouldSaveResults()
		if isValid && (isWorthSaving || s.task.Disk.ClusterTask != nil) {
			if err := s.saveResult(run.step, job, result); err != nil {
				return err
			}
		}
	}
	return nil
}

// waitUntilRunnable blocks while more workers are running than the task allows, and returns the cause of a cancellation.
func (r *stepRun) waitUntilRunnable() error {
	for {
		if err := r.task.WaitUntilRunnable(r.ctx); err != nil {
			return err
		}
		if r.runningCount.Load() <= int64(r.task.AllowedWorkers()) {
			return nil
		}
		r.runningCount.Add(-1)
		for !r.tryResume() && r.ctx.Err() == nil {
			time.Sleep(workerPollInterval)
		}
	}
}

// tryResume counts one more running worker, if the task allows that or is paused.
func (r *stepRun) tryResume() bool {
	count := r.runningCount.Load()
	return count < int64(max(r.task.AllowedWorkers(), 1)) && r.runningCount.CompareAndSwap(count, count+1)
}
