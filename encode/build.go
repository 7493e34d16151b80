package encode

import (
	"cmp"
	"slices"

	"bmc/circuit"
	"bmc/encode/layout"
	"bmc/encode/symbolic"
	"bmc/tla/ir"
)

// builder builds one Encoding.
type builder struct {
	*translator
	encoder   *Encoder
	encoding  *Encoding
	now, next *frame
	// deadlocked is the condition that no action is enabled or fails. deadlockOverflow is the condition that an
	// overflow makes deadlocked unreliable.
	deadlocked, deadlockOverflow symbolic.Lit
}

// Work limits for expanding choices: the minimum for one action, and the total that is divided among all actions.
const (
	minActionWork            = 30_000
	totalActionWork          = 1_500_000
	workPerKeyPair           = 8
	maxDeadlockWorkDoublings = 2
)

// build encodes the model under the current shapes.
func (e *Encoder) build() (encoding *Encoding, err error) {
	a := symbolic.New(e.model.Store, e.workBudget.WaitUntilRunnable)
	a.Integers, a.WideningLevel, a.Budget = e.options.Integers, e.limitScale, e.options.Budget
	e.closeShapes()
	if e.group != nil && !e.shapes.IsCanonical() {
		return nil, errNotPermutable
	}
	if err := e.workBudget.WaitUntilRunnable(); err != nil {
		return nil, err
	}
	evaluator := cmp.Or(e.checkingEvaluator, e.evaluator)
	a.IsPermuted = evaluator.IsPermuted
	b := &builder{translator: newTranslator(a, evaluator, e.workBudget, len(e.model.Vars)), encoder: e, deadlocked: symbolic.True}
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case symbolic.Abort:
			err = stop.Cause
			if err == nil {
				err = b.newSizeError()
			}
		default:
			panic(stop)
		}
	}()
	sys := &circuit.System{Circuit: a.Circuit}
	b.encoding = &Encoding{System: sys, model: e.model, layout: layout.New(e.shapes, a, sys), initial: e.initial}
	b.encoding.actions, b.encoding.gates = make([]encodedAction, len(e.model.Actions)), make([]int, len(e.model.Actions))
	b.now, b.next = b.newStateFrame(b.encoding.layout.Now), b.newStateFrame(b.encoding.layout.Next)
	if !e.options.Enumerate {
		b.buildInit()
	}
	for i := 0; i < len(e.model.Actions); {
		i += b.buildAction(i)
	}
	b.buildChecks()
	if a.HasOrderDependentComparison {
		return nil, errOrderDependent
	}
	if b.hasExpensiveSum && e.shapes.PreferTerms() {
		b.encoding.isStale = true
	}
	b.encoding.overflowCause, b.encoding.work = b.overflowCause, a.Work()
	return b.encoding, nil
}

func (b *builder) newSizeError() error {
	if b.overflowCause != nil && b.overflowCause.Message == symbolic.NeedsIntegers {
		return b.overflowCause
	}
	if b.currentExpr == nil {
		return b.newError("the state is too large to encode")
	}
	text := []rune(b.currentExpr.Span.Text())
	if len(text) > 60 {
		text = append(text[:57], []rune("...")...)
	}
	return b.newError("this expression is too large to encode: " + collapseWhitespace(string(text)))
}

// translatedAction holds the branches of Init or an action.
type translatedAction struct {
	branches []branch
	faults   symbolic.Failures
	choices  *choices
}

func newChoices(inputs *symbolic.Inputs, useInputVariables bool) *choices {
	return &choices{inputs: inputs, useInputVariables: useInputVariables, unexpanded: map[*ir.Expr][]*symbolic.Value{}, expanded: map[*ir.Expr][]*symbolic.Table{}}
}

func (b *builder) translate(x *ir.Expr, initial bool, c *choices) translatedAction {
	result := translatedAction{choices: c}
	b.currentExpr = x
	result.faults = b.Capture(func() {
		b.runInContext(evalContext{now: b.now, initial: initial, choices: c}, func() { result.branches = b.translateCompleteAction(x, nil) })
	})
	return result
}

// buildUpdates returns an update for each branch, which writes its values to the layout. A fault disables all of them.
func (b *builder) buildUpdates(action int, translated translatedAction, initial bool) []circuit.Update {
	var updates []circuit.Update
	template := circuit.Update{Action: action}
	if translated.choices != nil {
		template.Inputs, template.IntInputs = translated.choices.inputs.Bits, translated.choices.inputs.Ints
	}
	for _, br := range translated.branches {
		update := template
		overflow := b.encoding.layout.Write(&update, br.guard, b.valuesOf(br.frame), initial)
		taken := b.And(br.guard, translated.faults.Any.Not())
		update.Guard, update.Faults[circuit.Overflow] = b.And(taken, overflow.Not()), b.And(taken, overflow)
		updates = append(updates, update)
	}
	if translated.faults.Any != symbolic.False {
		if len(updates) == 0 {
			updates = append(updates, template)
		}
		faults := &updates[0].Faults
		faults[circuit.Overflow] = b.Or(faults[circuit.Overflow], translated.faults.Overflow)
		faults[circuit.Assertion], faults[circuit.Error] = translated.faults.Assertion, translated.faults.Any
	}
	return updates
}

func (b *builder) buildInit() {
	init := b.translate(b.encoder.model.Init.Expr, true, newChoices(&symbolic.Inputs{}, true))
	b.encoding.System.Init, b.encoding.initChoices = b.buildUpdates(0, init, true), init.choices
	// Init has finitely many symbolic values, so if the sample of initial states is partial, the shapes are widened to
	// all of them now.
	b.encoding.isStale = !b.encoder.sampler.AllInitial() && b.encoding.layout.Widen(layout.Structure)
}

// actionWorkLimit leaves room for a few updates for each key of the largest function, each of which takes time in
// proportion to its size.
func (b *builder) actionWorkLimit() int {
	keyCount := b.encoder.shapes.MaxDomainSize()
	total := max(totalActionWork, min(workPerKeyPair*keyCount*keyCount, b.encoder.options.Budget/4))
	return max(minActionWork, total/len(b.encoder.model.Actions))
}

// deadlockWorkLimit doubles after each spurious deadlock, because an expansion that fits makes the check exact.
func (b *builder) deadlockWorkLimit() int {
	return 2 * b.actionWorkLimit() << min(b.encoder.witnessRounds, maxDeadlockWorkDoublings)
}

// buildAction expands the choices of an action if that stays within actionWorkLimit, because expansion enables constant
// folding. Otherwise it encodes the choices as input variables. It returns the number of actions that it has encoded.
func (b *builder) buildAction(index int) (actionCount int) {
	x, actionCount := b.selectActionExpr(index)
	before := b.Len()
	var result translatedAction
	var updates []circuit.Update
	encode := func(c *choices) {
		result = b.translate(x, false, c)
		updates = b.buildUpdates(index, result, false)
	}
	switch {
	case b.encoder.options.Enumerate:
		encode(nil)
	case b.encoder.useInputVariables[index] || !b.tryWithBudget(actionCount*b.actionWorkLimit(), func() { encode(newChoices(&symbolic.Inputs{}, false)) }):
		b.encoder.useInputVariables[index], before = true, b.Len()
		encode(newChoices(&symbolic.Inputs{}, true))
	}
	b.encoding.System.Updates = append(b.encoding.System.Updates, updates...)
	b.encoding.actions[index] = encodedAction{choices: result.choices, count: actionCount}
	if b.encoder.model.Deadlock {
		if result.choices != nil && result.choices.inputs.Len() > 0 {
			result = b.translateWithoutInputs(x, actionCount*b.deadlockWorkLimit())
		}
		hasStep := b.Or(b.disjoinGuards(result.branches), result.faults.Any)
		if b.ChecksSymmetry() { // the fault may be spurious, and must not hide a deadlock
			hasStep = b.And(hasStep, result.faults.Any.Not())
			b.encoding.deadlockMayBeSpurious = b.encoding.deadlockMayBeSpurious || result.faults.Any != symbolic.False
		}
		b.deadlocked = b.And(b.deadlocked, hasStep.Not())
		b.deadlockOverflow = b.Or(b.deadlockOverflow, result.faults.Overflow)
	}
	b.encoding.gates[index] = b.Len() - before
	return actionCount
}

// selectActionExpr returns the expression to encode for the actions from index on, and their number. If integers are
// terms, it undoes the split of a wide quantifier, so that its choice can be a term too.
func (b *builder) selectActionExpr(index int) (x *ir.Expr, actionCount int) {
	actions := b.encoder.model.Actions[index:]
	family := actions[0].Family
	isMember := func(action ir.Action, member *ir.Expr) bool { return action.Expr == member }
	if family == nil || !b.PrefersTerms || len(family.Members) <= b.MaxListedInts ||
		!slices.EqualFunc(actions[:min(len(actions), len(family.Members))], family.Members, isMember) {
		return actions[0].Expr, 1
	}
	return family.Expr, len(family.Members)
}

// translateWithoutInputs translates an action for the deadlock check. Choices too large to expand range over known
// witnesses.
func (b *builder) translateWithoutInputs(x *ir.Expr, workLimit int) (result translatedAction) {
	encode := func(useInputVariables bool) {
		c := newChoices(nil, useInputVariables)
		c.witnesses, c.prefersWitnesses = b.encoder.witnesses, b.encoder.witnessRounds < maxPreferredWitnessRounds
		for _, n := range b.encoding.System.Ints {
			for _, offset := range []int{0, 1, -1} {
				c.integerCandidates = append(c.integerCandidates, b.Arithmetic(circuit.OpAdd, b.Number(n.Now), b.Int(offset)))
			}
		}
		result = b.translate(x, false, c)
	}
	if !b.tryWithBudget(workLimit, func() { encode(false) }) {
		encode(true)
	}
	b.encoding.deadlockMayBeSpurious = b.encoding.deadlockMayBeSpurious || result.choices.unexpandedCount > 0
	return result
}
