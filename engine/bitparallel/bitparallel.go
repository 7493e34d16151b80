// Package bitparallel is the exact breadth-first search of a circuit.System.
//
// States are stored packed, with each one-hot group encoded in binary. A batch of states is transposed, so that a
// vector holds one bit of every state and one instruction evaluates a gate for the whole batch. The bits that an update
// writes are transposed back, and patched into copies of the states that satisfy its guard.
package bitparallel

import (
	"context"
	"errors"

	"bmc/engine"
	"bmc/engine/explicit"
	"bmc/engine/explicit/storage"
)

// maxRepeatedCheckSize is the number of instructions up to which checking a state costs less than detecting that it is a
// duplicate.
const maxRepeatedCheckSize = 1 << 15

// minOmittingSize is a level whose expansion takes about a twentieth of a second.
const minOmittingSize = 1 << 18

// Run searches from problem.InitialStates, which may contain duplicates. The system must have no integer variables, and
// its updates no inputs. A domain overflow is reported immediately, even if a check of higher precedence fails at the
// same depth. In a portfolio, it may also be reported before smaller depths are complete.
func Run(ctx context.Context, problem *engine.CircuitProblem, task engine.Task) (engine.Outcome[engine.CircuitFailure], error) {
	p, err := newPlan(ctx, problem.System, !isReduced(problem))
	if err != nil {
		return engine.Outcome[engine.CircuitFailure]{}, err
	}
	reduction, err := newReduction(&p.packing, problem, task.Reduction.HasTrustedEntries())
	if err != nil {
		return engine.Outcome[engine.CircuitFailure]{}, err
	}
	memory := storage.Reservation{Budget: task.Memory}
	defer memory.Release()
	if err := memory.Add(p.codeBytes()); err != nil {
		return engine.Outcome[engine.CircuitFailure]{}, err
	}
	var overflows overflowSampler
	beam := beamSearcher{ctx, p, problem, task, firstBeamLevelSize}
	space := explicit.Space{
		Width: p.width, MinBatchSize: laneCount, MinOmittingSize: minOmittingSize, HasLabels: p.awakeUpdates != nil,
		IsRestartable: true, Name: "circuit", ComputeFingerprint: func() []byte { return computeFingerprint(problem, p, reduction) },
		NewWorker: func() (explicit.Worker, error) {
			if err := memory.Add(p.registerBytes()); err != nil {
				return explicit.Worker{}, err
			}
			w := newWorker(p, &overflows)
			w.coverage = task.Coverage
			functions := explicit.Worker{Initialize: p.newInitializer(problem), Check: w.checkBatch, Expand: w.expandBatch}
			if len(p.stateProgram.code) <= maxRepeatedCheckSize {
				functions.CheckTargets = w.checkTargets
			}
			if task.InPortfolio && problem.ExpectsOverflow && task.DiskMode != engine.OnDisk {
				functions.Expand = beam.wrapExpand(functions.Expand)
			}
			return functions, nil
		},
	}
	reduction.applyTo(&space)
	result, err := explicit.Run(ctx, space, task)
	if overflow, ok := errors.AsType[*beamOverflow](err); ok {
		return engine.Outcome[engine.CircuitFailure]{Failure: overflow.failure}, nil
	}
	if !reduction.countsStates {
		result.Levels = nil
	}
	if err == nil && result.Failure == nil {
		// An update that is asleep in a state is also enabled in the parent of that state, so sleep sets hide no action.
		task.Coverage.MarkActionsComplete(task.GetCompleteDepth(result.Proved))
	}
	outcome := engine.Outcome[engine.CircuitFailure]{Proved: result.Proved, Levels: result.Levels}
	if result.Failure != nil {
		outcome.Failure = p.decodeFailure(result.Failure, &overflows)
	}
	return outcome, err
}

// newInitializer returns the explicit.Worker.Initialize of problem.
func (p *plan) newInitializer(problem *engine.CircuitProblem) func(*explicit.Batch) error {
	return func(b *explicit.Batch) error {
		words := make([]uint64, p.width)
		for state := range problem.InitialStates {
			p.pack(words, state)
			b.Emit(0, words)
			if b.IsStopped() {
				break
			}
		}
		return nil
	}
}
