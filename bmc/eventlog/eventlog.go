// Package eventlog writes the log that `bmc replay` validates against a spec. It imports only the standard library, so
// a production binary can use it.
package eventlog

import (
	"encoding/json/v2"
	"io"
	"sync"
)

// Writer writes one JSON object for each step of a program. It is safe for concurrent use. A nil Writer discards its
// entries, so that logging can be optional.
type Writer struct {
	mu     sync.Mutex
	output io.Writer
	err    error
}

type entry struct {
	Action string `json:"action,omitempty"`
	Args   []any  `json:"args,omitempty"`
	State  any    `json:"state,omitzero"`
}

// NewWriter returns a Writer that makes one call of output.Write for each line.
func NewWriter(output io.Writer) *Writer { return &Writer{output: output} }

// LogStep records that the program took the spec's action with args. state is nil, or a struct or a map whose JSON fields
// are some of the spec's variables after the step. Write a set as a slice.
//
// The lines must be in the order of the steps, so call LogStep while you hold the lock that protects state.
func (w *Writer) LogStep(action string, state any, args ...any) {
	if w == nil {
		return
	}
	line, err := json.Marshal(entry{action, args, state}, json.Deterministic(true))
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.err != nil {
		return
	}
	w.err = err
	if err == nil {
		_, w.err = w.output.Write(append(line, '\n'))
	}
}

// Err returns the first error. Nothing is written after it, because a log that lacks a step would be misleading.
func (w *Writer) Err() error {
	if w == nil {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.err
}
