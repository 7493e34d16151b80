// Package syntax parses TLA+ text into a syntax tree. It does not resolve names. Proofs are parsed and then discarded.
package syntax

import "bmc/tla/source"

// Name is an identifier, or an operator symbol in its canonical spelling.
type Name struct {
	Text string
	Span source.Span
}

// Module is a module, at the top of a file or inside another.
type Module struct {
	Name    Name
	Span    source.Span
	Extends []Name
	Units   []Unit
	// Skipped lists the text whose names are not resolved: theorems, proofs, and units with a syntax error.
	Skipped []source.Span

	// The remaining fields are set on a top-level module and cover the modules inside it.

	// TokenTexts lists the tokens other than strings and operators, as they are written, in the order of their first use.
	TokenTexts []string
	// Strings lists the string literals in the order in which SANY analyzes them, with duplicates.
	Strings []string
	// Instanced lists the modules that an INSTANCE names, at any nesting depth.
	Instanced []Name
}

// Unit is a part of a module or of a LET: *Declaration, *Definition, *Instance, *Fact or *Module.
type Unit interface{ unit() }

func (*Declaration) unit() {}
func (*Definition) unit()  {}
func (*Instance) unit()    {}
func (*Fact) unit()        {}
func (*Module) unit()      {}

// Param is a declared name with its number of arguments.
type Param struct {
	Name
	Arity int
}

// DeclarationKind is the keyword of a Declaration.
type DeclarationKind uint8

// The kinds of declaration.
const (
	Constant DeclarationKind = iota
	Variable
	Recursive
)

// Declaration is one name after CONSTANT, VARIABLE or RECURSIVE.
type Declaration struct {
	Kind DeclarationKind
	Param
}

// Definition is `Name(Params) == Body`, or `Name[...] == ...` with a Function as its Body.
type Definition struct {
	Name       Name
	Span       source.Span
	Params     []Param
	Body       *Expr
	Local      bool
	IsFunction bool
}

// Instance is `Name(Params) == INSTANCE Module WITH ...`. Name is empty when there is none.
type Instance struct {
	Name   Name
	Params []Param
	Module Name
	With   []Substitution
	Local  bool
}

// Substitution is `Name <- Value`.
type Substitution struct {
	Name  Name
	Value *Expr
}

// Fact is an assumption, an axiom or a theorem. Its name may be empty.
type Fact struct {
	Definition
	// Assumed is set for ASSUME and ASSUMPTION, the facts that a model must satisfy.
	Assumed bool
}

// Bound is `x, y \in Set` or `<<x, y>> \in Set`. Set is nil when it is unbounded.
type Bound struct {
	Names   []Name
	IsTuple bool
	Set     *Expr
}

// Expr is an expression. Kind determines which of the other fields are used.
type Expr struct {
	Kind Kind
	// Parenthesized is set when the expression is enclosed in parentheses, which Span excludes.
	Parenthesized bool
	Span          source.Span
	Name          Name
	Args          []*Expr
	Bounds        []Bound
	Names         []Name
	Units         []Unit
}

// Kind is the form of an expression.
type Kind uint8

// The forms of expression. Operands are in Args, in source order.
const (
	Ref         Kind = iota // Name or Name(Args), and a prefix or postfix operator with its operand
	Infix                   // Args[0] Name Args[1]; a chain of /\, \/ or \X has all its operands
	List                    // an aligned list; Name is the bullet
	Path                    // A!B(x)!1; each step is a Ref, whose Name may be a number, <<, >>, :, @ or empty
	Number                  // Name is the text, with its \b, \o or \h
	Decimal                 // Name is the text
	String                  // Name is the decoded text
	If                      // condition, then, else
	Case                    // condition, result, ..., and an odd last operand for OTHER
	Let                     // Units, body
	Quantifier              // Name is \A, \E, \AA, \EE or CHOOSE; Bounds, body
	SetOf                   // elements
	SetFilter               // one Bound, predicate
	SetMap                  // Bounds, element
	Function                // Bounds, body
	FunctionSet             // domain, range
	Record                  // Names, values
	RecordSet               // Names, sets
	Tuple                   // items
	Apply                   // function, key; r.f has a String key and f[a, b] a Tuple
	Except                  // function, updates...
	Update                  // keys..., new value
	BoxAction               // [action]_subscript
	AngleAction             // <<action>>_subscript
	Fairness                // Name is WF_ or SF_; subscript, action
	Lambda                  // Names, body
	Label                   // Name(Names) :: body
	AssumeProve             // ASSUME ... PROVE ..., whose parts are dropped
	Invalid                 // the body of a definition that has a syntax error
)

// IsName reports whether x is a bare identifier or operator symbol.
func (x *Expr) IsName() bool { return x.Kind == Ref && len(x.Args) == 0 }
