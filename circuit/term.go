package circuit

import "math/big"

// Term is an integer node. It has the same bits as the node's positive Lit, and is never zero.
type Term uint32

// Node is the index of t's node.
func (t Term) Node() int { return int(t >> 1) }

// Int is the value of an OpIntConst node.
func (n Node) Int() int64 { return int64(uint64(n.A)<<32 | uint64(n.B)) }

// IntVar makes a fresh integer variable.
func (c *Circuit) IntVar() Term { return Term(c.add(Node{Op: OpIntVar})) }

// IntConst is the constant n.
func (c *Circuit) IntConst(n int64) Term {
	return Term(c.intern(Node{Op: OpIntConst, A: Lit(uint64(n) >> 32), B: Lit(n)}))
}

// BigIntConst is a term that equals n. A node holds 64 bits, so a larger n becomes a sum of products of constants.
func (c *Circuit) BigIntConst(n *big.Int) Term {
	if n.IsInt64() {
		return c.IntConst(n.Int64())
	}
	const radix = 1 << 62
	high, low := new(big.Int).DivMod(n, big.NewInt(radix), new(big.Int))
	return c.Arith(OpAdd, c.Arith(OpMul, c.BigIntConst(high), c.IntConst(radix)), c.IntConst(low.Int64()))
}

// Arith applies OpAdd, OpMul, OpDiv or OpMod. Dividing by zero gives an arbitrary value.
func (c *Circuit) Arith(op Op, a, b Term) Term {
	x, y := c.nodes[a.Node()], c.nodes[b.Node()]
	// Constants that fit 32 bits cannot overflow.
	if x.Op == OpIntConst && y.Op == OpIntConst && x.Int() == int64(int32(x.Int())) && y.Int() == int64(int32(y.Int())) {
		return c.IntConst(applyArithmetic(op, big.NewInt(x.Int()), big.NewInt(y.Int())).Int64())
	}
	return Term(c.intern(Node{Op: op, A: Lit(a), B: Lit(b)}))
}

// IteInt is IF cond THEN a ELSE b.
func (c *Circuit) IteInt(cond Lit, a, b Term) Term {
	switch {
	case cond == True || a == b:
		return a
	case cond == False:
		return b
	}
	return Term(c.intern(Node{Op: OpIte, A: cond, B: Lit(a), C: Lit(b)}))
}

// Eq is a = b.
func (c *Circuit) Eq(a, b Term) Lit { return c.compare(OpEq, min(a, b), max(a, b)) }

// Le is a <= b.
func (c *Circuit) Le(a, b Term) Lit { return c.compare(OpLe, a, b) }

func (c *Circuit) compare(op Op, a, b Term) Lit {
	if a == b {
		return True
	}
	if x, y := c.nodes[a.Node()], c.nodes[b.Node()]; x.Op == OpIntConst && y.Op == OpIntConst {
		return Const(op == OpLe && x.Int() <= y.Int())
	}
	return c.intern(Node{Op: op, A: Lit(a), B: Lit(b)})
}

// applyArithmetic divides as SMT-LIB does: the remainder is never negative.
func applyArithmetic(op Op, a, b *big.Int) *big.Int {
	result := new(big.Int)
	switch {
	case op == OpAdd:
		return result.Add(a, b)
	case op == OpMul:
		return result.Mul(a, b)
	case b.Sign() == 0:
		return result
	case op == OpMod:
		return result.Mod(a, b)
	}
	return result.Div(a, b)
}
