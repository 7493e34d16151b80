package explain

import (
	"fmt"
	"slices"

	"bmc/engine/replay"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// instance is a quantifier's body for some values of its bounds.
type instance struct {
	body term
	// elements has the value of each bound, and bindings that of each name, of which a tuple pattern has several.
	elements []value.Value
	bindings []replay.Binding
}

func nameBindings(bindings []replay.Binding) (values []NamedValue) {
	for _, b := range bindings {
		values = append(values, NamedValue{Name: b.Local.Name, Value: b.Value})
	}
	return values
}

// explainQuantifier explains the witness that determines the value of t, or its first cases if it has no witness.
func (e *explainer) explainQuantifier(t term, holds bool) []Reason {
	if slices.ContainsFunc(t.Bounds, func(b ir.Bound) bool { return b.Set == nil }) {
		return nil
	}
	r := e.newReason(t, holds)
	for _, bound := range t.Bounds {
		if set := t.withExpr(bound.Set); set.buildClosedExpr().Level > ir.ConstantLevel || e.evaluate(set) == e.store.Empty() {
			e.addValue(&r, set)
		}
	}
	var cases []instance
	if decided := holds == (t.Op == ir.Exists); decided {
		cases = e.findWitness(t, holds)
		r.Note, r.insertionStep = e.describeInsertion(t, cases)
	} else {
		cases, r.Omitted = e.listFirstCases(t, maxCases)
	}
	for _, c := range cases {
		for _, cause := range e.explain(c.body, holds) {
			cause.Bindings = slices.Concat(nameBindings(c.bindings), cause.Bindings)
			r.Causes = append(r.Causes, cause)
		}
	}
	return []Reason{r}
}

// findWitness evaluates one CHOOSE for each bound to find the first values for which the body has the truth value
// holds.
func (e *explainer) findWitness(t term, holds bool) []instance {
	found := instance{body: t.arg(0)}
	for i, bound := range t.Bounds {
		test := t.Args[0]
		if rest := t.Bounds[i+1:]; len(rest) > 0 {
			test = ir.New(ir.Expr{Op: t.Op, Span: t.Span, Bounds: rest, Args: t.Args})
		}
		if e.isEnablednessQuery(t) {
			test = ir.Node(ir.Enabled, t.Span, test)
		}
		if !holds {
			test = ir.Node(ir.Not, t.Span, test)
		}
		chosen := e.evaluate(found.body.withExpr(ir.New(ir.Expr{Op: ir.Choose, Span: t.Span, Bounds: []ir.Bound{bound}, Args: []*ir.Expr{test}})))
		bindings, ok := e.bind(found, bound, chosen)
		if !ok {
			return nil
		}
		found = bindings
	}
	return []instance{found}
}

// describeInsertion says at which step a single witness was added to its set, unless it is the only element.
func (e *explainer) describeInsertion(t term, witnesses []instance) (note string, step int) {
	if len(witnesses) != 1 || len(witnesses[0].bindings) != 1 {
		return "", 0
	}
	element, set := witnesses[0].bindings[0].Value, t.withExpr(t.Bounds[0].Set)
	if all := e.evaluate(set); all.Kind() == value.KindSet && len(e.store.Elems(all)) == 1 {
		return "", 0
	}
	step = e.findLastChange(t.withExpr(ir.Node(ir.In, t.Span, ir.Constant(t.Span, element), set.Expr)), value.True)
	if step == 0 {
		return "", 0
	}
	return fmt.Sprintf("%s was added to %s at step %d", e.formatValue(element), set.formatSource(), step), step
}

// listFirstCases returns at most limit cases of t, and the number of the others if the total is below maxCount.
func (e *explainer) listFirstCases(t term, limit int) (cases []instance, omitted int) {
	const maxCount = 1 << 30
	cases, total := []instance{{body: t.arg(0)}}, int64(1)
	for _, bound := range t.Bounds {
		if bound.Set == nil {
			return nil, 0
		}
		set := e.evaluate(t.withExpr(bound.Set))
		if !set.IsSet() {
			return nil, 0
		}
		size, _ := e.store.Size(set)
		total = min(total*min(size, maxCount), maxCount)
		var extended []instance
		for _, outer := range cases {
			// A set that cannot be enumerated contributes no cases.
			_ = e.store.Each(set, func(element value.Value) bool {
				if inner, ok := e.bind(outer, bound, element); ok && len(extended) < limit {
					extended = append(extended, inner)
					return true
				}
				return false
			})
		}
		cases = extended
	}
	if len(cases) < limit || total == maxCount {
		return cases, 0
	}
	return cases, int(total) - len(cases)
}

func (e *explainer) bind(outer instance, bound ir.Bound, element value.Value) (instance, bool) {
	body, ok := outer.body.BindElement(e.store, bound, element)
	if !ok || element == value.None {
		return outer, false
	}
	locals, values := []*ir.Local{bound.Local}, []value.Value{element}
	if bound.Parts != nil {
		locals, values = bound.Parts, e.store.Values(element)
	}
	inner := instance{term{body, outer.body.primed}, append(slices.Clip(outer.elements), element), slices.Clone(outer.bindings)}
	for i, local := range locals {
		inner.bindings = append(inner.bindings, replay.Binding{Local: local, Value: values[i]})
	}
	return inner, true
}
