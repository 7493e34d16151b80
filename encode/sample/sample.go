// Package sample explores part of a model's state space with the evaluator, to infer the domains of its variables. Like
// a coverage-guided fuzzer, it prefers states that contained new values. It proves nothing.
package sample

import (
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"bmc/internal/wordhash"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// Observer receives every sampled state.
type Observer interface {
	// Observe returns the number of parts of the values that are new to their variables.
	Observe(state []value.Value) int
	// Version increases when a state widens the inferred domains.
	Version() int
}

// The queue indices, in order of priority.
const (
	widenedQueue = iota
	newValueQueue
	defaultQueue
	queueCount
)

// Durations in the virtual time of the WorkBudget.
const (
	expansionTimeout = 50 * time.Millisecond
	stepCost         = 300 * time.Nanosecond // per action, choice or generated state
	partCost         = 80 * time.Nanosecond  // per part of a new value
)

type node struct {
	state eval.State
	depth int
}

// Sampler keeps its frontier between runs.
type Sampler struct {
	// MaxDepth is the depth at which states are no longer expanded.
	MaxDepth int
	// MaxRangeSize, if not zero, excludes choices from infinite sets and from larger sets of integers.
	MaxRangeSize int64

	workBudget *WorkBudget
	model      *ir.Model
	evaluator  *eval.Evaluator
	generator  *eval.SuccessorGenerator
	observer   Observer
	random     *rand.Rand
	depths     map[uint64]int32 // by hash; a collision only loses a sample
	queues     [queueCount][]node
	deferred   []node
	popCount   int

	lastWidening   time.Duration
	skippedChoices bool
	hasInitial     bool
	allInitial     bool
}

// New returns a Sampler with no states. workBudget is the evaluator's context.
func New(workBudget *WorkBudget, model *ir.Model, evaluator *eval.Evaluator, observer Observer) *Sampler {
	return &Sampler{
		workBudget: workBudget, model: model, evaluator: evaluator, generator: evaluator.NewSuccessorGenerator(),
		observer: observer, random: rand.New(rand.NewPCG(1, 2)), depths: map[uint64]int32{},
	}
}

// HasInitial reports whether an initial state is known.
func (e *Sampler) HasInitial() bool { return e.hasInitial }

// AllInitial reports whether every initial state has been observed.
func (e *Sampler) AllInitial() bool { return e.allInitial }

// HasDeferredStates reports whether some state was not expanded because of MaxDepth.
func (e *Sampler) HasDeferredStates() bool { return len(e.deferred) > 0 }

// IsExhaustive reports whether the sample appears to contain every reachable state.
func (e *Sampler) IsExhaustive() bool {
	hasQueuedStates := slices.ContainsFunc(e.queues[:], func(queue []node) bool { return len(queue) > 0 })
	return e.allInitial && !e.skippedChoices && !hasQueuedStates && !e.HasDeferredStates()
}

// Add observes a state that is reachable in depth steps, and queues it for expansion.
func (e *Sampler) Add(state eval.State, depth int) {
	e.hasInitial = true
	hash := wordhash.Sum(state)
	known, seen := e.depths[hash]
	if seen && int(known) <= depth {
		return
	}
	e.depths[hash] = int32(depth)
	priority, version := defaultQueue, e.observer.Version()
	if parts := e.observer.Observe(state); parts > 0 {
		priority = newValueQueue
		e.workBudget.charge(time.Duration(parts) * partCost)
	}
	if e.observer.Version() != version {
		priority, e.lastWidening = widenedQueue, e.workBudget.now
	}
	e.queues[priority] = append(e.queues[priority], node{slices.Clone(state), depth})
}

// ObserveStep observes, without a time limit, the results of an action, or of Init for a nil state, under the given
// choices.
func (e *Sampler) ObserveStep(action int, state eval.State, depth int, choose eval.Chooser) {
	observe := func(next eval.State) bool {
		e.observer.Observe(next)
		e.Add(next, depth)
		return true
	}
	// The search finds and reports any evaluation error.
	if state == nil {
		_ = e.generator.InitialStates(choose, observe)
	} else {
		_ = e.evaluator.AtDepth(depth-1).Successors(e.model.Actions[action].Expr, state, choose, observe)
	}
}

// Expand observes the successors of a state that is reachable in depth steps.
func (e *Sampler) Expand(state eval.State, depth int) {
	e.workBudget.RunWithLimit(expansionTimeout, func() { e.expand(node{state, depth}) })
}

// Run samples for at least minimum, and for up to maximum while the inferred domains keep widening.
func (e *Sampler) Run(minimum, maximum time.Duration) {
	start := e.workBudget.now
	e.lastWidening = start
	if !e.allInitial {
		e.sampleInitial(minimum)
	}
	e.queues[newValueQueue], e.deferred = append(e.queues[newValueQueue], e.deferred...), nil
	e.workBudget.RunWithLimit(maximum, func() {
		for e.chargeStep() && e.workBudget.WaitUntilRunnable() == nil && e.workBudget.now-start <= minimum+2*(e.lastWidening-start) {
			n, ok := e.pop()
			if !ok {
				return
			}
			e.expand(n)
		}
	})
}

func (e *Sampler) chargeStep() bool { return e.workBudget.charge(stepCost) }

// sampleInitial enumerates the initial states, and continues with random ones if there are too many.
func (e *Sampler) sampleInitial(budget time.Duration) {
	var err error
	add := func(state eval.State) bool {
		e.Add(state, 0)
		return e.chargeStep()
	}
	e.skippedChoices = false
	e.workBudget.RunWithLimit(budget, func() {
		err = e.generator.InitialStates(e.newChooser(4096, 8), add)
		e.allInitial = err == nil && e.chargeStep() && !e.skippedChoices
	})
	e.workBudget.RunWithLimit(budget/2, func() {
		for !e.allInitial && (err == nil || errors.Is(err, ErrExhausted)) && e.chargeStep() {
			err = e.generator.InitialStates(e.newChooser(1, 1), add)
		}
	})
}

// newChooser tries every element of a set of at most maxExhaustive elements, and otherwise sampleCount random ones.
func (e *Sampler) newChooser(maxExhaustive int64, sampleCount int) eval.Chooser {
	return func(_ *ir.Expr, elements value.Value) ([]value.Value, bool) {
		if !e.chargeStep() {
			e.skippedChoices = true
			return nil, true
		}
		size, finite := e.model.Store.Size(elements)
		if finite && size <= maxExhaustive {
			return nil, false
		}
		e.skippedChoices = true
		var tried []value.Value
		for range sampleCount {
			v, ok := e.model.Store.Sample(elements, e.random)
			if ok && (e.MaxRangeSize == 0 || finite && (size <= e.MaxRangeSize || v.Kind() != value.KindInt)) {
				tried = append(tried, v)
			}
		}
		return tried, true
	}
}

// pop prefers states that widened the domains. Otherwise it alternates between the oldest states, whose depths are
// nearly minimal, and the newest, which reach greater depths.
func (e *Sampler) pop() (node, bool) {
	e.popCount++
	order := [queueCount]int{widenedQueue, newValueQueue, defaultQueue}
	if e.popCount%4 == 0 {
		order = [queueCount]int{widenedQueue, defaultQueue, newValueQueue}
	}
	for _, priority := range order {
		queue := e.queues[priority]
		if len(queue) == 0 {
			continue
		}
		if priority != widenedQueue && e.popCount%3 == 0 {
			index := len(queue) - 1 - e.random.IntN(min(len(queue), 16))
			queue[0], queue[index] = queue[index], queue[0]
		}
		e.queues[priority] = queue[1:]
		return queue[0], true
	}
	return node{}, false
}

func (e *Sampler) expand(n node) {
	if n.depth >= e.MaxDepth {
		e.deferred = append(e.deferred, n)
		return
	}
	e.workBudget.charge(time.Duration(len(e.model.Actions)) * stepCost)
	e.generator.Successors(n.state, n.depth, e.newChooser(256, 6), func(next eval.Successor) bool {
		if next.IsAllowed {
			e.Add(next.State, n.depth+1)
		} else {
			e.observer.Observe(next.State)
		}
		return e.chargeStep()
	})
}
