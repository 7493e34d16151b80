package transition

import (
	"bmc/circuit"
	"bmc/circuit/permutation"
)

// Symmetry is a set of permutations of the state that map the behaviors of a machine's system to behaviors with the same
// failures, apart from overflows.
type Symmetry struct {
	// Images holds, for each permutation, the value of each Boolean latch in the image of a state: a literal of a latch, a
	// constant, or NoImage if that is outside the cone of influence.
	Images [][]Lit
	// keyLatches have an exact image under every permutation.
	keyLatches []int
}

// NoImage is the image of a latch that the machine cannot express.
const NoImage = ^Lit(0)

// NewSymmetry returns the permutations that generate action, which may be nil.
func (m *Machine) NewSymmetry(action *permutation.Action) Symmetry {
	var s Symmetry
	isExcluded := make([]bool, m.BooleanCount)
	for _, bits := range action.ListBitImages(m.System) {
		images := make([]Lit, m.BooleanCount)
		for i, origin := range m.Latches[:m.BooleanCount] {
			images[i] = Latch(i)
			if origin == Monitor {
				continue
			}
			image, isKept := m.images.Image(bits.Images[origin])
			if !isKept {
				image = NoImage
			}
			images[i], isExcluded[i] = image, isExcluded[i] || !isKept || bits.IsApproximate[origin]
		}
		s.Images = append(s.Images, images)
	}
	for i := range isExcluded {
		if !isExcluded[i] {
			s.keyLatches = append(s.keyLatches, i)
		}
	}
	return s
}

// SymmetryBreaker restricts an unrolling from the initial states to fewer paths of each orbit (Crawford et al., 1996).
//
// The key of a path lists the key latches of its first state, then those of its second, and so on. A path is kept if no
// permutation makes its key lexicographically larger. The path with the largest key of its orbit is kept, and so are
// its prefixes. So if a failure is reachable, a kept path reaches an image of it, or an overflow on the way.
type SymmetryBreaker struct {
	symmetry Symmetry
	path     *Unroller
	// isTied holds, by permutation, a literal that is true if the keys of the path and its image are equal so far.
	isTied     []Lit
	frameCount int
}

// NewSymmetryBreaker returns a breaker that has constrained no frame yet.
func (u *Unroller) NewSymmetryBreaker(symmetry Symmetry) *SymmetryBreaker {
	b := &SymmetryBreaker{symmetry: symmetry, path: u}
	for range symmetry.Images {
		b.isTied = append(b.isTied, circuit.True)
	}
	return b
}

// Extend constrains the frames that were added since the last call.
func (b *SymmetryBreaker) Extend() {
	for ; b.frameCount < len(b.path.Frames); b.frameCount++ {
		for i, images := range b.symmetry.Images {
			b.isTied[i] = b.compareFrame(b.isTied[i], images)
		}
	}
}

func (b *SymmetryBreaker) compareFrame(isTied Lit, images []Lit) Lit {
	u, isCompared := b.path, map[[2]Lit]bool{}
	for _, latch := range b.symmetry.keyLatches {
		own, image := u.At(b.frameCount, Latch(latch)), u.At(b.frameCount, images[latch])
		pair := [2]Lit{min(own, image), max(own, image)}
		if own == image || isCompared[pair] {
			continue
		}
		isCompared[pair] = true
		isStillTied := u.circuit.Var()
		u.sink.Add(isTied.Not(), own, image.Not())
		u.sink.Add(isTied.Not(), own, isStillTied)
		u.sink.Add(isTied.Not(), image.Not(), isStillTied)
		isTied = isStillTied
	}
	return isTied
}
