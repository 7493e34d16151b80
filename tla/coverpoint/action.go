package coverpoint

import (
	"slices"

	"bmc/tla/ir"
)

// actionPath is the context of a subexpression of Next.
type actionPath struct {
	// occurrence has the fields that an occurrence at the subexpression would have.
	occurrence Occurrence
	name       string
	parent     *Point
	// pendingKind, if not empty, is the kind of the point that starts at the next expression which is more than a choice
	// between other actions.
	pendingKind Kind
	// isNaming is true if a call would name the step: it is an alternative, or the only conjunct that is not a guard.
	isNaming bool
}

func (f *finder) visitModelAction(index int, action ir.Action) {
	if action.Innermost != nil {
		action = *action.Innermost
	}
	occurrence := Occurrence{Action: index, IsWhole: true, Def: action.Def, embed: embedAtRoot}
	f.visitAction(f.root.At(action.Expr), actionPath{occurrence: occurrence, name: action.Name, pendingKind: Action, isNaming: true})
}

// visitAction follows the choices at the top of x: calls, \E and disjunctions.
func (f *finder) visitAction(x ir.Cursor, path actionPath) {
	f.visitCount++
	if f.visitCount > maxVisits {
		f.exclude(x)
		return
	}
	isAction := path.pendingKind == Action || x.BoundLevel() == ir.ActionLevel
	inner, isExpandable := StepIntoUserCode(x)
	switch {
	case !isAction:
		f.visitOperand(x, f.addPendingPoint(x, path))
	case isExpandable:
		f.visitAction(inner, path.enterCall(x))
	case x.Op == ir.Exists:
		f.excludeBounds(x)
		inner, path.occurrence.embed = path.occurrence.embed.enterBinder(x)
		f.visitAction(inner, path)
	case x.Op == ir.Or && x.Name != ir.Subscripted:
		if path.pendingKind != Action {
			path.pendingKind = Branch
		}
		path.isNaming, path.occurrence.IsWhole = true, false
		for i := range x.Args {
			f.visitAction(x.Arg(i), path)
		}
	default:
		f.visitBody(x, f.addPendingPoint(x, path))
	}
}

// enterCall returns the path within x, which is a call, a LET or a parameter.
func (path actionPath) enterCall(x ir.Cursor) actionPath {
	if !path.enterDefinition(x) {
		return path
	}
	path.pendingKind = helper
	if path.isNaming {
		path.pendingKind = Action
	}
	return path
}

// enterDefinition names the path after the definition that x calls, and reports whether there is one with a name.
func (path *actionPath) enterDefinition(x ir.Cursor) bool {
	def := GetNamedCallee(x)
	if def == nil {
		return false
	}
	path.name, path.occurrence.Def = def.Name, def
	return true
}

// addPendingPoint adds the point that starts at x, if there is one, and returns the path within x.
func (f *finder) addPendingPoint(x ir.Cursor, path actionPath) actionPath {
	if path.pendingKind == "" {
		return path
	}
	occurrence := path.occurrence
	occurrence.body = x
	template := Point{Kind: path.pendingKind, Name: path.name, Parent: path.parent, IsDisjunct: !IsWholeBody(x.Expr, occurrence.Def)}
	point := f.addOccurrence(x.Expr, template, occurrence)
	// An action that consists of guards and UNCHANGED is meant to stutter.
	if f.contains(x.Close(), ir.Prime) {
		template.Kind, template.Parent = Change, point
		f.addOccurrence(x.Expr, template, occurrence)
	}
	if path.pendingKind != helper {
		path.parent = point
	}
	path.pendingKind = ""
	return path
}

// visitBody follows an action that is not a choice at its top.
func (f *finder) visitBody(x ir.Cursor, path actionPath) {
	outer := path.occurrence.embed
	if x.Op == ir.And {
		f.visitConjuncts(x, path)
		return
	}
	switch x.Op {
	case ir.If, ir.Case, ir.Implies:
		path.occurrence.IsWhole = false
		outer.forEachOperand(x, func(operand ir.Cursor, embed embedding, isArm bool) {
			if isArm {
				f.visitArm(operand, embed, path)
			} else {
				f.exclude(operand)
			}
		})
	case ir.Or: // [A]_v
		path.occurrence.IsWhole = false
		f.visitAction(x.Arg(0), path)
	case ir.Forall:
		f.excludeBounds(x)
		body, embed := outer.conjoinAfter(x).enterBinder(x)
		path.occurrence.embed, path.occurrence.IsWhole, path.isNaming = embed, false, false
		f.visitAction(body, path)
	default:
		f.visitOperand(x, path)
	}
}

func (f *finder) visitArm(arm ir.Cursor, embed embedding, path actionPath) {
	path.occurrence.embed, path.pendingKind = embed, Branch
	if arm.Callee() != nil { // the definition may have other callers
		path = f.addPendingPoint(arm, path)
	}
	f.visitAction(arm, path)
}

func (f *finder) visitConjuncts(x ir.Cursor, path actionPath) {
	outer := path.occurrence.embed
	path.isNaming = path.isNaming && FindSoleAction(x, IsNextRelation(f.model, path.occurrence.Def)) >= 0
	for i := range x.Args {
		path.occurrence.embed = outer.enterConjunct(x, i)
		f.visitAction(x.Arg(i), path)
	}
}

// conjoinAfter returns the embedding that tests its subexpression after action has assigned its variables.
func (outer embedding) conjoinAfter(action ir.Cursor) embedding {
	return func(x *ir.Expr) *ir.Expr { return outer(ir.Node(ir.And, action.Span, action.Close(), x)) }
}

func (f *finder) excludeBounds(binder ir.Cursor) {
	for _, bound := range binder.Bounds {
		if bound.Set != nil {
			f.exclude(binder.At(bound.Set))
		}
	}
}

// visitOperand follows a guard or an assignment, in which only IF and CASE give points.
func (f *finder) visitOperand(x ir.Cursor, path actionPath) {
	switch {
	case f.includesBranches:
		path.occurrence.embed, path.occurrence.IsWhole = path.occurrence.embed.conjoinAfter(x), false
		f.visitValue(x, path)
	case x.BoundLevel() == ir.ActionLevel:
		f.excludeOperands(x)
	}
}

// visitValue finds the arms of the conditionals in the value x. The path's embedding takes a Boolean.
func (f *finder) visitValue(x ir.Cursor, path actionPath) {
	f.operandCount++
	closed, outer := x.Close(), path.occurrence.embed
	isConstant := closed.Level == ir.ConstantLevel && len(x.Free) == 0
	hasConditional := f.contains(closed, ir.If) || f.contains(closed, ir.Case)
	inner, isExpandable := StepIntoUserCode(x)
	switch {
	case !hasConditional && closed.Level < ir.ActionLevel:
	case f.operandCount > maxVisits && isExpandable:
		f.exclude(x)
	case isConstant, !hasConditional, x.Def != nil && (!isExpandable || x.Def.Body.Level == ir.ActionLevel):
		f.excludeOperands(x)
	case isExpandable:
		path.enterDefinition(x)
		f.visitValue(inner, path)
	case slices.Contains([]ir.Op{ir.Prime, ir.Unchanged, ir.Enabled, ir.Compose, ir.Assert, ir.MappedVariable}, x.Op):
		f.excludeOperands(x)
	case slices.Contains([]ir.Op{ir.And, ir.Or, ir.Implies, ir.If, ir.Case}, x.Op):
		outer.forEachOperand(x, func(operand ir.Cursor, embed embedding, isArm bool) {
			path := path
			path.occurrence.embed = embed
			if isArm && x.Op != ir.Implies {
				occurrence := path.occurrence
				occurrence.body = f.newTrue(operand.Span)
				path.parent = f.addOccurrence(operand.Expr, Point{Kind: Branch, Name: path.name, Parent: path.parent}, occurrence)
			}
			f.visitValue(operand, path)
		})
	case len(x.Bounds) > 0:
		f.excludeBounds(x)
		inner, path.occurrence.embed = outer.enterBinder(x)
		f.visitValue(inner, path)
	default:
		for i := range x.Args {
			f.visitValue(getOperand(x, i), path)
		}
	}
}

// getOperand is x.Arg, with @ bound in the new value of an EXCEPT.
func getOperand(x ir.Cursor, index int) ir.Cursor {
	if x.Op != ir.Except || index < len(x.Args)-1 || x.Local == nil {
		return x.Arg(index)
	}
	old := x.Args[0]
	for _, key := range x.Args[1:index] {
		old = ir.Node(ir.Apply, key.Span, old, key)
	}
	return x.Bind(x.Local, x.At(old)).Arg(index)
}
