package coverpoint

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/symmetry"
	"bmc/tla/value"
)

// AnyDepth is the depth of a search that has visited every reachable state.
const AnyDepth = math.MaxInt32

// Status is what the searches have established about a Point.
type Status struct {
	// FirstDepth is the smallest depth at which the point was seen, or -1.
	FirstDepth int
	// CompleteDepth is the depth up to which the point is known not to be reached, or -1. It applies only if FirstDepth
	// is -1.
	CompleteDepth int
}

// IsReached reports whether the point was seen.
func (s Status) IsReached() bool { return s.FirstDepth >= 0 }

// pointState is the part of a Recorder for one point.
type pointState struct {
	Status                // guarded by Recorder.mu
	isReached atomic.Bool // Status.IsReached, without the lock
	// wasSkipped is set once an Observer has failed to evaluate a witness, or has exceeded its budget.
	wasSkipped atomic.Bool
	// mayBeReached is set once RecordAction has seen an action that contains the point.
	mayBeReached bool
}

// Recorder collects the points that the searches of one model reach. It is safe for concurrent use, and the methods
// that a search calls do nothing on a nil Recorder.
type Recorder struct {
	Points []*Point

	model      *ir.Model
	isBudgeted bool
	states     map[*Point]*pointState
	// The occurrences of the points, by scope.
	inAction        [][]probe
	inState, inStep []probe

	pendingCount atomic.Int64
	hasFired     []atomic.Bool // by action, for RecordAction
	mu           sync.Mutex
	sample       valueSample
}

// probe is an occurrence with the state of its point.
type probe struct {
	*Occurrence
	state *pointState
}

// NewRecorder returns a recorder for points of model. If isBudgeted is set, its observers leave points undecided rather
// than slow a search by more than a twentieth.
func NewRecorder(model *ir.Model, points []*Point, isBudgeted bool) *Recorder {
	r := &Recorder{
		Points: points, model: model, isBudgeted: isBudgeted, states: map[*Point]*pointState{},
		inAction: make([][]probe, len(model.Actions)), hasFired: make([]atomic.Bool, len(model.Actions)),
	}
	r.pendingCount.Store(int64(len(points)))
	for _, point := range points {
		state := &pointState{Status: Status{-1, -1}}
		r.states[point] = state
		for _, occurrence := range point.Occurrences {
			switch p := (probe{occurrence, state}); occurrence.Scope {
			case InAction:
				r.inAction[p.Action] = append(r.inAction[p.Action], p)
			case InState:
				r.inState = append(r.inState, p)
			case InStep:
				r.inStep = append(r.inStep, p)
			}
		}
	}
	return r
}

// GetStatus returns what is known of point. That is nothing if it is not one of r.Points.
func (r *Recorder) GetStatus(point *Point) Status {
	r.mu.Lock()
	defer r.mu.Unlock()
	if state := r.states[point]; state != nil {
		return state.Status
	}
	return Status{-1, -1}
}

// CountPending returns the number of points that have not been reached.
func (r *Recorder) CountPending() int { return int(r.pendingCount.Load()) }

// ListUndecided returns the points that are neither reached nor known to be unreached up to depth.
func (r *Recorder) ListUndecided(depth int) []*Point {
	return slices.DeleteFunc(slices.Clone(r.Points), func(point *Point) bool {
		status := r.GetStatus(point)
		return status.IsReached() || status.CompleteDepth >= depth
	})
}

// Merge adds what another search has established about point.
func (r *Recorder) Merge(point *Point, status Status) {
	state := r.states[point]
	if status.IsReached() {
		r.markReached(state, status.FirstDepth)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	state.CompleteDepth = max(state.CompleteDepth, status.CompleteDepth)
}

func (r *Recorder) markReached(state *pointState, depth int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !state.IsReached() {
		r.pendingCount.Add(-1)
		state.isReached.Store(true)
	}
	if !state.IsReached() || depth < state.FirstDepth {
		state.FirstDepth = depth
	}
}

// RecordAction records a step by Model.Actions[action] into a state at depth. It is for a search without an Observer.
func (r *Recorder) RecordAction(action, depth int) {
	if r == nil || r.hasFired[action].Load() || r.hasFired[action].Swap(true) {
		return
	}
	for _, p := range r.inAction[action] {
		if p.IsWhole && p.Point.Kind != Change {
			r.markReached(p.state, depth)
		}
		r.mu.Lock()
		p.state.mayBeReached = true
		r.mu.Unlock()
	}
}

// MarkActionsComplete records that RecordAction was called for every action that takes a step within depth steps,
// or at least for one of each orbit of the model's symmetry group.
func (r *Recorder) MarkActionsComplete(depth int) {
	if r != nil && r.CountPending() > 0 && r.arePointsSymmetric() {
		r.markComplete(depth, func(point *Point, state *pointState) bool { return point.Kind != Antecedent && !state.mayBeReached })
	}
}

// MarkStatesComplete records that observers have seen every state and step within depth steps or, if usedSymmetry is
// set, one of each orbit of the model's symmetry group.
func (r *Recorder) MarkStatesComplete(depth int, usedSymmetry bool) {
	if r != nil && r.CountPending() > 0 && (!usedSymmetry || r.arePointsSymmetric()) {
		r.markComplete(depth, func(_ *Point, state *pointState) bool { return !state.wasSkipped.Load() })
	}
}

func (r *Recorder) markComplete(depth int, isComplete func(*Point, *pointState) bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for point, state := range r.states {
		if isComplete(point, state) {
			state.CompleteDepth = max(state.CompleteDepth, depth)
		}
	}
}

// arePointsSymmetric reports whether the model's symmetry group maps each pending point to itself. It may not: in
// IncA \/ IncB, a search of one state per orbit can take only IncA. So the group must remain the same when each action is
// tagged with its source, and the witnesses of the antecedents are added as checks.
func (r *Recorder) arePointsSymmetric() bool {
	type origin struct {
		def  *ir.Def
		span source.Span
	}
	untagged := *r.model
	untagged.Store = r.model.Store.Fork()
	classes := symmetry.Find(&untagged).Classes()
	if len(classes) == 0 {
		return true
	}
	tagged, tags := untagged, map[origin]int{}
	tagged.Actions, tagged.Checks = slices.Clone(tagged.Actions), slices.Clip(tagged.Checks)
	for i, action := range tagged.Actions {
		key := origin{action.Def, action.Span}
		if action.Innermost != nil {
			key = origin{action.Innermost.Def, action.Innermost.Span}
		}
		if tags[key] == 0 {
			tags[key] = len(tags) + 1
		}
		tag := ir.Constant(action.Span, value.Int(int64(tags[key])))
		tagged.Actions[i].Expr = ir.Node(ir.Tuple, action.Span, append(slices.Clone(action.Expr.Args), action.Expr, tag)...)
	}
	for _, p := range slices.Concat(r.inState, r.inStep) {
		if !p.state.isReached.Load() {
			tagged.Checks = append(tagged.Checks, ir.Check{Expr: p.GetWitness()})
		}
	}
	return slices.EqualFunc(classes, symmetry.Find(&tagged).Classes(), slices.Equal)
}
