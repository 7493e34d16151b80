package transition

import "bmc/circuit"

// maxConstantWork is the number of node visits after which every state bit is assumed to take both values.
const maxConstantWork = 50_000_000

// ternaryValues records, by literal, whether it may be true in a reachable state. It is an overapproximation.
type ternaryValues []bool

// computeTernaryValues runs three-valued simulation to a fixpoint.
func computeTernaryValues(sys *circuit.System) ternaryValues {
	mayBeTrue := make(ternaryValues, 2*sys.Circuit.Len())
	for l := range mayBeTrue {
		mayBeTrue[l] = Lit(l) != circuit.False
	}
	mayBeTrue.evaluateGates(sys.Circuit)
	for _, bit := range sys.Bits {
		mayBeTrue[bit.Now], mayBeTrue[bit.Now.Not()] = false, false
	}
	// A bit starts at zero unless every update of Init writes it.
	writers := make([]int, len(sys.Bits))
	for _, u := range sys.Init {
		for _, w := range u.Writes {
			writers[w.Bit]++
			mayBeTrue.write(sys.Bits[w.Bit].Now, w.Value)
		}
	}
	for i, bit := range sys.Bits {
		mayBeTrue[bit.Now.Not()] = mayBeTrue[bit.Now.Not()] || writers[i] < max(len(sys.Init), 1)
	}
	for work := 0; ; work += sys.Circuit.Len() {
		if work > maxConstantWork {
			for _, bit := range sys.Bits {
				mayBeTrue[bit.Now], mayBeTrue[bit.Now.Not()] = true, true
			}
		}
		mayBeTrue.evaluateGates(sys.Circuit)
		if !mayBeTrue.step(sys) {
			return mayBeTrue
		}
	}
}

func (mayBeTrue ternaryValues) evaluateGates(c *circuit.Circuit) {
	for node := range c.Len() {
		if n := c.At(node); n.Op == circuit.OpAnd {
			mayBeTrue[2*node], mayBeTrue[2*node+1] = mayBeTrue[n.A] && mayBeTrue[n.B], mayBeTrue[n.A.Not()] || mayBeTrue[n.B.Not()]
		}
	}
}

// step applies the writes of every update that may be enabled, and reports whether a bit gained a possible value.
func (mayBeTrue ternaryValues) step(sys *circuit.System) (changed bool) {
	for i := range sys.Updates {
		if u := &sys.Updates[i]; mayBeTrue[u.Guard] {
			for _, w := range u.Writes {
				changed = mayBeTrue.write(sys.Bits[w.Bit].Now, w.Value) || changed
			}
		}
	}
	return changed
}

func (mayBeTrue ternaryValues) write(bit, value Lit) (changed bool) {
	for sign := range Lit(2) {
		if mayBeTrue[value^sign] && !mayBeTrue[bit^sign] {
			mayBeTrue[bit^sign], changed = true, true
		}
	}
	return changed
}

func (mayBeTrue ternaryValues) isConstant(l Lit) bool { return mayBeTrue[l] != mayBeTrue[l.Not()] }
