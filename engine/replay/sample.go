package replay

import (
	"errors"
	"fmt"
	"math/big"
	"slices"

	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// maxEnumeratedSize is the size above which the set of a nondeterministic choice is sampled instead of enumerated.
const maxEnumeratedSize = 1 << 16

// newSampler returns the chooser for a step. For a large set it tries the components of the saved states before and
// after the step, and the differences of their integers.
func (m *matcher) newSampler(step int) eval.Chooser {
	store := m.model.Store
	return func(set *ir.Expr, elements value.Value) ([]value.Value, bool) {
		if size, finite := store.Size(elements); finite && size <= maxEnumeratedSize {
			return nil, false
		}
		m.sampledSet = set
		samples := []value.Value{value.Int(0), value.Int(1)}
		now, next := m.savedStates[max(step-1, 0)], m.savedStates[min(step, len(m.saved.Steps)-1)]
		for i := range now {
			samples = appendComponents(samples, store, now[i], next[i])
			samples = appendComponents(samples, store, next[i], now[i])
		}
		return store.Elems(store.Set(keepMembers(store, samples, elements))), true
	}
}

// keepMembers removes the values that are not in set. The evaluator would raise an error for one of another kind.
func keepMembers(store *value.Store, values []value.Value, set value.Value) []value.Value {
	return slices.DeleteFunc(values, func(v value.Value) bool {
		isMember, err := store.Member(v, set)
		_, isIncomparable := errors.AsType[*value.IncomparableError](err)
		return isIncomparable || err == nil && !isMember
	})
}

// getSamplingError returns an error if the current enumeration sampled a set, and so may have missed a step.
func (m *matcher) getSamplingError() error {
	if m.sampledSet == nil {
		return nil
	}
	return fmt.Errorf("%s: cannot tell which elements of this set make a step, since it has more than %d", m.sampledSet.Span, maxEnumeratedSize)
}

// appendComponents appends v, its components, and the difference of each integer from the corresponding one in other.
func appendComponents(parts []value.Value, store *value.Store, v, other value.Value) []value.Value {
	switch v.Kind() {
	case value.KindNone:
		return parts
	case value.KindInt:
		if other.Kind() == value.KindInt {
			parts = append(parts, store.FromBigInt(new(big.Int).Sub(store.BigInt(v), store.BigInt(other))))
		}
	case value.KindSet:
		for _, element := range store.Elems(v) {
			parts = appendComponents(parts, store, element, value.None)
		}
	case value.KindFunc:
		for _, entry := range listEntries(store, v) {
			corresponding := value.None
			if other.Kind() == value.KindFunc {
				corresponding, _ = store.Apply(other, entry[0])
			}
			parts = appendComponents(append(parts, entry[0]), store, entry[1], corresponding)
		}
	}
	return append(parts, v)
}
