// Package conformance runs the behaviors that `bmc generate` writes against an implementation, from `go test`.
package conformance

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bmc/engine/replay"
	"bmc/report/tracefile"
	"bmc/tla/value"
)

// Driver connects a spec to one instance of its implementation.
type Driver interface {
	// ApplyStep makes the implementation take the step. The first step of a behavior has the action "Init".
	ApplyStep(step Step) error
	// GetState returns a struct or a map whose JSON fields are some of the spec's variables. Write a set as a slice.
	GetState() (any, error)
}

// Step is a step of a behavior. In its JSON, sets and sequences are arrays, other functions are objects, and model values
// are strings.
type Step struct {
	Action string
	Args   []jsontext.Value
	// State has the variables after the step. A driver needs it where the spec chooses a value that is no argument.
	State map[string]jsontext.Value
}

// ScanArgs unmarshals each argument into the corresponding pointer of targets.
func (s Step) ScanArgs(targets ...any) error {
	if len(targets) != len(s.Args) {
		return fmt.Errorf("%s has %d arguments, not %d", s.Action, len(s.Args), len(targets))
	}
	for i, target := range targets {
		if err := json.Unmarshal(s.Args[i], target); err != nil {
			return fmt.Errorf("argument %d of %s: %w", i+1, s.Action, err)
		}
	}
	return nil
}

// RunDirectory runs each *.itf.json file of directory as a subtest, with a new driver.
func RunDirectory(t *testing.T, directory string, newDriver func(t *testing.T) Driver) {
	t.Helper()
	entries, err := os.ReadDir(directory)
	entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return !strings.HasSuffix(entry.Name(), ".itf.json") })
	if err == nil && len(entries) == 0 {
		err = fmt.Errorf("%s has no *.itf.json file; `bmc generate` writes them", directory)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		t.Run(entry.Name(), func(t *testing.T) {
			if err := RunFile(filepath.Join(directory, entry.Name()), newDriver(t)); err != nil {
				t.Error(err)
			}
		})
	}
}

// RunFile applies the steps of a saved behavior to driver, and compares the state after each. The error describes the
// first difference, and the steps that lead to it.
func RunFile(path string, driver Driver) error {
	store := value.NewStore()
	saved, err := tracefile.ReadFile(path, store)
	if err != nil {
		return err
	}
	var labels []string
	for index, step := range saved.Steps {
		if index == 0 {
			step.Action = "Init"
		}
		labels = append(labels, step.Action)
		if err := runStep(store, step, driver); err != nil {
			return fmt.Errorf("%s: step %d, %s: %w\nsteps: %s", path, index, step.Action, err, strings.Join(labels, ", "))
		}
	}
	return nil
}

func runStep(store *value.Store, saved replay.SavedStep, driver Driver) error {
	step, err := newStep(store, saved)
	if err != nil {
		return err
	}
	if err := driver.ApplyStep(step); err != nil {
		return err
	}
	state, err := driver.GetState()
	if err != nil {
		return err
	}
	return compareState(store, state, saved.State)
}

func newStep(store *value.Store, saved replay.SavedStep) (Step, error) {
	name, _, _ := strings.Cut(saved.Action, "(")
	step := Step{Action: name, State: map[string]jsontext.Value{}}
	var errs []error
	marshal := func(v value.Value) jsontext.Value {
		text, err := tracefile.MarshalUntyped(store, v)
		errs = append(errs, err)
		return text
	}
	for _, arg := range saved.Args {
		step.Args = append(step.Args, marshal(arg))
	}
	for variable, v := range saved.State {
		step.State[variable] = marshal(v)
	}
	return step, errors.Join(errs...)
}

// compareState returns an error if a field of state is not a variable, or differs from its expected value.
func compareState(store *value.Store, state any, expected map[string]value.Value) error {
	text, err := json.Marshal(state)
	if err != nil {
		return err
	}
	var fields map[string]jsontext.Value
	if err := json.Unmarshal(text, &fields); err != nil || len(fields) == 0 {
		return fmt.Errorf("GetState must return a struct or a map with at least one variable, not %.80s", text)
	}
	format := replay.NewLogFormat(store, true)
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		switch actual, err := tracefile.DecodeLogValue(store, fields[name]); {
		case expected[name] == value.None:
			errs = append(errs, fmt.Errorf("the behavior has no variable %s", name))
		case err != nil:
			errs = append(errs, fmt.Errorf("variable %s: %w", name, err))
		case !format.MatchesValue(store, actual, expected[name]):
			errs = append(errs, fmt.Errorf("the spec has %s = %.300s, and the implementation has %.300s", name, store.Format(expected[name]), fields[name]))
		}
	}
	return errors.Join(errs...)
}
