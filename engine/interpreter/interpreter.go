// Package interpreter is the engine that searches breadth first with the concrete evaluator. It handles every spec that
// TLC does, and is the reference for the other engines.
package interpreter

import (
	"context"
	"io"
	"sync"

	"bmc/engine"
	"bmc/engine/explicit"
	"bmc/engine/explicit/packing"
	"bmc/tla/ir"
	"bmc/tla/symmetry"
)

// minBatchSize amortizes the search's cost for each batch.
const minBatchSize = 8

// Run checks the model up to the task's bound. A counterexample is the first of its kind that TLC finds with one
// worker, unless task.Reduction has a verified symmetry. The search then keeps one state of each orbit, and the outcome
// has no Levels.
func Run(ctx context.Context, model *ir.Model, task engine.Task) (engine.Outcome[engine.Failure], error) {
	if task.Output != nil {
		task.Output = &lockedWriter{w: task.Output}
	}
	c := searchConfig{ctx: ctx, model: model, task: task, packer: packing.NewPacker(len(model.Vars))}
	if task.Reduction.HasTrustedEntries() {
		return c.search()
	}
	return c.searchWithSymmetry()
}

// searchConfig is shared by the workers of one search.
type searchConfig struct {
	ctx    context.Context
	model  *ir.Model
	task   engine.Task
	packer *packing.Packer
	group  *symmetry.Group // nil without a verified symmetry
}

func (c searchConfig) search() (engine.Outcome[engine.Failure], error) {
	space := explicit.Space{Width: c.packer.Width(), MinBatchSize: minBatchSize, MinOmittingSize: minOmittingSize, ExpandsLastLevel: c.model.Deadlock}
	if c.task.Reduction.HasTrustedEntries() {
		space.KeyWidth = GetKeyWidth(c.packer)
	}
	space.NewWorker = func() (explicit.Worker, error) { return c.newSearchWorker(), nil }
	decodeTrace := c.packer.UnpackTrace
	if c.task.DiskMode == engine.OnDisk {
		space.Name, space.ComputeFingerprint, space.HasCodec = "values", c.computeFingerprint, true
		space.NewWorker = func() (explicit.Worker, error) { return c.newDiskWorker(), nil }
		decodeTrace = c.packer.NewCodec(c.model.Store, 0).DecodeTrace
	}
	result, err := explicit.Run(c.ctx, space, c.task)
	if err == nil && result.Failure == nil && space.KeyWidth == 0 {
		c.task.Coverage.MarkStatesComplete(c.task.GetCompleteDepth(result.Proved), c.group != nil)
	}
	outcome := engine.Outcome[engine.Failure]{Proved: result.Proved, Levels: result.Levels}
	if f := result.Failure; f != nil {
		outcome.Failure = &engine.Failure{Cause: f.Cause, Check: f.Check, States: decodeTrace(f.States)}
	}
	return outcome, err
}

func (c searchConfig) newSearchWorker() explicit.Worker {
	w := c.newWorker()
	functions := explicit.Worker{Initialize: w.emitInitialStates, Check: w.checkBatch, Expand: w.expandBatch, Canonicalize: w.canonicalize}
	// A target may be checked more than once, and at a depth that is not its smallest.
	if c.model.JoinActionsAndChecks().Effects == 0 {
		functions.CheckTargets = (&targetChecker{searchConfig: c}).checkTargets
	}
	if reduction := c.task.Reduction; reduction.HasTrustedEntries() {
		functions.ComputeKeys = NewKeyEvaluator(c.ctx, c.model, c.packer, reduction.View, reduction.GetGroup().WithStore(c.model.Store)).ComputeKeys
	}
	return functions
}

// lockedWriter serializes the output of the workers.
type lockedWriter struct {
	mu sync.Mutex
	w  io.Writer
}

func (l *lockedWriter) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.w.Write(p)
}
