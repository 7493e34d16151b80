// Package stategraph builds the state graph of an expression: the values that it takes within the bound, and the
// actions that change one value into another.
//
// An incomplete exploration finds most edges. A completeness check then asserts, in every action, that the step is a
// known edge. Each counterexample adds an edge, so the evaluator has confirmed every edge, and a pass shows that none
// is missing.
package stategraph

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"bmc/bmc"
	"bmc/bmc/vary"
	"bmc/engine"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/value"
)

// DefaultMaxNodes is about the largest graph that is still readable when rendered.
const DefaultMaxNodes = 40

// Graph is a complete state graph if the verdict is OK. Otherwise it has no nodes, and Result holds the failure. If
// Result.Proved is set, the graph is complete for every depth.
type Graph struct {
	bmc.Result
	View  *ir.Expr
	Nodes []Node
	Edges []Edge
}

// Node is a value of the view.
type Node struct {
	Value   value.Value
	Initial bool
}

// Edge leads from one of the Nodes to another.
type Edge struct {
	From, To int
	// Actions names the actions that cause the transition, in the order of Next.
	Actions []string
}

// transition is a step of the named action from one value of the view to another.
type transition struct {
	action   string
	from, to value.Value
}

// partialGraph holds the nodes and transitions discovered so far.
type partialGraph struct {
	model          *ir.Model
	view           *ir.Expr
	step           *ir.Expr // <<view, view'>>
	maxNodes       int
	nodes          map[value.Value]bool // whether each is initial
	transitions    map[transition]bool
	discoveryCount int
	// comparesText makes the completeness check compare the texts of values. That is slower, but it is no error if the
	// view has values of different kinds.
	comparesText bool
}

func newPartialGraph(model *ir.Model, view *ir.Expr, maxNodes int) *partialGraph {
	return &partialGraph{
		model: model, view: view, step: vary.ApplyOperator(ir.Tuple, view, vary.ApplyOperator(ir.Prime, view)), maxNodes: maxNodes,
		nodes: map[value.Value]bool{}, transitions: map[transition]bool{},
	}
}

// Build computes the graph of the state function view. It ignores the model's invariants, properties and deadlocks.
func Build(ctx context.Context, model *ir.Model, view *ir.Expr, maxNodes int, opts bmc.Options) Graph {
	started := time.Now()
	ctx, cancel := opts.WithTimeout(ctx)
	defer cancel()
	s := newPartialGraph(model, view, maxNodes)
	graph := Graph{Result: s.complete(ctx, opts), View: view}
	if graph.Verdict == bmc.OK {
		graph.Nodes, graph.Edges = s.sortNodesAndEdges()
	} else {
		graph.Depth = -1 // the depth of a completeness check does not apply to the spec's own checks
	}
	graph.Elapsed = time.Since(started)
	return graph
}

func (s *partialGraph) complete(ctx context.Context, opts bmc.Options) bmc.Result {
	if s.view.Level > ir.StateLevel {
		return bmc.NewErrorResult(bmc.NewUsageError("the view must be a state function, and is %s", s.view.Level), opts.Bound)
	}
	if x := ir.FindEffect(vary.RemoveChecks(s.model).JoinSearchedFormulas(), ir.Stateful); x != nil {
		return bmc.NewErrorResult(source.Errorf(x.Span, "this is random or depends on the order of a search, so no exact chart can be built"), opts.Bound)
	}
	k, _ := opts.Bound.Steps()
	opts.Output = nil // every round would print it again
	s.explore(ctx, k, nil)
	for !s.exceedsNodeLimit() {
		result := bmc.CheckModel(ctx, s.buildCompletenessModel(), opts)
		if result.Failure == nil {
			return result
		}
		isRefined := s.refine(ctx, result.Failure)
		if !isRefined {
			return result // the failure is an error in the spec or the view
		}
		s.explore(ctx, k, result.Failure.States)
	}
	return bmc.NewErrorResult(s.newTooManyNodesError(), opts.Bound)
}

// refine changes s so that the next completeness check does not have failure, and reports whether that is possible.
func (s *partialGraph) refine(ctx context.Context, failure *engine.Failure) bool {
	previousCount := s.discoveryCount
	s.addCounterexample(ctx, failure)
	if s.discoveryCount > previousCount {
		return true
	}
	mayBeComparisonError := !s.comparesText
	s.comparesText = true
	return mayBeComparisonError
}

// newKey returns the expression that the completeness check compares in place of the tuple of the parts.
func (s *partialGraph) newKey(parts ...*ir.Expr) *ir.Expr {
	tuple := vary.ApplyOperator(ir.Tuple, parts...)
	if !s.comparesText {
		return tuple
	}
	return ir.New(ir.Expr{Op: ir.Native, Name: "ToString", Span: tuple.Span, Args: []*ir.Expr{tuple}})
}

// computeKey returns the value of newKey for the given values of the parts.
func (s *partialGraph) computeKey(parts ...value.Value) value.Value {
	store := s.model.Store
	if !s.comparesText {
		return store.Tuple(parts)
	}
	return store.String(store.Format(store.Tuple(parts)))
}

func (s *partialGraph) exceedsNodeLimit() bool { return len(s.nodes) > s.maxNodes }

// buildCompletenessModel returns a model that fails only on an evaluation error, or on an initial value or transition
// that s lacks.
func (s *partialGraph) buildCompletenessModel() *ir.Model {
	store, m := s.model.Store, vary.RemoveChecks(s.model)
	m.Assumptions, m.Symmetry, m.View = s.model.Assumptions, nil, nil
	var initial []value.Value
	for v, isInitial := range s.nodes {
		if isInitial {
			initial = append(initial, s.computeKey(v))
		}
	}
	now := s.newKey(s.view)
	m.Checks = []ir.Check{{
		Kind: ir.InitialState, Name: "the view", Expr: vary.ApplyOperator(ir.In, now, vary.NewLiteral(store.Set(initial))),
	}}
	known := map[string][]value.Value{}
	for c := range s.transitions {
		known[c.action] = append(known[c.action], s.computeKey(c.from, c.to))
	}
	same := vary.ApplyOperator(ir.Equal, now, s.newKey(s.step.Args[1]))
	m.Actions = slices.Clone(m.Actions)
	for i, action := range m.Actions {
		isKnown := vary.ApplyOperator(ir.Or, same, vary.ApplyOperator(ir.In, s.newKey(s.step.Args...), vary.NewLiteral(store.Set(known[action.Name]))))
		assertion := ir.Node(ir.Assert, s.view.Span, isKnown, vary.NewLiteral(store.String("the chart lacks this step")))
		m.Actions[i].Expr = ir.Node(ir.And, action.Expr.Span, action.Expr, assertion)
	}
	return m
}

// addCounterexample adds the initial value or the transitions that violated the completeness model. An evaluation error
// adds nothing, so the caller reports it.
func (s *partialGraph) addCounterexample(ctx context.Context, failure *engine.Failure) {
	e, last := eval.New(ctx, s.model, eval.Environment{}), len(failure.States)-1
	switch {
	case failure.Cause == engine.Violation:
		s.addInitial(e.AtDepth(last), failure.States[0])
	case failure.Cause == engine.StepAssertion && last >= 0:
		var choose eval.Chooser
		if last+1 < len(failure.Choices) {
			choose = failure.Choices[last+1]
		}
		e.NewSuccessorGenerator().Successors(failure.States[last], last, choose, func(next eval.Successor) bool {
			s.addStep(e.AtDepth(last), s.model.Actions[next.Action].Name, failure.States[last], next.State)
			return !s.exceedsNodeLimit()
		})
	}
}

// evaluateOrNone returns the canonical value of x, or None on an error.
func (s *partialGraph) evaluateOrNone(e eval.DepthEvaluator, x *ir.Expr, now, next eval.State) value.Value {
	v, err := e.Eval(x, nil, now, next)
	if err == nil {
		v, err = s.model.Store.Force(v)
	}
	if err != nil {
		return value.None
	}
	return v
}

func (s *partialGraph) addInitial(e eval.DepthEvaluator, state eval.State) {
	if v := s.evaluateOrNone(e, s.view, state, nil); v != value.None && !s.nodes[v] {
		s.nodes[v] = true
		s.discoveryCount++
	}
}

func (s *partialGraph) addStep(e eval.DepthEvaluator, action string, now, next eval.State) {
	pair := s.evaluateOrNone(e, s.step, now, next)
	if pair == value.None {
		return
	}
	ends := s.model.Store.Values(pair)
	if c := (transition{action, ends[0], ends[1]}); c.from != c.to && !s.transitions[c] {
		s.transitions[c] = true
		s.discoveryCount++
		for _, end := range ends {
			if _, known := s.nodes[end]; !known {
				s.nodes[end] = false
			}
		}
	}
}

// sortNodesAndEdges lists the initial nodes first, so that they are rendered first.
func (s *partialGraph) sortNodesAndEdges() (nodes []Node, edges []Edge) {
	values := slices.SortedFunc(maps.Keys(s.nodes), s.model.Store.Compare)
	index := map[value.Value]int{}
	for _, initial := range []bool{true, false} {
		for _, v := range values {
			if s.nodes[v] == initial {
				index[v] = len(nodes)
				nodes = append(nodes, Node{v, initial})
			}
		}
	}
	actionIndex := map[string]int{}
	for i, action := range slices.Backward(s.model.Actions) {
		actionIndex[action.Name] = i
	}
	for _, c := range slices.SortedFunc(maps.Keys(s.transitions), func(a, b transition) int {
		return cmp.Or(index[a.from]-index[b.from], index[a.to]-index[b.to], actionIndex[a.action]-actionIndex[b.action])
	}) {
		if last := len(edges) - 1; last < 0 || edges[last].From != index[c.from] || edges[last].To != index[c.to] {
			edges = append(edges, Edge{From: index[c.from], To: index[c.to]})
		}
		edge := &edges[len(edges)-1]
		edge.Actions = append(edge.Actions, c.action)
	}
	return nodes, edges
}
