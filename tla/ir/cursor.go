package ir

import (
	"slices"

	"bmc/tla/value"
)

// Cursor is a subexpression together with the bindings of the locals in its scope. Analyses use it to look through
// calls, LET, parameters and LAMBDA without copying expressions. A local with no binding, such as the variable of a
// quantifier, stays free. Cursors that derive from one NewCursor are not safe for concurrent use.
type Cursor struct {
	*Expr
	bindings *binding
	// wrappers holds the definition that Close made for each expression with free locals.
	wrappers *map[*Expr]*Def
}

// binding is a linked list that maps locals to their arguments.
type binding struct {
	local  *Local
	arg    Cursor
	closed *Expr // arg.Close(), once computed
	outer  *binding
}

// NewCursor returns a cursor at x with no bindings.
func NewCursor(x *Expr) Cursor { return Cursor{Expr: x, wrappers: &map[*Expr]*Def{}} }

// At returns a cursor at x in the scope of c.
func (c Cursor) At(x *Expr) Cursor {
	c.Expr = x
	return c
}

// Arg returns a cursor at the operand with the given index.
func (c Cursor) Arg(index int) Cursor { return c.At(c.Args[index]) }

// Bind returns c with local bound to arg, which keeps its own scope.
func (c Cursor) Bind(local *Local, arg Cursor) Cursor {
	c.bindings = &binding{local: local, arg: arg, outer: c.bindings}
	return c
}

// BindElement returns c with the locals of bound set to element. It fails if bound is a tuple pattern that element
// does not match.
func (c Cursor) BindElement(store *value.Store, bound Bound, element value.Value) (Cursor, bool) {
	c = c.Bind(bound.Local, c.At(Constant(bound.Set.Span, element)))
	if bound.Parts == nil {
		return c, true
	}
	if element.Kind() != value.KindFunc || !store.IsSeq(element) || len(store.Values(element)) != len(bound.Parts) {
		return c, false
	}
	for i, item := range store.Values(element) {
		c = c.Bind(bound.Parts[i], c.At(Constant(bound.Set.Span, item)))
	}
	return c, true
}

// EnterBinder returns a cursor at the body of a quantifier, and bounds over new locals that are free in that body.
// The new locals prevent capture when a higher-order operator nests one quantifier inside itself.
func (c Cursor) EnterBinder() (body Cursor, bounds []Bound) {
	body = c.Arg(0)
	rename := func(local *Local) *Local {
		renamed := &Local{Name: local.Name}
		body = body.Bind(local, c.At(c.newRef(renamed)))
		return renamed
	}
	for _, bound := range c.Bounds {
		renamed := Bound{Local: rename(bound.Local)}
		for _, part := range bound.Parts {
			renamed.Parts = append(renamed.Parts, rename(part))
		}
		if bound.Set != nil {
			renamed.Set = c.At(bound.Set).Close()
		}
		bounds = append(bounds, renamed)
	}
	return body, bounds
}

func (c Cursor) newRef(local *Local) *Expr {
	return New(Expr{Op: LocalRef, Span: c.Span, Local: local})
}

func (c Cursor) findBinding(local *Local) *binding {
	b := c.bindings
	for b != nil && b.local != local {
		b = b.outer
	}
	return b
}

// Callee returns the definition that c calls, by name or through an operator parameter, or nil.
func (c Cursor) Callee() *Def { return c.findCallee().Def }

// findCallee returns a cursor whose Def is the callee and whose scope binds its captures. Otherwise Def is nil.
func (c Cursor) findCallee() Cursor {
	switch c.Op {
	case Call:
		return c
	case CallLocal:
		operator := c
		for operator.Op != Operator {
			b := operator.findBinding(operator.Local)
			if b == nil {
				break
			}
			operator = b.arg
		}
		return operator
	}
	return c.At(&Expr{})
}

// Step looks through one LET, one bound parameter or one call, even of a recursive definition. It reports false, and
// returns c, for any other expression.
func (c Cursor) Step() (Cursor, bool) {
	switch c.Op {
	case Let:
		return c.Arg(0), true
	case LocalRef:
		if b := c.findBinding(c.Local); b != nil {
			return b.arg, true
		}
	case Call, CallLocal:
		if callee := c.findCallee(); callee.Def != nil {
			return c.enterCall(callee), true
		}
	}
	return c, false
}

func (c Cursor) enterCall(callee Cursor) Cursor {
	body := callee.At(callee.Def.Body)
	if len(callee.Def.Captures) == 0 {
		body.bindings = nil
	}
	for i, param := range callee.Def.Params {
		body = body.Bind(param, c.Arg(i))
	}
	return body
}

// StepNonRecursive is Step, except that it does not enter a recursive definition.
func (c Cursor) StepNonRecursive() (Cursor, bool) {
	if def := c.Callee(); def != nil && def.Recursive {
		return c, false
	}
	return c.Step()
}

// Unfold repeats StepNonRecursive as long as it applies.
func (c Cursor) Unfold() Cursor {
	for hasStepped := true; hasStepped; {
		c, hasStepped = c.StepNonRecursive()
	}
	return c
}

// BoundLevel is the level of the expression with its bindings taken into account, whereas Level treats every local as
// a constant.
func (c Cursor) BoundLevel() Level { return c.Close().Level }

// DropConstants returns c without bindings if every local that it reads is a constant value. The results of an
// analysis that ignores such values can then be shared between calls.
func (c Cursor) DropConstants() Cursor {
	if !slices.ContainsFunc(c.Free, func(local *Local) bool { return local.Arity > 0 || c.closeLocal(local).Level > ConstantLevel }) {
		c.bindings = nil
	}
	return c
}

// Close returns an expression that is equivalent to c and needs no bindings: a call of an unnamed definition whose
// parameters are the free locals of c. All cursors at one expression share that definition, so a back end compiles it
// once.
func (c Cursor) Close() *Expr {
	switch {
	case len(c.Free) == 0 || c.bindings == nil:
		return c.Expr
	case c.Op == LocalRef:
		return c.closeLocal(c.Local)
	case c.Op == Operator:
		return c.closeOperator()
	}
	def := (*c.wrappers)[c.Expr]
	if def == nil {
		def = &Def{Span: c.Span, Params: c.Free, Body: c.Expr}
		(*c.wrappers)[c.Expr] = def
	}
	args := make([]*Expr, len(c.Free))
	for i, local := range c.Free {
		args[i] = c.closeLocal(local)
	}
	return New(Expr{Op: Call, Span: c.Span, Def: def, Args: args})
}

func (c Cursor) closeLocal(local *Local) *Expr {
	b := c.findBinding(local)
	if b == nil {
		return c.newRef(local)
	}
	if b.closed == nil {
		b.closed = b.arg.Close()
	}
	return b.closed
}

// closeOperator returns a lambda that passes its parameters to the operator, and closes that call.
func (c Cursor) closeOperator() *Expr {
	def := &Def{Name: c.Def.Name, Module: c.Def.Module, Span: c.Span}
	call := Expr{Op: Call, Span: c.Span, Def: c.Def}
	for _, param := range c.Def.Params {
		local := &Local{Name: param.Name}
		def.Params = append(def.Params, local)
		call.Args = append(call.Args, c.newRef(local))
	}
	def.Body = c.At(New(call)).Close()
	def.Derive()
	return New(Expr{Op: Operator, Span: c.Span, Def: def})
}
