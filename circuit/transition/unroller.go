package transition

import (
	"math/big"
	"slices"

	"bmc/circuit"
)

// Sink receives clauses over a circuit. solver.Solver and cnf.Encoder implement it.
type Sink interface {
	Add(clause ...Lit)
	Freeze(lits ...Lit)
}

// Lemmas are properties of all states at one depth.
type Lemmas struct {
	Units []Lit    // latch literals that are true
	Pairs [][2]Lit // clauses of latch literals
	Equal [][2]Lit // latch literals with the same value, the earlier latch first
	// AtMostOne holds large sets of mutually exclusive latch literals.
	AtMostOne [][]Lit
	// Disabled marks, by index, choices of Next that cannot lead to this depth. It may be nil.
	Disabled []bool
}

// Clauses returns all but Disabled as clauses.
func (f Lemmas) Clauses() [][]Lit {
	var clauses [][]Lit
	for _, l := range f.Units {
		clauses = append(clauses, []Lit{l})
	}
	for _, pair := range f.Equal {
		clauses = append(clauses, []Lit{pair[0], pair[1].Not()}, []Lit{pair[0].Not(), pair[1]})
	}
	for _, pair := range f.Pairs {
		clauses = append(clauses, pair[:])
	}
	for _, lits := range f.AtMostOne {
		for i, a := range lits {
			for _, b := range lits[:i] {
				clauses = append(clauses, []Lit{b.Not(), a.Not()})
			}
		}
	}
	return clauses
}

// Frame is the state at one depth of an unrolling.
type Frame struct {
	State []Lit // by latch
	// Selectors holds the selector of each choice of the step that generates the state.
	Selectors []Lit
	// Taken is true if a choice is selected. The unroller does not assert it. If it is false, the first state is
	// undefined, and a later state equals its predecessor.
	Taken Lit

	images *circuit.Copier // of this state, and of the step that leaves it
}

// Unroller instantiates a machine once for each depth in a circuit, and adds the clauses that connect the frames to a
// sink.
type Unroller struct {
	Frames []*Frame

	machine *Machine
	circuit *circuit.Circuit
	sink    Sink
	init    *circuit.Copier
}

// Unroll starts an unrolling in c with the initial states as its first frame.
func (m *Machine) Unroll(c *circuit.Circuit, sink Sink) *Unroller {
	u := &Unroller{machine: m, circuit: c, sink: sink, init: circuit.NewCopier(m.Circuit, c)}
	u.appendStep(&m.Init, u.init, Lemmas{})
	return u
}

// UnrollFromAnyState starts an unrolling from any state that satisfies the groups and the lemmas.
func (m *Machine) UnrollFromAnyState(c *circuit.Circuit, sink Sink, lemmas Lemmas) *Unroller {
	u := &Unroller{machine: m, circuit: c, sink: sink}
	fresh := circuit.NewCopier(m.Circuit, c)
	u.addFrame(&Frame{Taken: circuit.True}, lemmas, func(latch int) Lit { return fresh.Copy(Latch(latch)) })
	u.constrain(lemmas)
	return u
}

// Step adds a frame. The lemmas must hold in all states at its depth.
func (u *Unroller) Step(lemmas Lemmas) *Frame {
	frame := u.appendStep(&u.machine.Next, u.Frames[len(u.Frames)-1].images, lemmas)
	u.constrain(lemmas)
	return frame
}

// At returns the machine's literal l at depth. If l reads the inputs of Next, the frame at depth+1 must exist.
func (u *Unroller) At(depth int, l Lit) Lit { return u.Frames[depth].images.Copy(l) }

// Bad is the condition that a check fails at a depth.
func (u *Unroller) Bad(depth, check int) Lit {
	c, k := u.circuit, u.machine.Checks[check]
	if depth > 0 || u.init == nil {
		return u.At(depth, k.Bad)
	}
	return c.Or(u.init.Copy(k.InitFault), c.And(u.Frames[0].Taken, c.Or(u.At(0, k.Initial), u.At(0, k.Bad))))
}

// AnyBad is the condition that some check fails at a depth.
func (u *Unroller) AnyBad(depth int) Lit {
	bad := circuit.False
	for check := range u.machine.Checks {
		bad = u.circuit.Or(bad, u.Bad(depth, check))
	}
	return bad
}

// SameState is the condition that the latches other than monitors are equal at depths a and b.
func (u *Unroller) SameState(a, b int) Lit {
	c, same := u.circuit, circuit.True
	for i, origin := range u.machine.Latches {
		x, y := u.Frames[a].State[i], u.Frames[b].State[i]
		if i >= u.machine.BooleanCount {
			same = c.And(same, c.Eq(circuit.Term(x), circuit.Term(y)))
		} else if origin != Monitor {
			same = c.And(same, c.Iff(x, y))
		}
	}
	return same
}

func (u *Unroller) appendStep(step *Step, images *circuit.Copier, lemmas Lemmas) *Frame {
	frame := &Frame{Selectors: make([]Lit, len(step.Choices))}
	var clauses [][2]Lit
	for i, choice := range step.Choices {
		enabled := lemmas.Disabled == nil || !lemmas.Disabled[i]
		if enabled && !slices.ContainsFunc(choice.GuardConjuncts, func(l Lit) bool { return images.Copy(l) == circuit.False }) {
			frame.Selectors[i] = u.circuit.Var()
			for _, conjunct := range choice.GuardConjuncts {
				clauses = append(clauses, [2]Lit{frame.Selectors[i].Not(), images.Copy(conjunct)})
			}
		}
		images.Bind(choice.Selector, frame.Selectors[i])
	}
	u.addFrame(frame, lemmas, func(latch int) Lit { return images.Copy(step.Values[latch]) })
	// The clauses are added last, when the sink knows the fanout of each gate.
	for _, clause := range clauses {
		u.sink.Add(clause[:]...)
	}
	frame.Taken = AtMostOne(u.circuit, u.sink, frame.Selectors)
	return frame
}

func (u *Unroller) addFrame(frame *Frame, lemmas Lemmas, value func(latch int) Lit) {
	frame.images = circuit.NewCopier(u.machine.Circuit, u.circuit)
	for _, l := range lemmas.Units {
		frame.images.Bind(l, circuit.True)
	}
	representatives := make(map[int]Lit, len(lemmas.Equal))
	for _, pair := range lemmas.Equal {
		representatives[Index(pair[1])] = pair[0] ^ pair[1]&1
	}
	for i := range u.machine.Latches {
		l, known := frame.images.Image(Latch(i))
		if representative, ok := representatives[i]; ok {
			l = frame.images.Copy(representative)
		} else if !known {
			l = value(i)
		}
		frame.images.Bind(Latch(i), l)
		frame.State = append(frame.State, l)
	}
	u.sink.Freeze(frame.State...)
	u.Frames = append(u.Frames, frame)
}

// AtAll returns the machine's literals at depth.
func (u *Unroller) AtAll(depth int, lits []Lit) []Lit {
	images := make([]Lit, len(lits))
	for i, l := range lits {
		images[i] = u.At(depth, l)
	}
	return images
}

// constrain asserts the groups and the remaining lemmas of the last frame.
func (u *Unroller) constrain(lemmas Lemmas) {
	depth := len(u.Frames) - 1
	for _, group := range u.machine.Groups {
		members := u.AtAll(depth, group.Members)
		AtMostOne(u.circuit, u.sink, members)
		if group.Exact {
			u.sink.Add(members...)
		}
	}
	for _, lits := range lemmas.AtMostOne {
		AtMostOne(u.circuit, u.sink, u.AtAll(depth, lits))
	}
	for _, pair := range lemmas.Pairs {
		u.sink.Add(u.At(depth, pair[0]), u.At(depth, pair[1]))
	}
}

// maxPairwiseSize is the largest number of literals for which AtMostOne uses the pairwise encoding.
const maxPairwiseSize = 6

// AtMostOne asserts that at most one of lits is true, by a tree of ORs, and returns their disjunction.
func AtMostOne(c *circuit.Circuit, sink Sink, lits []Lit) Lit {
	lits = slices.DeleteFunc(slices.Clone(lits), func(l Lit) bool { return l == circuit.False })
	for {
		var parents []Lit
		for siblings := range slices.Chunk(lits, maxPairwiseSize) {
			for i, a := range siblings {
				for _, b := range siblings[:i] {
					sink.Add(a.Not(), b.Not())
				}
			}
			parents = append(parents, c.Any(siblings...))
		}
		lits = parents
		if len(lits) < 2 {
			return c.Any(lits...)
		}
	}
}

// Trace returns the system's behavior up to depth, under a model of the unrolling.
func (u *Unroller) Trace(model circuit.Assignment, depth int) (circuit.Trace, error) {
	return u.machine.Trace(depth, u.newInputReader(model))
}

// Counterexample is the trace of a model in which Bad(depth, check) holds.
func (u *Unroller) Counterexample(model circuit.Assignment, depth, check int) (circuit.Trace, error) {
	if k := u.machine.System.Checks[check]; depth == 0 && k.CheckPoint == circuit.OnFault {
		return u.machine.appendFault(circuit.Trace{}, k.Fault, u.newInputReader(model))
	}
	return u.Trace(model, depth)
}

func (u *Unroller) newInputReader(model circuit.Assignment) Inputs {
	return func(step int, input Lit) *big.Int {
		images := u.init
		if step > 0 {
			images = u.Frames[step-1].images
		}
		if l, ok := images.Image(input); ok {
			return model.Get(l.Node())
		}
		return new(big.Int)
	}
}
