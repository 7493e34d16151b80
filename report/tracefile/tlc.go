package tracefile

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"io"

	"bmc/engine/replay"
	"bmc/report"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// tlcTrace is what TLC's `-dumpTrace json` writes.
type tlcTrace struct {
	Counterexample struct {
		Edges  []tlcEdge          `json:"action"`
		States []tlcNumberedState `json:"state"`
	} `json:"counterexample"`
	Vars     []string `json:"vars"`
	Metadata metadata `json:"bmc"`
}

// tlcNumberedState is written as [number, variables].
type tlcNumberedState struct {
	number    int
	variables map[string]tlcValue
}

// tlcEdge is written as [from, action, to].
type tlcEdge struct {
	from   tlcNumberedState
	action tlcAction
	to     tlcNumberedState
}

type tlcAction struct {
	Name       string              `json:"name"`
	Location   tlcLocation         `json:"location"`
	Context    map[string]tlcValue `json:"context,omitempty"`
	Parameters []string            `json:"parameters,omitempty"`
}

type tlcLocation struct {
	BeginLine   int    `json:"beginLine"`
	BeginColumn int    `json:"beginColumn"`
	EndLine     int    `json:"endLine"`
	EndColumn   int    `json:"endColumn"`
	Module      string `json:"module"`
}

// tlcValue is encoded while it is written. The encoding is lossy, like TLC's: sets and sequences are both arrays, and
// model values and keys are strings.
type tlcValue struct {
	*tlcEncoder
	value value.Value
}

type tlcEncoder struct {
	ctx   context.Context
	model *ir.Model
}

// WriteTLC writes the trace of s in TLC's JSON. As in TLC, the ALIAS record replaces a state, and a loop is an
// additional action that leads back to an earlier state. If ctx is done, the output is incomplete and the error is its
// cause.
func WriteTLC(ctx context.Context, w io.Writer, s report.Summary) error {
	e := &tlcEncoder{ctx, s.Model}
	states, edges := []tlcNumberedState{}, []tlcEdge{}
	for i, step := range listDistinctSteps(s.Result) {
		variables := map[string]tlcValue{}
		for _, field := range report.ListFields(s.Model, step) {
			variables[field.Name] = tlcValue{e, field.Value}
		}
		states = append(states, tlcNumberedState{i + 1, variables})
		if i > 0 {
			edges = append(edges, tlcEdge{states[i-1], e.newAction(step), states[i]})
		}
	}
	if loop, ok := s.Loop(); ok {
		edges = append(edges, tlcEdge{states[len(states)-1], e.newAction(s.Trace[s.Steps()]), states[loop]})
	}
	doc := tlcTrace{Vars: listVarNames(s.Model), Metadata: metadata{Version: Version, Module: s.Model.Name, Property: s.Property}}
	doc.Counterexample.Edges, doc.Counterexample.States = edges, states
	err := writeAfter(ctx, w, "", doc)
	_, endErr := io.WriteString(w, "\n")
	return cmp.Or(err, endErr)
}

// MarshalUntyped returns v in the encoding of TLC's JSON, which is how a program would write it. None is null.
func MarshalUntyped(store *value.Store, v value.Value) (jsontext.Value, error) {
	if v == value.None {
		return jsontext.Value("null"), nil
	}
	return json.Marshal(tlcValue{&tlcEncoder{context.Background(), &ir.Model{Store: store}}, v}, json.Deterministic(true))
}

func (e *tlcEncoder) newAction(step replay.Step) tlcAction {
	action := step.Action
	if action == nil { // an initial state that stutters
		action = &ir.Action{Name: e.model.Init.Name, Span: e.model.Init.Expr.Span, Module: e.model.Name}
	}
	doc := tlcAction{Name: action.Name, Location: tlcLocation{Module: action.Module}, Context: map[string]tlcValue{}}
	if action.Span.File != nil {
		first, last := action.Span.Begin(), action.Span.Last()
		doc.Location = tlcLocation{first.Line, first.Column, last.Line, last.Column, action.Module}
	}
	for i, arg := range action.Args[:min(len(action.Args), len(action.Params))] {
		doc.Parameters = append(doc.Parameters, action.Params[i])
		doc.Context[action.Params[i]] = tlcValue{e, arg}
	}
	return doc
}

func (s tlcNumberedState) MarshalJSONTo(out *jsontext.Encoder) error {
	return json.MarshalEncode(out, [...]any{s.number, s.variables})
}

func (e tlcEdge) MarshalJSONTo(out *jsontext.Encoder) error {
	return json.MarshalEncode(out, [...]any{e.from, e.action, e.to})
}

func (v tlcValue) MarshalJSONTo(out *jsontext.Encoder) error { return v.writeValue(out, v.value) }

func (e *tlcEncoder) writeValue(out *jsontext.Encoder, v value.Value) error {
	switch store := e.model.Store; {
	case e.ctx.Err() != nil:
		return context.Cause(e.ctx)
	case v.Kind() == value.KindBool:
		return out.WriteToken(jsontext.Bool(v == value.True))
	case v.IsSmallInt():
		return out.WriteToken(jsontext.Int(v.Int()))
	case v.Kind() == value.KindInt:
		return out.WriteValue(jsontext.Value(store.Format(v)))
	case v.Kind() == value.KindSet:
		return e.writeArray(out, store.Elems(v))
	case store.IsSeq(v):
		return e.writeArray(out, store.Values(v))
	case v.Kind() == value.KindFunc:
		fields := map[string]tlcValue{}
		for i, key := range store.Elems(store.Domain(v)) {
			fields[store.FormatUnquoted(key)] = tlcValue{e, store.Values(v)[i]}
		}
		return json.MarshalEncode(out, fields)
	default:
		return out.WriteToken(jsontext.String(store.FormatUnquoted(v)))
	}
}

func (e *tlcEncoder) writeArray(out *jsontext.Encoder, values []value.Value) error {
	if err := out.WriteToken(jsontext.BeginArray); err != nil {
		return err
	}
	for _, v := range values {
		if err := e.writeValue(out, v); err != nil {
			return err
		}
	}
	return out.WriteToken(jsontext.EndArray)
}
