package replay

import (
	"maps"
	"slices"
	"strings"

	"bmc/tla/ir"
	"bmc/tla/value"
)

// This file has the conventions of the ITF traces that Apalache and Quint write.

// splitVariant returns the tag and the content of [tag |-> t, value |-> c], which is a variant in ITF, or of t :> c,
// which is one in the module Variants. The tag is None for any other value.
func splitVariant(store *value.Store, v value.Value) (tag, content value.Value) {
	keys := store.Elems(store.Domain(v))
	if len(keys) == 1 && isText(keys[0]) {
		return keys[0], store.Values(v)[0]
	}
	tag, hasTag := store.Apply(v, store.String("tag"))
	content, hasContent := store.Apply(v, store.String("value"))
	if len(keys) != 2 || !hasTag || !hasContent || !isText(tag) {
		return value.None, value.None
	}
	return tag, content
}

// isUnit reports whether v is one of the forms of the content of a variant that has none.
func isUnit(store *value.Store, v value.Value) bool {
	unitRecord := store.FuncOf([]value.Value{store.String("tag")}, []value.Value{store.String("UNIT")})
	return v == unitRecord || v == store.Tuple(nil) || isText(v) && store.Text(v) == "U_OF_UNIT"
}

// matchesVariant reports whether the function saved is the ITF form of the variant actual.
func (s *Saved) matchesVariant(store *value.Store, saved, actual value.Value) bool {
	if s.IsUntyped || len(store.Values(saved)) != 2 || !store.IsRecord(saved) || store.IsSeq(actual) {
		return false
	}
	savedTag, savedContent := splitVariant(store, saved)
	if savedTag == value.None {
		return false
	}
	tag, content := splitVariant(store, actual)
	return tag == savedTag && (isUnit(store, savedContent) && isUnit(store, content) || s.MatchesValue(store, savedContent, content))
}

// ResolveQualifiedNames returns s with each name of the form a::b::x replaced by the variable of model that it denotes:
// a_b_x, or else b_x, or else x. A name is kept if another one denotes the same variable.
func (s *Saved) ResolveQualifiedNames(model *ir.Model) *Saved {
	resolved := *s
	resolved.Steps = slices.Clone(s.Steps)
	for i, step := range s.Steps {
		namesByVariable := map[string][]string{}
		for name := range step.State {
			variable := findVariableName(model, name)
			namesByVariable[variable] = append(namesByVariable[variable], name)
		}
		state := maps.Clone(step.State)
		for variable, names := range namesByVariable {
			if len(names) == 1 {
				delete(state, names[0])
				state[variable] = step.State[names[0]]
			}
		}
		resolved.Steps[i].State = state
	}
	return &resolved
}

func findVariableName(model *ir.Model, name string) string {
	for rest, isQualified := name, strings.Contains(name, "::"); isQualified; _, rest, isQualified = strings.Cut(rest, "::") {
		flattened := strings.ReplaceAll(rest, "::", "_")
		if slices.ContainsFunc(model.Vars, func(v *ir.Variable) bool { return v.Name == flattened }) {
			return flattened
		}
	}
	return name
}
