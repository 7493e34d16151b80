package unroll

import (
	"context"
	"errors"
	"math/big"

	"bmc/circuit"
	"bmc/circuit/lemma"
	"bmc/circuit/transition"
	"bmc/solver"
)

// auxiliaryInvariants hold in every reachable state up to and including the first that fails a check. They strengthen a
// proof by induction.
type auxiliaryInvariants struct {
	lemmas transition.Lemmas
	bounds []bound
}

// unroll starts an unrolling from any state that satisfies the invariants.
func (k auxiliaryInvariants) unroll(m *transition.Machine, c *circuit.Circuit, sink transition.Sink) *transition.Unroller {
	path := m.UnrollFromAnyState(c, sink, k.lemmas)
	sink.Add(c.All(encodeBounds(c, k.bounds, path, 0)...))
	return path
}

// candidates is a conjunction of bounds that can be weakened finitely often.
type candidates interface {
	listBounds() []bound
	// weaken makes the bounds hold in the state in which the machine's nodes have the given values.
	weaken(getValue func(circuit.Lit) *big.Int)
}

// errUnreliableModel is returned for a model that divides by zero, for which the solver may choose any result.
var errUnreliableModel = errors.New("the solver's model violates no bound")

// houdini holds the initial states and one step from a state without failures, which share no variable.
type houdini struct {
	circuit       *circuit.Circuit
	solver        solver.Solver
	initial, step *transition.Unroller
	// premise is the condition that the step starts within the bounds proved so far, in a state that fails no check.
	premise circuit.Lit
}

// runHoudini mines the machine's lemmas, and finds the strongest inductive weakening of several classes of candidates
// (Flanagan and Leino, 2001), the cheapest first. It stops once the checks are inductive.
func runHoudini(ctx context.Context, database *lemma.Database, backend solver.Backend) auxiliaryInvariants {
	m, c := database.Machine, circuit.New()
	k := auxiliaryInvariants{lemmas: limitPairs(m, database.Invariants(ctx, backend.Limiter))}
	if m.BooleanCount == len(m.Latches) {
		return k
	}
	// An error only means that there are no further bounds.
	s, err := backend.Open(ctx, c, true)
	if err != nil {
		return k
	}
	defer s.Close()
	h := &houdini{circuit: c, solver: s, initial: m.Unroll(c, s), step: k.unroll(m, c, s)}
	s.Add(h.initial.Frames[0].Taken)
	h.step.Step(k.lemmas)
	h.premise = h.step.AnyBad(0).Not()
	for _, class := range []candidates{generateSignBounds(m, false), newEqualities(m), generateSignBounds(m, true), generateLimitedBounds(m)} {
		if canFail, _ := s.Solve(h.premise, h.step.AnyBad(1)); !canFail {
			break
		}
		if h.weakenViolated(class, h.initial, 0) != nil || h.weakenViolated(class, h.step, 1) != nil {
			break
		}
		k.bounds = append(k.bounds, class.listBounds()...)
		h.premise = c.And(h.premise, c.All(encodeBounds(c, class.listBounds(), h.step, 0)...))
	}
	return k
}

// weakenViolated weakens class until it holds at depth 0 or 1 of path, given that it holds at the depth before.
func (h *houdini) weakenViolated(class candidates, path *transition.Unroller, depth int) error {
	c := h.circuit
	for {
		holds := c.All(encodeBounds(c, class.listBounds(), path, depth)...)
		assumptions := []circuit.Lit{holds.Not()}
		if depth > 0 {
			assumptions = append(append(assumptions, h.premise), encodeBounds(c, class.listBounds(), path, depth-1)...)
		}
		if sat, err := h.solver.Solve(assumptions...); !sat {
			return err
		}
		model, err := h.solver.Model()
		if err != nil {
			return err
		}
		values := c.Evaluate(model)
		if values.Lit(holds) {
			return errUnreliableModel
		}
		class.weaken(func(l circuit.Lit) *big.Int {
			image := path.At(depth, l)
			if c.At(image.Node()).Op >= circuit.OpIntConst {
				return values.Term(circuit.Term(image))
			}
			return big.NewInt(int64(circuit.Const(values.Lit(image))))
		})
	}
}
