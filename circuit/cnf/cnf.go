// Package cnf converts a growing circuit to clauses, on demand.
//
// A tree of AND gates with fanout one becomes one n-ary gate, and a multiplexer becomes one gate. A gate is defined
// only in the polarities in which it has been used (Plaisted and Greenbaum, 1986). In a model, the values of the
// circuit's variables are therefore correct, but the value of a gate's variable need not be.
package cnf

import (
	"slices"

	"bmc/circuit"
)

// Sink receives clauses. Their literals are the encoder's variables, numbered from one, or the constants.
type Sink interface {
	Add(clause ...circuit.Lit)
}

type kind uint8

const (
	leaf kind = iota // a variable, or a comparison of integers
	and
	mux // operands: condition, then, else
)

type gate struct {
	node       uint32
	start, end uint32 // in Encoder.operands
	kind       kind
	expanded   bool
	defined    [2]bool // for the positive and the negated literal
}

// Encoder writes the clauses of one circuit to one Sink.
type Encoder struct {
	circuit  *circuit.Circuit
	sink     Sink
	names    []circuit.Lit // by node: its literal in the clauses, or zero
	fanout   []uint8       // by node, saturating at two
	gates    []gate        // by variable
	operands []circuit.Lit

	pending, stack, clause, top []circuit.Lit
}

// New returns an encoder that has emitted nothing.
func New(c *circuit.Circuit, sink Sink) *Encoder {
	return &Encoder{circuit: c, sink: sink, gates: make([]gate, 1)}
}

// VariableCount is one more than the largest variable allocated so far.
func (e *Encoder) VariableCount() int { return len(e.gates) }

// Node is the circuit node that variable represents.
func (e *Encoder) Node(variable int) int { return int(e.gates[variable].node) }

// Operands are the literals that a variable is defined over.
func (e *Encoder) Operands(variable int) []circuit.Lit {
	g := &e.gates[variable]
	return e.operands[g.start:g.end]
}

// Freeze declares that later gates will read lits, so that they get variables and are not merged into their parents.
func (e *Encoder) Freeze(lits ...circuit.Lit) {
	e.countFanout()
	for _, l := range lits {
		e.fanout[l.Node()] = 2
	}
}

// Add asserts a clause of circuit literals.
func (e *Encoder) Add(clause ...circuit.Lit) {
	if slices.Contains(clause, circuit.True) {
		return
	}
	e.top = e.top[:0]
	for _, l := range clause {
		if l != circuit.False {
			e.top = append(e.top, e.EncodeImplication(l))
		}
	}
	e.sink.Add(e.top...)
}

// EncodeImplication returns a solver literal that implies l and can be true whenever l is, for use in a clause or as an
// assumption.
func (e *Encoder) EncodeImplication(l circuit.Lit) circuit.Lit {
	e.countFanout()
	name := e.allocateVariable(l)
	e.pending = append(e.pending, name)
	for len(e.pending) > 0 {
		next := e.pending[len(e.pending)-1]
		e.pending = e.pending[:len(e.pending)-1]
		e.define(next)
	}
	return name
}

// EncodeEquivalence returns a solver literal that always has the value of l.
func (e *Encoder) EncodeEquivalence(l circuit.Lit) circuit.Lit {
	e.EncodeImplication(l.Not())
	return e.EncodeImplication(l)
}

func (e *Encoder) countFanout() {
	for node := len(e.names); node < e.circuit.Len(); node++ {
		e.names, e.fanout = append(e.names, 0), append(e.fanout, 0)
		if n := e.circuit.At(node); n.Op == circuit.OpAnd {
			e.fanout[n.A.Node()] = min(e.fanout[n.A.Node()]+1, 2)
			e.fanout[n.B.Node()] = min(e.fanout[n.B.Node()]+1, 2)
		}
	}
}

func (e *Encoder) allocateVariable(l circuit.Lit) circuit.Lit {
	node := l.Node()
	if node != 0 && e.names[node] == 0 {
		e.names[node] = circuit.Lit(len(e.gates)) << 1
		e.gates = append(e.gates, gate{node: uint32(node)})
	}
	return e.names[node] | l&1
}

// define emits the clauses by which l implies its gate's function.
func (e *Encoder) define(l circuit.Lit) {
	v := l.Node()
	if e.gates[v].defined[l&1] {
		return
	}
	if !e.gates[v].expanded {
		e.expand(v)
	}
	e.gates[v].defined[l&1] = true
	switch operands := e.Operands(v); {
	case e.gates[v].kind == mux:
		cond, then, otherwise := operands[0], operands[1]^l&1, operands[2]^l&1
		e.emit(l, cond.Not(), then)
		e.emit(l, cond, otherwise)
		if then != otherwise.Not() {
			e.emit(l, then, otherwise)
		}
	case e.gates[v].kind == leaf:
	case l.Negated():
		e.stack = e.stack[:0]
		for _, operand := range operands {
			e.stack = append(e.stack, operand.Not())
		}
		e.emit(l, e.stack...)
	default:
		for _, operand := range operands {
			e.emit(l, operand)
		}
	}
}

// emit adds the clause that l implies one of lits.
func (e *Encoder) emit(l circuit.Lit, lits ...circuit.Lit) {
	e.clause = append(append(e.clause[:0], l.Not()), lits...)
	e.sink.Add(e.clause...)
	e.pending = append(e.pending, lits...)
}

// expand chooses the kind and the operands of a variable's gate.
func (e *Encoder) expand(v int) {
	n, start, kind := e.circuit.At(e.Node(v)), len(e.operands), leaf
	if cond, then, otherwise, ok := e.matchMultiplexer(n); ok {
		kind, e.operands = mux, append(e.operands, e.allocateVariable(cond), e.allocateVariable(then), e.allocateVariable(otherwise))
	} else if n.Op == circuit.OpAnd {
		kind = and
		e.stack = append(e.stack[:0], n.B, n.A)
		for len(e.stack) > 0 {
			l := e.stack[len(e.stack)-1]
			e.stack = e.stack[:len(e.stack)-1]
			inner, isSingleUse := e.findSingleUseGate(l)
			if _, _, _, isMux := e.matchMultiplexer(inner); isSingleUse && !l.Negated() && !isMux {
				e.stack = append(e.stack, inner.B, inner.A)
			} else {
				e.operands = append(e.operands, e.allocateVariable(l))
			}
		}
	}
	g := &e.gates[v]
	g.kind, g.start, g.end, g.expanded = kind, uint32(start), uint32(len(e.operands)), true
}

// findSingleUseGate returns l's node, and whether it is an AND gate with fanout one and no variable.
func (e *Encoder) findSingleUseGate(l circuit.Lit) (circuit.Node, bool) {
	n := e.circuit.At(l.Node())
	return n, n.Op == circuit.OpAnd && e.fanout[l.Node()] < 2 && e.names[l.Node()] == 0
}

// matchMultiplexer matches ~(cond /\ ~then) /\ ~(~cond /\ ~otherwise).
func (e *Encoder) matchMultiplexer(n circuit.Node) (cond, then, otherwise circuit.Lit, ok bool) {
	if n.Op != circuit.OpAnd || !n.A.Negated() || !n.B.Negated() {
		return
	}
	a, isSingleUseA := e.findSingleUseGate(n.A)
	b, isSingleUseB := e.findSingleUseGate(n.B)
	if !isSingleUseA || !isSingleUseB {
		return
	}
	for _, x := range [2]circuit.Lit{a.A, a.B} {
		if x.Not() == b.A || x.Not() == b.B {
			return x, (a.A ^ a.B ^ x).Not(), (b.A ^ b.B ^ x.Not()).Not(), true
		}
	}
	return
}
