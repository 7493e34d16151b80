package bitparallel

import (
	"slices"

	"bmc/circuit"
	"bmc/engine"
	"bmc/engine/explicit"
)

// decodeTrace unpacks the states, and finds the update of each step.
func (p *plan) decodeTrace(states [][]uint64) circuit.Trace {
	trace := circuit.Trace{Moves: p.findMoves(states)}
	for _, words := range states {
		trace.States = append(trace.States, p.unpack(words))
	}
	return trace
}

func (p *plan) decodeFailure(failure *explicit.Failure, overflows *overflowSampler) *engine.CircuitFailure {
	trace := p.decodeTrace(failure.States)
	if check := p.sys.Checks[failure.Rank]; check.CheckPoint == circuit.OnFault {
		trace.Moves = append(trace.Moves, findFaultingMove(p.sys, trace.States[len(trace.States)-1], check.Fault))
	}
	decoded := &engine.CircuitFailure{Check: failure.Rank, Trace: trace}
	for _, words := range overflows.shuffleSamples() {
		decoded.OverflowStates = append(decoded.OverflowStates, p.unpack(words))
	}
	return decoded
}

// findFaultingMove returns the first update that raises fault in state.
func findFaultingMove(sys *circuit.System, state circuit.State, fault circuit.Fault) circuit.Move {
	values := sys.Circuit.Evaluate(sys.AssignState(state))
	return circuit.Move{Update: slices.IndexFunc(sys.Updates, func(u circuit.Update) bool { return values.Lit(u.Faults[fault]) })}
}

// findMoves returns, for each state except the first, the first update that produces it from its predecessor.
func (p *plan) findMoves(states [][]uint64) []circuit.Move {
	moves, found := make([]circuit.Move, len(states)), make([]bool, len(states))
	e := newExpander(p)
	parents, successors := make([]uint32, laneCount), make([]uint64, laneCount*p.width)
	for first := 0; first < len(states)-1; first += laneCount {
		batch := states[first:min(first+laneCount, len(states)-1)]
		e.loadBatch(slices.Concat(batch...), make([]uint32, len(batch)))
		for u, n := range e.enabledUpdates {
			if n == 0 {
				continue
			}
			e.applyUpdate(u, successors[:n*p.width], parents[:n])
			for i, parent := range parents[:n] {
				if at := first + int(parent) + 1; !found[at] && slices.Equal(successors[i*p.width:][:p.width], states[at]) {
					moves[at].Update, found[at] = u, true
				}
			}
		}
	}
	return moves
}
