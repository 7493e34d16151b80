package explicit

// A checkpoint is a manifest. The files only grow, so it stays valid while later levels are written. Within a long
// level, each job also saves its result, under a name that identifies everything that the job has read.

import (
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"bmc/engine"
	"bmc/engine/disk"
	"bmc/engine/explicit/partition"
)

const (
	manifestName = "manifest"
	// commitCostFactor times the duration of a commit must pass before the next, which bounds their part of the time.
	commitCostFactor = 10
	// minResultAge is the age of a level from which its jobs save their results.
	minResultAge = time.Second
	// syncWorkerCount files are synchronized at once, so that the file system can combine their commits.
	syncWorkerCount = 16
)

// checkpointState is the part of a diskSearch that decides when to save.
type checkpointState struct {
	// committed is the manifest from which a new process would resume.
	committed      *manifest
	commitTime     time.Time
	commitDuration time.Duration
	levelStartTime time.Time
	// mayHaveResults is true in the first level after a resumption.
	mayHaveResults bool
}

// resume loads the checkpoint, if there is one, and verifies all its files.
func (s *diskSearch) resume() error {
	saved, isFound, err := disk.LoadDocument[manifest](s.workspace, manifestName)
	if isFound {
		s.manifest = &saved
	}
	s.committed, s.commitTime, s.mayHaveResults = s.manifest, time.Now(), true
	if !isFound {
		return err
	}
	// An earlier verification says nothing about the files as they are now.
	step := s.newStep(verifyStep)
	if err := s.workspace.RemoveFiles(func(name string) bool { return strings.HasPrefix(name, step.getResultPrefix()) }); err != nil {
		return err
	}
	if _, err := s.runStep(step); err != nil {
		return err
	}
	s.task.Disk.Notify("resuming from the checkpoint at depth %d, with %s states", saved.Depth, humanize.Comma(saved.countStates()))
	return nil
}

// startLevel prepares for step, which is the expansion of s.manifest. It removes the files of every other level, because
// this level may overwrite the data to which they refer.
func (s *diskSearch) startLevel(step *step) error {
	s.levelStartTime = time.Now()
	if s.usesCluster(step) {
		if err := s.commit(); err != nil {
			return err
		}
	}
	if !s.mayHaveResults {
		return nil
	}
	return s.workspace.RemoveFiles(func(name string) bool { return isLevelFile(name) && !strings.Contains(name, step.LevelID) })
}

// finishLevel commits the new s.manifest if that is due, and removes the files that led to it.
func (s *diskSearch) finishLevel() error {
	// Saved results are removed below, so the commit must replace them.
	isDue := s.shouldSaveResults() || time.Since(s.commitTime) >= max(s.task.Disk.CheckpointInterval, commitCostFactor*s.commitDuration)
	if s.task.Disk.IsCheckpoint() && isDue {
		if err := s.commit(); err != nil {
			return err
		}
	}
	s.mayHaveResults = false
	return s.workspace.RemoveFiles(isLevelFile)
}

// shouldSaveResults reports whether the current level is long enough for its jobs to save their results.
func (s *diskSearch) shouldSaveResults() bool {
	return s.task.Disk.IsCheckpoint() && time.Since(s.levelStartTime) >= max(minResultAge, s.task.Disk.CheckpointInterval)
}

// commit makes s.manifest the checkpoint.
func (s *diskSearch) commit() error {
	if s.committed == s.manifest {
		return nil
	}
	startTime := time.Now()
	if err := s.syncPartitions(0, s.committed.Ends, s.manifest.Ends); err != nil {
		return err
	}
	if err := disk.SaveDocument(s.workspace, manifestName, s.manifest); err != nil {
		return err
	}
	s.committed, s.commitTime, s.commitDuration = s.manifest, time.Now(), time.Since(startTime)
	return nil
}

// syncPartitions makes durable each partition first+i for which newEnds[i] differs from oldEnds[i].
func (s *diskSearch) syncPartitions(first int, oldEnds, newEnds []partition.Position) error {
	return engine.RunParallel(len(newEnds), syncWorkerCount, func(i int) error {
		if newEnds[i] == oldEnds[i] {
			return nil
		}
		return partition.Sync(s.workspace, first+i)
	})
}

// saveResult makes the files of a job durable, and then its result.
func (s *diskSearch) saveResult(step *step, job int, result *jobResult) error {
	first, _ := step.getPartitions(job)
	if err := s.syncPartitions(first, step.Manifest.Ends[first:], result.Ends); err != nil {
		return err
	}
	if name := result.Successors.Name; name != "" {
		if err := s.workspace.SyncFile(name); err != nil {
			return err
		}
	}
	return disk.SaveDocument(s.workspace, step.getResultName(job), result)
}

// loadResults replaces each nil result that has been saved, and returns the jobs whose results are still nil.
func (s *diskSearch) loadResults(step *step, results []*jobResult) (pendingJobs []int, err error) {
	for job := range results {
		if results[job] != nil {
			continue
		}
		results[job], _, err = disk.LoadDocument[*jobResult](s.workspace, step.getResultName(job))
		if err != nil {
			return nil, err
		}
		if results[job] == nil {
			pendingJobs = append(pendingJobs, job)
		}
	}
	return pendingJobs, nil
}
