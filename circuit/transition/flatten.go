package transition

import (
	"slices"

	"bmc/circuit"
)

type builder struct {
	*Machine
	*cone
	kept           []*cell // by latch; nil for a monitor
	disallowedStep Lit     // the monitor that records a step that is not Allowed
	monitors       []Lit   // by check
}

// Flatten builds the machine that decides sys.Checks. It omits constant bits, and the bits and updates outside the cone
// of influence. The machine's behaviors are those of sys without the omitted updates, which no shortest counterexample
// contains.
func Flatten(sys *circuit.System) *Machine {
	c := circuit.New()
	b := &builder{Machine: &Machine{System: sys, Circuit: c, images: circuit.NewCopier(sys.Circuit, c)}, cone: newCone(sys)}
	b.makeLatches()
	b.Expandable = c.And(b.copy(sys.Expandable), b.disallowedStep.Not())
	b.makeInit()
	moved := b.makeNext()
	b.makeChecks(moved)
	return b.Machine
}

func (b *builder) copy(l Lit) Lit { return b.images.Copy(l) }

func (b *builder) newLatch(origin Origin, c *cell, variable Lit) Lit {
	b.Latches, b.kept = append(b.Latches, origin), append(b.kept, c)
	if c != nil {
		b.images.Bind(c.now, variable)
	}
	return variable
}

func (b *builder) makeLatches() {
	for node := range b.sys.Circuit.Len() {
		if l := Lit(node) << 1; b.mayBeTrue.isConstant(l) {
			b.images.Bind(l, circuit.Const(b.mayBeTrue[l]))
		}
	}
	complements := b.findComplements()
	for i := range b.sys.Bits {
		if first, ok := complements[i]; ok {
			b.images.Bind(b.cells[i].now, b.copy(b.cells[first].now).Not())
		} else if b.cells[i].kept {
			b.newLatch(Origin(i), &b.cells[i], b.Circuit.Var())
		}
	}
	b.makeMonitors()
	b.BooleanCount = len(b.Latches)
	for i := range b.sys.Ints {
		if c := &b.cells[len(b.sys.Bits)+i]; c.kept {
			b.newLatch(Origin(i), c, Lit(b.Circuit.IntVar()))
		}
	}
	b.makeGroups()
}

// findComplements finds the exact groups with two live bits, and maps the second bit to the first, whose negation it
// is.
func (b *builder) findComplements() map[int]int {
	complements := map[int]int{}
	for _, group := range b.sys.Groups {
		if live, exact := b.listLiveMembers(group); exact && len(live) == 2 {
			complements[live[1]] = live[0]
		}
	}
	return complements
}

// listLiveMembers lists the kept bits of group, and reports whether one of them is always set.
func (b *builder) listLiveMembers(group circuit.Group) (live []int, exact bool) {
	exact = group.Exact
	for i := group.First; i < group.First+group.Len; i++ {
		if b.cells[i].kept {
			live = append(live, i)
		} else if b.mayBeTrue[b.cells[i].now] {
			exact = false
		}
	}
	return live, exact
}

func (b *builder) makeGroups() {
	for _, group := range b.sys.Groups {
		live, exact := b.listLiveMembers(group)
		if len(live) == 0 || len(live) == 1 && !exact || len(live) == 2 && exact {
			continue
		}
		g := Group{Exact: exact}
		for _, i := range live {
			g.Members = append(g.Members, b.copy(b.cells[i].now))
		}
		b.Groups = append(b.Groups, g)
	}
}

func (b *builder) makeMonitors() {
	monitor := func(needed bool) Lit {
		if !needed {
			return circuit.False
		}
		return b.newLatch(Monitor, nil, b.Circuit.Var())
	}
	b.disallowedStep = monitor(b.mayBeTrue[b.sys.Allowed.Not()])
	for _, check := range b.sys.Checks {
		raises := func(u circuit.Update) bool { return b.mayBeTrue[u.Faults[check.Fault]] }
		b.monitors = append(b.monitors, monitor(check.CheckPoint == circuit.OnStep && b.mayBeTrue[check.Bad] ||
			check.CheckPoint == circuit.OnFault && slices.ContainsFunc(b.sys.Updates, raises)))
	}
}

// addChoice adds a choice to step, and returns its selector.
func (b *builder) addChoice(step *Step, choice Choice, guards ...Lit) Lit {
	if slices.Contains(guards, circuit.False) {
		return circuit.False
	}
	for _, guard := range guards {
		choice.GuardConjuncts = append(choice.GuardConjuncts, splitConjuncts(b.Circuit, guard)...)
	}
	choice.Selector = b.Circuit.Var()
	step.Choices = append(step.Choices, choice)
	return choice.Selector
}

func (b *builder) makeInit() {
	selectors := make([]Lit, len(b.sys.Init))
	for i, u := range b.sys.Init {
		selectors[i] = b.addChoice(&b.Init, Choice{Update: i}, b.copy(u.Guard))
	}
	for i, c := range b.kept {
		value := circuit.False
		if i >= b.BooleanCount {
			value = Lit(b.Circuit.IntConst(0))
		}
		if c != nil {
			cases := b.groupWritesByValue(c.init, selectors)
			// Exactly one choice is selected, so a value that every choice writes needs no selector.
			if len(cases) == 1 && cases[0].count == len(b.Init.Choices) {
				value = cases[0].value
			} else {
				value = b.merge(i, cases, value)
			}
		}
		b.Init.Values = append(b.Init.Values, value)
	}
}

// makeNext builds the step except for its monitors, and returns the condition that an update is selected.
func (b *builder) makeNext() (moved Lit) {
	selectors, choices := make([]Lit, len(b.sys.Updates)), make([]int, len(b.sys.Updates))
	for i, u := range b.sys.Updates {
		if b.updates[i] {
			choices[i] = len(b.Next.Choices)
			selectors[i] = b.addChoice(&b.Next, Choice{Update: i}, b.copy(u.Guard), b.Expandable)
		}
	}
	b.Next.Values = make([]Lit, len(b.kept))
	for i, c := range b.kept {
		if c == nil {
			continue
		}
		b.Next.Values[i] = b.merge(i, b.groupWritesByValue(c.writes, selectors), Latch(i))
		for _, w := range c.writes {
			if selectors[w.update] != circuit.False && i < b.BooleanCount {
				choice := &b.Next.Choices[choices[w.update]]
				choice.Writes = append(choice.Writes, circuit.Write{Bit: i, Value: b.copy(w.value)})
			}
		}
	}
	for _, c := range b.cells {
		if now, ok := b.images.Image(c.now); ok {
			b.images.Bind(c.next, b.Next.After(now))
		}
	}
	return b.Circuit.Any(selectors...)
}

// After returns the value of l after the step. l is a literal of a latch or a constant.
func (s *Step) After(l Lit) Lit {
	if l.Node() == 0 {
		return l
	}
	return s.Values[Index(l)] ^ l&1
}

// branch is a value, and the condition that one of the updates that write it is selected.
type branch struct {
	value, chosen Lit
	count         int
}

func (b *builder) groupWritesByValue(writes []cellWrite, selectors []Lit) []branch {
	var cases []branch
	indexByValue := map[Lit]int{}
	for _, w := range writes {
		if selectors[w.update] == circuit.False {
			continue
		}
		value := b.copy(w.value)
		index, ok := indexByValue[value]
		if !ok {
			index, indexByValue[value] = len(cases), len(cases)
			cases = append(cases, branch{value: value})
		}
		cases[index].chosen = b.Circuit.Or(cases[index].chosen, selectors[w.update])
		cases[index].count++
	}
	return cases
}

// merge returns the value of the selected case, or otherwise if none is selected. At most one case is selected.
func (b *builder) merge(latch int, cases []branch, otherwise Lit) Lit {
	c := b.Circuit
	if latch >= b.BooleanCount {
		for _, br := range cases {
			otherwise = Lit(c.IteInt(br.chosen, circuit.Term(br.value), circuit.Term(otherwise)))
		}
		return otherwise
	}
	set, replaced := circuit.False, circuit.False
	for _, br := range cases {
		set = c.Or(set, c.And(br.chosen, br.value))
		if br.value != circuit.True {
			replaced = c.Or(replaced, br.chosen)
		}
	}
	return c.Or(set, c.And(otherwise, replaced.Not()))
}

func (b *builder) makeChecks(moved Lit) {
	c := b.Circuit
	if b.disallowedStep != circuit.False {
		b.Next.Values[Index(b.disallowedStep)] = c.Or(b.disallowedStep, c.And(moved, b.copy(b.sys.Allowed).Not()))
	}
	for i, check := range b.sys.Checks {
		monitor := b.monitors[i]
		stateCheck := Check{Bad: monitor}
		switch check.CheckPoint {
		case circuit.OnState:
			stateCheck.Bad = b.copy(check.Bad)
		case circuit.OnExpand:
			stateCheck.Bad = c.And(b.Expandable, b.copy(check.Bad))
		case circuit.OnInitial:
			stateCheck.Initial = b.copy(check.Bad)
		case circuit.OnStep:
			if monitor != circuit.False {
				b.Next.Values[Index(monitor)] = c.And(moved, b.copy(check.Bad))
			}
		case circuit.OnFault:
			stateCheck.InitFault = b.encodeFaultCondition(b.sys.Init, check.Fault)
			if monitor != circuit.False {
				choice := Choice{Update: -1, Fault: check.Fault, Writes: []circuit.Write{{Bit: Index(monitor), Value: circuit.True}}}
				b.Next.Values[Index(monitor)] = b.addChoice(&b.Next, choice, b.encodeFaultCondition(b.sys.Updates, check.Fault), b.Expandable)
			}
		}
		b.Checks = append(b.Checks, stateCheck)
	}
}

func (b *builder) encodeFaultCondition(updates []circuit.Update, fault circuit.Fault) Lit {
	raised := circuit.False
	for i := range updates {
		raised = b.Circuit.Or(raised, b.copy(updates[i].Faults[fault]))
	}
	return raised
}
