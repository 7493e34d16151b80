package bmc

import (
	"context"
	"slices"
	"time"

	"bmc/engine"
	"bmc/engine/registry"
	"bmc/tla/coverpoint"
	"bmc/tla/ir"
)

// A search that enumerates states yields to the other engines once it has reached no new point for its stall timeout.
const (
	evaluatorStallTimeout = 200 * time.Millisecond
	circuitStallTimeout   = 2 * time.Second
	stallTimePerWitness   = 500 * time.Microsecond // the other engines would have to encode each
	stallTimeDivisor      = 4                      // a stall takes at most this fraction of the remaining time
	stallPollInterval     = 2 * time.Millisecond
)

// searchWithEvaluator tests every witness on the states that the evaluator visits.
func (s *coverageSearch) searchWithEvaluator(ctx context.Context) {
	name := registry.Engines.Filter(engine.FollowsTLCOrder)[0].Name
	stallTimeout := evaluatorStallTimeout
	for _, point := range s.recorder.Points {
		stallTimeout += time.Duration(len(point.Occurrences)) * stallTimePerWitness
	}
	result := s.observeSearch(ctx, s.model, name, s.recorder, stallTimeout)
	if result.Verdict != OK && result.Verdict != Unknown {
		s.interrupt(s.listPending(), &result)
	}
}

// searchWithCircuit adds the witnesses within Next as further actions, and lets the engine that enumerates the states of a
// circuit report which of them fire. They allow only steps of Next, so they add no state.
func (s *coverageSearch) searchWithCircuit(ctx context.Context) {
	engines := registry.Engines.Select(s.opts.withDefaults().Engine).Filter(engine.EnumeratesStates)
	index := slices.IndexFunc(engines, func(e engine.Engine) bool { return e.SearchCircuit != nil })
	pending := slices.DeleteFunc(s.listPending(), func(point *coverpoint.Point) bool { return point.Kind == coverpoint.Antecedent })
	if index < 0 || len(pending) < 2 { // one point needs no repeated search
		return
	}
	model, proxies := *s.model, make([]*coverpoint.Point, len(pending))
	model.Actions = slices.Clone(model.Actions)
	for i, point := range pending {
		proxy := &coverpoint.Point{Kind: coverpoint.Action}
		for _, occurrence := range point.Occurrences {
			actionIndex := occurrence.Action
			if !occurrence.IsWhole || point.Kind == coverpoint.Change {
				actionIndex = len(model.Actions)
				model.Actions = append(model.Actions, ir.Action{Name: point.Name, Span: point.Span, Expr: buildWitness(s.model, occurrence)})
			}
			proxy.Occurrences = append(proxy.Occurrences, &coverpoint.Occurrence{Point: proxy, Action: actionIndex, IsWhole: true})
		}
		proxies[i] = proxy
	}
	recorder := coverpoint.NewRecorder(&model, proxies, false)
	s.observeSearch(ctx, &model, engines[index].Name, recorder, circuitStallTimeout)
	for i, point := range pending {
		s.recorder.Merge(point, recorder.GetStatus(proxies[i]))
	}
}

// observeSearch runs one engine, without reductions, until recorder has no pending point. Unless the user chose that
// engine, it also stops when the search stalls.
func (s *coverageSearch) observeSearch(ctx context.Context, model *ir.Model, engineName string, recorder *coverpoint.Recorder, stallTimeout time.Duration) Result {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	mayStall := engineName != s.opts.Engine
	if deadline, ok := ctx.Deadline(); ok {
		stallTimeout = min(stallTimeout, time.Until(deadline)/stallTimeDivisor)
	}
	go func() {
		defer cancel()
		ticker := time.NewTicker(stallPollInterval)
		defer ticker.Stop()
		progressTime, previousCount := time.Now(), recorder.CountPending()
		for now := range ticker.C {
			pendingCount := recorder.CountPending()
			if pendingCount != previousCount {
				previousCount, progressTime = pendingCount, now
			}
			isStalled := now.Sub(progressTime) > stallTimeout
			if ctx.Err() != nil || pendingCount == 0 || mayStall && isStalled {
				return
			}
		}
	}()
	opts := s.opts
	opts.Engine, opts.CountStates, opts.recorder = engineName, true, recorder
	return CheckModel(ctx, model, opts)
}
