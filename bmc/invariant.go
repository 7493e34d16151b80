package bmc

import (
	"context"
	"errors"
	"slices"

	"bmc/encode"
	"bmc/engine"
	"bmc/engine/registry"
	"bmc/engine/scheduler"
)

// Invariant is an inductive invariant that implies a model's checks, or the reason why none can be shown.
type Invariant struct {
	// Conjuncts, in TLA+, are the Ranges followed by the Clauses.
	Conjuncts []string
	// Ranges restrict each variable to a set, so that the states can be enumerated.
	Ranges  []string
	Clauses []encode.Clause
	Err     error
}

// findInvariant returns the inductive invariant of proof. If proof has none, it runs a second search that yields one.
func (r *Result) findInvariant(ctx context.Context, proof scheduler.Answer, task engine.Task) *Invariant {
	var err error
	if proof.Invariant == nil {
		task.Bound, task.Depths, task.RequiresInvariant = engine.Unbounded, &engine.DepthTracker{}, true
		safetyModel := *r.Model
		safetyModel.Liveness = nil
		proof, err = scheduler.Run(ctx, registry.Engines.Filter(engine.FindsInvariants), &safetyModel, task)
	}
	switch {
	case err != nil:
		return &Invariant{Err: err}
	case !proof.Proved || proof.Encoding.System.HasIntegers():
		return &Invariant{Err: errors.New("the proof is not by an invariant over finite state")}
	}
	ranges, clauses, err := proof.Encoding.DescribeInvariant(proof.Invariant)
	return &Invariant{slices.Concat(ranges, encode.FormatClauses(clauses)), ranges, clauses, err}
}
