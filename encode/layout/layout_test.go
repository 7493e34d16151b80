package layout

import (
	"slices"
	"testing"

	"bmc/circuit"
	"bmc/encode/symbolic"
	"bmc/tla"
	"bmc/tla/eval"
	"bmc/tla/tlatest"
	"bmc/tla/value"
)

// fixture is the layout of one variable.
type fixture struct {
	*Layout
	t    *testing.T
	spec *tla.Spec
}

// newFixture returns the layout for the elements of samples, which is a TLA+ tuple.
func newFixture(t *testing.T, policy Policy, samples string) *fixture {
	spec := tlatest.Load(t, "EXTENDS Integers, Sequences, TLC\nCONSTANT m\nVARIABLE x\nInit == x = 0\nNext == x' = x", "INIT Init NEXT Next CONSTANT m = m")
	f := &fixture{t: t, spec: spec}
	shapes := NewShapes(spec.Model.Store, 1, policy)
	for _, sample := range f.evaluateTuple(samples) {
		shapes.Observe([]value.Value{sample})
	}
	f.buildLayout(shapes)
	return f
}

func (f *fixture) buildLayout(shapes *Shapes) {
	algebra := symbolic.New(shapes.store, func() error { return nil })
	algebra.Integers, algebra.Budget = shapes.policy.AllowTerms, 1<<30
	f.Layout = New(shapes, algebra, &circuit.System{Circuit: algebra.Circuit})
}

func (f *fixture) evaluate(text string) value.Value {
	f.t.Helper()
	x, err := f.spec.Expr(text)
	if err != nil {
		f.t.Fatalf("%s: %v", text, err)
	}
	v, err := eval.New(f.t.Context(), f.spec.Model, eval.Environment{}).Eval(x, nil, nil, nil)
	if err != nil {
		f.t.Fatalf("%s: %v", text, err)
	}
	return v
}

// evaluateTuple returns the elements of a tuple. Its sets must be written as enumerations, so that they are canonical.
func (f *fixture) evaluateTuple(text string) []value.Value {
	return f.spec.Model.Store.Values(f.evaluate(text))
}

func (f *fixture) format(v value.Value) string { return f.spec.Model.Store.Format(v) }

// writeValue returns the result of assigning v in the state from, or in an initial update if from is nil.
func (f *fixture) writeValue(v value.Value, from *circuit.State) (state circuit.State, overflows bool) {
	var update circuit.Update
	overflow := f.Write(&update, circuit.True, []*symbolic.Value{f.algebra.Const(v)}, from == nil)
	state = f.sys.NewState()
	if from != nil {
		state = circuit.State{Bits: slices.Clone(from.Bits), Ints: slices.Clone(from.Ints)}
	}
	valuation := f.sys.Circuit.Evaluate(f.sys.AssignState(state))
	for _, write := range update.Writes {
		state.Bits[write.Bit] = valuation.Lit(write.Value)
	}
	for _, write := range update.IntWrites {
		state.Ints[write.Int] = valuation.Term(write.Value)
	}
	return state, valuation.Lit(overflow)
}

// requireRoundTrip writes v, and requires that the concrete and the symbolic reader both return it.
func (f *fixture) requireRoundTrip(v value.Value, from *circuit.State) circuit.State {
	f.t.Helper()
	state, overflows := f.writeValue(v, from)
	if overflows {
		f.t.Fatalf("%s overflows the layout", f.format(v))
	}
	decoded := f.Decode(state)[0]
	read := symbolic.Concretize(f.shapes.store, f.Now[0], f.sys.Circuit.Evaluate(f.sys.AssignState(state)))
	if decoded != v || read != v {
		f.t.Fatalf("Decode returns %s and Now is %s, expected %s", f.format(decoded), f.format(read), f.format(v))
	}
	return state
}

// Each layout must encode its samples and the generalized values, and must raise an overflow for the excluded ones.
var layoutCases = []struct{ name, samples, generalized, excluded string }{
	{"constant", `<<7>>`, `<<>>`, `<<8, "a", {}, <<>>>>`},
	{"Boolean", `<<TRUE, FALSE>>`, `<<>>`, `<<0, m>>`},
	{"scalars", `<<m, 1, 2, 5>>`, `<<>>`, `<<3, TRUE>>`},
	{"set", `<<{1}, {2, 3}>>`, `<<{}, {1, 2, 3}>>`, `<<{4}, {1, 4}, 1>>`},
	{"set of records", `<<{[a |-> 1]}, {[a |-> 2]}>>`, `<<{[a |-> 1], [a |-> 2]}>>`, `<<{[a |-> 3]}>>`},
	{"record", `<<[a |-> 1, b |-> "x"], [a |-> 2, b |-> "y"]>>`, `<<[a |-> 1, b |-> "y"]>>`, `<<[a |-> 1], [a |-> "x", b |-> "x"], [a |-> 1, b |-> "x", c |-> 1]>>`},
	{"optional field", `<<[a |-> 1], [a |-> 2, b |-> {3}]>>`, `<<[a |-> 2], [a |-> 1, b |-> {}]>>`, `<<[b |-> {3}]>>`},
	{"tuple", `<< <<1, "x">>, <<2, "y">> >>`, `<< <<2, "x">> >>`, `<< <<1>>, <<"x", 1>>, <<1, "x", 1>> >>`},
	{"sequence", `<< <<>>, <<1>>, <<2, 3>> >>`, `<< <<3>>, <<3, 1>> >>`, `<< <<4>>, <<1, 1, 1>> >>`},
	{"partial function", `<<2 :> 1, 3 :> 2 @@ 4 :> 2>>`, `<<4 :> 1, 2 :> 2 @@ 3 :> 1>>`, `<<5 :> 1, 2 :> 3>>`},
	{"union of kinds", `<<m, {1}, <<{2}, m>> >>`, `<<{}, <<{}, m>> >>`, `<<{2}, <<m, m>> >>`},
}

func TestEncodingIsCanonical(t *testing.T) {
	for _, c := range layoutCases {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t, Policy{}, c.samples)
			values, packer := f.evaluateTuple(c.samples+` \o `+c.generalized), f.NewPacker()
			for _, v := range values {
				expected := f.requireRoundTrip(v, nil)
				for _, previous := range values {
					from := f.requireRoundTrip(previous, nil)
					packer.Pack([]value.Value{previous})
					written, packed := f.requireRoundTrip(v, &from), packer.Pack([]value.Value{v})
					if !slices.Equal(written.Bits, expected.Bits) || !slices.Equal(packed.Bits, expected.Bits) {
						t.Errorf("%s after %s is written as %v and packed as %v, expected %v", f.format(v), f.format(previous), written.Bits, packed.Bits, expected.Bits)
					}
				}
			}
		})
	}
}

func TestOverflowAndWidening(t *testing.T) {
	for _, c := range layoutCases {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t, Policy{}, c.samples)
			excluded := f.evaluateTuple(c.excluded)
			for _, v := range excluded {
				if _, overflows := f.writeValue(v, nil); !overflows {
					t.Errorf("%s raises no overflow", f.format(v))
				}
			}
			f.Widen(Structure)
			for _, v := range excluded {
				f.shapes.Observe([]value.Value{v})
			}
			f.buildLayout(f.shapes)
			for _, v := range slices.Concat(excluded, f.evaluateTuple(c.samples+` \o `+c.generalized)) {
				f.requireRoundTrip(v, nil)
			}
		})
	}
}

func TestWideningLevels(t *testing.T) {
	for _, c := range []struct {
		samples, missing string
		level            WideningLevel
	}{{`<<"a">>`, `"b"`, Labels}, {`<<1>>`, `2`, Scalars}, {`<<1>>`, `m`, Scalars}, {`<<{1}>>`, `{2}`, Structure}, {`<< <<1>> >>`, `<<1, 1>>`, Structure}} {
		f := newFixture(t, Policy{}, c.samples)
		f.writeValue(f.evaluate(c.missing), nil)
		if f.Widen(c.level-1) || !f.Widen(c.level) {
			t.Errorf("%s in %s: level %d is not the first that widens the layout", c.missing, c.samples, c.level)
		}
		f.buildLayout(f.shapes)
		f.requireRoundTrip(f.evaluate(c.missing), nil)
	}
}

func TestRanges(t *testing.T) {
	// Enumerating a set of values of different kinds is an evaluation error.
	for _, c := range layoutCases {
		if c.name == "union of kinds" {
			continue
		}
		f := newFixture(t, Policy{}, c.samples)
		ranges, ok := f.Ranges()
		if !ok {
			t.Fatalf("%s has no range", c.name)
		}
		members := f.shapes.store.Elems(f.evaluate(`{member : member \in ` + ranges[0] + `}`))
		for _, v := range members {
			f.requireRoundTrip(v, nil)
		}
		for _, v := range f.evaluateTuple(c.samples + ` \o ` + c.generalized) {
			if !slices.Contains(members, v) {
				t.Errorf("%s: the range %s lacks %s", c.name, ranges[0], f.format(v))
			}
		}
	}
}

func TestIntegerTerms(t *testing.T) {
	f := newFixture(t, Policy{AllowTerms: true}, `[i \in 1..70 |-> IF i = 2 THEN m ELSE i]`)
	if len(f.sys.Ints) != 1 || f.Bits[0] != 1 {
		t.Errorf("%d integers and %d bits, expected one of each", len(f.sys.Ints), f.Bits[0])
	}
	for _, v := range f.evaluateTuple(`<<m, -5, 1000000>>`) {
		f.requireRoundTrip(v, nil)
	}
}

func TestSlots(t *testing.T) {
	f := newFixture(t, Policy{AllowSlots: true}, `[i \in 1..3600 |-> {<<i % 60, i \div 60>>, <<0, 0>>}]`)
	if _, ok := f.Ranges(); ok || f.Bits[0] > 300 {
		t.Errorf("the layout has %d bits, expected two slots", f.Bits[0])
	}
	for _, v := range f.evaluateTuple(`<<{}, {<<59, 60>>}, {<<1, 2>>, <<3, 4>>}>>`) {
		f.requireRoundTrip(v, nil)
	}
	if _, overflows := f.writeValue(f.evaluate(`{<<1, 1>>, <<2, 2>>, <<3, 3>>}`), nil); !overflows {
		t.Error("three elements raise no overflow")
	}
}
