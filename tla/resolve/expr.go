package resolve

import (
	"slices"

	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/syntax"
	"bmc/tla/value"
)

// resolveExpr resolves the names in x. computeLevels sets the levels and free locals afterwards.
func (r *Resolver) resolveExpr(s scope, x *syntax.Expr) *ir.Expr {
	r.depth++
	r.countNode(x.Span)
	var resolved *ir.Expr
	if r.log == nil {
		resolved = r.resolveByKind(s, x)
	} else {
		resolved = r.resolveWithRecovery(s, x)
	}
	r.depth--
	return resolved
}

func (r *Resolver) resolveByKind(s scope, x *syntax.Expr) *ir.Expr {
	switch x.Kind {
	case syntax.Ref, syntax.Infix:
		return r.resolveApplication(s, r.find(s, x.Name), x.Span, x.Args)
	case syntax.Path:
		return r.resolvePath(s, x)
	case syntax.Number:
		return ir.Constant(x.Span, syntax.ParseInteger(x.Name, r.store))
	case syntax.String:
		return ir.Constant(x.Span, r.store.String(x.Name.Text))
	case syntax.Decimal:
		return &ir.Expr{Op: ir.Unsupported, Span: x.Span, Name: "the real number " + x.Name.Text}
	case syntax.AssumeProve:
		return &ir.Expr{Op: ir.Unsupported, Span: x.Span, Name: "ASSUME ... PROVE"}
	case syntax.Invalid:
		return newPlaceholder(x.Span)
	case syntax.FunctionSet:
		r.rejectMistypedArrow(s, x)
	case syntax.Label:
		return r.resolveExpr(s, x.Args[0])
	case syntax.Let:
		return r.resolveLet(s, x)
	case syntax.Record, syntax.RecordSet:
		return r.resolveRecord(s, x)
	case syntax.Except:
		return r.resolveExcept(s, x)
	case syntax.BoxAction, syntax.AngleAction:
		return r.resolveSubscripted(s, x)
	case syntax.Lambda:
		source.Errorf(x.Span, "a LAMBDA can only be the argument for a parameter that takes arguments").
			WithHint(`a function is written [x \in S |-> value]`).WithCode(source.WrongArity).Throw()
	}
	resolved := &ir.Expr{Op: lookupOp(x), Span: x.Span}
	if resolved.Op == ir.Unsupported {
		resolved.Name, resolved.Level = "the temporal quantifier "+x.Name.Text, ir.TemporalLevel
	}
	if x.Kind == syntax.Fairness {
		resolved.Defs = r.resolveMappedVariables(s)
	}
	s, resolved.Bounds = r.resolveBounds(s, x.Bounds)
	resolved.Args = r.resolveExprs(s, x.Args)
	return resolved
}

var (
	opOfKind = [...]ir.Op{
		syntax.If: ir.If, syntax.Case: ir.Case, syntax.SetOf: ir.SetOf, syntax.SetFilter: ir.SetFilter,
		syntax.SetMap: ir.SetMap, syntax.Function: ir.Function, syntax.FunctionSet: ir.FunctionSet,
		syntax.Record: ir.Record, syntax.RecordSet: ir.RecordSet, syntax.Tuple: ir.Tuple, syntax.Apply: ir.Apply,
	}
	opOfKeyword = map[string]ir.Op{
		`/\`: ir.And, `\/`: ir.Or, `\A`: ir.Forall, `\E`: ir.Exists, "CHOOSE": ir.Choose,
		`\AA`: ir.Unsupported, `\EE`: ir.Unsupported, "WF_": ir.WeakFair, "SF_": ir.StrongFair,
	}
)

// lookupOp returns the ir.Op of a syntax node whose bounds and operands need no rewriting.
func lookupOp(x *syntax.Expr) ir.Op {
	if x.Name.Text != "" {
		return opOfKeyword[x.Name.Text]
	}
	return opOfKind[x.Kind]
}

func (r *Resolver) resolveExprs(s scope, xs []*syntax.Expr) []*ir.Expr {
	resolved := slices.Grow([]*ir.Expr(nil), len(xs))
	for _, x := range xs {
		resolved = append(resolved, r.resolveExpr(s, x))
	}
	return resolved
}

// resolveBounds resolves each set in outer, and returns the scope that has all the bound names.
func (r *Resolver) resolveBounds(outer scope, bounds []syntax.Bound) (scope, []ir.Bound) {
	inner := outer
	var resolved []ir.Bound
	for _, bound := range bounds {
		var set *ir.Expr
		if bound.Set != nil {
			before := r.nodeCount
			set = r.resolveExpr(outer, bound.Set)
			r.nodeCount += (r.nodeCount - before) * (len(bound.Names) - 1) // later passes visit it for each name
		}
		var locals []*ir.Local
		inner, locals = bindParams(inner, newValueParams(bound.Names))
		if bound.IsTuple {
			resolved = append(resolved, ir.Bound{Local: &ir.Local{Name: "tuple"}, Parts: locals, Set: set})
			continue
		}
		for _, bound := range locals {
			resolved = append(resolved, ir.Bound{Local: bound, Set: set})
		}
	}
	return inner, resolved
}

// resolveRecord resolves a record or a set of records, and puts its operands in the order of their fields.
func (r *Resolver) resolveRecord(s scope, x *syntax.Expr) *ir.Expr {
	fields := make([]value.Value, len(x.Names))
	for i, name := range x.Names {
		fields[i] = r.store.String(name.Text)
	}
	resolved := &ir.Expr{Op: lookupOp(x), Span: x.Span, Value: r.store.Set(slices.Clone(fields)), Args: make([]*ir.Expr, len(fields))}
	for i, field := range fields {
		index := r.store.Index(resolved.Value, field)
		if resolved.Args[index] != nil {
			source.Errorf(x.Names[i].Span, "the field %s is given twice", x.Names[i].Text).
				WithHint("remove or rename one of them").WithCode(source.DuplicateName).Throw()
		}
		resolved.Args[index] = r.resolveExpr(s, x.Args[i])
	}
	return resolved
}

// resolveExcept nests one Except for each update.
func (r *Resolver) resolveExcept(s scope, x *syntax.Expr) *ir.Expr {
	function := r.resolveExpr(s, x.Args[0])
	for _, update := range x.Args[1:] {
		last := len(update.Args) - 1
		old := &symbol{kind: local, name: "@", local: &ir.Local{Name: "@"}}
		args := slices.Concat([]*ir.Expr{function}, r.resolveExprs(s, update.Args[:last]), r.resolveExprs(s.with(old), update.Args[last:]))
		function = &ir.Expr{Op: ir.Except, Span: x.Span, Local: old.local, Args: args}
	}
	return function
}

// resolveSubscripted desugars [A]_v and <<A>>_v.
func (r *Resolver) resolveSubscripted(s scope, x *syntax.Expr) *ir.Expr {
	args := r.resolveExprs(s, x.Args)
	args[1] = &ir.Expr{Op: ir.Unchanged, Span: args[1].Span, Args: []*ir.Expr{args[1]}}
	if x.Kind == syntax.BoxAction {
		return &ir.Expr{Op: ir.Or, Span: x.Span, Name: ir.Subscripted, Args: args}
	}
	args[1] = &ir.Expr{Op: ir.Not, Span: args[1].Span, Args: []*ir.Expr{args[1]}}
	return &ir.Expr{Op: ir.And, Span: x.Span, Name: ir.Subscripted, Args: args}
}

// rejectMistypedArrow throws if the set of functions x is meant as a record or a function: [a -> 1], or [a \in S -> 1],
// where a is undefined.
func (r *Resolver) rejectMistypedArrow(s scope, x *syntax.Expr) {
	head := x.Args[0]
	isBound := head.Kind == syntax.Infix && head.Name.Text == `\in`
	if isBound {
		head = head.Args[0]
	}
	if !head.IsName() {
		return
	}
	if _, isDefined := r.lookupName(s, head.Name); isDefined {
		return
	}
	err := r.newUnknownNameError(s, head.Name)
	if isBound || err.Hint == "" || x.Args[1].Kind == syntax.Number || x.Args[1].Kind == syntax.String {
		err.WithHint("write |-> instead of ->: " + syntax.ArrowHint).Throw()
	}
}
