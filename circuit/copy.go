package circuit

// notCopied marks a node that has no image yet.
const notCopied = ^Lit(0)

// Copier copies nodes of one circuit into another on demand, and folds the constants that bound variables introduce. An
// unbound variable is mapped to a fresh variable.
type Copier struct {
	from, to *Circuit
	images   []Lit
	stack    []int
}

// NewCopier returns a Copier for the nodes that from contains at the time of the call. from and to may be the same.
func NewCopier(from, to *Circuit) *Copier {
	c := &Copier{from: from, to: to, images: make([]Lit, from.Len())}
	for i := 1; i < len(c.images); i++ {
		c.images[i] = notCopied
	}
	return c
}

// Bind maps the variable v to image. It must be called before any node that reads v is copied.
func (c *Copier) Bind(v, image Lit) { c.images[v.Node()] = image ^ v&1 }

// Image returns the copy of l, and whether l has been bound or copied.
func (c *Copier) Image(l Lit) (Lit, bool) {
	image := c.images[l.Node()]
	return image ^ l&1, image != notCopied
}

// Copy returns the image of l, which may also be the Lit of a Term.
func (c *Copier) Copy(l Lit) Lit {
	c.stack = append(c.stack, l.Node())
	for len(c.stack) > 0 {
		top := c.stack[len(c.stack)-1]
		if c.images[top] != notCopied || c.buildImage(top) {
			c.stack = c.stack[:len(c.stack)-1]
		}
	}
	image, _ := c.Image(l)
	return image
}

// buildImage copies node and returns true, or pushes an operand that has no image yet and returns false.
func (c *Copier) buildImage(node int) bool {
	n := c.from.nodes[node]
	operands := [3]Lit{n.A, n.B, n.C}
	for i := range n.OperandCount() {
		image, ok := c.Image(operands[i])
		if !ok {
			c.stack = append(c.stack, operands[i].Node())
			return false
		}
		if n.Op == OpAnd && image == False {
			c.images[node] = False
			return true
		}
		operands[i] = image
	}
	c.images[node] = c.to.rebuild(Node{operands[0], operands[1], operands[2], n.Op})
	return true
}

func (c *Circuit) rebuild(n Node) Lit {
	switch n.Op {
	case OpVar, OpIntVar:
		return c.add(n)
	case OpAnd:
		return c.And(n.A, n.B)
	case OpEq:
		return c.Eq(Term(n.A), Term(n.B))
	case OpLe:
		return c.Le(Term(n.A), Term(n.B))
	case OpIntConst:
		return c.intern(n)
	case OpIte:
		return Lit(c.IteInt(n.A, Term(n.B), Term(n.C)))
	default:
		return Lit(c.Arith(n.Op, Term(n.A), Term(n.B)))
	}
}
