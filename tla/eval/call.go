package eval

import (
	"bmc/tla/ir"
	"bmc/tla/value"
)

// thunk is the compiled code of a binding for one usage, with its cached result. The cache is stored in cells, so that
// a frame can save and restore it.
type thunk struct {
	usage
	code                                   *code
	value, reads, stamp, assignmentVersion value.Value
}

type usage struct {
	stateBuffers
	primed, exhaustive bool
}

func (sc scope) getUsage() usage { return usage{sc.stateBuffers, sc.primed, sc.exhaustive} }

// resolveCallee returns the binding that the name, call or operator argument x refers to.
func (sc scope) resolveCallee(x *ir.Expr) *binding {
	if x.Def != nil {
		return sc.lookupDefinition(x.Def)
	}
	return sc.lookupLocal(x.Local)
}

// bindArgument returns a binding of a parameter to the unevaluated expression arg.
func (sc scope) bindArgument(arg *ir.Expr, activationStamp *value.Value) *binding {
	if arg.Op == ir.LocalRef || arg.Op == ir.Operator {
		return sc.resolveCallee(arg)
	}
	return &binding{expr: arg, lexicalScope: sc.lexicalScope, activationStamp: activationStamp, dependencies: sc.getDependencies(arg)}
}

// enterBody returns the scope of the body of the definition b, called at x with args.
func (sc scope) enterBody(x *ir.Expr, b *binding, args []*binding) scope {
	inner := sc
	inner.names, inner.caller = b.names, sc.newCallSite(x)
	for i, param := range b.def.Params {
		inner = inner.with(param, args[i])
	}
	return inner
}

// expansion is the expression and scope that a LET, a call or a parameter expands to.
type expansion struct {
	scope
	expr *ir.Expr
	// activationStamp, if not nil, must be set to a new stamp before each evaluation. That invalidates cached thunks.
	activationStamp *value.Value
}

// expand returns the expansion of x, or false if x is not a LET, a call or a parameter.
func (sc scope) expand(x *ir.Expr) (expansion, bool) {
	switch x.Op {
	case ir.Let:
		activationStamp := sc.newActivationStamp()
		return expansion{sc.define(x.Defs, activationStamp), x.Args[0], activationStamp}, true
	case ir.MappedVariable:
		return expansion{sc, x.Args[0], nil}, sc.isSubstituted(x)
	case ir.LocalRef, ir.Call, ir.CallLocal:
	default:
		return expansion{}, false
	}
	b := sc.resolveCallee(x)
	if b.def == nil {
		inner := sc.enterBinding(b)
		inner.frame = sc.frame
		return expansion{inner, b.expr, nil}, b.cell == nil
	}
	var activationStamp *value.Value
	args := make([]*binding, len(x.Args))
	for i, arg := range x.Args {
		if activationStamp == nil && arg.Op != ir.Literal && arg.Op != ir.LocalRef && arg.Op != ir.Operator && arg.Op != ir.VarRef {
			activationStamp = sc.newActivationStamp()
		}
		args[i] = sc.bindArgument(arg, activationStamp)
	}
	return expansion{sc.enterBody(x, b, args), b.expr, activationStamp}, true
}

// newActivationStamp allocates the stamp cell of an expansion. The cell is initialized, because constant folding
// evaluates code before the first activation.
func (sc scope) newActivationStamp() *value.Value {
	activationStamp := sc.newCell()
	*activationStamp = sc.nextStamp()
	return activationStamp
}

// resolve expands x while it is a parameter or a non-recursive definition without parameters.
func (sc scope) resolve(x *ir.Expr) (scope, *ir.Expr) {
	for x.Op == ir.LocalRef || x.Op == ir.MappedVariable || x.Op == ir.Call && len(x.Args) == 0 && !x.Def.Recursive {
		inner, ok := sc.expand(x)
		if !ok {
			break
		}
		sc, x = inner.scope, inner.expr
	}
	return sc, x
}

// resolveName is resolve, which also enters LET. It finds what TLC accepts on the left side of an assignment.
func (sc scope) resolveName(x *ir.Expr) (scope, *ir.Expr) {
	sc, x = sc.resolve(x)
	if x.Op == ir.Let {
		return sc.define(x.Defs, nil).resolveName(x.Args[0])
	}
	return sc, x
}

// compileExpanded compiles the expansion of x inline.
func (sc scope) compileExpanded(x *ir.Expr, compile compiler) *code {
	inner, _ := sc.expand(x)
	e, body := sc.Evaluator, compile(inner.scope, inner.expr)
	if inner.activationStamp == nil || body.constantValue != value.None {
		return body
	}
	activationStamp := inner.activationStamp
	return sc.newCode(x).setRun(func() value.Value {
		*activationStamp = e.nextStamp()
		return body.get()
	})
}

func (sc scope) compileCall(x *ir.Expr) *code {
	switch b := sc.resolveCallee(x); {
	case b.def == nil || len(x.Args) == 0:
		return sc.compileReference(x, b)
	case b.def.Recursive && !sc.needsCallByName(x, b):
		return sc.compileRecursiveCall(x, b, nil)
	}
	return sc.compileExpanded(x, scope.compile)
}

// compileReference compiles a reference to a name without parameters.
func (sc scope) compileReference(x *ir.Expr, b *binding) *code {
	c := sc.newCode(x)
	if b.cell != nil {
		c.valueCell, c.trivial = b.cell, true
		return c.setRun(func() value.Value {
			if b.errorIndex != nil {
				panic(evalPanic{(*b.evalErrors)[*b.errorIndex]})
			}
			c.fail("%v has no value", x.Local.Name)
			return value.None
		})
	}
	t := sc.getThunk(x, b)
	if t.code.trivial {
		return c.replaceWith(t.code)
	}
	var from *callSite
	if b.def != nil {
		from = sc.newCallSite(x)
	}
	e, activationStamp := sc.Evaluator, b.activationStamp
	if activationStamp == nil {
		return c.setRun(func() value.Value { return t.compute(c, from) })
	}
	return c.setRun(func() value.Value {
		if t.stamp != *activationStamp || readSet(t.reads)&nextReads != 0 && t.assignmentVersion != e.assignmentVersion {
			t.compute(c, from)
			t.stamp = *activationStamp
		}
		e.reads |= readSet(t.reads)
		return t.value
	})
}

func (sc scope) getThunk(x *ir.Expr, b *binding) *thunk {
	for _, t := range b.thunks {
		if t.usage == sc.getUsage() || t.code.constantValue != value.None && t.exhaustive == sc.exhaustive {
			return t
		}
	}
	t, inner := &thunk{usage: sc.getUsage()}, sc.enterBinding(b)
	b.frame.add(&t.value, &t.reads, &t.stamp, &t.assignmentVersion)
	var from *callSite
	if b.def != nil {
		from, inner.caller, inner.nesting = sc.newCallSite(x), nil, 0
	}
	if b.def != nil && b.def.Recursive {
		t.code = inner.compileLazily(b.expr)
	} else {
		sc.newLocation(x).runShared(from, func() { t.code = inner.compile(b.expr) })
	}
	// A state function, such as a refinement mapping, is often evaluated repeatedly on the same variable values.
	if b.def != nil && b.level == ir.StateLevel && !t.code.trivial && !containsLoop(b.expr) && len(b.def.Captures) == 0 {
		t.code = inner.memoize(t.code, b.dependencies, false)
	}
	b.thunks = append(b.thunks, t)
	return t
}

func (t *thunk) compute(c *code, from *callSite) value.Value {
	e := c.Evaluator
	outer := e.reads
	e.reads = 0
	if from == nil {
		t.value = t.code.get()
	} else {
		c.runShared(from, func() { t.value = t.code.get() })
	}
	t.reads, t.assignmentVersion = value.Value(e.reads), e.assignmentVersion
	e.reads |= outer
	return t.value
}

// runShared runs f, which evaluates code that several call sites share, and records the call site from for error
// messages and the depth limit. from is nil for an argument.
func (p *location) runShared(from *callSite, f func()) {
	if from == nil {
		f()
		return
	}
	p.enterCalls(from.weight)
	p.sharedCalls = append(p.sharedCalls, from)
	f()
	p.sharedCalls = p.sharedCalls[:len(p.sharedCalls)-1]
	p.depth -= from.weight
}

// compileOperatorArgument compiles a call of the operator argument x, and returns the cells that hold the call's
// arguments.
func (sc scope) compileOperatorArgument(x *ir.Expr) (*code, []*value.Value) {
	b := sc.resolveCallee(x)
	call := &ir.Expr{Op: ir.CallLocal, Span: x.Span, Local: &ir.Local{}}
	sc = sc.with(call.Local, b)
	call.Free = append(call.Free, call.Local)
	cells := make([]*value.Value, len(b.def.Params))
	for i := range cells {
		local := &ir.Local{}
		cells[i] = sc.newCell()
		sc = sc.withCell(local, cells[i])
		call.Args = append(call.Args, &ir.Expr{Op: ir.LocalRef, Span: x.Span, Local: local, Free: []*ir.Local{local}})
		call.Free = append(call.Free, local)
	}
	return sc.compileLazily(call), cells
}
