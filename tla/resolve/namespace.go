package resolve

import (
	"slices"

	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/stdlib"
	"bmc/tla/syntax"
)

// moduleRef is a module with its enclosing scope.
type moduleRef struct {
	*syntax.Module
	builtin bool
	// outer is the scope around a nested module.
	outer *scope
}

// namespace holds the names of one module under one instantiation.
type namespace struct {
	module  *syntax.Module
	builtin bool
	outer   *scope
	in      *instantiation

	entries []entry
	index   map[string]int

	extended []*namespace
	// own lists the symbols that the module itself defines, named or not, in source order.
	own         []*symbol
	assumptions []*symbol

	log *analysisLog
	// lacksNames is set if an error has prevented an import, so that an unknown name may not be a further error.
	lacksNames bool
}

// endScope returns the scope after the last unit declared so far.
func (ns *namespace) endScope() scope {
	return scope{ns: ns, visibleCount: len(ns.entries), depth: ns.in.outer.depth, enclosingLet: ns.in.outer.enclosingLet}
}

func (ns *namespace) add(e entry) {
	e.isRedefinable = e.isRedefinable || ns.builtin && !stdlib.IsStandard(ns.module.Name.Text)
	ns.index[e.name] = len(ns.entries)
	ns.entries = append(ns.entries, e)
}

// lookupExport returns the entry that other modules see under name.
func (ns *namespace) lookupExport(name string) (entry, bool) {
	i, ok := ns.index[name]
	if !ok || ns.entries[i].isLocal {
		return entry{}, false
	}
	return ns.entries[i], true
}

// importEntry adds an entry from another module. As in SANY, the first of two compatible definitions is kept.
func (ns *namespace) importEntry(e entry, at source.Span) {
	i, known := ns.index[e.name]
	if !known {
		ns.add(e)
		return
	}
	switch old := &ns.entries[i]; {
	case old.unit == e.unit:
		old.isLocal, old.isRedefinable = old.isLocal && e.isLocal, old.isRedefinable && e.isRedefinable
	case e.isRedefinable:
	case old.isRedefinable:
		*old = e
	case old.isParameter != e.isParameter || len(old.arities) != len(e.arities):
		ns.log.report(source.Errorf(at, "%s is defined twice: %s and %s", e.name, old.describeOrigin(), e.describeOrigin()).
			WithHint("rename one of them, or give an INSTANCE a name").WithCode(source.DuplicateName))
	}
}

// moduleKey prefixes the name of a nested module so that it cannot collide with an operator name.
func moduleKey(name string) string { return "MODULE " + name }

func (r *Resolver) findModule(s scope, name syntax.Name) moduleRef {
	if nested, ok := s.lookup(moduleKey(name.Text)); ok {
		r.log.addReference(name.Span, nested.symbol)
		return moduleRef{Module: nested.unit.(*syntax.Module), outer: &nested.scope}
	}
	if s.ns.builtin {
		return r.loadBuiltinModule(name)
	}
	found := r.modules.Find(name.Text)
	if found == nil {
		err := source.Errorf(name.Span, "cannot find module %s", name.Text).WithHint(source.Suggest(name.Text, stdlib.Names()))
		if err.Hint == "" {
			err.Hint, err.Code = "put "+name.Text+".tla beside the spec", source.ModuleNotFound
		}
		err.Throw()
	}
	r.log.addReference(name.Span, &symbol{kind: module, name: moduleKey(name.Text), span: found.Name.Span, unit: found.Module})
	return moduleRef{Module: found.Module, builtin: found.IsBuiltin()}
}

func (r *Resolver) loadBuiltinModule(name syntax.Name) moduleRef {
	found, err := r.modules.Builtin(name.Text)
	if err != nil {
		source.Throw(err)
	}
	return moduleRef{Module: found.Module, builtin: true}
}

// isParameterized reports whether the meaning of m's definitions can differ between instances.
func (r *Resolver) isParameterized(m moduleRef) bool {
	if m.builtin || m.outer != nil {
		return !m.builtin
	}
	result, known := r.parameterized[m.Module]
	if !known {
		result = slices.ContainsFunc(m.Units, func(unit syntax.Unit) bool {
			declaration, ok := unit.(*syntax.Declaration)
			return ok && declaration.Kind != syntax.Recursive
		}) || slices.ContainsFunc(m.Extends, func(name syntax.Name) bool {
			extended := r.modules.Find(name.Text)
			return extended == nil || r.isParameterized(moduleRef{Module: extended.Module, builtin: extended.IsBuiltin()})
		})
		r.parameterized[m.Module] = result
	}
	return result
}

// getNamespace declares the names of m under an instantiation, and caches the result.
func (r *Resolver) getNamespace(m moduleRef, in *instantiation) *namespace {
	if !r.isParameterized(m) {
		in = r.shared
	}
	if ns, ok := in.namespaces[m.Module]; ok {
		return ns
	}
	ns := &namespace{module: m.Module, builtin: m.builtin, outer: m.outer, in: in, index: make(map[string]int, len(m.Units)), log: r.log}
	in.namespaces[m.Module] = ns
	if found := r.modules.Find(m.Name.Text); found != nil {
		ns.lacksNames = found.LacksTranslation
	}
	for _, name := range m.Extends {
		if !r.runWithRecovery(func() { r.extend(ns, name) }) {
			ns.lacksNames = true
		}
	}
	for _, unit := range m.Units {
		r.countNode(m.Name.Span)
		isDeclared := r.runWithRecovery(func() { r.declareUnit(ns, unit) })
		if _, isInstance := unit.(*syntax.Instance); isInstance && !isDeclared {
			ns.lacksNames = true
		}
	}
	requireDefined(ns.own)
	return ns
}

// extend imports the names of the module called name into ns.
func (r *Resolver) extend(ns *namespace, name syntax.Name) {
	extended := r.getNamespace(r.findModule(ns.endScope(), name), ns.in)
	ns.extended = append(ns.extended, extended)
	ns.lacksNames = ns.lacksNames || extended.lacksNames
	for _, e := range extended.entries {
		if !e.isLocal {
			r.countNode(name.Span)
			ns.importEntry(e, name.Span)
		}
	}
}

func (r *Resolver) declareUnit(ns *namespace, unit syntax.Unit) {
	switch unit := unit.(type) {
	case *syntax.Declaration:
		sym := newDeclarationSymbol(ns.endScope(), unit)
		ns.declare(sym, false)
		if unit.Kind != syntax.Recursive {
			r.bindParameter(ns, sym, unit)
		}
	case *syntax.Definition:
		r.declareDefinition(ns, unit)
	case *syntax.Fact:
		sym := newDefinitionSymbol(ns.endScope(), &unit.Definition)
		if unit.Name.Text != "" && ns.endScope().checkNew(sym) {
			ns.add(entry{symbol: sym})
		}
		if unit.Assumed {
			ns.assumptions = append(ns.assumptions, sym)
		}
	case *syntax.Instance:
		r.declareInstance(ns, unit)
	case *syntax.Module:
		ns.declare(&symbol{kind: module, name: moduleKey(unit.Name.Text), span: unit.Name.Span, unit: unit, scope: ns.endScope()}, false)
	}
}

func (ns *namespace) declare(sym *symbol, isLocal bool) {
	if ns.endScope().checkNew(sym) {
		ns.add(entry{symbol: sym, isLocal: isLocal})
	}
	ns.own = append(ns.own, sym)
}

func (r *Resolver) declareDefinition(ns *namespace, unit *syntax.Definition) {
	sym := newDefinitionSymbol(ns.endScope(), unit)
	if i, ok := ns.index[sym.name]; ok && ns.entries[i].isForwardDeclaration() {
		ns.entries[i].completeDeclaration(sym)
		ns.entries[i].isLocal = unit.Local
		return
	}
	if native, ok := r.findNative(ns, sym); ok {
		ns.add(entry{symbol: native, isLocal: unit.Local})
		return
	}
	ns.declare(sym, unit.Local)
	if unit.IsFunction {
		sym.scope = ns.endScope()
	}
}

// bindParameter binds a declared constant or variable according to the instantiation of ns.
func (r *Resolver) bindParameter(ns *namespace, sym *symbol, unit *syntax.Declaration) {
	sym.isParameter = !ns.builtin
	switch {
	case ns.builtin:
		sym.kind, sym.primitive = primitive, stdlib.LookupDeclared(sym.name, unit.Arity)
		sym.arities = sym.primitive.Arities
	case ns.in.unit != nil:
		r.substitute(ns.in, sym)
		if unit.Kind == syntax.Variable {
			r.classifyVariable(ns.in, sym)
		}
	case unit.Kind == syntax.Variable:
		sym.kind, sym.variable = variable, &ir.Variable{Name: sym.name, Index: len(r.vars), Span: sym.span}
		if ns.in.isRoot {
			r.vars = append(r.vars, sym.variable)
		}
	default:
		sym.kind = constant
		if ns.in.isRoot {
			r.constants = append(r.constants, sym)
		}
	}
}

// checkModule resolves every user definition in ns and in the modules that it imports.
func (r *Resolver) checkModule(ns *namespace) {
	if ns.builtin || r.checked[ns.module] {
		return
	}
	r.checked[ns.module] = true
	for _, extended := range ns.extended {
		r.checkModule(extended)
	}
	for _, sym := range ns.own {
		r.runWithRecovery(func() { r.checkSymbol(sym) })
	}
	r.log.addNamespace(ns)
	for _, assumption := range ns.assumptions {
		r.resolveDefinition(assumption)
		assumption.node.isAssumption = true
	}
}

func (r *Resolver) checkSymbol(sym *symbol) {
	switch sym.kind {
	case definition:
		r.resolveDefinition(sym)
	case instance:
		r.checkInstance(sym)
	case module:
		r.checkUninstantiated(moduleRef{Module: sym.unit.(*syntax.Module), outer: &sym.scope})
	}
}

// checkUninstantiated checks a module with no substitutions for its constants and variables.
func (r *Resolver) checkUninstantiated(m moduleRef) {
	if !m.builtin && !r.checked[m.Module] {
		r.checkModule(r.getNamespace(m, newInstantiation()))
	}
}
