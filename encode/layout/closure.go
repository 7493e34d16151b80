package layout

import (
	"bmc/tla/symmetry"
	"bmc/tla/value"
)

// transposition exchanges two atoms in values, and caches the results.
type transposition struct {
	store  *value.Store
	a, b   value.Value
	images map[value.Value]value.Value
}

// listTranspositions returns, for each atom of group, its transposition with the previous atom of its class, or nil.
// They generate the group.
func listTranspositions(store *value.Store, group *symmetry.Group) (transpositions []*transposition) {
	for _, class := range group.Classes() {
		transpositions = append(transpositions, nil)
		for i := 1; i < len(class); i++ {
			transpositions = append(transpositions, &transposition{store, class[i-1], class[i], map[value.Value]value.Value{}})
		}
	}
	return transpositions
}

func (t *transposition) apply(v value.Value) value.Value {
	if t.images[v] == value.None {
		t.images[v] = symmetry.Transpose(t.store, t.a, t.b, v)
	}
	return t.images[v]
}

// CloseUnder widens the shapes until their layout can encode the image of each of its states under group. The shapes
// must have no slots and no integer terms. It stops early when checkCanceled returns an error.
func (s *Shapes) CloseUnder(group *symmetry.Group, checkCanceled func() error) {
	transpositions := listTranspositions(s.store, group)
	for version := -1; version != s.version && checkCanceled() == nil; {
		version = s.version
		for _, t := range transpositions {
			for i := 0; t != nil && i < len(s.vars); i++ {
				s.mergeImage(s.vars[i], s.vars[i], t)
			}
		}
	}
}

// mergeImage widens target to include the image of source under t.
func (s *Shapes) mergeImage(target, source *shape, t *transposition) {
	for _, scalar := range source.scalars {
		s.observe(target, t.apply(scalar))
	}
	for _, table := range []*tableShape{source.set, source.fn} {
		if table != nil {
			s.mergeTableImage(s.ensureTableShape(target, table.isFunc), table, t)
		}
	}
}

func (s *Shapes) mergeTableImage(target, source *tableShape, t *transposition) {
	isNew := target.sampleCount == 0
	s.recordSample(target, source.minLen, source.maxLen, !source.isNotSequence)
	if !isNew {
		target.sampleCount-- // which keys are always present is decided below
	}
	for _, key := range source.keys {
		p := s.ensureKeyShape(target, t.apply(key))
		if isNew {
			p.sampleCount = target.sampleCount
		}
	}
	if !target.isFunc {
		return
	}
	target.alwaysPresent = 0
	for _, key := range target.keys {
		switch {
		case !target.isAlwaysPresent(key):
		case source.isAlwaysPresent(t.apply(key)):
			target.alwaysPresent++
		default:
			target.keyShapes[key].sampleCount--
			target.widenedAt = s.incrementVersion()
		}
	}
	if source.shared != nil {
		if target.shared == nil {
			s.shareValueShape(target)
		}
		s.mergeImage(target.shared, source.shared, t)
		return
	}
	for _, key := range source.keys {
		s.mergeImage(s.valueShape(target, target.keyShapes[t.apply(key)]), s.valueShape(source, source.keyShapes[key]), t)
	}
}

func (t *tableShape) isAlwaysPresent(key value.Value) bool {
	p := t.keyShapes[key]
	return p != nil && p.sampleCount == t.sampleCount
}
