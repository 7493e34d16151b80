package bmc

import (
	"context"
	"slices"
	"time"

	"github.com/dustin/go-humanize/english"

	"bmc/engine"
	"bmc/tla/coverpoint"
	"bmc/tla/ir"
	"bmc/tla/source"
)

// The search for the points that a pass left undecided gets 1/vacuityTimeDivisor of the time of the pass. It is skipped
// if that is below minVacuityTimeout. After a single engine, or a search that observed nothing, it gets at least
// unobservedVacuityTimeout if the pass took less than maxSmallCheckTime.
const (
	vacuityTimeDivisor       = 25
	minVacuityTimeout        = 10 * time.Millisecond
	unobservedVacuityTimeout = 50 * time.Millisecond
	maxSmallCheckTime        = 100 * time.Millisecond
)

func newVacuityRecorder(model *ir.Model) *coverpoint.Recorder {
	return coverpoint.NewRecorder(model, coverpoint.List(model, coverpoint.Action, coverpoint.Change, coverpoint.Antecedent), true)
}

// reportVacuity adds a warning to the pass r for each point that is known not to be reached, and lists in r.Unobserved
// those that were not seen and not ruled out.
func (r *Result) reportVacuity(ctx context.Context, opts Options) {
	opts.Bound = r.Bound
	if r.Proved && (!opts.Strict || opts.Deepen > 0) {
		opts.Bound = Unbounded()
	}
	r.decidePoints(ctx, opts)
	requiredDepth, _ := opts.Bound.Steps()
	if opts.Deepen > 0 && !r.Proved {
		requiredDepth = min(requiredDepth, DefaultSteps)
	}
	for _, point := range r.recorder.Points {
		switch status := r.recorder.GetStatus(point); {
		case status.IsReached():
		case point.Parent != nil && slices.Contains(r.recorder.Points, point.Parent) && !r.recorder.GetStatus(point.Parent).IsReached():
		case status.CompleteDepth >= requiredDepth:
			if status.CompleteDepth > 0 || point.Kind == coverpoint.Antecedent { // no action fires within 0 steps
				r.Warnings = append(r.Warnings, newVacuityWarning(point, status.CompleteDepth))
			}
		case opts.Strict:
			r.Warnings = append(r.Warnings, source.Errorf(point.Span, "cannot decide whether %s", DescribePoint(point)).
				WithHint("`bmc coverage` gives the reason").WithCode(source.VacuityUndecided))
		default:
			r.Unobserved = append(r.Unobserved, point)
		}
	}
}

// decidePoints searches for the points that the engines of the check did not decide.
func (r *Result) decidePoints(ctx context.Context, opts Options) {
	k, _ := opts.Bound.Steps()
	undecided := r.recorder.ListUndecided(k)
	opts.Timeout = r.Elapsed / vacuityTimeDivisor
	switch {
	case len(undecided) == 0:
		return
	case opts.Strict:
		opts.Timeout = 0
	case r.Elapsed < maxSmallCheckTime && (opts.Engine != engine.Auto || r.recorder.CountPending() == len(r.recorder.Points)):
		opts.Timeout = max(opts.Timeout, unobservedVacuityTimeout)
	case opts.Timeout < minVacuityTimeout:
		return
	}
	model := *r.Model
	model.Assumptions = nil // the pass has checked them
	ctx, cancel := opts.WithTimeout(ctx)
	defer cancel()
	// A Change reads every variable, which disables the reductions, and matters only if its action fires.
	isChange := func(point *coverpoint.Point) bool { return point.Kind == coverpoint.Change }
	isIrrelevant := func(point *coverpoint.Point) bool {
		return !isChange(point) || !r.recorder.GetStatus(point.Parent).IsReached()
	}
	for _, isOmitted := range []func(*coverpoint.Point) bool{isChange, isIrrelevant} {
		points := slices.DeleteFunc(slices.Clone(undecided), isOmitted)
		if len(points) == 0 {
			continue
		}
		for _, result := range SearchCoverage(ctx, &model, points, opts, nil) {
			r.recorder.Merge(result.Point, result.Status)
		}
	}
}

func describeAction(point *coverpoint.Point) string {
	if point.IsDisjunct {
		return "this disjunct of " + point.Name
	}
	return point.Name
}

// DescribePoint returns the clause that says that point is reached, for a message at the point's position.
func DescribePoint(point *coverpoint.Point) string {
	switch {
	case point.Kind == coverpoint.Action:
		return describeAction(point) + " fires"
	case point.Kind == coverpoint.Change:
		return describeAction(point) + " changes the state"
	case point.Kind == coverpoint.Branch:
		return "this branch of " + point.Name + " is taken"
	case point.IsSet:
		return "this set of " + point.Name + " has an element"
	}
	return "this antecedent of " + point.Name + " is true"
}

func newVacuityWarning(point *coverpoint.Point, depth int) *source.Error {
	var scope string
	if depth != coverpoint.AnyDepth {
		scope = " within " + english.Plural(depth, "step", "")
	}
	switch {
	case point.Kind == coverpoint.Action:
		return source.Errorf(point.Span, "%s never fires%s", describeAction(point), scope).WithCode(source.ActionNeverFires).
			WithHint("look for a guard that cannot hold or a missing prime, or use larger constants or a larger bound")
	case point.Kind == coverpoint.Change:
		return source.Errorf(point.Span, "%s never changes the state%s", describeAction(point), scope).WithCode(source.ActionOnlyStutters)
	case point.IsSet:
		return source.Errorf(point.Span, "%s is partly vacuous: wherever it reads this set%s, the set is empty", point.Name, scope).
			WithCode(source.AntecedentNeverTrue)
	}
	return source.Errorf(point.Span, "%s is partly vacuous: wherever it tests this antecedent%s, the antecedent is false", point.Name, scope).
		WithCode(source.AntecedentNeverTrue)
}
