// Package encode translates a resolved model into a transition system, without type annotations, and decodes
// assignments of that system into TLA+ values.
//
// The domains of the variables are inferred from a sample of reachable states. Every write outside a domain, and every
// operation that exceeds an inferred limit, raises a domain overflow, which takes precedence over all other failures.
// The caller then widens the encoder and searches again, so an inaccurate domain costs time but never causes a wrong
// answer.
package encode

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"bmc/circuit"
	"bmc/encode/layout"
	"bmc/encode/sample"
	"bmc/encode/symbolic"
	"bmc/internal/throttle"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/symmetry"
	"bmc/tla/value"
)

// Options configures the system to build.
type Options struct {
	// Observe lists Boolean expressions, of state or action level, for System.Observed.
	Observe []*ir.Expr
	// Enumerate builds a system with no inputs and no Init; Encoding.InitialStates lists its initial states.
	Enumerate bool
	// Integers allows integer terms.
	Integers bool
	// Budget limits the size of the encoding, in gates and steps of similar cost. Zero means DefaultBudget.
	Budget int
	// Limiter, if not nil, pauses the encoder.
	Limiter *throttle.WorkerLimiter
}

// DefaultBudget takes some seconds and up to about a gigabyte.
const DefaultBudget = 40_000_000

// Limits of domain inference.
const (
	initialSamplingDepth = 64
	maxLimitScale        = 64
	maxWitnessRounds     = 48
	// maxPreferredWitnessRounds is the number of spurious deadlocks after which every eager range is expanded.
	maxPreferredWitnessRounds = 3
	// integerProbeDepth is the depth of the sample that looks for integers that grow slowly and without bound.
	integerProbeDepth        = 1024
	maxInitialValues         = 1 << 28
	maxSpeculativeStructures = 200
	maxUnproductiveStates    = 400
	// eagerWideningWork limits the work of re-encoding for values that writes can produce and that no sample contained.
	eagerWideningWork = 250_000
	maxEagerWidenings = 2
)

// samplingBudget limits the sampling time: at least minimum, and up to maximum while the shapes keep widening. After an
// overflow, maximum is raised to timeFraction of the duration of the failed round.
type samplingBudget struct {
	minimum, maximum time.Duration
	timeFraction     float64
}

// An explicit-state search finds new values faster than the sampler, whereas each overflow makes a solver start again.
var (
	enumerationSampling = samplingBudget{2 * time.Millisecond, 8 * time.Millisecond, 0.3}
	solverSampling      = samplingBudget{4 * time.Millisecond, 40 * time.Millisecond, 1}
)

// Encoder encodes one model, and widens the encoding after each overflow.
type Encoder struct {
	ctx        context.Context
	model      *ir.Model
	options    Options
	bound      int
	evaluator  *eval.Evaluator
	workBudget *sample.WorkBudget
	shapes     *layout.Shapes
	sampler    *sample.Sampler
	// initial holds the concatenated initial states, under Options.Enumerate.
	initial            []value.Value
	limitScale         int
	useInputVariables  map[int]bool
	witnesses          map[*ir.Expr][]value.Value
	witnessRounds      int
	eagerWideningCount int
	// group is the argument of SetSymmetry. checkingEvaluator folds constants under it, and is nil if it is nil or trusted.
	group             *symmetry.Group
	checkingEvaluator *eval.Evaluator
	// closureWideningCount is the part of the version of shapes that is due to closeShapes.
	closureWideningCount int
}

// New samples the model to a depth of at most bound. Under Options.Enumerate it returns the evaluator's error if Init
// fails.
func New(ctx context.Context, model *ir.Model, bound int, options Options) (*Encoder, error) {
	options.Budget = cmp.Or(options.Budget, DefaultBudget)
	options.Integers = options.Integers && !options.Enumerate
	workBudget := sample.NewWorkBudget(ctx, options.Limiter)
	e := &Encoder{
		ctx: ctx, model: model, options: options, bound: bound, limitScale: 1,
		evaluator: eval.New(ctx, model, eval.Environment{Poll: workBudget.Poll}), workBudget: workBudget,
		shapes:            layout.NewShapes(model.Store, len(model.Vars), options.layoutPolicy()),
		useInputVariables: map[int]bool{}, witnesses: map[*ir.Expr][]value.Value{},
	}
	e.sampler = sample.New(workBudget, model, e.evaluator, e.shapes)
	e.sampler.MaxDepth = min(bound, initialSamplingDepth)
	if !options.Integers {
		// A choice from a larger range cannot be encoded, and sampling it would only delay the error.
		e.sampler.MaxRangeSize = symbolic.MaxEnumeratedRangeSize
	}
	if options.Enumerate {
		if err := e.listInitialStates(); err != nil {
			return nil, err
		}
	}
	e.sampleStates(0)
	if options.Integers && bound > initialSamplingDepth && e.sampler.HasDeferredStates() && !e.shapes.PrefersTerms() {
		e.probeIntegers()
	}
	return e, nil
}

func (o Options) layoutPolicy() layout.Policy {
	// Slots give one value several bit patterns, which would hide cycles and inflate state counts.
	return layout.Policy{AllowSlots: !o.Enumerate && len(o.Observe) == 0, AllowTerms: o.Integers, ShareLabels: !o.Enumerate}
}

// probeIntegers selects integer terms if a much deeper sample needs them. A solver would otherwise have to reach each
// further value of a counter. The rest of that sample is discarded, because its sequences may be very long.
func (e *Encoder) probeIntegers() {
	shapes := layout.NewShapes(e.model.Store, len(e.model.Vars), e.options.layoutPolicy())
	sampler := sample.New(e.workBudget, e.model, e.evaluator, shapes)
	sampler.MaxDepth = min(e.bound, integerProbeDepth)
	sampler.Run(solverSampling.minimum, solverSampling.maximum)
	if shapes.PrefersTerms() {
		e.shapes.PreferTerms()
	}
}

func (e *Encoder) sampleStates(elapsed time.Duration) {
	s := solverSampling
	if e.options.Enumerate {
		s = enumerationSampling
	}
	proportional := time.Duration(s.timeFraction * float64(elapsed))
	e.sampler.Run(max(s.minimum, proportional/4), max(s.maximum, proportional))
}

func (e *Encoder) listInitialStates() error {
	err := e.evaluator.Initial(e.model.Init.Expr, nil, func(state eval.State) bool {
		if e.shapes.Observe(state) > 0 || len(e.initial) < 1<<12 {
			e.sampler.Add(state, 0)
		}
		e.initial = append(e.initial, state...)
		if len(state) == 0 {
			e.initial = append(e.initial, value.None)
		}
		return len(e.initial) <= maxInitialValues
	})
	if err == nil && len(e.initial) > maxInitialValues {
		return errors.New("there are too many initial states to enumerate")
	}
	return err
}

// HasInitial reports whether the model is known to have an initial state. A search that ends without an overflow while
// this is false has proved that there is none.
func (e *Encoder) HasInitial() bool { return e.sampler.HasInitial() }

// Encode builds the system for the current shapes.
func (e *Encoder) Encode() (*Encoding, error) {
	for totalWork := 0; ; {
		encoding, err := e.build()
		if err != nil {
			return nil, err
		}
		totalWork += encoding.work
		level := layout.Terms
		switch {
		case e.eagerWideningCount >= maxEagerWidenings || e.sampler.IsExhaustive():
		case totalWork+encoding.work < eagerWideningWork:
			level = layout.Scalars
		case !e.options.Enumerate && totalWork < e.options.Budget/8:
			level = layout.Labels
		}
		e.eagerWideningCount++
		if !encoding.layout.Widen(level) && !encoding.isStale {
			if e.group != nil {
				encoding.Action = encoding.layout.DescribeAction(e.group)
			}
			return encoding, nil
		}
	}
}

// Widen widens the shapes after trace ended in an overflow. overflowingStates are other states at that depth with an
// overflowing step. The sampling time is proportional to elapsed, which keeps the number of rounds small. Widen returns
// an error when no widening removes the overflow.
func (e *Encoder) Widen(encoding *Encoding, trace circuit.Trace, overflowingStates []circuit.State, elapsed time.Duration) error {
	growth, hadInitial := e.shapes.Version(), e.HasInitial()
	var last eval.State
	for depth, state := range trace.States {
		last = encoding.Decode(state)
		e.sampler.Add(last, depth)
	}
	if depth := len(trace.States); len(trace.Moves) > depth {
		action, actionCount, choose := 0, 1, eval.Chooser(nil)
		if depth > 0 {
			action = encoding.System.Updates[trace.Moves[depth].Update].Action
			actionCount = encoding.actions[action].count
		}
		if choosers := encoding.Choosers(trace, e.model.Store); choosers != nil {
			choose = choosers[depth]
		}
		for i := range actionCount {
			e.sampler.ObserveStep(action+i, last, depth, choose)
		}
	}
	if e.shapes.Version() == growth && hadInitial == e.HasInitial() {
		return e.raiseLimits(encoding)
	}
	e.sampler.MaxDepth = min(e.bound, max(e.sampler.MaxDepth, 2*len(trace.States)))
	e.expandOverflowingStates(encoding, overflowingStates, len(trace.States)-1)
	e.sampleStates(elapsed)
	encoding.layout.WidenChangedShapes(maxSpeculativeStructures)
	return nil
}

// expandOverflowingStates samples the successors of the states, until maxUnproductiveStates consecutive ones widen no
// shape.
func (e *Encoder) expandOverflowingStates(encoding *Encoding, states []circuit.State, depth int) {
	unproductiveStateCount := 0
	for _, state := range states {
		growth := e.shapes.Version()
		e.sampler.Expand(encoding.Decode(state), depth)
		unproductiveStateCount++
		if e.shapes.Version() != growth {
			unproductiveStateCount = 0
		}
		if unproductiveStateCount > maxUnproductiveStates || e.workBudget.WaitUntilRunnable() != nil {
			return
		}
	}
}

func (e *Encoder) raiseLimits(encoding *Encoding) error {
	switch {
	case e.ctx.Err() != nil:
		return context.Cause(e.ctx)
	case encoding.overflowCause == nil:
		return errors.New("cannot encode a value that an action assigns; use --engine interpret")
	case e.limitScale >= maxLimitScale:
		return encoding.overflowCause
	}
	e.limitScale *= 2
	return nil
}

// AddWitnesses records the choices that enable a step, from a trace of Encoding.BuildSuccessorQuery.
func (e *Encoder) AddWitnesses(encoding *Encoding, trace circuit.Trace) error {
	e.witnessRounds++
	if e.witnessRounds > maxWitnessRounds {
		return errors.New("cannot decide deadlock for an action that chooses from a large set; use --no-deadlock to run the other checks")
	}
	for set, chosen := range encoding.decodeChoices(trace, 1) {
		e.witnesses[set] = e.model.Store.Elems(e.model.Store.Set(slices.Concat(e.witnesses[set], chosen)))
	}
	return nil
}
