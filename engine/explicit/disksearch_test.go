package explicit

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"bmc/engine"
	"bmc/engine/disk"
)

var errInterrupted = errors.New("interrupted by the test")

// diskRun holds the arguments of one search of a testGraph on disk.
type diskRun struct {
	graph testGraph
	bound int
	// path is the checkpoint directory.
	path         string
	config       disk.Config
	memoryBytes  int64
	beforeExpand func(*Batch)
}

func (r diskRun) search(ctx context.Context, directory *disk.Directory) (Result, engine.Task, error) {
	space, task := r.graph.newSpace(r.beforeExpand), newTask(r.bound)
	space.Name, space.ComputeFingerprint = "test", func() []byte { return nil }
	task.Disk, task.DiskMode = directory, engine.OnDisk
	if r.memoryBytes > 0 {
		task.Memory, task.Workers = engine.NewMemoryBudget(r.memoryBytes), 1
	}
	result, err := Run(ctx, space, task)
	return result, task, err
}

func (r diskRun) searchWithCheckpoint(ctx context.Context) (Result, error) {
	directory := &disk.Directory{Config: r.config}
	defer directory.Close()
	if err := directory.OpenCheckpoint(r.path, disk.Identity{{Name: "graph"}}); err != nil {
		return Result{}, err
	}
	result, _, err := r.search(ctx, directory)
	return result, err
}

// requireReferenceResult allows any trace that is a behavior of the expected length.
func (r diskRun) requireReferenceResult(t *testing.T, actual Result, err error) {
	t.Helper()
	g, expected := r.graph, r.graph.runReferenceSearch(r.bound)
	if err != nil || actual.Proved != expected.Proved || !slices.Equal(actual.Levels, expected.Levels) || (actual.Failure == nil) != (expected.Failure == nil) {
		t.Fatalf("%+v to %d: actual %+v, %v; expected %+v", g, r.bound, actual, err, expected)
	}
	if expected.Failure == nil {
		return
	}
	states := actual.Failure.States
	if actual.Failure.Reason != expected.Failure.Reason || len(states) != len(expected.Failure.States) || states[0][1] != 0 {
		t.Fatalf("%+v to %d: actual %+v, expected %+v", g, r.bound, actual.Failure, expected.Failure)
	}
	for i, state := range states[1:] {
		if !slices.ContainsFunc(g.listSuccessors(states[i][1]), func(n uint64) bool { return n == state[1] || n&^g.symmetricBits == state[1] }) {
			t.Fatalf("%+v: state %d of %v is no successor", g, i+1, states)
		}
	}
	last := states[len(states)-1][1]
	isViolated := g.hasFeature(g.badState, last) || len(states) > 1 && g.hasFeature(g.badStep, states[len(states)-2][1]*g.size+last)
	hasFailed := map[Reason]bool{stepErrorReason: g.hasFeature(g.stepError, last), deadlockReason: g.hasFeature(g.deadlock, last), getViolationReason(last): isViolated}
	if !hasFailed[actual.Failure.Reason] {
		t.Fatalf("%+v: the trace of %+v does not fail", g, actual.Failure)
	}
}

func TestDiskSearchMatchesReferenceSearch(t *testing.T) {
	runs := []diskRun{
		{graph: testGraph{size: 1}}, {graph: testGraph{size: 30_000, badState: 20_011, dropped: 9, hasKeys: true}},
		// The successors of one partition do not fit in a table.
		{graph: testGraph{size: 100_000, dropped: 9, seed: 1}, memoryBytes: 100 << 10},
	}
	for seed := range uint64(30) {
		runs = append(runs, diskRun{graph: testGraph{
			size: 50 + seed*20, seed: seed, hasKeys: seed%11 < 4, symmetricBits: seed % 13 / 10 * 4,
			badState: seed % 2 * 101, badStep: seed % 3 * 211, stepError: seed % 5 * 307, deadlock: seed % 7 * 103, dropped: seed % 4 * 5,
		}})
	}
	directory := &disk.Directory{}
	defer directory.Close()
	if err := directory.CreateTemporary(""); err != nil {
		t.Fatal(err)
	}
	for _, r := range runs {
		for _, r.bound = range []int{0, 4, engine.Unbounded} {
			actual, task, err := r.search(t.Context(), directory)
			r.requireReferenceResult(t, actual, err)
			memoryTask := newTask(r.bound)
			if _, err := Run(t.Context(), r.graph.newSpace(nil), memoryTask); err != nil {
				t.Fatal(err)
			}
			if task.Depths.SafeDepth() != memoryTask.Depths.SafeDepth() || task.Memory.Reserved() != 0 {
				t.Fatalf("%+v: safe depth %d and %d bytes reserved, expected %d and 0", r, task.Depths.SafeDepth(), task.Memory.Reserved(), memoryTask.Depths.SafeDepth())
			}
		}
	}
	if entries, err := os.ReadDir(directory.Root.Path()); len(entries) > 0 || err != nil {
		t.Errorf("%v remain, %v", entries, err)
	}
}

func TestResumeAfterInterruptionsAndWithOtherBounds(t *testing.T) {
	r := diskRun{graph: testGraph{size: 3000, dropped: 9, seed: 1, deadlock: 1 << 40}, bound: engine.Unbounded, path: t.TempDir()}
	for _, stopDepth := range []int{3, 7} {
		ctx, cancel := context.WithCancelCause(t.Context())
		r.beforeExpand = func(b *Batch) {
			if b.Depth < 3 && stopDepth > 3 {
				t.Errorf("depth %d is expanded again", b.Depth)
			}
			if b.Depth == stopDepth {
				cancel(errInterrupted)
			}
		}
		if result, err := r.searchWithCheckpoint(ctx); !errors.Is(err, errInterrupted) || len(result.Levels) != stopDepth+1 {
			t.Fatalf("actual %+v, %v; expected an interruption at depth %d", result, err, stopDepth)
		}
	}
	r.beforeExpand = nil
	for _, r.bound = range []int{7, 2, 9, engine.Unbounded, engine.Unbounded, 5} {
		result, err := r.searchWithCheckpoint(t.Context())
		r.requireReferenceResult(t, result, err)
	}
}

func TestDamagedCheckpointNeverPasses(t *testing.T) {
	r := diskRun{graph: testGraph{size: 8}, bound: engine.Unbounded, path: t.TempDir()}
	result, err := r.searchWithCheckpoint(t.Context())
	r.requireReferenceResult(t, result, err)
	paths, _ := filepath.Glob(filepath.Join(r.path, "*", "search-*", "*"))
	if len(paths) < 3 {
		t.Fatalf("the checkpoint has only %v", paths)
	}
	for _, path := range paths {
		original, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		flipped := slices.Clone(original)
		flipped[len(flipped)-1] ^= 4
		for i, content := range [][]byte{flipped, original[:len(original)-8], original} {
			if err := os.WriteFile(path, content, 0o600); err != nil {
				t.Fatal(err)
			}
			if result, err := r.searchWithCheckpoint(t.Context()); errors.Is(err, disk.ErrDamaged) != (i < 2) || result.Proved != (i == 2) {
				t.Fatalf("version %d of %s: actual %+v, %v", i, path, result, err)
			}
		}
	}
}

func TestFullDiskEndsSearchAndKeepsCheckpoint(t *testing.T) {
	r := diskRun{graph: testGraph{size: 3000}, bound: engine.Unbounded, path: t.TempDir(), config: disk.Config{MaxBytes: 60_000}}
	if result, err := r.searchWithCheckpoint(t.Context()); !errors.Is(err, disk.ErrFull) || result.Proved || len(result.Levels) < 3 {
		t.Fatalf("actual %+v, %v; expected some levels and ErrFull", result, err)
	}
	r.config.MaxBytes = 0
	result, err := r.searchWithCheckpoint(t.Context())
	r.requireReferenceResult(t, result, err)
}

// testCluster runs its tasks in this process, one after the other.
type testCluster struct {
	run diskRun
	// shouldDie is called with the number of tasks that have started.
	shouldDie    func(startedCount int) bool
	startedCount int
}

func (*testCluster) TaskCount() int { return 2 }

func (c *testCluster) RunTasks(ctx context.Context) (taskErr error) {
	for index := range c.TaskCount() {
		c.startedCount++
		ctx, cancel := context.WithCancelCause(ctx)
		r, batchCount := c.run, new(atomic.Int64)
		r.config = disk.Config{ClusterTask: &disk.ClusterTask{Index: index, Count: c.TaskCount()}}
		if c.shouldDie(c.startedCount) {
			r.beforeExpand = func(*Batch) {
				if batchCount.Add(1) == 3 {
					cancel(errInterrupted)
				}
			}
		}
		if _, err := r.searchWithCheckpoint(ctx); !errors.Is(err, disk.ErrTaskDone) {
			taskErr = err
		}
		cancel(nil)
	}
	return taskErr
}

func TestClusterRunsDeadTasksAgain(t *testing.T) {
	r := diskRun{graph: testGraph{size: 1 << 30, dropped: 9, seed: 1}, bound: 11, path: t.TempDir()}
	// The failure is in the level at the bound, which the tasks generate.
	for r.graph.badState = 100_003; r.graph.runReferenceSearch(r.bound-1).Failure != nil || r.graph.runReferenceSearch(r.bound).Failure == nil; {
		r.graph.badState++
	}
	cluster, notices := &testCluster{run: r, shouldDie: func(startedCount int) bool { return startedCount == 1 }}, ""
	r.config = disk.Config{Cluster: cluster, OnNotice: func(message string) { notices += message }}
	result, err := r.searchWithCheckpoint(t.Context())
	r.requireReferenceResult(t, result, err)
	if !strings.Contains(notices, "again") || cluster.startedCount < 6 {
		t.Errorf("%d tasks started with the notices %q, expected a repeated step", cluster.startedCount, notices)
	}
}

func TestResumeKeepsFinishedJobs(t *testing.T) {
	r := diskRun{graph: testGraph{size: 1 << 30}, bound: 10, path: t.TempDir()}
	// The second task's start cancels the search, when the first has saved its half of a step.
	ctx, cancel := context.WithCancelCause(t.Context())
	r.config.Cluster = &testCluster{run: r, shouldDie: func(startedCount int) bool {
		if startedCount == 2 {
			cancel(errInterrupted)
		}
		return false
	}}
	interrupted, err := r.searchWithCheckpoint(ctx)
	if !errors.Is(err, errInterrupted) {
		t.Fatalf("actual %v, expected an interruption", err)
	}
	depth, expandedCount := len(interrupted.Levels)-1, new(atomic.Int64)
	r.config, r.beforeExpand = disk.Config{}, func(b *Batch) {
		if b.Depth == depth {
			expandedCount.Add(int64(b.Len()))
		}
	}
	r.config.Cluster = &testCluster{run: r, shouldDie: func(int) bool { return false }}
	result, err := r.searchWithCheckpoint(t.Context())
	r.requireReferenceResult(t, result, err)
	if count := expandedCount.Load(); count == 0 || count >= interrupted.Levels[depth] {
		t.Errorf("%d of %d states were expanded after the resumption, expected about half", count, interrupted.Levels[depth])
	}
}

func TestClusterStopsWithoutProgress(t *testing.T) {
	r := diskRun{graph: testGraph{size: 1 << 30}, bound: engine.Unbounded, path: t.TempDir()}
	r.config.Cluster = &testCluster{run: r, shouldDie: func(int) bool { return true }}
	if result, err := r.searchWithCheckpoint(t.Context()); !errors.Is(err, disk.ErrCluster) || !errors.Is(err, errInterrupted) || result.Proved {
		t.Errorf("actual %+v, %v; expected ErrCluster with the tasks' error", result, err)
	}
}
