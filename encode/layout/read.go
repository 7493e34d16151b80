package layout

import (
	"bmc/encode/symbolic"
)

// reader builds the symbolic value of a valueLayout, in the current or the next state.
type reader struct {
	*Layout
	next bool
}

func (r reader) readBit(i int) symbolic.Lit {
	if r.next {
		return r.sys.Bits[i].Next
	}
	return r.sys.Bits[i].Now
}

// hasOption returns the condition that f has the option; -1 denotes an option that f lacks.
func (r reader) hasOption(f field, option int) symbolic.Lit {
	switch {
	case option < 0:
		return symbolic.False
	case f.options == 1:
		return symbolic.True
	case f.options > 2:
		return r.readBit(f.first + option)
	case option == 0:
		return r.readBit(f.first).Not()
	}
	return r.readBit(f.first)
}

func (r reader) readValue(p *valueLayout, present symbolic.Lit) *symbolic.Value {
	num, set, fn, _ := p.optionIndices()
	parts := symbolic.Parts{IsNum: r.hasOption(p.choice, num), IsSet: r.hasOption(p.choice, set), IsFunc: r.hasOption(p.choice, fn)}
	for i, scalar := range p.scalars {
		parts.Alts = append(parts.Alts, symbolic.Alt{Value: scalar, Guard: r.hasOption(p.choice, i)})
	}
	if p.num >= 0 {
		parts.Num = r.sys.Ints[p.num].Now
		if r.next {
			parts.Num = r.sys.Ints[p.num].Next
		}
	}
	if p.set != nil {
		parts.Set = r.readTable(p.set, r.algebra.And(present, parts.IsSet))
	}
	if p.fn != nil {
		parts.Func = r.readTable(p.fn, r.algebra.And(present, parts.IsFunc))
	}
	v := r.algebra.Make(parts)
	if !r.next {
		p.now, p.present = v, present
	}
	return v
}

// readPresence returns, for each key or slot of t, the condition that it is in use.
func (r reader) readPresence(t *tableLayout) []symbolic.Lit {
	present := make([]symbolic.Lit, max(len(t.keys), len(t.slots)))
	longer := symbolic.False
	for i := len(present) - 1; i >= 0; i-- {
		switch {
		case !t.hasLength():
			present[i] = r.hasOption(t.presence[i], t.presence[i].options-1)
		case i < t.minLen:
			present[i] = symbolic.True
		default:
			longer = r.algebra.Or(longer, r.hasOption(t.length, i+1-t.minLen))
			present[i] = longer
		}
	}
	return present
}

func (r reader) readTable(t *tableLayout, present symbolic.Lit) *symbolic.Table {
	var entries []symbolic.Entry
	for i, has := range r.readPresence(t) {
		entry := symbolic.Entry{Present: has}
		if t.slots != nil {
			entry.Key = r.readValue(t.slots[i], r.algebra.And(present, has))
		} else {
			entry.Key = r.algebra.Const(t.keys[i])
		}
		if t.vals != nil {
			entry.Val = r.readValue(t.vals[i], r.algebra.And(present, has))
		}
		entries = append(entries, entry)
	}
	if t.slots != nil {
		return symbolic.DistinctTable(entries)
	}
	table := r.algebra.NewTable(entries)
	table.Sequence = t.hasLength()
	return table
}
