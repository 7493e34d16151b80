package tlc

import (
	"errors"
	"fmt"
	"slices"

	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/literal"
	"bmc/tla/source"
	"bmc/tla/syntax"
	"bmc/tla/value"
)

// ParseState parses the values of s, which must assign exactly the variables of model.
func (s LoggedState) ParseState(model *ir.Model) (eval.State, error) {
	state, err := parseAssignments(s.Text, model)
	if sourceErr, ok := errors.AsType[*source.Error](err); ok && !errors.Is(err, source.ErrInternal) {
		return nil, fmt.Errorf("the state on line %d: %s", s.Line, sourceErr.Message)
	}
	return state, err
}

// assignments = {["/\"] variable "=" value}
func parseAssignments(text string, model *ir.Model) (_ eval.State, err error) {
	p := literal.NewParser(&source.File{Text: text}, model.Store, literal.Output)
	defer source.Catch(&err, &p.LastSpan)
	state := make(eval.State, len(model.Vars))
	p.Next()
	for p.Token.Kind != syntax.EndToken {
		p.Accept(`/\`)
		name := p.ParseWord()
		index := slices.IndexFunc(model.Vars, func(v *ir.Variable) bool { return v.Name == name })
		if index < 0 {
			return nil, source.Errorf(p.LastSpan, "the spec has no variable %s", name)
		}
		p.Expect("=")
		state[index] = p.ParseValue()
	}
	if index := slices.Index(state, value.None); index >= 0 {
		return nil, source.Errorf(p.LastSpan, "%s has no value", model.Vars[index].Name)
	}
	return state, nil
}
