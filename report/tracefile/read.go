package tracefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"strings"

	"bmc/engine/replay"
	"bmc/tla/value"
)

// maxSize limits a saved trace, in bytes.
const maxSize = 64 << 20

// document has the fields of both formats.
type document struct {
	Meta struct {
		Metadata *metadata `json:"bmc"`
	} `json:"#meta"`
	States []map[string]json.RawMessage `json:"states"`
	Loop   *int                         `json:"loop"`

	Metadata       *metadata          `json:"bmc"`
	Counterexample *tlcCounterexample `json:"counterexample"`
}

// tlcCounterexample is the part of a tlcTrace that is read.
type tlcCounterexample struct {
	Actions [][3]json.RawMessage `json:"action"`
	States  []json.RawMessage    `json:"state"`
}

// ReadFile reads a trace in either format, with its values in store.
func ReadFile(name string, store *value.Store) (*replay.Saved, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	text, err := io.ReadAll(io.LimitReader(file, maxSize+1))
	if err != nil {
		return nil, err
	}
	saved, err := Read(text, store)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return saved, nil
}

// Read is ReadFile for the text of a file.
func Read(text []byte, store *value.Store) (*replay.Saved, error) {
	if len(text) > maxSize {
		return nil, fmt.Errorf("the trace is larger than the limit of %d MiB", maxSize>>20)
	}
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	var doc document
	err := json.Unmarshal(text, &doc)
	// A later version may have another schema, so the version is reported before any decoding error.
	for _, s := range []*metadata{doc.Meta.Metadata, doc.Metadata} {
		if s != nil && s.Version > Version {
			return nil, fmt.Errorf("the trace has format version %d, and this bmc reads up to %d: upgrade it", s.Version, Version)
		}
	}
	switch {
	case err != nil:
		return nil, addErrorLine(text, err)
	case len(doc.States) > 0:
		return readITF(&doc, store)
	case doc.Counterexample != nil && len(doc.Counterexample.States) > 0:
		return readTLC(doc.Counterexample, store)
	}
	return nil, errors.New("there are no states: expected a trace in ITF, or in TLC's JSON")
}

// addErrorLine adds the line number to a JSON error, and removes the names of Go types from it.
func addErrorLine(text []byte, err error) error {
	line := func(offset int64) int { return 1 + bytes.Count(text[:min(offset, int64(len(text)))], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: not JSON: %w", line(syntax.Offset), err)
	}
	if typeError, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: unexpected JSON %s", line(typeError.Offset), typeError.Value)
	}
	return err
}

func readITF(doc *document, store *value.Store) (*replay.Saved, error) {
	saved, d := &replay.Saved{}, decoder{store: store, tagged: true, modelValues: map[string]bool{}}
	if s := doc.Meta.Metadata; s != nil {
		saved.IsExact = s.Exact
		for _, name := range s.ModelValues {
			d.modelValues[name] = true
		}
	}
	for _, state := range doc.States {
		var meta struct {
			Action string            `json:"action"`
			Args   []json.RawMessage `json:"args"`
		}
		_ = json.Unmarshal(state["#meta"], &meta)                   // other tools may use another schema for #meta
		_ = json.Unmarshal(state["mbt::actionTaken"], &meta.Action) // only Quint writes it
		maps.DeleteFunc(state, func(name string, _ json.RawMessage) bool { return name == "#meta" || strings.HasPrefix(name, "mbt::") })
		if err := d.addStep(saved, meta.Action, state); err != nil {
			return nil, err
		}
		step := &saved.Steps[len(saved.Steps)-1]
		for _, text := range meta.Args {
			arg, _ := d.decodeText(text) // it is None unless text is a value
			step.Args = append(step.Args, arg)
		}
	}
	if doc.Loop == nil {
		return saved, nil
	}
	return saved, closeLoop(saved, *doc.Loop, "")
}

func readTLC(trace *tlcCounterexample, store *value.Store) (*replay.Saved, error) {
	saved, d := &replay.Saved{IsUntyped: true}, decoder{store: store}
	states := make([]map[string]json.RawMessage, len(trace.States))
	for _, text := range trace.States {
		number, state := decodeTLCState(text)
		if number < 1 || number > len(states) || state == nil || states[number-1] != nil {
			return nil, fmt.Errorf("expected states as [number, variables], numbered from 1 to %d, got %.40s", len(states), text)
		}
		states[number-1] = state
	}
	names, loop, closing := make([]string, len(states)), -1, ""
	for _, edge := range trace.Actions {
		var action struct{ Name string }
		from, _ := decodeTLCState(edge[0])
		switch to, _ := decodeTLCState(edge[2]); {
		case json.Unmarshal(edge[1], &action) != nil || from < 1 || to < 1 || to > len(states):
			return nil, fmt.Errorf("expected actions as [state, action, state], got %.40s", edge[1])
		case to == from+1:
			names[from] = action.Name
		case from == len(states):
			loop, closing = to-1, action.Name
		default:
			return nil, fmt.Errorf("an action leads from state %d to state %d, so the trace is not a single behavior", from, to)
		}
	}
	for i, state := range states {
		if err := d.addStep(saved, names[i], state); err != nil {
			return nil, err
		}
	}
	if loop < 0 {
		return saved, nil
	}
	return saved, closeLoop(saved, loop, closing)
}

// decodeTLCState returns the number zero if text is not a state.
func decodeTLCState(text json.RawMessage) (number int, state map[string]json.RawMessage) {
	if json.Unmarshal(text, &[]any{&number, &state}) != nil {
		return 0, nil
	}
	return number, state
}

// closeLoop appends the step back to the start of the loop, unless the trace stutters or already has that step.
func closeLoop(saved *replay.Saved, loop int, action string) error {
	if loop < 0 || loop >= len(saved.Steps) {
		return fmt.Errorf("the loop starts at step %d, which the trace does not have", loop)
	}
	saved.Loops, saved.Loop = true, loop
	start, last := saved.Steps[loop].State, len(saved.Steps)-1
	// TLC's JSON never repeats a state, but its untyped values or an ALIAS can make distinct states look equal.
	if loop < last && (saved.IsUntyped || !maps.Equal(start, saved.Steps[last].State)) {
		saved.Steps = append(saved.Steps, replay.SavedStep{Action: action, State: start})
	}
	return nil
}
