package report

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"iter"
	"slices"
	"strings"

	"bmc/engine/replay"
	"bmc/report/itf"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// change is a component of a state that a step modified. before or after is None if the component is absent in that
// state.
type change struct {
	path          string // such as h[1].life
	before, after value.Value
}

// formatChanges yields a line for each of the smallest components in which before and after differ. path is the
// expression for the whole value.
func formatChanges(store *value.Store, path string, before, after value.Value) iter.Seq[string] {
	return func(yield func(string) bool) {
		if before != after {
			change{path, before, after}.visit(store, func(c change) bool { return yield(c.format(store)) })
		}
	}
}

func (c change) visit(store *value.Store, yield func(change) bool) bool {
	if c.before.Kind() != value.KindFunc || c.after.Kind() != value.KindFunc || c.isResizedSequence(store) {
		return yield(c)
	}
	for _, key := range c.listChangedKeys(store) {
		component := change{c.path + FormatSelector(store, key), ApplyOrNone(store, c.before, key), ApplyOrNone(store, c.after, key)}
		if !component.visit(store, yield) {
			return false
		}
	}
	return true
}

// listChangedKeys merges the sorted domains of two functions, and returns the keys at which they differ.
func (c change) listChangedKeys(store *value.Store) (changed []value.Value) {
	oldKeys, oldValues := store.Elems(store.Domain(c.before)), store.Values(c.before)
	newKeys, newValues := store.Elems(store.Domain(c.after)), store.Values(c.after)
	i, j := 0, 0
	for i < len(oldKeys) && j < len(newKeys) {
		switch {
		case oldKeys[i] == newKeys[j]:
			if oldValues[i] != newValues[j] {
				changed = append(changed, oldKeys[i])
			}
			i, j = i+1, j+1
		case store.Compare(oldKeys[i], newKeys[j]) < 0:
			changed = append(changed, oldKeys[i])
			i++
		default:
			changed = append(changed, newKeys[j])
			j++
		}
	}
	return slices.Concat(changed, oldKeys[i:], newKeys[j:])
}

// isResizedSequence reports whether the functions are sequences of different lengths that should be shown whole. Long
// sequences of which one is a prefix of the other are shown by element instead.
func (c change) isResizedSequence(store *value.Store) bool {
	a, b := store.Values(c.before), store.Values(c.after)
	if !store.IsSeq(c.before) || !store.IsSeq(c.after) || len(a) == len(b) {
		return false
	}
	common := min(len(a), len(b))
	return !slices.Equal(a[:common], b[:common]) ||
		len(FormatValue(store, c.before, lineWidth))+len(FormatValue(store, c.after, lineWidth)) < lineWidth
}

// ApplyOrNone returns f[key], or None if f is not a function with key in its domain.
func ApplyOrNone(store *value.Store, f, key value.Value) value.Value {
	if f.Kind() != value.KindFunc {
		return value.None
	}
	if v, ok := store.Apply(f, key); ok {
		return v
	}
	return value.None
}

// format returns the change as one line. For a large set it lists only the added and removed elements.
func (c change) format(store *value.Store) string {
	formatSide := func(v value.Value) string {
		if v == value.None {
			return "(absent)"
		}
		return FormatValue(store, v, MaxValueLength)
	}
	line := c.path + ": " + formatSide(c.before) + " -> " + formatSide(c.after)
	if len(line) <= lineWidth/2 || c.before.Kind() != value.KindSet || c.after.Kind() != value.KindSet {
		return line
	}
	var parts []string
	if added := listMissingElements(store, c.before, c.after); len(added) > 0 {
		parts = append(parts, "gains "+formatList(store, added))
	}
	if removed := listMissingElements(store, c.after, c.before); len(removed) > 0 {
		parts = append(parts, "loses "+formatList(store, removed))
	}
	return c.path + ": " + strings.Join(parts, "; ")
}

// listMissingElements returns the elements of other that set lacks.
func listMissingElements(store *value.Store, set, other value.Value) (missing []value.Value) {
	elements := store.Elems(set)
	for _, element := range store.Elems(other) {
		// Both sets are sorted, so a shared element is usually the next one.
		for len(elements) > 0 && elements[0] != element && store.Compare(elements[0], element) < 0 {
			elements = elements[1:]
		}
		if len(elements) > 0 && elements[0] == element {
			elements = elements[1:]
		} else {
			missing = append(missing, element)
		}
	}
	return missing
}

// maxChangeCount limits the changes of one variable in JSON. A value that shares its components can have exponentially many.
const maxChangeCount = 1000

// split returns the changes of the smallest components, or c itself if there are more than maxChangeCount.
func (c change) split(store *value.Store) (parts []change) {
	addPart := func(part change) bool {
		parts = append(parts, part)
		return len(parts) <= maxChangeCount
	}
	if c.before == c.after {
		return nil
	}
	isComplete := c.visit(store, addPart)
	if !isComplete {
		return []change{c}
	}
	return parts
}

// ChangesJSON marshals to the list of the changes that a step makes. They are computed while they are written.
type ChangesJSON struct {
	model         *ir.Model
	before, after replay.Step
}

// changeJSON omits the side on which the component is absent.
type changeJSON struct {
	Path   string    `json:"path"`
	Before itf.Value `json:"before,omitzero"`
	After  itf.Value `json:"after,omitzero"`
}

// MarshalJSONTo implements json.MarshalerTo.
func (c *ChangesJSON) MarshalJSONTo(encoder *jsontext.Encoder) error {
	store, err := c.model.Store, encoder.WriteToken(jsontext.BeginArray)
	newValue := func(v value.Value) itf.Value {
		if v == value.None {
			return itf.Value{}
		}
		return itf.Value{Store: store, Value: v}
	}
	oldValues := map[string]value.Value{}
	for _, field := range ListFields(c.model, c.before) {
		oldValues[field.Name] = field.Value
	}
	for _, field := range ListFields(c.model, c.after) {
		for _, part := range (change{field.Name, oldValues[field.Name], field.Value}).split(store) {
			err = cmp.Or(err, json.MarshalEncode(encoder, &changeJSON{part.path, newValue(part.before), newValue(part.after)}))
		}
	}
	if err != nil {
		return err
	}
	return encoder.WriteToken(jsontext.EndArray)
}
