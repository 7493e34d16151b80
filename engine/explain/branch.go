package explain

import (
	"slices"

	"bmc/engine/replay"
	"bmc/tla/coverpoint"
	"bmc/tla/ir"
)

// branch is a subformula of an action, with the choices that lead to it.
type branch struct {
	term
	// call is the innermost named action that encloses the subformula, and depth counts the calls that replaced it.
	call  replay.Call
	depth int
	// embed returns the enclosing action, restricted to this branch, with x in place of the subformula.
	embed func(x *ir.Expr) *ir.Expr
	// isSole says that the subformula is an alternative, or the only action in one, so that a call here is an action.
	isSole bool
	// isAlternative says that call has other alternatives than this one. Otherwise a conjunction sets isGuarded, since
	// in `Commit == guard /\ SetState("done")` the outer name says more.
	isAlternative, isGuarded bool
	// isShared says that another conjunct also assigns variables, so that no call here makes the whole step.
	isShared bool
}

func (e *explainer) newBranch(action ir.Action) branch {
	b := branch{term: newTerm(action.Expr), call: replay.NewCall(e.store, action), isSole: true}
	b.embed = func(x *ir.Expr) *ir.Expr { return x }
	b.isAlternative = !coverpoint.IsWholeBody(action.Expr, b.call.Def) || coverpoint.IsNextRelation(e.model, b.call.Def)
	for _, binding := range listClosureBindings(action.Expr) {
		if !slices.ContainsFunc(b.call.Bindings, func(other replay.Binding) bool { return other.Local == binding.Local }) {
			b.call.Bindings = append(b.call.Bindings, binding)
		}
	}
	return b
}

// listClosureBindings returns the constant locals of x, if x is a result of Cursor.Close.
func listClosureBindings(x *ir.Expr) (bindings []replay.Binding) {
	if x.Op != ir.Call || x.Def.Name != "" {
		return nil
	}
	for i, arg := range x.Args {
		if arg.Op == ir.Literal {
			bindings = append(bindings, replay.Binding{Local: x.Def.Params[i], Value: arg.Value})
		}
	}
	return bindings
}

// listBranches returns the operands of b that are actions: the body of a call, the instances of an \E that
// listInstances selects, the disjuncts, the conjuncts, or the arm that the current state selects.
func (e *explainer) listBranches(b branch, listInstances func(term) []instance) (branches []branch) {
	if inner, ok := coverpoint.StepIntoUserCode(b.Cursor); ok {
		return []branch{e.enterCall(b, inner)}
	}
	switch b.Op {
	case ir.Exists:
		for _, chosen := range listInstances(b.term) {
			branches = append(branches, b.enterInstance(chosen))
		}
	case ir.Or:
		for i := range b.Args {
			inner := b.enterAlternative(b.arg(i))
			inner.isSole = !b.isShared
			branches = append(branches, inner)
		}
	case ir.If, ir.Case:
		conditions, arm := e.selectArm(b.term)
		if arm.Expr != nil {
			branches = append(branches, b.enterAlternative(arm).assume(conditions))
		}
	case ir.And:
		return e.listConjuncts(b)
	}
	return branches
}

func (e *explainer) enterCall(b branch, body ir.Cursor) branch {
	if def := coverpoint.GetNamedCallee(b.Cursor); def != nil && b.isSole && !b.isGuarded {
		call := replay.Call{Name: def.Name, Def: def, Span: def.Body.Span, Expr: b.embed(b.Close()), Reads: b.call.Reads}
		for i, param := range def.Params {
			text, v := e.describeArgument(b.arg(i), maxValueLength)
			call.Args = append(call.Args, text)
			call.Bindings = append(call.Bindings, replay.Binding{Local: param, Value: v})
		}
		if len(def.Params) == 0 && len(def.Captures) > 0 { // a LET definition belongs to the enclosing action's process
			call.Bindings = b.call.Bindings
		}
		b.call, b.depth, b.isAlternative = call, b.depth+1, coverpoint.IsNextRelation(e.model, def)
	}
	b.Cursor = body
	return b
}

func (b branch) enterAlternative(operand term) branch {
	b.term, b.isAlternative, b.isGuarded = operand, true, false
	return b
}

func (b branch) enterInstance(chosen instance) branch {
	var conditions []*ir.Expr
	b.call.Bindings, b.call.Reads = slices.Concat(b.call.Bindings, chosen.bindings), slices.Clip(b.call.Reads)
	for i, bound := range b.Bounds {
		if set := b.At(bound.Set).Close(); set.Level > ir.ConstantLevel {
			conditions = append(conditions, ir.Node(ir.In, b.Span, ir.Constant(b.Span, chosen.elements[i]), set))
			b.call.Reads = append(b.call.Reads, replay.Read{Set: set, Element: chosen.elements[i]})
		}
	}
	b.term = chosen.body
	return b.assume(conditions)
}

// assume returns b with conditions as further guards.
func (b branch) assume(conditions []*ir.Expr) branch {
	if outer := b.embed; len(conditions) > 0 {
		b.embed = func(x *ir.Expr) *ir.Expr {
			return outer(ir.Node(ir.And, x.Span, append(slices.Clip(conditions), x)...))
		}
	}
	return b
}

// selectArm returns the arm of an IF or a CASE that the current state selects, and the conditions for that. The arm has
// no Expr if a condition cannot be evaluated.
func (e *explainer) selectArm(t term) (conditions []*ir.Expr, arm term) {
	for i := 0; i+1 < len(t.Args); i += 2 {
		switch condition := t.arg(i); {
		case e.isEnablednessQuery(condition):
			return nil, term{}
		case e.hasTruthValue(condition, true):
			return append(conditions, condition.Close()), t.arg(i + 1)
		case e.hasTruthValue(condition, false):
			conditions = append(conditions, ir.Node(ir.Not, condition.Span, condition.Close()))
		default:
			return nil, term{}
		}
	}
	if len(t.Args)%2 == 0 {
		return nil, term{}
	}
	return conditions, t.arg(len(t.Args) - 1)
}

func (e *explainer) listConjuncts(b branch) []branch {
	isInNext := coverpoint.IsNextRelation(e.model, b.call.Def)
	sole, assigning := coverpoint.FindSoleAction(b.Cursor, isInNext), coverpoint.FindSoleAction(b.Cursor, true)
	branches := make([]branch, len(b.Args))
	for i := range branches {
		inner := b
		inner.term, inner.isSole, inner.isGuarded = b.arg(i), b.isSole && i == sole, b.isGuarded || !b.isAlternative
		inner.isShared = b.isShared || inner.BoundLevel() != ir.ActionLevel || i != assigning && !isInNext
		inner.embed = func(x *ir.Expr) *ir.Expr { return b.embed(coverpoint.ReplaceConjunct(b.Cursor, i, x)) }
		branches[i] = inner
	}
	return branches
}
