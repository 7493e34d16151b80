package ir

// Substitution does not distribute over ENABLED. In an instance, ENABLED A asks whether the instance's own variables
// have next values that satisfy A, whatever expressions WITH substitutes for them. Those variables must therefore stay
// distinct from their expressions, which a MappedVariable achieves.

// MarkMappedVariables returns x with a MappedVariable around the body of each definition that an Enabled in x lists in
// its Defs. It returns x itself if there is none, so that other formulas keep the plain substitution.
func MarkMappedVariables(x *Expr) *Expr {
	vars := map[*Expr]*Variable{}
	Walk(x, func(x *Expr) bool {
		for _, def := range x.Defs {
			if x.Op == Enabled && def.Body.Op != MappedVariable {
				vars[def.Body] = &Variable{Name: def.Name, Index: -1, Span: def.Span}
			}
		}
		return true
	})
	if len(vars) == 0 {
		return x
	}
	var r *Rewriter
	r = NewRewriter(func(x *Expr) bool { return vars[x] != nil }, func(x *Expr) *Expr {
		return New(Expr{Op: MappedVariable, Span: x.Span, Var: vars[x], Name: vars[x].Name, Args: []*Expr{r.rewriteChildren(x)}})
	})
	x = r.Rewrite(x)
	raiseLevels(x)
	return x
}

// raiseLevels recomputes the levels in x up to a fixed point. A mapping to a constant has become a state function, which
// a Rewriter does not propagate through recursive calls.
func raiseLevels(x *Expr) {
	for hasChanged := true; hasChanged; {
		hasChanged = false
		Walk(x, func(x *Expr) bool {
			if level := x.deriveLevel(); level > x.Level {
				x.Level, hasChanged = level, true
			}
			return true
		})
	}
}

// ListMappedVariables returns the variables that x, an Enabled in a result of MarkMappedVariables, quantifies over in
// addition to those of the model.
func (x *Expr) ListMappedVariables() (vars []*Variable) {
	for _, def := range x.Defs {
		vars = append(vars, def.Body.Var)
	}
	return vars
}
