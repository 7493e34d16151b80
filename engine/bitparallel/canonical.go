package bitparallel

// Symmetry reduction as a circuit. Each successor is replaced with a lesser state of its orbit, in the lexicographic
// order of its features, for a whole batch at once. For a small group the circuit takes the least of all images. For a
// large one it is a sorting network (Batcher, 1968) of conditional transpositions. That finds the least state if no
// feature relates two atoms. Otherwise an orbit may keep several representatives, which is sound.

import (
	"math/bits"
	"slices"

	"bmc/circuit"
	"bmc/circuit/permutation"
)

// The largest orders of a group for which every image is compared. The second applies if the states must be counted as
// TLC counts them.
const maxEnumeratedOrder, maxCountedOrder = 12, 48

// canonicalProgram computes representatives. Its outputs are one tile for each word of a state.
type canonicalProgram struct {
	*program
	width int
	// isExact is true if each orbit has one representative.
	isExact bool
}

// canonicalBuilder holds the value of each feature after the permutations that it has added.
type canonicalBuilder struct {
	*featureSet
	order  []int
	values []circuit.Lit
}

// compileCanonicalProgram returns nil if no permutation changes a state.
func compileCanonicalProgram(p *packing, action *permutation.Action, prefersExact bool) (*canonicalProgram, error) {
	b := &canonicalBuilder{featureSet: newFeatureSet(newAIG(64*p.width+1, 0), p, action)}
	if len(b.listByPriority()) == 0 {
		return nil, nil
	}
	hasRelations, maxOrder := slices.ContainsFunc(b.features, feature.isRelation), maxEnumeratedOrder
	if prefersExact {
		maxOrder = maxCountedOrder
	}
	isEnumerated := hasRelations && hasOrderAtMost(action.ClassSizes, maxOrder)
	if !isEnumerated {
		b.addCountFeatures()
	}
	b.order = b.listByPriority()
	for _, f := range b.features {
		b.values = append(b.values, f.value)
	}
	if isEnumerated {
		b.selectLeastImage(action.ClassSizes)
	} else {
		b.sortClasses(action.ClassSizes, hasRelations)
	}
	outputs := make([]output, 64*p.width)
	for i, f := range b.features {
		for _, bit := range f.packedBits {
			outputs[bit].a = b.aig.or(outputs[bit].a, b.values[i])
		}
	}
	for bit, o := range outputs {
		outputs[bit] = output{gate{o.a, o.a}, bit, noUpdate}
	}
	compiled, err := compileProgram(b.aig, outputs, 0)
	return &canonicalProgram{compiled, p.width, isEnumerated || !hasRelations}, err
}

func hasOrderAtMost(classSizes []int, maxOrder int) bool {
	order := 1
	for _, size := range classSizes {
		for factor := 2; factor <= size && order <= maxOrder; factor++ {
			order *= factor
		}
	}
	return order <= maxOrder
}

// transposeValues returns the values of the features after the atoms i <= j of one class are exchanged.
func (b *canonicalBuilder) transposeValues(values []circuit.Lit, i, j int) []circuit.Lit {
	exchangeAdjacent := func(atom int) {
		exchanged := make([]circuit.Lit, len(values))
		for source, target := range b.transpositions[atom] {
			exchanged[target] = values[source]
		}
		values = exchanged
	}
	for atom := i + 1; atom < j; atom++ {
		exchangeAdjacent(atom)
	}
	for atom := j; atom > i; atom-- {
		exchangeAdjacent(atom)
	}
	return values
}

// keepLesser replaces b.values with candidate in the lanes where that is less.
func (b *canonicalBuilder) keepLesser(candidate []circuit.Lit) {
	n := b.aig
	// Where two features are exchanged, the second comparison decides nothing.
	var compared []gate
	isCompared := map[gate]bool{}
	for _, i := range b.order {
		if old := b.values[i]; old != candidate[i] && !isCompared[gate{candidate[i], old}] {
			isCompared[gate{old, candidate[i]}], compared = true, append(compared, gate{old, candidate[i]})
		}
	}
	isLess := circuit.False
	for _, pair := range slices.Backward(compared) {
		isLess = n.or(n.and(pair.a, pair.b.Not()), n.and(n.or(pair.a, pair.b.Not()), isLess))
	}
	for _, i := range b.order {
		if old := b.values[i]; old != candidate[i] {
			b.values[i] = n.or(n.and(isLess, candidate[i]), n.and(isLess.Not(), old))
		}
	}
}

// selectLeastImage compares the state with its image under every permutation.
func (b *canonicalBuilder) selectLeastImage(classSizes []int) {
	images, first := [][]circuit.Lit{slices.Clone(b.values)}, 0
	for _, size := range classSizes {
		for atom := first + 1; atom < first+size; atom++ {
			for _, image := range images {
				for other := first; other < atom; other++ {
					images = append(images, b.transposeValues(image, other, atom))
				}
			}
		}
		first += size
	}
	for _, image := range images[1:] {
		b.keepLesser(image)
	}
}

// sortClasses sorts the atoms of each class by Batcher's merge exchange. If the state hasRelations, which break the ties,
// one more pass exchanges adjacent atoms, because sorting has changed the relations that earlier comparisons saw.
func (b *canonicalBuilder) sortClasses(classSizes []int, hasRelations bool) {
	first := 0
	for _, size := range classSizes {
		top := 1 << (bits.Len(uint(size-1)) - 1)
		for p := top; p > 0; p /= 2 {
			for q, r, distance := top, 0, p; q >= p; q, r, distance = q/2, p, q-p {
				for i := range size - distance {
					if i&p == r {
						b.keepLesser(b.transposeValues(b.values, first+i, first+i+distance))
					}
				}
			}
		}
		first += size
	}
	for atom, transposition := range b.transpositions {
		if hasRelations && transposition != nil {
			b.keepLesser(b.transposeValues(b.values, atom-1, atom))
		}
	}
}

// newCanonicalizer returns an explicit.Worker.Canonicalize for one goroutine.
func (p *canonicalProgram) newCanonicalizer() func(states []uint64) error {
	m := newMachine(p.program, p.width)
	return func(states []uint64) error {
		for batch := range slices.Chunk(states, laneCount*p.width) {
			count := len(batch) / p.width
			m.loadStates(0, batch, count)
			m.runCommonBlock(count)
			for word := range p.width {
				t := (*tile)(m.registers[m.firstOutput+64*word:])
				transpose(t)
				for i, value := range t.words()[:count] {
					batch[i*p.width+word] = value
				}
			}
		}
		return nil
	}
}
