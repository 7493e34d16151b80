package encode

import (
	"errors"
	"slices"

	"bmc/encode/symbolic"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/symmetry"
)

// errOrderDependent is the error of Encode for a model whose comparisons the checks for a symmetry group do not cover.
var errOrderDependent = errors.New("whether a comparison fails may depend on the order of symmetric values")

// errNotPermutable is the error of Encode for a state with integer terms or slots, under a symmetry group.
var errNotPermutable = errors.New("a permutation of this state is not a permutation of its bits")

// SetSymmetry makes the following encodings describe the action of group, which may be nil, in Encoding.Action. Unless
// the group isTrusted, the encodings raise an error wherever the evaluator does with eval.Environment.IsPermuted, and in
// a few more cases.
func (e *Encoder) SetSymmetry(group *symmetry.Group, isTrusted bool) {
	e.group, e.checkingEvaluator = group, nil
	if group != nil && !isTrusted {
		environment := eval.Environment{Poll: e.workBudget.Poll, IsPermuted: group.NewCanonicalizer().ContainsPermutedAtom}
		e.checkingEvaluator = eval.New(e.ctx, e.model, environment)
	}
}

func (e *Encoder) closeShapes() {
	version := e.shapes.Version()
	e.shapes.CloseUnder(e.group, e.workBudget.WaitUntilRunnable)
	e.closureWideningCount += e.shapes.Version() - version
}

// IsInflatedBySymmetry reports whether much of the layout is only the image of sampled values. Under a smaller group, a
// new encoder would then give a smaller layout.
func (e *Encoder) IsInflatedBySymmetry() bool { return 3*e.closureWideningCount > e.shapes.Version() }

// evalUniqueChoice evaluates the CHOOSE x from elements, whose order a permutation may change, and applies project to
// the result. It raises an error if another witness gives another result.
func (t *translator) evalUniqueChoice(x *ir.Expr, s *scope, elements *symbolic.Table, project func(*symbolic.Value) *symbolic.Value) *symbolic.Value {
	var witnesses, firstWitnesses []symbolic.Case
	isFound := symbolic.False
	for _, entry := range elements.Entries {
		passes := symbolic.False
		t.RunGuarded(entry.Present, symbolic.True, func() {
			passes = t.And(entry.Present, t.evalCondition(x.Args[0], t.bind(x.Bounds[0], entry.Key, s)))
		})
		t.RunGuarded(passes, symbolic.True, func() {
			v := project(entry.Key)
			witnesses = append(witnesses, symbolic.Case{Guard: passes, Value: v})
			firstWitnesses = append(firstWitnesses, symbolic.Case{Guard: t.And(passes, isFound.Not()), Value: v})
		})
		isFound = t.Or(isFound, passes)
	}
	t.Fail(isFound.Not())
	result := t.Merge(firstWitnesses)
	for _, witness := range witnesses {
		t.Fail(t.And(witness.Guard, t.Equal(witness.Value, result).Not()))
	}
	return result
}

// evalChosenField evaluates x under the symmetry checks if it has the form (CHOOSE ...).field. The witnesses then need to
// agree only in that field. It returns nil for any other x.
func (t *translator) evalChosenField(x *ir.Expr, s *scope) *symbolic.Value {
	choice, field := x.Args[0], x.Args[1]
	if !t.ChecksSymmetry() || choice.Op != ir.Choose || field.Op != ir.Literal {
		return nil
	}
	elements := t.evalBoundSets(choice, s)[0]
	if !t.HasPermutedKeys(elements) {
		return nil
	}
	return t.evalUniqueChoice(choice, s, elements, func(v *symbolic.Value) *symbolic.Value { return t.Apply(v, t.eval(field, s)) })
}

// requireOrderIndependentFold raises an error if the FoldSet x has several elements, whose order a permutation may
// change, unless its operator is a sum, a product or a union of the accumulator and another term.
func (t *translator) requireOrderIndependentFold(x *ir.Expr, s *scope, elements *symbolic.Table) {
	if !t.HasPermutedKeys(elements) {
		return
	}
	def, inner := resolveCallee(x.Args[0], s)
	element, accumulator := &symbolic.Value{ID: t.NewID()}, &symbolic.Value{ID: t.NewID()}
	body, inner := t.unfold(def.Body, inner.with(def.Params[0], element).with(def.Params[1], accumulator))
	if body.Op == ir.Add || body.Op == ir.Multiply || body.Op == ir.Union {
		for i, operand := range body.Args {
			operand, operandScope := t.resolveName(operand, inner)
			if operand.Op == ir.LocalRef && operandScope.find(operand.Local).value == accumulator && !inner.readsValue(body.Args[1-i], accumulator) {
				return
			}
		}
	}
	hasEarlier := symbolic.False
	for _, entry := range elements.Entries {
		t.Fail(t.And(hasEarlier, entry.Present))
		hasEarlier = t.Or(hasEarlier, entry.Present)
	}
}

// rejectAssignments returns branches, those of the body of a \A, and raises an error for each that extends f. Over a
// permuted set, the order would decide which equation assigns a variable.
func (t *translator) rejectAssignments(branches []branch, f *frame) []branch {
	for _, b := range branches {
		if t.ChecksSymmetry() && b.frame != f {
			t.Fail(b.guard)
		}
	}
	return branches
}

// readsValue reports whether x reads a local that is bound to v.
func (s *scope) readsValue(x *ir.Expr, v *symbolic.Value) bool {
	return slices.ContainsFunc(x.Free, func(local *ir.Local) bool {
		bound := s.find(local)
		return bound.value == v || bound.expr != nil && bound.scope.readsValue(bound.expr, v)
	})
}
