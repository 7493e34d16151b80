package layout

import (
	"slices"

	"bmc/encode/symbolic"
	"bmc/tla/value"
)

// WideningLevel selects which missing values are added to the shapes. Each level includes the lower ones.
type WideningLevel uint8

// The widening levels.
const (
	Terms     WideningLevel = iota // integer terms, which no finite list of values can encode
	Labels                         // Booleans and strings, which rarely lead to further values
	Scalars                        // numbers and model values
	Structure                      // new kinds, keys and lengths
)

// missingValue is a value or key that an assignment can produce and that the Layout cannot encode.
type missingValue struct {
	level WideningLevel
	widen func()
	// widenedAt points to the version at which the affected shape last widened.
	widenedAt *int
	// extrapolates is the affected shape, if the value is an integer beyond its observed range.
	extrapolates *shape
}

type missingValueKey struct {
	shape *shape
	table *tableShape
	value *symbolic.Value
}

func (l *Layout) recordMissing(key missingValueKey, m missingValue) {
	if _, known := l.missingValueKeys[key]; !known {
		l.missingValueKeys[key] = struct{}{}
		l.missingValues = append(l.missingValues, m)
	}
}

func (l *Layout) newMissingValue(level WideningLevel, sh *shape, v *symbolic.Value) (missingValueKey, missingValue) {
	return missingValueKey{shape: sh, value: v}, missingValue{level: level, widen: func() { l.shapes.observeSymbolic(sh, v) }, widenedAt: &sh.widenedAt}
}

func (l *Layout) recordMissingValue(level WideningLevel, sh *shape, v *symbolic.Value) {
	if level == Structure && v.HasTerm() {
		level = Terms
	}
	l.recordMissing(l.newMissingValue(level, sh, v))
}

// getKeyLevel returns the level of a missing value that may be a key of a function. A sample rarely contains every key
// of a large one.
func (s *Shapes) getKeyLevel() WideningLevel {
	if s.maxDomainSize >= minLargeDomainSize {
		return Labels
	}
	return Scalars
}

func (l *Layout) recordMissingTable(t *tableShape, table *symbolic.Table) {
	if t.isNotSequence || table.Sequence {
		l.recordMissing(missingValueKey{table: t, value: l.algebra.Int(len(table.Entries))}, missingValue{level: Structure, widen: func() { l.shapes.observeSymbolicTable(t, table) }, widenedAt: &t.widenedAt})
	}
}

func (l *Layout) recordMissingEntry(t *tableShape, entry symbolic.Entry) {
	level := Structure
	if entry.Key.Constant == value.None {
		if !entry.Key.HasTerm() {
			return
		}
		level = Terms
	}
	l.recordMissing(missingValueKey{table: t, value: entry.Key}, missingValue{level: level, widen: func() { l.shapes.observeSymbolicEntry(t, entry) }, widenedAt: &t.widenedAt})
}

// Widen adds the missing values up to level to the shapes, and reports whether they changed.
func (l *Layout) Widen(level WideningLevel) bool {
	before, isDivergent := l.shapes.version, l.findDivergentShapes()
	for _, m := range l.missingValues {
		if m.level <= level && (level == Structure || !isDivergent[m.extrapolates]) {
			m.widen()
		}
	}
	return l.shapes.version != before
}

// WidenChangedShapes is Widen for the shapes that have widened since this layout was created, which are likely to widen
// again. It omits the Structure level when that has more than maxStructures missing values.
func (l *Layout) WidenChangedShapes(maxStructures int) {
	var scalars, structure []missingValue
	for _, m := range l.missingValues {
		switch {
		case *m.widenedAt <= l.version:
		case m.level == Structure:
			structure = append(structure, m)
		default:
			scalars = append(scalars, m)
		}
	}
	if len(structure) > maxStructures {
		structure = nil
	}
	for _, m := range slices.Concat(scalars, structure) {
		m.widen()
	}
}
