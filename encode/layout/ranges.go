package layout

import (
	"fmt"
	"slices"
	"strings"

	"bmc/tla/value"
)

// Ranges returns, for each variable, the TLA+ set of the values that the layout can encode. It reports false if the
// layout uses slots.
func (l *Layout) Ranges() (sets []string, ok bool) {
	r := rangeFormatter{store: l.shapes.store}
	for _, p := range l.vars {
		sets = append(sets, r.formatValueRange(p, 0))
	}
	return sets, !r.hasSlots
}

type rangeFormatter struct {
	store    *value.Store
	hasSlots bool
}

func (r *rangeFormatter) formatSet(elems []value.Value) string {
	set := r.store.Set(slices.Clone(elems))
	elems = r.store.Elems(set)
	n := len(elems)
	if n > 2 && elems[0].IsSmallInt() && elems[n-1].IsSmallInt() && elems[n-1].Int()-elems[0].Int() == int64(n-1) {
		return fmt.Sprintf("(%d..%d)", elems[0].Int(), elems[n-1].Int())
	}
	return r.store.Format(set)
}

// formatValueRange numbers its bound identifiers by depth, so that none shadows another.
func (r *rangeFormatter) formatValueRange(p *valueLayout, depth int) string {
	var parts []string
	if len(p.scalars) > 0 {
		parts = append(parts, r.formatSet(p.scalars))
	}
	if p.num >= 0 {
		parts = append(parts, "Int")
	}
	if p.set != nil {
		r.hasSlots = r.hasSlots || p.set.slots != nil
		parts = append(parts, "(SUBSET "+r.formatSet(p.set.keys)+")")
	}
	if p.fn != nil {
		r.hasSlots = r.hasSlots || p.fn.slots != nil
		parts = append(parts, r.formatFunctionRange(p.fn, depth))
	}
	return formatUnion(parts)
}

func formatUnion(sets []string) string {
	sets = slices.Compact(slices.Sorted(slices.Values(sets)))
	switch len(sets) {
	case 0:
		return "{}"
	case 1:
		return sets[0]
	}
	return "(" + strings.Join(sets, ` \cup `) + ")"
}

// maxOptionalFields limits the number of record sets in a union, which doubles with each optional field.
const maxOptionalFields = 8

// formatRecordSets returns the union of a record set for each subset of the optional keys. Unlike a function set, it
// does not mix the kinds of different fields.
func formatRecordSets(keys []value.Value, fields []string, optional []value.Value) string {
	var sets []string
	for absent := range 1 << len(optional) {
		var present []string
		for i, key := range keys {
			if index := slices.Index(optional, key); index < 0 || absent>>index&1 == 0 {
				present = append(present, fields[i])
			}
		}
		if len(present) == 0 {
			sets = append(sets, "{<<>>}")
		} else {
			sets = append(sets, "["+strings.Join(present, ", ")+"]")
		}
	}
	return formatUnion(sets)
}

func (r *rangeFormatter) formatFunctionRange(t *tableLayout, depth int) string {
	if len(t.keys) == 0 {
		return "{<<>>}"
	}
	f, d := fmt.Sprintf("fn_%d", depth), fmt.Sprintf("dom_%d", depth)
	var ranges, fields, tests []string
	var required, optional []value.Value
	for i, key := range t.keys {
		set, k := r.formatValueRange(t.vals[i], depth+1), r.store.Format(key)
		ranges, tests = append(ranges, set), append(tests, fmt.Sprintf(`(%s \in DOMAIN %s => %[2]s[%[1]s] \in %[3]s)`, k, f, set))
		if key.Kind() == value.KindString && value.IsFieldName(r.store.Text(key)) {
			fields = append(fields, r.store.Text(key)+" : "+set)
		}
		if t.hasLength() && i < t.minLen || !t.hasLength() && t.presence[i].options == 1 {
			required = append(required, key)
		} else {
			optional = append(optional, key)
		}
	}
	uniform := formatUnion(ranges) == ranges[0]
	var all string
	switch {
	case !uniform && len(fields) == len(ranges) && len(optional) <= maxOptionalFields:
		return formatRecordSets(t.keys, fields, optional)
	case len(optional) == 0 && !uniform && r.store.Set(slices.Clone(required)) == r.store.Indices(len(required)):
		return "(" + strings.Join(ranges, ` \X `) + ")"
	case len(optional) == 0:
		all = fmt.Sprintf("[%s -> %s]", r.formatSet(required), formatUnion(ranges))
	case t.hasLength():
		all = fmt.Sprintf(`(UNION {[1..%s -> %s] : %[1]s \in %[3]d..%[4]d})`, d, formatUnion(ranges), t.minLen, len(t.keys))
	default:
		all = fmt.Sprintf(`(UNION {[%s \cup %s -> %s] : %[2]s \in SUBSET %[4]s})`, r.formatSet(required), d, formatUnion(ranges), r.formatSet(optional))
	}
	if uniform {
		return all
	}
	return fmt.Sprintf(`{%s \in %s : %s}`, f, all, strings.Join(tests, ` /\ `))
}
