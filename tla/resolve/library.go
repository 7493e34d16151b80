package resolve

import (
	"slices"

	"bmc/tla/source"
	"bmc/tla/stdlib"
	"bmc/tla/syntax"
)

// findNative returns the built-in operator that replaces sym, a definition in a user's module that has the name of a
// library module. TLC replaces such a definition by name alone. Here a published definition is replaced, for speed and
// for TLC's order of evaluation, while the user's own keeps its meaning.
func (r *Resolver) findNative(ns *namespace, sym *symbol) (*symbol, bool) {
	module := ns.module.Name.Text
	isNondeterministic := stdlib.IsNondeterministic(module, sym.name)
	if ns.builtin || ns.outer != nil || !isNondeterministic && !stdlib.IsNative(module, sym.name) {
		return nil, false
	}
	native, ok := r.getNamespace(r.loadBuiltinModule(ns.module.Name), r.shared).lookupExport(sym.name)
	switch {
	case !ok || !slices.Equal(native.arities, sym.arities):
		return nil, false
	case isNondeterministic || isPublished(sym, map[*symbol]bool{}):
		return native.symbol, true
	case stdlib.HasPlaceholders(module) && containsPublishedDefinition(ns.module):
		// The module is an unknown version of the library, so the definition may be a placeholder too.
		r.addWarning(source.Errorf(sym.span, "this definition of %s is ignored, as in TLC: module %s is built in", sym.name, module).
			WithHint("to use your own definition, give it or its module another name"))
		return native.symbol, true
	}
	r.addWarning(source.Errorf(sym.span, "bmc uses this definition of %s, but TLC may replace it with that of its own module %s", sym.name, module).
		WithHint("to get the same meaning in both, give the definition or its module another name"))
	return nil, false
}

// isPublished reports whether the definition sym, and each user's definition that it uses, is a published one.
func isPublished(sym *symbol, visited map[*symbol]bool) bool {
	if sym.scope.ns.builtin || sym.kind == instance || visited[sym] {
		return true
	}
	visited[sym] = true
	if sym.isParameter || sym.source == nil || !stdlib.IsPublished(sym.scope.ns.module.Name.Text, sym.source) {
		return false
	}
	for token := range syntax.ScanTokens(sym.source.Span) {
		if used, ok := sym.scope.lookup(token.Text); ok && token.Kind != syntax.StringToken && !isPublished(used.symbol, visited) {
			return false
		}
	}
	return true
}

func containsPublishedDefinition(module *syntax.Module) bool {
	return slices.ContainsFunc(module.Units, func(unit syntax.Unit) bool {
		def, ok := unit.(*syntax.Definition)
		return ok && stdlib.IsPublished(module.Name.Text, def)
	})
}

// addWarning records a warning once for its span, however many instances of a module repeat it.
func (r *Resolver) addWarning(warning *source.Error) {
	if !slices.ContainsFunc(r.warnings, func(old *source.Error) bool { return old.Span == warning.Span }) {
		r.warnings = append(r.warnings, warning)
	}
}
