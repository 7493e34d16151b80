package coverpoint

import (
	"context"
	"errors"
	"slices"
	"time"

	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// The budget of an Observer. Beyond freeEvaluationCount evaluations, it skips witnesses while they have taken more than
// 1/budgetDivisor of its lifetime. It stops for good after one evaluation that exceeds evaluationTimeout.
const (
	freeEvaluationCount = 2000
	budgetDivisor       = 25
	evaluationTimeout   = 500 * time.Millisecond
	// skipCount is the number of witnesses that are skipped before the clock is read again.
	skipCount = 256
)

var errEvaluationTimeout = errors.New("the evaluation of a witness exceeded evaluationTimeout")

// Observer tests the pending points of a Recorder on the states and steps that one goroutine visits. Once a point is
// reached it costs nothing. A nil Observer does nothing.
type Observer struct {
	recorder        *Recorder
	evaluator       *eval.Evaluator
	store           *value.Store
	inAction        [][]probe
	inState, inStep []probe
	next            eval.State
	stateCount      int

	startTime, evaluationStartTime time.Time
	evaluationTime                 time.Duration
	evaluationCount, skipsLeft     int
	isStopped                      bool
}

// NewObserver returns an observer for states whose values are in the store of model, which must have the actions of the
// recorder's model.
func (r *Recorder) NewObserver(ctx context.Context, model *ir.Model) *Observer {
	if r == nil {
		return nil
	}
	o := &Observer{recorder: r, store: model.Store, inState: slices.Clone(r.inState), inStep: slices.Clone(r.inStep), next: make(eval.State, len(model.Vars)), startTime: time.Now()}
	for _, probes := range r.inAction {
		o.inAction = append(o.inAction, slices.Clone(probes))
	}
	o.evaluator = eval.New(ctx, model, eval.Environment{Poll: func() error {
		if r.isBudgeted && time.Since(o.evaluationStartTime) > evaluationTimeout {
			o.isStopped = true
			return errEvaluationTimeout
		}
		return context.Cause(ctx)
	}})
	return o
}

// ObserveState tests a state at depth.
func (o *Observer) ObserveState(state eval.State, depth int) {
	if o == nil {
		return
	}
	o.stateCount++
	if o.stateCount%samplingInterval == 0 {
		o.recorder.sample.add(o.store, state)
	}
	if len(o.inState) > 0 {
		o.inState = slices.DeleteFunc(o.inState, func(p probe) bool {
			return o.testWitness(p, depth, func() (bool, error) { return o.evaluator.AtDepth(depth).Holds(p.GetWitness(), state, nil) })
		})
	}
}

// ObserveTransitions tests the transitions from a state at depth, which are ordered by action.
func (o *Observer) ObserveTransitions(now eval.State, depth int, transitions []eval.Transition) {
	if o == nil || o.recorder.CountPending() == 0 {
		return
	}
	for i, transition := range transitions {
		if probes := o.inAction[transition.Action]; len(probes) > 0 {
			isFirstOfAction := i == 0 || transitions[i-1].Action != transition.Action
			o.inAction[transition.Action] = slices.DeleteFunc(probes, func(p probe) bool {
				if p.IsWhole {
					return o.testWholeAction(p, now, depth, transition)
				}
				return isFirstOfAction && o.testWitness(p, depth+1, func() (bool, error) { return o.hasSuccessor(p, now, depth) })
			})
		}
		if len(o.inStep) > 0 {
			transition.Apply(o.next, now)
			o.inStep = slices.DeleteFunc(o.inStep, func(p probe) bool {
				return o.testWitness(p, depth+1, func() (bool, error) { return o.evaluator.AtDepth(depth).Holds(p.GetWitness(), now, o.next) })
			})
		}
	}
}

func (o *Observer) testWholeAction(p probe, now eval.State, depth int, transition eval.Transition) (isReached bool) {
	if p.Point.Kind != Change || !transition.Stutters(now) {
		o.recorder.markReached(p.state, depth+1)
	}
	return p.state.isReached.Load()
}

func (o *Observer) hasSuccessor(p probe, now eval.State, depth int) (found bool, err error) {
	err = o.evaluator.AtDepth(depth).Successors(p.GetWitness(), now, nil, func(next eval.State) bool {
		found = p.Point.Kind != Change || !slices.Equal(now, next)
		return !found
	})
	return found, err
}

// testWitness records the result of evaluate, which tests p at depth, and reports whether p's point has been reached.
func (o *Observer) testWitness(p probe, depth int, evaluate func() (bool, error)) (isReached bool) {
	if p.state.isReached.Load() {
		return true
	}
	if o.skipsLeft > 0 || o.isStopped {
		o.skipsLeft--
		p.state.markSkipped()
		return false
	}
	o.evaluationStartTime = time.Now()
	holds, err := evaluate()
	o.chargeEvaluation()
	switch {
	case err != nil:
		p.state.markSkipped()
	case holds:
		o.recorder.markReached(p.state, depth)
	}
	return err == nil && holds
}

func (o *Observer) chargeEvaluation() {
	o.evaluationCount++
	if !o.recorder.isBudgeted || o.evaluationCount <= freeEvaluationCount {
		return
	}
	now := time.Now()
	o.evaluationTime += now.Sub(o.evaluationStartTime)
	if o.evaluationTime*budgetDivisor > now.Sub(o.startTime) {
		o.skipsLeft = skipCount
	}
}

// markSkipped writes only once, so that the workers do not contend for the cache line.
func (s *pointState) markSkipped() {
	if !s.wasSkipped.Load() {
		s.wasSkipped.Store(true)
	}
}
