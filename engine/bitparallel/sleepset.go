package bitparallel

// Sleep sets (Godefroid, 1996). Most successors are duplicates, because independent updates reach the same state in
// either order. So in a state that was reached by update v, an update u < v that is independent of v is skipped.
//
// Every state is still found, at the same depth. Take a state t of level d+1, and the largest update u that produces it
// from some state s of level d. If u were skipped in s, then s = v(p) for some v > u and some p of level d-1. Then t =
// v(u(p)), and u(p) is of level d, so u was not the largest. This requires u(p) to be expandable, so an update that can
// change expandability is never skipped. No update is skipped if steps are checked or constrained, or if
// states are merged.

import "bmc/circuit"

// Computing the independence relation takes one pass over the circuit for every 64 updates, and one bit for each pair
// of updates.
const maxSleepSetUpdates, maxSleepSetWork = 4096, 1 << 24

// countSleepSetWords returns the number of words in a bit set of the system's updates, or zero if sleep sets would cost
// too much.
func countSleepSetWords(sys *circuit.System) int {
	words := (len(sys.Updates) + 63) / 64
	if len(sys.Updates) > maxSleepSetUpdates || words*sys.Circuit.Len() > maxSleepSetWork {
		return 0
	}
	return words
}

// packedUpdate is an update over the bits of a packed state.
type packedUpdate struct {
	guard  circuit.Lit
	writes []circuit.Write
}

// computeAwakeUpdates computes plan.awakeUpdates.
func computeAwakeUpdates(n *aig, packedUpdates []packedUpdate, expandable circuit.Lit) [][]uint64 {
	var awakeUpdates [][]uint64
	var constraintWriters []uint64
	// writers[node] is the mask of the current 64 updates that write a bit in the node's cone.
	writers := make([]uint64, len(n.gates))
	for first := 0; first < len(packedUpdates); first += 64 {
		clear(writers[:1+n.inputs])
		for i, e := range packedUpdates[first:min(first+64, len(packedUpdates))] {
			for _, w := range e.writes {
				writers[inputLit(w.Bit).Node()] |= 1 << i
			}
		}
		for node := 1 + n.inputs; node < len(writers); node++ {
			writers[node] = writers[n.gates[node].a.Node()] | writers[n.gates[node].b.Node()]
		}
		dependentUpdates := make([]uint64, len(packedUpdates))
		for v, e := range packedUpdates {
			dependentUpdates[v] = writers[e.guard.Node()]
			for _, w := range e.writes {
				dependentUpdates[v] |= writers[w.Value.Node()] | writers[inputLit(w.Bit).Node()]
			}
		}
		awakeUpdates, constraintWriters = append(awakeUpdates, dependentUpdates), append(constraintWriters, writers[expandable.Node()])
	}
	// Dependence is symmetric: update u < v is also awake after v if v writes a bit that u reads.
	for v := range packedUpdates {
		for u := range v {
			awakeUpdates[u/64][v] |= (awakeUpdates[v/64][u] >> (v % 64) & 1) << (u % 64)
		}
	}
	for word, after := range awakeUpdates {
		for v := range after {
			after[v] |= constraintWriters[word] | ^uint64(0)<<max(0, v-64*word)
		}
	}
	return awakeUpdates
}
