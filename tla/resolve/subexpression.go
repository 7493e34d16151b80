package resolve

import (
	"slices"
	"strconv"
	"strings"

	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/syntax"
)

// selection is a subexpression of a definition, with its scope.
type selection struct {
	expr  *syntax.Expr
	scope scope
	// caller is the scope of the path's own arguments.
	caller   scope
	implicit *implicitArguments
}

// implicitParameterPrefix starts the names of the parameters that asDefinition adds.
const implicitParameterPrefix = "#"

// implicitArguments are those of a path that is used as an operator, such as Op!@!Inner. Each step that needs arguments
// and has none takes the next ones.
type implicitArguments []*syntax.Expr

// splitImplicitArguments returns steps without the arguments that asDefinition has added to the last one.
func splitImplicitArguments(steps []*syntax.Expr) ([]*syntax.Expr, *implicitArguments) {
	last := *steps[len(steps)-1]
	first := slices.IndexFunc(last.Args, func(arg *syntax.Expr) bool {
		return arg.IsName() && len(arg.Name.Text) > 1 && strings.HasPrefix(arg.Name.Text, implicitParameterPrefix)
	})
	if first < 0 {
		return steps, &implicitArguments{}
	}
	implicit := implicitArguments(last.Args[first:])
	last.Args = last.Args[:first]
	return append(slices.Clone(steps[:len(steps)-1]), &last), &implicit
}

// complete returns step with arity arguments, if it has none and there are enough.
func (a *implicitArguments) complete(step *syntax.Expr, arity int) *syntax.Expr {
	if len(step.Args) > 0 || arity > len(*a) {
		return step
	}
	completed := *step
	completed.Args, *a = (*a)[:arity], (*a)[arity:]
	return &completed
}

// resolveSubexpression resolves a subexpression name such as Op(a)!2, Op!label(b) or Op!(c). The first step names sym.
func (r *Resolver) resolveSubexpression(s scope, sym *symbol, steps []*syntax.Expr, implicit *implicitArguments) *ir.Expr {
	part := selection{caller: s, implicit: implicit}
	part.selectBody(sym, steps[0])
	for _, step := range steps[1:] {
		if !part.selectStep(step) {
			source.Errorf(step.Span, "%s selects no part of %s", step.Span.Text(), sym.name).Throw()
		}
	}
	if len(*implicit) > 0 {
		source.Errorf(steps[0].Span, "this part of %s takes %s too few", sym.name, formatArgumentCount(len(*implicit))).Throw()
	}
	return r.resolveExpr(part.scope, part.expr)
}

// selectBody selects the body of a definition.
func (p *selection) selectBody(sym *symbol, step *syntax.Expr) {
	if sym.source == nil {
		source.Errorf(step.Span, "%s is neither an instance nor a definition, so ! cannot follow it", sym.name).Throw()
	}
	step = p.implicit.complete(step, len(sym.arities))
	requireArity(sym, len(step.Args), step.Span)
	p.expr, p.scope = sym.source.Body, bindArguments(p.caller, sym.scope, sym.source.Params, step.Args)
}

// selectStep applies one selector, and reports whether the selected subexpression exists.
func (p *selection) selectStep(step *syntax.Expr) bool {
	text := step.Name.Text
	position, err := strconv.Atoi(text)
	switch {
	case text == ":":
		return true
	case text == "@":
		text = ""
	case err != nil && text != "" && text != "<<" && text != ">>":
		return p.selectNamed(step)
	}
	for p.expr.Kind == syntax.Label {
		p.expr = p.expr.Args[0]
	}
	if text == "" {
		var names []syntax.Name
		for _, bound := range p.expr.Bounds {
			names = append(names, bound.Names...)
		}
		return p.selectBinderBody(p.expr, names, step)
	}
	operands := listOperands(p.expr)
	switch text {
	case "<<":
		position = 1
	case ">>":
		position = len(operands)
	}
	if position < 1 || position > len(operands) {
		return false
	}
	p.enterLet(p.expr)
	p.expr = operands[position-1]
	return true
}

// selectNamed selects a definition of a LET, or a label.
func (p *selection) selectNamed(step *syntax.Expr) bool {
	let := p.expr
	for let.Kind == syntax.Label {
		let = let.Args[0]
	}
	_, symbols := declareLet(p.scope, let.Units)
	if i := slices.IndexFunc(symbols, func(sym *symbol) bool { return sym.name == step.Name.Text }); i >= 0 {
		p.selectBody(symbols[i], step)
		return true
	}
	ancestors := findLabelPath(p.expr, step.Name.Text)
	if ancestors == nil || !p.selectBinderBody(ancestors[0], ancestors[0].Names, step) {
		return false
	}
	for _, ancestor := range slices.Backward(ancestors) {
		p.enterLet(ancestor)
	}
	return true
}

// selectBinderBody selects the body of binder, with names bound to the arguments of step.
func (p *selection) selectBinderBody(binder *syntax.Expr, names []syntax.Name, step *syntax.Expr) bool {
	step = p.implicit.complete(step, len(names))
	if len(names) != len(step.Args) {
		return false
	}
	p.expr, p.scope = binder.Args[0], bindArguments(p.caller, p.scope, newValueParams(names), step.Args)
	return true
}

// enterLet brings the definitions of x into scope, if it is a LET.
func (p *selection) enterLet(x *syntax.Expr) { p.scope, _ = declareLet(p.scope, x.Units) }

// findLabelPath lists the label called name and then its ancestors up to x. It does not look inside other labels.
func findLabelPath(x *syntax.Expr, name string) []*syntax.Expr {
	if x.Kind == syntax.Label {
		if x.Name.Text == name {
			return []*syntax.Expr{x}
		}
		return nil
	}
	for _, child := range append(listBoundSets(x), x.Args...) {
		if ancestors := findLabelPath(child, name); ancestors != nil {
			return append(ancestors, x)
		}
	}
	return nil
}

func listBoundSets(x *syntax.Expr) (sets []*syntax.Expr) {
	for _, bound := range x.Bounds {
		if bound.Set != nil {
			sets = append(sets, bound.Set)
		}
	}
	return sets
}

// listOperands returns the operands of x that a numeric selector indexes.
func listOperands(x *syntax.Expr) []*syntax.Expr {
	last := len(x.Args) - 1
	switch {
	case x.Bounds != nil:
		return listBoundSets(x)
	case x.Kind == syntax.Infix && last > 1 && x.Name.Text != `\X`: // a /\ b /\ c is (a /\ b) /\ c
		left := *x
		left.Args, left.Span = x.Args[:last], x.Args[0].Span.To(x.Args[last-1].Span)
		return []*syntax.Expr{&left, x.Args[last]}
	case x.Kind == syntax.Case: // each arm is a pair
		var arms []*syntax.Expr
		for arm := range slices.Chunk(x.Args[:len(x.Args)&^1], 2) {
			arms = append(arms, &syntax.Expr{Kind: syntax.Tuple, Span: arm[0].Span.To(arm[1].Span), Args: arm})
		}
		if other := x.Args[last]; last%2 == 0 {
			always := &syntax.Expr{Span: other.Span, Name: syntax.Name{Text: "TRUE", Span: other.Span}}
			arms = append(arms, &syntax.Expr{Kind: syntax.Tuple, Span: other.Span, Args: []*syntax.Expr{always, other}})
		}
		return arms
	case x.Kind == syntax.Except:
		return x.Args[:1]
	case x.Kind == syntax.Path:
		return nil
	}
	return x.Args
}
