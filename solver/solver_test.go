package solver_test

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"bmc/circuit"
	"bmc/internal/testenv"
	"bmc/solver"
)

var formulas = flag.Int("formulas", 12, "how many random formulas the two solvers are compared on")

func openSolver(t *testing.T, choice string, c *circuit.Circuit) solver.Solver {
	if choice == "z3" {
		testenv.RequireProgram(t, "z3")
	}
	backend, err := solver.Find(choice)
	if err != nil {
		t.Fatal(err)
	}
	s, err := backend.Open(t.Context(), c, false)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// TestSolversAgree grows random formulas through the phase transition, and queries both solvers after each extension.
func TestSolversAgree(t *testing.T) {
	for seed := range uint64(*formulas) {
		random, c := rand.New(rand.NewPCG(seed, 0)), circuit.New()
		solvers := []solver.Solver{openSolver(t, "z3", c), openSolver(t, "embedded", c)}
		pool := make([]circuit.Lit, 30+random.IntN(150))
		for i := range pool {
			pool[i] = c.Var()
		}
		pick := func() circuit.Lit { return pool[random.IntN(len(pool))] ^ circuit.Lit(random.IntN(2)) }
		all := circuit.True
		for range 16 {
			pool = append(pool, c.And(pick(), c.And(pick(), pick())), c.Ite(pick(), pick(), pick()), c.Iff(pick(), pick()))
			for range len(pool) / 5 {
				clause := []circuit.Lit{pick(), pick(), pick()}
				all = c.And(all, c.Any(clause...))
				solvers[0].Add(clause...)
				solvers[1].Add(clause...)
			}
			assumptions := []circuit.Lit{pick(), pick(), pick(), circuit.True}[random.IntN(4):]
			if verify(t, c, solvers[0], solvers[1], all, assumptions) != verify(t, c, solvers[1], solvers[0], all, assumptions) {
				t.Fatalf("seed %d: the solvers disagree", seed)
			}
		}
		solvers[0].Close()
		solvers[1].Close()
	}
}

// verify queries s, and checks its model by evaluation or its core with the other solver.
func verify(t *testing.T, c *circuit.Circuit, s, other solver.Solver, all circuit.Lit, assumptions []circuit.Lit) bool {
	sat, err := s.Solve(assumptions...)
	if err != nil {
		t.Fatal(err)
	}
	if sat {
		model, err := s.Model()
		if goal := c.And(all, c.All(assumptions...)); err != nil || !c.Evaluate(model).Lit(goal) {
			t.Fatalf("the model is wrong (%v)", err)
		}
		return true
	}
	core, err := s.Core()
	if err != nil || slices.ContainsFunc(core, func(l circuit.Lit) bool { return !slices.Contains(assumptions, l) }) {
		t.Fatalf("the core %v is not among the assumptions (%v)", core, err)
	}
	if sat, err := other.Solve(core...); sat || err != nil {
		t.Fatalf("the core %v is satisfiable (%v)", core, err)
	}
	return false
}

func TestFind(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if backend, err := solver.Find("auto"); err != nil || backend.Name() != "embedded" || backend.SupportsIntegers() {
		t.Errorf("auto without Z3: actual %v, %v", backend, err)
	}
	for _, choice := range []string{"z3", "minisat"} {
		if _, err := solver.Find(choice); err == nil {
			t.Errorf("%s was found", choice)
		}
	}
}
