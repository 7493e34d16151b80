package bitparallel

import (
	"context"
	"errors"
	"slices"

	"bmc/circuit"
	"bmc/engine"
	"bmc/engine/explicit"
	"bmc/engine/explicit/storage"
	"bmc/engine/lasso/graph"
	"bmc/tla/temporal"
)

// SearchLassos searches the state graph of problem for a shortest lasso that violates problem.Liveness. It reports a
// domain overflow as Run does, even if a shorter lasso exists. Under problem.Action it returns a lasso without
// states if it cannot rule one out.
func SearchLassos(ctx context.Context, problem *engine.CircuitProblem, task engine.Task) (outcome engine.Outcome[engine.CircuitFailure], err error) {
	p, err := newLassoPlan(ctx, problem.System, problem.Liveness.Atoms)
	if err != nil {
		return outcome, err
	}
	reduction, err := newReduction(&p.packing, problem, false)
	if err != nil {
		return outcome, err
	}
	memory := storage.Reservation{Budget: task.Memory}
	defer memory.Release()
	if err := memory.Add(p.codeBytes()); err != nil {
		return outcome, err
	}
	var overflows overflowSampler
	source := graph.Source{Width: p.width, MinBatchSize: laneCount, HasParallelSteps: true, IsFast: true}
	source.NewWorker = func(labeler *graph.Labeler) (explicit.Worker, error) {
		w := newLassoWorker(p, labeler, &overflows)
		return explicit.Worker{Initialize: p.newInitializer(problem), Check: w.checkBatch, Expand: w.expandBatch}, memory.Add(p.registerBytes())
	}
	if canonical := reduction.canonical; canonical != nil {
		newWorker := source.NewWorker
		source.IsQuotient, source.MinFlushSize = true, laneCount
		source.NewWorker = func(labeler *graph.Labeler) (explicit.Worker, error) {
			worker, err := newWorker(labeler)
			worker.Canonicalize = canonical.newCanonicalizer()
			return worker, err
		}
	}
	result, err := graph.Search(ctx, problem.Liveness, source, task)
	if errors.Is(err, graph.ErrPossibleLasso) {
		outcome.Failure = &engine.CircuitFailure{IsLasso: true}
		return outcome, nil
	}
	if overflow, ok := errors.AsType[*graph.WorkerFailure](err); ok {
		outcome.Failure = p.decodeFailure(&overflow.Failure, &overflows)
		return outcome, nil
	}
	outcome.Proved, outcome.FairBehavior = result.Proved, result.FairBehavior
	if f := result.Failure; f != nil {
		outcome.Failure = &engine.CircuitFailure{Check: f.Check, Trace: p.decodeTrace(f.States), IsLasso: true, Loop: f.Loop}
	}
	return outcome, err
}

// lassoPlan is a plan without sleep sets, which omit steps, and with programs for the atoms.
type lassoPlan struct {
	*plan
	// stateAtoms computes the state predicates. stemSteps and loopSteps extend stepProgram: with the actions that do
	// not have IsLoopOnly, and with all actions. Each is nil if it has nothing to compute.
	stateAtoms           atomProgram
	stemSteps, loopSteps *atomProgram
}

// atomProgram is a program whose outputs from firstRow on are one tile for each of words. Row i of the tile for word w is
// atom 64*w+i.
type atomProgram struct {
	*program
	firstRow int
	words    []int
}

func newLassoPlan(ctx context.Context, sys *circuit.System, atoms []temporal.Atom) (*lassoPlan, error) {
	planner := newPlanner(sys, false)
	if err := planner.compilePrograms(ctx); err != nil {
		return nil, err
	}
	var errs []error
	compileAtoms := func(outputs []output, isSelected func(temporal.Atom) bool) atomProgram {
		literals := make([]circuit.Lit, len(atoms))
		for i, atom := range atoms {
			if isSelected(atom) {
				literals[i] = planner.literals.translate(sys.Observed[i])
			}
		}
		compiled, err := planner.compileAtomProgram(outputs, literals)
		errs = append(errs, err)
		return compiled
	}
	compileSteps := func(isSelected func(temporal.Atom) bool) *atomProgram {
		compiled := compileAtoms(planner.stepOutputs, isSelected)
		if planner.stepProgram == nil && len(compiled.words) == 0 {
			return nil
		}
		return &compiled
	}
	p := &lassoPlan{
		plan:       planner.plan,
		stateAtoms: compileAtoms(nil, func(a temporal.Atom) bool { return !a.IsAction }),
		stemSteps:  compileSteps(func(a temporal.Atom) bool { return a.IsAction && !a.IsLoopOnly }),
		loopSteps:  compileSteps(func(a temporal.Atom) bool { return a.IsAction }),
	}
	// The workers' step programs replace it.
	p.stepProgram = nil
	return p, errors.Join(errs...)
}

// compileAtomProgram compiles the outputs, followed by a tile for each 64 atoms that are not all false.
func (p *planner) compileAtomProgram(outputs []output, atoms []circuit.Lit) (compiled atomProgram, err error) {
	outputs, compiled.firstRow = slices.Clone(outputs), 1+len(p.sys.Checks)
	for word := 0; 64*word < len(atoms); word++ {
		var rows [64]circuit.Lit
		copy(rows[:], atoms[64*word:])
		if slices.Max(rows[:]) == circuit.False {
			continue
		}
		for i, atom := range rows {
			outputs = append(outputs, p.newMaskedOutput(compiled.firstRow+64*len(compiled.words)+i, atom))
		}
		compiled.words = append(compiled.words, word)
	}
	compiled.program, err = compileProgram(p.aig, outputs, 0)
	p.atomPrograms = append(p.atomPrograms, compiled.program)
	return compiled, err
}

// addAtoms adds the atoms that m has computed for each lane to the lane's label. m must run p.
func (p *atomProgram) addAtoms(m *machine, labeler *graph.Labeler, labels []graph.Label) {
	for i, word := range p.words {
		t := (*tile)(m.registers[m.firstOutput+p.firstRow+64*i:])
		transpose(t)
		for lane, atoms := range t.words()[:len(labels)] {
			labels[lane] = labeler.AddAtoms(labels[lane], word, atoms)
		}
	}
}
