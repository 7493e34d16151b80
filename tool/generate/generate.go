// Package generate finds a small set of behaviors that together take every action, every branch, and optionally every
// transition of a view.
//
// The engines decide which of these goals are reachable, but which trace they find depends on timing. So a sequential
// search with a fixed budget finds the behaviors, and a single engine with one worker finds those that it misses.
package generate

import (
	"cmp"
	"context"
	"slices"

	"bmc/bmc"
	"bmc/bmc/vary"
	"bmc/engine/explain"
	"bmc/engine/replay"
	"bmc/tla/coverpoint"
	"bmc/tla/ir"
	"bmc/tool/batch"
	"bmc/tool/coverage"
	"bmc/tool/stategraph"
)

// Options selects the goals besides the actions and the branches.
type Options struct {
	// View, if not nil, is a state function of at most MaxNodes values, whose transitions are goals.
	View     *ir.Expr
	MaxNodes int
	// Progress may be nil.
	Progress batch.Progress
}

// Report is the result of Run.
type Report struct {
	Model     *ir.Model
	Bound     bmc.Bound
	Behaviors [][]replay.Step
	// CoveredCounts has the number of goals of each kind that the behaviors take.
	CoveredCounts GoalCounts
	// Uncovered lists the actions and branches that are unreachable or undecided.
	Uncovered []coverage.Item
}

// GoalCounts has a number for each kind of goal.
type GoalCounts struct {
	Actions     int `json:"actions"`
	Branches    int `json:"branches"`
	Transitions int `json:"transitions"`
}

// Run generates behaviors of at most opts.Bound steps. It ignores the model's checks. If it cannot find a behavior for
// a goal that is reachable, it returns the result of the failed search instead.
func Run(ctx context.Context, model *ir.Model, options Options, opts bmc.Options) (*Report, *bmc.Result) {
	ctx, cancel := opts.WithTimeout(ctx)
	defer cancel()
	report := &Report{Model: model, Bound: opts.Bound}
	var goals []*goal
	for _, result := range bmc.SearchCoverage(ctx, model, coverpoint.List(model, coverpoint.Action, coverpoint.Branch), opts, options.Progress) {
		switch {
		case !result.IsReached():
			report.Uncovered = append(report.Uncovered, coverage.Item(result))
			continue
		case result.Kind == coverpoint.Action:
			report.CoveredCounts.Actions++
		default:
			report.CoveredCounts.Branches++
		}
		goals = append(goals, newPointGoal(result.Point))
	}
	if options.View != nil {
		graph := stategraph.Build(ctx, model, options.View, options.MaxNodes, opts)
		if graph.Verdict != bmc.OK {
			return nil, &graph.Result
		}
		transitions := listTransitionGoals(model, &graph)
		goals = append(goals, transitions...)
		report.CoveredCounts.Transitions = len(transitions)
	}
	s := newSearcher(ctx, vary.RemoveChecks(model), goals, opts)
	behaviors, failure := s.coverGoals()
	if failure != nil {
		return nil, failure
	}
	for _, b := range removeRedundant(behaviors) {
		trace := s.buildTrace(b)
		explain.AnnotateSteps(ctx, model, trace)
		report.Behaviors = append(report.Behaviors, trace)
	}
	if err := context.Cause(ctx); err != nil {
		return nil, new(bmc.NewErrorResult(err, opts.Bound))
	}
	return report, nil
}

// coverGoals starts a behavior with a shortest path to the deepest goal that is left, and extends it to other goals.
func (s *searcher) coverGoals() (behaviors []behavior, failure *bmc.Result) {
	paths := s.findShortestPaths()
	getDepth := func(g *goal) int { return cmp.Or(len(paths[g]), s.bound+2) }
	for _, g := range slices.SortedStableFunc(slices.Values(s.goals), func(a, b *goal) int { return getDepth(b) - getDepth(a) }) {
		if g.isCovered {
			continue
		}
		b := paths[g]
		if b == nil {
			b, failure = s.findPathWithEngine(g)
		}
		if failure != nil {
			return nil, failure
		}
		for start := 1; start < len(b); {
			s.recordGoals(b, start)
			start, b = len(b), s.extendToNearestGoal(b)
		}
		behaviors = append(behaviors, b)
	}
	return behaviors, nil
}

// removeRedundant removes each behavior whose goals are all taken by the remaining ones.
func removeRedundant(behaviors []behavior) []behavior {
	behaviorCounts := map[*goal]int{}
	for _, b := range behaviors {
		for g := range b.collectGoals() {
			behaviorCounts[g]++
		}
	}
	return slices.DeleteFunc(behaviors, func(b behavior) bool {
		goals := b.collectGoals()
		for g := range goals {
			if behaviorCounts[g] == 1 {
				return false
			}
		}
		for g := range goals {
			behaviorCounts[g]--
		}
		return true
	})
}
