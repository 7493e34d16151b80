// Package circuit holds hash-consed gates and integer terms, and the transition systems built from them.
// It knows nothing of TLA+.
package circuit

// Lit is a Boolean node, or its negation when the lowest bit is set.
type Lit uint32

// The constants.
const (
	False Lit = 0
	True  Lit = 1
)

// Not is the negation of l.
func (l Lit) Not() Lit { return l ^ 1 }

// Negated reports whether l is the negation of its node.
func (l Lit) Negated() bool { return l&1 != 0 }

// Node is the index of l's node.
func (l Lit) Node() int { return int(l >> 1) }

// Const is True or False.
func Const(b bool) Lit {
	if b {
		return True
	}
	return False
}

// Op is the kind of a node.
type Op uint8

// The kinds of node. Those from OpIntConst on are integers.
const (
	OpFalse Op = iota
	OpVar
	OpAnd
	OpEq // A = B, both integers
	OpLe // A <= B
	OpIntConst
	OpIntVar
	OpAdd
	OpMul
	OpDiv // as in SMT-LIB: the remainder is never negative
	OpMod
	OpIte // IF A THEN B ELSE C
)

// Node is a gate or a term. Its operands are earlier nodes; a Term operand is stored as the Lit with the same bits.
type Node struct {
	A, B, C Lit
	Op      Op
}

// OperandCount is the number of fields among A, B and C that refer to other nodes.
func (n Node) OperandCount() int {
	switch n.Op {
	case OpFalse, OpVar, OpIntConst, OpIntVar:
		return 0
	case OpIte:
		return 3
	default:
		return 2
	}
}

// Operands lists the nodes that n reads.
func (n Node) Operands() []Lit { return []Lit{n.A, n.B, n.C}[:n.OperandCount()] }

// Circuit is an append-only list of nodes in topological order. Only its owner may add to it.
type Circuit struct {
	nodes       []Node
	table       []uint32     // open-addressing hash table of node indices; zero marks an empty slot
	truthTables []truthTable // by node
	groups      []groupTable
}

// New returns a circuit that holds only the constants.
func New() *Circuit {
	return &Circuit{nodes: make([]Node, 1, 1024), truthTables: make([]truthTable, 1, 1024), table: make([]uint32, 2048)}
}

// Len is the number of nodes.
func (c *Circuit) Len() int { return len(c.nodes) }

// At is the node with the given index.
func (c *Circuit) At(node int) Node { return c.nodes[node] }

// Var makes a fresh Boolean variable.
func (c *Circuit) Var() Lit { return c.add(Node{Op: OpVar}) }

func (c *Circuit) add(n Node) Lit {
	c.nodes = append(c.nodes, n)
	c.truthTables = append(c.truthTables, truthTable{})
	return Lit(len(c.nodes)-1) << 1
}

func (c *Circuit) findSlot(n Node) *uint32 {
	hash := (uint64(n.A)<<32 | uint64(n.B)) + (uint64(n.C)<<8|uint64(n.Op))*0xff51afd7ed558ccd
	for i := hash * 0x9e3779b97f4a7c15 >> 32; ; i++ {
		if s := &c.table[i&uint64(len(c.table)-1)]; *s == 0 || c.nodes[*s] == n {
			return s
		}
	}
}

func (c *Circuit) intern(n Node) Lit {
	if 2*len(c.nodes) > len(c.table) {
		c.growTable()
	}
	s := c.findSlot(n)
	if *s == 0 {
		*s = uint32(c.add(n).Node())
	}
	return Lit(*s) << 1
}

func (c *Circuit) growTable() {
	size := len(c.table)
	for size < 4*len(c.nodes) {
		size *= 2
	}
	c.table = make([]uint32, size)
	for i, n := range c.nodes {
		if n.Op != OpFalse && n.Op != OpVar && n.Op != OpIntVar {
			*c.findSlot(n) = uint32(i)
		}
	}
}
