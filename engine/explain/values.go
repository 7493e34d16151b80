package explain

import (
	"fmt"
	"slices"
	"strings"

	"bmc/tla/ir"
	"bmc/tla/value"
)

// maxInlineValueLength is the maximum length of a value that is printed in place of an argument.
const maxInlineValueLength = 40

// maxValueLength limits the text of a value in a note, in bytes.
const maxValueLength = 1000

func (e *explainer) formatValue(v value.Value) string {
	text, _ := e.store.FormatUpTo(maxValueLength, v)
	return text
}

// explainLeaf returns a reason for t with the values that it reads. For a false comparison it also locates the
// mismatching component.
func (e *explainer) explainLeaf(t term, holds bool) Reason {
	r := e.newReason(t, holds)
	switch {
	case t.Op == ir.Unchanged:
		e.addChanged(&r, t.arg(0))
		return r
	case t.Op == ir.Equal && holds && t.Args[0].Op == ir.Prime: // the trace shows what was assigned
		return r
	case t.Op == ir.Subseteq && !holds:
		r.Note = e.describeMissingElements(t.arg(0), t.arg(1))
	case t.Op == ir.In && !holds, t.Op == ir.NotIn && holds:
		r.Note = e.describeNonMember(t.arg(0).formatSource(), e.evaluate(t.arg(0)), e.evaluate(t.arg(1)))
	case t.Op == ir.Equal && !holds, t.Op == ir.NotEqual && holds:
		r.Note = e.describeDifference(e.evaluate(t.arg(0)), e.evaluate(t.arg(1)))
	}
	e.addOperands(&r, t)
	if (t.Op == ir.VarRef || t.Op == ir.Apply) && !t.primed { // a Boolean variable, whose value has a last change too
		if step := e.findLastChange(t, value.Bool(holds)); step > 0 {
			r.Values = slices.Insert(r.Values, 0, NamedValue{t.formatSource(), value.Bool(holds), step})
		}
	}
	return r
}

// addOperands adds the values of the operands of t, recursively. For an application f[x] it omits the value of f.
func (e *explainer) addOperands(r *Reason, t term) {
	for child := range t.Children {
		switch operand := t.withExpr(child); {
		case len(r.Values) >= maxValues:
			return
		case t.Op == ir.Apply && child == t.Args[0], t.Op == ir.Prime:
			e.addOperands(r, operand)
		case child.Value.Kind() == value.KindString && e.store.Text(child.Value) == operand.formatSource(): // the field of r.f
		case child.Op == ir.Operator, slices.ContainsFunc(child.Free, func(l *ir.Local) bool { return !t.Reads(l) }):
		case child.Op == ir.SetOf, child.Op == ir.Tuple, child.Op == ir.Record, child.Op == ir.Except:
			e.addOperands(r, operand)
		default:
			e.addValue(r, operand)
			e.addOperands(r, operand)
		}
	}
}

// addValue adds the value of t unless the text or the bindings of r already show it.
func (e *explainer) addValue(r *Reason, t term) {
	name := t.formatSource()
	if t.Op == ir.LocalRef && t.Close().Op == ir.Literal || e.isEnablednessQuery(t) || name == r.Text ||
		slices.ContainsFunc(r.Values, func(n NamedValue) bool { return n.Name == name }) {
		return
	}
	if v := e.evaluate(t); v != value.None && e.formatValue(v) != name && (v.Kind() != value.KindLazy || e.isRange(v)) {
		r.Values = append(r.Values, NamedValue{name, v, e.findLastChange(t, v)})
	}
}

func (e *explainer) isRange(lazy value.Value) bool {
	shape, _ := e.store.Shape(lazy)
	return shape == value.Range
}

// addChanged adds the two values of each part of a subscript that changes.
func (e *explainer) addChanged(r *Reason, t term) {
	inner := t
	for more := true; more && inner.Op != ir.Tuple; {
		inner, more = inner.unfold()
		more = more && (inner.Op != ir.Call || !inner.Def.Recursive)
	}
	if inner.Op == ir.Tuple {
		for i := range inner.Args {
			e.addChanged(r, inner.arg(i))
		}
		return
	}
	after := term{t.Cursor, true}
	if e.next == nil || len(r.Values) >= maxValues {
		return
	}
	if path, old, now := e.findFirstDifference(e.evaluate(t), e.evaluate(after)); old != now && old != value.None && now != value.None {
		r.Values = append(r.Values, NamedValue{Name: t.formatSource() + path, Value: old}, NamedValue{Name: after.formatSource() + path, Value: now})
	}
}

// describeArgument returns the value of t, which is None if it has none, and the text of that value. If the text is
// longer than maxLength, it is the source of t.
func (e *explainer) describeArgument(t term, maxLength int) (text string, v value.Value) {
	if t.Op != ir.Operator && !e.isEnablednessQuery(t) && t.BoundLevel() < ir.TemporalLevel {
		v = e.evaluate(t)
	}
	if v == value.None {
		return t.formatSource(), v
	}
	if text, isComplete := e.store.FormatUpTo(maxLength, v); isComplete {
		return text, v
	}
	return t.formatSource(), v
}

// describeMissingElements lists the elements of subset that are not in superset.
func (e *explainer) describeMissingElements(subset, superset term) string {
	missingSet := e.evaluate(subset.withExpr(ir.Node(ir.Difference, subset.Span, subset.Expr, superset.Expr)))
	if missingSet.Kind() != value.KindSet || missingSet == e.store.Empty() {
		return ""
	}
	elements := e.store.Elems(missingSet)
	var note strings.Builder
	fmt.Fprintf(&note, "%s does not contain %s", superset.formatSource(), e.formatValue(elements[0]))
	for _, element := range elements[1:min(len(elements), maxCases)] {
		note.WriteString(", " + e.formatValue(element))
	}
	if more := len(elements) - maxCases; more > 0 {
		fmt.Fprintf(&note, " and %d more", more)
	}
	if detail := e.describeNonMember("it", elements[0], e.evaluate(superset)); detail != "" && len(elements) == 1 {
		note.WriteString(": " + detail)
	}
	return note.String()
}

// describeNonMember follows the structure of a set of functions, records, sequences or subsets to the component of v
// that prevents membership. It returns "" if there is no such component.
func (e *explainer) describeNonMember(path string, v, set value.Value) string {
	if set.Kind() != value.KindLazy {
		return ""
	}
	switch shape, parts := e.store.Shape(set); {
	case shape == value.Subsets && v.Kind() == value.KindSet:
		for _, element := range e.store.Elems(v) {
			if e.isNonMember(element, parts[0]) {
				return fmt.Sprintf("%s has %s, which is not in %s", path, e.formatValue(element), e.formatValue(parts[0]))
			}
		}
	case shape == value.Sequences && e.store.IsSeq(v):
		return e.describeNonMemberValue(path, v, func(int) value.Value { return parts[0] })
	case (shape == value.Functions || shape == value.Records) && v.Kind() == value.KindFunc:
		if same, err := e.store.Equal(e.store.Domain(v), parts[0]); err != nil || !same {
			return fmt.Sprintf("the domain of %s is %s, not %s", path, e.formatValue(e.store.Domain(v)), e.formatValue(parts[0]))
		}
		return e.describeNonMemberValue(path, v, func(i int) value.Value { return parts[min(1+i, len(parts)-1)] })
	}
	return ""
}

func (e *explainer) describeNonMemberValue(path string, f value.Value, setFor func(i int) value.Value) string {
	for i, key := range e.store.Elems(e.store.Domain(f)) {
		v, set := e.store.Values(f)[i], setFor(i)
		if !e.isNonMember(v, set) {
			continue
		}
		inner := path + e.store.FormatSelector(key)
		if deeper := e.describeNonMember(inner, v, set); deeper != "" {
			return deeper
		}
		return fmt.Sprintf("%s = %s, which is not in %s", inner, e.formatValue(v), e.formatValue(set))
	}
	return ""
}

func (e *explainer) isNonMember(v, set value.Value) bool {
	member, err := e.store.Member(v, set)
	return err == nil && !member
}

// describeDifference says where two functions first differ.
func (e *explainer) describeDifference(a, b value.Value) string {
	path, left, right := e.findFirstDifference(a, b)
	if path == "" {
		return ""
	}
	return fmt.Sprintf("the sides differ at %s: %s on the left, %s on the right", path, e.formatValue(left), e.formatValue(right))
}

// findFirstDifference returns the first innermost components in which a and b differ, with their path.
func (e *explainer) findFirstDifference(a, b value.Value) (path string, left, right value.Value) {
	if a.Kind() == value.KindFunc && b.Kind() == value.KindFunc && e.store.Domain(a) == e.store.Domain(b) {
		for i, key := range e.store.Elems(e.store.Domain(a)) {
			left, right = e.store.Values(a)[i], e.store.Values(b)[i]
			if left != right {
				path, left, right = e.findFirstDifference(left, right)
				return e.store.FormatSelector(key) + path, left, right
			}
		}
	}
	return "", a, b
}
