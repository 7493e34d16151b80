package interpreter

import (
	"cmp"
	"errors"
	"slices"

	"bmc/engine"
	"bmc/engine/explicit"
	"bmc/tla/coverpoint"
	"bmc/tla/eval"
	"bmc/tla/ir"
)

// worker checks and expands states for one goroutine.
type worker struct {
	searchConfig
	evaluator    *eval.Evaluator
	generator    *eval.SuccessorGenerator
	observer     *coverpoint.Observer
	canonicalize func(states []uint64) error // nil without a verified symmetry

	initialChecks, stateChecks, stepChecks *eval.CheckList

	current, next eval.State
	words         []uint64
	// fatalErr is the first error that ends the search: an unsupported construct, or a cancellation.
	fatalErr error
}

func (c searchConfig) newWorker() *worker {
	newState := func() eval.State { return make(eval.State, len(c.model.Vars)) }
	w := &worker{searchConfig: c, current: newState(), next: newState(), words: make([]uint64, c.packer.Width())}
	environment, canonicalize := PrepareSymmetry(c.model, c.packer, c.group)
	environment.Output, w.canonicalize = c.task.Output, canonicalize
	w.evaluator = eval.New(c.ctx, c.model, environment)
	w.generator = w.evaluator.NewSuccessorGenerator()
	w.observer = c.task.Coverage.NewObserver(c.ctx, c.model)
	w.stateChecks, w.stepChecks = w.evaluator.SelectChecks(ir.EveryState), w.evaluator.SelectChecks(ir.EveryStep)
	w.initialChecks = w.evaluator.SelectChecks(ir.EveryState, ir.InitialState)
	if w.initialChecks.Len() == w.stateChecks.Len() {
		w.initialChecks = w.stateChecks // so that they share their compiled code and memos
	}
	return w
}

// classifyError returns the evaluation error in err, or nil. It records any other error in w.fatalErr.
func (w *worker) classifyError(err error) *eval.Error {
	if err == nil {
		return nil
	}
	evalErr, ok := errors.AsType[*eval.Error](err)
	if !ok && w.fatalErr == nil {
		w.fatalErr = err
	}
	return evalErr
}

func (w *worker) newReason(cause engine.Cause, check int) explicit.Reason {
	return explicit.Reason{Rank: engine.Rank(w.model, cause, check), Cause: cause, Check: check}
}

// findFailure returns the first of the checks that fails.
func (w *worker) findFailure(checks *eval.CheckList, current, next eval.State, depth int) (reason explicit.Reason, hasFailed bool) {
	i, err := checks.FindFailedCheck(current, next, depth)
	if i < 0 {
		return explicit.Reason{}, false
	}
	if w.classifyError(err) != nil {
		return w.newReason(engine.CheckError, i), true
	}
	return w.newReason(engine.Violation, i), true
}

// emitInitialStates implements explicit.Worker.Initialize.
func (w *worker) emitInitialStates(b *explicit.Batch) error {
	hasState := false
	err := w.generator.InitialStates(nil, func(state eval.State) bool {
		hasState = true
		w.packer.Pack(w.words, state)
		b.Emit(0, w.words)
		return !b.IsStopped()
	})
	if evalErr := w.classifyError(err); evalErr != nil {
		b.Abort(0, nil, w.newReason(engine.ClassifyStepError(evalErr), 0))
	} else if err == nil && !hasState {
		return engine.ErrNoInitialState
	}
	return cmp.Or(w.fatalErr, w.packer.Err())
}

// checkBatch implements explicit.Worker.Check. It evaluates the state constraints and the invariants.
func (w *worker) checkBatch(b *explicit.Batch) error {
	invariants := w.stateChecks
	if b.Depth == 0 {
		invariants = w.initialChecks
	}
	isDepthSafe := b.Depth <= w.task.Depths.SafeDepth()
	for i := 0; i < b.Len() && w.fatalErr == nil && !b.IsStopped(); i++ {
		isExpandable, reason, hasFailed := w.checkState(b.State(i), b.Depth, invariants, isDepthSafe)
		if hasFailed {
			b.Fail(i, reason)
		}
		if !isExpandable {
			b.Drop(i)
		}
	}
	return w.fatalErr
}

// checkState unpacks words into w.current, and evaluates the state constraints and, unless isDepthSafe, the invariants.
func (w *worker) checkState(words []uint64, depth int, invariants *eval.CheckList, isDepthSafe bool) (isExpandable bool, reason explicit.Reason, hasFailed bool) {
	w.packer.Unpack(w.current, words)
	w.observer.ObserveState(w.current, depth)
	isExpandable, err := w.generator.IsExpandable(w.current, depth)
	if w.classifyError(err) != nil {
		return false, w.newReason(engine.ConstraintError, 0), true
	}
	if !isDepthSafe {
		reason, hasFailed = w.findFailure(invariants, w.current, nil, depth)
	}
	return isExpandable, reason, hasFailed
}

// expandBatch implements explicit.Worker.Expand. At the bound it only tests for deadlock.
func (w *worker) expandBatch(b *explicit.Batch) error {
	if b.IsLastLevel && b.Depth <= w.task.Depths.SafeDepth() {
		return nil
	}
	for i := 0; i < b.Len() && w.fatalErr == nil && !b.IsStopped(); i++ {
		w.packer.Unpack(w.current, b.State(i))
		var isDeadlocked bool
		if b.IsLastLevel {
			isDeadlocked, w.fatalErr = w.generator.IsDeadlocked(w.current, b.Depth)
		} else {
			isDeadlocked = w.expandState(b, i)
		}
		if isDeadlocked && w.model.Deadlock {
			b.Fail(i, w.newReason(engine.Deadlock, 0))
		}
	}
	return cmp.Or(w.fatalErr, w.packer.Err())
}

// expandState emits the successors of w.current, which is the batch's state source.
func (w *worker) expandState(b *explicit.Batch, source int) (isDeadlocked bool) {
	transitions, errs := w.generator.ListTransitions(w.current, b.Depth)
	for _, err := range errs {
		if evalErr := w.classifyError(err); evalErr != nil {
			b.FailStep(source, nil, w.newReason(engine.ClassifyStepError(evalErr), 0))
		}
	}
	w.observer.ObserveTransitions(w.current, b.Depth, transitions)
	// Under symmetry an error may be spurious, and must not hide a deadlock.
	isDeadlocked = len(transitions) == 0 && (len(errs) == 0 || w.group != nil)
	words := b.State(source)
	if len(w.model.ActionConstraints) > 0 || w.stepChecks.Len() > 0 && b.Depth >= w.task.Depths.SafeDepth() {
		for _, transition := range transitions {
			transition.Apply(w.next, w.current)
			w.packer.PackSuccessor(w.words, words, transition)
			if w.checkStep(b, source) {
				b.Emit(source, w.words)
			}
		}
		return isDeadlocked
	}
	transitions = slices.DeleteFunc(transitions, func(t eval.Transition) bool { return t.Stutters(w.current) })
	targets, sources := b.Reserve(len(transitions))
	for i, transition := range transitions {
		w.packer.PackSuccessor(targets[i*len(words):][:len(words)], words, transition)
		sources[i] = uint32(source)
	}
	return isDeadlocked
}

// checkStep checks the step from w.current to w.next, which is packed in w.words, and reports whether the action
// constraints allow it. If they do not, the search never receives w.next, so its invariants are checked here.
func (w *worker) checkStep(b *explicit.Batch, source int) bool {
	isAllowed, err := w.generator.AllowsStep(w.current, w.next, b.Depth)
	if reason, hasFailed := w.findFailure(w.stepChecks, w.current, w.next, b.Depth); hasFailed {
		b.FailStep(source, w.words, reason)
	}
	if isAllowed {
		return true
	}
	w.observer.ObserveState(w.next, b.Depth+1)
	if w.classifyError(err) != nil {
		b.FailStep(source, w.words, w.newReason(engine.ConstraintError, 0))
	} else if reason, hasFailed := w.findFailure(w.stateChecks, w.next, nil, b.Depth+1); hasFailed {
		b.FailStep(source, w.words, reason)
	}
	return false
}
