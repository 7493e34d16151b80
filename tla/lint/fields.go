package lint

import (
	"context"
	"maps"
	"slices"
	"strings"

	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/value"
)

// FindMissingFields returns a warning for each EXCEPT that names a field which its record lacks, and so changes
// nothing. It reports a field that is missing in a sample of the states within bound steps, and one that no value of
// the model can have. Neither test depends on the engine that checks the model.
func FindMissingFields(ctx context.Context, model *ir.Model, bound int) []*source.Error {
	index := fieldIndex{store: model.Store, texts: map[string]bool{}, fields: map[string]bool{}, keys: map[*ir.Expr]bool{}}
	root := model.JoinActionsAndChecks()
	for _, formula := range slices.Concat([]ir.Formula{model.Init}, model.Liveness, model.Fairness) {
		if formula.Expr != nil {
			root.Args = append(root.Args, formula.Expr)
		}
	}
	ir.Walk(root, index.addNode)
	if len(index.updates) == 0 {
		return nil
	}
	warnings := map[source.Span]*source.Error{}
	onMissingField := func(key *ir.Expr, record, field value.Value) {
		if warnings[key.Span] == nil && isUserCode(key) {
			text, _ := model.Store.FormatUpTo(maxRecordLength, record)
			warnings[key.Span] = newFieldWarning(key, model.Store.Text(field), text+" has no", listFields(model.Store, record))
		}
	}
	// A full sample takes longer than a small check, and rarely finds anything once every updated field has been seen.
	unseen := slices.Clone(index.updates)
	sampleStates(ctx, model, bound, onMissingField, func(state eval.State) bool {
		unseen = slices.DeleteFunc(unseen, func(u fieldUpdate) bool { return u.occursIn(model.Store, state) })
		return len(unseen) == 0
	})
	for _, update := range index.updates {
		key := update.key
		if name := model.Store.Text(key.Value); warnings[key.Span] == nil && !index.mayBeField(name) {
			warnings[key.Span] = newFieldWarning(key, name, "no record of the spec has a", slices.Sorted(maps.Keys(index.fields)))
		}
	}
	return sortWarnings(warnings)
}

// maxRecordLength limits the bytes of a record in a warning.
const maxRecordLength = 120

func isUserCode(x *ir.Expr) bool { return x.Span.File != nil && !x.Span.File.Builtin }

func newFieldWarning(key *ir.Expr, name, subject string, candidates []string) *source.Error {
	warning := source.Errorf(key.Span, "this update changes nothing: %s field %q", subject, name).WithCode(source.MissingField)
	warning.Hint = source.Suggest(name, candidates)
	return warning
}

func listFields(store *value.Store, record value.Value) (names []string) {
	for _, key := range store.Elems(store.Domain(record)) {
		if key.Kind() == value.KindString {
			names = append(names, store.Text(key))
		}
	}
	return names
}

// fieldUpdate is a string literal in the path of an EXCEPT.
type fieldUpdate struct {
	key *ir.Expr
	// variable is the variable of which the EXCEPT updates a part, or nil if that is not evident.
	variable *ir.Variable
}

func newFieldUpdate(except, key *ir.Expr) fieldUpdate {
	base := except
	for base.Op == ir.Except || base.Op == ir.Apply {
		base = base.Args[0]
	}
	return fieldUpdate{key, base.Var}
}

// occursIn reports whether a record in the updated variable, or in any variable if that is unknown, has the field.
func (u fieldUpdate) occursIn(store *value.Store, state eval.State) bool {
	var hasField func(value.Value) bool
	hasField = func(v value.Value) bool {
		if v.Kind() != value.KindFunc && v.Kind() != value.KindSet {
			return false
		}
		_, items := store.Unpack(v)
		return v.Kind() == value.KindFunc && slices.Contains(store.Elems(store.Domain(v)), u.key.Value) || slices.ContainsFunc(items, hasField)
	}
	if u.variable != nil {
		return hasField(state[u.variable.Index])
	}
	return slices.ContainsFunc(state, hasField)
}

// fieldIndex collects the fields that a model updates, and everything from which it could make a field.
type fieldIndex struct {
	store   *value.Store
	updates []fieldUpdate
	// keys are the operands that only select a field, and so cannot create one.
	keys map[*ir.Expr]bool
	// fields are the names in record constructors. texts are the other strings, and the names of model values.
	fields, texts map[string]bool
	// These record the operators that compute strings, and a function on STRING.
	hasConcat, hasSubstring, hasFunctionOnStrings bool
}

func (f *fieldIndex) addNode(x *ir.Expr) bool {
	switch x.Op {
	case ir.Apply:
		f.keys[x.Args[1]] = true
	case ir.Except:
		for _, key := range x.Args[1 : len(x.Args)-1] {
			f.keys[key] = true
			if key.Op == ir.Literal && key.Value.Kind() == value.KindString && isUserCode(key) {
				f.updates = append(f.updates, newFieldUpdate(x, key))
			}
		}
	case ir.Record, ir.RecordSet:
		f.addNames(x.Value, f.fields)
	case ir.Literal:
		// One node can be both a key and another operand, so one visit is skipped for each use as a key.
		if !f.keys[x] {
			f.addNames(x.Value, f.texts)
		}
		delete(f.keys, x)
	case ir.Concat:
		f.hasConcat = true
	case ir.SubSeq, ir.Tail:
		f.hasSubstring = true
	case ir.Function:
		for _, bound := range x.Bounds {
			f.hasFunctionOnStrings = f.hasFunctionOnStrings || bound.Set == nil || mayBeAllStrings(bound.Set)
		}
	}
	return true
}

// mayBeAllStrings reports whether set is built from STRING.
func mayBeAllStrings(set *ir.Expr) bool {
	return ir.Find(set, func(x *ir.Expr) bool { return x.Op == ir.StringSet }) != nil
}

// addNames adds the strings and the model values within v to names, and the keys of its records to f.fields.
func (f *fieldIndex) addNames(v value.Value, names map[string]bool) {
	switch v.Kind() {
	case value.KindString, value.KindModel:
		names[f.store.Text(v)] = true
	case value.KindFunc:
		f.addNames(f.store.Domain(v), f.fields)
		fallthrough
	case value.KindSet, value.KindLazy:
		_, items := f.store.Unpack(v)
		for _, item := range items {
			f.addNames(item, names)
		}
	}
}

// mayBeField reports whether some function of the model may have name in its domain.
func (f *fieldIndex) mayBeField(name string) bool {
	if f.fields[name] || f.texts[name] || f.hasFunctionOnStrings || !value.IsFieldName(name) || name[0] <= '9' {
		return true
	}
	for text := range f.texts {
		if f.hasConcat && text != "" && strings.HasPrefix(name, text) || f.hasSubstring && strings.Contains(text, name) {
			return true
		}
	}
	return false
}
