package graph

// The emptiness check decides whether a lasso exists, and expands a state again in place of storing its steps.
//
// Each state has one word, with the automaton states in which some stem reaches it. They propagate with the search. A
// state that gains one after its expansion is revisited. A step is a loop edge if a recurrent automaton state of its
// source can read it forever: for P ~> Q, if it has ~Q and follows a state with P. Every accepting loop consists of loop
// edges, and loopedges.go finds the cycles among them.

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"bmc/engine"
	"bmc/engine/explicit"
	"bmc/engine/explicit/storage"
	"bmc/tla/temporal"
)

// emptinessGrowthFactor is growthFactor for the searches that revisit states.
const emptinessGrowthFactor = 8

// errUndecided ends an emptiness check that would cost more than building the graph.
var errUndecided = errors.New("the emptiness check was abandoned")

// stateWord holds a stateMask, the number of loop edges to a state, and flags.
type stateWord uint64

const (
	stateMaskBits stateWord = 1<<maxAutomatonStates - 1
	// The in-degree saturates at inDegreeBits.
	inDegreeUnit     stateWord = 1 << maxAutomatonStates
	inDegreeBits               = hasLoopEdgesFlag - inDegreeUnit
	hasLoopEdgesFlag stateWord = 1 << 61
	// isCurrentFlag is set if the state was expanded with its present mask, and isExpandedFlag if with any mask.
	isCurrentFlag  stateWord = 1 << 62
	isExpandedFlag stateWord = 1 << 63
)

func (w stateWord) getMask() stateMask { return stateMask(w & stateMaskBits) }

// emptinessCheck is the explicit.TransitionSink that decides whether a lasso satisfies one of some Start conditions.
type emptinessCheck struct {
	*graph
	automaton *automaton
	// fairness, if not nil, accepts stuttering on the labels that prove that a fair behavior exists.
	fairness        *automaton
	fairnessCache   effectCache
	hasFairBehavior bool
	hasLasso        bool
	// hasBackEdge is true if a loop edge leads to a state that was already expanded, as one on each cycle does.
	hasBackEdge atomic.Bool

	// words holds a stateWord for each explicit.StateID. growthMu is held exclusively while it grows.
	words      *storage.Array[uint64]
	growthMu   sync.RWMutex
	stateCount int
	// level holds the states that the search expands next, and previousLevel those that it is expanding.
	level, previousLevel *storage.Array[explicit.StateID]

	// The states that are being expanded have these words and stuttering labels. previousMasks, unless nil, holds the
	// masks of their last expansion.
	sourceWords   *storage.Array[stateWord]
	sourceLabels  *storage.Array[Label]
	previousMasks []stateMask
	// visitTransitions handles the transitions from those states. It is nil for the initial states.
	visitTransitions func(*explicit.Transitions, *sinkBuffers) error
	buffers          sync.Pool

	// The states that have gained automaton states since their expansion, and the masks that they had then.
	staleMu    sync.Mutex
	staleIDs   []explicit.StateID
	staleMasks []stateMask
}

// sinkBuffers belongs to one call of AddTransitions at a time.
type sinkBuffers struct {
	effects effectCache
	ids     []explicit.StateID
	masks   []stateMask
	edges   explicit.Transitions
}

// ruleOutLassos returns the outcome of Search if that has no failure. Otherwise, and if it ends with errUndecided, isDecided is false.
func ruleOutLassos(ctx context.Context, spec *temporal.Spec, source Source, task engine.Task) (outcome Outcome, isDecided bool, err error) {
	var starts []*temporal.Condition
	for _, property := range spec.Properties {
		starts = append(starts, property.Start)
	}
	c := newEmptinessCheck(newGraph(ctx, spec, source, task), starts)
	if spec.FairStart != nil && spec.IsFairnessPrefixIndependent() {
		c.fairness = c.newAutomaton([]*temporal.Condition{spec.FairStart})
	}
	outcome.Proved, err = c.run()
	hasLasso, hasFairBehavior := c.hasLasso, c.hasFairBehavior
	if outcome.Proved && spec.FairStart != nil {
		if !hasFairBehavior {
			task.Depths, task.Progress = &engine.DepthTracker{}, nil
			c = newEmptinessCheck(newGraph(ctx, spec, source, task), []*temporal.Condition{spec.FairStart})
			_, err = c.run()
			hasFairBehavior = c.hasLasso
		}
		outcome.FairBehavior = engine.FairBehaviorAbsent
		if hasFairBehavior {
			outcome.FairBehavior = engine.FairBehaviorPresent
		}
	}
	if errors.Is(err, errUndecided) {
		return Outcome{}, false, nil
	}
	if err != nil {
		return Outcome{}, false, err
	}
	return outcome, !hasLasso, nil
}

func newEmptinessCheck(g *graph, starts []*temporal.Condition) *emptinessCheck {
	budget := g.task.Memory
	return &emptinessCheck{
		graph: g, automaton: g.newAutomaton(starts), buffers: sync.Pool{New: func() any { return new(sinkBuffers) }},
		words: storage.NewArray[uint64](budget), level: storage.NewArray[explicit.StateID](budget), previousLevel: storage.NewArray[explicit.StateID](budget),
		sourceWords: storage.NewArray[stateWord](budget), sourceLabels: storage.NewArray[Label](budget),
	}
}

func (c *emptinessCheck) release() {
	c.graph.release()
	c.words.Release()
	c.level.Release()
	c.previousLevel.Release()
	c.sourceWords.Release()
	c.sourceLabels.Release()
}

// run searches until it sets c.hasLasso, reaches the bound, or proves that there is no lasso.
func (c *emptinessCheck) run() (isProved bool, err error) {
	c.startSearch(c)
	defer c.release()
	if err := c.stepSearch(); err != nil {
		return false, err
	}
	for _, id := range c.level.Items {
		c.words.Items[id] = uint64(startMask)
	}
	for depth, searchedCount := 0, 0; ; depth++ {
		isAtBound, expandedCount := depth == c.task.Bound, c.stateCount
		if isAtBound {
			// The last level cannot be revisited, so its masks must be final.
			if err := c.revisitStaleStates(); err != nil {
				return false, err
			}
		}
		c.level, c.previousLevel = c.previousLevel, c.level
		if err := c.propagateMasks(c.previousLevel.Items, nil, c.stepSearch); err != nil || c.hasLasso {
			return false, err
		}
		isComplete, needsRevisits := c.stateCount == expandedCount && !isAtBound, len(c.staleIDs) > 0 || c.hasBackEdge.Load()
		if !isComplete && !isAtBound && needsRevisits && c.stateCount/emptinessGrowthFactor < searchedCount {
			continue
		}
		if err := c.searchLoops(); err != nil || c.hasLasso {
			return false, err
		}
		if isComplete || isAtBound {
			return isComplete, nil
		}
		c.task.Depths.MarkDepthSafe(depth)
		searchedCount = expandedCount
	}
}

// expandSources calls expand, which must expand the states ids, and passes their transitions to visit.
func (c *emptinessCheck) expandSources(ids []explicit.StateID, expand func() error, visit func(*explicit.Transitions, *sinkBuffers) error) error {
	if err := cmp.Or(c.sourceWords.Resize(len(ids)), c.sourceLabels.Resize(len(ids))); err != nil {
		return err
	}
	for i, id := range ids {
		c.words.Items[id] |= uint64(isCurrentFlag | isExpandedFlag)
		c.sourceWords.Items[i] = stateWord(c.words.Items[id])
	}
	c.passLabels, c.visitTransitions = c.sourceLabels.Items, visit
	return expand()
}

// AddLevel implements explicit.TransitionSink.
func (c *emptinessCheck) AddLevel(ids []explicit.StateID) error {
	c.stateCount += len(ids)
	c.level.Reset()
	return c.level.Append(ids...)
}

// AddTransitions implements explicit.TransitionSink.
func (c *emptinessCheck) AddTransitions(t *explicit.Transitions) error {
	wordCount := int(slices.Max(t.Targets)) + 1
	c.growthMu.RLock()
	if wordCount > len(c.words.Items) {
		c.growthMu.RUnlock()
		if err := c.growWords(wordCount); err != nil {
			return err
		}
		c.growthMu.RLock()
	}
	defer c.growthMu.RUnlock()
	if c.visitTransitions == nil {
		return nil
	}
	buffers := c.buffers.Get().(*sinkBuffers)
	defer c.buffers.Put(buffers)
	return c.visitTransitions(t, buffers)
}

func (c *emptinessCheck) growWords(count int) error {
	c.growthMu.Lock()
	defer c.growthMu.Unlock()
	return c.words.Resize(max(len(c.words.Items), count+count/32))
}
