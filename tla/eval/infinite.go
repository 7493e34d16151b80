package eval

import "bmc/tla/value"

// compareInfiniteSets decides a = b from the structure of two infinite sets, which cannot be enumerated.
func (p *location) compareInfiniteSets(a, b value.Value) (areEqual, isDecided bool) {
	if !p.isKnownInfinite(a) || !p.isKnownInfinite(b) {
		return false, false
	}
	shape, parts := p.store.Shape(a)
	otherShape, otherParts := p.store.Shape(b)
	if shape != otherShape {
		areNumbers := (shape == value.Naturals || shape == value.Integers) && (otherShape == value.Naturals || otherShape == value.Integers)
		return false, areNumbers
	}
	// An infinite set is not empty, so it determines its operands.
	for i, part := range parts {
		if !p.equal(part, otherParts[i]) { // sets of records with other keys differ in their first part
			return false, true
		}
	}
	return true, true
}

func (p *location) isKnownInfinite(v value.Value) bool {
	if v.Kind() != value.KindLazy {
		return false
	}
	_, isFinite := p.store.Size(v)
	return !isFinite && p.store.IsSizeExact(v)
}
