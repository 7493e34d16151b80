package resolve

import (
	"slices"
	"strconv"

	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/syntax"
)

func listArities(params []syntax.Param) []int {
	result := make([]int, len(params))
	for i, param := range params {
		result[i] = param.Arity
	}
	return result
}

func newValueParams(names []syntax.Name) []syntax.Param {
	params := make([]syntax.Param, len(names))
	for i, name := range names {
		params[i].Name = name
	}
	return params
}

// newDeclarationSymbol returns the symbol of a declaration, initially a definition without a source.
func newDeclarationSymbol(s scope, unit *syntax.Declaration) *symbol {
	return &symbol{name: unit.Text, span: unit.Span, unit: unit, arities: make([]int, unit.Arity), scope: s}
}

func newDefinitionSymbol(s scope, unit *syntax.Definition) *symbol {
	return &symbol{name: unit.Name.Text, span: unit.Name.Span, unit: unit, arities: listArities(unit.Params), scope: s, source: unit}
}

// isForwardDeclaration reports whether sym was declared RECURSIVE and is not yet defined.
func (sym *symbol) isForwardDeclaration() bool { return sym.kind == definition && sym.source == nil }

// completeDeclaration gives a RECURSIVE declaration its definition.
func (sym *symbol) completeDeclaration(def *symbol) {
	log := def.scope.ns.log
	if len(def.arities) != len(sym.arities) && !def.isInvalid() {
		log.report(source.Errorf(def.span, "%s was declared RECURSIVE with %s", sym.name, formatArgumentCount(len(sym.arities))).
			WithHint("the declaration needs one _ for each parameter").WithCode(source.WrongArity))
	}
	*sym = *def
	log.addReference(sym.span, sym)
}

func requireDefined(symbols []*symbol) {
	for _, sym := range symbols {
		if sym.isForwardDeclaration() {
			sym.invalidate(source.Errorf(sym.span, "%s is declared RECURSIVE but never defined", sym.name).
				WithHint("define it, or remove the declaration").WithCode(source.UnknownName))
		}
	}
}

// bindToExpr makes sym a definition of x, resolved in s. If sym takes arguments, x is an operator or a LAMBDA.
func (sym *symbol) bindToExpr(s scope, x *syntax.Expr) {
	sym.kind, sym.scope = definition, s
	sym.source = asDefinition(x, len(sym.arities))
	if x.IsName() {
		sym.alias = &x.Name
	}
}

// asDefinition converts an expression, a LAMBDA or an operator name into a definition with arity parameters.
func asDefinition(x *syntax.Expr, arity int) *syntax.Definition {
	def := &syntax.Definition{Span: x.Span, Body: x}
	last := x
	if x.Kind == syntax.Path {
		last = x.Args[len(x.Args)-1]
	}
	switch {
	case arity == 0:
	case x.Kind == syntax.Lambda && len(x.Names) == arity:
		def.Params, def.Body = newValueParams(x.Names), x.Args[0]
	case last.IsName() || x.Kind == syntax.Path:
		call := *last
		call.Args = slices.Clip(call.Args)
		for i := range arity {
			// The name is not a valid identifier, and the offset makes the names of nested definitions unique.
			name := syntax.Name{Text: implicitParameterPrefix + strconv.Itoa(i+1) + "." + strconv.Itoa(int(x.Span.Start)), Span: x.Span}
			def.Params = append(def.Params, syntax.Param{Name: name})
			call.Args = append(call.Args, &syntax.Expr{Span: x.Span, Name: name})
		}
		def.Body = &call
		if x.Kind == syntax.Path {
			def.Body = &syntax.Expr{Kind: syntax.Path, Span: x.Span, Args: append(slices.Clone(x.Args[:len(x.Args)-1]), &call)}
		}
	default:
		source.Errorf(x.Span, "expected an operator that takes %s", formatArgumentCount(arity)).
			WithHint("give its name alone, or write a LAMBDA").WithCode(source.WrongArity).Throw()
	}
	return def
}

func bindParams(s scope, params []syntax.Param) (scope, []*ir.Local) {
	var locals []*ir.Local
	for _, param := range params {
		var bound *ir.Local
		s, bound = s.bind(param.Name, param.Arity)
		locals = append(locals, bound)
	}
	return s, locals
}

// resolveDefinition resolves a definition once. A recursive call returns the Def before its Body is set.
func (r *Resolver) resolveDefinition(sym *symbol) *ir.Def {
	if sym.node != nil {
		return sym.node.def
	}
	s := sym.scope
	def := &ir.Def{Name: sym.name, Module: s.ns.module.Name.Text, Span: sym.source.Span}
	if s.locals == nil && s.ns.in.unit != nil {
		def.Name, def.Instantiated = s.ns.in.prefix+sym.name, true
	}
	sym.node = r.newNode(def, s.depth)
	s.owner = sym.node
	s.depth++
	s, def.Params = bindParams(s, sym.source.Params)
	def.Body = r.resolveExpr(s, sym.source.Body)
	if s.enclosingLet != nil {
		s.enclosingLet.Defs = append(s.enclosingLet.Defs, def)
	}
	return def
}

// declareLet brings the units of a LET into scope.
func declareLet(s scope, units []syntax.Unit) (scope, []*symbol) {
	var symbols []*symbol
	for _, unit := range units {
		var sym *symbol
		switch unit := unit.(type) {
		case *syntax.Declaration:
			sym = newDeclarationSymbol(s, unit)
		case *syntax.Instance:
			sym = newInstanceSymbol(s, unit)
		case *syntax.Definition:
			sym = newDefinitionSymbol(s, unit)
			if old, ok := s.lookup(sym.name); ok && old.isForwardDeclaration() {
				old.completeDeclaration(sym)
				continue
			}
		}
		s = s.declare(sym)
		if sym.source != nil && sym.source.IsFunction {
			sym.scope = s
		}
		symbols = append(symbols, sym)
	}
	requireDefined(symbols)
	return s, symbols
}

func (r *Resolver) resolveLet(s scope, x *syntax.Expr) *ir.Expr {
	let := &ir.Expr{Op: ir.Let, Span: x.Span}
	s.enclosingLet = let
	s, symbols := declareLet(s, x.Units)
	for _, sym := range symbols {
		r.checkSymbol(sym)
	}
	let.Args = []*ir.Expr{r.resolveExpr(s, x.Args[0])}
	return let
}
