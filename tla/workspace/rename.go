package workspace

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"bmc/tla/resolve"
	"bmc/tla/source"
	"bmc/tla/syntax"
)

// listCandidateFiles returns the files that may refer to symbol, which was found in path: those that mention it, among
// the unsaved files and those in the directories of path and of the declaration.
func (s *Snapshot) listCandidateFiles(path string, symbol *resolve.Symbol) []string {
	if symbol.Kind == resolve.LocalSymbol {
		return []string{path}
	}
	paths := slices.AppendSeq(s.listFiles(filepath.Dir(path), moduleExtension, configExtension), maps.Keys(s.sources.Overlay))
	if IsEditable(symbol.Span) {
		paths = append(paths, s.listFiles(filepath.Dir(symbol.Span.File.Name), moduleExtension, configExtension)...)
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(candidate string) bool {
		text := s.ReadFile(candidate).Text
		// An operator has several spellings, and an INSTANCE substitutes a name without mentioning it.
		return syntax.IsIdentifier(symbol.Name) && !strings.Contains(text, symbol.Name) && !strings.Contains(text, "INSTANCE")
	})
}

// FindReferences returns the sorted occurrences of symbol, which was found in path. They include its declaration.
func (s *Snapshot) FindReferences(ctx context.Context, path string, symbol *resolve.Symbol) (spans []source.Span) {
	for _, candidate := range s.listCandidateFiles(path, symbol) {
		for _, reference := range s.getIndex(ctx, candidate).References {
			if isSameSymbol(reference.Symbol, symbol) && IsEditable(reference.Span) {
				spans = append(spans, reference.Span)
			}
		}
	}
	slices.SortFunc(spans, compareSpans)
	return slices.CompactFunc(spans, func(a, b source.Span) bool { return compareSpans(a, b) == 0 })
}

// Rename returns the spans to replace by newName. It fails if the replacement would add an error to any file, as it
// does if newName is taken or an INSTANCE substitutes the symbol implicitly.
func (s *Snapshot) Rename(ctx context.Context, path string, symbol *resolve.Symbol, newName string) ([]source.Span, error) {
	switch {
	case !syntax.IsIdentifier(newName):
		return nil, fmt.Errorf("%q is not an identifier", newName)
	case symbol.Kind == resolve.ModuleSymbol, !syntax.IsIdentifier(symbol.Name):
		return nil, fmt.Errorf("cannot rename %s: it is a module or an operator symbol", symbol.Name)
	case !IsEditable(symbol.Span) || symbol.Span.Text() != symbol.Name:
		return nil, fmt.Errorf("cannot rename %s: a library or the PlusCal translator defines it", symbol.Name)
	case s.isPlusCalLabel(ctx, symbol):
		return nil, fmt.Errorf("cannot rename %s: the PlusCal translation also uses it as a string", symbol.Name)
	}
	spans := s.FindReferences(ctx, path, symbol)
	renamed := s.replaceSpans(spans, newName)
	for _, candidate := range s.listCandidateFiles(path, symbol) {
		before, _ := s.Diagnose(ctx, candidate)
		if after, _ := renamed.Diagnose(ctx, candidate); len(after) > len(before) {
			return nil, fmt.Errorf("cannot rename %s to %s, which would cause an error: %w", symbol.Name, newName, after[len(after)-1])
		}
	}
	return spans, context.Cause(ctx)
}

// isPlusCalLabel reports whether the name of symbol may be a value of pc, or a procedure in the stack.
func (s *Snapshot) isPlusCalLabel(ctx context.Context, symbol *resolve.Symbol) bool {
	set := s.getDocument(ctx, symbol.Span.File.Name).modules
	return symbol.Kind == resolve.DefinitionSymbol && set != nil && set.Root.Span.File.Map != nil && slices.Contains(set.Root.Strings, symbol.Name)
}

// replaceSpans returns the snapshot in which text replaces each of the sorted spans.
func (s *Snapshot) replaceSpans(spans []source.Span, text string) *Snapshot {
	edited := map[string]string{}
	for _, span := range slices.Backward(spans) {
		old, ok := edited[span.File.Name]
		if !ok {
			old = span.File.Text
		}
		edited[span.File.Name] = old[:span.Start] + text + old[span.End:]
	}
	sources := s.sources
	sources.Overlay = map[string]string{}
	maps.Copy(sources.Overlay, s.sources.Overlay)
	maps.Copy(sources.Overlay, edited)
	return NewSnapshot(sources)
}
