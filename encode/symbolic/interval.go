package symbolic

import (
	"bmc/circuit"
	"bmc/tla/value"
)

// MaxEagerRangeSize is the size above which an element of a range is selected as an integer term.
const MaxEagerRangeSize = 1024

// MaxEnumeratedRangeSize is the size up to which an element is selected by enumeration instead, when terms are not
// allowed.
const MaxEnumeratedRangeSize = 16 * MaxEagerRangeSize

// maxListedTermRangeSize is the size up to which a term that is selected from a range also lists its values.
const maxListedTermRangeSize = 128

// NeedsIntegers is the reason given when integer terms are needed and not allowed.
const NeedsIntegers = "this range is too wide to enumerate; it needs the unroll or ic3 engine on Z3 (install z3 if it is missing)"

// Interval is the integers from Low to High; a nil end is unbounded.
type Interval struct {
	*Algebra
	Low, High *Value
}

// Contains implements SetExpr.
func (s Interval) Contains(v *Value) Lit {
	if rejected := s.isRejected(v, value.KindInt); rejected != False {
		s.Fail(s.And(rejected, s.isNonEmpty()))
	}
	in := s.IsKind(v, value.KindInt)
	if s.Low != nil && in != False {
		in = s.And(in, s.AtMost(s.Low, v))
	}
	if s.High != nil && in != False {
		in = s.And(in, s.AtMost(v, s.High))
	}
	return in
}

func (s Interval) isNonEmpty() Lit {
	if s.High == nil {
		return True
	}
	return s.AtMost(s.Low, s.High)
}

// Size implements SetExpr.
func (s Interval) Size() int {
	if s.High == nil || s.Low.Num != 0 || s.High.Num != 0 {
		return MaxSizeEstimate
	}
	low, _ := s.getBounds(s.Low)
	_, high := s.getBounds(s.High)
	if low == value.None || high == value.None {
		return 0
	}
	return int(min(MaxSizeEstimate, s.Store.CountRange(low, high)))
}

// termRangeLimit is the number of elements enumerated at WideningLevel 1 for a range whose bounds are terms.
const termRangeLimit = 8

// rangeElementWork is the minimum cost of using an element. Charging it in advance rejects a wide range early.
const rangeElementWork = 48

// Elements implements SetExpr.
func (s Interval) Elements() *Table {
	if s.High == nil {
		s.RaiseOverflow(True, infiniteEnumeration)
		return &Table{}
	}
	var entries []Entry
	if s.Low.Num != 0 || s.High.Num != 0 {
		for i := range termRangeLimit*s.WideningLevel + 1 {
			key := s.Arithmetic(circuit.OpAdd, s.Low, s.Int(i))
			if s.Low.Constant.Kind() == value.KindInt {
				key = s.Const(s.Store.AddOffset(s.Low.Constant, int64(i)))
			}
			entries = append(entries, Entry{Key: key, Present: s.AtMost(key, s.High)})
		}
		s.RaiseOverflow(entries[len(entries)-1].Present, "this range is longer than the encoding enumerates")
		entries = entries[:len(entries)-1]
	} else {
		s.ChargeWork(MultiplySizes(s.Size(), rangeElementWork))
		low, _ := s.getBounds(s.Low)
		for i := range s.Size() {
			key := s.Const(s.Store.AddOffset(low, int64(i)))
			entries = append(entries, Entry{Key: key, Present: s.Contains(key)})
		}
	}
	t := s.NewTable(entries)
	t.Sequence, t.distinct = s.Low == s.Int(1), true
	return t
}

// PrefersTerm reports whether an element should be selected as an integer term, even if the range can be enumerated.
func (s Interval) PrefersTerm() bool { return s.PrefersTerms && s.Size() > s.MaxListedInts }

// Pick implements SetExpr.
func (s Interval) Pick(in *Inputs) (*Value, Lit) {
	switch size := s.Size(); {
	case s.PrefersTerm():
	case size <= MaxEagerRangeSize || !s.Integers && size <= MaxEnumeratedRangeSize:
		return ExplicitSet{Algebra: s.Algebra, Table: s.Elements()}.Pick(in)
	case !s.Integers:
		s.RaiseOverflow(True, NeedsIntegers)
		return s.Undefined(), False
	}
	term := s.IntVar()
	in.Ints = append(in.Ints, term)
	v := s.Number(term)
	isInRange := s.Contains(v)
	if s.Size() <= maxListedTermRangeSize {
		v = s.listValues(term)
	}
	return v, isInRange
}

// listValues returns term, an element of s, with an alternative for each element. Arithmetic uses the term, and a set
// or a function uses the alternatives as constant keys.
func (s Interval) listValues(term circuit.Term) *Value {
	var alts []Alt
	for _, entry := range s.Elements().Entries {
		alts = append(alts, Alt{entry.Key.Constant, s.Eq(term, s.toTerm(entry.Key))})
	}
	v := s.OneOf(alts)
	if v.Constant == value.None {
		v.listedTerm = term
	}
	return v
}
