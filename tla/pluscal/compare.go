package pluscal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bmc/tla/source"
	"bmc/tla/syntax"
)

type differenceKind uint8

// The kinds of difference, from the most serious to the least.
const (
	changedDefinition  differenceKind = iota
	fairnessDifference                // only Spec differs
	addedDefinition                   // the translation in the file has everything that is expected, and more
)

// difference is a unit in which two translations differ.
type difference struct {
	kind differenceKind
	name string
	// span is the part of the algorithm that the unit comes from.
	span source.Span
}

// describe returns an error whose message ends with suffix.
func (d *difference) describe(suffix string) *source.Error {
	return source.Errorf(d.span, "the PlusCal algorithm and its TLA+ translation differ in %s%s", d.name, suffix)
}

// parseUnits returns the units of a translation, or nil if it has a syntax error.
func parseUnits(text string) []syntax.Unit {
	module, err := syntax.Parse(&source.File{Text: "---- MODULE Translation ----\n" + text + "\n===="})
	if err != nil {
		return nil
	}
	return module.Units
}

func findDefinition(units []syntax.Unit, name string) *syntax.Definition {
	for _, unit := range units {
		if def, ok := unit.(*syntax.Definition); ok && def.Name.Text == name {
			return def
		}
	}
	return nil
}

// findDifference returns the most serious difference of actual from expected, or nil. Of several changed definitions it
// prefers one that comes from a part of the algorithm to one such as vars or Next.
func (d *document) findDifference(actual []syntax.Unit, expected *translation) *difference {
	actualTexts, isActual, isExpected := make([]string, len(actual)), map[string]bool{}, map[string]bool{}
	var differences []*difference
	for i, unit := range actual {
		actualTexts[i] = formatCanonical(unit)
		isActual[actualTexts[i]] = true
	}
	expectedUnits := parseUnits(expected.text)
	if expectedUnits == nil {
		return &difference{changedDefinition, "the define section", d.keyword}
	}
	for _, unit := range expectedUnits {
		text, name := formatCanonical(unit), getUnitName(unit)
		isExpected[text] = true
		if isActual[text] {
			continue
		}
		found := &difference{changedDefinition, name, cmp.Or(expected.origins[name], d.keyword)}
		if name == "Spec" {
			found.kind = fairnessDifference
		}
		differences = append(differences, found)
	}
	for i, unit := range actual {
		if !isExpected[actualTexts[i]] {
			differences = append(differences, &difference{addedDefinition, getUnitName(unit), d.keyword})
		}
	}
	if differences == nil {
		return nil
	}
	isLocated := func(found *difference) bool { return found.kind == changedDefinition && found.span != d.keyword }
	if index := slices.IndexFunc(differences, isLocated); index >= 0 {
		return differences[index]
	}
	return slices.MinFunc(differences, func(a, b *difference) int { return cmp.Compare(a.kind, b.kind) })
}

func getUnitName(unit syntax.Unit) string {
	switch unit := unit.(type) {
	case *syntax.Declaration:
		return unit.Text
	case *syntax.Definition:
		return unit.Name.Text
	}
	return "an assumption, a theorem or an instance"
}

// formatCanonical returns a text that is equal for units that differ only in layout, in parentheses, in the message of
// an Assert, or in how they spell that variables are unchanged.
func formatCanonical(unit syntax.Unit) string {
	var text strings.Builder
	writeUnit(&text, unit)
	return text.String()
}

func writeUnit(text *strings.Builder, unit syntax.Unit) {
	switch unit := unit.(type) {
	case *syntax.Declaration:
		fmt.Fprintf(text, "(declaration %d %s %d)", unit.Kind, unit.Text, unit.Arity)
	case *syntax.Definition:
		fmt.Fprintf(text, "(definition %s %t %t", unit.Name.Text, unit.Local, unit.IsFunction)
		writeParams(text, unit.Params)
		writeCanonical(text, unit.Body)
	case *syntax.Fact:
		fmt.Fprintf(text, "(fact %t", unit.Assumed)
		writeUnit(text, &unit.Definition)
	case *syntax.Instance:
		fmt.Fprintf(text, "(instance %s %s %t", unit.Name.Text, unit.Module.Text, unit.Local)
		writeParams(text, unit.Params)
		for _, substitution := range unit.With {
			writeUnit(text, &syntax.Definition{Name: substitution.Name, Body: substitution.Value})
		}
	case *syntax.Module:
		text.WriteString(unit.Span.Text())
	}
}

func writeParams(text *strings.Builder, params []syntax.Param) {
	for _, param := range params {
		fmt.Fprintf(text, " %s %d", param.Text, param.Arity)
	}
}

func writeCanonical(text *strings.Builder, x *syntax.Expr) {
	if x == nil {
		return
	}
	kind, name, names, args := x.Kind, x.Name.Text, x.Names, x.Args
	switch {
	case isJunction(x, `\/`):
		kind, args = syntax.List, appendOperands(nil, x, name)
	case isJunction(x, `/\`) || listUnchanged(x) != nil || isTrue(x):
		kind, name = syntax.List, `/\`
		args, names = splitConjuncts(x)
	case name == "Assert" && len(args) == 2:
		args = args[:1]
	}
	if kind == syntax.List && len(args) == 1 && names == nil {
		writeCanonical(text, args[0])
		return
	}
	fmt.Fprintf(text, "(%d %q", kind, name)
	writeNames(text, names)
	for _, bound := range x.Bounds {
		text.WriteString(selectIf(bound.IsTuple, " <<", " ,"))
		writeNames(text, bound.Names)
		writeCanonical(text, bound.Set)
	}
	for _, unit := range x.Units {
		writeUnit(text, unit)
	}
	for _, arg := range args {
		writeCanonical(text, arg)
	}
	text.WriteByte(')')
}

func writeNames(text *strings.Builder, names []syntax.Name) {
	for _, name := range names {
		text.WriteString(" " + name.Text)
	}
}

func isJunction(x *syntax.Expr, operator string) bool {
	return (x.Kind == syntax.List || x.Kind == syntax.Infix) && x.Name.Text == operator
}

func isTrue(x *syntax.Expr) bool { return x.IsName() && x.Name.Text == "TRUE" }

// appendOperands appends the operands of nested junctions of operator.
func appendOperands(operands []*syntax.Expr, x *syntax.Expr, operator string) []*syntax.Expr {
	if !isJunction(x, operator) {
		return append(operands, x)
	}
	for _, arg := range x.Args {
		operands = appendOperands(operands, arg, operator)
	}
	return operands
}

// splitConjuncts returns the variables that conjuncts of x leave unchanged, sorted, and the other conjuncts but TRUE.
func splitConjuncts(x *syntax.Expr) (conjuncts []*syntax.Expr, unchanged []syntax.Name) {
	for _, conjunct := range appendOperands(nil, x, `/\`) {
		if names := listUnchanged(conjunct); names != nil {
			unchanged = append(unchanged, names...)
		} else if !isTrue(conjunct) {
			conjuncts = append(conjuncts, conjunct)
		}
	}
	slices.SortFunc(unchanged, func(a, b syntax.Name) int { return strings.Compare(a.Text, b.Text) })
	return conjuncts, unchanged
}

// listUnchanged returns the names in `UNCHANGED v`, `UNCHANGED <<v, w>>` or `v' = v`, and nil for any other x.
func listUnchanged(x *syntax.Expr) (names []syntax.Name) {
	var operands []*syntax.Expr
	switch {
	case x.Kind == syntax.Ref && x.Name.Text == "UNCHANGED":
		operands = x.Args
		if len(operands) == 1 && operands[0].Kind == syntax.Tuple {
			operands = operands[0].Args
		}
	case x.Kind == syntax.Infix && x.Name.Text == "=":
		left := x.Args[0]
		if left.Kind == syntax.Ref && left.Name.Text == "'" && left.Args[0].IsName() && left.Args[0].Name.Text == x.Args[1].Name.Text {
			operands = x.Args[1:]
		}
	}
	for _, operand := range operands {
		if !operand.IsName() {
			return nil
		}
		names = append(names, operand.Name)
	}
	return names
}
