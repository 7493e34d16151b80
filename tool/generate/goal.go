package generate

import (
	"cmp"
	"slices"

	"bmc/bmc/vary"
	"bmc/engine/replay"
	"bmc/tla/coverpoint"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/value"
	"bmc/tool/stategraph"
)

// goal is a reachable action, branch or transition.
type goal struct {
	witnesses []witness
	// action, if not nil, is the action after which a step must be named to take the goal. Two actions may make the same
	// step, and a test runs only the one that it names.
	action    *coverpoint.Point
	isCovered bool
}

// witness allows those steps of Model.Actions[actionIndex] that take a goal.
type witness struct {
	actionIndex int
	expr        *ir.Expr
	// isWhole says that it allows all of them.
	isWhole bool
	// condition, if not nil, is a faster test of a step that the action is known to make.
	condition *ir.Expr
}

func newPointGoal(point *coverpoint.Point) *goal {
	g := &goal{action: point}
	for g.action != nil && g.action.Kind != coverpoint.Action {
		g.action = g.action.Parent
	}
	for _, occurrence := range point.Occurrences {
		g.witnesses = append(g.witnesses, witness{actionIndex: occurrence.Action, expr: occurrence.GetWitness(), isWhole: occurrence.IsWhole})
	}
	return g
}

// listTransitionGoals returns a goal for each action of each edge.
func listTransitionGoals(model *ir.Model, graph *stategraph.Graph) (goals []*goal) {
	store := model.Store
	ends := vary.ApplyOperator(ir.Tuple, graph.View, vary.ApplyOperator(ir.Prime, graph.View))
	for _, edge := range graph.Edges {
		pair := store.Tuple([]value.Value{graph.Nodes[edge.From].Value, graph.Nodes[edge.To].Value})
		// Unlike =, membership of a tuple is no error when the view changes its kind.
		condition := vary.ApplyOperator(ir.In, ends, vary.NewLiteral(store.Set([]value.Value{pair})))
		for _, name := range edge.Actions {
			g := &goal{}
			for index, action := range model.Actions {
				if action.Name == name {
					g.witnesses = append(g.witnesses, witness{actionIndex: index, expr: ir.Node(ir.And, action.Span, action.Expr, condition), condition: condition})
				}
			}
			goals = append(goals, g)
		}
	}
	return goals
}

// step is a state of a behavior, with the step that leads to it.
type step struct {
	state       eval.State
	actionIndex int
	choose      eval.Chooser
	// isAllowed is false if the step violates an action constraint, so that the behavior must end.
	isAllowed bool
	// goals are those that the step takes, and action is the one after which they require it to be named, or nil.
	goals  []*goal
	action *coverpoint.Point
}

// behavior starts with an initial state.
type behavior []step

// addGoal adds g, whose witness holds, unless the step must be named after another action.
func (s *step) addGoal(g *goal) {
	hasOtherName := s.action != nil && g.action != nil && s.action.Name != g.action.Name
	if !hasOtherName && !slices.Contains(s.goals, g) {
		s.goals = append(s.goals, g)
		s.action = cmp.Or(s.action, g.action)
	}
}

func (b behavior) collectGoals() map[*goal]bool {
	goals := map[*goal]bool{}
	for _, s := range b {
		for _, g := range s.goals {
			goals[g] = true
		}
	}
	return goals
}

// buildTrace returns the steps of b, each named after the action of its goals.
func (s *searcher) buildTrace(b behavior) []replay.Step {
	trace := []replay.Step{{Label: "Init", State: b[0].state}}
	for depth, next := range b[1:] {
		action := &s.model.Actions[next.actionIndex]
		if next.action != nil {
			sites, _ := coverpoint.ListCallSites(action.Expr)
			transition := replay.Transition{Now: b[depth].state, Next: next.state, Choose: next.choose}
			action = cmp.Or(replay.FindCall(s.eval.AtDepth(depth), s.model.Store, sites, next.action.Name, transition), action)
		}
		call := replay.NewCall(s.model.Store, *action)
		trace = append(trace, replay.Step{Action: action, Call: call, Label: call.FormatLabel(), State: next.state})
	}
	return trace
}
