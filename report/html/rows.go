package html

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"bmc/engine/replay"
	"bmc/report"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// These limits keep a page small. A value that exceeds them is shown as text, without child rows.
const (
	maxChildRows = 300 // per value
	maxRows      = 5000
	// maxInlineSetLength is the text length up to which a set has no child rows.
	maxInlineSetLength = 28
	// shortValueLength limits each value once the table has maxPanelTextLength bytes of text.
	shortValueLength = 40
)

// row holds the values of a variable, or of one of its components, along the trace.
type row struct {
	Name     string `json:"name"`
	Runs     []run  `json:"runs"`
	Children []*row `json:"children,omitempty"`
}

// run is the text of a row from Step until the next run. Text is empty while the component is absent.
type run struct {
	Step int    `json:"step"`
	Text string `json:"text"`
}

// history lists the steps at which a value changes.
type history []change

type change struct {
	step int
	to   value.Value
}

func (h history) appendIfChanged(step int, v value.Value) history {
	if len(h) > 0 && h[len(h)-1].to == v {
		return h
	}
	return append(h, change{step, v})
}

type rowBuilder struct {
	ctx                  context.Context
	store                *value.Store
	rowCount, textLength int
}

func newRows(ctx context.Context, model *ir.Model, trace []replay.Step) (rows []*row) {
	var names []string
	histories := map[string]history{}
	for i, traceStep := range trace {
		present := map[string]value.Value{}
		for _, field := range report.ListFields(model, traceStep) {
			present[field.Name] = field.Value
			if histories[field.Name] == nil {
				names, histories[field.Name] = append(names, field.Name), history{}
			}
		}
		for _, name := range names {
			histories[name] = histories[name].appendIfChanged(i, present[name])
		}
	}
	builder := rowBuilder{ctx: ctx, store: model.Store}
	for _, name := range names {
		rows = append(rows, builder.buildRow(name, histories[name]))
	}
	return rows
}

func (b *rowBuilder) buildRow(name string, h history) *row {
	r, isExpandable := &row{Name: name}, false
	keys, elements := map[value.Value]bool{}, map[value.Value]bool{}
	for _, c := range h {
		if b.ctx.Err() != nil {
			r.Runs = append(r.Runs, run{c.step, fmt.Sprintf("(omitted: %v)", context.Cause(b.ctx))})
			return r
		}
		text := b.formatValue(c.to)
		r.Runs = append(r.Runs, run{c.step, text})
		switch c.to.Kind() {
		case value.KindFunc:
			addChildren(keys, b.store.Elems(b.store.Domain(c.to)))
			isExpandable = true
		case value.KindSet:
			addChildren(elements, b.store.Elems(c.to))
			isExpandable = isExpandable || len(text) > maxInlineSetLength
		}
	}
	childCount := len(keys) + len(elements)
	if !isExpandable || childCount > maxChildRows || b.rowCount+childCount > maxRows || b.textLength > maxPanelTextLength {
		return r
	}
	b.rowCount += childCount
	for _, key := range slices.SortedFunc(maps.Keys(keys), b.store.Compare) {
		r.Children = append(r.Children, b.buildRow(report.FormatSelector(b.store, key), h.project(func(v value.Value) value.Value {
			return report.ApplyOrNone(b.store, v, key)
		})))
	}
	for _, element := range slices.SortedFunc(maps.Keys(elements), b.store.Compare) {
		r.Children = append(r.Children, b.buildRow("∋ "+b.formatValue(element), h.project(func(v value.Value) value.Value {
			if v.Kind() == value.KindSet && b.store.Contains(v, element) {
				return value.True
			}
			return value.None
		})))
	}
	return r
}

func (b *rowBuilder) formatValue(v value.Value) string {
	if v == value.None {
		return ""
	}
	limit := report.MaxValueLength
	if b.textLength > maxPanelTextLength {
		limit = shortValueLength
	}
	text := report.FormatValue(b.store, v, limit)
	b.textLength += len(text)
	return text
}

// addChildren adds values to children, until there are too many to show.
func addChildren(children map[value.Value]bool, values []value.Value) {
	for i := 0; i < len(values) && len(children) <= maxChildRows; i++ {
		children[values[i]] = true
	}
}

func (h history) project(selectPart func(value.Value) value.Value) (projected history) {
	for _, c := range h {
		projected = projected.appendIfChanged(c.step, selectPart(c.to))
	}
	return projected
}
