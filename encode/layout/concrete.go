package layout

import (
	"slices"

	"bmc/circuit"
	"bmc/tla/value"
)

// Decode returns the variable values that state encodes.
func (l *Layout) Decode(state circuit.State) []value.Value {
	d := decoder{l.shapes.store, state}
	values := make([]value.Value, len(l.vars))
	for i, p := range l.vars {
		values[i] = d.decodeValue(p)
	}
	return values
}

type decoder struct {
	store *value.Store
	circuit.State
}

func (d decoder) decodeField(f field) int {
	switch {
	case f.options > 2:
		return slices.Index(d.Bits[f.first:f.first+f.options], true)
	case f.options == 2 && d.Bits[f.first]:
		return 1
	}
	return 0
}

func (d decoder) decodeValue(p *valueLayout) value.Value {
	num, set, fn, _ := p.optionIndices()
	switch option := d.decodeField(p.choice); option {
	case num:
		return d.store.FromBigInt(d.Ints[p.num])
	case set:
		keys, _ := d.decodeTable(p.set)
		return d.store.Set(keys)
	case fn:
		return d.store.FuncOf(d.decodeTable(p.fn))
	default:
		return p.scalars[option]
	}
}

func (d decoder) decodeTable(t *tableLayout) (keys, values []value.Value) {
	for i := range max(len(t.keys), len(t.slots)) {
		if t.hasLength() && i >= t.minLen+d.decodeField(t.length) || !t.hasLength() && d.decodeField(t.presence[i]) != t.presence[i].options-1 {
			continue
		}
		if t.slots != nil {
			keys = append(keys, d.decodeValue(t.slots[i]))
		} else {
			keys = append(keys, t.keys[i])
		}
		if t.vals != nil {
			values = append(values, d.decodeValue(t.vals[i]))
		}
	}
	return keys, values
}

// Packer encodes states that the shapes have observed as bits. The layout must have no integer terms and no slots.
type Packer struct {
	*Layout
	state circuit.State
	last  []value.Value
}

// NewPacker returns a Packer for one goroutine.
func (l *Layout) NewPacker() *Packer {
	return &Packer{l, circuit.State{Bits: make([]bool, len(l.sys.Bits))}, make([]value.Value, len(l.vars))}
}

// Pack returns the bits of values, which the next call overwrites.
func (k *Packer) Pack(values []value.Value) circuit.State {
	for i, v := range values {
		if v != k.last[i] {
			k.last[i] = v
			k.packValue(k.vars[i], v)
		}
	}
	return k.state
}

func (k *Packer) packField(f field, option int) {
	if f.options == 2 {
		k.state.Bits[f.first] = option == 1
	} else if f.options > 2 {
		clear(k.state.Bits[f.first : f.first+f.options])
		k.state.Bits[f.first+option] = true
	}
}

// packValue encodes v, or an absent value for value.None.
func (k *Packer) packValue(p *valueLayout, v value.Value) {
	store := k.shapes.store
	_, set, fn, _ := p.optionIndices()
	var elements, keys, values []value.Value
	option := 0
	switch v.Kind() {
	case value.KindNone:
	case value.KindSet:
		option, elements = set, store.Elems(v)
	case value.KindFunc:
		option, keys, values = fn, store.Elems(store.Domain(v)), store.Values(v)
	default:
		option, _ = slices.BinarySearch(p.scalars, v)
	}
	k.packField(p.choice, option)
	if p.set != nil {
		k.packTable(p.set, elements, nil)
	}
	if p.fn != nil {
		k.packTable(p.fn, keys, values)
	}
}

func (k *Packer) packTable(t *tableLayout, keys, values []value.Value) {
	k.packField(t.length, max(0, len(keys)-t.minLen))
	for i, key := range t.keys {
		index := slices.Index(keys, key)
		if !t.hasLength() {
			k.packField(t.presence[i], min(index+1, 1))
		}
		if t.vals != nil && index >= 0 {
			k.packValue(t.vals[i], values[index])
		} else if t.vals != nil {
			k.packValue(t.vals[i], value.None)
		}
	}
}
