package eval

import (
	"slices"

	"bmc/tla/ir"
	"bmc/tla/value"
)

// recursiveInstance is the code of a recursive definition, shared by all its calls with the same operator arguments.
// Its other arguments are evaluated before the call; an error in one is deferred until the parameter is read.
type recursiveInstance struct {
	usage
	definition *binding
	operators  []*binding
	keyCount   int // if the definition is a function, the number of keys to which it is applied

	frame       frame
	activeCount int
	params      []*binding // the value parameters, then the keys
	evalErrors  []*Error
	body        *code
}

// needsCallByName reports whether the recursive call x must pass an argument by name: the argument might be primed, it
// is a function that cannot be materialized, or it is a kSubset, whose order is not part of its value.
func (sc scope) needsCallByName(x *ir.Expr, b *binding) bool {
	if len(x.Args) == 0 {
		return false
	}
	for i, arg := range x.Args {
		if _, _, materializable := sc.resolveArgument(arg); !materializable || b.def.Params[i].Arity == 0 && (sc.getLazyDepth(arg) > 0 || sc.isKSubset(arg)) ||
			b.def.Params[i].Arity > 0 && sc.usesPrime(sc.resolveCallee(arg)) {
			return true
		}
	}
	return sc.usesPrime(b)
}

// usesPrime reports whether the operator b, or one that it captures, evaluates a local in another state.
func (sc scope) usesPrime(b *binding) bool {
	if b.primes != nil {
		return *b.primes
	}
	primes, known := sc.primesByDef[b.def]
	if !known {
		ir.Walk(b.expr, func(x *ir.Expr) bool {
			shifts := x.Op == ir.Prime || x.Op == ir.Unchanged || x.Op == ir.Enabled || x.Op == ir.Compose
			primes = primes || shifts && len(x.Free) > 0
			return !primes
		})
		sc.primesByDef[b.def] = primes
	}
	b.primes = new(primes || slices.ContainsFunc(b.def.Captures, func(local *ir.Local) bool {
		return local.Arity > 0 && sc.usesPrime(sc.enterBinding(b).lookupLocal(local))
	}))
	return *b.primes
}

func (sc scope) getInstance(x *ir.Expr, b *binding, keyCount int) *recursiveInstance {
	var operators []*binding
	for i, param := range b.def.Params {
		if param.Arity > 0 {
			operators = append(operators, sc.resolveCallee(x.Args[i]))
		}
	}
	// A recursion that wraps its operator argument has one instance per level, so instances are stored on that
	// argument.
	owner := b
	if len(operators) > 0 {
		owner = operators[0]
	}
	for _, in := range owner.instances {
		if in.definition == b && in.usage == sc.getUsage() && in.keyCount == keyCount && slices.Equal(in.operators, operators) {
			return in
		}
	}
	in := &recursiveInstance{usage: sc.getUsage(), definition: b, operators: operators, keyCount: keyCount}
	owner.instances = append(owner.instances, in)
	sc.lexicalScope, sc.nesting = lexicalScope{names: b.names, frame: &in.frame}, 0
	for _, param := range b.def.Params {
		if param.Arity > 0 {
			sc, operators = sc.with(param, operators[0]), operators[1:]
		} else {
			sc = sc.with(param, in.addParameter(sc))
		}
	}
	n, compile := sc.getDependencies(b.expr), compiler(scope.compile)
	if len(n.cells) > maxCaptured {
		sc.newLocation(x).failUnsupported("the operator that this recursion passes on has captured more than %d names", maxCaptured)
	}
	if keyCount > 0 {
		keyCodes := make([]*code, keyCount)
		for i := range keyCodes {
			keyCodes[i] = sc.compileReference(b.expr, in.addParameter(sc))
			n.cells = append(n.cells, keyCodes[i].valueCell)
		}
		compile = func(sc scope, f *ir.Expr) *code { return sc.compilePoint(f, keyCodes) }
	}
	in.body = sc.memoize(sc.deferCompilation(b.expr, compile), n, keyCount > 0)
	return in
}

func (in *recursiveInstance) addParameter(sc scope) *binding {
	b := newCellBinding(sc.newCell())
	b.errorIndex, b.evalErrors = sc.newCell(), &in.evalErrors
	in.params = append(in.params, b)
	return b
}

// compileRecursiveCall compiles the call x of b or, if keys is not empty, the application of its result to keys.
func (sc scope) compileRecursiveCall(x *ir.Expr, b *binding, keys []*code) *code {
	c, in, from := sc.newCode(x), sc.getInstance(x, b, len(keys)), sc.newCallSite(x)
	var args []*code
	for i, arg := range x.Args {
		if b.def.Params[i].Arity == 0 {
			args = append(args, sc.asOperand().compileLazily(arg))
		}
	}
	args = append(args, keys...)
	e := sc.Evaluator
	return c.setRun(func() (v value.Value) {
		base, evalErrors := len(e.stack), len(in.evalErrors)
		for _, arg := range args {
			in.pushArgument(arg)
		}
		defer in.leave(e, in.enter(e, base), evalErrors)
		c.runShared(from, func() { v = in.body.get() })
		return c.requireSizeLimit(v)
	})
}

// pushArgument pushes the value of arg and the index of its evaluation error.
func (in *recursiveInstance) pushArgument(arg *code) {
	v := *arg.valueCell
	if v == value.None {
		if evalErr := arg.tryEval(func() { v = arg.run() }); evalErr != nil {
			in.evalErrors = append(in.evalErrors, evalErr)
		}
	}
	arg.stack = append(arg.stack, arg.requireSizeLimit(v), value.Value(len(in.evalErrors)-1))
}

// activation is the stack region of a call: its arguments, then the saved cells of the enclosing call.
type activation struct{ base, saved, end int }

func (in *recursiveInstance) enter(e *Evaluator, base int) activation {
	saved := len(e.stack)
	in.activeCount++
	if in.activeCount > 1 {
		e.save(&in.frame)
	}
	for i, param := range in.params {
		*param.cell, *param.errorIndex = e.stack[base+2*i], e.stack[base+2*i+1]
	}
	return activation{base, saved, len(e.stack)}
}

// leave restores the cells of the enclosing call. It also runs when the call fails, since the caller may recover.
func (in *recursiveInstance) leave(e *Evaluator, a activation, evalErrors int) {
	e.stack = e.stack[:a.end]
	e.restore(&in.frame, a.saved)
	e.stack, in.evalErrors = e.stack[:a.base], in.evalErrors[:evalErrors]
	in.activeCount--
}
