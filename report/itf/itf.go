// Package itf writes TLA+ values in the JSON encoding of the Informal Trace Format. Values are encoded while they are
// written, so a trace is never held in memory as text.
package itf

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"slices"
	"strconv"
	"unicode"

	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// Value marshals a TLA+ value. Functions on 1..n are arrays, records are objects, and model values are strings.
type Value struct {
	Store *value.Store
	Value value.Value
}

// State marshals a state as an object, with the variables in the order of their declaration.
type State struct {
	// Meta, if it is not nil, is written first, as the field "#meta".
	Meta  *StateMeta
	Model *ir.Model
	State eval.State
}

// StateMeta identifies a state in a trace file.
type StateMeta struct {
	Index int `json:"index"`
	// Action is the label of the step, which consists of Name and Args. An argument that is not a value is nil.
	Action string   `json:"action"`
	Name   string   `json:"name,omitempty"`
	Args   []*Value `json:"args,omitempty"`
}

// MarshalJSONTo implements json.MarshalerTo.
func (v Value) MarshalJSONTo(out *jsontext.Encoder) error { return v.encode(context.Background(), out) }

// MarshalJSONTo implements json.MarshalerTo.
func (s State) MarshalJSONTo(out *jsontext.Encoder) error { return s.encode(context.Background(), out) }

// WithContext is a marshal option that limits the time spent on each Value and State. Once ctx is done, the rest of a
// value is replaced by {"#unserializable": "omitted: CAUSE"}, so the document is still valid.
func WithContext(ctx context.Context) json.Options {
	return json.WithMarshalers(json.JoinMarshalers(
		json.MarshalToFunc(func(out *jsontext.Encoder, v Value) error { return v.encode(ctx, out) }),
		json.MarshalToFunc(func(out *jsontext.Encoder, s State) error { return s.encode(ctx, out) })))
}

func (v Value) encode(ctx context.Context, out *jsontext.Encoder) error {
	e := encoder{ctx: ctx, store: v.Store, out: out}
	e.writeValue(v.Value)
	return e.err
}

func (s State) encode(ctx context.Context, out *jsontext.Encoder) error {
	e := encoder{ctx: ctx, store: s.Model.Store, out: out}
	e.writeTokens(jsontext.BeginObject)
	if s.Meta != nil {
		e.writeTokens(jsontext.String("#meta"))
		marshal(&e, s.Meta)
	}
	for i, v := range s.Model.Vars {
		e.writeField(v.Name, s.State[i])
	}
	e.writeTokens(jsontext.EndObject)
	return e.err
}

type encoder struct {
	ctx   context.Context
	store *value.Store
	out   *jsontext.Encoder
	// err is the first write error. Nothing is written after it.
	err error
	// isTruncated is set once a value has been replaced because ctx is done.
	isTruncated bool
}

func (e *encoder) writeValue(v value.Value) {
	if v.Kind() == value.KindSet || v.Kind() == value.KindFunc {
		e.isTruncated = e.ctx.Err() != nil
		if e.isTruncated {
			e.writeTagged("#unserializable", "omitted: "+context.Cause(e.ctx).Error())
			return
		}
	}
	switch v.Kind() {
	case value.KindBool:
		e.writeTokens(jsontext.Bool(v == value.True))
	case value.KindInt:
		e.writeInteger(v)
	case value.KindString, value.KindModel:
		e.writeString(e.store.Text(v))
	case value.KindSet:
		e.writeTokens(jsontext.BeginObject, jsontext.String("#set"))
		e.writeArray(e.store.Elems(v))
		e.writeTokens(jsontext.EndObject)
	case value.KindFunc:
		e.writeFunction(v)
	default:
		e.writeTokens(jsontext.BeginObject, jsontext.String("#unserializable"))
		e.writeString(e.store.Format(v))
		e.writeTokens(jsontext.EndObject)
	}
}

// writeInteger does not allocate for a small integer, because a trace may have millions.
func (e *encoder) writeInteger(v value.Value) {
	if !v.IsSmallInt() {
		e.writeTagged("#bigint", e.store.Format(v))
	} else if e.err == nil {
		text := append(e.out.AvailableBuffer(), `{"#bigint":"`...)
		e.err = e.out.WriteValue(append(strconv.AppendInt(text, v.Int(), 10), `"}`...))
	}
}

func (e *encoder) writeFunction(f value.Value) {
	keys, values := e.store.Elems(e.store.Domain(f)), e.store.Values(f)
	switch {
	case e.store.IsSeq(f):
		e.writeArray(values)
	case !slices.ContainsFunc(keys, e.isInvalidFieldName):
		e.writeTokens(jsontext.BeginObject)
		for i := 0; i < len(keys) && e.canContinue(); i++ {
			e.writeField(e.store.Text(keys[i]), values[i])
		}
		e.writeTokens(jsontext.EndObject)
	default:
		e.writeTokens(jsontext.BeginObject, jsontext.String("#map"), jsontext.BeginArray)
		for i := 0; i < len(keys) && e.canContinue(); i++ {
			e.writeTokens(jsontext.BeginArray)
			e.writeValue(keys[i])
			e.writeValue(values[i])
			e.writeTokens(jsontext.EndArray)
		}
		e.writeTokens(jsontext.EndArray, jsontext.EndObject)
	}
}

// isInvalidFieldName reports whether key is not an identifier that starts with a letter. Readers of the format turn the
// fields of a record into identifiers of their own language.
func (e *encoder) isInvalidFieldName(key value.Value) bool {
	if key.Kind() != value.KindString {
		return true
	}
	text := e.store.Text(key)
	return text == "" || !unicode.IsLetter(rune(text[0])) || !value.IsFieldName(text)
}

func (e *encoder) canContinue() bool { return e.err == nil && !e.isTruncated }

func (e *encoder) writeArray(values []value.Value) {
	e.writeTokens(jsontext.BeginArray)
	for i := 0; i < len(values) && e.canContinue(); i++ {
		e.writeValue(values[i])
	}
	e.writeTokens(jsontext.EndArray)
}

func (e *encoder) writeField(name string, v value.Value) {
	e.writeString(name)
	e.writeValue(v)
}

func (e *encoder) writeTagged(tag, text string) {
	e.writeTokens(jsontext.BeginObject, jsontext.String(tag), jsontext.String(text), jsontext.EndObject)
}

// writeString escapes HTML, so that a spec's strings are harmless in a page that embeds the JSON.
func (e *encoder) writeString(text string) { marshal(e, &text, jsontext.EscapeForHTML(true)) }

func (e *encoder) writeTokens(tokens ...jsontext.Token) {
	for i := 0; i < len(tokens) && e.err == nil; i++ {
		e.err = e.out.WriteToken(tokens[i])
	}
}

func marshal[T any](e *encoder, v *T, options ...json.Options) {
	if e.err == nil {
		e.err = json.MarshalEncode(e.out, v, options...)
	}
}
