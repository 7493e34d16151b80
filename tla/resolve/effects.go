package resolve

import (
	"strings"

	"bmc/tla/ir"
	"bmc/tla/value"
)

// specializeKey gives a TLCGet the narrowest operator that its key allows, so that a constant key such as "config" keeps
// every engine available.
func (r *Resolver) specializeKey(x *ir.Expr) {
	key := x.Args[0]
	if key.Op == ir.Call && key.Def.Body != nil {
		key = key.Def.Body
	}
	if key.Op != ir.Literal {
		return
	}
	var text string
	if key.Value.Kind() == value.KindString {
		text = r.store.Text(key.Value)
	}
	switch {
	case text == "level":
		*x = ir.Expr{Op: ir.SearchLevel, Span: x.Span}
	case text == "config", text == "spec", text == "revision", strings.HasPrefix(text, "-D"):
		x.Op = ir.Input
	case text == "", text == "all", text == "all:named", strings.HasPrefix(text, "s:"):
		x.Op = ir.Register
	default:
		x.Op = ir.SearchValue
	}
}

// seedConstantDefinition makes a random definition without parameters a constant, because TLC evaluates it only once.
func seedConstantDefinition(n *node) {
	if def := n.def; n.depth == 0 && !def.Recursive && len(def.Params) == 0 && def.Name != "" {
		def.Body = ir.SeedIfConstant(def.Body, def.Module+"!"+def.Name)
	}
}
