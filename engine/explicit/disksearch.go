package explicit

// The search on disk, with delayed duplicate detection (Stern and Dill, 1998; Korf, 2004). A level takes two steps. The
// expansion writes the successors of the frontier to files. The merge removes the duplicates among them and the states
// of earlier levels, checks the rest, and appends them to their partitions. A step is a set of jobs from files to files,
// each of which is safe to run twice. So the same files are the spill, the checkpoint and the data of a cluster.
//
// The levels have the same states as in memory, in another order. A failure has the same depth and rank, but may have
// another trace.

import (
	"cmp"
	"context"
	"math/bits"
	"slices"
	"sync"

	"bmc/engine"
	"bmc/engine/disk"
	"bmc/engine/explicit/partition"
	"bmc/internal/procmem"
)

const (
	// More partitions make each merge fit in a smaller table, and cost two more files to open for each level.
	minPartitionCount, partitionsPerWorker = 128, 4
	// bufferFraction is the part of the free memory for the tables and buffers of one search. The rest is for the
	// engine's workers, and for garbage.
	bufferFraction = 0.4
	// A worker needs minWorkerBytes of free memory, and has no use for buffers beyond maxBufferBytes.
	minWorkerBytes, maxBufferBytes = 16 << 20, 16 << 30
)

// manifest describes a search after the check of a level in which nothing failed. It is never modified.
type manifest struct {
	// Depth is that of the frontier, or -1 before the initial states.
	Depth        int
	Levels       []int64
	FrontierSize int64
	// The frontier of each partition lies between its start and its end.
	Starts, Ends []partition.Position
}

// diskFailure is a failure whose trace is the path to the state at Location and Depth, followed by Next if that is not
// empty.
type diskFailure struct {
	Reason
	Depth    int
	Location partition.Location
	Next     []uint64
}

// selectDiskFailure returns the failure of lower rank, and a if they are tied. Either may be nil.
func selectDiskFailure(a, b *diskFailure) *diskFailure {
	if a == nil || b != nil && b.Rank < a.Rank {
		return b
	}
	return a
}

// diskSearch is a search whose states are in a workspace of task.Disk.
type diskSearch struct {
	ctx       context.Context
	space     Space
	task      engine.Task
	workspace *disk.Workspace
	manifest  *manifest
	checkpointState

	workers []*diskWorker
	// bufferBytes limits the successor buffers and the table of each worker.
	bufferBytes int64
	// newWorkerMu serializes the calls of Space.NewWorker.
	newWorkerMu sync.Mutex
}

func runOnDisk(ctx context.Context, space Space, task engine.Task) (Result, error) {
	s := &diskSearch{ctx: ctx, space: space, task: task}
	s.divideMemory()
	defer s.releaseWorkers()
	workspace, isReplaced, err := task.Disk.OpenWorkspace(space.Name, space.ComputeFingerprint())
	if err != nil {
		return Result{}, err
	}
	s.workspace, s.manifest = workspace, s.newManifest()
	switch {
	case task.Disk.ClusterTask != nil:
		return Result{}, s.runClusterTask()
	case !task.Disk.IsCheckpoint():
		result, err := s.searchLevels()
		_ = workspace.Remove() // the directory is removed at the end of the check in any case
		return result, err
	case isReplaced:
		task.Disk.Notify("the encoding of states has changed, so the search starts again from depth 0")
	}
	if err := s.resume(); err != nil {
		return Result{}, err
	}
	result, err := s.searchLevels()
	if commitErr := s.commit(); commitErr != nil && err == nil {
		task.Disk.Notify("cannot save the last checkpoint: %v", commitErr)
	}
	return result, err
}

// divideMemory sets the number of workers and their buffers from the part of the budget that the process does not use.
func (s *diskSearch) divideMemory() {
	limit := s.task.Memory.Limit()
	freeBytes := max(limit-int64(procmem.MeasureResidentBytes()), limit/4)
	if s.task.InPortfolio {
		freeBytes /= 2 // another engine may search on disk too
	}
	s.task.Workers = int(max(min(int64(s.task.Workers), freeBytes/minWorkerBytes), 1))
	s.bufferBytes = min(int64(bufferFraction*float64(freeBytes))/int64(s.task.Workers), maxBufferBytes)
}

func (s *diskSearch) newManifest() *manifest {
	count := min(max(minPartitionCount, 1<<bits.Len(uint(partitionsPerWorker*s.countClusterWorkers()-1))), partition.MaxCount)
	return &manifest{Depth: -1, Starts: make([]partition.Position, count), Ends: make([]partition.Position, count)}
}

// countClusterWorkers returns the number of workers on all machines, if each has as many as this one.
func (s *diskSearch) countClusterWorkers() int {
	if cluster := s.task.Disk.Cluster; cluster != nil {
		return cluster.TaskCount() * s.task.Workers
	}
	return s.task.Workers
}

func (s *diskSearch) getFormat() partition.Format {
	format := partition.Format{KeyWidth: s.space.Width, Count: len(s.manifest.Ends)}
	if s.space.HasCodec {
		format.KeyWidth = partition.VariableWidth
	}
	if s.space.KeyWidth > 0 {
		format.StateWidth = format.KeyWidth
	}
	if s.space.KeyWidth > 0 && !s.space.HasCodec {
		format.KeyWidth = s.space.KeyWidth
	}
	return format
}

// searchLevels continues from s.manifest until a failure, the bound or an empty level.
func (s *diskSearch) searchLevels() (Result, error) {
	for bound := s.task.Bound; ; {
		m := s.manifest
		s.reportProgress()
		safeDepth := m.Depth
		if s.space.ExpandsLastLevel && m.FrontierSize > 0 {
			safeDepth--
		}
		s.task.Depths.MarkDepthSafe(min(safeDepth, bound))
		if isProved := m.Depth >= 0 && m.Depth <= bound && m.FrontierSize == 0; isProved || safeDepth >= bound {
			return Result{Proved: isProved, Levels: m.Levels[:min(len(m.Levels)-1, bound)+1]}, nil
		}
		next, failure, err := s.searchNextLevel()
		switch {
		case err != nil:
			return Result{Levels: m.Levels}, err
		case failure != nil:
			return s.buildFailureResult(next, failure)
		case next == m:
			return Result{Levels: m.Levels}, nil
		}
		s.manifest = next
		if err := s.finishLevel(); err != nil {
			return Result{Levels: next.Levels}, err
		}
	}
}

// searchNextLevel expands the frontier, and checks the resulting level. It returns s.manifest itself if the expansion
// has ended the search.
func (s *diskSearch) searchNextLevel() (*manifest, *diskFailure, error) {
	m := s.manifest
	step := s.newStep(expandStep)
	if err := s.startLevel(step); err != nil {
		return nil, nil, err
	}
	results, err := s.runStep(step)
	if err != nil {
		return nil, nil, err
	}
	expansion := mergeFailures(results)
	if failure := cmp.Or(expansion.AbortFailure, expansion.StateFailure); failure != nil {
		return m, failure, nil
	}
	s.task.Depths.MarkDepthSafe(m.Depth)
	if step.IsLastLevel {
		return m, nil, nil
	}
	step = s.newStep(mergeStep)
	for _, result := range results {
		step.SuccessorFiles = append(step.SuccessorFiles, result.Successors)
	}
	results, err = s.runStep(step)
	if err != nil {
		return nil, nil, err
	}
	next := &manifest{Depth: m.Depth + 1, Levels: m.Levels, Starts: m.Ends}
	for _, result := range results {
		next.Ends, next.FrontierSize = append(next.Ends, result.Ends...), next.FrontierSize+result.KeptCount
	}
	if next.FrontierSize > 0 || next.Depth == 0 {
		next.Levels = append(next.Levels, next.FrontierSize)
	}
	return next, selectDiskFailure(expansion.StepFailure, mergeFailures(results).StateFailure), nil
}

func (s *diskSearch) reportProgress() {
	s.task.Progress.Report(engine.Progress{States: s.manifest.countStates(), Levels: slices.Clip(s.manifest.Levels)})
}

// countStates returns the number of stored states, including dropped ones.
func (m *manifest) countStates() (count int64) {
	for _, end := range m.Ends {
		count += end.StateCount
	}
	return count
}

// buildFailureResult follows the links from the failure, which is in the files that m describes.
func (s *diskSearch) buildFailureResult(m *manifest, failure *diskFailure) (Result, error) {
	files := partition.Files{Format: s.getFormat(), Workspace: s.workspace}
	defer files.Close()
	states, location := make([][]uint64, failure.Depth+1), failure.Location
	for depth := range slices.Backward(states) {
		record, err := files.FindRecord(location, m.Ends[location.Partition])
		if err := cmp.Or(err, context.Cause(s.ctx)); err != nil {
			return Result{Levels: m.Levels}, err
		}
		states[depth], location = slices.Clone(record.State), record.Link.Parent()
	}
	if len(failure.Next) > 0 {
		states = append(states, failure.Next)
	}
	if len(states) == 0 {
		states = nil
	}
	return Result{Failure: &Failure{failure.Reason, states}, Levels: m.Levels}, nil
}
