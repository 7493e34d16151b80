package explain

import (
	"strings"

	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/syntax"
	"bmc/tla/value"
)

// term is a subexpression of a formula, with the scope in which it is evaluated.
type term struct {
	ir.Cursor
	primed bool
}

func newTerm(x *ir.Expr) term { return term{Cursor: ir.NewCursor(x)} }

func (t term) withExpr(x *ir.Expr) term { return term{t.At(x), t.primed} }
func (t term) arg(i int) term           { return t.withExpr(t.Args[i]) }

// buildClosedExpr returns t as an expression with no free locals.
func (t term) buildClosedExpr() *ir.Expr {
	if t.primed {
		return ir.Node(ir.Prime, t.Span, t.Close())
	}
	return t.Close()
}

// unfold expands one LET, parameter, prime, or call of a definition that is not built in. It keeps a name whose
// meaning is a literal, since the name says more.
func (t term) unfold() (term, bool) {
	if t.Op == ir.Prime {
		return term{t.Arg(0), true}, true
	}
	inner, ok := t.Step()
	if def := t.Callee(); !ok || def != nil && isLibrary(def) || t.Op != ir.Let && inner.Op == ir.Literal {
		return t, false
	}
	return term{inner, t.primed}, true
}

func isLibrary(def *ir.Def) bool {
	return def.Span.File != nil && def.Span.File.Builtin
}

// formatSource returns the source of t on one line, without comments.
func (t term) formatSource() string { return t.formatSpan(t.Span) }

// formatSpan is formatSource for the span of t or for its origin.
func (t term) formatSpan(span source.Span) string {
	var line strings.Builder
	end := span.Start
	for token := range syntax.ScanTokens(span) {
		if token.Start > end {
			line.WriteByte(' ')
		}
		line.WriteString(span.File.Text[token.Start:token.End])
		end = token.End
	}
	switch text := line.String(); {
	case t.primed && (t.Op == ir.VarRef || t.Op == ir.Call):
		return text + "'"
	case t.primed:
		return "(" + text + ")'"
	default:
		return text
	}
}

// evaluate returns the value of t, or None if it cannot be evaluated.
func (e *explainer) evaluate(t term) value.Value {
	v, err := e.eval.AtDepth(len(e.history)).Eval(t.buildClosedExpr(), nil, e.now, e.next)
	if err != nil {
		return value.None
	}
	return v
}

// findLastChange returns the step at which the state function t took its current value v, or zero.
func (e *explainer) findLastChange(t term, v value.Value) int {
	x := t.buildClosedExpr()
	if x.Level != ir.StateLevel {
		return 0
	}
	for step := len(e.history); step > max(0, len(e.history)-maxHistory); step-- {
		before, err := e.eval.AtDepth(step-1).Eval(x, nil, e.history[step-1], nil)
		if err != nil {
			return 0
		}
		if same, _ := e.store.Equal(before, v); !same {
			return step
		}
	}
	return 0
}

// isEnablednessQuery reports whether t is an action that has no next state to read.
func (e *explainer) isEnablednessQuery(t term) bool {
	return e.checksEnabledness && t.buildClosedExpr().Level == ir.ActionLevel
}

// hasTruthValue reports whether t evaluates to holds without an error.
func (e *explainer) hasTruthValue(t term, holds bool) bool {
	if e.isEnablednessQuery(t) {
		t = newTerm(ir.Node(ir.Enabled, t.Span, t.buildClosedExpr()))
	}
	return e.evaluate(t) == value.Bool(holds)
}
