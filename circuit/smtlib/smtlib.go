// Package smtlib writes a growing circuit as SMT-LIB commands: gates as clauses, and integers as terms.
package smtlib

import (
	"strconv"

	"bmc/circuit"
	"bmc/circuit/cnf"
)

// Script accumulates commands. Every name in it is generated here, so no text from a spec reaches a solver.
type Script struct {
	*cnf.Encoder
	circuit  *circuit.Circuit
	text     []byte
	declared int          // the variables below this index are declared
	linked   int          // the variables below this index that represent comparisons are defined
	terms    map[int]bool // the integer nodes that have a name
	integers []int        // the integer variables among them
}

// Logic is the logic of a script that has no integers.
type Logic string

// The logics.
const (
	FiniteDomain Logic = "QF_FD" // selects Z3's SAT core, and no other solver accepts it
	BitVector    Logic = "QF_BV" // is standard
)

// New starts a script, which has the logic ALL if it has integers.
func New(c *circuit.Circuit, integers bool, logic Logic) *Script {
	s := &Script{circuit: c, declared: 1, linked: 1, terms: map[int]bool{}}
	s.Encoder = cnf.New(c, clauseWriter{s})
	if integers {
		s.write("(set-logic ALL)\n")
	} else {
		s.write("(set-logic ", string(logic), ")\n")
	}
	return s
}

// TakeCommands returns the commands accumulated since the last call.
func (s *Script) TakeCommands() []byte {
	s.defineComparisons()
	text := s.text
	s.text = nil
	return text
}

// Check appends a check-sat-assuming command, and returns the names of the assumptions.
func (s *Script) Check(assumptions ...circuit.Lit) []string {
	names := make([]string, len(assumptions))
	for i, l := range assumptions {
		names[i] = string(appendLit(nil, s.EncodeImplication(l)))
	}
	s.defineComparisons()
	s.write("(check-sat-assuming (")
	for _, name := range names {
		s.write(" ", name)
	}
	s.write("))\n")
	return names
}

// Inputs maps the name of each circuit variable in the script to its node.
func (s *Script) Inputs() map[string]int {
	inputs := map[string]int{}
	for v := 1; v < s.declared; v++ {
		if s.circuit.At(s.Node(v)).Op == circuit.OpVar {
			inputs[string(appendLit(nil, circuit.Lit(v)<<1))] = s.Node(v)
		}
	}
	for _, node := range s.integers {
		inputs[termName(node)] = node
	}
	return inputs
}

func (s *Script) write(parts ...string) {
	for _, part := range parts {
		s.text = append(s.text, part...)
	}
}

func (s *Script) declare() {
	for ; s.declared < s.VariableCount(); s.declared++ {
		s.write("(declare-const ")
		s.text = appendLit(s.text, circuit.Lit(s.declared)<<1)
		s.write(" Bool)\n")
	}
}

type clauseWriter struct{ *Script }

func (w clauseWriter) Add(clause ...circuit.Lit) {
	w.declare()
	w.write("(assert (or")
	for _, l := range clause {
		w.text = appendLit(append(w.text, ' '), l)
	}
	if len(clause) < 2 {
		w.write(" false false")
	}
	w.write("))\n")
}

func appendLit(text []byte, l circuit.Lit) []byte {
	switch {
	case l.Node() == 0:
		return strconv.AppendBool(text, l == circuit.True)
	case l.Negated():
		return append(appendLit(append(text, "(not "...), l.Not()), ')')
	}
	return strconv.AppendInt(append(text, 'b'), int64(l.Node()), 10)
}

// defineComparisons defines the variables that represent comparisons of integers.
func (s *Script) defineComparisons() {
	for ; s.linked < s.VariableCount(); s.linked++ {
		if n := s.circuit.At(s.Node(s.linked)); n.Op == circuit.OpEq || n.Op == circuit.OpLe {
			comparison := s.formatApplication(n)
			s.declare()
			s.write("(assert (= ", string(appendLit(nil, circuit.Lit(s.linked)<<1)), " ", comparison, "))\n")
		}
	}
	s.declare()
}

var operators = [...]string{
	circuit.OpEq: "=", circuit.OpLe: "<=", circuit.OpAdd: "+", circuit.OpMul: "*", circuit.OpDiv: "div", circuit.OpMod: "mod",
	circuit.OpAnd: "and", circuit.OpIte: "ite",
}

func (s *Script) formatApplication(n circuit.Node) string {
	if n.Op == circuit.OpIte {
		return "(ite " + string(appendLit(nil, s.EncodeEquivalence(n.A))) + " " + s.defineTerm(n.B.Node()) + " " + s.defineTerm(n.C.Node()) + ")"
	}
	a, b := s.defineTerm(n.A.Node()), s.defineTerm(n.B.Node())
	return "(" + operators[n.Op] + " " + a + " " + b + ")"
}

func formatNumeral(n int64) string {
	text := strconv.FormatInt(n, 10)
	if n < 0 {
		return "(- " + text[1:] + ")"
	}
	return text
}

func termName(node int) string { return "n" + strconv.Itoa(node) }

// defineTerm returns the text of an integer node, and emits its definition on first use.
func (s *Script) defineTerm(node int) string {
	n, name := s.circuit.At(node), termName(node)
	switch {
	case n.Op == circuit.OpIntConst:
		return formatNumeral(n.Int())
	case s.terms[node]:
		return name
	}
	s.terms[node] = true
	s.write("(declare-const ", name, " Int)\n")
	if n.Op == circuit.OpIntVar {
		s.integers = append(s.integers, node)
		return name
	}
	value := s.formatApplication(n)
	s.declare()
	s.write("(assert (= ", name, " ", value, "))\n")
	return name
}
