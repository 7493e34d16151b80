package source

import (
	"slices"
)

// Map relates a file to the original from which it was made by replacing one range with generated text. It is for
// display only: a Span keeps its offsets in the generated file, so two expansions of one macro remain distinct.
type Map struct {
	Original *File
	// Root covers the generated text. Outside it the two files are equal.
	Root *Mapping
	// Shift is the offset in the generated file minus that in Original, for the text after Root.
	Shift int32
}

// Mapping is a range of generated text, with the original text that it translates.
type Mapping struct {
	Start, End int32
	Origin     Span
	Kind       MappingKind
	// Children are disjoint ranges inside this one, in ascending order.
	Children []*Mapping
}

// MappingKind says how closely generated text corresponds to its origin.
type MappingKind uint8

// The kinds of Mapping.
const (
	Synthetic MappingKind = iota // the user wrote no equivalent, and the origin is only a related position
	Operand                      // a token, the argument of a macro, or a branch
	Statement                    // a statement; the origin of a compound one is its header
)

// findChild returns the child of m that contains the byte at offset, or nil.
func (m *Mapping) findChild(offset int32) *Mapping {
	index, _ := slices.BinarySearchFunc(m.Children, offset+1, func(child *Mapping, end int32) int { return int(child.End - end) })
	if index < len(m.Children) && m.Children[index].Start <= offset {
		return m.Children[index]
	}
	return nil
}

// listEnclosing returns the mappings that contain s, outermost first. It is empty unless s is generated text.
func (s Span) listEnclosing() (enclosing []*Mapping) {
	if s.File == nil || s.File.Map == nil {
		return nil
	}
	for m := s.File.Map.Root; m != nil && m.Start <= s.Start && s.End <= m.End; m = m.findChild(s.Start) {
		enclosing = append(enclosing, m)
	}
	return enclosing
}

// findOrigin returns the origin of s, and whether that is equivalent to s and not only related to it.
func (s Span) findOrigin() (origin Span, isEquivalent bool) {
	if s.File == nil || s.File.Map == nil {
		return s, true
	}
	enclosing := s.listEnclosing()
	if len(enclosing) == 0 {
		m := s.File.Map
		return Span{m.Original, m.mapOuterOffset(s.Start), m.mapOuterOffset(s.End)}, true
	}
	inner := enclosing[len(enclosing)-1]
	first, last := inner.findChild(s.Start), inner.findChild(s.End-1)
	if first != nil && last != nil && first.Kind == Operand && last.Kind == Operand && first.Origin.Start < last.Origin.End {
		return first.Origin.To(last.Origin), true
	}
	return inner.Origin, inner.Kind != Synthetic && inner.Start == s.Start && inner.End == s.End
}

// mapOuterOffset maps an offset of a span that is not inside m.Root.
func (m *Map) mapOuterOffset(offset int32) int32 {
	if offset <= m.Root.Start {
		return offset
	}
	return max(offset-m.Shift, m.Root.Start)
}

// Origin is the part of the user's file that s comes from. It is s itself if the file has no generated text. Begin,
// Last, String and Excerpt describe the origin.
func (s Span) Origin() Span {
	origin, _ := s.findOrigin()
	return origin
}

// AsWritten is the span whose text to show for s: its origin, unless the user wrote no equivalent of s.
func (s Span) AsWritten() Span {
	if origin, isEquivalent := s.findOrigin(); isEquivalent {
		return origin
	}
	return s
}

// IsSynthetic reports whether s is generated text that translates no statement or operand, such as a test of pc.
func (s Span) IsSynthetic() bool {
	_, isEquivalent := s.findOrigin()
	return !isEquivalent && s.FindStatement().File == nil
}

// FindStatement returns the origin of the innermost statement whose translation contains s, or the zero Span.
func (s Span) FindStatement() Span {
	for _, m := range slices.Backward(s.listEnclosing()) {
		if m.Kind == Statement {
			return m.Origin
		}
	}
	return Span{}
}
