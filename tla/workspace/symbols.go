package workspace

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"bmc/tla/config"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/resolve"
	"bmc/tla/source"
	"bmc/tla/syntax"
	"bmc/tla/value"
)

// FindReference returns the name at offset in path, or the one that ends there.
func (s *Snapshot) FindReference(ctx context.Context, path string, offset int32) (found resolve.Reference, ok bool) {
	index := s.getIndex(ctx, path)
	for _, reference := range index.References {
		span := reference.Span
		if span.File.Name == path && span.Start <= offset && offset <= span.End && (!ok || span.Start > found.Span.Start) {
			found, ok = reference, true
		}
	}
	if ok {
		return found, true
	}
	// The word may be in text that is not resolved, such as a comment or a translation that is replaced in memory.
	word := FindWord(s.ReadFile(path), offset)
	symbol := index.Lookup(word.Text())
	return resolve.Reference{Span: word, Symbol: symbol}, symbol != nil
}

// FindWord returns the letters, digits and underscores around offset.
func FindWord(file *source.File, offset int32) source.Span {
	const wordCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
	start := len(strings.TrimRight(file.Text[:offset], wordCharacters))
	end := len(file.Text) - len(strings.TrimLeft(file.Text[offset:], wordCharacters))
	return source.Span{File: file, Start: int32(start), End: int32(end)}
}

// LookupSymbol returns the symbol that name has at the end of the module at path, or nil.
func (s *Snapshot) LookupSymbol(ctx context.Context, path, name string) *resolve.Symbol {
	return s.getIndex(ctx, path).Lookup(name)
}

// isSameSymbol compares symbols that may come from different analyses.
func isSameSymbol(a, b *resolve.Symbol) bool {
	return a != nil && b != nil && a.Name == b.Name && compareSpans(a.Span, b.Span) == 0
}

func compareSpans(a, b source.Span) int {
	return cmp.Or(cmp.Compare(a.File.Name, b.File.Name), cmp.Compare(a.Start, b.Start))
}

// ListSymbols returns the top-level symbols that the module at path itself declares, in source order.
func (s *Snapshot) ListSymbols(ctx context.Context, path string) (symbols []*resolve.Symbol) {
	for _, symbol := range s.getIndex(ctx, path).Globals {
		if symbol.Span.File.Name == path && syntax.GetCanonicalSpelling(symbol.Span.Text()) == symbol.Name || isDeclaredIn(symbol, path) {
			symbols = append(symbols, symbol)
		}
	}
	slices.SortFunc(symbols, func(a, b *resolve.Symbol) int { return compareSpans(a.Span, b.Span) })
	return symbols
}

// isDeclaredIn is false for a symbol, such as pc, that only the translation of an algorithm in path declares.
func isDeclaredIn(symbol *resolve.Symbol, path string) bool {
	return symbol.Span.File.Name == path && symbol.Span.Text() == symbol.Name
}

// ListCompletions returns the symbols and the other words that can be written at offset. It does not filter them by the
// characters that precede offset.
func (s *Snapshot) ListCompletions(ctx context.Context, path string, offset int32) (symbols []*resolve.Symbol, words []string) {
	index, file := s.getIndex(ctx, path), s.ReadFile(path)
	start := FindWord(file, offset).Start
	if qualifier := findQualifier(file, start); qualifier != "" {
		if instance := index.Lookup(qualifier); instance != nil {
			return keepIdentifiers(instance.Members), nil
		}
		return nil, nil
	}
	if isConfig(path) {
		return keepIdentifiers(index.Globals), config.ListKeywords()
	}
	definitionStart := start
	for _, symbol := range keepIdentifiers(index.Globals) {
		isOwn := isDeclaredIn(symbol, path)
		if !isOwn || symbol.Span.End < start {
			symbols = append(symbols, symbol)
		}
		if isOwn && symbol.Span.End < start && start <= symbol.Extent.End {
			definitionStart = symbol.Span.End
		}
	}
	// The names that a half-written definition binds are known only as tokens.
	words = append(syntax.ListKeywords(), "TRUE", "FALSE", "BOOLEAN", "STRING")
	for token := range syntax.ScanTokens(source.Span{File: file, Start: definitionStart, End: start}) {
		if token.Kind == syntax.NameToken && !slices.Contains(words, token.Text) && index.Lookup(token.Text) == nil {
			words = append(words, token.Text)
		}
	}
	return symbols, words
}

// findQualifier returns I!J if offset follows I!J!, and otherwise "".
func findQualifier(file *source.File, offset int32) string {
	start := offset
	for strings.HasSuffix(file.Text[:start], "!") {
		start = FindWord(file, start-1).Start
	}
	return strings.TrimSuffix(file.Text[start:offset], "!")
}

func keepIdentifiers(symbols []*resolve.Symbol) []*resolve.Symbol {
	return slices.DeleteFunc(slices.Clone(symbols), func(symbol *resolve.Symbol) bool { return !syntax.IsIdentifier(symbol.Name) })
}

// ConstantValue is the value of a constant in one config.
type ConstantValue struct {
	Config string
	Store  *value.Store
	Value  value.Value
}

// EvaluateConstant returns the value of a constant, or of a constant definition, in the first model of path. It returns
// nil if there is none, or if the evaluation fails.
func (s *Snapshot) EvaluateConstant(ctx context.Context, path string, symbol *resolve.Symbol) *ConstantValue {
	isConstant := symbol.Kind == resolve.ConstantSymbol || symbol.Def != nil && symbol.Def.Body.Level == ir.ConstantLevel
	if !isConstant || symbol.Signature != symbol.Name || !IsEditable(symbol.Span) {
		return nil
	}
	models := s.ListModels(ctx, path)
	if len(models) == 0 || !isSameSymbol(symbol, s.LookupSymbol(ctx, models[0].Spec, symbol.Name)) {
		return nil
	}
	spec, err := s.load(ctx, models[0])
	if err != nil {
		return nil
	}
	x, err := spec.Expr(symbol.Name)
	if err != nil || x.Level > ir.ConstantLevel {
		return nil
	}
	v, err := eval.New(ctx, spec.Model, eval.Environment{}).Eval(x, nil, nil, nil)
	if err != nil {
		return nil
	}
	return &ConstantValue{models[0].Config, spec.Store(), v}
}
