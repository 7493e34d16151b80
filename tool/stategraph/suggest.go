package stategraph

import (
	"maps"
	"slices"
	"strings"

	"bmc/bmc"
	"bmc/tla/ir"
	"bmc/tla/value"
)

const maxSuggestions = 4

// newTooManyNodesError returns the error for a view with more than maxNodes values, with suggestions for coarser views.
func (s *partialGraph) newTooManyNodesError() error {
	text := strings.TrimSpace(s.view.Span.Text())
	operand := text
	if !slices.Contains([]ir.Op{ir.VarRef, ir.Apply, ir.Call}, s.view.Op) {
		operand = "(" + text + ")"
	}
	values := slices.SortedFunc(maps.Keys(s.nodes), s.model.Store.Compare)
	views := s.suggestViews(operand, values)
	if s.view.Op == ir.Tuple && len(s.view.Args) > 1 {
		views = nil
		for _, part := range s.view.Args {
			views = append(views, part.Span.Text())
		}
	}
	return bmc.NewUsageError("%s takes more than %d values: raise --max-nodes, or try a coarser view such as `%s`",
		text, s.maxNodes, strings.Join(views[:min(len(views), maxSuggestions)], "`, `"))
}

// suggestViews returns at least one coarser view that distinguishes some of values, which must be sorted and have at
// least two elements.
func (s *partialGraph) suggestViews(view string, values []value.Value) (views []string) {
	store, first, last := s.model.Store, values[0], values[len(values)-1]
	switch kind := first.Kind(); {
	case kind != last.Kind():
	case kind == value.KindInt:
		return []string{view + " >= " + store.Format(values[len(values)/2])}
	case kind == value.KindSet:
		return []string{"Cardinality(" + view + ")"}
	case kind == value.KindFunc && store.Domain(first) == store.Domain(last):
		return s.suggestComponentViews(view, values)
	case kind == value.KindFunc && store.IsSeq(first) && store.IsSeq(last):
		return []string{"Len(" + view + ")"}
	case kind == value.KindFunc:
		return []string{"DOMAIN " + view}
	}
	return []string{view + " = " + store.Format(first)}
}

// suggestComponentViews returns views of the components that vary among functions, which all have the same domain.
func (s *partialGraph) suggestComponentViews(view string, functions []value.Value) (views []string) {
	store := s.model.Store
	for i, key := range store.Elems(store.Domain(functions[0])) {
		parts := make([]value.Value, len(functions))
		for j, f := range functions {
			parts[j] = store.Values(f)[i]
		}
		parts = store.Elems(store.Set(parts))
		switch {
		case len(parts) > max(2, len(functions)/2):
			views = append(views, s.suggestViews(view+store.FormatSelector(key), parts)...)
		case len(parts) > 1:
			views = append(views, view+store.FormatSelector(key))
		}
	}
	return views
}
