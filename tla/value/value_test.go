package value

import (
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
)

func ints(numbers ...int64) []Value {
	values := make([]Value, len(numbers))
	for i, n := range numbers {
		values[i] = Int(n)
	}
	return values
}

func TestHashConsing(t *testing.T) {
	s := NewStore()
	if s.Set(ints(3, 1, 2, 1)) != s.Interval(1, 3) {
		t.Error("a set depends on the order in which it is listed")
	}
	if s.FuncOf(ints(2, 1), ints(5, 4)) != s.Tuple(ints(4, 5)) {
		t.Error("a function on 1..2 is not the tuple")
	}
	if s.Set(nil) == s.Tuple(nil) || s.String("a") == s.Model("a") {
		t.Error("values of different kinds share a handle")
	}
	for _, n := range []int64{MinSmallInt, -1, 0, MaxSmallInt} {
		if actual := Int(n).Int(); actual != n {
			t.Errorf("Int(%d) holds %d", n, actual)
		}
	}
}

func TestConcurrentInterning(t *testing.T) {
	s := NewStore()
	valuesByWorker := make([][]Value, 4)
	var wg sync.WaitGroup
	for w := range valuesByWorker {
		wg.Go(func() {
			for n := range int64(20_000) {
				valuesByWorker[w] = append(valuesByWorker[w], s.Tuple([]Value{Int(n), s.Interval(n, n+n%40)}))
			}
		})
	}
	wg.Wait()
	for n, v := range valuesByWorker[0] {
		if items := s.Values(v); v != valuesByWorker[1][n] || v != valuesByWorker[3][n] || items[0] != Int(int64(n)) || len(s.Elems(items[1])) != n%40+1 {
			t.Fatalf("value %d is %s", n, s.Format(v))
		}
	}
}

func TestOrder(t *testing.T) {
	s := NewStore()
	s.Intern("zz")
	s.Intern("aa")
	s.Seal()
	late, later := s.String("y"), s.String("b")
	ascending := []Value{
		s.Model("m"), False, True, Int(-2), Int(1), s.String("zz"), s.String("aa"), later, late,
		s.Set(ints(9)), s.Set(ints(1, 2)), s.Set(ints(1, 3)),
		s.Tuple(ints(7)), s.FuncOf(ints(2), ints(0)), s.Tuple(ints(1, 9)), s.Tuple(ints(2, 0)),
	}
	for i, a := range ascending {
		for _, b := range ascending[i+1:] {
			if s.Compare(a, b) >= 0 || s.Compare(b, a) <= 0 {
				t.Errorf("%s is not before %s", s.Format(a), s.Format(b))
			}
		}
	}
}

func TestIncomparableValues(t *testing.T) {
	s := NewStore()
	m, p1, p2, q1, nat := s.Model("m"), s.Model("p_1"), s.Model("p_2"), s.Model("q_1"), s.Lazy(Naturals)
	for _, c := range []struct {
		a, b         Value
		incomparable bool
	}{
		{Int(1), s.String("a"), true}, {s.Empty(), s.Tuple(nil), true}, {s.Empty(), nat, false}, {m, Int(1), false},
		{p1, p2, false}, {p1, q1, true}, {p1, m, false}, {p1, Int(1), true},
	} {
		if s.AreIncomparable(c.a, c.b) != c.incomparable || s.AreIncomparable(c.b, c.a) != c.incomparable {
			t.Errorf("AreIncomparable(%s, %s) is not %v", s.Format(c.a), s.Format(c.b), c.incomparable)
		}
	}
}

func TestUnionAndIndex(t *testing.T) {
	s, random := NewStore(), rand.New(rand.NewPCG(1, 2))
	randomElements := func() []Value {
		elems := make([]Value, random.IntN(1<<random.IntN(8)))
		for i := range elems {
			elems[i] = s.Tuple(ints(random.Int64N(12), random.Int64N(12)))
		}
		return elems
	}
	for range 300 {
		a, b := randomElements(), randomElements()
		if s.Union(s.Set(slices.Clone(a)), s.Set(slices.Clone(b))) != s.Set(slices.Concat(a, b)) {
			t.Fatalf("Union is wrong for %v and %v", a, b)
		}
		set := s.Set(slices.Clone(a))
		for _, v := range b {
			if s.Index(set, v) != slices.Index(s.Elems(set), v) {
				t.Fatalf("Index is wrong for %s in %s", s.Format(v), s.Format(set))
			}
		}
	}
}

func TestLazySetEnumeration(t *testing.T) {
	s, random := NewStore(), rand.New(rand.NewPCG(3, 4))
	two, three := s.Interval(1, 2), s.Interval(1, 3)
	subsets, functions := s.Lazy(Subsets, three), s.Lazy(Functions, two, three)
	sizes := map[Value]int{
		subsets: 8, functions: 9, s.Lazy(Records, two, two, subsets): 16, s.Interval(0, 2000): 2001,
		s.Lazy(Functions, s.Empty(), s.Lazy(Naturals)): 1, s.Lazy(Functions, two, s.Empty()): 0, s.Lazy(Sequences, s.Empty()): 1,
		s.Lazy(Union, subsets, s.Lazy(Subsets, two), two): 10, s.Lazy(Difference, subsets, s.Lazy(Subsets, two)): 4,
		s.Lazy(Intersection, s.Lazy(Sequences, two), functions):                             4,
		s.Filter(subsets, func(v Value) (bool, error) { return len(s.Elems(v)) == 2, nil }): 3,
	}
	var universe []Value
	for set := range sizes {
		forced, _ := s.Force(set)
		universe = append(universe, s.Elems(forced)...)
	}
	for set, size := range sizes {
		forced, err := s.Force(set)
		if bound, _ := s.Size(set); err != nil || len(s.Elems(forced)) != size || bound < int64(size) || s.IsSizeExact(set) && bound != int64(size) {
			t.Fatalf("%s: size %d, %v; expected %d", s.Format(set), bound, err, size)
		}
		if !slices.IsSortedFunc(s.Elems(forced), s.Compare) {
			t.Errorf("%s is enumerated out of order", s.Format(set))
		}
		for _, v := range universe {
			in, err := s.Member(v, set)
			if _, isIncomparable := errors.AsType[*IncomparableError](err); isIncomparable && (!s.Contains(forced, v) || s.HasIncomparableElements(forced)) {
				continue
			}
			if err != nil || in != s.Contains(forced, v) {
				t.Errorf("%s in %s: %v, %v", s.Format(v), s.Format(set), in, err)
			}
		}
		if v, ok := s.Sample(set, random); ok && !s.Contains(forced, v) || !ok && size > 0 && s.IsSizeExact(set) {
			t.Errorf("%s: sampled %s, %v", s.Format(set), s.Format(v), ok)
		}
	}
}

func TestForceErrors(t *testing.T) {
	s := NewStore()
	for set, expected := range map[Value]error{
		s.Lazy(Naturals): ErrInfinite, s.Lazy(Sequences, s.Interval(1, 1)): ErrInfinite,
		s.Lazy(Subsets, s.Interval(1, 100)): ErrTooLarge, s.Interval(MinSmallInt, MaxSmallInt): ErrTooLarge,
		s.Lazy(Difference, s.Lazy(Subsets, s.Interval(1, 100)), s.Empty()): ErrTooLarge,
	} {
		if _, err := s.Force(set); !errors.Is(err, expected) {
			t.Errorf("%s: %v, expected %v", s.Format(set), err, expected)
		}
	}
}

func TestFormat(t *testing.T) {
	s := NewStore()
	a := []Value{s.String("a")}
	for v, expected := range map[Value]string{
		s.Tuple([]Value{True, Int(-1), s.Empty()}):            "<<TRUE, -1, {}>>",
		s.FuncOf(a, []Value{s.String("q\"\\\n")}):             `[a |-> "q\"\\\n"]`,
		s.FuncOf([]Value{s.String("a b")}, ints(1)):           `("a b" :> 1)`,
		s.FuncOf([]Value{Int(3), s.Model("m")}, ints(1, 2)):   "(m :> 2 @@ 3 :> 1)",
		s.Lazy(Functions, s.Interval(1, 2), s.Lazy(Naturals)): "[{1, 2} -> Nat]",
	} {
		if actual := s.Format(v); actual != expected {
			t.Errorf("Format returned %s, expected %s", actual, expected)
		}
	}
}
