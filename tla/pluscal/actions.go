package pluscal

import (
	"cmp"
	"fmt"
	"slices"

	"bmc/tla/source"
)

// writeAction writes the definition of a, after a comment that traces show.
func (g *generator) writeAction(a *action) {
	r := a.routine
	if r.keyword != "algorithm" {
		g.write(`\* `, r.keyword, " ", r.span.Text(), ", label ", cmp.Or(a.labelSpan.Text(), a.label))
		g.startLine(0)
	}
	g.routine = r
	g.writeDefinition(selectIf(g.hasPC, a.label, cmp.Or(r.name, "Next")), g.formatParams(r), a.span, func() {
		g.writeStmts(a.stmts, nil, g.variableNames)
	})
}

// takesSelf reports whether the actions of r have the parameter self, and its variables are functions of the process.
func (g *generator) takesSelf(r *routine) bool {
	return g.algorithm.isMultiprocess() && (r.id == nil || r.id.isSet)
}

func (g *generator) formatParams(r *routine) string { return selectIf(g.takesSelf(r), "(self)", "") }

// formatSelf returns the id of the process that executes r.
func (r *routine) formatSelf() string {
	if r.id == nil || r.id.isSet {
		return "self"
	}
	return r.id.value.formatInline()
}

// formatSubscript returns the argument to which the translation applies the variable name, or "". The user writes that
// argument when reading pc and stack.
func (g *generator) formatSubscript(name string, includesControl bool) string {
	if g.isPerProcess[name] || includesControl && g.algorithm.isMultiprocess() && (name == "pc" || name == "stack") {
		return "[" + g.routine.formatSelf() + "]"
	}
	return ""
}

// translateExpr primes the variables that the step has assigned, and applies the per-process ones to the process.
func (g *generator) translateExpr(x expr, assigned []string) expr {
	return x.rename(func(t token) string {
		if id := g.routine.id; t.text == "self" && !t.isBound && id != nil && !id.isSet && g.canReplaceSelf() {
			return id.value.parenthesize().formatInline()
		}
		isGenerated := t.span.File == nil
		isPrimed := slices.Contains(assigned, t.text) && (!isGenerated || t.text != "pc" && t.text != "stack")
		return t.text + selectIf(isPrimed, "'", "") + g.formatSubscript(t.text, isGenerated)
	})
}

// listAssigned appends the variables that s assigns on any path.
func listAssigned(names []string, s *stmt) []string {
	(&branch{stmts: []*stmt{s}}).walk(func(s *stmt) {
		for _, a := range s.assignments {
			names = appendMissing(names, a.name)
		}
	}, nil)
	return names
}

// writeStmts writes the conjunction of stmts, given the variables that the step has assigned before them. It leaves
// those of the variables required unchanged that are still unassigned after them.
func (g *generator) writeStmts(stmts []*stmt, assigned, required []string) {
	startConjunct := g.newList(`/\`)
	for _, s := range stmts {
		assignedAfter := listAssigned(assigned, s)
		if s.kind == assignStmt {
			g.writeAssignments(s, assigned, startConjunct)
		} else {
			startConjunct()
			g.writeMapped(source.Statement, s.span, func() { g.writeStmt(s, assigned, assignedAfter) })
		}
		assigned = assignedAfter
	}
	unchanged := slices.DeleteFunc(slices.Clone(required), func(name string) bool { return slices.Contains(assigned, name) })
	switch {
	case len(unchanged) == 1:
		startConjunct()
		g.write("UNCHANGED ", unchanged[0])
	case len(unchanged) > 1:
		slices.SortFunc(unchanged, func(a, b string) int { return g.variableIndexes[a] - g.variableIndexes[b] })
		startConjunct()
		g.write("UNCHANGED <<")
		g.writeWords(unchanged, ", ")
		g.write(">>")
	case len(stmts) == 0:
		startConjunct()
		g.write("TRUE")
	}
}

// writeStmt writes a statement other than an assignment. Each of its branches gives values to all of assignedAfter.
func (g *generator) writeStmt(s *stmt, assigned, assignedAfter []string) {
	left, operand := g.column, g.translateExpr(s.expr, assigned)
	switch s.kind {
	case ifStmt:
		g.write("IF ")
		g.writeExpr(operand)
		for i, keyword := range []string{"THEN ", "ELSE "} {
			g.startLine(left + len("IF "))
			g.write(keyword)
			g.writeBranch(s, s.branches[i], assigned, assignedAfter)
		}
	case eitherStmt:
		startDisjunct := g.newList(`\/`)
		for _, b := range s.branches {
			startDisjunct()
			g.writeBranch(s, b, assigned, assignedAfter)
		}
	case withStmt:
		g.write(selectIf(s.binding.isSet, `\E `, "LET "))
		g.writeOperand(s.binding.name, s.binding.span)
		g.write(selectIf(s.binding.isSet, ` \in `, " == "))
		g.writeExpr(g.translateExpr(s.binding.value, assigned))
		g.write(selectIf(s.binding.isSet, " :", " IN"))
		g.startLine(left + 2)
		g.writeStmts(s.branches[0].stmts, assigned, nil)
	case awaitStmt:
		g.writeExpr(operand)
	case printStmt:
		g.write("PrintT(")
		g.writeExpr(operand)
		g.write(")")
	case assertStmt:
		g.write("Assert(")
		g.writeExpr(operand)
		g.write(",")
		g.startLine(left + len("Assert("))
		g.write(formatAssertMessage(s), ")")
	default:
		g.write("TRUE")
	}
}

// writeBranch is writeStmts for the branch b of s, which it maps to the statements that the user wrote there.
func (g *generator) writeBranch(s *stmt, b *branch, assigned, required []string) {
	var origin source.Span
	for _, inner := range b.stmts {
		switch {
		case s.isFromMacro: // every extent is that of the call
			origin = cmp.Or(origin, inner.span)
		case inner.extent.File != nil:
			origin = cmp.Or(origin, inner.extent).To(inner.extent)
		}
	}
	g.writeMapped(source.Operand, origin, func() { g.writeStmts(b.stmts, assigned, required) })
}

// formatAssertMessage returns the reference translator's message, which scripts match.
func formatAssertMessage(s *stmt) string {
	formatPosition := func(span source.Span) string {
		position := span.Begin()
		return fmt.Sprintf("line %d, column %d", position.Line, position.Column)
	}
	position := formatPosition(s.span)
	if s.isFromMacro {
		position += " of macro called at " + formatPosition(s.extent)
	}
	return `"Failure of assertion at ` + position + `."`
}

// writeAssignments writes one conjunct for each variable of the assignments of s, which are sorted by variable.
func (g *generator) writeAssignments(s *stmt, assigned []string, startConjunct func()) {
	for rest := s.assignments; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].name == rest[0].name {
			count++
		}
		g.checkAssignments(s, rest[:count], assigned)
		startConjunct()
		g.writeMapped(source.Statement, s.span, func() { g.writeUpdates(rest[:count], assigned) })
		rest = rest[count:]
	}
}

// checkAssignments throws an error unless updates, the assignments of s to one variable, are allowed in this step.
func (g *generator) checkAssignments(s *stmt, updates []assignment, assigned []string) {
	name, position := updates[0].name, cmp.Or(s.extent, g.current.Origin)
	_, isDeclared := g.variableIndexes[name]
	switch {
	case !isDeclared:
		source.Errorf(position, "cannot assign to %s, which is not a variable of the algorithm", name).
			WithHint(source.Suggest(name, g.variableNames)).Throw()
	case slices.Contains(assigned, name):
		source.Errorf(position, "missing label: %s", formatAssignmentRule(name)).Throw()
	case len(updates) > 1 && slices.ContainsFunc(updates, func(a assignment) bool { return a.selectors == nil }):
		source.Errorf(position, "this statement assigns to all of %s, and to %[1]s again", name).Throw()
	}
}

// writeUpdates writes the equation for the assignments to one variable.
func (g *generator) writeUpdates(updates []assignment, assigned []string) {
	first := updates[0]
	subscript := g.formatSubscript(first.name, true)
	g.writeOperand(first.name+"'", first.span)
	g.write(" = ")
	if subscript == "" && first.selectors == nil {
		g.writeValue(g.translateExpr(first.value, assigned))
		return
	}
	g.write("[", first.name, " EXCEPT ")
	left := g.column
	for i, a := range updates {
		if i > 0 {
			g.write(",")
			g.startLine(left)
		}
		g.write("!", subscript)
		g.writeExpr(g.translateExpr(a.selectors, assigned))
		g.write(" = ")
		g.writeExpr(g.translateExpr(a.value, assigned))
	}
	g.write("]")
}

// writeValue writes the right side of an equation. The reference translator decides on parentheses by its first line.
func (g *generator) writeValue(x expr) {
	if g.algorithm.options.reproducesReferenceBugs {
		firstLine := slices.DeleteFunc(slices.Clone(x), func(t token) bool { return t.line > 0 })
		if len(firstLine.parenthesizeIfNeeded()) == len(firstLine) {
			g.writeExpr(x)
			return
		}
	}
	g.writeExpr(x.parenthesizeIfNeeded())
}
