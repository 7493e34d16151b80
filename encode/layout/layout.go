package layout

import (
	"slices"

	"bmc/circuit"
	"bmc/encode/symbolic"
	"bmc/tla/value"
)

// Layout assigns state bits and integers to every part of the shapes. Each field of an absent value has its first
// option, so that a value has exactly one bit pattern unless it is stored in slots.
type Layout struct {
	shapes  *Shapes
	algebra *symbolic.Algebra
	sys     *circuit.System
	vars    []*valueLayout
	// version is the version of the shapes when the layout was created.
	version          int
	missingValues    []missingValue
	missingValueKeys map[missingValueKey]struct{}
	// Now and Next are the variables' values before and after a step.
	Now, Next []*symbolic.Value
	// Bits is the number of state bits of each variable.
	Bits []int
}

// field encodes one of several options: with no bit for one option, one bit for two, and otherwise one-hot.
type field struct{ first, options int }

// valueLayout encodes one value. The options of choice are the scalars, followed by the integer term, the set and the
// function, where present.
type valueLayout struct {
	shape   *shape
	choice  field
	scalars []value.Value
	num     int // index into Ints, or -1
	set, fn *tableLayout

	now     *symbolic.Value
	present symbolic.Lit
}

// tableLayout has either a presence field for each key or a length field, which holds the length of a sequence or the
// number of slots in use.
type tableLayout struct {
	shape    *tableShape
	keys     []value.Value
	presence []field
	minLen   int
	length   field
	slots    []*valueLayout
	vals     []*valueLayout
}

func (t *tableLayout) hasLength() bool { return t.length.options > 0 }

// New adds the state's bits, integers and groups to sys.
func New(shapes *Shapes, algebra *symbolic.Algebra, sys *circuit.System) *Layout {
	l := &Layout{shapes: shapes, version: shapes.version, algebra: algebra, sys: sys, missingValueKeys: map[missingValueKey]struct{}{}}
	algebra.PrefersTerms, algebra.MaxListedInts = shapes.prefersTerms, shapes.MaxListedInts()
	for _, sh := range shapes.vars {
		before := len(sys.Bits)
		p := l.newValueLayout(sh)
		l.vars, l.Bits = append(l.vars, p), append(l.Bits, len(sys.Bits)-before)
		l.Now = append(l.Now, reader{l, false}.readValue(p, symbolic.True))
		l.Next = append(l.Next, reader{l, true}.readValue(p, symbolic.True))
	}
	return l
}

func (l *Layout) newField(options int) field {
	f := field{len(l.sys.Bits), options}
	l.algebra.ChargeWork(8 * options)
	switch {
	case options == 2:
		l.sys.Bits = append(l.sys.Bits, circuit.StateBit{Now: l.algebra.Var(), Next: l.algebra.Var()})
	case options > 2:
		l.sys.Groups = append(l.sys.Groups, circuit.Group{First: f.first, Len: options, Exact: true})
		now, next := l.algebra.Group(options, true), l.algebra.Group(options, true)
		for i := range now {
			l.sys.Bits = append(l.sys.Bits, circuit.StateBit{Now: now[i], Next: next[i]})
		}
	}
	return f
}

func (l *Layout) newValueLayout(sh *shape) *valueLayout {
	p := &valueLayout{shape: sh, num: -1, scalars: slices.Clone(sh.scalars)}
	l.shapes.useIntTermIfWide(sh)
	if sh.usesIntTerm {
		p.scalars = slices.DeleteFunc(p.scalars, func(v value.Value) bool { return v.Kind() == value.KindInt })
		p.num = len(l.sys.Ints)
		l.sys.Ints = append(l.sys.Ints, circuit.StateInt{Now: l.algebra.IntVar(), Next: l.algebra.IntVar()})
	}
	slices.Sort(p.scalars)
	if sh.set != nil {
		p.set = l.newTableLayout(sh.set)
	}
	if sh.fn != nil {
		p.fn = l.newTableLayout(sh.fn)
	}
	_, _, _, options := p.optionIndices()
	p.choice = l.newField(options)
	return p
}

// optionIndices returns the option indices of the integer term, the set and the function, or -1, and the number of
// options.
func (p *valueLayout) optionIndices() (num, set, fn, total int) {
	total = len(p.scalars)
	index := func(has bool) int {
		if !has {
			return -1
		}
		total++
		return total - 1
	}
	num, set, fn = index(p.num >= 0), index(p.set != nil), index(p.fn != nil)
	return num, set, fn, total
}

func (l *Layout) newTableLayout(sh *tableShape) *tableLayout {
	t := &tableLayout{shape: sh}
	switch {
	case sh.slotKey != nil:
		t.length = l.newField(sh.maxLen + 1)
		for range sh.maxLen {
			t.slots = append(t.slots, l.newValueLayout(sh.slotKey))
			if sh.isFunc {
				t.vals = append(t.vals, l.newValueLayout(sh.shared))
			}
		}
		return t
	case !sh.isNotSequence:
		t.minLen, t.length = sh.minLen, l.newField(sh.maxLen-sh.minLen+1)
		for i := range sh.maxLen {
			t.keys = append(t.keys, value.Int(int64(i+1)))
		}
	default:
		t.keys = slices.Sorted(slices.Values(sh.keys))
		for _, key := range t.keys {
			options := 2
			if sh.isFunc && sh.keyShapes[key].sampleCount == sh.sampleCount {
				options = 1
			}
			t.presence = append(t.presence, l.newField(options))
		}
	}
	if sh.isFunc {
		for _, key := range t.keys {
			t.vals = append(t.vals, l.newValueLayout(l.shapes.valueShape(sh, sh.keyShapes[key])))
		}
	}
	return t
}
