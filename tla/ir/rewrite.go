package ir

import "slices"

// Rewriter replaces subexpressions, also inside the definitions that an expression uses. It rewrites each expression
// and each definition once, and the result shares every unchanged part with the original.
type Rewriter struct {
	matches func(*Expr) bool
	replace func(*Expr) *Expr
	exprs   map[*Expr]*Expr
	defs    map[*Def]*Def
}

// NewRewriter returns a Rewriter that replaces each outermost x that matches by replace(x). To leave a subtree
// unchanged, match its root and return it. replace may call Rewrite on the operands of x.
func NewRewriter(matches func(*Expr) bool, replace func(*Expr) *Expr) *Rewriter {
	return &Rewriter{matches: matches, replace: replace, exprs: map[*Expr]*Expr{}, defs: map[*Def]*Def{}}
}

// Rewrite returns x with the replacements made.
func (r *Rewriter) Rewrite(x *Expr) *Expr {
	if x == nil || r.exprs[x] != nil {
		return r.exprs[x]
	}
	rewrite := r.rewriteChildren
	if r.matches(x) {
		rewrite = r.replace
	}
	rewritten := rewrite(x)
	r.exprs[x] = rewritten
	return rewritten
}

func (r *Rewriter) rewriteChildren(x *Expr) *Expr {
	changed := *x
	changed.Args, changed.Bounds, changed.Defs = slices.Clone(x.Args), slices.Clone(x.Bounds), slices.Clone(x.Defs)
	for i, bound := range x.Bounds {
		changed.Bounds[i].Set = r.Rewrite(bound.Set)
	}
	for i, arg := range x.Args {
		changed.Args[i] = r.Rewrite(arg)
	}
	for i, def := range x.Defs {
		changed.Defs[i] = r.rewriteDef(def)
	}
	changed.Def = r.rewriteDef(x.Def)
	if changed.Def == x.Def && slices.Equal(changed.Args, x.Args) && slices.Equal(changed.Defs, x.Defs) &&
		slices.EqualFunc(changed.Bounds, x.Bounds, func(a, b Bound) bool { return a.Set == b.Set }) {
		return x
	}
	return New(changed)
}

func (r *Rewriter) rewriteDef(def *Def) *Def {
	if def == nil || r.defs[def] != nil {
		return r.defs[def]
	}
	if def.Recursive && Find(def.Body, r.matches) == nil {
		r.defs[def] = def
		return def
	}
	changed := *def
	if def.Recursive {
		// The recursive calls refer to the copy, and derive their level from the old body.
		r.defs[def] = &changed
	}
	body := r.Rewrite(def.Body)
	switch {
	case !def.Recursive && r.defs[def] != nil: // a cycle through a recursive definition has rewritten it meanwhile
	case !def.Recursive && body == def.Body:
		r.defs[def] = def
	default:
		changed.Body = body
		changed.Derive()
		r.defs[def] = &changed
	}
	return r.defs[def]
}
