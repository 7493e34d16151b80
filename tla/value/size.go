package value

import (
	"fmt"
	"math"
)

// Values share subvalues, so a few steps can build one that is too deep or too large to print or traverse. The store
// accepts any value; code that can build values without bound calls CheckSizeLimits.
const (
	MaxNesting   = 2000
	MaxNodeCount = 1 << 26
)

// The errors of CheckSizeLimits.
var (
	ErrTooDeep      = fmt.Errorf("it is nested more than %d deep", MaxNesting)
	ErrTooManyNodes = fmt.Errorf("written out, it has more than %d parts", MaxNodeCount)
)

// The top bits of a header hold the height of the value's tree and its node count, the latter as the leading bits of a
// float32. Both saturate.
const (
	heightShift, nodeCountShift = 42, 53
	sizeFieldMask               = 1<<11 - 1
	floatOne, floatShift        = 0x3f800000, 17
)

func getHeight(header Value) Value { return header >> heightShift & sizeFieldMask }

func getNodeCount(header Value) float64 {
	return float64(math.Float32frombits(floatOne + uint32(header>>nodeCountShift)<<floatShift))
}

func encodeNodeCount(nodeCount float64) Value {
	return Value(math.Float32bits(float32(nodeCount))-floatOne) >> floatShift
}

// computeSizeBits computes the header fields that a new node derives from its children: the height, the node count and
// containsMixedFlag.
func (s *Store) computeSizeBits(kind Kind, link Value, items []Value) Value {
	maxHeight, inherited, sum := Value(0), Value(0), 1.0
	add := func(v Value) {
		if v.Kind() < KindSet {
			sum++
			return
		}
		header := s.node(v)[0]
		maxHeight, sum = max(maxHeight, getHeight(header)), sum+getNodeCount(header)
		inherited |= header & containsMixedFlag
	}
	for _, item := range items {
		add(item)
	}
	if kind == KindFunc {
		add(link)
	}
	return min(maxHeight+1, sizeFieldMask)<<heightShift | min(encodeNodeCount(sum), sizeFieldMask)<<nodeCountShift | inherited
}

// CheckSizeLimits returns an error if v exceeds MaxNesting or MaxNodeCount.
func (s *Store) CheckSizeLimits(v Value) error {
	if v.Kind() < KindSet {
		return nil
	}
	switch header := s.node(v)[0]; {
	case getHeight(header) > MaxNesting:
		return ErrTooDeep
	case header>>nodeCountShift > encodeNodeCount(MaxNodeCount):
		return ErrTooManyNodes
	}
	return nil
}
