package circuit

// maxTabledGroup is the largest group with truth tables: one bit of the mask is reserved for "no member is true".
const maxTabledGroup = 63

// truthTable describes a node that depends on the variables of one group only: bit i of mask is the node's value when
// member i is true.
type truthTable struct {
	mask  uint64
	group int32 // 1 + index into Circuit.groups, or zero; negative, with no mask, for the members of a larger group
}

type groupTable struct {
	fullMask  uint64
	litByMask map[uint64]Lit
}

// Group creates n fresh variables of which at most one is true, or exactly one if exact is set. Gates over them are
// simplified under that assumption, so their values are undefined under an assignment that violates it.
func (c *Circuit) Group(n int, exact bool) []Lit {
	members := make([]Lit, n)
	for i := range members {
		members[i] = c.Var()
	}
	if n > maxTabledGroup {
		for _, member := range members {
			c.truthTables[member.Node()].group = -int32(members[0].Node())
		}
	}
	if n < 2 || n > maxTabledGroup {
		return members
	}
	table := groupTable{fullMask: 1<<n - 1}
	if !exact {
		table.fullMask |= 1 << n
	}
	table.litByMask = map[uint64]Lit{0: False, table.fullMask: True}
	c.groups = append(c.groups, table)
	for i, member := range members {
		c.recordTruthTable(int32(len(c.groups)), member, 1<<i)
	}
	return members
}

func (c *Circuit) recordTruthTable(group int32, node Lit, mask uint64) {
	c.truthTables[node.Node()] = truthTable{mask, group}
	table := c.groups[group-1]
	table.litByMask[mask], table.litByMask[table.fullMask&^mask] = node, node.Not()
}

func (c *Circuit) mask(l Lit) uint64 {
	s := c.truthTables[l.Node()]
	if l.Negated() {
		return c.groups[s.group-1].fullMask &^ s.mask
	}
	return s.mask
}

// andWithinGroup is And for two functions of the same group. Equal functions get the same node.
func (c *Circuit) andWithinGroup(group int32, a, b Lit) Lit {
	mask := c.mask(a) & c.mask(b)
	if l, ok := c.groups[group-1].litByMask[mask]; ok {
		return l
	}
	l := c.intern(Node{Op: OpAnd, A: a, B: b})
	c.recordTruthTable(group, l, mask)
	return l
}

func (c *Circuit) entailsDirectly(a, b Lit) bool {
	if a == b {
		return true
	}
	group := c.truthTables[a.Node()].group
	switch {
	case group == 0 || group != c.truthTables[b.Node()].group:
		return false
	case group < 0:
		return !a.Negated() && b.Negated() && a != b.Not()
	}
	return c.mask(a)&^c.mask(b) == 0
}
