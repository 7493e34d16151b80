// Package value holds TLA+ values as hash-consed, pointer-free handles: equal values have equal handles, so
// comparing, hashing and caching them is as cheap as for integers, and the collector never scans them.
package value

// Value is a handle into a Store. The low three bits are its Kind, the next is flagBit, and the rest is an integer, the
// index of a name, or the address of a node. flagBit is set on typed model values, big integers and non-canonical
// values.
type Value uint64

// Kind is the top-level type of a value. Values of different kinds are ordered by Kind.
type Kind uint8

// The kinds. Records, tuples and sequences are functions. KindLazy is a set represented by its structure instead of its
// elements.
const (
	KindNone Kind = iota
	KindModel
	KindBool
	KindInt
	KindString
	KindSet
	KindFunc
	KindLazy
)

const (
	kindMask = 7
	flagBit  = 8
	tagBits  = 4
	tagMask  = 1<<tagBits - 1
)

// None is no value; False and True are the Booleans.
const (
	None  Value = 0
	False       = Value(KindBool)
	True        = 1<<tagBits | Value(KindBool)
)

// Bool is True or False.
func Bool(b bool) Value {
	if b {
		return True
	}
	return False
}

// Kind returns the kind of v.
func (v Value) Kind() Kind { return Kind(v & kindMask) }

// IsSet reports whether v is a set, lazy or not.
func (v Value) IsSet() bool { return v.Kind() == KindSet || v.Kind() == KindLazy }

// IsTypedModel reports whether v is a model value such as p_1, which is comparable only with model values that are
// untyped or of its type.
func (v Value) IsTypedModel() bool { return v&tagMask == flagBit|Value(KindModel) }

// IsUntypedModel reports whether v is a model value that is comparable with any value.
func (v Value) IsUntypedModel() bool { return v&tagMask == Value(KindModel) }

// IsNonCanonical reports whether v is a lazy set or a function that contains one. An equal value may then have another
// handle; Force returns the canonical one.
func (v Value) IsNonCanonical() bool { return v&(tagMask-1) == flagBit|Value(KindFunc) }

// AreComparableScalars reports whether a = b is decided by the handles alone, and cannot be an error.
func AreComparableScalars(a, b Value) bool {
	return (a^b)&kindMask|(a|b)&flagBit == 0 && a.Kind() < KindSet
}

func (v Value) payload() uint64 { return uint64(v) >> tagBits }

// String names the kind, with its article.
func (k Kind) String() string {
	return [...]string{"no value", "a model value", "a Boolean", "an integer", "a string", "a set", "a function", "a set"}[k]
}

// comparisonKind is the kind that decides whether two values can be compared.
func (v Value) comparisonKind() Kind {
	if v.Kind() == KindLazy {
		return KindSet
	}
	return v.Kind()
}
