package pluscal

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// newRestore returns the assignment of a variable's value in the top stack frame.
func newRestore(name string) assignment { return newAssignment(name, "Head(stack)."+name) }

func (l *lowerer) lowerJump(s *stmt, next string) []*stmt {
	switch s.kind {
	case gotoStmt:
		return []*stmt{newJump(s.target)}
	case returnStmt:
		stmts := []*stmt{newAssignStmt(newRestore("pc"))}
		for _, v := range l.routine.listLocals() {
			stmts = append(stmts, newAssignStmt(newRestore(v.name)))
		}
		return append(stmts, newAssignStmt(newAssignment("stack", "Tail(stack)")))
	case callGotoStmt:
		return l.lowerCall(s, s.target)
	}
	return l.lowerCall(s, next)
}

func (l *lowerer) lowerCall(s *stmt, next string) []*stmt {
	callee := findRoutine(l.algorithm.procedures, s.callee)
	var assignments []assignment
	switch {
	case s.kind != callReturnStmt:
		assignments = append(assignments, newPush(callee, strconv.Quote(next), "stack"))
	case callee != l.routine:
		restored := l.routine.variables
		if l.isReentrant[l.routine] && !l.algorithm.options.reproducesReferenceBugs {
			// An outer call of this procedure needs its parameters back. Otherwise their values are never read again.
			restored = l.routine.listLocals()
		}
		for _, v := range restored {
			assignments = append(assignments, newRestore(v.name))
		}
		assignments = append(assignments, newPush(callee, "Head(stack).pc", "Tail(stack)"))
	}
	for i, param := range callee.params {
		assignments = append(assignments, assignment{name: param.name, value: s.args[i]})
	}
	stmts := []*stmt{newAssignStmt(assignments...)}
	for _, v := range callee.variables {
		stmts = append(stmts, newAssignStmt(assignment{name: v.name, value: v.value}))
	}
	return append(stmts, newJump(callee.body.blocks[0].label))
}

// newPush returns the assignment that pushes a frame for callee onto base. The line breaks are part of the checksum.
func newPush(callee *routine, returnLabel, base string) assignment {
	fields := []string{fmt.Sprintf("procedure |-> %q", callee.name), "pc |-> " + returnLabel}
	for _, v := range callee.listLocals() {
		fields = append(fields, v.name+" |-> "+v.name)
	}
	return newAssignment("stack", "<<["+strings.Join(fields, ",\n   ")+"]>>\n\\o "+base)
}

// findReentrantProcedures returns the procedures that can be called while a call of theirs waits for a return.
func (a *algorithm) findReentrantProcedures() map[*routine]bool {
	allCallees, returningCallees := map[string][]string{}, map[string][]string{}
	for _, r := range a.procedures {
		r.body.walk(func(s *stmt) {
			if s.callee != "" {
				allCallees[r.name] = appendMissing(allCallees[r.name], s.callee)
			}
			if s.kind == callStmt || s.kind == callGotoStmt {
				returningCallees[r.name] = appendMissing(returningCallees[r.name], s.callee)
			}
		}, func(*block) {})
	}
	isReentrant := map[*routine]bool{}
	for _, r := range a.procedures {
		isReentrant[r] = slices.Contains(computeCalleeClosure(returningCallees[r.name], allCallees), r.name)
	}
	return isReentrant
}

// addIndirectCallees closes the callees of each routine of a multiprocess algorithm under calls. Those of a procedure
// are in the order of declaration, and those of a process start with its direct ones.
func (a *algorithm) addIndirectCallees() {
	if !a.isMultiprocess() {
		return
	}
	calleesByName := map[string][]string{}
	for _, procedure := range a.procedures {
		calleesByName[procedure.name] = procedure.callees
	}
	for _, procedure := range a.procedures {
		reached := computeCalleeClosure(procedure.callees, calleesByName)
		procedure.callees = nil
		for _, callee := range a.procedures {
			if slices.Contains(reached, callee.name) {
				procedure.callees = append(procedure.callees, callee.name)
			}
		}
		calleesByName[procedure.name] = procedure.callees
	}
	for _, process := range a.processes {
		process.callees = computeCalleeClosure(process.callees, calleesByName)
	}
}

func computeCalleeClosure(callees []string, calleesByName map[string][]string) []string {
	for i := 0; i < len(callees); i++ {
		callees = appendMissing(callees, calleesByName[callees[i]]...)
	}
	return callees
}
