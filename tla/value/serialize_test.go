package value

import (
	"errors"
	"math/big"
	"slices"
	"testing"
)

// listSerializedValues builds distinct values of every kind. The order of lateNames determines their handles.
func listSerializedValues(s *Store, lateNames ...string) []Value {
	for _, name := range lateNames {
		s.Tuple([]Value{s.String(name)})
	}
	early, late := s.String("early"), s.Set([]Value{s.String("x"), s.String("y")})
	return []Value{
		None, True, False, Int(0), Int(-1), Int(1 << 40), s.FromBigInt(new(big.Int).Lsh(big.NewInt(-3), 100)),
		early, s.Model("early"), s.Model("p_1"), s.String("x"), s.Model("x"), s.String(""), s.Model("q_1"),
		s.Empty(), s.Tuple(nil), late, s.Tuple([]Value{late, early}), s.Set([]Value{s.Tuple([]Value{s.String("y")}), s.Tuple([]Value{s.String("x")})}),
		s.FuncOf([]Value{early, s.String("y")}, []Value{True, late}), s.FuncOf([]Value{Int(2)}, []Value{True}),
		s.Lazy(Naturals), s.Lazy(Subsets, late), s.Tuple([]Value{s.Lazy(Integers)}),
	}
}

func TestSerializationIsIndependentOfHandles(t *testing.T) {
	base := NewStore()
	base.Intern("early")
	base.Intern("p_1")
	first, second := base.Fork(), base.Fork()
	expected := listSerializedValues(second, "y", "x")
	deserializer := second.NewDeserializer()
	for i, v := range listSerializedValues(first, "x", "y") {
		data, err := first.Serialize(nil, v)
		other, _ := second.Serialize(nil, expected[i])
		if actual := deserializer.Deserialize(data); err != nil || actual != expected[i] || !slices.Equal(data, other) {
			t.Errorf("value %d: actual %x from %x, %v; expected %x from %x", i, uint64(actual), data, err, uint64(expected[i]), other)
		}
	}
}

func TestFilteredSetIsNotSerializable(t *testing.T) {
	s := NewStore()
	filtered := s.Filter(s.Lazy(Naturals), func(Value) (bool, error) { return true, nil })
	if _, err := s.Serialize(nil, s.Tuple([]Value{filtered, True})); !errors.Is(err, ErrNotSerializable) {
		t.Errorf("actual %v, expected ErrNotSerializable", err)
	}
}
