// Package jsonvalue converts between values and JSON, as the module Json does. The conversion loses information: sets
// and sequences both become arrays, and model values and the keys of functions become strings.
package jsonvalue

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strconv"

	"bmc/tla/value"
)

// Append appends the JSON of the canonical value v to text.
func Append(text []byte, store *value.Store, v value.Value) []byte {
	switch {
	case v.Kind() == value.KindBool:
		return strconv.AppendBool(text, v == value.True)
	case v.Kind() == value.KindInt:
		return append(text, store.Format(v)...)
	case v.Kind() == value.KindSet:
		return appendArray(text, store, store.Elems(v))
	case store.IsSeq(v):
		return appendArray(text, store, store.Values(v))
	case v.Kind() == value.KindFunc:
		return AppendObject(text, store, store.Elems(store.Domain(v)), store.Values(v))
	}
	return appendString(text, store, v)
}

// AppendObject appends the object that maps each of keys to the value with the same index.
func AppendObject(text []byte, store *value.Store, keys, values []value.Value) []byte {
	text = append(text, '{')
	for i, key := range keys {
		if i > 0 {
			text = append(text, ',')
		}
		text = Append(append(appendString(text, store, key), ':'), store, values[i])
	}
	return append(text, '}')
}

func appendArray(text []byte, store *value.Store, items []value.Value) []byte {
	text = append(text, '[')
	for i, item := range items {
		if i > 0 {
			text = append(text, ',')
		}
		text = Append(text, store, item)
	}
	return append(text, ']')
}

func appendString(text []byte, store *value.Store, v value.Value) []byte {
	text, _ = jsontext.AppendQuote(text, store.FormatUnquoted(v)) // invalid UTF-8 is replaced
	return text
}

// Parse returns the values of the consecutive JSON documents in text. As in TLC, a number is truncated to an integer,
// and the last of two equal keys wins.
func Parse(store *value.Store, text []byte) ([]value.Value, error) {
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	p := parser{store, jsontext.NewDecoder(bytes.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))}
	var documents []value.Value
	for {
		document, err := p.parseValue()
		switch {
		case errors.Is(err, io.EOF):
			return documents, nil
		case err != nil:
			offset := p.InputOffset()
			if syntaxErr, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
				offset, err = syntaxErr.ByteOffset, syntaxErr.Err
			}
			return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(text[:min(int(offset), len(text))], []byte("\n")), err)
		}
		documents = append(documents, document)
	}
}

type parser struct {
	store *value.Store
	*jsontext.Decoder
}

func (p parser) parseValue() (value.Value, error) {
	token, err := p.ReadToken()
	if err != nil {
		return value.None, err
	}
	if p.StackDepth() >= value.MaxNesting {
		return value.None, value.ErrTooDeep
	}
	switch token.Kind() {
	case 't', 'f':
		return value.Bool(token.Bool()), nil
	case '"':
		return p.store.String(token.String()), nil
	case '0':
		return p.parseNumber(token.String())
	case '[':
		items, err := p.parseItems(']')
		return p.store.Tuple(items), err
	case '{':
		return p.parseObject()
	}
	return value.None, errors.New("null is not a TLA+ value")
}

func (p parser) parseNumber(text string) (value.Value, error) {
	if integer, err := p.store.ParseInt(text, 10); err == nil {
		return integer, nil
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return value.None, fmt.Errorf("the number %.40s is too large", text)
	}
	integer, _ := big.NewFloat(number).Int(nil)
	return p.store.FromBigInt(integer), nil
}

// parseItems parses values up to and including the closing delimiter.
func (p parser) parseItems(closing jsontext.Kind) (items []value.Value, err error) {
	for p.PeekKind() != closing {
		item, err := p.parseValue()
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	_, err = p.ReadToken()
	return items, err
}

func (p parser) parseObject() (value.Value, error) {
	items, err := p.parseItems('}')
	if err != nil {
		return value.None, err
	}
	entries := map[value.Value]value.Value{}
	for member := range slices.Chunk(items, 2) {
		entries[member[0]] = member[1]
	}
	return p.store.FuncOfMap(entries), nil
}
