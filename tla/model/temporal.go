package model

import (
	"slices"

	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/value"
)

// visitConjuncts visits the conjuncts of x, expanding definitions. It does not split a formula that is not temporal.
func (b *builder) visitConjuncts(x ir.Cursor, visit func(x ir.Cursor, level ir.Level)) {
	b.conjunctCount++
	if b.conjunctCount > maxParts {
		source.Errorf(x.Span, "the temporal formulas have more than %d conjuncts", maxParts).Throw()
	}
	level := x.BoundLevel()
	if level < ir.TemporalLevel {
		visit(x, level)
		return
	}
	x = x.Unfold()
	if x.Op != ir.And {
		visit(x, x.BoundLevel())
		return
	}
	for i := range x.Args {
		b.visitConjuncts(x.Arg(i), visit)
	}
}

// matchBoxedAction finds [A]_v, if x is [][A]_v.
func (b *builder) matchBoxedAction(x ir.Cursor) (ir.Cursor, bool) {
	if x.Op != ir.Always {
		return x, false
	}
	x = x.Arg(0).Unfold()
	return x, x.Op == ir.Or && x.Name == ir.Subscripted
}

func (b *builder) isAlwaysState(x ir.Cursor) bool {
	return x.Op == ir.Always && x.Arg(0).BoundLevel() <= ir.StateLevel
}

// splitSpecification partitions the conjuncts of a SPECIFICATION into Init, Next and fairness.
func (b *builder) splitSpecification(spec ir.Formula) {
	var inits []*ir.Expr
	b.visitConjuncts(b.root.At(spec.Expr), func(x ir.Cursor, level ir.Level) {
		step, isNext := b.matchBoxedAction(x)
		switch {
		case level <= ir.StateLevel:
			inits = append(inits, x.Close())
		case level == ir.ActionLevel:
			source.Errorf(x.Span, "an action cannot be a conjunct of SPECIFICATION %s", spec.Name).WithHint("write [][A]_vars").Throw()
		case isNext && b.model.Actions != nil:
			source.Errorf(x.Span, "SPECIFICATION %s has a second conjunct of the form [][A]_v", spec.Name).Throw()
		case isNext:
			b.splitNext(step.Arg(0), spec.Expr.Def)
		case b.isAlwaysState(x):
			source.Errorf(x.Span, "[]P cannot be a conjunct of SPECIFICATION %s", spec.Name).
				WithHint("make P a CONSTRAINT, or add it to Init and Next").Throw()
		case x.Op == ir.Unsupported:
			source.Errorf(x.Span, "%s cannot be part of a SPECIFICATION", x.Name).Throw()
		default:
			b.model.Fairness = append(b.model.Fairness, ir.Formula{Name: spec.Name, Expr: x.Close()})
		}
	})
	if inits == nil && len(b.model.Vars) == 0 {
		inits = append(inits, ir.Constant(spec.Expr.Span, value.True))
	}
	if inits == nil || b.model.Actions == nil {
		source.Errorf(spec.Expr.Span, "SPECIFICATION %s does not have the form Init /\\ [][Next]_vars", spec.Name).Throw()
	}
	b.model.Init = conjoinInits(inits, spec.Expr.Span)
}

func conjoinInits(inits []*ir.Expr, span source.Span) ir.Formula {
	init := ir.Formula{Name: "Init", Expr: inits[0]}
	if i := slices.IndexFunc(inits, func(x *ir.Expr) bool { return x.Level == ir.StateLevel }); i >= 0 {
		if def := inits[i].Def; def != nil && def.Name != "" {
			init.Name = def.Name
		}
	}
	if len(inits) > 1 {
		init.Expr = ir.Node(ir.And, span, inits...)
	}
	return init
}

// splitNext splits the next-state relation, which occurs in the body of enclosingDef.
func (b *builder) splitNext(next ir.Cursor, enclosingDef *ir.Def) {
	b.model.Next = next.Close()
	b.splitAction(next, splitState{copyCount: 1, action: ir.Action{Name: "Next", Module: b.model.Name, Def: enclosingDef}})
}

// splitProperty partitions the conjuncts of a PROPERTY into safety checks and liveness formulas.
func (b *builder) splitProperty(name string, property ir.Cursor) {
	check := func(kind ir.CheckKind, x ir.Cursor) {
		b.model.Checks = append(b.model.Checks, ir.Check{Name: name, Expr: x.Close(), Kind: kind})
	}
	b.visitConjuncts(property, func(x ir.Cursor, level ir.Level) {
		step, isStep := b.matchBoxedAction(x)
		switch {
		case level <= ir.StateLevel:
			check(ir.InitialState, x)
		case level == ir.ActionLevel:
			source.Errorf(x.Span, "PROPERTY %s is an action, or has one as a conjunct", name).
				WithHint("to check an action on every step, write [][A]_vars").Throw()
		case isStep:
			check(ir.EveryStep, step)
		case b.isAlwaysState(x):
			check(ir.EveryState, x.Arg(0))
		case x.Op != ir.Forall || !b.splitForall(name, x):
			b.model.Liveness = append(b.model.Liveness, ir.Formula{Name: name, Expr: x.Close()})
		}
	})
}

// splitForall instantiates a property that is quantified over a constant set, if that yields a safety check.
func (b *builder) splitForall(name string, x ir.Cursor) bool {
	bodies, ok := b.instantiateQuantifier(x, maxCopies)
	if ok && len(bodies) == 0 {
		source.Errorf(x.Span, "PROPERTY %s ranges over an empty set, so it checks nothing", name).Throw()
	}
	checks, liveness := len(b.model.Checks), len(b.model.Liveness)
	for _, body := range bodies {
		b.splitProperty(name, body)
		if len(b.model.Checks) == checks {
			b.model.Liveness = b.model.Liveness[:liveness]
			return false
		}
	}
	return ok
}
