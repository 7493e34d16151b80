package pluscal

import (
	"cmp"
	"slices"
	"strconv"
	"sync"

	"bmc/tla/source"
)

const defaultLineWidth = 78

// generator writes the TLA+ definitions of a lowered algorithm.
type generator struct {
	writer
	algorithm *algorithm
	hasPC     bool
	// variableNames lists all variables in the order of their declaration, and variableIndexes is its inverse.
	variableNames   []string
	variableIndexes map[string]int
	// isPerProcess holds the variables that are functions of the process, other than pc and stack.
	isPerProcess map[string]bool
	// routine is the one whose statements or variables are being written.
	routine *routine
	// canReplaceSelf reports whether self, in a process with a single id, stands for that id.
	canReplaceSelf func() bool
	// origins holds the part of the algorithm that each definition comes from.
	origins map[string]source.Span
}

// generateTranslation writes the translation of a, for the byte offset base of its file.
func generateTranslation(a *algorithm, actions []*action, base int32) *generator {
	g := &generator{
		base: base, lineWidth: cmp.Or(a.options.LineWidth, defaultLineWidth), current: &source.Mapping{Start: base, Origin: a.span},
		algorithm: a, hasPC: a.hasPC(),
		variableIndexes: map[string]int{}, isPerProcess: map[string]bool{}, origins: map[string]source.Span{},
	}
	g.canReplaceSelf = sync.OnceValue(func() bool {
		return !a.options.reproducesReferenceBugs && !slices.Contains(g.variableNames, "self") && !selfDeclarationPattern().MatchString(a.span.File.Text)
	})
	if a.span.File.Text[base-1] != '\n' {
		g.startLine(0)
	}
	for _, note := range a.renamingNotes {
		g.write(`\* `, note)
		g.startLine(0)
	}
	g.writeDeclarations()
	g.writeProcSet()
	g.writeDefinition("Init", "", cmp.Or(a.variablesSpan, a.span), g.writeInit)
	var mainLabels []string
	for _, r := range slices.Concat(a.procedures, a.processes) {
		var labels []string
		for len(actions) > 0 && actions[0].routine == r {
			g.writeAction(actions[0])
			labels = append(labels, actions[0].label+g.formatParams(r))
			actions = actions[1:]
		}
		if r.keyword == "algorithm" {
			mainLabels = labels
		} else if g.hasPC {
			g.writeDefinition(r.name, g.formatParams(r), r.span, func() { g.writeWords(labels, ` \/ `) })
		}
	}
	g.writeNext(mainLabels)
	g.writeDefinition("Spec", "", a.span, g.writeSpec)
	if a.canTerminate() {
		g.writeDefinition("Termination", "", a.span, func() { g.write("<>(", g.formatAllDone(), ")") })
	}
	g.current.End = g.getOffset()
	return g
}

func (g *generator) writeDefinition(name, params string, origin source.Span, writeBody func()) {
	g.origins[name] = origin
	g.writeMapped(source.Synthetic, origin, func() {
		g.write(name, params, " == ")
		writeBody()
	})
	g.endParagraph()
}

// writeDeclarations declares the variables. The define section is in the scope of pc, stack and the global ones.
func (g *generator) writeDeclarations() {
	a := g.algorithm
	globals := slices.Clone(a.variables)
	if g.hasPC && a.options.declaresPCAfterGlobals {
		globals = append(globals, &variable{name: "pc"})
	} else if g.hasPC {
		globals = slices.Insert(globals, 0, &variable{name: "pc"})
	}
	if len(a.procedures) > 0 {
		globals = append(globals, &variable{name: "stack"})
	}
	var locals []*variable
	for _, r := range slices.Concat(a.procedures, a.processes) {
		for _, v := range slices.Concat(r.params, r.variables) {
			locals = append(locals, v)
			g.isPerProcess[v.name] = g.takesSelf(r)
		}
	}
	if a.usesDefaultValue {
		g.write("CONSTANT ", DefaultValue)
		g.startLine(0)
	}
	if a.definitions != nil {
		g.declareVariables(globals)
		g.writeMapped(source.Synthetic, a.definitions[0].span, func() { g.writeExpr(a.definitions) })
		g.endParagraph()
		globals = nil
	}
	g.declareVariables(append(globals, locals...))
	if g.variableNames == nil {
		source.Errorf(a.span, "this algorithm has no variables").Throw()
	}
	g.writeDefinition("vars", "", a.span, func() {
		g.write("<<")
		g.writeWords(g.variableNames, ", ")
		g.write(">>")
	})
}

func (g *generator) declareVariables(variables []*variable) {
	if len(variables) == 0 {
		return
	}
	first := len(g.variableNames)
	for _, v := range variables {
		g.variableIndexes[v.name] = len(g.variableNames)
		g.variableNames = append(g.variableNames, v.name)
	}
	g.write("VARIABLES ")
	g.writeWrapped(g.variableNames[first:], ", ", func(index int) { g.writeOperand(variables[index].name, variables[index].span) })
	g.endParagraph()
}

func (g *generator) writeProcSet() {
	if !g.algorithm.isMultiprocess() {
		return
	}
	g.writeDefinition("ProcSet", "", g.algorithm.processes[0].span, func() {
		for i, process := range g.algorithm.processes {
			g.write(selectIf(i > 0, ` \cup `, ""), selectIf(process.id.isSet, "(", "{"))
			g.writeExpr(process.id.value)
			g.write(selectIf(process.id.isSet, ")", "}"))
		}
	})
}

func (v *variable) formatRelation() string { return selectIf(v.isSet, ` \in `, " = ") }

func (g *generator) writeInit() {
	a := g.algorithm
	startConjunct := g.newList(`/\`)
	var procSet expr
	if a.isMultiprocess() {
		procSet = generateExpr("ProcSet")
	}
	for _, v := range a.variables {
		startConjunct()
		g.writeInitialValue(v, v.value, nil)
	}
	for _, r := range slices.Concat(a.procedures, a.processes) {
		g.routine = r
		var domain expr
		if r.id == nil {
			domain = procSet
		} else if r.id.isSet {
			domain = r.id.value
		}
		for _, v := range slices.Concat(r.params, r.variables) {
			startConjunct()
			g.writeInitialValue(v, g.translateExpr(v.value, nil), domain)
		}
	}
	if len(a.procedures) > 0 {
		startConjunct()
		g.writeInitialValue(&variable{name: "stack"}, generateExpr("<<>>"), procSet)
	}
	if g.hasPC {
		startConjunct()
		g.writeInitialPC(procSet)
	}
}

// writeInitialValue writes the conjunct of Init for v, which is a function on domain unless that is nil.
func (g *generator) writeInitialValue(v *variable, value, domain expr) {
	g.writeMapped(source.Synthetic, v.span, func() {
		g.writeOperand(v.name, v.span)
		g.write(v.formatRelation())
		dependsOnSelf := slices.ContainsFunc(v.value, func(t token) bool { return t.text == "self" && !t.isBound || g.isPerProcess[t.text] })
		switch {
		case domain == nil:
			g.writeValue(value)
		case !v.isSet:
			g.writeLayout(`[self \in % |-> %]`, domain, value)
		case !dependsOnSelf:
			g.writeLayout("[% -> %]", domain, value)
		case g.algorithm.options.reproducesReferenceBugs:
			anyProcess := `[CHOOSE self \in ` + domain.formatInline() + " : TRUE]"
			g.writeLayout("[% -> %]", domain, v.value.rename(func(t token) string { return t.text + selectIf(g.isPerProcess[t.text], anyProcess, "") }))
		default:
			function := v.name + "_choice"
			g.writeLayout("{"+function+` \in [% -> UNION {% : self \in %}] : \A self \in % : `+function+`[self] \in %}`,
				domain, value.parenthesize(), domain, domain, value.parenthesizeIfNeeded())
		}
	})
}

func (g *generator) writeInitialPC(procSet expr) {
	processes := g.algorithm.processes
	if len(processes) == 1 {
		g.writeInitialValue(&variable{name: "pc"}, generateExpr(strconv.Quote(processes[0].body.blocks[0].label)), procSet)
		return
	}
	g.write(`pc = [self \in ProcSet |-> CASE `)
	left := g.column - len("[] ")
	for i, process := range processes {
		if i > 0 {
			g.startLine(left)
			g.write("[] ")
		}
		g.writeLayout("self"+process.id.formatRelation()+"% -> "+strconv.Quote(process.body.blocks[0].label), process.id.value.parenthesizeIfNeeded())
	}
	g.write("]")
}
