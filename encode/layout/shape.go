// Package layout assigns bits and integers to the parts of a state, and encodes and decodes values. A layout is
// inferred from samples: writing a value that it cannot encode raises a domain overflow, after which the shapes are
// widened.
package layout

import (
	"bmc/encode/symbolic"
	"bmc/tla/value"
)

// maxListedKeys is the number of keys above which a table uses slots instead of a bit for each key.
const maxListedKeys = 3000

// minLargeDomainSize is the number of keys from which a sample is not expected to exercise every key of a function.
const minLargeDomainSize = 16

// Policy selects the representations that a shape may use instead of listing its values.
type Policy struct {
	// AllowTerms allows integer terms.
	AllowTerms bool
	// ShareLabels assumes that the values of a large function can all take the same strings and Booleans.
	ShareLabels bool
	// AllowSlots allows tables with no canonical order.
	AllowSlots bool
}

// Shapes summarizes the values observed for each variable. It widens monotonically.
type Shapes struct {
	store        *value.Store
	vars         []*shape
	policy       Policy
	newPartCount int
	version      int
	prefersTerms bool
	hasSlots     bool
	// maxDomainSize is the largest number of keys that a function had when it was first observed.
	maxDomainSize int
}

// shape summarizes the values observed at one path in the state.
type shape struct {
	seen           map[value.Value]struct{}
	scalars        []value.Value
	intCount       int
	minInt, maxInt value.Value
	usesIntTerm    bool // integers are encoded as a term
	set, fn        *tableShape
	widenedAt      int
}

type tableShape struct {
	isFunc         bool
	keyShapes      map[value.Value]*keyShape
	keys           []value.Value // in the order first seen
	sampleCount    int
	alwaysPresent  int // the number of keys that every sample has
	minLen, maxLen int
	isNotSequence  bool // some function was not a sequence
	// shared is the shape of all values, if the domain varies and has keys other than field names.
	shared *shape
	// slotKey is the shape of all keys, if the table uses slots.
	slotKey   *shape
	widenedAt int
}

type keyShape struct {
	sampleCount int
	val         *shape
}

// NewShapes returns empty shapes for the given number of variables.
func NewShapes(store *value.Store, vars int, policy Policy) *Shapes {
	s := &Shapes{store: store, vars: make([]*shape, vars), policy: policy}
	for i := range s.vars {
		s.vars[i] = &shape{}
	}
	return s
}

// IsCanonical reports whether the state is only bits, with one pattern for each value.
func (s *Shapes) IsCanonical() bool { return !s.prefersTerms && !s.hasSlots }

// Version increases whenever a shape widens.
func (s *Shapes) Version() int { return s.version }

func (s *Shapes) incrementVersion() int {
	s.version++
	return s.version
}

// Observe widens the shapes to include state, and returns the number of parts of the values that are new.
func (s *Shapes) Observe(state []value.Value) int {
	s.newPartCount = 0
	for i, v := range state {
		s.observe(s.vars[i], v)
	}
	return s.newPartCount
}

func (s *Shapes) observe(sh *shape, v value.Value) {
	if _, ok := sh.seen[v]; ok || sh.usesIntTerm && v.Kind() == value.KindInt {
		return
	}
	s.newPartCount += 4
	if sh.seen == nil {
		sh.seen = map[value.Value]struct{}{}
	}
	sh.seen[v] = struct{}{}
	switch v.Kind() {
	case value.KindSet:
		s.observeTable(s.ensureTableShape(sh, false), s.store.Elems(v), nil, false)
	case value.KindFunc:
		s.observeTable(s.ensureTableShape(sh, true), s.store.Elems(s.store.Domain(v)), s.store.Values(v), s.store.IsSeq(v))
	default:
		sh.widenedAt = s.incrementVersion()
		sh.scalars = append(sh.scalars, v)
		if v.Kind() == value.KindInt {
			s.observeInt(sh, v)
		}
	}
}

func (s *Shapes) ensureTableShape(sh *shape, isFunc bool) *tableShape {
	t := &sh.set
	if isFunc {
		t = &sh.fn
	}
	if *t == nil {
		sh.widenedAt = s.incrementVersion()
		*t = &tableShape{isFunc: isFunc, keyShapes: map[value.Value]*keyShape{}, minLen: symbolic.MaxSizeEstimate, isNotSequence: !isFunc}
	}
	return *t
}

func (s *Shapes) observeTable(t *tableShape, keys, values []value.Value, isSeq bool) {
	s.recordSample(t, len(keys), len(keys), isSeq)
	s.newPartCount += len(keys)
	if t.isFunc && t.sampleCount == 1 {
		s.maxDomainSize = max(s.maxDomainSize, len(keys))
	}
	alwaysPresent := 0
	for i, key := range keys {
		p := s.ensureKeyShape(t, key)
		p.sampleCount++
		if p.sampleCount == t.sampleCount {
			alwaysPresent++
		}
		if t.isFunc {
			s.observeFunctionValue(t, p, values[i])
		}
	}
	if t.isFunc && alwaysPresent < t.alwaysPresent {
		t.widenedAt = s.incrementVersion()
	}
	t.alwaysPresent = alwaysPresent
	if t.isFunc && t.shared == nil && alwaysPresent < len(t.keys) {
		s.shareUnlessRecord(t)
	}
}

// observeFunctionValue observes v at one key of t. A sample cannot take each of many processes through each of its
// labels, so under Policy.ShareLabels a label that is new at one key of a large function is observed at all of them.
func (s *Shapes) observeFunctionValue(t *tableShape, p *keyShape, v value.Value) {
	version := s.version
	s.observe(s.valueShape(t, p), v)
	isLabel := v.Kind() == value.KindString || v.Kind() == value.KindBool
	if s.version == version || !isLabel || !s.policy.ShareLabels || t.sampleCount == 1 || len(t.keys) < minLargeDomainSize {
		return
	}
	for _, key := range t.keys {
		if sibling := s.valueShape(t, t.keyShapes[key]); len(sibling.scalars) > 0 && sibling.scalars[0].Kind() == v.Kind() {
			s.observe(sibling, v)
		}
	}
}

// recordSample records one more table, whose size is between minLen and maxLen.
func (s *Shapes) recordSample(t *tableShape, minLen, maxLen int, isSeq bool) {
	t.sampleCount++
	if t.isFunc && minLen < t.minLen || maxLen > t.maxLen && (t.slotKey != nil || !t.isNotSequence) || !isSeq && !t.isNotSequence {
		t.widenedAt = s.incrementVersion()
	}
	t.minLen, t.maxLen, t.isNotSequence = min(t.minLen, minLen), max(t.maxLen, maxLen), t.isNotSequence || !isSeq
}

func (s *Shapes) ensureKeyShape(t *tableShape, key value.Value) *keyShape {
	if t.slotKey != nil {
		s.observe(t.slotKey, key)
		return &keyShape{}
	}
	p := t.keyShapes[key]
	if p == nil {
		t.widenedAt = s.incrementVersion()
		p = &keyShape{}
		t.keyShapes[key], t.keys = p, append(t.keys, key)
		if s.policy.AllowSlots && t.isNotSequence && len(t.keys) > max(maxListedKeys, 8*t.maxLen) {
			s.useSlots(t)
		}
	}
	return p
}

func (s *Shapes) valueShape(t *tableShape, p *keyShape) *shape {
	if t.shared != nil {
		return t.shared
	}
	if p.val == nil {
		p.val = &shape{}
	}
	return p.val
}

// shareUnlessRecord gives all values one shape, because a value at one index of a queue usually occurs at the others
// too.
func (s *Shapes) shareUnlessRecord(t *tableShape) {
	for _, key := range t.keys {
		if key.Kind() != value.KindString {
			s.shareValueShape(t)
			return
		}
	}
}

func (s *Shapes) shareValueShape(t *tableShape) {
	s.version++
	t.shared = &shape{}
	for _, key := range t.keys {
		if p := t.keyShapes[key]; p.val != nil {
			for v := range p.val.seen {
				s.observe(t.shared, v)
			}
			p.val = nil
		}
	}
}

func (s *Shapes) useSlots(t *tableShape) {
	s.hasSlots = true
	s.version++
	if t.isFunc && t.shared == nil {
		s.shareValueShape(t)
	}
	t.slotKey, t.isNotSequence = &shape{}, true
	for _, key := range t.keys {
		s.observe(t.slotKey, key)
	}
}

// observeSymbolic widens sh to include the possible values of v, as far as they can be enumerated.
func (s *Shapes) observeSymbolic(sh *shape, v *symbolic.Value) {
	for _, alt := range v.Alts {
		s.observe(sh, alt.Value)
	}
	if v.Num != 0 {
		s.useIntTerm(sh)
	}
	if v.Set != nil {
		s.observeSymbolicTable(s.ensureTableShape(sh, false), v.Set)
	}
	if v.Func != nil {
		s.observeSymbolicTable(s.ensureTableShape(sh, true), v.Func)
	}
}

func (s *Shapes) observeSymbolicTable(t *tableShape, table *symbolic.Table) {
	alwaysPresent := 0
	for _, entry := range table.Entries[:table.ConstantCount] {
		if entry.Present == symbolic.True {
			alwaysPresent++
		}
	}
	longest := max(alwaysPresent, 1)
	if table.Sequence {
		longest = len(table.Entries)
	}
	s.recordSample(t, alwaysPresent, min(longest, len(table.Entries)), table.Sequence)
	for _, entry := range table.Entries {
		if p := s.observeSymbolicEntry(t, entry); entry.Present == symbolic.True && p != nil {
			p.sampleCount++
		}
	}
}

// observeSymbolicEntry returns the entry's keyShape, if it has a constant key.
func (s *Shapes) observeSymbolicEntry(t *tableShape, entry symbolic.Entry) *keyShape {
	var p *keyShape
	switch {
	case entry.Key.Constant != value.None:
		p = s.ensureKeyShape(t, entry.Key.Constant)
	case t.slotKey == nil && (!s.policy.AllowSlots || !entry.Key.HasTerm()):
		return nil
	default:
		if t.slotKey == nil {
			s.useSlots(t)
		}
		s.observeSymbolic(t.slotKey, entry.Key)
	}
	if t.isFunc {
		s.observeSymbolic(s.valueShape(t, p), entry.Val)
	}
	return p
}
