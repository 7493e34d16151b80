package temporal

import "slices"

// Kind is the operator of a Condition.
type Kind uint8

// The kinds. Each kind except ObligationPending differs from its dual in the lowest bit.
const (
	All               Kind = iota // the conjunction of Args; true if Args is empty
	Any                           // the disjunction of Args; false if Args is empty
	AtomTrue                      // Atoms[Index] is true
	AtomFalse                     // Atoms[Index] is false
	SetVisited                    // some step of the loop is in AcceptanceSets[Index]
	SetUnvisited                  // no step of the loop is in AcceptanceSets[Index]
	ObligationPending             // the rest of the behavior must satisfy Obligations[Index]
)

// Condition is a Boolean combination without negation.
type Condition struct {
	Kind  Kind
	Index int
	Args  []*Condition
}

// Constant returns the condition that always has the value truth.
func Constant(truth bool) *Condition {
	if truth {
		return &Condition{Kind: All}
	}
	return &Condition{Kind: Any}
}

// IsConstant reports whether c is Constant(truth).
func (c *Condition) IsConstant(truth bool) bool {
	return c.Kind <= Any && len(c.Args) == 0 && (c.Kind == All) == truth
}

// Join returns the conjunction (All) or disjunction (Any) of parts, with constants folded.
func Join(kind Kind, parts ...*Condition) *Condition {
	var args []*Condition
	for _, part := range parts {
		switch {
		case part.Kind == kind:
			args = append(args, part.Args...)
		case part.IsConstant(kind == Any):
			return part
		default:
			args = append(args, part)
		}
	}
	if len(args) == 1 {
		return args[0]
	}
	return &Condition{Kind: kind, Args: args}
}

// Evaluate returns the truth value of c. The function leaf gives the truth value of each leaf.
func (c *Condition) Evaluate(leaf func(*Condition) bool) bool {
	if c.Kind > Any {
		return leaf(c)
	}
	shortCircuitValue := c.Kind == Any
	return slices.ContainsFunc(c.Args, func(arg *Condition) bool { return arg.Evaluate(leaf) == shortCircuitValue }) == shortCircuitValue
}

// ReplaceLeaves returns c with each leaf replaced by the result of the function leaf.
func (c *Condition) ReplaceLeaves(leaf func(*Condition) *Condition) *Condition {
	if c.Kind > Any {
		return leaf(c)
	}
	args := make([]*Condition, len(c.Args))
	for i, arg := range c.Args {
		args[i] = arg.ReplaceLeaves(leaf)
	}
	return Join(c.Kind, args...)
}

// negate returns the negation of c, which must have no ObligationPending leaf.
func (c *Condition) negate() *Condition {
	negation := &Condition{Kind: c.Kind ^ 1, Index: c.Index}
	for _, arg := range c.Args {
		negation.Args = append(negation.Args, arg.negate())
	}
	return negation
}

// Leaves yields the conditions that c combines.
func (c *Condition) Leaves(yield func(*Condition) bool) { c.visitLeaves(yield) }

func (c *Condition) visitLeaves(yield func(*Condition) bool) (more bool) {
	if c.Kind > Any {
		return yield(c)
	}
	return !slices.ContainsFunc(c.Args, func(arg *Condition) bool { return !arg.visitLeaves(yield) })
}
