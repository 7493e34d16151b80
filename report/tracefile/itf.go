// Package tracefile writes and reads saved traces, in the Informal Trace Format and in TLC's JSON.
package tracefile

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"io"
	"maps"
	"slices"

	"bmc/bmc"
	"bmc/engine/replay"
	"bmc/report"
	"bmc/report/itf"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// Version is the version of bmc's saved traces. It increases only if an older release would misread the file, and every
// earlier version is still read.
const Version = 1

// metadata identifies a trace that bmc wrote.
type metadata struct {
	Version  int    `json:"version"`
	Module   string `json:"module,omitempty"`
	Property string `json:"property,omitempty"`
	// ModelValues lists the strings of an ITF trace that represent model values.
	ModelValues []string `json:"modelValues,omitempty"`
	// Exact says that, given ModelValues, each value has exactly one decoding.
	Exact bool `json:"exact,omitzero"`
}

type itfMeta struct {
	Format   string   `json:"format"`
	Metadata metadata `json:"bmc"`
}

// WriteITF writes the trace of s, with one state on each line. As the format specifies, the last state of a loop does
// not repeat its first state. If ctx is done, the output is incomplete and the error is its cause.
func WriteITF(ctx context.Context, w io.Writer, s report.Summary) error {
	names := collectStringValues(s.Model.Store, s.Trace)
	meta := itfMeta{"ITF", metadata{Version, s.Model.Name, s.Property, slices.Sorted(maps.Keys(names.modelValues)), names.isUnambiguous()}}
	err := cmp.Or(writeAfter(ctx, w, "{\n  \"#meta\": ", meta), writeAfter(ctx, w, ",\n  \"vars\": ", listVarNames(s.Model)))
	if loop, ok := s.Loop(); ok && err == nil {
		err = writeAfter(ctx, w, ",\n  \"loop\": ", loop)
	}
	prefix := ",\n  \"states\": [\n    "
	for i, step := range listDistinctSteps(s.Result) {
		if err != nil {
			return err
		}
		err = writeAfter(ctx, w, prefix, itf.State{Meta: newStateMeta(s.Model.Store, i, step), Model: s.Model, State: step.State})
		prefix = ",\n    "
	}
	_, endErr := io.WriteString(w, "\n  ]\n}\n")
	return cmp.Or(err, endErr)
}

func newStateMeta(store *value.Store, index int, step replay.Step) *itf.StateMeta {
	meta := &itf.StateMeta{Index: index, Action: step.Label, Name: step.Call.Name}
	for _, arg := range step.Call.ListArguments() {
		var encoded *itf.Value
		if arg != value.None {
			encoded = &itf.Value{Store: store, Value: arg}
		}
		meta.Args = append(meta.Args, encoded)
	}
	return meta
}

// writeAfter writes prefix, and then doc as JSON on one line.
func writeAfter[Document any](ctx context.Context, w io.Writer, prefix string, doc Document) error {
	if _, err := io.WriteString(w, prefix); err != nil {
		return err
	}
	err := json.MarshalWrite(w, &doc, report.NewJSONOptions(ctx), jsontext.EscapeForHTML(true))
	return cmp.Or(context.Cause(ctx), err)
}

// listDistinctSteps returns the trace without the step that closes a loop.
func listDistinctSteps(r *bmc.Result) []replay.Step {
	if loop, ok := r.Loop(); ok && loop < r.Steps() {
		return r.Trace[:r.Steps()]
	}
	return r.Trace
}

func listVarNames(model *ir.Model) []string {
	names := make([]string, len(model.Vars))
	for i, v := range model.Vars {
		names[i] = v.Name
	}
	return names
}

// stringValues are the values of a trace that ITF writes as strings.
type stringValues struct {
	store                *value.Store
	modelValues, strings map[string]bool
	hasLazyValue         bool
}

func collectStringValues(store *value.Store, trace []replay.Step) *stringValues {
	t, seen := &stringValues{store: store, modelValues: map[string]bool{}, strings: map[string]bool{}}, map[value.Value]bool{}
	var add func(values eval.State)
	add = func(values eval.State) {
		for _, v := range values {
			if v.Kind() == value.KindInt || seen[v] {
				continue
			}
			seen[v] = true
			switch v.Kind() {
			case value.KindModel:
				t.modelValues[store.Text(v)] = true
			case value.KindString:
				t.strings[store.Text(v)] = true
			case value.KindSet:
				add(store.Elems(v))
			case value.KindFunc:
				add(store.Elems(store.Domain(v)))
				add(store.Values(v))
			case value.KindLazy:
				t.hasLazyValue = true
			}
		}
	}
	for _, step := range trace {
		add(step.State)
	}
	return t
}

func (t *stringValues) isUnambiguous() bool {
	for name := range t.modelValues {
		if t.strings[name] {
			return false
		}
	}
	return !t.hasLazyValue
}
