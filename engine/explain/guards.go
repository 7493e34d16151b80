package explain

import (
	"cmp"
	"slices"

	"bmc/engine/replay"
	"bmc/tla/coverpoint"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// maxBranchCount limits the branches of one action that are visited.
const maxBranchCount = 2000

// maxGuardReasons limits the reasons for one disabled action, since there may be many such actions.
const maxGuardReasons = 8

// disabledAction is a named action that is not enabled, with the truth values of its guards.
type disabledAction struct {
	branch
	trueCount, falseCount int
	// control is the guard that tests the control state of a process, such as pc[p] = "wait", if there is one.
	control term
	// isAtOtherLabel says that control is false.
	isAtOtherLabel bool
	// isNeverEnabled says that a guard is false for these arguments in every state.
	isNeverEnabled bool
	// falseGuard is the last guard that is false, if one is known.
	falseGuard *ir.Expr
}

// compareDistance orders the actions that are nearest to being enabled first.
func compareDistance(a, b disabledAction) int {
	rank := func(d disabledAction) int {
		switch {
		case d.isNeverEnabled:
			return 3
		case d.isAtOtherLabel:
			return 2
		case d.trueCount == 0:
			return 1
		}
		return 0
	}
	return cmp.Or(rank(a)-rank(b), a.falseCount-b.falseCount, b.trueCount-a.trueCount)
}

// isWaiting reports whether d is known to wait for one value. A false inequality is usually a bound on the model, such as
// a limit on crashes, so it counts only if the process is at the label of d.
func (d disabledAction) isWaiting() bool {
	if d.falseCount != 1 || d.trueCount == 0 || d.falseGuard == nil {
		return false
	}
	return d.control.Expr != nil || !slices.Contains([]ir.Op{ir.Less, ir.LessEqual, ir.Greater, ir.GreaterEqual}, d.falseGuard.Op)
}

// listDisabledActions returns the named actions within actions, nearest first. It needs e.checksEnabledness.
func (e *explainer) listDisabledActions(actions []ir.Action) (disabled []disabledAction) {
	for _, action := range actions {
		if e.ctx.Err() != nil {
			break
		}
		e.branchCount = 0
		for _, d := range e.splitByName(disabledAction{branch: e.newBranch(action)}) {
			e.branchCount = 0
			e.countGuards(&d, d.term)
			d.falseCount = max(d.falseCount, 1)
			disabled = append(disabled, d)
		}
	}
	slices.SortStableFunc(disabled, compareDistance)
	return disabled
}

// splitByName returns the branches of d if one of them has another name than d, and otherwise d.
func (e *explainer) splitByName(d disabledAction) (parts []disabledAction) {
	const maxInstanceCount = 64
	e.branchCount++
	if e.branchCount > maxBranchCount || d.isShared {
		return []disabledAction{d}
	}
	inner := d
	if d.Op == ir.And {
		if coverpoint.FindSoleAction(d.Cursor, true) < 0 {
			return []disabledAction{d}
		}
		for i := range d.Args {
			if d.Arg(i).BoundLevel() < ir.ActionLevel {
				e.countGuards(&inner, d.arg(i))
			}
		}
		if inner.falseCount > 0 {
			return []disabledAction{d}
		}
	}
	for _, b := range e.listBranches(d.branch, func(t term) []instance {
		instances, _ := e.listFirstCases(t, maxInstanceCount)
		return instances
	}) {
		if d.Op != ir.And || !b.isShared && b.Op != ir.Unchanged {
			inner.branch = b
			parts = append(parts, e.splitByName(inner)...)
		}
	}
	if !slices.ContainsFunc(parts, func(part disabledAction) bool { return part.depth > d.depth }) {
		return []disabledAction{d}
	}
	return parts
}

// countGuards adds the conjuncts of t that are state predicates to the counts of d.
func (e *explainer) countGuards(d *disabledAction, t term) {
	e.branchCount++
	inner, isCall := coverpoint.StepIntoUserCode(t.Cursor)
	switch {
	case e.branchCount > maxBranchCount:
	case isCall:
		e.countGuards(d, term{Cursor: inner})
	case t.Op == ir.And:
		for i := range t.Args {
			e.countGuards(d, t.arg(i))
		}
	case t.BoundLevel() == ir.ActionLevel && (t.Op == ir.If || t.Op == ir.Case):
		if _, arm := e.selectArm(t); arm.Expr != nil {
			e.countGuards(d, arm)
		}
	case t.BoundLevel() == ir.StateLevel:
		holds := e.hasTruthValue(t, true)
		if d.control.Expr == nil && isControlGuard(t) {
			d.control, d.isAtOtherLabel = t, !holds
		}
		if holds {
			d.trueCount++
		} else {
			d.falseCount, d.falseGuard = d.falseCount+1, t.Expr
		}
	case t.BoundLevel() == ir.ConstantLevel && e.hasTruthValue(t, false):
		d.falseCount, d.isNeverEnabled = d.falseCount+1, true
	}
}

// isControlGuard reports whether t compares pc, or a component that a parameter selects, with constant names.
func isControlGuard(t term) bool {
	if t.Op != ir.Equal && t.Op != ir.In || t.Arg(1).BoundLevel() != ir.ConstantLevel {
		return false
	}
	isName := func(x *ir.Expr) bool {
		return x.Op == ir.Literal && (x.Value.Kind() == value.KindString || x.Value.Kind() == value.KindModel)
	}
	left := t.Args[0]
	return isProgramCounter(left) || left.Op == ir.Apply && (isProgramCounter(left.Args[0]) || len(left.Free) > 0 && ir.Find(t.Args[1], isName) != nil)
}

func isProgramCounter(x *ir.Expr) bool { return x.Op == ir.VarRef && x.Var.Name == "pc" }

// describeCall returns the call of d. If its guard is pc[key] and no parameter is that key, the key is bound to self.
func (e *explainer) describeCall(d disabledAction) replay.Call {
	if d.control.Expr == nil || d.control.Args[0].Op != ir.Apply || !isProgramCounter(d.control.Args[0].Args[0]) {
		return d.call
	}
	key := e.evaluate(d.control.arg(0).arg(1))
	if !slices.ContainsFunc(d.call.Bindings, func(b replay.Binding) bool { return b.Value == key }) {
		d.call.Bindings = slices.Insert(slices.Clone(d.call.Bindings), 0, replay.Binding{Local: &ir.Local{Name: "self"}, Value: key})
	}
	return d.call
}

// explainGuard returns the reasons why d is not enabled, or nil if that cannot be confirmed.
func (e *explainer) explainGuard(d disabledAction) []Reason {
	t := d.term
	if d.isAtOtherLabel {
		t = d.control
	}
	if !e.hasTruthValue(t, false) {
		return nil
	}
	e.reasonCount = maxReasons - maxGuardReasons
	reasons := e.explain(t, false)
	for i := range reasons {
		reasons[i].Action = d.call.FormatLabel()
	}
	return reasons
}

// isSameReason reports whether a and b are the same leaf with the same values, whatever their actions.
func isSameReason(a, b Reason) bool {
	return a.Span == b.Span && len(a.Causes)+len(b.Causes) == 0 && slices.Equal(a.Values, b.Values)
}

// explainNearest explains at most limit of the disabled actions, which are sorted, and at most maxCases of one name. It
// omits those that are at another label, or never enabled, unless the nearest is too.
func (e *explainer) explainNearest(disabled []disabledAction, limit int) (reasons []Reason, omittedCount int) {
	countsByName, shownCount := map[string]int{}, 0
	var previous []Reason
	var previousName string
	for _, d := range disabled {
		countsByName[d.call.Name]++
		switch {
		case d.isAtOtherLabel && !disabled[0].isAtOtherLabel, d.isNeverEnabled && !disabled[0].isNeverEnabled:
		case shownCount == limit || countsByName[d.call.Name] > maxCases:
			omittedCount++
		default:
			added := e.explainGuard(d)
			if d.call.Name == previousName && slices.EqualFunc(added, previous, isSameReason) {
				omittedCount++
				continue
			}
			reasons, previous, previousName = append(reasons, added...), added, d.call.Name
			shownCount++
		}
	}
	return reasons, omittedCount
}
