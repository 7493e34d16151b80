package resolve

import (
	"slices"
	"strings"

	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/syntax"
)

// SymbolKind says what a name stands for.
type SymbolKind string

// The kinds of Symbol.
const (
	ModuleSymbol     SymbolKind = "module"
	ConstantSymbol   SymbolKind = "constant"
	VariableSymbol   SymbolKind = "variable"
	DefinitionSymbol SymbolKind = "definition"
	InstanceSymbol   SymbolKind = "instance"
	LocalSymbol      SymbolKind = "bound name" // or a parameter
)

// Symbol is a declaration or a definition. All instances of a module share its symbols.
type Symbol struct {
	Name string
	Kind SymbolKind
	// Signature is the name with its parameters.
	Signature string
	// Span is the name in the declaration, and Extent the whole definition, or else Span.
	Span, Extent source.Span
	// Def is set for a definition that has been resolved.
	Def *ir.Def
	// Members lists the definitions of an instance without parameters.
	Members []*Symbol
}

// Reference is an occurrence of a symbol's name, its declaration included.
type Reference struct {
	Span   source.Span
	Symbol *Symbol
}

// Index relates the names in the user's modules to their symbols. Its spans are origins, so they are in a PlusCal
// algorithm and not in its translation.
type Index struct {
	// References has no particular order, and may have duplicates.
	References []Reference
	// Globals lists the symbols that are visible at the end of the root module.
	Globals []*Symbol

	symbols map[source.Span]*Symbol
}

// Lookup returns the member of Globals that is called name, or nil. A name may have the form Instance!Name.
func (x *Index) Lookup(name string) (found *Symbol) {
	symbols := x.Globals
	for part := range strings.SplitSeq(name, "!") {
		i := slices.IndexFunc(symbols, func(s *Symbol) bool { return s.Name == part })
		if i < 0 {
			return nil
		}
		found, symbols = symbols[i], symbols[i].Members
	}
	return found
}

// ListNames returns the names that are visible at the end of the root module.
func (r *Resolver) ListNames() []string { return r.root.endScope().listNames() }

type reference struct {
	span   source.Span
	symbol *symbol
}

func (l *analysisLog) addReference(span source.Span, sym *symbol) {
	if l != nil && !l.isClosed && sym.span.File != nil && span.File != nil && !span.File.Builtin {
		l.references = append(l.references, reference{span, sym})
	}
}

// addNamespace records that ns has been checked.
func (l *analysisLog) addNamespace(ns *namespace) {
	if l != nil && !l.isClosed {
		l.namespaces = append(l.namespaces, ns)
	}
}

// BuildIndex returns the index of the names that were resolved.
func (a *Analysis) BuildIndex() *Index {
	x := &Index{symbols: map[source.Span]*Symbol{}}
	if root := a.Resolver.root; root != nil {
		for _, e := range root.entries {
			x.Globals = append(x.Globals, x.addSymbol(e.symbol))
		}
	}
	for _, r := range a.log.references {
		x.addReference(r.span, r.symbol)
	}
	for _, ns := range a.log.namespaces {
		for _, span := range ns.module.Skipped {
			x.addSkippedText(ns, span)
		}
	}
	return x
}

// addReference ignores a span that does not spell the name, as in an implicit substitution or in generated text.
func (x *Index) addReference(span source.Span, sym *symbol) {
	symbol, origin := x.addSymbol(sym), span.Origin()
	if text := origin.Text(); text == symbol.Name || syntax.GetCanonicalSpelling(text) == symbol.Name {
		x.References = append(x.References, Reference{origin, symbol})
	}
}

// addSkippedText adds the references in text that has no syntax tree. No name can shadow another in TLA+, so a token that
// spells a visible name refers to it, unless it is a field.
func (x *Index) addSkippedText(ns *namespace, text source.Span) {
	tokens := slices.Concat([]syntax.Token{{}}, slices.Collect(syntax.ScanTokens(text)), []syntax.Token{{}})
	var qualifier *symbol // the last name, if it is known
	for i, token := range tokens {
		if token.Kind != syntax.NameToken {
			continue
		}
		before, after := tokens[i-1], tokens[i+1]
		e, isDefined := ns.endScope().lookup(token.Text)
		if before.Is("!") {
			isDefined = false
			if qualifier != nil && qualifier.instance != nil {
				e, isDefined = qualifier.instance.lookupExport(token.Text)
			}
		}
		isField := before.Is(".") || after.Is("|->") && !before.Is(`\in`) || after.Is(":") && (before.Is("[") || before.Is(","))
		qualifier = nil
		if isDefined && !isField && (e.span.File != text.File || e.span.Start <= token.Start) {
			qualifier = e.symbol
			x.addReference(source.Span{File: text.File, Start: token.Start, End: token.End}, e.symbol)
		}
	}
}

func (x *Index) addSymbol(sym *symbol) *Symbol {
	symbol := x.symbols[sym.span]
	if symbol == nil {
		symbol = &Symbol{
			Name: strings.TrimPrefix(sym.name, moduleKey("")), Kind: sym.classify(), Signature: sym.formatSignature(),
			Span: sym.span.Origin(), Extent: sym.span.Origin(),
		}
		x.symbols[sym.span] = symbol
		if symbol.Kind == DefinitionSymbol && sym.source != nil {
			symbol.Extent = sym.source.Span.Origin()
		}
	}
	if symbol.Def == nil && symbol.Kind == DefinitionSymbol && sym.node != nil && !sym.isInvalid() && sym.node.isComplete {
		symbol.Def = sym.node.def
	}
	if symbol.Members == nil && sym.instance != nil {
		for _, e := range sym.instance.entries {
			if !e.isLocal && !e.isParameter && e.kind != module {
				symbol.Members = append(symbol.Members, x.addSymbol(e.symbol))
			}
		}
	}
	return symbol
}

func (sym *symbol) classify() SymbolKind {
	switch unit := sym.unit.(type) {
	case nil:
		return LocalSymbol
	case *syntax.Module:
		return ModuleSymbol
	case *syntax.Instance:
		return InstanceSymbol
	case *syntax.Declaration:
		if unit.Kind == syntax.Variable {
			return VariableSymbol
		}
		if sym.isParameter {
			return ConstantSymbol
		}
	}
	return DefinitionSymbol
}

// formatSignature returns the name of sym with its parameters, or with an _ for each if they have no names.
func (sym *symbol) formatSignature() string {
	params := slices.Repeat([]string{"_"}, len(sym.arities))
	if def, ok := sym.unit.(*syntax.Definition); ok && len(def.Params) == len(params) {
		for i, param := range def.Params {
			params[i] = formatApplication(param.Text, slices.Repeat([]string{"_"}, param.Arity))
		}
	}
	return formatApplication(sym.name, params)
}

func formatApplication(name string, args []string) string {
	switch {
	case len(args) == 0:
		return name
	case len(args) == 2 && !syntax.IsIdentifier(name):
		return args[0] + " " + name + " " + args[1]
	}
	return name + "(" + strings.Join(args, ", ") + ")"
}
