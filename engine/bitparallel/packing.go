package bitparallel

import (
	"math/bits"
	"slices"

	"bmc/circuit"
)

// field is a group of state bits, stored as a binary code. An ungrouped bit is an inexact group with one member.
type field struct {
	circuit.Group
	offset, size int // in the packed state, in bits
}

// firstCode returns the code of the first member. In an inexact group, code 0 means that no member is set.
func (f field) firstCode() int {
	if f.Exact {
		return 0
	}
	return 1
}

// packing is the layout of a packed state.
type packing struct {
	fields  []field
	fieldOf []int32 // by state bit
	width   int     // in words
}

func newPacking(sys *circuit.System) packing {
	groupAt := make([]circuit.Group, len(sys.Bits))
	for _, group := range sys.Groups {
		if group.Len > 0 {
			groupAt[group.First] = group
		}
	}
	var p packing
	offset := 0
	for len(p.fieldOf) < len(sys.Bits) {
		f := field{Group: groupAt[len(p.fieldOf)], offset: offset}
		if f.Len == 0 {
			f.Group = circuit.Group{First: len(p.fieldOf), Len: 1}
		}
		f.size = bits.Len(uint(f.firstCode() + f.Len - 1))
		offset += f.size
		for range f.Len {
			p.fieldOf = append(p.fieldOf, int32(len(p.fields)))
		}
		p.fields = append(p.fields, f)
	}
	p.width = max(1, (offset+63)/64)
	return p
}

func (p *packing) pack(words []uint64, state circuit.State) {
	clear(words)
	for _, f := range p.fields {
		member := slices.Index(state.Bits[f.First:][:f.Len], true)
		for k := range f.size {
			at := f.offset + k
			words[at/64] |= uint64(f.firstCode()+member) >> k & 1 << (at % 64)
		}
	}
}

func (p *packing) unpack(words []uint64) circuit.State {
	state := circuit.State{Bits: make([]bool, len(p.fieldOf))}
	for _, f := range p.fields {
		member := -f.firstCode()
		for k := range f.size {
			at := f.offset + k
			member += int(words[at/64]>>(at%64)&1) << k
		}
		if member >= 0 {
			state.Bits[f.First+member] = true
		}
	}
	return state
}

// decode returns each state bit as a function of the packed state whose first bit is the input firstInput.
func (p *packing) decode(n *aig, firstInput int) []circuit.Lit {
	members := make([]circuit.Lit, 0, len(p.fieldOf))
	var codes []circuit.Lit
	for _, f := range p.fields {
		codes = append(codes[:0], circuit.True)
		for k := range f.size {
			// A code need not test this bit if the same code with the bit set is unused.
			bit := inputLit(firstInput + f.offset + k)
			for low := range min(len(codes), f.firstCode()+f.Len-len(codes)) {
				codes = append(codes, n.and(codes[low], bit))
				codes[low] = n.and(codes[low], bit.Not())
			}
		}
		members = append(members, codes[f.firstCode():]...)
	}
	return members
}

// encode converts an update's writes into writes of packed bits, in ascending order. now is the result of decode for
// input 0, and the written values are literals of n.
func (p *packing) encode(n *aig, now []circuit.Lit, writes []circuit.Write) []circuit.Write {
	slices.SortFunc(writes, func(a, b circuit.Write) int { return a.Bit - b.Bit })
	var packed []circuit.Write
	for len(writes) > 0 {
		f := p.fields[p.fieldOf[writes[0].Bit]]
		count := 1
		for count < len(writes) && writes[count].Bit < f.First+f.Len {
			count++
		}
		// The old code is kept if its member is not written.
		isUnchanged := circuit.Const(count < f.Len)
		for _, w := range writes[:count] {
			isUnchanged = n.and(isUnchanged, now[w.Bit].Not())
			if w.Value == circuit.True {
				isUnchanged = circuit.False
			}
		}
		for k := range f.size {
			old := inputLit(f.offset + k)
			value := n.and(isUnchanged, old)
			for _, w := range writes[:count] {
				if (f.firstCode()+w.Bit-f.First)>>k&1 != 0 {
					value = n.or(value, w.Value)
				}
			}
			if value != old {
				packed = append(packed, circuit.Write{Bit: f.offset + k, Value: value})
			}
		}
		writes = writes[count:]
	}
	return packed
}
