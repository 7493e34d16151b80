package temporal

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"bmc/tla/ir"
	"bmc/tla/model"
	"bmc/tla/value"
)

// op is a connective. Its dual differs in the lowest bit. opAnd and opOr have the numbers of All and Any.
type op uint8

const (
	opAnd op = iota // TRUE with no operands
	opOr
	opAtom
	opNotAtom
	opAlways
	opEventually
)

// formula is a temporal formula in negation normal form. Formulas are interned, so equal formulas are one object.
type formula struct {
	op       op
	atom     int
	args     []*formula
	negation *formula
	id       int
	// isTemporal says that the formula contains [] or <>. hasTopLevelAtom says that it has an atom outside every [] and
	// <>.
	isTemporal, hasTopLevelAtom bool
	// An eventual formula stays true when a finite prefix is added to a behavior. A universal formula stays true when a
	// finite prefix is removed.
	isEventual, isUniversal bool
}

// isPrefixIndependent reports whether no finite prefix affects the truth value of f. This holds for fairness
// conditions.
func (f *formula) isPrefixIndependent() bool { return f.isEventual && f.isUniversal }

// formulaBuilder interns formulas and adds their atoms to a Spec.
type formulaBuilder struct {
	*Spec
	expander *model.Expander
	formulas map[string]*formula
	// atoms and actions map the result of computeExprKey to an index in Spec.Atoms and Model.Actions.
	atoms, actions map[string]int
	// propertyIndex is the index in Model.Liveness of the property being translated.
	propertyIndex int
}

func newFormulaBuilder(s *Spec, expander *model.Expander) *formulaBuilder {
	return &formulaBuilder{
		Spec: s, expander: expander,
		formulas: map[string]*formula{}, atoms: map[string]int{}, actions: map[string]int{},
	}
}

// translateExpr translates x, which is a result of Expander.Expand.
func (r *formulaBuilder) translateExpr(x *ir.Expr) *formula {
	switch {
	case x.Op == ir.Literal && x.Value.Kind() == value.KindBool:
		if x.Value == value.True {
			return r.makeJunction(opAnd)
		}
		return r.makeJunction(opOr)
	case x.Level < ir.TemporalLevel:
		return r.internAtom(x, -1)
	case x.Op == ir.WeakFair || x.Op == ir.StrongFair:
		return r.translateFairness(x)
	}
	args := make([]*formula, len(x.Args))
	for i, arg := range x.Args {
		if x.Op == ir.Always && arg.Level == ir.ActionLevel {
			args[i] = r.internAtom(ir.Node(ir.Not, arg.Span, arg), -1).negation
		} else {
			args[i] = r.translateExpr(arg)
		}
	}
	switch x.Op {
	case ir.Not:
		return args[0].negation
	case ir.And:
		return r.makeJunction(opAnd, args...)
	case ir.Or:
		return r.makeJunction(opOr, args...)
	case ir.Always:
		return r.makeAlways(args[0])
	}
	return r.makeEventually(args[0])
}

func (r *formulaBuilder) internAtom(x *ir.Expr, impliedAtom int) *formula {
	key := computeExprKey(x)
	i, cached := r.atoms[key]
	if !cached {
		rejectSearchLevel(x)
		i = len(r.Atoms)
		r.atoms[key] = i
		r.Atoms = append(r.Atoms, Atom{Expr: ir.MarkMappedVariables(x), Property: r.propertyIndex, IsAction: x.Level == ir.ActionLevel, ImpliedAtom: impliedAtom})
	}
	return r.internFormula(opAtom, i)
}

// computeExprKey returns a string that is equal for syntactically identical expressions.
func computeExprKey(x *ir.Expr) string {
	if x.Bounds != nil || x.Local != nil {
		return fmt.Sprintf("%p", x)
	}
	var key strings.Builder
	fmt.Fprintf(&key, "(%d %d %p %q", x.Op, x.Value, x.Var, x.Name)
	if x.Def != nil && x.Def.Name == "" {
		// An unnamed definition binds the free locals of its body. Several such definitions may share one body.
		fmt.Fprintf(&key, " body %p", x.Def.Body)
	} else {
		fmt.Fprintf(&key, " %p", x.Def)
	}
	for _, def := range x.Defs {
		fmt.Fprintf(&key, " %p", def)
	}
	for _, arg := range x.Args {
		key.WriteString(computeExprKey(arg))
	}
	return key.String() + ")"
}

func (r *formulaBuilder) makeAlways(f *formula) *formula {
	if f.isUniversal {
		return f
	}
	return r.internFormula(opAlways, 0, f)
}

func (r *formulaBuilder) makeEventually(f *formula) *formula {
	return r.makeAlways(f.negation).negation
}

// makeJunction returns the conjunction or disjunction of parts, flattened and sorted.
func (r *formulaBuilder) makeJunction(o op, parts ...*formula) *formula {
	var args []*formula
	for _, part := range parts {
		switch {
		case part.op == o:
			args = append(args, part.args...)
		case part.op == o^1 && len(part.args) == 0:
			return part
		default:
			args = append(args, part)
		}
	}
	slices.SortFunc(args, func(a, b *formula) int { return a.id - b.id })
	args = slices.Compact(args)
	if len(args) == 1 {
		return args[0]
	}
	return r.internFormula(o, 0, args...)
}

// internFormula returns the existing formula with these fields, or creates it together with its negation.
func (r *formulaBuilder) internFormula(o op, atom int, args ...*formula) *formula {
	if f := r.formulas[computeFormulaKey(o, atom, args)]; f != nil {
		return f
	}
	negated := make([]*formula, len(args))
	for i, arg := range args {
		negated[i] = arg.negation
	}
	f, not := r.addFormula(o, atom, args), r.addFormula(o^1, atom, negated)
	f.negation, not.negation = not, f
	return f
}

func (r *formulaBuilder) addFormula(o op, atom int, args []*formula) *formula {
	isAtom, modal := o == opAtom || o == opNotAtom, o == opAlways || o == opEventually
	f := &formula{op: o, atom: atom, args: args, id: len(r.formulas), isTemporal: modal, hasTopLevelAtom: isAtom, isEventual: !isAtom, isUniversal: !isAtom}
	for _, arg := range args {
		f.isTemporal, f.hasTopLevelAtom = f.isTemporal || arg.isTemporal, f.hasTopLevelAtom || arg.hasTopLevelAtom && !modal
		f.isEventual, f.isUniversal = f.isEventual && arg.isEventual, f.isUniversal && arg.isUniversal
	}
	f.isEventual, f.isUniversal = f.isEventual || o == opEventually, f.isUniversal || o == opAlways
	r.formulas[computeFormulaKey(o, atom, args)] = f
	return f
}

func computeFormulaKey(o op, atom int, args []*formula) string {
	key := strconv.AppendInt([]byte{byte(o)}, int64(atom), 10)
	for _, arg := range args {
		key = strconv.AppendInt(append(key, ' '), int64(arg.id), 10)
	}
	return string(key)
}
