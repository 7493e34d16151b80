package circuit

import "math/big"

// Assignment maps variable nodes to values; a Boolean is 0 or 1. An absent or nil value is zero. The values are
// shared, and must not be modified.
type Assignment map[int]*big.Int

var zero, one = big.NewInt(0), big.NewInt(1)

// Get returns the value of the variable node, which is never nil.
func (a Assignment) Get(node int) *big.Int {
	if n := a[node]; n != nil {
		return n
	}
	return zero
}

// SetBool assigns a Boolean to the variable node.
func (a Assignment) SetBool(node int, isTrue bool) {
	a[node] = zero
	if isTrue {
		a[node] = one
	}
}

// Valuation is the value of every node under one assignment.
type Valuation struct {
	bits  []bool
	terms Assignment
}

// Lit is the value of l.
func (v Valuation) Lit(l Lit) bool { return v.bits[l.Node()] != l.Negated() }

// Term is the value of t. The result is read-only.
func (v Valuation) Term(t Term) *big.Int { return v.terms.Get(t.Node()) }

// Evaluate computes the value of every node. The assignments must have disjoint variables.
func (c *Circuit) Evaluate(assignments ...Assignment) Valuation {
	v := Valuation{make([]bool, len(c.nodes)), Assignment{}}
	for _, assignment := range assignments {
		for node := range assignment {
			if n := assignment.Get(node); c.nodes[node].Op == OpIntVar {
				v.terms[node] = n
			} else {
				v.bits[node] = n.Sign() != 0
			}
		}
	}
	for i, n := range c.nodes {
		switch n.Op {
		case OpFalse, OpVar, OpIntVar:
		case OpAnd:
			v.bits[i] = v.Lit(n.A) && v.Lit(n.B)
		case OpEq:
			v.bits[i] = v.Term(Term(n.A)).Cmp(v.Term(Term(n.B))) == 0
		case OpLe:
			v.bits[i] = v.Term(Term(n.A)).Cmp(v.Term(Term(n.B))) <= 0
		case OpIntConst:
			v.terms[i] = big.NewInt(n.Int())
		case OpIte:
			selected := n.C
			if v.Lit(n.A) {
				selected = n.B
			}
			v.terms[i] = v.Term(Term(selected))
		default:
			v.terms[i] = applyArithmetic(n.Op, v.Term(Term(n.A)), v.Term(Term(n.B)))
		}
	}
	return v
}
