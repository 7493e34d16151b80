package eval

import (
	"math/big"
	"math/bits"

	"bmc/tla/ir"
	"bmc/tla/value"
)

// compileIntegerOperator compiles addition, subtraction and comparisons, the most frequent operators on integers.
func (sc scope) compileIntegerOperator(x *ir.Expr) *code {
	c, op, left, right := sc.newCode(x), x.Op, sc.compile(x.Args[0]), sc.compile(x.Args[1])
	e, leftSource, rightSource, bits := getSources(left, right)
	return c.setRun(func() value.Value {
		e.reads |= bits
		a, b := left.read(leftSource), right.read(rightSource)
		if a.IsSmallInt() && b.IsSmallInt() {
			if v := applySmallArithmetic(op, a.Int(), b.Int()); v != value.None {
				return v
			}
		}
		return c.applyBigArithmetic(op, left.asInt(a), right.asInt(b))
	})
}

// applyArithmetic applies a binary arithmetic operator or a comparison to the integers a and b.
func (p *location) applyArithmetic(op ir.Op, a, b value.Value) value.Value {
	if a.IsSmallInt() && b.IsSmallInt() {
		if v := applySmallArithmetic(op, a.Int(), b.Int()); v != value.None {
			return v
		}
	}
	return p.applyBigArithmetic(op, a, b)
}

// applySmallArithmetic is the fast path of applyArithmetic. It returns None if the result may be big or undefined.
func applySmallArithmetic(op ir.Op, a, b int64) value.Value {
	switch op {
	case ir.Add:
		return toSmallInt(a + b)
	case ir.Subtract:
		return toSmallInt(a - b)
	case ir.Less:
		return value.Bool(a < b)
	case ir.LessEqual:
		return value.Bool(a <= b)
	case ir.Greater:
		return value.Bool(a > b)
	case ir.GreaterEqual:
		return value.Bool(a >= b)
	case ir.Multiply:
		if high, low := bits.Mul64(uint64(max(a, -a)), uint64(max(b, -b))); high == 0 && low <= value.MaxSmallInt {
			return value.Int(a * b)
		}
	case ir.Divide:
		if b > 0 {
			return value.Int((a - (a%b+b)%b) / b)
		}
	case ir.Modulo:
		if b > 0 {
			return value.Int((a%b + b) % b)
		}
	case ir.Power:
		return raiseSmallInt(a, b)
	}
	return value.None
}

func toSmallInt(n int64) value.Value {
	if n < value.MinSmallInt || n > value.MaxSmallInt {
		return value.None
	}
	return value.Int(n)
}

// raiseSmallInt returns base^exponent, or None if the result may be big or undefined.
func raiseSmallInt(base, exponent int64) value.Value {
	if base == 0 || exponent < 0 || exponent >= 64 {
		return value.None
	}
	result := value.Int(1)
	for ; exponent > 0 && result != value.None; exponent-- {
		result = applySmallArithmetic(ir.Multiply, result.Int(), base)
	}
	return result
}

// applyBigArithmetic is applyArithmetic for integers of any size, and raises its errors.
func (p *location) applyBigArithmetic(op ir.Op, a, b value.Value) value.Value {
	x, y, result := p.store.BigInt(a), p.store.BigInt(b), new(big.Int)
	switch op {
	case ir.Add:
		result.Add(x, y)
	case ir.Subtract:
		result.Sub(x, y)
	case ir.Multiply:
		result.Mul(x, y)
	case ir.Divide:
		if y.Sign() == 0 {
			p.fail("division of %v by zero", a)
		}
		// \div rounds down. Div is Euclidean division, which rounds down only for a positive divisor.
		if y.Sign() < 0 {
			x, y = new(big.Int).Neg(x), new(big.Int).Neg(y)
		}
		result.Div(x, y)
	case ir.Modulo:
		if y.Sign() <= 0 {
			p.fail("the right side of %% must be positive, but is %v", b)
		}
		result.Mod(x, y)
	case ir.Power:
		if y.Sign() < 0 || x.Sign() == 0 && y.Sign() == 0 {
			p.fail("%v to the power of %v is not defined", a, b)
		}
		if baseBits := int64(x.BitLen()) - 1; baseBits > 0 && y.Cmp(big.NewInt(value.MaxIntBits/baseBits)) > 0 {
			p.failUnsupported("%v", value.ErrIntTooLarge)
		}
		result.Exp(x, y, nil)
	default:
		return applySmallArithmetic(op, int64(x.Cmp(y)), 0)
	}
	return p.internInt(result)
}

// internInt returns the value of n, and fails if n exceeds value.MaxIntBits.
func (p *location) internInt(n *big.Int) value.Value {
	if n.BitLen() > value.MaxIntBits {
		p.failUnsupported("%v", value.ErrIntTooLarge)
	}
	p.countItems(len(n.Bits()))
	return p.store.FromBigInt(n)
}

// applyBitwise applies a bitwise operator, given in its forms for small and for big integers, to args.
func (p *location) applyBitwise(args []value.Value, applySmall func(a, b int64) int64, applyBig func(z, a, b *big.Int) *big.Int) value.Value {
	a, b := p.asInt(args[0]), p.asInt(args[1])
	if a.IsSmallInt() && b.IsSmallInt() {
		if v := toSmallInt(applySmall(a.Int(), b.Int())); v != value.None {
			return v
		}
	}
	return p.internInt(applyBig(new(big.Int), p.store.BigInt(a), p.store.BigInt(b)))
}

// flipBits inverts the bits of v from its highest set bit downwards. As in TLC, the result for a negative v is zero.
func (p *location) flipBits(v value.Value) value.Value {
	n := p.store.BigInt(v)
	if n.Sign() < 0 {
		return value.Int(0)
	}
	limit := new(big.Int).Lsh(big.NewInt(1), uint(n.BitLen()))
	return p.internInt(limit.Add(limit, new(big.Int).Not(n)))
}
