package eval

import (
	"bmc/tla/ir"
	"bmc/tla/value"
)

// code is a compiled expression. Its value is *valueCell or, if that is None, the result of run.
type code struct {
	valueCell *value.Value
	run       func() value.Value
	// constantValue is the value of a constant expression, and None for any other.
	constantValue value.Value
	// trivial means that running the code costs no more than looking up a cached result.
	trivial bool
	// variable and bit are set for code that reads a variable, so that the caller can read it without a function call.
	variable *value.Value
	bit      readSet
	location
}

func (sc scope) newCode(x *ir.Expr) *code {
	c := &code{location: location{sc.Evaluator, x, sc.caller}}
	c.valueCell = &c.constantValue
	return c
}

func (c *code) setRun(run func() value.Value) *code {
	c.run = run
	return c
}

func (sc scope) newConstant(x *ir.Expr, v value.Value) *code {
	c := sc.newCode(x)
	c.constantValue, c.trivial = v, true
	return c
}

// replaceWith gives c the behavior of other. c keeps its own location.
func (c *code) replaceWith(other *code) *code {
	c.valueCell, c.run, c.constantValue, c.trivial = other.valueCell, other.run, other.constantValue, other.trivial
	c.variable, c.bit = other.variable, other.bit
	return c
}

// compileLazily returns code that compiles x on its first evaluation. Unreachable expressions are thus never
// constant-folded, and inlining of a recursive operator terminates when the recursion does.
func (sc scope) compileLazily(x *ir.Expr) *code { return sc.deferCompilation(x, scope.compile) }

func (sc scope) deferCompilation(x *ir.Expr, compile compiler) *code {
	c := sc.newCode(x)
	return c.setRun(func() value.Value { return c.replaceWith(compile(sc, x)).get() })
}

func (c *code) get() value.Value {
	if v := *c.valueCell; v != value.None {
		return v
	}
	return c.run()
}

// getSource returns the cell that holds the code's value (None if run must be called), and the read bit to record.
func (c *code) getSource() (*value.Value, readSet) {
	if c.variable != nil {
		return c.variable, c.bit
	}
	return c.valueCell, 0
}

// getSources is getSource for both operands of a binary operator.
func getSources(left, right *code) (e *Evaluator, a, b *value.Value, bits readSet) {
	a, leftBit := left.getSource()
	b, rightBit := right.getSource()
	return left.Evaluator, a, b, leftBit | rightBit
}

// read is get for a caller that has the result of getSource.
func (c *code) read(source *value.Value) value.Value {
	if v := *source; v != value.None {
		return v
	}
	return c.run()
}

// asBool converts v, the code's value, to a bool. It fails if v is not a Boolean.
func (c *code) asBool(v value.Value) bool {
	if v.Kind() != value.KindBool {
		c.failNotBoolean(v)
	}
	return v == value.True
}

//go:noinline
func (p *location) failNotBoolean(v value.Value) { p.failExpected("a Boolean", v) }

func (c *code) getBool() bool { return c.asBool(c.get()) }

func (c *code) getSet() value.Value { return c.asSet(c.get()) }

func (p *location) asSet(v value.Value) value.Value {
	if !v.IsSet() {
		p.failExpected("a set", v)
	}
	return v
}

func (c *code) getFunction() value.Value {
	v := c.get()
	if v.Kind() != value.KindFunc {
		c.failNotFunction(v)
	}
	return v
}

func (p *location) failNotFunction(v value.Value) {
	p.failExpected("a function, record or sequence", v)
}

func (p *location) asInt(v value.Value) value.Value {
	if v.Kind() != value.KindInt {
		p.failExpected("an integer", v)
	}
	return v
}

func (p *location) asSeq(v value.Value) []value.Value {
	if !p.store.IsSeq(v) {
		p.failExpected("a sequence", v)
	}
	return p.store.Values(v)
}

// getCanonical returns the code's value in canonical form, which states and function keys require.
func (c *code) getCanonical() value.Value { return c.canonicalize(c.get()) }

func (p *location) canonicalize(v value.Value) value.Value {
	if v.IsNonCanonical() {
		return p.force(v)
	}
	return v
}

func (p *location) force(v value.Value) value.Value {
	forced, err := p.lister.Force(v)
	p.check(err, v)
	p.countItems(len(p.store.Elems(forced)))
	return forced
}

// smallSetSize is the size up to which a lazy set is materialized even where that is not required.
const smallSetSize = 1 << 12

// getItem returns the code's value for use as a component of another value. Only a large or infinite set stays lazy.
func (c *code) getItem() value.Value {
	v := c.get()
	if v.Kind() == value.KindLazy {
		return c.materializeUpTo(smallSetSize, v)
	}
	return v
}

func (p *location) materializeUpTo(limit int64, set value.Value) value.Value {
	if size, _ := p.store.Size(set); size <= limit {
		if forced, err := p.lister.Force(set); err == nil {
			return forced
		}
	}
	return set
}

// push adds an item to the value under construction.
func (e *Evaluator) push(v value.Value) { e.stack = append(e.stack, v) }

// pop removes and returns the stack items from index base. The result is valid until the next push.
func (e *Evaluator) pop(base int) []value.Value {
	items := e.stack[base:]
	e.stack = e.stack[:base]
	return items
}

// evalItems evaluates codes from left to right. The result is valid until the next push.
func (e *Evaluator) evalItems(codes []*code) []value.Value {
	base := len(e.stack)
	for _, c := range codes {
		e.push(c.getItem())
	}
	return e.pop(base)
}
