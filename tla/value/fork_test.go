package value_test

import (
	"math/big"
	"testing"

	"bmc/tla/value"
)

func buildNestedValue(s *value.Store, names ...string) value.Value {
	elements := []value.Value{s.String("loaded"), s.Model("p_1")}
	for _, name := range names {
		elements = append(elements, s.String(name))
	}
	keys := s.Set([]value.Value{value.Int(1), s.FromBigInt(new(big.Int).Lsh(big.NewInt(1), 80))})
	return s.Func(keys, []value.Value{s.Set(elements), s.Lazy(value.Sequences, keys)})
}

func TestForkAndImport(t *testing.T) {
	base := value.NewStore()
	shared := base.Set([]value.Value{base.String("loaded"), base.Model("p_1")})
	fork, baseBytes := base.Fork(), base.Bytes()
	if actual := fork.Set([]value.Value{fork.Model("p_1"), fork.String("loaded")}); actual != shared {
		t.Errorf("expected the handle %v of the base, actual %v", shared, actual)
	}
	for i := range int64(100_000) {
		fork.Set([]value.Value{value.Int(i), value.Int(-1)})
	}
	forked := buildNestedValue(fork, "b", "a")
	if base.Bytes() != baseBytes {
		t.Errorf("the base grew from %d to %d bytes", baseBytes, base.Bytes())
	}
	expected := buildNestedValue(base, "a", "b")
	if actual := base.NewImporter(fork).Import(forked); actual != expected {
		t.Errorf("expected %s, actual %s", base.Format(expected), base.Format(actual))
	}
}

func TestForkKeepsFilters(t *testing.T) {
	base := value.NewStore()
	isShort := func(v value.Value) (bool, error) { return len(base.Text(v)) < 3, nil }
	filter := base.Filter(base.Lazy(value.Strings), isShort)
	fork := base.Fork()
	for text, expected := range map[string]bool{"ab": true, "abcd": false} {
		if actual, err := fork.Member(fork.String(text), filter); actual != expected || err != nil {
			t.Errorf("%q: expected %t, actual %t, %v", text, expected, actual, err)
		}
	}
}

func TestForkKeepsModelValueTypes(t *testing.T) {
	base := value.NewStore()
	first, second := base.Model("p_1"), base.Model("q_1")
	if !base.Fork().AreIncomparable(first, second) {
		t.Error("expected model values of different types to be incomparable")
	}
}
