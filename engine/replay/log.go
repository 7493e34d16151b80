package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"bmc/engine"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// DefaultMaxLogStates is the default of LogOptions.MaxStates.
const DefaultMaxLogStates = 100_000

// LogEntry is one line of a log.
type LogEntry struct {
	Line int
	// Action is the name of a definition that Next calls, or of Init. It may be empty.
	Action string
	// Args is a sequence of arguments, a record of some of them by parameter name, or None.
	Args value.Value
	// State has None for each variable that the line omits.
	State eval.State
}

// IsEmpty reports whether the entry is consistent with every step.
func (e *LogEntry) IsEmpty() bool {
	return !e.namesStep() && !slices.ContainsFunc(e.State, func(v value.Value) bool { return v != value.None })
}

func (e *LogEntry) namesStep() bool { return e.Action != "" || e.Args != value.None }

// LogReader supplies the entries of a log.
type LogReader interface {
	// Read returns the next entry with its values in store, or io.EOF. The entry is valid until the next call.
	Read(store *value.Store) (*LogEntry, error)
}

// LogOptions says which behaviors match a log.
type LogOptions struct {
	// HiddenSteps is the number of unlogged steps that may precede each line.
	HiddenSteps int
	// MaxStates limits the states that are consistent with the log up to one line. Zero selects the default.
	MaxStates int
	// HasWholeObjects says that an object lists every key of its function.
	HasWholeObjects bool
}

// LogValidation is the result of ValidateLog. Its traces may be only the last steps of a behavior.
type LogValidation struct {
	Validation
	// Model is the model whose store holds the values.
	Model *ir.Model
	// Line is the impossible line, or that of the failure. EntryCount is the number of entries that matched.
	Line, EntryCount int
	// Possible has the labels of some steps that were possible instead of the impossible line.
	Possible []string
}

// logPosition is the part of a candidate that only a log uses.
type logPosition struct {
	// entryIndex counts the entries before the candidate's. line is zero for a step that has no entry.
	entryIndex, line int
	action           string
	isInitial        bool
	// failure is the first failure of some matching behavior that ends in the candidate, or nil.
	failure *logFailure
}

type logFailure struct {
	cause       engine.Cause
	check, line int
	// path ends in the state that fails. Its elements have no parents.
	path []candidate
}

// logValidator runs a matcher whose saved trace has two steps: it moves each entry into step 1, or into step 0 if it
// describes the initial state. It keeps only the last layer and some ancestors.
type logValidator struct {
	*matcher
	ctx     context.Context
	base    *ir.Model
	options LogOptions
	calls   *callSelector
	// storeLimit is the size at which the store is replaced.
	storeLimit              int64
	stateChecks, stepChecks checkList

	// layer is nil before the initial state.
	layer            []*candidate
	entry            *LogEntry
	entryCount       int
	hasNonemptyEntry bool
	// firstIncompleteness is the first reason why a layer may lack a state.
	firstIncompleteness error
}

// checkList is some of a model's checks, with their indices.
type checkList struct {
	conditions *eval.Conditions
	indices    []int
}

// ValidateLog checks that the entries of reader are a behavior of model, and checks its safety properties on every
// behavior that matches. It ignores the constraints, which limit a search and are no part of the spec. It keeps a
// bounded number of states. An error means that it cannot decide, or is that of reader.
func ValidateLog(ctx context.Context, model *ir.Model, reader LogReader, options LogOptions) (*LogValidation, error) {
	base := *model
	base.Constraints, base.ActionConstraints, base.Alias = nil, nil, nil
	if base.JoinActionsAndChecks().Effects&ir.ReadsSearchLevel != 0 {
		return nil, errors.New(`cannot validate a log against a spec that reads TLCGet("level")`)
	}
	options.MaxStates = cmp.Or(options.MaxStates, DefaultMaxLogStates)
	v := &logValidator{ctx: ctx, base: &base, options: options}
	v.replaceStore()
	for {
		entry, err := reader.Read(v.model.Store)
		if errors.Is(err, io.EOF) {
			return v.finish()
		}
		if err != nil {
			return nil, err
		}
		v.entry = entry
		validation, err := v.matchEntry()
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", entry.Line, err)
		}
		if validation != nil {
			return validation, nil
		}
		if !slices.ContainsFunc(v.layer, func(c *candidate) bool { return c.failure == nil }) {
			return v.finish()
		}
		v.releaseMemory()
	}
}

// matchEntry replaces v.layer by the states that match v.entry. It returns a validation if there are none.
func (v *logValidator) matchEntry() (*LogValidation, error) {
	if err := context.Cause(v.ctx); err != nil {
		return nil, err
	}
	entry, step := v.entry, 1
	previous, actions := rootLayer, v.listActions(0)
	if v.describesInitialState() {
		step = 0
	} else {
		var err error
		previous, err = v.listPredecessors()
		if err != nil {
			return nil, err
		}
		actions = v.calls.selectActions(entry)
	}
	layer, err := v.advance(previous, step, entry, actions)
	switch {
	case err != nil:
		return nil, err
	case len(layer) > 0:
		v.layer, v.hasNonemptyEntry = layer, v.hasNonemptyEntry || !entry.IsEmpty()
		v.entryCount++
		return nil, nil
	case v.firstIncompleteness != nil:
		return nil, fmt.Errorf("no matching step was found, but the search was incomplete from %w", v.firstIncompleteness)
	}
	return v.describeImpossibleEntry(previous, step, actions)
}

func (v *logValidator) namesInit() bool {
	name := v.entry.Action
	return (name == "Init" || name == v.model.Init.Name) && len(v.calls.selectActions(&LogEntry{Action: name})) == 0
}

func (v *logValidator) describesInitialState() bool {
	if v.entry.namesStep() {
		return !v.hasNonemptyEntry && v.namesInit()
	}
	return v.layer == nil && v.options.HiddenSteps == 0
}

// listPredecessors returns the states in which the step of v.entry may start: v.layer or else the initial states, and
// those that hidden steps lead to.
func (v *logValidator) listPredecessors() (all []*candidate, err error) {
	if v.layer != nil && v.options.HiddenSteps == 0 {
		return v.layer, nil
	}
	type key struct {
		state      value.Value
		hasFailure bool
	}
	hidden, frontier, isListed := &LogEntry{State: make(eval.State, len(v.model.Vars))}, v.layer, map[key]bool{}
	if frontier == nil {
		frontier, err = v.advance(rootLayer, 0, hidden, v.listActions(0))
	}
	for stepCount := 0; err == nil; stepCount++ {
		start := len(all)
		for _, node := range frontier {
			if k := (key{v.model.Store.Tuple(node.state), node.failure != nil}); !isListed[k] {
				isListed[k] = true
				all = append(all, node)
			}
		}
		if len(all) > v.maxStates {
			return nil, &StateLimitError{v.maxStates}
		}
		if stepCount == v.options.HiddenSteps || start == len(all) {
			break
		}
		frontier, err = v.advance(all[start:], 1, hidden, v.model.Actions)
	}
	return all, err
}

// advance returns the checked layer that actions lead to from previous, and that matches entry.
func (v *logValidator) advance(previous []*candidate, step int, entry *LogEntry, actions []ir.Action) ([]*candidate, error) {
	v.savedStates[step], v.allowsStuttering, v.incompleteness = entry.State, step > 0 && !entry.namesStep(), nil
	layer, err := v.buildLayer(previous, step, actions)
	if err != nil {
		return nil, err
	}
	if len(layer) > 0 && entry.Args != value.None && step > 0 && !v.calls.hasComparedArguments {
		return nil, fmt.Errorf("cannot compare the arguments of %s, which Next calls after it has assigned every variable", entry.Action)
	}
	cause := cmp.Or(errors.Unwrap(v.incompleteness), v.getSamplingError())
	if cause != nil && v.firstIncompleteness == nil && (len(previous) > 1 || len(layer) == 0 || !v.determinesState(entry, layer[0].state)) {
		v.firstIncompleteness = fmt.Errorf("line %d: %w", v.entry.Line, cause)
	}
	for _, node := range layer {
		node.logPosition = logPosition{entryIndex: v.entryCount, line: entry.Line, action: entry.Action, isInitial: step == 0}
		if err := v.checkCandidate(node); err != nil {
			return nil, err
		}
		clear(node.parents[1:]) // so that they can be collected
		node.parents = node.parents[:1]
	}
	return layer, nil
}

// determinesState reports whether entry gives all of state, so that an incomplete enumeration has missed no other match.
func (v *logValidator) determinesState(entry *LogEntry, state eval.State) bool {
	whole := &Saved{IsUntyped: true} // in which the wildcard matches nothing
	return slices.EqualFunc(entry.State, state, func(saved, actual value.Value) bool {
		return saved != value.None && whole.MatchesValue(v.model.Store, saved, actual)
	})
}

// checkCandidate sets node.failure.
func (v *logValidator) checkCandidate(node *candidate) error {
	for _, parent := range node.parents {
		if parent.failure != nil {
			node.failure = parent.failure
			return nil
		}
	}
	if node.isInitial {
		for index, check := range v.model.Checks {
			if check.Kind == ir.EveryStep {
				continue
			}
			if holds, err := v.eval.AtDepth(0).Holds(check.Expr, node.state, nil); !holds || err != nil {
				return v.recordFailure(node, 0, index, err)
			}
		}
		return nil
	}
	if i, err := v.stateChecks.conditions.FindFirstFailure(node.state, nil, 1); i >= 0 {
		return v.recordFailure(node, 0, v.stateChecks.indices[i], err)
	}
	for parentIndex, parent := range node.parents {
		if i, err := v.stepChecks.conditions.FindFirstFailure(parent.state, node.state, 0); i >= 0 {
			return v.recordFailure(node, parentIndex, v.stepChecks.indices[i], err)
		}
	}
	return nil
}

// recordFailure records that a check is false, or fails with err, on the step from the parent at parentIndex to node.
func (v *logValidator) recordFailure(node *candidate, parentIndex, check int, err error) error {
	cause := engine.Violation
	if eval.IsError(err) {
		cause = engine.CheckError
	} else if err != nil {
		return err
	}
	node.parents[0] = node.parents[parentIndex]
	node.failure = &logFailure{cause, check, v.entry.Line, copyPath(node)}
	return nil
}

// finish returns the validation of a log whose entries have matched so far.
func (v *logValidator) finish() (*LogValidation, error) {
	var first *logFailure
	for _, node := range v.layer {
		if node.failure != nil && (first == nil || node.failure.line < first.line) {
			first = node.failure
		}
	}
	validation := &LogValidation{Model: v.model, EntryCount: v.entryCount}
	switch {
	case first != nil:
		return validation, v.confirmFailure(validation, first)
	case v.firstIncompleteness != nil && len(v.model.Checks) > 0:
		return nil, fmt.Errorf("the log is a behavior of the spec, but not every matching behavior was checked from %w", v.firstIncompleteness)
	}
	return validation, nil
}
