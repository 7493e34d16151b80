package unroll

import (
	"context"
	"time"

	"bmc/circuit/lemma"
	"bmc/engine"
)

const (
	// minProofBound is the bound above which a proof is more likely to end the search than the bound is.
	minProofBound = 500
	// proverDelay is the time for which k-induction runs before Spacer starts.
	proverDelay = 100 * time.Millisecond
)

// startInduction starts the auxiliary jobs that may end the search early. Each calls onProof if it succeeds.
func (b *search) startInduction(database *lemma.Database, onProof func()) {
	b.startProver(b.task, 0, onProof, func(ctx context.Context, task engine.Task) bool { return b.runInduction(ctx, database, task, onProof) })
}

func (b *search) usesInduction() bool { return b.machine.HasIntegers() || b.task.Bound > minProofBound }

// startProver runs prove after delay, as an auxiliary job of parent.
func (b *search) startProver(parent engine.Task, delay time.Duration, onProof func(), prove func(context.Context, engine.Task) bool) {
	parent.StartAuxiliary(func(ctx context.Context, task engine.Task) {
		task.Limiter.RunIdle(func() {
			select {
			case <-time.After(delay):
			case <-ctx.Done():
			}
		})
		// A prover uses the same kind of solver as the search, but pauses with its own limiter.
		task.Solver = b.task.Solver
		task.Solver.Limiter = task.Limiter
		if ctx.Err() == nil && prove(ctx, task) {
			onProof()
		}
	})
}

// runInduction runs k-induction. With integers it also starts Spacer, from the same auxiliary invariants.
func (b *search) runInduction(ctx context.Context, database *lemma.Database, task engine.Task, onProof func()) bool {
	m, invariants := database.Machine, runHoudini(ctx, database, task.Solver)
	if m.HasIntegers() {
		b.startProver(task, proverDelay, onProof, func(ctx context.Context, task engine.Task) bool {
			return proveWithSpacer(ctx, m, invariants, task.Solver)
		})
	}
	return proveByInduction(ctx, m, invariants, task.Solver, b.progress)
}
