package transition

import (
	"math/bits"
	"math/rand/v2"

	"bmc/circuit"
)

// RandomWalks simulates 64 random behaviors of a machine without integers, one in each bit of a word.
type RandomWalks struct {
	machine *Machine
	random  *rand.Rand
	values  []uint64 // by node
	next    []uint64 // by latch
	// Live is the mask of the walks that have an initial state.
	Live uint64
}

// StartRandomWalks starts each walk at a random initial state, if its random inputs satisfy Init.
func (m *Machine) StartRandomWalks(random *rand.Rand) *RandomWalks {
	w := &RandomWalks{machine: m, random: random, values: make([]uint64, m.Circuit.Len()), next: make([]uint64, len(m.Latches))}
	w.Live = w.takeStep(&m.Init)
	return w
}

// Step takes a random enabled choice in each walk, if the walk's random inputs enable any.
func (w *RandomWalks) Step() { w.takeStep(&w.machine.Next) }

// State returns, by latch, the mask of the walks in whose current state the latch is true. Step overwrites it.
func (w *RandomWalks) State() []uint64 { return w.next }

func (w *RandomWalks) value(l Lit) uint64 { return w.values[l.Node()] ^ -uint64(l&1) }

func (w *RandomWalks) takeStep(step *Step) (moved uint64) {
	w.evaluate(true)
	var enabled, selected [64]int
	for i, choice := range step.Choices {
		lanes := ^uint64(0)
		for _, conjunct := range choice.GuardConjuncts {
			lanes &= w.value(conjunct)
		}
		w.values[choice.Selector.Node()] = 0
		moved |= lanes
		for ; lanes != 0; lanes &= lanes - 1 {
			lane := bits.TrailingZeros64(lanes)
			enabled[lane]++
			if w.random.IntN(enabled[lane]) == 0 {
				selected[lane] = i
			}
		}
	}
	for lane, choice := range selected {
		if enabled[lane] > 0 {
			w.values[step.Choices[choice].Selector.Node()] |= 1 << lane
		}
	}
	w.evaluate(false)
	for i, value := range step.Values {
		w.next[i] = w.value(value)
	}
	copy(w.values[Latch(0).Node():], w.next)
	return moved
}

func (w *RandomWalks) evaluate(drawInputs bool) {
	for node := Latch(len(w.next)).Node(); node < len(w.values); node++ {
		if n := w.machine.Circuit.At(node); n.Op == circuit.OpAnd {
			w.values[node] = w.value(n.A) & w.value(n.B)
		} else if drawInputs {
			w.values[node] = w.random.Uint64()
		}
	}
}
