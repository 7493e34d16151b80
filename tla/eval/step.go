package eval

import (
	"errors"
	"slices"

	"bmc/tla/ir"
	"bmc/tla/value"
)

// step is a compiled part of Init or of an action, together with its continuation. run calls the continuation once for
// each way in which the part holds, and returns false if the enumeration must stop.
type step struct{ run func() bool }

// compileStepLazily returns a step that compiles x, with the continuation then, on its first run.
func (sc scope) compileStepLazily(x *ir.Expr, then *step) *step {
	s := &step{}
	s.run = func() bool {
		s.run = sc.compileStep(x, then)
		return s.run()
	}
	return s
}

// compileStep compiles a step that is about to run.
func (sc scope) compileStep(x *ir.Expr, then *step) func() bool {
	sc = sc.addNesting(x, 1)
	if sc.mayAssign(x) {
		return sc.compileStructured(x, then)
	}
	return sc.compileGuard(x, then)
}

// mayAssign reports whether x could assign a variable.
func (sc scope) mayAssign(x *ir.Expr) bool {
	level := sc.getDependencies(x).level
	return level >= ir.ActionLevel || level == ir.StateLevel && sc.now == sc.target
}

// newTestStep returns a step that runs then if the condition c holds.
func newTestStep(c *code, then *step) func() bool {
	return func() bool { return !c.asBool(c.get()) || then.run() }
}

// mayBranch reports whether TLC may reach a \/ or a quantifier as it descends into x. It returns true if x is deeper
// than levels.
func (sc scope) mayBranch(x *ir.Expr, levels int) bool {
	switch {
	case !isEnumeratedStructurally(x):
		return false
	case levels == 0 || x.Op == ir.Or || x.Op == ir.Exists || x.Op == ir.Forall || x.Op == ir.CallLocal:
		return true
	case x.Op == ir.Call && sc.mayBranch(x.Def.Body, levels-1):
		return true
	case x.Op == ir.LocalRef:
		// A parameter of a definition that has not been inlined has no binding; its argument is checked at the call.
		b := sc.lookupLocal(x.Local)
		return b.cell == nil && sc.enterBinding(b).mayBranch(b.expr, levels-1)
	}
	return slices.ContainsFunc(x.Args, func(arg *ir.Expr) bool { return arg.Op == ir.Operator || sc.mayBranch(arg, levels-1) })
}

// compileGuard compiles a condition that assigns nothing. TLC enumerates each of its branches, but they all lead to the
// same states, so it suffices to check that none fails and one holds. The branches are run separately only after an
// error.
func (sc scope) compileGuard(x *ir.Expr, then *step) func() bool {
	if !sc.mayBranch(x, 8) {
		return newTestStep(sc.asOperand().compile(x), then)
	}
	probing := sc
	probing.exhaustive = true
	e, target, probe, plain := sc.Evaluator, sc.target, probing.compileLazily(x), newTestStep(sc.asOperand().compileLazily(x), then)
	var perBranch func() bool
	return func() bool {
		if target.isComplete() {
			return plain()
		}
		if e.choose == nil {
			var holds bool
			err := e.try(func() { holds = probe.getBool() })
			if err == nil {
				return !holds || then.run()
			}
			if unsupported, ok := errors.AsType[*UnsupportedError](err); ok && len(unsupported.Chain) == maxCallChain {
				panic(evalPanic{err}) // retrying per branch would repeat the deep failure at every level
			}
			probe.poll()
		}
		if perBranch == nil {
			perBranch = sc.compileStructured(x, then)
		}
		return perBranch()
	}
}

// compileStructured compiles x as a step according to its operator.
func (sc scope) compileStructured(x *ir.Expr, then *step) func() bool {
	switch x.Op {
	case ir.And:
		if len(x.Args) == 0 {
			return then.lateBoundRun()
		}
		sc = sc.addNesting(x, len(x.Args)/levelsPerCall) // each conjunct runs the next, in a small frame
		for _, arg := range slices.Backward(x.Args[1:]) {
			then = sc.compileStepLazily(arg, then)
		}
		return sc.compileStep(x.Args[0], then)
	case ir.Or:
		return sc.whileAssigning(x, then, sc.compileDisjunction(x, then))
	case ir.Exists:
		return sc.whileAssigning(x, then, sc.compileExistential(x, then))
	case ir.Forall:
		return sc.whileAssigning(x, then, sc.probeOnceAssigned(x, then, sc.compileUniversal(x, then)))
	case ir.If, ir.Case:
		conditions, results := sc.splitArms(x)
		p, steps := sc.newLocation(x), sc.compileSteps(results, then)
		return func() bool { return steps[p.selectArm(conditions, len(steps))].run() }
	case ir.Implies:
		condition, consequent := sc.asOperand().compile(x.Args[0]), sc.compileStepLazily(x.Args[1], then)
		return func() bool {
			if condition.getBool() {
				return consequent.run()
			}
			return then.run()
		}
	case ir.Equal, ir.In, ir.Subseteq:
		if i, ok := sc.getAssignedIndex(x.Args[0]); ok {
			return sc.compileAssignment(x, i, then)
		}
	case ir.Apply:
		if inner, f, ok := sc.resolvePointwise(x.Args[0]); ok && inner.mayAssign(f) {
			return inner.compilePointStep(f, sc.asOperand().compile(x.Args[1]), then)
		}
	case ir.Unchanged:
		return sc.compileUnchangedStep(x, x.Args[0], then)
	case ir.Compose:
		return sc.compileCompositionStep(x, func(second scope) *step { return second.compileStepLazily(x.Args[1], then) })
	}
	if run := sc.compileOpenCondition(x, then); run != nil {
		return run
	}
	if inner, ok := sc.expand(x); ok {
		return inner.withActivation(inner.compileStep(inner.expr, then))
	}
	return newTestStep(sc.asOperand().compile(x), then)
}

// lateBoundRun returns a function that calls s.run, which changes when s is compiled.
func (s *step) lateBoundRun() func() bool { return func() bool { return s.run() } }

// withActivation wraps run so that it starts a new activation of the expansion.
func (x expansion) withActivation(run func() bool) func() bool {
	e, activationStamp := x.Evaluator, x.activationStamp
	if activationStamp == nil {
		return run
	}
	return func() bool {
		*activationStamp = e.nextStamp()
		return run()
	}
}

func (sc scope) compileSteps(xs []*ir.Expr, then *step) []*step {
	steps := make([]*step, len(xs))
	for i, x := range xs {
		steps[i] = sc.compileStepLazily(x, then)
	}
	return steps
}

// whileAssigning makes x a plain condition once every variable has a value.
func (sc scope) whileAssigning(x *ir.Expr, then *step, branching func() bool) func() bool {
	target, plain := sc.target, newTestStep(sc.asOperand().compileLazily(x), then)
	return func() bool {
		if target.isComplete() {
			return plain()
		}
		return branching()
	}
}

func (sc scope) compileDisjunction(x *ir.Expr, then *step) func() bool {
	p, steps := sc.newLocation(x), sc.compileSteps(x.Args, then)
	return func() bool {
		for _, s := range steps {
			p.tick()
			if !s.run() {
				return false
			}
		}
		return true
	}
}

// compileExistential enumerates the elements in TLC's order, in which the first bound changes fastest.
func (sc scope) compileExistential(x *ir.Expr, then *step) func() bool {
	inner, binders := sc.bind(x)
	loop := inner.compileStepLazily(x.Args[0], then).lateBoundRun()
	for i, b := range binders {
		body := loop
		b.isChoice = true
		loop = func() bool { return b.forEach(sc.restrictChoices(x.Bounds[i].Set, *b.elements), body) }
	}
	evaluateSets := sc.compileChoiceSets(x, binders)
	return func() bool {
		evaluateSets()
		return loop()
	}
}

// compileChoiceSets returns a function that evaluates the sets of the \E x, without the subsets that its body discards.
func (sc scope) compileChoiceSets(x *ir.Expr, all binders) func() {
	e, filteredSubsets := sc.Evaluator, sc.compileFilteredSubsets(x)
	if filteredSubsets == nil {
		return all.evaluate
	}
	return func() {
		all.evaluate()
		// If the filter fails on an element, the unfiltered loop raises that error in TLC's order.
		_ = e.tryEval(func() { *all[0].elements = filteredSubsets.get() })
	}
}

// restrictChoices returns the subset of elements, the value of set, that the Chooser selects.
func (sc *scope) restrictChoices(set *ir.Expr, elements value.Value) value.Value {
	if sc.choose == nil || sc.target != sc.to {
		return elements
	}
	tried, ok := sc.choose(set, elements)
	if !ok {
		return elements
	}
	p := sc.newLocation(set)
	return sc.store.Set(slices.DeleteFunc(slices.Clone(tried), func(v value.Value) bool { return !p.isMember(v, elements) }))
}

// compileUniversal compiles \A as the conjunction of its body for each combination of elements. The body is reentered
// from its own continuation, so its cells are saved for its remaining branches.
func (sc scope) compileUniversal(x *ir.Expr, then *step) func() bool {
	sc.frame = &frame{outer: sc.frame}
	inner, binders := sc.bind(x)
	e, p, frame := sc.Evaluator, sc.newLocation(x), sc.frame
	// The remaining combinations are on the stack, from index position to index end.
	position, end := sc.newCell(), sc.newCell()
	list := binders.compileActionLoop(func() bool {
		for _, b := range binders {
			p.collect(int(*position), *b.cell)
		}
		return true
	})
	rest := &step{}
	body := inner.compileStepLazily(x.Args[0], rest)
	rest.run = func() bool {
		if *position == *end {
			return then.run()
		}
		p.enterCalls(1)
		saved := e.save(frame)
		for _, b := range binders {
			b.bind(e.stack[*position])
			*position++
		}
		more := body.run()
		e.restore(frame, saved)
		e.depth--
		return more
	}
	return func() bool {
		base := len(e.stack)
		*position = value.Value(base)
		list()
		for _, b := range binders {
			p.requireSymmetric(*b.elements)
		}
		*end = value.Value(len(e.stack))
		more := rest.run()
		e.stack = e.stack[:base]
		return more
	}
}

// compileStateEnumeration compiles Init or an action so that it calls yield for each complete state. subject and prime
// are used in the error message for an incomplete state.
func (sc scope) compileStateEnumeration(x *ir.Expr, subject, prime string, yield func() bool) *step {
	e, p := sc.Evaluator, sc.newLocation(x)
	sc.target = e.to
	return sc.compileStepLazily(x, &step{func() bool {
		if e.to.unassignedCount > 0 {
			p.failUnassigned(subject, prime)
		}
		p.requireSortableState(prime)
		e.baselineBytes = 0 // the values of a yielded state do not count towards growthLimit
		return yield()
	}})
}

// newSuccessStep returns the final step of a search for one solution of an action. It sets *found.
func (e *Evaluator) newSuccessStep(found *bool) *step {
	return &step{func() bool {
		*found = true
		return e.IsPermuted != nil
	}}
}

// runUnassigned runs s with all variables of target unassigned, and then restores their values.
func (e *Evaluator) runUnassigned(target *stateBuffer, s *step) bool {
	base, unassignedCount := len(e.stack), target.unassignedCount
	e.stack = append(e.stack, target.values...)
	target.load(nil)
	e.assignmentVersion++
	more := s.run()
	target.load(e.pop(base))
	target.unassignedCount = unassignedCount
	e.assignmentVersion++
	return more
}

// compileCompositionStep compiles a step that runs the first action of x into an intermediate state, and from that
// state the step that second returns.
func (sc scope) compileCompositionStep(x *ir.Expr, second func(scope) *step) func() bool {
	vars := sc.vars
	if sc.next != nil {
		vars = sc.next.vars
	}
	middle, before, after := newStateBuffer(vars, nextReads), sc, sc
	before.next, before.target, after.now = middle, middle, middle
	first := before.compileStepLazily(x.Args[0], second(after))
	return func() bool { return sc.runUnassigned(middle, first) }
}

// compileComposition compiles the value of an action composition between two given states.
func (sc scope) compileComposition(x *ir.Expr) *code {
	var found bool
	search := sc.compileCompositionStep(x, func(second scope) *step {
		return &step{newTestStep(second.compileLazily(x.Args[1]), sc.newSuccessStep(&found))}
	})
	return sc.newCode(x).setRun(func() value.Value {
		found = false
		search()
		return value.Bool(found)
	})
}
