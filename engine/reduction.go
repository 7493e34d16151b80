package engine

import (
	"errors"
	"sync"

	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/symmetry"
)

// Reduction says which states the enumerating engines of one check may merge. It is safe for concurrent use. A nil
// Reduction merges none.
type Reduction struct {
	// IsTrusted is true if the group and View are the config's, and unverified. A search then counts the merged states
	// as TLC does, or not at all.
	IsTrusted bool
	// View is nil unless IsTrusted is set.
	View *ir.Expr

	mu           sync.Mutex
	group        *symmetry.Group
	restrictions []Restriction
}

// Restriction records that a verified group was replaced with Subgroup, because of the evaluation that Cause describes.
type Restriction struct {
	Subgroup *symmetry.Group
	Cause    *source.Error
}

// NewReduction returns the reduction by group, which may be nil.
func NewReduction(group *symmetry.Group) *Reduction { return &Reduction{group: group} }

// GetGroup returns the symmetry group with which a search starts, or nil.
func (r *Reduction) GetGroup() *symmetry.Group {
	if r == nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.group
}

// HasTrustedEntries reports whether r is not nil and IsTrusted.
func (r *Reduction) HasTrustedEntries() bool { return r != nil && r.IsTrusted }

// GetView returns the trusted VIEW, or nil.
func (r *Reduction) GetView() *ir.Expr {
	if r == nil {
		return nil
	}
	return r.View
}

// Restrict replaces the group with a subgroup after an evaluation under it has failed with cause, which may be nil if
// it is unknown. It does nothing if another search has replaced that group already.
func (r *Reduction) Restrict(group *symmetry.Group, cause error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.group != group {
		return
	}
	r.group = nil
	if orderErr, ok := errors.AsType[*eval.OrderError](cause); ok {
		r.group = group.Stabilizer(orderErr.Value)
		r.restrictions = append(r.restrictions, Restriction{r.group, orderErr.Detail})
	} else if evalErr, ok := errors.AsType[*eval.Error](cause); ok {
		described := *evalErr.Detail
		described.Message = "this may fail in another order of evaluation: " + described.Message
		r.restrictions = append(r.restrictions, Restriction{nil, &described})
	}
}

// ListRestrictions returns the restrictions that have a known cause, in order.
func (r *Reduction) ListRestrictions() []Restriction {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.restrictions
}

// ListViewVariables returns, by index, whether each variable of model is a component of view. It returns nil unless view
// is a variable or a nested tuple of variables.
func ListViewVariables(model *ir.Model, view *ir.Expr) []bool {
	isComponent := make([]bool, len(model.Vars))
	for component := range ir.NewCursor(view).Flatten(ir.Tuple) {
		if component.Op != ir.VarRef {
			return nil
		}
		isComponent[component.Var.Index] = true
	}
	return isComponent
}
