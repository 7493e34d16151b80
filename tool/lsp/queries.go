package lsp

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"bmc/report"
	"bmc/tla/ir"
	"bmc/tla/resolve"
	"bmc/tla/source"
	"bmc/tla/workspace"
)

// completionKindText is the protocol's CompletionItemKind for a plain word.
const completionKindText = 1

// convertKind returns the protocol's SymbolKind and CompletionItemKind.
func convertKind(kind resolve.SymbolKind) (symbolKind, completionKind int) {
	switch kind {
	case resolve.ModuleSymbol, resolve.InstanceSymbol:
		return 2, 9
	case resolve.ConstantSymbol:
		return 14, 21
	case resolve.DefinitionSymbol:
		return 12, 3
	default:
		return 13, 6
	}
}

func (r *request) getOffset() int32 {
	return convertPosition(r.snapshot.ReadFile(r.path).Text, r.Position)
}

func (r *request) findDefinition(ctx context.Context) (*location, error) {
	reference, ok := r.snapshot.FindReference(ctx, r.path, r.getOffset())
	if !ok || !workspace.IsEditable(reference.Symbol.Span) {
		return nil, nil
	}
	return new(r.documents.locate(reference.Symbol.Span)), nil
}

func (r *request) findReferences(ctx context.Context) (locations []location, _ error) {
	reference, ok := r.snapshot.FindReference(ctx, r.path, r.getOffset())
	if !ok {
		return nil, nil
	}
	declaration := r.documents.locate(reference.Symbol.Span)
	for _, span := range r.snapshot.FindReferences(ctx, r.path, reference.Symbol) {
		if found := r.documents.locate(span); found != declaration || r.Context.IncludeDeclaration {
			locations = append(locations, found)
		}
	}
	return locations, nil
}

// describeSymbol answers in plain text, so that a comment in a spec cannot become a link or an image.
func (r *request) describeSymbol(ctx context.Context) (*hover, error) {
	reference, ok := r.snapshot.FindReference(ctx, r.path, r.getOffset())
	if !ok {
		return nil, nil
	}
	symbol := reference.Symbol
	paragraphs := []string{fmt.Sprintf("%s: %s (%s)", symbol.Signature, describeKind(symbol), report.FormatPosition(symbol.Span))}
	if comment := findComment(symbol); comment != "" {
		paragraphs = append(paragraphs, comment)
	}
	ctx, cancel := context.WithTimeout(ctx, evaluationTimeout)
	defer cancel()
	if constant := r.snapshot.EvaluateConstant(ctx, r.path, symbol); constant != nil {
		text := report.FormatValue(constant.Store, constant.Value, report.MaxValueLength)
		paragraphs = append(paragraphs, fmt.Sprintf("%s = %s in %s", symbol.Name, text, filepath.Base(constant.Config)))
	}
	return &hover{markupContent{"plaintext", strings.Join(paragraphs, "\n\n")}, r.documents.locate(reference.Span).Range}, nil
}

func describeKind(symbol *resolve.Symbol) string {
	if symbol.Def != nil {
		return symbol.Def.Body.Level.String()
	}
	return string(symbol.Kind)
}

// findComment returns the comment after a declared name, or else the one above the symbol.
func findComment(symbol *resolve.Symbol) string {
	if symbol.Kind == resolve.LocalSymbol || symbol.Kind == resolve.ModuleSymbol {
		return ""
	}
	rest, _, _ := strings.Cut(symbol.Span.File.Text[symbol.Span.End:], "\n")
	if comment, ok := strings.CutPrefix(strings.TrimLeft(rest, ", \t"), `\*`); ok && symbol.Kind != resolve.DefinitionSymbol {
		return strings.TrimSpace(comment)
	}
	return report.ExtractComment(&ir.Def{Span: symbol.Extent})
}

func (r *request) listCompletions(ctx context.Context) (items []completionItem, _ error) {
	symbols, words := r.snapshot.ListCompletions(ctx, r.path, r.getOffset())
	for _, symbol := range symbols {
		_, kind := convertKind(symbol.Kind)
		items = append(items, completionItem{symbol.Name, kind, symbol.Signature + ": " + describeKind(symbol)})
	}
	for _, word := range words {
		items = append(items, completionItem{Label: word, Kind: completionKindText})
	}
	return items, nil
}

func (r *request) listSymbols(ctx context.Context) (items []documentSymbol, _ error) {
	for _, symbol := range r.snapshot.ListSymbols(ctx, r.path) {
		kind, _ := convertKind(symbol.Kind)
		name := symbol.Span
		extent := source.Span{File: name.File, Start: min(name.Start, symbol.Extent.Start), End: max(name.End, symbol.Extent.End)}
		items = append(items, documentSymbol{symbol.Signature, describeKind(symbol), kind, r.documents.locate(extent).Range, r.documents.locate(name).Range})
	}
	return items, nil
}

func (r *request) renameSymbol(ctx context.Context) (*workspaceEdit, error) {
	reference, ok := r.snapshot.FindReference(ctx, r.path, r.getOffset())
	if !ok {
		return nil, errors.New("there is no name at this position")
	}
	spans, err := r.snapshot.Rename(ctx, r.path, reference.Symbol, r.NewName)
	if err != nil {
		return nil, err
	}
	changes := map[string][]textEdit{}
	for _, span := range spans {
		found := r.documents.locate(span)
		changes[found.URI] = append(changes[found.URI], textEdit{found.Range, r.NewName})
	}
	return &workspaceEdit{changes}, nil
}
