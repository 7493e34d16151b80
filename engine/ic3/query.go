package ic3

import (
	"cmp"
	"slices"

	"bmc/circuit"
	"bmc/solver/cdcl"
)

// A canceled query is treated as satisfiable, which proves nothing. A caller checks the context before it reads the
// model.

// lastSolver is the solver that answered the last query at a level.
func (p *prover) lastSolver(level int) *cdcl.Solver {
	if level == 0 {
		return p.relation.initial
	}
	return p.frames[level].sat
}

// restrictSolver returns a frame's solver, restricted to the latches and to what roots depend on.
func (p *prover) restrictSolver(level int, roots []circuit.Lit) *cdcl.Solver {
	p.queries++
	sat := p.getSolver(level)
	if level > 0 {
		sat.Restrict(p.relation.dependencies, roots, p.relation.latches)
	}
	return sat
}

// checkRelativeInduction reports whether no step leads into c from a state outside c in the frame below level. If so,
// it also returns a subset of c with the same property. Neither c nor the subset contains an initial state.
func (p *prover) checkRelativeInduction(c cube, level int) (core cube, holds bool) {
	next := append(p.scratch.next[:0], c...)
	slices.SortFunc(next, func(a, b circuit.Lit) int { return cmp.Compare(p.activity[b], p.activity[a]) })
	for i, l := range next {
		next[i] = p.relation.next[l]
	}
	p.scratch.next = next
	sat := p.restrictSolver(level-1, next)
	p.scratch.clause = c.appendNegation(p.scratch.clause[:0])
	if sat.SolveWith(p.ctx, p.scratch.clause, next...) != cdcl.Unsat {
		if choice := p.lifter.readModel(sat); choice >= 0 && p.ctx.Err() == nil {
			p.transitions.add(p.lifter, &p.machine.Next.Choices[choice], level-1)
		}
		return nil, false
	}
	core = c.filter(func(l circuit.Lit) bool { return slices.Contains(sat.Core(), p.relation.next[l]) })
	if len(core) == len(c) || !p.intersectsInit(core) {
		return core, true
	}
	return p.excludeInit(core, c), true
}

// intersectsInit reports whether c contains an initial state.
func (p *prover) intersectsInit(c cube) bool {
	r := p.relation
	if slices.ContainsFunc(c, func(l circuit.Lit) bool { return r.neverAtInit[l] }) {
		return false
	}
	return r.hasSingleInitialState || r.initial.Solve(p.ctx, c...) != cdcl.Unsat
}

// excludeInit adds literals of c, which contains no initial state, to part until part contains none either.
func (p *prover) excludeInit(part, c cube) cube {
	r := p.relation
	needed := c.filter(func(l circuit.Lit) bool { return r.neverAtInit[l] })
	switch {
	case len(needed) > 0:
		needed = cube{slices.MaxFunc(needed, func(a, b circuit.Lit) int { return cmp.Compare(p.activity[a], p.activity[b]) })}
	case r.initial.Solve(p.ctx, c...) == cdcl.Unsat:
		needed = r.initial.Core()
	default:
		return c
	}
	return c.filter(func(l circuit.Lit) bool { return part.has(l) || slices.Contains(needed, l) })
}
