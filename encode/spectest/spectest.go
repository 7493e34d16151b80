// Package spectest generates small random expressions, actions and specs over every operator, for comparing the
// encoder and the engines with the evaluator.
package spectest

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing/fstest"

	"bmc/tla"
	"bmc/tla/ir"
)

// Term is a generated expression: text fragments around subterms.
type Term struct {
	sort     sort
	text     []string
	subterms []*Term
}

func (t *Term) String() string {
	if len(t.subterms) == 0 {
		return "(" + t.text[0] + ")"
	}
	var b strings.Builder
	for i, subterm := range t.subterms {
		b.WriteString(t.text[i] + subterm.String())
	}
	return "(" + b.String() + t.text[len(t.subterms)] + ")"
}

// Shrink replaces subterms of t by smaller ones for as long as fails returns true.
func (t *Term) Shrink(fails func() bool) {
	candidates := slices.Clone(t.subterms)
	for _, leaf := range leaves[t.sort] {
		candidates = append(candidates, &Term{sort: t.sort, text: []string{leaf}})
	}
	for _, candidate := range candidates {
		original := *t
		if candidate.sort != t.sort || len(t.subterms) == 0 {
			continue
		}
		*t = *candidate
		if fails() {
			t.Shrink(fails)
			return
		}
		*t = original
	}
	for _, subterm := range t.subterms {
		subterm.Shrink(fails)
	}
}

// Generator generates terms from a seed.
type Generator struct {
	random    *rand.Rand
	nameCount int
	// InjectTypeErrors occasionally generates a subterm of the wrong sort.
	InjectTypeErrors bool
}

// New returns a generator that is deterministic for a seed.
func New(seed uint64) *Generator { return &Generator{random: rand.New(rand.NewPCG(seed, 0))} }

type local struct {
	name string
	sort sort
}

func (g *Generator) pickRandom(options []string) string { return options[g.random.IntN(len(options))] }

func (g *Generator) generateTerm(s sort, depth int, scope []local) *Term {
	if g.InjectTypeErrors && s != 'A' && g.random.IntN(150) == 0 {
		s = sort("BITSQM"[g.random.IntN(6)])
	}
	if depth > 0 && g.random.IntN(5) > 0 {
		return g.expandForm(s, g.pickRandom(productions[s]), depth-1, scope)
	}
	options := slices.Clone(leaves[s])
	for _, l := range scope {
		if l.sort == s {
			options = append(options, slices.Repeat([]string{l.name}, len(leaves[s]))...)
		}
	}
	return &Term{sort: s, text: []string{g.pickRandom(options)}}
}

func (g *Generator) expandForm(s sort, form string, depth int, scope []local) *Term {
	inner := slices.Clone(scope)
	for i := range len(form) {
		if form[i] == '$' {
			g.nameCount++
			inner = append(inner, local{fmt.Sprintf("x%d", g.nameCount), sort(form[i+1])})
		}
	}
	t, declared := &Term{sort: s}, inner[len(scope):]
	var piece strings.Builder
	for i := 0; i < len(form); i++ {
		c, next := form[i], byte(' ')
		if i+1 < len(form) {
			next = form[i+1]
		}
		switch {
		case (c == '%' || c == '^') && next == c:
			piece.WriteByte(c)
			i++
		case c == '^':
			piece.WriteString(inner[len(scope)].name)
		case c == '$':
			piece.WriteString(declared[0].name)
			declared = declared[1:]
			i++
		case c == '%' || c == '#' && next != ' ':
			visible := map[byte][]local{'%': scope, '#': inner}[c]
			t.text, t.subterms = append(t.text, piece.String()), append(t.subterms, g.generateTerm(sort(next), depth, visible))
			piece.Reset()
			i++
		default:
			piece.WriteByte(c)
		}
	}
	t.text = append(t.text, piece.String())
	return t
}

// Spec is a generated spec.
type Spec struct {
	Init       []string
	Actions    []*Term
	Invariants []*Term
	Constraint *Term
	Deadlock   bool
}

var variables = slices.Sorted(maps.Keys(initialValues))

func (g *Generator) generateStates(n int) []string {
	states := make([]string, n)
	for i := range states {
		var equations []string
		for _, v := range variables {
			equations = append(equations, v+" = "+g.pickRandom(initialValues[v]))
		}
		states[i] = "(" + strings.Join(equations, ` /\ `) + ")"
	}
	return states
}

func formatUnchangedExcept(changed ...string) string {
	kept := slices.DeleteFunc(slices.Clone(variables), func(v string) bool { return slices.Contains(changed, v) })
	return "UNCHANGED <<" + strings.Join(kept, ", ") + ">>"
}

// GenerateStepSpec returns a spec with many initial states and n independent actions, each of which assigns to `out`.
func (g *Generator) GenerateStepSpec(n int) *Spec {
	spec := &Spec{Init: g.generateStates(10)}
	for range n {
		form := formatUnchangedExcept("out") + ` /\ %A`
		if g.random.IntN(2) == 0 {
			form = `%A /\ ` + formatUnchangedExcept("out")
		}
		spec.Actions = append(spec.Actions, g.expandForm('X', form, 2+g.random.IntN(3), nil))
	}
	return spec
}

// GenerateBehaviorSpec returns a spec whose actions change the variables, with invariants that hold initially.
func (g *Generator) GenerateBehaviorSpec() *Spec {
	spec := &Spec{Init: g.generateStates(1 + g.random.IntN(2)), Deadlock: g.random.IntN(2) == 0}
	changeable := slices.Sorted(maps.Keys(updates))
	for range 2 + g.random.IntN(3) {
		g.random.Shuffle(len(changeable), func(i, j int) { changeable[i], changeable[j] = changeable[j], changeable[i] })
		var form strings.Builder
		form.WriteString("%B")
		for _, v := range changeable[:2] {
			form.WriteString(` /\ (` + g.pickRandom(updates[v]) + ")")
		}
		spec.Actions = append(spec.Actions, g.expandForm('X', form.String()+` /\ `+formatUnchangedExcept(changeable[:2]...), g.random.IntN(2), nil))
	}
	for range 2 {
		spec.Invariants = append(spec.Invariants, g.expandForm('X', `Init \/ %B \/ %B \/ %B`, 1, nil))
	}
	spec.Constraint = g.expandForm('X', `Len(q) < 5 /\ (%B \/ %B)`, 0, nil)
	return spec
}

// Files are the texts of Generated.tla and Generated.cfg.
func (s *Spec) Files() (module, config string) {
	module = preamble + "Init == " + strings.Join(s.Init, "\n  \\/ ") + "\n"
	config = fmt.Sprintf("CONSTANTS P = p_1 Nil = Nil Q = q_1\nINIT Init\nNEXT Next\nCHECK_DEADLOCK %s\n", strings.ToUpper(fmt.Sprint(s.Deadlock)))
	var names []string
	for i, action := range s.Actions {
		names = append(names, fmt.Sprintf("A%d", i))
		module += fmt.Sprintf("A%d == %s\n", i, action)
	}
	for i, invariant := range s.Invariants {
		module += fmt.Sprintf("Inv%d == %s\n", i, invariant)
		config += fmt.Sprintf("INVARIANT Inv%d\n", i)
	}
	if s.Constraint != nil {
		module += fmt.Sprintf("Small == %s\n", s.Constraint)
		config += "CONSTRAINT Small\n"
	}
	return module + "Next == " + strings.Join(names, ` \/ `) + "\n====\n", config
}

// Load resolves the spec.
func (s *Spec) Load(ctx context.Context) (*ir.Model, error) {
	module, config := s.Files()
	files := fstest.MapFS{"Generated.tla": {Data: []byte(module)}, "Generated.cfg": {Data: []byte(config)}}
	spec, err := tla.Load(ctx, "Generated.tla", tla.Options{FS: files})
	if err != nil {
		return nil, err
	}
	return spec.Model, nil
}
