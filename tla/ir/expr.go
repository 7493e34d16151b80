// Package ir is the intermediate representation of a spec, shared by the evaluator and the encoder. Instances are
// flattened, config overrides are applied, and every name is resolved. The nodes are immutable once built, so engines
// can read them concurrently.
package ir

import (
	"bmc/tla/source"
	"bmc/tla/value"
)

// Level is the TLA+ level of an expression: which of the current state, the next state and the behavior it may read.
type Level uint8

// The levels of TLA+, in ascending order.
const (
	ConstantLevel Level = iota
	StateLevel
	ActionLevel
	TemporalLevel
)

// String describes an expression of the level, for error messages: "an action".
func (l Level) String() string {
	return [...]string{"a constant expression", "a state function", "an action", "a temporal formula"}[l]
}

// Expr is an expression. Op determines which of the other fields are used.
type Expr struct {
	Op   Op
	Span source.Span
	// Level treats each free local as a constant. The level of a call includes the levels of its arguments.
	Level Level
	// Effects are those that an evaluation may have. Like Level, they include those of called definitions and of
	// arguments, but not those of the expressions bound to free locals.
	Effects Effects
	// Free lists the locals that the expression reads and does not bind, also through the LET definitions and
	// lambdas that it uses.
	Free []*Local

	Args   []*Expr
	Bounds []Bound
	Value  value.Value
	Var    *Variable
	Local  *Local
	Def    *Def
	Defs   []*Def
	Name   string
}

// Variable is a state variable of the root module.
type Variable struct {
	Name  string
	Index int
	Span  source.Span
}

// Local is a bound identifier, a parameter, or the @ of an EXCEPT. Its identity is its address.
type Local struct {
	Name  string
	Arity int // above zero for an operator parameter
}

// Bound is one `x \in Set`; `x, y \in S` is two of them. Sets are evaluated outside the scope of every Bound of
// their expression.
type Bound struct {
	Local *Local
	// Parts, for `<<a, b>> \in Set`, name the components of Local.
	Parts []*Local
	Set   *Expr // nil when unbounded
}

// Def is an operator definition or a lambda. Arguments are passed by name: one that is not used is not evaluated,
// and a primed parameter primes its argument.
type Def struct {
	Name   string
	Module string
	Span   source.Span
	Params []*Local
	Body   *Expr
	// Captures lists the locals of enclosing scopes that Body reads. It is empty for a module-level definition.
	Captures []*Local
	// Recursive marks a definition that calls itself, directly or indirectly. `f[x \in S] == e` is a Def with no
	// parameters whose Body is a Function; applying a recursive one evaluates the body only for the given key.
	Recursive bool
	// Instantiated marks a definition that was reached through an INSTANCE with substitutions.
	Instantiated bool
}
