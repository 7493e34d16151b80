package coverpoint

import "bmc/tla/ir"

// propertyPath is the context of a subformula of a property.
type propertyPath struct {
	name   string
	scope  Scope
	embed  embedding
	parent *Point
	// isRequired is true if the property fails wherever the subformula is evaluated and false.
	isRequired bool
}

// listAntecedents returns the antecedents of each invariant and property.
func (f *finder) listAntecedents(model *ir.Model) (points []*Point) {
	var names []string
	visitors := map[string][]func(){}
	add := func(formula ir.Formula, scope Scope, visit func(ir.Cursor, propertyPath)) {
		if visitors[formula.Name] == nil {
			names = append(names, formula.Name)
		}
		path := propertyPath{name: formula.Name, scope: scope, embed: embedAtRoot, isRequired: true}
		visitors[formula.Name] = append(visitors[formula.Name], func() { visit(f.root.At(formula.Expr), path) })
	}
	for _, check := range model.Checks {
		switch check.Kind {
		case ir.EveryState:
			add(check.Formula, InState, f.visitPredicate)
		case ir.EveryStep:
			add(check.Formula, InStep, f.visitPredicate)
		case ir.InitialState:
			add(check.Formula, InState, func(x ir.Cursor, _ propertyPath) { f.exclude(x) })
		}
	}
	for _, formula := range model.Liveness {
		add(formula, InState, f.visitTemporal)
	}
	for _, name := range names {
		points = append(points, f.collectPoints(func() {
			for _, visit := range visitors[name] {
				visit()
			}
		})...)
	}
	return points
}

// addAntecedent adds the point at x, which is reached where condition holds.
func (f *finder) addAntecedent(x *ir.Expr, condition ir.Cursor, isSet bool, path propertyPath) *Point {
	template := Point{Kind: Antecedent, Name: path.name, Parent: path.parent, IsSet: isSet}
	return f.addOccurrence(x, template, Occurrence{Scope: path.scope, body: condition, embed: path.embed})
}

// visitPredicate finds the antecedents in the positions of x where a true subformula helps x to hold.
func (f *finder) visitPredicate(x ir.Cursor, path propertyPath) {
	f.visitCount++
	inner, isExpandable := StepIntoUserCode(x)
	switch {
	case f.visitCount > maxVisits:
		f.exclude(x)
	case isExpandable:
		f.visitPredicate(inner, path)
	case x.Op == ir.And && path.isRequired:
		for i := range x.Args {
			f.visitPredicate(x.Arg(i), path)
		}
	case x.Op == ir.Implies:
		f.excludeOperands(x.Arg(0))
		path.parent = f.addAntecedent(x.Args[0], x.Arg(0), false, path)
		path.embed = path.embed.assume(x.Arg(0), true)
		f.visitPredicate(x.Arg(1), path)
	case x.Op == ir.And, x.Op == ir.Or, x.Op == ir.If, x.Op == ir.Case:
		isJunction := x.Op == ir.And || x.Op == ir.Or
		path.isRequired = path.isRequired && !isJunction
		path.embed.forEachOperand(x, func(operand ir.Cursor, embed embedding, isArm bool) {
			if !isArm && !isJunction {
				f.exclude(operand)
				return
			}
			path.embed = embed
			f.visitPredicate(operand, path)
		})
	case x.Op == ir.Forall, x.Op == ir.Exists:
		f.visitQuantifier(x, path)
	default:
		f.excludeOperands(x)
	}
}

func (f *finder) visitQuantifier(x ir.Cursor, path propertyPath) {
	for _, bound := range x.Bounds {
		if bound.Set == nil {
			continue
		}
		f.excludeOperands(x.At(bound.Set))
		if x.Op == ir.Forall && x.At(bound.Set).BoundLevel() > ir.ConstantLevel {
			hasElement := ir.New(ir.Expr{Op: ir.Exists, Span: x.Span, Bounds: []ir.Bound{bound}, Args: []*ir.Expr{f.newTrue(x.Span).Expr}})
			path.parent = f.addAntecedent(bound.Set, x.At(hasElement), true, path)
		}
	}
	path.isRequired = path.isRequired && x.Op == ir.Forall
	var body ir.Cursor
	body, path.embed = path.embed.enterBinder(x)
	f.visitPredicate(body, path)
}

// visitTemporal finds the state predicates P in P ~> Q and in P => F, where F is a temporal formula.
func (f *finder) visitTemporal(x ir.Cursor, path propertyPath) {
	f.visitCount++
	x = x.Unfold()
	switch {
	case f.visitCount > maxVisits, x.BoundLevel() < ir.TemporalLevel:
		f.exclude(x)
	case x.Op == ir.And, x.Op == ir.Always:
		for i := range x.Args {
			f.visitTemporal(x.Arg(i), path)
		}
	case x.Op == ir.Forall:
		x, path.embed = path.embed.enterBinder(x)
		f.visitTemporal(x, path)
	case (x.Op == ir.LeadsTo || x.Op == ir.Implies) && x.Arg(0).BoundLevel() <= ir.StateLevel:
		f.addAntecedent(x.Args[0], x.Arg(0), false, path)
		f.exclude(x.Arg(1))
	default:
		f.exclude(x)
	}
}
