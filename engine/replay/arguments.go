package replay

import (
	"slices"

	"bmc/tla/coverpoint"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// exposeArguments returns the action of site with a further choice from set, whose only element is the tuple of the
// call's arguments. So an eval.Chooser can read or reject them.
//
// The choice follows the leading guards of the definition, because an argument such as Head(queue) may be undefined
// unless they hold. An argument that is an operator or an action has no value, and becomes the wildcard.
func exposeArguments(store *value.Store, site coverpoint.CallSite) (action, set *ir.Expr) {
	span, args := site.Call.Span, make([]*ir.Expr, len(site.Call.Args))
	for i := range args {
		args[i] = ir.Constant(span, GetWildcard(store))
		if site.Def.Params[i].Arity == 0 && site.Call.Arg(i).BoundLevel() < ir.ActionLevel {
			args[i] = site.Call.Arg(i).Close()
		}
	}
	set = ir.Node(ir.SetOf, span, ir.Node(ir.Tuple, span, args...))

	body := site.Call.Unfold()
	conjuncts := []*ir.Expr{body.Close()}
	if body.Op == ir.And {
		conjuncts = make([]*ir.Expr, len(body.Args))
		for i := range conjuncts {
			conjuncts[i] = body.Arg(i).Close()
		}
	}
	guardCount := max(0, slices.IndexFunc(conjuncts, func(x *ir.Expr) bool { return x.Level == ir.ActionLevel }))
	rest := ir.Node(ir.And, span, conjuncts[guardCount:]...)
	filtered := ir.New(ir.Expr{Op: ir.Exists, Span: span, Bounds: []ir.Bound{{Local: &ir.Local{Name: "args"}, Set: set}}, Args: []*ir.Expr{rest}})
	return site.Embed(ir.Node(ir.And, span, append(conjuncts[:guardCount:guardCount], filtered)...)), set
}

// newSiteAction returns the action that allows the steps through site. It has no Args.
func newSiteAction(site coverpoint.CallSite) ir.Action {
	return ir.Action{Name: site.Def.Name, Module: site.Def.Module, Span: site.Def.Body.Span, Def: site.Def, Expr: site.Embed(site.Call.Close())}
}

// Transition is a step, with the chooser that finds it. Choose may be nil.
type Transition struct {
	Now, Next eval.State
	Choose    eval.Chooser
}

// FindCall returns the first of sites that has the given name and makes the transition, as an action with its arguments.
// It returns nil if there is none.
func FindCall(e eval.DepthEvaluator, store *value.Store, sites []coverpoint.CallSite, name string, t Transition) *ir.Action {
	for _, site := range sites {
		if site.Def.Name != name {
			continue
		}
		var args []value.Value
		exposed, argumentSet := exposeArguments(store, site)
		isStep, err := e.IsStep(exposed, t.Now, t.Next, func(set *ir.Expr, elements value.Value) ([]value.Value, bool) {
			if set == argumentSet && elements.Kind() == value.KindSet {
				args = store.Values(store.Elems(elements)[0])
			}
			if set == argumentSet || t.Choose == nil {
				return nil, false
			}
			return t.Choose(set, elements)
		})
		if isStep && err == nil {
			action := newSiteAction(site)
			action.Args = args
			return &action
		}
	}
	return nil
}
