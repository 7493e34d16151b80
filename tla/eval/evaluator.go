// Package eval evaluates resolved TLA+ on concrete values, and enumerates Init and Next the way TLC does.
//
// An expression is compiled to closures on its first evaluation. Calls are inlined, so that call-by-name, priming and
// constant arguments cost nothing at run time, and each bound name is a cell at a fixed address. Evaluation records
// which variables it reads, so that expensive expressions can be memoized on those variables.
package eval

import (
	"context"
	"io"
	"math/rand/v2"

	"bmc/tla/ir"
	"bmc/tla/value"
)

// State holds the value of each variable, by Variable.Index.
type State []value.Value

// Binding gives a free local its value.
type Binding struct {
	Local *ir.Local
	Value value.Value
}

// Chooser may replace the elements that Init or an action enumerates for `\E x \in set`, `x' \in set` or `x' \subseteq
// set` (whose elements are subsets). Returned values that are not in elements are ignored. If ok is false, all elements
// are enumerated.
type Chooser func(set *ir.Expr, elements value.Value) (tried []value.Value, ok bool)

// Environment is what an evaluation uses besides the model and the states. The zero value discards all output.
type Environment struct {
	// Output receives what Print writes. It may be nil.
	Output io.Writer
	// Session is needed by the operators that have ir.Stateful effects, which are unsupported if it is nil.
	Session *Session
	// IsPermuted, if not nil, reports whether a symmetry permutation may change a value. An evaluation whose result
	// could differ under a permutation then fails, with an *OrderError or with an error that short-circuit evaluation
	// would have skipped.
	IsPermuted func(value.Value) bool
	// OnMissingField may be nil. Results are memoized, so it is not called for every repetition of an update.
	OnMissingField MissingFieldHandler
	// Poll is called after each fixed amount of work, and its error ends the evaluation. The default returns the cause
	// of the context's cancellation.
	Poll func() error
}

// Evaluator evaluates expressions for one goroutine. A callback may use the evaluator that calls it. Its methods fail
// with an *Error, an *UnsupportedError, or the cause of the context's cancellation.
type Evaluator struct {
	Environment

	ctx    context.Context
	model  *ir.Model
	store  *value.Store
	lister *value.Enumerator
	vars   []*ir.Variable

	// The current state and the next state. Init assigns to the next, so the current state never changes during an
	// evaluation.
	from, to          *stateBuffer
	level             value.Value // TLCGet("level"): 1 in an initial state
	reads             readSet
	clock             value.Value // the last stamp issued
	stateStamp        value.Value // the stamp of the loaded states
	assignmentVersion value.Value // incremented by each assignment and each undo
	workCounter
	depth       int
	sharedCalls []*callSite   // the active calls of shared (not inlined) code
	stack       []value.Value // the items of values under construction

	choose Chooser
	yield  func(State) bool
	// seededRandom is the generator of the innermost ir.Seeded that is being evaluated, or nil.
	seededRandom *rand.Rand

	programs      map[programKey]*program
	globals       map[*ir.Def]*binding
	primesByDef   map[*ir.Def]bool
	operatorMemos map[operatorMemoKey]*operatorMemo
	memoWords     int

	running         bool
	nestedEvaluator *Evaluator // handles calls from callbacks
}

// New returns an evaluator for the states of model.
func New(ctx context.Context, model *ir.Model, environment Environment) *Evaluator {
	if environment.Poll == nil {
		environment.Poll = func() error { return context.Cause(ctx) }
	}
	store, vars := model.Store, model.Vars
	enumerator := store.NewEnumerator(environment.Poll)
	if environment.IsPermuted != nil {
		enumerator.SetSymmetry(environment.IsPermuted)
	}
	return &Evaluator{
		Environment: environment, ctx: ctx, model: model, store: store, lister: enumerator, vars: vars, growthLimit: maxGrowth,
		from: newStateBuffer(vars, nowReads), to: newStateBuffer(vars, nextReads),
		programs: map[programKey]*program{}, globals: map[*ir.Def]*binding{},
		primesByDef: map[*ir.Def]bool{}, operatorMemos: map[operatorMemoKey]*operatorMemo{},
	}
}

// role is the way in which an expression is used.
type role uint8

const (
	asValue role = iota
	asInit
	asAction
)

type programKey struct {
	expr *ir.Expr
	role role
	name string // of the action, if that is known
}

// program is a compiled expression: code with a cell for each free local, or a step.
type program struct {
	code  *code
	cells []value.Value
	step  *step
}

func (e *Evaluator) rootScope() scope {
	return scope{Evaluator: e, stateBuffers: stateBuffers{e.from, e.to}}
}

func (e *Evaluator) getProgram(key programKey) *program {
	if p := e.programs[key]; p != nil {
		return p
	}
	p, sc, x := &program{}, e.rootScope(), key.expr
	yield := func() bool { return e.yield(e.to.values) }
	switch key.role {
	case asValue:
		p.cells = make([]value.Value, len(x.Free))
		for i, local := range x.Free {
			sc = sc.withCell(local, &p.cells[i])
		}
		p.code = sc.compileLazily(x)
	case asInit:
		sc.stateBuffers = stateBuffers{now: e.to}
		p.step = sc.compileStateEnumeration(x, "the initial predicate", "", yield)
	case asAction:
		p.step = sc.compileStateEnumeration(x, describeAction(x, key.name), "'", yield)
	}
	e.programs[key] = p
	return p
}

// getIdleEvaluator returns e or, during one of its callbacks, a nested evaluator that is not running.
func (e *Evaluator) getIdleEvaluator() *Evaluator {
	if !e.running {
		return e
	}
	if e.nestedEvaluator == nil {
		e.nestedEvaluator = New(e.ctx, e.model, e.Environment)
	}
	return e.nestedEvaluator.getIdleEvaluator()
}

// load sets the current state, its depth, and the next state. Either state may be nil.
func (e *Evaluator) load(now, next State, depth int) {
	e.from.load(now)
	e.to.load(next)
	e.level = value.Int(int64(depth + 1))
	e.stateStamp = e.nextStamp()
	e.reads, e.baselineBytes = 0, 0
}

func (e *Evaluator) nextStamp() value.Value {
	e.clock++
	return e.clock
}

// run loads the states, calls f, and converts an evalPanic to an error.
func (e *Evaluator) run(now, next State, depth int, f func()) error {
	e.load(now, next, depth)
	e.running = true
	err := e.try(f)
	e.running, e.choose, e.yield, e.to.requiredState = false, nil, nil, nil
	return err
}

// Eval is DepthEvaluator.Eval for an expression that does not read TLCGet("level").
func (e *Evaluator) Eval(x *ir.Expr, env []Binding, now, next State) (value.Value, error) {
	return e.AtDepth(noDepth).Eval(x, env, now, next)
}

// Holds is DepthEvaluator.Holds for an expression that does not read TLCGet("level").
func (e *Evaluator) Holds(x *ir.Expr, now, next State) (bool, error) {
	return e.AtDepth(noDepth).Holds(x, now, next)
}

// Initial yields the states that satisfy init in TLC's order, until yield returns false. States may repeat, and
// their storage is reused. choose may be nil.
func (e *Evaluator) Initial(init *ir.Expr, choose Chooser, yield func(State) bool) error {
	return e.AtDepth(noDepth).enumerate(programKey{expr: init, role: asInit}, nil, nil, choose, yield)
}

// IsInitial reports whether Initial would yield state. It does not enumerate the sets that variables are drawn from.
func (e *Evaluator) IsInitial(init *ir.Expr, state State, choose Chooser) (bool, error) {
	return e.AtDepth(noDepth).yieldsState(programKey{expr: init, role: asInit}, nil, state, choose)
}

// ApplyPrimitive applies x's operator to concrete values. The operator is arithmetic, a comparison of integers, Range,
// Len, Head, Tail, Append, Concat, SubSeq or Native.
func ApplyPrimitive(store *value.Store, x *ir.Expr, args []value.Value) (v value.Value, err error) {
	poll := func() error { return nil }
	e := &Evaluator{Poll: poll, ctx: context.Background(), store: store, lister: store.NewEnumerator(poll), growthLimit: maxGrowth}
	err = e.try(func() { v = (&location{Evaluator: e, expr: x}).applyPrimitive(args) })
	return v, err
}
