package resolve

import (
	"fmt"
	"maps"
	"slices"

	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/syntax"
)

// instantiation is one assignment of meanings to the constants and variables of a module and of those that it extends:
// as the root module, under an INSTANCE, or uninstantiated.
type instantiation struct {
	namespaces map[*syntax.Module]*namespace
	isRoot     bool

	// unit is the INSTANCE, if any, and outer the scope of its substitutions.
	unit  *syntax.Instance
	outer scope
	with  map[string]*syntax.Expr
	// prefix qualifies the names of the definitions: "I!".
	prefix string
	// parameters holds the constants and variables by name.
	parameters map[string]*symbol
	// renamed lists the outer variables that a variable of the instance is an alias of, and mapped the instance's other
	// variables.
	renamed, mapped []*symbol
}

func newInstantiation() *instantiation {
	return &instantiation{namespaces: map[*syntax.Module]*namespace{}, parameters: map[string]*symbol{}}
}

func newInstanceSymbol(s scope, unit *syntax.Instance) *symbol {
	return &symbol{kind: instance, name: unit.Name.Text, span: unit.Name.Span, unit: unit, arities: listArities(unit.Params), scope: s}
}

func (r *Resolver) declareInstance(ns *namespace, unit *syntax.Instance) {
	sym := newInstanceSymbol(ns.endScope(), unit)
	if sym.name != "" {
		ns.declare(sym, unit.Local)
		return
	}
	ns.own = append(ns.own, sym)
	imported := r.getInstanceNamespace(sym)
	ns.lacksNames = ns.lacksNames || imported.lacksNames
	for _, e := range imported.entries {
		if e.isLocal || e.isParameter || e.kind == module {
			continue
		}
		e.isLocal = unit.Local
		if unit.Local || e.scope.ns.in != r.shared {
			e.via = unit
		}
		r.countNode(unit.Module.Span)
		ns.importEntry(e, unit.Module.Span)
	}
}

// getInstanceNamespace returns the cached namespace of an instance that has no parameters.
func (r *Resolver) getInstanceNamespace(sym *symbol) *namespace {
	if sym.instance == nil {
		sym.instance = r.instantiate(sym, sym.scope)
	}
	return sym.instance
}

// instantiate declares the names of an instance whose substitutions are resolved in outer.
func (r *Resolver) instantiate(sym *symbol, outer scope) *namespace {
	unit := sym.unit.(*syntax.Instance)
	r.instanceCount++
	if r.instanceCount > maxInstances {
		r.log.abort(source.Errorf(unit.Module.Span, "the spec has more than %d instances of modules, nested ones included", maxInstances))
	}
	in := newInstantiation()
	in.unit, in.outer, in.prefix, in.with = unit, outer, outer.ns.in.prefix, indexSubstitutions(unit)
	if sym.name != "" {
		in.prefix += sym.name + "!"
	}
	ns := r.getNamespace(r.findModule(outer, unit.Module), in)
	for _, with := range unit.With {
		if parameter := in.parameters[with.Name.Text]; parameter != nil {
			r.log.addReference(with.Name.Span, parameter)
		} else {
			r.log.report(source.Errorf(with.Name.Span, "module %s has no constant or variable %s", unit.Module.Text, with.Name.Text).
				WithHint(source.Suggest(with.Name.Text, slices.Sorted(maps.Keys(in.parameters)))).WithCode(source.UnknownName))
		}
	}
	return ns
}

func indexSubstitutions(unit *syntax.Instance) map[string]*syntax.Expr {
	byName := make(map[string]*syntax.Expr, len(unit.With))
	for _, with := range unit.With {
		if byName[with.Name.Text] != nil {
			source.Errorf(with.Name.Span, "%s is substituted twice", with.Name.Text).WithHint("remove one of them").WithCode(source.DuplicateName).Throw()
		}
		byName[with.Name.Text] = with.Value
	}
	return byName
}

// substitute binds a constant or variable of an instance to its WITH expression, or to the same name in the outer
// scope.
func (r *Resolver) substitute(in *instantiation, sym *symbol) {
	in.parameters[sym.name] = sym
	if x := in.with[sym.name]; x != nil {
		sym.bindToExpr(in.outer, x)
		return
	}
	at := in.unit.Module.Span
	if _, ok := in.outer.lookup(sym.name); !ok {
		sym.invalidate(source.Errorf(at, "INSTANCE %s gives no value for %s", in.unit.Module.Text, sym.name).
			WithHint(fmt.Sprintf("add WITH %s <- ..., or define %[1]s before this line", sym.name)).WithCode(source.UnknownName))
		return
	}
	sym.bindToExpr(in.outer, &syntax.Expr{Span: at, Name: syntax.Name{Text: sym.name, Span: at}})
}

// checkInstance checks the instantiated module and the substitutions.
func (r *Resolver) checkInstance(sym *symbol) {
	unit := sym.unit.(*syntax.Instance)
	var ns *namespace
	if len(unit.Params) == 0 {
		ns = r.getInstanceNamespace(sym)
	} else {
		outer, _ := bindParams(sym.scope, unit.Params)
		outer.enclosingLet = &ir.Expr{Op: ir.Let}
		ns = r.instantiate(sym, outer)
	}
	r.checkUninstantiated(moduleRef{ns.module, ns.builtin, ns.outer})
	for _, name := range slices.Sorted(maps.Keys(ns.in.parameters)) {
		r.runWithRecovery(func() { r.checkSubstitution(ns.in.parameters[name]) })
	}
}

func (r *Resolver) checkSubstitution(parameter *symbol) {
	if parameter.alias == nil {
		r.resolveDefinition(parameter)
	} else if target := r.find(parameter.scope, *parameter.alias); !target.isInvalid() {
		requireArity(target.symbol, len(parameter.arities), parameter.alias.Span)
	}
}

// enterInstance returns the namespace of the instance that step names. An instance with parameters is instantiated
// again for each use; its arguments and definitions are added to s.enclosingLet.
func (r *Resolver) enterInstance(s scope, sym *symbol, step *syntax.Expr) *namespace {
	requireArity(sym, len(step.Args), step.Span)
	if len(step.Args) == 0 {
		return r.getInstanceNamespace(sym)
	}
	return r.instantiate(sym, bindArguments(s, sym.scope, sym.unit.(*syntax.Instance).Params, step.Args))
}

// bindArguments returns the scope inner, attached to the call site caller, with each parameter bound to its argument.
func bindArguments(caller, inner scope, params []syntax.Param, args []*syntax.Expr) scope {
	inner.owner, inner.depth, inner.enclosingLet = caller.owner, caller.depth, caller.enclosingLet
	for i, param := range params {
		sym := &symbol{name: param.Text, span: param.Span, arities: make([]int, param.Arity)}
		sym.bindToExpr(caller, args[i])
		inner = inner.with(sym)
	}
	return inner
}

// resolveInstancePrefix resolves the leading steps of a path that name instances. It returns the entry of the next
// step, and the remaining steps including that one.
func (r *Resolver) resolveInstancePrefix(s scope, steps []*syntax.Expr, implicit *implicitArguments) (entry, []*syntax.Expr) {
	e := r.find(s, steps[0].Name)
	via := e.via
	for ; e.kind == instance && len(steps) > 1; steps = steps[1:] {
		if via == nil {
			via = e.unit.(*syntax.Instance)
		}
		ns, name := r.enterInstance(s, e.symbol, implicit.complete(steps[0], len(e.arities))), steps[1].Name
		found, ok := ns.lookupExport(name.Text)
		if !ok || found.isParameter {
			source.Errorf(steps[1].Span, "module %s exports no definition %s", ns.module.Name.Text, name.Text).
				WithHint(source.Suggest(name.Text, ns.endScope().listNames())).WithCode(source.UnknownName).Throw()
		}
		r.log.addReference(name.Span, found.symbol)
		e = entry{symbol: found.symbol, via: via}
	}
	return e, steps
}

// resolvePath resolves I!Op(x), and names of subexpressions.
func (r *Resolver) resolvePath(s scope, x *syntax.Expr) *ir.Expr {
	let := &ir.Expr{Op: ir.Let, Span: x.Span}
	s.enclosingLet = let
	var result *ir.Expr
	steps, implicit := splitImplicitArguments(x.Args)
	if e, steps := r.resolveInstancePrefix(s, steps, implicit); len(steps) == 1 {
		result = r.resolveApplication(s, e, x.Span, slices.Concat(steps[0].Args, *implicit))
	} else {
		result = r.resolveSubexpression(s, e.symbol, steps, implicit)
	}
	if len(let.Defs) == 0 {
		return result
	}
	let.Args = []*ir.Expr{result}
	return let
}
