package eval

import (
	"bmc/tla/ir"
	"bmc/tla/value"
)

func (sc scope) compileAllLazily(args []*ir.Expr) []*code {
	codes := make([]*code, len(args))
	for i, arg := range args {
		codes[i] = sc.compileLazily(arg)
	}
	return codes
}

func (sc scope) compileJunction(x *ir.Expr) *code {
	return sc.joinOperands(x, sc.compileAllLazily(x.Args))
}

func (sc scope) joinOperands(x *ir.Expr, args []*code) *code {
	c := sc.newCode(x)
	if x.Op == ir.Or && sc.exhaustive {
		return c.setRun(func() value.Value {
			anyTrue := false
			for _, arg := range args {
				anyTrue = arg.getBool() || anyTrue
			}
			return value.Bool(anyTrue)
		})
	}
	neutral := value.Bool(x.Op == ir.And)
	return c.setRun(func() value.Value {
		for _, arg := range args {
			if v := arg.get(); v != neutral {
				return value.Bool(arg.asBool(v))
			}
		}
		return neutral
	})
}

func (sc scope) compileConnective(x *ir.Expr) *code {
	c, left := sc.newCode(x), sc.asOperand().compile(x.Args[0])
	if x.Op == ir.Not {
		return c.setRun(func() value.Value { return value.Bool(!left.asBool(left.get())) })
	}
	right := sc.compileLazily(x.Args[1])
	if x.Op == ir.Equiv {
		return c.setRun(func() value.Value { return value.Bool(left.getBool() == right.getBool()) })
	}
	return c.setRun(func() value.Value { return value.Bool(!left.asBool(left.get()) || right.asBool(right.get())) })
}

// splitArms splits an IF or a CASE into its conditions and its results. There is one extra result if it has a default.
func (sc scope) splitArms(x *ir.Expr) (conditions []*code, results []*ir.Expr) {
	for i, arg := range x.Args {
		if i%2 == 0 && i+1 < len(x.Args) {
			conditions = append(conditions, sc.asOperand().compileLazily(arg))
		} else {
			results = append(results, arg)
		}
	}
	return conditions, results
}

// selectArm returns the index of the first true condition, or else of the default.
func (p *location) selectArm(conditions []*code, results int) int {
	for i, condition := range conditions {
		if condition.asBool(condition.get()) {
			return i
		}
	}
	if results == len(conditions) {
		p.fail("no condition of this CASE is true, and it has no OTHER")
	}
	return len(conditions)
}

func (sc scope) compileConditional(x *ir.Expr) *code {
	conditions, exprs := sc.splitArms(x)
	c, results := sc.newCode(x), sc.compileAllLazily(exprs)
	if x.Op == ir.If {
		condition, thenCode, elseCode := conditions[0], results[0], results[1]
		return c.setRun(func() value.Value {
			if condition.asBool(condition.get()) {
				return thenCode.get()
			}
			return elseCode.get()
		})
	}
	return c.setRun(func() value.Value { return results[c.selectArm(conditions, len(results))].get() })
}

func (sc scope) compileEquality(x *ir.Expr, left, right *code) *code {
	c, expected := sc.newCode(x), x.Op != ir.NotEqual
	e, leftSource, rightSource, bits := getSources(left, right)
	return c.setRun(func() value.Value {
		e.reads |= bits
		a, b := left.read(leftSource), right.read(rightSource)
		if value.AreComparableScalars(a, b) {
			return value.Bool(a == b == expected)
		}
		return value.Bool(c.equal(a, b) == expected)
	})
}

// compileUnchanged compiles operand' = operand.
func (sc scope) compileUnchanged(x, operand *ir.Expr) *code {
	sc = sc.asOperand()
	if inner, tuple := sc.resolve(operand); tuple.Op == ir.Tuple {
		if vars, ok := inner.collectVariables(tuple, nil); ok {
			return sc.compileUnchangedVariables(x, vars)
		}
	}
	return sc.compileEquality(x, sc.prime(x).compile(operand), sc.compile(operand))
}

// collectVariables appends the variables of x to vars, and reports whether x is a variable or a nested tuple of
// variables.
func (sc scope) collectVariables(x *ir.Expr, vars []*ir.Expr) ([]*ir.Expr, bool) {
	sc, x = sc.resolve(x)
	if x.Op != ir.Tuple {
		return append(vars, x), x.Op == ir.VarRef
	}
	ok := true
	for i := 0; ok && i < len(x.Args); i++ {
		vars, ok = sc.collectVariables(x.Args[i], vars)
	}
	return vars, ok
}

// compileUnchangedVariables compares two tuples of variables without constructing the tuples.
func (sc scope) compileUnchangedVariables(x *ir.Expr, vars []*ir.Expr) *code {
	after, before := sc.prime(x).compileOperands(vars), sc.compileOperands(vars)
	c := sc.newCode(x)
	return c.setRun(func() value.Value {
		same := true
		for i, v := range after {
			a, b := v.run(), before[i].run()
			same = same && (a == b || c.equal(a, b))
		}
		return value.Bool(same)
	})
}

func (sc scope) compileQuantifier(x *ir.Expr) *code {
	inner, binders := sc.bind(x)
	body, exhaustive := inner.compileLazily(x.Args[0]), sc.exhaustive && x.Op == ir.Exists
	neutral := value.Bool(x.Op == ir.Forall)
	result := sc.newCell()
	compileLoop := binders.compileLoop
	if sc.exhaustive && x.Op == ir.Forall {
		compileLoop = binders.compileActionLoop
	} else if set := x.Bounds[0].Set; x.Op == ir.Exists && len(binders) == 1 && set != nil && set.Op == ir.PowerSet {
		evaluateSet, b := sc.compileChoiceSets(x, binders), binders[0]
		compileLoop = func(visit func() bool) func() bool {
			return func() bool {
				evaluateSet()
				return b.forEach(*b.elements, visit)
			}
		}
	}
	loop := compileLoop(func() bool {
		if v := body.get(); v != neutral {
			*result = value.Bool(body.asBool(v))
			return exhaustive || binders.isOrderPermuted()
		}
		return true
	})
	return sc.newCode(x).setRun(func() value.Value {
		*result = neutral
		loop()
		return *result
	})
}

// compileChoose compiles a CHOOSE. If field is not None, only that field of the result is used.
func (sc scope) compileChoose(x *ir.Expr, field value.Value) *code {
	inner, binders := sc.bind(x)
	c, body, b := sc.newCode(x), inner.compileLazily(x.Args[0]), binders[0]
	loop := binders.compileLoop(func() bool { return !body.getBool() })
	checkUniqueness := sc.compileUniquenessCheck(&c.location, b, body, field)
	return c.setRun(func() value.Value {
		if loop() {
			c.fail("no element of %v satisfies this CHOOSE", *b.elements)
		}
		if binders.isOrderPermuted() {
			checkUniqueness()
		}
		return *b.cell
	})
}
