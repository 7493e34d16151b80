package graph

import (
	"fmt"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"bmc/internal/wordhash"
	"bmc/tla/temporal"
)

// stateMask is a set of the states of an automaton.
type stateMask uint64

const (
	maxAutomatonStates = 48
	// startMask has the state of an automaton before it has read the first state of a behavior.
	startMask stateMask = 1
)

// automaton is the tableau of some Start conditions, applied to sets of its states. It is safe for concurrent use.
type automaton struct {
	graph  *graph
	starts []*temporal.Condition
	// stateAtoms are the atoms of a stuttering step, and stemAtoms those that every label has.
	stateAtoms, stemAtoms indexSet
	// isTooLarge is set if there are more than maxAutomatonStates states. The effects are then invalid.
	isTooLarge atomic.Bool

	mu          sync.Mutex
	states      []automatonState // by bit of a stateMask
	statesByKey map[string]stateMask
	effects     map[effectKey]effect // for masks of one state
}

type automatonState struct {
	stepCondition, acceptance *temporal.Condition
	// isRecurrent is false if an accepting run need not visit the state infinitely often.
	isRecurrent bool
	// avoidedSets lists the acceptance sets that no loop which satisfies acceptance visits.
	avoidedSets []int
}

type effectKey struct {
	states stateMask
	label  Label
}

// effect is the result of reading a label in a set of states.
type effect struct {
	successors stateMask
	// isLoopEdge is false if no accepting run reads the label in one of the states infinitely often.
	isLoopEdge bool
	// acceptsStuttering is true if the label, as that of a stuttering loop, satisfies one of the states.
	acceptsStuttering bool
}

func (e *effect) merge(other effect) {
	e.successors |= other.successors
	e.isLoopEdge = e.isLoopEdge || other.isLoopEdge
	e.acceptsStuttering = e.acceptsStuttering || other.acceptsStuttering
}

// effectCache is a direct-mapped cache of an automaton's effects, for one goroutine. A zero entry is valid.
type effectCache [cacheSize]struct {
	effectKey
	effect
}

func (g *graph) newAutomaton(starts []*temporal.Condition) *automaton {
	return &automaton{
		graph: g, starts: starts, states: make([]automatonState, 1), statesByKey: map[string]stateMask{}, effects: map[effectKey]effect{},
		stateAtoms: g.collectAtoms(func(i int) bool { return !g.spec.Atoms[i].IsAction }),
		stemAtoms:  g.collectAtoms(func(i int) bool { return !g.spec.Atoms[i].IsLoopOnly }),
	}
}

func (c *effectCache) getEffect(a *automaton, states stateMask, l Label) effect {
	key := effectKey{states, l}
	entry := &c[wordhash.Mix(uint64(l)<<38, states)%cacheSize]
	if entry.effectKey != key {
		entry.effectKey, entry.effect = key, a.computeEffect(states, l)
	}
	return entry.effect
}

func (a *automaton) computeEffect(states stateMask, l Label) effect {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.mergeEffects(states, l)
}

func (a *automaton) mergeEffects(states stateMask, l Label) (merged effect) {
	for ; states != 0; states &= states - 1 {
		key := effectKey{states & -states, l}
		e, isKnown := a.effects[key]
		if !isKnown {
			e = a.computeStateEffect(bits.TrailingZeros64(uint64(states)), l)
			a.effects[key] = e
		}
		merged.merge(e)
	}
	return merged
}

func (a *automaton) computeStateEffect(index int, l Label) effect {
	spec, atoms := a.graph.spec, slices.Clone(a.graph.labels.getInfo(l).atoms)
	if stateMask(1)<<index == startMask {
		atoms.Intersect(a.stateAtoms)
		var initial stateMask
		for _, start := range a.starts {
			initial |= a.findStates(start, atoms)
		}
		e := a.mergeEffects(initial, l)
		e.isLoopEdge = false
		return e
	}
	state := a.states[index]
	isCertainlyVisited := func(set int) bool {
		return spec.AcceptanceSets[set].Evaluate(func(leaf *temporal.Condition) bool {
			return a.stemAtoms.Has(leaf.Index) && atoms.Has(leaf.Index) == (leaf.Kind == temporal.AtomTrue)
		})
	}
	e := effect{successors: a.findStates(state.stepCondition, atoms)}
	e.isLoopEdge = state.isRecurrent && e.successors != 0 && !slices.ContainsFunc(state.avoidedSets, isCertainlyVisited)
	e.acceptsStuttering = isAccepting(a.graph.findAcceptanceSets(atoms), state.acceptance)
	return e
}

// findStates returns the states whose obligations satisfy c on a step on which atoms hold.
func (a *automaton) findStates(c *temporal.Condition, atoms indexSet) (states stateMask) {
	for _, obligations := range a.graph.listMinimalObligations(c, atoms) {
		key := fmt.Sprint(obligations)
		if a.statesByKey[key] == 0 {
			a.statesByKey[key] = a.addState(obligations)
		}
		states |= a.statesByKey[key]
	}
	return states
}

func (a *automaton) addState(obligations []int) stateMask {
	if len(a.states) == maxAutomatonStates {
		a.isTooLarge.Store(true)
		return 0
	}
	spec := a.graph.spec
	state := automatonState{isRecurrent: !spec.IsTransient(obligations)}
	state.stepCondition, state.acceptance = spec.JoinObligations(obligations)
	allSets := slices.Repeat(indexSet{^uint64(0)}, len(spec.AcceptanceSets)/64+1)
	for leaf := range state.acceptance.Leaves {
		if leaf.Kind == temporal.SetUnvisited && !mayAccept(allSets, leaf.Index, state.acceptance) {
			state.avoidedSets = append(state.avoidedSets, leaf.Index)
		}
	}
	a.states = append(a.states, state)
	return 1 << (len(a.states) - 1)
}
