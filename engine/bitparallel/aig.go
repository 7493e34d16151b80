package bitparallel

import (
	"math"

	"bmc/circuit"
)

// unsupportedLit represents any function of an integer variable or of an input that is not a state bit.
const unsupportedLit circuit.Lit = math.MaxUint32

// aig is an and-inverter graph over packed states. Unlike circuit.Circuit it does no structural hashing: the imported
// gates are already simplified, and hashing millions of them again would take longer than most searches.
type aig struct {
	// gates is indexed by node. Node 0 is false, and the inputs follow it.
	gates  []gate
	inputs int
}

type gate struct{ a, b circuit.Lit }

func newAIG(inputs, gateCapacity int) *aig {
	return &aig{gates: make([]gate, 1+inputs, 1+inputs+gateCapacity), inputs: inputs}
}

func inputLit(i int) circuit.Lit { return circuit.Lit(1+i) << 1 }

func (n *aig) and(a, b circuit.Lit) circuit.Lit {
	a, b = min(a, b), max(a, b)
	switch {
	case a == circuit.False:
		return a
	case b.Node() == unsupportedLit.Node():
		return unsupportedLit
	case a == b.Not():
		return circuit.False
	case a == circuit.True || a == b:
		return b
	}
	n.gates = append(n.gates, gate{a, b})
	return circuit.Lit(len(n.gates)-1) << 1
}

func (n *aig) or(a, b circuit.Lit) circuit.Lit { return n.and(a.Not(), b.Not()).Not() }

// literalMap holds the aig literal of each node of a circuit.
type literalMap []circuit.Lit

func (m literalMap) translate(l circuit.Lit) circuit.Lit { return m[l.Node()] ^ l&1 }

// importSystem adds the system's gates, with now and next substituted for its state bits.
func (n *aig) importSystem(sys *circuit.System, now, next []circuit.Lit) literalMap {
	m := make(literalMap, sys.Circuit.Len())
	for node := 1; node < len(m); node++ {
		m[node] = unsupportedLit
	}
	for i, bit := range sys.Bits {
		m[bit.Now.Node()], m[bit.Next.Node()] = now[i], next[i]
	}
	for node := range m {
		if g := sys.Circuit.At(node); g.Op == circuit.OpAnd {
			m[node] = n.and(m.translate(g.A), m.translate(g.B))
		}
	}
	return m
}
