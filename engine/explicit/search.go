package explicit

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"bmc/engine"
	"bmc/internal/bitset"
)

// minBackgroundLogSize is the smallest frontier whose logging justifies a goroutine.
const minBackgroundLogSize = 1 << 15

// Search is a search in progress. Its methods are for one goroutine.
type Search struct {
	ctx       context.Context
	space     Space
	task      engine.Task
	startTime time.Time
	workers   []*workerSlot

	visited  VisitedSet
	frontier frontier
	parents  *parentLog

	depth         int // of the frontier, or -1 before the initial states
	levels        []int64
	firstSequence Sequence // of the next expansion
	failure       *pendingFailure
	isDone        bool
	// hasOmittedLevel is true if the level at the bound was checked but not stored, so that the frontier is empty.
	hasOmittedLevel bool

	checkPhase, expandPhase phase
}

// Run searches the space up to the task's bound. With an error, it returns the levels that it completed.
func Run(ctx context.Context, space Space, task engine.Task) (Result, error) {
	if task.DiskMode == engine.OnDisk {
		return runOnDisk(ctx, space, task)
	}
	return runInMemory(ctx, space, task)
}

// GetResult returns the result of the steps so far.
func (s *Search) GetResult() (Result, error) {
	if s.failure == nil {
		return Result{Proved: s.depth >= 0 && s.frontier.len() == 0 && !s.hasOmittedLevel, Levels: s.levels}, nil
	}
	states, err := s.LoadPath(s.failure.depth, s.failure.index)
	if err != nil {
		return Result{Levels: s.levels}, err
	}
	if s.failure.next != nil {
		states = append(states, s.failure.next)
	}
	return Result{Failure: &Failure{s.failure.Reason, states}, Levels: s.levels}, nil
}

// NewSearch returns a search that the caller advances with Step, and must Release.
func NewSearch(ctx context.Context, space Space, task engine.Task) *Search {
	newVisitedSet := space.NewVisitedSet
	switch {
	case newVisitedSet != nil:
	case space.Sink != nil:
		newVisitedSet = NewHashSet
	default:
		newVisitedSet = NewCompactSet
	}
	return &Search{
		ctx: ctx, space: space, task: task, startTime: time.Now(), depth: -1,
		visited:     newVisitedSet(ctx, SetConfig{space.Width, space.KeyWidth, space.HasLabels, space.Sink, task}),
		frontier:    newFrontier(task.Memory),
		parents:     newParentLog(task.Memory),
		checkPhase:  phase{getFunction: func(w *Worker) func(*Batch) error { return w.Check }},
		expandPhase: phase{getFunction: func(w *Worker) func(*Batch) error { return w.Expand }, emitsStates: true},
	}
}

// Release frees the search's memory.
func (s *Search) Release() {
	s.visited.Release()
	s.frontier.release()
	s.parents.release()
}

// Step expands the frontier and checks the resulting level. The first call generates the initial states. It does
// nothing after a failure, the bound or an empty level has ended the search, and must not be called after an error.
func (s *Search) Step() error {
	if s.isDone {
		return nil
	}
	p, err := s.expandFrontier()
	if p.abortFailure == nil && err != nil {
		return err
	}
	s.failure = cmp.Or(p.abortFailure, p.stateFailure)
	if s.failure == nil && s.depth >= 0 {
		s.task.Depths.MarkDepthSafe(s.depth)
	}
	if s.failure != nil || s.depth >= s.task.Bound {
		s.isDone = true
		return nil
	}
	if err := s.buildFrontier(p.stepFailure); err != nil {
		return err
	}
	if err := s.checkFrontier(p.stepFailure); err != nil {
		return err
	}
	switch {
	case s.failure != nil:
		// A failure from the expansion of a state, which is a deadlock, has a higher rank than any from its check.
		s.isDone = true
	case !s.space.ExpandsLastLevel || s.frontier.len() == 0:
		s.task.Depths.MarkDepthSafe(s.depth)
		s.isDone = s.depth >= s.task.Bound || s.frontier.len() == 0
	}
	return nil
}

// expandFrontier inserts the successors of the frontier or, at depth -1, the initial states.
func (s *Search) expandFrontier() (*pass, error) {
	p := s.newPass(&s.expandPhase)
	if s.depth < 0 {
		p.phase, p.batchCount = &phase{getFunction: func(w *Worker) func(*Batch) error { return w.Initialize }, emitsStates: true}, 1
	}
	if err := s.ensureWorkers(1); err != nil {
		return p, err
	}
	if s.shouldOmitNextLevel() {
		s.hasOmittedLevel, p.omitsTargets, p.minFlushSize = true, true, omittedFlushSize
	}
	// A large frontier is written to the log's file while the workers expand it.
	var logWriter errgroup.Group
	if s.frontier.len() >= minBackgroundLogSize {
		logWriter.Go(func() error { return engine.RunAndRecover(s.logFrontier) })
	} else if err := s.logFrontier(); err != nil {
		return p, err
	}
	err := cmp.Or(p.run(), logWriter.Wait())
	s.firstSequence += Sequence(p.batchCount) * sequencesPerBatch
	return p, err
}

func (s *Search) logFrontier() error { return s.parents.setHandles(s.frontier.ids.Items) }

// buildFrontier replaces the frontier with the new states, and converts the position of stepFailure, which may be nil,
// from a sequence number to a position among them.
func (s *Search) buildFrontier(stepFailure *pendingFailure) error {
	s.depth++
	s.frontier.reset()
	s.parents.startLevel()
	precedingCount := 0
	err := s.visited.FinishLevel(func(t *Transitions) error {
		if stepFailure != nil && uint64(t.Sequence) <= stepFailure.position {
			precedingCount += len(t.Targets)
		}
		return cmp.Or(s.frontier.appendTargets(t), s.parents.appendParents(t))
	})
	if stepFailure != nil {
		stepFailure.position = uint64(2 * precedingCount)
	}
	return err
}

// checkFrontier checks the new level, removes its dropped states, and sets s.failure to the best failure at its depth.
func (s *Search) checkFrontier(stepFailure *pendingFailure) error {
	p := s.newPass(&s.checkPhase)
	p.dropped = bitset.New[int](s.frontier.len())
	if s.workers[0].batch.worker.Check != nil {
		if err := p.run(); err != nil {
			return err
		}
	}
	s.failure = selectFailure(stepFailure, p.stateFailure)
	if p.dropped.Count() > 0 {
		// The index of a failure counts the dropped states, and may be one of them.
		if s.failure == nil {
			s.parents.dropped[s.depth] = p.dropped
		} else if err := s.logFrontier(); err != nil {
			return err
		}
		s.frontier.remove(p.dropped)
	}
	if s.frontier.len() > 0 || s.depth == 0 {
		s.levels = append(s.levels, int64(s.frontier.len()))
	}
	s.reportProgress(0)
	if s.space.Sink == nil {
		return nil
	}
	return s.space.Sink.AddLevel(s.frontier.ids.Items)
}

func (s *Search) reportProgress(fraction float64) {
	s.task.Progress.Report(engine.Progress{States: s.visited.Len(), Levels: slices.Clip(s.levels), Fraction: fraction})
}

// LoadPath returns a shortest path to the state with the given index in the level at depth. It is empty for depth -1.
func (s *Search) LoadPath(depth, index int) ([][]uint64, error) {
	if err := s.logFrontier(); err != nil {
		return nil, err
	}
	path, err := s.parents.findPath(depth, index)
	if err != nil {
		return nil, err
	}
	return s.LoadStates(path)
}

// LoadStates returns copies of the states with the given handles.
func (s *Search) LoadStates(ids []StateID) ([][]uint64, error) {
	words := make([]uint64, len(ids)*s.space.Width)
	if err := s.visited.LoadStates(words, ids); err != nil {
		return nil, err
	}
	return slices.Collect(slices.Chunk(words, s.space.Width)), nil
}
