package pluscal

import (
	"slices"
	"strconv"
	"strings"
)

// action is an atomic step, whose statements contain no label, loop or jump.
type action struct {
	block
	routine *routine
}

// lowerer turns control flow into assignments to pc and stack. Like the reference translator, it rewrites nested
// branches in place but copies the statements of a block and of a loop body. The checksum depends on that.
type lowerer struct {
	algorithm   *algorithm
	hasPC       bool
	routine     *routine
	actions     []*action
	isReentrant map[*routine]bool
}

// lower returns one action for each label, in the reference translator's order. That determines the order of Next, and
// through the order of the strings the results of CHOOSE.
func (a *algorithm) lower() []*action {
	l := &lowerer{algorithm: a, hasPC: a.hasPC(), isReentrant: a.findReentrantProcedures()}
	for _, r := range slices.Concat(a.procedures, a.processes) {
		l.routine = r
		l.lowerBlocks(r.body.blocks, selectIf(r.keyword == "procedure", "Error", "Done"))
	}
	// The checksum depends on this too: statements after a `while TRUE` are in no action, and stay unsorted.
	for _, action := range l.actions {
		(&branch{stmts: action.stmts}).walk(func(s *stmt) { sortAssignments(s.assignments) }, nil)
	}
	return l.actions
}

func selectIf(condition bool, then, otherwise string) string {
	if condition {
		return then
	}
	return otherwise
}

func sortAssignments(assignments []assignment) {
	slices.SortStableFunc(assignments, func(a, b assignment) int { return strings.Compare(a.name, b.name) })
}

// getFirstLabel returns the label of the first of blocks, or next if there is none.
func getFirstLabel(blocks []*block, next string) string {
	if len(blocks) == 0 {
		return next
	}
	return blocks[0].label
}

// lowerBlocks adds an action for each block, given the label next that follows the last one.
func (l *lowerer) lowerBlocks(blocks []*block, next string) {
	for i, b := range blocks {
		added := &action{*b, l.routine}
		l.actions = append(l.actions, added)
		added.stmts = l.lowerBlock(b, getFirstLabel(blocks[i+1:], next))
		if l.hasPC {
			added.stmts = slices.Insert(added.stmts, 0, &stmt{kind: awaitStmt, expr: generateExpr("pc = " + strconv.Quote(b.label))})
		}
	}
}

func (l *lowerer) lowerBlock(b *block, next string) []*stmt {
	loop := b.stmts[0]
	if loop.kind != whileStmt {
		return l.lowerStep(b.stmts, next)
	}
	l.lowerBlocks(loop.branches[0].blocks, b.label)
	body := l.lowerStep(loop.branches[0].stmts, getFirstLabel(loop.branches[0].blocks, b.label))
	actionCount := len(l.actions)
	exit := l.lowerStep(b.stmts[1:], next)
	if loop.expr.hasTexts("TRUE") || loop.expr.hasTexts("(", "TRUE", ")") {
		l.actions = l.actions[:actionCount]
		return body
	}
	return []*stmt{{kind: ifStmt, span: loop.span, expr: loop.expr, branches: []*branch{{stmts: body}, {stmts: exit}}}}
}

// lowerStep lowers statements that end a step, so that each path through them assigns pc.
func (l *lowerer) lowerStep(stmts []*stmt, next string) []*stmt {
	lowered, assignsPC := l.lowerLast(stmts, next)
	if !assignsPC && l.hasPC {
		return append(lowered, newJump(next))
	}
	return lowered
}

// lowerLast returns a copy of stmts whose last statement, the only one that can jump, is lowered. Either all paths
// through the result assign pc, or none does.
func (l *lowerer) lowerLast(stmts []*stmt, next string) (lowered []*stmt, assignsPC bool) {
	if len(stmts) == 0 {
		return nil, false
	}
	lowered, last := slices.Clone(stmts[:len(stmts)-1]), stmts[len(stmts)-1]
	switch {
	case last.isJump():
		for _, s := range l.lowerJump(last, next) {
			s.span, s.extent = last.span, last.extent
			lowered = append(lowered, s)
		}
		return lowered, true
	case last.hasLabels:
		return append(lowered, l.lowerLabeledBranches(last, next)), true
	}
	var withoutJump []*branch
	for _, b := range last.branches {
		var branchAssignsPC bool
		b.stmts, branchAssignsPC = l.lowerLast(b.stmts, next)
		if !branchAssignsPC {
			withoutJump = append(withoutJump, b)
		}
	}
	if len(withoutJump) == len(last.branches) {
		return append(lowered, last), false
	}
	for _, b := range withoutJump {
		b.stmts = append(b.stmts, newJump(next))
	}
	return append(lowered, last), true
}

// lowerLabeledBranches returns a copy of the if or either s in which each branch ends at its first label.
func (l *lowerer) lowerLabeledBranches(s *stmt, next string) *stmt {
	lowered := &stmt{kind: s.kind, span: s.span, extent: s.extent, expr: s.expr}
	if s.kind == ifStmt {
		l.lowerBlocks(s.branches[0].blocks, next)
		l.lowerBlocks(s.branches[1].blocks, next)
	}
	for _, b := range s.branches {
		stmts := l.lowerStep(b.stmts, getFirstLabel(b.blocks, next))
		if s.kind == eitherStmt {
			l.lowerBlocks(b.blocks, next)
		}
		lowered.branches = append(lowered.branches, &branch{stmts: stmts})
		if len(b.stmts) > 0 { // the reference translator leaves an empty branch as it is
			b.stmts = stmts
		}
	}
	return lowered
}

func newAssignment(name, value string) assignment {
	return assignment{name: name, value: generateExpr(value)}
}

func newAssignStmt(assignments ...assignment) *stmt {
	return &stmt{kind: assignStmt, assignments: assignments}
}

func newJump(label string) *stmt { return newAssignStmt(newAssignment("pc", strconv.Quote(label))) }
