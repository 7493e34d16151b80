// Package sequential searches on one goroutine, and evaluates each expression as often as TLC does with one worker and
// in the same order. It checks the models in which that can be observed: those with registers, random steps, statistics,
// written files or commands.
//
// It is not in the registry, because nothing may run beside it or repeat its evaluations. For the same reason its
// counterexamples are recorded, not replayed.
package sequential

import (
	"context"
	"errors"
	"math"
	"slices"

	"bmc/engine"
	"bmc/engine/replay"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// Name is the name of this engine in a result.
const Name = "sequential"

// queueProperty is the Java property with which TLC is made to search depth first, by the value depthFirstQueue.
const queueProperty, depthFirstQueue = "tlc2.tool.queue.IStateQueue", "StateDeque"

// FindRequirement returns an expression of model that only this engine can evaluate, or nil.
func FindRequirement(model *ir.Model) *ir.Expr {
	switch {
	case len(model.Possible) > 0:
		return model.Possible[0].Expr
	case model.Periodic.Expr != nil:
		return model.Periodic.Expr
	}
	if x := ir.FindEffect(model.JoinSearchedFormulas(), ir.Stateful); x != nil {
		return x
	}
	return ir.FindEffect(ir.JoinFormulas(model.Postconditions), ir.ReadsSearch)
}

// IsNeededToMatchTLC reports whether a postcondition of model reads the counterexample, which TLC's order determines, or
// whether its lassos depend on the depth at which TLC first reaches each state.
func IsNeededToMatchTLC(model *ir.Model) bool {
	formulas := slices.Clone(model.Liveness)
	for _, action := range model.Actions {
		formulas = append(formulas, ir.Formula{Expr: action.Expr})
	}
	return ir.JoinFormulas(model.Postconditions).Effects&ir.ReadsCounterExample != 0 ||
		len(model.Liveness) > 0 && ir.JoinFormulas(formulas).Effects&ir.ReadsSearchLevel != 0
}

// Options holds the parameters of a search that are not in its engine.Task.
type Options struct {
	// Session holds the registers that the assumptions have set.
	Session *eval.Session
	// Continues makes the search continue after a violation of an invariant or an action property.
	Continues bool
	// KeepsEdges asks for Graph.Edges.
	KeepsEdges bool
}

// Outcome is the result of a search, which may be incomplete.
type Outcome struct {
	// Counterexamples has more than one element only under Options.Continues.
	Counterexamples []*replay.Confirmed
	// IsComplete says that every reachable state was checked, and that the bound hid no failure.
	IsComplete bool
	// Levels counts the distinct states by the depth at which each was first reached.
	Levels        []int64
	WitnessCounts []int64
	// Trusted lists the config's entries that were applied without verification.
	Trusted []string
	Graph   Graph
}

// Graph holds the distinct states within the constraints, in the order in which they were found.
type Graph struct {
	Nodes []Node
	// Edges are in the order in which they were generated, without repetitions by one action.
	Edges []Edge
}

// Node is a state, with the step that first reached it.
type Node struct {
	// State is the tuple of the variables.
	State value.Value
	// Parent is an index into Graph.Nodes, and Action one into Model.Actions. Both are noIndex in an initial state.
	Parent, Action, Depth int32
}

// Edge is a step between two of Graph.Nodes.
type Edge struct{ From, To, Action int32 }

const noIndex = -1

var errTooManyStates = errors.New("the sequential engine holds at most 2^31 states")

type search struct {
	*Checker
	Outcome
	ctx          context.Context
	task         engine.Task
	options      Options
	isDepthFirst bool

	keys       *keyEvaluator
	indexByKey map[value.Value]int32
	queue      []int32
	// current is the node that is being expanded, and candidate is the step from it that is being checked, if any.
	current   int32
	candidate eval.BehaviorStep
	// firstEdge is the index in Graph.Edges of the first edge from current.
	firstEdge       int
	hasReachedBound bool
	liveness        *livenessRecorder // nil without liveness properties
}

// Run checks model up to the task's bound, or until the spec requests an exit. It reports the failure that TLC finds first.
func Run(ctx context.Context, model *ir.Model, task engine.Task, options Options) (Outcome, error) {
	s := &search{
		Checker: NewChecker(ctx, model, options.Session, task.Output, true), ctx: ctx, task: task, options: options,
		indexByKey: map[value.Value]int32{}, current: noIndex,
		// Under a bound, only a breadth-first search reaches each state at its smallest depth.
		isDepthFirst: task.Bound == engine.Unbounded && model.Host.Properties[queueProperty] == depthFirstQueue,
	}
	s.Session.GetBehavior = s.getBehavior
	defer func() { s.Session.GetBehavior = nil }()
	if len(model.Liveness) > 0 {
		s.liveness, s.options.KeepsEdges = newLivenessRecorder(model), true
	}
	err := s.run()
	s.Outcome.WitnessCounts = s.Checker.WitnessCounts
	return s.Outcome, err
}

func (s *search) run() (err error) {
	s.keys, s.Trusted, err = newKeyEvaluator(s.ctx, s.Checker, s.task.TrustConfig)
	if err != nil {
		return err
	}
	err = s.VisitInitialStates(func(state eval.State) error { return s.addState(noIndex, nil, state, 0) })
	timer := s.NewPeriodicTimer()
	for err == nil && len(s.queue) > 0 && !s.Session.IsExitRequested {
		err = s.expandNode(s.popNode())
		if err == nil {
			err = errors.Join(timer.CheckIfDue(), context.Cause(s.ctx))
		}
	}
	if failure, ok := errors.AsType[*CheckFailure](err); ok {
		s.recordFailure(failure)
		return nil
	}
	if err != nil {
		return err
	}
	s.IsComplete = len(s.queue) == 0 && !s.hasReachedBound
	if s.liveness != nil {
		return s.checkLiveness()
	}
	return nil
}

func (s *search) popNode() (index int32) {
	if last := len(s.queue) - 1; s.isDepthFirst {
		index, s.queue = s.queue[last], s.queue[:last]
	} else {
		index, s.queue = s.queue[0], s.queue[1:]
	}
	s.Session.Statistics.Queue = int64(len(s.queue))
	return index
}

// expandNode generates the successors of a node. At the bound it does so only if it must decide deadlock or complete the
// queue for a liveness property, and checks none of them.
func (s *search) expandNode(index int32) error {
	node := s.Graph.Nodes[index]
	now, depth := s.Model.Store.Values(node.State), int(node.Depth)
	s.markDepthSafe(depth)
	s.hasReachedBound = s.hasReachedBound || depth >= s.task.Bound
	if depth > s.task.Bound || depth == s.task.Bound && !s.Model.Deadlock && s.liveness == nil {
		return nil
	}
	s.current, s.firstEdge = index, len(s.Graph.Edges)
	generatedCount, hasIgnoredError := s.Session.Statistics.Generated, false
	for action := range s.Model.Actions {
		err := s.VisitSuccessors(action, now, depth, func(next eval.State) error { return s.addState(action, now, next, depth+1) })
		if _, isFailure := errors.AsType[*CheckFailure](err); isFailure && depth == s.task.Bound {
			hasIgnoredError, s.candidate = true, eval.BehaviorStep{}
		} else if err != nil {
			return err
		}
	}
	if s.Model.Deadlock && s.Session.Statistics.Generated == generatedCount && !hasIgnoredError {
		return &CheckFailure{Cause: engine.Deadlock}
	}
	return s.liveness.recordNode(s.Checker, index, now, depth)
}

// markDepthSafe is called before a node at depth is expanded, when all states at that depth have been checked.
func (s *search) markDepthSafe(depth int) {
	if s.Model.Deadlock {
		depth--
	}
	if !s.isDepthFirst && s.liveness == nil && len(s.Counterexamples) == 0 {
		s.task.Depths.MarkDepthSafe(min(depth, s.task.Bound))
	}
}

// addState handles a generated state in TLC's order: the constraints, the visited set, the invariants and the action
// properties. After an error, s.candidate is the step that failed.
func (s *search) addState(action int, now, next eval.State, depth int) error {
	s.candidate = eval.BehaviorStep{Action: s.getAction(int32(action)), State: next}
	isAllowed, err := s.IsWithinConstraints(now, next, depth)
	isNew := true
	if isAllowed {
		isNew, err = s.insertState(int32(action), next, depth)
	}
	if err == nil && isNew && depth <= s.task.Bound {
		err = s.continueAfterViolation(s.CheckState(next, depth))
	}
	if err == nil && now != nil && depth <= s.task.Bound {
		err = s.continueAfterViolation(s.CheckStep(now, next, depth))
	}
	if err != nil {
		s.candidate.State = slices.Clone(next)
		return err
	}
	if isAllowed && isNew {
		s.queue = append(s.queue, int32(len(s.Graph.Nodes)-1))
		s.Session.Statistics.Queue++
	}
	s.candidate = eval.BehaviorStep{}
	return nil
}

func (s *search) insertState(action int32, state eval.State, depth int) (isNew bool, err error) {
	key, err := s.keys.computeKey(state, depth)
	if err != nil {
		return false, err
	}
	index, isKnown := s.indexByKey[key]
	if !isKnown {
		if len(s.Graph.Nodes) == math.MaxInt32 {
			return false, errTooManyStates
		}
		index = int32(len(s.Graph.Nodes))
		s.indexByKey[key] = index
		s.Graph.Nodes = append(s.Graph.Nodes, Node{s.Model.Store.Tuple(state), s.current, action, int32(depth)})
		s.countState(depth)
	}
	if edge := (Edge{s.current, index, action}); s.options.KeepsEdges && action != noIndex && !slices.Contains(s.Graph.Edges[s.firstEdge:], edge) {
		s.Graph.Edges = append(s.Graph.Edges, edge)
	}
	return !isKnown, nil
}

func (s *search) countState(depth int) {
	statistics := &s.Session.Statistics
	statistics.Distinct, statistics.Diameter = statistics.Distinct+1, max(statistics.Diameter, int64(depth)+1)
	if depth > s.task.Bound {
		return
	}
	if depth == len(s.Levels) {
		s.Levels = append(s.Levels, 0)
	}
	s.Levels[depth]++
}

// continueAfterViolation records err and returns nil if it is a violation and the search continues after those.
func (s *search) continueAfterViolation(err error) error {
	if failure, ok := errors.AsType[*CheckFailure](err); ok && s.options.Continues && failure.Cause == engine.Violation {
		s.recordFailure(failure)
		return nil
	}
	return err
}

func (s *search) recordFailure(failure *CheckFailure) {
	cause := engine.Failure{Cause: failure.Cause, Check: failure.Check, IsShortest: !s.isDepthFirst}
	s.Counterexamples = append(s.Counterexamples, s.BuildCounterexample(cause, failure.EvalError, s.getBehavior(math.MaxInt)))
}

func (s *search) getAction(index int32) *ir.Action {
	if index == noIndex {
		return nil
	}
	return &s.Model.Actions[index]
}

// getBehavior implements eval.Session.GetBehavior.
func (s *search) getBehavior(depth int) (behavior []eval.BehaviorStep) {
	for index := s.current; index != noIndex; index = s.Graph.Nodes[index].Parent {
		node := s.Graph.Nodes[index]
		behavior = append(behavior, eval.BehaviorStep{Action: s.getAction(node.Action), State: s.Model.Store.Values(node.State)})
	}
	slices.Reverse(behavior)
	if s.candidate.State != nil && depth >= len(behavior) {
		behavior = append(behavior, s.candidate)
	}
	return behavior
}
