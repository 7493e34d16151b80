package tracefile

import (
	"bytes"
	"encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"bmc/bmc"
	"bmc/engine/replay"
	"bmc/tla/value"
)

// maxNesting keeps a malformed trace from exhausting the stack.
const maxNesting = 1000

var errUnserializable = errors.New("the value was not saved")

var itfTags = []string{"#bigint", "#set", "#tup", "#map", "#unserializable"}

// decoder converts JSON to values.
type decoder struct {
	store *value.Store
	// tagged enables ITF's tagged objects, such as {"#set": [...]}.
	tagged bool
	// modelValues are the strings that represent model values.
	modelValues map[string]bool
	// wildcard, if not None, selects the conventions of a log. It is the value of null and of #unserializable.
	wildcard value.Value
}

// addStep appends state to saved. It omits a variable whose value is #unserializable.
func (d *decoder) addStep(saved *replay.Saved, action string, state map[string]json.RawMessage) error {
	if len(saved.Steps) > bmc.MaxSteps {
		return fmt.Errorf("the trace is longer than the limit of %d steps", bmc.MaxSteps)
	}
	step := replay.SavedStep{Action: action, State: map[string]value.Value{}}
	for _, name := range slices.Sorted(maps.Keys(state)) {
		v, err := d.decodeText(state[name])
		if err == nil {
			step.State[name] = v
		} else if !errors.Is(err, errUnserializable) {
			return fmt.Errorf("step %d, variable %q: %w", len(saved.Steps), name, err)
		}
	}
	saved.Steps = append(saved.Steps, step)
	return nil
}

func (d *decoder) decodeText(text []byte) (value.Value, error) {
	return d.decodeValue(jsontext.NewDecoder(bytes.NewBuffer(text), lenientOptions))
}

// lenientOptions accept what loggers write. The decoder itself rejects a repeated key within a value.
var lenientOptions = jsonv2.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

func (d *decoder) decodeValue(in *jsontext.Decoder) (value.Value, error) {
	if in.StackDepth() > maxNesting {
		return value.None, fmt.Errorf("the value is nested more than %d deep", maxNesting)
	}
	switch in.PeekKind() {
	case jsontext.KindNumber:
		return d.decodeNumber(in)
	case jsontext.KindString:
		text, err := readString(in)
		return d.internString(text), err
	}
	token, err := in.ReadToken()
	if err != nil {
		return value.None, err
	}
	switch token.Kind() {
	case jsontext.KindTrue, jsontext.KindFalse:
		return value.Bool(token.Bool()), nil
	case jsontext.KindBeginArray:
		return d.decodeArray(in)
	case jsontext.KindBeginObject:
		return d.decodeObject(in)
	}
	if d.wildcard == value.None {
		return value.None, errors.New("null is not a value")
	}
	return d.wildcard, nil
}

// readString reads a string. The result is valid until the next read.
func readString(in *jsontext.Decoder) ([]byte, error) {
	quoted, err := in.ReadValue()
	switch {
	case err != nil:
		return nil, err
	case bytes.IndexByte(quoted, '\\') < 0:
		return quoted[1 : len(quoted)-1], nil
	}
	text, _ := jsontext.AppendUnquote(nil, quoted) // the only possible error is invalid UTF-8, which it replaces
	return text, nil
}

// internString returns the string or the model value with text.
func (d *decoder) internString(text []byte) value.Value {
	if d.modelValues[string(text)] {
		return d.store.Model(string(text))
	}
	return d.store.String(string(text))
}

// decodeNumber also accepts a whole number such as 3.0 in a log, if a float64 represents it exactly.
func (d *decoder) decodeNumber(in *jsontext.Decoder) (value.Value, error) {
	text, err := in.ReadValue()
	if err != nil {
		return value.None, err
	}
	if n, err := strconv.ParseInt(string(text), 10, 32); err == nil {
		return value.Int(n), nil
	}
	if d.wildcard != value.None {
		if f, err := strconv.ParseFloat(string(text), 64); err == nil && f == math.Trunc(f) && math.Abs(f) < 1<<52 {
			return value.Int(int64(f)), nil
		}
	}
	return d.store.ParseInt(string(text), 10)
}

// decodeArray reads the rest of an array.
func (d *decoder) decodeArray(in *jsontext.Decoder) (value.Value, error) {
	items := make([]value.Value, 0, 16)
	for in.PeekKind() != jsontext.KindEndArray {
		item, err := d.decodeValue(in)
		if err != nil {
			return value.None, err
		}
		items = append(items, item)
	}
	_, err := in.ReadToken()
	return d.store.Tuple(items), err
}

// forEachField reads the rest of an object. readField must read the value of the field, after which name is invalid.
func forEachField(in *jsontext.Decoder, readField func(name []byte) error) error {
	for in.PeekKind() != jsontext.KindEndObject {
		name, err := readString(in)
		if err != nil {
			return err
		}
		if err := readField(name); err != nil {
			return err
		}
	}
	_, err := in.ReadToken()
	return err
}

// decodeObject reads the rest of an object. In a log, a field whose value is null is omitted.
func (d *decoder) decodeObject(in *jsontext.Decoder) (value.Value, error) {
	keys, values := make([]value.Value, 0, 8), make([]value.Value, 0, 8)
	tag, fieldCount, isArray := "", 0, false
	err := forEachField(in, func(text []byte) error {
		name := string(text)
		if d.tagged && strings.HasPrefix(name, "#") && (d.wildcard == value.None || slices.Contains(itfTags, name)) {
			tag, isArray = name, in.PeekKind() == jsontext.KindBeginArray
		}
		fieldCount++
		v, err := d.decodeValue(in)
		if v != d.wildcard || tag != "" {
			keys, values = append(keys, d.store.String(name)), append(values, v)
		}
		return err
	})
	switch {
	case err != nil:
		return value.None, err
	case tag != "" && fieldCount > 1:
		return value.None, fmt.Errorf("%.40q must be the only field of its object", tag)
	case tag != "":
		return d.decodeTagged(tag, values[0], isArray)
	case len(keys) == 0 && fieldCount > 0:
		return d.wildcard, nil
	}
	return d.newFunction(keys, values)
}

func (d *decoder) decodeTagged(tag string, content value.Value, isArray bool) (value.Value, error) {
	switch {
	case tag == "#unserializable" && d.wildcard != value.None:
		return d.wildcard, nil
	case tag == "#unserializable":
		return value.None, errUnserializable
	case tag == "#bigint" && content.Kind() == value.KindString:
		return d.store.ParseInt(d.store.Text(content), 10)
	case tag == "#tup" && isArray:
		return content, nil
	case tag == "#set" && isArray:
		return d.store.Set(slices.Clone(d.store.Values(content))), nil
	case tag == "#map" && isArray:
		return d.decodeMap(d.store.Values(content))
	}
	return value.None, fmt.Errorf("%.40q with this content is not a valid ITF tag", tag)
}

func (d *decoder) decodeMap(pairs []value.Value) (value.Value, error) {
	var keys, values []value.Value
	for _, pair := range pairs {
		if !d.store.IsSeq(pair) || len(d.store.Values(pair)) != 2 {
			return value.None, errors.New("an entry of a #map must be [key, value]")
		}
		keys, values = append(keys, d.store.Values(pair)[0]), append(values, d.store.Values(pair)[1])
	}
	return d.newFunction(keys, values)
}

func (d *decoder) newFunction(keys, values []value.Value) (value.Value, error) {
	sorted := append(make([]value.Value, 0, 16), keys...)
	slices.Sort(sorted)
	for i := 1; i < len(sorted); i++ {
		if sorted[i] == sorted[i-1] {
			return value.None, fmt.Errorf("a function has the key %.40s twice", d.store.Format(sorted[i]))
		}
	}
	return d.store.FuncOf(keys, values), nil
}
