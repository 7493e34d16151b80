package value

// Kinds is a set of kinds, in which KindSet includes lazy sets.
type Kinds uint8

// anyKind is the element kinds of a set whose elements are unknown.
const anyKind Kinds = 0xff

// Kinds returns the kinds of a set's elements. For a lazy set they follow from its shape.
func (s *Store) Kinds(set Value) Kinds {
	if set.Kind() == KindSet {
		return getElementKinds(s.node(set)[0])
	}
	switch shape, parts := s.Shape(set); shape {
	case Naturals, Integers, Range:
		return 1 << KindInt
	case Strings:
		return 1 << KindString
	case Subsets:
		return 1 << KindSet
	case Functions, Records, Sequences:
		return 1 << KindFunc
	case Union:
		var kinds Kinds
		for _, part := range parts {
			kinds |= s.Kinds(part)
		}
		return kinds
	}
	return anyKind
}
