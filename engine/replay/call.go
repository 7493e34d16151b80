package replay

import (
	"strings"

	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/value"
)

// Call is a named action with the values of its parameters.
type Call struct {
	Name string
	// Args has the text of each argument.
	Args []string
	// Def is the definition that Name comes from. It may be nil.
	Def  *ir.Def
	Span source.Span
	// Expr allows the steps that Next takes through this call, in any state.
	Expr *ir.Expr
	// Bindings has the parameters, followed by the variables of the \E within the definition.
	Bindings []Binding
	// Reads lists the elements of state-dependent sets that the call chose or tested for.
	Reads []Read
}

// Binding is the value of a parameter or of a bound variable.
type Binding struct {
	Local *ir.Local
	Value value.Value
}

// Read is an element of the value of Set.
type Read struct {
	Set     *ir.Expr
	Element value.Value
}

// NewCall returns the call that the name and the arguments of action describe.
func NewCall(store *value.Store, action ir.Action) Call {
	expr := action.Expr
	if action.Innermost != nil {
		action = *action.Innermost
	}
	call := Call{Name: action.Name, Def: action.Def, Span: action.Span, Expr: expr}
	for i, arg := range action.Args {
		call.Args = append(call.Args, store.Format(arg))
		if action.Def != nil && i < len(action.Def.Params) {
			call.Bindings = append(call.Bindings, Binding{action.Def.Params[i], arg})
		}
	}
	return call
}

// ListArguments returns the value of each argument, or None for one that has none, such as an operator.
func (c Call) ListArguments() []value.Value {
	args := make([]value.Value, len(c.Args))
	for i := range min(len(args), len(c.Bindings)) {
		args[i] = c.Bindings[i].Value
	}
	return args
}

// FormatLabel returns the name with the arguments: Write("d1").
func (c Call) FormatLabel() string {
	if len(c.Args) == 0 {
		return c.Name
	}
	return c.Name + "(" + strings.Join(c.Args, ", ") + ")"
}
