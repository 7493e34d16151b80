package symmetry_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"bmc/tla"
	"bmc/tla/eval"
	"bmc/tla/symmetry"
	"bmc/tla/tlatest"
	"bmc/tla/value"
)

// loadSpec loads a spec in which any node can take any key, with further definitions and the invariant inv.
func loadSpec(t testing.TB, definitions, inv string) *tla.Spec {
	return tlatest.Load(t, `EXTENDS Naturals, TLC
		CONSTANTS Nodes, Keys, n1, n2, k1
		VARIABLE held
		Init == held = [n \in Nodes |-> {}]
		Next == \E n \in Nodes, k \in Keys : held' = [held EXCEPT ![n] = @ \cup {k}]
		`+definitions+"\nInv == "+inv,
		"CONSTANTS n1 = n1 n2 = n2 k1 = k1 Nodes = {n1, n2, n3} Keys = {k1, k2} INIT Init NEXT Next INVARIANT Inv")
}

func formatClasses(store *value.Store, group *symmetry.Group) string {
	var classes []string
	for _, class := range group.Classes() {
		classes = append(classes, store.Format(store.Set(slices.Clone(class))))
	}
	return strings.Join(classes, " ")
}

func TestFind(t *testing.T) {
	for _, test := range []struct{ definitions, inv, expected string }{
		{"", `\A n \in Nodes : held[n] # Keys`, "{n1, n2, n3} {k1, k2}"},
		{"", `held[n1] # Keys`, "{n2, n3} {k1, k2}"},
		{"", `k1 \notin held[n1]`, "{n2, n3}"},
		{"", `\A n \in {n1, n2} : held[n] # Keys`, "{n1, n2} {k1, k2}"},
		{"", `LET first == n1 second == n2 IN \A n \in {first, second} : held[n] # Keys`, "{n1, n2} {k1, k2}"},
		{"", `held[n1] \subseteq held[n2]`, "{k1, k2}"},
		{"Apply(F(_), n) == F(n)", `Apply(LAMBDA n : held[n] # Keys, n1)`, "{n2, n3} {k1, k2}"},
		{"Some(P(_)) == \\E n \\in Nodes : P(n)", `Some(LAMBDA n : n # n1)`, "{n2, n3} {k1, k2}"},
		{"RECURSIVE R(_) R(i) == IF i = 0 THEN held[n1] ELSE R(i - 1)", `R(2) # Keys`, "{n2, n3} {k1, k2}"},
		{"Unused == held[n1]", "TRUE", "{n1, n2, n3} {k1, k2}"},
		{"", `\A r \in {[a |-> 1, b |-> 2]}, f \in {"a", "b"} : r[f] > 0`, "{n1, n2, n3} {k1, k2}"},
	} {
		model := loadSpec(t, test.definitions, test.inv).Model
		if actual := formatClasses(model.Store, symmetry.Find(model)); actual != test.expected {
			t.Errorf("%s: actual %s, expected %s", test.inv, actual, test.expected)
		}
	}
}

func TestStabilizer(t *testing.T) {
	spec := loadSpec(t, "", "TRUE")
	group := symmetry.Find(spec.Model)
	for text, expected := range map[string]string{"<<{n2}>>": "{k1, k2}", "k1 :> 1": "{n1, n2, n3}", "{n1, k1}": "", "7": ""} {
		if actual := formatClasses(spec.Model.Store, group.Stabilizer(tlatest.EvalConstant(t, spec, text))); actual != expected {
			t.Errorf("%s: actual %q, expected %q", text, actual, expected)
		}
	}
}

// A representative must be in the orbit of its state, which the test computes in TLA+. The 64 states form 13 orbits.
func TestCanonicalizerStaysInOrbit(t *testing.T) {
	spec := loadSpec(t, `Orbit(f) == {[n \in Nodes |-> {q[k] : k \in f[p[n]]}] : p \in Permutations(Nodes), q \in Permutations(Keys)}`, "TRUE")
	store, canonicalizer := spec.Model.Store, symmetry.Find(spec.Model).NewCanonicalizer()
	orbits := store.Elems(tlatest.EvalConstant(t, spec, `{Orbit(f) : f \in [Nodes -> SUBSET Keys]}`))
	representatives := map[value.Value]bool{}
	for _, orbit := range orbits {
		for _, member := range store.Elems(orbit) {
			state := eval.State{member}
			canonicalizer.Canonicalize(state)
			if !slices.Contains(store.Elems(orbit), state[0]) {
				t.Errorf("the representative %s is outside the orbit of %s", store.Format(state[0]), store.Format(member))
			}
			representatives[state[0]] = true
		}
	}
	// Atoms with equal signatures can leave an orbit with more than one representative.
	if len(orbits) != 13 || len(representatives) > 2*len(orbits) {
		t.Errorf("%d representatives of %d orbits, expected at most 26 of 13", len(representatives), len(orbits))
	}
}

func TestGroupIsTruncated(t *testing.T) {
	atoms := make([]string, 70)
	for i := range atoms {
		atoms[i] = fmt.Sprint("a", i)
	}
	model := tlatest.Load(t, `CONSTANT S VARIABLE x Init == x \in S Next == x' \in S`, "INIT Init NEXT Next CONSTANT S = {"+strings.Join(atoms, ", ")+"}").Model
	if classes := symmetry.Find(model).Classes(); len(classes) != 1 || len(classes[0]) != 64 {
		t.Errorf("actual classes %v, expected one of 64 atoms", classes)
	}
}

func BenchmarkCanonicalize(b *testing.B) {
	spec := loadSpec(b, "", "TRUE")
	canonicalizer := symmetry.Find(spec.Model).NewCanonicalizer()
	members := spec.Model.Store.Elems(tlatest.EvalConstant(b, spec, `{f : f \in [Nodes -> SUBSET Keys]}`))
	state := make(eval.State, 1)
	for i := 0; b.Loop(); i++ {
		state[0] = members[i%len(members)]
		canonicalizer.Canonicalize(state)
	}
}
