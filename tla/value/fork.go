package value

import (
	"maps"
	"slices"
	"sync/atomic"
)

// Fork returns a store in which every handle that s has issued so far denotes the same value. Later values of either
// store are unknown to the other. A store never frees a value, so a search works in a fork, copies its result back with
// Import, and drops the fork. Fork seals s. It shares the existing nodes, and copies only the tables.
func (s *Store) Fork() *Store {
	s.Seal()
	fork := &Store{empty: s.empty}
	fork.defaultEnumerator = fork.NewEnumerator(s.defaultEnumerator.poll)
	// With every shard locked, no node is being added.
	for i := range s.shards {
		s.shards[i].mu.Lock()
		defer s.shards[i].mu.Unlock()
		fork.shards[i].copyFrom(&s.shards[i])
	}
	fork.names.copyFrom(&s.names)
	fork.bigInts.copyFrom(&s.bigInts)
	fork.hasMixedSets.Store(s.hasMixedSets.Load())
	fork.words.Store(s.words.Load())

	s.mu.Lock()
	defer s.mu.Unlock()
	// The fork has no free region in the shared chunks, so it writes only to chunks of its own.
	fork.chunkCount = copy(fork.chunks[:], s.chunks[:s.chunkCount])
	for _, predicate := range s.filters {
		fork.filters = append(fork.filters, s.exportPredicate(predicate, fork))
	}
	return fork
}

func (sh *shard) copyFrom(source *shard) {
	sourceTable := *source.table.Load()
	table := make([]atomic.Uint64, len(sourceTable))
	for i := range table {
		table[i].Store(sourceTable[i].Load())
	}
	sh.table.Store(&table)
	sh.count = source.count
}

func (n *nameTable) copyFrom(source *nameTable) {
	source.mu.RLock()
	defer source.mu.RUnlock()
	n.indexByText, n.texts = maps.Clone(source.indexByText), slices.Clip(source.texts)
	n.bytes.Store(source.bytes.Load())
	n.sealedCount.Store(source.sealedCount.Load())
	n.modelTypes.Store(source.modelTypes.Load())
}

func (t *bigIntTable) copyFrom(source *bigIntTable) {
	source.mu.RLock()
	defer source.mu.RUnlock()
	t.indexByKey, t.integers = maps.Clone(source.indexByKey), slices.Clip(source.integers)
	t.bytes.Store(source.bytes.Load())
}

// exportPredicate adapts a predicate over the values of s to those of target.
func (s *Store) exportPredicate(predicate Predicate, target *Store) Predicate {
	return func(v Value) (bool, error) { return predicate(s.NewImporter(target).Import(v)) }
}

// Importer copies values from one store to another, of which one is a fork of the other or both are the same. It is not
// safe for concurrent use.
type Importer struct {
	source, target *Store
	imported       map[Value]Value
}

// NewImporter returns an Importer from source to s.
func (s *Store) NewImporter(source *Store) *Importer { return &Importer{source, s, map[Value]Value{}} }

// ImportAll returns a new slice with the Import of each of values.
func (m *Importer) ImportAll(values []Value) []Value {
	imported := make([]Value, len(values))
	for i, v := range values {
		imported[i] = m.Import(v)
	}
	return imported
}

// Import returns the target's handle of the source's value v. Both stores order their values alike.
func (m *Importer) Import(v Value) Value {
	if m.source == m.target || v.IsSmallInt() || v.Kind() == KindBool || v == None {
		return v
	}
	imported, ok := m.imported[v]
	if !ok {
		imported = m.copyValue(v)
		m.imported[v] = imported
	}
	return imported
}

func (m *Importer) copyValue(v Value) Value {
	switch v.Kind() {
	case KindInt:
		return m.target.FromBigInt(m.source.BigInt(v))
	case KindString:
		return m.target.String(m.source.Text(v))
	case KindModel:
		return m.target.Model(m.source.Text(v))
	}
	link, items := m.source.Unpack(v)
	switch {
	case v.Kind() == KindFunc:
		link = m.Import(link)
	case v.Kind() == KindLazy && Shape(link) == Filtered:
		return m.target.Filter(m.Import(items[0]), m.source.exportPredicate(m.source.getPredicate(items[1]), m.target))
	}
	return m.target.intern(v.Kind(), link, m.ImportAll(items))
}
