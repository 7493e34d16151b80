package model

import (
	"bmc/tla/ir"
	"bmc/tla/value"
)

// An \E that is not split becomes an input of the circuit, which is cheaper than a large number of actions.
const (
	// maxCases limits the number of actions that one quantifier is split into.
	maxCases = 256
	// maxCopies limits the number of copies that nested quantifiers make of one expression.
	maxCopies = 4096
	// minFamilyCases is the number of cases from which the unsplit quantifier is kept too.
	minFamilyCases = 8
	// maxParts limits the total number of actions, and of conjuncts of temporal formulas.
	maxParts = 1 << 16
)

// splitState is the context of a subexpression of Next during splitting.
type splitState struct {
	// action holds the name and arguments of the innermost definition entered.
	action ir.Action
	// innermost is what action would be if isNameFixed were never set.
	innermost ir.Action
	// copyCount is the product of the sizes of the enclosing quantifiers.
	copyCount int
	// isNameFixed is set inside an instance. TLC stops splitting there, so the action keeps its name while splitting
	// continues.
	isNameFixed bool
}

// splitAction adds the disjuncts of x to the model's actions.
func (b *builder) splitAction(x ir.Cursor, p splitState) {
	p.innermost.Span = x.Span
	if !p.isNameFixed {
		p.action.Span = x.Span
	}
	if len(b.model.Actions) >= maxParts || b.ctx.Err() != nil || !b.trySplit(x, &p) {
		p.action.Expr = x.Close()
		if p.isNameFixed {
			p.innermost.Expr, p.action.Innermost = p.action.Expr, &p.innermost
		}
		b.model.Actions = append(b.model.Actions, p.action)
	}
}

// trySplit splits x and reports whether it could. It may set the name in p even when it returns false.
func (b *builder) trySplit(x ir.Cursor, p *splitState) bool {
	switch x.Op {
	case ir.Let, ir.LocalRef:
		inner, _ := x.Step()
		b.splitAction(inner, *p)
	case ir.Or:
		if x.Name == ir.Subscripted {
			return false
		}
		for i := range x.Args {
			b.splitAction(x.Arg(i), *p)
		}
	case ir.Exists:
		bodies, _ := b.instantiateQuantifier(x, min(maxCases, maxCopies/p.copyCount))
		first := len(b.model.Actions)
		for _, body := range bodies {
			b.splitAction(body, splitState{p.action, p.innermost, p.copyCount * len(bodies), p.isNameFixed})
		}
		if len(bodies) >= minFamilyCases {
			recordFamily(x, b.model.Actions[first:])
		}
		return len(bodies) > 0
	case ir.Call:
		return b.splitCall(x, p)
	default:
		return false
	}
	return true
}

func recordFamily(quantifier ir.Cursor, members []ir.Action) {
	family := &ir.ActionFamily{Expr: quantifier.Close()}
	for _, member := range members {
		family.Members = append(family.Members, member.Expr)
	}
	members[0].Family = family
}

// splitCall names p after the definition that x calls, and splits its body if the arguments are constant.
func (b *builder) splitCall(x ir.Cursor, p *splitState) bool {
	def := x.Def
	body, _ := x.Step()
	named := ir.Action{Name: def.Name, Module: def.Module, Span: x.Span, Def: def}
	for i, arg := range x.Args {
		v, ok := b.evalConstant(x.Arg(i).Close())
		if !ok {
			named.Params, named.Args = nil, nil
			p.setAction(named)
			return false
		}
		if v.Kind() != value.KindLazy {
			body = body.Bind(def.Params[i], x.At(ir.Constant(arg.Span, v)))
		}
		named.Params, named.Args = append(named.Params, def.Params[i].Name), append(named.Args, v)
	}
	named.Span = def.Body.Span
	p.setAction(named)
	if def.Recursive {
		return false
	}
	b.splitAction(body, splitState{p.action, p.innermost, p.copyCount, p.isNameFixed || def.Instantiated})
	return true
}

func (p *splitState) setAction(named ir.Action) {
	if named.Name == "" {
		return
	}
	p.innermost = named
	if !p.isNameFixed {
		p.action = named
	}
}
