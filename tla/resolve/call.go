package resolve

import (
	"strconv"

	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/syntax"
	"bmc/tla/value"
)

func formatArgumentCount(arguments int) string {
	switch arguments {
	case 0:
		return "no arguments"
	case 1:
		return "1 argument"
	}
	return strconv.Itoa(arguments) + " arguments"
}

func requireArity(sym *symbol, given int, span source.Span) {
	if len(sym.arities) != given {
		source.Errorf(span, "%s takes %s, not %d", sym.name, formatArgumentCount(len(sym.arities)), given).
			WithHint(suggestCall(sym, given)).WithCode(source.WrongArity).Throw()
	}
}

// suggestCall returns the hint for a use of sym with the wrong number of arguments.
func suggestCall(sym *symbol, given int) string {
	if sym.kind == variable || given > 0 && sym.source != nil && sym.source.Body.Kind == syntax.Function && len(sym.arities) == 0 {
		return "a function is applied with brackets, as in " + sym.name + "[x]"
	}
	return "its form is " + sym.formatSignature()
}

// resolveAlias follows aliases and the config's overrides from e, and returns the final symbol.
func (r *Resolver) resolveAlias(e entry) *symbol {
	for {
		if replacement := r.findOverride(e); replacement != nil {
			return replacement
		}
		if e.alias == nil {
			return e.symbol
		}
		target := r.find(e.scope, *e.alias)
		requireArity(target.symbol, len(e.arities), e.alias.Span)
		e = target
	}
}

// resolveApplication resolves a use of the name e with its arguments.
func (r *Resolver) resolveApplication(s scope, e entry, span source.Span, args []*syntax.Expr) *ir.Expr {
	sym := r.resolveAlias(e)
	if extendsReplacedDefinition(sym, e, span, args) {
		sym = e.symbol
	}
	if sym.kind == primitive && sym.name == "TLCEvalDefinition" && len(args) == 1 && args[0].Kind == syntax.String {
		return r.resolveApplication(s, r.find(r.root.endScope(), args[0].Name), span, nil)
	}
	if sym.kind == instance {
		source.Errorf(span, "%s is an instance of a module: name one of its definitions, as in %[1]s!Name", sym.name).Throw()
	}
	x := &ir.Expr{Span: span}
	chained := sym.kind == primitive && sym.primitive.IsVariadic && len(args) > 2
	if !chained {
		requireArity(e.symbol, len(args), span)
	}
	if len(args) > 0 {
		x.Args = make([]*ir.Expr, len(args))
	}
	for i, arg := range args {
		if chained || sym.arities[i] == 0 {
			x.Args[i] = r.resolveExpr(s, arg)
		} else {
			x.Args[i] = r.resolveOperatorArgument(s, arg, sym.arities[i])
		}
	}
	switch sym.kind {
	case definition:
		x.Op, x.Def = ir.Call, r.useDefinition(s, sym)
	case variable:
		x.Op, x.Var = ir.VarRef, sym.variable
	case literal:
		x.Op, x.Value = ir.Literal, sym.value
	case constant:
		x.Op, x.Name = ir.Unsupported, "the constant "+sym.name+", which has no value"
	case local:
		x.Op, x.Local = ir.LocalRef, sym.local
		if len(args) > 0 {
			x.Op = ir.CallLocal
		}
	case primitive:
		x.Op, x.Name, x.Level = sym.primitive.Op, sym.primitive.Name, sym.primitive.Level
		r.specializePrimitive(x, sym.name)
		if x.Op == ir.Enabled {
			x.Defs = r.resolveMappedVariables(s)
		}
	}
	return x
}

// specializePrimitive rewrites x for the primitives that need more than an Op and operands.
func (r *Resolver) specializePrimitive(x *ir.Expr, name string) {
	switch name {
	case "TRUE", "FALSE":
		x.Value = value.Bool(name == "TRUE")
	case "BOOLEAN":
		x.Value = r.store.Set([]value.Value{value.False, value.True})
	case "PrintT":
		x.Name, x.Args = ir.PrintTName, append(x.Args, ir.Constant(x.Span, value.True))
	case "TLCGet":
		r.specializeKey(x)
	}
}

// useDefinition resolves a definition and adds a call-graph edge to it from s.owner.
func (r *Resolver) useDefinition(s scope, sym *symbol) *ir.Def {
	def := r.resolveDefinition(sym)
	s.owner.callees = append(s.owner.callees, sym.node)
	return def
}

// resolveOperatorArgument resolves the argument for a parameter that itself takes arguments.
func (r *Resolver) resolveOperatorArgument(s scope, x *syntax.Expr, arity int) *ir.Expr {
	if x.IsName() {
		e := r.find(s, x.Name)
		requireArity(e.symbol, arity, x.Span)
		switch sym := r.resolveAlias(e); {
		case sym.kind == local:
			return &ir.Expr{Op: ir.LocalRef, Span: x.Span, Local: sym.local}
		case sym.kind == definition && isFirstOrder(sym):
			return &ir.Expr{Op: ir.Operator, Span: x.Span, Def: r.useDefinition(s, sym)}
		}
	}
	lambda := &symbol{name: ir.LambdaName, scope: s, source: asDefinition(x, arity)}
	lambda.scope.enclosingLet = nil
	return &ir.Expr{Op: ir.Operator, Span: x.Span, Def: r.useDefinition(s, lambda)}
}

func isFirstOrder(sym *symbol) bool {
	for _, arity := range sym.arities {
		if arity > 0 {
			return false
		}
	}
	return true
}
