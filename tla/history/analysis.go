package history

import (
	"maps"
	"math"
	"slices"

	"bmc/tla/ir"
)

// tooMany is the assignment count of an expression that may assign the variable twice, or that reads it. A second
// equation for a variable is a test of its value.
const tooMany = 2

// analysis decides whether one variable, which no check reads, is a history variable.
type analysis struct {
	variable         int
	mentions         map[*ir.Expr]bool
	assignmentCounts map[*ir.Expr]int
	// pathDepths holds, for the @ of each EXCEPT of a part of the variable, the number of keys that lead to it.
	pathDepths map[*ir.Local]int

	// overwrites are the equations whose right side does not read the variable. readsOldValue is true if another has
	// one that does, apart from v' = v.
	overwrites    []*ir.Expr
	readsOldValue bool
	rewrites      map[*ir.Expr]rewriteKind
	// The domains of the functions at depths below indexedDepth are read. Those of the sequences at sequenceDepth and
	// beyond are not preserved.
	indexedDepth, sequenceDepth int
}

func newAnalysis(variable int) *analysis {
	return &analysis{
		variable: variable, mentions: map[*ir.Expr]bool{}, assignmentCounts: map[*ir.Expr]int{}, pathDepths: map[*ir.Local]int{},
		rewrites: map[*ir.Expr]rewriteKind{}, sequenceDepth: math.MaxInt,
	}
}

// addRewrites reports whether the variable is a history variable of actions, and then adds its abstraction to rewrites.
func (a *analysis) addRewrites(actions []ir.Action, rewrites map[*ir.Expr]rewriteKind) bool {
	if slices.ContainsFunc(actions, func(action ir.Action) bool { return a.countAssignments(action.Expr) >= tooMany }) || a.indexedDepth > a.sequenceDepth {
		return false
	}
	maps.Copy(rewrites, a.rewrites)
	if !a.readsOldValue {
		for _, equation := range a.overwrites {
			rewrites[equation] = keepVariable
		}
	}
	return true
}

func (a *analysis) isVariable(x *ir.Expr) bool { return x.Op == ir.VarRef && x.Var.Index == a.variable }

// mentionsVariable reports whether the variable occurs in x, or in a definition that x uses.
func (a *analysis) mentionsVariable(x *ir.Expr) bool {
	mentions, isKnown := a.mentions[x]
	switch {
	case isKnown || x.Level == ir.ConstantLevel:
		return mentions
	case x.Def != nil && x.Def.Recursive:
		mentions = ir.Find(x, a.isVariable) != nil
	default:
		mentions = a.isVariable(x) || x.Def != nil && a.mentionsVariable(x.Def.Body)
		for child := range x.Children {
			mentions = mentions || a.mentionsVariable(child)
		}
	}
	a.mentions[x] = mentions
	return mentions
}

// countAssignments returns the largest number of equations for the variable that one step of the action x evaluates, up
// to tooMany.
func (a *analysis) countAssignments(x *ir.Expr) int {
	if !a.mentionsVariable(x) {
		return 0
	}
	if _, isKnown := a.assignmentCounts[x]; !isKnown {
		a.assignmentCounts[x] = min(a.computeAssignmentCount(x), tooMany)
	}
	return a.assignmentCounts[x]
}

func (a *analysis) computeAssignmentCount(x *ir.Expr) (count int) {
	switch x.Op {
	case ir.And:
		for _, arg := range x.Args {
			count += a.countAssignments(arg)
		}
	case ir.Or, ir.Let, ir.If, ir.Case, ir.Exists:
		if slices.ContainsFunc(x.Bounds, func(bound ir.Bound) bool { return bound.Set != nil && a.mentionsVariable(bound.Set) }) {
			return tooMany
		}
		for i, arg := range x.Args {
			if isCondition := (x.Op == ir.If || x.Op == ir.Case) && i%2 == 0 && i+1 < len(x.Args); isCondition && a.mentionsVariable(arg) {
				return tooMany
			}
			count = max(count, a.countAssignments(arg))
		}
	case ir.Call:
		if x.Def.Recursive || slices.ContainsFunc(x.Args, a.mentionsVariable) {
			return tooMany
		}
		return a.countAssignments(x.Def.Body)
	case ir.Unchanged:
		return a.countComponents(x.Args[0])
	case ir.Equal:
		if left := x.Args[0]; left.Op != ir.Prime || !a.isVariable(left.Args[0]) || !a.acceptsEquation(x) {
			return tooMany
		}
		return 1
	default:
		return tooMany
	}
	return count
}

// countComponents is countAssignments for UNCHANGED x.
func (a *analysis) countComponents(x *ir.Expr) (count int) {
	switch {
	case !a.mentionsVariable(x):
	case a.isVariable(x):
		return 1
	case x.Op == ir.Call && len(x.Args) == 0 && !x.Def.Recursive:
		return a.countComponents(x.Def.Body)
	case x.Op == ir.Tuple:
		for i := 0; i < len(x.Args) && count < tooMany; i++ {
			count += a.countComponents(x.Args[i])
		}
	default:
		return tooMany
	}
	return count
}

func (a *analysis) acceptsEquation(x *ir.Expr) bool {
	switch right := x.Args[1]; {
	case !a.mentionsVariable(right):
		a.overwrites = append(a.overwrites, x)
	case !a.isVariable(right):
		a.readsOldValue = true
		return a.acceptsUpdate(right, 0)
	}
	return true
}

// readsHistory reports whether x reads the variable, also through the @ of an EXCEPT.
func (a *analysis) readsHistory(x *ir.Expr) bool {
	return a.mentionsVariable(x) || slices.ContainsFunc(x.Free, func(local *ir.Local) bool { return a.pathDepths[local] > 0 })
}

// isPath reports whether x is a part of the variable that depth keys lead to.
func (a *analysis) isPath(x *ir.Expr, depth int) bool {
	if x.Op == ir.Apply {
		a.indexedDepth = max(a.indexedDepth, depth)
		return depth > 0 && !a.readsHistory(x.Args[1]) && a.isPath(x.Args[0], depth-1)
	}
	return depth == 0 && a.isVariable(x) || depth > 0 && x.Op == ir.LocalRef && a.pathDepths[x.Local] == depth
}

// acceptsUpdate reports whether the skeleton of x, the new value of a part of the variable at depth, and the failure of
// x depend only on the skeleton of the variable. It records the rewrites of x.
func (a *analysis) acceptsUpdate(x *ir.Expr, depth int) bool {
	if !a.readsHistory(x) || a.isPath(x, depth) {
		return true
	}
	switch x.Op {
	case ir.If:
		return !a.readsHistory(x.Args[0]) && a.acceptsUpdate(x.Args[1], depth) && a.acceptsUpdate(x.Args[2], depth)
	case ir.Except:
		last := len(x.Args) - 1
		a.pathDepths[x.Local], a.indexedDepth = depth+last-1, max(a.indexedDepth, depth+last-1)
		return a.acceptsUpdate(x.Args[0], depth) && !slices.ContainsFunc(x.Args[1:last], a.readsHistory) && a.acceptsUpdate(x.Args[last], depth+last-1)
	case ir.Add, ir.Subtract:
		if !a.readsHistory(x.Args[0]) {
			a.rewrites[x] = keepRightOperand
			return a.isPath(x.Args[1], depth)
		}
		a.rewrites[x] = keepLeftOperand
	case ir.Append, ir.Concat:
		a.rewrites[x], a.sequenceDepth = clearSequence, min(a.sequenceDepth, depth)
	default:
		return false
	}
	return a.isPath(x.Args[0], depth) && !a.readsHistory(x.Args[1])
}
