package value

import (
	"maps"
	"slices"
)

// Func is the function on a KindSet whose values follow the order of Elems(domain).
func (s *Store) Func(domain Value, values []Value) Value { return s.intern(KindFunc, domain, values) }

// FuncOf is the function that maps each of the distinct keys, in any order, to its value.
func (s *Store) FuncOf(keys, values []Value) Value {
	domain := s.Set(slices.Clone(keys))
	ordered := make([]Value, len(values))
	for i, key := range keys {
		ordered[s.Index(domain, key)] = values[i]
	}
	return s.Func(domain, ordered)
}

// FuncOfMap is the function with the given entries.
func (s *Store) FuncOfMap(entries map[Value]Value) Value {
	domain := s.Set(slices.Collect(maps.Keys(entries)))
	values := make([]Value, len(entries))
	for i, key := range s.Elems(domain) {
		values[i] = entries[key]
	}
	return s.Func(domain, values)
}

// Tuple is the sequence of items.
func (s *Store) Tuple(items []Value) Value { return s.Func(s.Indices(len(items)), items) }

// Domain is the domain of a function, a KindSet.
func (s *Store) Domain(f Value) Value { return s.node(f)[1] }

// Values lists a function's values in the order of its domain. The slice is read-only.
func (s *Store) Values(f Value) []Value { return s.items(f) }

// Unpack returns Domain(f) and Values(f) with one lookup.
func (s *Store) Unpack(f Value) (domain Value, values []Value) {
	node := s.node(f)
	return node[1], node[nodeWords : nodeWords+int(uint32(node[0]))]
}

// IsSeq reports whether f is a function on 1..n.
func (s *Store) IsSeq(f Value) bool { return f.Kind() == KindFunc && s.node(f)[0]&sequenceFlag != 0 }

// Apply is f[key], if key is in the domain of the function f.
func (s *Store) Apply(f, key Value) (Value, bool) {
	node := s.node(f)
	if i := s.Index(node[1], key); i >= 0 {
		return node[nodeWords+i], true
	}
	return None, false
}

// Replace is the function f with v as its i'th value.
func (s *Store) Replace(f Value, i int, v Value) Value {
	domain, values := s.Unpack(f)
	if values[i] == v {
		return f
	}
	var buffer [16]Value
	values = append(buffer[:0], values...)
	values[i] = v
	return s.Func(domain, values)
}
