package transition

import "bmc/circuit"

// cellWrite is a value that an update writes to a cell.
type cellWrite struct {
	update int
	value  Lit
}

// cell is one of a system's Bits or Ints. Cells are indexed with the Bits first.
type cell struct {
	now, next    Lit
	init, writes []cellWrite
	group        *circuit.Group
	kept         bool
}

// cone is the cone of influence: the cells and updates that can affect a check.
type cone struct {
	sys        *circuit.System
	mayBeTrue  ternaryValues
	cells      []cell
	updates    []bool      // kept, by index
	cellByNode map[int]int // the cell of each Now and Next node
	seen       []bool
	stack      []Lit
}

func newCone(sys *circuit.System) *cone {
	k := &cone{sys: sys, mayBeTrue: computeTernaryValues(sys), updates: make([]bool, len(sys.Updates)), seen: make([]bool, sys.Circuit.Len())}
	k.listCells()
	k.stack = append(k.stack, sys.Expandable, sys.Allowed)
	everyUpdate := false
	for _, check := range sys.Checks {
		if check.CheckPoint == circuit.OnFault {
			k.pushFaults(check.Fault)
			continue
		}
		k.stack = append(k.stack, check.Bad)
		everyUpdate = everyUpdate || check.CheckPoint == circuit.OnStep && k.mayBeTrue[check.Bad]
	}
	for i := range sys.Updates {
		if everyUpdate {
			k.keepUpdate(i)
		}
	}
	k.computeClosure()
	return k
}

func (k *cone) listCells() {
	sys := k.sys
	k.cells = make([]cell, 0, len(sys.Bits)+len(sys.Ints))
	for _, bit := range sys.Bits {
		k.cells = append(k.cells, cell{now: bit.Now, next: bit.Next})
	}
	for _, n := range sys.Ints {
		k.cells = append(k.cells, cell{now: Lit(n.Now), next: Lit(n.Next)})
	}
	k.cellByNode = make(map[int]int, 2*len(k.cells))
	for i, c := range k.cells {
		k.cellByNode[c.now.Node()], k.cellByNode[c.next.Node()] = i, i
	}
	for g, group := range sys.Groups {
		for i := range group.Len {
			k.cells[group.First+i].group = &sys.Groups[g]
		}
	}
	k.listWrites(sys.Init, func(c *cell) *[]cellWrite { return &c.init })
	k.listWrites(sys.Updates, func(c *cell) *[]cellWrite { return &c.writes })
}

// listWrites omits the writes that cannot change their cell when their update is enabled.
func (k *cone) listWrites(updates []circuit.Update, list func(*cell) *[]cellWrite) {
	for i, u := range updates {
		guard := k.sys.Circuit.Assume(u.Guard)
		add := func(c *cell, value Lit) {
			if k.mayBeTrue[u.Guard] && value != guard.Decide(c.now) && value != c.now {
				*list(c) = append(*list(c), cellWrite{i, value})
			}
		}
		for _, w := range u.Writes {
			add(&k.cells[w.Bit], guard.Decide(w.Value))
		}
		for _, w := range u.IntWrites {
			add(&k.cells[len(k.sys.Bits)+w.Int], Lit(w.Value))
		}
	}
}

func (k *cone) pushFaults(fault circuit.Fault) {
	for i := range k.sys.Updates {
		k.stack = append(k.stack, k.sys.Updates[i].Faults[fault])
	}
}

func (k *cone) keepUpdate(i int) {
	if guard := k.sys.Updates[i].Guard; !k.updates[i] && k.mayBeTrue[guard] {
		k.updates[i] = true
		k.stack = append(k.stack, guard)
	}
}

// computeClosure keeps every cell and update that the literals on the stack depend on.
func (k *cone) computeClosure() {
	for len(k.stack) > 0 {
		l := k.stack[len(k.stack)-1]
		k.stack = k.stack[:len(k.stack)-1]
		if k.seen[l.Node()] || k.mayBeTrue.isConstant(l) {
			continue
		}
		k.seen[l.Node()] = true
		if n := k.sys.Circuit.At(l.Node()); n.OperandCount() > 0 {
			k.stack = append(k.stack, n.Operands()...)
		} else if i, ok := k.cellByNode[l.Node()]; ok {
			k.keepCell(i)
		}
	}
}

// keepCell keeps a cell, and the rest of its group.
func (k *cone) keepCell(i int) {
	if k.cells[i].kept || k.mayBeTrue.isConstant(k.cells[i].now) {
		return
	}
	members := k.cells[i : i+1]
	if group := k.cells[i].group; group != nil {
		members = k.cells[group.First:][:group.Len]
	}
	for m := range members {
		c := &members[m]
		c.kept = !k.mayBeTrue.isConstant(c.now)
		if c.kept {
			for _, w := range c.writes {
				k.keepUpdate(w.update)
				k.stack = append(k.stack, w.value)
			}
		}
	}
}
