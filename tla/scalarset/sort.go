package scalarset

import (
	"bmc/tla/value"
)

// sort is a class of positions in values between which data may flow, or whose values may be compared. The sorts form a
// union-find forest, and only the fields of a root are valid.
type sort struct {
	parent *sort
	// isOrdinary is set if a value of the sort is anything but an opaque integer, a set or a function: a string, say, or
	// an integer in arithmetic or an index of a sequence.
	isOrdinary bool

	// The sorts of the elements of a set, and of the keys and values of a function. Each is nil until it is needed.
	element, key, value *sort
	// fields holds the sorts of the values at constant keys, as long as value is nil.
	fields map[value.Value]*sort
}

func newOrdinary() *sort { return &sort{isOrdinary: true} }

func newSetOf(element *sort) *sort { return &sort{element: element} }

func (s *sort) findRoot() *sort {
	for s.parent != nil {
		if s.parent.parent != nil {
			s.parent = s.parent.parent
		}
		s = s.parent
	}
	return s
}

// isOpaque reports whether the root s has only integers that nothing computes with.
func (s *sort) isOpaque() bool {
	return !s.isOrdinary && s.element == nil && s.key == nil && s.value == nil && s.fields == nil
}

func (s *sort) markOrdinary() { s.findRoot().isOrdinary = true }

func (s *sort) getElement() *sort { return getOrCreate(&s.findRoot().element) }

func (s *sort) getKey() *sort { return getOrCreate(&s.findRoot().key) }

func getOrCreate(part **sort) *sort {
	if *part == nil {
		*part = &sort{}
	}
	return *part
}

// getValue returns the sort of a function's values at all keys.
func (s *sort) getValue() *sort {
	all := &sort{}
	unify(s, &sort{value: all})
	return all
}

// getField returns the sort of a function's value at a constant key, such as a field name or an index.
func (s *sort) getField(key value.Value) *sort {
	field := &sort{}
	unify(s, &sort{key: newOrdinary(), fields: map[value.Value]*sort{key: field}})
	return field
}

// getItem returns the sort of the items of a sequence.
func (s *sort) getItem() *sort {
	s.getKey().markOrdinary()
	return s.getValue()
}

// unify merges two sorts and their parts, and returns the result.
func unify(a, b *sort) *sort {
	for pending := [][2]*sort{{a, b}}; len(pending) > 0; pending = pending[1:] {
		root, other := pending[0][0].findRoot(), pending[0][1].findRoot()
		if root == other {
			continue
		}
		mergePart := func(part, otherPart *sort) *sort {
			if part == nil {
				return otherPart
			}
			if otherPart != nil {
				pending = append(pending, [2]*sort{part, otherPart})
			}
			return part
		}
		root.isOrdinary = root.isOrdinary || other.isOrdinary
		root.element, root.key, root.value = mergePart(root.element, other.element), mergePart(root.key, other.key), mergePart(root.value, other.value)
		if root.fields == nil {
			root.fields, other.fields = other.fields, nil
		}
		for key, field := range other.fields {
			root.fields[key] = mergePart(root.fields[key], field)
		}
		if root.value != nil {
			for _, field := range root.fields {
				mergePart(root.value, field)
			}
			root.fields = nil
		}
		*other = sort{parent: root}
	}
	return a
}

// markPartsOrdinary marks s and every sort within it. visited holds the roots that are done.
func (s *sort) markPartsOrdinary(visited map[*sort]bool) {
	if s == nil || visited[s.findRoot()] {
		return
	}
	s = s.findRoot()
	visited[s], s.isOrdinary = true, true
	for _, part := range []*sort{s.element, s.key, s.value} {
		part.markPartsOrdinary(visited)
	}
	for _, field := range s.fields {
		field.markPartsOrdinary(visited)
	}
}
