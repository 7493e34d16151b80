// Package export writes a system, or its unrolling to a depth, in the formats that other solvers and checkers read.
package export

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"

	"bmc/circuit"
	"bmc/circuit/cnf"
	"bmc/circuit/smtlib"
	"bmc/circuit/transition"
)

// ErrIntegers reports that the output format cannot express the system.
var ErrIntegers = errors.New("the system has integer terms, which only SMT-LIB can express")

// unroll asserts that some check fails within depth steps. A step may stutter, so one path covers every length.
func unroll(ctx context.Context, m *transition.Machine, c *circuit.Circuit, sink transition.Sink, depth int) error {
	// Init can raise a fault without generating a state, and the clauses of later frames hold only if it generates one.
	laterFrames := &guardedSink{Sink: sink}
	u := m.Unroll(c, laterFrames)
	laterFrames.unless = u.Frames[0].Taken.Not()
	bad := circuit.False
	for d := 1; d <= depth; d++ {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		u.Step(transition.Lemmas{})
		bad = c.Or(bad, u.AnyBad(d))
	}
	sink.Add(u.AnyBad(0), c.And(u.Frames[0].Taken, bad))
	return nil
}

// guardedSink adds the literal unless to every clause.
type guardedSink struct {
	transition.Sink
	unless circuit.Lit
}

func (g *guardedSink) Add(clause ...circuit.Lit) {
	g.Sink.Add(append([]circuit.Lit{g.unless}, clause...)...)
}

// SMTLIB writes a script that is satisfiable exactly when a check of sys fails within depth steps.
func SMTLIB(ctx context.Context, w io.Writer, sys *circuit.System, depth int) error {
	m, c := transition.Flatten(sys), circuit.New()
	script := smtlib.New(c, m.HasIntegers(), smtlib.BitVector)
	if err := unroll(ctx, m, c, script, depth); err != nil {
		return err
	}
	_, err := w.Write(append(script.TakeCommands(), "(check-sat)\n"...))
	return err
}

// DIMACS writes clauses that are satisfiable exactly when a check of sys fails within depth steps.
func DIMACS(ctx context.Context, w io.Writer, sys *circuit.System, depth int) error {
	m, c := transition.Flatten(sys), circuit.New()
	if m.HasIntegers() {
		return ErrIntegers
	}
	var clauses dimacsClauses
	encoder := cnf.New(c, &clauses)
	if err := unroll(ctx, m, c, encoder, depth); err != nil {
		return err
	}
	_, err := fmt.Fprintf(w, "p cnf %d %d\n%s", encoder.VariableCount()-1, clauses.count, clauses.text)
	return err
}

type dimacsClauses struct {
	text  []byte
	count int
}

func (d *dimacsClauses) Add(clause ...circuit.Lit) {
	for _, l := range clause {
		if l.Negated() {
			d.text = append(d.text, '-')
		}
		d.text = append(strconv.AppendInt(d.text, int64(l.Node()), 10), ' ')
	}
	d.text = append(d.text, "0\n"...)
	d.count++
}
