package lemma

import (
	"slices"

	"bmc/circuit"
	"bmc/circuit/transition"
)

// maxBranches bounds the case splits for one literal of one choice.
const maxBranches = 48

// prover is the state of a small backtracking search over the gates of one choice.
type prover struct {
	holds       []bool // by literal
	trail       []Lit
	allowed     set // the latch literals that may be true together with those that hold
	applied     set // the literals whose rows have been intersected into allowed
	saved       []uint64
	newPartners set

	cone    []gate // in topological order
	visited []int32
	visit   int32
	stack   []Lit

	writes      []circuit.Write
	initial     bool
	branches    int
	work, limit int64
}

// gate is out = a /\ b, or a latch if a is zero.
type gate struct{ out, a, b Lit }

type checkpoint struct{ trail, saved int }

func (p *prover) save() checkpoint {
	saved := checkpoint{len(p.trail), len(p.saved)}
	p.saved = append(append(p.saved, p.allowed...), p.applied...)
	p.work += int64(len(p.allowed))
	return saved
}

func (p *prover) restore(saved checkpoint) {
	p.undo(saved.trail)
	copy(p.applied, p.saved[saved.saved+copy(p.allowed, p.saved[saved.saved:]):])
	p.saved = p.saved[:saved.saved]
}

func (p *prover) undo(length int) {
	for _, l := range p.trail[length:] {
		p.holds[l] = false
	}
	p.trail = p.trail[:length]
}

func (p *prover) known(l Lit) bool { return p.holds[l] || p.holds[l.Not()] }

func (p *prover) assign(l Lit) {
	p.holds[l] = true
	p.trail = append(p.trail, l)
}

func (n *miner) isState(l Lit) bool { return int(l) < len(n.groupOf) && n.stateLiterals.Has(l) }

// collectCone lists the gates and latches under roots that have no value yet.
func (n *miner) collectCone(roots []Lit) {
	n.visit++
	n.cone = n.cone[:0]
	n.stack = append(n.stack[:0], roots...)
	for ; len(n.stack) > 0; n.work++ {
		l := n.stack[len(n.stack)-1] &^ 1
		node := n.machine.Circuit.At(l.Node())
		switch mark := &n.visited[l.Node()]; {
		case *mark == n.visit || n.known(l):
		case node.Op == circuit.OpAnd && *mark != -n.visit:
			*mark, n.stack = -n.visit, append(n.stack, node.A, node.B)
			continue
		case node.Op == circuit.OpAnd || n.isState(l):
			*mark, n.cone = n.visit, append(n.cone, gate{l, node.A, node.B})
		}
		n.stack = n.stack[:len(n.stack)-1]
	}
}

// pruneCone drops the gates that can imply nothing further.
func (p *prover) pruneCone() {
	p.cone = slices.DeleteFunc(p.cone, func(g gate) bool {
		return p.holds[g.out] || p.holds[g.out.Not()] && (p.holds[g.a.Not()] || p.holds[g.b.Not()])
	})
}

// require assigns l and its conjuncts, and reports whether that is consistent.
func (n *miner) require(l Lit) bool {
	n.stack = append(n.stack[:0], l)
	for ; len(n.stack) > 0; n.work++ {
		l, n.stack = n.stack[len(n.stack)-1], n.stack[:len(n.stack)-1]
		if n.holds[l] {
			continue
		}
		if n.holds[l.Not()] {
			return false
		}
		n.assign(l)
		if n.isState(l) && !n.applyMutexes(l) {
			return false
		}
		if node := n.machine.Circuit.At(l.Node()); node.Op == circuit.OpAnd && !l.Negated() {
			n.stack = append(n.stack, node.A, node.B)
		}
	}
	return true
}

// applyMutexes disallows the literals that are never true together with l, and reports whether l itself is allowed.
func (n *miner) applyMutexes(l Lit) bool {
	if !n.applied.Has(l) {
		n.applied.Add(l)
		n.allowed.Intersect(n.reached.row(l))
		n.work += int64(len(n.allowed)/2 + 1)
	}
	return n.allowed.Has(l)
}

// propagate applies each gate of the cone in both directions up to a fixpoint, and returns false on a conflict.
func (n *miner) propagate() bool {
	holds := n.holds
	for changed := true; changed; {
		changed = false
		n.work += int64(len(n.cone))
		for _, g := range n.cone {
			implied := circuit.True
			switch {
			case g.a == 0:
				if !n.allowed.Has(g.out) {
					implied = g.out.Not()
				} else if !n.allowed.Has(g.out.Not()) {
					implied = g.out
				}
				if holds[implied.Not()] {
					return false
				}
				if !holds[implied] {
					n.assign(implied)
				}
				continue
			case holds[g.a.Not()] || holds[g.b.Not()]:
				implied = g.out.Not()
			case holds[g.a] && holds[g.b]:
				implied = g.out
			case holds[g.out.Not()] && (holds[g.a] || holds[g.b]):
				changed = true
				if holds[g.a] && !n.require(g.b.Not()) || holds[g.b] && !n.require(g.a.Not()) {
					return false
				}
			}
			if holds[implied.Not()] {
				return false
			}
			if !holds[implied] {
				n.assign(implied)
			}
		}
	}
	return true
}

// propagateAllowed applies the mutexes of the literals that the allowed set implies, and returns false on a conflict.
func (n *miner) propagateAllowed() bool {
	for _, group := range n.machine.Groups {
		if !group.Exact {
			continue
		}
		allowedCount, last := 0, circuit.False
		for _, l := range group.Members {
			n.work++
			if !n.allowed.Has(l) {
				continue
			}
			allowedCount, last = allowedCount+1, l
			if allowedCount > 1 {
				break
			}
		}
		if allowedCount == 0 || allowedCount == 1 && !n.applyMutexes(last) {
			return false
		}
	}
	for i, word := range n.allowed {
		n.newPartners[i] = n.stateLiterals[i] &^ negateWord(word) &^ n.applied[i]
	}
	for l := range n.newPartners.All() {
		if n.work > n.limit {
			break
		}
		if !n.applyMutexes(l) {
			return false
		}
	}
	return true
}

// findNewPartners stores in newPartners the literals that may be true after the choice and are not yet paired with l.
// It reports whether there are any.
func (n *miner) findNewPartners(l Lit) bool {
	copy(n.newPartners, n.allowed)
	for _, w := range n.writes {
		n.newPartners.SetMembership(transition.Latch(w.Bit), !n.holds[w.Value.Not()])
		n.newPartners.SetMembership(transition.Latch(w.Bit).Not(), !n.holds[w.Value])
	}
	n.newPartners.Subtract(n.groupSets[n.groupOf[l]])
	n.newPartners.Add(l)
	n.newPartners.Subtract(n.next.row(l))
	n.work += int64(len(n.writes) + len(n.newPartners))
	return slices.ContainsFunc(n.newPartners, func(word uint64) bool { return word != 0 })
}

// explore records the literals that may be true together with l after the choice, under the current assumptions.
func (n *miner) explore(l Lit) {
	if !n.findNewPartners(l) {
		return
	}
	if n.work < n.limit {
		if !n.propagate() || !n.findNewPartners(l) || !n.initial && (!n.propagateAllowed() || !n.propagate() || !n.findNewPartners(l)) {
			return
		}
		if split := n.selectSplit(); split != circuit.False && n.branches > 0 {
			n.branches--
			for sign := range Lit(2) {
				before := n.save()
				if n.require(split ^ sign) {
					n.explore(l)
				}
				n.restore(before)
			}
			return
		}
	}
	n.recordPairs(l)
}

// selectSplit returns a literal for a case split: an operand of a disjunction that must hold, or else a written value
// that would produce a literal of newPartners. It returns False if no split is likely to refute a pair.
func (n *miner) selectSplit() Lit {
	for _, g := range slices.Backward(n.cone) {
		if g.a != 0 && n.holds[g.out.Not()] && !n.known(g.a) && !n.known(g.b) {
			return g.b.Not()
		}
	}
	for _, w := range n.writes {
		for sign := range Lit(2) {
			if !n.known(w.Value) && n.newPartners.Has(transition.Latch(w.Bit)^sign) {
				return w.Value ^ sign
			}
		}
	}
	return circuit.False
}
