package bmc

import (
	"context"
	"slices"
	"time"

	"bmc/bmc/vary"
	"bmc/engine"
	"bmc/tla/coverpoint"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/value"
)

const (
	// traceObservationTimeout limits the search for further points at the end of a trace.
	traceObservationTimeout = 100 * time.Millisecond
)

// PointResult is what SearchCoverage established about a point.
type PointResult struct {
	*coverpoint.Point
	coverpoint.Status
	// Interruption, if not nil, is the check that ended before the point was decided.
	Interruption *Result
}

// SearchCoverage finds the smallest depth within opts.Bound at which each point of model is reached, or shows that there
// is none. It ignores the model's checks. progress, which may be nil, receives the number of points that were reached.
//
// The engines that enumerate states go first, because they observe many points in one search. Any points that remain
// become checks, which all engines search for together. That search is repeated only when it reaches a point.
func SearchCoverage(ctx context.Context, model *ir.Model, points []*coverpoint.Point, opts Options, progress func(done, total int)) []PointResult {
	ctx, cancel := opts.WithTimeout(ctx)
	defer cancel()
	s := coverageSearch{model: vary.RemoveChecks(model), interruptions: map[*coverpoint.Point]*Result{}}
	s.model.Assumptions = model.Assumptions
	s.recorder = coverpoint.NewRecorder(s.model, points, false)
	s.opts = Options{Bound: opts.Bound, Engine: opts.Engine, Solver: opts.Solver, Workers: opts.Workers, Memory: opts.Memory, Disk: opts.Disk, skipsLint: true}
	if progress != nil {
		s.opts.Progress = func(Progress) { progress(len(points)-s.recorder.CountPending(), len(points)) }
	}
	s.searchWithEvaluator(ctx)
	s.searchWithCircuit(ctx)
	for pending := s.listPending(); len(pending) > 0; pending = s.listPending() {
		s.searchWithChecks(ctx, pending)
	}
	results := make([]PointResult, len(points))
	for i, point := range points {
		results[i] = PointResult{point, s.recorder.GetStatus(point), nil}
		if !results[i].IsReached() {
			results[i].Interruption = s.interruptions[point]
		}
	}
	return results
}

type coverageSearch struct {
	model         *ir.Model
	opts          Options
	recorder      *coverpoint.Recorder
	interruptions map[*coverpoint.Point]*Result
}

func (s *coverageSearch) listPending() []*coverpoint.Point {
	k, _ := s.opts.Bound.Steps()
	return slices.DeleteFunc(s.recorder.ListUndecided(k), func(point *coverpoint.Point) bool { return s.interruptions[point] != nil })
}

func (s *coverageSearch) interrupt(points []*coverpoint.Point, result *Result) {
	for _, point := range points {
		s.interruptions[point] = result
	}
}

// searchWithChecks decides or interrupts at least one of the pending points.
func (s *coverageSearch) searchWithChecks(ctx context.Context, pending []*coverpoint.Point) {
	model, pointsByExpr := buildUnreachabilityModel(s.model, pending)
	result := CheckModel(ctx, model, s.opts)
	var point *coverpoint.Point
	if f := result.Failure; f != nil && (f.Cause == engine.Violation || f.Cause == engine.CheckError) {
		point = pointsByExpr[model.Checks[f.Check].Expr]
		if point == nil {
			point = pointsByExpr[result.Trace[result.Steps()].Action.Expr]
		}
	}
	switch {
	case result.Verdict == Violation:
		s.recorder.Merge(point, coverpoint.Status{FirstDepth: result.Steps(), CompleteDepth: -1})
		s.observeLastStep(ctx, result.Failure.States)
	case point != nil:
		s.interrupt([]*coverpoint.Point{point}, &result)
	default:
		status := coverpoint.Status{FirstDepth: -1, CompleteDepth: result.Depth}
		if result.Proved {
			status.CompleteDepth = coverpoint.AnyDepth
		}
		for _, point := range pending {
			s.recorder.Merge(point, status)
		}
		if result.Verdict != OK {
			s.interrupt(pending, &result)
		}
	}
}

// observeLastStep looks for more points at the depth of the last state, because each would cost another search. No
// pending point has a smaller depth.
func (s *coverageSearch) observeLastStep(ctx context.Context, states []eval.State) {
	ctx, cancel := context.WithTimeout(ctx, traceObservationTimeout)
	defer cancel()
	depth, variableCount := len(states)-1, len(s.model.Vars)
	if depth == 0 {
		return
	}
	now, next := states[depth-1][:variableCount], make(eval.State, variableCount)
	transitions, _ := eval.New(ctx, s.model, eval.Environment{}).NewSuccessorGenerator().ListTransitions(now, depth-1)
	observer := s.recorder.NewObserver(ctx, s.model)
	observer.ObserveTransitions(now, depth-1, transitions)
	for _, transition := range transitions {
		transition.Apply(next, now)
		observer.ObserveState(next, depth)
	}
}

// buildUnreachabilityModel returns a model whose checks say that none of the points is reached, and the point of each
// check and each added action. The witness of an action becomes a further action, which alone sets a monitor variable.
// That adds no state unless the point is reached.
func buildUnreachabilityModel(model *ir.Model, points []*coverpoint.Point) (*ir.Model, map[*ir.Expr]*coverpoint.Point) {
	monitor := vary.MonitorLastAction(model, func(ir.Action) bool { return false })
	monitor.Checks = []ir.Check{vary.NewInvariant("coverage", vary.ApplyOperator(ir.Not, monitor.Value))}
	setMonitor := vary.ApplyOperator(ir.Equal, vary.ApplyOperator(ir.Prime, monitor.Value), vary.NewLiteral(value.True))
	pointsByExpr := map[*ir.Expr]*coverpoint.Point{}
	for _, point := range points {
		for _, occurrence := range point.Occurrences {
			x := buildWitness(model, occurrence)
			switch occurrence.Scope {
			case coverpoint.InAction:
				action := model.Actions[occurrence.Action]
				x = vary.ApplyOperator(ir.And, setMonitor, x)
				action.Expr, action.Innermost = x, nil
				monitor.Actions = append(monitor.Actions, action)
			case coverpoint.InState:
				x = vary.ApplyOperator(ir.Not, x)
				monitor.Checks = append(monitor.Checks, vary.NewInvariant(point.Name, x))
			case coverpoint.InStep:
				x = vary.ApplyOperator(ir.Not, x)
				monitor.Checks = append(monitor.Checks, ir.Check{Name: point.Name, Expr: x, Kind: ir.EveryStep})
			}
			pointsByExpr[x] = point
		}
	}
	return monitor.Model, pointsByExpr
}

// buildWitness returns the witness of occurrence, and for a Change the condition that a variable changes.
func buildWitness(model *ir.Model, occurrence *coverpoint.Occurrence) *ir.Expr {
	x := occurrence.GetWitness()
	if occurrence.Point.Kind != coverpoint.Change {
		return x
	}
	var changes []*ir.Expr
	for _, variable := range model.Vars {
		changes = append(changes, vary.ApplyOperator(ir.Not, vary.ApplyOperator(ir.Unchanged, variable.Ref())))
	}
	return vary.ApplyOperator(ir.And, x, ir.Node(ir.Or, x.Span, changes...))
}
