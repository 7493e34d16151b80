// Package coverage finds the parts of a spec that a check never exercises: actions that cannot fire, branches that are
// never taken, and properties that hold only because their antecedent is never true. The answers come from exhaustive
// searches, so they are exact.
package coverage

import (
	"cmp"
	"context"
	"time"

	"bmc/bmc"
	"bmc/tla/coverpoint"
	"bmc/tla/ir"
	"bmc/tool/batch"
)

// proofTimeout limits the unbounded search that tries to prove that the unreached items are unreachable at every depth.
const proofTimeout = time.Second

// Status is what the search found for an Item.
type Status string

// The statuses.
const (
	Reached   Status = "reached"   // first after FirstDepth steps
	Unreached Status = "unreached" // within CompleteDepth steps
	Undecided Status = "undecided" // the search ended for the reason in Interruption
)

// Item is an action, a branch or an antecedent, over all its arguments.
type Item bmc.PointResult

// GetStatus classifies the item.
func (item *Item) GetStatus() Status {
	switch {
	case item.IsReached():
		return Reached
	case item.Interruption != nil:
		return Undecided
	}
	return Unreached
}

// IsProved reports whether the item is unreachable at every depth.
func (item *Item) IsProved() bool {
	return !item.IsReached() && item.CompleteDepth == coverpoint.AnyDepth
}

// Search decides, for each item of the model, the first step within the bound at which it is reached. progress may be
// nil.
func Search(ctx context.Context, model *ir.Model, opts bmc.Options, progress batch.Progress) (items []Item) {
	points := coverpoint.List(model, coverpoint.Action, coverpoint.Branch, coverpoint.Antecedent)
	for _, result := range bmc.SearchCoverage(ctx, model, points, opts, progress) {
		items = append(items, Item(result))
	}
	return items
}

// Run is Search, followed by a short attempt to prove that the unreached items are unreachable at every depth.
func Run(ctx context.Context, model *ir.Model, opts bmc.Options, progress batch.Progress) []Item {
	ctx, cancel := opts.WithTimeout(ctx)
	defer cancel()
	items := Search(ctx, model, opts, progress)
	var unproved []*Item
	var points []*coverpoint.Point
	for i := range items {
		if item := &items[i]; item.GetStatus() == Unreached && !item.IsProved() {
			unproved, points = append(unproved, item), append(points, item.Point)
		}
	}
	if len(points) == 0 {
		return items
	}
	opts.Bound, opts.Timeout = bmc.Unbounded(), proofTimeout
	for i, result := range bmc.SearchCoverage(ctx, model, points, opts, nil) {
		if deeper := Item(result); deeper.IsProved() {
			unproved[i].CompleteDepth = coverpoint.AnyDepth
		}
	}
	return items
}

// GetExitCode returns the exit code of the first undecided item. If there is none and strict is set, an unreached item
// is a failure.
func GetExitCode(items []Item, strict bool) bmc.ExitCode {
	exit := bmc.ExitOK
	for _, item := range items {
		if item.GetStatus() == Undecided {
			return cmp.Or(item.Interruption.Exit, bmc.ExitUnknown) // a sampled search has the exit code 0
		}
		if item.GetStatus() == Unreached && strict {
			exit = bmc.ExitMismatch
		}
	}
	return exit
}
