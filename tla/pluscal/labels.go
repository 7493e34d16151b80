package pluscal

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"bmc/tla/source"
)

// labeler adds the labels that PlusCal's rules require and that the algorithm omits.
type labeler struct {
	algorithm *algorithm
	count     int
	routine   *routine
	added     []AddedLabel
}

// AddedLabel is a label that the translator added.
type AddedLabel struct {
	Name string
	// Span is the statement that has the label, and Rule says why it needs one.
	Span source.Span
	Rule string
}

// splitAtLabels adds the missing labels, and splits every branch into blocks. A missing label is an error unless the
// options allow it, or the algorithm is a uniprocess one with no label at all.
func (a *algorithm) splitAtLabels() []AddedLabel {
	routines := slices.Concat(a.procedures, a.processes)
	if a.isMultiprocess() {
		routines = slices.Concat(a.processes, a.procedures)
	}
	l := &labeler{algorithm: a}
	for _, r := range routines {
		l.routine = r
		l.requireLabel(r.body.stmts[0], false, "the first statement of the "+r.keyword+" needs a label")
		l.addLabels(r.body.stmts, nil, false)
		r.body.split()
	}
	if len(l.added) > 0 && !a.options.AddsLabels && (a.isMultiprocess() || len(a.labels) > 0) {
		throwMissingLabels(l.added)
	}
	return l.added
}

func throwMissingLabels(missing []AddedLabel) {
	first := slices.MinFunc(missing, func(a, b AddedLabel) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	message := "missing label: " + first.Rule
	if len(missing) > 1 {
		message += fmt.Sprintf(" (%d labels are missing in all)", len(missing))
	}
	source.Errorf(first.Span, "%s", message).
		WithHint("add a label, or write `PlusCal options (label)` in a comment to have the missing ones added").Throw()
}

func (l *labeler) requireLabel(s *stmt, isInWith bool, rule string) {
	if isInWith {
		source.Errorf(s.extent, "%s, and a with statement cannot contain one", rule).Throw()
	}
	for s.label == "" {
		l.count++
		if label := cmp.Or(l.algorithm.options.LabelRoot, "Lbl_") + strconv.Itoa(l.count); !l.algorithm.labels[label] {
			s.label = label
			l.added = append(l.added, AddedLabel{label, s.extent, rule})
		}
	}
}

// addLabels labels stmts, given the variables that the step has already assigned. It returns the variables that the
// last step has assigned, and whether the statement after the enclosing one needs a label.
func (l *labeler) addLabels(stmts []*stmt, assignedBefore []string, isInWith bool) (assigned []string, endsStep bool) {
	assigned = assignedBefore
	needsLabel, hasLabel := false, false
	for i, s := range stmts {
		switch {
		case s.label != "" && isInWith:
			source.Errorf(s.labelSpan, "a with statement cannot contain a label").Throw()
		case s.kind == whileStmt:
			l.requireLabel(s, isInWith, "a while statement needs a label")
		case needsLabel && stmts[i-1].isJump():
			l.requireLabel(s, isInWith, "a statement after a call, return or goto needs a label")
		case needsLabel:
			l.requireLabel(s, isInWith, "a statement needs a label if the one before it contains a label, call, return or goto")
		}
		if s.label != "" {
			assigned = nil
		}
		switch s.kind {
		case ifStmt, eitherStmt:
			assigned, needsLabel = l.addBranchLabels(s, assigned, isInWith)
		case whileStmt:
			l.addLabels(s.branches[0].stmts, nil, false)
			needsLabel = false
		case withStmt:
			// A with cannot contain a label, so a second assignment inside it moves the label before it.
			assigned, needsLabel = l.addLabels(s.branches[0].stmts, nil, true)
			if name := findCommonName(assignedBefore, assigned); name != "" && !isInWith {
				l.requireLabel(s, false, formatAssignmentRule(name))
				assigned = nil
			}
		default:
			targets := l.listTargets(s)
			if name := findCommonName(assigned, targets); name != "" {
				l.requireLabel(s, isInWith, formatAssignmentRule(name))
				assigned = nil
			}
			assigned, needsLabel = appendMissing(assigned, targets...), s.isJump()
		}
		hasLabel = hasLabel || s.label != ""
	}
	return assigned, hasLabel || needsLabel
}

func formatAssignmentRule(variable string) string {
	return "a second assignment to " + variable + " in one step needs a label"
}

func (l *labeler) addBranchLabels(s *stmt, assignedBefore []string, isInWith bool) (assigned []string, endsStep bool) {
	for _, b := range s.branches {
		branchAssigned, branchEndsStep := l.addLabels(b.stmts, assignedBefore, isInWith)
		assigned, endsStep = appendMissing(assigned, branchAssigned...), endsStep || branchEndsStep
	}
	return assigned, endsStep
}

func (s *stmt) isJump() bool {
	return slices.Contains([]stmtKind{gotoStmt, returnStmt, callStmt, callReturnStmt, callGotoStmt}, s.kind)
}

// listTargets returns the variables that a statement without branches counts as assigning.
func (l *labeler) listTargets(s *stmt) (targets []string) {
	for _, a := range s.assignments {
		targets = append(targets, a.name)
	}
	if s.kind == returnStmt || s.kind == callReturnStmt || s.callee != "" && s.callee == l.routine.name {
		for _, procedure := range l.algorithm.procedures {
			for _, v := range procedure.listLocals() {
				targets = append(targets, v.name)
			}
		}
	}
	return targets
}

// listLocals returns the variables and then the parameters, which is their order in a stack frame.
func (r *routine) listLocals() []*variable { return slices.Concat(r.variables, r.params) }

// findCommonName returns the first name of a that is in b, or "".
func findCommonName(a, b []string) string {
	if index := slices.IndexFunc(a, func(name string) bool { return slices.Contains(b, name) }); index >= 0 {
		return a[index]
	}
	return ""
}

// split moves the statements from the first label on into blocks, and reports whether b contains a label.
func (b *branch) split() (hasLabels bool) {
	stmts := b.stmts
	b.stmts = nil
	current := &b.stmts
	for _, s := range stmts {
		if s.label != "" {
			b.blocks = append(b.blocks, &block{label: s.label, labelSpan: s.labelSpan, span: cmp.Or(s.labelSpan, s.extent)})
			current = &b.blocks[len(b.blocks)-1].stmts
		}
		*current = append(*current, s)
		if len(b.blocks) > 0 {
			b.blocks[len(b.blocks)-1].span.End = s.extent.End
		}
		for _, inner := range s.branches {
			innerHasLabels := inner.split()
			s.hasLabels = s.hasLabels || innerHasLabels
		}
		hasLabels = hasLabels || s.hasLabels || s.label != ""
	}
	return hasLabels
}

// isInfiniteLoop reports whether the body of r is a `while TRUE` and nothing else.
func (r *routine) isInfiniteLoop() bool {
	stmts := r.body.blocks[0].stmts
	return len(r.body.blocks) == 1 && len(stmts) == 1 && stmts[0].kind == whileStmt && stmts[0].expr.hasTexts("TRUE")
}

// hasPC reports whether the translation declares pc. It does not if every process is an infinite loop of one step.
func (a *algorithm) hasPC() bool {
	return a.needsPC || a.options.keepsPC || a.options.versionRequiresPC() || slices.ContainsFunc(a.processes, func(process *routine) bool {
		return !process.isInfiniteLoop() || process.body.blocks[0].stmts[0].hasLabels
	})
}

// canTerminate reports whether the translation provides for a state in which every process is done.
func (a *algorithm) canTerminate() bool {
	return a.hasGotoDone || a.options.keepsTermination && a.hasPC() || a.options.versionRequiresPC() && !a.isMultiprocess() ||
		!slices.ContainsFunc(a.processes, (*routine).isInfiniteLoop)
}
