package bitparallel

import (
	"cmp"
	"math/bits"
	"slices"

	"bmc/circuit"
	"bmc/circuit/permutation"
)

// maxCountedFeatures is the value at which the counts of addCountFeatures saturate.
const maxCountedFeatures = 3

// feature is a predicate of a packed state that each permutation of the atoms maps to another feature.
type feature struct {
	value circuit.Lit
	// packedBits are set in a state that has the feature. It is empty for a feature that is derived from others.
	packedBits []int
	// atomMask has the atoms on which the feature's identity depends.
	atomMask uint64
	// orbit is the least index of a feature to which some permutation maps this one.
	orbit int
}

// featureSet holds the features of a state, and the action of a group on them.
type featureSet struct {
	aig      *aig
	features []feature
	// transpositions[i] maps each feature to its image when the atoms i-1 and i are exchanged. It is nil for the first
	// atom of a class.
	transpositions [][]int
}

// newFeatureSet returns the features of the packed state in the first inputs of n: the bits of each field's code or, if
// its options stand for atoms, one feature for each option.
func newFeatureSet(n *aig, p *packing, action *permutation.Action) *featureSet {
	s, members := &featureSet{aig: n}, p.decode(n, 0)
	hasOption := func(f *permutation.Field, option int) circuit.Lit {
		if f.OptionCount == 2 {
			return members[f.FirstBit] ^ circuit.Lit(1-option)
		}
		return members[f.FirstBit+option]
	}
	firstFeatures := make([]int, len(action.Fields)+1)
	for i := range action.Fields {
		f := &action.Fields[i]
		packed, isUsed := p.fields[p.fieldOf[f.FirstBit]], circuit.True
		for k := 0; k < packed.size && f.OptionAtomMasks == nil; k++ {
			s.features = append(s.features, feature{value: inputLit(packed.offset + k), packedBits: []int{packed.offset + k}, atomMask: f.AtomMask})
		}
		for _, condition := range f.Conditions {
			holds := circuit.False
			for option := condition.MinOption; option <= condition.MaxOption; option++ {
				holds = n.or(holds, hasOption(&action.Fields[condition.Field], option))
			}
			isUsed = n.and(isUsed, holds)
		}
		for option, atomMask := range f.OptionAtomMasks {
			added := feature{value: hasOption(f, option), atomMask: f.AtomMask | atomMask}
			if option == 0 {
				added.value = n.and(added.value, isUsed)
			}
			for code := uint(option); code != 0; code &= code - 1 {
				added.packedBits = append(added.packedBits, packed.offset+bits.TrailingZeros(code))
			}
			s.features = append(s.features, added)
		}
		firstFeatures[i+1] = len(s.features)
	}
	for _, images := range action.Transpositions {
		var mapped []int
		for i, image := range images {
			for offset := range firstFeatures[i+1] - firstFeatures[i] {
				if image.Options != nil {
					offset = image.Options[offset]
				}
				mapped = append(mapped, firstFeatures[image.Field]+offset)
			}
		}
		s.transpositions = append(s.transpositions, mapped)
	}
	s.assignOrbits()
	return s
}

func (s *featureSet) assignOrbits() {
	isVisited := make([]bool, len(s.features))
	for first := range s.features {
		for pending := []int{first}; len(pending) > 0; pending = pending[1:] {
			if i := pending[0]; !isVisited[i] {
				isVisited[i], s.features[i].orbit = true, first
				for _, t := range s.transpositions {
					if t != nil {
						pending = append(pending, t[i])
					}
				}
			}
		}
	}
}

func (f feature) isRelation() bool { return bits.OnesCount64(f.atomMask) > 1 }

// transposeAtom returns the image of atom under transpositions[index].
func transposeAtom(index, atom int) int {
	if atom == index || atom == index-1 {
		return 2*index - 1 - atom
	}
	return atom
}

// addCountFeatures adds, for each relation and each of its roles, features that count the true tuples in which an atom
// has that role, such as the messages that it has sent. They depend on one atom only, so they can be sorted.
func (s *featureSet) addCountFeatures() {
	type occurrence struct{ feature, atom int }
	isVisited := map[occurrence]bool{}
	for i, f := range s.features {
		for mask := f.atomMask; f.isRelation() && mask != 0; mask &= mask - 1 {
			valuesByAtom := make([][]circuit.Lit, len(s.transpositions))
			for pending := []occurrence{{i, bits.TrailingZeros64(mask)}}; len(pending) > 0; pending = pending[1:] {
				o := pending[0]
				if isVisited[o] {
					continue
				}
				isVisited[o], valuesByAtom[o.atom] = true, append(valuesByAtom[o.atom], s.features[o.feature].value)
				for index, t := range s.transpositions {
					if t != nil {
						pending = append(pending, occurrence{t[o.feature], transposeAtom(index, o.atom)})
					}
				}
			}
			s.addCounters(valuesByAtom)
		}
	}
}

// addCounters adds, for each atom that has values, the features that at least 1, 2 and so on of them are true. Those
// atoms are one class.
func (s *featureSet) addCounters(valuesByAtom [][]circuit.Lit) {
	firstAtom := slices.IndexFunc(valuesByAtom, func(values []circuit.Lit) bool { return values != nil })
	if firstAtom < 0 {
		return
	}
	firstFeature, limit := len(s.features), min(maxCountedFeatures, len(valuesByAtom[firstAtom]))
	for atom := firstAtom; atom < len(valuesByAtom) && valuesByAtom[atom] != nil; atom++ {
		atLeast := append([]circuit.Lit{circuit.True}, make([]circuit.Lit, limit)...)
		for _, value := range valuesByAtom[atom] {
			for count := limit; count > 0; count-- {
				atLeast[count] = s.aig.or(atLeast[count], s.aig.and(atLeast[count-1], value))
			}
		}
		for k, value := range atLeast[1:] {
			s.features = append(s.features, feature{value: value, atomMask: 1 << atom, orbit: firstFeature + k})
			for index, t := range s.transpositions {
				if t != nil {
					s.transpositions[index] = append(t, firstFeature+(transposeAtom(index, atom)-firstAtom)*limit+k)
				}
			}
		}
	}
}

// listByPriority returns the indices of the features that some permutation moves, in the order in which states are
// compared: first those of one atom, predicate by predicate and in the order of the atoms, and then the relations.
func (s *featureSet) listByPriority() (order []int) {
	for i, f := range s.features {
		if f.atomMask != 0 {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(i, j int) int {
		f, g := s.features[i], s.features[j]
		return cmp.Or(bits.OnesCount64(f.atomMask)-bits.OnesCount64(g.atomMask), f.orbit-g.orbit, cmp.Compare(f.atomMask, g.atomMask))
	})
	return order
}
