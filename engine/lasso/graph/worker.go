package graph

import (
	"cmp"
	"context"
	"slices"

	"bmc/engine"
	"bmc/engine/explicit"
	"bmc/engine/explicit/packing"
	"bmc/engine/interpreter"
	"bmc/internal/bitset"
	"bmc/internal/wordhash"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/symmetry"
	"bmc/tla/temporal"
)

// minBatchSize amortizes the search's cost for each batch.
const minBatchSize = 16

// Run is Search with the evaluator as the source. An evaluation error in Init, Next or a constraint only truncates
// behaviors, because the safety search reports it.
func Run(ctx context.Context, spec *temporal.Spec, task engine.Task) (engine.Outcome[engine.Failure], error) {
	if pass, isDecided, err := ruleOutLassosUnderSymmetry(ctx, spec, task); isDecided || err != nil {
		return engine.Outcome[engine.Failure]{Proved: pass.Proved, FairBehavior: pass.FairBehavior}, err
	}
	packer := packing.NewPacker(len(spec.Model.Vars))
	source := Source{Width: packer.Width(), MinBatchSize: minBatchSize}
	if task.Reduction.GetView() != nil {
		source.KeyWidth = interpreter.GetKeyWidth(packer)
	}
	source.NewWorker = func(l *Labeler) (explicit.Worker, error) { return newWorker(l, packer, nil), nil }
	result, err := Search(ctx, spec, source, task)
	outcome := engine.Outcome[engine.Failure]{Proved: result.Proved, FairBehavior: result.FairBehavior}
	if f := result.Failure; f != nil {
		outcome.Failure = &engine.Failure{Cause: f.Cause, Check: f.Check, Loop: f.Loop, States: packer.UnpackTrace(f.States)}
	}
	return outcome, err
}

// worker expands states with the evaluator and labels their steps, for one goroutine.
type worker struct {
	*Labeler
	spec      *temporal.Spec
	packer    *packing.Packer
	generator *eval.SuccessorGenerator
	atoms     []*eval.Conditions
	// evaluatesSteps is false if the transitions determine every action atom, and no action constraint exists.
	evaluatesSteps bool
	usesSymmetry   bool

	// The state that is being expanded, and its true state atoms.
	current, next eval.State
	stateAtoms    indexSet
	// hasAllTransitions is true if every action could be evaluated, so that the transitions determine the atoms that
	// have a Filter.
	hasAllTransitions bool
	successors        successorList

	// fatalErr is the first error that ends the search, such as an unsupported construct or a cancellation.
	fatalErr error
}

// successorList holds the distinct successors of one state. Several actions may take the same step, and the step's
// label must combine their atoms.
type successorList struct {
	words     []uint64 // the packed states
	atoms     indexSet // the concatenation of the true action atoms of each step
	processes []int    // that of the first transition to each
	slots     []int32  // an open-addressed table of the successors' indices plus one
}

// newWorker returns a worker for the quotient by group, which may be nil.
func newWorker(l *Labeler, packer *packing.Packer, group *symmetry.Group) explicit.Worker {
	g := l.graph
	m := g.spec.Model
	environment, canonicalize := interpreter.PrepareSymmetry(m, packer, group)
	w := &worker{
		Labeler: l, spec: g.spec, packer: packer, generator: eval.New(g.ctx, m, environment).NewSuccessorGenerator(),
		evaluatesSteps: len(m.ActionConstraints) > 0, usesSymmetry: group != nil,
		current: make(eval.State, len(m.Vars)), next: make(eval.State, len(m.Vars)), stateAtoms: bitset.New[int](len(g.spec.Atoms)),
	}
	atomEvaluator := eval.New(g.ctx, m, environment)
	for _, atom := range g.spec.Atoms {
		w.atoms = append(w.atoms, atomEvaluator.Conditions([]ir.Formula{{Expr: atom.Expr}}))
		w.evaluatesSteps = w.evaluatesSteps || atom.IsAction && atom.Filter == nil
	}
	functions := explicit.Worker{Initialize: w.emitInitialStates, Expand: w.expandBatch, Canonicalize: canonicalize}
	if len(m.Constraints) > 0 {
		functions.Check = w.checkBatch
	}
	if view := g.task.Reduction.GetView(); view != nil {
		functions.ComputeKeys = interpreter.NewKeyEvaluator(g.ctx, m, packer, view, nil).ComputeKeys
	}
	return functions
}

// recordFatalError makes err end the search, unless it is nil or an evaluation error. Under symmetry it does so even
// for that, which may be spurious.
func (w *worker) recordFatalError(err error) {
	if err != nil && w.fatalErr == nil && (w.usesSymmetry || !eval.IsError(err)) {
		w.fatalErr = err
	}
}

// emitInitialStates implements explicit.Worker.Initialize.
func (w *worker) emitInitialStates(b *explicit.Batch) error {
	w.recordFatalError(w.generator.InitialStates(nil, func(state eval.State) bool {
		words, sources := b.Reserve(1)
		w.packer.Pack(words, state)
		sources[0] = 0
		return !b.IsStopped()
	}))
	return w.fatalErr
}

// checkBatch implements explicit.Worker.Check. It drops the states outside the constraints.
func (w *worker) checkBatch(b *explicit.Batch) error {
	for i := 0; i < b.Len() && w.fatalErr == nil && !b.IsStopped(); i++ {
		w.packer.Unpack(w.current, b.State(i))
		isExpandable, err := w.generator.IsExpandable(w.current, b.Depth)
		w.recordFatalError(err)
		if !isExpandable {
			b.Drop(i)
		}
	}
	return w.fatalErr
}

// expandBatch implements explicit.Worker.Expand. At the bound it only labels the stuttering steps.
func (w *worker) expandBatch(b *explicit.Batch) error {
	stutterLabels := w.GetStutterLabels(b)
	for i := 0; i < b.Len() && w.fatalErr == nil && !b.IsStopped(); i++ {
		w.packer.Unpack(w.current, b.State(i))
		w.collectSuccessors(b.State(i), b.Depth)
		failedProperty, err := w.evaluateAtoms(w.stateAtoms, nil)
		w.recordFatalError(err)
		stutterLabels[i] = w.getLabel(labelInfo{w.stateAtoms, 0, failedProperty})
		if failedProperty == noProperty && !b.IsLastLevel {
			for successor := range w.successors.processes {
				w.emitStep(b, i, successor)
			}
		} else if failedProperty != noProperty && !w.hasAllTransitions {
			// The error in Next is the likely cause, and the safety search reports it.
			stutterLabels[i] = unlabeled
		}
	}
	return cmp.Or(w.fatalErr, w.Err(), w.packer.Err())
}

// collectSuccessors sets w.successors for w.current, which is packed in words, and sets the atoms that follow from its
// transitions.
func (w *worker) collectSuccessors(words []uint64, depth int) {
	transitions, errs := w.generator.ListTransitions(w.current, depth)
	for _, err := range errs {
		w.recordFatalError(err)
	}
	w.hasAllTransitions = len(errs) == 0
	slotCount := 4
	for slotCount < 2*len(transitions) {
		slotCount *= 2
	}
	s := &w.successors
	*s = successorList{s.words[:0], s.atoms[:0], s.processes[:0], append(s.slots[:0], make([]int32, slotCount)...)}
	clear(w.stateAtoms)
	for _, transition := range transitions {
		if transition.Stutters(w.current) {
			continue
		}
		target, stepAtoms := w.getSuccessor(w.addSuccessor(words, transition))
		if !w.hasAllTransitions {
			continue
		}
		for _, index := range w.atomsByAction[transition.Action] {
			atom := &w.spec.Atoms[index]
			if slices.ContainsFunc(atom.Filter.Vars, func(variable int) bool { return packing.DiffersIn(words, target, variable) }) {
				stepAtoms.Add(index)
				w.stateAtoms.Add(atom.ImpliedAtom)
			}
		}
	}
}

// addSuccessor returns the index in w.successors of the transition's target, and adds it if it is new.
func (w *worker) addSuccessor(source []uint64, transition eval.Transition) int {
	s := &w.successors
	words := slices.Grow(s.words, len(source))[:len(s.words)+len(source)]
	target := words[len(s.words):]
	w.packer.PackSuccessor(target, source, transition)
	for probe := int(wordhash.Sum(target) >> 33); ; probe++ {
		slot := &s.slots[probe&(len(s.slots)-1)]
		if *slot == 0 {
			s.words, s.processes = words, append(s.processes, w.processes[transition.Action])
			s.atoms = append(s.atoms, make(indexSet, len(w.stateAtoms))...)
			*slot = int32(len(s.processes))
			return len(s.processes) - 1
		}
		if known, _ := w.getSuccessor(int(*slot - 1)); slices.Equal(known, target) {
			return int(*slot - 1)
		}
	}
}

func (w *worker) getSuccessor(index int) (words []uint64, stepAtoms indexSet) {
	width, atomWords := w.packer.Width(), len(w.stateAtoms)
	return w.successors.words[index*width:][:width], w.successors.atoms[index*atomWords:][:atomWords]
}

// evaluateAtoms adds the true state atoms to trueAtoms or, if next is not nil, the true action atoms. It stops at the
// first error, and returns that atom's property.
func (w *worker) evaluateAtoms(trueAtoms indexSet, next eval.State) (failedProperty int, err error) {
	for i := range w.spec.Atoms {
		atom := &w.spec.Atoms[i]
		if atom.IsAction != (next != nil) || atom.Filter != nil && w.hasAllTransitions || atom.ImpliedAtom >= 0 && !trueAtoms.Has(atom.ImpliedAtom) {
			continue
		}
		failedIndex, err := w.atoms[i].FindFirstFailure(w.current, next, 0)
		if err != nil {
			return atom.Property, err
		}
		if failedIndex < 0 {
			trueAtoms.Add(i)
		}
	}
	return noProperty, nil
}

// emitStep emits the labeled step from w.current, which is the batch's state source, to one of w.successors, if the
// action constraints allow it. The builder discards the step, with any atom error, if its target is dropped.
func (w *worker) emitStep(b *explicit.Batch, source, successor int) {
	target, stepAtoms := w.getSuccessor(successor)
	stepAtoms.Union(w.stateAtoms)
	info := labelInfo{stepAtoms, w.successors.processes[successor], noProperty}
	if w.evaluatesSteps || !w.hasAllTransitions {
		w.packer.Unpack(w.next, target)
		isAllowed, err := w.generator.AllowsStep(w.current, w.next, b.Depth)
		w.recordFatalError(err)
		if !isAllowed {
			return
		}
		info.failedProperty, err = w.evaluateAtoms(stepAtoms, w.next)
		if err != nil {
			// An atom need not be computable on a step that leaves the state constraints.
			isExpandable, constraintErr := w.generator.IsExpandable(w.next, b.Depth+1)
			w.recordFatalError(constraintErr)
			if isExpandable || w.graph.ctx.Err() != nil {
				w.recordFatalError(err)
			}
		}
	}
	targets, sources := b.ReserveLabeled(1, uint32(w.getLabel(info)))
	copy(targets, target)
	sources[0] = uint32(source)
}
