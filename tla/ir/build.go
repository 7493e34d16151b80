package ir

import (
	"bmc/tla/source"
	"bmc/tla/value"
)

// New returns x with Level, Effects and Free derived from its other fields.
func New(x Expr) *Expr {
	x.Derive()
	return &x
}

// Node is New for an operator whose only fields are its operands.
func Node(op Op, span source.Span, args ...*Expr) *Expr {
	return New(Expr{Op: op, Span: span, Args: args})
}

// Constant returns a Literal with the value v.
func Constant(span source.Span, v value.Value) *Expr {
	return &Expr{Op: Literal, Span: span, Value: v}
}

// Ref returns an expression that reads the variable.
func (v *Variable) Ref() *Expr { return New(Expr{Op: VarRef, Span: v.Span, Var: v}) }
