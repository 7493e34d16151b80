// Package lint finds parts of a spec that are legal but almost never intended.
package lint

import (
	"cmp"
	"maps"
	"slices"

	"bmc/tla/ir"
	"bmc/tla/source"
)

// Warnings returns the warnings from loading the model, and one for each assignment to a variable that the same action
// also lists in UNCHANGED. TLC evaluates the second of the two as a test, so the action is silently disabled whenever
// it would change the variable.
func Warnings(model *ir.Model) []*source.Error {
	l := linter{root: ir.NewCursor(nil), warnings: map[source.Span]*source.Error{}}
	for _, action := range model.Actions {
		l.actionName = action.Name
		l.getEffects(l.root.At(action.Expr))
	}
	return slices.Concat(model.Warnings, sortWarnings(l.warnings))
}

// sortWarnings returns the warnings in the order of their positions.
func sortWarnings(warnings map[source.Span]*source.Error) []*source.Error {
	return slices.SortedFunc(maps.Values(warnings), func(a, b *source.Error) int {
		return cmp.Or(cmp.Compare(a.Span.File.Name, b.Span.File.Name), cmp.Compare(a.Span.Start, b.Span.Start))
	})
}

// effect is an assignment to a variable, or its occurrence in UNCHANGED.
type effect struct {
	variable    *ir.Variable
	isUnchanged bool
}

type occurrence struct {
	span         source.Span
	isOnAllPaths bool
}

type effectSet map[effect]occurrence

type linter struct {
	root       ir.Cursor
	actionName string
	memo       ir.Memo[effectSet]
	warnings   map[source.Span]*source.Error
}

// getEffects returns the effects of x. The result is memoized, so callers must not modify it.
func (l *linter) getEffects(x ir.Cursor) effectSet {
	if x.BoundLevel() != ir.ActionLevel {
		return nil
	}
	return l.memo.Get(x.Unfold().DropConstants(), l.computeEffects)
}

func (l *linter) computeEffects(x ir.Cursor) effectSet {
	switch x.Op {
	case ir.Equal, ir.In, ir.Subseteq:
		return findAssignments(x)
	case ir.Unchanged:
		effects := effectSet{}
		for item := range x.Arg(0).Flatten(ir.Tuple) {
			effects.add(item, true, x.Span)
		}
		return effects
	case ir.And:
		return l.mergeConjuncts(x)
	case ir.Or:
		return l.mergeBranches(x, x.Args)
	case ir.If:
		return l.mergeBranches(x, x.Args[1:])
	case ir.Case:
		return l.mergeBranches(x, listCaseResults(x.Expr))
	case ir.Exists:
		return l.getEffects(x.Arg(0))
	case ir.Call: // of a recursive definition, whose arguments are not followed
		return l.getEffects(l.root.At(x.Def.Body))
	}
	return nil
}

// findAssignments returns the assignments that a comparison makes. `x' = x` is none, since it agrees with UNCHANGED x.
func findAssignments(x ir.Cursor) effectSet {
	effects := effectSet{}
	effects.addAssignments(x.Arg(0).Unfold(), x.Arg(1).Unfold(), x.Span)
	return effects
}

func (s effectSet) addAssignments(left, right ir.Cursor, span source.Span) {
	switch left.Op {
	case ir.Prime:
		if target := left.Arg(0).Unfold(); target.Var != right.Var {
			s.add(target, false, span)
		}
	case ir.Tuple:
		if right.Op == ir.Tuple && len(right.Args) == len(left.Args) {
			for i := range left.Args {
				s.addAssignments(left.Arg(i).Unfold(), right.Arg(i).Unfold(), span)
			}
		}
	}
}

func (s effectSet) add(x ir.Cursor, isUnchanged bool, span source.Span) {
	if x.Op == ir.VarRef {
		s[effect{x.Var, isUnchanged}] = occurrence{span, true}
	}
}

func listCaseResults(x *ir.Expr) (results []*ir.Expr) {
	for i, arg := range x.Args {
		if i%2 == 1 || i == len(x.Args)-1 {
			results = append(results, arg)
		}
	}
	return results
}

// mergeConjuncts warns only if one of two conflicting effects is on all paths: otherwise their paths may be mutually
// exclusive.
func (l *linter) mergeConjuncts(x ir.Cursor) effectSet {
	merged := effectSet{}
	for i := range x.Args {
		effects := l.getEffects(x.Arg(i))
		for e, current := range effects {
			if earlier, ok := merged[effect{e.variable, !e.isUnchanged}]; ok && (current.isOnAllPaths || earlier.isOnAllPaths) {
				l.addWarning(e, current.span, earlier.span)
			}
		}
		for e, current := range effects {
			if !merged[e].isOnAllPaths {
				merged[e] = current
			}
		}
	}
	return merged
}

func (l *linter) mergeBranches(x ir.Cursor, branches []*ir.Expr) effectSet {
	merged, branchCounts := effectSet{}, map[effect]int{}
	for _, branch := range branches {
		for e, current := range l.getEffects(x.At(branch)) {
			if current.isOnAllPaths {
				branchCounts[e]++
			}
			merged[e] = occurrence{current.span, branchCounts[e] == len(branches)}
		}
	}
	return merged
}

// addWarning reports the conflict between the effect e at span, and the opposite effect at otherSpan.
func (l *linter) addWarning(e effect, span, otherSpan source.Span) {
	assignment, unchanged := span, otherSpan
	if e.isUnchanged {
		assignment, unchanged = otherSpan, span
	}
	if l.warnings[assignment] != nil || assignment.File == nil || unchanged.File == nil {
		return
	}
	name := e.variable.Name
	l.warnings[assignment] = source.Errorf(assignment, "%s assigns %s and also lists it in UNCHANGED on line %d",
		l.actionName, name, unchanged.Begin().Line).
		WithHint("the step cannot happen when this would change " + name).WithCode(source.AssignedAndUnchanged)
}
