package simulation

import (
	"context"
	"fmt"
	"time"

	"bmc/encode"
	"bmc/engine"
	"bmc/engine/bitparallel"
	"bmc/tla/eval"
	"bmc/tla/ir"
)

// These limits count work and not time, so that a seed always selects the same behaviors.
const (
	// encodingBudget limits one encoding, in gates.
	encodingBudget = 4_000_000
	// maxInstructions is the size of a step above which the evaluator is usually faster.
	maxInstructions = 1 << 20
	// The encodings together may have initialGateBudget gates, and one more for every stepsPerGate steps that were made.
	// Each counts as at least minEncodingCost. Beyond that, the evaluator makes steps until the next encoding is allowed.
	initialGateBudget, stepsPerGate, minEncodingCost = 600_000, 2, 60_000
	// fallbackRunCount is the number of behaviors that it runs between two tests of that budget.
	fallbackRunCount = 256
	// samplingTime is the virtual time for sampling after an overflow.
	samplingTime = 100 * time.Millisecond
)

// runOnCircuit runs behaviors until the simulation ends, or until the model cannot be encoded.
func (s *simulator) runOnCircuit(evaluators []batchRunner) error {
	model := *s.model
	model.Store = s.model.Store.Fork()
	encoder, err := encode.New(s.ctx, &model, s.task.Bound, encode.Options{Enumerate: true, Budget: encodingBudget})
	for cost := int64(0); err == nil && s.Runs < s.runLimit; {
		if cost > initialGateBudget+s.Steps/stepsPerGate {
			_, err := s.runBatches(evaluators, evaluatorBatchSize, min(s.Runs+fallbackRunCount, s.runLimit))
			if err != nil || s.failure != nil {
				return err
			}
			continue
		}
		encoding, plan := s.compileCircuit(encoder)
		if plan == nil {
			break
		}
		cost += int64(max(encoding.System.Circuit.Len(), minEncodingCost))
		runners := make([]batchRunner, max(s.task.Workers, 1))
		for i := range runners {
			runners[i] = (&circuitRunner{s, &model, encoding, plan.NewWalker(), make([]int64, len(encoding.System.Updates))}).runBatch
		}
		firstRun := s.Runs
		overflow, runErr := s.runBatches(runners, bitparallel.WalkCount, s.runLimit)
		s.CircuitRuns += s.Runs - firstRun
		if s.failure != nil {
			return s.confirmCircuitFailure()
		}
		if overflow == nil || runErr != nil {
			return runErr
		}
		err = encoder.Widen(encoding, overflow.Trace, overflow.OverflowStates, samplingTime)
	}
	return context.Cause(s.ctx)
}

// compileCircuit returns a nil plan if the evaluator should run the remaining behaviors.
func (s *simulator) compileCircuit(encoder *encode.Encoder) (*encode.Encoding, *bitparallel.WalkPlan) {
	encoding, err := encoder.Encode()
	if err != nil {
		return nil, nil
	}
	problem := engine.NewCircuitProblem(encoding.System)
	problem.InitialStates = encoding.InitialStates()
	plan, err := bitparallel.NewWalkPlan(problem, s.model.Host.NewRandom("circuit"))
	if err != nil || plan.InstructionCount() > maxInstructions {
		return nil, nil
	}
	return encoding, plan
}

// circuitRunner runs batches on an encoding of encodedModel, whose store is a fork of the model's.
type circuitRunner struct {
	*simulator
	encodedModel *ir.Model
	encoding     *encode.Encoding
	walker       *bitparallel.Walker
	updateSteps  []int64
}

// runBatch implements batchRunner. Its failure has no cause until confirmCircuitFailure has found it.
func (r *circuitRunner) runBatch(first int64, count int) batchResult {
	clear(r.updateSteps)
	batch := bitparallel.WalkBatch{Source: *r.model.Host.NewRandomSource(uint64(first)), WalkCount: count, MaxSteps: r.task.Bound}
	failure, err := r.walker.Walk(r.ctx, batch, r.updateSteps)
	sys := r.encoding.System
	if failure != nil && sys.Checks[failure.Check].DetectsOverflow() {
		return batchResult{overflow: failure}
	}
	result := batchResult{runs: int64(count), actionSteps: make([]int64, len(r.ActionNames)), err: err}
	for u, steps := range r.updateSteps {
		result.actionSteps[r.nameIndices[sys.Updates[u].Action]] += steps
	}
	if failure == nil {
		return result
	}
	result.failure = &failedBehavior{}
	for i, state := range failure.Trace.States {
		result.failure.steps = append(result.failure.steps, eval.BehaviorStep{State: r.encoding.Decode(state)})
		if i > 0 {
			result.failure.actions = append(result.failure.actions, sys.Updates[failure.Trace.Moves[i].Update].Action)
		}
	}
	result.failure.importStates(r.model.Store.NewImporter(r.encodedModel.Store))
	return result
}

// confirmCircuitFailure replaces s.failure with the one that the evaluator finds along it. The end of the simulation does
// not cancel that.
func (s *simulator) confirmCircuitFailure() (err error) {
	s.failure, err = s.newReplayWalker(context.WithoutCancel(s.ctx)).followPlan(s.failure, 0, 0)
	if s.failure == nil && err == nil {
		return fmt.Errorf("%w: the counterexample of a simulation on the circuit does not replay", engine.ErrInternal)
	}
	return err
}
