package pluscal

import (
	"cmp"
	"slices"

	"bmc/tla/source"
)

// maxExpandedSize limits the statements and tokens that macro expansion makes.
const maxExpandedSize = 1 << 20

// expansion is one call of a macro.
type expansion struct {
	parser *parser
	call   *stmt
	args   map[string]expr
}

// parseMacroArgument parses text that need be an expression only once it is in the macro's body.
func (p *parser) parseMacroArgument() expr {
	defer func(previous bool) { p.isInMacro = previous }(p.isInMacro)
	p.isInMacro = true
	return p.parseExpr()
}

func (p *parser) expandMacro(call *stmt) []*stmt {
	macro := checkCall(call, "macro", p.macros)
	e := expansion{p, call, map[string]expr{}}
	for i, param := range macro.params {
		e.args[param.name] = call.args[i]
	}
	if !p.algorithm.options.reproducesReferenceBugs {
		p.routine.callees = appendMissing(p.routine.callees, macro.callees...)
	}
	return e.instantiateStmts(macro.body.stmts)
}

// instantiateStmts returns a copy of stmts with each parameter replaced by its argument.
func (e expansion) instantiateStmts(stmts []*stmt) (copies []*stmt) {
	for _, original := range stmts {
		s := *original
		s.extent, s.isFromMacro = e.call.extent, true
		s.assignments, s.args, s.branches = slices.Clone(s.assignments), slices.Clone(s.args), nil
		s.mapExprs(e.instantiateExpr)
		s.binding.name = e.getBoundName(s.binding.name)
		for i, a := range s.assignments {
			s.assignments[i] = e.instantiateTarget(a)
		}
		for _, b := range original.branches {
			s.branches = append(s.branches, &branch{stmts: e.instantiateStmts(b.stmts)})
		}
		copies = append(copies, &s)
	}
	return copies
}

func (e expansion) instantiateExpr(x expr) expr {
	x = x.substitute(func(t token) expr {
		switch {
		case e.args[t.text] == nil:
			return nil
		case t.isBound && !e.parser.algorithm.options.reproducesReferenceBugs:
			return t.withText(e.getBoundName(t.text))
		}
		return e.copyArgument(t)
	})
	e.parser.expandedSize += 1 + len(x)
	if e.parser.expandedSize > maxExpandedSize {
		source.Errorf(e.call.span, "the macros expand to more than %d tokens", maxExpandedSize).Throw()
	}
	return x
}

// copyArgument returns the argument that replaces the occurrence param of a parameter.
func (e expansion) copyArgument(param token) expr {
	argument := slices.Clone(e.args[param.text])
	for i := range argument {
		argument[i].paramSpan = cmp.Or(param.paramSpan, param.span)
		if param.paramSpan.File != nil {
			argument[i].span = param.span // its neighbors are in the text of the macro, and not of the call
		}
	}
	return argument
}

// getBoundName returns the new name of a name that the macro's body binds. If that is also the name of a parameter, it
// gets a fresh name, unless the call passes a name for it that another argument uses, as in Pick(i, i > 0).
func (e expansion) getBoundName(name string) string {
	argument := e.args[name]
	if argument == nil || e.parser.algorithm.options.reproducesReferenceBugs {
		return name
	}
	if len(argument) == 1 && argument[0].isName && !argument[0].isBound && !e.parser.isDeclared(argument[0].text) {
		for param, other := range e.args {
			if param != name && slices.ContainsFunc(other, func(t token) bool { return t.text == argument[0].text }) {
				return argument[0].text
			}
		}
	}
	return name + "_" + e.call.callee
}

// isDeclared reports whether name is self, a variable or a parameter in the routine being parsed.
func (p *parser) isDeclared(name string) bool {
	visible := slices.Concat(p.algorithm.variables, p.routine.listLocals())
	return name == "self" || slices.ContainsFunc(visible, func(v *variable) bool { return v.name == name })
}

// instantiateTarget replaces the variable of a, if that is a parameter.
func (e expansion) instantiateTarget(a assignment) assignment {
	if e.args[a.name] == nil {
		return a
	}
	target := e.copyArgument(token{text: a.name, span: a.span})
	if !target[0].isName || len(target) > 1 && target[1].symbol != "[" && target[1].symbol != "." {
		source.Errorf(target[0].span, "macro %s assigns to its parameter %s, so this argument must be a variable or a part of one", e.call.callee, a.name).Throw()
	}
	return assignment{target[0].text, a.span, newExpr(target[1:]).concat(a.selectors), a.value}
}
