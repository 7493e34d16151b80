package report

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"bmc/engine/replay"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// maxFieldLength limits the lines of one variable at one step, in bytes, unless whole states are requested.
const maxFieldLength = 32 << 10

// Field is a variable of a state, or a field of its alias.
type Field struct {
	Name  string
	Value value.Value
}

// ListFields returns the fields of the step's alias if it has one, and otherwise its variables.
func ListFields(model *ir.Model, step replay.Step) []Field {
	var fields []Field
	if store := model.Store; step.Alias != value.None {
		for i, key := range store.Elems(store.Domain(step.Alias)) {
			fields = append(fields, Field{store.Text(key), store.Values(step.Alias)[i]})
		}
		return fields
	}
	for i, v := range model.Vars {
		fields = append(fields, Field{v.Name, step.State[i]})
	}
	return fields
}

// Trace prints numbered steps: the whole first state, and then the changes of each action.
func (p *Printer) Trace(model *ir.Model, trace []replay.Step) {
	width := len(strconv.Itoa(len(trace) - 1))
	indent := strings.Repeat(" ", width+4)
	for i, lines := range FormatSteps(p.ctx, model, trace, p.WholeStates) {
		heading := p.StyleBold(fmt.Sprintf("%*d. %s", width, i, EscapeControlCharacters(Truncate(trace[i].Label, MaxValueLength))))
		if line := trace[i].LogLine; line > 0 {
			heading += fmt.Sprintf("  (line %d of the log)", line)
		}
		if comment := SummarizeComment(trace[i].Def()); comment != "" {
			heading += p.StyleFaint(`  \* ` + EscapeControlCharacters(comment))
		}
		p.Linef("%s", heading)
		for _, line := range lines {
			p.Linef("%s%s", indent, EscapeControlCharacters(line))
		}
	}
}

// FormatSteps yields the index and the lines of each step. The lines show the changes, or the whole state if showAll is
// set or the field names differ from those of the previous step. Once ctx is done, one line gives the cause, and the
// remaining steps have no lines.
func FormatSteps(ctx context.Context, model *ir.Model, trace []replay.Step, showAll bool) iter.Seq2[int, []string] {
	return func(yield func(int, []string) bool) {
		var before []Field
		isTruncated := false
		for i, step := range trace {
			var lines []string
			switch {
			case isTruncated:
			case ctx.Err() != nil:
				isTruncated = true
				lines = []string{fmt.Sprintf("(the values from this step on are omitted: %v)", context.Cause(ctx))}
			default:
				after := ListFields(model, step)
				lines = append(formatStatements(step), formatStep(model.Store, before, after, showAll)...)
				before = after
			}
			if !yield(i, lines) {
				return
			}
		}
	}
}

// formatStatements returns a line for each PlusCal statement that step executes.
func formatStatements(step replay.Step) (lines []string) {
	for _, statement := range step.Statements {
		lines = append(lines, fmt.Sprintf("line %d: %s", statement.Begin().Line, Truncate(strings.Join(strings.Fields(statement.Text()), " "), lineWidth)))
	}
	return lines
}

func formatStep(store *value.Store, before, after []Field, showAll bool) (lines []string) {
	valueLimit, fieldLimit := MaxValueLength, maxFieldLength
	if showAll {
		valueLimit, fieldLimit = MaxFullValueLength, MaxFullValueLength
	}
	showsChanges := !showAll && slices.EqualFunc(before, after, func(a, b Field) bool { return a.Name == b.Name })
	for i, field := range after {
		fieldLines := formatComponents(store, field, valueLimit)
		if showsChanges {
			fieldLines = formatChanges(store, field.Name, before[i].Value, field.Value)
		}
		length := 0
		for line := range fieldLines {
			if length > fieldLimit {
				lines = append(lines, "(the rest of "+field.Name+" is omitted)")
				break
			}
			lines = append(lines, line)
			length += len(line)
		}
	}
	if showsChanges && len(lines) == 0 {
		return []string{"(nothing shown changes)"}
	}
	return lines
}

// formatComponents yields field as one line, or as one line per component if it is a long function of compound values.
func formatComponents(store *value.Store, field Field, valueLimit int) iter.Seq[string] {
	isCompound := func(v value.Value) bool {
		return v.Kind() == value.KindFunc || v.Kind() == value.KindSet && len(store.Elems(v)) > 0
	}
	return func(yield func(string) bool) {
		prefix, v := field.Name+" = ", field.Value
		if v.Kind() != value.KindFunc || len(prefix+FormatValue(store, v, lineWidth)) <= lineWidth || !slices.ContainsFunc(store.Values(v), isCompound) {
			yield(prefix + FormatValue(store, v, valueLimit))
			return
		}
		for i, key := range store.Elems(store.Domain(v)) {
			for line := range formatComponents(store, Field{field.Name + FormatSelector(store, key), store.Values(v)[i]}, valueLimit) {
				if !yield(line) {
					return
				}
			}
		}
	}
}
