package encode

import (
	"slices"

	"bmc/encode/symbolic"
	"bmc/tla/ir"
)

// frame maps some or all variables to values. It is either a complete state or a linked list of assignments.
type frame struct {
	id              uint32
	unassignedCount int
	state           []*symbolic.Value

	variable int
	value    *symbolic.Value
	parent   *frame

	frameKind
	exclusions *exclusion
}

// frameKind is what a frame shares with all frames that extend it.
type frameKind struct {
	// mappedVars are the mapped variables of an enclosing ENABLED. Their indices follow those of the model's variables.
	mappedVars []*ir.Variable
	// isExistential marks the next state of an ENABLED, whose variables may remain unassigned.
	isExistential bool
}

type frameKey struct {
	parent, value uint32
	variable      int // complemented for an exclusion
}

func (t *translator) newStateFrame(values []*symbolic.Value) *frame {
	return &frame{id: t.NewID(), state: values}
}

func (t *translator) newEmptyFrame(kind frameKind) *frame {
	return &frame{id: t.NewID(), unassignedCount: t.variableCount + len(kind.mappedVars), variable: -1, frameKind: kind}
}

// findVariable returns the index in f, which may be nil, of the variable x. It returns -1 if x is not a variable of f.
func (t *translator) findVariable(x *ir.Expr, f *frame) int {
	switch {
	case x.Op == ir.VarRef:
		return x.Var.Index
	case x.Op == ir.MappedVariable && f != nil && slices.Contains(f.mappedVars, x.Var):
		return t.variableCount + slices.Index(f.mappedVars, x.Var)
	}
	return -1
}

// assign extends f. Frames are hash-consed, so that joinBranches can compare them by pointer.
func (t *translator) assign(f *frame, variable int, v *symbolic.Value) *frame {
	key := frameKey{f.id, v.ID, variable}
	extended := t.frames[key]
	if extended == nil {
		t.ChargeWork(2)
		extended = &frame{
			id: t.NewID(), unassignedCount: f.unassignedCount - 1, variable: variable, value: v, parent: f,
			frameKind: f.frameKind, exclusions: f.exclusions,
		}
		t.frames[key] = extended
	}
	return extended
}

// get returns the variable's value, or nil if it is unassigned.
func (f *frame) get(variable int) *symbolic.Value {
	if f.state != nil {
		return f.state[variable]
	}
	for ; f != nil; f = f.parent {
		if f.variable == variable {
			return f.value
		}
	}
	return nil
}

// valuesOf returns the frame's values by variable index, with nil for unassigned variables.
func (t *translator) valuesOf(f *frame) []*symbolic.Value {
	if f.state != nil {
		return f.state
	}
	values := make([]*symbolic.Value, t.variableCount+len(f.mappedVars))
	for ; f.parent != nil; f = f.parent {
		values[f.variable] = f.value
	}
	return values
}

// runInContext runs f with other as the evaluation context.
func (t *translator) runInContext(other evalContext, f func()) {
	outer := t.evalContext
	t.evalContext = other
	f()
	t.evalContext = outer
}
