// Package circuittest generates small random systems and solves them by brute force, for testing engines.
package circuittest

import (
	"math/rand/v2"
	"slices"

	"bmc/circuit"
)

type generator struct {
	*rand.Rand
	*circuit.System
	now, next []circuit.Lit
}

// Random returns a system of about a dozen bits that uses every feature but integers.
func Random(seed uint64) *circuit.System {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), System: &circuit.System{Circuit: circuit.New()}}
	for range 2 + g.IntN(3) {
		g.addGroup(1+g.IntN(4), g.IntN(3) > 0)
	}
	for range 1 + g.IntN(4)/3 {
		g.Init = append(g.Init, g.generateUpdate(nil, len(g.Groups)))
	}
	for range 2 + g.IntN(12) {
		g.Updates = append(g.Updates, g.generateUpdate(g.now, 1+g.IntN(2)))
	}
	both := slices.Concat(g.now, g.next)
	g.Expandable, g.Allowed = g.generateRareCondition(3, g.now).Not(), g.generateRareCondition(3, both).Not()
	for fault := range circuit.NumFaults {
		g.Checks = append(g.Checks, circuit.Check{CheckPoint: circuit.OnFault, Fault: fault})
	}
	for _, when := range []circuit.CheckPoint{circuit.OnState, circuit.OnState, circuit.OnInitial, circuit.OnExpand} {
		g.Checks = append(g.Checks, circuit.Check{CheckPoint: when, Bad: g.generateRareCondition(2, g.now)})
	}
	g.Checks = append(g.Checks, circuit.Check{CheckPoint: circuit.OnStep, Bad: g.generateRareCondition(4, both)})
	g.Shuffle(len(g.Checks), func(i, j int) { g.Checks[i], g.Checks[j] = g.Checks[j], g.Checks[i] })
	return g.System
}

func (g *generator) addGroup(size int, exact bool) {
	group := circuit.Group{First: len(g.Bits), Len: size, Exact: exact && size > 1}
	now, next := g.Circuit.Group(size, group.Exact), g.Circuit.Group(size, group.Exact)
	for i := range size {
		g.Bits = append(g.Bits, circuit.StateBit{Now: now[i], Next: next[i]})
	}
	g.Groups, g.now, g.next = append(g.Groups, group), append(g.now, now...), append(g.next, next...)
}

func (g *generator) generateFormula(leaves []circuit.Lit, depth int) circuit.Lit {
	switch {
	case len(leaves) == 0:
		return circuit.Const(g.IntN(8) > 0)
	case depth == 0:
		return leaves[g.IntN(len(leaves))] ^ circuit.Const(g.IntN(4) == 0)
	}
	a, b := g.generateFormula(leaves, g.IntN(depth)), g.generateFormula(leaves, g.IntN(depth))
	return [...]circuit.Lit{g.Circuit.And(a, b), g.Circuit.Or(a, b), g.Circuit.Iff(a, b)}[g.IntN(3)]
}

// generateRareCondition returns, with probability 1/period, a condition that holds in few states, and otherwise False.
func (g *generator) generateRareCondition(period int, leaves []circuit.Lit) circuit.Lit {
	if g.IntN(period) > 0 {
		return circuit.False
	}
	return g.Circuit.All(g.generateFormula(leaves, 0), g.generateFormula(leaves, 0), g.generateFormula(leaves, 0), g.generateFormula(leaves, 2))
}

func (g *generator) generateUpdate(state []circuit.Lit, groups int) circuit.Update {
	var u circuit.Update
	for range g.IntN(5) / 2 {
		u.Inputs = append(u.Inputs, g.Circuit.Var())
	}
	leaves := slices.Concat(state, u.Inputs)
	u.Guard = g.generateFormula(leaves, g.IntN(3))
	for fault := range u.Faults {
		u.Faults[fault] = g.generateRareCondition(40, leaves)
	}
	for _, i := range g.Perm(len(g.Groups))[:groups] {
		group := g.Groups[i]
		cond, a, b := g.generateFormula(leaves, g.IntN(2)), g.generateGroupValue(group, state), g.generateGroupValue(group, state)
		for j := range group.Len {
			u.Writes = append(u.Writes, circuit.Write{Bit: group.First + j, Value: g.Circuit.Ite(cond, a[j], b[j])})
		}
	}
	return u
}

// generateGroupValue returns a constant, or a rotation of the group's current value.
func (g *generator) generateGroupValue(group circuit.Group, state []circuit.Lit) []circuit.Lit {
	value, rotation := make([]circuit.Lit, group.Len), g.IntN(group.Len)
	if state != nil && g.IntN(2) == 0 {
		current := state[group.First:][:group.Len]
		return slices.Concat(current[rotation:], current[:rotation])
	}
	value[rotation] = circuit.Const(group.Exact || g.IntN(2) == 0)
	return value
}

// Counter returns a binary counter that wraps to zero after last, with one check that fails when it equals target.
func Counter(bits, last, target int) *circuit.System {
	c := circuit.New()
	sys := &circuit.System{Circuit: c, Expandable: circuit.True, Allowed: circuit.True, Init: []circuit.Update{{Guard: circuit.True}}}
	for range bits {
		sys.Bits = append(sys.Bits, circuit.StateBit{Now: c.Var(), Next: c.Var()})
	}
	equals := func(n int) circuit.Lit {
		all := circuit.True
		for i, bit := range sys.Bits {
			all = c.And(all, bit.Now^circuit.Const(n>>i&1 == 0))
		}
		return all
	}
	step, carry := circuit.Update{Guard: circuit.True}, circuit.True
	for i, bit := range sys.Bits {
		step.Writes = append(step.Writes, circuit.Write{Bit: i, Value: c.And(equals(last).Not(), c.Iff(bit.Now, carry).Not())})
		carry = c.And(carry, bit.Now)
	}
	sys.Updates, sys.Checks = []circuit.Update{step}, []circuit.Check{{CheckPoint: circuit.OnState, Bad: equals(target)}}
	return sys
}
