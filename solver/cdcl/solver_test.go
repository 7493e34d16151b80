package cdcl_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"bmc/solver/cdcl"
)

type formula [][]cdcl.Lit

func (f formula) holds(value func(cdcl.Lit) bool) bool {
	return !slices.ContainsFunc(f, func(clause []cdcl.Lit) bool { return !slices.ContainsFunc(clause, value) })
}

func (f formula) satisfiable(vars int) bool {
	for bits := range 1 << vars {
		if f.holds(func(l cdcl.Lit) bool { return (bits<<1>>l.Node()&1 != 0) != l.Negated() }) {
			return true
		}
	}
	return false
}

func (f formula) assuming(lits []cdcl.Lit) formula {
	return slices.AppendSeq(slices.Clone(f), slices.Chunk(lits, 1))
}

// TestIncrementalQueries mixes clauses, groups, gates outside the domain, clones and temporary clauses.
func TestIncrementalQueries(t *testing.T) {
	const free, vars = 6, 9
	for seed := range uint64(1500) {
		random := rand.New(rand.NewPCG(seed, 0))
		lits := func(n, vars int) []cdcl.Lit {
			clause := make([]cdcl.Lit, n)
			for i := range clause {
				clause[i] = cdcl.Lit(random.IntN(2*vars + 2))
			}
			return clause
		}
		s, f, dependencies := cdcl.New(), formula{{3, 5}, {3, 7}, {5, 7}}, make([][]cdcl.Lit, vars+1)
		s.AtMostOne([]cdcl.Lit{2, 4, 6})
		add := func(clause ...cdcl.Lit) {
			f = append(f, clause)
			s.Add(clause...)
		}
		for v := free + 1; v <= vars; v++ {
			gate := cdcl.Lit(2 * v)
			dependencies[v] = lits(2, v-1)
			add(gate.Not(), dependencies[v][0])
			add(gate.Not(), dependencies[v][1])
			add(gate, dependencies[v][0].Not(), dependencies[v][1].Not())
		}
		for range 20 {
			add(lits(2+random.IntN(3), free)...)
			if random.IntN(8) == 0 {
				s = s.Clone()
			}
			assumptions, temporary := lits(random.IntN(4), vars), lits(1+random.IntN(3), vars)
			restricted := seed%2 == 0
			if restricted {
				s.Restrict(dependencies, assumptions, temporary, []cdcl.Lit{2, 4, 6, 8, 10, 12})
			}
			query := append(slices.Clone(f), temporary)
			switch answer := s.SolveWith(t.Context(), temporary, assumptions...); {
			case (answer == cdcl.Sat) != query.assuming(assumptions).satisfiable(vars):
				t.Fatalf("seed %d: answer %d is wrong", seed, answer)
			case answer == cdcl.Sat && !restricted && !query.assuming(assumptions).holds(s.Value):
				t.Fatalf("seed %d: the model is wrong", seed)
			case answer == cdcl.Unsat && query.assuming(s.Core()).satisfiable(vars):
				t.Fatalf("seed %d: the core is satisfiable", seed)
			}
		}
	}
}

// newPigeonholeFormula encodes holes+1 pigeons, except for the returned clause, which assigns the last pigeon a hole.
func newPigeonholeFormula(holes int) (*cdcl.Solver, []cdcl.Lit) {
	s, clause := cdcl.New(), []cdcl.Lit{1}
	in := func(pigeon, hole int) cdcl.Lit { return cdcl.Lit(2 * (1 + pigeon*holes + hole)) }
	for pigeon := range holes + 1 {
		s.Add(clause...)
		clause = nil
		for hole := range holes {
			clause = append(clause, in(pigeon, hole))
			for other := range pigeon {
				s.Add(in(pigeon, hole).Not(), in(other, hole).Not())
			}
		}
	}
	return s, clause
}

func TestClausesLearnedFromTemporaryClauseAreRemoved(t *testing.T) {
	s, last := newPigeonholeFormula(8)
	if s.SolveWith(t.Context(), last) != cdcl.Unsat {
		t.Error("nine pigeons fit eight holes")
	}
	if s.Solve(t.Context()) != cdcl.Sat {
		t.Error("eight pigeons do not fit eight holes")
	}
}

func TestCanceledQueryIsUnknown(t *testing.T) {
	s, last := newPigeonholeFormula(20)
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	if answer := s.SolveWith(ctx, last); answer != cdcl.Unknown {
		t.Errorf("actual %d", answer)
	}
}
