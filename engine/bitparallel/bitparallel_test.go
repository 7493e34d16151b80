package bitparallel

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"bmc/circuit"
	"bmc/engine"
)

// systemGenerator builds a random system.
type systemGenerator struct {
	*rand.Rand
	sys                         *circuit.System
	fields                      []circuit.Group // includes the ungrouped bits
	stateLiterals, stepLiterals []circuit.Lit   // the operands of generated formulas
}

func (m *systemGenerator) generateFormula(pool *[]circuit.Lit, depth int) circuit.Lit {
	if depth == 0 {
		return (*pool)[m.IntN(len(*pool))] ^ circuit.Lit(m.IntN(2))
	}
	l := m.sys.Circuit.Ite(m.generateFormula(pool, 0), m.generateFormula(pool, depth-1), m.generateFormula(pool, depth-1))
	*pool = append(*pool, l)
	return l
}

// generateRareCondition is false in most systems, and in most states of the others.
func (m *systemGenerator) generateRareCondition(pool *[]circuit.Lit, oneIn int) circuit.Lit {
	l := circuit.Const(m.IntN(oneIn) == 0)
	for range 3 + m.IntN(4) {
		l = m.sys.Circuit.And(l, m.generateFormula(pool, 1))
	}
	return l
}

func (m *systemGenerator) addField() {
	c := m.sys.Circuit
	group := circuit.Group{First: len(m.sys.Bits), Len: 1 + m.IntN(2)*m.IntN(9), Exact: m.IntN(3) == 0}
	now, next := c.Group(group.Len, group.Exact), c.Group(group.Len, group.Exact)
	for i := range now {
		m.sys.Bits = append(m.sys.Bits, circuit.StateBit{Now: now[i], Next: next[i]})
	}
	m.fields, m.stateLiterals, m.stepLiterals = append(m.fields, group), append(m.stateLiterals, now...), slices.Concat(m.stepLiterals, now, next)
	if group.Len > 1 || group.Exact {
		m.sys.Groups = append(m.sys.Groups, group)
	}
}

// generateWrites returns writes to a random subset of the group that keep at most one member set.
func (m *systemGenerator) generateWrites(group circuit.Group) (writes []circuit.Write) {
	c := m.sys.Circuit
	members := m.Perm(group.Len)
	written := 1 + m.IntN(group.Len)
	free := circuit.True
	for _, i := range members[written:] {
		free = c.And(free, m.sys.Bits[group.First+i].Now.Not())
	}
	for n, i := range members[:written] {
		value := c.And(free, m.generateFormula(&m.stateLiterals, m.IntN(2)))
		if group.Exact && n == written-1 || m.IntN(5) == 0 {
			value = free
		}
		free = c.And(free, value.Not())
		writes = append(writes, circuit.Write{Bit: group.First + i, Value: value})
	}
	return writes
}

func randomSystem(seed uint64, fields, updates int) (*circuit.System, []circuit.State) {
	m := systemGenerator{Rand: rand.New(rand.NewPCG(seed, 0)), sys: &circuit.System{Circuit: circuit.New()}}
	sys := m.sys
	for range fields {
		m.addField()
	}
	for range updates {
		u := circuit.Update{Guard: sys.Circuit.And(m.generateFormula(&m.stateLiterals, 1), m.generateFormula(&m.stateLiterals, m.IntN(3)))}
		for _, f := range m.Perm(fields)[:m.IntN(1+min(fields, 1<<m.IntN(8)))] {
			u.Writes = append(u.Writes, m.generateWrites(m.fields[f])...)
		}
		for fault := range u.Faults {
			u.Faults[fault] = m.generateRareCondition(&m.stateLiterals, 12*updates)
		}
		sys.Updates = append(sys.Updates, u)
	}
	sys.Expandable, sys.Allowed = m.generateRareCondition(&m.stateLiterals, 2).Not(), m.generateRareCondition(&m.stepLiterals, 2).Not()
	for fault := range circuit.NumFaults {
		sys.Checks = append(sys.Checks, circuit.Check{CheckPoint: circuit.OnFault, Fault: fault})
	}
	for _, when := range []circuit.CheckPoint{circuit.OnState, circuit.OnStep, circuit.OnInitial, circuit.OnState, circuit.OnExpand} {
		pool := &m.stateLiterals
		if when == circuit.OnStep {
			pool = &m.stepLiterals
		}
		sys.Checks = append(sys.Checks, circuit.Check{CheckPoint: when, Bad: m.generateRareCondition(pool, 4)})
	}
	initial := make([]circuit.State, 1+m.IntN(3))
	for i := range initial {
		initial[i].Bits = make([]bool, len(sys.Bits))
		for _, f := range m.fields {
			initial[i].Bits[f.First+m.IntN(f.Len)] = f.Exact || m.IntN(2) == 0
		}
	}
	return sys, append(initial, initial[0])
}

func evaluate(sys *circuit.System, now, next circuit.State) circuit.Valuation {
	assignment := sys.AssignState(now)
	for i, set := range next.Bits {
		assignment.SetBool(sys.Bits[i].Next.Node(), set)
	}
	return sys.Circuit.Evaluate(assignment)
}

func applyUpdate(u circuit.Update, state circuit.State, values circuit.Valuation) circuit.State {
	next := circuit.State{Bits: slices.Clone(state.Bits)}
	for _, w := range u.Writes {
		next.Bits[w.Bit] = values.Lit(w.Value)
	}
	return next
}

// runReferenceSearch is a sequential breadth-first search. It returns the index of the failing check, or
// len(sys.Checks), and the depth that it reached.
func runReferenceSearch(sys *circuit.System, initial []circuit.State, bound int) (levels []int64, failed, depth int) {
	failed = len(sys.Checks)
	test := func(when circuit.CheckPoint, bad func(circuit.Check) bool) {
		if i := slices.IndexFunc(sys.Checks, func(c circuit.Check) bool { return c.CheckPoint == when && bad(c) }); i >= 0 {
			failed = min(failed, i)
		}
	}
	seen := map[string]bool{}
	var level []circuit.State
	reach := func(state circuit.State, allowed bool) {
		key := fmt.Sprint(state.Bits)
		if seen[key] {
			return
		}
		values := evaluate(sys, state, state)
		bad := func(c circuit.Check) bool { return values.Lit(c.Bad) }
		test(circuit.OnState, bad)
		if depth == 0 {
			test(circuit.OnInitial, bad)
		}
		if allowed && values.Lit(sys.Expandable) {
			test(circuit.OnExpand, bad)
			seen[key], level = true, append(level, state)
		}
	}
	for _, state := range initial {
		reach(state, true)
	}
	for levels = []int64{int64(len(level))}; failed == len(sys.Checks) && len(level) > 0 && depth < bound; {
		current := level
		level = nil
		depth++
		for _, state := range current {
			values := evaluate(sys, state, state)
			for _, u := range sys.Updates {
				test(circuit.OnFault, func(c circuit.Check) bool { return values.Lit(u.Faults[c.Fault]) })
				if values.Lit(u.Guard) {
					next := applyUpdate(u, state, values)
					step := evaluate(sys, state, next)
					test(circuit.OnStep, func(c circuit.Check) bool { return step.Lit(c.Bad) })
					reach(next, step.Lit(sys.Allowed))
				}
			}
		}
		if len(level) > 0 {
			levels = append(levels, int64(len(level)))
		}
	}
	return levels, failed, depth
}

// isValidCounterexample reports whether the failure's trace is a behavior of the system that fails its check.
func isValidCounterexample(sys *circuit.System, failure *engine.CircuitFailure) bool {
	states, moves, check := failure.Trace.States, failure.Trace.Moves, sys.Checks[failure.Check]
	var step circuit.Valuation
	for i := 1; i < len(states); i++ {
		if i > 1 && !step.Lit(sys.Allowed) {
			return false
		}
		u := sys.Updates[moves[i].Update]
		step = evaluate(sys, states[i-1], states[i])
		if !step.Lit(sys.Expandable) || !step.Lit(u.Guard) || !slices.Equal(applyUpdate(u, states[i-1], step).Bits, states[i].Bits) {
			return false
		}
	}
	last := evaluate(sys, states[len(states)-1], circuit.State{})
	switch check.CheckPoint {
	case circuit.OnFault:
		return last.Lit(sys.Updates[moves[len(states)].Update].Faults[check.Fault])
	case circuit.OnStep:
		return step.Lit(check.Bad)
	}
	return last.Lit(check.Bad)
}

func TestMatchesReferenceSearch(t *testing.T) {
	for _, size := range []struct{ systems, fields, updates, bound int }{
		{300, 5, 6, engine.Unbounded}, {50, 1, 2, 3}, {10, 9, 12, 7}, {12, 100, 9, 3}, {4, 30, 60, 2},
	} {
		for seed := range uint64(size.systems) {
			sys, initial := randomSystem(seed, size.fields, size.updates)
			levels, failed, depth := runReferenceSearch(sys, initial, size.bound)
			task := engine.Task{Bound: size.bound, Workers: 2, Depths: new(engine.DepthTracker)}
			actual, err := Run(t.Context(), &engine.CircuitProblem{System: sys, InitialStates: slices.Values(initial)}, task)
			switch f := actual.Failure; {
			case err != nil:
				t.Fatal(err)
			case failed == len(sys.Checks):
				if f != nil || !slices.Equal(actual.Levels, levels) || actual.Proved != (len(levels) <= depth || levels[0] == 0) {
					t.Fatalf("%v, seed %d: actual %+v, expected %v", size, seed, actual, levels)
				}
			case f == nil || f.Check != failed || len(f.Trace.Moves) != depth+1 || task.Depths.SafeDepth() != depth-1 || !isValidCounterexample(sys, f):
				t.Fatalf("%v, seed %d: actual %+v, expected check %d at depth %d", size, seed, f, failed, depth)
			}
		}
	}
}

// newCounterSystem returns a binary counter of size bits, and the condition that all its bits are set.
func newCounterSystem(size int) (sys *circuit.System, full circuit.Lit) {
	c := circuit.New()
	sys = &circuit.System{Circuit: c, Expandable: circuit.True, Allowed: circuit.True, Updates: []circuit.Update{{}, {Guard: circuit.True}}}
	full = circuit.True
	for i := range size {
		bit := circuit.StateBit{Now: c.Var(), Next: c.Var()}
		sys.Bits = append(sys.Bits, bit)
		sys.Updates[1].Writes = append(sys.Updates[1].Writes, circuit.Write{Bit: i, Value: c.Iff(bit.Now, full.Not())})
		full = c.And(full, bit.Now)
	}
	return sys, full
}

func runFromZero(t *testing.T, sys *circuit.System) (engine.Outcome[engine.CircuitFailure], error) {
	task := engine.Task{Bound: engine.Unbounded, Workers: 2, Depths: new(engine.DepthTracker)}
	initial := slices.Values([]circuit.State{{Bits: make([]bool, len(sys.Bits))}})
	return Run(t.Context(), &engine.CircuitProblem{System: sys, InitialStates: initial}, task)
}

func TestMultiBatchTrace(t *testing.T) {
	sys, full := newCounterSystem(11)
	sys.Checks = []circuit.Check{{CheckPoint: circuit.OnState, Bad: full}}
	actual, err := runFromZero(t, sys)
	if err != nil || actual.Failure == nil || len(actual.Failure.Trace.States) != 1<<11 || !isValidCounterexample(sys, actual.Failure) {
		t.Fatalf("actual %v, %v", actual.Failure != nil, err)
	}
}

// Flipping any of n bits, one at a time, gives the binomial coefficients.
func TestLargeLevels(t *testing.T) {
	sys, _ := newCounterSystem(17)
	sys.Updates = nil
	expected := []int64{1}
	for i, bit := range sys.Bits {
		sys.Updates = append(sys.Updates, circuit.Update{Guard: circuit.True, Writes: []circuit.Write{{Bit: i, Value: bit.Now.Not()}}})
		expected = append(expected, expected[i]*int64(len(sys.Bits)-i)/int64(i+1))
	}
	// Forbidding the steps that clear the first bit changes no distance.
	for _, sys.Allowed = range []circuit.Lit{circuit.True, sys.Circuit.Implies(sys.Bits[0].Now, sys.Bits[0].Next)} {
		if actual, err := runFromZero(t, sys); err != nil || !actual.Proved || !slices.Equal(actual.Levels, expected) {
			t.Fatalf("actual %+v, %v; expected %v", actual, err, expected)
		}
	}
}

func TestUnsupportedInputs(t *testing.T) {
	sys, full := newCounterSystem(3)
	sys.Updates[1].Guard = sys.Circuit.Or(full, sys.Circuit.Var())
	if _, err := runFromZero(t, sys); !errors.Is(err, errNotEnumerable) {
		t.Fatalf("actual %v", err)
	}
}
