package encode

import (
	"bmc/encode/symbolic"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// binding is the meaning of a local: a value, or a call-by-name argument with its scope.
type binding struct {
	id    uint32
	level ir.Level
	value *symbolic.Value
	expr  *ir.Expr
	scope *scope
}

// scope is a linked list of bindings, innermost first. The empty scope is nil.
type scope struct {
	local *ir.Local
	binding
	outer *scope
}

func (s *scope) find(local *ir.Local) *binding {
	for s.local != local {
		s = s.outer
	}
	return &s.binding
}

func (s *scope) with(local *ir.Local, v *symbolic.Value) *scope {
	return &scope{local, binding{id: v.ID, value: v}, s}
}

// level returns the level of x, including the levels of the arguments bound to its free locals.
func (s *scope) level(x *ir.Expr) ir.Level {
	level := x.Level
	for _, local := range x.Free {
		level = max(level, s.find(local).level)
	}
	return level
}

// closure identifies an expression together with the bindings that it reads.
type closure struct {
	expr  *ir.Expr
	bound [3]uint32
}

func (t *translator) closureOf(x *ir.Expr, s *scope) closure {
	c := closure{expr: x}
	for i, local := range x.Free {
		if id := s.find(local).id; i < len(c.bound) {
			c.bound[i] = id
		} else {
			c.bound[0] = t.internClosure(closure{bound: [3]uint32{c.bound[0], id}})
		}
	}
	return c
}

func (t *translator) internClosure(c closure) uint32 {
	id := t.closures[c]
	if id == 0 {
		id = t.NewID()
		t.closures[c] = id
	}
	return id
}

// bindArgument binds x by name, or by value when it folds to a constant. The order of a kSubset is not part of its
// value, so that is bound by name.
func (t *translator) bindArgument(x *ir.Expr, s *scope) binding {
	if x.Op == ir.LocalRef {
		return *s.find(x.Local)
	}
	if v, ok := t.foldEagerConstant(x, s); ok && (v.Constant.Kind() != value.KindSet || !t.isKSubset(x, s)) {
		return binding{id: v.ID, value: v}
	}
	return binding{id: t.internClosure(t.closureOf(x, s)), level: s.level(x), expr: x, scope: s}
}

// resolveCallee returns the definition that a call or an operator argument refers to, and the scope of its body.
func resolveCallee(x *ir.Expr, s *scope) (*ir.Def, *scope) {
	if x.Op == ir.CallLocal || x.Op == ir.LocalRef {
		bound := s.find(x.Local)
		x, s = bound.expr, bound.scope
	}
	// Keeping only the captured locals stops the scope from growing with the recursion depth.
	var captured *scope
	for _, local := range x.Def.Captures {
		captured = &scope{local, *s.find(local), captured}
	}
	return x.Def, captured
}

// enterCall returns the called definition and a scope that binds its parameters.
func (t *translator) enterCall(x *ir.Expr, s *scope) (*ir.Def, *scope) {
	def, inner := resolveCallee(x, s)
	for i, param := range def.Params {
		inner = &scope{param, t.bindArgument(x.Args[i], s), inner}
	}
	return def, inner
}

// unfold inlines LET, call-by-name arguments and non-recursive calls at the root of x.
func (t *translator) unfold(x *ir.Expr, s *scope) (*ir.Expr, *scope) {
	for {
		x, s = t.resolveName(x, s)
		if x.Op != ir.Call && x.Op != ir.CallLocal {
			return x, s
		}
		if def, _ := resolveCallee(x, s); def.Recursive {
			return x, s
		}
		def, inner := t.enterCall(x, s)
		x, s = def.Body, inner
	}
}

// resolveName is unfold, except that it stops at a call with arguments. It finds what TLC accepts on the left side of
// an assignment.
func (t *translator) resolveName(x *ir.Expr, s *scope) (*ir.Expr, *scope) {
	for {
		switch x.Op {
		case ir.MappedVariable:
			if t.findVariable(x, t.now) >= 0 || t.findVariable(x, t.next) >= 0 {
				return x, s
			}
			x = x.Args[0]
		case ir.Let:
			x = x.Args[0]
		case ir.LocalRef:
			bound := s.find(x.Local)
			if bound.expr == nil {
				return x, s
			}
			x, s = bound.expr, bound.scope
		case ir.Call:
			if x.Def.Recursive || len(x.Args) > 0 {
				return x, s
			}
			def, inner := t.enterCall(x, s)
			x, s = def.Body, inner
		default:
			return x, s
		}
	}
}

// resolveOperator returns the function that an operator argument computes.
func (t *translator) resolveOperator(x *ir.Expr, s *scope) func(args ...*symbolic.Value) *symbolic.Value {
	def, outer := resolveCallee(x, s)
	return func(args ...*symbolic.Value) *symbolic.Value {
		inner := outer
		for i, param := range def.Params {
			inner = inner.with(param, args[i])
		}
		return t.evalCall(def, inner)
	}
}

// bind binds a bound identifier, or the components of a tuple pattern, to v.
func (t *translator) bind(bound ir.Bound, v *symbolic.Value, s *scope) *scope {
	s = s.with(bound.Local, v)
	if bound.Parts != nil {
		t.Fail(t.Equal(t.Length(t.AsSequence(v)), t.Int(len(bound.Parts))).Not())
		for i, part := range bound.Parts {
			s = s.with(part, t.Apply(v, t.Int(i+1)))
		}
	}
	return s
}
