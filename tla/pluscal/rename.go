package pluscal

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"bmc/tla/source"
)

// symbolKind is the kind of a declared name. Of two symbols with one name, that of the lower kind is renamed.
type symbolKind int

const (
	globalSymbol symbolKind = iota // never renamed
	labelSymbol
	procedureSymbol
	processSymbol
	processVariableSymbol
	procedureVariableSymbol
	parameterSymbol
)

type symbol struct {
	kind symbolKind
	// scope is the original name of the routine that declares the symbol, or "".
	scope, name string
}

// String describes s for a message.
func (s symbol) String() string {
	text := [...]string{"variable", "label", "procedure", "process", "variable", "variable", "parameter"}[s.kind] + " " + s.name
	if s.scope != "" {
		return text + " of " + s.scope
	}
	return text
}

// renaming maps each symbol to its name in the translation.
type renaming map[symbol]string

// renameConflicts gives every label, routine and variable a name of its own, since TLA+ has one scope for all of them.
func (a *algorithm) renameConflicts() {
	symbols := a.listSymbols()
	names := newRenaming(symbols)
	for _, s := range symbols {
		if names[s] != s.name {
			a.renamingNotes = append(a.renamingNotes, fmt.Sprintf("The %s is renamed to %s.", s, names[s]))
		}
	}
	for _, r := range slices.Concat(a.procedures, a.processes) {
		a.checkJumps(r, names)
	}
	for _, r := range a.procedures {
		names.applyToRoutine(r, procedureSymbol, a.options)
	}
	for _, r := range a.processes {
		names.applyToRoutine(r, processSymbol, a.options)
	}
}

// checkJumps throws an error at a goto, call or return of r that has no destination.
func (a *algorithm) checkJumps(r *routine, names renaming) {
	r.body.walk(func(s *stmt) {
		if s.target != "" && s.target != "Done" && names[symbol{labelSymbol, r.name, s.target}] == "" {
			var labels []string
			r.body.walk(func(*stmt) {}, func(b *block) { labels = append(labels, b.label) })
			source.Errorf(s.span, "this %s has no label %s", r.keyword, s.target).WithHint(source.Suggest(s.target, labels)).Throw()
		}
		if (s.kind == returnStmt || s.kind == callReturnStmt) && r.keyword != "procedure" {
			source.Errorf(s.extent, "return is allowed only in a procedure").Throw()
		}
		if s.callee != "" {
			checkCall(s, "procedure", a.procedures)
		}
	}, func(*block) {})
}

// checkCall returns the one of routines that s calls. It throws an error if there is none with as many parameters.
func checkCall(s *stmt, keyword string, routines []*routine) *routine {
	callee := findRoutine(routines, s.callee)
	if callee == nil {
		var names []string
		for _, r := range routines {
			names = append(names, r.name)
		}
		source.Errorf(s.span, "no %s %s is defined here", keyword, s.callee).WithHint(source.Suggest(s.callee, names)).Throw()
	}
	if len(callee.params) != len(s.args) {
		source.Errorf(s.span, "wrong number of arguments for %s %s: expected %d, found %d", keyword, s.callee, len(callee.params), len(s.args)).Throw()
	}
	return callee
}

func findRoutine(routines []*routine, name string) *routine {
	if index := slices.IndexFunc(routines, func(r *routine) bool { return r.name == name }); index >= 0 {
		return routines[index]
	}
	return nil
}

// listSymbols returns the declared names, and throws an error at one that is declared twice in a scope.
func (a *algorithm) listSymbols() (symbols []symbol) {
	isDeclared := map[symbol]bool{}
	add := func(s symbol, span source.Span) {
		if isDeclared[s] {
			source.Errorf(span, "the %s is already declared", s).Throw()
		}
		symbols = append(symbols, s)
		isDeclared[s] = true
	}
	add(symbol{name: "pc"}, a.span)
	if len(a.procedures) > 0 {
		add(symbol{name: "stack"}, a.span)
	}
	addVariables := func(kind symbolKind, scope string, variables []*variable) {
		for _, v := range variables {
			if kind == parameterSymbol && isDeclared[symbol{procedureVariableSymbol, scope, v.name}] {
				source.Errorf(v.span, "%s is both a parameter and a variable of %s", v.name, scope).Throw()
			}
			add(symbol{kind, scope, v.name}, v.span)
		}
	}
	addRoutines := func(kind, variableKind symbolKind, routines []*routine) {
		for _, r := range routines {
			add(symbol{kind: kind, name: r.name}, r.span)
			addVariables(variableKind, r.name, r.variables)
			addVariables(parameterSymbol, r.name, r.params)
			r.body.walk(func(*stmt) {}, func(b *block) { add(symbol{labelSymbol, r.name, b.label}, b.span) })
		}
	}
	addVariables(globalSymbol, "", a.variables)
	addRoutines(procedureSymbol, procedureVariableSymbol, a.procedures)
	addRoutines(processSymbol, processVariableSymbol, a.processes)
	return symbols
}

// newRenaming extends each conflicting name by "_", then by the letters of its scope, and then by its kind, until it
// is unique.
func newRenaming(symbols []symbol) renaming {
	useCounts := map[string]int{}
	for _, s := range symbols {
		useCounts[s.name]++
	}
	slices.SortStableFunc(symbols, func(a, b symbol) int { return cmp.Compare(a.kind, b.kind) })
	names := renaming{}
	for _, s := range symbols {
		name, suffix := s.name, "_"+s.scope
		useCounts[name]--
		for s.kind != globalSymbol && useCounts[name] > 0 {
			suffix = cmp.Or(suffix, strconv.Itoa(int(s.kind)))
			name, suffix = name+suffix[:1], suffix[1:]
		}
		useCounts[name]++
		names[s] = name
	}
	return names
}

// getName returns the new name of the symbol that has one of the kinds, or name itself if there is none.
func (n renaming) getName(scope, name string, kinds ...symbolKind) string {
	for _, kind := range kinds {
		if renamed, ok := n[symbol{kind, scope, name}]; ok {
			return renamed
		}
	}
	return name
}

func (n renaming) applyToRoutine(r *routine, kind symbolKind, options Options) {
	renameLabel := func(name string) string { return n.getName(r.name, name, labelSymbol) }
	renameVariable := func(name string) string {
		return n.getName(r.name, name, processVariableSymbol, procedureVariableSymbol, parameterSymbol)
	}
	renameInExpr := func(x expr) expr { return x.rename(func(t token) string { return renameVariable(t.text) }) }
	for _, v := range r.listLocals() {
		v.name, v.value = renameVariable(v.name), renameInExpr(v.value)
	}
	r.body.walk(func(s *stmt) {
		s.mapExprs(renameInExpr)
		s.callee = n.getName("", s.callee, procedureSymbol)
		if s.kind != callGotoStmt || !options.reproducesReferenceBugs {
			s.target = renameLabel(s.target)
		}
		for i, a := range s.assignments {
			s.assignments[i].name = renameVariable(a.name)
		}
	}, func(b *block) { b.label = renameLabel(b.label) })
	for _, labels := range [][]string{r.plusLabels, r.minusLabels} {
		for i, label := range labels {
			labels[i] = renameLabel(label)
		}
	}
	for i, callee := range r.callees {
		r.callees[i] = n.getName("", callee, procedureSymbol)
	}
	r.name = n.getName("", r.name, kind)
}
