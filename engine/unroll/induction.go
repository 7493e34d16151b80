package unroll

import (
	"context"
	"fmt"

	"bmc/circuit"
	"bmc/circuit/transition"
	"bmc/solver"
)

// induction searches for a k such that no path of k steps through distinct, safe states ends in a failure. The last k
// steps of a shortest counterexample would be such a path, so no counterexample has k steps or more.
type induction struct {
	machine       *transition.Machine
	circuit       *circuit.Circuit
	solver        solver.Solver
	path          *transition.Unroller
	distinctPairs map[[2]int]bool
}

// proveByInduction reports whether k-induction proved that no check fails. The caller checks the base case, and sends
// each safe depth on progress. An error only means that there is no proof.
func proveByInduction(ctx context.Context, m *transition.Machine, invariants auxiliaryInvariants, backend solver.Backend, progress <-chan int) bool {
	c := circuit.New()
	s, err := backend.Open(ctx, c, m.HasIntegers())
	if err != nil {
		return false
	}
	defer s.Close()
	n := &induction{machine: m, circuit: c, solver: s, path: invariants.unroll(m, c, s), distinctPairs: map[[2]int]bool{}}
	for k, safeDepth := 1, -1; ; k++ {
		backend.Limiter.RunIdle(func() {
			for safeDepth < k-1 && ctx.Err() == nil {
				select {
				case safeDepth = <-progress:
				case <-ctx.Done():
				}
			}
		})
		if backend.Limiter.WaitUntilRunnable(ctx) != nil {
			return false
		}
		s.Add(n.path.AnyBad(k - 1).Not())
		s.Add(n.path.Step(invariants.lemmas).Taken)
		if proved, err := n.isInductive(k); proved || err != nil {
			return proved
		}
	}
}

// isInductive decides the step case. It adds the constraint that two states differ only after a model repeats a state.
func (n *induction) isInductive(k int) (bool, error) {
	for {
		if sat, err := n.solver.Solve(n.path.AnyBad(k)); !sat {
			return err == nil, err
		}
		model, err := n.solver.Model()
		if err != nil {
			return false, err
		}
		first, second, repeats := n.findRepeatedState(n.circuit.Evaluate(model), k)
		// A pair recurs only if the model divides by zero, for which the solver may choose any result.
		if !repeats || n.distinctPairs[[2]int{first, second}] {
			return false, nil
		}
		n.distinctPairs[[2]int{first, second}] = true
		n.solver.Add(n.path.SameState(first, second).Not())
	}
}

// findRepeatedState finds two depths below k with the same state. Depth k is excluded, because its state may differ
// from an earlier one only in a monitor.
func (n *induction) findRepeatedState(values circuit.Valuation, k int) (first, second int, found bool) {
	depths := map[string]int{}
	for depth, frame := range n.path.Frames[:k] {
		var key []byte
		for _, l := range frame.State {
			key = fmt.Append(key, values.Lit(l), " ", values.Term(circuit.Term(l)), " ") // l is a bit or an integer; the other reading is constant
		}
		if earlier, ok := depths[string(key)]; ok {
			return earlier, depth, true
		}
		depths[string(key)] = depth
	}
	return 0, 0, false
}
