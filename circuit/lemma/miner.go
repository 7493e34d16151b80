// Package lemma proves, for each depth, which latch values and pairs of latch values a machine cannot reach.
//
// The miner keeps the pairs of literals that may be true together within d steps. For depth d+1 it adds the pairs that
// some update may produce from a state that contains only such pairs, like the mutex propagation of planning graphs
// (Blum and Furst, 1997). A pair is omitted only after a search has refuted it, so when a search exceeds its work limit
// the lemmas are weaker but still valid.
package lemma

import (
	"context"
	"slices"

	"bmc/circuit"
	"bmc/circuit/transition"
)

const (
	// maxLatches bounds the matrices, which take four bits for each pair of latches.
	maxLatches = 8192
	// workPerDepth is the number of gate visits that case splitting may use for one depth. The miner stops when a depth
	// takes abortFactor times as many.
	workPerDepth = 12_000_000
	abortFactor  = 8
	// invariantWork is the limit on gate visits for all depths up to the fixpoint.
	invariantWork = 400_000_000
)

// miner computes the lemmas of successive depths.
type miner struct {
	machine *transition.Machine
	// Row l holds the literals that may be true together with l. It contains l itself if l may be true at all.
	reached, next matrix
	stateLiterals set // the literals of latches that are not monitors
	groupOf       []int
	groupSets     []set

	prover
	depth               int    // the last depth that was processed
	disabled            []bool // by choice of Next: it cannot be taken within depth steps
	changed             bool
	atFixpoint, stopped bool
}

// newMiner returns a miner that has not yet processed depth zero.
func newMiner(m *transition.Machine) *miner {
	if m.BooleanCount > maxLatches {
		return &miner{stopped: true}
	}
	lits := int(transition.Latch(m.BooleanCount))
	n := &miner{machine: m, depth: -1, reached: newMatrix(lits), next: newMatrix(lits), groupOf: make([]int, lits)}
	n.stateLiterals = n.newSet()
	for i, origin := range m.Latches[:m.BooleanCount] {
		if origin != transition.Monitor {
			n.stateLiterals.Add(transition.Latch(i))
			n.stateLiterals.Add(transition.Latch(i).Not())
		}
	}
	n.groupSets = []set{n.newSet()}
	for _, group := range m.Groups {
		members := n.newSet()
		for _, l := range group.Members {
			members.Add(l)
			n.groupOf[l] = len(n.groupSets)
		}
		n.groupSets = append(n.groupSets, members)
	}
	n.prover = prover{
		holds: make([]bool, 2*m.Circuit.Len()), visited: make([]int32, m.Circuit.Len()),
		allowed: n.newSet(), applied: n.newSet(), newPartners: n.newSet(),
	}
	n.holds[circuit.True] = true
	return n
}

func (n *miner) newSet() set { return make(set, n.reached.words) }

func (n *miner) advance(ctx context.Context) {
	copy(n.reached.bits, n.next.bits)
	n.work += int64(len(n.next.bits) / 4)
	n.depth++
	if n.depth == 0 {
		n.expand(ctx, &n.machine.Init, true)
		return
	}
	n.changed = false
	n.disabled = n.expand(ctx, &n.machine.Next, false)
	n.atFixpoint = !n.changed && !n.stopped
}

// expand adds the pairs that step may produce, and returns which of its choices are disabled.
func (n *miner) expand(ctx context.Context, step *transition.Step, initial bool) []bool {
	start := n.work
	disabled := make([]bool, len(step.Choices))
	isExpandable := n.assumeExpandable(initial)
	for i, choice := range step.Choices {
		if ctx.Err() != nil || n.work-start > abortFactor*workPerDepth {
			n.stopped = true
			break
		}
		// Most choices need far less than an equal share of the work, so each may use four times that share.
		n.limit = n.work + min(4*(start+workPerDepth-n.work)/int64(len(step.Choices)-i), start+workPerDepth-n.work)
		if initial {
			choice.Writes = n.initialWrites()
		}
		choice.Writes = slices.DeleteFunc(slices.Clone(choice.Writes), func(w circuit.Write) bool {
			return !n.stateLiterals.Has(transition.Latch(w.Bit))
		})
		disabled[i] = !isExpandable || !n.expandChoice(step, i, choice, initial)
	}
	return disabled
}

func (n *miner) initialWrites() []circuit.Write {
	writes := make([]circuit.Write, n.machine.BooleanCount)
	for i := range writes {
		writes[i] = circuit.Write{Bit: i, Value: n.machine.Init.Values[i]}
	}
	return writes
}

// assumeExpandable makes the assumptions that all choices have in common, and reports whether they are consistent.
func (n *miner) assumeExpandable(initial bool) bool {
	n.undo(0)
	copy(n.allowed, n.stateLiterals)
	clear(n.applied)
	if initial {
		return true
	}
	for l := range n.stateLiterals.All() {
		if !n.reached.row(l).Has(l) {
			n.allowed.Remove(l)
			n.applied.Add(l.Not())
		}
	}
	n.collectCone([]Lit{n.machine.Expandable})
	return n.require(n.machine.Expandable) && n.propagate()
}

// expandChoice adds the pairs that choice may produce, and reports whether it may be enabled.
func (n *miner) expandChoice(step *transition.Step, index int, choice transition.Choice, initial bool) bool {
	defer n.restore(n.save())
	roots := slices.Clone(choice.GuardConjuncts)
	for _, w := range choice.Writes {
		roots = append(roots, w.Value)
	}
	n.writes, n.initial = choice.Writes, initial
	n.collectCone(roots)
	for i, other := range step.Choices {
		if initial && !n.require(other.Selector^circuit.Const(i != index)) {
			return false
		}
	}
	if slices.ContainsFunc(choice.GuardConjuncts, func(l Lit) bool { return !n.require(l) }) || !n.propagate() {
		return false
	}
	n.pruneCone()
	for _, w := range choice.Writes {
		for sign := range Lit(2) {
			// A pair can be new only if one of its literals changes, so it is found in the iteration for that literal.
			l := transition.Latch(w.Bit) ^ sign
			if n.holds[w.Value.Not()^sign] || !initial && !n.allowed.Has(l.Not()) {
				continue
			}
			before := n.save()
			if n.require(w.Value^sign) && (initial || n.require(l.Not())) {
				n.branches = maxBranches
				n.explore(l)
			}
			n.restore(before)
		}
	}
	return true
}

// recordPairs records that l may be true together with each literal of newPartners.
func (n *miner) recordPairs(l Lit) {
	row := n.next.row(l)
	for other := range n.newPartners.All() {
		row.Add(other)
		n.next.row(other).Add(l)
		n.work++
	}
	n.changed = true
}
