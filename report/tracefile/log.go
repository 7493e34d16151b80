package tracefile

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"bmc/bmc"
	"bmc/engine/replay"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/value"
)

// maxUnknownVariables limits the warnings about fields of the state that are not variables.
const maxUnknownVariables = 10

// WholeLine is the LogFields.State of a log whose variables are fields of the line itself.
const WholeLine = "."

// LogFields names the fields of a log's lines. A name such as "event.name" selects a field of a nested object. An empty
// name selects the default: "action", "args" or "state".
type LogFields struct{ Action, Args, State string }

// LogReader reads a log that has one JSON object on each line. It implements replay.LogReader.
type LogReader struct {
	name          string
	fields        LogFields
	model         *ir.Model
	variableIndex map[string]int
	lines         *bufio.Scanner
	text          bytes.Buffer
	in            jsontext.Decoder
	decoder       decoder
	entry         replay.LogEntry

	entryCount, emptyCount, firstEmptyLine int
	unknownVariables                       []string
}

// NewLogReader returns a reader for the log in input, whose errors start with name.
func NewLogReader(name string, input io.Reader, model *ir.Model, fields LogFields) *LogReader {
	r := &LogReader{name: name, model: model, variableIndex: map[string]int{}}
	r.fields = LogFields{cmp.Or(fields.Action, "action"), cmp.Or(fields.Args, "args"), cmp.Or(fields.State, "state")}
	r.lines = bufio.NewScanner(transform.NewReader(input, unicode.BOMOverride(transform.Nop)))
	r.lines.Buffer(make([]byte, 64<<10), maxSize)
	r.entry.State = make(eval.State, len(model.Vars))
	for _, variable := range model.Vars {
		r.variableIndex[variable.Name] = variable.Index
	}
	return r
}

func newLogDecoder(store *value.Store) decoder {
	return decoder{store: store, tagged: true, wildcard: replay.GetWildcard(store)}
}

// DecodeLogValue converts the JSON of one value as it is written in a log.
func DecodeLogValue(store *value.Store, text []byte) (value.Value, error) {
	d := newLogDecoder(store)
	return d.decodeText(text)
}

// Read implements replay.LogReader. Any error except io.EOF is a *bmc.UsageError.
func (r *LogReader) Read(store *value.Store) (*replay.LogEntry, error) {
	if r.decoder.store != store {
		r.decoder = newLogDecoder(store)
	}
	for r.lines.Scan() {
		r.entry.Line++
		line := bytes.TrimSpace(r.lines.Bytes())
		if len(line) == 0 {
			continue
		}
		if err := r.parseLine(line); err != nil {
			return nil, bmc.NewUsageError("%s:%d: %w", r.name, r.entry.Line, err)
		}
		r.entryCount++
		if r.entry.IsEmpty() {
			r.emptyCount, r.firstEmptyLine = r.emptyCount+1, cmp.Or(r.firstEmptyLine, r.entry.Line)
		}
		return &r.entry, nil
	}
	switch err := r.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, bmc.NewUsageError("%s:%d: the line is longer than the limit of %d MiB", r.name, r.entry.Line+1, maxSize>>20)
	case err != nil:
		return nil, bmc.NewUsageError("%w", err)
	case r.entryCount == 0:
		return nil, bmc.NewUsageError("%s: the log is empty", r.name)
	case r.entryCount == r.emptyCount:
		return nil, r.newUnusedLogError()
	}
	return nil, io.EOF
}

func (r *LogReader) newUnusedLogError() error {
	return bmc.NewUsageError("%s: no line has the field %q, or a variable of %s in the field %q; --action-field and --state-field name other fields",
		r.name, r.fields.Action, r.model.Name, r.fields.State)
}

func (r *LogReader) parseLine(line []byte) error {
	r.entry.Action, r.entry.Args = "", value.None
	clear(r.entry.State)
	r.text = *bytes.NewBuffer(line)
	r.in.Reset(&r.text, lenientOptions)
	if line[0] != '{' {
		return fmt.Errorf("expected one JSON object on each line, got %.40q", line)
	}
	err := r.readObject("the line", func(name []byte) error { return r.readField("", name) })
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("invalid JSON at column %d: %w", syntax.ByteOffset+1, syntax.Err)
	}
	if err == nil && r.in.InputOffset() < int64(len(line)) {
		return fmt.Errorf("expected the end of the line at column %d", r.in.InputOffset()+1)
	}
	return err
}

// readObject reads an object or null, which subject describes.
func (r *LogReader) readObject(subject string, readField func(name []byte) error) error {
	token, err := r.in.ReadToken()
	switch {
	case err != nil, token.Kind() == jsontext.KindNull:
		return err
	case token.Kind() != jsontext.KindBeginObject:
		return fmt.Errorf("%s must be an object", subject)
	}
	return forEachField(&r.in, readField)
}

// readField reads the value of the field prefix+name.
func (r *LogReader) readField(prefix string, name []byte) error {
	if prefix != "" {
		name = append([]byte(prefix), name...)
	}
	enclosesField := func(path string) bool {
		return len(path) > len(name) && path[len(name)] == '.' && path[:len(name)] == string(name)
	}
	switch {
	case string(name) == r.fields.Action:
		return r.readAction()
	case string(name) == r.fields.Args:
		return r.readArgs()
	case string(name) == r.fields.State:
		return r.readObject(r.fields.State, r.readVariable)
	case enclosesField(r.fields.Action), enclosesField(r.fields.Args), enclosesField(r.fields.State):
		path := string(name)
		return r.readObject(path, func(inner []byte) error { return r.readField(path+".", inner) })
	case r.fields.State == WholeLine:
		return r.readVariable(name)
	}
	return r.in.SkipValue()
}

func (r *LogReader) readAction() error {
	switch r.in.PeekKind() {
	case jsontext.KindString:
		name, err := readString(&r.in)
		r.entry.Action = string(name)
		return err
	case jsontext.KindNull, jsontext.KindInvalid:
		return r.in.SkipValue()
	}
	return fmt.Errorf("%s must be a string", r.fields.Action)
}

// readArgs accepts an array, an object or a single argument. An empty array or object gives no arguments.
func (r *LogReader) readArgs() error {
	store := r.decoder.store
	args, err := r.decoder.decodeValue(&r.in)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", r.fields.Args, err)
	case args == r.decoder.wildcard:
	case args.Kind() != value.KindFunc:
		r.entry.Args = store.Tuple([]value.Value{args})
	case len(store.Values(args)) > 0:
		r.entry.Args = args
	}
	return nil
}

func (r *LogReader) readVariable(name []byte) error {
	index, isVariable := r.variableIndex[string(name)]
	if !isVariable {
		if r.fields.State != WholeLine && len(r.unknownVariables) < maxUnknownVariables && !slices.Contains(r.unknownVariables, string(name)) {
			r.unknownVariables = append(r.unknownVariables, string(name))
		}
		return r.in.SkipValue()
	}
	v, err := r.decoder.decodeValue(&r.in)
	if err != nil {
		return fmt.Errorf("variable %s: %w", r.model.Vars[index].Name, err)
	}
	if v != r.decoder.wildcard {
		r.entry.State[index] = v
	}
	return nil
}

// ListWarnings describes what the lines so far have that the validation does not use.
func (r *LogReader) ListWarnings() (warnings []*source.Error) {
	for _, name := range r.unknownVariables {
		message := fmt.Sprintf("the spec has no variable %.80q, so its logged values are ignored", name)
		warnings = append(warnings, source.Errorf(source.Span{}, "%s", source.AppendSuggestion(message, name, listVarNames(r.model))))
	}
	if r.emptyCount > 0 && r.emptyCount < r.entryCount {
		warnings = append(warnings, source.Errorf(source.Span{},
			"%s:%d: a line with no action and no variable matches any step, or none (such lines: %d)", r.name, r.firstEmptyLine, r.emptyCount))
	}
	return warnings
}
