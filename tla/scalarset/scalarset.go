// Package scalarset finds integers that a model uses only as identifiers, such as the processes 1..N, and replaces them
// with model values, so that symmetry reduction applies to them (Ip and Dill, 1996).
//
// A sort inference groups the positions between which values may flow or be compared. A sort is opaque if its values are
// constant integers that meet no arithmetic, no order comparison, no sequence operator and no value of another kind.
// Every remaining operator treats them as it treats model values in the same order, so the renamed model has the same
// behaviors and the same evaluation errors, up to the names.
package scalarset

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/symmetry"
	"bmc/tla/value"
)

// minSymmetricCount is the number of interchangeable integers from which a renaming saves more than it costs.
const minSymmetricCount = 3

// Renaming is a model in which model values stand for some of the integers of another.
type Renaming struct {
	// Model has a fork of the other model's store.
	Model *ir.Model

	original *value.Store
	integers map[value.Value]value.Value // by model value
}

// Rename returns the renaming of the opaque sorts in which the safety formulas of model are symmetric, or nil.
func Rename(ctx context.Context, model *ir.Model) *Renaming {
	in := inferModel(ctx, model)
	if in == nil {
		return nil
	}
	sorts, integersBySort := in.listOpaqueSorts()
	if len(sorts) == 0 {
		return nil
	}
	r := &Renaming{original: model.Store, integers: map[value.Value]value.Value{}}
	renamer := &renamer{in, model.Store.Fork(), map[*sort]map[value.Value]value.Value{}}
	for i, s := range sorts {
		renamer.atoms[s] = map[value.Value]value.Value{}
		// The names of a fork sort alphabetically, and no config can contain these.
		for rank, integer := range integersBySort[s] {
			atom := renamer.store.Model(fmt.Sprintf("sort %d rank %02d", i, rank))
			renamer.atoms[s][integer], r.integers[atom] = atom, integer
		}
	}
	symmetricAtoms := slices.Concat(symmetry.Find(renamer.renameModel(model)).Classes()...)
	symmetricCount := 0
	for _, s := range sorts {
		count := 0
		for _, atom := range renamer.atoms[s] {
			if slices.Contains(symmetricAtoms, atom) {
				count++
			}
		}
		if count == 0 {
			delete(renamer.atoms, s)
		}
		symmetricCount += count
	}
	if symmetricCount < minSymmetricCount {
		return nil
	}
	r.Model = renamer.renameModel(model)
	return r
}

// mapFormulas returns a copy of model with transform applied to each formula that a search evaluates.
func mapFormulas(model *ir.Model, transform func(*ir.Expr) *ir.Expr) *ir.Model {
	m := *model
	m.Init.Expr, m.Actions, m.Checks = transform(m.Init.Expr), slices.Clone(m.Actions), slices.Clone(m.Checks)
	for i := range m.Actions {
		m.Actions[i].Expr = transform(m.Actions[i].Expr)
	}
	for i := range m.Checks {
		m.Checks[i].Expr = transform(m.Checks[i].Expr)
	}
	for _, list := range []*[]ir.Formula{&m.Constraints, &m.ActionConstraints, &m.Liveness, &m.Fairness} {
		*list = slices.Clone(*list)
		for i, formula := range *list {
			(*list)[i].Expr = transform(formula.Expr)
		}
	}
	return &m
}

// inferModel returns nil if the inference fails, or if an effect could show the names of values.
func inferModel(ctx context.Context, model *ir.Model) *inference {
	in := &inference{store: model.Store, evaluator: eval.New(ctx, model, eval.Environment{}), constants: map[*ir.Expr]*constant{}, shared: map[*ir.Def]*instance{}}
	for range model.Vars {
		in.variables = append(in.variables, &sort{})
	}
	mapFormulas(model, func(x *ir.Expr) *ir.Expr {
		in.hasFailed = in.hasFailed || x.Effects&^ir.ReadsSearchLevel != 0
		if !in.hasFailed {
			in.infer(x, nil)
		}
		return x
	})
	if in.hasFailed {
		return nil
	}
	visited := map[*sort]bool{}
	for _, s := range in.escaping {
		s.markPartsOrdinary(visited)
	}
	return in
}

// mapIntegers returns v, a value of the sort s, with replace applied to each integer of an opaque sort. It builds the
// result in store.
func mapIntegers(store *value.Store, s *sort, v value.Value, replace func(*sort, value.Value) value.Value) value.Value {
	s = s.findRoot()
	switch {
	case v.IsSmallInt() && s.isOpaque():
		return replace(s, v)
	case v.Kind() < value.KindSet || v.IsNonCanonical():
		return v
	}
	domain, items := store.Unpack(v)
	mapped := make([]value.Value, len(items))
	for i, item := range items {
		part := s.element
		if v.Kind() == value.KindFunc {
			part = cmp.Or(s.value, s.fields[store.Elems(domain)[i]])
		}
		mapped[i] = mapIntegers(store, part, item, replace)
	}
	switch {
	case slices.Equal(mapped, items):
		return v
	case v.Kind() == value.KindFunc:
		return store.Func(domain, mapped)
	}
	return store.Set(mapped)
}

// listOpaqueSorts returns the opaque sorts that have several integers, and those integers in ascending order.
func (in *inference) listOpaqueSorts() (sorts []*sort, integersBySort map[*sort][]value.Value) {
	integersBySort = map[*sort][]value.Value{}
	for _, x := range in.constantExprs {
		mapIntegers(in.store, in.constants[x].sort, in.constants[x].value, func(s *sort, integer value.Value) value.Value {
			if integersBySort[s] == nil {
				sorts = append(sorts, s)
			}
			if index, isKnown := slices.BinarySearchFunc(integersBySort[s], integer, in.store.Compare); !isKnown {
				integersBySort[s] = slices.Insert(integersBySort[s], index, integer)
			}
			return integer
		})
	}
	return slices.DeleteFunc(sorts, func(s *sort) bool { return len(integersBySort[s]) < 2 || len(integersBySort[s]) > maxSortSize }), integersBySort
}

// renamer replaces the integers of some sorts.
type renamer struct {
	*inference
	store *value.Store
	atoms map[*sort]map[value.Value]value.Value
}

func (r *renamer) renameModel(model *ir.Model) *ir.Model {
	rewriter := ir.NewRewriter(func(x *ir.Expr) bool { return r.constants[x] != nil }, func(x *ir.Expr) *ir.Expr {
		c := r.constants[x]
		renamed := mapIntegers(r.store, c.sort, c.value, func(s *sort, integer value.Value) value.Value { return cmp.Or(r.atoms[s][integer], integer) })
		if renamed == c.value {
			return x
		}
		return ir.Constant(x.Span, renamed)
	})
	renamed := mapFormulas(model, rewriter.Rewrite)
	renamed.Store, renamed.View, renamed.Alias = r.store, nil, nil
	return renamed
}

// RestoreState returns a state of r.Model as one of the other model, in that model's store.
func (r *Renaming) RestoreState(state eval.State) eval.State {
	return r.original.NewImporter(r.Model.Store).ImportAll(r.restoreValues(state))
}

func (r *Renaming) restoreValues(values []value.Value) []value.Value {
	store, restored := r.Model.Store, make([]value.Value, len(values))
	for i, v := range values {
		switch v.Kind() {
		case value.KindSet:
			restored[i] = store.Set(r.restoreValues(store.Elems(v)))
		case value.KindFunc:
			restored[i] = store.FuncOf(r.restoreValues(store.Elems(store.Domain(v))), r.restoreValues(store.Values(v)))
		default:
			restored[i] = cmp.Or(r.integers[v], v)
		}
	}
	return restored
}
