package generate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"bmc/bmc"
	"bmc/bmc/vary"
	"bmc/engine"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// The limits count transitions and not time, so that the result is reproducible.
const (
	maxInitialTransitions   = 300_000
	maxExtensionTransitions = 5_000
	// maxEnumeratedSize is the size of the largest set whose elements are all tried.
	maxEnumeratedSize = 1 << 10
	// defaultEngineMemory ends the search of bfs, so that the next engine runs.
	defaultEngineMemory = 1 << 30
)

type searcher struct {
	ctx       context.Context
	model     *ir.Model
	opts      bmc.Options
	bound     int
	eval      *eval.Evaluator
	generator *eval.SuccessorGenerator
	goals     []*goal
	// goalsByAction has the goals that have a witness in each action.
	goalsByAction [][]*goal
}

func newSearcher(ctx context.Context, model *ir.Model, goals []*goal, opts bmc.Options) *searcher {
	s := &searcher{ctx: ctx, model: model, opts: opts, goals: goals, goalsByAction: make([][]*goal, len(model.Actions))}
	s.bound, _ = opts.Bound.Steps()
	s.eval, s.generator = eval.New(ctx, model, eval.Environment{}), eval.New(ctx, model, eval.Environment{}).NewSuccessorGenerator()
	for _, g := range goals {
		for _, w := range g.witnesses {
			if listed := s.goalsByAction[w.actionIndex]; !slices.Contains(listed, g) {
				s.goalsByAction[w.actionIndex] = append(listed, g)
			}
		}
	}
	return s
}

// sampleLargeSet is the eval.Chooser of the search. The engines find the goals that need other elements.
func (s *searcher) sampleLargeSet(_ *ir.Expr, elements value.Value) ([]value.Value, bool) {
	if size, isFinite := s.model.Store.Size(elements); isFinite && size <= maxEnumeratedSize {
		return nil, false
	}
	return []value.Value{value.Int(0), value.Int(1), value.Int(2)}, true
}

// takesGoal reports whether next, which follows now at depth, satisfies a witness of g.
func (s *searcher) takesGoal(g *goal, now eval.State, depth int, next *step) bool {
	return slices.ContainsFunc(g.witnesses, func(w witness) (holds bool) {
		var err error
		switch {
		case w.actionIndex != next.actionIndex:
			return false
		case w.isWhole:
			return true
		case w.condition != nil:
			holds, err = s.eval.AtDepth(depth).Holds(w.condition, now, next.state)
		default:
			holds, err = s.eval.AtDepth(depth).IsStep(w.expr, now, next.state, next.choose)
		}
		return holds && err == nil
	})
}

// recordGoals adds their goals to the steps of b from index start, and marks those as covered.
func (s *searcher) recordGoals(b behavior, start int) {
	for depth := start; depth < len(b); depth++ {
		next := &b[depth]
		for _, isCovered := range []bool{false, true} { // the first goal decides the name of the step
			for _, g := range s.goalsByAction[next.actionIndex] {
				if g.isCovered == isCovered && s.takesGoal(g, b[depth-1].state, depth-1, next) {
					next.addGoal(g)
				}
			}
		}
		for _, g := range next.goals {
			g.isCovered = true
		}
	}
}

// node is a step in the tree of a breadth-first search.
type node struct {
	step
	parent *node
}

// buildPath returns the steps from the root of the search to n, of which the last takes g.
func (n *node) buildPath(g *goal) (path behavior) {
	for ; n != nil; n = n.parent {
		path = append(path, n.step)
	}
	path[0].addGoal(g)
	slices.Reverse(path)
	return path
}

// search visits the transitions from level, which is at depth, breadth first. It calls visit for each goal that a
// transition takes and that satisfies isPending, until visit returns false.
func (s *searcher) search(level []*node, depth, maxTransitions int, isPending func(*goal) bool, visit func(*node, *goal) bool) {
	isVisited, transitionCount, choose := map[value.Value]bool{}, 0, s.sampleLargeSet
	for ; depth < s.bound && len(level) > 0; depth++ {
		var nextLevel []*node
		for _, parent := range level {
			isDone := s.ctx.Err() != nil
			s.generator.Successors(parent.state, depth, choose, func(successor eval.Successor) bool {
				n := &node{step{state: slices.Clone(successor.State), actionIndex: successor.Action, choose: choose, isAllowed: successor.IsAllowed}, parent}
				for _, g := range s.goalsByAction[successor.Action] {
					if !isDone && isPending(g) && s.takesGoal(g, parent.state, depth, &n.step) {
						isDone = !visit(n, g)
					}
				}
				if key := s.model.Store.Tuple(n.state); n.isAllowed && !isVisited[key] {
					isVisited[key] = true
					nextLevel = append(nextLevel, n)
				}
				transitionCount++
				isDone = isDone || transitionCount > maxTransitions
				return !isDone
			})
			if isDone {
				return
			}
		}
		level = nextLevel
	}
}

// findShortestPaths returns a behavior for each goal that a search of maxInitialTransitions reaches.
func (s *searcher) findShortestPaths() map[*goal]behavior {
	var roots []*node
	_ = s.generator.InitialStates(s.sampleLargeSet, func(state eval.State) bool { // the engines report an error
		roots = append(roots, &node{step: step{state: slices.Clone(state), isAllowed: true}})
		return len(roots) < maxInitialTransitions
	})
	paths := map[*goal]behavior{}
	if len(s.goals) > 0 {
		s.search(roots, 0, maxInitialTransitions, func(g *goal) bool { return paths[g] == nil }, func(n *node, g *goal) bool {
			paths[g] = n.buildPath(g)
			return len(paths) < len(s.goals)
		})
	}
	return paths
}

// extendToNearestGoal returns b with further steps that take an uncovered goal, or b itself if it finds none.
func (s *searcher) extendToNearestGoal(b behavior) behavior {
	last, isUncovered := len(b)-1, func(g *goal) bool { return !g.isCovered }
	if b[last].isAllowed && slices.ContainsFunc(s.goals, isUncovered) {
		s.search([]*node{{step: b[last]}}, last, maxExtensionTransitions, isUncovered, func(n *node, g *goal) bool {
			b = append(b, n.buildPath(g)[1:]...)
			return false
		})
	}
	return b
}

// findPathWithEngine returns a shortest behavior that takes g, or else the result of the last search for one.
func (s *searcher) findPathWithEngine(g *goal) (behavior, *bmc.Result) {
	const goalName = "$goal"
	extended := *s.model
	extended.Actions = slices.Clip(extended.Actions)
	for _, w := range g.witnesses {
		extended.Actions = append(extended.Actions, ir.Action{Name: goalName, Span: w.expr.Span, Expr: w.expr})
	}
	monitor := vary.MonitorLastAction(&extended, func(action ir.Action) bool { return action.Name == goalName })
	result := s.checkSequentially(vary.Never(monitor.Model, goalName, monitor.Value))
	switch {
	case result.Verdict == bmc.OK:
		return nil, new(bmc.NewErrorResult(fmt.Errorf("%w: the engines disagree on whether a goal is reachable", engine.ErrInternal), s.opts.Bound))
	case result.Verdict != bmc.Violation:
		return nil, &result
	}
	b := make(behavior, len(result.Trace))
	for depth, found := range result.Trace {
		b[depth] = step{state: found.State[:len(s.model.Vars)], choose: s.sampleLargeSet, isAllowed: true}
		if depth == 0 {
			continue
		}
		if depth < len(result.Failure.Choices) && result.Failure.Choices[depth] != nil {
			b[depth].choose = result.Failure.Choices[depth]
		}
		index := slices.IndexFunc(monitor.Actions, func(action ir.Action) bool { return action.Expr == found.Action.Expr })
		if index >= len(s.model.Actions) {
			index = g.witnesses[index-len(s.model.Actions)].actionIndex
			b[depth].isAllowed, _ = s.generator.AllowsStep(b[depth-1].state, b[depth].state, depth-1)
			b[depth].addGoal(g)
		}
		b[depth].actionIndex = index
	}
	return b, nil
}

// checkSequentially runs one engine at a time on one worker, until one has an answer.
func (s *searcher) checkSequentially(model *ir.Model) (result bmc.Result) {
	engines := []string{"bfs", "unroll", "interpret"}
	if s.opts.Engine != "" && s.opts.Engine != bmc.Engines()[0] {
		engines = []string{s.opts.Engine}
	}
	for _, name := range engines {
		// CountStates disables the reductions, whose use depends on timing.
		opts := bmc.Options{Bound: s.opts.Bound, Engine: name, Solver: s.opts.Solver, Workers: 1, Memory: s.opts.Memory, CountStates: true}
		if name == "bfs" && len(engines) > 1 {
			opts.Memory, opts.Disk.NoSpill = cmp.Or(opts.Memory, defaultEngineMemory), true
		}
		result = bmc.CheckModel(s.ctx, model, opts)
		if result.Verdict != bmc.Unknown || s.ctx.Err() != nil {
			break
		}
	}
	return result
}
