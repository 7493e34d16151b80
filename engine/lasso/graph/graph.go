// Package graph searches the explicit state graph for fair lassos.
//
// The explicit search builds the graph level by level from a Source, and each step is labeled with the atoms that are
// true of it. Whenever the graph has grown by a constant factor, it is searched: the product with the tableau gives the
// stems, the strongly connected components show where a loop can satisfy a stem's obligations, and only those
// components are searched for a shortest loop. If the source is fast, an emptiness check that stores few steps runs
// first, and the graph is built only if that finds a lasso. No result depends on timing or on the number of workers.
package graph

import (
	"context"
	"errors"

	"bmc/engine"
	"bmc/engine/explicit"
	"bmc/tla/temporal"
)

// growthFactor is the factor by which the graph grows between two searches for a lasso.
const growthFactor = 4

// graph holds the states and the steps within the constraints, without the steps that change no variable.
type graph struct {
	ctx    context.Context
	spec   *temporal.Spec
	task   engine.Task
	source Source
	search *explicit.Search

	*builder
	// passLabels receives the stuttering labels of the states that are being expanded. storesEdges is true if their
	// steps go to the builder.
	passLabels  []Label
	storesEdges bool
	// acceptanceSets holds the acceptance sets of each label.
	acceptanceSets []indexSet
	// fairBehavior is set once the graph is complete and has no lasso.
	fairBehavior engine.FairBehavior
}

// ErrPossibleLasso is the error of a search that cannot rule out a lasso in a Source that IsQuotient.
var ErrPossibleLasso = errors.New("the quotient graph may have a lasso")

// Search searches the graph of source up to the task's bound. It reports lassos, and evaluation errors in atoms.
func Search(ctx context.Context, spec *temporal.Spec, source Source, task engine.Task) (Outcome, error) {
	if source.IsFast {
		if outcome, isDecided, err := ruleOutLassos(ctx, spec, source, task); isDecided || err != nil {
			return outcome, err
		}
	}
	if source.IsQuotient {
		return Outcome{}, ErrPossibleLasso
	}
	g := newGraph(ctx, spec, source, task)
	g.storesEdges = true
	g.startSearch(g.builder)
	defer g.release()
	return g.findFirstFailure()
}

func newGraph(ctx context.Context, spec *temporal.Spec, source Source, task engine.Task) *graph {
	b := newBuilder(newLabelTable(len(spec.Atoms)), source.HasParallelSteps, task.Memory)
	return &graph{ctx: ctx, spec: spec, task: task, source: source, builder: b}
}

func (g *graph) startSearch(sink explicit.TransitionSink) {
	// A depth that the explicit search has completed is not yet known to have no lasso.
	task := g.task
	task.Depths = &engine.DepthTracker{}
	g.search = explicit.NewSearch(g.ctx, explicit.Space{
		Width: g.source.Width, KeyWidth: g.source.KeyWidth, MinBatchSize: g.source.MinBatchSize, MinFlushSize: g.source.MinFlushSize, HasLabels: true, ExpandsLastLevel: true, Sink: sink,
		NewWorker: func() (explicit.Worker, error) { return g.source.NewWorker(g.newLabeler()) },
	}, task)
}

func (g *graph) release() {
	g.search.Release()
	g.builder.release()
}

// stepSearch advances the explicit search by one level.
func (g *graph) stepSearch() error {
	if err := g.search.Step(); err != nil {
		return err
	}
	result, err := g.search.GetResult()
	if result.Failure != nil {
		return &WorkerFailure{*result.Failure}
	}
	return err
}

// expandLevel adds the edges from the last level, and the next level.
func (g *graph) expandLevel() error {
	depth, first := g.depth, g.levelStart
	if err := g.stutterLabels.Resize(g.nodeCount); err != nil {
		return err
	}
	g.passLabels = g.stutterLabels.Items[first:]
	if err := g.startSources(len(g.passLabels)); err != nil {
		return err
	}
	if err := g.stepSearch(); err != nil {
		return err
	}
	for index, l := range g.passLabels {
		if l != unlabeled && g.labels.infos[l].failedProperty != noProperty {
			g.recordAtomError(atomError{g.labels.infos[l].failedProperty, depth, index, explicit.NoState})
			g.passLabels[index] = unlabeled
		}
	}
	return nil
}

func (g *graph) findFirstFailure() (outcome Outcome, err error) {
	if err := g.stepSearch(); err != nil {
		return outcome, err
	}
	task := g.task
	for depth, searchedCount := 0, 0; ; depth++ {
		expandedCount := g.nodeCount
		if err := g.expandLevel(); err != nil {
			return outcome, err
		}
		isComplete, maxSteps := g.nodeCount == expandedCount && depth < task.Bound, depth
		isLast := isComplete || depth == task.Bound || g.atomError != nil && g.atomError.getDepth() <= depth
		if !isLast && g.atomError == nil && g.nodeCount/growthFactor < searchedCount {
			continue
		}
		if isComplete {
			maxSteps = task.Bound
		}
		if g.atomError != nil {
			maxSteps = min(maxSteps, g.atomError.getDepth()-1)
		}
		var hasLasso bool
		outcome.Failure, hasLasso, err = g.findShortestLasso(maxSteps, isComplete)
		switch {
		case outcome.Failure != nil || err != nil:
			return outcome, err
		case isLast && g.atomError != nil:
			outcome.Failure, err = g.buildAtomFailure()
			return outcome, err
		case isLast:
			outcome.Proved, outcome.FairBehavior = isComplete && !hasLasso, g.fairBehavior
			return outcome, nil
		}
		task.Depths.MarkDepthSafe(maxSteps)
		searchedCount = expandedCount
	}
}

// getDigraph returns the edges that are built so far. The result is valid until the next level is expanded.
func (g *graph) getDigraph() digraph { return digraph{g.ends.Items, g.edges.Items} }

// buildAtomFailure returns g.atomError with a shortest trace.
func (g *graph) buildAtomFailure() (*Failure, error) {
	trace, err := g.search.LoadPath(g.atomError.sourceDepth, g.atomError.index)
	if err != nil {
		return nil, err
	}
	if g.atomError.target != explicit.NoState {
		target, err := g.search.LoadStates([]explicit.StateID{g.atomError.target})
		if err != nil {
			return nil, err
		}
		trace = append(trace, target...)
	}
	return &Failure{Cause: engine.LivenessError, Check: g.atomError.property, States: trace}, nil
}
