package explicit

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"sync"
	"testing"

	"bmc/engine"
	"bmc/internal/throttle"
	"bmc/internal/wordhash"
)

// testGraph is a pseudo-random state space on the nodes 0..size-1. The state of node n is {source, n} if hasKeys is
// set, where source is the node that generated it and n is the key. Otherwise it is {n % 7, n}.
type testGraph struct {
	size, seed uint64
	hasKeys    bool
	// Canonicalize clears these bits of a node.
	symmetricBits uint64
	// Each feature applies to about one in this many nodes or steps, or to none if it is zero.
	badState, badStep, stepError, deadlock, dropped uint64
}

var stepErrorReason, deadlockReason = Reason{Rank: 0}, Reason{Rank: 3}

func (g testGraph) hashNode(salt, n uint64) uint64 {
	return wordhash.Sum([]uint64{g.seed, salt, n}) >> 20
}

func (g testGraph) hasFeature(period, n uint64) bool {
	return period != 0 && g.hashNode(period, n)%period == 0
}

func (g testGraph) listSuccessors(n uint64) []uint64 {
	if g.hasFeature(g.deadlock, n) {
		return nil
	}
	return []uint64{g.hashNode(1, n) % g.size, (n + 1) % g.size, g.hashNode(2, n) % g.size, n}
}

func (g testGraph) newState(source, n uint64) []uint64 {
	if g.hasKeys {
		return []uint64{source, n}
	}
	return []uint64{n % 7, n}
}

func getViolationReason(n uint64) Reason { return Reason{Rank: int(1 + n%2)} }

func (g testGraph) checkBatch(b *Batch) error {
	for i := range b.Len() {
		n := b.State(i)[1]
		if g.hasFeature(g.badState, n) {
			b.Fail(i, getViolationReason(n))
		}
		if g.hasFeature(g.dropped, n) {
			b.Drop(i)
		}
	}
	return nil
}

func (g testGraph) expandBatch(b *Batch) error {
	for i := range b.Len() {
		n := b.State(i)[1]
		if g.hasKeys && b.Labels()[i] != uint32(b.State(i)[0]) {
			return errors.New("the label and the state are from different transitions")
		}
		if g.hasFeature(g.stepError, n) {
			b.FailStep(i, nil, stepErrorReason)
		}
		if g.hasFeature(g.deadlock, n) {
			b.Fail(i, deadlockReason)
		}
		for _, next := range g.listSuccessors(n) {
			if g.hasFeature(g.badStep, n*g.size+next) {
				b.FailStep(i, g.newState(n, next), getViolationReason(next))
			}
			targets, sources := b.ReserveLabeled(1, uint32(n))
			copy(targets, g.newState(n, next))
			sources[0] = uint32(i)
		}
	}
	return nil
}

// newSpace returns the graph as a Space. beforeExpand, if not nil, is called before each batch is expanded.
func (g testGraph) newSpace(beforeExpand func(*Batch)) Space {
	worker := Worker{Check: g.checkBatch}
	worker.Initialize = func(b *Batch) error {
		b.Emit(0, g.newState(0, 0))
		b.Emit(0, g.newState(0, 0))
		return nil
	}
	worker.Expand = func(b *Batch) error {
		if beforeExpand != nil {
			beforeExpand(b)
		}
		return g.expandBatch(b)
	}
	worker.Canonicalize = func(states []uint64) error {
		for state := range slices.Chunk(states, 2) {
			copy(state, g.newState(state[0], state[1]&^g.symmetricBits))
		}
		return nil
	}
	worker.ComputeKeys = func(keys, states []uint64, _ int) error {
		for i := range keys {
			keys[i] = states[2*i+1]
		}
		return nil
	}
	space := Space{Width: 2, HasLabels: g.hasKeys, ExpandsLastLevel: g.deadlock != 0, NewWorker: func() (Worker, error) { return worker, nil }}
	if g.hasKeys {
		space.KeyWidth = 1
	}
	return space
}

// runReferenceSearch is a sequential breadth-first search.
func (g testGraph) runReferenceSearch(bound int) (result Result) {
	paths := map[uint64][][]uint64{}
	var level []uint64
	recordFailure := func(reason Reason, path [][]uint64) {
		if result.Failure == nil || reason.Rank < result.Failure.Rank {
			result.Failure = &Failure{reason, path}
		}
	}
	visitNode := func(source, n uint64) {
		if paths[n] != nil {
			return
		}
		paths[n] = append(slices.Clip(paths[source]), g.newState(source, n))
		if g.hasFeature(g.badState, n) {
			recordFailure(getViolationReason(n), paths[n])
		}
		if !g.hasFeature(g.dropped, n) {
			level = append(level, n)
		}
	}
	visitNode(0, 0)
	for depth := 0; ; depth++ {
		if len(level) > 0 || depth == 0 {
			result.Levels = append(result.Levels, int64(len(level)))
		}
		for _, n := range level {
			if g.hasFeature(g.deadlock, n) {
				recordFailure(deadlockReason, paths[n])
			}
		}
		if result.Failure != nil || len(level) == 0 || depth == bound {
			result.Proved = result.Failure == nil && len(level) == 0
			return result
		}
		sources := level
		level = nil
		for _, n := range sources {
			if g.hasFeature(g.stepError, n) {
				recordFailure(stepErrorReason, paths[n])
			}
			for _, next := range g.listSuccessors(n) {
				if g.hasFeature(g.badStep, n*g.size+next) {
					recordFailure(getViolationReason(next), append(slices.Clip(paths[n]), g.newState(n, next)))
				}
				visitNode(n, next&^g.symmetricBits)
			}
		}
	}
}

func newTask(bound int) engine.Task {
	return engine.Task{Bound: bound, Workers: 4, Depths: new(engine.DepthTracker), Memory: engine.NewMemoryBudget(1 << 30)}
}

func TestMatchesReferenceSearch(t *testing.T) {
	graphs := []testGraph{{size: 1}, {size: 120_000}, {size: 50_000, badState: 20_011, dropped: 9}, {size: 80_000, badState: 40_009, hasKeys: true}}
	for seed := range uint64(150) {
		graphs = append(graphs, testGraph{
			size: 50 + seed*20, seed: seed, hasKeys: seed%11 < 4, symmetricBits: seed % 13 / 10 * 4,
			badState: seed % 2 * 101, badStep: seed % 3 * 211, stepError: seed % 5 * 307, deadlock: seed % 7 * 103, dropped: seed % 4 * 5,
		})
	}
	for _, g := range graphs {
		for _, bound := range []int{0, 4, engine.Unbounded} {
			expected := g.runReferenceSearch(bound)
			expectedDepth := bound
			if f := expected.Failure; f != nil && f.Reason == stepErrorReason {
				expectedDepth = len(f.States) - 1
			} else if f != nil {
				expectedDepth = len(f.States) - 2
			}
			for name, newSet := range map[string]func(context.Context, SetConfig) VisitedSet{"compact": nil, "hash": NewHashSet, "deferred": newDeferredSet} {
				space, task := g.newSpace(nil), newTask(bound)
				space.NewVisitedSet = newSet
				actual, err := Run(t.Context(), space, task)
				if err != nil || !reflect.DeepEqual(actual, expected) {
					t.Fatalf("%s set, %+v to %d: actual %+v %+v, %v; expected %+v %+v", name, g, bound, actual, actual.Failure, err, expected, expected.Failure)
				}
				if !actual.Proved && task.Depths.SafeDepth() != expectedDepth || task.Memory.Reserved() != 0 {
					t.Fatalf("%s set, %+v to %d: safe depth %d and %d bytes reserved, expected %d and 0", name, g, bound, task.Depths.SafeDepth(), task.Memory.Reserved(), expectedDepth)
				}
			}
		}
	}
}

// recordingSink records the targets of each source's transitions.
type recordingSink struct {
	mu      sync.Mutex
	level   []StateID
	targets map[StateID][]StateID
}

func (r *recordingSink) AddTransitions(t *Transitions) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for i := 0; i < len(t.Targets) && r.level != nil; i++ {
		source := r.level[t.FirstSource+int(t.Sources[i])]
		r.targets[source] = append(r.targets[source], t.Targets[i])
	}
	return nil
}

func (r *recordingSink) AddLevel(ids []StateID) error {
	r.level = slices.Clone(ids)
	return nil
}

func TestSinkReceivesEveryTransition(t *testing.T) {
	g, sink := testGraph{size: 30_000, dropped: 9, seed: 1}, &recordingSink{targets: map[StateID][]StateID{}}
	space := g.newSpace(nil)
	space.Sink = sink
	s := NewSearch(t.Context(), space, newTask(engine.Unbounded))
	defer s.Release()
	for !s.isDone {
		if err := s.Step(); err != nil {
			t.Fatal(err)
		}
	}
	expectedCount := 0
	for _, count := range g.runReferenceSearch(engine.Unbounded).Levels {
		expectedCount += int(count)
	}
	if len(sink.targets) != expectedCount || expectedCount < 1000 {
		t.Fatalf("%d sources, expected %d", len(sink.targets), expectedCount)
	}
	for source, targets := range sink.targets {
		states, err := s.LoadStates(append(targets, source))
		if err != nil {
			t.Fatal(err)
		}
		n := states[len(targets)][1]
		if !slices.EqualFunc(states[:len(targets)], g.listSuccessors(n), func(state []uint64, next uint64) bool { return state[1] == next }) {
			t.Fatalf("node %d has the targets %v, expected %v", n, states[:len(targets)], g.listSuccessors(n))
		}
	}
}

func TestMemoryLimit(t *testing.T) {
	task := newTask(engine.Unbounded)
	task.Memory = engine.NewMemoryBudget(1 << 20)
	result, err := Run(t.Context(), testGraph{size: 1 << 40}.newSpace(nil), task)
	if !errors.Is(err, engine.ErrMemory) || result.Proved || len(result.Levels) != task.Depths.SafeDepth()+1 || task.Memory.Reserved() != 0 {
		t.Fatalf("actual %+v, %v, safe depth %d, %d bytes reserved", result, err, task.Depths.SafeDepth(), task.Memory.Reserved())
	}
}

func TestPauseResumeAndCancel(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	task := newTask(engine.Unbounded)
	task.Workers, task.Limiter, task.Progress = 1, throttle.NewWorkerLimiter(1), &engine.ProgressTracker{}
	pausedDepths, errCanceled := make(chan int), errors.New("canceled by the test")
	go func() {
		for depth := range pausedDepths {
			if progress := task.Progress.Latest(); len(progress.Levels) != depth+1 || progress.States == 0 {
				t.Errorf("at depth %d: %+v", depth, progress)
			}
			if depth == 3 {
				cancel(errCanceled)
				return
			}
			task.Limiter.SetWorkers(1)
		}
	}()
	space := testGraph{size: 1 << 40}.newSpace(func(b *Batch) {
		task.Limiter.SetWorkers(0)
		pausedDepths <- b.Depth
	})
	if result, err := Run(ctx, space, task); !errors.Is(err, errCanceled) || len(result.Levels) != 4 {
		t.Fatalf("actual %+v, %v; expected 4 levels and the cancellation", result, err)
	}
}

func TestAbort(t *testing.T) {
	task := newTask(engine.Unbounded)
	result, err := Run(t.Context(), testGraph{size: 1 << 40}.newSpace(func(b *Batch) {
		if b.Depth == 5 {
			b.Abort(0, nil, Reason{Rank: 9})
		}
	}), task)
	if f := result.Failure; err != nil || f == nil || f.Rank != 9 || len(f.States) != 6 || task.Depths.SafeDepth() != 5 {
		t.Fatalf("actual %+v, %v; expected a failure of rank 9 after 6 states", result, err)
	}
}

func TestWorkerPanic(t *testing.T) {
	_, err := Run(t.Context(), testGraph{size: 1 << 40}.newSpace(func(b *Batch) {
		if b.FirstIndex > 20_000 {
			panic("injected")
		}
	}), newTask(engine.Unbounded))
	if !errors.Is(err, engine.ErrInternal) {
		t.Fatalf("actual %v, expected ErrInternal", err)
	}
}
