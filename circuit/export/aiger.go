package export

import (
	"encoding/binary"
	"fmt"
	"io"
	"strings"

	"bmc/circuit"
	"bmc/circuit/transition"
)

// Names label an AIGER file's latches and outputs.
type Names struct {
	Bit   func(bit int) string   // by index in System.Bits
	Check func(check int) string // by index in System.Checks
}

// AIGER writes sys in binary AIGER, with an output for each check. An output can first be true in frame d exactly when
// its check first fails at depth d. So that any checker can read the file, latches start at zero and there are no
// constraints: the first frame chooses an initial state, and a disabled step leaves the state unchanged.
func AIGER(w io.Writer, sys *circuit.System, names Names) error {
	m := transition.Flatten(sys)
	if m.HasIntegers() {
		return ErrIntegers
	}
	g := &graph{circuit: circuit.New()}
	c := g.circuit
	started, valid := c.Var(), c.Var()

	init := circuit.NewCopier(m.Circuit, c)
	exists := c.Ite(started, valid, bindSelectors(c, init, &m.Init, started.Not()))
	g.latches = []latch{{started, circuit.True, "started"}, {valid, exists, "has an initial state"}}

	next := circuit.NewCopier(m.Circuit, c)
	for i, origin := range m.Latches {
		l := latch{now: c.Var(), name: "monitor"}
		if origin != transition.Monitor {
			l.name = names.Bit(int(origin))
		}
		next.Bind(transition.Latch(i), c.Ite(started, l.now, init.Copy(m.Init.Values[i])))
		g.latches = append(g.latches, l)
	}
	bindSelectors(c, next, &m.Next, circuit.True)
	for i, value := range m.Next.Values {
		g.latches[2+i].next = next.Copy(value)
	}
	for i, check := range m.Checks {
		atFirst := c.And(started.Not(), c.Or(init.Copy(check.InitFault), c.And(exists, next.Copy(check.Initial))))
		g.outputs = append(g.outputs, output{c.Or(atFirst, c.And(exists, next.Copy(check.Bad))), names.Check(i)})
	}
	_, err := w.Write(g.encode())
	return err
}

// bindSelectors binds a step's selectors to functions of new inputs, and returns the condition that one is true.
func bindSelectors(c *circuit.Circuit, images *circuit.Copier, step *transition.Step, when circuit.Lit) circuit.Lit {
	selectors, _ := c.Select(len(step.Choices))
	for i, choice := range step.Choices {
		selectors[i] = c.And(selectors[i], when)
		for _, conjunct := range choice.GuardConjuncts {
			selectors[i] = c.And(selectors[i], images.Copy(conjunct))
		}
		images.Bind(choice.Selector, selectors[i])
	}
	return c.Any(selectors...)
}

type latch struct {
	now, next circuit.Lit
	name      string
}

type output struct {
	value circuit.Lit
	name  string
}

// graph is a sequential circuit. Its variables that are not latches are inputs.
type graph struct {
	circuit *circuit.Circuit
	latches []latch
	outputs []output
}

// orderNodes lists the nodes as the format numbers them: inputs, latches, gates.
func (g *graph) orderNodes() (nodes []int, inputs int) {
	isLatch := make([]bool, g.circuit.Len())
	var latches, gates []int
	for _, l := range g.latches {
		isLatch[l.now.Node()], latches = true, append(latches, l.now.Node())
	}
	for node := 1; node < g.circuit.Len(); node++ {
		if g.circuit.At(node).Op == circuit.OpAnd {
			gates = append(gates, node)
		} else if !isLatch[node] {
			nodes = append(nodes, node)
		}
	}
	return append(append(nodes, latches...), gates...), len(nodes)
}

func (g *graph) encode() []byte {
	nodes, inputs := g.orderNodes()
	numbers := make([]uint64, g.circuit.Len())
	for i, node := range nodes {
		numbers[node] = 2 * uint64(i+1)
	}
	number := func(l circuit.Lit) uint64 { return numbers[l.Node()] | uint64(l&1) }
	gates := nodes[inputs+len(g.latches):]

	text := fmt.Appendf(nil, "aig %d %d %d %d %d\n", len(nodes), inputs, len(g.latches), len(g.outputs), len(gates))
	for _, l := range g.latches {
		text = fmt.Appendln(text, number(l.next))
	}
	for _, o := range g.outputs {
		text = fmt.Appendln(text, number(o.value))
	}
	for _, node := range gates {
		a, b := number(g.circuit.At(node).A), number(g.circuit.At(node).B)
		text = binary.AppendUvarint(binary.AppendUvarint(text, numbers[node]-max(a, b)), max(a, b)-min(a, b))
	}
	// A symbol extends to the end of its line, and some readers reject duplicate symbols. Others parse brackets as the
	// index of a bit.
	replaceBrackets := strings.NewReplacer("[", "(", "]", ")").Replace
	isUsed := map[string]bool{}
	symbol := func(kind rune, i int, name string) {
		name = replaceBrackets(strings.Join(strings.Fields(name), " "))
		if isUsed[name] || name == "" {
			name = fmt.Sprintf("%s (%c%d)", name, kind, i)
		}
		isUsed[name], text = true, fmt.Appendf(text, "%c%d %s\n", kind, i, name)
	}
	for i, l := range g.latches {
		symbol('l', i, l.name)
	}
	for i, o := range g.outputs {
		symbol('o', i, o.name)
	}
	return text
}
