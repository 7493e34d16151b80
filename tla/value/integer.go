package value

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"sync"
	"sync/atomic"
)

// An integer from MinSmallInt to MaxSmallInt is small: it is stored in its handle. Any other is big: its handle has
// flagBit and an index into the store's bigIntTable. Each integer has exactly one handle.
const (
	MaxSmallInt = 1<<(63-tagBits) - 1
	MinSmallInt = -MaxSmallInt
)

// MaxIntBits limits the integers that are parsed or computed, because repeated squaring exhausts any memory in a few
// dozen steps.
const MaxIntBits = 1 << 16

// ErrIntTooLarge means that an integer exceeds MaxIntBits.
var ErrIntTooLarge = fmt.Errorf("the integer has more than %d bits", MaxIntBits)

// Int is the small integer n, which must lie within MinSmallInt..MaxSmallInt.
func Int(n int64) Value { return Value(n<<tagBits) | Value(KindInt) }

// IsSmallInt reports whether v is an integer from MinSmallInt to MaxSmallInt.
func (v Value) IsSmallInt() bool { return v&tagMask == Value(KindInt) }

// Int returns the value of v, for which IsSmallInt must hold. Store.BigInt accepts any integer.
func (v Value) Int() int64 { return int64(v) >> tagBits }

// bigIntTable interns the big integers.
type bigIntTable struct {
	mu         sync.RWMutex
	indexByKey map[string]uint64
	integers   []*big.Int
	bytes      atomic.Int64
}

// bigIntOverhead is the approximate size in bytes of a table entry, without its digits.
const bigIntOverhead = 96

func (t *bigIntTable) intern(n *big.Int) uint64 {
	key := string(append(n.Bytes(), byte(n.Sign())))
	t.mu.Lock()
	defer t.mu.Unlock()
	index, ok := t.indexByKey[key]
	if !ok {
		index = uint64(len(t.integers))
		t.indexByKey[key] = index
		t.integers = append(t.integers, new(big.Int).Set(n))
		t.bytes.Add(2*int64(len(key)) + bigIntOverhead)
	}
	return index
}

// FromBigInt returns the integer n, small or big.
func (s *Store) FromBigInt(n *big.Int) Value {
	if n.BitLen() <= 63-tagBits {
		return Int(n.Int64())
	}
	return Value(s.bigInts.intern(n)<<tagBits) | flagBit | Value(KindInt)
}

// BigInt returns the value of the integer v, small or big. The result is read-only.
func (s *Store) BigInt(v Value) *big.Int {
	if v.IsSmallInt() {
		return big.NewInt(v.Int())
	}
	s.bigInts.mu.RLock()
	defer s.bigInts.mu.RUnlock()
	return s.bigInts.integers[v.payload()]
}

// ParseInt returns the integer that text denotes in base, with an optional sign.
func (s *Store) ParseInt(text string, base int) (Value, error) {
	if len(text) > MaxIntBits+1 { // parsing takes quadratic time
		return None, ErrIntTooLarge
	}
	n, ok := new(big.Int).SetString(text, base)
	switch {
	case !ok:
		return None, fmt.Errorf("%.40q is not an integer", text)
	case n.BitLen() > MaxIntBits:
		return None, ErrIntTooLarge
	}
	return s.FromBigInt(n), nil
}

// CompareInts is Compare for two integers.
func (s *Store) CompareInts(a, b Value) int {
	if (a|b)&flagBit == 0 {
		return cmp.Compare(int64(a), int64(b))
	}
	return s.BigInt(a).Cmp(s.BigInt(b))
}

// Negate returns the integer -v.
func (s *Store) Negate(v Value) Value {
	if v.IsSmallInt() {
		return Int(-v.Int())
	}
	return s.FromBigInt(new(big.Int).Neg(s.BigInt(v)))
}

// AddOffset returns the integer v + offset. offset must lie within MinSmallInt..MaxSmallInt.
func (s *Store) AddOffset(v Value, offset int64) Value {
	if sum := v.Int() + offset; v.IsSmallInt() && MinSmallInt <= sum && sum <= MaxSmallInt {
		return Int(sum)
	}
	return s.FromBigInt(new(big.Int).Add(s.BigInt(v), big.NewInt(offset)))
}

// CountRange returns the number of elements of low..high, saturating at math.MaxInt64.
func (s *Store) CountRange(low, high Value) int64 {
	if (low|high)&flagBit == 0 {
		return max(high.Int()-low.Int()+1, 0)
	}
	switch difference := new(big.Int).Sub(s.BigInt(high), s.BigInt(low)); {
	case difference.Sign() < 0:
		return 0
	case difference.IsInt64() && difference.Int64() < math.MaxInt64:
		return difference.Int64() + 1
	}
	return math.MaxInt64
}

// IsInRange reports whether v is an integer from low to high.
func (s *Store) IsInRange(v, low, high Value) bool {
	return v.Kind() == KindInt && s.CompareInts(low, v) <= 0 && s.CompareInts(v, high) <= 0
}

// Range is Interval for bounds that may be big.
func (s *Store) Range(low, high Value) Value {
	if (low|high)&flagBit == 0 {
		return s.Interval(low.Int(), high.Int())
	}
	size := s.CountRange(low, high)
	if size > MaxEagerIntervalSize {
		return s.Lazy(Range, low, high)
	}
	elems := make([]Value, size)
	for i := range elems {
		elems[i] = s.AddOffset(low, int64(i))
	}
	return s.SortedSet(elems)
}
