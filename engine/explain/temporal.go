package explain

import (
	"context"
	"fmt"
	"slices"

	"bmc/engine"
	"bmc/engine/replay"
	"bmc/tla/eval"
	"bmc/tla/ir"
)

// lassoExplainer explains temporal formulas at the positions of a lasso.
type lassoExplainer struct {
	*explainer
	states []eval.State
	// The positions from loop to end, which is exclusive, repeat.
	loop, end int
	// dependsOnLoop is set once a reason claims something about every later step.
	dependsOnLoop bool
}

// explainTemporal explains a Lasso, or a BadPrefix as the lasso that stutters at its end.
func explainTemporal(ctx context.Context, model *ir.Model, failure *engine.Failure) *Explanation {
	property, loop := model.Liveness[failure.Check], failure.Loop
	if failure.Cause == engine.BadPrefix {
		loop = failure.Depth()
	}
	return runExplainer(ctx, model, failure.States, 0, func(e *explainer) *Explanation {
		l := &lassoExplainer{explainer: e, states: failure.States, loop: loop, end: replay.CountLassoPositions(failure.States, loop)}
		explanation := &Explanation{Question: "Why " + property.Name + " is false of this behaviour", Subject: findSubject(property.Expr)}
		explanation.Reasons = l.explainAt(newTerm(property.Expr), 0, false)
		bindings := nameBindings(listClosureBindings(property.Expr))
		for i := range explanation.Reasons {
			explanation.Reasons[i].Bindings = slices.Concat(bindings, explanation.Reasons[i].Bindings)
		}
		switch {
		case failure.Cause == engine.Lasso:
			explanation.FairActions = l.explainFairness(bindings)
		case l.dependsOnLoop:
			return nil
		}
		return explanation
	})
}

func findSubject(property *ir.Expr) *ir.Def {
	if property.Def == nil || property.Def.Name == "" {
		return nil
	}
	return property.Def
}

// moveToPosition selects the state at position, and the step from it.
func (l *lassoExplainer) moveToPosition(position int) {
	l.moveTo(l.states, position)
	if l.next == nil {
		l.next = l.now
	}
}

// newTruthTest returns a function that reports whether t has the truth value holds at a position.
func (l *lassoExplainer) newTruthTest(t term, holds bool) func(position int) bool {
	x := t.buildClosedExpr()
	if x.Level < ir.TemporalLevel {
		return func(position int) bool {
			l.moveToPosition(position)
			return l.hasTruthValue(newTerm(x), holds)
		}
	}
	getTruth, err := replay.EvaluateOnLasso(l.ctx, l.model, x, l.states, l.loop)
	return func(position int) bool { return err == nil && getTruth(position) == holds }
}

// findPosition returns the first position that matches in the behavior from start on, or -1.
func (l *lassoExplainer) findPosition(start int, matches func(position int) bool) int {
	for position := start; position < l.end; position++ {
		if matches(position) {
			return position
		}
	}
	for position := l.loop; position < start; position++ {
		if matches(position) {
			return position
		}
	}
	return -1
}

// explainAt is explain for a formula that may be temporal.
func (l *lassoExplainer) explainAt(t term, position int, holds bool) []Reason {
	if t.BoundLevel() < ir.TemporalLevel {
		l.moveToPosition(position)
		return l.explain(t, holds)
	}
	l.depth++
	defer func() { l.depth-- }()
	if inner, ok := t.unfold(); ok && l.depth < maxDepth {
		return l.labelWithCall(t, l.explainAt(inner, position, holds))
	}
	if t.Op == ir.Not {
		return l.explainAt(t.arg(0), position, !holds)
	}
	r := l.newReason(t, holds)
	switch t.Op {
	case ir.And, ir.Or, ir.Forall, ir.Exists:
		l.explainJunction(&r, t, position)
	case ir.Implies:
		for i, truth := range []bool{!holds, holds} {
			if l.newTruthTest(t.arg(i), truth)(position) {
				r.Causes = append(r.Causes, l.explainAt(t.arg(i), position, truth)...)
			}
		}
	case ir.Always, ir.Eventually:
		l.explainModality(&r, t.arg(0), position, holds == (t.Op == ir.Eventually))
	case ir.LeadsTo:
		l.explainLeadsTo(&r, t, position)
	case ir.WeakFair, ir.StrongFair:
		l.dependsOnLoop = true
		if !holds {
			r.Note = "the action is enabled in the loop, and the loop never takes it"
		}
	}
	return []Reason{r}
}

// explainJunction explains the first operand or instance that determines the value of t, or else the first few.
func (l *lassoExplainer) explainJunction(r *Reason, t term, position int) {
	var operands []instance
	if len(t.Bounds) > 0 {
		operands, _ = l.listFirstCases(t, maxBranchCount)
	} else {
		for _, operand := range flattenOperands(t) {
			operands = append(operands, instance{body: operand})
		}
	}
	limit := maxCases
	if r.Holds == (t.Op == ir.Or || t.Op == ir.Exists) {
		limit = 1
	}
	for i := 0; i < len(operands) && limit > 0 && l.reasonCount < maxReasons; i++ {
		if !l.newTruthTest(operands[i].body, r.Holds)(position) {
			continue
		}
		limit--
		for _, cause := range l.explainAt(operands[i].body, position, r.Holds) {
			cause.Bindings = slices.Concat(nameBindings(operands[i].bindings), cause.Bindings)
			r.Causes = append(r.Causes, cause)
		}
	}
}

// explainModality explains [] or <> by its operand, at the position that determines r.Holds if hasWitness is set.
func (l *lassoExplainer) explainModality(r *Reason, operand term, position int, hasWitness bool) {
	if !hasWitness {
		r.Note, r.Causes = l.explainSuffix(operand, position, r.Holds)
		return
	}
	if witness := l.findPosition(position, l.newTruthTest(operand, r.Holds)); witness >= 0 {
		r.Note = fmt.Sprintf("%s is %t at step %d", shortenSource(operand), r.Holds, witness)
		r.Causes = l.explainAt(operand, witness, r.Holds)
	}
}

// explainSuffix explains a formula that has the truth value holds at position and at every later one.
func (l *lassoExplainer) explainSuffix(t term, position int, holds bool) (note string, causes []Reason) {
	l.dependsOnLoop = true
	first, shown := min(position, l.loop), max(position, l.loop)
	if t.BoundLevel() < ir.TemporalLevel {
		shown = l.end - 1
	}
	return fmt.Sprintf("%s is %t at step %d and at every later step", shortenSource(t), holds, first), l.explainAt(t, shown, holds)
}

func (l *lassoExplainer) explainLeadsTo(r *Reason, t term, position int) {
	if r.Holds {
		l.dependsOnLoop = true
		return
	}
	isRequested := l.newTruthTest(t.arg(0), true)
	isNeverMet := l.newTruthTest(t.withExpr(ir.Node(ir.Eventually, t.Span, t.Args[1])), false)
	start := l.findPosition(position, func(position int) bool { return isRequested(position) && isNeverMet(position) })
	if start < 0 {
		return
	}
	note, causes := l.explainSuffix(t.arg(1), start, false)
	r.Note = fmt.Sprintf("%s is true at step %d, and %s", shortenSource(t.arg(0)), start, note)
	r.Causes = slices.Concat(l.explainAt(t.arg(0), start, true), causes)
}

// shortenSource returns the source of t, cut to a length that fits in a sentence.
func shortenSource(t term) string {
	if text := []rune(t.formatSource()); len(text) > 2*maxInlineValueLength {
		return string(text[:2*maxInlineValueLength]) + "..."
	}
	return t.formatSource()
}
