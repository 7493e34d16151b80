package sequential

import (
	"cmp"
	"errors"
	"slices"

	"bmc/engine"
	"bmc/engine/lasso"
	"bmc/engine/registry"
	"bmc/engine/replay"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/value"
)

// Liveness is checked after the search, by the ordinary engine on a model without effects. Its behaviors are the paths
// of the recorded graph, and an extra variable holds the number of the node. Each TLCGet of a property becomes a table of
// the values that it had after each node was expanded, which is when TLC evaluates it.

// livenessRecorder holds those tables.
type livenessRecorder struct {
	reads  []*ir.Expr
	values map[int32][]value.Value // by expanded node, in the order of reads
}

func newLivenessRecorder(model *ir.Model) *livenessRecorder {
	r := &livenessRecorder{values: map[int32][]value.Value{}}
	ir.Walk(ir.JoinFormulas(model.Liveness), func(x *ir.Expr) bool {
		if x.Op.Effects()&(ir.ReadsSearch|ir.ReadsSearchLevel|ir.UsesRegisters) == 0 || x.Name == "TLCSet" || len(x.Free) > 0 || x.Level > ir.StateLevel {
			return true
		}
		r.reads = append(r.reads, x)
		return false
	})
	return r
}

// recordNode is called after a node was expanded. It does nothing if r is nil.
func (r *livenessRecorder) recordNode(checker *Checker, index int32, state eval.State, depth int) (err error) {
	if r == nil {
		return nil
	}
	values := make([]value.Value, len(r.reads))
	for i, read := range r.reads {
		values[i], err = checker.tester.AtDepth(depth).Eval(read, nil, state, nil)
		if err != nil {
			return err
		}
	}
	r.values[index] = values
	return nil
}

func (s *search) isExpanded(index int32) bool { return s.liveness.values[index] != nil }

func (s *search) checkLiveness() error {
	if len(s.liveness.values) == 0 {
		return nil
	}
	model, task := s.buildGraphModel(), s.task
	task.TrustConfig, task.Output, task.Coverage = false, nil, nil
	answer, err := lasso.Run(s.ctx, registry.Engines.Filter(engine.FollowsTLCOrder), model, task)
	s.IsComplete = s.IsComplete && answer.Proved
	if errors.Is(err, lasso.ErrNoFairBehavior) && (s.hasReachedBound || len(s.queue) > 0) {
		return nil // the fair behaviors may be among those that were not generated
	}
	if err != nil || answer.Failure == nil {
		return err
	}
	confirmed, err := replay.Confirm(s.ctx, model, answer.Failure)
	if err != nil {
		return err
	}
	var behavior []eval.BehaviorStep
	previous := int32(noIndex)
	for _, state := range confirmed.Failure.States {
		index := int32(state[len(s.Model.Vars)].Int() - 1)
		behavior = append(behavior, eval.BehaviorStep{Action: s.findAction(previous, index), State: state[:len(s.Model.Vars)]})
		previous = index
	}
	s.Counterexamples = append(s.Counterexamples, s.BuildCounterexample(*confirmed.Failure, confirmed.EvalError, behavior))
	return nil
}

// findAction returns the first action that leads from one node to another, or nil if from is noIndex.
func (s *search) findAction(from, to int32) *ir.Action {
	if i := slices.IndexFunc(s.Graph.Edges, func(e Edge) bool { return e.From == from && e.To == to }); i >= 0 {
		return s.getAction(s.Graph.Edges[i].Action)
	}
	return nil
}

// buildGraphModel returns the model whose states are the expanded nodes, which it numbers from 1.
func (s *search) buildGraphModel() *ir.Model {
	store, span := s.Model.Store, s.Model.Init.Expr.Span
	variable := &ir.Variable{Name: "$node", Index: len(s.Model.Vars), Span: span}
	buildLookup := func(key *ir.Expr, getEntry func(index int32) value.Value) *ir.Expr {
		table := slices.Repeat([]value.Value{value.False}, len(s.Graph.Nodes))
		for index := range s.liveness.values {
			table[index] = getEntry(index)
		}
		return ir.Node(ir.Apply, span, ir.Constant(span, store.Tuple(table)), key)
	}
	successors := map[int32][]value.Value{}
	for _, edge := range slices.Concat(s.listInitialEdges(), s.Graph.Edges) {
		if s.isExpanded(edge.To) {
			successors[edge.From] = append(successors[edge.From], value.Int(int64(edge.To)+1))
		}
	}
	states := buildLookup(variable.Ref(), func(index int32) value.Value { return s.Graph.Nodes[index].State })
	targets := buildLookup(variable.Ref(), func(index int32) value.Value { return store.Set(successors[index]) })
	init := []*ir.Expr{ir.Node(ir.In, span, variable.Ref(), ir.Constant(span, store.Set(successors[noIndex])))}
	next := []*ir.Expr{ir.Node(ir.In, span, prime(variable.Ref()), targets)}
	for i, v := range s.Model.Vars {
		component := ir.Node(ir.Apply, span, states, ir.Constant(span, value.Int(int64(i)+1)))
		init = append(init, ir.Node(ir.Equal, span, v.Ref(), component))
		next = append(next, ir.Node(ir.Equal, span, prime(v.Ref()), prime(component)))
	}
	model := &ir.Model{
		Name: s.Model.Name, Store: store, Host: s.Model.Host, Vars: append(slices.Clip(s.Model.Vars), variable),
		Init:     ir.Formula{Name: s.Model.Init.Name, Expr: ir.Node(ir.And, span, init...)},
		Actions:  []ir.Action{{Name: "Next", Span: span, Expr: ir.Node(ir.And, span, next...)}},
		Fairness: s.Model.Fairness, Properties: s.Model.Properties, Constraints: s.listCutoffs(span),
	}
	model.Next = model.Actions[0].Expr
	reads := s.liveness.reads
	rewriter := ir.NewRewriter(func(x *ir.Expr) bool { return slices.Contains(reads, x) }, func(x *ir.Expr) *ir.Expr {
		return buildLookup(variable.Ref(), func(index int32) value.Value { return s.liveness.values[index][slices.Index(reads, x)] })
	})
	for _, property := range s.Model.Liveness {
		model.Liveness = append(model.Liveness, ir.Formula{Name: property.Name, Expr: rewriter.Rewrite(property.Expr)})
	}
	return model
}

func prime(x *ir.Expr) *ir.Expr { return ir.Node(ir.Prime, x.Span, x) }

func (s *search) listInitialEdges() (edges []Edge) {
	for index, node := range s.Graph.Nodes {
		if node.Parent == noIndex {
			edges = append(edges, Edge{noIndex, int32(index), noIndex})
		}
	}
	return edges
}

// listCutoffs returns a constraint that always holds if the graph lacks steps of the spec. The liveness check then does
// not conclude anything from a missing continuation.
func (s *search) listCutoffs(span source.Span) []ir.Formula {
	var name string
	if constraints := slices.Concat(s.Model.Constraints, s.Model.ActionConstraints); len(constraints) > 0 {
		name = constraints[0].Name
	}
	if name == "" && s.IsComplete {
		return nil
	}
	return []ir.Formula{{Name: cmp.Or(name, "of the explored states"), Expr: ir.Constant(span, value.True)}}
}
