package layout

import (
	"fmt"
	"slices"
	"strings"

	"bmc/tla/value"
)

// Formulas returns a TLA+ predicate for each state bit, over the given variable names. The bits of a slot have no
// predicate, and get the empty string.
func (l *Layout) Formulas(names []string) []string {
	d := describer{l.shapes.store, make([]string, len(l.sys.Bits))}
	for i, p := range l.vars {
		d.describeValue(p, names[i], nil)
	}
	return d.bits
}

type describer struct {
	store *value.Store
	bits  []string
}

func conjoin(context []string, last string) string {
	if len(context) == 0 {
		return last
	}
	return "(" + strings.Join(context, ` /\ `) + ` /\ ` + last + ")"
}

// describeField sets the predicate of each option. context is the condition that the field is present.
func (d describer) describeField(f field, context []string, option func(int) string) {
	if f.options == 2 {
		d.bits[f.first] = conjoin(context, option(1))
	} else if f.options > 2 {
		for i := range f.options {
			d.bits[f.first+i] = conjoin(context, option(i))
		}
		if len(context) > 0 {
			d.bits[f.first] = "(" + strings.Join(context, ` /\ `) + " => " + option(0) + ")"
		}
	}
}

func (d describer) describeValue(p *valueLayout, path string, context []string) {
	option := func(i int) string {
		if i < len(p.scalars) {
			return path + " = " + d.store.Format(p.scalars[i])
		}
		return path + ` \notin ` + d.store.Format(d.store.Set(slices.Clone(p.scalars)))
	}
	if p.choice.options > len(p.scalars)+1 {
		return // TLA+ has no predicate that distinguishes a set from a function
	}
	d.describeField(p.choice, context, option)
	if len(p.scalars) > 0 && p.choice.options > len(p.scalars) {
		context = append(slices.Clip(context), option(len(p.scalars)))
	}
	switch {
	case p.set != nil:
		d.describeTable(p.set, path, path, context)
	case p.fn != nil:
		d.describeTable(p.fn, path, "DOMAIN "+path, context)
	}
}

func (d describer) describeTable(t *tableLayout, path, keys string, context []string) {
	if t.slots != nil {
		return
	}
	d.describeField(t.length, context, func(i int) string { return fmt.Sprintf("%s = 1..%d", keys, t.minLen+i) })
	for i, key := range t.keys {
		has, inner := d.store.Format(key)+` \in `+keys, context
		if !t.hasLength() {
			d.describeField(t.presence[i], context, func(int) string { return has })
		}
		if t.hasLength() && i >= t.minLen || !t.hasLength() && t.presence[i].options == 2 {
			inner = append(slices.Clip(context), has)
		}
		if t.vals != nil {
			d.describeValue(t.vals[i], path+d.store.FormatSelector(key), inner)
		}
	}
}
