package resolve

import (
	"slices"

	"bmc/tla/ir"
)

// classifyVariable keeps a definition for a variable of an instance, unless it is an alias of an outer variable.
// ENABLED must distinguish such a variable from the expression that is substituted for it.
func (r *Resolver) classifyVariable(in *instantiation, sym *symbol) {
	target := sym
	for target.alias != nil {
		target = r.find(target.scope, *target.alias).symbol
	}
	if target.kind == variable && !slices.Contains(in.renamed, target) {
		in.renamed = append(in.renamed, target)
		return
	}
	sym.alias, in.mapped = nil, append(in.mapped, sym)
}

// resolveMappedVariables returns the Defs of an ENABLED, WF or SF in scope s.
func (r *Resolver) resolveMappedVariables(s scope) (defs []*ir.Def) {
	for _, sym := range s.ns.in.mapped {
		defs = append(defs, r.resolveDefinition(sym))
	}
	return defs
}
