// Package temporal translates a model's liveness properties and fairness conditions, once, for every engine.
//
// The formulas are reduced to [] and <> over atoms, which are state predicates and actions. TLA+ has no "next" and no
// "until" operator, so on a loop such a formula has the same truth value at every position, and that value depends only
// on which steps the loop contains. A lasso is therefore evaluated in two parts:
//
//   - Along the stem, a tableau tracks the Obligations that the rest of the behavior must satisfy.
//   - On the loop, each obligation is a condition on the AcceptanceSets that the loop visits.
//
// The tableau never needs a second iteration of a loop, so the shortest lasso that it accepts is a shortest lasso of
// the spec. Fairness does not constrain a stem, so it is a single obligation that adds no states to the tableau. Its
// loop condition is a Büchi condition for each WF, and a Streett pair for each SF.
package temporal

import (
	"cmp"
	"context"

	"bmc/tla/ir"
	"bmc/tla/model"
	"bmc/tla/source"
)

// Spec describes the lassos that violate a liveness property. It is read-only.
type Spec struct {
	Model *ir.Model
	Atoms []Atom
	// Properties match Model.Liveness.
	Properties  []Property
	Obligations []Obligation
	// AcceptanceSets are sets of steps, each given as a condition on the atoms.
	AcceptanceSets []*Condition

	// IsMachineClosed says that every finite behavior is known to have a fair continuation, which may leave the
	// constraints.
	IsMachineClosed bool
	// FairStart is the Start condition of a fair behavior. It is nil unless a property may hold only because there is
	// no such behavior within the constraints.
	FairStart *Condition

	fairness *formula
}

// Atom is a closed Boolean expression. On a step, a state predicate is evaluated in the source state.
type Atom struct {
	Expr *ir.Expr
	// Property is the index of the first property that contains the atom. The atoms of fairness conditions have index
	// 0.
	Property int
	// IsAction says that the atom reads the next state. Such an atom is false on a stuttering step.
	IsAction bool
	// ImpliedAtom is the index of an earlier atom that holds wherever this one does, or -1.
	ImpliedAtom int
	// Filter, if not nil, says that the atom is <<A>>_v or ENABLED <<A>>_v, where A is a disjunction of actions of
	// Next.
	Filter *ActionFilter
	// IsLoopOnly says that the atom is an action that only acceptance sets read.
	IsLoopOnly bool
	// IsDerived says that the atom IsLoopOnly, and holds exactly on the steps of Filter.Actions that change the state.
	IsDerived bool
}

// ActionFilter selects the steps of Actions that change one of Vars. A search that generates every successor of a state
// can apply it without further evaluation.
type ActionFilter struct{ Actions, Vars []int }

// Property is a conjunct of a PROPERTY that is not a safety check.
type Property struct {
	// Start is the condition for a violation, over the atoms of the first state and the obligations pending there.
	Start *Condition

	// badPrefix is the formula that the bad prefixes of formula satisfy.
	formula, badPrefix *formula
}

// Obligation is a temporal formula that a suffix of a behavior may be required to satisfy.
type Obligation struct {
	// Step satisfies the obligation on a stem. Its leaves are the atoms of the next step and the obligations pending
	// after that step.
	Step *Condition
	// Loop satisfies the obligation on a loop. Its leaves are acceptance sets.
	Loop *Condition

	// isEventuality says that the obligation cannot stay pending forever on a run that satisfies it when it can.
	isEventuality bool
}

// Translate translates m.Liveness and m.Fairness. An error names the formula that cannot be checked.
func Translate(ctx context.Context, m *ir.Model) (*Spec, error) {
	s := &Spec{Model: m}
	r := newFormulaBuilder(s, model.NewExpander(ctx, m))
	t := newTableau(r)
	for i, f := range m.Liveness {
		err := catchTranslationError(f, func() {
			r.propertyIndex = i
			if i == 0 {
				r.translateSpecFairness()
			}
			t.addProperty(f)
		})
		if err != nil {
			return nil, cmp.Or(context.Cause(ctx), err)
		}
	}
	s.classifyAtoms()
	return s, context.Cause(ctx)
}

// addProperty translates a property, and the violations of it that Model.LivenessQuery selects.
func (t *tableau) addProperty(f ir.Formula) {
	t.span = f.Expr.Span
	property := Property{formula: t.translateExpr(t.expander.Expand(f.Expr))}
	violation := property.formula.negation
	property.badPrefix = t.extractCosafetyPart(violation, map[*formula]*formula{})
	buildFairCondition := func(f *formula) *Condition {
		return t.buildCondition(t.makeJunction(opAnd, t.fairness, f), t.addObligation)
	}
	always := t.makeJunction(opAnd)
	dependsOnFairness := true
	switch query := t.Model.LivenessQuery; query.Kind {
	case ir.LassoOrPrefix:
		property.Start = Join(Any, buildFairCondition(violation), t.buildPrefixCondition(property.badPrefix, ir.AnyLength))
		dependsOnFairness = violation != property.badPrefix
	case ir.FairLasso:
		property.Start = buildFairCondition(violation)
	case ir.FairLassoWithPrefix:
		property.Start = Join(All, buildFairCondition(always), t.buildPrefixCondition(property.badPrefix, query.MaxPrefixSteps))
	}
	if dependsOnFairness && (!t.IsMachineClosed || t.Model.HasConstraints()) {
		t.FairStart = buildFairCondition(always)
	}
	t.Properties = append(t.Properties, property)
}

func rejectSearchLevel(x *ir.Expr) {
	if level := ir.FindEffect(x, ir.ReadsSearchLevel); level != nil {
		source.Errorf(level.Span, `TLCGet("level") is a search depth, and has no value in a loop`).Throw()
	}
}

// catchTranslationError returns the error that translate throws, with the name of f added.
func catchTranslationError(f ir.Formula, translate func()) (err error) {
	defer func() {
		if sourceError, ok := err.(*source.Error); ok { //nolint:errorlint // a wrapped one is an internal error
			sourceError.Message = "cannot check the liveness part of " + f.Name + ": " + sourceError.Message
			sourceError.Hint = "--safety-only checks everything else"
		}
	}()
	defer source.Catch(&err, &f.Expr.Span)
	translate()
	return nil
}
