package ir

import "slices"

// Walk visits x and, wherever visit returns true, its bounds, its operands and the bodies of the definitions that
// it calls or passes. Each body is entered once.
func Walk(x *Expr, visit func(*Expr) bool) {
	visited := map[*Def]bool{}
	var walk func(*Expr)
	walk = func(x *Expr) {
		if !visit(x) {
			return
		}
		for child := range x.Children {
			walk(child)
		}
		if x.Def != nil && !visited[x.Def] {
			visited[x.Def] = true
			walk(x.Def.Body)
		}
	}
	walk(x)
}

// Find returns the first subexpression of x that matches, in the order of Walk, or nil.
func Find(x *Expr, matches func(*Expr) bool) (found *Expr) {
	Walk(x, func(x *Expr) bool {
		if found == nil && matches(x) {
			found = x
		}
		return found == nil
	})
	return found
}

// Children yields the sets of x's bounds and then its operands.
func (x *Expr) Children(yield func(*Expr) bool) {
	for _, bound := range x.Bounds {
		if bound.Set != nil && !yield(bound.Set) {
			return
		}
	}
	for _, arg := range x.Args {
		if !yield(arg) {
			return
		}
	}
}

// Reads reports whether local is free in x.
func (x *Expr) Reads(local *Local) bool { return slices.Contains(x.Free, local) }

// GetConfigName returns the name under which a config refers to x.
func (x *Expr) GetConfigName() string {
	if x.Def != nil {
		return x.Def.Name
	}
	return x.Span.Text()
}
